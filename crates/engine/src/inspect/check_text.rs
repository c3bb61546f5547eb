//! A module as it is being typed.

use spvlens_container::{Form, Loaded};
use spvlens_diagnostic::Positions;
use spvlens_model::Model;
use spvlens_protocol::inspect::{CheckText, CheckedText};
use spvlens_protocol::{Diagnostic, Highlight};

use crate::highlight;

pub(crate) fn check_text(request: &CheckText) -> CheckedText {
    let mut typed = TypedText::load(&request.text, |text| spvlens_container::load(text));
    let mut found = typed.loaded.diagnostics.clone();
    found.extend(typed.loaded.module_diagnostics_in(&typed.text));
    let model = typed.loaded.module.take().map(Model::new);
    CheckedText {
        summary: model.map(|it| super::summary(&it, &typed.loaded)),
        highlights: typed.highlights(request.explain),
        diagnostics: typed.placed(&found),
    }
}

/// The text of an editor, and what it loads as.
pub(crate) struct TypedText<'t> {
    /// What was loaded. Each byte is where it is in the editor.
    pub(crate) text: String,
    pub(crate) positions: Positions<'t>,
    pub(crate) loaded: Loaded,
}

impl<'t> TypedText<'t> {
    pub(crate) fn load(typed: &'t str, load: fn(&[u8]) -> Loaded) -> Self {
        // The spans must count a byte order mark, which loading would drop. No form minds spaces.
        let text = match typed.strip_prefix('\u{feff}') {
            Some(rest) => format!("   {rest}"),
            None => typed.to_owned(),
        };
        Self {
            loaded: load(text.as_bytes()),
            positions: Positions::new(typed),
            text,
        }
    }

    pub(crate) fn highlights(&self, are_wanted: bool) -> Vec<Highlight> {
        match are_wanted && self.loaded.form == Form::Assembly {
            true => highlight::assembly(&self.text, &self.positions),
            false => Vec::new(),
        }
    }

    /// In the order of the text.
    pub(crate) fn placed(&self, found: &[spvlens_diagnostic::Diagnostic]) -> Vec<Diagnostic> {
        let mut found = Vec::from_iter(found);
        found.sort_by_key(|it| it.location);
        let in_text = |it| Diagnostic::in_text(it, &self.positions);
        found.into_iter().map(in_text).collect()
    }
}
