//! The tables of the Interface view, and what stands in their cells.

use leptos::prelude::*;
use spvlens_protocol::{Style, Token};

use crate::components::{Prose, on_demand, token};
use crate::workspace::Document;

/// A titled section, which is left out if it has nothing.
pub(super) fn section(title: &'static str, children: Vec<AnyView>) -> AnyView {
    (!children.is_empty())
        .then(
            || view! { <section aria-label=title><h2 class="label">{title}</h2> {children}</section> },
        )
        .into_any()
}

/// The rows that a table starts with.
pub(super) const FIRST_ROWS: usize = 100;

/// The same for a table in each item of a list, and the items of such a list.
pub(super) const FIRST_NESTED: usize = 12;

/// None without items. A head that starts with `#` is that of a column of numbers.
pub(super) fn table<T: Send + Sync + 'static>(
    heads: &'static [&'static str],
    items: Vec<T>,
    first: usize,
    cells: impl Fn(&T) -> Vec<AnyView> + Send + Sync + 'static,
) -> Option<AnyView> {
    (!items.is_empty()).then(|| {
        framed(
            heads,
            on_demand(items, first, move |it| row(heads, cells(it))),
        )
    })
}

fn framed(heads: &'static [&'static str], (body, more): (AnyView, AnyView)) -> AnyView {
    let head = |head: &&'static str| view! { <th scope="col" class=class_of(head)>{head.trim_start_matches('#')}</th> };
    let table = view! { <table><thead><tr>{heads.iter().map(head).collect_view()}</tr></thead> <tbody>{body}</tbody></table> };
    group("wide-table", vec![table.into_any(), more])
}

fn row(heads: &'static [&'static str], cells: Vec<AnyView>) -> AnyView {
    let cell = |(head, cell): (&&str, AnyView)| view! { <td class=class_of(head)>{cell}</td> };
    view! { <tr>{heads.iter().zip(cells).map(cell).collect_view()}</tr> }.into_any()
}

fn class_of(head: &str) -> Option<&'static str> {
    head.starts_with('#').then_some("figure")
}

/// The `first` items, and the button for more; nothing without items.
pub(super) fn list<T: Send + Sync + 'static>(
    items: Vec<T>,
    first: usize,
    view: impl Fn(&T) -> AnyView + Send + Sync + 'static,
) -> Vec<AnyView> {
    match items.is_empty() {
        true => Vec::new(),
        false => <[_; 2]>::from(on_demand(items, first, view)).into(),
    }
}

/// What is drawn again whenever a signal that it reads changes.
pub(super) fn live(draw: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    (Box::new(draw) as Box<dyn Fn() -> AnyView + Send>).into_any()
}

pub(super) fn text(class: &'static str, text: impl Into<String>) -> AnyView {
    let text: String = text.into();
    view! { <span class=class>{text}</span> }.into_any()
}

pub(super) fn number(number: Option<u32>) -> AnyView {
    text("", number.map(|it| it.to_string()).unwrap_or_default())
}

/// A message on a line of its own.
pub(super) fn prose(class: &'static str, text: String) -> AnyView {
    view! { <p class=class><Prose text /></p> }.into_any()
}

pub(super) fn group(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

/// One of several things that can be ticked.
pub(super) fn checkbox(label: String, is_ticked: Signal<bool>, tick: Callback<bool>) -> AnyView {
    view! { <label class="switch"><input type="checkbox" prop:checked=is_ticked on:change=move |event| tick.run(event_target_checked(&event)) />{label}</label> }.into_any()
}

/// A name that leads to its instruction, as a member so many structs deep.
pub(super) fn link(document: Document, name: &str, row: u32, depth: usize) -> AnyView {
    let current = move || (document.view.selected.get() == Some(row)).then_some("true");
    // Another stage of the pipeline is another document.
    let go = move |_| match document.workspace.shown.get_untracked() == Some(document) {
        true => document.step_to(row),
        false => document.show_row(row, None),
    };
    view! { <button class="name" style=("--depth", depth.to_string()) aria-current=current on:click=go>{name.to_owned()}</button> }.into_any()
}

/// An enumerant of `kind`, which leads to the Reference.
pub(super) fn enumerant(kind: &str, name: &str) -> AnyView {
    let token = token(
        &Token {
            text: name.to_owned(),
            style: Style::Enumerant,
            term: Some(format!("{kind}:{name}")),
            ..Default::default()
        },
        true,
    );
    group("tokens", vec![token])
}
