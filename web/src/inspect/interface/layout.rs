//! Each block as a map of its bytes, a table of its members, and structs for the host.

use leptos::prelude::*;
use spvlens_protocol::reflect::{
    BlockMap, CellKind, LayoutRule, MapBlock, MapCell, MapLine, Member, Reflect, Reflected,
};

use super::table::{self, FIRST_ROWS, group, link, list, live, number, prose, table, text};
use crate::components::{CopyButton, Status, counted};
use crate::engine::{Answer, Stale, use_answer};
use crate::workspace::Document;

/// The blocks that are open at first.
const OPEN_BLOCKS: usize = 3;

/// The colours that members take in turn.
const TONES: u32 = 6;

/// The characters of a struct that are shown. A copy has all of them.
const MAX_SHOWN_CODE: usize = 100_000;

/// The row of each block, its names, and its place and size.
fn titles(all: &Reflected) -> Vec<(u32, String, String)> {
    let name = |ty: &str, name: &str| {
        if ty == name {
            name.to_owned()
        } else {
            format!("{ty} {name}")
        }
    };
    let bound = all.bindings.iter().filter(|it| it.is_block).map(|it| {
        let place = it
            .binding
            .map(|binding| format!("set {}, binding {binding}, ", it.set.unwrap_or(0)))
            .unwrap_or_default();
        (
            it.row,
            name(&it.type_name, &it.name),
            place
                + &it
                    .size
                    .map_or("size unknown".to_owned(), |size| counted(size, "byte")),
        )
    });
    bound
        .chain(
            all.push_constants
                .iter()
                .chain(&all.structs)
                .map(|it| (it.row, name(&it.type_name, &it.name), it.extent())),
        )
        .collect()
}

pub(super) fn section(document: Document, answer: Answer<Reflect>) -> AnyView {
    let titles = Memo::new(move |_| {
        answer
            .latest
            .get()
            .map(|it| titles(&it.answer))
            .unwrap_or_default()
    });
    let rows = Memo::new(move |_| Vec::from_iter(titles.read().iter().map(|it| it.0)));
    let block = move |&(index, row): &(usize, u32)| {
        let is_open = RwSignal::new(index < OPEN_BLOCKS);
        let summary = live(move || {
            let (_, name, extent) = titles.read().get(index).cloned().unwrap_or_default();
            vec![text("title", name), text("quiet", extent)].into_any()
        });
        let body = live(move || {
            if is_open.get() {
                body(document, row)
            } else {
                ().into_any()
            }
        });
        let toggle = move |event: web_sys::Event| {
            let now = event_target::<web_sys::Element>(&event).has_attribute("open");
            if now != is_open.get_untracked() {
                is_open.set(now);
            }
        };
        view! { <details class="panel block" open={index < OPEN_BLOCKS} on:toggle=toggle><summary>{summary}</summary> {body}</details> }.into_any()
    };
    live(move || {
        table::section(
            "Layouts",
            list(
                rows.get().into_iter().enumerate().collect(),
                FIRST_ROWS,
                block,
            ),
        )
    })
}

fn body(document: Document, row: u32) -> AnyView {
    let answer = use_answer(document.connection(), Stale::Drop, move || {
        Some(MapBlock {
            module: document.number(),
            spec: document.spec(),
            row,
        })
    });
    let language = RwSignal::new(None);
    let drawn = live(move || {
        answer
            .latest
            .get()
            .map_or(().into_any(), |it| block(document, &it.answer, language))
    });
    view! { <Status progress=answer.progress /> {drawn} }.into_any()
}

fn block(document: Document, it: &BlockMap, language: RwSignal<Option<usize>>) -> AnyView {
    let mut rows = Vec::new();
    (0..)
        .zip(&it.block.members)
        .for_each(|(index, it)| flatten(it, index, 0, &mut rows));
    let mut children = vec![map(document, &it.lines)];
    children.extend(table(
        &["#Offset", "#Size", "Member", "Type", "Strides"],
        rows,
        FIRST_ROWS,
        move |(it, index, depth)| member(document, it, *index, *depth),
    ));
    children.extend(it.remark.clone().map(|it| prose("quiet", it)));
    children.extend(it.block.rules.iter().map(rule));
    children.push(code(
        [("C", it.c.clone()), ("Rust", it.rust.clone())],
        language,
    ));
    group("body", children)
}

