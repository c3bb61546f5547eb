//! Whether glslang makes of a module's text a valid module with the same interface.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};

use super::decompiler::{Decompiler, is_for_reading_only};
use super::shader::{Shader, Target};
use super::{Harness, interface, module_files, relative};
use crate::conformance::corpus::read_module;
use crate::conformance::reflect::reply::reflected;
use crate::conformance::workbench::in_parallel;
use crate::tools;

/// Of 100 modules of the corpus, so many may fail.
const FAILING_PERCENT: usize = 2;

/// The sources of `tests/fixtures/decompile` must all pass. Any other shader of the project's may
/// instead say that it is for reading only.
pub(super) fn fixtures(harness: &Harness<'_>) -> Result<()> {
    let root = tools::root();
    let sources = fs::read_dir(root.join("tests/fixtures/decompile"))?.map(|it| Ok(it?.path()));
    let mut sources = sources.collect::<Result<Vec<_>>>()?;
    sources.sort();
    let mut written = in_parallel(&sources, |it| {
        Shader::from_source(
            &harness.bench,
            relative(it, root.join("tests/fixtures")),
            it,
            Target::VULKAN_1_3,
        )
    })?;
    written.extend(optimize(harness, &written)?);
    ensure!(
        written.len() == 2 * sources.len(),
        "spirv-opt must take every source"
    );
    let written = Tally::of_ours(harness, &written)?;
    println!("decompile, tests/fixtures/decompile: {written}");
    written.name_the_rest();

    let folders = ["web/examples", "tests/fixtures"].map(|it| root.join(it));
    let paths = [module_files(&folders[0])?, module_files(&folders[1])?].concat();
    let mut others = valid_shaders(harness, &paths, &root)?;
    others.extend(optimize(harness, &others)?);
    // Many fixtures have a copy of the same plain stage.
    let mut seen = BTreeSet::new();
    others.retain(|it| seen.insert(it.bytes.clone()));
    let others = Tally::of_ours(harness, &others)?;
    println!("decompile, other fixtures and examples: {others}");
    others.name_the_rest();

    let failures = written.not_passed() + others.failed.len();
    ensure!(failures == 0, "{failures} fail the round trip");
    Ok(())
}

pub(super) fn modules(harness: &Harness<'_>, corpus: &Path) -> Result<()> {
    let folder = corpus.join("modules");
    let plain = valid_shaders(harness, &harness.share(module_files(&folder)?), &folder)?;
    let (optimized, mut is_enough) = (optimize(harness, &plain)?, true);
    for (title, shaders) in [("as they are", plain), ("optimized", optimized)] {
        let ours = Tally::of_ours(harness, &shaders)?;
        let peer = in_parallel(&shaders, |it| {
            attempt(harness, &harness.peer, it, tempfile::tempdir()?.path())
        })?;
        let peer = peer
            .iter()
            .filter(|it| matches!(it, Outcome::Passed))
            .count();
        println!(
            "decompile, modules {title}: {ours}; of SPIRV-Cross's texts {} pass",
            percentage(peer, shaders.len())
        );
        ours.name_the_rest();
        // Rounding down would allow a small share no failure at all.
        let allowed = match harness.is_full {
            true => shaders.len() * FAILING_PERCENT / 100,
            false => (shaders.len() * FAILING_PERCENT).div_ceil(100),
        };
        is_enough &= ours.not_passed() <= allowed;
    }
    ensure!(
        is_enough,
        "fewer than {}% pass the round trip",
        100 - FAILING_PERCENT
    );
    Ok(())
}

/// Only measures. Many of these shaders were written by hand for Metal or HLSL.
pub(super) fn assembly(harness: &Harness<'_>, corpus: &Path) -> Result<()> {
    let folder = corpus.join("assembly/spirv-cross");
    let shaders = valid_shaders(harness, &harness.share(module_files(&folder)?), &folder)?;
    let tally = Tally::of_ours(harness, &shaders)?;
    println!("decompile, SPIRV-Cross's tests: {tally}");
    tally.name_the_rest();
    Ok(())
}

