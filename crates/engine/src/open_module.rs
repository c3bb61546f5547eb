//! A module that requests refer to, with what has been worked out about it.

use std::sync::OnceLock;

use spvlens_model::Model;
use spvlens_needs::Requirements;

#[derive(Debug)]
pub(crate) struct OpenModule {
    pub(crate) model: Model,
    requirements: OnceLock<Requirements>,
}

impl OpenModule {
    pub(crate) fn new(model: Model) -> Self {
        Self {
            model,
            requirements: OnceLock::new(),
        }
    }

    pub(crate) fn requirements(&self) -> &Requirements {
        self.requirements
            .get_or_init(|| Requirements::of(&self.model))
    }
}
