//! The development server, which is Trunk's.

use std::ffi::OsString;
use std::{env, thread};

use anyhow::{Result, anyhow};

use super::PROGRAMS;
use crate::tools::catalogue::{self, Tool};
use crate::tools::{Component, Run, Shell};

pub(crate) fn serve(arguments: &[OsString]) -> Result<()> {
    let mut shell = Shell::with_rust(&[Component::Wasm])?;
    let is_release = arguments.iter().any(|it| it == "--release");
    if is_release {
        shell.provide(&catalogue::binaryen())?;
    }
    let tools = [catalogue::trunk(), catalogue::wasm_bindgen()?];
    let missing = Vec::from_iter(tools.iter().filter(|tool| shell.lacks(tool)));
    if !missing.is_empty() && !is_release {
        install_while_compiling(&mut shell, &missing)?;
    }
    for tool in &tools {
        shell.provide(tool)?;
    }

    let mut trunk = shell.command("trunk")?;
    trunk.env("TRUNK_SKIP_VERSION_CHECK", "true");
    // By convention any value turns colour off, but Trunk refuses all except `true` and `false`.
    if let Some(value) = env::var_os("NO_COLOR") {
        trunk.env("NO_COLOR", (!value.is_empty()).to_string());
    }
    trunk
        .args(["serve", "--address", "127.0.0.1"])
        .args(arguments)
        .run()
}

/// Compiles the site as Trunk will, while `tools` are installed. Each of these builds alone would
/// leave cores idle, since it ends with one large crate.
fn install_while_compiling(shell: &mut Shell, tools: &[&Tool]) -> Result<()> {
    // Several progress bars would overwrite each other.
    shell.set("CARGO_TERM_PROGRESS_WHEN", "never");
    let shell = &*shell;
    thread::scope(|scope| {
        let start = |&tool| scope.spawn(move || shell.install(tool));
        let installs = Vec::from_iter(tools.iter().map(start));
        for program in &PROGRAMS {
            let mut cargo = shell.command("cargo")?;
            cargo.args(["build", "--profile=serve"]);
            // Trunk reports an error in the sources again, and waits for it to be mended.
            if cargo.args(program.selection()).run().is_err() {
                break;
            }
        }
        for install in installs {
            install
                .join()
                .map_err(|_| anyhow!("an install panicked"))??;
        }
        Ok(())
    })
}
