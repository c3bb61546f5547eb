//! Fast-math flags, and modes that treat floats of different widths differently.

use std::collections::BTreeMap;

use spvlens_fold::ScalarKind;
use spvlens_grammar::enumerants::{ExecutionMode, FPFastMathMode};
use spvlens_model::{Decorated, EntryPoint, Type, TypeKind};
use spvlens_module::op::{decoration, execution_mode as mode};
use spvlens_module::{Instruction, InstructionIndex};

use super::Pass;
use crate::rules::{FloatBehavior, FloatMode, FloatWidth, Rule, float_control};

/// The flags that leave a device free to ignore signed zeros, infinities and NaNs.
const CARELESS: u32 = FPFastMathMode::NSZ.0 | FPFastMathMode::NotInf.0 | FPFastMathMode::NotNaN.0;

impl<'m> Pass<'m> {
    pub(super) fn fast_math_decoration(&mut self, annotation: Instruction<'m>) {
        let model = self.model;
        let Some((target, flags)) = Decorated::by(annotation).and_then(|it| {
            Some((
                it.target,
                it.decoration.get::<decoration::FPFastMathMode>()?,
            ))
        }) else {
            return;
        };
        if let Some(operation) = model.definition(target.id) {
            self.current = operation.index();
            self.fast_math(model.result_type(operation), flags.fast_math_mode);
            operation
                .for_each_used_id(|id| self.fast_math(model.type_of(id), flags.fast_math_mode));
        }
    }

    fn fast_math(&mut self, ty: Type<'_>, flags: FPFastMathMode) {
        let number = match ty.kind() {
            TypeKind::Matrix { column, .. } => column.component(),
            _ => ty.component(),
        };
        let float = number.filter(|it| it.kind == ScalarKind::Float && it.encoding.is_none());
        if let Some(width) = float.and_then(|it| FloatWidth::of(it.width)) {
            let is_careless =
                flags.0 & CARELESS == CARELESS || flags.contains(FPFastMathMode::Fast);
            self.apply_if(!is_careless, Rule::FastMath(width));
        }
    }

    pub(super) fn float_modes(&mut self, entry_point: EntryPoint<'m>) {
        let (mut denormals, mut roundings) = (BTreeMap::new(), BTreeMap::new());
        for (instruction, it) in entry_point.modes() {
            self.current = instruction.index();
            if let Some(default) = it.get::<mode::FPFastMathDefault>()
                && let Some(flags) = self.integer(default.fast_math_mode)
            {
                self.fast_math(
                    self.model.type_named(default.target_type),
                    FPFastMathMode(flags as u32),
                );
            }
            let (kind, width) = match float_control(it) {
                Some((FloatMode::DenormPreserve | FloatMode::DenormFlushToZero, width)) => {
                    (&mut denormals, width)
                }
                Some((FloatMode::RoundingModeRTE | FloatMode::RoundingModeRTZ, width)) => {
                    (&mut roundings, width)
                }
                _ => continue,
            };
            kind.insert(width, (it.value, instruction.index()));
        }
        self.independence(FloatBehavior::denormBehavior, &denormals);
        self.independence(FloatBehavior::roundingMode, &roundings);
    }

    /// `modes` has that of each width for which there is one.
    fn independence(
        &mut self,
        behavior: FloatBehavior,
        modes: &BTreeMap<u32, (ExecutionMode, InstructionIndex)>,
    ) {
        let difference = |a, b| {
            let (a, b) = (modes.get(&a)?, modes.get(&b)?);
            (a.0 != b.0).then_some(a.1.max(b.1))
        };
        let of_32 = difference(32, 16)
            .or(difference(32, 64))
            .map(|it| (it, Rule::IndependentFloat32(behavior)));
        if let Some((index, rule)) = difference(16, 64)
            .map(|it| (it, Rule::IndependentFloats(behavior)))
            .or(of_32)
        {
            self.current = index;
            self.apply(rule);
        }
    }
}
