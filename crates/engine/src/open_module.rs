//! A module that requests refer to, with what has been worked out about it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use spvlens_model::Model;
use spvlens_needs::Requirements;
use spvlens_protocol::reflect::Specialization;
use spvlens_validate::{Options, Validation, validate};

use crate::needs::Assessment;

#[derive(Debug)]
pub(crate) struct OpenModule {
    pub(crate) model: Model,
    requirements: OnceLock<Requirements>,
    /// With the defaults of the specialization constants.
    assessment: OnceLock<Arc<Assessment>>,
    /// The latest, which the header, the problems and the requirements all ask for.
    validation: Mutex<Option<(Options, Arc<Validation>)>>,
}

impl OpenModule {
    pub(crate) fn new(model: Model) -> Self {
        Self {
            model,
            requirements: OnceLock::new(),
            assessment: OnceLock::new(),
            validation: Mutex::default(),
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
}
