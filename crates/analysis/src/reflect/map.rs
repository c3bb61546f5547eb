//! The bytes of a block as lines of cells, with the padding between them.

use spvlens_protocol::record;
use spvlens_protocol::reflect::{CellKind, MapCell, MapLine};

use super::layout::{Dimension, Element, Field, Layout};
use super::spelling::numbers;
use super::types::{Length, Shape};
use crate::limits::{MAX_LISTED_DEPTH, MAX_MAPPED, MAX_MAPPED_ARRAY_BYTES};

const LINE: u64 = 16;

/// The elements that are drawn of a long array.
const SHOWN_ELEMENTS: u32 = 2;

struct Map {
    lines: Vec<MapLine>,
    /// The first byte that has no cell yet.
    end: u64,
    /// How many more members and elements may be visited.
    steps: usize,
    /// The index of the block's member that is being drawn.
    member: u32,
}

/// The lines from the byte at `start`, and whether they are all. What overlaps an earlier member is left out.
pub(super) fn lines(layout: &Layout, start: u32) -> (Vec<MapLine>, bool) {
    let mut map = Map {
        lines: Vec::new(),
        end: start.into(),
        steps: 2 * MAX_MAPPED,
        member: 0,
    };
    let is_whole = map.members(layout, 0, "", 0).is_some();
    if is_whole {
        map.pad(layout.size.unwrap_or(0).into());
    }
    (map.lines, is_whole)
}

impl Map {
    fn members(&mut self, layout: &Layout, start: u64, path: &str, depth: usize) -> Option<()> {
        for (index, offset, field) in layout.in_order() {
            if depth == 0 {
                self.member = index as u32;
            }
            self.field(
                field,
                &field.arrays,
                start + u64::from(offset),
                &format!("{path}{}", field.name),
                depth,
            )?;
        }
        Some(())
    }

    fn field(
        &mut self,
        field: &Field,
        arrays: &[Dimension],
        at: u64,
        path: &str,
        depth: usize,
    ) -> Option<()> {
        self.steps = self
            .steps
            .checked_sub(1)
            .filter(|_| depth <= MAX_LISTED_DEPTH)?;
        let cell = |kind, label: String, detail: String| {
            record!(MapCell {
                kind,
                label,
                detail,
                row: Some(field.row)
            })
        };
        match (arrays.split_first(), &field.element) {
            (
                Some((
                    &Dimension {
                        length,
                        stride: Some(stride),
                    },
                    inner,
                )),
                _,
            ) if length != Length::Unknown => {
                let is_short = |count: &u32| {
                    *count <= SHOWN_ELEMENTS + 1
                        || count.saturating_mul(stride) <= MAX_MAPPED_ARRAY_BYTES
                };
                let (shown, stride) = (
                    length.count().filter(is_short).unwrap_or(SHOWN_ELEMENTS),
                    u64::from(stride),
                );
                for index in 0..shown {
                    self.field(
                        field,
                        inner,
                        at + u64::from(index) * stride,
                        &format!("{path}[{index}]"),
                        depth + 1,
                    )?;
                }
                let (rest, detail) = (
                    at + u64::from(shown) * stride,
                    format!("{stride} bytes each"),
                );
                match length.count() {
                    Some(count) if count == shown => {}
                    Some(count) => self.put(
                        rest,
                        u64::from(count - shown) * stride,
                        cell(
                            CellKind::Rest,
                            format!("{path}[{shown} to {}]", count - 1),
                            detail,
                        ),
                    ),
                    None => self.put(
                        rest,
                        (rest + LINE / 2).next_multiple_of(LINE) - rest,
                        cell(CellKind::Rest, format!("{path}[{shown}] and on"), detail),
                    ),
                }
            }
            (Some(_), _) | (_, Element::Opaque) => {}
            (None, Element::Struct(inner)) => {
                self.members(inner, at, &format!("{path}."), depth + 1)?
            }
            (None, &Element::Vector(number, count)) => {
                let is_pointer = matches!(field.ty.element().shape, Shape::Pointer { .. });
                let name = if is_pointer {
                    "pointer".to_owned()
                } else {
                    numbers(number, 1, count)
                };
                self.put(
                    at,
                    field.element.size()?,
                    cell(CellKind::Value, path.to_owned(), name),
                );
            }
            (
                None,
                &Element::Matrix {
                    number,
                    lines,
                    length,
                    stride,
                    is_row_major,
                },
            ) => {
                for line in 0..lines {
                    self.steps = self.steps.checked_sub(1)?;
                    let label = if is_row_major {
                        format!("{path} row {line}")
                    } else {
                        format!("{path}[{line}]")
                    };
                    let size = u64::from(number.bytes()) * u64::from(length);
                    self.put(
                        at + u64::from(line) * u64::from(stride.unwrap_or(0)),
                        size,
                        cell(CellKind::Value, label, numbers(number, 1, length)),
                    );
                }
            }
        }
        Some(())
    }

    fn pad(&mut self, end: u64) {
        if let Some(size @ 1..) = end.checked_sub(self.end) {
            self.put(
                self.end,
                size,
                record!(MapCell {
                    kind: CellKind::Padding,
                    label: size.to_string(),
                    detail: "padding".to_owned()
                }),
            );
        }
    }

    fn put(&mut self, mut at: u64, size: u64, mut cell: MapCell) {
        let end = at.saturating_add(size);
        if at < self.end || size == 0 || end > u32::MAX.into() {
            return;
        }
        self.pad(at);
        (self.end, cell.member) = (end, self.member);
        cell.detail += &if cell.kind == CellKind::Rest {
            format!(", from byte {at}")
        } else {
            format!(", bytes {at} to {}", end - 1)
        };
        while at < end {
            let (offset, start) = ((at - at % LINE) as u32, at % LINE);
            let width = (end - at).min(LINE - start);
            if self.lines.last().is_none_or(|line| line.offset != offset) {
                self.lines.push(record!(MapLine { offset }));
            }
            (cell.start, cell.width) = (start as u32, width as u32);
            self.lines
                .last_mut()
                .into_iter()
                .for_each(|line| line.cells.push(cell.clone()));
            // One line stands for all that the cell fills, unless it is a value of ordinary size.
            let is_long = width == LINE && (cell.kind != CellKind::Value || size > 8 * LINE);
            at = if is_long {
                end - end % LINE
            } else {
                at + width
            };
        }
    }
}
