//! Reads the modules of the corpus: binaries, assembly, and spirv-val's tests with their verdicts.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fastrand::Rng;
use flate2::read::GzDecoder;
use serde::Deserialize;

use super::workbench::{Workbench, files, run_with_input};

/// `OpMemoryModel`'s first word, and its operand `OpenCL`.
const MEMORY_MODEL: u32 = 0x0003_000e;
const OPENCL: u32 = 2;

/// Without `--full`, the slow checks take one input in so many.
pub(super) const SHARE_ONE_IN: usize = 12;

/// Those of `items` that a run takes, in their order.
pub(super) fn share<T>(mut items: Vec<T>, is_full: bool, seed: u64) -> Vec<T> {
    if !is_full {
        let taken = (0..items.len()).map(|it| it % SHARE_ONE_IN == 0);
        let mut taken = Vec::from_iter(taken);
        Rng::with_seed(seed).shuffle(&mut taken);
        items.retain(|_| taken.pop() == Some(true));
    }
    items
}

/// The `.spv` and `.spvasm` files under `folder`, of which there must be some.
pub(super) fn module_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let found = [files(folder, "spv")?, files(folder, "spvasm")?].concat();
    ensure!(!found.is_empty(), "{} has no modules", folder.display());
    Ok(found)
}

/// The bytes of a `.spv` or `.spvasm` file. None if spirv-as refuses it.
pub(super) fn read_module(bench: &Workbench<'_>, path: &Path) -> Result<Option<Vec<u8>>> {
    let bytes = fs::read(path)?;
    if path.extension().is_none_or(|it| it != "spvasm") {
        return Ok(Some(bytes));
    }
    let output = run_with_input(bench.tool("spirv-as").args(["-", "-o", "-"]), &bytes)?;
    Ok(output.status.success().then_some(output.stdout))
}

pub(super) fn is_kernel(module: &[u8]) -> bool {
    let words = module
        .as_chunks()
        .0
        .iter()
        .map(|&it| u32::from_le_bytes(it));
    let words = Vec::from_iter(words);
    words
        .windows(3)
        .any(|it| it[0] == MEMORY_MODEL && it[2] == OPENCL)
}

/// A module of spirv-val's own tests.
#[derive(Deserialize)]
pub(super) struct Known {
    pub(super) id: String,
    text: String,
    pub(super) env: String,
    pub(super) options: Vec<String>,
    as_flags: Vec<String>,
    pub(super) valid: bool,
    pub(super) message: Option<String>,
    pub(super) vuid: Option<String>,
    pub(super) instruction: Option<u32>,
}

impl Known {
    pub(super) fn read_all(folder: &Path) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for path in files(folder, "gz")? {
            let lines = BufReader::new(GzDecoder::new(File::open(path)?));
            for known in serde_json::Deserializer::from_reader(lines).into_iter() {
                all.push(known?);
            }
        }
        ensure!(!all.is_empty(), "{} has no modules", folder.display());
        Ok(all)
    }

    pub(super) fn assemble(&self, bench: &Workbench<'_>) -> Result<Vec<u8>> {
        let mut command = bench.tool("spirv-as");
        if self.as_flags.iter().all(|it| it != "--target-env") {
            command.args(["--target-env", &self.env]);
        }
        command.args(&self.as_flags).args(["-", "-o", "-"]);
        let output = run_with_input(&mut command, self.text.as_bytes())?;
        ensure!(output.status.success(), "spirv-as refuses {}", self.id);
        Ok(output.stdout)
    }
}
