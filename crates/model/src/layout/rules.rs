//! Whether a layout meets std140, std430 and the scalar rules, by "Offset and Stride Assignment" in
//! the Vulkan specification, where they are the extended, the base and the scalar alignment.

use spvlens_module::Id;

use super::{Element, Layout, MemberLayout, in_order};
use crate::NumberType;

/// A vector must not lie across a multiple of this, and std140 aligns aggregates to it.
const LINE: u64 = 16;

/// A set of rules for offsets and strides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum LayoutRule {
    Std140,
    Std430,
    Scalar,
}

/// How a struct stands to a [`LayoutRule`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Whether it meets the rule.
    pub is_satisfied: bool,
    /// Whether it does where a vector need only be aligned as its components, as from Vulkan 1.1 on.
    pub is_satisfied_relaxed: bool,
    /// Whether its offsets and strides are those that the rule assigns.
    pub is_exact: bool,
    /// The first thing that breaks the relaxed rule, or else the strict one.
    pub fault: Option<Fault>,
}

/// What is wrong with one member of a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The innermost struct that has it.
    pub owner: Id,
    /// The member's index.
    pub member: u32,
    cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Misaligned {
        offset: u32,
        alignment: u64,
    },
    MisalignedStride {
        stride: u32,
        alignment: u64,
        is_of_matrix: bool,
    },
    InPadding {
        offset: u32,
        previous: u32,
        end: u64,
    },
    Overlaps {
        offset: u32,
        previous: u32,
    },
    StrideTooSmall,
}

/// How one struct stands to each rule, wherever it is placed.
#[derive(Clone, Copy)]
pub(super) struct Conformity {
    standings: [Standing; 3],
    /// A bit for each offset, modulo 16, at which a vector in it would straddle improperly.
    straddles: u16,
    /// Where its last member ends, but for that one's padding.
    extent: u64,
    overlap: Option<Fault>,
}

#[derive(Clone, Copy)]
struct Standing {
    alignment: u64,
    fault: Option<Fault>,
    /// The same if a vector need only be aligned as its components.
    relaxed_fault: Option<Fault>,
    is_exact: bool,
}

impl LayoutRule {
    /// From the strictest.
    pub const ALL: [Self; 3] = [Self::Std140, Self::Std430, Self::Scalar];

    /// As GLSL's layout qualifier.
    pub fn name(self) -> &'static str {
        ["std140", "std430", "scalar"][self as usize]
    }
}

impl Fault {
    /// Whether a stride is wrong, and not the member's offset.
    pub fn is_of_stride(self) -> bool {
        matches!(
            self.cause,
            Cause::MisalignedStride { .. } | Cause::StrideTooSmall
        )
    }

    /// The member in whose padding this one lies, if that is what is wrong.
    pub fn padded_member(self) -> Option<u32> {
        if let Cause::InPadding { previous, .. } = self.cause {
            Some(previous)
        } else {
            None
        }
    }

    /// In words. `name` gives that of a member of `owner`.
    pub fn describe(self, name: &dyn Fn(u32) -> String) -> String {
        let how = match self.cause {
            Cause::Misaligned { offset, alignment } => {
                format!("is at {offset}, which is not a multiple of {alignment}")
            }
            Cause::MisalignedStride {
                stride,
                alignment,
                is_of_matrix,
            } => {
                let what = if is_of_matrix { "a matrix" } else { "an array" };
                format!("has {what} stride of {stride}, which is not a multiple of {alignment}")
            }
            Cause::InPadding {
                offset,
                previous,
                end,
            } => format!(
                "at {offset} lies in the padding after `{}`, which ends at {end}",
                name(previous)
            ),
            Cause::Overlaps { offset, previous } => {
                format!("at {offset} overlaps `{}`", name(previous))
            }
            Cause::StrideTooSmall => "has a stride that is smaller than its elements".to_owned(),
        };
        format!("`{}` {how}", name(self.member))
    }
}

