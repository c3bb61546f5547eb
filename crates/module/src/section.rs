//! The sections of a module's logical layout (specification 2.4).

use std::ops::Range;

use spvlens_grammar::{InstructionClass, Opcode};

use crate::module::{Instruction, Module};
use crate::shape::Shape;

/// A part of a module. The order is the one that the specification requires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// `OpCapability`.
    Capabilities,
    /// `OpExtension` and `OpExtInstImport`.
    Extensions,
    /// The memory model, entry points and execution modes.
    Modes,
    /// Strings, source text and names.
    Debug,
    /// Decorations.
    Annotations,
    /// Types, constants and global variables.
    Globals,
    /// One function.
    Function,
}

impl Section {
    /// What it is called.
    pub fn title(self) -> &'static str {
        match self {
            Self::Capabilities => "Capabilities",
            Self::Extensions => "Extensions and imports",
            Self::Modes => "Entry points and modes",
            Self::Debug => "Source and names",
            Self::Annotations => "Decorations",
            Self::Globals => "Types and globals",
            Self::Function => "Functions",
        }
    }
}

impl Module {
    /// Each section with the indexes of its instructions, in order. Every function is a section.
    ///
    /// An instruction that comes later than it should stays in the section where it is.
    pub fn sections(&self) -> Vec<(Section, Range<usize>)> {
        let mut sections: Vec<(Section, Range<usize>)> = Vec::new();
        let (mut current, count) = (None, self.instructions().len());
        self.visit(|index, instruction| {
            let is_left = |it| it < Section::Globals && it < instruction.shape().section;
            if instruction.opcode() == Opcode::Function || current.is_none_or(is_left) {
                if let Some((_, previous)) = sections.last_mut() {
                    previous.end = index;
                }
                current = Some(instruction.shape().section);
                sections.push((instruction.shape().section, index..count));
            }
        });
        sections
    }
}

/// Follows the instructions to the first that comes after a later section than its own.
#[derive(Default)]
pub(crate) struct Order<'m> {
    /// The latest section so far, and its first instruction.
    latest: Option<(Section, Instruction<'m>)>,
    /// That instruction, and the first of the later section.
    pub(crate) fault: Option<[Instruction<'m>; 2]>,
}

impl<'m> Order<'m> {
    #[inline]
    pub(crate) fn follow(&mut self, instruction: Instruction<'m>, shape: &Shape) {
        match self.latest {
            // Most instructions of a function count as globals, and an unknown one has no place.
            Some((current, first)) if shape.section < current.min(Section::Globals) => {
                if shape.entry.is_some() {
                    self.fault.get_or_insert([instruction, first]);
                }
            }
            Some((Section::Function, first)) if shape.is_type_or_constant => {
                self.fault.get_or_insert([instruction, first]);
            }
            Some((current, _)) if shape.section <= current => {}
            _ => self.latest = Some((shape.section, instruction)),
        }
    }
}

/// The earliest section that an instruction may be in.
pub(crate) fn of(opcode: Opcode) -> Section {
    let class = opcode.entry().map(|entry| entry.class());
    match (opcode, class) {
        // Nothing says where an unknown instruction belongs, so it never starts a section.
        (Opcode::Capability | Opcode::ConditionalCapabilityINTEL, _) | (_, None) => {
            Section::Capabilities
        }
        (Opcode::Extension | Opcode::ConditionalExtensionINTEL | Opcode::ExtInstImport, _) => {
            Section::Extensions
        }
        (Opcode::Function, _) => Section::Function,
        (Opcode::Line | Opcode::NoLine, _) => Section::Globals,
        (Opcode::SamplerImageAddressingModeNV, _)
        | (_, Some(Some(InstructionClass::ModeSetting))) => Section::Modes,
        (_, Some(Some(InstructionClass::Debug))) => Section::Debug,
        (_, Some(Some(InstructionClass::Annotation))) => Section::Annotations,
        _ => Section::Globals,
    }
}
