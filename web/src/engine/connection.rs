//! The page's side of a worker. `crates/wasm/src/bin/engine/main.rs` describes the messages.

use std::any::Any;
use std::collections::BTreeMap;

use js_sys::{Array, Function, Object, Promise, Reflect};
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use spvlens_protocol::Ask;
use spvlens_protocol::inspect::{Close, Open};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ErrorEvent, Event, MessageEvent, Worker, WorkerOptions, WorkerType};

use crate::components::asset;

const SCRIPT: &str = "worker.js";

type Callback = Box<dyn FnOnce(Result<JsValue, String>)>;

/// What a worker can be asked.
pub(crate) trait Question {
    type Answer: DeserializeOwned;

    fn message(self) -> Result<Message, JsValue>;
}

/// A question as plain data, and the number of the module that it opens or closes, with whether it opens it.
pub(crate) type Message = (JsValue, Option<(u32, bool)>);

impl<A: Ask + Any> Question for A {
    type Answer = <A as Ask>::Answer;

    fn message(self) -> Result<Message, JsValue> {
        let data = serde_wasm_bindgen::to_value(&self.tagged())?;
        Ok((data, opened_or_closed(&self)))
    }
}

fn opened_or_closed(request: &dyn Any) -> Option<(u32, bool)> {
    let opened = request.downcast_ref().map(|it: &Open| (it.module, true));
    opened.or(request.downcast_ref().map(|it: &Close| (it.module, false)))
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
    /// What opened each module. A new worker gets these first, and so has the same files open.
    openings: Vec<Opening>,
    ended_workers: u32,
    /// The messages that have no answer yet, by their ids.
    waiting: BTreeMap<u32, (Array, Callback)>,
    last_id: u32,
    /// The share of its file that the running search has read.
    progress: RwSignal<f64>,
    on_message: Option<Function>,
    on_error: Option<Function>,
}

struct Opening {
    module: u32,
    id: u32,
    message: Array,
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

    /// The same as a future, which never ends if the worker is [reset](Self::reset) first.
    pub(crate) async fn answer<A: Question>(
        self,
        request: A,
        file: Option<Blob>,
    ) -> Result<A::Answer, String> {
        let reply = self.reply(request.message(), file).await;
        reply.and_then(|reply| decode::<A>(&reply))
    }

    async fn reply(
        self,
        request: Result<Message, JsValue>,
        file: Option<Blob>,
    ) -> Result<JsValue, String> {
        let mut request = Some(request);
        let promise = Promise::new(&mut |resolve, reject| {
            let settle = Box::new(move |reply: Result<JsValue, String>| {
                _ = match reply {
                    Ok(reply) => resolve.call1(&JsValue::NULL, &reply),
                    Err(reason) => reject.call1(&JsValue::NULL, &reason.into()),
                }
            });
            if let Some(request) = request.take() {
                self.send(request, file.as_ref(), settle);
            }
        });
        let reply = JsFuture::from(promise).await;
        reply.map_err(|reason| reason.as_string().unwrap_or_default())
    }

    /// The id that the next request will get.
    pub(crate) fn next_id(self) -> u32 {
        self.0.with_value(|state| state.last_id.wrapping_add(1))
    }

    /// Has a worker that is not running yet fetch the code for such a request.
    pub(crate) fn warm_up(self, request: impl Question) {
        if self.0.with_value(|state| state.worker.is_none()) {
            self.0
                .update_value(|state| _ = request.message().and_then(|it| state.post(it, None)));
        }
    }

    /// Gives up the request with this id by ending the worker. A new one gets the others.
    pub(crate) fn cancel(self, id: u32) {
        let cancelled = self.0.try_update_value(|state| {
            let cancelled = state.waiting.remove(&id)?;
            state.restart();
            Some(cancelled)
        });
        if let Some((_, then)) = cancelled.flatten() {
            then(Err("you cancelled it".to_owned()));
        }
    }

    /// Closes a module by ending the worker, which stops the work on it and frees its memory. The
    /// request that opens it is not answered. A new worker gets the other modules and requests.
    pub(crate) fn restart_without(self, module: u32) {
        self.0.update_value(|state| {
            state.drop_opening(module);
            state.restart();
        });
    }

    /// Ends the worker, which frees its memory. A new one gets the modules and the requests.
    pub(crate) fn restart(self) {
        self.0.update_value(State::restart);
    }

    /// How far the search for modules that the worker is busy with has got, from 0 to 1.
    pub(crate) fn progress(self) -> RwSignal<f64> {
        self.0.with_value(|state| state.progress)
    }

    /// How many workers have been ended or have died. Only the open modules are restored in the next one.
    pub(crate) fn ended_workers(self) -> u32 {
        self.0.with_value(|state| state.ended_workers)
    }

    /// Ends the worker, which stops its work and frees its memory. Nothing asked before is answered.
    pub(crate) fn reset(self) {
        self.0.update_value(|state| {
            state.stop();
            state.openings.clear();
        });
    }

    fn send(self, request: Result<Message, JsValue>, file: Option<&Blob>, then: Callback) -> u32 {
        let posted = self.0.try_update_value(|state| state.post(request?, file));
        let id = self.0.with_value(|state| state.last_id);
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
        if let Some(share) = message.get(1).as_f64() {
            return self.progress().set(share);
        }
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

/// A reply is a refusal, or an object whose one value is the answer. Reading that as the answer's
/// own type keeps the code for replies that only scripts get out of the page.
fn decode<A: Question>(reply: &JsValue) -> Result<A::Answer, String> {
    serde_wasm_bindgen::from_value(answer_in(reply)?)
        .map_err(|_| "the engine is from another build; reload the page".to_owned())
}

fn answer_in(reply: &JsValue) -> Result<JsValue, String> {
    let refusal = Reflect::get(reply, &"refused".into()).ok();
    match refusal.and_then(|it| it.as_string()) {
        Some(message) => Err(message),
        None => Ok(reply
            .dyn_ref()
            .map(Object::values)
            .unwrap_or_default()
            .get(0)),
    }
}

impl State {
    fn post(&mut self, (request, module): Message, file: Option<&Blob>) -> Result<Array, JsValue> {
        self.last_id = self.last_id.wrapping_add(1);
        let message = Array::of2(&self.last_id.into(), &request);
        if let Some(file) = file {
            message.push(file);
        }
        if let Some((module, _)) = module {
            self.drop_opening(module);
        }
        self.start()?;
        if let Some((module, true)) = module {
            self.openings.push(Opening {
                module,
                id: self.last_id,
                message: message.clone(),
            });
        }
        self.queue.push(message.clone());
        self.flush();
        Ok(message)
    }

    fn drop_opening(&mut self, module: u32) {
        if let Some(index) = self.openings.iter().position(|it| it.module == module) {
            self.waiting.remove(&self.openings.remove(index).id);
        }
    }

    /// Ends the worker, and starts another if any request is unanswered.
    fn restart(&mut self) {
        self.waiting = self.stop();
        if !self.waiting.is_empty() && self.start().is_ok() {
            for (id, (message, _)) in &self.waiting {
                if self.openings.iter().all(|it| it.id != *id) {
                    self.queue.push(message.clone());
                }
            }
        }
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
            self.queue
                .extend(self.openings.iter().map(|it| it.message.clone()));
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
            self.ended_workers += 1;
        }
        self.is_listening = false;
        self.queue.clear();
        std::mem::take(&mut self.waiting)
    }
}
