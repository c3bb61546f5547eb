//! A textarea over a coloured mirror of its text.

use std::collections::HashMap;
use std::sync::Arc;

use leptos::html::Textarea;
use leptos::prelude::*;
use spvlens_protocol::MAX_HIGHLIGHTED_BYTES;

use super::code::class_of;
use super::mirror::{self, Feedback, Line, Piece};

/// An editor that grows with its text and underlines findings in place.
#[component]
pub(super) fn Editor(
    /// What the text is, for those who hear the page.
    label: &'static str,
    text: Signal<String>,
    feedback: Signal<Feedback>,
    /// Called with the whole text after each edit.
    edit: Callback<String>,
    /// Set to the textarea.
    #[prop(optional)]
    textarea: NodeRef<Textarea>,
) -> impl IntoView {
    let is_plain = move || text.read().len() > MAX_HIGHLIGHTED_BYTES;
    // A line is its own key, so an edit redraws only the lines that it changes.
    let lines = move || {
        let lines = if is_plain() {
            Vec::new()
        } else {
            mirror::lines(&text.read(), &feedback.read())
        };
        let mut seen = HashMap::new();
        let numbered = |line: Line| {
            let line = Arc::new(line);
            (
                *seen
                    .entry(line.clone())
                    .and_modify(|twins| *twins += 1)
                    .or_insert(0_u32),
                line,
            )
        };
        lines.into_iter().map(numbered).collect::<Vec<_>>()
    };
    let line = |(_, line): (u32, Arc<Line>)| {
        let hints = (!line.hints.is_empty())
            .then(|| view! { <i class="hints" data-hints=line.hints.join(" · ")></i> });
        view! { <div>{line.pieces.iter().cloned().map(piece).collect_view()}{hints}</div> }
    };
    view! {
        <div class="editor" class:plain=is_plain>
            <div class="layers">
                <div class="mirror tokens" aria-hidden="true">
                    <For each=lines key=Clone::clone children=line />
                </div>
                <textarea
                    node_ref=textarea
                    aria-label=label
                    placeholder=label
                    rows="1"
                    spellcheck="false"
                    autocapitalize="off"
                    autocomplete="off"
                    prop:value=text
                    on:input=move |event| edit.run(event_target_value(&event))
                ></textarea>
            </div>
        </div>
    }
}

fn piece((text, text_style): Piece) -> impl IntoView {
    view! { <span class=class_of(text_style.style) class:pointed=text_style.is_pointed data-finding=text_style.underline.map(|u| u.name())>{text}</span> }
}

#[cfg(test)]
mod tests {
    use spvlens_protocol::{Diagnostic, Severity, Span};
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;
    use crate::testing::{Mounted, settle};

    fn mount(feedback: Feedback) -> Mounted {
        Mounted::new(|| {
            let text = RwSignal::new(feedback.text.clone());
            let edit = Callback::new(move |edited| text.set(edited));
            view! { <Editor label="Code" text=text.into() feedback=Signal::stored(feedback) edit /> }
        })
    }

    #[wasm_bindgen_test]
    async fn the_mirror_follows_typing_and_keeps_the_underline_in_place() {
        let span = Some(Span { start: 4, end: 7 });
        let diagnostics = vec![Diagnostic {
            severity: Severity::Warning,
            span,
            ..Default::default()
        }];
        let page = mount(Feedback {
            text: "1 + foo".to_owned(),
            diagnostics,
            ..Feedback::default()
        });
        page.type_text("<b>\n1 + foo");
        settle().await;
        assert_eq!(page.texts(".mirror > div"), ["<b> ", "1 + foo "]);
        assert_eq!(page.texts("[data-finding=warning]"), ["foo"]);
    }

    #[wasm_bindgen_test]
    async fn a_very_long_text_is_not_mirrored() {
        let page = mount(Feedback::default());
        page.type_text(&"x\n".repeat(MAX_HIGHLIGHTED_BYTES));
        settle().await;
        assert_eq!(page.texts(".plain .mirror"), [""]);
    }
}
