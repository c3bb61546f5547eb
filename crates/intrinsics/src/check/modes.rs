//! Execution modes that an instruction needs, and those that meet another: a twin in the text, or one
//! that glslang writes itself.

use std::collections::BTreeMap;

use spvlens_diagnostic::{Diagnostic, Severity};
use spvlens_grammar::enumerants::ExecutionMode;
use spvlens_grammar::{Entry, Kind, Opcode};

use super::Context;
use crate::Qualifier;
use crate::report::{Report, list};

/// The modes that glslang gives every shader of their stage, and what to write instead.
const ALWAYS_EMITTED: [(ExecutionMode, &str); 2] = [
    (
        ExecutionMode::LocalSize,
        "use `layout(local_size_x = …) in;`",
    ),
    (ExecutionMode::OriginUpperLeft, "leave it out"),
];

/// `SPV_EXT_fragment_shader_interlock` lets an entry point reach its instructions only if that has one
/// of its modes. Reports the first that `main` leads to without.
pub(super) fn check_interlock(
    qualifiers: &[Qualifier],
    context: &Context<'_>,
    report: &mut Report,
) {
    let is_interlock = |entry| Opcode::of(entry).is_some_and(|it| !it.needed_modes().is_empty());
    let is_mode = |&entry: &Entry| {
        ExecutionMode::of(entry).is_some_and(|it| ExecutionMode::INTERLOCKS.contains(&it))
    };
    let needing = qualifiers.iter().find_map(|qualifier| {
        let (entry, span) = qualifier.number.as_ref()?.located()?;
        let is_used = qualifier.is_reached && qualifier.is_well_formed && !qualifier.is_doubtful;
        (is_used && is_interlock(entry)).then_some((qualifier, entry, span))
    });
    let Some((qualifier, entry, span)) = needing else {
        return;
    };
    // GLSL's own layout qualifiers, such as `pixel_interlock_ordered`, give the modes too.
    if qualifiers
        .iter()
        .filter_map(Qualifier::entry)
        .any(|it| is_mode(&it))
        || context
            .tokens
            .iter()
            .any(|it| it.text.contains("_interlock_"))
    {
        return;
    }
    let modes = Kind::ExecutionMode.entries().filter(is_mode);
    let modes = modes.map(|it| format!("`{}` ({})", it.name(), it.value()));
    let message = format!(
        "`{}` needs an interlock execution mode, and no qualifier declares one: {}",
        entry.name(),
        list(modes.collect(), "or")
    );
    let is_sure =
        context.is_plain_glsl && qualifier.is_surely_reached && !qualifier.calls.is_empty();
    report.push(Diagnostic::new(
        Severity::error_if(is_sure),
        "missing-mode",
        message,
        span,
    ));
}

pub(super) fn check(qualifiers: &mut [Qualifier], report: &mut Report) {
    let mut last_ones = BTreeMap::new();
    for qualifier in qualifiers
        .iter_mut()
        .rev()
        .filter(|it| it.keyword.is_mode() && it.is_well_formed)
    {
        let Some(entry) = qualifier.entry() else {
            continue;
        };
        let arguments = Vec::from_iter(
            qualifier
                .operands
                .given
                .iter()
                .map(|it| it.written.text.clone()),
        );
        let key = (qualifier.keyword, entry.value());
        qualifier.is_dropped = last_ones.contains_key(&key);
        let (name, last) = (
            entry.name(),
            last_ones.entry(key).or_insert_with(|| arguments.clone()),
        );
        if *last != arguments {
            let message = format!(
                "`{name}` is given again later, and glslang keeps only the last, so this one is lost"
            );
            report.push(Diagnostic::warning(
                "repeated-mode",
                message,
                qualifier.span,
            ));
        } else if let Some((_, advice)) = ALWAYS_EMITTED
            .iter()
            .find(|it| Some(it.0) == ExecutionMode::of(entry))
        {
            let message = format!(
                "glslang emits `{name}` itself, and an entry point may have it only once; {advice}"
            );
            report.push(Diagnostic::warning("also-emitted", message, qualifier.span));
        }
    }
}
