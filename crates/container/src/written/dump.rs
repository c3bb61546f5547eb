//! Hex dumps: those of xxd, hexdump, od and debuggers, and bare hex digits.

use spvlens_diagnostic::Span;
use spvlens_module::{MAX_MODULE_BYTES, quoted};

use crate::copied::module_starts;
use crate::form::{Decoded, Form, ends_a_function, is_binary};
use crate::text::{line_start, lines, pieces};

/// The magic number lies within so much of a line, even after an address and a symbol.
const MAX_START_BYTES: usize = 160;

/// What the first line shows of all.
#[derive(Clone, Copy)]
struct Layout {
    has_offsets: bool,
    /// Whether a group of digits is one number, whose lowest byte comes last.
    is_reversed: bool,
}

/// One line.
struct Row<'t> {
    offset: &'t [u8],
    bytes: Vec<u8>,
    /// The column after its last digit.
    end: usize,
    /// What follows the digits, and its column.
    stray: Option<(usize, &'t [u8])>,
}

impl Layout {
    /// The layout in which the `start` of a line begins with the magic number, in the usual byte order if it can.
    fn of(start: &[u8]) -> Option<Self> {
        let layouts = [(true, false), (true, true), (false, false), (false, true)];
        let fitting = layouts.into_iter().map(|(has_offsets, is_reversed)| Self {
            has_offsets,
            is_reversed,
        });
        let fitting = fitting
            .map(|it| (it, it.row(start, usize::MAX)))
            .filter(|(it, row)| {
                // A list of numbers is the business of `array`, and has no digits before its first.
                let is_offset = row.offset.ends_with(b":")
                    || start.windows(2).any(|it| it == b">:")
                    || (row.offset.len() >= 4 && row.offset.iter().all(u8::is_ascii_hexdigit));
                is_binary(&row.bytes)
                    && if it.has_offsets {
                        is_offset
                    } else {
                        !start.trim_ascii().starts_with(b"0x")
                    }
            });
        fitting
            .min_by_key(|(_, row)| row.bytes[0])
            .map(|(layout, _)| layout)
    }

    /// Digits after the column `end` are characters that only look like them.
    fn row(self, line: &[u8], end: usize) -> Row<'_> {
        let mut fields = pieces(line, |byte| byte.is_ascii_whitespace() || byte == b'-').peekable();
        let offset = self
            .has_offsets
            .then(|| fields.next())
            .flatten()
            .map_or(&[][..], |(_, field)| field);
        // gdb puts a symbol after the address. Columns count from its end, since its length varies.
        let label = fields.next_if(|(_, field)| {
            self.has_offsets && field.starts_with(b"<") && field.ends_with(b">:")
        });
        let margin = label.map_or(0, |(column, field)| column + field.len());
        let mut row = Row {
            offset,
            bytes: Vec::new(),
            end: 0,
            stray: None,
        };
        for (column, field) in fields.take_while(|&(column, _)| column - margin < end) {
            let digits = field.strip_prefix(b"0x").unwrap_or(field);
            let pairs = digits.chunks(2).map(|pair| {
                number(pair, 16)
                    .filter(|_| pair.len() == 2)
                    .map(|it| it as u8)
            });
            let Some(mut group) = pairs.collect::<Option<Vec<_>>>() else {
                row.stray = Some((column, field));
                break;
            };
            if self.is_reversed {
                group.reverse();
            }
            row.bytes.extend(group);
            row.end = column + field.len() - margin;
        }
        row
    }
}

fn number(digits: &[u8], radix: u32) -> Option<u64> {
    let digits = digits.strip_suffix(b":").unwrap_or(digits);
    let text = str::from_utf8(digits.strip_prefix(b"0x").unwrap_or(digits)).ok()?;
    u64::from_str_radix(text, radix)
        .ok()
        .filter(|_| !text.starts_with('+'))
}

/// The first dump from `start` on that is a module.
pub(super) fn decode(text: &[u8], start: usize) -> Option<Decoded> {
    let (start, layout) = module_starts(&text[start..]).find_map(|at| {
        let line = line_start(text, start + at, MAX_START_BYTES).filter(|&it| it >= start)?;
        let first = &text[line..text.len().min(line + MAX_START_BYTES)];
        Some((line, Layout::of(lines(first).next()?.1)?))
    })?;
    let lines = lines(&text[start..]).map(|(at, line)| (start + at, line));
    let lines = lines.filter(|(_, line)| !line.trim_ascii().is_empty());
    let decoded = Decoded::new(Form::HexDump, start);
    Some(if layout.has_offsets {
        with_offsets(decoded, layout, lines)
    } else {
        bare(decoded, layout, lines)
    })
}

fn bare<'t>(
    mut decoded: Decoded,
    layout: Layout,
    lines: impl Iterator<Item = (usize, &'t [u8])>,
) -> Decoded {
    for (start, line) in lines {
        let row = layout.row(line, usize::MAX);
        // A log goes on after a dump.
        if row.bytes.is_empty()
            && !line.trim_ascii()[0].is_ascii_digit()
            && ends_a_function(&decoded.bytes)
        {
            break;
        }
        decoded.bytes.extend(row.bytes);
        decoded.span.end = start + line.len();
        if let Some((column, field)) = row.stray {
            let span = Span::new(start + column, start + column + field.len());
            return decoded.failing(
                format!("expected pairs of hex digits, found {}", quoted(field)),
                span,
            );
        }
    }
    decoded
}

fn with_offsets<'t>(
    mut decoded: Decoded,
    layout: Layout,
    mut lines: impl Iterator<Item = (usize, &'t [u8])>,
) -> Decoded {
    let (start, line) = lines.next().unwrap_or_default();
    let first = layout.row(line, usize::MAX);
    decoded.bytes.clone_from(&first.bytes);
    decoded.span.end = start + line.len();
    // od counts in octal unless it is told otherwise; the second line shows which.
    let (mut radix, mut is_repeated) = (None, false);
    for (start, line) in lines {
        if line.trim_ascii() == b"*" {
            is_repeated = true;
            continue;
        }
        let (row, length) = (layout.row(line, first.end), decoded.bytes.len());
        if row.offset == first.offset && is_binary(&row.bytes) {
            break;
        }
        let place = |radix| {
            usize::try_from(number(row.offset, radix)?.checked_sub(number(first.offset, radix)?)?)
                .ok()
        };
        let radix = *radix.get_or_insert_with(|| {
            [16, 8, 10]
                .into_iter()
                .find(|&it| place(it) == Some(length))
                .unwrap_or(16)
        });
        // A shell's prompt may follow the dump.
        let Some(place) = place(radix).filter(|_| row.offset.len() >= first.offset.len()) else {
            break;
        };
        if std::mem::take(&mut is_repeated) && (length..=MAX_MODULE_BYTES).contains(&place) {
            let repeated = decoded
                .bytes
                .split_off(length.saturating_sub(first.bytes.len()));
            let count = place - decoded.bytes.len();
            decoded.bytes.extend(repeated.iter().cycle().take(count));
        }
        // The last line has the size alone, and the group before it may be padded.
        if row.bytes.is_empty() && length.checked_sub(place).is_some_and(|padding| padding < 8) {
            decoded.bytes.truncate(place);
        }
        if decoded.bytes.len() != place {
            let message = format!(
                "this line starts at byte {place:#x}, but the lines before it end at {:#x}; a line is missing or has a bad digit",
                decoded.bytes.len()
            );
            return decoded.failing(message, Span::new(start, start + line.len()));
        }
        decoded.bytes.extend(row.bytes);
        decoded.span.end = start + line.len();
    }
    decoded
}
