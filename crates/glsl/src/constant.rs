//! What an expression can fold to: a scalar, vector or matrix, or an array of those.

use std::fmt;
use std::sync::Arc;

use spvlens_fold::{Scalar, ScalarType, Type, Value};

/// The type of an expression. It displays as in GLSL: `vec2`, `float[2][3]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataType {
    element: Type,
    /// An array's sizes, outermost first. Other types, which are most, pay one word for it.
    sizes: Option<Arc<Vec<usize>>>,
}

impl DataType {
    /// What is left when every array is indexed.
    pub fn element(&self) -> Type {
        self.element
    }

    /// An array's sizes, outermost first; none for any other type.
    pub fn sizes(&self) -> &[usize] {
        self.sizes.as_deref().map_or(&[], Vec::as_slice)
    }

    pub(crate) fn array(element: Type, sizes: Vec<usize>) -> Self {
        let sizes = (!sizes.is_empty()).then(|| Arc::new(sizes));
        Self { element, sizes }
    }

    /// The type, unless it is an array.
    pub(crate) fn plain(&self) -> Option<Type> {
        self.sizes.is_none().then_some(self.element)
    }

    /// How many scalars it holds.
    pub fn component_count(&self) -> usize {
        let sizes = self.sizes().iter();
        sizes.fold(self.element.component_count(), |count, &size| {
            size.saturating_mul(count)
        })
    }

    /// What an index selects, and how many of those there are.
    pub(crate) fn parts(&self) -> Option<(Self, usize)> {
        let ty = self.element;
        Some(match self.sizes().split_first() {
            Some((&count, inner)) => (Self::array(ty, inner.to_vec()), count),
            None if ty.is_matrix() => (ty.column().into(), ty.columns()),
            None if ty.is_vector() => (Type::from(ty.scalar()).into(), ty.rows()),
            None => return None,
        })
    }

    /// The same shape with other components, or this type if GLSL has none such.
    pub(crate) fn with_scalar(&self, scalar: ScalarType) -> Self {
        Self {
            element: self.element.with_scalar(scalar).unwrap_or(self.element),
            sizes: self.sizes.clone(),
        }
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
        self.sizes()
            .iter()
            .try_for_each(|size| write!(f, "[{size}]"))
    }
}

/// A value of any [`DataType`]. Two are equal when their types and bits are. A clone is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant(Storage);

/// A [`Value`] always has room for a `mat4`. This holds only the components that there are.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Storage {
    Scalar(Scalar),
    Composite(Arc<Composite>),
}

#[derive(Debug, PartialEq, Eq)]
struct Composite {
    ty: DataType,
    /// One for each component.
    bits: Box<[u64]>,
}

impl Constant {
    /// The type.
    pub fn ty(&self) -> DataType {
        match &self.0 {
            Storage::Scalar(scalar) => Type::from(scalar.ty()).into(),
            Storage::Composite(composite) => composite.ty.clone(),
        }
    }

    /// An array's innermost elements in order, or else the one value.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = Value> {
        let (ty, element) = (self.ty(), self.ty().element());
        let size = element.component_count();
        (0..ty.component_count() / size)
            .map(move |at| Value::from_fn(element, |index| self.component(at * size + index)))
    }

    /// Every scalar, element by element, and a matrix's column by column.
    pub fn components(&self) -> impl ExactSizeIterator<Item = Scalar> {
        (0..self.ty().component_count()).map(|index| self.component(index))
    }

    /// The value, unless it is an array.
    pub fn value(&self) -> Option<Value> {
        self.ty().plain().map(|_| self.first())
    }

    /// GLSL that folds back to this type and these bits: `float[2](0.1, -3.0)`.
    pub fn literal(&self) -> String {
        let mut text = String::new();
        write_literal(&mut text, &self.ty(), &mut self.elements());
        text
    }

    /// There must be as many `components` as the type has.
    pub(crate) fn new(ty: DataType, components: impl IntoIterator<Item = Scalar>) -> Self {
        let mut components = components.into_iter();
        if ty.plain().is_some_and(Type::is_scalar)
            && let Some(scalar) = components.next()
        {
            return Self(Storage::Scalar(scalar));
        }
        let bits = components.map(Scalar::bits).collect();
        Self(Storage::Composite(Arc::new(Composite { ty, bits })))
    }

    fn component(&self, index: usize) -> Scalar {
        match &self.0 {
            Storage::Scalar(scalar) => *scalar,
            Storage::Composite(it) => Scalar::from_bits(it.ty.element.scalar(), it.bits[index]),
        }
    }

    pub(crate) fn first(&self) -> Value {
        Value::from_fn(self.ty().element(), |index| self.component(index))
    }

    /// What `index` selects, if it is in range.
    pub(crate) fn part(&self, index: usize) -> Option<Self> {
        let (part, _) = self.ty().parts().filter(|&(_, count)| index < count)?;
        let size = part.component_count();
        let components = (0..size).map(|at| self.component(index * size + at));
        Some(Self::new(part, components))
    }

    /// The same shape with components of type `scalar`, which `convert` must give.
    pub(crate) fn map(&self, scalar: ScalarType, convert: impl Fn(Value) -> Value) -> Self {
        let components = self.elements().map(convert).flat_map(|value| {
            (0..value.ty().component_count()).map(move |index| value.component(index))
        });
        Self::new(self.ty().with_scalar(scalar), components)
    }
}

/// Takes as many `elements` as `ty` has.
fn write_literal(text: &mut String, ty: &DataType, elements: &mut dyn Iterator<Item = Value>) {
    let Some((part, count)) = ty.parts().filter(|_| ty.plain().is_none()) else {
        return text.extend(elements.next().map(|it| it.literal()));
    };
    *text += &format!("{ty}(");
    for index in 0..count {
        *text += if index == 0 { "" } else { ", " };
        write_literal(text, &part, elements);
    }
    text.push(')');
}

impl From<Value> for Constant {
    fn from(value: Value) -> Self {
        Self::new(value.ty().into(), value.components())
    }
}
