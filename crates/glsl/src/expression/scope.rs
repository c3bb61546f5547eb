//! What is known of a name or of a subexpression.

use std::collections::BTreeMap;
use std::sync::Arc;

use spvlens_diagnostic::Span;
use spvlens_fold::{Undefined, Value};

use crate::{Constant, DataType, Glslang, glslang};

/// All that is known of a name or a subexpression. The default is an unknown variable.
#[derive(Clone, Debug, Default)]
pub(super) struct Evaluated {
    pub(super) ty: Option<DataType>,
    pub(super) constant: Option<Constant>,
    /// What glslang has for `constant`, as a wide value, if that can be told.
    pub(super) glslang: Option<Glslang<Constant>>,
    /// The first of glslang's bugs that this depends on.
    pub(super) glslang_bug: Option<&'static str>,
    /// The first undefined step that it depends on.
    pub(super) undefined: Option<Arc<(Undefined, Span)>>,
    /// For a vector, a bit for each component that does not depend on that step after all.
    pub(super) defined_components: u8,
}

impl Evaluated {
    /// A constant that glslang holds as `wide`.
    pub(super) fn known(value: Value, wide: Value) -> Self {
        Self {
            ty: Some(value.ty().into()),
            constant: Some(value.into()),
            glslang: Some(Glslang::Gives(wide.into())),
            ..Self::default()
        }
    }

    /// A constant that glslang holds too.
    pub(super) fn agreed(value: Value) -> Self {
        Self::known(value, glslang::widen(value))
    }

    pub(super) fn unknown(ty: Option<DataType>) -> Self {
        Self {
            ty,
            ..Self::default()
        }
    }

    /// The value, if this is a constant `bool`.
    pub(super) fn truth(&self) -> Option<bool> {
        let value = self.constant.as_ref()?.value()?;
        [false, true]
            .into_iter()
            .find(|&truth| value == truth.into())
    }

    pub(super) fn wide(&self) -> Option<&Constant> {
        self.glslang.as_ref()?.given::<()>().ok()
    }
}

/// The named constants that an expression may use.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    /// A name whose declaration has an error has no term.
    pub(super) names: BTreeMap<String, Option<Evaluated>>,
}

impl Constants {
    /// Gives `name` a value, in place of any that it had.
    pub fn define(&mut self, name: impl Into<String>, value: Value) {
        self.names
            .insert(name.into(), Some(Evaluated::agreed(value)));
    }

    /// Takes away any value of `name`.
    pub fn remove(&mut self, name: &str) {
        self.names.remove(name);
    }

    /// The value of `name`.
    pub fn get(&self, name: &str) -> Option<Value> {
        self.names.get(name)?.as_ref()?.constant.as_ref()?.value()
    }
}
