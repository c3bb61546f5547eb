//! The forms that a module comes in, told apart by their content alone.

mod array;
mod base64;
mod dump;
mod escaped;
mod text;

use std::borrow::Cow;
use std::io::Read;

use flate2::read::MultiGzDecoder;
use spvlens_diagnostic::{Diagnostic, Location, Span};
use spvlens_grammar::MAGIC;

pub(crate) use self::text::words;
pub use self::text::{decode_text, printable, text_reader, zero_byte_error};
use crate::assemble::{self, AssemblyOptions};
use crate::contents::Contents;
use crate::foreign;
use crate::id::Id;
use crate::limits::{MAX_MODULE_BYTES, MAX_QUOTED_BYTES};
use crate::module::Module;

/// How a module is written down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Its words, in either byte order.
    #[default]
    Binary,
    /// Assembly text, whose numeric ids are kept.
    Assembly,
    /// A list of 32-bit numbers, alone or as an array in source code.
    Words,
    /// A list of bytes, likewise.
    Bytes,
    /// Hex digits, with or without offsets and a column of characters.
    HexDump,
    /// Base64.
    Base64,
}

/// A file, read as a module.
#[derive(Debug, Default)]
pub struct Loaded {
    /// `None` if the file holds no module at all; a diagnostic then says what it is.
    pub module: Option<Module>,
    /// What it was taken for.
    pub form: Form,
    /// Whether it was compressed with gzip.
    pub is_gzipped: bool,
    /// The size of the module in it, in bytes.
    pub size: usize,
    /// What is wrong with the form. The module has [its own](Module::diagnostics).
    pub diagnostics: Vec<Diagnostic>,
    /// The text that their spans count in; empty if there are none.
    pub text: String,
}

/// The bytes that a text stands for, up to its first fault.
struct Decoded {
    form: Form,
    bytes: Vec<u8>,
    diagnostics: Vec<Diagnostic>,
    /// The ids that assembly has names for.
    names: Vec<(Id, String)>,
}

impl Decoded {
    fn new(form: Form) -> Self {
        Self {
            form,
            bytes: Vec::new(),
            diagnostics: Vec::new(),
            names: Vec::new(),
        }
    }

    fn failing(mut self, message: String, span: Span) -> Self {
        self.diagnostics
            .push(Diagnostic::error("bad-form", message, span));
        self
    }
}

impl Module {
    /// Reads a module in any [`Form`], compressed or not.
    pub fn load<'a>(file: impl Into<Contents<'a>>) -> Loaded {
        Self::load_with(file.into(), false)
    }

    /// The same, but the ids that assembly has names for go by those, which spirv-dis would lose.
    pub fn load_with_names<'a>(file: impl Into<Contents<'a>>) -> Loaded {
        Self::load_with(file.into(), true)
    }

    /// Whether a file that starts so is a plain binary.
    pub fn is_binary(start: &[u8]) -> bool {
        has_magic(start)
    }

    /// What [`load`](Self::load) does for such a file, without the code for other forms.
    pub fn load_binary(file: Contents<'_>) -> Loaded {
        let mut loaded = Loaded::default();
        loaded.read(file);
        loaded
    }

    fn load_with(file: Contents<'_>, keeps_names: bool) -> Loaded {
        if has_magic(&file) {
            return Self::load_binary(file);
        }
        let (mut names, mut loaded) = (Vec::new(), Loaded::default());
        let mut bytes = loaded.inflate(Cow::Borrowed(&file));
        if !has_magic(&bytes) && bytes.len() <= MAX_MODULE_BYTES {
            let text = decode_text(&bytes);
            let Some(decoded) = decode(&text) else {
                loaded.size = bytes.len();
                let is_binary = has_magic(&text);
                loaded
                    .diagnostics
                    .push(foreign::describe(if is_binary { &bytes } else { &text }));
                return loaded;
            };
            if !decoded.diagnostics.is_empty() {
                loaded.text = printable(&text);
            }
            loaded.form = decoded.form;
            names = decoded.names;
            loaded.diagnostics.extend(decoded.diagnostics);
            bytes = loaded.inflate(decoded.bytes.into());
        }
        loaded.read(Contents::from(&bytes));
        if let Some(module) = &mut loaded.module {
            module.form_error = loaded
                .diagnostics
                .iter()
                .find(|it| it.is_error())
                .map(|it| it.message.clone());
            if keeps_names {
                module.written_names = names;
            }
        }
        loaded
    }
}

impl Loaded {
    fn read(&mut self, file: Contents<'_>) {
        self.size = file.len();
        self.module = Module::read(file)
            .map_err(|error| self.diagnostics.push(error))
            .ok();
    }

