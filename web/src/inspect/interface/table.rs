//! The tables of the Interface view, and what stands in their cells.

use leptos::prelude::*;
use spvlens_protocol::{Style, Token, record};

use crate::components::{Prose, token};
use crate::inspect::Session;

/// A titled part, which is left out if it has nothing.
pub(super) fn section(title: &'static str, parts: Vec<AnyView>) -> AnyView {
    (!parts.is_empty())
        .then(
            || view! { <section aria-label=title><h2 class="label">{title}</h2> {parts}</section> },
        )
        .into_any()
}

/// None without rows. A head that starts with `#` is that of a column of numbers.
pub(super) fn table(heads: &'static [&'static str], rows: Vec<Vec<AnyView>>) -> Option<AnyView> {
    let class = |column: usize| heads[column].starts_with('#').then_some("figure");
    let head = |(column, head): (usize, &&'static str)| view! { <th scope="col" class=class(column)>{head.trim_start_matches('#')}</th> };
    let row = |cells: Vec<AnyView>| view! { <tr>{cells.into_iter().enumerate().map(|(column, cell)| view! { <td class=class(column)>{cell}</td> }).collect_view()}</tr> };
    let (is_empty, head, body) = (
        rows.is_empty(),
        heads.iter().enumerate().map(head).collect_view(),
        rows.into_iter().map(row).collect_view(),
    );
    (!is_empty).then(|| {
        group(
            "wide-table",
            vec![
                view! { <table><thead><tr>{head}</tr></thead> <tbody>{body}</tbody></table> }
                    .into_any(),
            ],
        )
    })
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

pub(super) fn group(class: &'static str, parts: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{parts}</div> }.into_any()
}

/// A name that leads to its instruction, as a member so many structs deep.
pub(super) fn link(session: Session, name: &str, row: u32, depth: usize) -> AnyView {
    let current = move || (session.selected.get() == Some(row)).then_some("true");
    view! { <button class="name" style=("--depth", depth.to_string()) aria-current=current on:click=move |_| session.step_to(row)>{name.to_owned()}</button> }.into_any()
}

/// An enumerant of `kind`, which leads to the Reference.
pub(super) fn enumerant(kind: &str, name: &str) -> AnyView {
    let token = token(
        &record!(Token {
            text: name.to_owned(),
            style: Style::Enumerant,
            term: Some(format!("{kind}:{name}"))
        }),
        true,
    );
    group("tokens", vec![token])
}
