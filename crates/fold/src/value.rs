//! Scalars, vectors and matrices.

use crate::{Scalar, Type};

/// The components of a `mat4`, the largest type.
const MAX_COMPONENTS: usize = 16;

/// A constant scalar, vector or matrix. Two are equal when their types and bits are.
///
/// Components count column by column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    ty: Type,
    bits: [u64; MAX_COMPONENTS],
}

impl Value {
    /// The value whose every component has the bits of what `component` gives for its index.
    pub fn from_fn(ty: Type, mut component: impl FnMut(usize) -> Scalar) -> Self {
        let mut bits = [0; MAX_COMPONENTS];
        for (index, slot) in bits[..ty.component_count()].iter_mut().enumerate() {
            *slot = Scalar::from_bits(ty.scalar(), component(index).bits()).bits();
        }
        Self { ty, bits }
    }

    /// The type.
    pub const fn ty(&self) -> Type {
        self.ty
    }

    /// The component at `index`. The index wraps around, so a scalar stands for every component.
    pub const fn component(&self, index: usize) -> Scalar {
        Scalar::from_bits(
            self.ty.scalar(),
            self.bits[index % self.ty.component_count()],
        )
    }

    /// The component in a column and a row.
    pub const fn at(&self, column: usize, row: usize) -> Scalar {
        self.component(column * self.ty.rows() + row)
    }

    /// One column of a matrix.
    #[must_use]
    pub fn column(&self, column: usize) -> Self {
        Self::from_fn(self.ty.column(), |row| self.at(column, row))
    }

    /// The components, in order.
    pub fn components(&self) -> impl ExactSizeIterator<Item = Scalar> {
        (0..self.ty.component_count()).map(|index| self.component(index))
    }

    /// The only component of a scalar.
    pub fn as_scalar(&self) -> Option<Scalar> {
        self.ty.is_scalar().then(|| self.component(0))
    }

    /// Whether any component is a NaN.
    pub fn has_nan(&self) -> bool {
        self.components().any(Scalar::is_nan)
    }
}

impl<T: Into<Scalar>> From<T> for Value {
    fn from(scalar: T) -> Self {
        let scalar = scalar.into();
        Self::from_fn(scalar.ty().into(), |_| scalar)
    }
}
