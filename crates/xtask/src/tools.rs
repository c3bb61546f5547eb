//! Where the tools are.

use std::path::{Path, PathBuf};

use anyhow::Result;

/// The root of the checkout.
pub(crate) fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn cache() -> Result<PathBuf> {
    Ok(PathBuf::from(std::env::var("HOME")?).join(".cache/spvlens"))
}

/// The `include/spirv` folder of the pinned SPIRV-Headers.
pub(crate) fn spirv_headers() -> Result<PathBuf> {
    Ok(cache()?.join("spirv-headers-1.4.350.0/include/spirv"))
}

/// The folder that holds the pinned spirv-dis, spirv-as, spirv-val and glslang.
pub(crate) fn spirv_tools() -> Result<PathBuf> {
    Ok(cache()?.join("spirv-tools-2026.4/bin"))
}

/// Builds the release command and returns its path.
pub(crate) fn release_cli() -> Result<PathBuf> {
    let status = std::process::Command::new("cargo")
        .args(["build", "--release", "-p", "spvlens-cli"])
        .status()?;
    anyhow::ensure!(status.success(), "the build failed");
    Ok(root().join("target/release/spvlens"))
}
