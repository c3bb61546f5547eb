//! Node, and the packages that the browser tests use.

use std::process::Command;

use anyhow::{Context, Result};

use super::process::Run;
use super::shell::Shell;
use super::{catalogue, root};

impl Shell {
    /// npm for the package of browser tests, with Node and that package's dependencies set up.
    pub(crate) fn npm(&mut self) -> Result<Command> {
        self.provide(&catalogue::node())
            .context("there is no Node.js 20 or later on PATH")?;
        let folder = root().join("tests").join("browser");
        let npm = || -> Result<Command> {
            let mut npm = self.command("npm")?;
            npm.current_dir(&folder)
                .env("npm_config_update_notifier", "false");
            Ok(npm)
        };
        // npm writes its own copy of the lock file last, so an interrupted install has none.
        let modified = |file| folder.join(file).metadata().and_then(|it| it.modified());
        if modified("node_modules/.package-lock.json").ok() < modified("package-lock.json").ok() {
            npm()?.args(["ci", "--no-audit", "--no-fund"]).run()?;
        }
        npm()
    }
}
