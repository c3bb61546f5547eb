//! The types that a constant can have.

use std::fmt;

/// The type of one component.
///
/// Types are ordered so that each of GLSL's implicit conversions leads to a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ScalarType {
    /// `bool`
    Bool,
    /// `int8_t`
    Int8,
    /// `uint8_t`
    Uint8,
    /// `int16_t`
    Int16,
    /// `uint16_t`
    Uint16,
    /// `int`
    Int,
    /// `uint`
    Uint,
    /// `int64_t`
    Int64,
    /// `uint64_t`
    Uint64,
    /// `float16_t`
    Float16,
    /// `float`
    Float,
    /// `double`
    Double,
}

/// How the bits of a scalar are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarKind {
    /// 0 or 1.
    Bool,
    /// An integer in two's complement.
    Signed,
    /// An integer without a sign.
    Unsigned,
    /// An IEEE 754 binary number.
    Float,
}

/// The fields of a floating-point number below its sign bit, highest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatLayout {
    /// The width of the biased exponent, in bits.
    pub exponent: u32,
    /// The width of the stored mantissa, in bits.
    pub mantissa: u32,
}

impl FloatLayout {
    /// What the exponent field holds for the number 1.
    pub const fn bias(self) -> i32 {
        (1 << (self.exponent - 1)) - 1
    }
}

impl ScalarType {
    /// Every scalar type, in order.
    pub const ALL: &[Self] = &[
        Self::Bool,
        Self::Int8,
        Self::Uint8,
        Self::Int16,
        Self::Uint16,
        Self::Int,
        Self::Uint,
        Self::Int64,
        Self::Uint64,
        Self::Float16,
        Self::Float,
        Self::Double,
    ];

    /// The name, the prefix of vector and matrix names, the kind and the width.
    const fn facts(self) -> (&'static str, &'static str, ScalarKind, u32) {
        use ScalarKind::{Bool, Float, Signed, Unsigned};
        match self {
            Self::Bool => ("bool", "b", Bool, 1),
            Self::Int8 => ("int8_t", "i8", Signed, 8),
            Self::Uint8 => ("uint8_t", "u8", Unsigned, 8),
            Self::Int16 => ("int16_t", "i16", Signed, 16),
            Self::Uint16 => ("uint16_t", "u16", Unsigned, 16),
            Self::Int => ("int", "i", Signed, 32),
            Self::Uint => ("uint", "u", Unsigned, 32),
            Self::Int64 => ("int64_t", "i64", Signed, 64),
            Self::Uint64 => ("uint64_t", "u64", Unsigned, 64),
            Self::Float16 => ("float16_t", "f16", Float, 16),
            Self::Float => ("float", "", Float, 32),
            Self::Double => ("double", "d", Float, 64),
        }
    }

    /// The type of this kind and width, if there is one.
    pub fn new(kind: ScalarKind, width: u32) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|ty| ty.kind() == kind && ty.width() == width)
    }

    /// The name in GLSL.
    pub const fn name(self) -> &'static str {
        self.facts().0
    }

    /// What precedes `vec` and `mat` in GLSL's names: `u` for `uvec3`.
    pub const fn prefix(self) -> &'static str {
        self.facts().1
    }

    /// How the bits are read.
    pub const fn kind(self) -> ScalarKind {
        self.facts().2
    }

    /// The number of bits; 1 for `bool`.
    pub const fn width(self) -> u32 {
        self.facts().3
    }

    /// Whether this is a floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(self.kind(), ScalarKind::Float)
    }

    /// Whether this is an integer type, signed or not.
    pub const fn is_integer(self) -> bool {
        matches!(self.kind(), ScalarKind::Signed | ScalarKind::Unsigned)
    }

    /// The widths of the fields, for a floating-point type.
    pub const fn float_layout(self) -> Option<FloatLayout> {
        let (exponent, mantissa) = match self {
            Self::Float16 => (5, 10),
            Self::Float => (8, 23),
            Self::Double => (11, 52),
            _ => return None,
        };
        Some(FloatLayout { exponent, mantissa })
    }

    /// The highest bit.
    pub(crate) const fn top_bit(self) -> u64 {
        1 << (self.width() - 1)
    }

    /// The least and the greatest value of an integer type.
    pub const fn bounds(self) -> (i128, i128) {
        let half = self.top_bit() as i128;
        match self.kind() {
            ScalarKind::Signed => (-half, half - 1),
            _ => (0, 2 * half - 1),
        }
    }
}

impl fmt::Display for ScalarType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A scalar, vector or matrix type. It displays as its GLSL name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    scalar: ScalarType,
    columns: u8,
    rows: u8,
}

impl Type {
    /// The type with so many columns and rows, if GLSL has one. A vector is one column, a scalar
    /// is one column of one row, and only floating-point types have matrices.
    pub const fn new(scalar: ScalarType, columns: usize, rows: usize) -> Option<Self> {
        match (columns, rows, scalar.is_float()) {
            (1, 1..=4, _) | (2..=4, 2..=4, true) => Some(Self {
                scalar,
                columns: columns as u8,
                rows: rows as u8,
            }),
            _ => None,
        }
    }

    /// The type of each component.
    pub const fn scalar(self) -> ScalarType {
        self.scalar
    }

    /// The number of columns; 1 for a scalar or a vector.
    pub const fn columns(self) -> usize {
        self.columns as usize
    }

    /// The number of components in a column.
    pub const fn rows(self) -> usize {
        self.rows as usize
    }

    /// The number of components in all.
    pub const fn component_count(self) -> usize {
        self.columns() * self.rows()
    }

    /// Whether this is a scalar.
    pub const fn is_scalar(self) -> bool {
        self.rows == 1
    }

    /// Whether this is a vector.
    pub const fn is_vector(self) -> bool {
        self.rows > 1 && self.columns == 1
    }

    /// Whether this is a matrix.
    pub const fn is_matrix(self) -> bool {
        self.columns > 1
    }

    /// The same shape with other components, if GLSL has such a type.
    pub const fn with_scalar(self, scalar: ScalarType) -> Option<Self> {
        Self::new(scalar, self.columns(), self.rows())
    }

    /// The type of one column of a matrix; a scalar or a vector gives itself.
    #[must_use]
    pub const fn column(self) -> Self {
        Self { columns: 1, ..self }
    }
}

impl From<ScalarType> for Type {
    fn from(scalar: ScalarType) -> Self {
        Self {
            scalar,
            columns: 1,
            rows: 1,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = self.scalar.prefix();
        match (self.columns, self.rows) {
            (1, 1) => self.scalar.fmt(f),
            (1, rows) => write!(f, "{prefix}vec{rows}"),
            (columns, rows) if columns == rows => write!(f, "{prefix}mat{rows}"),
            (columns, rows) => write!(f, "{prefix}mat{columns}x{rows}"),
        }
    }
}
