//! A module as text to type or to paste, checked as it changes.
//!
//! The text is that of the edit which the address names, or else it stands in the address itself.

use leptos::prelude::*;
use spvlens_protocol::Severity;
use spvlens_protocol::validate::{ValidateText, ValidatedText};

use super::facts::{facts, header_facts};
use super::problems::{self, LinkTarget};
use super::{landing, tabs};
use crate::components::{Caret, Example, TextTool, remount, use_answer_for_text, use_tool_answer};
use crate::route::{FILE, Settings, Tool};
use crate::workspace::{Document, ENVIRONMENT, Workspace};

#[rustfmt::skip]
pub(crate) const EXAMPLES: &[Example] = &[
    Example { label: "A shader", text: include_str!("double.spvasm") },
    Example { label: "Syntax errors", text: include_str!("faults.spvasm") },
    Example { label: "Broken rules", text: include_str!("invalid.spvasm") },
    Example { label: "A C array", text: include_str!("array.h") },
    Example { label: "A hex dump", text: include_str!("dump.txt") },
];

pub(super) fn view(workspace: Workspace) -> AnyView {
    let has_text = Memo::new(move |_| match workspace.edited.get() {
        Some(edit) => edit.input.text().is_some(),
        None => workspace
            .router
            .settings(Tool::Assemble)
            .read()
            .get(FILE)
            .is_none(),
    });
    let content = remount(move || match (has_text.get(), workspace.edited.get()) {
        (true, edit) => view! { <Editor workspace edit /> }.into_any(),
        (false, edit) => {
            let state = move || {
                edit.map_or_else(
                    || landing::unknown_address(workspace, Tool::Assemble),
                    landing::loading_status,
                )
            };
            let start = Tool::Assemble.link(EXAMPLES[0].text);
            view! { <div class="page landing">{state} <p class="other-jobs"><a href=start>"Type assembly in the editor"</a></p></div> }.into_any()
        }
    });
    view! { <div class="inspect editing">{tabs::bar(workspace)} {content}</div> }.into_any()
}

#[component]
fn Editor(workspace: Workspace, edit: Option<Document>) -> impl IntoView {
    let with_environment = |request, settings: &Settings| ValidateText {
        options: problems::options(settings.get(ENVIRONMENT).unwrap_or_default()),
        ..request
    };
    let (answer, input) = match edit {
        Some(edit) => use_answer_for_text::<ValidateText>(
            Tool::Assemble,
            Memo::new(move |_| edit.input.text().unwrap_or_default().to_string()).into(),
            Callback::new(move |text: String| edit.set_typed_text(&text)),
            with_environment,
        ),
        None => use_tool_answer(Tool::Assemble, with_environment),
    };
    let toolbar = edit.map(|edit| {
        view! {
            <div class="edited">
                <span>"Editing " <code>{edit.label.clone()}</code></span>
                <button class="button small" on:click=move |_| workspace.close(edit)>"Close"</button>
            </div>
        }
    });
    let inspect =
        Callback::new(move |()| edit.unwrap_or_else(|| workspace.adopt_typed_text()).show());
    let settings = workspace.router.settings(Tool::Assemble);
    let chosen = Signal::derive(move || {
        settings
            .read()
            .get(ENVIRONMENT)
            .unwrap_or_default()
            .to_owned()
    });
    let choose = Callback::new(move |name: String| {
        workspace
            .router
            .adjust(Tool::Assemble, |it| it.set(ENVIRONMENT, &name));
        edit.inspect(|it| it.set(ENVIRONMENT, &name));
    });
    let problems = move || {
        let latest = answer.latest.get()?;
        let validated = latest.answer.validation.as_ref()?;
        let list = problems::cards(
            LinkTarget::Editor(expect_context::<Caret>()),
            validated.diagnostics.clone(),
        );
        Some(view! { <div class="draft-problems">{problems::verdict_line(validated)} {list}</div> })
    };
    view! {
        <TextTool
            input
            purpose="Type assembly in the syntax of spirv-as, or paste a module as an array, a hex dump or base64."
            label="A module as text"
            examples=EXAMPLES
            side_by_side=true
            toolbar=toolbar.into_any()
        >
            <div class="actions">{problems::environment_menu(chosen, choose)}</div>
            {problems}
            {move || outcome(&answer.latest.get()?.answer, inspect)}
        </TextTool>
    }
}

fn outcome(drafted: &ValidatedText, inspect: Callback<()>) -> Option<AnyView> {
    let summary = drafted
        .summary
        .as_ref()
        .filter(|summary| summary.rows > 0)?;
    let has_errors = drafted
        .diagnostics
        .iter()
        .any(|it| it.severity == Severity::Error);
    let view = view! {
        <section class="panel sheet draft" aria-label="Module">
            <header>
                <h2 class="label">{if has_errors { "What could be read" } else { "The module" }}</h2>
                <button class="button small primary" on:click=move |_| inspect.run(())>"Inspect or save it"</button>
            </header>
            {header_facts(facts(summary, None))}
            <p class="quiet" hidden=!has_errors>"It is validated once the text has no errors."</p>
        </section>
    };
    Some(view.into_any())
}
