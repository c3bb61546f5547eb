//! Where the members of a struct lie: by their decorations, or in a kernel as OpenCL C has it.

use std::rc::Rc;

use spvlens_module::Id;
use spvlens_protocol::Severity;

use super::Reflection;
use super::rules::Conformity;
use super::types::{Length, Number, Shape, Type};

pub(super) struct Layout {
    pub(super) id: Id,
    pub(super) name: String,
    pub(super) fields: Vec<Field>,
    /// Where the last member ends, if every one has a place and a size.
    pub(super) size: Option<u32>,
    /// The alignment that a kernel gives it.
    natural_alignment: u32,
    pub(super) conformity: Conformity,
}

pub(super) struct Field {
    pub(super) name: String,
    pub(super) row: u32,
    pub(super) ty: Rc<Type>,
    pub(super) offset: Option<u32>,
    pub(super) size: Option<u32>,
    /// The arrays around `element`, outermost first.
    pub(super) arrays: Vec<Dimension>,
    pub(super) element: Element,
}

#[derive(Clone, Copy)]
pub(super) struct Dimension {
    pub(super) length: Length,
    pub(super) stride: Option<u32>,
}

pub(super) enum Element {
    /// A scalar, a vector, or a pointer as its address.
    Vector(Number, u32),
    /// So many `lines`, which are its columns or its rows, of `length` components each.
    Matrix {
        number: Number,
        lines: u32,
        length: u32,
        stride: Option<u32>,
        is_row_major: bool,
    },
    Struct(Rc<Layout>),
    Opaque,
}

impl Element {
    /// Its bytes, which may be too many for 32 bits.
    pub(super) fn size(&self) -> Option<u64> {
        match *self {
            Self::Vector(number, count) => Some(u64::from(number.bytes()) * u64::from(count)),
            Self::Matrix { lines, stride, .. } => Some(u64::from(lines) * u64::from(stride?)),
            Self::Struct(ref layout) => layout.size.map(u64::from),
            Self::Opaque => None,
        }
    }

    /// The size and the alignment in OpenCL C, where a vector of 3 is as large as one of 4.
    fn natural(&self) -> Option<(u64, u32)> {
        match self {
            Self::Vector(..) => {
                let size = self.size()?.checked_next_power_of_two()?;
                Some((size, size.try_into().ok()?))
            }
            Self::Struct(layout) => Some((layout.size?.into(), layout.natural_alignment)),
            _ => None,
        }
    }
}

impl Field {
    /// Whether it is a runtime array, or ends in one.
    pub(super) fn is_open(&self) -> bool {
        self.arrays.iter().any(|it| it.length == Length::Runtime)
            || matches!(&self.element, Element::Struct(inner) if inner.fields.last().is_some_and(Self::is_open))
    }
}

impl Layout {
    /// The members that have a place, with their indexes and offsets, in the order of offsets.
    pub(super) fn in_order(&self) -> Vec<(usize, u32, &Field)> {
        in_order(&self.fields)
    }
}

pub(super) fn in_order(fields: &[Field]) -> Vec<(usize, u32, &Field)> {
    let mut places = Vec::from_iter(
        fields
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((it.offset?, index as u32))),
    );
    places.sort_unstable();
    places
        .into_iter()
        .map(|(offset, index)| (index as usize, offset, &fields[index as usize]))
        .collect()
}

