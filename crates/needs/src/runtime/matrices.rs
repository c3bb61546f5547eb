//! Cooperative matrices and vectors, long vectors and tensors.

use spvlens_device::{Limit, UsageRule};
use spvlens_grammar::enumerants::{Capability, Scope};
use spvlens_grammar::{Opcode, OperandName, Version};
use spvlens_model::{Type, TypeKind};
use spvlens_module::Instruction;
use spvlens_module::op::Op;

use super::{Pass, signed};
use crate::rules::{MatrixVendor, Rule, Stage};

/// From this version on, subgroups are full without a flag.
const FULL_SUBGROUPS_SINCE: Version = Version::new(1, 6);

impl<'m> Pass<'m> {
    pub(super) fn cooperative_type(&mut self, instruction: Instruction<'m>) {
        match instruction.op() {
            Op::TypeCooperativeMatrixKHR(it) => {
                if self.integer(it.scope) == Some(Scope::Workgroup.0.into()) {
                    self.apply(Rule::WorkgroupMatrix);
                    self.reserves
                        .insert(Limit::CooperativeMatrixWorkgroupScopeReservedSharedMemory);
                }
                if self.model.module().header().version < FULL_SUBGROUPS_SINCE {
                    self.apply(Rule::FullSubgroups);
                    self.note(UsageRule::FullSubgroups);
                }
                let longest = self.integer(it.rows).max(self.integer(it.columns));
                longest.inspect(|&it| {
                    self.take(Limit::CooperativeMatrixFlexibleDimensionsMaxDimension, it)
                });
                self.first_matrix.get_or_insert(self.current);
                self.note(UsageRule::MatrixWorkgroupWidth);
                self.note(UsageRule::MatrixShapes);
            }
            Op::TypeCooperativeMatrixNV(_) => _ = self.note(UsageRule::MatrixShapes),
            Op::TypeVectorIdEXT(it) if self.declares(Capability::CooperativeVectorNV) => {
                self.integer(it.component_count)
                    .inspect(|&it| self.take(Limit::MaxCooperativeVectorComponents, it));
                self.note(UsageRule::VectorTypes);
            }
            Op::TypeTensorARM(it) => {
                if !self.stages.is_empty() && (it.rank.is_none() || it.shape.is_some()) {
                    let fault = if it.rank.is_none() {
                        "no rank"
                    } else {
                        "a shape"
                    };
                    self.violate(UsageRule::ShaderTensor, &|| {
                        format!("this tensor has {fault}")
                    });
                }
            }
            Op::TypeVector(_) | Op::TypeVectorIdEXT(_)
                if self.declares(Capability::LongVectorEXT) =>
            {
                let count = instruction
                    .result_id()
                    .and_then(|it| self.constants.length(self.model.type_named(it)).count());
                count.inspect(|&it| self.take(Limit::MaxVectorComponents, it.into()));
                return;
            }
            Op::ConstantSizeOfEXT(it) => return self.index_width(Some(it.result)),
            _ => return,
        }
        self.has_cooperative_types = true;
    }

    pub(super) fn cooperative_operation(&mut self, instruction: Instruction<'m>) {
        let model = self.model;
        let ty = match instruction.op() {
            Op::TensorReadARM(it) => {
                self.tensor_access(model.type_named(it.result_type));
                model.type_of(it.tensor)
            }
            Op::TensorWriteARM(it) => {
                self.tensor_access(model.type_of(it.object));
                model.type_of(it.tensor)
            }
            _ => model.result_type(instruction),
        };
        let rule: fn(Stage) -> Rule = match ty.opcode() {
            Some(Opcode::TypeCooperativeMatrixKHR) => |it| Rule::MatrixIn(MatrixVendor::KHR, it),
            Some(Opcode::TypeCooperativeMatrixNV) => |it| Rule::MatrixIn(MatrixVendor::NV, it),
            Some(Opcode::TypeVectorIdEXT) if self.declares(Capability::CooperativeVectorNV) => {
                Rule::CooperativeVectorIn
            }
            Some(Opcode::TypeTensorARM) => Rule::TensorIn,
            _ => return self.vector_offsets(instruction),
        };
        self.stages
            .iter()
            .filter_map(Stage::of)
            .for_each(|it| self.apply(rule(it)));
        self.vector_offsets(instruction);
    }

    fn vector_offsets(&mut self, instruction: Instruction<'m>) {
        use {Opcode as O, OperandName as N};
        let names: &[_] = match instruction.opcode() {
            O::CooperativeVectorMatrixMulNV | O::CooperativeVectorMatrixMulAddNV => {
                &[N::MatrixOffset, N::BiasOffset]
            }
            O::CooperativeVectorLoadNV
            | O::CooperativeVectorStoreNV
            | O::CooperativeVectorOuterProductAccumulateNV
            | O::CooperativeVectorReduceSumAccumulateNV => &[N::Offset],
            _ => &[],
        };
        names
            .iter()
            .for_each(|&name| self.index_width(instruction.id_operand(name)));
    }

    /// `data` is what is read or written.
    fn tensor_access(&mut self, data: Type<'m>) {
        if let (TypeKind::Array { .. }, Some(count)) =
            (data.kind(), self.constants.length(data).count())
        {
            self.take(Limit::MaxTensorShaderAccessArrayLength, count.into());
        }
        if let Some(footprint) = self.constants.footprint(data) {
            self.take(
                Limit::MaxTensorShaderAccessSize,
                signed(footprint.scalar.size),
            );
        }
    }
}
