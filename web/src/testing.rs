//! Mounts a component in the browser for a test.

use std::any::Any;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, Event, HtmlElement, HtmlTextAreaElement};

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// How many frames a condition gets to come true.
const MAX_FRAMES: usize = 600;

/// A view in the document, until this is dropped.
pub(crate) struct Mounted {
    root: HtmlElement,
    _view: Box<dyn Any>,
}

impl Mounted {
    pub(crate) fn new<V: IntoView + 'static>(view: impl FnOnce() -> V + 'static) -> Self {
        let root: HtmlElement = document().create_element("div").unwrap().unchecked_into();
        document().body().unwrap().append_child(&root).unwrap();
        Self {
            _view: Box::new(mount_to(root.clone(), view)),
            root,
        }
    }

    pub(crate) fn one(&self, selector: &str) -> Element {
        self.root.query_selector(selector).unwrap().expect(selector)
    }

    /// The text of each element that matches.
    pub(crate) fn texts(&self, selector: &str) -> Vec<String> {
        let nodes = self.root.query_selector_all(selector).unwrap();
        (0..nodes.length())
            .map(|index| nodes.get(index).unwrap().text_content().unwrap())
            .collect()
    }

    pub(crate) fn type_text(&self, text: &str) {
        let textarea: HtmlTextAreaElement = self.one("textarea").unchecked_into();
        textarea.set_value(text);
        textarea
            .dispatch_event(&Event::new("input").unwrap())
            .unwrap();
    }

    /// Waits until [`Self::texts`] gives `expected`.
    pub(crate) async fn wait_for(&self, selector: &str, expected: &[&str]) {
        for _ in 0..MAX_FRAMES {
            if self.texts(selector) == expected {
                return;
            }
            settle().await;
        }
        assert_eq!(self.texts(selector), expected);
    }
}

impl Drop for Mounted {
    fn drop(&mut self) {
        self.root.remove();
    }
}

/// Lets effects run and the next frame begin.
pub(crate) async fn settle() {
    let frame =
        js_sys::Promise::new(&mut |resolve, _| _ = window().request_animation_frame(&resolve));
    JsFuture::from(frame).await.unwrap();
}
