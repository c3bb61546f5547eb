//! A declaration for an entry of the Reference.

use spvlens_diagnostic::{self as diagnostic, Positions, Span};
use spvlens_grammar::{self as grammar, Category, Closeness, Entry, Item};
use spvlens_intrinsics::{self as core, Blank, Template};
use spvlens_protocol::intrinsics::{self as protocol, Declare, Declared, Placeholder};
use spvlens_protocol::{Diagnostic, Style, Token};

use super::requirement::requirement;
use crate::limits::MAX_OTHER_DECLARATIONS;
use crate::reference::{lines, sentence};
use crate::{highlight, token};

/// Writes the declaration of the best match for a term.
pub fn declare(request: &Declare) -> Declared {
    let term = &request.term;
    let mut found = grammar::search(term);
    // A blank term would match everything.
    found.matches.retain(|_| !term.trim().is_empty());
    let declarable = |found: &grammar::Match| match found.item {
        Item::Entry(entry) if core::is_declarable(entry) => Some((entry, found.closeness)),
        _ => None,
    };
    let mut entries = Vec::from_iter(found.matches.iter().filter_map(declarable));
    // A capability or an extension stands for what it brings.
    let brought: Vec<Entry> = match found
        .matches
        .first()
        .filter(|it| it.closeness <= Closeness::Equivalent)
        .map(|it| it.item)
    {
        Some(Item::Entry(capability)) => capability.enables().collect(),
        Some(Item::Extension(extension)) => extension.adds().collect(),
        _ => Vec::new(),
    };
    for entry in brought.into_iter().filter(|&it| core::is_declarable(it)) {
        if entries.iter().all(|&(other, _)| other != entry) {
            entries.push((entry, Closeness::Member));
        }
    }
    let best = entries
        .first()
        .filter(|(_, closeness)| *closeness != Closeness::Guess)
        .map(|&(entry, _)| entry);
    let error = |code, message: String| {
        vec![diagnostic::Diagnostic::error(
            code,
            message,
            Span::new(0, term.len()),
        )]
    };
    let (template, diagnostics) = match best.map(core::write) {
        Some(Ok(template)) => (template, Vec::new()),
        Some(Err(reason)) => (Template::default(), error("not-declarable", reason)),
        None if !found.diagnostics.is_empty() => (Template::default(), found.diagnostics.clone()),
        None => {
            let message = "no instruction, type, decoration, built-in, execution mode or storage class matches";
            (Template::default(), error("no-match", message.to_owned()))
        }
    };
    let others = entries
        .iter()
        .skip(best.iter().len())
        .take(MAX_OTHER_DECLARATIONS);
    let positions = Positions::new(term);
    Declared {
        subject: best.map(token::item),
        tokens: tokens(&template),
        placeholders: template.placeholders.iter().map(placeholder).collect(),
        notes: lines(
            "Notes",
            template.notes.iter().map(|note| sentence(note)).collect(),
        ),
        requirements: template.requirements.iter().map(requirement).collect(),
        others: others.map(|&(entry, _)| other(entry)).collect(),
        text: template.text,
        diagnostics: diagnostics
            .iter()
            .map(|it| Diagnostic::in_text(it, &positions))
            .collect(),
    }
}

/// Several tables can have one name, so all but the core instructions say which.
fn other(entry: Entry) -> Token {
    let mut token = token::item(entry);
    if entry.kind().category() != Category::Instruction {
        token.text = format!("{} {}", entry.kind().name(), token.text);
    }
    token
}

/// The text is ASCII, so the spans of its colours count bytes too.
fn tokens(template: &Template) -> Vec<Token> {
    let text = &template.text;
    let mut styles = vec![Style::Plain; text.len()];
    for highlight in highlight::glsl(text, &Positions::new(text)) {
        let range = highlight.span.start as usize..highlight.span.end as usize;
        styles
            .get_mut(range)
            .unwrap_or_default()
            .fill(highlight.style);
    }
    for token in spvlens_glsl::lex(text).tokens {
        if template.placeholders.iter().any(|it| token.is(&it.name)) {
            styles[token.span().range()].fill(Style::Placeholder);
        }
    }
    let mut rest = text.as_str();
    let piece = |run: &[Style]| {
        let piece;
        (piece, rest) = rest.split_at_checked(run.len()).unwrap_or((rest, ""));
        token::styled(piece, run[0])
    };
    styles.chunk_by(|a, b| a == b).map(piece).collect()
}

fn placeholder(placeholder: &core::Placeholder) -> Placeholder {
    let of = placeholder.of;
    let named = if of.starts_with("the ") {
        of.to_owned()
    } else {
        format!("the operand “{of}”")
    };
    let table = |kind: grammar::Kind| match kind.entries().len() {
        0 => String::new(),
        _ => format!(", from `{}`", kind.name()),
    };
    let (blank, meaning) = match placeholder.blank {
        Blank::Type => (protocol::Blank::Type, format!("The type of {named}")),
        Blank::Pointee => (
            protocol::Blank::Type,
            format!("The type of the variable that {named} points to"),
        ),
        Blank::Literal(kind) => match kind.category() {
            Category::String => (protocol::Blank::String, format!("A string for {named}")),
            Category::Float => (
                protocol::Blank::Float,
                format!("A float literal for {named}"),
            ),
            _ if of == kind.name() && kind.entries().len() > 0 => {
                (protocol::Blank::Integer, format!("A number from `{of}`"))
            }
            _ => (
                protocol::Blank::Integer,
                format!("An integer literal for {named}{}", table(kind)),
            ),
        },
        Blank::Constant(kind) => (
            protocol::Blank::Constant,
            format!("A constant or a name for {named}{}", table(kind)),
        ),
        Blank::Direction => (protocol::Blank::Direction, "`in` or `out`".to_owned()),
        Blank::Declaration => (
            protocol::Blank::Declaration,
            "The rest of the declaration: other qualifiers, the type and the name".to_owned(),
        ),
    };
    Placeholder {
        name: placeholder.name.clone(),
        blank,
        meaning: sentence(&meaning),
    }
}
