//! The start: the jobs that the page does, each with a worked example, and a box for anything.

use leptos::prelude::*;

use crate::app::Tools;
use crate::intake::take_pastes;
use crate::paste;
use crate::route::Tool;

/// The route of a worked example, and the text for it if it takes one.
type Example = (&'static str, &'static str);

/// A question, what the answer is, and an example.
#[rustfmt::skip]
const JOBS: [(&str, &str, Example); 6] = [
    ("Is it valid?", "Every error, at its instruction, by the SPIR-V, Vulkan and OpenCL rules.", ("inspect?view=problems&example=", "broken.frag.spv")),
    ("Will it run on this device?", "The features and extensions that it needs, and which devices lack them.", ("inspect?view=requirements&example=", "blur.comp.spv")),
    ("What does it do?", "The shader decompiled to GLSL, linked to its disassembly.", ("inspect?view=code&example=", "shadow.frag.spv")),
    ("What changed?", "A diff of two builds, and what in it breaks the host code.", ("compare?old=material-1.frag.spv&new=", "material-2.frag.spv")),
    ("What does this error mean?", "A message from a validation layer, a driver or a linker, explained.", ("?q=", paste::ERROR_SAMPLE)),
    ("What does this symbol mean?", "An OpenCL or SYCL symbol, demangled piece by piece.", ("mangle?q=", "_Z6remquoDv4_fS_PU3AS4Dv4_i")),
];

#[rustfmt::skip]
const OTHER_JOBS: [(&str, Example); 8] = [
    ("List bindings and block layouts", ("inspect?view=interface&example=", "particles.comp.spv")),
    ("Draw the control flow", ("inspect?view=graph&example=", "blur.comp.spv")),
    ("Check a whole folder of shaders", ("project", "")),
    ("Find the modules in a header or a program", ("inspect?example=", "shaders.h")),
    ("Write and assemble SPIR-V", ("assemble", "")),
    ("Look up an opcode or a capability", ("reference?q=", "OpFMod")),
    ("Fold a constant expression to its bits", ("fold", "")),
    ("Check GL_EXT_spirv_intrinsics code", ("intrinsics", "")),
];

fn link((route, text): Example) -> String {
    format!("#/{route}{}", js_sys::encode_uri_component(text))
}

pub(crate) fn view(tools: Tools) -> AnyView {
    let router = tools.router;
    take_pastes(tools.inbox);
    let job = |(question, answer, example): (&'static str, &'static str, Example)| {
        // The answer to this one appears further down on this page.
        let show_box = move |_| {
            let own = document().query_selector("#paste").ok().flatten();
            (own.filter(|_| example.0 == "?q=")).inspect(|it| it.scroll_into_view());
        };
        view! { <a class="card" href=link(example) on:click=show_box><strong>{question}</strong> " " <span class="quiet">{answer}</span></a> }
    };
    let other_job =
        |(title, example): (&'static str, Example)| view! { <a href=link(example)>{title}</a> };
    view! {
        <div class="page landing home">
            <div class="intro">
                <h1>"Validate, decompile and compare SPIR-V shaders"</h1>
                <p>"For the " <code>".spv"</code> " files of Vulkan shaders and OpenCL kernels. It runs in your browser, and nothing is uploaded."</p>
            </div>
            <label class="drop-zone small">
                <strong>"Drop a .spv file or a folder anywhere"</strong>
                <span class="button primary picker">"Choose a file"</span>
                <input class="visually-hidden" type="file" multiple on:change=tools.inbox.picker() />
            </label>
            <h2 class="label">"Or see an example"</h2>
            <nav class="cards" aria-label="Jobs">{JOBS.map(job)}</nav>
            <h2 class="label" id="paste">"Or paste anything"</h2>
            {paste::paste_box(tools, router.text(Tool::Home).into(), Callback::new(move |text| router.edit(Tool::Home, text)))}
            <h2 class="label">"More"</h2>
            <nav class="other-jobs" aria-label="More jobs">{OTHER_JOBS.map(other_job)}</nav>
        </div>
    }
    .into_any()
}
