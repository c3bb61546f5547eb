//! Mangle: OpenCL C and C++ signatures to symbols and back, the built-in functions, and the table of types.

mod anatomy;
mod builtins;
mod dialects;
mod log;
mod types;

use leptos::prelude::*;
use spvlens_protocol::mangle::{Direction, Run, Translate, Translation};

pub(crate) use self::builtins::Builtins;
use self::dialects::{Dialects, InEffect, Readings};
pub(crate) use self::types::Types;
use crate::components::{
    Example, Groups, Headline, TextTool, deferred_while_typing, use_tool_answer,
};
use crate::route::Tool;
use crate::router::Router;

/// A longer signature is set in smaller type.
const LONG_SIGNATURE_BYTES: usize = 160;

#[rustfmt::skip]
pub(crate) const EXAMPLES: &[Example] = &[
    Example { label: "A prototype", text: "float4 vload4(size_t offset, const __global float *p);" },
    Example { label: "A symbol", text: "_Z6remquoDv4_fS_PU3AS4Dv4_i" },
    Example { label: "An image", text: "float4 read_imagef(read_only image2d_t image, sampler_t s, float2 uv)" },
    Example { label: "Two readings", text: "_Z4blur11ocl_samplerDv4_fS_" },
    Example { label: "Friendly IR", text: "_Z35__spirv_ConvertFToU_Ruchar4_sat_rteDv4_f" },
    Example { label: "A SYCL kernel", text: "_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE_clES2_EUlNS0_2idILi1EEEE_" },
    Example { label: "A SYCL atomic", text: "_Z18__spirv_AtomicSMaxPU3AS1lN5__spv5Scope4FlagENS1_19MemorySemanticsMask4FlagEl" },
    Example { label: "A template", text: "template <typename T>\nT __spirv_GroupBroadcast<float>(__spv::Scope::Flag scope, T value, size_t id);" },
    Example { label: "No such overload", text: "_Z10atomic_addPU3AS4Vii" },
    Example { label: "A linker log", text: include_str!("linker.log") },
    Example { label: "A typo", text: "scale(flaot4, float)" },
];

#[component]
pub(crate) fn Mangle() -> impl IntoView {
    let (answer, input) = use_tool_answer::<Translate>(Tool::Mangle, dialects::adjusted);
    let translation = Memo::new(move |_| {
        let latest = answer.latest.get();
        latest
            .map(|latest| latest.answer.clone())
            .unwrap_or_default()
    });
    let details = deferred_while_typing(translation);
    let explanation = Memo::new(move |_| details.read().explanation.clone().unwrap_or_default());
    let settings = expect_context::<Router>().settings(Tool::Mangle);
    let highlight = anatomy::Highlight::default();
    view! {
        <TextTool
            input
            purpose="Mangle an OpenCL C or SYCL prototype, or demangle a symbol or a whole linker log."
            label="A prototype, a symbol or a log"
            examples=EXAMPLES
        >
            <InEffect translation />
            {move || translation.read().log.clone().map(|it| log::log(it, &settings.read()))}
            <Readings translation />
            {move || outcome(&translation.read(), highlight)}
            <Dialects translation=details explanation />
            <div class="beside">
                {move || anatomy::substitutions(&explanation.read().slots, highlight)}
                {move || explanation.read().builtin.clone().map(builtins::verdict)}
            </div>
        </TextTool>
    }
}

/// The answer, its other form, and the symbol in parts. After an error there are only the parts.
fn outcome(translation: &Translation, highlight: anatomy::Highlight) -> Option<AnyView> {
    let explanation = translation.explanation.as_ref()?;
    let parts = &explanation.parts;
    let both = (translation.symbol.clone()).zip(translation.signature.clone());
    let headline = both.map(|(symbol, signature)| {
        let (is_plain, is_long) = (symbol == signature, signature.len() > LONG_SIGNATURE_BYTES);
        let mut forms = [
            ("Symbol", anatomy::symbol(parts, &symbol, highlight), symbol),
            (
                "Signature",
                anatomy::signature(parts, &signature, highlight),
                signature,
            ),
        ];
        if translation.direction != Direction::Mangle && !is_plain {
            forms.reverse();
        }
        let [(title, answer, text), (_, other, _)] = forms;
        let tag = translation.dialect.clone().unwrap_or_else(|| {
            if explanation.is_cpp {
                "C++"
            } else {
                "no dialect"
            }
            .to_owned()
        });
        view! {
            <div class:long=is_long>
                <Headline title tag text>{answer}</Headline>
                <code class="other-form" hidden=is_plain>{other}</code>
            </div>
        }
    });
    if headline.is_none() && parts.is_empty() {
        return None;
    }
    let facts = explanation.facts.clone();
    let view = view! {
        <div class="outcome" class:cpp=explanation.is_cpp>
            {headline}
            {anatomy::parts(parts, &explanation.slots, highlight)}
            {(!facts.is_empty()).then(|| view! { <dl><Groups groups=facts /></dl> })}
        </div>
    };
    Some(view.into_any())
}

/// Text in which some stretches are marked.
fn runs(runs: &[Run]) -> Vec<AnyView> {
    let run = |run: &Run| match run.is_marked {
        true => view! { <mark>{run.text.clone()}</mark> }.into_any(),
        false => run.text.clone().into_any(),
    };
    runs.iter().map(run).collect()
}

/// A table's row of titles.
fn titles(titles: impl IntoIterator<Item = impl Into<String>>) -> AnyView {
    let cells = titles
        .into_iter()
        .map(|title| view! { <th scope="col">{title.into()}</th> });
    view! { <thead><tr>{cells.collect_view()}</tr></thead> }.into_any()
}
