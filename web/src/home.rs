//! The start: a box for anything, and what each tool is for.

use leptos::prelude::*;

use crate::app::Tools;
use crate::paste;
use crate::route::Tool;

/// A tool, the question that it answers, an input, what it makes of that, and the link's text.
const TOOLS: [(Tool, &str, &str, &str); 6] = [
    (
        Tool::Inspect,
        "Read and validate a module, and see what it needs from a device and why.",
        "blur.comp.spv",
        "needs shaderInt64",
    ),
    (
        Tool::Compare,
        "See what changed between two modules, and whether it matters.",
        "old.spv, new.spv",
        "exposure moved from offset 20 to 24",
    ),
    (
        Tool::Reference,
        "Look up any SPIR-V name or number.",
        "5056",
        "OpReadClockKHR",
    ),
    (
        Tool::Mangle,
        "Turn OpenCL C signatures into symbols and back.",
        "_Z3dotDv4_fS_",
        "dot(float4, float4)",
    ),
    (
        Tool::Fold,
        "Fold a constant expression to its exact bits.",
        "1.0 / 3.0",
        "0x3eaaaaab",
    ),
    (
        Tool::Intrinsics,
        "Check and write GL_EXT_spirv_intrinsics code.",
        "spirv_type(id = 26)",
        "OpTypeSampler",
    ),
];

pub(crate) fn view(tools: Tools) -> AnyView {
    let router = tools.router;
    let card =
        |(tool, purpose, input, output): (Tool, &'static str, &'static str, &'static str)| {
            // A qualifier alone is no shader, and a name no module, so those tools offer their own examples.
            let link = if matches!(tool, Tool::Intrinsics | Tool::Compare) {
                tool.path()
            } else {
                tool.link(input)
            };
            view! {
                <a class="card" href=link>
                    <strong>{tool.title()}</strong>
                    <span class="quiet">{purpose}</span>
                    <code>{input} <br /> <span class="number">"→ " {output}</span></code>
                </a>
            }
        };
    view! {
        <div class="page landing home">
            <div class="intro">
                <h1>"A playground for SPIR-V"</h1>
                <p>"Paste whatever you are holding. It all runs in your browser, and nothing is uploaded."</p>
            </div>
            {paste::anything(tools, router.text(Tool::Home).into(), Callback::new(move |text| router.edit(Tool::Home, text)))}
            <label class="drop-zone small">
                <strong>"Or drop a module or a folder anywhere"</strong>
                <span class="button primary picker">"Choose a file"</span>
                <input class="visually-hidden" type="file" multiple on:change=tools.inbox.picker() />
            </label>
            <nav class="cards" aria-label="What each tool does">{TOOLS.map(card)}</nav>
        </div>
    }
    .into_any()
}
