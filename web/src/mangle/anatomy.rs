//! The symbol in coloured parts, each tied to its piece of the signature, and the substitution table.

use leptos::attr::Attribute;
use leptos::prelude::*;
use spvlens_protocol::mangle::{Part, Piece, Slot};

use super::titles;
use crate::components::{Caret, Prose, with_breaks};

/// How many colours the parameters take in turn.
const TONES: usize = 4;

/// What the pointer or the focus is on. All that belongs to it lights up.
#[derive(Clone, Copy, Default)]
pub(super) struct Highlight {
    part: RwSignal<Option<usize>>,
    slot: RwSignal<Option<usize>>,
}

/// The class that colours a part. The prefix and the name have colours of their own.
fn tone(index: usize, part: &Part) -> String {
    match (part.before.is_empty(), part.span) {
        (true, None) => "toned".to_owned(),
        (true, Some(_)) => "toned name".to_owned(),
        (false, _) => format!("toned tone-{}", index % TONES),
    }
}

/// The attributes of an element that lights up with all others of this `index`, while the pointer is on one.
fn lights_up(lit: RwSignal<Option<usize>>, index: Option<usize>) -> impl Attribute {
    view! {
        <{..}
            class:lit=move || index.is_some() && lit.get() == index
            on:pointerenter=move |_| lit.set(index)
            on:pointerleave=move |_| lit.set(None)
        />
    }
}

fn highlighted_span(index: usize, part: &Part, text: String, highlight: Highlight) -> AnyView {
    view! { <span class=tone(index, part) {..lights_up(highlight.part, Some(index))}>{with_breaks(&text)}</span> }
        .into_any()
}

/// `symbol`, in the colours of its parts.
pub(super) fn symbol(parts: &[Part], symbol: &str, highlight: Highlight) -> AnyView {
    if parts.is_empty() {
        return symbol.to_owned().into_any();
    }
    let stretch = |(index, part): (usize, &Part)| {
        let code = part
            .pieces
            .iter()
            .map(|piece| piece.code.as_str())
            .collect();
        highlighted_span(index, part, code, highlight)
    };
    parts
        .iter()
        .enumerate()
        .map(stretch)
        .collect_view()
        .into_any()
}

/// `signature`, in the colours of its symbol's parts if it begins with them in their order.
pub(super) fn signature(parts: &[Part], signature: &str, highlight: Highlight) -> AnyView {
    let start = String::from_iter(parts.iter().flat_map(|part| [&*part.before, &part.meaning]));
    let has_parameters = parts.iter().any(|part| !part.before.is_empty());
    let Some(end) = signature.strip_prefix(&start).filter(|_| has_parameters) else {
        return with_breaks(signature);
    };
    let stretch = |(index, part): (usize, &Part)| {
        (
            part.before.clone(),
            highlighted_span(index, part, part.meaning.clone(), highlight),
        )
    };
    (
        parts.iter().enumerate().map(stretch).collect_view(),
        with_breaks(end),
    )
        .into_any()
}

/// Each code over what it says, with a bracket under the codes of each slot.
pub(super) fn parts(parts: &[Part], slots: &[Slot], highlight: Highlight) -> Option<AnyView> {
    let caret = use_context::<Caret>();
    let item = |(index, part): (usize, &Part)| {
        let span = part.span;
        let caption = (!part.role.is_empty()).then(|| {
            view! {
                <button
                    class="caption"
                    title="Select it in the text"
                    on:click=move |_| caret.zip(span).into_iter().for_each(|(caret, span)| caret.select(span))
                    on:focus=move |_| highlight.part.set(Some(index))
                    on:blur=move |_| highlight.part.set(None)
                >
                    {part.role.clone()}
                </button>
            }
        });
        view! {
            <li class=tone(index, part) {..lights_up(highlight.part, Some(index))}>
                {caption}
                <div class="pieces">
                    {part.pieces.iter().map(|each| piece(each, highlight)).collect_view()}
                    {slots.iter().enumerate().filter_map(|(index, slot)| bracket(index, slot, part, highlight)).collect_view()}
                </div>
            </li>
        }
    };
    let items = parts.iter().enumerate().map(item).collect_view();
    (!items.is_empty()).then(|| {
        view! { <ol class="parts" aria-label="Parts of the symbol">{items}</ol> }.into_any()
    })
}

fn piece(piece: &Piece, highlight: Highlight) -> AnyView {
    let slot = piece.refers_to.map(|slot| slot as usize);
    view! {
        <div
            class="piece"
            class:unread=piece.is_unread
            class:back-reference=slot.is_some()
            {..lights_up(highlight.slot, slot)}
        >
            <code class="code">{piece.code.clone()}</code>
            <Prose text=piece.meaning.clone() />
        </div>
    }
    .into_any()
}

/// The bracket for a slot, if it is written out in `part`.
fn bracket(index: usize, slot: &Slot, part: &Part, highlight: Highlight) -> Option<AnyView> {
    let end = slot.offset + slot.code.len() as u32;
    let is_in =
        |piece: &Piece| piece.offset < end && slot.offset < piece.offset + piece.code.len() as u32;
    let (first, last) = (
        part.pieces.iter().position(is_in)?,
        part.pieces.iter().rposition(is_in)?,
    );
    let view = view! {
        <code
            class="slot"
            class:used={slot.uses > 0}
            style:grid-column=format!("{} / {}", first + 1, last + 2)
            title=slot.meaning.clone()
            {..lights_up(highlight.slot, Some(index))}
        >
            {slot.reference.clone()}
        </code>
    };
    Some(view.into_any())
}

pub(super) fn substitutions(slots: &[Slot], highlight: Highlight) -> Option<AnyView> {
    let has_codes = slots.iter().any(|slot| !slot.code.is_empty());
    let row = |(index, slot): (usize, &Slot)| {
        let uses = match slot.uses {
            0 => "no".to_owned(),
            1 => "once".to_owned(),
            count => format!("{count} times"),
        };
        view! {
            <tr class:used={slot.uses > 0} {..lights_up(highlight.slot, Some(index))}>
                <th scope="row"><code>{slot.reference.clone()}</code></th>
                <td><code>{slot.meaning.clone()}</code></td>
                <td><code>{slot.code.clone()}</code></td>
                <td class="uses">{uses}</td>
            </tr>
        }
    };
    let rows = slots.iter().enumerate().map(row).collect_view();
    (!rows.is_empty()).then(|| {
        view! {
            <section class="panel sheet substitutions" class:without-codes=!has_codes aria-label="Substitutions">
                <header><h2 class="label">"Substitutions"</h2></header>
                <table>{titles(["Name", "Stands for", "Written", "Used"])}<tbody>{rows}</tbody></table>
            </section>
        }
        .into_any()
    })
}
