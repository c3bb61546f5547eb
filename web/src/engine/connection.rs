//! The page's side of a worker. `crates/wasm/src/bin/engine/main.rs` describes the messages.

use std::collections::BTreeMap;

use js_sys::{Array, Function, Object};
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use spvlens_protocol::{Ask, Request};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, ErrorEvent, Event, MessageEvent, Worker, WorkerOptions, WorkerType};

use crate::components::asset;

const SCRIPT: &str = "worker.js";

type Callback = Box<dyn FnOnce(Result<JsValue, String>)>;

/// What a worker can be asked.
pub(crate) trait Question {
    type Answer: DeserializeOwned;

    fn message(self) -> Result<Message, JsValue>;
}

/// A question as plain data, and whether it opens a module.
pub(crate) type Message = (JsValue, bool);

impl<A: Ask> Question for A {
    type Answer = <A as Ask>::Answer;

    fn message(self) -> Result<Message, JsValue> {
        engine_message(&self.into())
    }
}

fn engine_message(request: &Request) -> Result<Message, JsValue> {
    Ok((
        serde_wasm_bindgen::to_value(request)?,
        matches!(request, Request::Open(_)),
    ))
}

/// A worker that runs an engine, or the layout of graphs. If it dies, the next request starts another.
#[derive(Clone, Copy)]
pub(crate) struct Connection(StoredValue<State, LocalStorage>);

#[derive(Default)]
struct State {
    /// It tells the worker's script which program to load.
    name: &'static str,
    worker: Option<Worker>,
    is_listening: bool,
    /// Messages that wait for the worker to listen.
    queue: Vec<Array>,
    /// The last message that opened a module. A new worker gets it first, and so has the file open.
    retained: Option<Array>,
    /// The messages that have no answer yet, by their ids.
    waiting: BTreeMap<u32, (Array, Callback)>,
    next_id: u32,
    on_message: Option<Function>,
    on_error: Option<Function>,
}

impl Connection {
    /// Loads nothing until the first request.
    pub(crate) fn named(name: &'static str) -> Self {
        let connection = Self(StoredValue::new_local(State {
            name,
            ..State::default()
        }));
        let on_message =
            Closure::<dyn Fn(_)>::new(move |event: MessageEvent| connection.receive(event.data()));
        let on_error = Closure::<dyn Fn(_)>::new(move |event: Event| connection.fail(&event));
        connection.0.update_value(|state| {
            state.on_message = Some(on_message.into_js_value().unchecked_into());
            state.on_error = Some(on_error.into_js_value().unchecked_into());
        });
        connection
    }

    /// Sends `request`, with the bytes of `file` if it takes any, and calls `then` with the answer
    /// or with why there is none. Gives the request's id.
    pub(crate) fn ask<A: Question>(
        self,
        request: A,
        file: Option<&Blob>,
        then: impl FnOnce(Result<A::Answer, String>) + 'static,
    ) -> u32 {
        self.send(
            request.message(),
            file,
            Box::new(move |reply| then(reply.and_then(|reply| decode::<A>(&reply)))),
        )
    }

    /// Has a worker that is not running yet fetch the code for such a request.
    pub(crate) fn warm_up(self, request: impl Question) {
        if !self.is_running() {
            self.0
                .update_value(|state| _ = request.message().and_then(|it| state.post(it, None)));
        }
    }

    /// Gives up the request with this id by ending the worker. A new one gets the others.
    pub(crate) fn cancel(self, id: u32) {
        let cancelled = self.0.try_update_value(|state| {
            let cancelled = state.waiting.remove(&id)?;
            state.waiting = state.stop();
            if !state.waiting.is_empty() && state.start().is_ok() {
                state
                    .queue
                    .extend(state.waiting.values().map(|it| it.0.clone()));
            }
            Some(cancelled)
        });
        if let Some((_, then)) = cancelled.flatten() {
            then(Err("you cancelled it".to_owned()));
        }
    }

    /// Whether any request is still unanswered.
    pub(crate) fn is_busy(self) -> bool {
        self.0.with_value(|state| !state.waiting.is_empty())
    }

