//! `cargo xtask serve` and `cargo xtask build`.

mod page;
mod release;
mod split;

use std::env;
use std::ffi::OsString;
use std::process::Command;

use anyhow::Result;

pub(crate) use self::release::Shrinker;
use crate::tools::{self, Part, Run, Shell, catalogue};

pub(crate) fn serve(arguments: &[OsString]) -> Result<()> {
    let mut trunk = trunk(&mut Shell::with_rust(&[Part::Wasm])?)?;
    trunk
        .args(["serve", "--address", "127.0.0.1"])
        .args(arguments)
        .run()
}

pub(crate) fn build() -> Result<()> {
    release::build(&mut Shell::with_rust(&[Part::Wasm])?)
}

fn trunk(shell: &mut Shell) -> Result<Command> {
    shell.provide(&catalogue::trunk())?;
    shell.provide(&catalogue::wasm_bindgen()?)?;
    let wasm_opt = shell.provide(&catalogue::binaryen());

    let mut trunk = shell.command("trunk")?;
    trunk.env("TRUNK_SKIP_VERSION_CHECK", "true");
    if let Err(error) = wasm_opt {
        // No crate has a recent enough wasm-opt. Given a version, Trunk passes over an older one
        // on PATH and fetches binaryen's own release into its per-user cache.
        tools::say("Trunk will download wasm-opt when a release build needs it. If that fails:");
        eprintln!("{error:#}");
        trunk.env(
            "TRUNK_TOOLS_WASM_OPT",
            format!("version_{}", catalogue::BINARYEN),
        );
    }
    // By convention any value turns colour off, but Trunk refuses all except `true` and `false`.
    if let Some(value) = env::var_os("NO_COLOR") {
        trunk.env("NO_COLOR", (!value.is_empty()).to_string());
    }
    Ok(trunk)
}
