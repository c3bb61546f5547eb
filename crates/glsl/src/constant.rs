//! What an expression can fold to: a scalar, vector or matrix, or an array of those.

use std::fmt;
use std::sync::Arc;

use spvlens_fold::{Scalar, ScalarType, Type, Value};

/// The type of an expression. It displays as in GLSL: `vec2`, `float[2][3]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataType {
    element: Type,
    /// An array's sizes, outermost first.
    sizes: Vec<usize>,
}

impl DataType {
    /// What is left when every array is indexed.
    pub fn element(&self) -> Type {
        self.element
    }

    /// An array's sizes, outermost first; none for any other type.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    pub(crate) fn array(element: Type, sizes: Vec<usize>) -> Self {
        Self { element, sizes }
    }

    /// The type, unless it is an array.
    pub(crate) fn plain(&self) -> Option<Type> {
        self.sizes.is_empty().then_some(self.element)
    }

    /// How many scalars it holds.
    pub fn component_count(&self) -> usize {
        let sizes = self.sizes.iter();
        sizes.fold(self.element.component_count(), |count, &size| {
            size.saturating_mul(count)
        })
    }

    /// What an index selects, and how many of those there are.
    pub(crate) fn parts(&self) -> Option<(Self, usize)> {
        let ty = self.element;
        Some(match self.sizes.split_first() {
            Some((&count, inner)) => (Self::array(ty, inner.to_vec()), count),
            None if ty.is_matrix() => (ty.column().into(), ty.columns()),
            None if ty.is_vector() => (Type::from(ty.scalar()).into(), ty.rows()),
            None => return None,
        })
    }

    /// The same shape with other components, or this type if GLSL has none such.
    pub(crate) fn with_scalar(&self, scalar: ScalarType) -> Self {
        Self::array(
            self.element.with_scalar(scalar).unwrap_or(self.element),
            self.sizes.clone(),
        )
    }
}

impl From<Type> for DataType {
    fn from(element: Type) -> Self {
        Self::array(element, Vec::new())
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.element.fmt(f)?;
        self.sizes.iter().try_for_each(|size| write!(f, "[{size}]"))
    }
}

/// A value of any [`DataType`]. Two are equal when their types and bits are. A clone is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    ty: DataType,
    elements: Arc<[Value]>,
}

impl Constant {
    /// The type.
    pub fn ty(&self) -> &DataType {
        &self.ty
    }

    /// An array's innermost elements in order, or else the one value.
    pub fn elements(&self) -> &[Value] {
        &self.elements
    }

    /// Every scalar, element by element, and a matrix's column by column.
    pub fn components(&self) -> impl Iterator<Item = Scalar> {
        self.elements.iter().flat_map(Value::components)
    }

    /// The value, unless it is an array.
    pub fn value(&self) -> Option<Value> {
        self.ty.plain().map(|_| self.first())
    }

    /// GLSL that folds back to this type and these bits: `float[2](0.1, -3.0)`.
    pub fn literal(&self) -> String {
        literal(&self.ty, &self.elements)
    }

    /// There must be as many `elements` as the type has, which is at least one.
    pub(crate) fn new(ty: DataType, elements: impl Into<Arc<[Value]>>) -> Self {
        Self {
            ty,
            elements: elements.into(),
        }
    }

    pub(crate) fn first(&self) -> Value {
        self.elements[0]
    }

    /// What `index` selects, if it is in range.
    pub(crate) fn part(&self, index: usize) -> Option<Self> {
        let (part, count) = self.ty.parts().filter(|&(_, count)| index < count)?;
        Some(match self.value() {
            Some(matrix) if matrix.ty().is_matrix() => matrix.column(index).into(),
            Some(vector) => Value::from(vector.component(index)).into(),
            None => Self::new(
                part,
                self.elements
                    .chunks(self.elements.len() / count)
                    .nth(index)?,
            ),
        })
    }

    /// The same shape with components of type `scalar`, which `convert` must give.
    pub(crate) fn map(&self, scalar: ScalarType, convert: impl Fn(Value) -> Value) -> Self {
        let elements: Arc<[Value]> = self.elements.iter().copied().map(convert).collect();
        Self::new(self.ty.with_scalar(scalar), elements)
    }
}

fn literal(ty: &DataType, elements: &[Value]) -> String {
    match ty.parts().filter(|_| ty.plain().is_none()) {
        Some((part, count)) => {
            let parts = elements
                .chunks(elements.len() / count)
                .map(|it| literal(&part, it));
            format!("{ty}({})", Vec::from_iter(parts).join(", "))
        }
        None => elements[0].literal(),
    }
}

impl From<Value> for Constant {
    fn from(value: Value) -> Self {
        Self::new(value.ty().into(), [value])
    }
}
