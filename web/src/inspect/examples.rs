//! The modules that come with the page. `web/examples` has their sources.

use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Response};

use crate::components::asset;
use crate::route::Tool;

/// The file, what it is, and what is worth seeing in it.
const EXAMPLES: [(&str, &str, &str); 5] = [
    (
        "blur.comp.spv",
        "Compute shader",
        "A loop, a specialization constant and 64-bit integers",
    ),
    (
        "shadow.frag.spv",
        "Fragment shader",
        "Ray queries, from an extension",
    ),
    (
        "skinning.vert.spv",
        "Vertex shader",
        "Matrices, with the source and line numbers embedded",
    ),
    (
        "histogram.cl.spv",
        "OpenCL kernel",
        "Physical pointers, barriers and atomics",
    ),
    (
        "particles.comp.spv",
        "Host interface",
        "Block layouts, pointers, and arrays that follow a constant",
    ),
];

#[component]
pub(super) fn ExampleCards() -> impl IntoView {
    let card = |(name, kind, about): (&'static str, &'static str, &'static str)| {
        view! {
            <a class="card" href=Tool::Inspect.link(name)>
                <span class="label">{kind}</span>
                <code>{name}</code>
                <span class="quiet">{about}</span>
            </a>
        }
    };
    view! {
        <h2 class="label">"Or start with an example"</h2>
        <nav class="cards" aria-label="Examples">{EXAMPLES.map(card)}</nav>
    }
}

/// The bytes of an example. `name` comes from the address, so only the listed ones are fetched.
pub(super) async fn fetch(name: &str) -> Result<Blob, String> {
    if !EXAMPLES.iter().any(|(known, ..)| *known == name) {
        return Err("there is no example of that name".to_owned());
    }
    let download = async {
        let response =
            JsFuture::from(window().fetch_with_str(&asset(&format!("examples/{name}")))).await?;
        let response: Response = response.dyn_into()?;
        if !response.ok() {
            return Err(JsValue::NULL);
        }
        JsFuture::from(response.blob()?).await?.dyn_into()
    };
    download
        .await
        .map_err(|_| "the example could not be downloaded; check the connection".to_owned())
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    EXAMPLES.iter().map(|it| it.0)
}
