//! The frame of a tool whose input is text: title, examples, editor, findings and the answer.

use leptos::html::Textarea;
use leptos::prelude::*;
use spvlens_protocol::{Diagnostic, Fix, Span};
use wasm_bindgen::JsCast;
use web_sys::HtmlDocument;

use super::editor::Editor;
use super::mirror::Feedback;
use super::text_request::Input;
use super::{Diagnostics, Status};
use crate::chunks::{self, Chunk};
use crate::route::Tool;
use crate::router::Router;

/// An input that shows what a tool is for.
pub(crate) struct Example {
    pub(crate) label: &'static str,
    pub(crate) text: &'static str,
}

/// A tool's name and purpose, and the switch between the views under its tab.
#[component]
pub(crate) fn Intro(tool: Tool, purpose: &'static str) -> impl IntoView {
    let views: Vec<_> = Tool::ALL
        .into_iter()
        .filter(|view| view.tab() == tool.tab())
        .collect();
    let link = |view: &Tool| {
        view! { <a href=view.path() aria-current=(*view == tool).then_some("page")>{view.view_label()}</a> }
    };
    let links = views.iter().map(link).collect_view();
    view! {
        <div class="head">
            <div class="intro">
                <h1>{tool.tab().title()}</h1>
                <p>{purpose}</p>
            </div>
            {(views.len() > 1).then(|| view! { <nav class="segments" aria-label="Views">{links}</nav> })}
        </div>
    }
}

/// Links to examples. Each is a step in the history, so Back returns to what was typed.
#[component]
pub(crate) fn Examples(
    tool: Tool,
    examples: &'static [Example],
    /// The text that is shown, if that is not the tool's own.
    #[prop(optional)]
    text: Option<Signal<String>>,
) -> impl IntoView {
    let text = text.unwrap_or_else(|| expect_context::<Router>().text(tool).into());
    let link = move |example: &'static Example| {
        let current = move || (*text.read() == example.text).then_some("true");
        view! { <a href=tool.link(example.text) aria-current=current>{example.label}</a> }
    };
    view! {
        <nav class="examples" aria-label="Examples">
            <span>"Try"</span>
            {examples.iter().map(link).collect_view()}
        </nav>
    }
}

/// A text tool. The children are its answer.
#[component]
pub(crate) fn TextTool(
    input: Input,
    purpose: &'static str,
    /// What to type; also shown while the editor is empty.
    label: &'static str,
    examples: &'static [Example],
    /// Put the answer beside a tall editor, rather than below a short one.
    #[prop(optional)]
    side_by_side: bool,
    /// Controls that stand above the editor.
    #[prop(optional)]
    toolbar: Option<AnyView>,
    children: Children,
) -> impl IntoView {
    let Input {
        tool,
        text,
        edit,
        feedback,
        progress,
    } = input;
    let router = expect_context::<Router>();
    let has_drafts = Memo::new(move |_| !router.drafts(tool).is_empty() || !router.is_stored(tool));
    let textarea = NodeRef::<Textarea>::new();
    let pointed = RwSignal::new(None);
    let caret = Caret { textarea, pointed };
    provide_context(caret);
    // What was pointed at goes with its answer, and gets no event to say so.
    Effect::watch(
        move || feedback.track(),
        move |(), _, _| caret.point(None),
        false,
    );
    let highlighted = Signal::derive(move || Feedback {
        pointed: pointed.get(),
        ..feedback.get()
    });

    let reveal =
        Callback::new(move |found: Diagnostic| caret.select(found.span.unwrap_or_default()));
    let apply = Callback::new(move |fix: Fix| {
        // A fix counts in the text that was checked, so it must not land on a newer one.
        if text.with_untracked(|text| *text == feedback.read_untracked().text) {
            caret.replace(fix.span, &fix.replacement);
        }
    });
    let diagnostics = Memo::new(move |_| feedback.read().diagnostics.clone());

    view! {
        <div class="page" class:side-by-side=side_by_side>
            <Intro tool purpose />
            <Examples tool examples text />
            {move || has_drafts.get().then(|| chunks::show(Chunk::Drafts))}
            {toolbar}
            <div class="panes">
                <Editor label text feedback=highlighted edit textarea />
                <section class="answer" aria-label="Answer" aria-busy=move || progress.is_busy().to_string()>
                    <Status progress />
                    <div aria-live="polite">
                        {move || view! { <Diagnostics diagnostics=diagnostics.get() reveal apply /> }}
                    </div>
                    {children()}
                    <p class="empty" hidden=move || !text.read().trim().is_empty()>
                        "The answer appears here as you type."
                    </p>
                </section>
            </div>
        </div>
    }
}

/// Lets an answer point into the editor.
#[derive(Clone, Copy)]
pub(crate) struct Caret {
    textarea: NodeRef<Textarea>,
    pointed: RwSignal<Option<Span>>,
}

impl Caret {
    /// Lights up `span`, and leaves the focus and the selection alone.
    pub(crate) fn point(self, span: Option<Span>) {
        self.pointed
            .maybe_update(|pointed| std::mem::replace(pointed, span) != span);
    }

    pub(crate) fn select(self, span: Span) {
        if let Some(textarea) = self.textarea.get_untracked() {
            // Browsers scroll to the caret on focus, but not when the selection changes.
            _ = textarea.set_selection_range(span.start, span.start);
            _ = textarea.focus();
            _ = textarea.set_selection_range(span.start, span.end);
        }
    }

    /// Replaces `span` as typing would. No newer browser API keeps the undo history.
    fn replace(self, span: Span, text: &str) {
        self.select(span);
        let document: HtmlDocument = document().unchecked_into();
        _ = document.exec_command_with_show_ui_and_value("insertText", false, text);
    }
}
