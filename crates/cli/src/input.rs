//! Files, standard input and arguments as bytes, text or lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use spvlens_engine::{Contents, MAX_FILE_BYTES};

use crate::Failure;

pub(crate) const STANDARD_INPUT: &str = "<stdin>";

/// A file, or standard input for `-`.
pub(crate) struct Input {
    /// What to call it in a diagnostic.
    pub(crate) name: String,
    /// The size, or 0 if that is not known beforehand.
    pub(crate) size: u64,
    reader: Box<dyn Read>,
}

impl Input {
    pub(crate) fn open(path: &Path) -> Result<Self, Failure> {
        if path == Path::new("-") {
            return Ok(Self::standard());
        }
        let name = path.display().to_string();
        match File::open(path).and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((size, file)) => Ok(Self {
                name,
                size,
                reader: Box::new(file),
            }),
            Err(source) => Err(Failure::Read { name, source }),
        }
    }

    pub(crate) fn standard() -> Self {
        Self {
            name: STANDARD_INPUT.to_owned(),
            size: 0,
            reader: Box::new(io::stdin()),
        }
    }

    /// Drops a byte order mark, and turns UTF-16 that has one into UTF-8. All else passes as it is.
    pub(crate) fn decoded(self) -> Self {
        let decoder = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(self.reader);
        Self {
            reader: Box::new(decoder),
            ..self
        }
    }

    /// All of it, or just enough for the engine to refuse it as too large.
    pub(crate) fn bytes(self) -> Result<Contents<'static>, Failure> {
        let expected = self.size.min(MAX_FILE_BYTES) as usize;
        Contents::read(&mut self.reader.take(MAX_FILE_BYTES + 1), expected).map_err(|source| {
            Failure::Read {
                name: self.name,
                source,
            }
        })
    }

    /// Calls `visit` with each line and its line end, and whether the next read may have to wait.
    pub(crate) fn for_each_line(
        self,
        mut visit: impl FnMut(&[u8], bool) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut reader = BufReader::with_capacity(64 << 10, self.decoded().reader);
        let mut line = Vec::new();
        loop {
            line.clear();
            match reader
                .by_ref()
                .take(MAX_FILE_BYTES)
                .read_until(b'\n', &mut line)
            {
                Ok(0) => return Ok(()),
                Ok(_) => visit(&line, reader.buffer().is_empty())?,
                Err(source) => {
                    return Err(Failure::Read {
                        name: STANDARD_INPUT.to_owned(),
                        source,
                    });
                }
            }
        }
    }
}

/// A text that the engine is asked about, and where it came from.
pub(crate) struct Source<'a> {
    pub(crate) name: &'a str,
    /// How many lines came before it there.
    pub(crate) lines_before: u32,
    pub(crate) text: &'a str,
}

impl<'a> Source<'a> {
    pub(crate) fn whole(name: &'a str, text: &'a str) -> Self {
        Self {
            name,
            lines_before: 0,
            text,
        }
    }
}

/// Whether a list of arguments asks for standard input instead.
pub(crate) fn means_standard_input(arguments: &[String]) -> bool {
    arguments.is_empty() || arguments == ["-"]
}

/// Calls `visit` with each argument, or else with each line of standard input.
///
/// `out` is flushed before waiting, so that the command can be used as a co-process.
pub(crate) fn for_each_text(
    arguments: &[String],
    out: &mut dyn io::Write,
    mut visit: impl FnMut(&Source<'_>, &mut dyn io::Write) -> Result<(), Failure>,
) -> Result<(), Failure> {
    if !means_standard_input(arguments) {
        return (1..).zip(arguments).try_for_each(|(number, text)| {
            visit(&Source::whole(&format!("<argument {number}>"), text), out)
        });
    }
    let mut lines_before = 0;
    Input::standard().for_each_line(|line, may_wait| {
        let text = String::from_utf8_lossy(line);
        // A lone CR ends a line too.
        for text in text.trim_end_matches(['\r', '\n']).split('\r') {
            visit(
                &Source {
                    name: STANDARD_INPUT,
                    lines_before,
                    text,
                },
                out,
            )?;
            lines_before = lines_before.saturating_add(1);
        }
        if may_wait {
            out.flush()?;
        }
        Ok(())
    })
}
