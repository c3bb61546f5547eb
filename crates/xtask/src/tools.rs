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
