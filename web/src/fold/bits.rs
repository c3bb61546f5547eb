//! Each component's bits, drawn.

use leptos::prelude::*;
use spvlens_protocol::fold::{BitField, Component, FieldKind};

use crate::components::{CopyButton, grouped};

/// How many are drawn until the rest is asked for: any vector's.
const FIRST: usize = 4;

/// `hex` has the bits of every component, and `components` may be only the first.
pub(super) fn pictures(
    components: &[Component],
    hex: &[String],
    is_undefined: bool,
    shows_all: RwSignal<bool>,
) -> Option<AnyView> {
    let (drawn, total) = (components.len(), hex.len());
    let item = |(index, (component, hex)): (usize, (&Component, &String))| {
        let is_hidden = move || index >= FIRST && !shows_all.get();
        view! { <li hidden=is_hidden>{reading(component, hex)}{picture(component, is_undefined)}</li> }
    };
    let items = components
        .iter()
        .zip(hex)
        .enumerate()
        .map(item)
        .collect_view();
    let label = move || match shows_all.get() {
        true => format!("Show the first {FIRST}"),
        false if drawn == total => format!("Show all {total} components"),
        false => format!("Show {drawn} of {} components", grouped(total as u32)),
    };
    let footer = (total > 1).then(|| {
        view! {
            <footer>
                <button class="button small" hidden={drawn <= FIRST} on:click=move |_| shows_all.update(|it| *it ^= true)>
                    {label}
                </button>
                <CopyButton text=hex.join(" ") label="Copy as hex".to_owned() />
            </footer>
        }
    });
    (drawn > 0).then(|| {
        view! { <div><ul class="components" aria-label="Bits">{items}</ul>{footer}</div> }
            .into_any()
    })
}

fn reading(component: &Component, hex: &str) -> AnyView {
    view! {
        <div class="reading">
            <code class="quiet">{component.selector.clone()}</code>
            " "
            <code>{component.value.clone()}</code>
            " "
            <code class="hex">{hex.to_owned()}</code>
        </div>
    }
    .into_any()
}

fn picture(component: &Component, is_undefined: bool) -> AnyView {
    let width: usize = component.fields.iter().map(|it| it.binary.len()).sum();
    let caption = if is_undefined { "in full " } else { "exactly " };
    let exact = (component.exact != component.value)
        .then(|| view! { <p class="exact">{caption} <code>{component.exact.clone()}</code></p> });
    view! {
        <div class="picture" class:wide={width > 32}>
            <div class="bits">{component.fields.iter().map(field).collect_view()}</div>
            {exact}
        </div>
    }
    .into_any()
}

fn field(field: &BitField) -> AnyView {
    let (class, title) = match field.kind {
        FieldKind::Sign => ("sign", Some("sign")),
        FieldKind::Exponent => ("exponent", Some("exponent")),
        FieldKind::Fraction => ("fraction", Some("mantissa")),
        FieldKind::Digits => ("digits", None),
    };
    let bit = |digit| view! { <b class:set={digit == '1'}>{digit}</b> };
    let name = title.filter(|_| field.binary.len() > 1);
    view! {
        <div class=class title=title>
            <code>{field.binary.chars().map(bit).collect_view()}</code>
            <span><i>{name}</i> " " {field.meaning.clone()}</span>
        </div>
    }
    .into_any()
}
