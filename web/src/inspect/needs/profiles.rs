//! The controls for the visitor's devices and profiles, and whether a module runs on each.

use leptos::prelude::*;
use spvlens_protocol::needs::{Fit, Lack, VULKAN_VERSIONS};

use super::chain::site;
use crate::components::{Prose, finding, on_demand};
use crate::intake::Inbox;
use crate::workspace::{Document, Input, Profiles, View};

/// What is listed at first of all that one profile lacks.
const FIRST_LACKS: usize = 3;

/// The version to plan for, and the files.
pub(super) fn controls(profiles: Profiles, inbox: Inbox) -> AnyView {
    let option = move |version: &'static str| view! { <option value=version prop:selected=move || profiles.vulkan.read().as_deref() == Some(version)>"Vulkan " {version}</option> };
    let choose = move |event| profiles.choose(&event_target_value(&event));
    let chip = move |file: &'static Input| {
        let label = format!("Remove {}", file.name);
        let remark = move || match (file.is_absent(), file.is_lost_on_reload()) {
            (true, _) => Some("not open: add it again"),
            (_, true) => Some("a reload would lose it"),
            _ => None,
        };
        view! {
            <button class="button small chip" title=label.clone() aria-label=label aria-description=remark on:click=move |_| profiles.remove(file)>
                <span>{file.name.clone()}</span> <em>{remark}</em> "×"
            </button>
        }
    };
    view! {
        <select aria-label="Version of Vulkan" on:change=choose><option value="">"Lowest Vulkan possible"</option> {VULKAN_VERSIONS.map(option)}</select>
        <label class="button small picker" title="A JSON file from vulkaninfo --json or from the Vulkan device database">
            "Add a device or profile…"
            <input class="visually-hidden" type="file" accept=".json" multiple on:change=inbox.picker() />
        </label>
        {move || profiles.files.get().into_iter().map(chip).collect_view()}
    }
    .into_any()
}

/// A profile's name where there is little room.
pub(super) fn short_label(fit: &Fit) -> String {
    let label = fit.label.replace("Khronos Vulkan ", "");
    label.replace(" profile", "")
}

/// The verdicts alone. Each leads to its reasons in [`verdicts`].
pub(super) fn at_a_glance(fits: &[Fit]) -> AnyView {
    let chip = |(index, fit): (usize, &Fit)| {
        let reveal = move |_| {
            let reasons = document().query_selector(&format!(".fit:nth-child({})", index + 1));
            reasons.ok().flatten().inspect(|it| it.scroll_into_view());
        };
        view! {
            <button data-runs=fit.runs.to_string() data-answer=fit.verdict() on:click=reveal>
                <span class="verdict">{fit.verdict()}</span> " " {short_label(fit)}
            </button>
        }
    };
    view! {
        <section aria-label="Devices" hidden=fits.is_empty()>
            <h2 class="label">"Runs on"</h2>
            <div class="glance">{fits.iter().enumerate().map(chip).collect_view()}</div>
        </section>
    }
    .into_any()
}

/// With a `document`, what is lacking leads to its instruction there.
pub(crate) fn verdicts(document: Option<Document>, fits: &[Fit]) -> AnyView {
    let lack = move |lack: &Lack| {
        let site = document
            .zip(lack.site.as_ref())
            .map(|(document, it)| site(document, it));
        view! { <li>"Lacks " <Prose text=lack.describe() /> {site}</li> }.into_any()
    };
    let verdict = |fit: &Fit| {
        let absent = |name: &String| view! { <li class="quiet">"It inherits from " <code>{name.clone()}</code> ", which was not supplied. Add that file too."</li> };
        let (lacking, more) = on_demand(fit.lacking.clone(), FIRST_LACKS, lack);
        view! {
            <li class="fit" data-runs=fit.runs.to_string() data-answer=fit.verdict()>
                <p title=fit.name.clone()>
                    <span class="verdict">{fit.verdict()}</span> " "
                    <strong>{fit.label.clone()}</strong> <span class="quiet">" · Vulkan " {fit.vulkan.clone()}</span>
                </p>
                <ul>{lacking} {fit.absent_parents.iter().map(absent).collect_view()}</ul>
                {more}
            </li>
        }
    };
    view! {
        <section aria-label="Will it run there?" hidden=fits.is_empty()>
            <h2 class="label">"Will it run there?"</h2>
            {fits.first().and_then(|it| it.invalid.clone()).map(|why| invalid(document, why))}
            {fits.first().and_then(|it| it.cannot_tell.clone()).map(cannot_tell)}
            <ul>{fits.iter().map(verdict).collect_view()}</ul>
            <p class="quiet">"Drop the file that " <code>"vulkaninfo --json"</code> " writes to check a device."</p>
        </section>
    }
    .into_any()
}

fn invalid(document: Option<Document>, why: String) -> AnyView {
    let text = format!(
        "An invalid module must not be given to any device. {}{why}",
        if document.is_some() {
            "This one is "
        } else {
            ""
        }
    );
    let link = document.map(|it| view! { <button class="button small" on:click=move |_| it.show_view(View::Problems)>"Show the problems"</button> });
    finding("warning", view! { <Prose text /> {link} }.into_any())
}

fn cannot_tell(why: String) -> AnyView {
    let text = format!("Cannot tell whether it runs, because some requirements are unknown: {why}");
    finding("warning", view! { <Prose text /> }.into_any())
}
