//! Owns open modules and answers requests, by asking one core crate and shaping its result for
//! display.
//!
//! The page's worker, the JavaScript exports and the command all come through here. This crate
//! knows nothing of files, JavaScript or terminals.
//!
//! ```
//! use spvlens_engine::Engine;
//! use spvlens_protocol::{Ask, reference::Search};
//!
//! let request = Search { term: "Capability:11".to_owned(), limit: None };
//! let reply = Engine::default().answer(&request.into(), &[]).unwrap();
//! assert_eq!(Search::answer(reply).unwrap().matches[0].name, "Int64");
//! ```

mod export;
mod fold;
mod highlight;
mod inspect;
mod intrinsics;
mod limits;
mod mangle;
mod needs;
mod parts;
mod paste;
mod reference;
mod reflect;
mod share;
mod size_limit;
mod token;

use std::collections::BTreeMap;

use spvlens_analysis::Analysis;
use spvlens_container::Loaded;
use spvlens_mangle::{BuiltinsLoader, LazyCatalogue};
use spvlens_module::Module;
use spvlens_protocol::inspect::{Closed, Opened};
use spvlens_protocol::mangle::{Builtins, FindBuiltins, Translate, Translation};
use spvlens_protocol::{Diagnostic, Refusal, RefusalCode, Reply, Request};

pub use export::{export, grammar_text};
pub use fold::{export_operations, find_operations, fold};
pub use inspect::{Assembly, Disassembly};
pub use intrinsics::{check, declare};
pub use mangle::{HeaderMangler, LineDiagnostics, TextFilter, dialects};
pub use needs::{Devices, Project, ProjectFile, needs_of, needs_of_unreadable};
pub use parts::{Answerer, Part};
pub use reference::{browse, search};
pub use reflect::Interface;
pub use size_limit::SizeLimit;
pub use spvlens_analysis::HostStructs;
pub use spvlens_container::text_reader;
pub use spvlens_module::{Contents, TextOptions, target_environments};

/// Answers requests, and keeps the modules that they open.
#[derive(Debug)]
pub struct Engine {
    modules: BTreeMap<u32, Analysis>,
    project: Project,
    builtins: LazyCatalogue,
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

    /// The reply to `request`. `bytes` are the file that comes with it, if it takes one.
    ///
    /// # Errors
    ///
    /// Those that [`RefusalCode`] lists.
    pub fn answer(&mut self, request: &Request, bytes: &[u8]) -> Result<Reply, Refusal> {
        Part::of(request, bytes).answerer()(self, request, bytes.into())
    }

    fn open<'a>(
        &mut self,
        number: u32,
        file: Contents<'a>,
        load: fn(Contents<'a>) -> Loaded,
    ) -> Opened {
        self.modules.remove(&number);
        let (analysis, opened) = inspect::open(load(file));
        self.modules
            .extend(analysis.map(|analysis| (number, analysis)));
        opened
    }

    fn close(&mut self, number: u32) -> Closed {
        self.modules.remove(&number);
        Closed {
            modules: self.modules.len() as u32,
        }
    }

    fn module(&self, number: u32) -> Result<&Analysis, Refusal> {
        self.modules.get(&number).ok_or_else(|| {
            RefusalCode::ModuleNotOpen.because(format!("module {number} is not open"))
        })
    }
}

/// The largest file that can be opened, in bytes.
pub const MAX_FILE_BYTES: u64 = spvlens_module::MAX_MODULE_BYTES as u64;

/// The error for a file of this size, if it is too large, so that a caller need not load it.
pub fn refuse_size(bytes: u64) -> Option<Diagnostic> {
    Module::check_size(bytes)
        .err()
        .as_ref()
        .map(Diagnostic::in_binary)
}

/// The version and revision of the SPIR-V grammar that the tables hold.
pub fn grammar_revision() -> String {
    format!(
        "SPIR-V {}, revision {}",
        spvlens_grammar::VERSION,
        spvlens_grammar::REVISION
    )
}
