//! Gets a tool of the catalogue: from PATH, from the cache, or from one of its sources.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::cache::Check;
use super::catalogue::{Source, Tool};
use super::process::{Run, line, say};
use super::shell::Shell;

/// The programs that can install from conda-forge, fastest first.
const CONDA_CLIENTS: [&str; 3] = ["micromamba", "mamba", "conda"];

impl Shell {
    /// Puts `tool` on this shell's PATH, installing it if need be, and returns its programs' folder.
    pub(crate) fn provide(&mut self, tool: &Tool) -> Result<PathBuf> {
        if let Some(folder) = self.on_path(tool) {
            return Ok(folder);
        }
        let prefix = self.install(tool, &|prefix| self.programs_under(tool, prefix).is_some())?;
        let folder = self
            .programs_under(tool, &prefix)
            .with_context(|| format!("{} is gone", tool.name))?;
        self.prepend(folder.clone());
        Ok(folder)
    }

    /// The folder of the programs that PATH leads to, if they are a version of `tool` that will do.
    pub(super) fn on_path(&self, tool: &Tool) -> Option<PathBuf> {
        let (first, _) = tool.programs.first()?;
        let folder = self.find(first)?.parent()?.to_owned();
        self.runs_from(tool, &folder).then_some(folder)
    }

    /// The folder of `tool`'s working programs in an installation.
    pub(super) fn programs_under(&self, tool: &Tool, prefix: &Path) -> Option<PathBuf> {
        // On Windows, conda packages use the last two.
        let folders = [
            prefix.join("bin"),
            prefix.join("Library").join("bin"),
            prefix.to_owned(),
        ];
        folders
            .into_iter()
            .find(|folder| self.runs_from(tool, folder))
    }

    fn runs_from(&self, tool: &Tool, folder: &Path) -> bool {
        tool.programs.iter().all(|(name, wanted)| {
            which::which_in(name, Some(folder), folder).is_ok_and(|program| {
                self.command_at(&program)
                    .arg("--version")
                    .read()
                    .is_ok_and(|text| wanted.accepts(&text))
            })
        })
    }

    /// The tool's folder in the cache, filled from the first source that can if it is not there yet.
    pub(super) fn install(&self, tool: &Tool, works: Check<'_>) -> Result<PathBuf> {
        let (name, prefix) = (&tool.name, self.cache.folder(&tool.name));
        if self.cache.has(name, works) {
            return Ok(prefix);
        }
        let mut sources: Vec<_> = tool.sources.iter().collect();
        if self.uses_conda_rust()
            || env::var_os("SPVLENS_PREFER_CONDA").is_some_and(|v| !v.is_empty())
        {
            sources.sort_by_key(|source| !matches!(source, Source::Conda(_)));
        }
        let mut advice = String::new();
        for source in sources {
            let attempts = self.installers(source, &prefix);
            let mut problem = None;
            for installer in &attempts {
                let Some(program) = self.find(installer.get_program()) else {
                    problem = Some(missing_installer(source));
                    break;
                };
                let install = || {
                    say(format!("installing {name} into {}", prefix.display()));
                    self.command_at(&program).args(installer.get_args()).run()
                };
                match self.cache.fill(name, works, &install)? {
                    Ok(()) => return Ok(prefix),
                    Err(error) => say(format!("{error:#}")),
                }
            }
            if let Some(installer) = attempts.last() {
                let problem = problem.unwrap_or("Mend what went wrong above, then run");
                advice += &format!("\n{problem}:\n    {}", line(installer));
            }
        }
        bail!("cannot get {name}.{advice}")
    }

    /// The commands that install from `source` into `prefix`, to be tried in turn.
    fn installers(&self, source: &Source, prefix: &Path) -> Vec<Command> {
        match source {
            // The crate's own lock file is tried first, but a mirror may lack a version in it.
            Source::Cargo(package, settings) => [Some("--locked"), None]
                .map(|locked| {
                    let mut cargo = Command::new("cargo");
                    cargo
                        .args(["install", package])
                        .args(locked)
                        .args(settings)
                        .arg("--root")
                        .arg(prefix);
                    cargo
                })
                .into(),
            Source::Conda(packages) => {
                let client = CONDA_CLIENTS
                    .into_iter()
                    .find(|client| self.find(client).is_some());
                let mut conda = Command::new(client.unwrap_or(CONDA_CLIENTS[0]));
                conda.args(["create", "--yes", "--quiet", "--override-channels"]);
                conda
                    .args(["--channel", "conda-forge", "--prefix"])
                    .arg(prefix)
                    .args(packages);
                vec![conda]
            }
            Source::Pip(package) => {
                let mut pip = Command::new(if cfg!(windows) { "py" } else { "python3" });
                pip.args(["-m", "pip", "install", "--quiet", "--no-deps", package]);
                pip.arg("--target").arg(prefix);
                vec![pip]
            }
        }
    }
}

fn missing_installer(source: &Source) -> &'static str {
    match source {
        Source::Cargo(..) => "Put cargo on PATH, then run",
        Source::Pip(_) => "Install Python 3 with pip, then run",
        Source::Conda(_) if cfg!(target_os = "macos") => {
            "Install micromamba (`brew install micromamba`), mamba or conda, then run"
        }
        Source::Conda(_) if cfg!(windows) => {
            "Install micromamba (`winget install Mamba.Micromamba`), mamba or conda, then run"
        }
        Source::Conda(_) => "Install micromamba, mamba or conda, then run",
    }
}
