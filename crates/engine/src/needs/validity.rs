//! Whether a module is valid for the version that its plan is for, with the plan's features.

use spvlens_diagnostic::{Location, Severity};
use spvlens_module::InstructionIndex;
use spvlens_protocol::Diagnostic;
use spvlens_protocol::validate::Environment;

use crate::limits::MAX_NEEDS_ERRORS;
use crate::open_module::OpenModule;
use crate::validate::{Target, verdict};

/// What a report of requirements keeps of a validation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Validity {
    pub(crate) valid: Option<bool>,
    /// None if it was not validated.
    pub(crate) environment: Option<Environment>,
    pub(crate) error_count: u32,
    /// Why `valid` is none.
    pub(crate) cannot_tell: Option<String>,
    /// The first errors, but for those that reading the module or finding its needs has reported.
    pub(crate) errors: Vec<Diagnostic>,
    /// The message and the instruction of the first of all.
    pub(crate) first_error: Option<(String, Option<InstructionIndex>)>,
}

impl Validity {
    /// That of a file which holds no whole module.
    pub(crate) fn without_module() -> Self {
        Self {
            valid: Some(false),
            ..Self::default()
        }
    }

    pub(crate) fn of(module: &OpenModule, target: &Target) -> Self {
        if module.model.module().form_error().is_some() {
            return Self::without_module();
        }
        let validation = module.validation(&target.options);
        let is_error = |it: &&spvlens_validate::Finding| it.severity == Severity::Error;
        let errors = || validation.findings.iter().filter(is_error);
        let read = module.model.module().diagnostics();
        let reported = Vec::from_iter(read.iter().chain(&module.requirements().diagnostics));
        let is_new = |finding: &&spvlens_validate::Finding| {
            let mut errors = reported.iter().filter(|it| it.is_error());
            errors.all(|it| it.code != finding.code)
        };
        let diagnostic = |it: &spvlens_validate::Finding| {
            let place = Location::Byte(it.offset);
            let error = spvlens_diagnostic::Diagnostic::error(it.code, &*it.message, place);
            Diagnostic {
                row: it.instruction.map(|it| it.0),
                ..Diagnostic::in_binary(&error)
            }
        };
        let (valid, cannot_tell) = verdict(&validation.verdict);
        let listed = errors().filter(is_new).take(MAX_NEEDS_ERRORS);
        Self {
            valid,
            environment: Some(target.environment()),
            error_count: validation.error_count,
            cannot_tell,
            errors: listed.map(diagnostic).collect(),
            first_error: errors()
                .next()
                .map(|it| (it.message.clone(), it.instruction)),
        }
    }

    /// Why no device may be given the module.
    pub(crate) fn invalid(&self) -> Option<String> {
        let (environment, (first, _)) = (self.environment.as_ref()?, self.first_error.as_ref()?);
        let others = match self.error_count {
            0 | 1 => String::new(),
            count => format!(" (the first of {count} errors)"),
        };
        Some(format!(
            "invalid for {}: {first}{others}",
            environment.title
        ))
    }
}
