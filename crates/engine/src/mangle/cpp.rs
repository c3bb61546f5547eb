//! A C++ symbol in parts, and what kind of thing it names.

use spvlens_diagnostic::{self as core, Positions};
use spvlens_mangle::{CppKind, CppPart, CppRole, CppSlot, CppSymbol, Dialect, Mangled, Subject};
use spvlens_protocol::Span;
use spvlens_protocol::mangle::{Explanation, Part, Piece, Slot, Spelling};
use spvlens_protocol::reference::Group;

use super::{friendly, runs};
use crate::limits::MAX_EXPLAINED_SYMBOL_BYTES;
use crate::reference::sentence;

pub(super) fn explanation(
    positions: &Positions<'_>,
    subject: &Subject<'_>,
    cpp: &CppSymbol,
) -> Explanation {
    let symbol = subject.spelling.unwrap_or_default();
    let anatomy = (symbol.len() <= MAX_EXPLAINED_SYMBOL_BYTES).then(|| cpp.anatomy());
    let (parts, slots) = anatomy.map(|it| (it.parts, it.slots)).unwrap_or_default();
    let part = |part: CppPart| {
        let place = match (subject.symbol, part.role) {
            (_, CppRole::Prefix | CppRole::Suffix) => None,
            (Some(whole), _) => Some(core::Span::new(
                whole.start + part.span.start,
                whole.start + part.span.end,
            )),
            (None, CppRole::Parameter(index)) => subject.parameter(index),
            (None, _) => subject.name,
        };
        let (role, before) = match part.role {
            CppRole::Prefix | CppRole::Suffix => (String::new(), ""),
            CppRole::Name => ("name".to_owned(), ""),
            CppRole::Result => ("return type".to_owned(), ""),
            CppRole::NoParameters => ("no parameters".to_owned(), runs::separator(0)),
            CppRole::Parameter(index) => {
                (format!("parameter {}", index + 1), runs::separator(index))
            }
        };
        Part {
            role,
            meaning: part.text,
            before: before.to_owned(),
            span: place.map(|it| Span::of(it, positions)),
            pieces: vec![Piece {
                code: symbol[part.span.range()].to_owned(),
                offset: part.span.start as u32,
                meaning: part.meaning,
                refers_to: None,
                is_unread: false,
            }],
        }
    };
    let slot = |slot: CppSlot| Slot {
        reference: slot.reference,
        code: String::new(),
        offset: 0,
        meaning: slot.text,
        uses: slot.uses as u32,
    };
    let mut facts = subject.friendly_name().map_or(Vec::new(), friendly::facts);
    facts.extend(linking(cpp, !facts.is_empty()));
    Explanation {
        is_cpp: true,
        parts: parts.into_iter().map(part).collect(),
        slots: slots.into_iter().map(slot).collect(),
        spellings: Vec::new(),
        switches: Vec::new(),
        facts,
        builtin: None,
    }
}

/// What it takes for such a symbol to be defined.
fn linking(cpp: &CppSymbol, is_instruction: bool) -> Option<Group> {
    let (title, text) = match cpp.kind() {
        CppKind::Kernel => (
            "Kernel",
            "SYCL names a kernel after a type: the kernel's name class or, if it has none, its lambda. The host finds the kernel by this symbol, so both compilers must see the same type. In host code, the symbol is the type's name for `typeid`.",
        ),
        _ if cpp.is_internal() => (
            "Linking",
            "It is `static` or involves an anonymous namespace, so no other file can link to it.",
        ),
        _ if is_instruction => (
            "Linking",
            "A translator to SPIR-V replaces the call, so no definition is needed. Any other target needs a library with exactly this symbol.",
        ),
        CppKind::TemplateInstance => (
            "Linking",
            "An instance of a template is defined only where its body is visible at a use, or where it is instantiated explicitly.",
        ),
        CppKind::Function => (
            "Linking",
            "Every name and type here must be the same in the definition. In SYCL, a function in another file is compiled for the device only if it is `SYCL_EXTERNAL`.",
        ),
        CppKind::Variable => ("Variable", "The symbol does not record its type."),
        CppKind::Special => return None,
    };
    Some(Group {
        title: title.to_owned(),
        lines: vec![sentence(text)],
        ..Group::default()
    })
}

/// The symbol of a prototype in C++, in each dialect that has C++.
pub(super) fn spellings(mangled: &Mangled) -> Vec<Spelling> {
    let spelling = |(dialect, symbol): &(Dialect, Result<String, String>)| {
        let is_chosen = *dialect == mangled.dialect;
        let (title, rule) = match dialect.plain() {
            Dialect::SYCL => (
                dialect.title(),
                "a generic pointer has no address space, and a private one `U3AS0`",
            ),
            _ => (
                "clang, C++ for OpenCL",
                "a generic pointer has `U3AS4`, and a private one no address space",
            ),
        };
        Spelling {
            dialect: dialect.plain().to_string(),
            title: title.to_owned(),
            symbol: runs::marked(symbol.as_deref().unwrap_or_default(), []),
            remark: match symbol {
                Err(cause) => cause.clone(),
                Ok(_) if is_chosen => String::new(),
                Ok(own) if Some(own) == mangled.symbol.as_ref() => "the same".to_owned(),
                Ok(_) => rule.to_owned(),
            },
            is_chosen,
        }
    };
    mangled.cpp_symbols.iter().map(spelling).collect()
}
