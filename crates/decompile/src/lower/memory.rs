//! Variables, access chains, loads and stores. A logical pointer is written as the place that it points to.

use spvlens_grammar::enumerants::{Decoration, MemoryAccess, StorageClass};
use spvlens_model::{Type, TypeKind};
use spvlens_module::op::{Op, decoration};
use spvlens_module::{Id, Instruction, List, Parameterized};

use super::composite::part_type;
use super::cooperative::matrix_component;
use super::{Lowerer, Slot};
use crate::effects::{Effects, MEMORY, is_ordered};
use crate::expression::{Expr, Form, Operands, Swizzle};
use crate::globals::built_ins::{self, Spelling};
use crate::globals::{Shape, is_block, is_reference};
use crate::limits::{MAX_COPIED_PARTS, MAX_PATH, MAX_TYPE_DEPTH};
use crate::print::is_opaque;
use crate::statement::Role;
use crate::ty::Ty;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn memory(&mut self, instruction: Instruction<'a>) -> Option<()> {
        let is_plain = |access: Option<Parameterized<'_, MemoryAccess>>| {
            access.is_none_or(|it| !is_ordered(it.value))
        };
        match instruction.op() {
            Op::CopyMemory(it) if is_plain(it.memory_access) && is_plain(it.memory_access_2) => {
                let (ty, source, target) = (
                    self.model.type_of(it.source).pointee()?,
                    self.place(it.source),
                    self.place(it.target),
                );
                let value = self.read(source, ty);
                self.write(target, ty, value);
            }
            Op::PtrAccessChain(it) | Op::InBoundsPtrAccessChain(it) => {
                self.pointer_chain(instruction, it)?
            }
            Op::ArrayLength(it) => {
                let block = self.place(it.structure);
                let array = self.part(
                    block,
                    self.model.type_of(it.structure).pointee()?,
                    [it.array_member].into_iter(),
                )?;
                let length = self.add(Form::Field("length()"), Ty::INT, &[array]);
                let length = self.cast(length, self.result_type(instruction));
                self.define(instruction, length);
            }
            // The atomic instructions that use it look it up.
            Op::ImageTexelPointer(_)
                if !self.globals.is_kernel && self.is_texel_of_known_atomics(instruction) => {}
            _ => {
                let value = self.operation(instruction.opcode(), instruction)?;
                self.define(instruction, value);
            }
        }
        Some(())
    }

    pub(super) fn variable(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let it = instruction.as_variable()?;
        let local = self.local_variable(
            it.result,
            self.model.result_type(instruction).pointee()?,
            Role::Variable,
        );
        self.set(instruction, Slot::Variable(local));
        it.initializer
            .into_iter()
            .for_each(|value| self.store(it.result, value));
        Some(())
    }

    pub(super) fn access_chain(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let it = instruction
            .as_access_chain()
            .or(instruction.as_in_bounds_access_chain())?;
        let base = self.place(it.base);
        self.chain(instruction, base, it.base, it.indexes)
    }

    pub(super) fn load(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let it = instruction.as_load()?;
        let place = self.place(it.pointer);
        let is_volatile = self.qualify_access(place, it.pointer, it.memory_access)?
            || self.globals.has_volatile && self.is_volatile(place, it.result);
        let (uses, node) = (
            self.uses[usize::from(instruction.index()) - self.start],
            &self.body.expressions[place],
        );
        // Most loads are of a variable for the next operation, and need no statement to be moved there.
        if uses.is_at_once
            && matches!(node.form, Form::Local(_))
            && node.ty.shape().is_some()
            && !self.globals.decorates_locals
            && it.memory_access.is_none()
        {
            self.set(instruction, Slot::Value(place));
            return Some(());
        }
        self.load_from(instruction, place);
        if is_volatile
            && let Some((local, _)) = self.out.last().and_then(|it| self.body.assigned(it))
        {
            self.body[local].is_pinned = true;
        }
        Some(())
    }

    /// Whether `place`, something that it is a part of, or a part of the `value` there is decorated so.
    fn is_volatile(&self, place: Expr, value: Id) -> bool {
        let all = &self.body.expressions;
        let mut steps = std::iter::successors(Some(place), |&it| {
            all[it].form.is_step().then(|| all.operand(it, 0))
        });
        self.globals
            .contents(self.model.type_of(value))
            .has_volatile_member
            || steps.any(|it| match all[it].form {
                Form::Global(id) => self.model.is_decorated(id, Decoration::Volatile),
                Form::Member(id, index) => {
                    self.model.is_decorated((id, index), Decoration::Volatile)
                }
                _ => false,
            })
    }

    /// What the pointer `id` points to.
    #[inline]
    pub(super) fn place(&mut self, id: Id) -> Expr {
        match self.slot_of(id).map(|it| self.slots[it]) {
            Some(Slot::Place(place)) => place,
            Some(Slot::Variable(local)) => self.body.mention(local),
            None if self.globals.variables.contains_key(&id) => self.global_variable(id),
            _ => {
                let pointer = self.value(id);
                self.pointee(pointer, self.model.type_of(id))
            }
        }
    }

    fn global_variable(&mut self, id: Id) -> Expr {
        let (facts, declared) = (
            &self.globals.variables[&id],
            self.model
                .definition(id)
                .and_then(|it| self.model.variable(it)?.data_type),
        );
        let mut ty = declared.map_or(Ty::Void, |it| self.globals.ty(it));
        if let Shape::BuiltIn(spelling) = facts.shape {
            ty = self.use_built_in(spelling, ty);
        }
        self.body
            .expressions
            .add_with(Effects::reading(facts.bit), Form::Global(id), ty, &[])
    }

    /// Gives the type that GLSL has for it.
    fn use_built_in(&mut self, spelling: Spelling, ty: Ty) -> Ty {
        self.require(spelling.extension);
        self.context.prelude.built_ins.insert(spelling.name);
        spelling
            .integer
            .filter(|_| ty.is_integer())
            .map_or(ty, |it| ty.with_scalar(it))
    }

    fn shape_of(&self, variable: Expr) -> Option<Shape> {
        match self.body.expressions[variable].form {
            Form::Global(id) => self.globals.variables.get(&id).map(|it| it.shape),
            _ => None,
        }
    }

    /// What the value `pointer` points to.
    pub(super) fn pointee(&mut self, pointer: Expr, ty: Type<'_>) -> Expr {
        let (pointee, is_reference) = (ty.pointee(), is_reference(ty));
        if !is_reference {
            self.cannot_compile(format_args!(
                "a pointer is used as a value, which GLSL cannot express"
            ));
        }
        let own = pointee.map_or(Ty::Void, |it| self.globals.ty(it));
        let place = self.body.expressions.add_with(
            Effects::reading(MEMORY),
            Form::Pointee { is_reference },
            own,
            &[pointer],
        );
        match pointee.is_some_and(|it| is_reference && !is_block(self.model, it)) {
            true => self.add(Form::Field("value"), own, &[place]),
            false => place,
        }
    }

    pub(super) fn by_reference(&mut self, pointer: Id, is_out: bool) -> Expr {
        let place = self.place(pointer);
        self.add(
            Form::ByReference { is_out },
            self.body.expressions[place].ty,
            &[place],
        )
    }

    /// `OpCopyObject` of a pointer or of a resource.
    pub(super) fn copy_pointer(&mut self, instruction: Instruction<'_>, operand: Id) {
        let is_place = self
            .slot_of(operand)
            .is_none_or(|it| !matches!(self.slots[it], Slot::Value(_)))
            && self.model.type_of(operand).pointee().is_some();
        let mut copy = if is_place {
            self.place(operand)
        } else {
            self.value(operand)
        };
        if instruction
            .result_id()
            .is_some_and(|it| self.is_non_uniform(it))
        {
            copy = self.with_non_uniform_index(copy);
        }
        self.set(
            instruction,
            if is_place {
                Slot::Place(copy)
            } else {
                Slot::Value(copy)
            },
        );
    }

    /// Follows `indexes` from `place`, which has the type that `base` points to.
    pub(super) fn chain(
        &mut self,
        instruction: Instruction<'_>,
        mut place: Expr,
        base: Id,
        indexes: List<'_, Id>,
    ) -> Option<()> {
        let (all, pointer) = (&self.body.expressions, self.model.type_of(base));
        let steps =
            std::iter::successors(Some(place), |&it| all.operands(it).first().copied()).count();
        let mut ty = pointer
            .pointee()
            .filter(|_| steps + indexes.len() <= MAX_PATH)?;
        let mut is_non_uniform = instruction
            .result_id()
            .is_some_and(|it| self.is_non_uniform(it));
        for index in indexes.iter() {
            is_non_uniform |= self.shape_of(place).is_some() && self.is_non_uniform(index);
            let index = if self.has_control_points(place) && self.is_invocation_id(index) {
                self.own_vertex()
            } else {
                self.value(index)
            };
            (place, ty) = self.step(place, ty, index)?;
        }
        let is_resource = matches!(
            pointer.storage_class(),
            Some(
                StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer
            )
        );
        if is_non_uniform && is_resource {
            place = self.with_non_uniform_index(place);
        }
        self.set(instruction, Slot::Place(place));
        Some(())
    }

    /// An index into a `ty` that glslang takes: one of 32 bits, and no constant that is out of range.
    pub(super) fn index(&mut self, ty: Type<'_>, mut index: Expr) -> Expr {
        let own = self.body.expressions[index].ty;
        if self.globals.is_kernel || !own.is_integer() {
            return index;
        }
        index = self.cast(index, Ty::INT.with_sign_of(own));
        let count = || {
            self.globals
                .ty(ty)
                .shape()
                .map(|it| u32::from(if it.columns > 1 { it.columns } else { it.rows }))
                .or(self.part_count(ty))
        };
        match self
            .body
            .expressions
            .as_number(index)
            .map(|it| it.to_integer())
        {
            Some(number)
                if !(0..count().map_or(i32::MAX.into(), i128::from)).contains(&number)
                    && !self.slots.is_empty() =>
            {
                self.in_variable("index", index)
            }
            _ => index,
        }
    }

    /// The part of `whole` at `index`, with its type.
    pub(super) fn step<'t>(
        &mut self,
        whole: Expr,
        ty: Type<'t>,
        index: Expr,
    ) -> Option<(Expr, Type<'t>)> {
        let index = if ty.members().is_some() {
            index
        } else {
            self.index(ty, index)
        };
        let (own, number) = (
            self.body.expressions[whole].ty,
            self.body.expressions.as_number(index),
        );
        let number = number.and_then(|it| u32::try_from(it.to_integer()).ok());
        let part = match ty.kind() {
            TypeKind::Struct(members) => {
                let (index, part) = (number?, members.get(number? as usize)?);
                let mut part_ty = self.globals.ty(part);
                if let Some(Shape::BuiltInBlock { .. }) =
                    self.shape_of(self.body.expressions.root(whole))
                {
                    let built_in = self
                        .model
                        .decoration::<decoration::BuiltIn>((ty.id(), index));
                    match built_in
                        .and_then(|it| built_ins::spelling(it.built_in, None, StorageClass::Output))
                    {
                        Some(spelling) => part_ty = self.use_built_in(spelling, part_ty),
                        None => self.cannot_compile(format_args!(
                            "a block has a built-in that has no name in GLSL"
                        )),
                    }
                }
                let Ty::Declared(owner) = self.globals.ty(ty) else {
                    return None;
                };
                return Some((
                    self.add(Form::Member(owner, index), part_ty, &[whole]),
                    part,
                ));
            }
            TypeKind::Vector { component, .. }
                if let Some(index) = number.filter(|&it| it < own.rows().into()) =>
            {
                return Some((
                    self.add(
                        Form::Swizzle(Swizzle::of([index as u8])?),
                        own.with_rows(1),
                        &[whole],
                    ),
                    component,
                ));
            }
            TypeKind::Vector { component, .. } if own.shape().is_some() => {
                return Some((
                    self.add(Form::Index, own.with_rows(1), &[whole, index]),
                    component,
                ));
            }
            _ => matrix_component(ty).or_else(|| ty.parts().next())?,
        };
        let part_ty = self.globals.ty(part);
        let element = match self.shape_of(whole) {
            Some(Shape::BuiltInArray { member, .. }) => {
                let (block, part_ty) = (
                    self.add(Form::Index, Ty::Void, &[whole, index]),
                    self.use_built_in(member, part_ty),
                );
                self.add(Form::Field(member.name), part_ty, &[block])
            }
            Some(Shape::BuiltIn(spelling)) => {
                let part_ty = self.use_built_in(spelling, part_ty);
                self.add(Form::Index, part_ty, &[whole, index])
            }
            _ => self.add(Form::Index, part_ty, &[whole, index]),
        };
        Some((element, part))
    }

    /// Whether GLSL can read or write `place` only part by part, as with a block.
    pub(super) fn is_only_parts(&self, place: Expr, ty: Type<'_>) -> bool {
        let all = &self.body.expressions;
        if all[place].ty.shape().is_some() {
            return false;
        }
        let mut whole = place;
        while all[whole].form == Form::Index {
            whole = all.operand(whole, 0);
        }
        match self.shape_of(whole) {
            Some(Shape::Block | Shape::BuiltInBlock { .. } | Shape::BuiltInArray { .. }) => true,
            Some(Shape::PatchArray) => whole == place,
            Some(Shape::BuiltIn(spelling)) => spelling.integer.is_some() && ty.dimensions() > 0,
            _ => all[place].form == Form::Pointee { is_reference: true },
        }
    }

    /// The same, or writing it as a whole would overwrite the padding in it.
    pub(super) fn is_written_in_parts(&self, place: Expr, ty: Type<'_>) -> bool {
        let all = &self.body.expressions;
        self.is_only_parts(place, ty)
            || self.globals.contents(ty).has_padding && all[all.root(place)].effects.reads == MEMORY
    }

    /// The value at `place`.
    pub(super) fn read(&mut self, place: Expr, ty: Type<'_>) -> Expr {
        let mut parts_left = MAX_COPIED_PARTS;
        self.read_parts(place, ty, &mut parts_left)
            .unwrap_or_else(|| {
                self.cannot_compile(format_args!(
                    "a whole block is read, which GLSL cannot express"
                ));
                place
            })
    }

    fn read_parts(&mut self, place: Expr, ty: Type<'_>, parts_left: &mut usize) -> Option<Expr> {
        if !self.is_only_parts(place, ty) {
            let wanted = self.globals.ty(ty);
            return Some(
                if self.body.expressions[place].ty.differs_only_in_sign(wanted) {
                    self.cast(place, wanted)
                } else {
                    place
                },
            );
        }
        let count = self
            .part_count(ty)
            .filter(|_| ty.dimensions() <= MAX_TYPE_DEPTH)?;
        *parts_left = parts_left.checked_sub(count as usize)?;
        let mut parts = Operands::new();
        for index in 0..count {
            let part = self.part(place, ty, [index].into_iter())?;
            parts.push(self.read_parts(part, part_type(ty, index)?, parts_left)?);
        }
        Some(self.construct(ty, parts))
    }

    /// Makes the value at `place` the result of `instruction`.
    pub(super) fn load_from(&mut self, instruction: Instruction<'_>, mut place: Expr) {
        let ty = self.model.result_type(instruction);
        if self.body.expressions[place].ty.shape().is_none() {
            let root = self.body.expressions[self.body.expressions.root(place)];
            // No variable can hold a resource, so each use names it anew.
            if is_opaque(ty)
                && matches!(root.form, Form::Global(_) | Form::Local(_))
                && root.effects.reads == 0
                && !self.globals.is_kernel
            {
                if instruction
                    .result_id()
                    .is_some_and(|it| self.is_non_uniform(it))
                {
                    place = self.with_non_uniform_index(place);
                }
                return self.set(instruction, Slot::Value(place));
            }
            if self.is_only_parts(place, ty) && root.effects.reads == 0 {
                return self.set(instruction, Slot::Snapshot(place));
            }
        }
        if instruction
            .result_id()
            .is_some_and(|it| self.is_non_uniform(it))
            && self.shape_of(self.body.expressions.root(place)) == Some(Shape::Block)
        {
            place = self.with_non_uniform_index(place);
        }
        let value = self.read(place, ty);
        self.define(instruction, value);
    }

    pub(super) fn write(&mut self, place: Expr, ty: Type<'_>, mut value: Expr) {
        self.check_copy(self.globals.ty(ty));
        if self.is_written_in_parts(place, ty) && self.body.expressions.as_local(value).is_none() {
            value = self.in_variable("copy", value);
        }
        let mut parts_left = MAX_COPIED_PARTS;
        if self
            .write_parts(place, ty, value, &mut parts_left)
            .is_none()
        {
            self.cannot_compile(format_args!(
                "a whole block is written, which GLSL cannot express"
            ));
            self.assign(place, value);
        }
    }

    fn write_parts(
        &mut self,
        place: Expr,
        ty: Type<'_>,
        mut value: Expr,
        parts_left: &mut usize,
    ) -> Option<()> {
        if !self.is_written_in_parts(place, ty) {
            let wanted = self.body.expressions[place].ty;
            if self.body.expressions[value].ty.differs_only_in_sign(wanted) {
                value = self.cast(value, wanted);
            }
            self.assign(place, value);
            return Some(());
        }
        let count = self
            .part_count(ty)
            .filter(|_| ty.dimensions() <= MAX_TYPE_DEPTH)?;
        *parts_left = parts_left.checked_sub(count as usize)?;
        for index in 0..count {
            let [place, value] = [place, value].map(|it| self.part(it, ty, [index].into_iter()));
            self.write_parts(place?, part_type(ty, index)?, value?, parts_left)?;
        }
        Some(())
    }
}
