//! Where 8- and 16-bit values are stored, and whether anything more is done with them.

use spvlens_grammar::InstructionClass;
use spvlens_grammar::enumerants::{Capability, Decoration, StorageClass};
use spvlens_model::{Type, TypeKind, Variable};
use spvlens_module::Instruction;
use spvlens_module::op::Op;

use super::Scan;
use super::types::{Contents, FLOAT16, INT8, INT16};
use crate::rules::{Level, Rule, SmallType, StorageWidth};

/// Each small type, with the capability for arithmetic on it.
#[rustfmt::skip]
const SMALL_TYPES: [(Contents, SmallType, StorageWidth, Capability); 3] = [
    (INT8, SmallType::Int8, StorageWidth::Bits8, Capability::Int8),
    (INT16, SmallType::Int16, StorageWidth::Bits16, Capability::Int16),
    (FLOAT16, SmallType::Float16, StorageWidth::Bits16, Capability::Float16),
];

impl Scan<'_> {
    pub(super) fn storage(
        &mut self,
        instruction: Instruction<'_>,
        op: &Op<'_>,
        class: Option<InstructionClass>,
    ) {
        if let Some(variable) = self.variable(instruction, op) {
            self.variable_storage(variable);
        }
        if self.has_small_types {
            self.small_values(instruction, op, class);
        }
    }

    fn variable_storage(&mut self, variable: Variable<'_>) {
        use StorageClass as S;
        let Some(data) = variable.data_type else {
            return;
        };
        let is = |decoration| self.model.is_decorated(data.element().id(), decoration);
        let rule: fn(_) -> _ = match variable.storage_class {
            S::Uniform if !is(Decoration::BufferBlock) => |it| Some(Rule::UniformStorage(it)),
            S::Uniform | S::StorageBuffer | S::ShaderRecordBufferKHR => {
                |it| Some(Rule::BufferStorage(it))
            }
            S::PushConstant => |it| Some(Rule::PushConstantStorage(it)),
            S::Input | S::Output => {
                |it| matches!(it, StorageWidth::Bits16).then_some(Rule::InterfaceStorage)
            }
            S::Workgroup if is(Decoration::Block) => {
                // spirv-val sees only the variables that an entry point lists, and no arrays of blocks.
                let is_listed = || {
                    self.model
                        .uses(variable.id)
                        .any(|it| it.as_entry_point().is_some())
                };
                let is_seen = self
                    .declared
                    .has(Capability::WorkgroupMemoryExplicitLayoutKHR)
                    || variable.data_type.is_some_and(|it| it.members().is_some()) && is_listed();
                self.apply_at_most(
                    Rule::WorkgroupBlock,
                    Level::Error.only_if(is_seen, Level::Warning),
                );
                |it| Some(Rule::WorkgroupStorage(it))
            }
            // spirv-val takes these for all of workgroup memory, though they are for its blocks.
            S::Workgroup
                if self
                    .declared
                    .has(Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR)
                    || self
                        .declared
                        .has(Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR) =>
            {
                return self.arithmetic(self.contents_of(data), Level::Warning);
            }
            _ => return self.arithmetic(self.contents_of(data), Level::Error),
        };
        self.stored(data, Level::Error, rule);
    }

    /// `data` is kept in memory for which `rule` gives the rule of each width, if a storage capability exists.
    pub(super) fn stored(
        &mut self,
        data: Type<'_>,
        level: Level,
        rule: fn(StorageWidth) -> Option<Rule>,
    ) {
        let contents = if self.is_kernel {
            0
        } else {
            self.contents_of(data)
        };
        for &(bit, _, width, capability) in SMALL_TYPES.iter().filter(|it| contents & it.0 != 0) {
            match rule(width) {
                None => self.arithmetic(bit, level),
                Some(rule) if self.has_untyped_pointers() => {
                    self.apply_at_most(rule, Level::Justifies)
                }
                // spirv-val does not look at storage once the type is fully allowed.
                Some(rule) if self.declared.has(capability) => {
                    self.apply_at_most(rule, Level::Warning)
                }
                Some(rule) => self.apply_at_most(rule, level),
            }
        }
    }

    pub(super) fn may_use_small_storage(&mut self) {
        self.may_apply(|it| {
            matches!(
                it,
                Rule::BufferStorage(_)
                    | Rule::UniformStorage(_)
                    | Rule::PushConstantStorage(_)
                    | Rule::InterfaceStorage
                    | Rule::WorkgroupStorage(_)
            )
        });
    }

    /// With a storage capability alone, a small value may only be loaded, stored, copied and
    /// converted to another width, and only as a scalar, a vector or a matrix.
    fn small_values(
        &mut self,
        instruction: Instruction<'_>,
        op: &Op<'_>,
        class: Option<InstructionClass>,
    ) {
        let result = self.model.result_type(instruction);
        let made = self.contents_of(result);
        let is_aggregate = || {
            matches!(
                result.kind(),
                TypeKind::Struct(_)
                    | TypeKind::Array {
                        length: Some(_),
                        ..
                    }
            )
        };
        match op {
            Op::Load(_) if made != 0 && is_aggregate() => {
                return self.arithmetic(made, Level::Error);
            }
            Op::CopyMemory(it) => {
                let copied = self
                    .model
                    .type_of(it.target)
                    .pointee()
                    .filter(|it| it.storage_class().is_none());
                return self.arithmetic(copied.map_or(0, |it| self.contents_of(it)), Level::Error);
            }
            Op::Load(_)
            | Op::Store(_)
            | Op::CopyObject(_)
            | Op::FConvert(_)
            | Op::UConvert(_)
            | Op::SConvert(_) => return,
            _ => {}
        }
        let is_refused = matches!(op, Op::Undef(_))
            || matches!(
                class,
                Some(
                    InstructionClass::ConstantCreation
                        | InstructionClass::Conversion
                        | InstructionClass::Composite
                )
            );
        self.arithmetic(made, Level::Error.only_if(is_refused, Level::Warning));
        let is_non_semantic = instruction
            .extended()
            .is_some_and(|it| it.kind().is_non_semantic());
        if !is_non_semantic
            && !matches!(
                class,
                Some(InstructionClass::Debug | InstructionClass::Annotation)
            )
        {
            let mut taken = 0;
            instruction.for_each_used_id(|id| taken |= self.contents_of(self.model.type_of(id)));
            self.arithmetic(taken, Level::Error);
        }
    }

    /// The current instruction does more with `contents` than a storage capability allows.
    pub(super) fn arithmetic(&mut self, contents: Contents, level: Level) {
        let level = level.min(Level::Error.only_if(!self.is_kernel, Level::Warning));
        for &(_, ty, ..) in SMALL_TYPES.iter().filter(|it| contents & it.0 != 0) {
            self.apply_at_most(Rule::Arithmetic(ty), level);
        }
    }
}
