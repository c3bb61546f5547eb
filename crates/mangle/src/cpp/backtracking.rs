//! Keeps from the library the symbols on which it would backtrack for ever.
//!
//! When the text after one of a few codes does not parse, the library parses it again as something
//! else. Each such code around a mistake doubles the time, and there is no way to stop it. So these
//! codes are tried from the last to the first, and the symbol is given up once a few have failed.

use super::library::{Failure, Parser, Production};
use crate::limits::{MAX_CPP_GRAMMAR_DEPTH, MAX_CPP_RETRIED_CODES};

/// So many doublings do no harm.
const HARMLESS_CODES: usize = 6;

/// Letters of a name can look like such a code, and fail. They seldom do so after a deep descent.
const TOLERATED_FAILURES: usize = 2;

/// How deep the library descends to find that a text is no name or expression at all.
fn shallow_depth(production: Production) -> u32 {
    match production {
        Production::Expression => 18,
        _ => 24,
    }
}

/// Why an encoding must not be parsed.
pub(super) enum Refusal {
    /// It does not parse from this offset on.
    Fails(usize, Failure),
    TooManyCodes,
}

pub(super) fn check(parser: &Parser, encoding: &str) -> Result<(), Refusal> {
    let bytes = encoding.as_bytes();
    let retried = (0..bytes.len()).filter_map(|at| Some((at, retried(&bytes[at..])?)));
    let retried = Vec::from_iter(retried);
    if retried.len() > MAX_CPP_RETRIED_CODES || ambiguous_arguments(encoding) > HARMLESS_CODES {
        return Err(Refusal::TooManyCodes);
    }
    if retried.len() <= HARMLESS_CODES {
        return Ok(());
    }
    let mut failures = Vec::new();
    for &(at, production) in retried.iter().rev() {
        let parse = |depth| parser.length(production, &encoding[at..], depth);
        if parse(shallow_depth(production)) == Err(Failure::TooDeep)
            && let Err(failure) = parse(MAX_CPP_GRAMMAR_DEPTH)
        {
            failures.push(Refusal::Fails(at, failure));
            if failures.len() > TOLERATED_FAILURES {
                return Err(failures.swap_remove(0));
            }
        }
    }
    Ok(())
}

/// What `text` is parsed as, if it begins with a code that is parsed twice when it fails.
fn retried(text: &[u8]) -> Option<Production> {
    match text {
        [b'd', b'l' | b'a', ..] | [b'n', b'w' | b'a', ..] => Some(Production::Expression),
        [b'S', b't', b'1'..=b'9' | b'L', ..]
        | [b'S', b'a'..=b'z', b'I', ..]
        | [b'L', b'1'..=b'9', ..]
        | [b'C', b'I', b'1'..=b'4', ..]
        | [b'U', b'l', ..]
        | [b'c', b'v', ..] => Some(Production::Name),
        [b'S', rest @ ..] if has_arguments(rest) => Some(Production::Name),
        _ => None,
    }
}

/// Whether `text` is the number of a back-reference or a template parameter, and then arguments.
fn has_arguments(text: &[u8]) -> bool {
    let is_digit = |it: &&u8| it.is_ascii_digit() || it.is_ascii_uppercase();
    text[text.iter().take(4).take_while(is_digit).count()..].starts_with(b"_I")
}

/// In a conversion operator, arguments after a template parameter may be its own or the operator's.
/// The library parses them twice even when nothing fails.
fn ambiguous_arguments(encoding: &str) -> usize {
    let after = encoding.split_once("cv").map_or("", |it| it.1);
    let parameters = after.match_indices('T');
    (parameters.filter(|(at, _)| has_arguments(&after.as_bytes()[at + 1..]))).count()
}
