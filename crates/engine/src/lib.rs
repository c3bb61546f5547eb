//! Owns open modules and answers requests, by asking one core crate and shaping its result for
//! display.
//!
//! The page's worker, the JavaScript exports and the command all come through here. This crate
//! knows nothing of files, JavaScript or terminals.
//!
//! ```
//! use spvlens_engine::Engine;
//! use spvlens_protocol::{Ask, record, reference::Search};
//!
//! let request = record!(Search { term: "Capability:11".to_owned() });
//! let reply = Engine::default().answer(&request.into(), &[]);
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
mod reference;
mod reflect;
mod token;

use std::collections::BTreeMap;

use spvlens_analysis::{Analysis, Reflection};
use spvlens_module::Module;
use spvlens_protocol::inspect::Opened;
use spvlens_protocol::mangle::{Builtins, FindBuiltins, Translate, Translation};
use spvlens_protocol::{Diagnostic, Reply, Request};

pub use export::{export, grammar_text, refuse_grammar_size};
pub use fold::{export_operations, find_operations, fold};
pub use inspect::{Assembly, Disassembly, target_environments};
pub use intrinsics::{check, declare};
pub use mangle::{BuiltinsLoader, TextFilter, dialects};
pub use needs::{Devices, Project, ProjectFile, needs_of};
pub use reference::{browse, search};
pub use reflect::Interface;
pub use spvlens_module::TextOptions;

/// Answers requests, and keeps the modules that they open.
#[derive(Debug)]
pub struct Engine {
    modules: BTreeMap<u32, Analysis>,
    project: Project,
    builtins: mangle::LazyCatalogue,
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
            builtins: mangle::LazyCatalogue::new(load),
        }
    }

    /// Mangles a prototype, or demangles a symbol or all those in a text.
    ///
    /// # Errors
    ///
    /// If there is no such dialect or switch.
    pub fn translate(&self, request: &Translate) -> Result<Translation, String> {
        mangle::translate(request, &self.builtins)
    }

    /// Searches OpenCL C's built-in functions.
    ///
    /// # Errors
    ///
    /// If there is no such dialect, or the catalogue cannot be loaded.
    pub fn find_builtins(&self, request: &FindBuiltins) -> Result<Builtins, String> {
        mangle::find_builtins(request, &self.builtins)
    }

    /// The reply to `request`. Only [`Request::Open`], [`Request::Survey`],
    /// [`Request::Connect`] and [`Request::Export`] read `bytes`.
    pub fn answer(&mut self, request: &Request, bytes: &[u8]) -> Reply {
        self.try_answer(request, bytes)
            .unwrap_or_else(Reply::Refused)
    }

    fn try_answer(&mut self, request: &Request, bytes: &[u8]) -> Result<Reply, String> {
        Ok(match request {
            Request::Open(open) => Reply::Open(self.open(open.module, bytes).into()),
            Request::Rows(rows) => {
                Reply::Rows(inspect::rows(self.module(rows.module)?, rows).into())
            }
            Request::Select(select) => {
                let selection = inspect::select(self.module(select.module)?, select);
                Reply::Select(
                    selection
                        .ok_or_else(|| format!("there is no row {}", select.row))?
                        .into(),
                )
            }
            Request::Find(find) => {
                Reply::Find(inspect::find(self.module(find.module)?, find).into())
            }
            Request::Save(save) => {
                Reply::Save(inspect::save(self.module(save.module)?.module(), save).into())
            }
            Request::Divide(it) => Reply::Divide(inspect::divide(self.module(it.module)?).into()),
            Request::Draw(it) => Reply::Draw(inspect::draw(self.module(it.module)?, it).into()),
            Request::ReadSource(it) => {
                Reply::ReadSource(inspect::read_source(self.module(it.module)?, it).into())
            }
            Request::Dump(it) => {
                Reply::Dump(inspect::dump(self.module(it.module)?.module(), it).into())
            }
            Request::Measure(it) => {
                Reply::Measure(inspect::measure(self.module(it.module)?).into())
            }
            Request::Needs(it) => {
                let mut devices = Devices::of(&it.host)?;
                let mut needed = needs::needs(self.module(it.module)?, &devices, it.look);
                needed.diagnostics.append(&mut devices.diagnostics);
                Reply::Needs(needed.into())
            }
            Request::Survey(it) => Reply::Survey(self.project.survey(&it.name, bytes).into()),
            Request::Tabulate(it) => {
                Reply::Tabulate(self.project.tabulate(&Devices::of(&it.host)?, it).into())
            }
            Request::Reflect(it) => Reply::Reflect(
                Reflection::new(self.module(it.module)?, &it.spec)
                    .interface(it.is_brief)
                    .into(),
            ),
            Request::MapBlock(it) => {
                let map = Reflection::new(self.module(it.module)?, &it.spec).map(it.row);
                Reply::MapBlock(
                    map.ok_or_else(|| format!("there is no block at row {}", it.row))?
                        .into(),
                )
            }
            Request::Connect(it) => {
                let other = (!bytes.is_empty()).then(|| Interface::read(bytes));
                Reply::Connect(
                    reflect::connect(self.module(it.module)?, &it.spec, other.as_ref()).into(),
                )
            }
            Request::Draft(request) => Reply::Draft(inspect::draft(request).into()),
            Request::Search(request) => Reply::Search(search(request).into()),
            Request::Browse(request) => Reply::Browse(browse(request).into()),
            Request::Preview(request) => Reply::Preview(reference::preview(request).into()),
            Request::Mangle(request) => Reply::Mangle(self.translate(request)?.into()),
            Request::Builtins(request) => Reply::Builtins(self.find_builtins(request)?.into()),
            Request::Types(request) => Reply::Types(mangle::list_types(request).into()),
            Request::Fold(request) => Reply::Fold(fold(request).into()),
            Request::Operations(request) => Reply::Operations(find_operations(request).into()),
            Request::OperationsInC(request) => {
                Reply::OperationsInC(export_operations(request).into())
            }
            Request::Declare(request) => Reply::Declare(declare(request).into()),
            Request::Intrinsics(request) => Reply::Intrinsics(check(request).into()),
            Request::Export(request) => Reply::Export(export(request, bytes)?.into()),
            _ => return Err("this engine does not know that request".to_owned()),
        })
    }

    fn open(&mut self, number: u32, bytes: &[u8]) -> Opened {
        self.modules.remove(&number);
        let (analysis, opened) = inspect::open(bytes);
        self.modules
            .extend(analysis.map(|analysis| (number, analysis)));
        opened
    }

    fn module(&self, number: u32) -> Result<&Analysis, String> {
        self.modules
            .get(&number)
            .ok_or_else(|| format!("module {number} is not open"))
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
