//! Asks the engine about a tool's text as it changes.

use leptos::prelude::*;
use spvlens_protocol::{Ask, fold, intrinsics, mangle, validate};

use super::mirror::Feedback;
use crate::engine::{Answer, Connection, Progress, Stale, use_answer};
use crate::route::{Settings, Tool};
use crate::router::Router;

/// A tool's text and the state of its request, as [`super::TextTool`] shows them.
#[derive(Clone, Copy)]
pub(crate) struct Input {
    pub(super) tool: Tool,
    pub(super) text: Signal<String>,
    pub(super) edit: Callback<String>,
    pub(super) feedback: Memo<Feedback>,
    pub(super) progress: Progress,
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
            fn about(text: String) -> Self {
                Self { text, explain: true, ..Self::default() }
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
pub(crate) fn use_tool_answer<A: TextRequest>(
    tool: Tool,
    adjust: impl Fn(A, &Settings) -> A + Send + Sync + 'static,
) -> (Answer<A>, Input) {
    let router = expect_context::<Router>();
    let edit = Callback::new(move |edited| router.edit(tool, edited));
    use_answer_for_text(tool, router.text(tool).into(), edit, adjust)
}

/// The same for a text that is kept elsewhere, and changed through `edit`.
pub(crate) fn use_answer_for_text<A: TextRequest>(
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
