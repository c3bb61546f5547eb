//! Making vectors, matrices, arrays and structs, and taking them apart.

use spvlens_fold::ScalarType;
use spvlens_model::{Type, TypeKind};
use spvlens_module::op::{CompositeInsert, Op};
use spvlens_module::{Id, Instruction, List};

use super::components::Components;
use super::{Lowerer, Slot};
use crate::expression::{Expr, Form, Operands};
use crate::limits::{MAX_COPIED_PARTS, MAX_PATH, MAX_TYPE_DEPTH};
use crate::statement::Role;
use crate::ty::Ty;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn composite(&mut self, instruction: Instruction<'a>) -> Option<()> {
        let declared = self.model.result_type(instruction);
        match instruction.op() {
            Op::CopyObject(it)
                if declared.storage_class().is_some() || crate::print::is_opaque(declared) =>
            {
                self.copy_pointer(instruction, it.operand)
            }
            Op::CompositeInsert(it) if self.globals.ty(declared).rows() < 2 => {
                self.insert(instruction, it)?
            }
            Op::VectorInsertDynamic(it) => {
                let [vector, component, index] =
                    [it.vector, it.component, it.index].map(|it| self.value(it));
                let (index, copy) = (
                    self.index(declared, index),
                    self.modifiable(instruction, vector),
                );
                let target = self.add(Form::Index, self.type_of(it.component), &[copy, index]);
                self.assign(target, component);
            }
            Op::CompositeExtract(it)
                if let Some(Slot::Snapshot(place)) =
                    self.slot_of(it.composite).map(|it| self.slots[it]) =>
            {
                let part = self.part(place, self.model.type_of(it.composite), it.indexes.iter())?;
                self.load_from(instruction, part);
            }
            op => {
                let value = self.composite_value(op, declared)?;
                self.define(instruction, value);
            }
        }
        Some(())
    }

    /// Of those that need no statement.
    pub(super) fn composite_value(&mut self, op: Op<'_>, declared: Type<'_>) -> Option<Expr> {
        let ty = self.globals.ty(declared);
        Some(match op {
            Op::CopyObject(it) => self.value(it.operand),
            Op::CopyLogical(it) => {
                let (value, mut parts_left) = (self.value(it.operand), MAX_COPIED_PARTS);
                self.convert(
                    value,
                    self.model.type_of(it.operand),
                    declared,
                    &mut parts_left,
                )?
            }
            Op::VectorExtractDynamic(it) => {
                let [vector, index] = [it.vector, it.index].map(|it| self.value(it));
                let index = self.index(self.model.type_of(it.vector), index);
                self.add(Form::Index, ty, &[vector, index])
            }
            Op::CompositeConstructReplicateEXT(it) => {
                let part = self.value(it.value);
                self.replicate(declared, part)?
            }
            Op::CompositeExtract(it) => self.extract(it.composite, it.indexes, ty)?,
            Op::CompositeInsert(it) if ty.rows() < 2 => {
                let [whole, object] = [it.composite, it.object].map(|it| self.value(it));
                self.with_part(
                    whole,
                    declared,
                    &Vec::from_iter(it.indexes.iter()),
                    object,
                    &mut { MAX_COPIED_PARTS },
                )?
            }
            Op::CompositeConstruct(it) if ty.rows() < 2 => match self
                .corner_of_matrix(it.constituents, ty)
            {
                Some(matrix) => self.value_as(matrix, ty),
                None if let Some(transposed) = self.transposed(it.constituents, ty) => transposed,
                None => {
                    let parts = it.constituents.iter().map(|it| self.value(it)).collect();
                    self.construct(declared, parts)
                }
            },
            _ => {
                let components =
                    (0..ty.rows()).map(|index| Some(self.follow(self.source(op, index)?)));
                let components = components
                    .collect::<Option<Components>>()
                    .filter(|it| !it.is_empty() && !self.has_excess(op, ty))?;
                self.vector(ty, &components)
            }
        })
    }

    /// Whether it gives more components than its type has, which the text must show.
    fn has_excess(&self, op: Op<'_>, ty: Ty) -> bool {
        matches!(op, Op::CompositeConstruct(_) | Op::VectorShuffle(_))
            && self.source(op, ty.rows()).is_some()
    }

    /// A constructor. A struct gets zeros for its padding, and a vector of equal parts names one.
    pub(super) fn construct(&mut self, declared: Type<'_>, mut parts: Operands) -> Expr {
        let (ty, padding) = (
            self.globals.ty(declared),
            self.globals.packings.padding(declared.id()),
        );
        if ty.rows() > 1
            && usize::from(ty.rows()) == parts.len()
            && parts
                .iter()
                .all(|&it| self.body.expressions.are_same(it, parts[0]))
        {
            parts.truncate(1);
        }
        let is_known = declared.members().is_some()
            || declared.dimensions() > 0
            || super::cooperative::matrix_component(declared).is_some();
        if ty.shape().is_none() && !is_known && crate::print::small_floats(declared).is_none() {
            self.cannot_compile(format_args!(
                "a value is constructed whose type has no constructor in GLSL"
            ));
        }
        let is_empty = declared.members().is_some_and(|it| it.is_empty());
        if is_empty || !padding.is_empty() {
            let (zero, mut own) = (
                self.body.expressions.integer(ScalarType::Uint, 0),
                std::mem::take(&mut parts).into_iter(),
            );
            for &words in if is_empty { &[1] } else { padding } {
                parts.extend(std::iter::repeat_n(zero, words as usize).chain(own.next()));
            }
        }
        self.add(Form::Construct, ty, &parts)
    }

    /// A composite all of whose parts are `part`.
    pub(super) fn replicate(&mut self, declared: Type<'_>, part: Expr) -> Option<Expr> {
        let count = match self.globals.ty(declared).shape() {
            Some(shape) => shape.columns.into(),
            None if super::cooperative::matrix_component(declared).is_some() => 1,
            None => self
                .part_count(declared)
                .filter(|&it| it as usize <= MAX_COPIED_PARTS)?,
        };
        Some(self.construct(declared, Operands::from_elem(part, count as usize)))
    }

    fn extract(&mut self, composite: Id, indexes: List<'_, u32>, ty: Ty) -> Option<Expr> {
        let (composite, taken) = self.enter(self.original(composite), indexes);
        let (mut declared, mut rest) = (self.model.type_of(composite), indexes.iter().skip(taken));
        let Some(first) = indexes.get(taken) else {
            return (taken > 0).then(|| self.value(composite));
        };
        if rest.len() == 1
            && first < self.type_of(composite).rows().into()
            && ty == self.type_of(composite).with_rows(1)
        {
            return Some(self.vector(ty, &self.components(composite, [first as u8])));
        }
        let whole = match (self.slot_of(composite).map(|it| self.slots[it]), first) {
            (Some(Slot::Pair(part, _)), 0) | (Some(Slot::Pair(_, part)), 1) => {
                declared = declared.members()?.get(rest.next()? as usize)?;
                part
            }
            _ => self.value(composite),
        };
        self.part(whole, declared, rest)
    }

    /// The part of `whole` that literal indexes lead to.
    pub(super) fn part(
        &mut self,
        mut whole: Expr,
        mut ty: Type<'_>,
        indexes: impl ExactSizeIterator<Item = u32>,
    ) -> Option<Expr> {
        if indexes.len() > MAX_PATH {
            return None;
        }
        for index in indexes {
            let number = self.body.expressions.integer(
                if i32::try_from(index).is_ok() {
                    ScalarType::Int
                } else {
                    ScalarType::Uint
                },
                index,
            );
            (whole, ty) = self.step(whole, ty, number)?;
        }
        Some(whole)
    }

    /// A variable that starts as `value`, and is the result of `instruction`.
    fn modifiable(&mut self, instruction: Instruction<'_>, value: Expr) -> Expr {
        let copy = self.temporary(instruction, self.result_type(instruction), Role::Value);
        self.assign(copy, value);
        self.set(instruction, Slot::Value(copy));
        copy
    }

    fn insert(&mut self, instruction: Instruction<'_>, it: CompositeInsert<'_>) -> Option<()> {
        let (base, object) = (self.value(it.composite), self.value(it.object));
        let declared = self.model.type_of(it.composite);
        self.part(base, declared, it.indexes.iter())?;
        let before = self.model.definition(it.composite)?;
        // One insert after another in the same block changes the same variable.
        let continues = before.as_composite_insert().is_some()
            && self.is_used_once(it.composite)
            && before.index() > self.block_start
            && before.index() < instruction.index();
        let copy = match before.opcode() {
            _ if continues && self.body.expressions.as_local(base).is_some() => base,
            spvlens_grammar::Opcode::Undef => {
                self.temporary(instruction, self.result_type(instruction), Role::Value)
            }
            _ => self.modifiable(instruction, base),
        };
        self.set(instruction, Slot::Value(copy));
        let target = self.part(copy, declared, it.indexes.iter())?;
        self.assign(target, object);
        Some(())
    }

    /// `whole` with `object` at `indexes`, as a constructor. A specialization constant can have no statement.
    fn with_part(
        &mut self,
        whole: Expr,
        ty: Type<'_>,
        indexes: &[u32],
        object: Expr,
        parts_left: &mut usize,
    ) -> Option<Expr> {
        let Some((&first, rest)) = indexes.split_first() else {
            return Some(object);
        };
        let own = self
            .globals
            .ty(ty)
            .shape()
            .map(|it| u32::from(if it.columns > 1 { it.columns } else { it.rows }));
        let count = own
            .or(self.part_count(ty))
            .filter(|&it| first < it && indexes.len() <= MAX_TYPE_DEPTH as usize)?;
        *parts_left = parts_left.checked_sub(count as usize)?;
        let mut parts = Operands::new();
        for index in 0..count {
            let part = self.part(whole, ty, [index].into_iter())?;
            parts.push(if index == first {
                self.with_part(part, part_type(ty, index)?, rest, object, parts_left)?
            } else {
                part
            });
        }
        Some(self.construct(ty, parts))
    }

    /// `value` as another type with the same parts.
    fn convert(
        &mut self,
        value: Expr,
        from: Type<'_>,
        to: Type<'_>,
        parts_left: &mut usize,
    ) -> Option<Expr> {
        if self.globals.ty(from) == self.globals.ty(to) {
            return Some(value);
        }
        let count = self
            .part_count(from)
            .filter(|&it| Some(it) == self.part_count(to) && from.depth() <= MAX_TYPE_DEPTH)?;
        *parts_left = parts_left.checked_sub(count as usize)?;
        let mut parts = Operands::new();
        for index in 0..count {
            let part = self.part(value, from, [index].into_iter())?;
            parts.push(self.convert(
                part,
                part_type(from, index)?,
                part_type(to, index)?,
                parts_left,
            )?);
        }
        Some(self.construct(to, parts))
    }

    /// Of a struct, or of an array whose length cannot change.
    pub(super) fn part_count(&self, ty: Type<'_>) -> Option<u32> {
        match ty.kind() {
            TypeKind::Struct(members) => Some(members.len() as u32),
            TypeKind::Array { length, .. } => self.model.integer(length?),
            _ => None,
        }
    }
}

pub(super) fn part_type(ty: Type<'_>, index: u32) -> Option<Type<'_>> {
    ty.members()
        .map_or_else(|| ty.parts().next(), |it| it.get(index as usize))
}
