//! A module that requests refer to, with what has been worked out about it.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use spvlens_diagnostic::Severity;
use spvlens_model::Model;
use spvlens_needs::Requirements;
use spvlens_protocol::reflect::Specialization;
use spvlens_validate::{Finding, Options, Validation, validate};

use crate::code;
use crate::needs::Assessment;
use crate::validate::lenient_options;

#[derive(Debug)]
pub(crate) struct OpenModule {
    pub(crate) model: Model,
    requirements: OnceLock<Requirements>,
    /// With the defaults of the specialization constants.
    assessment: OnceLock<Arc<Assessment>>,
    /// The latest, which the header, the problems and the requirements all ask for.
    validation: Mutex<Option<(Options, Arc<Validation>)>>,
    first_error: OnceLock<Option<Finding>>,
    code: Mutex<code::Cache>,
}

impl OpenModule {
    pub(crate) fn new(model: Model) -> Self {
        Self {
            model,
            requirements: OnceLock::new(),
            assessment: OnceLock::new(),
            validation: Mutex::default(),
            first_error: OnceLock::new(),
            code: Mutex::default(),
        }
    }

    pub(crate) fn requirements(&self) -> &Requirements {
        self.requirements
            .get_or_init(|| Requirements::of(&self.model))
    }

    pub(crate) fn assessment(&self, spec: &[Specialization]) -> Arc<Assessment> {
        let assess = || Arc::new(Assessment::of(&self.model, self.requirements(), spec, &[]));
        if spec.is_empty() {
            self.assessment.get_or_init(assess).clone()
        } else {
            assess()
        }
    }

    pub(crate) fn validation(&self, options: &Options) -> Arc<Validation> {
        let mut latest = self
            .validation
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|it| it.0 != *options);
        let (_, validation) = latest.get_or_insert_with(|| {
            let validation = validate(&self.model, self.requirements(), options);
            (options.clone(), validation.into())
        });
        validation.clone()
    }

    /// The first reason for which no device takes the module, whatever its features.
    pub(crate) fn first_error(&self) -> Option<&Finding> {
        let find = || {
            let options = lenient_options(&self.model);
            let validation = validate(&self.model, self.requirements(), &options);
            let mut findings = validation.findings.into_iter();
            findings.find(|it| it.severity == Severity::Error)
        };
        self.first_error.get_or_init(find).as_ref()
    }

    pub(crate) fn code(&self) -> MutexGuard<'_, code::Cache> {
        self.code.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
