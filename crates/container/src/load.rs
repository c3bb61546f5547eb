//! From a file in any form to its module.

use std::borrow::Cow;

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_grammar::{VERSION, Version};
use spvlens_module::{
    AssemblyOptions, Contents, MAX_MODULE_BYTES, Module, assemble_with_names,
    starts_with_instruction, stated_version,
};

use crate::form::{Decoded, Form, is_binary};
use crate::places::TextPlaces;
use crate::text::{self, decode_text, printable, words};
use crate::{array, base64, dump, escaped, foreign, gzip};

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

/// Reads a module in any [`Form`], compressed or not.
pub fn load<'a>(file: impl Into<Contents<'a>>) -> Loaded {
    load_any(file.into(), false, VERSION)
}

/// Like [`load`], but ids keep the names that assembly gives them, which spirv-dis would lose.
pub fn load_with_names<'a>(file: impl Into<Contents<'a>>) -> Loaded {
    load_with_version(file, VERSION)
}

/// Like [`load_with_names`], where assembly that states no version has `default_version`.
pub fn load_with_version<'a>(file: impl Into<Contents<'a>>, default_version: Version) -> Loaded {
    load_any(file.into(), true, default_version)
}

/// Like [`load`] for a file that [`is_binary`]. It links none of the code for the other forms.
pub fn load_binary(file: Contents<'_>) -> Loaded {
    let mut loaded = Loaded::default();
    loaded.read(file);
    loaded
}

fn load_any(file: Contents<'_>, keeps_names: bool, default_version: Version) -> Loaded {
    if is_binary(&file) {
        return load_binary(file);
    }
    let (mut names, mut loaded) = (Vec::new(), Loaded::default());
    let is_unrecognized = |bytes: &[u8]| !is_binary(bytes) && bytes.len() <= MAX_MODULE_BYTES;
    let mut bytes = loaded.inflate(Cow::Borrowed(&file));
    if is_unrecognized(&bytes) {
        let text = decode_text(&bytes);
        let Some(decoded) = decode(&text, default_version) else {
            loaded.size = bytes.len();
            let shown = if is_binary(&text) { &*bytes } else { &text };
            loaded.diagnostics.push(foreign::describe(shown));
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
    if is_unrecognized(&bytes) {
        loaded.size = bytes.len();
        loaded.diagnostics.push(foreign::describe(&bytes));
        return loaded;
    }
    loaded.read(Contents::from(&bytes));
    if let Some(module) = &mut loaded.module {
        if let Some(error) = loaded.diagnostics.iter().find(|it| it.is_error()) {
            module.set_form_error(error.message.clone());
        }
        if keeps_names {
            module.set_written_names(names);
        }
    }
    loaded
}

impl Loaded {
    fn read(&mut self, file: Contents<'_>) {
        self.size = file.len();
        self.module = Module::read(file)
            .map_err(|error| self.diagnostics.push(error))
            .ok();
    }

    /// The module's own diagnostics. There are none after an error in the form, which would cause them.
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

    /// The module's own diagnostics, placed in `text` if that is the assembly that was loaded.
    pub fn module_diagnostics_in(&self, text: &str) -> Vec<Diagnostic> {
        let mut found = self.module_diagnostics();
        if let Some(module) = self.module.as_ref().filter(|_| !found.is_empty())
            && let Some(places) = TextPlaces::of(text)
        {
            found.iter_mut().for_each(|it| places.relocate(module, it));
        }
        found
    }

    fn inflate<'b>(&mut self, bytes: Cow<'b, [u8]>) -> Cow<'b, [u8]> {
        let Some((content, error)) = gzip::decompress(&bytes) else {
            return bytes;
        };
        self.is_gzipped = true;
        self.diagnostics.extend(error);
        content.into()
    }
}

pub(crate) const KEEPING_IDS: AssemblyOptions = AssemblyOptions {
    preserve_numeric_ids: true,
    version: None,
};

fn decode(text: &[u8], default_version: Version) -> Option<Decoded> {
    if starts_with_instruction(text) {
        return Some(assembly(text, 0, default_version));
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
        let mut decoded = assembly(text, start, default_version);
        let note = Diagnostic::note(
            "text-before",
            "the text before this line was passed over",
            Span::new(start, start + line.len()),
        );
        decoded.diagnostics.insert(0, note);
        Some(decoded)
    })
}

fn assembly(text: &[u8], start: usize, default_version: Version) -> Decoded {
    let options = AssemblyOptions {
        version: stated_version(&text[start..]).or(Some(default_version)),
        ..KEEPING_IDS
    };
    let (assembled, names) = assemble_with_names(text, start, options);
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
