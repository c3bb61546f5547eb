//! The spvlens page.
//!
//! It reaches the engine only through `spvlens-protocol`, in a worker, and holds no knowledge of
//! SPIR-V. Each tool has a folder; what they share is in `components`.

// `#[component]` declares a public type for the props of every component.
#![allow(unreachable_pub)]

mod app;
mod chunks;
mod compare;
mod components;
mod debounce;
mod drafts;
mod engine;
mod focus;
mod fold;
mod gestures;
mod home;
mod inspect;
mod intake;
mod intrinsics;
mod mangle;
mod overlay;
mod paste;
mod reference;
mod route;
mod router;
mod share;
mod shortcuts;
mod storage;
#[cfg(test)]
mod testing;
mod theme;
mod time_slice;
mod workspace;

use leptos::prelude::*;

/// The allocator grows the memory by 64 KiB at a time, and each step may start a garbage collection. This much
/// is enough to open and scroll a module, and costs nothing until it is used.
const INITIAL_HEAP_BYTES: usize = 4 << 20;

fn main() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(
        INITIAL_HEAP_BYTES,
    )));
    if let Some(placeholder) = document().get_element_by_id("loading") {
        placeholder.remove();
    }
    mount_to_body(app::App);
}
