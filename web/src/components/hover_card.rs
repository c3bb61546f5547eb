//! The card that explains a SPIR-V name under the pointer or the keyboard's focus.

use leptos::ev;
use leptos::prelude::*;
use spvlens_protocol::reference::{self, Preview};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event};

use super::{Groups, sentences};
use crate::chunks::{self, Chunk};
use crate::engine::{Stale, use_answer};

const WIDTH: f64 = 360.0;
const MARGIN: f64 = 8.0;

/// A name, and the inline style that puts the card next to it.
#[derive(Clone, PartialEq)]
struct Anchor {
    term: String,
    style: String,
}

/// One card serves every element that has a `data-term`.
#[component]
pub(crate) fn HoverCard() -> impl IntoView {
    let anchor = RwSignal::new(None::<Anchor>);
    let place = move |found: Option<Anchor>| {
        if anchor.with_untracked(|current| *current != found) {
            anchor.set(found);
        }
    };
    window_event_listener(ev::pointerover, move |event| {
        place(anchor_of(&event).filter(|_| event.pointer_type() != "touch"));
    });
    window_event_listener(ev::focusin, move |event| place(anchor_of(&event)));
    window_event_listener(ev::click, move |_| place(None));
    window_event_listener(ev::wheel, move |_| place(None));
    window_event_listener(ev::keydown, move |_| place(None));
    window_event_listener(ev::hashchange, move |_| place(None));
    provide_context(anchor);
    let is_wanted =
        Memo::new(move |was: Option<&bool>| was == Some(&true) || anchor.read().is_some());
    view! { <div class="hovering">{move || is_wanted.get().then(|| chunks::show(Chunk::Card))}</div> }
}

/// The card for the name that [`HoverCard`] has found.
#[component]
pub(crate) fn Card() -> impl IntoView {
    let anchor: RwSignal<Option<Anchor>> = expect_context();
    let answer = use_answer(expect_context(), Stale::Drop, move || {
        Some(Preview {
            term: anchor.read().as_ref()?.term.clone(),
        })
    });
    move || {
        let (Anchor { term, style }, latest) = (anchor.get()?, answer.latest.get()?);
        let reference::Card { row, facts, .. } = latest.answer.clone();
        let row = row.filter(|row| row.term == term)?;
        let explanation = row.explanation.unwrap_or_default();
        let facts = Vec::from_iter(explanation.glsl.into_iter().chain(facts));
        let text = Some(explanation.sentences).filter(|it| !it.is_empty());
        let text =
            text.map(|it| view! { <div class="explanation tokens lines">{sentences(&[it])}</div> });
        Some(view! {
            <div class="hover-card" role="tooltip" prop:style=style>
                <code class="name">{row.name}</code>
                " "
                <code class="number">{row.value}</code>
                " "
                <p>{row.description}</p>
                {text}
                <dl><Groups groups=facts /></dl>
            </div>
        })
    }
}

fn anchor_of(event: &Event) -> Option<Anchor> {
    let element: Element = event.target()?.dyn_into().ok()?;
    let element = element.closest("[data-term]").ok()??;
    let term = element.get_attribute("data-term")?;
    let (name, root) = (
        element.get_bounding_client_rect(),
        document().document_element()?,
    );
    let (width, height) = (
        f64::from(root.client_width()),
        f64::from(root.client_height()),
    );
    let left = name.left().min(width - WIDTH - MARGIN).max(MARGIN) as i32;
    let (side, distance) = if name.top() < height / 2.0 {
        ("top", name.bottom())
    } else {
        ("bottom", height - name.top())
    };
    let style = format!(
        "width:{}px;left:{left}px;{side}:{}px",
        WIDTH as i32,
        (distance + MARGIN) as i32
    );
    Some(Anchor { term, style })
}
