//! The product, glslang and SPIRV-Tools, with a folder to work in.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{iter, thread};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::tools;

/// Each of spirv-val's flags that stands for a feature of Vulkan.
pub(super) const FEATURES: [&str; 7] = [
    "--relax-block-layout",
    "--uniform-buffer-standard-layout",
    "--scalar-block-layout",
    "--workgroup-scalar-block-layout",
    "--allow-localsizeid",
    "--allow-offset-texture-operand",
    "--allow-vulkan-32-bit-bitwise",
];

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

/// Runs a program that reads all of its input before it writes.
pub(super) fn run_with_input(command: &mut Command, input: &[u8]) -> Result<Output> {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = piped.stderr(Stdio::piped()).spawn()?;
    let written = child.stdin.take().map(|mut it| it.write_all(input));
    let output = child.wait_with_output()?;
    ensure!(
        written.is_some_and(|it| it.is_ok()),
        "{command:?} did not read its input: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output)
}

/// Does `work` on each item, on every core, and keeps their order.
pub(super) fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (cores, next) = (thread::available_parallelism()?.get(), AtomicUsize::new(0));
    let take = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        Some((index, work(items.get(index)?)))
    };
    let mut results = thread::scope(|scope| {
        let threads =
            Vec::from_iter((0..cores).map(|_| scope.spawn(|| Vec::from_iter(iter::from_fn(take)))));
        Vec::from_iter(
            threads
                .into_iter()
                .flat_map(|it| it.join().expect("a thread panicked")),
        )
    });
    results.sort_by_key(|it| it.0);
    results.into_iter().map(|it| it.1).collect()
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

/// `path` from `folder` on, if it is in there.
pub(super) fn relative(path: &Path, folder: impl AsRef<Path>) -> String {
    path.strip_prefix(folder)
        .unwrap_or(path)
        .display()
        .to_string()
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
