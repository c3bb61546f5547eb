//! An access chain as a path, for one row of a listing.

use std::fmt::Write;

use spvlens_grammar::Opcode;
use spvlens_model::{Model, Type, TypeKind};
use spvlens_module::{Id, Instruction, List};

use crate::globals::{Shape, member_name, own_name};

/// Steps of a path that are written, with those of the paths that are its indexes.
const MAX_STEPS: u32 = 24;

/// What an access chain points to, as in `ubo.lights[i].color`. An index that is computed goes by its id.
pub fn access_path(model: &Model, instruction: Instruction<'_>) -> Option<String> {
    chain(instruction)?;
    let mut path = Path {
        model,
        text: String::new(),
        steps_left: MAX_STEPS,
    };
    path.pointer(instruction.result_id()?);
    Some(path.text)
}

/// The base, the index that steps over whole pointees, and the other indexes.
fn chain(instruction: Instruction<'_>) -> Option<(Id, Option<Id>, List<'_, Id>)> {
    let plain = instruction
        .as_access_chain()
        .or(instruction.as_in_bounds_access_chain());
    let stepping = || {
        instruction
            .as_ptr_access_chain()
            .or(instruction.as_in_bounds_ptr_access_chain())
    };
    plain
        .map(|it| (it.base, None, it.indexes))
        .or_else(|| stepping().map(|it| (it.base, Some(it.element), it.indexes)))
}

struct Path<'m> {
    model: &'m Model,
    text: String,
    steps_left: u32,
}

impl Path<'_> {
    fn take_step(&mut self) -> bool {
        if self.steps_left == 1 {
            self.text.push('…');
        }
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    fn pointer(&mut self, id: Id) {
        let model = self.model;
        let Some((base, element, indexes)) = model.definition(id).and_then(chain) else {
            return self.value(id);
        };
        if !self.take_step() {
            return;
        }
        let start = self.text.len();
        self.pointer(base);
        element.into_iter().for_each(|it| self.index(it));
        let mut ty = model.type_of(base).pointee();
        for index in indexes.iter() {
            if !self.take_step() {
                return;
            }
            let dot = if self.text.len() > start { "." } else { "" };
            ty = match (ty.map(Type::kind), ty, model.integer(index)) {
                (Some(TypeKind::Struct(members)), Some(owner), Some(index)) => {
                    _ = write!(self.text, "{dot}{}", member_name(model, owner.id(), index));
                    members.get(index as usize)
                }
                (Some(TypeKind::Vector { component, .. }), _, Some(index @ 0..4)) => {
                    self.text += [".x", ".y", ".z", ".w"][index as usize];
                    Some(component)
                }
                _ => {
                    self.index(index);
                    ty.and_then(|it| it.parts().next())
                }
            };
        }
    }

    fn index(&mut self, index: Id) {
        self.text.push('[');
        self.value(index);
        self.text.push(']');
    }

    fn value(&mut self, id: Id) {
        let model = self.model;
        let Some(definition) = model.definition(id) else {
            return self.text.push_str(&id.to_string());
        };
        let stage = model.entry_points().next().map(|it| it.execution_model);
        let shape = model
            .variable(definition)
            .filter(|it| model.is_global(it.index))
            .map(|it| Shape::of(model, it, stage));
        let is_anonymous = model.name(id).is_some_and(|it| it.bytes().next().is_none());
        match (shape, definition.as_load()) {
            (Some(Shape::BuiltIn(it) | Shape::BuiltInArray { member: it, .. }), _) => {
                self.text += it.name
            }
            (Some(Shape::BuiltInBlock { array }), _) => self.text += array.unwrap_or_default(),
            (Some(Shape::Block), _) if is_anonymous => {}
            (_, Some(load)) if self.take_step() => self.pointer(load.pointer),
            _ if definition.opcode() == Opcode::Constant
                && let Some(number) = model.literal(id) =>
            {
                _ = write!(self.text, "{number}")
            }
            _ => match own_name(model, definition) {
                name if name == format!("_{}", id.0) => _ = write!(self.text, "{id}"),
                name => self.text += &name,
            },
        }
    }
}
