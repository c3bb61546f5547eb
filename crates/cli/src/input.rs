//! Files, standard input and arguments as bytes, text or lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use spvlens_engine::{Contents, SizeLimit, text_reader};

use crate::failure::Failure;

pub(crate) const STANDARD_INPUT: &str = "<stdin>";

/// A file, or standard input for `-`.
pub(crate) struct Input {
    /// What to call it in a diagnostic.
    pub(crate) name: String,
    /// The size, or 0 if that is not known beforehand.
    size: u64,
    limit: SizeLimit,
    reader: Box<dyn Read>,
}

impl Input {
    pub(crate) fn open(path: &Path) -> Result<Self, Failure> {
        if path == Path::new("-") {
            return Ok(Self::standard());
        }
        let name = name_of(path);
        match File::open(path).and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((size, file)) => Ok(Self {
                name,
                size,
                limit: SizeLimit::MODULE,
                reader: Box::new(file),
            }),
            Err(source) => Err(Failure::Read { name, source }),
        }
    }

    pub(crate) fn standard() -> Self {
        Self {
            name: STANDARD_INPUT.to_owned(),
            size: 0,
            limit: SizeLimit::MODULE,
            reader: Box::new(io::stdin()),
        }
    }

    /// Sets another limit than that of a module.
    pub(crate) fn limited(self, limit: SizeLimit) -> Self {
        Self { limit, ..self }
    }

    /// The same as UTF-8, with the limit of a text.
    pub(crate) fn decoded(self) -> Self {
        Self {
            reader: Box::new(text_reader(self.reader)),
            limit: SizeLimit::TEXT,
            ..self
        }
    }

    /// All of it as text.
    pub(crate) fn text(self, limit: SizeLimit) -> Result<String, Failure> {
        Ok(String::from_utf8_lossy(&self.decoded().limited(limit).bytes()?).into_owned())
    }

    /// All of it. A file over the limit is not read, and a pipe is read only until it passes it.
    pub(crate) fn bytes(self) -> Result<Contents<'static>, Failure> {
        let Self {
            name,
            size,
            limit,
            reader,
        } = self;
        check_size(&name, limit, size)?;
        match Contents::read(&mut reader.take(limit.bytes() + 1), size as usize) {
            Ok(bytes) => check_size(&name, limit, bytes.len() as u64).map(|()| bytes),
            Err(source) => Err(Failure::Read { name, source }),
        }
    }

    /// Calls `visit` with each line and its line end, and whether the next read may have to wait.
    /// A line over the limit ends the input.
    pub(crate) fn for_each_line(
        self,
        mut visit: impl FnMut(&[u8], bool) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let Self {
            name,
            limit,
            reader,
            ..
        } = self;
        let mut reader = BufReader::with_capacity(64 << 10, text_reader(reader));
        let (mut line, mut number) = (Vec::new(), 0_u32);
        loop {
            line.clear();
            number = number.saturating_add(1);
            let length = match reader
                .by_ref()
                .take(limit.bytes() + 1)
                .read_until(b'\n', &mut line)
            {
                Ok(0) => return Ok(()),
                Ok(length) => length as u64,
                Err(source) => return Err(Failure::Read { name, source }),
            };
            if let Some(mut diagnostic) = limit.refuse(length) {
                (diagnostic.line, diagnostic.column) = (Some(number), Some(1));
                let diagnostic = diagnostic.into();
                return Err(Failure::TooLarge { name, diagnostic });
            }
            visit(&line, reader.buffer().is_empty())?;
        }
    }
}

/// A path as text. Bytes that are not UTF-8 are escaped, so that two files never get one name.
pub(crate) fn name_of(path: &Path) -> String {
    path.to_str().map_or_else(
        || {
            path.as_os_str()
                .as_encoded_bytes()
                .escape_ascii()
                .to_string()
        },
        str::to_owned,
    )
}

fn check_size(name: &str, limit: SizeLimit, size: u64) -> Result<(), Failure> {
    limit.refuse(size).map_or(Ok(()), |diagnostic| {
        Err(Failure::TooLarge {
            name: name.to_owned(),
            diagnostic: diagnostic.into(),
        })
    })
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
    Input::standard()
        .limited(SizeLimit::TEXT)
        .for_each_line(|line, may_wait| {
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
