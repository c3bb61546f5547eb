//! Entry points, execution modes, and the built-ins whose needs depend on the stage.

use spvlens_grammar::enumerants::{
    BuiltIn, Capability, ExecutionMode, ExecutionModel, StorageClass,
};
use spvlens_model::{Decorated, Target};
use spvlens_module::op::{Op, decoration};
use spvlens_module::{Id, Instruction, List, Parameterized};

use super::Scan;
use crate::rules::{DistanceKind, FloatWidth, Level, PointSizeStage, Rule, Vendor, float_control};

impl Scan<'_> {
    pub(super) fn stages(&mut self, op: &Op<'_>) {
        match op {
            // A file that is cut short may have had an entry point. One of graphs needs that of a graph.
            Op::MemoryModel(_) => self.apply_if(
                !self.model.has_entry_point()
                    && self.model.module().unread().is_empty()
                    && !self.declared.has(Capability::GraphARM),
                Rule::NoEntryPoint,
            ),
            Op::EntryPoint(it) => match it.execution_model {
                ExecutionModel::MeshEXT => self.apply(Rule::MeshShader(Vendor::EXT)),
                ExecutionModel::MeshNV => self.apply(Rule::MeshShader(Vendor::NV)),
                ExecutionModel::TaskEXT => self.apply(Rule::TaskShader(Vendor::EXT)),
                ExecutionModel::TaskNV => self.apply(Rule::TaskShader(Vendor::NV)),
                _ => {}
            },
            Op::ExecutionMode(it) | Op::ExecutionModeId(it) => {
                if let Some(rule) = mode_rule(it.mode) {
                    self.apply(rule);
                }
            }
            Op::ExtInstWithForwardRefsKHR(_) => self.apply(Rule::ForwardReferences),
            Op::AccessChain(it) | Op::InBoundsAccessChain(it) => {
                self.interface_access(it.base, Some(it.indexes))
            }
            Op::Load(it) => self.interface_access(it.pointer, None),
            Op::Store(it) => self.interface_access(it.pointer, None),
            Op::CopyMemory(it) => {
                self.interface_access(it.target, None);
                self.interface_access(it.source, None);
            }
            _ => {}
        }
    }

    pub(super) fn built_in_declaration(&mut self, decorated: Decorated<'_>) {
        if let Some(it) = decorated.decoration.get::<decoration::BuiltIn>() {
            self.built_in(it.built_in, Level::MaybeUsed);
        }
    }

    /// Notes the built-in that `pointer` is, or that an access chain's `indexes` select in it.
    fn interface_access(&mut self, pointer: Id, indexes: Option<List<'_, Id>>) {
        let model = self.model;
        // Most accesses are to local variables, which is quicker to see than a type.
        let variable = model.definition(pointer).and_then(Instruction::as_variable);
        if variable.is_some_and(|it| it.storage_class == StorageClass::Function) {
            return;
        }
        let ty = model.type_of(pointer);
        if !matches!(
            ty.storage_class(),
            Some(StorageClass::Input | StorageClass::Output)
        ) {
            return;
        }
        let pointee = ty.pointee();
        let built_in = |target: Target| model.decoration::<decoration::BuiltIn>(target);
        let of_member = || {
            let member = model.integer(indexes?.get(pointee?.dimensions() as usize)?)?;
            built_in((pointee?.element().id(), member).into())
        };
        if let Some(it) = built_in(pointer.into()).or_else(of_member) {
            self.built_in(it.built_in, Level::Error);
        }
    }

    fn built_in(&mut self, built_in: BuiltIn, level: Level) {
        use ExecutionModel as E;
        let mut in_stages = |models: &[E], rule| {
            if self.current_stages.has_any(models) {
                self.apply_at_most(rule, level);
            }
        };
        match built_in {
            BuiltIn::PointSize => {
                in_stages(
                    &[E::TessellationControl, E::TessellationEvaluation],
                    Rule::PointSize(PointSizeStage::Tessellation),
                );
                in_stages(&[E::Geometry], Rule::PointSize(PointSizeStage::Geometry));
            }
            BuiltIn::ClipDistance => {
                self.apply_at_most(Rule::Distance(DistanceKind::ClipDistance), level)
            }
            BuiltIn::CullDistance => {
                self.apply_at_most(Rule::Distance(DistanceKind::CullDistance), level)
            }
            BuiltIn::Layer => in_stages(
                &[E::Vertex, E::TessellationEvaluation],
                Rule::LayerBeforeGeometry,
            ),
            BuiltIn::ViewportIndex => {
                in_stages(
                    &[E::Vertex, E::TessellationEvaluation],
                    Rule::ViewportIndexBeforeGeometry,
                );
                self.apply(Rule::ViewportIndex);
            }
            BuiltIn::PrimitiveShadingRateKHR if level == Level::Error => {
                self.apply(Rule::PrimitiveShadingRate);
                self.apply_if(
                    self.current_stages.has_any(&[E::MeshEXT]),
                    Rule::MeshShadingRate,
                );
            }
            _ => {}
        }
    }
}

fn mode_rule(it: Parameterized<'_, ExecutionMode>) -> Option<Rule> {
    use ExecutionMode as M;
    match it.value {
        M::LocalSizeId => Some(Rule::LocalSizeId),
        M::EarlyAndLateFragmentTestsAMD
        | M::StencilRefUnchangedFrontAMD
        | M::StencilRefGreaterFrontAMD
        | M::StencilRefLessFrontAMD
        | M::StencilRefUnchangedBackAMD
        | M::StencilRefGreaterBackAMD
        | M::StencilRefLessBackAMD => Some(Rule::EarlyAndLateFragmentTests),
        M::SubgroupUniformControlFlowKHR => Some(Rule::SubgroupUniformControlFlow),
        M::MaximallyReconvergesKHR => Some(Rule::MaximalReconvergence),
        _ => {
            let (mode, width) = float_control(it)?;
            Some(Rule::FloatControl(mode, FloatWidth::of(width)?))
        }
    }
}
