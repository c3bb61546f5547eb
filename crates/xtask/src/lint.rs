//! `cargo xtask lint`.

use anyhow::{Result, ensure};

use crate::tools::{self, Component, Run, Shell, WASM_TARGET};

/// Runs every linter, so that one pass shows all there is to mend.
pub(crate) fn run() -> Result<()> {
    let mut shell = Shell::with_rust(&[Component::Wasm, Component::Clippy, Component::Rustfmt])?;
    let mut eslint = shell.npm()?;
    eslint.args(["run", "lint"]);

    // `cargo fmt` and `cargo clippy` may look in cargo's own folder before PATH, and find rustup's
    // proxies for another toolchain there.
    let mut rustfmt = shell.command("cargo-fmt")?;
    rustfmt.args(["--all", "--check"]);
    let clippy = |selection: &[&str]| -> Result<_> {
        let mut clippy = shell.command("cargo-clippy")?;
        clippy
            .args(["clippy", "--workspace", "--all-targets"])
            .args(selection);
        clippy.args(["--", "-D", "warnings"]);
        Ok(clippy)
    };
    // The page runs only in a browser, and the command and the tasks only outside one.
    let wasm = [
        "--target",
        WASM_TARGET,
        "--exclude=spvlens-bundler",
        "--exclude=spvlens-cli",
        "--exclude=spvlens-xtask",
    ];
    let linters = [
        ("rustfmt", rustfmt),
        ("clippy", clippy(&["--exclude=spvlens-web"])?),
        ("clippy for WebAssembly", clippy(&wasm)?),
        ("ESLint and tsc", eslint),
    ];

    let mut failed = Vec::new();
    for (name, mut command) in linters {
        if let Err(error) = command.run() {
            tools::say(format!("{error:#}"));
            failed.push(name);
        }
    }
    ensure!(
        failed.is_empty(),
        "these did not pass: {}",
        failed.join(", ")
    );
    Ok(())
}
