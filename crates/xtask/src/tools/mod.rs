//! Finds the programs that the tasks run, and installs those that are missing.

mod cache;
pub(crate) mod catalogue;
mod headers;
mod install;
mod node;
mod process;
mod rust;
mod shell;
pub(crate) mod system;

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use catalogue::Tool;
pub(crate) use headers::Headers;
pub(crate) use process::{Run, say, wait_within};
pub(crate) use rust::{Component, Metadata, Package};
pub(crate) use shell::Shell;

pub(crate) const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// The root of the checkout.
pub(crate) fn root() -> PathBuf {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(2).unwrap_or(package).to_owned()
}

/// The pinned registry of Vulkan.
pub(crate) fn vk_xml() -> Result<PathBuf> {
    installed(&catalogue::vulkan_registry(), "vulkan_object/vk.xml")
}

/// The folder of the pinned Vulkan-Headers that has `validusage.json` and the Roadmap's `profiles`.
pub(crate) fn vulkan_data() -> Result<PathBuf> {
    installed(&catalogue::vulkan_headers(), "share/vulkan/registry")
}

/// The folder of their C headers, which are older than [`vk_xml`].
pub(crate) fn vulkan_include() -> Result<PathBuf> {
    installed(&catalogue::vulkan_headers(), "include")
}

/// The installation of lavapipe and the validation layer.
pub(crate) fn lavapipe() -> Result<PathBuf> {
    installed(&catalogue::lavapipe(), "")
}

/// Installs a package of data, and returns where its file or folder `path` is.
fn installed(tool: &Tool, path: &str) -> Result<PathBuf> {
    let prefix = Shell::new()?.install(tool)?;
    // Conda's packages for Windows go under `Library`.
    let places = [prefix.join("Library").join(path), prefix.join(path)];
    let place = places.into_iter().find(|place| place.exists());
    place.with_context(|| cache::broken(&prefix))
}

/// The folder that holds the pinned spirv-dis, spirv-as, spirv-val and glslang.
pub(crate) fn spirv_tools() -> Result<PathBuf> {
    Shell::new()?.provide(&catalogue::spirv_tools())
}

/// Builds the release command and returns its path.
pub(crate) fn release_cli() -> Result<PathBuf> {
    let shell = Shell::with_rust(&[])?;
    let arguments = ["build", "--release", "--package=spvlens-cli"];
    shell.command("cargo")?.args(arguments).run()?;
    let target = shell.metadata()?.target_directory;
    Ok(target.join(format!("release/spvlens{EXE_SUFFIX}")))
}