impl Layout {
    /// None if a part of the layout is not known.
    pub fn verdict(&self, rule: LayoutRule) -> Option<Verdict> {
        let conformity = self.size().and(Some(&self.summary.conformity))?;
        let standing = conformity.standings[rule as usize];
        let straddles = rule != LayoutRule::Scalar && conformity.straddles & 1 == 1;
        Some(Verdict {
            is_satisfied: standing.fault.is_none(),
            is_satisfied_relaxed: standing.relaxed_fault.is_none() && !straddles,
            is_exact: standing.is_exact && standing.fault.is_none(),
            fault: standing.relaxed_fault.or(standing.fault),
        })
    }

    /// The first of its own members that overlaps another or itself.
    pub fn overlap(&self) -> Option<Fault> {
        self.summary.conformity.overlap
    }
}

impl MemberLayout {
    /// What its offset must be a multiple of.
    pub fn alignment(&self, rule: LayoutRule) -> u64 {
        alignment(rule, self)
    }
}

impl Conformity {
    pub(super) fn of(owner: Id, members: &[MemberLayout]) -> Self {
        let placed = in_order(members);
        let (mut straddles, mut end, mut overlap, mut previous) = (0, 0, None, 0);
        for &(offset, member) in &placed {
            let (own, is_too_close) = extent(member);
            let cause = match is_too_close {
                true => Some(Cause::StrideTooSmall),
                false => (u64::from(offset) < end).then_some(Cause::Overlaps { offset, previous }),
            };
            overlap = overlap.or(cause.map(|cause| Fault {
                owner,
                member: member.index,
                cause,
            }));
            straddles |= straddling(member).rotate_right(offset % LINE as u32);
            (end, previous) = (end.max(own.saturating_add(offset.into())), member.index);
        }
        let standings = LayoutRule::ALL.map(|rule| {
            let own = standing(rule, owner, &placed);
            Standing {
                fault: overlap.or(own.fault),
                relaxed_fault: overlap.or(own.relaxed_fault),
                ..own
            }
        });
        Self {
            standings,
            straddles,
            extent: end,
            overlap,
        }
    }
}

fn standing(rule: LayoutRule, owner: Id, placed: &[(u32, &MemberLayout)]) -> Standing {
    let mut all = Standing {
        alignment: if rule == LayoutRule::Std140 { LINE } else { 1 },
        fault: None,
        relaxed_fault: None,
        is_exact: true,
    };
    // Where the next member may start, and the member that says so.
    let (mut end, mut previous) = (0_u64, 0);
    for (position, &(offset, member)) in (0..).zip(placed) {
        let (start, alignment) = (u64::from(offset), alignment(rule, member));
        let is_vector = member.arrays.is_empty() && matches!(member.element, Element::Vector(..));
        let (stride_fault, has_exact_strides) = strides(rule, member, alignment);
        let fault = |alignment: u64| {
            let misaligned =
                (start % alignment != 0).then_some(Cause::Misaligned { offset, alignment });
            let cause = misaligned
                .or(stride_fault)
                .or((start < end).then_some(Cause::InPadding {
                    offset,
                    previous,
                    end,
                }));
            cause.map(|cause| Fault {
                owner,
                member: member.index,
                cause,
            })
        };
        let inner = member
            .inner
            .as_ref()
            .map(|it| it.conformity.standings[rule as usize]);
        let relaxed = if is_vector {
            self::alignment(LayoutRule::Scalar, member)
        } else {
            alignment
        };
        all.fault = all
            .fault
            .or(fault(alignment))
            .or(inner.and_then(|it| it.fault));
        all.relaxed_fault = all
            .relaxed_fault
            .or(fault(relaxed))
            .or(inner.and_then(|it| it.relaxed_fault));
        all.is_exact &= has_exact_strides
            && member.index == position
            && Some(start) == end.checked_next_multiple_of(alignment)
            && inner.is_none_or(|it| it.is_exact);
        all.alignment = all.alignment.max(alignment);
        let padding = if is_vector || rule == LayoutRule::Scalar {
            1
        } else {
            alignment
        };
        end = extent(member)
            .0
            .saturating_add(start)
            .checked_next_multiple_of(padding)
            .unwrap_or(u64::MAX);
        previous = member.index;
    }
    all
}

