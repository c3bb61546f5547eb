//! The uses of what the grammar lists: opcodes, enumerants and extended instructions.

use spvlens_grammar::enumerants::{BuiltIn, Capability, GroupOperation, MemorySemantics};
use spvlens_grammar::{Entry, Extension, InstructionClass, Kind, Operand, OperandName};
use spvlens_module::{Id, Instruction, Value};

use super::Scan;
use crate::rules::{Level, Rule};

/// What holds for every instruction of one opcode.
#[derive(Clone, Copy)]
pub(super) struct OpcodeFacts {
    usage: usize,
    level: Level,
    /// An instruction of more words than these may have an enumerant, or the id of one.
    plain_words: usize,
}

impl Scan<'_> {
    /// Gives the instruction's class.
    pub(super) fn grammar(&mut self, instruction: Instruction<'_>) -> Option<InstructionClass> {
        let (entry, opcode) = (
            instruction.opcode().entry()?,
            usize::from(instruction.opcode().0),
        );
        if self.of_opcode.len() <= opcode {
            self.of_opcode.resize(opcode + 1, None);
        }
        let facts = self.of_opcode[opcode].unwrap_or_else(|| self.opcode_facts(entry));
        self.of_opcode[opcode] = Some(facts);
        self.usages[facts.usage].add(self.model, self.current, facts.level);
        if instruction.words().len() > facts.plain_words {
            instruction.for_each_operand(|operand| match (operand.value, operand.declared) {
                (Value::Named(entry) | Value::Opcode(entry), _) => {
                    self.use_entry(entry, Level::Error)
                }
                (Value::Mask(kind, mask), _) => self.use_bits(kind, mask),
                (Value::Id(id), Some(declared)) if declared.kind == Kind::IdScope => {
                    self.scope(instruction, declared, id)
                }
                (Value::Id(id), Some(declared)) if declared.kind == Kind::IdMemorySemantics => {
                    match self.model.integer(id) {
                        Some(mask) => self.use_bits(Kind::MemorySemantics, mask),
                        None => self.may_use_any(Kind::MemorySemantics),
                    }
                }
                (Value::Id(id), Some(declared)) if declared.is(OperandName::RayFlags) => {
                    self.ray_flags(id)
                }
                _ => {}
            });
        }
        entry.class()
    }

    fn opcode_facts(&mut self, entry: Entry) -> OpcodeFacts {
        let is_plain = |it: &Operand| {
            matches!(
                it.kind,
                Kind::IdRef | Kind::IdResult | Kind::IdResultType | Kind::LiteralInteger
            ) && !it.is(OperandName::RayFlags)
        };
        let first_other = entry.operands().iter().position(|it| !is_plain(it));
        let is_allowed =
            entry.listed_capabilities().eq(Capability::Groups.entry()) && self.has_amd_ballot();
        OpcodeFacts {
            usage: self.usage_of(entry),
            level: Level::Error.only_if(!is_allowed, Level::Justifies),
            plain_words: first_other.map_or(usize::MAX, |it| it + 1),
        }
    }

    /// That extension allows the instructions and operations that the grammar gives to `Groups`.
    fn has_amd_ballot(&self) -> bool {
        self.declared
            .has_extension(Extension::SPV_AMD_shader_ballot)
    }

    /// Notes that the current instruction uses an entry of the grammar.
    pub(super) fn use_entry(&mut self, entry: Entry, level: Level) {
        let most = if MemorySemantics::of(entry) == Some(MemorySemantics::AtomicCounterMemory) {
            // glslang gives every barrier this bit, and spirv-val lets it.
            Level::Justifies
        } else if let Some(BuiltIn::ClipDistance | BuiltIn::CullDistance) = BuiltIn::of(entry) {
            // These two count where they are accessed, since `gl_PerVertex` always has them.
            Level::MaybeUsed
        } else if is_reduction_or_scan(entry) && self.has_amd_ballot() {
            Level::Justifies
        } else {
            Level::Error
        };
        let usage = self.usage_of(entry);
        self.usages[usage].add(self.model, self.current, level.min(most));
    }

    fn use_bits(&mut self, kind: Kind, mask: u32) {
        kind.bits(mask)
            .flatten()
            .for_each(|bit| self.use_entry(bit, Level::Error));
    }

    /// For an operand whose value is known only at run time.
    pub(super) fn may_use_any(&mut self, kind: Kind) {
        kind.entries()
            .for_each(|it| self.use_entry(it, Level::MaybeUsed));
    }

    fn ray_flags(&mut self, id: Id) {
        let Some(flags) = self.model.integer(id) else {
            return self.apply(Rule::DynamicRayFlags);
        };
        // The basic flags come with whichever capability the instruction itself needs.
        for bit in Kind::RayFlags.bits(flags).flatten() {
            if !lists(bit, Capability::RayQueryKHR) {
                self.use_entry(bit, Level::Warning);
            }
        }
    }
}

/// Whether the grammar lists `capability` among those that enable `entry`.
pub(super) fn lists(entry: Entry, capability: Capability) -> bool {
    entry
        .listed_capabilities()
        .any(|it| it.value() == capability.0)
}

/// Whether `entry` is a group operation over a whole group, and not over clusters or partitions.
pub(super) fn is_reduction_or_scan(entry: Entry) -> bool {
    matches!(
        GroupOperation::of(entry),
        Some(
            GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan
        )
    )
}
