//! A type with the answers that most rules ask of it, which are worked out once for each.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::{BitOr, Deref};

use spvlens_fold::ScalarKind;
use spvlens_grammar::Opcode;
use spvlens_grammar::enumerants::{Decoration, FPEncoding, StorageClass};
use spvlens_model::{Length, Model, NumberType, Numbers, Type, TypeKind};
use spvlens_module::Id;
use spvlens_module::op::Op;

use crate::context::listed_name;
use crate::expected::Expected;

/// Arrays and pointers within each other that a message spells out.
const MAX_SPELLED_DEPTH: u32 = 4;

/// A type, with the fields of its [`Summary`]. It is displayed as in GLSL, in backticks.
#[derive(Clone, Copy)]
pub(crate) struct Ty<'m> {
    /// The model's view of it.
    pub(crate) model_type: Type<'m>,
    model: &'m Model,
    summaries: &'m Summaries,
    summary: &'m Summary,
}

pub(crate) struct Summary {
    /// That of its declaration; `Nop` for an id that is no type.
    pub(crate) opcode: Opcode,
    pub(crate) form: Form,
    /// The scalar that it is or is made of, unless its form is [`Form::Other`].
    pub(crate) component: Option<NumberType>,
    class: Option<StorageClass>,
    /// What a typed pointer points to.
    pointee: Option<Id>,
    contents: Contents,
    /// The class of a pointer that it is or holds; of the most restricted, if there are several.
    pub(crate) held_pointer: Option<StorageClass>,
    /// The bytes of the widest scalar or pointer in it.
    pub(crate) widest_scalar: u32,
    /// Structs within structs, itself included.
    pub(crate) struct_depth: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Scalar,
    /// Without a count if that is specialized.
    Vector(Option<u32>),
    Matrix {
        columns: u32,
        rows: u32,
    },
    CooperativeMatrix,
    Other,
}

/// A set of the things that a type is or holds at any depth, but not behind a pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Contents(u32);

impl Contents {
    const NOTHING: Self = Self(0);
    pub(crate) const BOOL: Self = Self(1);
    pub(crate) const INT8: Self = Self(1 << 1);
    pub(crate) const INT16: Self = Self(1 << 2);
    pub(crate) const FLOAT16: Self = Self(1 << 3);
    pub(crate) const BFLOAT16: Self = Self(1 << 4);
    pub(crate) const FLOAT8: Self = Self(1 << 5);
    /// A type of SPV_EXT_ocp_microscaling_types.
    pub(crate) const MICROSCALING: Self = Self(1 << 6);
    /// One of those that has less than a byte.
    pub(crate) const SUB_BYTE_FLOAT: Self = Self(1 << 7);
    pub(crate) const MATRIX: Self = Self(1 << 8);
    pub(crate) const LONG_VECTOR: Self = Self(1 << 9);
    pub(crate) const SPECIALIZED_VECTOR: Self = Self(1 << 10);
    pub(crate) const VECTOR_BY_ID: Self = Self(1 << 11);
    pub(crate) const COOPERATIVE_MATRIX: Self = Self(1 << 12);
    pub(crate) const RUNTIME_ARRAY: Self = Self(1 << 13);
    /// A struct that is decorated `Block` or `BufferBlock`.
    pub(crate) const BLOCK: Self = Self(1 << 14);
    /// An image or a sampler.
    pub(crate) const TEXTURE: Self = Self(1 << 15);
    /// What a descriptor heap may hold.
    pub(crate) const DESCRIPTOR: Self = Self(1 << 16);
    /// Any other type without a bit pattern.
    pub(crate) const OTHER_OPAQUE: Self = Self(1 << 17);
    pub(crate) const PHYSICAL_POINTER: Self = Self(1 << 18);
    pub(crate) const OTHER_POINTER: Self = Self(1 << 19);
    pub(crate) const SAMPLED_IMAGE: Self = Self(1 << 21);
    pub(crate) const ACCELERATION_STRUCTURE: Self = Self(1 << 22);
    /// What `OpConstantNull` cannot make.
    pub(crate) const WITHOUT_NULL: Self = Self(1 << 20);
}

impl BitOr for Contents {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// By the ordinal of each type.
pub(crate) struct Summaries(Vec<Summary>);

static NO_TYPE: Summary = Summary {
    opcode: Opcode::Nop,
    form: Form::Other,
    component: None,
    class: None,
    pointee: None,
    contents: Contents::NOTHING,
    held_pointer: None,
    widest_scalar: 0,
    struct_depth: 0,
};

impl Summaries {
    pub(crate) fn of(model: &Model) -> Self {
        let mut all = Self(Vec::new());
        for ty in model.types() {
            let summary = all.summarize(model, ty);
            all.0.push(summary);
        }
        all
    }

