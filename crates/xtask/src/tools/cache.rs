//! The per-user folder that holds installed tools, one folder each.
//!
//! A conda environment cannot be moved, so a tool is installed in place. The file `NAME.unfinished`
//! stands beside its folder meanwhile, and only a folder with that mark is ever deleted.

use std::fs::{self, File, TryLockError};
use std::path::{self, Path, PathBuf};
use std::{env, io};

use anyhow::{Context, Result, ensure};

use super::process::say;

/// Tells whether a folder holds a working copy of a tool.
pub(super) type Check<'a> = &'a dyn Fn(&Path) -> bool;

pub(super) struct Cache(PathBuf);

impl Cache {
    pub(super) fn locate() -> Result<Self> {
        let folder = match env::var_os("SPVLENS_CACHE").filter(|value| !value.is_empty()) {
            Some(folder) => path::absolute(folder)?,
            None => dirs::cache_dir()
                .context("there is no cache folder; set SPVLENS_CACHE")?
                .join("spvlens"),
        };
        Ok(Self(folder))
    }

    pub(super) fn folder(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Whether the tool was installed to the end, and works.
    pub(super) fn has(&self, name: &str, works: Check<'_>) -> bool {
        !self.mark(name).exists() && works(&self.folder(name))
    }

    /// Has `install` fill the tool's folder, unless another process does so first.
    ///
    /// The outer error is the cache's. The inner one is the installer's, and another may do better.
    pub(super) fn fill(
        &self,
        name: &str,
        works: Check<'_>,
        install: &dyn Fn() -> Result<()>,
    ) -> Result<Result<()>> {
        let _lock = self
            .lock(name)
            .with_context(|| format!("cannot write to {}", self.0.display()))?;
        if self.has(name, works) {
            return Ok(Ok(()));
        }
        let (folder, mark) = (self.folder(name), self.mark(name));
        ensure!(
            mark.exists() || !folder.exists(),
            "{} is in the way and does not work; delete it to have it installed again",
            folder.display()
        );
        let clear = || {
            if folder.exists() {
                fs::remove_dir_all(&folder)
            } else {
                Ok(())
            }
        };
        File::create(&mark)?;
        clear()?;
        let outcome = install().and_then(|()| {
            ensure!(
                works(&folder),
                "what was installed in {} does not work",
                folder.display()
            );
            Ok(())
        });
        if outcome.is_err() {
            clear()?;
        }
        fs::remove_file(mark)?;
        Ok(outcome)
    }

    fn mark(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.unfinished"))
    }

    /// Holds other processes off the tool until the file is dropped.
    pub(super) fn lock(&self, name: &str) -> io::Result<File> {
        fs::create_dir_all(&self.0)?;
        let file = File::create(self.0.join(format!("{name}.lock")))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                say(format!("waiting for another process to install {name}"));
                file.lock()?;
            }
            Err(TryLockError::Error(error)) => return Err(error),
        }
        Ok(file)
    }
}
