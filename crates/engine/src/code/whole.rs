//! The whole text, for a file or a compiler.

use spvlens_container::load_with_names;
use spvlens_decompile::Decompiler;
use spvlens_diagnostic::{self as core, Location};
use spvlens_model::Model;
use spvlens_module::Contents;
use spvlens_protocol::code::{Decompiled, Options};
use spvlens_protocol::{Diagnostic, Severity};

use super::core_options;
use crate::inspect;
use crate::open_module::OpenModule;

/// The GLSL of a file in any form, and the text that the diagnostics with a line are about.
pub fn decompile_file<'a>(
    file: impl Into<Contents<'a>>,
    options: &Options,
) -> (Decompiled, String) {
    let mut loaded = load_with_names(file);
    let diagnostics = inspect::diagnostics(&loaded);
    let decompiled = match loaded.module.take() {
        Some(module) => write(&OpenModule::new(Model::new(module)), options, diagnostics),
        None => Decompiled {
            text: String::new(),
            reading_only: None,
            diagnostics,
        },
    };
    (decompiled, loaded.text)
}

/// Opening the module has reported its damage.
pub(crate) fn decompile(module: &OpenModule, options: &Options) -> Decompiled {
    write(module, options, Vec::new())
}

fn write(module: &OpenModule, options: &Options, mut diagnostics: Vec<Diagnostic>) -> Decompiled {
    let model = &module.model;
    let is_damaged = model.module().form_error().is_some()
        || diagnostics.iter().any(|it| it.severity == Severity::Error);
    let error = (!is_damaged).then(|| module.first_error()).flatten();
    let core = core_options(options, is_damaged || error.is_some());
    let (text, reading_only) = match Decompiler::new(model, &core) {
        Ok(decompiler) => {
            diagnostics.extend(error.map(invalid));
            let code = decompiler.whole(model);
            (code.text, code.reading_only)
        }
        Err(message) => {
            let error = core::Diagnostic::error("unknown-entry-point", message, Location::Byte(0));
            diagnostics.push(Diagnostic::in_binary(&error));
            (String::new(), None)
        }
    };
    Decompiled {
        text,
        reading_only,
        diagnostics,
    }
}

/// The text is whole all the same, so this is no error.
fn invalid(error: &spvlens_validate::Finding) -> Diagnostic {
    let message = format!(
        "the module is invalid, so the text is for reading only: {}",
        error.message
    );
    let place = Location::Byte(error.offset);
    Diagnostic::in_binary(&core::Diagnostic::warning("invalid-module", message, place))
}
