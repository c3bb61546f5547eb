//! What a text calls a module.

use super::array::Tokens;
use super::{Written, listing};
use crate::form::Form;
use crate::text::line_start;

/// A declaration starts within so many bytes of its first value.
const REACH: usize = 400;

const TYPES: [&[u8]; 4] = [b"int", b"uint", b"byte", b"ubyte"];

/// The name of the array, the variable or the key that holds `module`, or its listing's heading.
pub(crate) fn of(text: &[u8], module: &Written) -> Option<String> {
    let start = module.span().start;
    let name = match module {
        Written::Listing(span) => listing::heading(&text[span.range()])?,
        // The `=` on a line before is the padding of other base64.
        Written::Numbers(it) if it.form == Form::Base64 && text[..start].ends_with(b"\n") => {
            return None;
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
    let (last, opening) = (tokens[end.checked_sub(1)?], tokens[end]);
    let line = line_start(text, last.0.start, REACH).unwrap_or(0);
    match opening.1 {
        b":" => {
            let key = tokens[..end].iter().rfind(|it| it.1 != b"\"")?;
            return Some(key.1).filter(|it| is_name(it));
        }
        // A list may follow any line of a log.
        b"{" if last.1 != b"]" && text[last.0.end..opening.0.start].contains(&b'\n') => {
            return None;
        }
        _ => {}
    }
    let (mut depth, mut name, mut is_array) = (0_usize, None, false);
    for (index, &(span, token)) in tokens[..end].iter().enumerate() {
        // In Java and C#, `[]` comes between the type and the name.
        is_array |= token == b"[" && name.is_some_and(|it| !TYPES.contains(&it));
        match token {
            _ if span.start < line => {}
            b"[" | b"(" | b"<" => depth += 1,
            b"]" | b")" | b">" => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            b";" | b"}" => (name, is_array) = (None, false),
            // In Rust and TypeScript the type comes after the name.
            b":" if is_lone_colon(index) && name.is_some() => break,
            // Attributes, and macros that stand for them.
            _ if tokens[index + 1].1 == b"(" => {}
            _ if is_array && !token.iter().any(u8::is_ascii_lowercase) => {}
            _ if is_name(token) => name = Some(token),
            _ => {}
        }
    }
    name
}

fn is_name(token: &[u8]) -> bool {
    matches!(token, [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..])
}
