//! Finds the programs that the tasks run, and installs those that are missing.

mod cache;
pub(crate) mod catalogue;
mod install;
mod node;
mod process;
mod rust;
mod shell;
pub(crate) mod system;
mod version;

use std::env::consts::EXE_SUFFIX;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub(crate) use process::Run;
pub(crate) use rust::{Metadata, Package, Part, WASM_TARGET};
pub(crate) use shell::Shell;

/// Tells the user what is going on.
pub(crate) fn say(message: impl Display) {
    eprintln!("xtask: {message}");
}

/// The root of the checkout.
pub(crate) fn root() -> PathBuf {
    let mut root = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    root.pop();
    root.pop();
    root
}

/// The `include/spirv` folder of the pinned SPIRV-Headers.
pub(crate) fn spirv_headers() -> Result<PathBuf> {
    let (shell, tool) = (Shell::new()?, catalogue::spirv_headers());
    let headers = |prefix: &Path| {
        let folders = ["include/spirv", "Library/include/spirv"].map(|path| prefix.join(path));
        folders.into_iter().find(|folder| {
            ["spir-v.xml", "unified1/spirv.core.grammar.json"]
                .iter()
                .all(|file| folder.join(file).is_file())
        })
    };
    let prefix = shell.install(&tool, &|prefix| headers(prefix).is_some())?;
    headers(&prefix).context("the SPIR-V headers are gone")
}

/// The folder that holds the pinned spirv-dis, spirv-as, spirv-val and glslang.
pub(crate) fn spirv_tools() -> Result<PathBuf> {
    Shell::new()?.provide(&catalogue::spirv_tools())
}

/// Builds the release command and returns its path.
pub(crate) fn release_cli() -> Result<PathBuf> {
    let shell = Shell::with_rust(&[])?;
    shell
        .command("cargo")?
        .args(["build", "--release", "--package=spvlens-cli"])
        .run()?;
    Ok(shell
        .metadata()?
        .target_directory
        .join("release")
        .join(format!("spvlens{EXE_SUFFIX}")))
}
