//! What a later version of SPIR-V allows of an instruction that an earlier one already had.

use spvlens_grammar::enumerants::{Capability, Decoration, StorageClass};
use spvlens_grammar::{Extension, Opcode, Version};
use spvlens_model::{Decorated, TypeKind};
use spvlens_module::Id;
use spvlens_module::op::Op;

use super::Scan;
use crate::rules::{Level, Minor, Rule};

impl Scan<'_> {
    pub(super) fn versions(&mut self, op: &Op<'_>) {
        let model = self.model;
        match op {
            Op::Extension(it) => {
                if let Some(extension) = Extension::by_name(&it.name.to_string())
                    && let Some(minor) = extension.lowest_version().and_then(minor)
                {
                    let level = Level::Error
                        .only_if(extension.is_lowest_version_enforced(), Level::Warning);
                    self.apply_at_most(Rule::Extension(minor), level);
                }
            }
            Op::Select(it) => {
                let is_composite = matches!(
                    model.type_named(it.result_type).kind(),
                    TypeKind::Vector { .. }
                        | TypeKind::Matrix { .. }
                        | TypeKind::Array {
                            length: Some(_),
                            ..
                        }
                        | TypeKind::Struct(_)
                );
                self.apply_if(
                    is_composite && model.type_of(it.condition).opcode() == Some(Opcode::TypeBool),
                    Rule::SelectOfComposites,
                );
            }
            Op::CopyMemory(it) => {
                self.apply_if(it.memory_access_2.is_some(), Rule::TwoMemoryOperands)
            }
            Op::CopyMemorySized(it) => {
                self.apply_if(it.memory_access_2.is_some(), Rule::TwoMemoryOperands)
            }
            Op::SpecConstantOp(it) if it.operation.opcode == Opcode::UConvert => {
                let is_allowed = self.is_kernel
                    || self.declared.has(Capability::Kernel)
                    || self
                        .declared
                        .has_extension(Extension::SPV_AMD_gpu_shader_int16);
                self.apply_if(!is_allowed, Rule::SpecConstantUConvert);
            }
            Op::GroupNonUniformBroadcast(it) => self.broadcast(it.invocation_id),
            Op::GroupNonUniformQuadBroadcast(it) => self.broadcast(it.index),
            _ => {}
        }
    }

    fn broadcast(&mut self, from: Id) {
        self.apply_if(!self.model.is_constant(from), Rule::DynamicBroadcast);
    }

    pub(super) fn non_writable_local(&mut self, decorated: Decorated<'_>) {
        if decorated.decoration.value == Decoration::NonWritable {
            let variable = self
                .model
                .definition(decorated.target.id)
                .and_then(|it| it.as_variable());
            let is_local = variable.is_some_and(|it| {
                matches!(
                    it.storage_class,
                    StorageClass::Function | StorageClass::Private
                )
            });
            self.apply_if(is_local, Rule::NonWritableLocal);
        }
    }
}

fn minor(version: Version) -> Option<Minor> {
    Some(match version.minor {
        2 => Minor::Minor2,
        3 => Minor::Minor3,
        4 => Minor::Minor4,
        6 => Minor::Minor6,
        _ => return None,
    })
}
