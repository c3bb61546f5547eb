//! The release build. Unlike Trunk, it splits the page and the engine into chunks that load on demand.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::{PROGRAMS, Program};
use crate::tools::{self, Component, Run, Shell, WASM_TARGET, catalogue};

/// Selects the package that splits the programs and writes the page.
pub(crate) const BUNDLER: &str = "--package=spvlens-bundler";

pub(crate) fn build() -> Result<()> {
    let mut shell = Shell::with_rust(&[Component::Wasm])?;
    shell.provide(&catalogue::wasm_bindgen()?)?;
    let shrinker = Shrinker::provide(&mut shell);
    let assets = tempfile::tempdir()?;
    for program in &PROGRAMS {
        add_program(&shell, &shrinker, program, assets.path())?;
    }
    let (root, dist) = (tools::root(), tools::root().join("dist"));
    bundler(&shell, "page")?
        .args([&root, assets.path(), &dist])
        .run()?;
    tools::say(format!("wrote {}", dist.display()));
    Ok(())
}

/// Compiles `program`, and writes its modules and scripts into `assets`.
fn add_program(shell: &Shell, shrinker: &Shrinker, program: &Program, assets: &Path) -> Result<()> {
    let (name, scratch) = (program.name, tempfile::tempdir()?);
    let mut cargo = shell.command("cargo")?;
    cargo
        .args(["rustc", "--profile=page"])
        .args(program.selection());
    if program.has_chunks {
        // The splitter follows relocations to see what refers to what.
        cargo.args(["--features=split", "--", "-Clink-arg=--emit-relocs"]);
    }
    cargo.run()?;

    let target = shell.metadata()?.target_directory;
    let mut main = target.join(format!("{WASM_TARGET}/page/{}.wasm", program.binary));
    let mut bindgen = shell.command("wasm-bindgen")?;
    bindgen.args(["--target=web", "--no-typescript", "--no-demangle"]);
    bindgen.args(["--out-name", name, "--out-dir"]).arg(assets);
    if program.has_chunks {
        bundler(shell, "split")?
            .arg(name)
            .args([&main, scratch.path()])
            .run()?;
        main = scratch.path().join("main.wasm");
        bindgen.arg("--keep-lld-exports");
    }
    bindgen.arg(&main).read()?;
    shrinker.shrink(shell, &assets.join(format!("{name}_bg.wasm")))?;

    if program.has_chunks {
        for entry in fs::read_dir(&scratch)? {
            let piece = entry?.path();
            if piece != main && piece.extension().is_some_and(|it| it == "wasm") {
                shrinker.shrink(shell, &piece)?;
            }
        }
        bundler(shell, "pack")?
            .arg(name)
            .args([scratch.path(), assets])
            .run()?;
    }
    Ok(())
}

fn bundler(shell: &Shell, step: &str) -> Result<Command> {
    let mut cargo = shell.command("cargo")?;
    cargo.args(["run", BUNDLER, "--", step]);
    Ok(cargo)
}

/// wasm-opt, if it can be had. A build works without it.
pub(crate) struct Shrinker(bool);

impl Shrinker {
    pub(crate) fn provide(shell: &mut Shell) -> Self {
        let outcome = shell.provide(&catalogue::binaryen());
        Self(
            outcome
                .inspect_err(|error| {
                    tools::say(format!(
                        "without wasm-opt the download will be larger: {error:#}"
                    ))
                })
                .is_ok(),
        )
    }

    pub(crate) fn shrink(&self, shell: &Shell, file: &Path) -> Result<()> {
        let features = [
            "--enable-bulk-memory",
            "--enable-nontrapping-float-to-int",
            "--enable-reference-types",
            "--enable-multivalue",
        ];
        if self.0 {
            shell
                .command("wasm-opt")?
                .args([
                    "-Oz",
                    "--strip-debug",
                    "--strip-producers",
                    "--strip-target-features",
                ])
                .args(features)
                .arg(file)
                .arg("-o")
                .arg(file)
                .read()?;
        }
        Ok(())
    }
}
