//! What `main` starts with. An output cannot have an initializer in GLSL, and a built-in is there only if it is named.

use spvlens_grammar::Opcode;
use spvlens_grammar::enumerants::{BuiltIn, StorageClass};
use spvlens_model::{Function, Type, Variable};
use spvlens_module::Id;
use spvlens_module::op::decoration;

use super::Lowerer;
use super::composite::part_type;
use crate::expression::Expr;
use crate::globals::Section;
use crate::limits::{MAX_COPIED_PARTS, MAX_TYPE_DEPTH};
use crate::statement::Kind;

impl Lowerer<'_, '_> {
    pub(super) fn start_main(&mut self, function: Function<'_>) {
        if self.globals.main != Some(function.ordinal()) {
            return;
        }
        // These two make the shader run for each sample, even if it does not read them.
        for id in self
            .globals
            .entry_point(self.model)
            .into_iter()
            .flat_map(|it| it.interface.iter())
        {
            let built_in = self
                .model
                .decoration::<decoration::BuiltIn>(id)
                .map(|it| it.built_in);
            if matches!(built_in, Some(BuiltIn::SampleId | BuiltIn::SamplePosition))
                && self
                    .model
                    .uses(id)
                    .all(|it| self.model.is_global(it.index()))
            {
                self.model
                    .definition(id)
                    .into_iter()
                    .for_each(|it| self.move_to(it.index()));
                let variable = self.place(id);
                self.push(Kind::Do(variable));
            }
        }
        for variable in self
            .model
            .global_variables()
            .filter(|it| it.storage_class == StorageClass::Output)
        {
            let is_own = self
                .globals
                .variables
                .get(&variable.id)
                .is_some_and(|it| it.section == Section::Main);
            self.move_to(variable.index);
            if let Some(value) = variable.initializer.filter(|_| is_own)
                && self.initialize(variable, value).is_none()
            {
                self.cannot_compile(format_args!(
                    "GLSL cannot express the initializer of an output"
                ));
                let (place, value) = (self.place(variable.id), self.value(value));
                self.assign(place, value);
            }
        }
    }

    fn initialize(&mut self, variable: Variable<'_>, mut value: Id) -> Option<()> {
        let (mut place, mut ty) = (
            self.place(variable.id),
            variable
                .data_type
                .filter(|it| it.depth() <= MAX_TYPE_DEPTH)?,
        );
        if self.has_control_points(place) {
            let own = self.own_vertex();
            (place, ty) = self.step(place, ty, own)?;
            if let Some(it) = self.model.definition(value)?.as_constant_composite() {
                value = it
                    .constituents
                    .get(0)
                    .filter(|&first| it.constituents.iter().all(|it| it == first))?;
            }
        }
        self.assign_constant(place, ty, value, &mut { MAX_COPIED_PARTS })
    }

    /// A null `value` stands for each of its parts too.
    fn assign_constant(
        &mut self,
        place: Expr,
        ty: Type<'_>,
        value: Id,
        parts_left: &mut usize,
    ) -> Option<()> {
        let definition = self.model.definition(value)?;
        let is_null = definition.opcode() == Opcode::ConstantNull;
        if !self.is_only_parts(place, ty) && (!is_null || self.is_small_type(ty, parts_left)) {
            let value = if is_null {
                self.zero(ty)
            } else {
                self.value(value)
            };
            self.write(place, ty, value);
            return Some(());
        }
        let count = self.part_count(ty)?;
        *parts_left = parts_left.checked_sub(count as usize)?;
        for index in 0..count {
            let part = if is_null {
                value
            } else {
                definition
                    .as_constant_composite()?
                    .constituents
                    .get(index as usize)?
            };
            let own = self.part(place, ty, [index].into_iter())?;
            self.assign_constant(own, part_type(ty, index)?, part, parts_left)?;
        }
        Some(())
    }
}
