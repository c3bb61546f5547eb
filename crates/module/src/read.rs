//! From bytes to whole instructions, and why the file ends where it does.

use spvlens_diagnostic::{Diagnostic, Location};
use spvlens_grammar::{MAGIC, Opcode};

use crate::contents::Contents;

use crate::limits::MAX_MODULE_BYTES;
use crate::module::{HEADER_WORDS, Module};

impl Module {
    /// Reads a binary module in either byte order.
    ///
    /// Anything with a whole header is a module; ask [`Module::diagnostics`] whether it is sound.
    ///
    /// # Errors
    ///
    /// If the bytes do not start with a header or are too many.
    pub fn read<'a>(file: impl Into<Contents<'a>>) -> Result<Self, Diagnostic> {
        Self::read_contents(file.into())
    }

    fn read_contents(file: Contents<'_>) -> Result<Self, Diagnostic> {
        let bytes = &*file;
        Self::check_size(bytes.len() as u64)?;
        let big_endian = bytes.starts_with(&MAGIC.to_be_bytes());
        if !big_endian && !bytes.starts_with(&MAGIC.to_le_bytes()) {
            let message = "this is not a SPIR-V binary: it does not start with the magic number";
            return Err(Diagnostic::error("not-spirv", message, Location::Byte(0)));
        }
        if bytes.len() < HEADER_WORDS * 4 {
            let message = format!(
                "the 20-byte header is cut short after {} bytes",
                bytes.len()
            );
            return Err(Diagnostic::error(
                "truncated-header",
                message,
                Location::Byte(bytes.len()),
            ));
        }

        let mut frames = Frames::of(bytes, big_endian);
        let mut ending = frames.ending(bytes);
        if let Some(offset) = ending
            .as_ref()
            .and_then(|_| newline_damage(bytes, big_endian))
        {
            frames = Frames::of(&bytes[..offset.max(HEADER_WORDS * 4)], big_endian);
            let message = "newline conversion has put a 0x0d byte before each 0x0a; \
                           write or copy the file in binary mode";
            ending = Some(Diagnostic::error(
                "newline-conversion",
                message,
                Location::Byte(offset),
            ));
        }

        let unread = bytes[frames.end * 4..].to_vec();
        let mut module = Self::index(file.into_words(frames.end, big_endian), frames.starts);
        module.big_endian = big_endian;
        module.unread = unread;
        module.framing.extend(ending);
        Ok(module)
    }

    /// Refuses a file that is too large, so that a caller need not load it first.
    ///
    /// # Errors
    ///
    /// If `bytes` is above [`MAX_MODULE_BYTES`].
    pub fn check_size(bytes: u64) -> Result<(), Diagnostic> {
        if bytes <= MAX_MODULE_BYTES as u64 {
            return Ok(());
        }
        let message = format!(
            "the file is larger than the limit of {} MiB",
            MAX_MODULE_BYTES >> 20
        );
        Err(Diagnostic::error(
            "file-too-large",
            message,
            Location::Byte(MAX_MODULE_BYTES),
        ))
    }
}

/// The instructions that can be told apart by following their word counts.
struct Frames {
    starts: Vec<u32>,
    /// The word after the last whole instruction.
    end: usize,
    /// That word, if the file has it.
    next: Option<u32>,
    /// Where the function starts that has not ended by then.
    open_function: Option<usize>,
}

impl Frames {
    fn of(bytes: &[u8], big_endian: bool) -> Self {
        let words = bytes.as_chunks().0;
        let word_at = |index: usize| {
            let word = u32::from_le_bytes(*words.get(index)?);
            Some(if big_endian { word.swap_bytes() } else { word })
        };
        // An instruction has about four words. Growing would copy, and in WebAssembly leave a hole.
        let mut starts = Vec::with_capacity(words.len() / 3);
        let (mut end, mut open_function) = (HEADER_WORDS, None);
        while let Some(word) = word_at(end) {
            let count = (word >> 16) as usize;
            if count == 0 || count > words.len() - end {
                break;
            }
            match Opcode(word as u16) {
                Opcode::Function => open_function = Some(end),
                Opcode::FunctionEnd => open_function = None,
                _ => {}
            }
            starts.push(end as u32);
            end += count;
        }
        starts.shrink_to_fit();
        Self {
            starts,
            end,
            next: word_at(end),
            open_function,
        }
    }

    /// What is wrong with the way the file ends, if anything.
    fn ending(&self, bytes: &[u8]) -> Option<Diagnostic> {
        let at = Location::Byte(self.end * 4);
        let rest = &bytes[self.end * 4..];
        let left = count_of(rest.len(), "byte");
        let is_padding = rest
            .iter()
            .all(|byte| *byte == 0 || byte.is_ascii_whitespace());

        if is_padding && self.starts.is_empty() {
            return Some(Diagnostic::error(
                "no-instructions",
                "no instructions follow the header",
                at,
            ));
        }
        if rest.is_empty() {
            let start = self.open_function? * 4;
            let message = format!(
                "the module is cut short: the function at {start:#x} has no `OpFunctionEnd`"
            );
            return Some(Diagnostic::error("truncated", message, at));
        }
        if is_padding && self.open_function.is_none() {
            let message = format!("ignored {left} of padding after the module");
            return Some(Diagnostic::warning("padding", message, at));
        }

        // A size that is no multiple of four is the mark of one particular mistake.
        let cause = if bytes.len().is_multiple_of(4) {
            ""
        } else {
            "; its size is not a multiple of 4, so a count of words may have been used as a count of bytes"
        };
        let Some(word) = self.next else {
            let message = format!("the module is cut short {left} into an instruction{cause}");
            return Some(Diagnostic::error("truncated", message, at));
        };
        let opcode = Opcode(word as u16);
        let name = opcode.entry().map_or(format!("opcode {}", opcode.0), |e| {
            format!("`{}`", e.name())
        });
        Some(match word as usize >> 16 {
            0 => {
                let message =
                    format!("{name} has a word count of 0, so the last {left} cannot be read");
                Diagnostic::error("zero-word-count", message, at)
            }
            count => {
                let needed = count_of(count * 4, "byte");
                let message = format!(
                    "the module is cut short or a word count is wrong: {name} has word count \
                     {count} ({needed}), but the file ends {left} into it{cause}"
                );
                Diagnostic::error("truncated", message, at)
            }
        })
    }
}

/// The first inserted byte, if turning each CRLF back into LF gives a module that ends cleanly.
fn newline_damage(bytes: &[u8], big_endian: bool) -> Option<usize> {
    let first = bytes
        .iter()
        .position(|&byte| byte == b'\n')?
        .checked_sub(1)?;
    let mut repaired = Vec::new();
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        match line {
            [text @ .., b'\r', b'\n'] => repaired.extend(text.iter().chain(b"\n")),
            [.., b'\n'] => return None,
            last => repaired.extend(last),
        }
    }
    let is_whole = repaired.len() >= HEADER_WORDS * 4
        && Frames::of(&repaired, big_endian)
            .ending(&repaired)
            .is_none();
    is_whole.then_some(first)
}

/// "1 byte", "2 bytes".
pub(crate) fn count_of(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
