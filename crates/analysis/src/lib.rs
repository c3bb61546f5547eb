//! What a module means beyond its single instructions: its functions and their control flow, the
//! flow of values, source lines, the names that a compiler left, what it needs and why, and its
//! interface.
//!
//! Each part is worked out when it is first asked for. A row is the index of an instruction. Any
//! module that can be read gets an answer, however damaged. This crate touches no file, and knows
//! nothing of how an instruction is written or a graph is laid out.
//!
//! ```
//! use spvlens_analysis::Analysis;
//!
//! let text = "%1 = OpFunction %8 None %9  %2 = OpLabel  OpBranch %2  OpFunctionEnd";
//! let analysis = Analysis::new(spvlens_container::load(text.as_bytes()).module.unwrap());
//! assert_eq!(analysis.nesting(1).tags, ["loop"]);
//! ```

mod calls;
mod constants;
mod decorations;
mod flow;
mod graph;
mod limits;
mod names;
mod nesting;
mod reflect;
mod source;

use std::ops::Range;
use std::sync::OnceLock;

use spvlens_grammar::Kind;
use spvlens_module::{Instruction, Module, Section};

pub use self::constants::is_debug_info;
use self::decorations::Decorations;
use self::flow::Flow;
use self::names::Names;
pub use self::names::demangled;
pub use self::nesting::Nesting;
pub use self::reflect::{HostStructs, Reflection};
pub use self::source::{Line, Location, Sources};

/// A module, and what has been worked out about it so far.
#[derive(Debug)]
pub struct Analysis {
    module: Wrapped,
    /// Every section and function, in order.
    parts: Vec<(Section, Range<usize>)>,
    /// The control flow of each part.
    flows: Vec<OnceLock<Box<Flow>>>,
    names: OnceLock<Names>,
    sources: OnceLock<Sources>,
    decorations: OnceLock<Decorations>,
    /// The caller and the callee of each call, as indexes of parts, in order.
    calls: OnceLock<Vec<(usize, usize)>>,
    requirements: OnceLock<spvlens_needs::Requirements>,
}

#[derive(Debug)]
struct Wrapped(spvlens_model::Model);

impl std::ops::Deref for Wrapped {
    type Target = Module;

    fn deref(&self) -> &Module {
        self.0.module()
    }
}

impl Analysis {
    /// The model of the module.
    pub fn model(&self) -> &spvlens_model::Model {
        &self.module.0
    }

    /// What the module needs.
    pub fn requirements(&self) -> &spvlens_needs::Requirements {
        self.requirements
            .get_or_init(|| spvlens_needs::Requirements::of(self.model()))
    }

    /// Takes a module and finds its sections.
    pub fn new(module: Module) -> Self {
        let parts = module.sections();
        Self {
            flows: parts.iter().map(|_| OnceLock::new()).collect(),
            parts,
            module: Wrapped(spvlens_model::Model::new(module)),
            names: OnceLock::new(),
            sources: OnceLock::new(),
            decorations: OnceLock::new(),
            calls: OnceLock::new(),
            requirements: OnceLock::new(),
        }
    }

    /// The module.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Each section with its rows, in order. Every function is a section.
    pub fn parts(&self) -> &[(Section, Range<usize>)] {
        &self.parts
    }

    /// The source files, and the lines that instructions come from.
    pub fn sources(&self) -> &Sources {
        self.sources.get_or_init(|| Sources::of(self))
    }

    /// The index in `parts` of the one that has `row`.
    fn part_at(&self, row: usize) -> Option<usize> {
        let index = self.parts.partition_point(|(_, rows)| rows.end <= row);
        (index < self.parts.len()).then_some(index)
    }

    /// The same, if that is a function.
    fn function_at(&self, row: usize) -> Option<usize> {
        self.part_at(row)
            .filter(|&part| self.parts[part].0 == Section::Function)
    }

    fn flow(&self, function: usize) -> &Flow {
        self.flows[function].get_or_init(|| Flow::of(self, self.parts[function].1.clone()).into())
    }

    /// The instructions at `rows`, each with its row.
    fn within(&self, rows: Range<usize>) -> impl Iterator<Item = (usize, Instruction<'_>)> {
        rows.map_while(|row| Some((row, self.module.instruction(row)?)))
    }

    /// The instructions before the first function.
    fn preamble(&self) -> impl Iterator<Item = (usize, Instruction<'_>)> {
        let sections = self
            .parts
            .iter()
            .take_while(|(section, _)| *section != Section::Function);
        self.within(0..sections.last().map_or(0, |(_, rows)| rows.end))
    }
}

/// The name of the enumerant in `word`; empty if there is none.
fn name_of(kind: Kind, word: Option<u32>) -> &'static str {
    word.and_then(|value| kind.by_value(value))
        .map_or("", |entry| entry.name())
}
