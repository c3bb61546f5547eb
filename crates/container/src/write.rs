//! A module as an array in C.

use std::io::{self, Write};
use std::ops::Range;

const WORDS_IN_A_LINE: usize = 8;

/// Writes the words in `range`. The first range of an array also gets its declaration, and the
/// last one its closing brace.
///
/// # Errors
///
/// Only those of `out`.
pub fn write_c_array(words: &[u32], range: Range<usize>, out: &mut impl Write) -> io::Result<()> {
    let total = words.len();
    if range.start == 0 {
        writeln!(
            out,
            "#include <stdint.h>\n\nstatic const uint32_t spirv_words[{total}] = {{"
        )?;
    }
    for line in words[range.clone()].chunks(WORDS_IN_A_LINE) {
        out.write_all(b"   ")?;
        for word in line {
            write!(out, " {word:#010x},")?;
        }
        writeln!(out)?;
    }
    if range.end == total {
        writeln!(out, "}};")?;
    }
    Ok(())
}
