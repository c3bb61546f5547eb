//! The drawings: an instruction's words, a capability's implications, a string's bytes.

use leptos::html::Dd;
use leptos::prelude::*;
use spvlens_protocol::reference::{Edge, Graph, LiteralString, Node, Word};

use crate::components::{Headline, counted, token};

/// Of a longer string only this many words are drawn. All are in its text.
const MAX_DRAWN_WORDS: usize = 48;

pub(super) fn layout(words: Vec<Word>) -> AnyView {
    let cell = |word: Word| {
        view! {
            <li class:optional=word.optional>
                <small>{word.place}</small>
                " "
                <div>
                    <b>{word.name}</b>
                    " "
                    <span class="tokens">{token(&word.content, true)}</span>
                    " "
                    <small>{word.note}</small>
                </div>
            </li>
        }
    };
    view! { <ol class="word-layout" aria-label="Word layout">{words.into_iter().map(cell).collect_view()}</ol> }
        .into_any()
}

/// The boxes are links, placed in characters and half lines over a drawing that stretches with them.
pub(super) fn graph(graph: Graph) -> AnyView {
    let curve = |edge: &Edge| {
        let (from, to) = (
            graph.nodes.get(edge.from as usize)?,
            graph.nodes.get(edge.to as usize)?,
        );
        let (x1, y1, x2, y2) = (
            from.x + from.width,
            from.y + 1,
            to.x.saturating_sub(1),
            to.y + 1,
        );
        let bend = (x1 + x2) / 2;
        Some(format!("M{x1} {y1}C{bend} {y1} {bend} {y2} {x2} {y2}"))
    };
    let arrows: String = graph.edges.iter().filter_map(curve).collect();
    let node = |(index, node): (u32, &Node)| {
        let place = format!("--x:{};--y:{};--width:{}", node.x, node.y, node.width);
        let is_implied = graph.edges.iter().any(|edge| edge.to == index);
        view! { <li class:implied=is_implied prop:style=place>{token(&node.label, true)} " "</li> }
    };
    let nodes = (0..).zip(&graph.nodes).map(node).collect_view();

    let view_box = format!("0 0 {} {}", graph.width, graph.height * 2);

    // Where the picture is too wide, it starts with its subject in the middle.
    let frame = NodeRef::<Dd>::new();
    let subject = graph
        .nodes
        .first()
        .map_or(0, |node| node.x + node.width / 2);
    let share = f64::from(subject) / f64::from(graph.width);
    frame.on_load(move |frame| {
        let middle = f64::from(frame.scroll_width()) * share;
        frame.set_scroll_left(middle as i32 - frame.client_width() / 2);
    });
    view! {
        <dt>"Implications"</dt>
        <dd class="quiet">"Declaring a capability also declares those that it points to."</dd>
        <dd class="graph" node_ref=frame>
            <figure
                class="tokens"
                aria-label="Implication graph"
                prop:style=format!("--width:{};--height:{}", graph.width, graph.height)
            >
                <svg viewBox=view_box preserveAspectRatio="none" aria-hidden="true"><path d=arrows /></svg>
                <ul>{nodes}</ul>
            </figure>
        </dd>
    }
    .into_any()
}

pub(super) fn string(LiteralString { text, words, .. }: LiteralString) -> AnyView {
    let byte = |byte: u8| {
        let character = match byte {
            0 => "\\0".to_owned(),
            b' '..=b'~' => char::from(byte).to_string(),
            _ => "·".to_owned(),
        };
        view! { <span class:quiet=byte == 0><code>{format!("{byte:02x}")}</code> <b>{character}</b></span> }
    };
    let word = |(index, word): (usize, &u32)| {
        view! { <li><small>{format!("word {index}")}</small> <div>{word.to_be_bytes().map(byte)}</div></li> }
    };
    let drawn = words
        .iter()
        .take(MAX_DRAWN_WORDS)
        .enumerate()
        .map(word)
        .collect_view();
    let count = |count: usize, noun| counted(count as u32, noun);
    let hex: Vec<_> = words.iter().map(|word| format!("{word:#010x}")).collect();
    let rest = words
        .len()
        .checked_sub(MAX_DRAWN_WORDS)
        .filter(|&rest| rest > 0);
    view! {
        <div class="outcome string-words">
            <Headline title="Literal string" tag=count(text.chars().count(), "character") text />
            <Headline title="As words" tag=count(words.len(), "word") text=hex.join(", ") />
            <div>
                <ol class="word-layout" aria-label="Bytes">{drawn}</ol>
                <p class="quiet">
                    "The first byte is the lowest of its word, so each word reads from the right."
                    {rest.map(|rest| format!(" The picture leaves out the last {}.", count(rest, "word")))}
                </p>
            </div>
        </div>
    }
    .into_any()
}
