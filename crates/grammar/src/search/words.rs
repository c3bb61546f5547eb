//! Terms that are a literal string, or the words of one.

use spvlens_diagnostic::{Diagnostic, Span};

use super::query::is_blank;
use crate::{LiteralString, number};

/// An instruction has at most 65,535 words, and the first is its opcode.
const MAX_STRING_WORDS: usize = 65_534;
/// The longest string fits, written as hex words with a comma and an indent each.
const MAX_TERM_BYTES: usize = 16 * MAX_STRING_WORDS;

pub(super) struct Literal {
    pub(super) words: Vec<u32>,
    /// The text, if it may also be a name that was copied with its quotes; otherwise empty.
    pub(super) name: String,
}

/// The string that the `span` of `term` stands for: `"main"`, `String:main`, `0x6e69616d 0`.
pub(super) fn read(
    term: &str,
    span: Span,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<Literal>, Diagnostic> {
    let too_long = |message| Diagnostic::error("term-too-long", message, span);
    let text = &term[span.range()];
    if text.len() > MAX_TERM_BYTES {
        let message = format!(
            "this term has {} bytes, more than any literal string",
            text.len()
        );
        return Err(too_long(message));
    }
    let labelled = text.split_once(':').and_then(|(label, rest)| {
        let is_label = |name: &str| label.trim_end().eq_ignore_ascii_case(name);
        let rest = rest.trim_start_matches(is_blank);
        ((is_label("String") || is_label("LiteralString")) && !rest.is_empty()).then_some(rest)
    });
    let body = labelled.unwrap_or(text);
    let mut name = String::new();
    let words = match (unquoted(body), word_list(body)) {
        (Some(string), _) => {
            let words = LiteralString::encode(&string);
            if labelled.is_none() {
                name = string;
            }
            words
        }
        (_, Some(words)) if labelled.is_some() || (words.len() > 1 && reads_as_text(&words)) => {
            words
        }
        _ if labelled.is_some() => LiteralString::encode(body),
        _ => return Ok(None),
    };
    if words.len() > MAX_STRING_WORDS {
        return Err(too_long(format!(
            "this string takes {} words; an instruction has room for {MAX_STRING_WORDS}",
            words.len()
        )));
    }
    let warning = |(code, message)| Diagnostic::warning(code, message, span);
    diagnostics.extend(faults(&words).into_iter().map(warning));
    Ok(Some(Literal { words, name }))
}

/// As in assembly, a backslash takes the next character as it is. The closing quote may be yet to
/// be typed.
fn unquoted(text: &str) -> Option<String> {
    let mut characters = text.strip_prefix('"')?.chars();
    let mut string = String::new();
    while let Some(character) = characters.next() {
        match character {
            '"' => break,
            '\\' => string.extend(characters.next()),
            _ => string.push(character),
        }
    }
    characters.all(|c| c == ',' || c == ';').then_some(string)
}

/// Numbers as an array or a hex dump has them. One decimal number alone is taken for text.
fn word_list(text: &str) -> Option<Vec<u32>> {
    let parts = text.split(|c| is_blank(c) || ",;[]{}".contains(c));
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    let is_dump = |part: &&str| part.len() == 8 && part.bytes().all(|b| b.is_ascii_hexdigit());
    match parts[..] {
        [] => None,
        [one] if !one.starts_with("0x") && !one.starts_with("0X") => None,
        _ if parts.iter().all(is_dump) => {
            let words = parts.iter().map(|part| u32::from_str_radix(part, 16).ok());
            words.collect()
        }
        _ => parts.iter().map(|part| number::parse(part)?.ok()).collect(),
    }
}

/// Whether numbers that came with no label are a string, rather than several to look up.
fn reads_as_text(words: &[u32]) -> bool {
    let string = LiteralString::at_start_of(words);
    let is_text =
        |c: char| c != char::REPLACEMENT_CHARACTER && (!c.is_control() || c.is_whitespace());
    string.word_count() > 1 && string.to_string().chars().all(is_text)
}

fn faults(words: &[u32]) -> Vec<(&'static str, String)> {
    let string = LiteralString::at_start_of(words);
    let bytes: Vec<_> = string.bytes().collect();
    let used = string.word_count();
    let mut faults = Vec::new();
    if let Err(error) = str::from_utf8(&bytes) {
        let message = format!(
            "the string is not UTF-8 from byte {} on",
            error.valid_up_to()
        );
        faults.push(("invalid-utf8", message));
    }
    if !string.is_terminated() {
        let message = "no zero byte ends the string, so a word is missing";
        faults.push(("unterminated-string", message.to_owned()));
    } else if words[used - 1] >> (bytes.len() % 4 * 8) != 0 {
        let message = format!("word {} must be all zero after the string's end", used - 1);
        faults.push(("string-padding", message));
    }
    if used < words.len() {
        let message = format!(
            "the string ends in word {}; the rest is not part of it",
            used - 1
        );
        faults.push(("trailing-words", message));
    }
    faults
}
