//! The checkout of SPIRV-Headers that the tables are made from. No package has a grammar as new.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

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

    /// The text of `spirv.h`. A copy that holds only the JSON files has the same enumerations in
    /// `spirv.json`, which Khronos generates together with it.
    pub(crate) fn spirv_h(&self) -> Result<String> {
        let folder = self.include.join("unified1");
        if folder.join("spirv.h").is_file() {
            return Ok(fs::read_to_string(folder.join("spirv.h"))?);
        }
        let json = fs::read_to_string(folder.join("spirv.json"))?;
        let grammar = fs::read_to_string(folder.join("spirv.core.grammar.json"))?;
        c_enumerations(&serde_json::from_str(&json)?, &grammar)
            .context("spirv.json has an unknown shape")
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

fn c_enumerations(json: &Value, grammar: &str) -> Option<String> {
    let mut text = "#ifndef spirv_H\n#define spirv_H\n".to_owned();
    for kind in json["spv"]["enum"].as_array()? {
        let name = kind["Name"].as_str()?;
        let values = kind["Values"].as_object()?.iter();
        let values: Option<Vec<_>> = values.map(|(k, v)| Some((k, v.as_u64()?))).collect();
        // spirv.json puts the kind before a name of the grammar that starts with a digit, and spirv.h does not repeat it.
        let own = |key: &'_ str| {
            key.strip_prefix(name)
                .filter(|_| !grammar.contains(&format!("\"{key}\"")))
                .unwrap_or(key)
                .to_owned()
        };
        let values = Vec::from_iter(values?.into_iter().map(|(key, value)| (own(key), value)));
        let is_mask = kind["Type"] == "Bit";
        let prefix = if name == "Op" { "" } else { name };
        let suffix = if is_mask { "Shift" } else { "" };
        writeln!(text, "typedef enum Spv{name}{suffix}_ {{").ok()?;
        for (enumerant, value) in &values {
            writeln!(text, "    Spv{prefix}{enumerant}{suffix} = {value},").ok()?;
        }
        writeln!(
            text,
            "    Spv{name}Max = 0x7fffffff,\n}} Spv{name}{suffix};"
        )
        .ok()?;
        if is_mask {
            writeln!(text, "typedef enum Spv{name}Mask_ {{").ok()?;
            writeln!(text, "    Spv{name}MaskNone = 0,").ok()?;
            for (enumerant, bit) in &values {
                let mask = 1_u64 << bit;
                writeln!(text, "    Spv{name}{enumerant}Mask = {mask:#010x},").ok()?;
            }
            writeln!(text, "}} Spv{name}Mask;").ok()?;
        }
    }
    Some(text + "#endif\n")
}
