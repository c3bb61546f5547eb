//! Where the members of a struct lie: by their decorations, or in a kernel as OpenCL C has it.

mod rules;

use spvlens_grammar::enumerants::Decoration;
use spvlens_module::op::decoration::{ArrayStride, MatrixStride, Offset};
use spvlens_module::{Id, InstructionIndex};

use self::rules::Conformity;
pub use self::rules::{Fault, LayoutRule, Verdict};
use crate::{Length, NumberType, Numbers, Specialized, Type, TypeKind};

/// A member with more arrays around its element has no known size. Each member has its own list of them.
pub const MAX_DIMENSIONS: u32 = 256;

/// The layout of a struct.
pub struct Layout {
    /// The struct.
    pub id: Id,
    /// In the order of its type.
    pub members: Vec<MemberLayout>,
    summary: Summary,
}

/// What a struct that holds another needs to know of that.
#[derive(Clone, Copy)]
struct Summary {
    size: Option<u32>,
    /// The alignment that a kernel gives it.
    natural_alignment: u32,
    is_open: bool,
    has_too_many_dimensions: bool,
    conformity: Conformity,
}

/// The place of one member.
pub struct MemberLayout {
    /// Its index in the struct.
    pub index: u32,
    /// From the start of the struct.
    pub offset: Option<u32>,
    /// The decoration that gives that.
    pub offset_index: Option<InstructionIndex>,
    /// In bytes. A runtime array counts as empty.
    pub size: Option<u32>,
    /// Whether it ends beyond the 4 GiB that an offset can reach, and so has no size.
    pub overflows: bool,
    /// The arrays around `element`, outermost first.
    pub arrays: Vec<Dimension>,
    /// What is within those.
    pub element: Element,
    inner: Option<Box<Summary>>,
}

/// One array around a member's element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimension {
    /// How many elements it has.
    pub length: Length,
    /// The bytes from one to the next.
    pub stride: Option<u32>,
}

/// A member without its arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Element {
    /// A scalar, a vector of so many components, or a pointer as its address.
    Vector(NumberType, u32),
    /// So many `lines`, which are its columns or its rows, of `length` components each.
    Matrix {
        number: NumberType,
        lines: u32,
        length: u32,
        stride: Option<u32>,
        is_row_major: bool,
    },
    Struct(Id),
    /// What has no bytes, such as an image, and what is malformed.
    Opaque,
}

impl Layout {
    /// Where the last member ends, if every one has a place and a size. A kernel pads that to its alignment.
    pub fn size(&self) -> Option<u32> {
        self.summary.size
    }

    /// Whether a member, at any depth, has more than [`MAX_DIMENSIONS`].
    pub fn has_too_many_dimensions(&self) -> bool {
        self.summary.has_too_many_dimensions
    }

    /// The members that have a place, each with its offset, in the order of those.
    pub fn in_order(&self) -> Vec<(u32, &MemberLayout)> {
        in_order(&self.members)
    }
}

fn in_order(members: &[MemberLayout]) -> Vec<(u32, &MemberLayout)> {
    let mut placed = Vec::from_iter(members.iter().filter_map(|it| Some((it.offset?, it))));
    placed.sort_by_key(|it| it.0);
    placed
}

impl MemberLayout {
    /// Whether it is a runtime array, or ends in one.
    pub fn is_open(&self) -> bool {
        self.arrays.iter().any(|it| it.length == Length::Runtime)
            || self.inner.as_ref().is_some_and(|it| it.is_open)
    }

    /// The bytes of its element, which may be too many for 32 bits.
    pub fn element_size(&self) -> Option<u64> {
        match self.element {
            Element::Vector(number, count) => Some(u64::from(number.bytes()) * u64::from(count)),
            Element::Matrix { lines, stride, .. } => Some(u64::from(lines) * u64::from(stride?)),
            Element::Struct(_) => self.inner.as_ref()?.size.map(u64::from),
            Element::Opaque => None,
        }
    }

    /// The first decoration that a shader's member must have and this one lacks.
    pub fn missing_decoration(&self) -> Option<Decoration> {
        let all = [
            (self.offset.is_none(), Decoration::Offset),
            (
                self.arrays.iter().any(|it| it.stride.is_none()),
                Decoration::ArrayStride,
            ),
            (
                matches!(self.element, Element::Matrix { stride: None, .. }),
                Decoration::MatrixStride,
            ),
        ];
        all.into_iter().find(|it| it.0).map(|it| it.1)
    }

    /// The size and the alignment of its element in OpenCL C, where a vector of 3 is as large as one of 4.
    fn natural(&self) -> Option<(u64, u32)> {
        if let Some(inner) = &self.inner {
            return Some((inner.size?.into(), inner.natural_alignment));
        }
        let size = self
            .element_size()
            .filter(|_| matches!(self.element, Element::Vector(..)))?;
        let size = size.checked_next_power_of_two()?;
        Some((size, size.try_into().ok()?))
    }
}

