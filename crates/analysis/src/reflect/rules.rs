//! Whether a layout meets std140, std430 and the scalar rules, by "Offset and Stride Assignment" in
//! the Vulkan specification, where they are the extended, the base and the scalar alignment.

use spvlens_protocol::record;
use spvlens_protocol::reflect::LayoutRule;

use super::layout::{Element, Field, Layout, in_order};
use super::shortened;
use super::types::Number;
use crate::limits::MAX_NAME_BYTES;

/// A vector must not lie across a multiple of this, and std140 aligns aggregates to it.
const LINE: u64 = 16;

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Std140,
    Std430,
    Scalar,
}

const RULES: [(Rule, &str); 3] = [
    (Rule::Std140, "std140"),
    (Rule::Std430, "std430"),
    (Rule::Scalar, "scalar"),
];

/// How one struct stands to each rule, wherever it is placed.
pub(super) struct Conformity {
    standings: [Standing; 3],
    /// A bit for each offset, modulo 16, at which a vector in it would straddle improperly.
    straddles: u16,
    /// Where its last member ends, but for that one's padding.
    reach: u64,
    /// The row of a member that overlaps another or itself, and how.
    pub(super) overlap: Option<(u32, String)>,
}

struct Standing {
    alignment: u64,
    fault: Option<String>,
    /// The same if a vector need only be aligned as its components.
    relaxed_fault: Option<String>,
    is_exact: bool,
}

impl Layout {
    /// Nothing is said of a struct that lacks a part of its layout.
    pub(super) fn rules(&self) -> Vec<LayoutRule> {
        let all = RULES
            .iter()
            .zip(&self.conformity.standings)
            .filter(|_| self.size.is_some());
        let rule = |(&(rule, name), it): (&(Rule, &str), &Standing)| {
            let straddles = rule != Rule::Scalar && self.conformity.straddles & 1 == 1;
            record!(LayoutRule {
                name: name.to_owned(),
                is_satisfied: it.fault.is_none(),
                is_satisfied_relaxed: it.relaxed_fault.is_none() && !straddles,
                is_exact: it.is_exact && it.fault.is_none(),
                reason: it.relaxed_fault.clone().or(it.fault.clone()),
            })
        };
        all.map(rule).collect()
    }
}

impl Conformity {
    pub(super) fn of(fields: &[Field]) -> Self {
        let placed = in_order(fields);
        let (mut straddles, mut end, mut overlap, mut previous) = (0, 0, None, "");
        for &(_, offset, field) in &placed {
            let (own, too_close) = reach(field);
            if overlap.is_none() && (u64::from(offset) < end || too_close) {
                let how = if too_close {
                    "has a stride that is less than what it must step over".to_owned()
                } else {
                    format!("at {offset} overlaps `{}`", quoted(previous))
                };
                overlap = Some((field.row, format!("`{}` {how}", quoted(&field.name))));
            }
            straddles |= straddling(field).rotate_right(offset % LINE as u32);
            (end, previous) = (end.max(own.saturating_add(offset.into())), &field.name);
        }
        let mut standings = RULES.map(|(rule, _)| standing(rule, &placed));
        if let Some((_, message)) = &overlap {
            for standing in &mut standings {
                (standing.fault, standing.relaxed_fault) =
                    (Some(message.clone()), Some(message.clone()));
            }
        }
        Self {
            standings,
            straddles,
            reach: end,
            overlap,
        }
    }
}

fn standing(rule: Rule, placed: &[(usize, u32, &Field)]) -> Standing {
    let mut all = Standing {
        alignment: if rule == Rule::Std140 { LINE } else { 1 },
        fault: None,
        relaxed_fault: None,
        is_exact: true,
    };
    // Where the next member may start, and the member that says so.
    let (mut free, mut previous) = (0_u64, String::new());
    for (position, &(index, offset, field)) in placed.iter().enumerate() {
        let (name, offset, alignment) = (
            quoted(&field.name),
            u64::from(offset),
            alignment(rule, field),
        );
        let is_vector = field.arrays.is_empty() && matches!(field.element, Element::Vector(..));
        let misplaced = |alignment: u64| {
            (offset % alignment != 0)
                .then(|| format!("`{name}` is at {offset}, which is no multiple of {alignment}"))
        };
        let (strides, mut is_exact) = strides(rule, field, alignment);
        let common = strides.or_else(|| (offset < free).then(|| format!("`{name}` at {offset} lies in the padding after `{previous}`, which ends at {free}")));
        let inner = if let Element::Struct(inner) = &field.element {
            Some(&inner.conformity.standings[rule as usize])
        } else {
            None
        };
        // The innermost member is named, since a whole path could be very long.
        all.fault = all
            .fault
            .or(misplaced(alignment))
            .or(common.clone())
            .or(inner.and_then(|it| it.fault.clone()));
        let relaxed = if is_vector {
            self::alignment(Rule::Scalar, field)
        } else {
            alignment
        };
        all.relaxed_fault = all
            .relaxed_fault
            .or(misplaced(relaxed))
            .or(common)
            .or(inner.and_then(|it| it.relaxed_fault.clone()));
        is_exact &= index == position
            && Some(offset) == free.checked_next_multiple_of(alignment)
            && inner.is_none_or(|it| it.is_exact);
        all.is_exact &= is_exact;
        all.alignment = all.alignment.max(alignment);
        let padding = if is_vector || rule == Rule::Scalar {
            1
        } else {
            alignment
        };
        free = reach(field)
            .0
            .saturating_add(offset)
            .checked_next_multiple_of(padding)
            .unwrap_or(u64::MAX);
        previous = name;
    }
    all
}

