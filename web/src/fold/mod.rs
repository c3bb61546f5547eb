//! Fold: constant expressions to exact bits, the table of operations, and its C.

mod bits;
mod export;
mod operations;
mod steps;

use leptos::prelude::*;
use spvlens_protocol::Token;
use spvlens_protocol::fold::{Explanation, Fold, Folded, Opinion};

pub(crate) use self::export::ExportC;
pub(crate) use self::operations::Operations;
use self::steps::Steps;
use crate::components::{
    Caret, Code, CopyButton, Example, Headline, Prose, TextTool, clipped, use_tool_answer,
};
use crate::route::Tool;

#[rustfmt::skip]
pub(crate) const EXAMPLES: &[Example] = &[
    Example { label: "Rounding", text: "0.1 + 0.2" },
    Example { label: "Precision", text: "0.1 + 0.2 == 0.3" },
    Example { label: "A vector", text: "normalize(vec3(1, 2, 3))" },
    Example { label: "A matrix", text: "inverse(mat2(1, 2, 3, 4))" },
    Example { label: "Packing", text: "packHalf2x16(vec2(1.0, -2.5))" },
    Example { label: "Several lines", text: include_str!("lines.glsl").trim_ascii_end() },
    Example { label: "A variable", text: "x * (2.0 + 1.0) + exp2(-3.0)" },
    Example { label: "Mesa IR", text: "ir::rcp(0.0)" },
    Example { label: "Undefined", text: "5u + (1u << 32)" },
    Example { label: "A mistake", text: "cross(vec2(1, 0), vec2(0, 1))" },
];

#[component]
pub(crate) fn Fold() -> impl IntoView {
    let (answer, input) = use_tool_answer::<Fold>(Tool::Fold, |request, _| request);
    let folded = Memo::new(move |_| {
        let latest = answer.latest.get();
        latest
            .map(|latest| latest.answer.clone())
            .unwrap_or_default()
    });
    let explanation = Memo::new(move |_| folded.read().explanation.clone().unwrap_or_default());
    let shows_every_picture = RwSignal::new(false);
    view! {
        <TextTool
            input
            purpose="A GLSL constant expression or a Mesa IR operation, folded to exact bits, step by step."
            label="A constant expression"
            examples=EXAMPLES
        >
            {move || undefined(&folded.read())}
            {move || outcome(&folded.read(), shows_every_picture)}
            {move || operations::oddities(&explanation.read().oddities)}
            <Steps explanation />
            {move || spirv(&explanation.read())}
        </TextTool>
    }
}

fn undefined(folded: &Folded) -> Option<AnyView> {
    let text = folded.undefined.clone()?;
    let place = use_context::<Caret>().zip(folded.explanation.as_ref()?.undefined_at);
    let button = place.map(|(caret, span)| {
        view! { <button class="button small" on:click=move |_| caret.select(span)>"Show where"</button> }
    });
    let view = view! {
        <p class="finding warning" role="status">
            <span class="severity">"Undefined"</span> " " <Prose text /> {button}
        </p>
    };
    Some(view.into_any())
}

fn outcome(folded: &Folded, shows_every_picture: RwSignal<bool>) -> Option<AnyView> {
    let text = folded.value.clone()?;
    let title = match folded {
        _ if folded.bits.is_empty() => "Partly folded",
        _ if folded.undefined.is_some() => "One possible value",
        _ => "Value",
    };
    let tag = folded.type_name.clone().unwrap_or_default();
    let (shown, is_long) = (clipped(&text), text.len() > 80);
    // A line must not break at the minus of an exponent.
    let word = |word: &str| view! { <span class="word">{word.to_owned()}</span> " " };
    let components = &folded.explanation.as_ref()?.components;
    let view = view! {
        <div class="outcome folded" class:long=is_long>
            <Headline title tag text>{shown.split(' ').map(word).collect_view()}</Headline>
            {folded.glslang.as_ref().map(opinion)}
            {bits::pictures(components, &folded.bits, folded.undefined.is_some(), shows_every_picture)}
        </div>
    };
    Some(view.into_any())
}

fn opinion(opinion: &Opinion) -> AnyView {
    let hex = clipped(&opinion.bits.join(" "));
    let value = opinion.value.as_deref().map(|value| {
        view! { <code class="value">{clipped(value)}</code> " " <code class="hex">{hex}</code> " " }
    });
    let title = if value.is_some() {
        "glslang gives"
    } else {
        "glslang"
    };
    view! {
        <p class="opinion">
            <span class="label">{title}</span> " " {value} <Prose text=opinion.reason.clone() />
        </p>
    }
    .into_any()
}

fn spirv(explanation: &Explanation) -> Option<AnyView> {
    let lines = &explanation.spirv;
    let tokens = |line: &Vec<Token>| view! { <li><Code tokens=line.clone() /></li> };
    let plain =
        |line: &Vec<Token>| String::from_iter(line.iter().map(|it| it.text.as_str())) + "\n";
    (!lines.is_empty()).then(|| {
        view! {
            <section class="panel sheet declarations" aria-label="SPIR-V">
                <header>
                    <h2 class="label">"SPIR-V"</h2>
                    <CopyButton text=lines.iter().map(plain).collect() />
                </header>
                <ol>{lines.iter().map(tokens).collect_view()}</ol>
            </section>
        }
        .into_any()
    })
}
