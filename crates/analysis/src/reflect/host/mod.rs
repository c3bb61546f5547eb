//! Structs for the host that have a block's layout, with every byte of padding written out.
//!
//! This file plans them for any language. Where the natural alignment of a member cannot give its
//! offset, the struct is packed; what even that cannot express, such as an overlap, is plain bytes.

mod names;
mod write;

use std::collections::BTreeMap;
use std::rc::Rc;

use spvlens_fold::ScalarKind;
use spvlens_module::Id;

use self::names::Names;
use super::layout::{Dimension, Element, Field, Layout};
use super::spelling::{dimensions, numbers};
use super::types::{Length, Number, Shape};
use crate::limits::MAX_WRAPPERS;

struct Struct {
    name: String,
    members: Vec<Member>,
    size: u64,
    is_packed: bool,
    /// Whether it ends in a runtime array, so that its size says nothing.
    is_open: bool,
}

struct Member {
    name: String,
    ty: HostType,
    /// None for padding.
    offset: Option<u64>,
    comment: String,
}

#[derive(Clone)]
struct HostType {
    base: Base,
    /// The lengths of the arrays around it, outermost first; none for a runtime array.
    lengths: Vec<Option<u64>>,
    size: u64,
    alignment: u64,
}

#[derive(Clone)]
enum Base {
    Number(ScalarKind, u32),
    Struct(String),
}

/// What the places in which a struct is used ask of its size.
#[derive(Clone, Copy)]
struct Room {
    at_most: u64,
    /// The least stride of an array of it, which it is padded to if there is room.
    stride: Option<u64>,
}

#[derive(Default)]
struct Plan {
    structs: Vec<Struct>,
    rooms: BTreeMap<Id, Room>,
    planned: BTreeMap<Id, Option<HostType>>,
    names: Names,
    wrappers: usize,
}

/// The C and the Rust for `roots` and the structs within them, and whether that took no more than
/// [`MAX_WRAPPERS`].
pub(super) fn structs(roots: &[Rc<Layout>]) -> ([String; 2], bool) {
    let mut plan = Plan::default();
    roots.iter().for_each(|it| {
        plan.survey(
            it,
            Room {
                at_most: u64::MAX,
                stride: None,
            },
        )
    });
    roots.iter().for_each(|it| _ = plan.host_struct(it));
    let code = [write::c(&plan.structs), write::rust(&plan.structs)];
    (code, plan.wrappers <= MAX_WRAPPERS)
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
    fn number(number: Number) -> Option<Self> {
        let size = Some(number.bytes()).filter(|it| [1, 2, 4, 8].contains(it))?;
        let is_native = number
            .scalar_type()
            .is_some_and(|it| it.is_integer() || it.width() >= 32);
        let kind = if is_native {
            number.kind
        } else {
            ScalarKind::Unsigned
        };
        Some(Self {
            base: Base::Number(kind, size * 8),
            lengths: Vec::new(),
            size: size.into(),
            alignment: size.into(),
        })
    }

    fn times(mut self, count: Option<u64>) -> Self {
        self.lengths.insert(0, count);
        self.size = self.size.saturating_mul(count.unwrap_or(0));
        self
    }
}

/// Each member that has a place, with its offset and the bytes up to the next.
fn spaced(layout: &Layout) -> Vec<(u64, u64, &Field)> {
    let placed = layout.in_order();
    let next = placed
        .iter()
        .skip(1)
        .map(|it| u64::from(it.1))
        .chain([u64::MAX]);
    placed
        .iter()
        .zip(next)
        .map(|(&(_, offset, field), next)| (offset.into(), next - u64::from(offset), field))
        .collect()
}

impl Plan {
    fn survey(&mut self, layout: &Layout, room: Room) {
        if let Some(known) = self.rooms.get_mut(&layout.id) {
            *known = Room {
                at_most: known.at_most.min(room.at_most),
                stride: known.stride.into_iter().chain(room.stride).min(),
            };
            return;
        }
        self.rooms.insert(layout.id, room);
        for (offset, space, field) in spaced(layout) {
            if let Element::Struct(inner) = &field.element {
                let stride = field.arrays.last().and_then(|it| it.stride).map(u64::from);
                // The last member has no more room than its struct is sure to have.
                let is_last = space + offset == u64::MAX && room.at_most != u64::MAX;
                let space = if is_last {
                    room.at_most.saturating_sub(offset)
                } else {
                    space
                };
                self.survey(
                    inner,
                    Room {
                        at_most: stride.unwrap_or(space),
                        stride,
                    },
                );
            }
        }
    }

