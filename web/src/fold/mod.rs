//! Fold: constant expressions to exact bits.

use leptos::prelude::*;
use spvlens_protocol::fold::{BitField, Component, FieldKind, Fold, Folded};

use crate::components::{Example, Headline, Prose, TextTool, use_text_answer};
use crate::route::Tool;

pub(crate) const EXAMPLES: &[Example] = &[
    Example {
        label: "Rounding",
        text: "0.1 + 0.2",
    },
    Example {
        label: "A vector",
        text: "normalize(vec3(1, 2, 3))",
    },
    Example {
        label: "A matrix",
        text: "mat2(1, 2, 3, 4) * mat2(0.5)",
    },
    Example {
        label: "Packing",
        text: "packHalf2x16(vec2(1.0, -2.5))",
    },
    Example {
        label: "A Mesa operation",
        text: "ir::rcp(0.0)",
    },
    Example {
        label: "Undefined",
        text: "1 << 32",
    },
];

#[component]
pub(crate) fn Fold() -> impl IntoView {
    let (answer, input) = use_text_answer::<Fold>(Tool::Fold);
    view! {
        <TextTool
            input
            purpose="A GLSL constant expression or a Mesa IR operation, folded to exact bits."
            label="A constant expression"
            examples=EXAMPLES
        >
            {move || answer.latest.get().and_then(|latest| folded(latest.answer.clone()))}
        </TextTool>
    }
}

fn folded(folded: Folded) -> Option<impl IntoView> {
    let (tag, text) = folded.type_name.zip(folded.value)?;
    let title = if folded.undefined.is_some() {
        "Undefined value"
    } else {
        "Value"
    };
    let undefined = folded.undefined.map(|text| {
        view! { <p class="finding warning"><span class="severity">"Undefined"</span> " " <Prose text /></p> }
    });
    Some(view! {
        {undefined}
        <div class="outcome">
            <Headline title tag text />
            <ul class="components" aria-label="Bits">
                {folded.components.into_iter().zip(folded.bits).map(component).collect_view()}
            </ul>
        </div>
    })
}

fn component((component, hex): (Component, String)) -> impl IntoView {
    view! {
        <li>
            <div class="reading">
                <code class="quiet">{component.selector}</code>
                " "
                <code>{component.value}</code>
                " "
                <code class="hex">{hex}</code>
            </div>
            <div class="bits">{component.fields.into_iter().map(field).collect_view()}</div>
        </li>
    }
}

fn field(field: BitField) -> impl IntoView {
    let class = match field.kind {
        FieldKind::Sign => "sign",
        FieldKind::Exponent => "exponent",
        FieldKind::Fraction => "fraction",
        _ => "digits",
    };
    let bit = |digit| {
        if digit == '1' {
            view! { <b class="set">"1"</b> }.into_any()
        } else {
            view! { <b>"0"</b> }.into_any()
        }
    };
    view! {
        <div class=class>
            <code>{field.binary.chars().map(bit).collect_view()}</code>
            <span>{field.meaning}</span>
        </div>
    }
}
