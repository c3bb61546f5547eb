//! The per-user folder that holds installed tools, one folder each.
//!
//! A conda environment cannot be moved, so a tool is installed in place. The file `NAME.unfinished`
//! stands beside its folder meanwhile, and only a folder with that mark is ever deleted.

use std::env;
use std::fs::{self, File};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

use super::process::say;

pub(super) struct Cache(PathBuf);

impl Cache {
    pub(super) fn locate() -> Result<Self> {
        let chosen = env::var_os("SPVLENS_CACHE").filter(|value| !value.is_empty());
        let usual = dirs::cache_dir().map(|folder| folder.join("spvlens"));
        let folder = chosen.map(PathBuf::from).or(usual);
        let folder = folder.context("there is no cache folder; set SPVLENS_CACHE")?;
        Ok(Self(path::absolute(folder)?))
    }

    pub(super) fn folder(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Whether the tool was installed to the end.
    pub(super) fn has(&self, name: &str) -> bool {
        self.folder(name).exists() && !self.mark(name).exists()
    }

    /// Has `install` fill the tool's folder, unless another process has. The caller holds the lock.
    pub(super) fn fill(&self, name: &str, install: impl Fn() -> Result<()>) -> Result<()> {
        if self.has(name) {
            return Ok(());
        }
        let (folder, mark) = (self.folder(name), self.mark(name));
        let clear = || match folder.exists() {
            true => fs::remove_dir_all(&folder),
            false => Ok(()),
        };
        File::create(&mark)?;
        clear()?;
        let outcome = install();
        if outcome.is_err() {
            clear()?;
        }
        fs::remove_file(mark)?;
        outcome
    }

    fn mark(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.unfinished"))
    }

    /// Holds other processes off the tool until the file is dropped.
    pub(super) fn lock(&self, name: &str) -> Result<File> {
        let file = fs::create_dir_all(&self.0)
            .and_then(|()| File::create(self.0.join(format!("{name}.lock"))))
            .with_context(|| format!("cannot write to {}", self.0.display()))?;
        if file.try_lock().is_err() {
            say(format!("waiting for another process to install {name}"));
            file.lock()?;
        }
        Ok(file)
    }
}

/// What to say of a tool's folder that lacks what it should hold.
pub(super) fn broken(folder: &Path) -> String {
    let folder = folder.display();
    format!("{folder} does not work; delete it to have it installed again")
}
