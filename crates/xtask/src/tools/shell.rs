//! The environment in which the tasks run programs.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::cache::Cache;
use super::root;

/// The user's environment, with the tools that were set up in front of PATH.
pub(crate) struct Shell {
    pub(super) cache: Cache,
    pub(super) path: Vec<PathBuf>,
    /// The variables to change; `None` removes one.
    pub(super) variables: Vec<(OsString, Option<OsString>)>,
}

impl Shell {
    pub(crate) fn new() -> Result<Self> {
        // `cargo run` describes itself and this package in variables that would mislead the next
        // cargo, or make it run build scripts again.
        let is_from_cargo_run = |name: &OsString| {
            let name = name.to_string_lossy();
            name == "CARGO" || name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        };
        let inherited = env::vars_os()
            .map(|(name, _)| name)
            .filter(is_from_cargo_run);
        Ok(Self {
            cache: Cache::locate()?,
            path: env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect(),
            variables: inherited.map(|name| (name, None)).collect(),
        })
    }

    /// A command that runs `program` in the root of the checkout.
    pub(crate) fn command(&self, program: &str) -> Result<Command> {
        let path = self
            .find(program)
            .with_context(|| format!("`{program}` is not on PATH"))?;
        Ok(self.command_at(&path))
    }

    pub(super) fn command_at(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(root());
        if let Ok(path) = env::join_paths(&self.path) {
            command.env("PATH", path);
        }
        for (name, value) in &self.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }

    /// Where PATH leads for `program`. Unlike `Command`, this finds `npm.cmd` on Windows.
    pub(crate) fn find(&self, program: impl AsRef<OsStr>) -> Option<PathBuf> {
        which::which_in(program, env::join_paths(&self.path).ok(), root()).ok()
    }

    /// Sets a variable for every command from now on.
    pub(crate) fn set(&mut self, name: &str, value: &str) {
        self.variables.push((name.into(), Some(value.into())));
    }
}
