//! Intrinsics: what the qualifiers of `GL_EXT_spirv_intrinsics` mean.

use leptos::prelude::*;
use spvlens_protocol::intrinsics::{Check, Checked, Field, Qualifier};

use crate::components::{Caret, Code, Example, TextTool, use_text_answer};
use crate::route::Tool;

pub(crate) const EXAMPLES: &[Example] = &[
    Example {
        label: "Instructions",
        text: include_str!("instructions.comp"),
    },
    Example {
        label: "Modes and decorations",
        text: include_str!("decorations.frag"),
    },
    Example {
        label: "Types and storage",
        text: include_str!("types.rchit"),
    },
    Example {
        label: "Mistakes",
        text: include_str!("mistakes.comp"),
    },
];

#[component]
pub(crate) fn Intrinsics() -> impl IntoView {
    let (answer, input) = use_text_answer::<Check>(Tool::Intrinsics);
    view! {
        <TextTool
            input
            purpose="What the numbers in GL_EXT_spirv_intrinsics qualifiers mean, and which are wrong."
            label="A shader, or a single qualifier"
            examples=EXAMPLES
            side_by_side=true
        >
            {move || answer.latest.get().map(|latest| qualifiers(&latest.answer))}
        </TextTool>
    }
}

fn qualifiers(checked: &Checked) -> AnyView {
    if checked.qualifiers.is_empty() && checked.diagnostics.is_empty() {
        return view! { <p class="empty">"There is no " <code>"spirv_"</code> " qualifier in this text."</p> }
            .into_any();
    }
    let cards = checked
        .qualifiers
        .iter()
        .cloned()
        .map(qualifier)
        .collect_view();
    view! { <ol class="qualifiers">{cards}</ol> }.into_any()
}

fn qualifier(
    Qualifier {
        keyword,
        line,
        span,
        subject,
        fields,
        ..
    }: Qualifier,
) -> impl IntoView {
    let caret = expect_context::<Caret>();
    view! {
        <li>
            <header>
                <code class="keyword">{keyword}</code>
                " "
                <code>{subject}</code>
                " "
                <button class="place" on:click=move |_| caret.select(span)>{format!("line {line}")}</button>
            </header>
            <dl>{fields.into_iter().map(field).collect_view()}</dl>
        </li>
    }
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
