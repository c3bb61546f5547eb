//! `spvlens intrinsics` and `spvlens declare` against glslang and SPIRV-Tools.

mod canonical;
mod declarations;
mod shader;
mod verdicts;

use std::path::Path;

use anyhow::Result;

use super::workbench::{Workbench, conclude};
use crate::tools::Headers;

pub(super) fn run(product: &Path, headers: &Headers, seed: u64) -> Result<()> {
    let bench = Workbench::new(product)?;
    conclude(
        &[
            verdicts::run(&bench)?,
            canonical::run(&bench, seed)?,
            declarations::run(&bench, headers)?,
        ]
        .concat(),
    )
}
