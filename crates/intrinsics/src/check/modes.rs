//! Execution modes that meet another: a twin in the text, or one that glslang writes itself.

use std::collections::BTreeMap;

use spvlens_diagnostic::Diagnostic;

use crate::Qualifier;
use crate::report::Report;

/// The modes that glslang gives every shader of their stage, and what to write instead.
const ALWAYS_EMITTED: [(&str, &str); 2] = [
    ("LocalSize", "use `layout(local_size_x = …) in;`"),
    ("OriginUpperLeft", "leave it out"),
];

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
        } else if let Some((_, advice)) = ALWAYS_EMITTED.iter().find(|(mode, _)| *mode == name) {
            let message = format!(
                "glslang emits `{name}` itself, and an entry point may have it only once; {advice}"
            );
            report.push(Diagnostic::warning("also-emitted", message, qualifier.span));
        }
    }
}
