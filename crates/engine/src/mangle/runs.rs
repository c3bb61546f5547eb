//! Symbols and signatures as text in which some stretches are marked.

use spvlens_diagnostic::Span;
use spvlens_mangle::{Parameters, Signature};
use spvlens_protocol::mangle::{Reading, Run};

/// `text` with `marks`, which are in order and do not overlap.
pub(super) fn marked(text: &str, marks: impl IntoIterator<Item = Span>) -> Vec<Run> {
    let (mut runs, mut at) = (Vec::new(), 0);
    let mut add = |text: &str, is_marked| {
        if !text.is_empty() {
            runs.push(Run {
                text: text.to_owned(),
                is_marked,
            });
        }
    };
    for mark in marks {
        add(&text[at..mark.start], false);
        add(&text[mark.range()], true);
        at = mark.end;
    }
    add(&text[at..], false);
    runs
}

/// The text of each entry of a parameter list, `void` and `...` included.
pub(super) fn entries(parameters: &Parameters) -> Vec<String> {
    let mut entries: Vec<_> = parameters.types.iter().map(ToString::to_string).collect();
    if parameters.variadic || entries.is_empty() {
        entries.push(if parameters.variadic { "..." } else { "void" }.to_owned());
    }
    entries
}

/// What stands before the entry at `index` of a parameter list.
pub(super) fn separator(index: usize) -> &'static str {
    if index == 0 { "(" } else { ", " }
}

/// `before` and then the signature, with the parameters marked whose index `is_marked` accepts.
pub(super) fn signature(
    before: &str,
    signature: &Signature,
    is_marked: &dyn Fn(usize) -> bool,
) -> Vec<Run> {
    let (mut text, mut marks) = (format!("{before}{}", signature.name), Vec::new());
    for (index, entry) in entries(&signature.parameters).iter().enumerate() {
        text += separator(index);
        marks.extend(is_marked(index).then_some(Span::new(text.len(), text.len() + entry.len())));
        text += entry;
    }
    marked(&(text + ")"), marks)
}

pub(super) fn readings(readings: &[spvlens_mangle::Reading]) -> Vec<Reading> {
    let describe = |(index, own): (usize, &spvlens_mangle::Reading)| {
        let other = &readings
            .get(usize::from(index == 0))
            .unwrap_or(own)
            .signature;
        let differs = |index: usize| {
            other.parameters.types.get(index) != own.signature.parameters.types.get(index)
        };
        Reading {
            signature: signature("", &own.signature, &differs),
            dialects: own.dialects.iter().map(ToString::to_string).collect(),
        }
    };
    readings.iter().enumerate().map(describe).collect()
}
