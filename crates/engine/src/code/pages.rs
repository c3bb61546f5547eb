//! The decompiler of an open module and its latest pages, which last from one request to the next.

use std::sync::Arc;

use spvlens_decompile::{Code, Decompiler};
use spvlens_model::Model;
use spvlens_protocol::code::Options;
use spvlens_protocol::{Refusal, RefusalCode};

use super::core_options;
use crate::open_module::OpenModule;

#[derive(Debug, Default)]
pub(crate) struct Cache(Option<Pages>);

#[derive(Debug)]
pub(super) struct Pages {
    /// As they were asked for.
    options: Options,
    /// The entry point of those, if the module has it.
    pub(super) entry: Option<String>,
    pub(super) decompiler: Decompiler,
    /// A search goes through all pages, and must not push out the one that is being read.
    shown: Option<Page>,
    searched: Option<Page>,
}

type Page = (usize, Arc<Code>);

impl Cache {
    pub(super) fn pages(
        &mut self,
        module: &OpenModule,
        options: &Options,
    ) -> Result<&mut Pages, Refusal> {
        let kept = self.0.take().filter(|it| it.options == *options);
        let pages = kept.map_or_else(|| Pages::new(module, options, false), Ok);
        Ok(self.0.insert(pages?))
    }
}

/// All pages as one, which is not kept.
pub(crate) fn whole_with_tokens(module: &OpenModule, ignore_names: bool) -> Result<Code, Refusal> {
    let pages = Pages::new(module, &Options::default(), ignore_names)?;
    Ok(pages.decompiler.whole_with_tokens(&module.model))
}

impl Pages {
    fn new(module: &OpenModule, options: &Options, ignore_names: bool) -> Result<Self, Refusal> {
        let refusal = |why| RefusalCode::UnknownName.because(why);
        let model = &module.model;
        let mut core = core_options(options, model.module().form_error().is_some());
        core.ignore_names = ignore_names;
        let mut decompiler = Decompiler::new(model, &core)
            .or_else(|_| {
                core.entry = None;
                Decompiler::new(model, &core)
            })
            .map_err(refusal)?;
        // One page of several is for reading only in any case, and validating would hold up the listing.
        if decompiler.page_count() == 1 && !core.is_invalid && module.first_error().is_some() {
            core.is_invalid = true;
            decompiler = Decompiler::new(model, &core).map_err(refusal)?;
        }
        Ok(Self {
            options: options.clone(),
            entry: core.entry,
            decompiler,
            shown: None,
            searched: None,
        })
    }

    /// The page of that number, or else the last.
    pub(super) fn nearest(&self, page: u32) -> usize {
        (page as usize).min(self.decompiler.page_count().saturating_sub(1))
    }

    pub(super) fn shown(&mut self, model: &Model, page: usize) -> Arc<Code> {
        let code = self.code(model, page);
        self.shown = Some((page, code.clone()));
        code
    }

    pub(super) fn searched(&mut self, model: &Model, page: usize) -> Arc<Code> {
        let code = self.code(model, page);
        self.searched = Some((page, code.clone()));
        code
    }

    fn code(&self, model: &Model, page: usize) -> Arc<Code> {
        let mut kept = self.shown.iter().chain(&self.searched);
        match kept.find(|it| it.0 == page) {
            Some((_, code)) => code.clone(),
            None => self.decompiler.page(model, page).into(),
        }
    }
}
