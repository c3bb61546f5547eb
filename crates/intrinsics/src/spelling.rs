//! Words that stand where only a qualifier can, and are none.

use spvlens_diagnostic::{Diagnostic, Severity, closest};
use spvlens_glsl::{Token, TokenKind, type_named};

use crate::Keyword;
use crate::report::Report;

const PREFIX: &str = "spirv_";

/// Whether `word` is a qualifier, or may be meant as one.
pub(crate) fn resembles_keyword(word: &str) -> bool {
    word.starts_with(PREFIX) || close_keyword(word).is_some()
}

fn close_keyword(word: &str) -> Option<Keyword> {
    // Every name in a shader comes here, and few have this much of the prefix.
    let start = word.as_bytes().get(..PREFIX.len() + 1)?;
    let is_there = |letter: &u8| start.iter().any(|it| it.eq_ignore_ascii_case(letter));
    let is_near = PREFIX.bytes().filter(is_there).count() >= 4;
    Keyword::from_name(is_near.then(|| closest(word, Keyword::all().map(Keyword::name)))??)
}

/// Reports each misspelt qualifier, and puts the keyword in its place so that the rest is checked.
/// If `may_lack_macros`, the word could be a macro that was not seen, unless it is in small letters.
pub(crate) fn correct(tokens: &mut [Token<'_>], may_lack_macros: bool, report: &mut Report) {
    for (index, has_arguments) in suspects(tokens) {
        let word = &tokens[index];
        let is_fit = |keyword: &Keyword| keyword.table().is_some() == has_arguments;
        let has_id = || tokens.get(index + 2).is_some_and(|key| key.is("id"));
        let meant = (close_keyword(&word.text).filter(is_fit))
            .or_else(|| {
                (Keyword::all().filter(is_fit)).find(|it| it.name().starts_with(&*word.text))
            })
            .or_else(|| (has_arguments && has_id()).then_some(Keyword::Instruction));
        if meant.is_none() && !has_arguments {
            continue;
        }
        let mut message = format!("{} is not a qualifier", word.quoted());
        match meant {
            Some(keyword) => message += &format!("; `{keyword}` is close"),
            None => message += " of `GL_EXT_spirv_intrinsics`, so this is not checked",
        }
        let mut finding = Diagnostic::error("unknown-qualifier", message, word.span());
        if may_lack_macros && (meant.is_none() || word.text.contains(char::is_uppercase)) {
            finding.severity = Severity::Warning;
            (finding.message).push_str(", unless it is a macro that is defined elsewhere");
        } else if let Some(keyword) = meant {
            // The span of a word from a macro is that of the macro's use.
            if word.span().range().len() == word.text.len() {
                let label = format!("Change to `{keyword}`");
                finding = finding.with_fix(label, word.span(), keyword.name());
            }
            tokens[index].text = keyword.name().into();
        }
        report.push(finding);
    }
}

/// The index of each word that resembles a keyword and is used as no function, type or variable can
/// be, and whether it has arguments.
fn suspects(tokens: &[Token<'_>]) -> Vec<(usize, bool)> {
    let is_name =
        |index: usize| (tokens.get(index)).is_some_and(|it| it.kind == TokenKind::Identifier);
    let is = |index: usize, text: &str| tokens.get(index).is_some_and(|it| it.is(text));
    let is_suspect = |index: usize| {
        let word = &tokens[index].text;
        is_name(index) && Keyword::from_name(word).is_none() && resembles_keyword(word)
    };
    let (mut found, mut open, mut braces) = (Vec::new(), Vec::new(), 0_usize);
    for (index, token) in tokens.iter().enumerate() {
        match &*token.text {
            "{" => braces += 1,
            "}" => braces = braces.saturating_sub(1),
            "(" => {
                let mut word = index.checked_sub(1).filter(|&word| is_suspect(word));
                let begins_statement = |word: usize| {
                    braces == 0 && (word == 0 || is(word - 1, ";") || is(word - 1, "}"))
                };
                let has_key = is(index + 2, "=")
                    && ["id", "set", "capabilities", "extensions"]
                        .iter()
                        .any(|key| is(index + 1, key));
                let sure = word.take_if(|word| has_key || begins_statement(*word));
                found.extend(sure.map(|word| (word, true)));
                open.push(word);
            }
            // No name follows a call.
            ")" => found.extend(
                (open.pop().flatten().filter(|_| is_name(index + 1))).map(|word| (word, true)),
            ),
            // A type stands between a qualifier and the name, and none between a type and a name.
            _ if !open.is_empty() || index == 0 => {
                let has_type = is_name(index + 1)
                    && (is_name(index + 2) || type_named(&tokens[index + 1].text).is_some());
                found.extend((has_type && is_suspect(index)).then_some((index, false)));
            }
            _ => {}
        }
    }
    found
}