    #[inline]
    pub(crate) fn ty<'m>(&'m self, model: &'m Model, model_type: Type<'m>) -> Ty<'m> {
        let summary = model_type
            .ordinal()
            .and_then(|it| self.0.get(it))
            .unwrap_or(&NO_TYPE);
        Ty {
            model_type,
            model,
            summaries: self,
            summary,
        }
    }

    fn summarize(&self, model: &Model, ty: Type<'_>) -> Summary {
        let mut own = Summary {
            opcode: ty.opcode().unwrap_or(Opcode::Nop),
            class: ty.storage_class(),
            pointee: ty.pointee().map(Type::id),
            ..NO_TYPE
        };
        let cooperative = match ty.declaration().map(|it| it.op()) {
            Some(Op::TypeCooperativeMatrixKHR(it)) => Some(model.type_named(it.component_type)),
            Some(Op::TypeCooperativeMatrixNV(it)) => Some(model.type_named(it.component_type)),
            _ => None,
        };
        for part in ty.parts().chain(cooperative) {
            // A pointer may be declared after the struct that holds it.
            let (contents, widest_scalar) = part.storage_class().map_or_else(
                || {
                    let part = self.ty(model, part);
                    (part.contents, part.widest_scalar)
                },
                |it| (pointer_contents(it), 8),
            );
            own.contents = own.contents | contents;
            own.held_pointer = more_restricted(
                own.held_pointer,
                part.storage_class().or(self.ty(model, part).held_pointer),
            );
            own.widest_scalar = own.widest_scalar.max(widest_scalar);
            own.struct_depth = own.struct_depth.max(self.ty(model, part).struct_depth);
        }
        let has = |condition: bool, contents| {
            if condition {
                contents
            } else {
                Contents::NOTHING
            }
        };
        own.contents = own.contents
            | match ty.kind() {
                TypeKind::Scalar(number) => {
                    (own.form, own.component, own.widest_scalar) =
                        (Form::Scalar, Some(number), number.bytes());
                    scalar_contents(number)
                }
                TypeKind::Vector { component, .. } => {
                    let count = match model.with_defaults().length(ty) {
                        Length::Fixed(count) => Some(count),
                        _ => None,
                    };
                    (own.form, own.component) = (Form::Vector(count), component.number());
                    has(count > Some(4), Contents::LONG_VECTOR)
                        | has(count.is_none(), Contents::SPECIALIZED_VECTOR)
                        | has(own.opcode != Opcode::TypeVector, Contents::VECTOR_BY_ID)
                }
                TypeKind::Matrix {
                    column,
                    count: columns,
                } => {
                    let column = self.ty(model, column);
                    (own.form, own.component) = (
                        Form::Matrix {
                            columns,
                            rows: column.count().unwrap_or(0),
                        },
                        column.component,
                    );
                    Contents::MATRIX
                }
                TypeKind::Array { length, .. } => has(
                    length.is_none(),
                    Contents::RUNTIME_ARRAY | Contents::WITHOUT_NULL,
                ),
                TypeKind::Struct(_) => {
                    own.struct_depth += 1;
                    has(is_block(model, ty), Contents::BLOCK)
                }
                TypeKind::Pointer { storage_class, .. } => {
                    (own.widest_scalar, own.held_pointer) = (8, Some(storage_class));
                    pointer_contents(storage_class)
                }
                _ if let Some(component) = cooperative => {
                    (own.form, own.component) = (Form::CooperativeMatrix, component.number());
                    Contents::COOPERATIVE_MATRIX
                }
                _ => other_contents(ty),
            };
        own
    }
}

fn more_restricted(a: Option<StorageClass>, b: Option<StorageClass>) -> Option<StorageClass> {
    let freedom = [
        StorageClass::Workgroup,
        StorageClass::StorageBuffer,
        StorageClass::PhysicalStorageBuffer,
    ];
    a.into_iter()
        .chain(b)
        .min_by_key(|class| freedom.iter().position(|it| it == class))
}

fn is_block(model: &Model, ty: Type<'_>) -> bool {
    [Decoration::Block, Decoration::BufferBlock]
        .into_iter()
        .any(|it| model.is_decorated(ty.id(), it))
}

fn pointer_contents(class: StorageClass) -> Contents {
    match class {
        StorageClass::PhysicalStorageBuffer => Contents::PHYSICAL_POINTER | Contents::WITHOUT_NULL,
        _ => Contents::OTHER_POINTER,
    }
}

