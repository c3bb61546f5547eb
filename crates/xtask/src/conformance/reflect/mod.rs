//! `spvlens reflect` against spirv-cross, glslang, spirv-val and the compilers of C and Rust.

mod cross;
pub(super) mod reply;
mod rules;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::workbench::{Workbench, files, is_invalid_example};
use crate::tools::{self, Run, Shell, system};

pub(super) fn run(product: &Path, corpus: Option<&Path>, seed: u64) -> Result<()> {
    let (bench, shell) = (Workbench::new(product)?, Shell::with_rust(&[])?);
    let [peer] = system::provide(&shell, [&system::SPIRV_CROSS])?;
    let mut modules = Vec::new();
    for folder in [
        "tests/fixtures/interface",
        "tests/fixtures/needs",
        "web/examples",
    ] {
        modules.extend(files(&tools::root().join(folder), "spv")?);
    }
    modules.retain(|it| !is_invalid_example(it));
    cross::compare(&bench, &peer, "fixtures", &modules)?;
    modules.extend(files(
        &tools::root().join("tests/fixtures/interface"),
        "spvasm",
    )?);
    if let Some(corpus) = corpus {
        let real = files(corpus, "spv")?;
        cross::compare(&bench, &peer, "corpus", &real)?;
        modules.extend(real.into_iter().chain(files(corpus, "spvasm")?));
    }
    modules.extend(rules::compare(&bench, seed)?);
    compile(&bench, &shell, &modules)
}

/// The structs hold their own checks of offsets and sizes.
fn compile(bench: &Workbench<'_>, shell: &Shell, modules: &[PathBuf]) -> Result<()> {
    let (mut sources, mut cxx_source, mut rust) = (Vec::new(), String::new(), String::new());
    for (index, module) in modules.iter().enumerate() {
        let [c, own] = ["--c", "--rust"].map(|language| {
            bench
                .product()
                .args(["reflect", language])
                .arg(module)
                .output()
        });
        let (c, own) = (
            String::from_utf8(c?.stdout)?,
            String::from_utf8(own?.stdout)?,
        );
        if let Some((includes, structs)) = c.split_once("\n\n") {
            sources.push(bench.write(&format!("{index}.c"), &c)?);
            writeln!(cxx_source, "{includes}\nnamespace m{index} {{\n{structs}}}")?;
            writeln!(
                rust,
                "// {}\npub mod m{index} {{\n{own}}}",
                module.display()
            )?;
        }
    }
    let [c, cxx] = system::provide(shell, [&system::C_COMPILER, &system::CXX_COMPILER])?;
    let checks = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only"];
    Command::new(c)
        .arg("-std=c11")
        .args(checks)
        .args(&sources)
        .read()?;
    Command::new(cxx)
        .arg("-std=c++11")
        .args(checks)
        .arg(bench.write("all.cpp", cxx_source)?)
        .read()?;
    let source = bench.write("all.rs", &rust)?;
    shell
        .command("rustc")?
        .args([
            "--edition=2024",
            "--crate-type=lib",
            "--emit=metadata",
            "-Dwarnings",
            "-o",
        ])
        .arg(source.with_extension("rmeta"))
        .arg(&source)
        .read()?;
    println!(
        "reflect: {} structs of {} modules compile as C11, C++11 and Rust",
        rust.matches("pub struct").count(),
        sources.len()
    );
    Ok(())
}
