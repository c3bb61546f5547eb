//! The modules within a file of any kind.

use std::borrow::Cow;

use spvlens_container::{FoundModule, Loaded, SearchOptions, Seekable, is_binary, load, search};
use spvlens_grammar::{Kind, Opcode};
use spvlens_module::Module;
use spvlens_protocol::Diagnostic;
use spvlens_protocol::extract::{Extract, Extracted, ExtractedModule, is_module_name};

/// What the search of a file found, before any module has been read.
#[derive(Debug)]
pub struct Container {
    /// In the order of the file.
    pub modules: Vec<FoundModule>,
    /// As [`Extracted::is_container`].
    pub is_container: bool,
    /// What could not be searched, and why.
    pub diagnostics: Vec<Diagnostic>,
}

impl Container {
    /// Searches `file`. If it `may_be_anything`, having no module is no error.
    pub fn search(file: &mut dyn Seekable, may_be_anything: bool) -> Self {
        let options = SearchOptions {
            is_module_name,
            may_be_anything,
        };
        let found = search(file, options);
        Self {
            modules: found.modules,
            is_container: found.is_container,
            diagnostics: found
                .diagnostics
                .iter()
                .map(Diagnostic::in_binary)
                .collect(),
        }
    }
}

/// Answers [`Extract`] for a file that need not fit in memory.
pub fn extract(request: &Extract, file: &mut dyn Seekable) -> Extracted {
    let found = Container::search(file, request.may_be_anything);
    let has_bytes = found.is_container || !request.only_containers;
    let size = found.modules.iter().map(|it| it.file.len()).sum();
    let mut extracted = Extracted {
        modules: Vec::new(),
        is_container: found.is_container,
        diagnostics: found.diagnostics,
        bytes: Vec::with_capacity(if has_bytes { size } else { 0 }),
    };
    for module in found.modules {
        extracted.modules.push(describe_found(&module).0);
        if has_bytes {
            extracted.bytes.extend(module.file);
        }
    }
    extracted
}

/// What a list says of a module, and its binary unless it is a text with errors.
pub fn describe_found(found: &FoundModule) -> (ExtractedModule, Option<Cow<'_, [u8]>>) {
    let loaded = load(&found.file);
    let module = loaded.module.as_ref();
    let described = ExtractedModule {
        name: found.name.clone(),
        stable_name: found.stable_name.clone(),
        offset: found.offset as f64,
        size: loaded.size as u32,
        version: module.map(|it| it.header().version.to_string()),
        stages: module.map(stages).unwrap_or_default(),
        damage: damage(&loaded),
        file_size: found.file.len() as u32,
    };
    let binary = match module.filter(|it| it.form_error().is_none()) {
        _ if is_binary(&found.file) => Some(Cow::from(&found.file)),
        whole => whole.map(|it| {
            let words = it.words().iter().flat_map(|word| word.to_le_bytes());
            words.chain(it.unread().iter().copied()).collect()
        }),
    };
    (described, binary)
}

fn stages(module: &Module) -> Vec<String> {
    let preamble = module
        .instructions()
        .take_while(|it| it.opcode() != Opcode::Function);
    let entry_points = preamble.filter(|it| it.opcode() == Opcode::EntryPoint);
    let mut stages = Vec::new();
    for model in entry_points.filter_map(|it| Kind::ExecutionModel.by_value(*it.words().get(1)?)) {
        if !stages.iter().any(|it| it == model.name()) {
            stages.push(model.name().to_owned());
        }
    }
    stages
}

/// What is only newer than the tables is no damage. A cut between two functions leaves ids undefined.
fn damage(loaded: &Loaded) -> Option<String> {
    let (of_module, of_form) = (loaded.module_diagnostics(), loaded.diagnostics.iter());
    let mut all = of_form.chain(&of_module);
    let found =
        (all.clone().find(|it| it.is_error())).or_else(|| all.find(|it| it.code == "undefined-id"));
    let missing = || Some(loaded.module.as_ref()?.missing_part()?.message);
    found.map(|it| it.message.clone()).or_else(missing)
}
