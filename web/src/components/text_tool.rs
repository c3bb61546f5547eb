//! The frame of a tool whose input is text: title, examples, editor, findings and the answer.

use leptos::html::Textarea;
use leptos::prelude::*;
use spvlens_protocol::{Ask, Diagnostic, Fix, Span, fold, intrinsics, mangle, validate};
use wasm_bindgen::JsCast;
use web_sys::HtmlDocument;

use super::editor::Editor;
use super::mirror::Feedback;
use super::{Diagnostics, Status};
use crate::chunks::{self, Chunk};
use crate::engine::{Answer, Connection, Progress, Stale, use_answer};
use crate::route::{Settings, Tool};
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

/// What [`TextTool`] needs to know of a tool's text and the asking about it.
#[derive(Clone, Copy)]
pub(crate) struct Input {
    tool: Tool,
    text: Signal<String>,
    edit: Callback<String>,
    feedback: Memo<Feedback>,
    progress: Progress,
}

/// A request about a text, whose answer colours and underlines that text.
pub(crate) trait TextRequest:
    Ask<Answer: Send + Sync> + Clone + PartialEq + Send + Sync + 'static
{
    fn about(text: String) -> Self;

    fn feedback(&self, answer: &Self::Answer) -> Feedback;
}

/// The protocol gives these fields the same names in every text tool.
macro_rules! text_requests {
    ($($request:ty $(: $hints:ident)?),*) => {$(
        impl TextRequest for $request {
            #[allow(clippy::needless_update, reason = "only some requests have further fields")]
 fn about(text: String) -> Self { Self { text, explain: true, ..Self::default() }
            }

            fn feedback(&self, answer: &Self::Answer) -> Feedback {
                Feedback {
                    text: self.text.clone(),
                    highlights: answer.highlights.clone(),
                    diagnostics: answer.diagnostics.clone(),
                    $(hints: answer.$hints.clone(),)?
                    ..Feedback::default()
                }
            }
        }
    )*};
}

text_requests!(fold::Fold, intrinsics::Check: hints, mangle::Translate);

impl TextRequest for validate::ValidateText {
    fn about(text: String) -> Self {
        Self {
            text,
            explain: true,
            ..Self::default()
        }
    }

    fn feedback(&self, answer: &Self::Answer) -> Feedback {
        let problems = answer.validation.iter().flat_map(|it| &it.diagnostics);
        Feedback {
            text: self.text.clone(),
            highlights: answer.highlights.clone(),
            diagnostics: answer.diagnostics.clone(),
            problems: problems.map(validate::Problem::diagnostic).collect(),
            ..Feedback::default()
        }
    }
}

/// Asks the engine about a tool's text whenever that changes and is not blank. `adjust` adds
/// the rest of the request.
pub(crate) fn use_text_answer<A: TextRequest>(
    tool: Tool,
    adjust: impl Fn(A, &Settings) -> A + Send + Sync + 'static,
) -> (Answer<A>, Input) {
    let router = expect_context::<Router>();
    let edit = Callback::new(move |edited| router.edit(tool, edited));
    use_answer_to_text(tool, router.text(tool).into(), edit, adjust)
}

/// The same for a text that is kept elsewhere, and changed through `edit`.
pub(crate) fn use_answer_to_text<A: TextRequest>(
    tool: Tool,
    text: Signal<String>,
    edit: Callback<String>,
    adjust: impl Fn(A, &Settings) -> A + Send + Sync + 'static,
) -> (Answer<A>, Input) {
    let settings = expect_context::<Router>().settings(tool);
    let connection: Connection = expect_context();
    // The first key must not wait for the engine to load, or to compile the code for an error or an answer.
    if text.read_untracked().trim().is_empty() {
        for text in ["a", "max(float4, global int *)"] {
            connection.ask(A::about(text.to_owned()), None, |_| {});
        }
    }
    let answer = use_answer(connection, Stale::Drop, move || {
        Some(text.get())
            .filter(|text| !text.trim().is_empty())
            .map(|text| adjust(A::about(text), &settings.read()))
    });
    let feedback = Memo::new(move |_| {
        answer
            .latest
            .get()
            .map(|latest| latest.request.feedback(&latest.answer))
            .unwrap_or_default()
    });
    (
        answer,
        Input {
            tool,
            text,
            edit,
            feedback,
            progress: answer.progress,
        },
    )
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

    /// Replaces `span` as typing would. No newer call leaves the edit in the undo history.
    fn replace(self, span: Span, text: &str) {
        self.select(span);
        let document: HtmlDocument = document().unchecked_into();
        _ = document.exec_command_with_show_ui_and_value("insertText", false, text);
    }
}
