//! A module as it is being typed.

use spvlens_container::Form;
use spvlens_diagnostic::Positions;
use spvlens_model::Model;
use spvlens_protocol::Diagnostic;
use spvlens_protocol::inspect::{CheckText, CheckedText};

use crate::highlight;

pub(crate) fn check_text(request: &CheckText) -> CheckedText {
    // The spans must count a byte order mark, which loading would drop. No form minds spaces.
    let text = match request.text.strip_prefix('\u{feff}') {
        Some(rest) => format!("   {rest}"),
        None => request.text.clone(),
    };
    let (mut loaded, positions) = (
        spvlens_container::load(text.as_bytes()),
        Positions::new(&request.text),
    );
    let mut found = [
        loaded.diagnostics.clone(),
        loaded.module_diagnostics_in(&text),
    ]
    .concat();
    found.sort_by_key(|diagnostic| diagnostic.location);
    let is_coloured = request.explain && loaded.form == Form::Assembly;
    CheckedText {
        summary: loaded
            .module
            .take()
            .map(|module| super::summary(&Model::new(module), &loaded)),
        highlights: if is_coloured {
            highlight::assembly(&text, &positions)
        } else {
            Vec::new()
        },
        diagnostics: found
            .iter()
            .map(|it| Diagnostic::in_text(it, &positions))
            .collect(),
    }
}
