//! A file's bytes as text.

use std::borrow::Cow;

/// Drops a byte order mark, and turns UTF-16 into UTF-8. All else passes as it is, since the
/// strings of assembly may hold any bytes.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, [u8]> {
    // Every form starts with ASCII, so the place of the zeros tells UTF-16 that has no mark.
    let (units, unit): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => return rest.into(),
        [0xff, 0xfe, rest @ ..] => (rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => (rest, u16::from_be_bytes),
        [1..128, 0, 1..128, 0, ..] => (bytes, u16::from_le_bytes),
        [0, 1..128, 0, 1..128, ..] => (bytes, u16::from_be_bytes),
        _ => return bytes.into(),
    };
    let characters = char::decode_utf16(units.as_chunks().0.iter().copied().map(unit));
    String::from_iter(characters.map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER)))
        .into_bytes()
        .into()
}

/// `text` with a `?` for each byte that is not UTF-8, so that its offsets stay the same.
pub fn printable(text: &[u8]) -> String {
    let pieces = text
        .utf8_chunks()
        .flat_map(|chunk| [chunk.valid(), &"???"[..chunk.invalid().len()]]);
    pieces.collect()
}

/// Each line that is not empty, with its offset.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> + Clone {
    pieces(text, |byte| byte == b'\n' || byte == b'\r')
}

/// Each run of bytes that are no separators, with its offset.
pub(super) fn pieces(
    text: &[u8],
    is_separator: fn(u8) -> bool,
) -> impl Iterator<Item = (usize, &[u8])> + Clone {
    let with_offset =
        |next: &mut usize, piece: &'_ [u8]| std::mem::replace(next, *next + piece.len() + 1);
    let all = text
        .split(move |&byte| is_separator(byte))
        .scan(0, move |next, piece| {
            Some((with_offset(next, piece), piece))
        });
    all.filter(|(_, piece)| !piece.is_empty())
}
