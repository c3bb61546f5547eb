//! From a file in any form to its module.

use std::borrow::Cow;

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_grammar::{VERSION, Version};
use spvlens_module::{
    Assembled, AssemblyOptions, Contents, MAX_MODULE_BYTES, Module, assemble_with_names,
    starts_with_instruction, stated_version,
};

use crate::copied::Cleaned;
use crate::form::{Decoded, Form, is_binary};
use crate::places::TextPlaces;
use crate::text::{decode_text, may_be_text, printable};
use crate::written::{self, Written, listing};
use crate::{foreign, gzip};

/// The code of the error for a text that has more than one module.
pub const SEVERAL_MODULES: &str = "several-modules";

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

/// Reads a module in any [`Form`], compressed or not. A file of several is for [`search`](crate::search).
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
        let is_text = may_be_text(&text) || starts_with_instruction(&text);
        let Some(decoded) = is_text.then(|| decode(&text, default_version)).flatten() else {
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
        if loaded
            .diagnostics
            .iter()
            .any(|it| it.code == SEVERAL_MODULES)
        {
            return loaded;
        }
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

/// The one module that `text` has. If it has several, what is given has no bytes, and says so.
fn decode(text: &[u8], default_version: Version) -> Option<Decoded> {
    let cleaned = Cleaned::of(text);
    let mut modules = written::modules(&cleaned, true, MAX_MODULE_BYTES as u64).into_iter();
    let mut decoded = match (modules.next()?, modules.next()) {
        (Written::Numbers(only), None) => only,
        (Written::Listing(span), None) => {
            let options = AssemblyOptions {
                version: stated_version(&cleaned.text[span.range()]).or(Some(default_version)),
                ..listing::KEEPING_IDS
            };
            listing::decode(&cleaned.text, span, options)
        }
        (_, Some(second)) => {
            let message =
                "this text holds several modules, and a second one starts here; extract them first";
            let start = second.span().start;
            let error = Diagnostic::error(SEVERAL_MODULES, message, Span::new(start, start + 1));
            Decoded {
                diagnostics: vec![error],
                ..Decoded::new(second.form(), start)
            }
        }
    };
    (decoded.diagnostics.iter_mut()).for_each(|it| cleaned.relocate(it));
    decoded.diagnostics.splice(..0, cleaned.notes.clone());
    Some(decoded)
}

/// Assembles `text` as spirv-as does, once what copying added to it is stripped.
pub fn assemble_copied(text: &[u8], options: AssemblyOptions) -> Assembled {
    let cleaned = Cleaned::of(text);
    let whole = Span::new(0, cleaned.text.len());
    let listings = cleaned.is_changed().then(|| listing::all(&cleaned));
    let span = match listings.as_deref() {
        Some(&[only]) => only,
        _ => whole,
    };
    let options = AssemblyOptions {
        version: (options.version).or_else(|| stated_version(&cleaned.text[span.range()])),
        ..options
    };
    let (mut assembled, _) = assemble_with_names(&cleaned.text[..span.end], span.start, options);
    (assembled.diagnostics.iter_mut()).for_each(|it| cleaned.relocate(it));
    assembled.diagnostics.splice(..0, cleaned.notes);
    assembled
}