impl Specialized<'_> {
    /// None unless `ty` is a struct.
    pub fn layout(&self, ty: Type<'_>) -> Option<&Layout> {
        let cell = |ty: Type<'_>| {
            ty.members()
                .and(self.evaluation().layouts.get(ty.ordinal()?))
        };
        let wanted = cell(ty)?;
        // A struct is laid out after all within it, and is looked at twice for each that holds it.
        let mut pending = Vec::from_iter(wanted.get().is_none().then_some((ty, false)));
        while let Some((ty, has_parts)) = pending.pop() {
            let Some(own) = cell(ty).filter(|it| it.get().is_none()) else {
                continue;
            };
            if has_parts {
                own.get_or_init(|| self.lay_out(ty).into());
            } else {
                pending.push((ty, true));
                pending.extend(ty.parts().map(|it| (it.element(), false)));
            }
        }
        wanted.get().map(|it| &**it)
    }

    /// The layout that a struct would have with `ty` as its only member. An address may lead to any type.
    pub fn layout_alone(&self, ty: Type<'_>) -> Layout {
        self.lay_out_members(ty, &mut [ty].into_iter(), true)
    }

    fn lay_out(&self, ty: Type<'_>) -> Layout {
        self.lay_out_members(ty, &mut ty.parts(), false)
    }

    fn lay_out_members(
        &self,
        ty: Type<'_>,
        types: &mut dyn Iterator<Item = Type<'_>>,
        is_alone: bool,
    ) -> Layout {
        let is_kernel = self.model.declarations().is_kernel();
        let is_packed = self.model.is_decorated(ty.id(), Decoration::CPacked);
        let (mut members, mut end, mut natural_alignment) = (Vec::new(), Some(0_u64), 1);
        for (index, member_type) in (0..).zip(types) {
            let (mut member, size) = self.member(ty.id(), index, member_type, is_kernel);
            member.offset = member.offset.or(is_alone.then_some(0));
            if is_kernel && member.offset.is_none() {
                let alignment = member.natural().filter(|_| !is_packed).map_or(1, |it| it.1);
                natural_alignment = natural_alignment.max(alignment);
                member.offset =
                    end.and_then(|it| it.next_multiple_of(alignment.into()).try_into().ok());
            }
            let own_end = size.map(|size| size.saturating_add(member.offset.unwrap_or(0).into()));
            member.overflows = own_end.is_some_and(|it| it > u32::MAX.into());
            member.size = size.filter(|_| !member.overflows).map(|it| it as u32);
            end = end
                .zip(member.size.and(member.offset).and(own_end))
                .map(|(end, own)| end.max(own));
            members.push(member);
        }
        let inner_has_too_many = |it: &MemberLayout| {
            it.inner
                .as_ref()
                .is_some_and(|it| it.has_too_many_dimensions)
        };
        let summary = Summary {
            size: end.and_then(|it| {
                it.next_multiple_of(natural_alignment.into())
                    .try_into()
                    .ok()
            }),
            natural_alignment,
            is_open: members.last().is_some_and(MemberLayout::is_open),
            has_too_many_dimensions: ty.parts().any(|it| it.dimensions() > MAX_DIMENSIONS)
                || members.iter().any(inner_has_too_many),
            conformity: Conformity::of(ty.id(), &members),
        };
        Layout {
            id: ty.id(),
            members,
            summary,
        }
    }

    /// A member without its size, and that size.
    fn member(
        &self,
        owner: Id,
        index: u32,
        ty: Type<'_>,
        is_kernel: bool,
    ) -> (MemberLayout, Option<u64>) {
        let (model, place) = (
            self.model,
            self.model.decorated((owner, index), Decoration::Offset),
        );
        let mut member = MemberLayout {
            index,
            offset: place.and_then(|it| Some(it.decoration.get::<Offset>()?.byte_offset)),
            offset_index: place.map(|it| it.index),
            size: None,
            overflows: false,
            arrays: Vec::new(),
            element: Element::Opaque,
            inner: None,
        };
        if ty.dimensions() > MAX_DIMENSIONS {
            return (member, None);
        }
        let element = ty.element();
        member.element = match (self.numbers(element), element.kind()) {
            (
                Some(Numbers {
                    number,
                    columns: 1,
                    rows,
                }),
                _,
            ) => Element::Vector(number, rows),
            (
                Some(Numbers {
                    number,
                    columns,
                    rows,
                }),
                _,
            ) => {
                let is_row_major = model.is_decorated((owner, index), Decoration::RowMajor);
                let (lines, length) = if is_row_major {
                    (rows, columns)
                } else {
                    (columns, rows)
                };
                let stride = model
                    .decoration::<MatrixStride>((owner, index))
                    .map(|it| it.matrix_stride);
                Element::Matrix {
                    number,
                    lines,
                    length,
                    stride,
                    is_row_major,
                }
            }
            (_, TypeKind::Pointer { .. }) => Element::Vector(
                NumberType::unsigned(model.declarations().pointer_width()),
                1,
            ),
            (_, TypeKind::Struct(_)) => Element::Struct(element.id()),
            _ => Element::Opaque,
        };
        member.inner = self.layout(element).map(|it| it.summary.into());
        member.arrays.extend(ty.arrays().map(|array| {
            Dimension {
                length: self.length(array),
                stride: model
                    .decoration::<ArrayStride>(array.id())
                    .map(|it| it.array_stride),
            }
        }));
        let mut size = if is_kernel {
            member.natural().map(|it| it.0)
        } else {
            member.element_size()
        };
        for array in member.arrays.iter_mut().rev() {
            let stride = array.stride.map(u64::from).or(size.filter(|_| is_kernel));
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
        (member, size)
    }
}
