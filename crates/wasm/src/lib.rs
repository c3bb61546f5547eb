//! The engine as JavaScript sees it: one class that answers requests, and the page's worker.
//!
//! Requests and replies are the plain objects of `spvlens-protocol`. This crate only converts them;
//! it knows nothing of what they mean.
//!
//! This crate is internal to spvlens, and its Rust items may change in any release.
//!
//! ```js
//! const engine = new Engine();
//! engine.answer({ search: { term: "4460" } }).search.matches[0].name;
//! engine.answer({ open: { module: 0 } }, bytes).open.summary.version;
//! ```

use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use spvlens_protocol::{Refusal, RefusalCode, Request};
use wasm_bindgen::prelude::*;

/// Answers requests, and keeps the modules that they open.
#[cfg(feature = "exports")]
#[wasm_bindgen]
#[derive(Debug, Default)]
pub struct Engine(spvlens_engine::Engine);

#[cfg(feature = "exports")]
#[wasm_bindgen]
impl Engine {
    /// An engine with no module open.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The reply to `request`; `{ refused: reason, code }` if it is refused.
    /// `bytes` are those of its file.
    pub fn answer(&mut self, request: JsValue, bytes: Option<Vec<u8>>) -> JsValue {
        let reply = request_from_js(request)
            .and_then(|request| self.0.answer(&request, &bytes.unwrap_or_default()));
        reply.map_or_else(|it| to_js(&it), |it| to_js(&it))
    }
}

#[doc(hidden)]
pub fn request_from_js(request: JsValue) -> Result<Request, Refusal> {
    serde_wasm_bindgen::from_value(request).map_err(|error| {
        RefusalCode::BadRequest.because(format!("this is not a valid request: {error}"))
    })
}

/// As JSON would give it: `null` for a missing value. Only bytes are a `Uint8Array`.
#[doc(hidden)]
pub fn to_js(value: &impl Serialize) -> JsValue {
    let serializer = Serializer::json_compatible().serialize_bytes_as_arrays(false);
    value.serialize(&serializer).unwrap_or_else(JsValue::from)
}