/// What is wrong with a member's strides, and whether they are the least that the rule allows.
fn strides(rule: LayoutRule, member: &MemberLayout, alignment: u64) -> (Option<Cause>, bool) {
    let (mut fault, mut is_exact) = (None, true);
    let mut check = |stride: Option<u32>, least: u64, is_of_matrix| {
        let stride = stride.unwrap_or(0);
        is_exact &= Some(stride.into()) == least.checked_next_multiple_of(alignment);
        fault = fault.or(
            (u64::from(stride) % alignment != 0).then_some(Cause::MisalignedStride {
                stride,
                alignment,
                is_of_matrix,
            }),
        );
    };
    if let Element::Matrix {
        number,
        length,
        stride,
        ..
    } = member.element
    {
        check(stride, bytes(number, length), true);
    }
    let mut size = match &member.inner {
        Some(inner) if rule == LayoutRule::Scalar => inner.conformity.extent,
        _ => member.element_size().unwrap_or(0),
    };
    for array in member.arrays.iter().rev() {
        check(array.stride, size, false);
        size = u64::from(array.stride.unwrap_or(0)) * u64::from(array.length.count().unwrap_or(0));
    }
    (fault, is_exact)
}

fn bytes(number: NumberType, count: u32) -> u64 {
    u64::from(number.bytes()) * u64::from(count)
}

fn alignment(rule: LayoutRule, member: &MemberLayout) -> u64 {
    let vector = |number, count: u32| {
        bytes(
            number,
            if rule == LayoutRule::Scalar {
                1
            } else {
                count.min(4).next_power_of_two()
            },
        )
    };
    let (own, is_aggregate) = match (member.element, &member.inner) {
        (Element::Vector(number, count), _) => (vector(number, count), !member.arrays.is_empty()),
        (Element::Matrix { number, length, .. }, _) => (vector(number, length), true),
        (_, Some(inner)) => (inner.conformity.standings[rule as usize].alignment, true),
        (_, None) => (1, false),
    };
    if rule == LayoutRule::Std140 && is_aggregate {
        own.next_multiple_of(LINE)
    } else {
        own
    }
}

/// Where a member ends but for the padding of its last element, and whether a stride is too small.
fn extent(member: &MemberLayout) -> (u64, bool) {
    let (mut end, lines) = match member.element {
        Element::Vector(number, count) => (bytes(number, count), None),
        Element::Matrix {
            number,
            lines,
            length,
            stride,
            is_row_major,
        } => {
            // spirv-val counts the whole stride of the last column, but not that of the last row.
            let padded = stride.filter(|_| !is_row_major).unwrap_or(0);
            (
                bytes(number, length).max(padded.into()),
                Some((Some(lines), stride)),
            )
        }
        _ => (
            member.inner.as_ref().map_or(0, |it| it.conformity.extent),
            None,
        ),
    };
    let mut is_too_close = false;
    let arrays = member
        .arrays
        .iter()
        .rev()
        .map(|it| (it.length.count(), it.stride));
    for (count, stride) in lines.into_iter().chain(arrays) {
        let stride = stride.map_or(end, u64::from);
        is_too_close |= stride < end;
        end = count.map_or(0, |count| {
            end.saturating_add(stride.saturating_mul(u64::from(count) - 1))
        });
    }
    (end, is_too_close)
}

/// The offsets, modulo 16, at which a member would have a vector straddle improperly.
fn straddling(member: &MemberLayout) -> u16 {
    let mut offsets = match member.element {
        Element::Vector(number, count) if member.arrays.is_empty() && count > 1 => (1..LINE)
            .filter(|offset| offset + bytes(number, count) > LINE)
            .fold(0, |all, offset| all | 1 << offset),
        _ => member
            .inner
            .as_ref()
            .map_or(0_u16, |it| it.conformity.straddles),
    };
    for array in &member.arrays {
        let count = array.length.count().unwrap_or(u32::MAX).min(LINE as u32);
        let stride = array.stride.unwrap_or(0) % LINE as u32;
        offsets = (0..count).fold(0, |all, index| all | offsets.rotate_right(index * stride));
    }
    offsets
}
