//! Chooses the Rust toolchain: the user's own if it has what a task needs, else conda-forge's.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use super::process::{Run, say};
use super::shell::Shell;
use super::{WASM_TARGET, catalogue};

/// How long rustup gets for one download. Behind some firewalls it waits instead of failing.
const RUSTUP_SECONDS: u64 = 120;

/// A component of a toolchain that may be missing.
#[derive(Clone, Copy)]
pub(crate) enum Component {
    Wasm,
    Clippy,
    Rustfmt,
}

impl Component {
    fn rustup_arguments(self) -> [&'static str; 3] {
        match self {
            Self::Wasm => ["target", "add", WASM_TARGET],
            Self::Clippy => ["component", "add", "clippy"],
            Self::Rustfmt => ["component", "add", "rustfmt"],
        }
    }
}

/// What the tasks use of `cargo metadata`.
#[derive(Deserialize)]
pub(crate) struct Metadata {
    pub(crate) packages: Vec<Package>,
    pub(crate) target_directory: PathBuf,
}

#[derive(Deserialize)]
pub(crate) struct Package {
    pub(crate) name: String,
    pub(crate) dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
pub(crate) struct Dependency {
    pub(crate) name: String,
    pub(crate) kind: Option<String>,
}

impl Shell {
    /// A shell whose toolchain has the `needed` components.
    pub(crate) fn with_rust(needed: &[Component]) -> Result<Self> {
        let mut shell = Self::new()?;
        let missing = Vec::from_iter(needed.iter().filter(|&&component| !shell.has(component)));
        // Even a task that needs no WebAssembly takes the toolchain of those that do, because two
        // toolchains that share a target folder rebuild everything in turn.
        if missing.is_empty() && shell.has(Component::Wasm) {
            return Ok(shell);
        }
        let rust = catalogue::rust();
        if !shell.cache.has(&rust.name) {
            match missing
                .iter()
                .try_for_each(|&&it| shell.add_with_rustup(it))
            {
                Ok(()) => return Ok(shell),
                Err(error) => say(format!("{error:#}; trying conda-forge")),
            }
        }
        shell.leave_toolchain()?;
        let folder = shell.provide_from_cache(&rust).map_err(|error| {
            let line = |component: &&Component| {
                format!("\n    rustup {}", component.rustup_arguments().join(" "))
            };
            let lines = String::from_iter(missing.iter().map(line));
            anyhow!("{error:#}\nOr complete your own toolchain:{lines}")
        })?;
        say(format!("using the toolchain in {}", folder.display()));
        Ok(shell)
    }

    pub(crate) fn metadata(&self) -> Result<Metadata> {
        let json = self
            .command("cargo")?
            .args(["metadata", "--no-deps", "--format-version=1"])
            .read()?;
        serde_json::from_str(&json).context("cannot read what `cargo metadata` printed")
    }

    fn has(&self, component: Component) -> bool {
        let ask = |program, arguments: &[&str]| self.command(program)?.args(arguments).read();
        match component {
            Component::Wasm => ask(
                "rustc",
                &["--print", "target-libdir", "--target", WASM_TARGET],
            )
            .is_ok_and(|folder| Path::new(folder.trim()).is_dir()),
            Component::Clippy => ask("cargo-clippy", &["--version"]).is_ok(),
            Component::Rustfmt => ask("cargo-fmt", &["--version"]).is_ok(),
        }
    }

    fn add_with_rustup(&self, component: Component) -> Result<()> {
        let seconds = match env::var("SPVLENS_RUSTUP_SECONDS") {
            Ok(value) => value
                .parse()
                .context("SPVLENS_RUSTUP_SECONDS is not a number")?,
            Err(_) => RUSTUP_SECONDS,
        };
        self.command("rustup")?
            .args(component.rustup_arguments())
            .run_within(Duration::from_secs(seconds))?;
        ensure!(
            self.has(component),
            "the toolchain on PATH is not one of rustup's"
        );
        Ok(())
    }

    /// Drops what rustup and `cargo run` set to tie programs to the toolchain that built this one.
    fn leave_toolchain(&mut self) -> Result<()> {
        let sysroot = self
            .command("rustc")
            .and_then(|mut rustc| rustc.args(["--print", "sysroot"]).read());
        for name in ["RUSTC", "RUSTDOC", "RUSTFMT", "RUSTUP_TOOLCHAIN"] {
            self.variables.push((name.into(), None));
        }
        for name in ["LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"] {
            if let (Some(value), Ok(sysroot)) = (env::var_os(name), &sysroot) {
                let kept =
                    env::split_paths(&value).filter(|folder| !folder.starts_with(sysroot.trim()));
                let kept = Some(env::join_paths(kept)?).filter(|kept| !kept.is_empty());
                self.variables.push((name.into(), kept));
            }
        }
        Ok(())
    }
}
