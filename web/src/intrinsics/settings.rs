//! How the shader is to be compiled: its stage, target and defines, which the address holds.

use leptos::prelude::*;
use spvlens_protocol::intrinsics::{Check, STAGES, TARGETS};

use super::Sources;
use crate::components::on_pick;
use crate::route::{Settings, Tool};
use crate::router::Router;

pub(super) const STAGE: &str = "stage";
const TARGET: &str = "target";
const DEFINES: &str = "defines";

pub(super) fn adjusted(mut request: Check, settings: &Settings) -> Check {
    request.stage = settings.get(STAGE).map(str::to_owned);
    request.target = settings.get(TARGET).map(str::to_owned);
    // They may come straight from a command line.
    let words = settings.get(DEFINES).unwrap_or_default().split_whitespace();
    let defines = words
        .map(|word| word.strip_prefix("-D").unwrap_or(word))
        .filter(|it| !it.is_empty());
    request.defines = defines.map(str::to_owned).collect();
    request
}

pub(super) fn toolbar(sources: Sources) -> AnyView {
    let router = expect_context::<Router>();
    let value = move |key| {
        router
            .settings(Tool::Intrinsics)
            .read()
            .get(key)
            .unwrap_or_default()
            .to_owned()
    };
    let set = move |key, event| {
        router.adjust(Tool::Intrinsics, |it| {
            it.set(key, &event_target_value(&event))
        })
    };
    let menu = move |label: &'static str,
                     key: &'static str,
                     choices: Vec<(&'static str, String)>| {
        let option = |(name, title): (&'static str, String)| {
            view! { <option value=name prop:selected=move || value(key) == name>{title}</option> }
        };
        view! { <select aria-label=label on:change=move |event| set(key, event)>{choices.into_iter().map(option).collect_view()}</select> }
    };
    let stages = [("", "Any stage")]
        .iter()
        .chain(STAGES)
        .map(|&(name, title)| (name, title.to_owned()));
    let target = |(index, &(version, vulkan)): (usize, &(&'static str, &str))| {
        (
            if index == 0 { "" } else { version },
            format!("SPIR-V {version}, Vulkan {vulkan}"),
        )
    };
    let picker = |label: &'static str, open: fn(Sources, &web_sys::FileList)| {
        view! {
            <label class="button picker">
                <input class="visually-hidden" type="file" multiple on:change=on_pick(move |files| open(sources, files)) />
                {label}
            </label>
        }
    };
    view! {
        <div class="toolbar" role="group" aria-label="Settings">
            {menu("Stage", STAGE, stages.collect())}
            {menu("Target", TARGET, TARGETS.iter().enumerate().map(target).collect())}
            <input
                class="defines"
                type="search"
                aria-label="Defines"
                placeholder="Defines, such as FAST N=4"
                spellcheck="false"
                autocapitalize="off"
                prop:value=move || value(DEFINES)
                on:input=move |event| set(DEFINES, event)
            />
            {picker("Open a shader…", Sources::open)}
            {picker("Add includes…", Sources::include)}
            {move || sources.chips()}
        </div>
        {move || sources.failure()}
    }
    .into_any()
}
