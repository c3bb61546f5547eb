//! The page's worker.
//!
//! It posts `null` once it is listening. After that each `[id, request, blob?]` gets one
//! `[id, { answer }]` or `[id, { refused, code }]`, and one whose code is still being downloaded holds up no other.
//! Before that, a search for modules posts `[id, share]` now and then, with how much of its file it has read.
//! A file comes as a blob so that it is read here and never on the page's thread.

mod blob;
mod chunks;
mod search;

use std::borrow::Cow;
use std::cell::RefCell;

use js_sys::{Array, Object, Promise, Reflect};
use serde::Serialize;
use spvlens_engine::{Chunk, Contents, Engine, ReplyForm};
use spvlens_protocol::inspect::Opened;
use spvlens_protocol::{Refusal, RefusalCode, Reply, Request};
use spvlens_wasm::{request_from_js, to_js};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent, XmlHttpRequest};

thread_local! {
    static ENGINE: RefCell<Engine> = Engine::with_builtins(fetch_builtins).into();
    /// Settles once the last request to open or close a module has been answered. All later ones wait for
    /// that, since the code for closing may still be on its way when the module's number is used again.
    static OPENING: RefCell<Promise> = Promise::resolve(&JsValue::NULL).into();
}

/// An answer as the page gets it.
struct Posted(JsValue);

impl ReplyForm for Posted {
    fn of<A: Serialize>(answer: A, _: fn(Box<A>) -> Reply) -> Self {
        let reply = Object::new();
        _ = Reflect::set(&reply, &"answer".into(), &to_js(&answer));
        Self(reply.into())
    }
}

fn main() {
    let on_message =
        Closure::<dyn Fn(_)>::new(|event: MessageEvent| receive(event.data().unchecked_into()));
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    scope().post_message(&JsValue::NULL).unwrap_throw();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn receive(message: Array) {
    let (request, earlier) = (
        request_from_js(message.get(1)),
        OPENING.with_borrow(Promise::clone),
    );
    let opens_or_closes = matches!(request, Ok(Request::Open(_) | Request::Close(_)));
    let answered = future_to_promise(async move {
        _ = JsFuture::from(earlier).await;
        let reply =
            async { answer(&message.get(0), &request?, message.get(2).dyn_into().ok()).await };
        let reply = reply.await.map_or_else(|it| to_js(&it), |it| it.0);
        scope()
            .post_message(&Array::of2(&message.get(0), &reply))
            .map(|()| JsValue::NULL)
    });
    if opens_or_closes {
        OPENING.set(answered);
    }
}

async fn answer(id: &JsValue, request: &Request, file: Option<Blob>) -> Result<Posted, Refusal> {
    let not_loaded =
        || RefusalCode::NotLoaded.because("the engine could not be loaded; check the connection");
    if let (Request::Extract(request), Some(file)) = (request, &file) {
        let search = chunks::extraction().await.map_err(|_| not_loaded())?;
        return Ok(search(request, file, id));
    }
    match (
        file.as_ref()
            .and_then(|it| spvlens_engine::refuse_size(it.size() as u64)),
        request,
    ) {
        (Some(too_large), Request::Open(_)) => {
            let opened = Opened {
                diagnostics: vec![too_large],
                summary: None,
            };
            Ok(Posted::of(opened, Reply::Open))
        }
        (Some(too_large), _) => Err(RefusalCode::FileTooLarge.because(too_large.message)),
        (None, _) => {
            let file = match (&file, request) {
                // Later requests wait for this one alone, and would overtake another's stream.
                (Some(file), Request::Open(_)) => blob::stream(file)
                    .await
                    .map_or_else(|| blob::read(file), Ok)?,
                (Some(file), _) => blob::read(file)?,
                (None, _) => Contents::from(&[]),
            };
            let answerer = chunks::load(Chunk::of(request, &file))
                .await
                .ok_or_else(not_loaded)?;
            ENGINE.with_borrow_mut(|engine| answerer(engine, request, file))
        }
    }
}

/// Gets the catalogue of OpenCL C's built-ins from beside the worker's script. A worker may wait.
fn fetch_builtins() -> Result<Cow<'static, str>, String> {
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
