//! The type of an expression.

use spvlens_fold::{ScalarKind, ScalarType};
use spvlens_model::{NumberType, Numbers};
use spvlens_module::Id;

/// A cast may need a type that the module does not declare, so numbers go by their shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ty {
    Void,
    Numbers(Shape),
    /// Any other. Of several that GLSL cannot tell apart, this is the first.
    Declared(Id),
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub(crate) scalar: ScalarType,
    pub(crate) rows: u8,
    pub(crate) columns: u8,
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let number = NumberType {
            kind: self.scalar.kind(),
            width: self.scalar.width(),
            encoding: None,
        };
        Numbers {
            number,
            columns: self.columns.into(),
            rows: self.rows.into(),
        }
        .fmt(f)
    }
}

impl Ty {
    pub(crate) const BOOL: Self = Self::vector(ScalarType::Bool, 1);
    pub(crate) const INT: Self = Self::vector(ScalarType::Int, 1);
    pub(crate) const UINT: Self = Self::vector(ScalarType::Uint, 1);
    pub(crate) const UINT64: Self = Self::vector(ScalarType::Uint64, 1);

    pub(crate) const fn vector(scalar: ScalarType, rows: u8) -> Self {
        Self::Numbers(Shape {
            scalar,
            rows,
            columns: 1,
        })
    }

    pub(crate) fn shape(self) -> Option<Shape> {
        match self {
            Self::Numbers(shape) => Some(shape),
            _ => None,
        }
    }

    pub(crate) fn scalar(self) -> Option<ScalarType> {
        self.shape().map(|it| it.scalar)
    }

    /// The components of a scalar or a vector. Anything else has 0.
    pub(crate) fn rows(self) -> u8 {
        self.shape()
            .filter(|it| it.columns == 1)
            .map_or(0, |it| it.rows)
    }

    pub(crate) fn is_integer(self) -> bool {
        self.scalar().is_some_and(ScalarType::is_integer)
    }

    pub(crate) fn is_float(self) -> bool {
        self.scalar().is_some_and(ScalarType::is_float)
    }

    /// Of each component.
    pub(crate) fn width(self) -> u32 {
        self.scalar().map_or(0, ScalarType::width)
    }

    pub(crate) fn with_scalar(self, scalar: ScalarType) -> Self {
        self.shape()
            .map_or(self, |it| Self::Numbers(Shape { scalar, ..it }))
    }

    pub(crate) fn with_rows(self, rows: u8) -> Self {
        self.scalar().map_or(self, |it| Self::vector(it, rows))
    }

    /// Integers of the same width and this signedness. Any other type stays as it is.
    pub(crate) fn with_sign(self, kind: ScalarKind) -> Self {
        let scalar =
            ScalarType::new(kind, self.width()).filter(|it| it.is_integer() && self.is_integer());
        scalar.map_or(self, |it| self.with_scalar(it))
    }

    pub(crate) fn with_sign_of(self, other: Self) -> Self {
        other.scalar().map_or(self, |it| self.with_sign(it.kind()))
    }

    /// Whether a cast between the two keeps every bit.
    pub(crate) fn differs_only_in_sign(self, other: Self) -> bool {
        self.is_integer() && self.with_sign_of(other) == other
    }
}
