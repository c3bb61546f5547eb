//! The type in GLSL of each type of the module.
//!
//! SPIR-V has a struct or an array anew for each layout. In GLSL the block gives the layout, so those are one type.

use spvlens_grammar::enumerants::{Decoration, StorageClass};
use spvlens_model::{Count, Model, Type, TypeKind};
use spvlens_module::Id;

use super::{Globals, Packings};
use crate::ty::{Shape, Ty};
use crate::{HashMap, HashSet};

#[derive(PartialEq, Eq, Hash)]
enum Key<'m> {
    /// The length is a number, a specialization constant, or missing.
    Array(Ty, Option<Result<u32, Id>>),
    /// The words of its name, and for each member those of its name, its type and whether it is relaxed.
    Struct(&'m [u32], Vec<(&'m [u32], Ty, bool)>),
}

/// Equal structs are one only if their names are equal too, so with `ignore_names` none are.
pub(super) fn all(model: &Model, packings: &Packings, ignore_names: bool) -> Vec<Ty> {
    let (mut all, mut first_ids) = (Vec::new(), HashMap::default());
    for ty in model.types() {
        let of = |part: Type<'_>| known(&all, part);
        let name =
            |target: spvlens_model::Target| model.name(target).map_or(&[][..], |it| it.words());
        let shape = |part: Type<'_>| of(part).shape().filter(|it| it.columns == 1);
        let size = |count: u32| u8::try_from(count).ok().filter(|&it| it > 1);
        let numbers = match ty.kind() {
            TypeKind::Scalar(number) => number.scalar_type().map(|it| Ty::vector(it, 1)),
            TypeKind::Vector {
                component,
                count: Count::Literal(count),
            } => shape(component)
                .filter(|it| it.rows == 1)
                .zip(size(count))
                .map(|(it, rows)| Ty::vector(it.scalar, rows)),
            TypeKind::Matrix { column, count } => shape(column)
                .zip(size(count))
                .map(|(it, columns)| Ty::Numbers(Shape { columns, ..it })),
            TypeKind::Void => Some(Ty::Void),
            _ => None,
        };
        let key = match ty.kind() {
            TypeKind::Array { element, length } => Some(Key::Array(
                of(element),
                length.map(|it| model.integer(it).ok_or(it)),
            )),
            TypeKind::Struct(members)
                if !ignore_names
                    && !is_block(model, ty)
                    && packings.padding(ty.id()).is_empty() =>
            {
                let members = (0..).zip(members.iter()).map(|(index, it)| {
                    (
                        name((ty.id(), index).into()),
                        of(it),
                        model.is_decorated((ty.id(), index), Decoration::RelaxedPrecision),
                    )
                });
                Some(Key::Struct(name(ty.id().into()), members.collect()))
            }
            _ => None,
        };
        let first = key.map_or(ty.id(), |key| *first_ids.entry(key).or_insert(ty.id()));
        all.push(numbers.unwrap_or(Ty::Declared(first)));
    }
    all
}

/// What a type has within it, at any depth.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contents {
    pub(crate) has_padding: bool,
    pub(crate) has_specialized_length: bool,
    pub(crate) has_coherent_member: bool,
    pub(crate) has_volatile_member: bool,
}

pub(super) fn contents(model: &Model, packings: &Packings) -> Vec<Contents> {
    let owners = |decoration| {
        HashSet::from_iter(
            model
                .decorations_of_kind(decoration)
                .iter()
                .map(|it| it.target.id),
        )
    };
    let (coherent, volatile, mut all) = (
        owners(Decoration::Coherent),
        owners(Decoration::Volatile),
        Vec::<Contents>::new(),
    );
    for ty in model.types() {
        let mut own = Contents {
            has_padding: !packings.padding(ty.id()).is_empty(),
            has_specialized_length: matches!(ty.kind(), TypeKind::Array { length: Some(length), .. } if model.integer(length).is_none()),
            has_coherent_member: coherent.contains(&ty.id()),
            has_volatile_member: volatile.contains(&ty.id()),
        };
        for part in ty.parts().filter_map(|it| all.get(it.ordinal()?)) {
            own.has_padding |= part.has_padding;
            own.has_specialized_length |= part.has_specialized_length;
            own.has_coherent_member |= part.has_coherent_member;
            own.has_volatile_member |= part.has_volatile_member;
        }
        all.push(own);
    }
    all
}

/// The structs of two members that no other type has. Such a one only holds the two results of an instruction.
pub(super) fn result_pairs(model: &Model, all: &[Ty]) -> HashSet<Ty> {
    let mut pairs = HashSet::from_iter(
        model
            .types()
            .filter(|it| it.members().is_some_and(|it| it.len() == 2))
            .map(|it| known(all, it)),
    );
    if !pairs.is_empty() {
        model
            .types()
            .flat_map(|it| it.parts().chain(it.pointee()))
            .for_each(|it| _ = pairs.remove(&known(all, it)));
    }
    pairs
}

#[inline]
fn known(all: &[Ty], ty: Type<'_>) -> Ty {
    ty.ordinal()
        .and_then(|it| all.get(it).copied())
        .unwrap_or(Ty::Declared(ty.id()))
}

impl Globals {
    #[inline]
    pub(crate) fn ty(&self, ty: Type<'_>) -> Ty {
        known(&self.types, ty)
    }

    pub(crate) fn contents(&self, ty: Type<'_>) -> Contents {
        ty.ordinal()
            .map_or_else(Contents::default, |it| self.contents[it])
    }

    /// Whether `ty` is declared only if the text names it.
    pub(crate) fn is_declared_on_demand(&self, model: &Model, ty: Type<'_>) -> bool {
        is_reference(ty)
            || !self.is_kernel && is_block(model, ty)
            || self.result_pairs.contains(&self.ty(ty))
    }
}

/// Whether it is a struct that GLSL declares as a block, or has built in.
pub(crate) fn is_block(model: &Model, ty: Type<'_>) -> bool {
    ty.members().is_some()
        && (model.is_decorated(ty.id(), Decoration::Block)
            || model.is_decorated(ty.id(), Decoration::BufferBlock)
            || model.is_decorated((ty.id(), 0), Decoration::BuiltIn))
}

/// Whether it is a pointer that GLSL has as a buffer reference.
pub(crate) fn is_reference(ty: Type<'_>) -> bool {
    ty.storage_class() == Some(StorageClass::PhysicalStorageBuffer) && ty.pointee().is_some()
}
