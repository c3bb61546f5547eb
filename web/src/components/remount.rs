//! A view that is built anew whenever it is drawn again.

use leptos::either::Either;
use leptos::prelude::*;

/// Leptos reuses the elements of a view of the same type, with their scroll offsets and undo histories.
/// Those belong to one document, so this gives each drawing another type than the last.
pub(crate) fn remount(draw: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    alternate(Box::new(draw))
}

/// Not generic, so that the page has its code once.
fn alternate(draw: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
    let mut is_left = false;
    let alternating = move || {
        is_left = !is_left;
        match is_left {
            true => Either::Left(draw()),
            false => Either::Right(draw()),
        }
    };
    alternating.into_any()
}
