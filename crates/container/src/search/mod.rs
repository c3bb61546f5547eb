//! All modules in any file: in its text, at any offset of its bytes, and in what it packs.

mod allowance;
mod archives;
mod extent;
mod findings;
mod names;
mod place;
mod scan;
mod symbols;
mod texts;

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use spvlens_diagnostic::{Diagnostic, Severity};
use spvlens_module::MAX_MODULE_BYTES;

use self::allowance::Allowance;
use self::place::Place;
use self::scan::Sighting;
use crate::foreign::{self, SMOL_V_KIND, STATIC_ARCHIVE, is_zip};
use crate::form::is_binary;
use crate::gzip;
use crate::limits::{MAX_NESTING, max_unpacked_bytes};
use crate::text::{decode_text, may_be_text};

/// So much of a file shows its kind.
const START_BYTES: u64 = 1024;

/// A file that can be read at any place.
pub trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

/// What [`search`] found.
#[derive(Debug, Default)]
pub struct Found {
    /// In the order of the file.
    pub modules: Vec<FoundModule>,
    /// False if [`load`](crate::load) is the way to read the file: all of it is one module, or it has
    /// none and is no archive or program.
    pub is_container: bool,
    /// What could not be searched, and why. There is an error if there is no module.
    pub diagnostics: Vec<Diagnostic>,
}

/// A module within a file.
#[derive(Debug)]
pub struct FoundModule {
    /// The members that lead to it and then its array, its symbol, its offset or its line, with `/`
    /// between them. No other has this name. It is empty if the module is all of the file.
    pub name: String,
    /// The same with a count in the place of an offset or a line, which the next build would change.
    pub stable_name: String,
    is_named_by_place: bool,
    /// Where it starts in the file, or in the innermost member that is compressed.
    pub offset: u64,
    /// A file that [`load`](crate::load) reads as this module, with any damage that it has.
    pub file: Vec<u8>,
}

impl FoundModule {
    /// Its stable name is given once all are known.
    fn new(name: String, is_named_by_place: bool, offset: u64, file: Vec<u8>) -> Self {
        Self {
            name,
            stable_name: String::new(),
            is_named_by_place,
            offset,
            file,
        }
    }
}

/// What a search takes for granted.
#[derive(Clone, Copy, Debug)]
pub struct SearchOptions {
    /// A member of such a name is taken for a module, whatever it holds.
    pub is_module_name: fn(&str) -> bool,
    /// Nobody has put the file forward as a module, so having none is no error.
    pub may_be_anything: bool,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            is_module_name: |_| false,
            may_be_anything: false,
        }
    }
}

/// Finds every module in `file`.
///
/// ```
/// use std::io::Cursor;
///
/// let header = "uint32_t a[] = { 0x07230203, 0x00010000, 0, 1, 0, 0x00020011, 1 };
///               uint32_t b[] = { 0x07230203, 0x00010000, 0, 1, 0, 0x00020011, 6 };";
/// let found = spvlens_container::search(&mut Cursor::new(header), Default::default());
/// assert_eq!(found.modules[1].name, "b");
/// ```
pub fn search(file: &mut dyn Seekable, options: SearchOptions) -> Found {
    let size = file.seek(SeekFrom::End(0)).unwrap_or(0);
    let mut search = Search {
        options,
        allowance: Allowance::new(max_unpacked_bytes(size)),
        modules: Vec::new(),
        found_bytes: 0,
        faulty_texts: 0,
        is_container: false,
        is_past_limit: false,
        start: Vec::new(),
        diagnostics: Vec::new(),
        unlisted: Vec::new(),
    };
    let place = Place::default();
    let searched = (file.rewind()).and_then(|()| search.visit(&place, Input::Seekable(file)));
    search.conclude(&place, searched);
    search.finish(size)
}

/// Whether a module starts anywhere in `binary` but at its start.
pub fn has_second_header(binary: &[u8]) -> bool {
    !scan::headers(binary.get(1..).unwrap_or_default()).is_empty()
}

