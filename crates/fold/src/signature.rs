//! Families of overloads, as GLSL writes them with `genFType`.
//!
//! The table of operations is typed with these, and a front end can type its own functions with
//! them too.

use crate::{ScalarType, Type};

/// A set of scalar types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalars(u16);

impl Scalars {
    /// The set of these types.
    pub const fn of(mut types: &[ScalarType]) -> Self {
        let mut members = 0;
        while let [first, rest @ ..] = types {
            members |= 1 << *first as u16;
            types = rest;
        }
        Self(members)
    }

    /// This set and every other width of its members' kinds.
    #[must_use]
    pub const fn any_width(self) -> Self {
        use ScalarType::*;
        self.with_all_if_any(Self::of(&[Int8, Int16, Int, Int64]))
            .with_all_if_any(Self::of(&[Uint8, Uint16, Uint, Uint64]))
            .with_all_if_any(Self::of(&[Float16, Float, Double]))
    }

    const fn with_all_if_any(self, kind: Self) -> Self {
        if self.0 & kind.0 == 0 {
            self
        } else {
            Self(self.0 | kind.0)
        }
    }

    /// Whether `scalar` is a member.
    pub const fn contains(self, scalar: ScalarType) -> bool {
        self.0 & (1 << scalar as u16) != 0
    }

    /// The members, in order.
    pub fn iter(self) -> impl Iterator<Item = ScalarType> {
        ScalarType::ALL
            .iter()
            .copied()
            .filter(move |&scalar| self.contains(scalar))
    }
}

/// The component type of an operand or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// The signature's type parameter.
    Generic,
    /// This type.
    Is(ScalarType),
    /// Any integer type, whatever the other operands have.
    Integer,
    /// Something that is never a constant, by name.
    Opaque(&'static str),
}

/// The dimensions of an operand or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// So many components; 1 is a scalar.
    Fixed(u8),
    /// A scalar or a vector, of one size throughout the signature.
    Gen,
    /// A vector, of one size throughout the signature.
    Vector,
    /// A matrix, of one size throughout the signature.
    Matrix,
    /// A square matrix, of one size throughout the signature.
    Square,
    /// A vector of any size.
    AnyVector,
    /// A matrix of any size.
    AnyMatrix,
    /// For a result: the linear-algebra product of the two operands, whose sizes must fit.
    Product,
    /// For a result: the matrix that is the first operand as a column times the second as a row.
    OuterProduct,
    /// For a result: the first operand with columns and rows exchanged.
    Transposed,
}

/// The type of an operand or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(pub Element, pub Shape);

/// A scalar or vector of the type parameter.
pub const GEN: Slot = Slot(Element::Generic, Shape::Gen);
/// A scalar of the type parameter.
pub const SCALAR: Slot = Slot(Element::Generic, Shape::Fixed(1));
/// A vector of the type parameter.
pub const VECTOR: Slot = Slot(Element::Generic, Shape::Vector);
/// A matrix of the type parameter.
pub const MATRIX: Slot = Slot(Element::Generic, Shape::Matrix);

/// A scalar or vector of `scalar`.
pub const fn gen_of(scalar: ScalarType) -> Slot {
    Slot(Element::Is(scalar), Shape::Gen)
}

/// So many components of `scalar`.
pub const fn fixed(scalar: ScalarType, count: u8) -> Slot {
    Slot(Element::Is(scalar), Shape::Fixed(count))
}

/// One overload for each scalar type in a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The types that [`Element::Generic`] stands for.
    pub scalars: Scalars,
    /// The result.
    pub result: Slot,
    /// The operands.
    pub operands: &'static [Slot],
}

/// The overload that fits some operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overload {
    /// The types that the operands must be converted to.
    pub operands: Vec<Type>,
    /// The type of the result.
    pub result: Type,
}

impl Signature {
    /// The overloads from `operands` to `result`, for each of `scalars`.
    pub const fn new(scalars: Scalars, result: Slot, operands: &'static [Slot]) -> Self {
        Self {
            scalars,
            result,
            operands,
        }
    }

    /// A signature that does not use the type parameter.
    pub const fn plain(result: Slot, operands: &'static [Slot]) -> Self {
        Self::new(Scalars::of(&[ScalarType::Float]), result, operands)
    }

    /// The same signature, with [every width](Scalars::any_width) of its type parameter.
    #[must_use]
    pub fn any_width(self) -> Self {
        let is_generic = self.operands.iter().any(|slot| slot.0 == Element::Generic);
        Self {
            scalars: if is_generic {
                self.scalars.any_width()
            } else {
                self.scalars
            },
            ..self
        }
    }

