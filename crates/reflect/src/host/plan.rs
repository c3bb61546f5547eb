//! Plans the host's structs for any language. Where the natural alignment of a member cannot give its
//! offset, the struct is packed; what even that cannot express, such as an overlap, is plain bytes.

use std::collections::BTreeMap;
use std::rc::Rc;

use spvlens_fold::ScalarKind;
use spvlens_model::{Dimension, Element, Layout, Length, NumberType};
use spvlens_module::Id;

use super::names::Names;
use crate::limits::MAX_WRAPPERS;
use crate::{Member, Reflection};

pub(super) struct Struct {
    pub(super) name: Rc<str>,
    pub(super) fields: Vec<Field>,
    pub(super) size: u64,
    pub(super) is_packed: bool,
    /// Whether it ends in a runtime array, so that its size says nothing.
    pub(super) is_open: bool,
}

pub(super) struct Field {
    pub(super) name: String,
    pub(super) ty: HostType,
    /// None for padding.
    pub(super) offset: Option<u64>,
    pub(super) comment: String,
}

#[derive(Clone)]
pub(super) struct HostType {
    pub(super) base: Base,
    /// The lengths of the arrays around it, outermost first; none for a runtime array.
    pub(super) lengths: Vec<Option<u64>>,
    size: u64,
    alignment: u64,
}

#[derive(Clone)]
pub(super) enum Base {
    Number(ScalarKind, u32),
    Struct(Rc<str>),
}

/// What the places in which a struct is used ask of its size.
#[derive(Clone, Copy)]
struct Bounds {
    at_most: u64,
    /// The least stride of an array of it, which it is padded to if there is room.
    stride: Option<u64>,
}

struct Planner<'r> {
    reflection: &'r Reflection<'r>,
    emit: &'r mut dyn FnMut(&Struct),
    bounds: BTreeMap<Id, Bounds>,
    planned: BTreeMap<Id, Option<HostType>>,
    names: Names,
    wrappers: usize,
}

/// Calls `emit` with each struct after those that it holds. Gives how many arrays need one to pad their elements.
pub(super) fn structs(
    reflection: &Reflection<'_>,
    blocks: &[&Layout],
    emit: &mut dyn FnMut(&Struct),
) -> usize {
    let mut planner = Planner {
        reflection,
        emit,
        bounds: BTreeMap::new(),
        planned: BTreeMap::new(),
        names: Names::default(),
        wrappers: 0,
    };
    blocks.iter().for_each(|it| {
        planner.bound(
            it,
            Bounds {
                at_most: u64::MAX,
                stride: None,
            },
        )
    });
    blocks.iter().for_each(|it| _ = planner.host_struct(it));
    planner.wrappers
}

impl HostType {
    fn bytes(count: u64) -> Self {
        Self {
            base: Base::Number(ScalarKind::Unsigned, 8),
            lengths: vec![Some(count)],
            size: count,
            alignment: 1,
        }
    }

    /// What the host has no type for is an unsigned integer of that size.
    fn vector(number: NumberType, count: u32) -> Option<Self> {
        let size = Some(number.bytes()).filter(|it| [1, 2, 4, 8].contains(it))?;
        let kind = if is_native(number) {
            number.kind
        } else {
            ScalarKind::Unsigned
        };
        let scalar = Self {
            base: Base::Number(kind, size * 8),
            lengths: Vec::new(),
            size: size.into(),
            alignment: size.into(),
        };
        Some(if count == 1 {
            scalar
        } else {
            scalar.times(Some(count.into()))
        })
    }

    fn times(mut self, count: Option<u64>) -> Self {
        self.lengths.insert(0, count);
        self.size = self.size.saturating_mul(count.unwrap_or(0));
        self
    }
}

fn is_native(number: NumberType) -> bool {
    number
        .scalar_type()
        .is_some_and(|it| it.is_integer() || it.width() >= 32)
}

/// Each member that has a place, with its offset and the bytes up to the next; none for the last.
fn spaced<'r>(
    reflection: &'r Reflection<'r>,
    layout: &'r Layout,
) -> impl Iterator<Item = (u64, Option<u64>, Member<'r>)> {
    let mut placed = reflection.placed_members(layout).peekable();
    std::iter::from_fn(move || {
        let (offset, member) = placed.next()?;
        Some((
            offset.into(),
            placed.peek().map(|next| (next.0 - offset).into()),
            member,
        ))
    })
}

