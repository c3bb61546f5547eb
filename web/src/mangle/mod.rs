//! Mangle: OpenCL C signatures to symbols and back.

use leptos::prelude::*;
use spvlens_protocol::mangle::{Direction, Part, Translate, Translation};

use crate::components::{Example, Headline, TextTool, use_text_answer};
use crate::route::Tool;

pub(crate) const EXAMPLES: &[Example] = &[
    Example {
        label: "A prototype",
        text: "float4 vload4(size_t offset, const __global float *p);",
    },
    Example {
        label: "A symbol",
        text: "_Z5fractDv4_fPU3AS4S_",
    },
    Example {
        label: "An image",
        text: "float4 read_imagef(read_only image2d_t image, sampler_t s, float2 uv)",
    },
    Example {
        label: "An atomic",
        text: "_Z25atomic_fetch_add_explicitPU3AS4VU7_Atomicii12memory_order",
    },
    Example {
        label: "A typo",
        text: "dot(flaot4, float4)",
    },
];

#[component]
pub(crate) fn Mangle() -> impl IntoView {
    let (answer, input) = use_text_answer::<Translate>(Tool::Mangle);
    view! {
        <TextTool
            input
            purpose="An OpenCL C prototype gives its symbol, and a symbol gives its signature."
            label="A prototype or a symbol"
            examples=EXAMPLES
        >
            {move || answer.latest.get().and_then(|latest| translation(latest.answer.clone()))}
        </TextTool>
    }
}

fn translation(translation: Translation) -> Option<impl IntoView> {
    let (title, text) = match translation.direction {
        Direction::Mangle => ("Symbol", translation.symbol?),
        _ => ("Signature", translation.signature?),
    };
    Some(view! {
        <div class="outcome">
            <Headline title tag=translation.dialect text />
            <ol class="parts" aria-label="Parts of the symbol">
                {translation.parts.into_iter().map(part).collect_view()}
            </ol>
        </div>
    })
}

fn part(
    Part {
        role,
        code,
        meaning,
        ..
    }: Part,
) -> impl IntoView {
    view! {
        <li>
            <code class="code">{code}</code>
            <code>{meaning}</code>
            <span class="quiet">{role}</span>
        </li>
    }
}
