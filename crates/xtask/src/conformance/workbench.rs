//! The product, glslang and SPIRV-Tools, with a folder to work in.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::tools;

pub(super) struct Workbench<'a> {
    product: &'a Path,
    programs: PathBuf,
    folder: TempDir,
}

impl<'a> Workbench<'a> {
    pub(super) fn new(product: &'a Path) -> Result<Self> {
        Ok(Self {
            product,
            programs: tools::spirv_tools()?,
            folder: tempfile::tempdir()?,
        })
    }

    pub(super) fn tool(&self, name: &str) -> Command {
        Command::new(self.programs.join(name))
    }

    pub(super) fn product(&self) -> Command {
        Command::new(self.product)
    }

    pub(super) fn write(&self, name: &str, text: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        fs::write(&path, text)?;
        Ok(path)
    }

    /// Where the tools write their module.
    pub(super) fn module(&self) -> PathBuf {
        self.folder.path().join("module.spv")
    }

    /// The product's `count` replies to `input`. An error is a reply too, so its status is ignored.
    pub(super) fn ask(&self, arguments: &[&str], input: &str, count: usize) -> Result<Vec<Value>> {
        let input = File::open(self.write("input.txt", input)?)?;
        let output = Command::new(self.product)
            .args(arguments)
            .arg("--json")
            .stdin(input)
            .output()?;
        let replies: Vec<_> = serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter()
            .collect::<Result<_, _>>()?;
        ensure!(
            replies.len() == count,
            "`spvlens {}` gave {} of {count} replies",
            arguments[0],
            replies.len()
        );
        Ok(replies)
    }
}

/// Whether it is the page's invalid example, or the source of that.
pub(super) fn is_invalid_example(path: &Path) -> bool {
    path.file_stem().is_some_and(|it| it == "broken.frag")
}

/// The items of a JSON array.
pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The text of a line of tokens.
pub(super) fn text(line: &Value) -> String {
    items(line)
        .iter()
        .filter_map(|token| token["text"].as_str())
        .collect()
}

/// Fails with the first few of `faults`, if there are any.
pub(super) fn conclude(faults: &[String]) -> Result<()> {
    ensure!(
        faults.is_empty(),
        "{} differ:\n{}",
        faults.len(),
        faults[..faults.len().min(8)].join("\n")
    );
    Ok(())
}

/// The files under `folder`, at any depth, that end in `.extension`.
pub(super) fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?
    {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(files(&path, extension)?);
        } else if path.extension().is_some_and(|found| found == extension) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

/// The text of Vulkan's headers for C, which are older than the tables.
pub(super) struct VulkanHeaders(String);

impl VulkanHeaders {
    pub(super) fn read() -> Result<Self> {
        let folder = tools::vulkan_include()?.join("vulkan");
        let text = |name| fs::read_to_string(folder.join(name));
        Ok(Self(text("vulkan_core.h")? + &text("vulkan_beta.h")?))
    }

    /// Whether they declare each struct that `code` names.
    pub(super) fn have_all_of(&self, code: &str) -> bool {
        let mut words = code.split(|it: char| !it.is_ascii_alphanumeric());
        words.all(|it| !it.starts_with("VkPhysicalDevice") || self.0.contains(it))
    }
}
