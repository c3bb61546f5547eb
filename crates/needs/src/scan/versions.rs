//! What a later version of SPIR-V allows of an instruction that an earlier one already had.

use spvlens_grammar::enumerants::{Capability, Decoration, StorageClass};
use spvlens_grammar::{Extension, Opcode};
use spvlens_model::{Decorated, TypeKind};
use spvlens_module::Id;
use spvlens_module::op::Op;

use super::Scan;
use crate::rules::{Rule, VersionedExtension};

impl Scan<'_> {
    pub(super) fn versions(&mut self, op: &Op<'_>) {
        let model = self.model;
        match op {
            Op::Extension(it) => {
                if let Some(extension) =
                    Extension::by_name(&it.name.to_string()).and_then(versioned)
                {
                    self.apply(Rule::Extension(extension));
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

fn versioned(extension: Extension) -> Option<VersionedExtension> {
    use VersionedExtension as V;
    Some(match extension {
        Extension::SPV_KHR_vulkan_memory_model => V::SPV_KHR_vulkan_memory_model,
        Extension::SPV_KHR_workgroup_memory_explicit_layout => {
            V::SPV_KHR_workgroup_memory_explicit_layout
        }
        Extension::SPV_EXT_mesh_shader => V::SPV_EXT_mesh_shader,
        Extension::SPV_NV_shader_invocation_reorder => V::SPV_NV_shader_invocation_reorder,
        Extension::SPV_EXT_shader_invocation_reorder => V::SPV_EXT_shader_invocation_reorder,
        Extension::SPV_KHR_opacity_micromap => V::SPV_KHR_opacity_micromap,
        Extension::SPV_NV_cluster_acceleration_structure => {
            V::SPV_NV_cluster_acceleration_structure
        }
        Extension::SPV_NV_linear_swept_spheres => V::SPV_NV_linear_swept_spheres,
        Extension::SPV_QCOM_image_processing => V::SPV_QCOM_image_processing,
        Extension::SPV_QCOM_image_processing2 => V::SPV_QCOM_image_processing2,
        Extension::SPV_QCOM_cooperative_matrix_conversion => {
            V::SPV_QCOM_cooperative_matrix_conversion
        }
        Extension::SPV_KHR_ray_tracing => V::SPV_KHR_ray_tracing,
        _ => return None,
    })
}
