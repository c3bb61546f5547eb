//! The bytes of a block as lines of cells, with the padding between them.

use spvlens_model::{Dimension, Element, Layout, Length, NumberType, Numbers};
use spvlens_module::InstructionIndex;

use crate::limits::{MAX_LISTED_DEPTH, MAX_MAPPED, MAX_MAPPED_ARRAY_BYTES};
use crate::{Member, Reflection};

const LINE: u64 = 16;

/// The elements that are drawn of a long array.
const SHOWN_ELEMENTS: u32 = 2;

/// Sixteen bytes of a block, or any number of such lines that one cell fills.
#[derive(Debug)]
pub struct Line {
    /// The first byte.
    pub offset: u32,
    /// What lies there in order, each with its bytes within the line.
    pub cells: Vec<(std::ops::Range<u32>, Cell)>,
}

/// What some bytes hold.
#[derive(Clone, Debug)]
pub struct Cell {
    /// What it is.
    pub kind: CellKind,
    /// What it is called: `taps[0][1].gain`.
    pub label: String,
    /// Its type, and all of its bytes.
    pub detail: String,
    /// The index of the block's member that it belongs to.
    pub member: u32,
    /// The place of its own member.
    pub index: Option<InstructionIndex>,
}

/// What a cell stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    /// A scalar, a vector, or a column or row of a matrix.
    Value,
    /// Bytes that hold nothing.
    Padding,
    /// The other elements of an array.
    Rest,
}

struct Map<'r> {
    reflection: &'r Reflection<'r>,
    lines: Vec<Line>,
    /// The first byte that has no cell yet.
    end: u64,
    /// How many more members and elements may be visited.
    steps: usize,
    /// The index of the block's member that is being drawn.
    member: u32,
}

impl Reflection<'_> {
    /// The lines from the byte at `start`, and whether they are all. What overlaps an earlier member is left out.
    pub fn map(&self, layout: &Layout, start: u32) -> (Vec<Line>, bool) {
        let mut map = Map {
            reflection: self,
            lines: Vec::new(),
            end: start.into(),
            steps: 2 * MAX_MAPPED,
            member: 0,
        };
        let is_whole = map.members(layout, 0, "", 0).is_some();
        if is_whole {
            map.pad(layout.size().unwrap_or(0).into());
        }
        (map.lines, is_whole)
    }
}

impl Map<'_> {
    fn members(&mut self, layout: &Layout, start: u64, path: &str, depth: usize) -> Option<()> {
        for (offset, member) in self.reflection.placed_members(layout) {
            if depth == 0 {
                self.member = member.index;
            }
            self.member(
                member,
                &member.arrays,
                start + u64::from(offset),
                &format!("{path}{}", member.name()),
                depth,
            )?;
        }
        Some(())
    }

    /// A member, or an element of it that is still within `arrays`.
    fn member(
        &mut self,
        member: Member<'_>,
        arrays: &[Dimension],
        at: u64,
        path: &str,
        depth: usize,
    ) -> Option<()> {
        self.steps = self
            .steps
            .checked_sub(1)
            .filter(|_| depth <= MAX_LISTED_DEPTH)?;
        let (outermost, index) = (self.member, Some(member.place()));
        let cell = |kind, label, detail| Cell {
            kind,
            label,
            detail,
            member: outermost,
            index,
        };
        let vector = |number: NumberType, rows| {
            Numbers {
                number,
                columns: 1,
                rows,
            }
            .to_string()
        };
        match (arrays, member.element) {
            (
                &[
                    Dimension {
                        length,
                        stride: Some(stride),
                    },
                    ref inner @ ..,
                ],
                _,
            ) if !matches!(length, Length::Unknown(_)) => {
                let is_short = |count: &u32| {
                    *count <= SHOWN_ELEMENTS + 1
                        || count.saturating_mul(stride) <= MAX_MAPPED_ARRAY_BYTES
                };
                let (shown, stride) = (
                    length.count().filter(is_short).unwrap_or(SHOWN_ELEMENTS),
                    u64::from(stride),
                );
                for index in 0..shown {
                    self.member(
                        member,
                        inner,
                        at + u64::from(index) * stride,
                        &format!("{path}[{index}]"),
                        depth + 1,
                    )?;
                }
                let rest = at + u64::from(shown) * stride;
                let (size, label) = match length.count() {
                    Some(count) => (
                        u64::from(count - shown) * stride,
                        format!("{path}[{shown} to {}]", count - 1),
                    ),
                    None => (
                        (rest + LINE / 2).next_multiple_of(LINE) - rest,
                        format!("{path}[{shown}] onwards"),
                    ),
                };
                self.put(
                    rest,
                    size,
                    cell(CellKind::Rest, label, format!("{stride} bytes each")),
                );
            }
            ([_, ..], _) | (_, Element::Opaque) => {}
            (_, Element::Struct(_)) => {
                self.members(member.inner()?, at, &format!("{path}."), depth + 1)?
            }
            (_, Element::Vector(number, count)) => {
                let is_pointer = member.ty.element().storage_class().is_some();
                let name = if is_pointer {
                    "pointer".to_owned()
                } else {
                    vector(number, count)
                };
                self.put(
                    at,
                    member.element_size()?,
                    cell(CellKind::Value, path.to_owned(), name),
                );
            }
            (
                _,
                Element::Matrix {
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
                    let start = at + u64::from(line) * u64::from(stride.unwrap_or(0));
                    let size = u64::from(number.bytes()) * u64::from(length);
                    self.put(
                        start,
                        size,
                        cell(CellKind::Value, label, vector(number, length)),
                    );
                }
            }
        }
        Some(())
    }

    fn pad(&mut self, end: u64) {
        if let Some(size @ 1..) = end.checked_sub(self.end) {
            let cell = Cell {
                kind: CellKind::Padding,
                label: size.to_string(),
                detail: "padding".to_owned(),
                member: self.member,
                index: None,
            };
            self.put(self.end, size, cell);
        }
    }

    fn put(&mut self, mut at: u64, size: u64, mut cell: Cell) {
        let end = at.saturating_add(size);
        if at < self.end || size == 0 || end > u32::MAX.into() {
            return;
        }
        self.pad(at);
        self.end = end;
        cell.detail += &match cell.kind {
            CellKind::Rest => format!(", from byte {at}"),
            _ => format!(", bytes {at} to {}", end - 1),
        };
        while at < end {
            let (offset, start) = ((at - at % LINE) as u32, at % LINE);
            let width = (end - at).min(LINE - start);
            let piece = (start as u32..(start + width) as u32, cell.clone());
            match self.lines.last_mut().filter(|line| line.offset == offset) {
                Some(line) => line.cells.push(piece),
                None => self.lines.push(Line {
                    offset,
                    cells: vec![piece],
                }),
            }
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
