//! The types that a rule allows, as values that can be tested and put into words.

use std::fmt;

use spvlens_fold::ScalarKind;
use spvlens_grammar::Opcode;
use spvlens_module::{Id, List};

use crate::check::opcode_name;
use crate::ty::{Form, Ty};

pub(crate) const BOOL: Numeric = Numeric::scalar(Kinds::Bool);
/// Of either sign.
pub(crate) const INT: Numeric = Numeric::scalar(Kinds::Integer);
pub(crate) const UINT: Numeric = Numeric::scalar(Kinds::Unsigned);
pub(crate) const FLOAT: Numeric = Numeric::scalar(Kinds::Float);
/// An integer or a float.
pub(crate) const NUMBER: Numeric = Numeric::scalar(Kinds::Number);
/// That, or a Boolean.
pub(crate) const SCALAR: Numeric = Numeric::scalar(Kinds::Any);
pub(crate) const INT32: Numeric = INT.bits(32);
pub(crate) const UINT32: Numeric = UINT.bits(32);
pub(crate) const FLOAT32: Numeric = FLOAT.bits(32);

/// A [`Numeric`] or an [`Opcode`] converts to this.
#[derive(Clone, Copy)]
pub(crate) enum Expected<'m> {
    Numeric(Numeric),
    /// This very type, and what else has it: "the result".
    Same(Ty<'m>, &'static str),
    /// Any type that this opcode declares.
    Declared(Opcode),
    /// An array of these, of any length if none is given.
    Array(Numeric, Option<u32>),
}

/// Scalars, or vectors or matrices of them: `FLOAT.bits(32).components(3)`.
#[derive(Clone, Copy)]
pub(crate) struct Numeric {
    kinds: Kinds,
    /// Any if the first is 0.
    widths: [u32; 2],
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq)]
enum Kinds {
    Bool,
    Integer,
    Unsigned,
    Float,
    Number,
    Any,
}

#[derive(Clone, Copy)]
enum Shape {
    Scalar,
    Vector(Option<u32>),
    ScalarOrVector,
    Matrix(Option<(u32, u32)>),
    CooperativeMatrix,
}

impl Numeric {
    const fn scalar(kinds: Kinds) -> Self {
        Self {
            kinds,
            widths: [0; 2],
            shape: Shape::Scalar,
        }
    }

    pub(crate) const fn bits(self, width: u32) -> Self {
        Self {
            widths: [width; 2],
            ..self
        }
    }

    /// After [`Self::bits`].
    pub(crate) const fn or_bits(self, width: u32) -> Self {
        Self {
            widths: [self.widths[0], width],
            ..self
        }
    }

    pub(crate) const fn or_vector(self) -> Self {
        Self {
            shape: Shape::ScalarOrVector,
            ..self
        }
    }

    pub(crate) const fn vector(self) -> Self {
        Self {
            shape: Shape::Vector(None),
            ..self
        }
    }

    /// A vector of so many.
    pub(crate) const fn components(self, count: u32) -> Self {
        Self {
            shape: Shape::Vector(Some(count)),
            ..self
        }
    }

    pub(crate) const fn matrix(self) -> Self {
        Self {
            shape: Shape::Matrix(None),
            ..self
        }
    }

    pub(crate) const fn matrix_of(self, columns: u32, rows: u32) -> Self {
        Self {
            shape: Shape::Matrix(Some((columns, rows))),
            ..self
        }
    }

    pub(crate) const fn cooperative_matrix(self) -> Self {
        Self {
            shape: Shape::CooperativeMatrix,
            ..self
        }
    }

    /// A scalar if `ty` is one, and otherwise with as many components as that has.
    #[inline]
    pub(crate) fn shaped_like(self, ty: Ty<'_>) -> Self {
        let shape = match ty.form {
            Form::Vector(count) => Shape::Vector(count),
            Form::Matrix { columns, rows } => Shape::Matrix(Some((columns, rows))),
            Form::CooperativeMatrix => Shape::CooperativeMatrix,
            Form::Scalar | Form::Other => Shape::Scalar,
        };
        Self { shape, ..self }
    }

