//! Requirements: what a module needs and why, what to enable, and where it runs.

mod chain;
mod failures;
pub(super) mod limits;
pub(super) mod plan;
pub(super) mod profiles;
mod project;
mod table;

use leptos::prelude::*;
use spvlens_protocol::inspect::Rows;
use spvlens_protocol::needs::{Api, Needed, Needs, StepKind};

pub(super) use self::project::project_page;
use super::pane_scroll;
use crate::components::{Diagnostics, Prose, Status, counted, finding};
use crate::engine::{Stale, use_answer};
use crate::intake::Inbox;
use crate::workspace::{Document, View};

/// Of a larger module the needs are worked out only when asked for, so that its rows come first.
const MAX_HEADLINED_BYTES: u32 = 4 << 20;

/// The names that the header has room for.
const HEADLINED_STEPS: usize = 2;

pub(super) fn pane(document: Document, inbox: Inbox) -> AnyView {
    let request = move || {
        Some(Needs {
            module: document.number(),
            host: document.workspace.profiles.host(),
            look: document.look(),
            spec: document.spec(),
            plan_only: false,
        })
    };
    let answer = use_answer(document.connection(), Stale::Drop, request);
    let report = move || answer.latest.get().map(|it| report(document, &it.answer));
    view! {
        <section class="pane" aria-label="Requirements">
            <Status progress=answer.progress />
            <header>{profiles::controls(document.workspace.profiles, inbox)}</header>
            {pane_scroll::scrolled(document, View::Requirements, "scrolled needs", report.into_any())}
        </section>
    }
    .into_any()
}

fn report(document: Document, needed: &Needed) -> AnyView {
    let is_kernel = matches!(needed.enable.api, Api::OpenCl(_));
    let list = |title: &'static str, requirements: &[_]| {
        let items = requirements
            .iter()
            .map(|it| chain::requirement(document, it, None))
            .collect_view();
        view! { <section aria-label=title hidden=requirements.is_empty()><h2 class="label">{title}</h2> {items}</section> }
    };
    // Once the visitor has supplied a device, its verdict is what they are after.
    let comes_first = untrack(|| !document.workspace.profiles.host().files.is_empty());
    let verdicts = |is_first| {
        (!is_kernel && is_first == comes_first)
            .then(|| view! { {profiles::verdicts(Some(document), &needed.profiles)} {limits::conditions(document, &needed.conditions)} })
    };
    let supplied = needed.profiles.first().filter(|_| comes_first);
    let bars = limits::limits(
        document,
        needed.limits.clone(),
        &needed.profiles,
        supplied,
        needed.enable.api.to_string(),
    );
    let spec = Vec::from_iter(
        untrack(|| document.spec())
            .iter()
            .map(|it| format!("`{} = {}`", it.id, it.value)),
    );
    let specialized = (!spec.is_empty()).then(|| {
        let text = format!(
            "These requirements use the constants that you set under Interface: {}.",
            spec.join(", ")
        );
        finding("note", view! { <Prose text /> }.into_any())
    });
    document.view.uses_profiles.set_value(!is_kernel);
    let unchecked = (is_kernel && comes_first).then(|| {
        let text = "This is an OpenCL kernel. It is not checked against the devices and profiles, which are Vulkan's.";
        finding("note", view! { <Prose text=text.to_owned() /> }.into_any())
    });
    let reveal = Callback::new(move |found: spvlens_protocol::Diagnostic| {
        found.row.into_iter().for_each(|row| document.step_to(row))
    });
    view! {
        <Diagnostics diagnostics=needed.diagnostics.clone() reveal />
        {unchecked}
        {specialized}
        {verdicts(true)}
        {(!is_kernel && !comes_first).then(|| profiles::at_a_glance(&needed.profiles))}
        {plan::plan(&needed.enable, true)}
        {bars}
        {list("Capabilities", &needed.capabilities)}
        {list("Features without a capability", &needed.features)}
        {list("Extensions", &needed.extensions)}
        <section aria-label="Version">
            <h2 class="label">"Lowest version"</h2>
            {chain::requirement(document, &needed.lowest_version, Some(format!("the header says {}", needed.version)))}
        </section>
        {verdicts(false)}
    }
    .into_any()
}

/// What the module needs, in a few words that lead to the rest.
pub(super) fn headline(document: Document, bytes: u32) -> AnyView {
    // Its code is a download of its own, which must not compete with that for the first rows.
    let is_due = RwSignal::new(false);
    let module = document.number();
    document.connection().ask(
        Rows {
            module,
            ..Default::default()
        },
        None,
        move |_| _ = is_due.try_set(bytes <= MAX_HEADLINED_BYTES),
    );
    let answer = use_answer(document.connection(), Stale::Drop, move || {
        is_due.get().then(|| Needs {
            module,
            spec: document.spec(),
            plan_only: true,
            ..Default::default()
        })
    });
    let words = move || {
        if answer.progress.failure().is_some() {
            return Some("its requirements could not be worked out".to_owned());
        }
        let Needed {
            enable,
            missing,
            cannot_tell,
            ..
        } = &answer.latest.get()?.answer;
        let names = Vec::from_iter(
            enable
                .steps
                .iter()
                .filter(|it| {
                    matches!(
                        it.kind,
                        StepKind::Feature | StepKind::Extension | StepKind::Limit
                    )
                })
                .map(|it| &*it.name),
        );
        let mut words = format!(
            "needs {}{}",
            if cannot_tell.is_some() {
                "at least "
            } else {
                ""
            },
            [
                &[&*enable.api.to_string()],
                &names[..names.len().min(HEADLINED_STEPS)]
            ]
            .concat()
            .join(", ")
        );
        let more = enable.steps.len() - names.len().min(HEADLINED_STEPS);
        words.extend((more > 0).then(|| format!(" and {more} more")));
        words.extend(
            (!missing.is_empty())
                .then(|| format!("; {} missing", counted(missing.len() as u32, "declaration"))),
        );
        Some(words)
    };
    let link = move |words: String| view! { <button class="needs-link" title=words.clone() on:click=move |_| document.show_view(View::Requirements)>{words.clone()}</button> };
    (move || words().map(link)).into_any()
}