/// What is wrong with a member's strides, and whether they are the least that the rule allows.
fn strides(rule: Rule, field: &Field, alignment: u64) -> (Option<String>, bool) {
    let (mut fault, mut is_exact) = (None, true);
    let mut check = |stride: Option<u32>, least: u64, what: &str| {
        let stride = u64::from(stride.unwrap_or(0));
        is_exact &= Some(stride) == least.checked_next_multiple_of(alignment);
        if fault.is_none() && stride % alignment != 0 {
            fault = Some(format!(
                "`{}` has {what} stride of {stride}, which is no multiple of {alignment}",
                quoted(&field.name)
            ));
        }
    };
    if let Element::Matrix {
        number,
        length,
        stride,
        ..
    } = field.element
    {
        check(stride, bytes(number, length), "a matrix");
    }
    let mut size = match &field.element {
        Element::Struct(inner) if rule == Rule::Scalar => inner.conformity.reach,
        element => element.size().unwrap_or(0),
    };
    for array in field.arrays.iter().rev() {
        check(array.stride, size, "an array");
        size = u64::from(array.stride.unwrap_or(0)) * u64::from(array.length.count().unwrap_or(0));
    }
    (fault, is_exact)
}

/// A name for a message, which every struct around its own repeats.
fn quoted(name: &str) -> String {
    shortened(name.bytes(), MAX_NAME_BYTES)
}

fn bytes(number: Number, count: u32) -> u64 {
    u64::from(number.bytes()) * u64::from(count)
}

fn alignment(rule: Rule, field: &Field) -> u64 {
    let vector = |number, count: u32| {
        bytes(
            number,
            if rule == Rule::Scalar {
                1
            } else {
                count.min(4).next_power_of_two()
            },
        )
    };
    let (own, is_aggregate) = match field.element {
        Element::Vector(number, count) => (vector(number, count), !field.arrays.is_empty()),
        Element::Matrix { number, length, .. } => (vector(number, length), true),
        Element::Struct(ref inner) => (inner.conformity.standings[rule as usize].alignment, true),
        Element::Opaque => (1, false),
    };
    if rule == Rule::Std140 && is_aggregate {
        own.next_multiple_of(LINE)
    } else {
        own
    }
}

/// Where a member ends but for the padding of its last element, and whether a stride is too small.
fn reach(field: &Field) -> (u64, bool) {
    let (mut end, mut too_close) = (0, false);
    let mut steps = Vec::from_iter(field.arrays.iter().map(|it| (it.length.count(), it.stride)));
    match field.element {
        Element::Vector(number, count) => end = bytes(number, count),
        Element::Matrix {
            number,
            lines,
            length,
            stride,
            is_row_major,
        } => {
            // spirv-val counts the whole stride of the last column, but not that of the last row.
            let padded = stride.filter(|_| !is_row_major).unwrap_or(0);
            end = bytes(number, length).max(padded.into());
            steps.push((Some(lines), stride));
        }
        Element::Struct(ref inner) => end = inner.conformity.reach,
        Element::Opaque => {}
    }
    for (count, stride) in steps.into_iter().rev() {
        let stride = stride.map_or(end, u64::from);
        too_close |= stride < end;
        end = count.map_or(0, |count| {
            end.saturating_add(stride.saturating_mul(u64::from(count) - 1))
        });
    }
    (end, too_close)
}

/// The offsets, modulo 16, at which a member would have a vector straddle improperly.
fn straddling(field: &Field) -> u16 {
    let mut offsets = match field.element {
        Element::Vector(number, count) if field.arrays.is_empty() && count > 1 => (1..LINE)
            .filter(|offset| offset + bytes(number, count) > LINE)
            .fold(0, |all, offset| all | 1 << offset),
        Element::Struct(ref inner) => inner.conformity.straddles,
        _ => 0_u16,
    };
    for array in &field.arrays {
        let (count, stride) = (
            array.length.count().unwrap_or(u32::MAX).min(LINE as u32),
            array.stride.unwrap_or(0) % LINE as u32,
        );
        offsets = (0..count).fold(0, |all, index| all | offsets.rotate_right(index * stride));
    }
    offsets
}
