//! Making vectors, matrices, arrays and structs, and taking them apart.
//!
//! A vector is followed component by component to where each comes from. So three extracts and a construct become one
//! swizzle, whichever instructions the compiler chose.

use smallvec::SmallVec;
use spvlens_fold::ScalarType;
use spvlens_model::{Type, TypeKind};
use spvlens_module::op::{CompositeInsert, Op};
use spvlens_module::{Id, Instruction, List};

use super::{Lowerer, Slot};
use crate::expression::{Expr, Form, Operands, Swizzle};
use crate::limits::{MAX_COPIED_PARTS, MAX_PATH, MAX_TYPE_DEPTH};
use crate::statement::Role;
use crate::ty::Ty;

/// Instructions that a component is followed through.
const MAX_FOLLOWED: usize = 16;

/// Where one component of a vector comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Component {
    Scalar(Id),
    Of(Id, u8),
}

pub(super) type Components = SmallVec<[Component; 4]>;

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
                let copy = self.modifiable(instruction, vector);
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
                let operands = [it.vector, it.index].map(|it| self.value(it));
                self.add(Form::Index, ty, &operands)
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
            Op::CompositeConstruct(it) if ty.rows() < 2 => {
                match self.corner_of_matrix(it.constituents, ty) {
                    Some(matrix) => self.value_as(matrix, ty),
                    None => {
                        let parts = it.constituents.iter().map(|it| self.value(it)).collect();
                        self.construct(declared, parts)
                    }
                }
            }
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

    /// The matrix whose first columns and rows `columns` are.
    fn corner_of_matrix(&self, columns: List<'_, Id>, ty: Ty) -> Option<Id> {
        let shape = ty
            .shape()
            .filter(|it| usize::from(it.columns) == columns.len())?;
        let matrix_of = |(index, column): (u32, Id)| {
            let Component::Of(source, 0) = self.follow(Component::Of(column, 0)) else {
                return None;
            };
            let is_start = (1..shape.rows)
                .all(|row| self.follow(Component::Of(column, row)) == Component::Of(source, row));
            let extract = self.model.definition(source)?.as_composite_extract()?;
            (is_start && extract.indexes.iter().eq([index])).then_some(extract.composite)
        };
        let mut matrices = (0..).zip(columns.iter()).map(matrix_of);
        let first = matrices.next()??;
        (matrices.all(|it| it == Some(first)) && self.type_of(first).scalar() == ty.scalar())
            .then_some(first)
    }

    /// Where the vector that `op` makes has its component from.
    fn source(&self, op: Op<'_>, index: u8) -> Option<Component> {
        let (mut rest, parts): (u32, SmallVec<[Id; 4]>) = match op {
            Op::CompositeInsert(it)
                if it.indexes.len() == 1
                    && it.indexes.get(0) < Some(self.type_of(it.composite).rows().into()) =>
            {
                return Some(if it.indexes.get(0) == Some(index.into()) {
                    Component::Scalar(it.object)
                } else {
                    Component::Of(it.composite, index)
                });
            }
            // A component without a source is undefined, so any will do.
            Op::VectorShuffle(it) => (
                it.components
                    .get(index.into())
                    .map(|it| if it == u32::MAX { 0 } else { it })?,
                [it.vector_1, it.vector_2][..].into(),
            ),
            Op::CompositeConstruct(it) | Op::ConstantComposite(it) => (
                index.into(),
                it.constituents
                    .iter()
                    .take(usize::from(index) + 1)
                    .collect(),
            ),
            _ => return None,
        };
        for part in parts {
            match self.type_of(part).rows() {
                0 => break,
                1 if rest == 0 => return Some(Component::Scalar(part)),
                rows if rest < rows.into() => return Some(Component::Of(part, rest as u8)),
                rows => rest -= u32::from(rows),
            }
        }
        None
    }

    /// It is followed only through vectors that have no other use, since those then need not be made at all.
    pub(super) fn follow(&self, mut component: Component) -> Component {
        for _ in 0..MAX_FOLLOWED {
            let (Component::Scalar(id) | Component::Of(id, _)) = component;
            let Some(definition) = self.model.definition(id) else {
                break;
            };
            let earlier = match component {
                Component::Scalar(_) => definition.as_composite_extract().and_then(|it| {
                    let index = it.indexes.get(0).filter(|&index| {
                        it.indexes.len() == 1 && index < self.type_of(it.composite).rows().into()
                    })?;
                    Some(Component::Of(it.composite, index as u8))
                }),
                Component::Of(_, index)
                    if self.is_used_once(id) || definition.as_constant_composite().is_some() =>
                {
                    self.source(definition.op(), index)
                }
                Component::Of(..) => None,
            };
            let Some(earlier) = earlier else { break };
            component = earlier;
        }
        component
    }

    pub(super) fn components(
        &self,
        vector: Id,
        indexes: impl IntoIterator<Item = u8>,
    ) -> Components {
        match self.type_of(vector).rows() {
            1 => indexes
                .into_iter()
                .map(|_| self.follow(Component::Scalar(vector)))
                .collect(),
            _ => indexes
                .into_iter()
                .map(|it| self.follow(Component::Of(vector, it)))
                .collect(),
        }
    }

    /// A scalar or a vector of `ty`'s kind with these components.
    pub(super) fn vector(&mut self, ty: Ty, components: &[Component]) -> Expr {
        let ty = ty.with_rows(components.len() as u8);
        let is_splat = components.iter().all(|it| Some(it) == components.first());
        let is_run = |a: &Component, b: &Component| matches!((a, b), (Component::Of(a, _), Component::Of(b, _)) if a == b);
        let mut parts = Operands::new();
        for run in components[..if is_splat { 1 } else { components.len() }].chunk_by(is_run) {
            let (Component::Scalar(source) | Component::Of(source, _)) = run[0];
            let indexes = SmallVec::<[u8; 4]>::from_iter(run.iter().filter_map(|it| match it {
                Component::Of(_, index) => Some(*index),
                Component::Scalar(_) => None,
            }));
            let source = self.value(source);
            if indexes.is_empty()
                || indexes
                    .iter()
                    .copied()
                    .eq(0..self.body.expressions[source].ty.rows())
            {
                parts.push(source);
            } else {
                let swizzles = indexes
                    .chunks(4)
                    .filter_map(|it| Swizzle::of(it.iter().copied()));
                parts.extend(swizzles.map(|it| self.body.expressions.swizzle(source, it)));
            }
        }
        match parts[..] {
            [only] => self.cast(only, ty),
            _ => self.add(Form::Construct, ty, &parts),
        }
    }

    fn extract(&mut self, composite: Id, indexes: List<'_, u32>, ty: Ty) -> Option<Expr> {
        let (mut declared, first) = (self.model.type_of(composite), indexes.get(0)?);
        if indexes.len() == 1
            && first < self.type_of(composite).rows().into()
            && ty == self.type_of(composite).with_rows(1)
        {
            return Some(self.vector(ty, &self.components(composite, [first as u8])));
        }
        let mut rest = indexes.iter();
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