fn scalar_contents(number: NumberType) -> Contents {
    match (number.encoding, number.kind, number.width) {
        (Some(FPEncoding::BFloat16KHR), ..) => Contents::BFLOAT16,
        (Some(FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT), ..) => Contents::FLOAT8,
        (Some(_), _, ..8) => Contents::MICROSCALING | Contents::SUB_BYTE_FLOAT,
        (Some(_), ..) => Contents::MICROSCALING,
        (_, ScalarKind::Bool, _) => Contents::BOOL,
        (_, ScalarKind::Float, 16) => Contents::FLOAT16,
        (_, ScalarKind::Signed | ScalarKind::Unsigned, 8) => Contents::INT8,
        (_, ScalarKind::Signed | ScalarKind::Unsigned, 16) => Contents::INT16,
        _ => Contents::NOTHING,
    }
}

fn other_contents(ty: Type<'_>) -> Contents {
    use {Contents as C, Opcode as O};
    match ty.opcode().unwrap_or(O::Nop) {
        O::TypeImage | O::TypeSampler => C::TEXTURE | C::DESCRIPTOR | C::WITHOUT_NULL,
        O::TypeSampledImage => C::TEXTURE | C::SAMPLED_IMAGE | C::WITHOUT_NULL,
        O::TypeAccelerationStructureKHR => {
            C::DESCRIPTOR | C::ACCELERATION_STRUCTURE | C::WITHOUT_NULL
        }
        O::TypeBufferEXT => C::DESCRIPTOR | C::WITHOUT_NULL,
        O::TypeTensorARM
            if ty
                .declaration()
                .and_then(|it| it.as_type_tensor_arm()?.shape)
                .is_some() =>
        {
            C::DESCRIPTOR
        }
        O::TypeTensorARM => C::DESCRIPTOR | C::WITHOUT_NULL,
        O::TypeEvent | O::TypeDeviceEvent | O::TypeReserveId | O::TypeQueue => C::OTHER_OPAQUE,
        O::TypeOpaque
        | O::TypePipe
        | O::TypePipeStorage
        | O::TypeNamedBarrier
        | O::TypeRayQueryKHR
        | O::TypeHitObjectNV => C::OTHER_OPAQUE | C::WITHOUT_NULL,
        _ => C::WITHOUT_NULL,
    }
}

impl<'m> Ty<'m> {
    pub(crate) fn id(self) -> Id {
        self.model_type.id()
    }

