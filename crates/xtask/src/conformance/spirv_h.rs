//! Khronos's C header, which the reference and the exports are compared with.

use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::tools::Headers;

/// The text of `spirv.h`. A copy that holds only the JSON files has the same enumerations in
/// `spirv.json`, which Khronos generates together with it.
pub(super) fn read(headers: &Headers) -> Result<String> {
    let folder = headers.include().join("unified1");
    if folder.join("spirv.h").is_file() {
        return Ok(fs::read_to_string(folder.join("spirv.h"))?);
    }
    let json = fs::read_to_string(folder.join("spirv.json"))?;
    let grammar = fs::read_to_string(folder.join("spirv.core.grammar.json"))?;
    c_enumerations(&serde_json::from_str(&json)?, &grammar)
        .context("spirv.json has an unknown shape")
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