    /// Whether there is a worker. After a crash there is none until the next request.
    pub(crate) fn is_running(self) -> bool {
        self.0.with_value(|state| state.worker.is_some())
    }

    /// Ends the worker, which stops its work and frees its memory. Nothing asked before is answered.
    pub(crate) fn reset(self) {
        self.0.update_value(|state| {
            state.stop();
            state.retained = None;
        });
    }

    fn send(self, request: Result<Message, JsValue>, file: Option<&Blob>, then: Callback) -> u32 {
        let posted = self.0.try_update_value(|state| state.post(request?, file));
        let id = self.0.with_value(|state| state.next_id);
        match posted {
            Some(Ok(message)) => self
                .0
                .update_value(|state| _ = state.waiting.insert(id, (message, then))),
            _ => then(Err(
                "the engine could not be started; the page must come from a web server".into(),
            )),
        }
        id
    }

    fn receive(self, data: JsValue) {
        let Ok(message) = data.dyn_into::<Array>() else {
            return self.0.update_value(|state| {
                state.is_listening = true;
                state.flush();
            });
        };
        let id = message.get(0).as_f64().unwrap_or_default() as u32;
        if let Some((_, then)) = self
            .0
            .try_update_value(|state| state.waiting.remove(&id))
            .flatten()
        {
            then(Ok(message.get(1)));
        }
    }

    fn fail(self, event: &Event) {
        event.prevent_default();
        let reason = match (
            self.0.with_value(|state| state.is_listening),
            event.dyn_ref::<ErrorEvent>(),
        ) {
            (true, Some(error)) => format!("the engine stopped ({})", error.message()),
            _ => "the engine could not be loaded; check the connection".to_owned(),
        };
        for (_, then) in self
            .0
            .try_update_value(State::stop)
            .unwrap_or_default()
            .into_values()
        {
            then(Err(reason.clone()));
        }
    }
}

/// A reply is an object with one value: the answer, or as text the reason for a refusal. Reading it
/// as the answer's own type keeps the code for replies that only scripts get out of the page.
fn decode<A: Question>(reply: &JsValue) -> Result<A::Answer, String> {
    let value = reply
        .dyn_ref()
        .map(Object::values)
        .unwrap_or_default()
        .get(0);
    match value.as_string() {
        Some(reason) => Err(reason),
        None => serde_wasm_bindgen::from_value(value)
            .map_err(|_| "the engine is from another build; reload the page".to_owned()),
    }
}

impl State {
    fn post(&mut self, (request, opens): Message, file: Option<&Blob>) -> Result<Array, JsValue> {
        self.next_id = self.next_id.wrapping_add(1);
        let message = Array::of2(&self.next_id.into(), &request);
        if let Some(file) = file {
            message.push(file);
        }
        if opens {
            self.retained = None;
        }
        self.start()?;
        if opens {
            self.retained = Some(message.clone());
        }
        self.queue.push(message.clone());
        self.flush();
        Ok(message)
    }

    fn start(&mut self) -> Result<(), JsValue> {
        if self.worker.is_none() {
            let options = WorkerOptions::new();
            options.set_name(self.name);
            options.set_type(WorkerType::Module);
            let worker = Worker::new_with_options(&asset(SCRIPT), &options)?;
            worker.set_onmessage(self.on_message.as_ref());
            worker.set_onerror(self.on_error.as_ref());
            self.worker = Some(worker);
            self.queue.extend(self.retained.clone());
        }
        Ok(())
    }

    fn flush(&mut self) {
        if let Some(worker) = self.worker.as_ref().filter(|_| self.is_listening) {
            // Plain data and blobs can always be cloned, so posting cannot fail.
            self.queue
                .drain(..)
                .for_each(|message| _ = worker.post_message(&message));
        }
    }

    /// Returns those who were still waiting.
    fn stop(&mut self) -> BTreeMap<u32, (Array, Callback)> {
        if let Some(worker) = self.worker.take() {
            worker.set_onmessage(None);
            worker.set_onerror(None);
            worker.terminate();
        }
        self.is_listening = false;
        self.queue.clear();
        std::mem::take(&mut self.waiting)
    }
}
