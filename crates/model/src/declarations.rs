//! What a module declares of itself: capabilities, extensions, imports and its memory model.

use std::collections::BTreeMap;

use spvlens_grammar::enumerants::{AddressingModel, Capability, MemoryModel};
use spvlens_grammar::{Extension, LiteralString};
use spvlens_module::op::Op;
use spvlens_module::{Instruction, InstructionIndex};

use crate::Model;

/// Each name comes with the first instruction that declares it. A conditional declaration counts.
#[derive(Debug, Default)]
pub struct Declarations {
    /// The capabilities that are declared, without those that they imply.
    pub capabilities: BTreeMap<Capability, InstructionIndex>,
    /// The extensions, by name.
    pub extensions: BTreeMap<String, InstructionIndex>,
    /// The names of the extended instruction sets.
    pub imports: BTreeMap<String, InstructionIndex>,
    /// From the last `OpMemoryModel`.
    pub addressing_model: Option<AddressingModel>,
    /// Likewise.
    pub memory_model: Option<MemoryModel>,
}

impl Declarations {
    /// Whether `capability` itself is declared.
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains_key(&capability)
    }

    /// Whether `extension` is declared.
    pub fn has_extension(&self, extension: Extension) -> bool {
        self.extensions.contains_key(extension.name())
    }

    /// Whether the module is for OpenCL, and not for a graphics API.
    pub fn is_kernel(&self) -> bool {
        match self.memory_model {
            Some(MemoryModel::Simple) => self.has(Capability::Kernel),
            model => model == Some(MemoryModel::OpenCL),
        }
    }

    /// Whether all pointers are addresses, and not only those into physical storage buffers.
    pub fn is_physical(&self) -> bool {
        matches!(
            self.addressing_model,
            Some(AddressingModel::Physical32 | AddressingModel::Physical64)
        )
    }

    /// The bits of a pointer that is kept in memory.
    pub fn pointer_width(&self) -> u32 {
        if self.addressing_model == Some(AddressingModel::Physical32) {
            32
        } else {
            64
        }
    }

    fn read(&mut self, instruction: Instruction<'_>) {
        let index = instruction.index();
        let add = |names: &mut BTreeMap<_, _>, name: LiteralString<'_>| {
            _ = names.entry(name.to_string()).or_insert(index)
        };
        match instruction.op() {
            Op::Capability(it) => _ = self.capabilities.entry(it.capability).or_insert(index),
            Op::ConditionalCapabilityINTEL(it) => {
                _ = self.capabilities.entry(it.capability).or_insert(index)
            }
            Op::Extension(it) => add(&mut self.extensions, it.name),
            Op::ConditionalExtensionINTEL(it) => add(&mut self.extensions, it.name),
            Op::ExtInstImport(it) => add(&mut self.imports, it.name),
            Op::MemoryModel(it) => {
                self.addressing_model = Some(it.addressing_model);
                self.memory_model = Some(it.memory_model);
            }
            _ => {}
        }
    }
}

impl Model {
    /// What it declares of itself.
    #[inline]
    pub fn declarations(&self) -> &Declarations {
        self.declarations.get_or_init(|| {
            let mut all = Declarations::default();
            self.preamble().for_each(|it| all.read(it));
            all
        })
    }
}
