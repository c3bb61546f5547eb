//! The modules that come with the page. `web/examples` has their sources.

use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, Response};

use crate::components::asset;

pub(crate) struct Example {
    pub(crate) name: &'static str,
    pub(crate) kind: &'static str,
    /// What is worth seeing in it.
    pub(crate) about: &'static str,
}

#[rustfmt::skip]
pub(crate) const EXAMPLES: [Example; 6] = [
    Example { name: "blur.comp.spv", kind: "Compute shader", about: "A loop, a specialization constant and 64-bit integers" },
    Example { name: "shadow.frag.spv", kind: "Fragment shader", about: "Ray queries, from an extension" },
    Example { name: "skinning.vert.spv", kind: "Vertex shader", about: "Matrices, with the source and line numbers embedded" },
    Example { name: "histogram.cl.spv", kind: "OpenCL kernel", about: "Physical pointers, barriers and atomics" },
    Example { name: "particles.comp.spv", kind: "Host interface", about: "Block layouts, pointers, and arrays that follow a constant" },
    Example { name: INVALID_EXAMPLE, kind: "Invalid module", about: "Four mistakes that a compiler might make, each explained" },
];

/// Those that only Compare offers, each beside another.
const COMPARED_EXAMPLES: [&str; 5] = [
    "material-1.frag.spv",
    "material-2.frag.spv",
    "blur-optimized.comp.spv",
    "shadow-renumbered.frag.spv",
    "skinning-stripped.vert.spv",
];

/// A header with several modules.
pub(crate) const CONTAINER_EXAMPLE: &str = "shaders.h";

pub(crate) const INVALID_EXAMPLE: &str = "broken.frag.spv";

pub(crate) const NO_SUCH_EXAMPLE: &str = "there is no example of that name";

pub(super) fn is_example(name: &str) -> bool {
    EXAMPLES.iter().any(|it| it.name == name)
        || COMPARED_EXAMPLES.contains(&name)
        || name == CONTAINER_EXAMPLE
}

/// `name` may come from an address, so only the listed ones are fetched.
pub(crate) async fn fetch_example(name: &str) -> Result<File, String> {
    if !is_example(name) {
        return Err(NO_SUCH_EXAMPLE.to_owned());
    }
    let download = async {
        let response =
            JsFuture::from(window().fetch_with_str(&asset(&format!("examples/{name}")))).await?;
        let response: Response = response.dyn_into()?;
        if !response.ok() {
            return Err(JsValue::NULL);
        }
        let bytes = JsFuture::from(response.blob()?).await?;
        File::new_with_blob_sequence(&Array::of1(&bytes), name)
    };
    download
        .await
        .map_err(|_| "the example could not be downloaded; check the connection".to_owned())
}
