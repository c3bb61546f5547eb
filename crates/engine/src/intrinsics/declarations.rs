//! A shader's declarations, each with its qualifiers and its SPIR-V.

use std::collections::BTreeSet;

use spvlens_diagnostic::Positions;
use spvlens_intrinsics::{self as core, Keyword, Line, Places, Shader, Site, Word};
use spvlens_protocol::intrinsics::{Declaration, Qualifier};
use spvlens_protocol::{Span, Style, Token};

use super::fields::{fields, selected};
use crate::token;

pub(super) fn all(
    shader: &Shader,
    places: &Places<'_>,
    positions: &Positions<'_>,
) -> Vec<Declaration> {
    // A macro may repeat a type in every declaration, and once is enough.
    let mut types = BTreeSet::new();
    let declaration = |declaration: &core::Declaration| {
        let own = &shader.qualifiers[declaration.qualifiers.clone()];
        let first = own.first()?;
        let mut qualifiers = Vec::new();
        for qualifier in own {
            let (keyword, fields) = (qualifier.keyword, fields(qualifier));
            let is_new = match keyword {
                Keyword::Type => {
                    let written = Vec::from_iter(fields.iter().map(|it| it.written.clone()));
                    types.insert((qualifier.pass, qualifier.condition.clone(), written))
                }
                // The instruction's own fields tell how each parameter is passed.
                Keyword::Literal | Keyword::ByReference => first.prototype.is_none(),
                _ => true,
            };
            qualifiers.extend(is_new.then(|| Qualifier {
                keyword: keyword.name().to_owned(),
                fields,
            }));
        }
        let remark = match own.iter().find(|it| it.is_dropped) {
            Some(lost) if lost.keyword.is_mode() => Some("glslang keeps only a later use of this execution mode."),
            Some(_) => Some("glslang drops a decoration here."),
            None => (first.has_main && first.prototype.is_some() && !first.is_reached).then_some(
                "It is never called from `main`, so the module gets only its capabilities and extensions.",
            ),
        };
        let place = places.of(first.span);
        let subjects = own
            .iter()
            .filter(|it| it.site != Site::Parameter)
            .chain([first]);
        (!qualifiers.is_empty()).then(|| Declaration {
            subject: subjects.filter_map(|it| it.subject.clone()).next(),
            file: place.file.map(str::to_owned),
            line: place.line as u32,
            span: Span::of(place.span, positions),
            pass: first.pass,
            condition: first.condition.clone(),
            qualifiers,
            spirv: declaration
                .spirv
                .iter()
                .map(|it| line(it, places))
                .collect(),
            decorate_string: declaration.decorate_string.clone(),
            remark: remark.map(str::to_owned),
        })
    };
    shader.declarations.iter().filter_map(declaration).collect()
}

fn line(line: &Line, places: &Places<'_>) -> Vec<Token> {
    let mut tokens = Vec::new();
    for word in &line.words {
        tokens.extend((!tokens.is_empty()).then(|| token::plain(" ")));
        match word {
            Word::Entries(parts) => tokens.extend(selected(parts, "|", |value| value.to_string())),
            Word::Id(name) => tokens.push(token::styled(&format!("%{name}"), Style::Id)),
            Word::Number(digits) => tokens.push(token::styled(digits, Style::Number)),
            Word::String(text) => {
                let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
                tokens.push(token::styled(&format!("\"{escaped}\""), Style::String));
            }
            Word::Parameter(name) => {
                tokens.push(token::styled(&format!("<{name}>"), Style::Number))
            }
            _ => tokens.push(token::plain("=")),
        }
    }
    if let Some(place) = line.call.map(|span| places.of(span)) {
        let file = place
            .file
            .map(|name| format!(" of {name}"))
            .unwrap_or_default();
        tokens.push(token::styled(
            &format!(" ; the call in line {}{file}", place.line),
            Style::Comment,
        ));
    }
    tokens
}
