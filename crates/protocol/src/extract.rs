//! The modules within a file of any kind.

use serde::{Deserialize, Serialize};

use crate::Diagnostic;

/// The endings by which a file in a folder or an archive is taken for a module.
const MODULE_ENDINGS: [&str; 4] = [".spv", ".spvasm", ".spirv", ".spv.gz"];

/// Whether the file at this path is a module by its name. macOS keeps the attributes of `a.spv` in
/// `._a.spv` where a file system or an archive has no place for them.
pub fn is_module_name(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    let name = name.to_ascii_lowercase();
    !name.starts_with("._") && MODULE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Asks for every module in the file that comes with the request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extract {
    /// The file is one of many that were not put forward as modules, so having none is no error.
    pub may_be_anything: bool,
    /// Give no `bytes` for a file that is no container, since the caller has that file.
    pub only_containers: bool,
}

/// The answer to [`Extract`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extracted {
    /// In the order of the file.
    pub modules: Vec<ExtractedModule>,
    /// False if the file can be opened as it is: all of it is one module, or opening it says what it is.
    pub is_container: bool,
    /// What could not be searched, and why.
    pub diagnostics: Vec<Diagnostic>,
    /// The modules, one after another, each as a file of its own. In JavaScript it is a `Uint8Array`.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// A module within a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExtractedModule {
    /// The members that lead to it and then its array, its symbol, its offset or its line, with `/`
    /// between them. It is empty for a module that is all of the file.
    pub name: String,
    /// The same with a count in the place of an offset or a line, which the next build would change.
    pub stable_name: String,
    /// Where it starts in the file, or in the innermost member that is compressed.
    pub offset: f64,
    /// Its size as a binary.
    pub size: u32,
    /// Its version of SPIR-V, unless it cannot be read at all.
    pub version: Option<String>,
    /// The execution models of its entry points.
    pub stages: Vec<String>,
    /// Why it is not whole, if it is not.
    pub damage: Option<String>,
    /// How many of [`Extracted::bytes`] are its file. That is a binary, assembly or a text with an error.
    pub file_size: u32,
}
