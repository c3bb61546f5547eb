//! What a text calls a module.

use super::Written;
use super::array::Tokens;
use crate::text::{line_start, lines};

/// A declaration starts within so many bytes of its first value.
const REACH: usize = 400;

/// The comment with which `spvlens dis` heads each of several listings.
const HEADING: &[u8] = b"; Module: ";

/// The name of the array, the variable or the key that holds `module`, or its listing's heading.
pub(crate) fn of(text: &[u8], module: &Written) -> Option<String> {
    let start = module.span().start;
    let name = match module {
        Written::Listing(_) => {
            let before = line_start(text, start.saturating_sub(2), REACH)?;
            lines(&text[before..]).next()?.1.strip_prefix(HEADING)?
        }
        Written::Numbers(_) => declared(&text[start.saturating_sub(REACH)..start])?,
    };
    Some(String::from_utf8_lossy(name.trim_ascii()).into_owned())
}

/// The name in the declaration that `text` ends in the middle of.
fn declared(text: &[u8]) -> Option<&[u8]> {
    let tokens = Vec::from_iter(Tokens::new(text, 0));
    let is_lone_colon = |index: usize| {
        let span = tokens[index].0;
        let neighbours = [span.start.wrapping_sub(1), span.end].map(|it| text.get(it));
        tokens[index].1 == b":" && !neighbours.contains(&Some(&b':'))
    };
    // The name is left of `=` or of a key's `:`, or else left of the brace that opens the values.
    let (mut depth, mut end) = (0_usize, None);
    for (index, &(_, token)) in tokens.iter().enumerate().rev() {
        match token {
            b"]" | b")" => depth += 1,
            b"[" | b"(" => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            b"=" => end = Some(index),
            b":" if is_lone_colon(index) => end = Some(index),
            b"{" => {
                end = Some(index)
                    .filter(|_| end.is_none_or(|it| it == index + 1))
                    .or(end)
            }
            b"define" => {
                return tokens
                    .get(index + 1)
                    .map(|it| it.1)
                    .filter(|it| is_name(it));
            }
            b";" | b"}" | [b'0'..=b'9', ..] if !text[tokens[index].0.end..].starts_with(b">") => {
                break;
            }
            _ => {}
        }
        if end == Some(index) && token != b"{" {
            break;
        }
    }
    let end = end?;
    let line = line_start(text, tokens[end.checked_sub(1)?].0.start, REACH).unwrap_or(0);
    let (mut depth, mut name) = (0_usize, None);
    for (index, &(span, token)) in tokens[..end].iter().enumerate() {
        match token {
            _ if span.start < line => {}
            b"[" | b"(" | b"<" => depth += 1,
            b"]" | b")" | b">" => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            // In Rust and TypeScript the type comes after the name.
            b":" if is_lone_colon(index) && name.is_some() => break,
            b"__attribute__" | b"alignas" | b"__declspec" => {}
            _ if is_name(token) => name = Some(token),
            _ => {}
        }
    }
    name
}

fn is_name(token: &[u8]) -> bool {
    matches!(token, [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..])
}
