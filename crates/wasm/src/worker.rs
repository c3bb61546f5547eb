//! The worker's side of the page's messages.
//!
//! The worker posts `null` once it is listening. After that each `[id, request, blob?]` gets one
//! `[id, reply]`. A file comes as a blob so that it is read here and never on the page's thread.

use std::borrow::Cow;

use js_sys::{Array, Reflect, Uint8Array};
use spvlens_protocol::inspect::Opened;
use spvlens_protocol::{Reply, record};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, FileReaderSync, MessageEvent, XmlHttpRequest};

use crate::{Engine, to_js};

/// Answers the messages that reach this worker, for as long as it lives.
pub fn serve() -> Result<(), JsValue> {
    let scope = || js_sys::global().unchecked_into::<DedicatedWorkerGlobalScope>();
    let mut engine = Engine::new();
    let on_message = Closure::<dyn FnMut(_) -> _>::new(move |event: MessageEvent| {
        let message: Array = event.data().unchecked_into();
        let (request, file) = (message.get(1), message.get(2).dyn_into().ok());
        let reply = match file.map(|file| read(&file, &request)).transpose() {
            Ok(bytes) => engine.answer(request, bytes),
            Err(refusal) => to_js(&refusal),
        };
        scope().post_message(&Array::of2(&message.get(0), &reply))
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    scope().post_message(&JsValue::NULL)
}

fn read(blob: &Blob, request: &JsValue) -> Result<Vec<u8>, Reply> {
    if let Some(too_large) = spvlens_engine::refuse_size(blob.size() as u64) {
        return Err(match Reflect::has(request, &"open".into()) {
            Ok(true) => Reply::Open(
                record!(Opened {
                    diagnostics: vec![too_large]
                })
                .into(),
            ),
            _ => Reply::Refused(too_large.message),
        });
    }
    match FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(blob)) {
        Ok(buffer) => Ok(Uint8Array::new(&buffer).to_vec()),
        Err(_) => Err(Reply::Refused(
            "the browser could not read it; it may be a folder, or have changed since it was chosen"
                .to_owned(),
        )),
    }
}

/// Gets the catalogue of OpenCL C's built-ins from beside the worker's script. A worker may wait.
pub(crate) fn fetch_builtins() -> Result<Cow<'static, str>, String> {
    let fetch = || {
        let request = XmlHttpRequest::new().ok()?;
        request.open_with_async("GET", "builtins.txt", false).ok()?;
        request.send().ok()?;
        request
            .response_text()
            .ok()?
            .filter(|_| request.status() == Ok(200))
    };
    fetch()
        .map(Cow::Owned)
        .ok_or_else(|| "check the connection".to_owned())
}
