//! Demangles the symbols in running text.

use std::io::{self, Write};

use spvlens_diagnostic::Span;

use crate::Dialect;
use crate::decode::Decoder;
use crate::lexer::is_word_byte;
use crate::symbol::PREFIX;

/// Appends `text` to `out`, with each OpenCL symbol replaced by its signature.
///
/// All else is copied byte for byte, including symbols that [`demangle`](crate::demangle) refuses
/// and bytes that are not UTF-8. A symbol never spans lines, so a stream can be filtered in pieces
/// that end at line ends.
///
/// ```
/// use spvlens_mangle::{Dialect, filter};
///
/// let mut out = Vec::new();
/// filter(b"undefined: _Z3absDv2_i, _ZN3foo3barEv", Dialect::Clang, &mut out);
/// assert_eq!(out, b"undefined: abs(int2), _ZN3foo3barEv");
/// ```
pub fn filter(text: &[u8], dialect: Dialect, out: &mut Vec<u8>) {
    let mut decoder = Decoder::new(dialect);
    for piece in text.chunk_by(|&a, &b| is_word_byte(a) == is_word_byte(b)) {
        if piece.starts_with(PREFIX.as_bytes())
            && let Ok(symbol) = str::from_utf8(piece)
            && let Ok(signature) = decoder.signature(symbol, Span::new(0, symbol.len()))
        {
            // Writing to a vector cannot fail.
            let _: io::Result<()> = write!(out, "{signature}");
        } else {
            out.extend_from_slice(piece);
        }
    }
}