    /// The overload for `scalar`, if the `operands` fit it. `converts(from, to)` says which
    /// component types may stand in for another. `scalar` is not checked against the set.
    pub fn fit(
        &self,
        scalar: ScalarType,
        operands: &[Type],
        converts: fn(ScalarType, ScalarType) -> bool,
    ) -> Option<Overload> {
        if operands.len() != self.operands.len() {
            return None;
        }
        let mut shared = None;
        let mut converted = Vec::with_capacity(operands.len());
        for (&Slot(element, shape), &ty) in self.operands.iter().zip(operands) {
            let wanted = match element {
                Element::Integer if ty.scalar().is_integer() => ty.scalar(),
                _ => element.given(scalar)?,
            };
            let size = (ty.columns(), ty.rows());
            let mut shares_size = || *shared.get_or_insert(size) == size;
            let fits = match shape {
                Shape::Fixed(count) => size == (1, count.into()),
                Shape::Gen => !ty.is_matrix() && shares_size(),
                Shape::Vector => ty.is_vector() && shares_size(),
                Shape::Matrix => ty.is_matrix() && shares_size(),
                Shape::Square => ty.is_matrix() && size.0 == size.1 && shares_size(),
                Shape::AnyVector => ty.is_vector(),
                Shape::AnyMatrix => ty.is_matrix(),
                Shape::Product | Shape::OuterProduct | Shape::Transposed => false,
            };
            if !fits || (ty.scalar() != wanted && !converts(ty.scalar(), wanted)) {
                return None;
            }
            converted.push(ty.with_scalar(wanted)?);
        }
        let (columns, rows) = match (self.result.1, operands) {
            (Shape::Fixed(count), _) => (1, count.into()),
            (Shape::Product, [row, right]) if row.is_vector() => {
                (row.rows() == right.rows()).then_some((1, right.columns()))?
            }
            (Shape::Product, [left, right]) => {
                (left.columns() == right.rows()).then_some((right.columns(), left.rows()))?
            }
            (Shape::OuterProduct, [column, row]) => (row.rows(), column.rows()),
            (Shape::Transposed, [matrix]) => (matrix.rows(), matrix.columns()),
            _ => shared?,
        };
        let result = Type::new(self.result.0.given(scalar)?, columns, rows)?;
        Some(Overload {
            operands: converted,
            result,
        })
    }

    /// The overload for `scalar` as the GLSL specification would declare it:
    /// `genFType min(genFType, float)`. A `name` that is an operator is written as one.
    pub fn declaration(&self, name: &str, scalar: ScalarType) -> String {
        let operands: Vec<_> = self.operands.iter().map(|slot| slot.name(scalar)).collect();
        match operands.as_slice() {
            _ if name.starts_with(char::is_alphabetic) => {
                let result = self.result_name(scalar);
                format!("{result} {name}({})", operands.join(", "))
            }
            [operand] => format!("{name}{operand}"),
            _ => operands.join(&format!(" {name} ")),
        }
    }

    fn result_name(&self, scalar: ScalarType) -> String {
        let Slot(element, shape) = self.result;
        let has_vector = self.operands.iter().any(|slot| slot.1 == Shape::AnyVector);
        match shape {
            Shape::Product if has_vector => Slot(element, Shape::AnyVector).name(scalar),
            _ => self.result.name(scalar),
        }
    }
}

impl Element {
    /// The one type that this stands for when the type parameter is `generic`.
    fn given(self, generic: ScalarType) -> Option<ScalarType> {
        match self {
            Self::Generic => Some(generic),
            Self::Is(scalar) => Some(scalar),
            Self::Integer | Self::Opaque(_) => None,
        }
    }
}

impl Slot {
    fn name(self, generic: ScalarType) -> String {
        let scalar = match self.0 {
            Element::Generic => generic,
            Element::Is(scalar) => scalar,
            Element::Opaque(name) => return name.into(),
            Element::Integer => {
                let name_of = |scalar| Self(Element::Is(scalar), self.1).name(generic);
                return format!("{}|{}", name_of(ScalarType::Int), name_of(ScalarType::Uint));
            }
        };
        let prefix = scalar.prefix();
        match self.1 {
            Shape::Fixed(1) => scalar.name().into(),
            Shape::Fixed(count) => format!("{prefix}vec{count}"),
            Shape::Gen if scalar == ScalarType::Float => "genFType".into(),
            Shape::Gen => format!("gen{}Type", prefix.to_ascii_uppercase()),
            Shape::Vector | Shape::AnyVector => format!("{prefix}vec"),
            Shape::Square => format!("{prefix}matNxN"),
            _ => format!("{prefix}mat"),
        }
    }
}