fn map(document: Document, lines: &[MapLine]) -> AnyView {
    let cell = |it: &MapCell| {
        let (class, title, row) = match it.kind {
            CellKind::Padding => ("padding".to_owned(), it.detail.clone(), None),
            kind => (
                format!(
                    "tone-{}{}",
                    it.member % TONES,
                    if kind == CellKind::Rest { " rest" } else { "" }
                ),
                format!("{}: {}", it.label, it.detail),
                it.row,
            ),
        };
        let (place, label) = (
            format!("{} / span {}", it.start + 2, it.width),
            it.label.clone(),
        );
        view! { <span class=class title=title style=("grid-column", place) on:click=move |_| row.into_iter().for_each(|row| document.step_to(row))><bdi>{label}</bdi></span> }
    };
    let line = |it: &MapLine| {
        group(
            "line",
            vec![
                text("offset", it.offset.to_string()),
                it.cells.iter().map(cell).collect_view().into_any(),
            ],
        )
    };
    let ruler = group(
        "line ruler",
        ["", "0", "4", "8", "12"]
            .into_iter()
            .map(|it| text("", it))
            .collect(),
    );
    view! { <figure class="byte-map" aria-label="Byte map" hidden=lines.is_empty()>{ruler} {Vec::from_iter(lines.iter().map(line))}</figure> }.into_any()
}

/// A member and all within it, each with the `index` of the block's own member and its depth.
fn flatten(it: &Member, index: u32, depth: usize, rows: &mut Vec<(Member, u32, usize)>) {
    let mut alone = it.clone();
    let members = std::mem::take(&mut alone.members);
    rows.push((alone, index, depth));
    members
        .iter()
        .for_each(|it| flatten(it, index, depth + 1, rows));
}

/// `index` gives the colour.
fn member(document: Document, it: &Member, index: u32, depth: usize) -> Vec<AnyView> {
    let swatch = (depth == 0)
        .then(|| view! { <i class=format!("swatch tone-{}", index % TONES)></i> })
        .into_any();
    let name = group(
        "member",
        vec![swatch, link(document, &it.name, it.row, depth)],
    );
    vec![
        number(it.absolute_offset),
        number(it.size),
        name,
        text("type", &it.type_name),
        text("quiet", it.remarks().join(", ")),
    ]
}

fn rule(it: &LayoutRule) -> AnyView {
    let (class, reason) = match it.reason.clone() {
        Some(reason) if it.is_satisfied_relaxed => (
            "verdict caution",
            format!("{reason}; Vulkan 1.1 allows this for a vector"),
        ),
        Some(reason) => ("verdict fault", reason),
        None if it.is_exact => ("verdict good", "the offsets match this layout".to_owned()),
        None => (
            "verdict good",
            "the members are aligned, but this layout would pack them differently".to_owned(),
        ),
    };
    group(
        "rule",
        vec![
            text("formula", &it.name),
            text(class, it.verdict()),
            prose("quiet", reason),
        ],
    )
}

fn code(sources: [(&'static str, String); 2], language: RwSignal<Option<usize>>) -> AnyView {
    let buttons = sources.iter().enumerate().map(|(index, &(name, ref source))| {
        let (label, is_shown) = (format!("Copy as {name}"), move || language.get() == Some(index));
        let toggle = move |_| language.set((!is_shown()).then_some(index));
        view! {
            <button class="button small" aria-expanded=move || is_shown().to_string() on:click=toggle>{move || format!("{} {name}", if is_shown() { "Hide" } else { "Show" })}</button>
            <CopyButton text=source.clone() label />
        }
    });
    let buttons = group("actions", vec![buttons.collect_view().into_any()]);
    let shown = move || {
        language.get().map(|index| view! { <pre tabindex="0">{String::from_iter(sources[index].1.chars().take(MAX_SHOWN_CODE))}</pre> }).into_any()
    };
    group("host", vec![buttons, live(shown)])
}