/// The valid Vulkan shaders among `paths`, named by their path in `folder`.
pub(super) fn valid_shaders(
    harness: &Harness<'_>,
    paths: &[PathBuf],
    folder: &Path,
) -> Result<Vec<Shader>> {
    let shaders = in_parallel(paths, |path| match read_module(&harness.bench, path)? {
        Some(bytes) => Shader::if_valid(&harness.bench, relative(path, folder), bytes),
        None => Ok(None),
    })?;
    let shaders = Vec::from_iter(shaders.into_iter().flatten());
    println!(
        "decompile: {} of {} files are valid Vulkan shaders",
        shaders.len(),
        paths.len()
    );
    Ok(shaders)
}

pub(super) fn optimize(harness: &Harness<'_>, shaders: &[Shader]) -> Result<Vec<Shader>> {
    let optimized = in_parallel(shaders, |it| it.optimized(&harness.bench))?;
    for (shader, _) in shaders.iter().zip(&optimized).filter(|it| it.1.is_none()) {
        println!(
            "decompile: spirv-opt makes no valid module of {}",
            shader.name
        );
    }
    Ok(optimized.into_iter().flatten().collect())
}

enum Outcome {
    Passed,
    /// With the first line, which says why.
    ReadingOnly(String),
    Failed(String),
}

fn attempt(
    harness: &Harness<'_>,
    decompiler: &Decompiler,
    shader: &Shader,
    scratch: &Path,
) -> Result<Outcome> {
    let [module, result] = ["module.spv", "result.spv"].map(|it| scratch.join(it));
    fs::write(&module, &shader.bytes)?;
    match decompiler.decompile(&module)? {
        Ok(text) if is_for_reading_only(&text) => {
            return Ok(Outcome::ReadingOnly(text.lines().take(1).collect()));
        }
        Ok(_) => {}
        Err(why) => return Ok(Outcome::Failed(why)),
    }
    let original = reflected(&harness.bench, &module).with_context(|| shader.name.clone())?;
    let Some(stage) = interface::stage(&original) else {
        return Ok(Outcome::Failed("GLSL has no such stage".to_owned()));
    };
    let text = module.with_extension("glsl");
    if let Err(error) = shader
        .target
        .compile(&harness.bench, &text, stage, &result)?
    {
        return Ok(Outcome::Failed(error));
    }
    let difference = interface::difference(&original, &reflected(&harness.bench, &result)?);
    Ok(difference.map_or(Outcome::Passed, Outcome::Failed))
}

/// What became of our texts, with a description of each that did not pass.
#[derive(Default)]
struct Tally {
    passed: usize,
    reading_only: Vec<String>,
    failed: Vec<String>,
}

impl Tally {
    fn of_ours(harness: &Harness<'_>, shaders: &[Shader]) -> Result<Self> {
        ensure!(!shaders.is_empty(), "there is no shader to try");
        let outcomes = in_parallel(shaders, |shader| {
            let (name, scratch) = (&shader.name, tempfile::tempdir()?);
            let mut outcome = attempt(harness, &harness.ours, shader, scratch.path())?;
            if let Outcome::ReadingOnly(why) | Outcome::Failed(why) = &mut outcome {
                *why = format!("{name}: {why}\n    {}", harness.keep(name, scratch.path())?);
            }
            Ok(outcome)
        })?;
        let mut tally = Self::default();
        for outcome in outcomes {
            match outcome {
                Outcome::Passed => tally.passed += 1,
                Outcome::ReadingOnly(why) => tally.reading_only.push(why),
                Outcome::Failed(why) => tally.failed.push(why),
            }
        }
        Ok(tally)
    }

    fn not_passed(&self) -> usize {
        self.reading_only.len() + self.failed.len()
    }

    fn name_the_rest(&self) {
        for it in self.reading_only.iter().chain(&self.failed) {
            println!("  {it}");
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} pass, {} say that they are for reading only, and {} claim to be GLSL and fail",
            percentage(self.passed, self.passed + self.not_passed()),
            self.reading_only.len(),
            self.failed.len()
        )
    }
}

fn percentage(part: usize, all: usize) -> String {
    format!("{part} of {all} ({:.1}%)", 100.0 * part as f64 / all as f64)
}
