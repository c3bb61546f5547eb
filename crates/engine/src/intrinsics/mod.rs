//! The qualifiers of `GL_EXT_spirv_intrinsics`: a shader's explained, and new ones written.

mod declarations;
mod declare;
mod fields;
mod requirement;

use std::collections::BTreeSet;

use spvlens_diagnostic::{self as diagnostic, Positions};
use spvlens_grammar::Version;
use spvlens_intrinsics::{self as core, Include, Need, Options, Places, Shader, Stage};
use spvlens_protocol::intrinsics::{Check, Checked, Hint, Origin};
use spvlens_protocol::{Diagnostic, Span};

pub use self::declare::declare;
use self::requirement::requirement;
use crate::{highlight, reference};

/// Explains and checks the qualifiers in a shader, or in a piece of one.
pub fn check(request: &Check) -> Checked {
    let (text, explain) = (&request.text, request.explain);
    let (options, mut diagnostics) = options(request);
    let mut shader = core::analyse(text, &options);
    diagnostics.append(&mut shader.diagnostics);

    let positions = Positions::new(text);
    let places = Places::new(text, &options.environment.includes, &shader.inclusions);
    let need = |need: &Need| {
        let (origin, span) = match need.origin {
            core::Origin::Declared(span) => (Origin::Declared, Some(span)),
            core::Origin::Missing(span) => (Origin::Missing, Some(span)),
            _ => (Origin::Stage, None),
        };
        let mut requirement = requirement(&need.requirement);
        if !need.properties.is_empty() {
            requirement.vulkan = vec![reference::with_properties(&need.properties)];
        }
        (requirement.origin, requirement.span) = (
            origin,
            span.map(|it| Span::of(places.of(it).span, &positions)),
        );
        (requirement.pass, requirement.condition) = (need.pass, need.condition.clone());
        requirement
    };
    Checked {
        names: shader.names.iter().map(|&name| name.to_owned()).collect(),
        declarations: declarations::all(&shader, &places, &positions),
        requirements: shader.needs.iter().map(need).collect(),
        missing_includes: shader.missing_includes.clone(),
        highlights: if explain {
            highlight::glsl(text, &positions)
        } else {
            Vec::new()
        },
        hints: if explain {
            hints(&shader, text, &positions)
        } else {
            Vec::new()
        },
        diagnostics: diagnostics
            .iter()
            .map(|it| Diagnostic::in_text(it, &positions))
            .collect(),
    }
}

/// A setting that names nothing is reported, and the default is taken.
fn options(request: &Check) -> (Options, Vec<diagnostic::Diagnostic>) {
    let mut options = Options::default();
    let of_file = || request.file_name.as_deref().and_then(Stage::of_file);
    let stage = request.stage.as_deref().and_then(Stage::with_suffix);
    options.environment.stage = stage.or_else(of_file);
    options.file_name.clone_from(&request.file_name);
    options.environment.defines.clone_from(&request.defines);
    let includes = request.includes.iter().map(|it| Include {
        name: it.name.clone(),
        text: it.text.clone(),
    });
    options.environment.includes = includes.collect();
    options.target = Version::all().find(|version| Some(version.to_string()) == request.target);

    let settings = [
        ("stage", &request.stage, stage.is_some(), "frag"),
        ("target", &request.target, options.target.is_some(), "1.3"),
    ];
    let error = |(what, name, is_known, example): (&str, &Option<String>, bool, &str)| {
        let name = name.as_ref().filter(|_| !is_known)?;
        let message = format!("there is no {what} `{name:.40}`; expected one such as `{example}`");
        Some(diagnostic::Diagnostic::error(
            "bad-setting",
            message,
            diagnostic::Span::default(),
        ))
    };
    (options, settings.into_iter().filter_map(error).collect())
}

/// The name of each number, once for each place: a macro's use has those of its body.
fn hints(shader: &Shader, text: &str, positions: &Positions<'_>) -> Vec<Hint> {
    let mut named = Vec::new();
    let shown = text.len().min(spvlens_protocol::MAX_HIGHLIGHTED_BYTES);
    for qualifier in &shader.qualifiers {
        let numbers = qualifier.capabilities.iter().chain(&qualifier.number);
        named.extend(numbers.filter_map(|it| Some((it.written.span, it.entry?.name().to_owned()))));
        let calls = qualifier.calls.iter().filter(|it| it.span.start <= shown);
        let calls = calls.map(|call| qualifier.operands_of(call));
        for operands in [qualifier.operands.clone()].into_iter().chain(calls) {
            for operand in operands.given {
                let names = Vec::from_iter(operand.meaning.iter().flatten().map(|it| it.name()));
                named.push((operand.written.span, names.join("|")));
            }
        }
    }
    let mut seen = BTreeSet::new();
    named.retain(|(span, name)| {
        span.end <= shown && !name.is_empty() && seen.insert((*span, name.clone()))
    });
    let hint = |(span, text)| Hint {
        span: Span::of(span, positions),
        text,
    };
    named.into_iter().map(hint).collect()
}
