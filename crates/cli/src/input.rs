//! Files, standard input and arguments as bytes, text or lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use spvlens_engine::{Container, Contents, SizeLimit, has_second_header, is_binary, text_reader};
use spvlens_protocol::extract::is_module_name;

use crate::failure::Failure;

pub(crate) const STANDARD_INPUT: &str = "<stdin>";

/// The search of a larger file has a bar on a terminal.
const MAX_UNANNOUNCED_BYTES: u64 = 64 << 20;

/// What a file turns out to be.
pub(crate) enum Searched {
    /// One module or none, with the name of its array if it has one.
    Plain {
        contents: Contents<'static>,
        name: String,
    },
    Container(Container),
}

/// A file, or standard input for `-`.
pub(crate) struct Input {
    /// What to call it in a diagnostic.
    pub(crate) name: String,
    /// The size, or 0 if that is not known beforehand.
    size: u64,
    limit: SizeLimit,
    reader: Box<dyn Read>,
    /// The same, if it is a regular file. One of any size can be searched.
    file: Option<File>,
}

impl Input {
    pub(crate) fn open(path: &Path) -> Result<Self, Failure> {
        if path == Path::new("-") {
            return Ok(Self::standard());
        }
        let name = name_of(path);
        let opened = File::open(path).and_then(|file| {
            let metadata = file.metadata()?;
            Ok(Self {
                name: name.clone(),
                size: metadata.len(),
                limit: SizeLimit::MODULE,
                file: metadata.is_file().then(|| file.try_clone()).transpose()?,
                reader: Box::new(file),
            })
        });
        opened.map_err(|source| Failure::Read { name, source })
    }

    /// What a diagnostic calls the input at `path`.
    pub(crate) fn name_for(path: &Path) -> String {
        match path == Path::new("-") {
            true => STANDARD_INPUT.to_owned(),
            false => name_of(path),
        }
    }

    pub(crate) fn standard() -> Self {
        Self {
            name: STANDARD_INPUT.to_owned(),
            size: 0,
            limit: SizeLimit::MODULE,
            reader: Box::new(io::stdin()),
            file: None,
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
            ..
        } = self;
        check_size(&name, limit, size)?;
        match Contents::read(&mut reader.take(limit.bytes() + 1), size as usize) {
            Ok(bytes) => check_size(&name, limit, bytes.len() as u64).map(|()| bytes),
            Err(source) => Err(Failure::Read { name, source }),
        }
    }

    /// The modules in it. If it `may_be_anything` and has none, it is an empty container.
    pub(crate) fn search(mut self, may_be_anything: bool) -> Result<Searched, Failure> {
        let is_plain =
            |it: &Container| !(it.is_container || may_be_anything && it.modules.is_empty());
        let plain = |contents, container: Option<Container>| {
            let name = container
                .and_then(|mut it| it.modules.pop())
                .map(|it| it.name);
            Searched::Plain {
                contents,
                name: name.unwrap_or_default(),
            }
        };
        // A binary that fits in memory is read once, since it is nearly always one module.
        if let Some(mut file) = self.file.take() {
            let mut start = Vec::new();
            let peeked = (&mut file)
                .take(4)
                .read_to_end(&mut start)
                .and_then(|_| file.rewind());
            peeked.map_err(|source| self.unread(source))?;
            if !is_binary(&start) || self.size > self.limit.bytes() {
                let container = self.search_file(&file, may_be_anything);
                // Only what is named as a module is told that it is too large to be one.
                let is_searched_only =
                    self.size > self.limit.bytes() && !is_module_name(&self.name);
                if !is_plain(&container) || is_searched_only {
                    return Ok(Searched::Container(container));
                }
                file.rewind().map_err(|source| self.unread(source))?;
                return Ok(plain(self.bytes()?, Some(container)));
            }
        }
        let contents = self.bytes()?;
        if is_binary(&contents) && !has_second_header(&contents) {
            return Ok(plain(contents, None));
        }
        let container = Container::search(&mut Cursor::new(&*contents), may_be_anything);
        Ok(match is_plain(&container) {
            true => plain(contents, Some(container)),
            false => Searched::Container(container),
        })
    }

    /// The same as a list, even if all of it is one module.
    pub(crate) fn search_all(self) -> Result<Container, Failure> {
        Ok(match &self.file {
            Some(file) => self.search_file(file, false),
            None => Container::search(&mut Cursor::new(&*self.bytes()?), false),
        })
    }

    fn search_file(&self, file: &File, may_be_anything: bool) -> Container {
        // Bars of several threads would draw over each other, and a batch has one of its own.
        if self.size <= MAX_UNANNOUNCED_BYTES || rayon::current_thread_index().is_some() {
            return Container::search(&mut BufReader::new(file), may_be_anything);
        }
        let style = ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes} searched");
        let bar = ProgressBar::new(self.size)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let container =
            Container::search(&mut BufReader::new(bar.wrap_read(file)), may_be_anything);
        bar.finish_and_clear();
        container
    }

    fn unread(&self, source: io::Error) -> Failure {
        Failure::Read {
            name: self.name.clone(),
            source,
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
                return Err(Failure::BadInput { name, diagnostic });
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
        Err(Failure::BadInput {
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
