//! Follows each component of a vector to where it comes from. So three extracts and a construct become one swizzle,
//! whichever instructions the compiler chose.

use smallvec::SmallVec;
use spvlens_module::op::Op;
use spvlens_module::{Id, Instruction, List};

use super::Lowerer;
use crate::expression::{Expr, Form, Operands, Swizzle};
use crate::ty::{Shape, Ty};

/// Instructions that a component is followed through.
const MAX_FOLLOWED: usize = 16;

/// Where one component of a vector comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Component {
    Scalar(Id),
    Of(Id, u8),
}

pub(super) type Components = SmallVec<[Component; 4]>;

impl Lowerer<'_, '_> {
    /// The matrix whose first columns and rows `columns` are.
    pub(super) fn corner_of_matrix(&self, columns: List<'_, Id>, ty: Ty) -> Option<Id> {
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

    /// A matrix whose rows are the starts of other vectors. Slang reads each matrix from memory so.
    pub(super) fn transposed(&mut self, columns: List<'_, Id>, ty: Ty) -> Option<Expr> {
        let shape = ty.shape().filter(|it| {
            usize::from(it.columns) == columns.len() && it.rows <= 4 && it.columns <= 4
        })?;
        let source_of = |row| {
            let Component::Of(source, 0) = self.follow(Component::Of(columns.get(0)?, row)) else {
                return None;
            };
            (0..)
                .zip(columns.iter())
                .all(|(index, column)| {
                    self.follow(Component::Of(column, row)) == Component::Of(source, index)
                })
                .then_some(source)
        };
        let sources = (0..shape.rows)
            .map(source_of)
            .collect::<Option<SmallVec<[Id; 4]>>>()?;
        let rows = Operands::from_iter(sources.iter().map(|&source| {
            self.vector(
                ty,
                &Components::from_iter((0..shape.columns).map(|it| Component::Of(source, it))),
            )
        }));
        let matrix = self.add(
            Form::Construct,
            Ty::Numbers(Shape {
                rows: shape.columns,
                columns: shape.rows,
                ..shape
            }),
            &rows,
        );
        Some(self.add(Form::Builtin("transpose"), ty, &[matrix]))
    }

    /// Where the vector that `op` makes has its component from.
    pub(super) fn source(&self, op: Op<'_>, index: u8) -> Option<Component> {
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

    /// Whether it constructs something of which only parts are used.
    fn is_only_taken_apart(&self, definition: Instruction<'_>) -> bool {
        definition
            .as_composite_construct()
            .and_then(|it| self.slot_of(it.result))
            .is_some_and(|it| !self.uses[it].is_needed_whole)
    }

    /// Follows `indexes` into the matrices, arrays and structs that are made only to be taken apart. Gives the value that
    /// they lead to, and how many of them that took.
    pub(super) fn enter(&self, mut composite: Id, indexes: List<'_, u32>) -> (Id, usize) {
        for (taken, index) in indexes.iter().enumerate() {
            let definition = self
                .model
                .definition(composite)
                .filter(|&it| self.is_only_taken_apart(it) && self.result_type(it).rows() == 0);
            let is_listed = |it: &Instruction<'_>| {
                super::cooperative::matrix_component(self.model.result_type(*it)).is_none()
            };
            match definition.filter(is_listed).and_then(|it| {
                it.as_composite_construct()?
                    .constituents
                    .get(index as usize)
            }) {
                Some(part) => composite = part,
                None => return (composite, taken),
            }
        }
        (composite, indexes.len())
    }

    /// The value that `id` extracts again from what was constructed of it, or else `id`.
    pub(super) fn original(&self, id: Id) -> Id {
        let extract = self
            .model
            .definition(id)
            .and_then(Instruction::as_composite_extract);
        extract
            .and_then(|it| {
                Some(self.enter(it.composite, it.indexes)).filter(|own| own.1 == it.indexes.len())
            })
            .map_or(id, |it| it.0)
    }

    /// It is followed only through vectors that have no other use, since those then need not be made at all.
    pub(super) fn follow(&self, mut component: Component) -> Component {
        for _ in 0..MAX_FOLLOWED {
            let (Component::Scalar(id) | Component::Of(id, _)) = &mut component;
            *id = self.original(*id);
            let id = *id;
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
                    if self.is_used_once(id)
                        || self.is_only_taken_apart(definition)
                        || definition.as_constant_composite().is_some() =>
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
        if let Some((uncast, own)) = self.before_sign_casts(ty, components) {
            let vector = self.runs(own, &uncast);
            return self.cast(vector, ty);
        }
        self.runs(ty, components)
    }

    /// The components of one vector, with their type, if each of `components` is such a one with another sign.
    fn before_sign_casts(&self, ty: Ty, components: &[Component]) -> Option<(Components, Ty)> {
        let uncast = |component: &Component| {
            let Component::Scalar(id) = *component else {
                return None;
            };
            let operand = self
                .model
                .definition(id)
                .filter(|_| self.is_used_once(id))?
                .as_bitcast()?
                .operand;
            Some(self.follow(Component::Scalar(operand)))
        };
        let all = components
            .iter()
            .map(uncast)
            .collect::<Option<Components>>()?;
        let &Component::Of(source, _) = all.first()? else {
            return None;
        };
        let own = self.type_of(source).with_rows(ty.rows());
        (own.differs_only_in_sign(ty)
            && all
                .iter()
                .all(|it| matches!(it, Component::Of(other, _) if *other == source)))
        .then_some((all, own))
    }

    /// A constructor with a swizzle for each run of components from one vector.
    fn runs(&mut self, ty: Ty, components: &[Component]) -> Expr {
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
}
