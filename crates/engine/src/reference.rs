//! Search results, with the grammar's facts put into words.

use spvlens_diagnostic::{self as core, Positions, Span};
use spvlens_grammar::{Category, Closeness, Entry, Item, Kind, Quantifier};
use spvlens_protocol::reference::{Group, Match, Matches, Operand, Search};
use spvlens_protocol::{Diagnostic, Style, Token, record};

use crate::token;

/// Finds everything that a name, part of a name or a number could mean.
pub fn search(request: &Search) -> Matches {
    let term = &request.term;
    if term.trim().is_empty() {
        return record!(Matches { tables: tables() });
    }
    let found = spvlens_grammar::search(term);
    let whole = Span::new(0, term.len());
    let remark = match found.first().map(|best| best.closeness) {
        None => {
            let message = format!(
                "nothing in the grammar ({}) has this name or number",
                crate::grammar_revision()
            );
            Some(core::Diagnostic::error("no-match", message, whole))
        }
        Some(Closeness::Typo) => {
            let message = "nothing has this name; these are the closest";
            Some(core::Diagnostic::warning("no-exact-match", message, whole))
        }
        Some(_) => None,
    };
    let limit = request.limit.map_or(usize::MAX, |limit| limit as usize);
    record!(Matches {
        matches: found
            .iter()
            .take(limit)
            .map(|found| describe(found, request.related))
            .collect(),
        total: found.len() as u32,
        diagnostics: remark
            .iter()
            .map(|d| Diagnostic::in_text(d, &Positions::new(term)))
            .collect(),
    })
}

fn tables() -> Vec<Group> {
    let group = |title: &str, categories: &[Category]| {
        let kinds = Kind::all().filter(|k| k.set().is_none() && categories.contains(&k.category()));
        record!(Group {
            title: title.to_owned(),
            names: kinds.map(token::table).collect()
        })
    };
    let mut groups = vec![
        group(
            "Instructions",
            &[Category::Instruction, Category::ExtendedSet],
        ),
        group("Enumerations", &[Category::Value]),
        group("Masks", &[Category::Mask]),
    ];
    let extensions = record!(Token {
        text: "Extension".into(),
        style: Style::Type,
        term: Some("Extension:".into())
    });
    groups[1].names.push(extensions);
    for group in &mut groups[1..] {
        group.names.sort_unstable_by(|a, b| a.text.cmp(&b.text));
    }
    groups
}

fn describe(found: &spvlens_grammar::Match, with_related: bool) -> Match {
    let mut described = match found.item {
        Item::Entry(entry) => describe_entry(entry),
        _ => record!(Match {
            description: "Extension".to_owned(),
            availability: "Declared with OpExtension".to_owned(),
        }),
    };
    described.kind = found.item.kind_name().to_owned();
    described.name = found.item.name().to_owned();
    described.term = found.item.term();
    described.exact = found.closeness <= Closeness::Equivalent;
    if with_related && described.exact {
        described.related = match found.item {
            Item::Entry(entry) => by_kind(entry.enables(), |kind| match kind {
                Kind::Capability => "Implied by".to_owned(),
                kind => format!("Enables {}", kind.name()),
            }),
            Item::Extension(extension) => {
                by_kind(extension.adds(), |k| format!("Adds {}", k.name()))
            }
            _ => Vec::new(),
        };
    }
    described
}

fn describe_entry(entry: Entry) -> Match {
    let kind = entry.kind();
    let strings = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    record!(Match {
        set: kind.set().map(|set| set.name().to_owned()),
        value: Some(entry.value()),
        aliases: strings(entry.aliases()),
        latest_name: (entry.latest_name() != entry.name()).then(|| entry.latest_name().to_owned()),
        min_version: entry.min_version().map(|version| version.to_string()),
        max_version: entry.max_version().map(|version| version.to_string()),
        capabilities: strings(entry.capabilities()),
        extensions: strings(entry.extensions()),
        provisional: entry.is_provisional(),
        mask: kind.category() == Category::Mask,
        description: match (kind.category(), entry.class()) {
            (Category::Instruction, None | Some("Reserved")) => "Instruction".to_owned(),
            (Category::Instruction, Some(class)) => format!("{class} instruction"),
            (Category::ExtendedSet, _) => format!("{} instruction", kind.name()),
            (Category::Mask, _) if entry.value() != 0 => format!("{} bit", kind.name()),
            _ => kind.name().to_owned(),
        },
        availability: availability(entry),
        requirements: requirements(entry),
        operands: entry.operands().iter().map(operand).collect(),
    })
}

fn availability(entry: Entry) -> String {
    let kind = entry.kind();
    if let Some(set) = kind
        .set()
        .or((kind.category() == Category::ExtendedSet).then_some(kind))
    {
        return format!("Needs an import of {}", set.name());
    }
    let has_extension = !entry.extensions().is_empty();
    match (entry.min_version(), entry.max_version()) {
        (Some(first), Some(last)) => format!("Core from {first} to {last}, then removed"),
        (Some(first), None) if has_extension && first.minor > 0 => {
            format!("Core since {first}, or earlier with an extension")
        }
        (Some(first), None) => format!("Core since {first}"),
        (None, _) if has_extension || !entry.capabilities().is_empty() => {
            "Extension only".to_owned()
        }
        (None, _) => "Not in any core version".to_owned(),
    }
}

fn requirements(entry: Entry) -> Vec<Group> {
    let capabilities = entry
        .capabilities()
        .iter()
        .filter_map(|name| Kind::Capability.by_name(name));
    let capabilities: Vec<_> = capabilities.map(token::entry).collect();
    let extensions: Vec<_> = entry
        .extensions()
        .iter()
        .map(|name| token::extension(name))
        .collect();
    let capability_title = match (entry.kind(), capabilities.len()) {
        (Kind::Capability, _) => "Implies",
        (_, 1) => "Capability",
        _ => "Any capability of",
    };
    let extension_title = if extensions.len() == 1 {
        "Extension"
    } else {
        "Any extension of"
    };
    [
        (capability_title, capabilities),
        (extension_title, extensions),
    ]
    .into_iter()
    .filter(|(_, names)| !names.is_empty())
    .map(|(title, names)| {
        record!(Group {
            title: title.to_owned(),
            names
        })
    })
    .collect()
}

pub(crate) fn operand(operand: &spvlens_grammar::Operand) -> Operand {
    let quantifier = match operand.quantifier {
        Quantifier::One => "",
        Quantifier::Optional => "?",
        Quantifier::Any => "*",
    };
    record!(Operand {
        name: token::operand_name(operand).to_owned(),
        kind: token::table(operand.kind),
        quantifier: quantifier.to_owned(),
    })
}

/// `entries` come table by table.
fn by_kind(entries: impl Iterator<Item = Entry>, title: impl Fn(Kind) -> String) -> Vec<Group> {
    let entries: Vec<_> = entries.collect();
    let group = |same: &[Entry]| {
        let names = same.iter().copied().map(token::entry).collect();
        record!(Group {
            title: title(same[0].kind()),
            names
        })
    };
    entries
        .chunk_by(|a, b| a.kind() == b.kind())
        .map(group)
        .collect()
}
