//! Finds the programs that the tasks run, and installs those that are missing.

mod cache;
pub(crate) mod catalogue;
mod checkout;
mod clang;
mod headers;
mod install;
mod node;
mod process;
mod rust;
mod shell;
pub(crate) mod system;
mod version;

use std::env::consts::EXE_SUFFIX;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub(crate) use checkout::{WASM_TARGET, root};
pub(crate) use clang::{Clang, Language};
pub(crate) use headers::Headers;
pub(crate) use process::{Run, say};
pub(crate) use rust::{Metadata, Package, Part};
pub(crate) use shell::Shell;

/// The pinned registry of Vulkan.
pub(crate) fn vk_xml() -> Result<PathBuf> {
    let (tool, file) = (catalogue::vulkan_registry(), "vk.xml");
    Ok(data_folder(&tool, "vulkan_object", &[file])?.join(file))
}

/// The folder of the pinned Vulkan-Headers that has `validusage.json` and the Roadmap's `profiles`.
pub(crate) fn vulkan_data() -> Result<PathBuf> {
    let files = ["validusage.json"];
    data_folder(
        &catalogue::vulkan_headers(),
        "share/vulkan/registry",
        &files,
    )
}

/// The folder of their C headers, which are older than [`vk_xml`].
pub(crate) fn vulkan_include() -> Result<PathBuf> {
    data_folder(
        &catalogue::vulkan_headers(),
        "include",
        &["vulkan/vulkan.h"],
    )
}

/// The installation of lavapipe and the validation layer.
pub(crate) fn lavapipe() -> Result<PathBuf> {
    data_folder(&catalogue::lavapipe(), "", &["bin/vulkaninfo"])
}

/// Installs a package that has no programs, and returns its `folder`, which must hold `files`.
fn data_folder(tool: &catalogue::Tool, folder: &str, files: &[&str]) -> Result<PathBuf> {
    let find = |prefix: &Path| {
        // Conda's packages for Windows go under `Library`.
        let folders = ["", "Library"].map(|root| prefix.join(root).join(folder));
        folders
            .into_iter()
            .find(|folder| files.iter().all(|file| folder.join(file).is_file()))
    };
    let prefix = Shell::new()?.install(tool, &|prefix| find(prefix).is_some())?;
    find(&prefix).with_context(|| format!("{} is gone", tool.name))
}

/// The folder that holds the pinned spirv-dis, spirv-as, spirv-val and glslang.
pub(crate) fn spirv_tools() -> Result<PathBuf> {
    Shell::new()?.provide(&catalogue::spirv_tools())
}

/// LLVM's demangler.
pub(crate) fn cxxfilt() -> Result<PathBuf> {
    let [path] = system::provide(&Shell::new()?, [&system::CXXFILT])?;
    Ok(path)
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
