//! The engine's text on the page. All of it becomes text nodes, never HTML.

use leptos::prelude::*;
use spvlens_protocol::reference::Group;
use spvlens_protocol::{Style, Token};

use super::long_name;
use crate::route::Tool;

/// The class that colours a style.
pub(crate) fn class_of(style: Style) -> &'static str {
    match style {
        Style::Keyword => "keyword",
        Style::Function => "function",
        Style::Enumerant => "enumerant",
        Style::Type => "type",
        Style::Id => "id",
        Style::Number => "number",
        Style::String => "string",
        Style::Comment => "comment",
        Style::Unknown => "unknown",
        Style::Placeholder => "placeholder",
        Style::Plain => "",
    }
}

/// A token. A SPIR-V name links to the Reference and gets a hover card; an id that has a definition
/// carries its row in `data-row`, for the inspector to act on. Unless it `is_prose` it is in a row of a
/// listing, where it is no tab stop and never wraps.
pub(crate) fn token(token: &Token, is_prose: bool) -> AnyView {
    let (class, tabindex) = (class_of(token.style), (!is_prose).then_some("-1"));
    let text = match is_prose {
        true => long_name(&token.text),
        false => token.text.clone().into_any(),
    };
    match (&token.term, token.row) {
        (Some(term), _) => {
            let href = Tool::Reference.link(term);
            view! { <a class=class href=href data-term=term.clone() tabindex=tabindex>{text}</a> }
                .into_any()
        }
        (None, Some(row)) => {
            view! { <a class=class href="#/inspect" data-row=row tabindex=tabindex>{text}</a> }
                .into_any()
        }
        (None, None) => view! { <span class=class>{text}</span> }.into_any(),
    }
}

/// A token within a button, where it must be no link.
pub(crate) fn unlinked(token: &Token) -> AnyView {
    view! { <span class=class_of(token.style)>{long_name(&token.text)}</span> }.into_any()
}

/// A run of tokens.
#[component]
pub(crate) fn Code(tokens: Vec<Token>) -> impl IntoView {
    view! { <code class="tokens">{tokens.iter().map(|piece| token(piece, true)).collect_view()}</code> }
}

/// A paragraph for each line, to stand in an element of the classes `tokens` and `lines`.
pub(crate) fn sentences(lines: &[Vec<Token>]) -> Vec<AnyView> {
    let line = |line: &Vec<Token>| {
        view! { <p>{line.iter().map(|piece| token(piece, true)).collect_view()} " "</p> }.into_any()
    };
    lines.iter().map(line).collect()
}

/// Leads to a rule's place in Vulkan's specification, in another tab.
pub(crate) fn specification_link(url: String) -> AnyView {
    view! { <a class="outside" href=url target="_blank" rel="noreferrer">"In the specification"</a> }.into_any()
}

/// Titled names or sentences, as the entries of a `<dl>`.
#[component]
pub(crate) fn Groups(groups: Vec<Group>) -> impl IntoView {
    let entry = |Group {
                     title,
                     names,
                     lines,
                     url,
                 }| {
        let class = if names.is_empty() {
            "tokens lines"
        } else {
            "tokens names"
        };
        let names = names.iter().map(|name| view! { {token(name, true)} " " });

        view! {
            <dt>{title}</dt>
            <dd class=class>{names.collect_view()} {sentences(&lines)} {url.map(specification_link)}</dd>
        }
    };
    groups.into_iter().map(entry).collect_view()
}

/// A message as a sentence, with what stands in backticks set as code.
#[component]
pub(crate) fn Prose(text: String) -> impl IntoView {
    let (mut pieces, mut rest) = (Vec::new(), text.as_str());
    while let Some((words, quoted)) = rest.split_once('`') {
        // Code is never empty, so a backtick right after the opening one is itself the code.
        let mut closing = quoted.match_indices('`').map(|(index, _)| index);
        let Some(end) = closing.find(|&index| index > 0) else {
            break;
        };
        pieces.push(view! { {words.to_owned()} <code>{long_name(&quoted[..end])}</code> });
        rest = &quoted[end + 1..];
    }
    view! { <span class="prose">{pieces} {rest.to_owned()}</span> }
}

/// As much of `text` as is worth laying out in a line of an answer.
pub(crate) fn clipped(text: &str) -> String {
    const MAX_CHARACTERS: usize = 1000;
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use leptos::prelude::*;
    use spvlens_protocol::Token;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::{Code, Prose};
    use crate::testing::Mounted;

    #[wasm_bindgen_test]
    fn a_name_links_to_the_reference_and_markup_stays_text() {
        let tokens = vec![
            Token {
                text: "Int64".into(),
                term: Some("Capability:Int64".into()),
                ..Default::default()
            },
            Token {
                text: "<img src=x>".into(),
                ..Default::default()
            },
        ];
        let page = Mounted::new(|| view! { <Code tokens /> });
        assert_eq!(
            page.one("a").get_attribute("href").unwrap(),
            "#/reference?q=Capability%3AInt64"
        );
        assert_eq!(page.texts("code"), ["Int64<img src=x>"]);
        assert!(page.texts("img").is_empty());
    }

    #[wasm_bindgen_test]
    fn backticks_become_code() {
        let page = Mounted::new(|| view! { <Prose text="`a` is not ``` or `<b>`".to_owned() /> });
        assert_eq!(page.texts("code"), ["a", "`", "<b>"]);
    }
}