    /// None if it has no bytes.
    fn host_struct(&mut self, layout: &Layout) -> Option<HostType> {
        if let Some(known) = self.planned.get(&layout.id) {
            return known.clone();
        }
        let (name, mut names) = (self.names.fresh(&layout.name, "Struct"), Names::default());
        let (mut members, room) = (Vec::new(), self.rooms[&layout.id]);
        let spaced = spaced(layout);
        for (position, &(offset, space, field)) in spaced.iter().enumerate() {
            let own = names.fresh(&field.name, "member");
            // Only the last member of the outermost struct can be open.
            let may_be_open = position + 1 == spaced.len() && room.at_most == u64::MAX;
            let exact = self
                .host_type(field, &format!("{name}_{own}"))
                .filter(|it| it.size <= space && (may_be_open || !field.is_open()));
            let raw = || {
                Some(HostType::bytes(u64::from(field.size?).min(space))).filter(|it| it.size > 0)
            };
            let comment = if exact.is_some() {
                comment(field)
            } else {
                "as plain bytes".to_owned()
            };
            members.extend(exact.or_else(raw).map(|ty| Member {
                name: own,
                ty,
                offset: Some(offset),
                comment,
            }));
        }
        let size = room
            .stride
            .unwrap_or(0)
            .max(layout.size.unwrap_or(0).into())
            .min(room.at_most);
        let is_open = spaced.last().is_some_and(|it| it.2.is_open());
        let ty = self.finish(
            Struct {
                name,
                members,
                size,
                is_packed: false,
                is_open,
            },
            room.at_most,
            names,
        );
        self.planned.insert(layout.id, ty.clone());
        ty
    }

    /// Pads a struct to at least its `size`, and packs it if it would otherwise exceed `at_most`.
    fn finish(&mut self, mut it: Struct, at_most: u64, mut names: Names) -> Option<HostType> {
        let alignment = it.members.iter().map(|it| it.ty.alignment).max()?;
        let (mut end, mut pads) = (0, 0..);
        let mut padding = |size: u64| {
            (size > 0).then(|| Member {
                name: names.fresh(&format!("pad{}", pads.next().unwrap_or(0)), ""),
                ty: HostType::bytes(size),
                offset: None,
                comment: String::new(),
            })
        };
        for member in std::mem::take(&mut it.members) {
            let offset = member.offset.unwrap_or(end);
            it.is_packed |= offset % member.ty.alignment != 0;
            it.members.extend(padding(offset - end));
            end = offset
                .checked_add(member.ty.size)
                .filter(|&end| end <= u32::MAX.into())?;
            it.members.push(member);
        }
        it.size = it.size.max(end);
        it.is_packed |= it.size.next_multiple_of(alignment) > at_most;
        let alignment = if it.is_packed { 1 } else { alignment };
        it.size = it.size.next_multiple_of(alignment);
        it.members
            .extend(padding(if it.is_open { 0 } else { it.size - end }));
        let ty = HostType {
            base: Base::Struct(it.name.clone()),
            lengths: Vec::new(),
            size: it.size,
            alignment,
        };
        self.structs.push(it);
        Some(ty)
    }

    fn host_type(&mut self, field: &Field, name: &str) -> Option<HostType> {
        let vector = |number, count: u32| {
            HostType::number(number).map(|it| {
                if count == 1 {
                    it
                } else {
                    it.times(Some(count.into()))
                }
            })
        };
        let mut ty = match field.element {
            Element::Vector(number, count) => vector(number, count)?,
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
                    vector(number, padded)?,
                    Dimension {
                        length: Length::Fixed(lines),
                        stride,
                    },
                    name,
                )?
            }
            Element::Struct(ref inner) => self.host_struct(inner)?,
            Element::Opaque => return None,
        };
        for (depth, &array) in field.arrays.iter().enumerate().rev() {
            ty = self
                .array(ty, array, name)
                .filter(|_| depth == 0 || array.length != Length::Runtime)?;
        }
        Some(ty).filter(|_| field.size.is_some())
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
            let members = vec![Member {
                name: "value".to_owned(),
                ty: element,
                offset: Some(0),
                comment: String::new(),
            }];
            let name = self.names.fresh(name, "");
            element = self.finish(
                Struct {
                    name,
                    members,
                    size: stride,
                    is_packed: false,
                    is_open: false,
                },
                stride,
                Names::default(),
            )?;
        }
        Some(element.times(array.length.count().map(u64::from)))
    }
}

/// The member's type in GLSL, where the host's does not say it all. No name from the module is in it.
fn comment(field: &Field) -> String {
    let name = match (&field.ty.element().shape, &field.element) {
        (Shape::Pointer { .. }, _) => "an address".to_owned(),
        (
            &Shape::Numbers {
                number,
                columns,
                rows,
            },
            _,
        ) if rows > 1
            || number
                .scalar_type()
                .is_none_or(|it| !it.is_integer() && it.width() < 32) =>
        {
            numbers(number, columns, rows) + &dimensions(&field.ty)
        }
        _ => String::new(),
    };
    match field.element {
        Element::Matrix { is_row_major, .. } => {
            name + if is_row_major {
                ", row by row"
            } else {
                ", column by column"
            }
        }
        _ => name,
    }
}
