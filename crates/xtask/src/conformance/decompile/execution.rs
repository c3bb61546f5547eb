//! Random compute shaders must leave the same buffer on lavapipe after a round trip.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::Harness;
use super::decompiler::is_for_reading_only;
use super::generator::{self, PATH_WORD, SLOT_WORDS};
use super::shader::{Shader, Target};
use crate::conformance::device::layer::Lavapipe;
use crate::conformance::workbench::in_parallel;

const RUNNER: &str = include_str!("runner.c");

const MAX_DRAWS: u64 = 4;
const SHADERS: usize = 500;

/// Each has one invocation and its own slot of the buffer, and so takes its own path.
const WORKGROUPS: usize = 32;

/// With fewer different paths through the average shader, the buffers would show too little.
const MIN_PATHS: f64 = 4.0;

struct Runner<'a> {
    lavapipe: Lavapipe<'a>,
    executable: PathBuf,
}

struct Outcome {
    /// How many different paths the invocations took, if the shader ran.
    paths: Option<usize>,
    fault: Option<String>,
}

pub(super) fn compare(harness: &Harness<'_>) -> Result<()> {
    let lavapipe = Lavapipe::new(&harness.bench)?;
    let program =
        format!("#define WORKGROUPS {WORKGROUPS}\n#define SLOT_WORDS {SLOT_WORDS}\n{RUNNER}");
    let runner = Runner {
        executable: lavapipe.compile("runner.c", &program)?,
        lavapipe,
    };
    let mut random = Rng::with_seed(harness.seed);
    let seeds = harness.share(Vec::from_iter(
        (0..SHADERS).map(|index| (index, random.u64(..))),
    ));
    let outcomes = in_parallel(&seeds, |&(index, seed)| {
        let (name, scratch) = (format!("shader {index}"), tempfile::tempdir()?);
        let mut outcome =
            attempt(harness, &runner, seed, scratch.path()).unwrap_or_else(|error| Outcome {
                fault: Some(format!("{error:#}")),
                paths: None,
            });
        if let Some(fault) = &mut outcome.fault {
            *fault = format!(
                "{name}: {fault}\n    {}",
                harness.keep(&name, scratch.path())?
            );
        }
        Ok(outcome)
    })?;
    let faults = Vec::from_iter(outcomes.iter().filter_map(|it| it.fault.as_ref()));
    let paths = Vec::from_iter(outcomes.iter().filter_map(|it| it.paths));
    let paths = paths.iter().sum::<usize>() as f64 / paths.len().max(1) as f64;
    println!(
        "decompile, random shaders: {} of {} give the same buffer, plain and optimized; {WORKGROUPS} invocations take {paths:.1} paths on average",
        seeds.len() - faults.len(),
        seeds.len()
    );
    for fault in &faults {
        println!("  {fault}");
    }
    ensure!(faults.is_empty(), "{} random shaders fail", faults.len());
    ensure!(
        paths >= MIN_PATHS,
        "the buffers hardly depend on the control flow"
    );
    Ok(())
}

fn attempt(
    harness: &Harness<'_>,
    runner: &Runner<'_>,
    seed: u64,
    scratch: &Path,
) -> Result<Outcome> {
    let (bench, source) = (&harness.bench, scratch.join("source.comp"));
    // spirv-opt breaks about one shader in several hundred, and the next seed then stands in for it.
    let draw = |next| {
        fs::write(&source, generator::compute_shader(seed.wrapping_add(next)))?;
        let plain =
            Shader::from_source(bench, "the source".to_owned(), &source, Target::VULKAN_1_1)?;
        anyhow::Ok(plain.optimized(bench)?.map(|optimized| (plain, optimized)))
    };
    let (plain, optimized) = (0..MAX_DRAWS)
        .find_map(|next| draw(next).transpose())
        .context("spirv-opt makes no valid module")??;
    let names = ["plain", "optimized", "plain-result", "optimized-result"];
    let modules = names.map(|it| scratch.join(it).with_extension("spv"));
    for (index, shader) in [plain, optimized].iter().enumerate() {
        let (module, result) = (&modules[index], &modules[index + 2]);
        fs::write(module, &shader.bytes)?;
        let compiled = match harness.ours.decompile(module)? {
            Ok(text) if is_for_reading_only(&text) => Err("it is for reading only".to_owned()),
            Ok(_) => {
                shader
                    .target
                    .compile(bench, &module.with_extension("glsl"), "comp", result)?
            }
            Err(why) => Err(why),
        };
        compiled
            .map_err(anyhow::Error::msg)
            .with_context(|| format!("{}.glsl", names[index]))?;
    }
    let buffers = runner.run(&modules)?;
    let paths = BTreeSet::from_iter(buffers[0].chunks(SLOT_WORDS).map(|slot| &slot[PATH_WORD]));
    let difference = |before: usize, after: usize| {
        let mut pairs = buffers[before].iter().zip(&buffers[after]).enumerate();
        let (index, (expected, found)) = pairs.find(|(_, (before, after))| before != after)?;
        Some(format!(
            "word {} of slot {} is {expected} by {}.spv, and {found} by {}.spv",
            index % SLOT_WORDS,
            index / SLOT_WORDS,
            names[before],
            names[after]
        ))
    };
    Ok(Outcome {
        paths: Some(paths.len()),
        fault: difference(0, 1).or(difference(0, 2)).or(difference(1, 3)),
    })
}

impl Runner<'_> {
    /// The words that each module leaves in the buffer.
    fn run(&self, modules: &[PathBuf]) -> Result<Vec<Vec<String>>> {
        let mut command = self.lavapipe.command(&self.executable)?;
        // LLVM's optimizations would take a third of the time, for code that runs once.
        let output = command.env("GALLIVM_PERF", "nopt").args(modules).output()?;
        let lines = String::from_utf8_lossy(&output.stdout);
        let words = |line: &str| Vec::from_iter(line.split_whitespace().map(str::to_owned));
        let mut buffers = Vec::from_iter(lines.lines().map(words));
        buffers.retain(|it| it.len() == WORKGROUPS * SLOT_WORDS);
        ensure!(
            buffers.len() == modules.len(),
            "lavapipe ended at {} with {} {}",
            modules[buffers.len()]
                .file_name()
                .unwrap_or_default()
                .display(),
            output.status,
            String::from_utf8_lossy(&output.stderr).trim()
        );
        Ok(buffers)
    }
}
