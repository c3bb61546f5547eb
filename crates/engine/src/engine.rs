//! What the engine keeps between requests.

use std::collections::BTreeMap;

use spvlens_container::Loaded;
use spvlens_mangle::{BuiltinsLoader, LazyCatalogue};
use spvlens_model::Model;
use spvlens_module::Contents;
use spvlens_protocol::inspect::{Closed, Opened};
use spvlens_protocol::mangle::{Builtins, FindBuiltins, Translate, Translation};
use spvlens_protocol::{Refusal, RefusalCode};

use crate::needs::Project;
use crate::open_module::OpenModule;
use crate::{compare, inspect, mangle};

/// Answers requests, and keeps the modules that they open.
#[derive(Debug)]
pub struct Engine {
    modules: BTreeMap<u32, OpenModule>,
    pub(crate) comparison: Option<compare::Latest>,
    pub(crate) project: Project,
    pub(crate) builtins: LazyCatalogue,
}

impl Default for Engine {
    /// An engine that carries the catalogue of OpenCL C's built-ins.
    fn default() -> Self {
        Self::with_builtins(|| Ok(spvlens_mangle::Catalogue::SOURCE.into()))
    }
}

impl Engine {
    /// An engine that gets the catalogue of OpenCL C's built-ins from `load` when it first needs it.
    /// A program that makes no other does not carry the catalogue.
    pub fn with_builtins(load: BuiltinsLoader) -> Self {
        Self {
            modules: BTreeMap::new(),
            comparison: None,
            project: Project::default(),
            builtins: LazyCatalogue::new(load),
        }
    }

    /// Mangles a prototype, or demangles a symbol or all those in a text.
    ///
    /// # Errors
    ///
    /// If there is no such dialect or switch.
    pub fn translate(&self, request: &Translate) -> Result<Translation, Refusal> {
        mangle::translate(request, &self.builtins)
    }

    /// Searches OpenCL C's built-in functions.
    ///
    /// # Errors
    ///
    /// If there is no such dialect, or the catalogue cannot be loaded.
    pub fn find_builtins(&self, request: &FindBuiltins) -> Result<Builtins, Refusal> {
        mangle::find_builtins(request, &self.builtins)
    }

    pub(crate) fn open<'a>(
        &mut self,
        number: u32,
        file: Contents<'a>,
        load: fn(Contents<'a>) -> Loaded,
    ) -> Opened {
        self.remove(number);
        let (model, opened) = inspect::open(load(file));
        self.modules
            .extend(model.map(|it| (number, OpenModule::new(it))));
        opened
    }

    pub(crate) fn close(&mut self, number: u32) -> Closed {
        self.remove(number);
        Closed {
            modules: self.modules.len() as u32,
        }
    }

    fn remove(&mut self, number: u32) {
        self.modules.remove(&number);
        self.comparison.take_if(|it| it.involves(number));
    }

    pub(crate) fn model(&self, number: u32) -> Result<&Model, Refusal> {
        self.module(number).map(|it| &it.model)
    }

    pub(crate) fn module(&self, number: u32) -> Result<&OpenModule, Refusal> {
        self.modules.get(&number).ok_or_else(|| {
            RefusalCode::ModuleNotOpen.because(format!("module {number} is not open"))
        })
    }
}