impl Reflection<'_> {
    /// None unless `ty` is a struct.
    pub(super) fn layout(&mut self, ty: &Type) -> Option<Rc<Layout>> {
        let members = ty.members()?;
        if let Some(known) = self.layouts.get(&ty.id) {
            return Some(known.clone());
        }
        let is_packed = self.analysis.is_decorated(ty.id, "CPacked");
        let (mut fields, mut end, mut natural_alignment) = (Vec::new(), Some(0_u64), 1);
        for (index, member) in (0..).zip(members) {
            let (mut field, size) = self.field(ty, index, member);
            if self.is_kernel && field.offset.is_none() {
                let alignment = field
                    .element
                    .natural()
                    .filter(|_| !is_packed)
                    .map_or(1, |it| it.1);
                natural_alignment = natural_alignment.max(alignment);
                field.offset =
                    end.and_then(|it| it.next_multiple_of(alignment.into()).try_into().ok());
            }
            let own_end = size.map(|size| size.saturating_add(field.offset.unwrap_or(0).into()));
            let fits = own_end.is_none_or(|it| it <= u32::MAX.into());
            if !fits {
                let message = format!(
                    "the size of `{}` overflows: its member `{}` ends beyond the 4 GiB that an offset can reach",
                    self.short_name(ty.id),
                    field.name
                );
                self.report(Severity::Error, "size-overflow", field.row, message);
            }
            field.size = size.filter(|_| fits).map(|it| it as u32);
            end = end
                .zip(field.size.and(field.offset).and(own_end))
                .map(|(end, own)| end.max(own));
            fields.push(field);
        }
        let size = end.and_then(|it| {
            it.next_multiple_of(natural_alignment.into())
                .try_into()
                .ok()
        });
        let layout = Layout {
            id: ty.id,
            name: self.name(ty.id),
            conformity: Conformity::of(&fields),
            fields,
            size,
            natural_alignment,
        };
        if let Some((row, message)) = layout.conformity.overlap.clone() {
            self.report(
                Severity::Warning,
                "overlap",
                row,
                format!("in `{}`, {message}", layout.name),
            );
        }
        Some(self.layouts.entry(ty.id).or_insert(layout.into()).clone())
    }

    /// A member without its size, and that size.
    fn field(&mut self, owner: &Type, index: u32, ty: &Rc<Type>) -> (Field, Option<u64>) {
        let (target, analysis) = ((owner.id, Some(index)), self.analysis);
        let element = match ty.element().shape {
            Shape::Numbers {
                number,
                columns: 1,
                rows,
            } => Element::Vector(number, rows),
            Shape::Numbers {
                number,
                columns,
                rows,
            } => {
                let is_row_major = analysis.decoration_of(target, "RowMajor").is_some();
                let (lines, length) = if is_row_major {
                    (rows, columns)
                } else {
                    (columns, rows)
                };
                Element::Matrix {
                    number,
                    lines,
                    length,
                    stride: analysis.decoration_value(target, "MatrixStride"),
                    is_row_major,
                }
            }
            Shape::Pointer { .. } => Element::Vector(
                Number {
                    kind: spvlens_fold::ScalarKind::Unsigned,
                    width: self.pointer_bytes * 8,
                    encoding: "",
                },
                1,
            ),
            _ => self
                .layout(ty.element())
                .map_or(Element::Opaque, Element::Struct),
        };
        let mut arrays = Vec::from_iter(ty.arrays().map(|(array, _, length)| Dimension {
            length,
            stride: analysis.decoration_value((array.id, None), "ArrayStride"),
        }));
        let mut size = if self.is_kernel {
            element.natural().map(|it| it.0)
        } else {
            element.size()
        };
        for array in arrays.iter_mut().rev() {
            let stride = array
                .stride
                .map(u64::from)
                .or(size.filter(|_| self.is_kernel));
            array.stride = stride.and_then(|it| it.try_into().ok());
            let count = if array.length == Length::Runtime {
                Some(0)
            } else {
                array.length.count()
            };
            size = stride
                .zip(count)
                .map(|(stride, count)| stride.saturating_mul(count.into()));
        }
        let place = analysis.decoration_of(target, "Offset");
        let field = Field {
            name: self.member_name(owner.id, index),
            row: place.map_or(owner.row, |it| it.0),
            ty: ty.clone(),
            offset: place.and_then(|it| it.1.first().copied()),
            size: None,
            arrays,
            element,
        };
        let lacks = [
            (field.offset.is_none(), "an `Offset`"),
            (
                field.arrays.iter().any(|it| it.stride.is_none()),
                "an `ArrayStride`",
            ),
            (
                matches!(field.element, Element::Matrix { stride: None, .. }),
                "a `MatrixStride`",
            ),
        ];
        if let Some((_, what)) = lacks.iter().find(|it| it.0 && !self.is_kernel) {
            self.report(
                Severity::Warning,
                "no-layout",
                field.row,
                format!(
                    "the member `{}` of `{}` lacks {what}",
                    field.name,
                    self.short_name(owner.id)
                ),
            );
        }
        (field, size)
    }
}