    #[inline]
    pub(crate) fn accepts(self, ty: Ty<'_>) -> bool {
        let Some(number) = ty.component else {
            return false;
        };
        let has_kind = match self.kinds {
            Kinds::Bool => number.kind == ScalarKind::Bool,
            Kinds::Integer => number.is_integer(),
            Kinds::Unsigned => number.kind == ScalarKind::Unsigned,
            Kinds::Float => number.kind == ScalarKind::Float,
            Kinds::Number => number.kind != ScalarKind::Bool,
            Kinds::Any => true,
        };
        let has_shape = match (self.shape, ty.form) {
            (Shape::Vector(Some(wanted)), Form::Vector(Some(count))) => wanted == count,
            (Shape::Matrix(Some(wanted)), Form::Matrix { columns, rows }) => {
                wanted == (columns, rows)
            }
            (Shape::Scalar | Shape::ScalarOrVector, Form::Scalar)
            | (Shape::Vector(_) | Shape::ScalarOrVector, Form::Vector(_))
            | (Shape::Matrix(None), Form::Matrix { .. })
            | (Shape::CooperativeMatrix, Form::CooperativeMatrix) => true,
            _ => false,
        };
        has_kind && has_shape && (self.widths[0] == 0 || self.widths.contains(&number.width))
    }
}

impl Expected<'_> {
    #[inline]
    pub(crate) fn accepts(self, ty: Ty<'_>) -> bool {
        match self {
            Self::Numeric(it) => it.accepts(ty),
            Self::Same(other, _) => ty == other,
            Self::Declared(opcode) => ty.opcode == opcode,
            Self::Array(element, length) => {
                let has_length =
                    length.is_none() || ty.length().is_none_or(|it| Some(it) == length);
                ty.opcode == Opcode::TypeArray
                    && has_length
                    && ty.part().is_some_and(|it| element.accepts(it))
            }
        }
    }
}

impl From<Numeric> for Expected<'_> {
    fn from(numeric: Numeric) -> Self {
        Self::Numeric(numeric)
    }
}

impl From<Opcode> for Expected<'_> {
    fn from(opcode: Opcode) -> Self {
        Self::Declared(opcode)
    }
}

impl fmt::Display for Expected<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numeric(it) => it.fmt(f),
            Self::Same(ty, owner) => write!(f, "{ty}, like {owner}"),
            Self::Declared(opcode) => {
                write!(f, "of a type that `{}` declares", opcode_name(*opcode))
            }
            Self::Array(element, None) => write!(f, "an array in which each element is {element}"),
            Self::Array(element, Some(length)) => {
                write!(f, "an array of {length} elements, each {element}")
            }
        }
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (one, many) = match self.kinds {
            Kinds::Bool => ("Boolean", "Booleans"),
            Kinds::Integer => ("integer", "integers"),
            Kinds::Unsigned => ("unsigned integer", "unsigned integers"),
            Kinds::Float => ("float", "floats"),
            Kinds::Number => ("integer or float", "integers or floats"),
            Kinds::Any => ("number or Boolean", "numbers or Booleans"),
        };
        let width = match self.widths {
            [0, _] => String::new(),
            [first, second] if first == second => format!("{first}-bit "),
            [first, second] => format!("{first}- or {second}-bit "),
        };
        let article = if format!("{width}{one}").starts_with(['i', 'u', '8']) {
            "an"
        } else {
            "a"
        };
        match self.shape {
            Shape::Scalar => write!(f, "{article} {width}{one}"),
            Shape::ScalarOrVector => write!(f, "{article} {width}{one}, or a vector of them"),
            Shape::Vector(None) => write!(f, "a vector of {width}{many}"),
            Shape::Vector(Some(count)) => write!(f, "a vector of {count} {width}{many}"),
            Shape::Matrix(None) => write!(f, "a matrix of {width}{many}"),
            Shape::Matrix(Some((columns, rows))) => {
                write!(f, "a matrix of {columns} columns of {rows} {width}{many}")
            }
            Shape::CooperativeMatrix => write!(f, "a cooperative matrix of {width}{many}"),
        }
    }
}

/// An operand of a view that is one id, an optional one, or a list.
pub(crate) trait Ids {
    fn ids(self) -> impl Iterator<Item = Id>;
}

impl Ids for Id {
    fn ids(self) -> impl Iterator<Item = Id> {
        std::iter::once(self)
    }
}

impl Ids for Option<Id> {
    fn ids(self) -> impl Iterator<Item = Id> {
        self.into_iter()
    }
}

impl Ids for List<'_, Id> {
    fn ids(self) -> impl Iterator<Item = Id> {
        self.iter()
    }
}
