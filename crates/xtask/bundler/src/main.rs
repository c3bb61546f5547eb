//! The steps of `cargo xtask build` that turn files into other files. It runs no other program.
//!
//! Its libraries are slow to compile, so it is a package of its own, which no other task waits for.

mod html;
mod page;
mod split;
mod styles;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

const USAGE: &str = "usage: spvlens-bundler split NAME PROGRAM SCRATCH | pack NAME SCRATCH ASSETS | page ROOT ASSETS DIST";

fn main() -> Result<()> {
    let arguments = Vec::from_iter(env::args_os().skip(1).map(PathBuf::from));
    let [step, first, second, third] = &arguments[..] else {
        bail!(USAGE);
    };
    match text(step)? {
        "split" => split::split(text(first)?, second, third),
        "pack" => split::pack(text(first)?, second, third),
        "page" => page::write(first, second, third),
        _ => bail!(USAGE),
    }
}

fn text(argument: &Path) -> Result<&str> {
    argument.to_str().context(USAGE)
}
