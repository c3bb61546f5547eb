//! Node, and the packages that the browser tests use.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, anyhow};

use super::checkout::root;
use super::process::Run;
use super::shell::Shell;
use super::{catalogue, system};

impl Shell {
    /// npm for the package of browser tests, with Node and that package's dependencies set up.
    pub(crate) fn npm(&mut self) -> Result<Command> {
        let node = catalogue::node();
        if let Err(from_conda) = self.provide(&node) {
            system::install(self, &[&system::NODE])
                .and_then(|()| {
                    self.on_path(&node)
                        .context("the system's Node.js is older than 20")
                })
                .map_err(|from_system| anyhow!("{from_conda:#}\nOr else: {from_system:#}"))?;
        }
        if self.find("npm").is_none() {
            system::install(self, &[&system::NODE])?;
        }
        let folder = root().join("tests").join("browser");
        let npm = || -> Result<Command> {
            let mut npm = self.command("npm")?;
            npm.current_dir(&folder)
                .env("npm_config_update_notifier", "false");
            Ok(npm)
        };
        // npm writes its own copy of the lock file last, so an interrupted install has none.
        let modified = |file| fs::metadata(folder.join(file)).and_then(|data| data.modified());
        let locked =
            modified("package-lock.json").context("cannot read tests/browser/package-lock.json")?;
        if !modified("node_modules/.package-lock.json").is_ok_and(|installed| installed >= locked) {
            npm()?.args(["ci", "--no-audit", "--no-fund"]).run()?;
        }
        npm()
    }
}
