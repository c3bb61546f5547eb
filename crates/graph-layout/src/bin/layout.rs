//! The entry point of the page's layout worker. Its messages are framed like the engine's: `null`
//! once it is listening, and then `[id, { arranged }]` for each `[id, request]`.

use js_sys::{Array, Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

fn main() {
    let on_message = Closure::<dyn Fn(_) -> _>::new(answer);
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    scope().post_message(&JsValue::NULL).unwrap_throw();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn answer(event: MessageEvent) -> Result<(), JsValue> {
    let message: Array = event.data().unchecked_into();
    let arranged = spvlens_graph_layout::arrange(&serde_wasm_bindgen::from_value(message.get(1))?);
    let reply = Object::new();
    Reflect::set(
        &reply,
        &"arranged".into(),
        &serde_wasm_bindgen::to_value(&arranged)?,
    )?;
    scope().post_message(&Array::of2(&message.get(0), &reply))
}
