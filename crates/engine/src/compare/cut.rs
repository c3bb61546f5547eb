//! A long line, cut so that what changed in it is still shown.

use std::ops::Range;

use spvlens_protocol::compare::Piece;
use spvlens_protocol::{Style, Token};

use crate::limits::CHANGE_CONTEXT_BYTES;
use crate::token;

/// About `room` bytes of `pieces`, with an ellipsis for each run that is left out. `other` gives the line that it
/// changed from or to.
pub(super) fn cut(
    pieces: Vec<Piece>,
    room: usize,
    other: impl FnOnce() -> Vec<Piece>,
) -> Vec<Piece> {
    let length = pieces.iter().map(|it| it.token.text.len()).sum();
    if length <= room {
        return pieces;
    }
    let windows = windows(&pieces, &other(), room);
    let ellipsis = || Piece {
        token: token::styled("…", Style::Comment),
        is_changed: false,
    };
    let (mut shown, mut start) = (Vec::new(), 0);
    for piece in &pieces {
        let (text, end) = (&piece.token.text, start + piece.token.text.len());
        for window in windows.iter().filter(|it| it.start < end && it.end > start) {
            let within = |byte: usize| text.floor_char_boundary(byte.saturating_sub(start));
            let token = Token {
                text: text[within(window.start)..within(window.end)].to_owned(),
                term: piece.token.term.clone(),
                ..piece.token
            };
            shown.push(Piece { token, ..*piece });
            shown.extend((window.end <= end && window.end < length).then(ellipsis));
        }
        start = end;
    }
    shown
}

/// The bytes to show: the start of the line, and then some around each change while there is room.
fn windows(pieces: &[Piece], other: &[Piece], room: usize) -> Vec<Range<usize>> {
    let mut others = other.iter().filter(|it| it.is_changed);
    let (mut windows, mut last) = (Vec::new(), 0..2 * CHANGE_CONTEXT_BYTES);
    let (mut left, mut start) = (room, 0);
    for piece in pieces {
        let text = piece.token.text.as_bytes();
        if piece.is_changed {
            // A long string may differ only far from its start.
            let before = others.next().map_or("", |it| &it.token.text).bytes();
            let equal = text.iter().zip(before).take_while(|it| *it.0 == it.1);
            let change = start + equal.count();
            let window = change.saturating_sub(CHANGE_CONTEXT_BYTES)..change + CHANGE_CONTEXT_BYTES;
            if window.end.saturating_sub(last.end).min(window.len()) + last.len() > left {
                break;
            }
            if window.start <= last.end {
                last.end = last.end.max(window.end);
            } else {
                left -= last.len();
                windows.push(std::mem::replace(&mut last, window));
            }
        }
        start += text.len();
    }
    windows.push(last.start..last.start + left);
    windows
}