impl Planner<'_> {
    fn bound(&mut self, layout: &Layout, bounds: Bounds) {
        if let Some(known) = self.bounds.get_mut(&layout.id) {
            known.at_most = known.at_most.min(bounds.at_most);
            known.stride = known.stride.into_iter().chain(bounds.stride).min();
            return;
        }
        self.bounds.insert(layout.id, bounds);
        for (offset, space, member) in spaced(self.reflection, layout) {
            if let Some(inner) = member.inner() {
                let stride = member.arrays.last().and_then(|it| it.stride).map(u64::from);
                // The last member has no more room than its struct is sure to have.
                let at_most = stride
                    .or(space)
                    .unwrap_or(bounds.at_most.saturating_sub(offset));
                self.bound(inner, Bounds { at_most, stride });
            }
        }
    }

    /// None if it has no bytes.
    fn host_struct(&mut self, layout: &Layout) -> Option<HostType> {
        if let Some(known) = self.planned.get(&layout.id) {
            return known.clone();
        }
        let (reflection, bounds) = (self.reflection, self.bounds[&layout.id]);
        let name = self.names.fresh(&reflection.name(layout.id), "Struct");
        let (mut names, mut fields, mut is_open) = (Names::default(), Vec::new(), false);
        for (offset, space, member) in spaced(reflection, layout) {
            let own = names.fresh(&member.name(), "member");
            // A struct's name is repeated for each member, and for each dimension that needs padding.
            if !reflection
                .report
                .spend((name.len() + own.len()) * (1 + member.arrays.len()))
            {
                return None;
            }
            is_open = member.is_open();
            // Only the last member of the outermost struct can be open.
            let may_be_open = space.is_none() && bounds.at_most == u64::MAX;
            let space = space.unwrap_or(u64::MAX);
            let exact = self.host_type(member, &format!("{name}_{own}"));
            let (ty, comment) =
                match exact.filter(|it| it.size <= space && (may_be_open || !is_open)) {
                    Some(ty) => (ty, self.comment(member)),
                    None => match member.size.map(|size| u64::from(size).min(space)) {
                        Some(size @ 1..) => (HostType::bytes(size), "as plain bytes".to_owned()),
                        _ => continue,
                    },
                };
            fields.push(Field {
                name: own,
                ty,
                offset: Some(offset),
                comment,
            });
        }
        let size = bounds
            .stride
            .unwrap_or(0)
            .max(layout.size().unwrap_or(0).into())
            .min(bounds.at_most);
        let ty = self.finish(
            Struct {
                name: name.into(),
                fields,
                size,
                is_packed: false,
                is_open,
            },
            bounds.at_most,
            names,
        );
        self.planned.insert(layout.id, ty.clone());
        ty
    }

    /// Pads a struct to at least its `size`, packs it if it would otherwise exceed `at_most`, and emits it.
    fn finish(&mut self, mut it: Struct, at_most: u64, mut names: Names) -> Option<HostType> {
        let alignment = it.fields.iter().map(|it| it.ty.alignment).max()?;
        let (mut end, mut pads) = (0, 0..);
        let mut padding = |size: u64| {
            (size > 0).then(|| Field {
                name: names.fresh(&format!("pad{}", pads.next().unwrap_or(0)), ""),
                ty: HostType::bytes(size),
                offset: None,
                comment: String::new(),
            })
        };
        for field in std::mem::take(&mut it.fields) {
            let offset = field.offset.unwrap_or(end);
            it.is_packed |= offset % field.ty.alignment != 0;
            it.fields.extend(padding(offset - end));
            end = offset
                .checked_add(field.ty.size)
                .filter(|&end| end <= u32::MAX.into())?;
            it.fields.push(field);
        }
        it.size = it.size.max(end);
        it.is_packed |= it.size.next_multiple_of(alignment) > at_most;
        let alignment = if it.is_packed { 1 } else { alignment };
        it.size = it.size.next_multiple_of(alignment);
        it.fields
            .extend(padding(if it.is_open { 0 } else { it.size - end }));
        (self.emit)(&it);
        Some(HostType {
            base: Base::Struct(it.name),
            lengths: Vec::new(),
            size: it.size,
            alignment,
        })
    }

    /// `name` is for the structs that pad its elements.
    fn host_type(&mut self, member: Member<'_>, name: &str) -> Option<HostType> {
        let mut ty = match member.element {
            Element::Vector(number, count) => HostType::vector(number, count)?,
            Element::Matrix {
                number,
                lines,
                length,
                stride,
                ..
            } => {
                // A column is simply longer, as in every host's own matrices.
                let padded = stride
                    .filter(|it| it % number.bytes() == 0)
                    .map_or(length, |it| length.max(it / number.bytes()));
                self.array(
                    HostType::vector(number, padded)?,
                    Dimension {
                        length: Length::Fixed(lines),
                        stride,
                    },
                    name,
                )?
            }
            Element::Struct(_) => self.host_struct(member.inner()?)?,
            Element::Opaque => return None,
        };
        if let Base::Struct(inner) = &ty.base {
            self.reflection.report.spend(inner.len());
        }
        for (depth, &array) in member.arrays.iter().enumerate().rev() {
            ty = self
                .array(ty, array, name)
                .filter(|_| depth == 0 || array.length != Length::Runtime)?;
        }
        member.size.and(Some(ty))
    }

    /// An element that is smaller than the stride gets a struct that pads it.
    fn array(&mut self, mut element: HostType, array: Dimension, name: &str) -> Option<HostType> {
        let stride = array
            .stride
            .map(u64::from)
            .filter(|&it| it >= element.size && element.size > 0)?;
        if stride > element.size {
            self.wrappers += 1;
            if self.wrappers > MAX_WRAPPERS {
                return None;
            }
            let fields = vec![Field {
                name: "value".to_owned(),
                ty: element,
                offset: Some(0),
                comment: String::new(),
            }];
            let wrapper = Struct {
                name: self.names.fresh(name, "").into(),
                fields,
                size: stride,
                is_packed: false,
                is_open: false,
            };
            element = self.finish(wrapper, stride, Names::default())?;
        }
        Some(element.times(array.length.count().map(u64::from)))
    }

    /// The member's type in GLSL, where the host's does not say it all. No name from the module is in it.
    fn comment(&self, member: Member<'_>) -> String {
        let element = member.ty.element();
        let name = match self.reflection.constants.numbers(element) {
            Some(it) if it.rows > 1 || !is_native(it.number) => {
                it.to_string() + &self.reflection.dimensions(member.ty)
            }
            None if element.storage_class().is_some() => "an address".to_owned(),
            _ => String::new(),
        };
        match member.element {
            Element::Matrix {
                is_row_major: true, ..
            } => name + ", row by row",
            Element::Matrix { .. } => name + ", column by column",
            _ => name,
        }
    }
}
