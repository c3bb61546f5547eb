//! What a module means: its types, constants, decorations, layouts, entry points, control flow and uses.
//!
//! Each fact is worked out in one place, when it is first asked for, and kept. Nothing is assumed
//! about validity: an id may be undefined, a type may contain itself, and blocks may come in any
//! order. Nothing recurses as deep as its input. This crate knows no client API's limits, and nothing of
//! reports or the page. It is internal to spvlens, and may change with any release.
//!
//! ```
//! use spvlens_grammar::enumerants::StorageClass;
//! use spvlens_model::Model;
//! use spvlens_module::{Module, assemble, op::Op};
//!
//! let text = "%float = OpTypeFloat 32  %ptr = OpTypePointer Input %float
//!             %uv = OpVariable %ptr Input  OpStore %uv %value";
//! let words = assemble(text.as_bytes(), Default::default()).words;
//! let model = Model::new(Module::read(&Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes())))?);
//! let Op::Store(store) = model.module().instruction(3).unwrap().op() else { panic!() };
//! assert_eq!(model.type_of(store.pointer).storage_class(), Some(StorageClass::Input));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adjacency;
mod bindings;
mod calls;
mod constants;
mod debug_names;
mod declarations;
mod decorations;
mod entry_points;
mod flow;
mod footprint;
mod interning;
mod layout;
mod names;
mod source;
mod spelling;
mod types;
mod uses;
mod variables;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use spvlens_module::{Id, Instruction, InstructionIndex, Module, Section};

pub use self::adjacency::Adjacency;
pub use self::bindings::{Descriptors, LayoutBinding};
pub use self::calls::{CallWalker, Function};
pub use self::constants::{Constant, Length, MAX_COMPONENTS, Numbers, Specialized, Unevaluated};
pub use self::declarations::Declarations;
pub use self::decorations::{Decorated, Target};
pub use self::entry_points::{EntryPoint, ExecutionModels, Workgroup};
pub use self::flow::{
    Block, Condition, Construct, ConstructKind, ControlFlow, Edge, EdgeKind, branch_targets,
    is_terminator,
};
pub use self::footprint::{Extent, Footprint, LOCATION_COMPONENTS};
pub use self::layout::{
    Dimension, Element, Fault, Layout, LayoutRule, MAX_DIMENSIONS, MemberLayout, Verdict,
};
pub use self::source::{Line, Location, SourceFile, SourcePlace, Sources};
pub use self::types::{Count, Members, NumberType, Type, TypeFault, TypeKind};
pub use self::variables::{DescriptorType, Variable};

/// A module, and what has been worked out about it so far.
pub struct Model {
    module: Module,
    /// Every section and then every function, with the indexes of its instructions.
    sections: Vec<(Section, Range<usize>)>,
    /// How many of those come before the first function.
    preamble_sections: usize,
    declarations: OnceLock<Declarations>,
    decorations: OnceLock<decorations::Decorations>,
    names: OnceLock<names::Names>,
    debug_names: OnceLock<debug_names::DebugNames>,
    sources: OnceLock<Sources>,
    types: OnceLock<types::Types>,
    classes: OnceLock<interning::Classes>,
    variables: OnceLock<variables::Variables>,
    read_only_blocks: OnceLock<BTreeSet<Id>>,
    defaults: OnceLock<constants::Evaluation>,
    entry_points: OnceLock<entry_points::EntryPoints>,
    /// For each function.
    execution_models: OnceLock<Vec<ExecutionModels>>,
    functions: Vec<calls::FunctionFacts>,
    uses: OnceLock<Adjacency>,
}

impl Model {
    /// Takes a module, and finds its sections.
    pub fn new(module: Module) -> Self {
        let sections = module.sections();
        let preamble_sections = sections.partition_point(|it| it.0 != Section::Function);
        Self {
            functions: sections[preamble_sections..]
                .iter()
                .map(|_| Default::default())
                .collect(),
            module,
            sections,
            preamble_sections,
            declarations: OnceLock::new(),
            decorations: OnceLock::new(),
            names: OnceLock::new(),
            debug_names: OnceLock::new(),
            sources: OnceLock::new(),
            types: OnceLock::new(),
            classes: OnceLock::new(),
            variables: OnceLock::new(),
            read_only_blocks: OnceLock::new(),
            defaults: OnceLock::new(),
            entry_points: OnceLock::new(),
            execution_models: OnceLock::new(),
            uses: OnceLock::new(),
        }
    }

    /// The module.
    #[inline]
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Each section with the indexes of its instructions, in order. Every function is a section.
    pub fn sections(&self) -> &[(Section, Range<usize>)] {
        &self.sections
    }

    /// The instruction at `index`.
    #[inline]
    pub fn instruction(&self, index: InstructionIndex) -> Option<Instruction<'_>> {
        self.module.instruction(index.into())
    }

    /// The first instruction whose result is `id`.
    #[inline]
    pub fn definition(&self, id: Id) -> Option<Instruction<'_>> {
        self.module.definition(id)
    }

    /// The instructions at these indexes.
    pub fn instructions_in(&self, indexes: Range<usize>) -> impl Iterator<Item = Instruction<'_>> {
        indexes.map_while(|index| self.module.instruction(index))
    }

    /// The instructions before the first function.
    pub fn preamble(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.instructions_in(0..self.preamble_end())
    }

    /// Whether the instruction at `index` comes before the first function.
    #[inline]
    pub fn is_global(&self, index: InstructionIndex) -> bool {
        usize::from(index) < self.preamble_end()
    }

    /// The instructions of the preamble from the first that may be in `section`. A later one may be
    /// out of order, so this runs to the first function.
    fn preamble_from(&self, section: Section) -> impl Iterator<Item = Instruction<'_>> {
        let first = self.sections.iter().find(|it| it.0 >= section);
        self.instructions_in(first.map_or(0, |it| it.1.start)..self.preamble_end())
    }

    #[inline]
    fn preamble_end(&self) -> usize {
        self.sections[..self.preamble_sections]
            .last()
            .map_or(0, |it| it.1.end)
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model")
            .field("module", &self.module)
            .finish_non_exhaustive()
    }
}

/// Numbers some of the preamble's instructions from 0, and finds an id's number at once.
#[derive(Default)]
struct Slots {
    /// The instruction in each slot.
    instructions: Vec<InstructionIndex>,
    /// The slot of each instruction from the first that has one.
    of_instruction: Vec<Option<u32>>,
}

impl Slots {
    /// Gives the next slot to an instruction that is later than all before.
    fn push(&mut self, index: InstructionIndex) {
        let first = self.instructions.first().unwrap_or(&index);
        self.of_instruction
            .resize((index.0 - first.0) as usize, None);
        self.of_instruction
            .push(Some(self.instructions.len() as u32));
        self.instructions.push(index);
    }

    #[inline]
    fn get(&self, module: &Module, id: Id) -> Option<u32> {
        let index = module
            .definition_index(id)?
            .checked_sub((*self.instructions.first()?).into())?;
        *self.of_instruction.get(index)?
    }
}
