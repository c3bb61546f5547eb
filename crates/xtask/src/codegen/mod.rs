//! `cargo xtask codegen`: the Khronos grammar and registries as the Rust tables in `crates/grammar`,
//! `crates/module` and `crates/device`, the table of rules as the enum in `crates/needs`, and clang's
//! OpenCL C header as the catalogue in `crates/mangle`.

pub(crate) mod builtins;
mod device;
mod emit;
pub(crate) mod environments;
pub(crate) mod khronos;
pub(crate) mod limits;
mod profiles;
pub(crate) mod rules;
mod typescript;
pub(crate) mod valid_usage;
mod vocabulary;
mod vulkan;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::tools;

/// Writes the tables, or with `check` fails if that would change anything.
pub(crate) fn run(headers: Option<&Path>, android: Option<&Path>, check: bool) -> Result<()> {
    let registry = khronos::Registry::load(&tools::Headers::open(headers)?)?;
    let environments = environments::Environments::load(&tools::vk_xml()?)?;
    let mut files = emit::files(&registry, environments.extensions())?;
    files.insert("environments.rs", environments.source()?);
    update("crates/grammar/src/generated", &files, check)?;
    let views = format!("{}\n{}", emit::NOTICE, vocabulary::views(&registry)?);
    update(
        "crates/module/src/generated",
        &[("op.rs", views)].into(),
        check,
    )?;
    update(
        "crates/device/src/generated",
        &device::files(android)?,
        check,
    )?;
    let rules = [("rules.rs", rules::source()?)].into();
    update("crates/needs/src/generated", &rules, check)?;
    let types = typescript::declarations(&tools::root().join("crates/protocol/src"))?;
    update(
        "crates/wasm/package/generated",
        &[("protocol.d.ts", types)].into(),
        check,
    )?;
    let catalogue = builtins::catalogue(&crate::clang::Clang::provide()?)?;
    update(
        "crates/mangle/src/generated",
        &[("builtins.txt", catalogue)].into(),
        check,
    )
}

/// The rows of a table that people edit.
fn without_comments(table: &str) -> impl Iterator<Item = &str> {
    table
        .lines()
        .filter(|it| !it.is_empty() && !it.starts_with('#'))
}

/// The `COUNT` cells of one of those.
fn cells<const COUNT: usize>(row: &str) -> Result<[&str; COUNT]> {
    let cells = Vec::from_iter(row.split('\t')).try_into().ok();
    cells.with_context(|| format!("this row does not have {COUNT} columns: {row}"))
}

/// Makes `files` all that there is in the folder.
fn update(folder_name: &str, files: &BTreeMap<&str, String>, check: bool) -> Result<()> {
    let folder = tools::root().join(folder_name);
    let stale = stale_files(&folder, files)?;
    if check {
        ensure!(
            stale.is_empty(),
            "stale tables: {}; run `cargo xtask codegen`",
            stale.join(", ")
        );
    }
    for name in &stale {
        let path = folder.join(name);
        match files.get(name.as_str()) {
            Some(text) => fs::write(&path, text),
            None => fs::remove_file(&path),
        }
        .with_context(|| format!("cannot update {}", path.display()))?;
        println!("updated {name}");
    }
    println!("{folder_name} is up to date");
    Ok(())
}

/// The files in `folder` that are missing, different or left over.
fn stale_files(folder: &Path, files: &BTreeMap<&str, String>) -> Result<Vec<String>> {
    let differs = |name: &str, text: &str| {
        !fs::read_to_string(folder.join(name)).is_ok_and(|old| old.lines().eq(text.lines()))
    };
    let mut stale: Vec<String> = files
        .iter()
        .filter(|(name, text)| differs(name, text))
        .map(|(name, _)| (*name).to_owned())
        .collect();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !files.contains_key(name.as_str()) {
            stale.push(name);
        }
    }
    Ok(stale)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_changed_missing_and_left_over_files() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("same.rs", "a\r\n"),
            ("changed.rs", "b\n"),
            ("old.rs", "a\n"),
        ] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let files = ["same.rs", "changed.rs", "missing.rs"].map(|name| (name, "a\n".to_owned()));
        let stale = stale_files(folder.path(), &files.into()).unwrap();
        assert_eq!(stale, ["changed.rs", "missing.rs", "old.rs"]);
    }
}
