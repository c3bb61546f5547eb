//! A card for each declaration: its numbers by name, and the SPIR-V that it lowers to.

use leptos::prelude::*;
use spvlens_protocol::Token;
use spvlens_protocol::intrinsics::{Checked, Declaration, Field, Qualifier, applicability};

use crate::components::{Caret, Code, Prose, counted};

/// How many are listed until the rest is asked for.
const FIRST: usize = 40;

#[component]
pub(super) fn Declarations(checked: Memo<Option<Checked>>) -> impl IntoView {
    let caret = expect_context::<Caret>();
    let shows_all = RwSignal::new(false);
    let total = move || {
        checked
            .read()
            .as_ref()
            .map_or(0, |it| it.declarations.len())
    };
    let count = Memo::new(move |_| {
        if shows_all.get() {
            total()
        } else {
            total().min(FIRST)
        }
    });
    // Typing moves the spans of every later card, and only that part of them is drawn again.
    let slot = move |index: usize| {
        let own = Memo::new(move |_| {
            let checked = checked.read();
            checked
                .as_ref()
                .and_then(|it| it.declarations.get(index).cloned())
                .unwrap_or_default()
        });
        card(own, caret)
    };
    view! {
        <ol class="declarations-list" aria-label="Declarations" hidden=move || count.get() == 0>
            <For each=move || 0..count.get() key=|&index| index children=slot />
        </ol>
        <button class="button more" hidden=move || count.get() == total() on:click=move |_| shows_all.set(true)>
            "Show all " {move || counted(total() as u32, "declaration")}
        </button>
    }
}

fn card(declaration: Memo<Declaration>, caret: Caret) -> AnyView {
    let span = move || declaration.read_untracked().span;
    let place = move || {
        let Declaration { line, file, .. } = &*declaration.read();
        format!(
            "line {line}{}",
            file.as_ref()
                .map(|name| format!(" of {name}"))
                .unwrap_or_default()
        )
    };
    let content = Memo::new(move |_| {
        let mut content = declaration.get();
        (content.line, content.span) = Default::default();
        content
    });
    view! {
        <li class="panel" on:pointerenter=move |_| caret.point(Some(span())) on:pointerleave=move |_| caret.point(None)>
            <button class="place" title="Go there" on:click=move |_| caret.select(span())>{place}</button>
            {move || body(content.get())}
        </li>
    }
    .into_any()
}

fn body(declaration: Declaration) -> AnyView {
    let when = applicability(declaration.pass, declaration.condition.as_deref())
        .map(|text| view! { <p class="applicability"><Prose text /></p> });
    let mut subject = declaration.subject;
    let qualifier = move |Qualifier {
                              keyword, fields, ..
                          }| {
        view! {
            <h2><code class="keyword">{keyword}</code> " " <code>{subject.take()}</code></h2>
            <dl>{fields.into_iter().map(field).collect_view()}</dl>
        }
    };
    let line = |tokens: Vec<Token>| view! { <p><Code tokens /></p> };
    let canonical = declaration.decorate_string.map(|text| {
        view! { <p class="canonical" title="As glslang -i prints it"><span class="quiet">"glslang: "</span><code>{text}</code></p> }
    });
    let remark = declaration
        .remark
        .map(|text| view! { <p class="quiet"><Prose text /></p> });
    view! {
        {when}
        {declaration.qualifiers.into_iter().map(qualifier).collect_view()}
        <div class="lowered">{declaration.spirv.into_iter().map(line).collect_view()} {canonical} {remark}</div>
    }
    .into_any()
}

fn field(
    Field {
        label,
        written,
        meaning,
        ..
    }: Field,
) -> impl IntoView {
    let arrow = (!written.is_empty() && !meaning.is_empty())
        .then(|| view! { <span class="quiet">" → "</span> });
    view! {
        <dt>{label}</dt>
        <dd><code>{written}</code> {arrow} <Code tokens=meaning /></dd>
    }
}
