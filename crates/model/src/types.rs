//! Types. Only a pointer may refer to a later declaration, so a walk that stops at pointers ends.

use spvlens_fold::{ScalarKind, ScalarType};
use spvlens_grammar::Opcode;
use spvlens_grammar::enumerants::{FPEncoding, StorageClass};
use spvlens_module::op::{Op, TypeImage};
use spvlens_module::{Id, Instruction, InstructionIndex, List, Section};

use crate::{Model, Slots};

/// The types that are searched for one that contains itself.
const MAX_SEARCHED: usize = 256;

/// A type. An id that is no type gives one too, whose kind is [`TypeKind::Unknown`].
#[derive(Clone, Copy)]
pub struct Type<'m> {
    pub(crate) model: &'m Model,
    id: Id,
    /// Its number among the types.
    pub(crate) slot: Option<u32>,
}

/// What a [`Type`] is made of.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum TypeKind<'m> {
    Void,
    /// A Boolean, an integer or a float.
    Scalar(NumberType),
    Vector {
        component: Type<'m>,
        count: Count,
    },
    Matrix {
        column: Type<'m>,
        count: u32,
    },
    /// A runtime array has no length.
    Array {
        element: Type<'m>,
        length: Option<Id>,
    },
    Struct(Members<'m>),
    /// An untyped pointer has no pointee.
    Pointer {
        storage_class: StorageClass,
        pointee: Option<Type<'m>>,
    },
    Function {
        result: Type<'m>,
        parameters: Members<'m>,
    },
    Image(TypeImage),
    SampledImage {
        image: Type<'m>,
    },
    /// Any other that the grammar has. [`Type::declaration`] has its operands.
    Other(Opcode),
    /// The id is undefined, is no type, is declared too late or is declared by a damaged instruction.
    Unknown,
}

/// How many components a vector has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// That of `OpTypeVector`.
    Literal(u32),
    /// That of `OpTypeVectorIdEXT`.
    Constant(Id),
}

/// A scalar type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberType {
    /// Boolean, signed, unsigned or float.
    pub kind: ScalarKind,
    /// In bits; 1 for a Boolean.
    pub width: u32,
    /// None for IEEE 754's, and for what is no float.
    pub encoding: Option<FPEncoding>,
}

/// The members of a struct, or the parameters of a function type.
#[derive(Clone, Copy)]
pub struct Members<'m> {
    owner: Type<'m>,
    ids: List<'m, Id>,
}

/// Why a type cannot have one of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeFault {
    /// The part is the type itself, or contains it.
    Recursive,
    /// The part is no type, or is declared later.
    NotDeclaredBefore,
}

#[derive(Default)]
pub(crate) struct Types {
    pub(crate) slots: Slots,
    nestings: Vec<Nesting>,
}

#[derive(Clone, Copy)]
struct Nesting {
    /// Of arrays and structs.
    depth: u32,
    /// The arrays around `element`.
    dimensions: u32,
    /// The id and the slot of the type within all of those.
    element: (Id, Option<u32>),
}

impl NumberType {
    /// An unsigned integer of `width` bits.
    pub fn unsigned(width: u32) -> Self {
        Self {
            kind: ScalarKind::Unsigned,
            width,
            encoding: None,
        }
    }

    /// Whether it is an integer, signed or not.
    pub fn is_integer(self) -> bool {
        matches!(self.kind, ScalarKind::Signed | ScalarKind::Unsigned)
    }

    /// The same for the evaluator, if that has it.
    pub fn scalar_type(self) -> Option<ScalarType> {
        ScalarType::new(self.kind, self.width).filter(|_| self.encoding.is_none())
    }

    /// A Boolean has no size in SPIR-V; compilers give it 4 bytes.
    pub fn bytes(self) -> u32 {
        if self.kind == ScalarKind::Bool {
            4
        } else {
            self.width.div_ceil(8).max(1)
        }
    }
}

impl Types {
    fn of(model: &Model) -> Self {
        let mut types = Self::default();
        for instruction in model
            .preamble_from(Section::Globals)
            .filter(|it| it.opcode().declares_type())
        {
            let Some(id) = instruction.result_id() else {
                continue;
            };
            // No later type has a slot yet, and none but a pointer, which has no depth, may be a part.
            let nesting = |part| {
                types
                    .slots
                    .get(&model.module, part)
                    .map(|slot| types.nestings[slot as usize])
            };
            let depth = |part| nesting(part).map_or(0, |it| it.depth);
            let array = |element| Nesting {
                depth: depth(element) + 1,
                dimensions: nesting(element).map_or(0, |it| it.dimensions) + 1,
                element: nesting(element).map_or((element, None), |it| it.element),
            };
            let plain = |depth| Nesting {
                depth,
                dimensions: 0,
                element: (id, Some(types.nestings.len() as u32)),
            };
            let nesting = match instruction.op() {
                Op::TypeArray(it) => array(it.element_type),
                Op::TypeRuntimeArray(it) => array(it.element_type),
                Op::TypeStruct(it) => {
                    plain(it.member_types.iter().map(depth).max().unwrap_or(0) + 1)
                }
                _ => plain(0),
            };
            types.nestings.push(nesting);
            types.slots.push(instruction.index());
        }
        types
    }
}