    pub(crate) fn kind(self) -> TypeKind<'m> {
        self.model_type.kind()
    }

    /// The view of its declaration.
    pub(crate) fn op(self) -> Op<'m> {
        self.model_type
            .declaration()
            .map_or(Op::Unreadable, |it| it.op())
    }

    /// `ty.is(FLOAT.or_vector())`, `ty.is(Opcode::TypeSampler)`
    #[inline]
    pub(crate) fn is<'e>(self, expected: impl Into<Expected<'e>>) -> bool {
        expected.into().accepts(self)
    }

    /// This type as what is expected of something else, because `owner` has it.
    pub(crate) fn as_type_of(self, owner: &'static str) -> Expected<'m> {
        Expected::Same(self, owner)
    }

    /// The bits of its component; 0 if it has none.
    pub(crate) fn width(self) -> u32 {
        self.component.map_or(0, |it| it.width)
    }

    /// 1 for a scalar, and the components of a vector if they are fixed.
    pub(crate) fn count(self) -> Option<u32> {
        match self.form {
            Form::Scalar => Some(1),
            Form::Vector(count) => count,
            _ => None,
        }
    }

    /// The length of an array if that is fixed.
    pub(crate) fn length(self) -> Option<u32> {
        match self.model.with_defaults().length(self.model_type) {
            Length::Fixed(count) => Some(count),
            _ => None,
        }
    }

    /// Whether it has any of `contents`.
    #[inline]
    pub(crate) fn contains(self, contents: Contents) -> bool {
        self.contents.0 & contents.0 != 0
    }

    /// Of a pointer, typed or not.
    #[inline]
    pub(crate) fn storage_class(self) -> Option<StorageClass> {
        self.class
    }

    /// What a typed pointer points to.
    pub(crate) fn pointee(self) -> Option<Self> {
        self.summary
            .pointee
            .map(|it| self.with(self.model.type_named(it)))
    }

    /// A vector's or a cooperative matrix's component, a matrix's column or an array's element.
    pub(crate) fn part(self) -> Option<Self> {
        if let Form::Scalar = self.form {
            return None;
        }
        let id = match self.op() {
            Op::TypeVector(it) if self.component.is_some() => it.component_type,
            Op::TypeCooperativeMatrixKHR(it) => it.component_type,
            Op::TypeCooperativeMatrixNV(it) => it.component_type,
            Op::TypeNodePayloadArrayAMDX(it) => it.payload_type,
            Op::TypeStruct(_) => return None,
            _ => return self.model_type.parts().next().map(|it| self.with(it)),
        };
        Some(self.with(self.model.type_named(id)))
    }

    /// The type of its component; itself if it has none.
    pub(crate) fn scalar(self) -> Self {
        match self.form {
            Form::Scalar | Form::Other => self,
            Form::Matrix { .. } => self.part().and_then(Self::part).unwrap_or(self),
            Form::Vector(_) | Form::CooperativeMatrix => self.part().unwrap_or(self),
        }
    }

    /// The type within all of its arrays.
    pub(crate) fn without_arrays(self) -> Self {
        self.with(self.model_type.element())
    }

    pub(crate) fn is_array(self) -> bool {
        matches!(self.opcode, Opcode::TypeArray | Opcode::TypeRuntimeArray)
    }

    /// Whether it is a struct that is decorated `Block` or `BufferBlock`.
    pub(crate) fn is_block(self) -> bool {
        self.opcode == Opcode::TypeStruct
            && self.contains(Contents::BLOCK)
            && is_block(self.model, self.model_type)
    }

    /// Of a struct; none of anything else.
    pub(crate) fn members(self) -> impl Iterator<Item = Self> {
        self.model_type
            .members()
            .into_iter()
            .flat_map(|it| it.iter())
            .map(move |it| self.with(it))
    }

    pub(crate) fn member(self, index: u32) -> Option<Self> {
        self.model_type
            .members()?
            .get(index as usize)
            .map(|it| self.with(it))
    }

    pub(crate) fn member_count(self) -> usize {
        self.model_type.members().map_or(0, |it| it.len())
    }

    pub(crate) fn is_signed(self) -> bool {
        self.component
            .is_some_and(|it| it.kind == ScalarKind::Signed)
    }

    /// Whether a descriptor heap may hold it.
    pub(crate) fn is_descriptor(self) -> bool {
        self.contains(Contents::DESCRIPTOR) && !self.is_array() && self.opcode != Opcode::TypeStruct
    }

    /// Whether all their parts are the same types, or are aggregates of one kind that `are_alike`.
    pub(crate) fn matches_by(self, other: Self, are_alike: impl Fn(Self, Self) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![(self, other)], BTreeSet::new());
        while let Some((a, b)) = pending.pop() {
            if a != b && seen.insert((a.id(), b.id())) {
                if a.opcode != b.opcode || a.member_count() != b.member_count() || !are_alike(a, b)
                {
                    return false;
                }
                pending.extend(a.members().zip(b.members()).chain(a.part().zip(b.part())));
            }
        }
        true
    }

    /// Another of the module's types.
    pub(crate) fn with(self, other: Type<'m>) -> Self {
        self.summaries.ty(self.model, other)
    }

    fn spell(self, depth: u32) -> String {
        let inner = |it: Type<'m>| self.with(it).spell(depth + 1);
        let numbers = |columns, rows| {
            self.component.map(|number| {
                Numbers {
                    number,
                    columns,
                    rows,
                }
                .to_string()
            })
        };
        let spelled = match (self.form, self.kind()) {
            (Form::Scalar, _) => numbers(1, 1),
            (Form::Vector(Some(rows @ 2..)), _) if self.opcode == Opcode::TypeVector => {
                numbers(1, rows)
            }
            (
                Form::Matrix {
                    columns: columns @ 2..,
                    rows,
                },
                _,
            ) => numbers(columns, rows),
            _ if depth > MAX_SPELLED_DEPTH => None,
            (_, TypeKind::Array { element, length }) => {
                let count = self
                    .length()
                    .map(|it| it.to_string())
                    .or(length.map(|it| listed_name(self.model, it)));
                Some(format!("{}[{}]", inner(element), count.unwrap_or_default()))
            }
            (
                _,
                TypeKind::Pointer {
                    storage_class,
                    pointee,
                },
            ) => Some(format!(
                "ptr<{storage_class}, {}>",
                pointee.map_or("untyped".to_owned(), inner)
            )),
            _ => self.model_type.declaration().and_then(|it| it.type_text()),
        };
        spelled.unwrap_or_else(|| listed_name(self.model, self.id()))
    }
}

impl Deref for Ty<'_> {
    type Target = Summary;

    fn deref(&self) -> &Summary {
        self.summary
    }
}

impl PartialEq for Ty<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl fmt::Display for Ty<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = self.id();
        match self.opcode {
            Opcode::Nop if id.0 == 0 => f.write_str("no value"),
            // Two declarations of one array or pointer are different types that read alike.
            Opcode::TypeArray | Opcode::TypeRuntimeArray | Opcode::TypePointer
                if self.model.interned(id) != id =>
            {
                write!(
                    f,
                    "`{}` (declared again as `{}`)",
                    self.spell(0),
                    listed_name(self.model, id)
                )
            }
            _ => write!(f, "`{}`", self.spell(0)),
        }
    }
}