    /// The module's own findings. After a fault in the form they would only be its echoes.
    pub fn module_diagnostics(&self) -> Vec<Diagnostic> {
        let is_whole = !self
            .diagnostics
            .iter()
            .any(|it| it.is_error() && it.code != "bad-gzip");
        self.module
            .as_ref()
            .filter(|_| is_whole)
            .map(Module::diagnostics)
            .unwrap_or_default()
    }

    /// The same, placed in `text` if that is the assembly that was loaded.
    pub fn module_diagnostics_in(&self, text: &str) -> Vec<Diagnostic> {
        let mut found = self.module_diagnostics();
        let is_plain = assemble::starts_with_instruction(text.as_bytes());
        let Some(module) = self
            .module
            .as_ref()
            .filter(|_| is_plain && !found.is_empty())
        else {
            return found;
        };
        let origins = assemble::origins(text.as_bytes(), 0, KEEPING_IDS);
        for diagnostic in &mut found {
            let Location::Byte(offset) = diagnostic.location else {
                continue;
            };
            let Some(&(word, span)) =
                origins[..origins.partition_point(|it| it.0 <= offset / 4)].last()
            else {
                continue;
            };
            diagnostic.location = span.into();
            // The text may have a name for the id, and shows no offsets.
            if let Some(name) = text.get(span.range()).filter(|it| it.starts_with('%')) {
                diagnostic.message =
                    diagnostic
                        .message
                        .replacen(&format!("%{}", module.words()[word]), name, 1);
            }
            let start = module
                .index_at(offset)
                .and_then(|index| module.instruction(index))
                .map_or(0, |it| it.offset());
            diagnostic.message = diagnostic
                .message
                .replacen(&format!(" at {start:#x}"), "", 1);
        }
        found
    }

    /// What gzip data holds, as far as it can be read; any other bytes as they are.
    fn inflate<'b>(&mut self, bytes: Cow<'b, [u8]>) -> Cow<'b, [u8]> {
        if !bytes.starts_with(GZIP) {
            return bytes;
        }
        self.is_gzipped = true;
        let mut content = Vec::new();
        if let Err(cause) = MultiGzDecoder::new(&*bytes)
            .take(MAX_MODULE_BYTES as u64 + 1)
            .read_to_end(&mut content)
        {
            let message = format!("the gzip data is cut short or damaged: {cause}");
            self.diagnostics.push(Diagnostic::error(
                "bad-gzip",
                message,
                Location::Byte(content.len()),
            ));
        }
        content.into()
    }
}

const KEEPING_IDS: AssemblyOptions = AssemblyOptions {
    preserve_numeric_ids: true,
    version: None,
};

const GZIP: &[u8] = b"\x1f\x8b\x08";

fn has_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

fn decode(text: &[u8]) -> Option<Decoded> {
    if assemble::starts_with_instruction(text) {
        return Some(assembly(text, 0));
    }
    // A binary file of another kind may hold anything.
    if text.iter().take(1024).any(|&byte| byte == 0) {
        return None;
    }
    // DXC's headers have the listing and then the array, which is the more exact.
    let numbers = dump::decode(text)
        .or_else(|| array::decode(text))
        .or_else(|| escaped::decode(text))
        .or_else(|| base64::decode(text));
    numbers.or_else(|| {
        let starts_listing = |line: &[u8]| {
            let mut words = words(line);
            matches!(
                [words.next(), words.next(), words.next()],
                [Some(";"), Some("SPIR-V"), None] | [Some("OpCapability"), Some(_), _]
            )
        };
        let (start, line) = text::lines(text).find(|(_, line)| starts_listing(line))?;
        let mut decoded = assembly(text, start);
        let note = Diagnostic::note(
            "text-before",
            "the text before this line was passed over",
            Span::new(start, start + line.len()),
        );
        decoded.diagnostics.insert(0, note);
        Some(decoded)
    })
}

fn assembly(text: &[u8], start: usize) -> Decoded {
    let (assembled, names) = assemble::with_names(text, start, KEEPING_IDS);
    let bytes = assembled
        .words
        .iter()
        .flat_map(|word| word.to_le_bytes())
        .collect();
    Decoded {
        form: Form::Assembly,
        bytes,
        diagnostics: assembled.diagnostics,
        names,
    }
}

/// `text` in backticks, cut short, for a message.
pub(crate) fn quoted(text: &[u8]) -> String {
    let start = text
        .split(|&it| it == b'\n' || it == b'\r')
        .next()
        .unwrap_or_default();
    let start = &start[..start.len().min(MAX_QUOTED_BYTES)];
    format!(
        "`{}{}`",
        String::from_utf8_lossy(start),
        if start.len() < text.len() { "…" } else { "" }
    )
}