impl Model {
    /// The type that `id` declares.
    #[inline]
    pub fn type_named(&self, id: Id) -> Type<'_> {
        Type {
            model: self,
            id,
            slot: self.type_table().slots.get(&self.module, id),
        }
    }

    /// The type of the value `id`.
    #[inline]
    pub fn type_of(&self, id: Id) -> Type<'_> {
        self.type_named(
            self.definition(id)
                .and_then(Instruction::result_type)
                .unwrap_or(Id(0)),
        )
    }

    /// The type of an instruction's result.
    #[inline]
    pub fn result_type(&self, instruction: Instruction<'_>) -> Type<'_> {
        self.type_named(instruction.result_type().unwrap_or(Id(0)))
    }

    /// Every type, in the order of their declarations.
    pub fn types(&self) -> impl Iterator<Item = Type<'_>> {
        (0..)
            .zip(&self.type_table().slots.instructions)
            .filter_map(|(slot, &index)| {
                Some(Type {
                    model: self,
                    id: self.instruction(index)?.result_id()?,
                    slot: Some(slot),
                })
            })
    }

    #[inline]
    pub(crate) fn type_table(&self) -> &Types {
        self.types.get_or_init(|| Types::of(self))
    }
}

impl<'m> Type<'m> {
    /// The model that it is in.
    pub fn model(self) -> &'m Model {
        self.model
    }

    /// Its id.
    pub fn id(self) -> Id {
        self.id
    }

    /// Its number among the module's types, from 0, for a table of facts about them. An unknown one has none.
    pub fn ordinal(self) -> Option<usize> {
        self.slot.map(|slot| slot as usize)
    }

    /// The instruction that declares it, unless it is unknown.
    #[inline]
    pub fn declaration(self) -> Option<Instruction<'m>> {
        self.model
            .instruction(self.model.type_table().slots.instructions[self.slot? as usize])
    }

    /// Where its id is defined, as a type or as anything else.
    pub fn index(self) -> Option<InstructionIndex> {
        self.declaration()
            .or_else(|| self.model.definition(self.id))
            .map(Instruction::index)
    }

    /// The opcode of its declaration.
    #[inline]
    pub fn opcode(self) -> Option<Opcode> {
        self.declaration().map(Instruction::opcode)
    }

    /// What it is made of.
    pub fn kind(self) -> TypeKind<'m> {
        let Some(declaration) = self.declaration() else {
            return TypeKind::Unknown;
        };
        let scalar = |kind, width, encoding| {
            TypeKind::Scalar(NumberType {
                kind,
                width,
                encoding,
            })
        };
        let members = |ids| Members { owner: self, ids };
        match declaration.op() {
            Op::TypeVoid(_) => TypeKind::Void,
            Op::TypeBool(_) => scalar(ScalarKind::Bool, 1, None),
            Op::TypeInt(it) if it.signedness == 0 => scalar(ScalarKind::Unsigned, it.width, None),
            Op::TypeInt(it) => scalar(ScalarKind::Signed, it.width, None),
            Op::TypeFloat(it) => scalar(ScalarKind::Float, it.width, it.floating_point_encoding),
            Op::TypeVector(it) => TypeKind::Vector {
                component: self.part(it.component_type),
                count: Count::Literal(it.component_count),
            },
            Op::TypeVectorIdEXT(it) => TypeKind::Vector {
                component: self.part(it.component_type),
                count: Count::Constant(it.component_count),
            },
            Op::TypeMatrix(it) => TypeKind::Matrix {
                column: self.part(it.column_type),
                count: it.column_count,
            },
            Op::TypeArray(it) => TypeKind::Array {
                element: self.part(it.element_type),
                length: Some(it.length),
            },
            Op::TypeRuntimeArray(it) => TypeKind::Array {
                element: self.part(it.element_type),
                length: None,
            },
            Op::TypeStruct(it) => TypeKind::Struct(members(it.member_types)),
            Op::TypePointer(it) => TypeKind::Pointer {
                storage_class: it.storage_class,
                pointee: Some(self.model.type_named(it.type_)),
            },
            Op::TypeUntypedPointerKHR(it) => TypeKind::Pointer {
                storage_class: it.storage_class,
                pointee: None,
            },
            Op::TypeFunction(it) => TypeKind::Function {
                result: self.part(it.return_type),
                parameters: members(it.parameter_types),
            },
            Op::TypeImage(it) => TypeKind::Image(it),
            Op::TypeSampledImage(it) => TypeKind::SampledImage {
                image: self.part(it.image_type),
            },
            Op::Unreadable => TypeKind::Unknown,
            _ => TypeKind::Other(declaration.opcode()),
        }
    }

    /// A type within this one. It is unknown if it comes later and is no pointer.
    fn part(self, id: Id) -> Self {
        let part = self.model.type_named(id);
        let is_pointer = || {
            matches!(
                part.opcode(),
                Some(Opcode::TypePointer | Opcode::TypeUntypedPointerKHR)
            )
        };
        Self {
            slot: part
                .slot
                .filter(|&slot| Some(slot) < self.slot || is_pointer()),
            ..part
        }
    }

    /// Of a scalar.
    pub fn number(self) -> Option<NumberType> {
        match self.kind() {
            TypeKind::Scalar(number) => Some(number),
            _ => None,
        }
    }

    /// Of a scalar, or of a vector's components.
    pub fn component(self) -> Option<NumberType> {
        match self.kind() {
            TypeKind::Scalar(number) => Some(number),
            TypeKind::Vector { component, .. } => component.number(),
            _ => None,
        }
    }

    /// Of a pointer.
    pub fn storage_class(self) -> Option<StorageClass> {
        let declaration = self.declaration()?;
        let typed = declaration.as_type_pointer().map(|it| it.storage_class);
        typed.or_else(|| Some(declaration.as_type_untyped_pointer_khr()?.storage_class))
    }

    /// What a typed pointer points to.
    pub fn pointee(self) -> Option<Self> {
        Some(
            self.model
                .type_named(self.declaration()?.as_type_pointer()?.type_),
        )
    }

    /// Of a struct.
    pub fn members(self) -> Option<Members<'m>> {
        Some(Members {
            owner: self,
            ids: self.declaration()?.as_type_struct()?.member_types,
        })
    }

    /// The image type that it is, or that it joins with a sampler.
    pub fn image(self) -> Option<TypeImage> {
        match self.kind() {
            TypeKind::Image(image) => Some(image),
            TypeKind::SampledImage { image } => image.declaration()?.as_type_image(),
            _ => None,
        }
    }

    /// The type within all of its arrays; itself if it is no array.
    pub fn element(self) -> Self {
        match self
            .nesting()
            .filter(|it| it.dimensions > 0)
            .map(|it| it.element)
        {
            Some((id, slot @ Some(_))) => Self { id, slot, ..self },
            // Only a pointer is known although it came later.
            Some((id, None)) => Self {
                slot: Some(0),
                ..self
            }
            .part(id),
            None => self,
        }
    }

    /// How many arrays are around that.
    pub fn dimensions(self) -> u32 {
        self.nesting().map_or(0, |it| it.dimensions)
    }

    /// Those arrays, from itself inwards.
    pub fn arrays(self) -> impl Iterator<Item = Self> {
        let mut next = self;
        std::iter::from_fn(move || match next.kind() {
            TypeKind::Array { element, .. } => Some(std::mem::replace(&mut next, element)),
            _ => None,
        })
    }

    /// How deep arrays and structs are nested in it, itself included.
    pub fn depth(self) -> u32 {
        self.nesting().map_or(0, |it| it.depth)
    }

    /// Each part of a vector, a matrix, an array or a struct that is defined, but cannot be a part.
    pub fn faulty_parts(self) -> impl Iterator<Item = (Id, TypeFault)> {
        let faulty = self
            .parts()
            .filter(move |it| it.slot.is_none() && self.model.definition(it.id).is_some());
        faulty.map(
            move |part| match self.model.type_named(part.id).may_contain(self.id) {
                true => (part.id, TypeFault::Recursive),
                false => (part.id, TypeFault::NotDeclaredBefore),
            },
        )
    }

    /// The types that a vector, a matrix, an array or a struct holds directly.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let (one, many) = match self.kind() {
            TypeKind::Vector {
                component: part, ..
            }
            | TypeKind::Matrix { column: part, .. }
            | TypeKind::Array { element: part, .. } => (Some(part), None),
            TypeKind::Struct(members) => (None, Some(members)),
            _ => (None, None),
        };
        one.into_iter()
            .chain(many.into_iter().flat_map(Members::iter))
    }

    /// Whether a short search finds `inner` among its parts, in whatever order they are declared.
    fn may_contain(self, inner: Id) -> bool {
        let mut found = vec![self.id];
        for next in 0..MAX_SEARCHED {
            let Some(&id) = found.get(next) else { break };
            let parts = self.model.type_named(id).parts().map(Self::id);
            found.extend(parts.take(MAX_SEARCHED.saturating_sub(found.len())));
        }
        found.contains(&inner)
    }

    fn nesting(self) -> Option<Nesting> {
        Some(self.model.type_table().nestings[self.slot? as usize])
    }
}

impl<'m> Members<'m> {
    /// Their types, in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Type<'m>> {
        self.ids.iter().map(move |id| self.owner.part(id))
    }

    /// The type of the one at `index`.
    pub fn get(self, index: usize) -> Option<Type<'m>> {
        Some(self.owner.part(self.ids.get(index)?))
    }

    /// How many there are.
    pub fn len(self) -> usize {
        self.ids.len()
    }

    /// Whether there is none.
    pub fn is_empty(self) -> bool {
        self.ids.is_empty()
    }
}
