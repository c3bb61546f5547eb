//! The Rust that `spvlens pipeline` prints, against ash, and its C against a C++ compiler.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::process::Command;

use anyhow::Result;

use super::layer::Trial;
use crate::conformance::workbench::Workbench;
use crate::tools::{self, Run, Shell, system};

const MANIFEST: &str = r#"[package]
name = "layouts"
edition = "2021"
[lib]
path = "layouts.rs"
[dependencies]
ash = { version = "0.38", default-features = false }
[workspace]
"#;

pub(super) fn check(bench: &Workbench<'_>, trials: &[Trial]) -> Result<()> {
    let distinct =
        |key: &str| BTreeSet::from_iter(trials.iter().filter_map(|it| it.reply[key].as_str()));
    let mut rust = "#![allow(unused)]\nuse ash::vk;\n".to_owned();
    for (index, statements) in distinct("rust").iter().enumerate() {
        writeln!(
            rust,
            "fn create{index}(device: &ash::Device) -> ash::prelude::VkResult<()> {{\n{statements}Ok(())\n}}"
        )?;
    }
    bench.write("layouts.rs", rust)?;
    let shell = Shell::with_rust(&[])?;
    let mut cargo = shell.command("cargo")?;
    cargo
        .args(["check", "--quiet", "--manifest-path"])
        .arg(bench.write("Cargo.toml", MANIFEST)?);
    cargo
        .arg("--target-dir")
        .arg(tools::root().join("target/ash"))
        .read()?;

    let mut c = "#include <vulkan/vulkan.h>\n".to_owned();
    for (index, statements) in distinct("c").iter().enumerate() {
        writeln!(c, "void create{index}(VkDevice device) {{\n{statements}}}")?;
    }
    let compilers = system::provide(&shell, [&system::C_COMPILER, &system::CXX_COMPILER])?;
    for (compiler, (file, standard)) in compilers
        .iter()
        .zip([("layouts.c", "-std=c99"), ("layouts.cpp", "-std=c++20")])
    {
        let mut compile = Command::new(compiler);
        compile.args([
            standard,
            "-Wall",
            "-Wno-unused",
            "-pedantic",
            "-Werror",
            "-fsyntax-only",
            "-isystem",
        ]);
        compile
            .arg(tools::vulkan_include()?)
            .arg(bench.write(file, &c)?)
            .read()?;
    }
    println!(
        "device: {} layouts compile as C99, as C++20 and with ash",
        distinct("c").len()
    );
    Ok(())
}