enum Input<'r> {
    Seekable(&'r mut dyn Seekable),
    Stream(&'r mut dyn Read),
}

struct Search {
    options: SearchOptions,
    allowance: Allowance,
    modules: Vec<FoundModule>,
    found_bytes: u64,
    /// How many of the modules are numbers with a fault.
    faulty_texts: usize,
    is_container: bool,
    is_past_limit: bool,
    /// The start of the file, or of what it unpacks to, which says what it is if it has no module.
    start: Vec<u8>,
    diagnostics: Vec<Diagnostic>,
    /// The severity of each finding past those that are listed.
    unlisted: Vec<Severity>,
}

impl Search {
    /// Searches a file in the way that its start calls for.
    fn visit(&mut self, place: &Place, input: Input<'_>) -> io::Result<()> {
        if place.depth > MAX_NESTING {
            let title = place.title();
            self.stop(
                place,
                format!("{title} is nested in more than {MAX_NESTING} archives"),
            );
            return Ok(());
        }
        let (mut start, mut chained) = (Vec::new(), None);
        let mut input = match input {
            Input::Seekable(file) => {
                (&mut *file).take(START_BYTES).read_to_end(&mut start)?;
                file.rewind()?;
                Input::Seekable(file)
            }
            Input::Stream(stream) => {
                (&mut *stream).take(START_BYTES).read_to_end(&mut start)?;
                Input::Stream(chained.insert(start.as_slice().chain(stream)))
            }
        };
        if place.path.is_empty() {
            self.start.clone_from(&start);
        }
        let is_tar = start.get(257..262) == Some(b"ustar") && !is_binary(&start);
        let is_archive = is_zip(&start) || start.starts_with(STATIC_ARCHIVE);
        if start.starts_with(gzip::SIGNATURE) {
            let mut content = self.allowance.meter(gzip::Unpacker::new(input.stream()));
            self.visit(&place.unpacked(), Input::Stream(&mut content))
        } else if is_tar {
            self.is_container = true;
            self.tar(place, input.stream())
        } else if is_archive || symbols::is_object(&start) {
            self.is_container |= is_archive || start.starts_with(b"\x7fELF");
            match input {
                Input::Seekable(file) => self.visit_seekable(place, &start, file),
                Input::Stream(stream) => self.held(place, stream, &mut |search, bytes| {
                    search.visit_seekable(place, &start, &mut Cursor::new(bytes))
                }),
            }
        } else if let Some(kind) = foreign::closed_kind(&start).filter(|_| !self.is_meant(place)) {
            self.pass_over(place, &format!("it is {kind}"));
            Ok(())
        } else if is_text(&start) {
            self.held(place, input.stream(), &mut |search, bytes| {
                // A binary may start with text.
                match scan::headers(bytes).is_empty() {
                    true => search.text(place, bytes),
                    false => search.binary(place, &mut &*bytes),
                }
            })
        } else {
            self.binary(place, input.stream())
        }
    }

    fn visit_seekable(
        &mut self,
        place: &Place,
        start: &[u8],
        file: &mut dyn Seekable,
    ) -> io::Result<()> {
        if is_zip(start) {
            return self.zip(place, file);
        } else if start.starts_with(STATIC_ARCHIVE) {
            return self.static_archive(place, file);
        }
        let first = self.modules.len();
        let scanned = self.binary(place, file);
        let found = &mut self.modules[first..];
        if !found.is_empty() {
            let offsets = Vec::from_iter(found.iter().map(|it| it.offset - place.offset));
            let names = symbols::names_at(file, &offsets);
            for (module, offset) in found.iter_mut().zip(offsets) {
                if let Some(name) = names.get(&offset) {
                    (module.name, module.is_named_by_place) = (place.path_of(name), false);
                }
            }
        }
        scanned
    }

    /// Gives `work` all of a stream, or as much as could be read. One that is too large to hold is
    /// scanned for binaries alone.
    fn held(
        &mut self,
        place: &Place,
        stream: &mut dyn Read,
        work: &mut dyn FnMut(&mut Self, &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut bytes = Vec::new();
        let read = (&mut *stream)
            .take(MAX_MODULE_BYTES as u64 + 1)
            .read_to_end(&mut bytes);
        if bytes.len() > MAX_MODULE_BYTES {
            let why = format!(
                "it is larger than {} MiB, so it was scanned only for binary modules",
                MAX_MODULE_BYTES >> 20
            );
            self.report_at(
                place,
                Severity::Warning,
                "not-searched",
                format!("{} was not searched in full: {why}", place.title()),
            );
            return self.binary(place, &mut bytes.as_slice().chain(stream));
        }
        let worked = if self.is_stopped() {
            Ok(())
        } else {
            work(self, &bytes)
        };
        read.and(worked)
    }

    /// Searches a member of an archive. Its damage does not end the search of the others.
    fn member(&mut self, place: &Place, stream: &mut dyn Read) {
        let mut stream = self.allowance.meter(stream);
        if place.path.is_empty() || !self.is_meant(place) {
            let searched = self.visit(place, Input::Stream(&mut stream));
            return self.conclude(place, searched);
        }
        // It is judged as it would be outside the archive: whole, unless it has several modules.
        let searched = self.held(place, &mut stream, &mut |search, bytes| {
            let (first, found_bytes) = (search.modules.len(), search.found_bytes);
            let visited = search.visit(place, Input::Seekable(&mut Cursor::new(bytes)));
            let is_whole = match &search.modules[first..] {
                [] => true,
                [only] => only.name == place.path,
                _ => false,
            };
            if !is_whole || search.is_stopped() {
                return visited;
            }
            search.modules.truncate(first);
            search.found_bytes = found_bytes;
            search.add(FoundModule::new(
                place.path.clone(),
                false,
                place.offset,
                bytes.to_vec(),
            ));
            Ok(())
        });
        self.conclude(place, searched);
    }

    fn binary(&mut self, place: &Place, stream: &mut dyn Read) -> io::Result<()> {
        let (first, mut smol_v) = (self.modules.len(), (0, 0));
        let scanned = scan::scan(stream, &mut |sighting| {
            match sighting {
                Sighting::Module(offset, bytes) => {
                    let name = place.path_of(&format!("{offset:#x}"));
                    self.add(FoundModule::new(
                        name,
                        true,
                        place.offset + offset,
                        bytes.to_vec(),
                    ));
                }
                Sighting::TooLarge(offset) => {
                    let (title, limit) = (place.title(), MAX_MODULE_BYTES >> 20);
                    self.stop(
                        place,
                        format!("the module at {offset:#x} in {title} is larger than {limit} MiB"),
                    );
                }
                Sighting::SmolV(offset) => {
                    smol_v = (smol_v.0 + 1, if smol_v.0 == 0 { offset } else { smol_v.1 })
                }
            }
            !self.is_stopped()
        });
        if let [only] = &mut self.modules[first..]
            && only.offset == place.offset
        {
            (only.name, only.is_named_by_place) = (place.path.clone(), false);
        }
        match smol_v {
            (0, _) => {}
            (1, 0) if self.is_meant(place) => {}
            (count, offset) => {
                let (title, plural) = (place.title(), if count == 1 { "" } else { "s" });
                let message = format!(
                    "{title} has {count} module{plural}, starting at {offset:#x}, in {SMOL_V_KIND}"
                );
                self.is_container = true;
                self.report_at(place, Severity::Warning, "smol-v", message);
            }
        }
        scanned
    }

    /// Whether a file was put forward as a module, by being the searched one or by its name.
    fn is_meant(&self, place: &Place) -> bool {
        match &*place.path {
            "" => !self.options.may_be_anything,
            path => (self.options.is_module_name)(path),
        }
    }
}

impl Input<'_> {
    fn stream(&mut self) -> &mut dyn Read {
        match self {
            Self::Seekable(file) => file,
            Self::Stream(stream) => stream,
        }
    }
}

/// Compressed data has no zero byte in its first kilobyte now and then, but it has other controls.
fn is_text(start: &[u8]) -> bool {
    let text = decode_text(start);
    let is_odd = |it: &&u8| it.is_ascii_control() && !it.is_ascii_whitespace() && **it != 0x1b;
    may_be_text(&text) && text.iter().filter(is_odd).count() <= text.len() / 32
}
