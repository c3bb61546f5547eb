//! The engine as JavaScript sees it: one class that answers requests, and the page's worker.
//!
//! Requests and replies are the plain objects of `spvlens-protocol`. This crate only converts them;
//! it knows nothing of what they mean.
//!
//! ```js
//! const engine = new Engine();
//! engine.answer({ search: { term: "4460" } }).search.matches[0].name;
//! engine.answer({ open: { module: 0 } }, bytes).open.summary.version;
//! ```

mod worker;

use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use spvlens_protocol::Reply;
use wasm_bindgen::prelude::*;

#[doc(hidden)]
pub use worker::serve;

/// Answers requests, and keeps the modules that they open.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Engine(spvlens_engine::Engine);

impl Default for Engine {
    fn default() -> Self {
        Self(match cfg!(feature = "builtins") {
            true => spvlens_engine::Engine::default(),
            false => spvlens_engine::Engine::with_builtins(worker::fetch_builtins),
        })
    }
}

#[wasm_bindgen]
impl Engine {
    /// An engine with no module open.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The reply to `request`; `{ refused: reason }` if it is not one. Only `open` takes `bytes`.
    pub fn answer(&mut self, request: JsValue, bytes: Option<Vec<u8>>) -> JsValue {
        to_js(&match serde_wasm_bindgen::from_value(request) {
            Ok(request) => self.0.answer(&request, &bytes.unwrap_or_default()),
            Err(error) => Reply::Refused(format!("this is not a request: {error}")),
        })
    }
}

/// As JSON would give it: `null` for a missing value.
fn to_js(reply: &Reply) -> JsValue {
    reply
        .serialize(&Serializer::json_compatible())
        .unwrap_or_else(JsValue::from)
}
