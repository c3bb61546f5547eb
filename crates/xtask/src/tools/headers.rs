//! The checkout of SPIRV-Headers that the tables are made from. No package has a grammar as new.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

const REPOSITORY: &str = "https://github.com/KhronosGroup/SPIRV-Headers";
/// The commit that the pinned spirv-dis and spirv-val were built from.
const COMMIT: &str = "0d25db97cb9b8f725e4c95e4553001710e7fc39d";
/// Identifies the commit's grammar in a copy that has no `.git`.
const CHECKSUM: u64 = 0xad92_096a_6410_ceb8;

/// A folder that is known to hold the pinned commit's grammar.
pub(crate) struct Headers {
    include: PathBuf,
}

impl Headers {
    /// Fails with the commands that get a checkout, unless `checkout` is the right one.
    pub(crate) fn open(checkout: Option<&Path>) -> Result<Self> {
        let advice = format!(
            "Get it with\n\n    git clone {REPOSITORY} target/spirv-headers\n    \
             git -C target/spirv-headers checkout {COMMIT}\n\n\
             and pass `--headers target/spirv-headers`."
        );
        let checkout = checkout
            .with_context(|| format!("this task needs a checkout of SPIRV-Headers. {advice}"))?;
        let include = std::path::absolute(checkout.join("include/spirv"))?;
        ensure!(
            include.join("unified1/spirv.core.grammar.json").is_file(),
            "{} is not a checkout of SPIRV-Headers. {advice}",
            checkout.display()
        );
        let found = checksum(&include)?;
        ensure!(
            found == CHECKSUM,
            "{} is not at the pinned commit: its grammar's checksum is {found:#018x}, \
             and {CHECKSUM:#018x} was expected. {advice}",
            checkout.display()
        );
        Ok(Self { include })
    }

    /// The `include/spirv` folder.
    pub(crate) fn include(&self) -> &Path {
        &self.include
    }
}

/// FNV-1a of the registry and the grammar files. Carriage returns depend on git's settings, so
/// they do not count.
fn checksum(include: &Path) -> Result<u64> {
    let mut files = vec![include.join("spir-v.xml")];
    for entry in fs::read_dir(include.join("unified1"))? {
        let path = entry?.path();
        if path.to_string_lossy().ends_with(".grammar.json") {
            files.push(path);
        }
    }
    files.sort();
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for file in files {
        let bytes = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
        for byte in bytes.into_iter().filter(|&byte| byte != b'\r') {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    Ok(hash)
}
