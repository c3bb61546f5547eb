//! Gets a tool of the catalogue: from PATH, from the cache, or from one of its sources.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use semver::{Version, VersionReq};

use super::cache;
use super::catalogue::{Source, Tool};
use super::process::{Run, line, say};
use super::shell::Shell;

/// The programs that can install from conda-forge, fastest first.
const CONDA_CLIENTS: [&str; 3] = ["micromamba", "mamba", "conda"];

/// The cheapest build. These tools wait for other programs far longer than they compute.
const QUICK_PROFILE: [&str; 5] = [
    "debug=false",
    "debug-assertions=false",
    "overflow-checks=false",
    "incremental=false",
    "panic='abort'",
];

impl Shell {
    /// Puts `tool` on this shell's PATH, installing it if need be, and returns its programs' folder.
    pub(crate) fn provide(&mut self, tool: &Tool) -> Result<PathBuf> {
        let on_path = self.on_path(tool);
        on_path.map_or_else(|| self.provide_from_cache(tool), Ok)
    }

    /// The same, whatever is on PATH.
    pub(super) fn provide_from_cache(&mut self, tool: &Tool) -> Result<PathBuf> {
        let prefix = self.install(tool)?;
        let folder = self.programs_under(tool, &prefix);
        let folder = folder.with_context(|| cache::broken(&prefix))?;
        self.path.insert(0, folder.clone());
        Ok(folder)
    }

    /// Whether [`Self::provide`] would have to install `tool`.
    pub(crate) fn lacks(&self, tool: &Tool) -> bool {
        !self.cache.has(&tool.name) && self.on_path(tool).is_none()
    }

    /// The tool's folder in the cache, filled from the first source that can if it is not there yet.
    pub(crate) fn install(&self, tool: &Tool) -> Result<PathBuf> {
        let (name, prefix) = (&tool.name, self.cache.folder(&tool.name));
        if self.cache.has(name) {
            return Ok(prefix);
        }
        let _lock = self.cache.lock(name)?;
        let mut advice = String::new();
        for source in &tool.sources {
            let (needed, installers) = self.installers(source, &prefix);
            for installer in &installers {
                let Some(program) = self.find(installer.get_program()) else {
                    break;
                };
                let outcome = self.cache.fill(name, || {
                    say(format!("installing {name} into {}", prefix.display()));
                    self.command_at(&program).args(installer.get_args()).run()?;
                    let works = self.programs_under(tool, &prefix).is_some();
                    ensure!(works || tool.programs.is_empty(), "{name} does not run");
                    Ok(())
                });
                match outcome {
                    Ok(()) => return Ok(prefix),
                    Err(error) => say(format!("{error:#}")),
                }
            }
            let last = installers.last().map(line).unwrap_or_default();
            advice += &format!("\nWith {needed}, this gets it:\n    {last}");
        }
        bail!("cannot get {name}.{advice}")
    }

    /// What `source` needs, and the commands that install from it into `prefix`, to be tried in turn.
    fn installers(&self, source: &Source, prefix: &Path) -> (&str, Vec<Command>) {
        // Each line ends with the option that takes the folder.
        let command = |program, line: String| {
            let mut command = Command::new(program);
            command.args(line.split_whitespace()).arg(prefix);
            command
        };
        match source {
            Source::Conda(packages) => {
                let client = CONDA_CLIENTS.into_iter().find(|it| self.find(it).is_some());
                let options = "--yes --quiet --override-channels --channel conda-forge";
                let line = format!("create {packages} {options} --prefix");
                let conda = command(client.unwrap_or(CONDA_CLIENTS[0]), line);
                ("micromamba, mamba or conda", vec![conda])
            }
            Source::Binstall(package) => {
                // Its other strategies take a third party's build, or compile with full optimization.
                let line = format!("{package} --no-confirm --strategies crate-meta-data --root");
                ("cargo-binstall", vec![command("cargo-binstall", line)])
            }
            Source::Cargo(package, optimized) => {
                let quick = QUICK_PROFILE.map(|it| format!(" --config=profile.dev.{it}"));
                let optimize = |it| format!(" --config=profile.dev.package.{it}.opt-level=1");
                let profile = quick.concat() + &String::from_iter(optimized.iter().map(optimize));
                // The default features are TLS and checks for updates.
                let install = format!("install {package} --no-default-features --debug{profile}");
                // The crate's own lock file is tried first, but a mirror may lack a version in it.
                let attempt = |locked| command("cargo", format!("{install} {locked} --root"));
                ("cargo", vec![attempt("--locked"), attempt("")])
            }
            Source::Pip(package) => {
                let python = if cfg!(windows) { "py" } else { "python3" };
                let line = format!("-m pip install --quiet --no-deps {package} --target");
                ("Python 3 and pip", vec![command(python, line)])
            }
        }
    }

    /// The folder of the programs that PATH leads to, if they are a version of `tool` that will do.
    fn on_path(&self, tool: &Tool) -> Option<PathBuf> {
        let folder = self.find(tool.programs.first()?)?.parent()?.to_owned();
        self.runs_from(tool, &folder).then_some(folder)
    }

    /// The folder of `tool`'s working programs in an installation.
    fn programs_under(&self, tool: &Tool, prefix: &Path) -> Option<PathBuf> {
        // On Windows, conda packages use the last two.
        let folders = ["bin", "Library/bin", ""].map(|folder| prefix.join(folder));
        folders.into_iter().find(|it| self.runs_from(tool, it))
    }

    fn runs_from(&self, tool: &Tool, folder: &Path) -> bool {
        let find = |name| which::which_in(name, Some(folder), folder).ok();
        let programs: Option<Vec<_>> = tool.programs.iter().map(find).collect();
        programs.unwrap_or_default().first().is_some_and(|first| {
            let output = self.command_at(first).arg("--version").read();
            output.is_ok_and(|output| is_accepted(&tool.versions, &output))
        })
    }
}

/// Whether the first version in `output`, which `--version` printed, meets `requirement`.
fn is_accepted(requirement: &str, output: &str) -> bool {
    let words = output.split_whitespace();
    let version = words.map(|it| it.trim_start_matches('v')).find_map(|word| {
        // Many programs give fewer than three numbers.
        let mut numbers = word.split(['.', '-']).map_while(|it| it.parse().ok());
        let (major, minor) = (numbers.next()?, numbers.next().unwrap_or(0));
        Some(Version::new(major, minor, numbers.next().unwrap_or(0)))
    });
    let both = VersionReq::parse(requirement).ok().zip(version);
    both.is_some_and(|(requirement, version)| requirement.matches(&version))
}

#[test]
fn versions_are_compared_as_numbers() {
    assert!(is_accepted(">=0.21.14", "trunk 0.21.14\n"));
    assert!(!is_accepted(">=0.21.14", "trunk 0.21.9"));
    assert!(is_accepted(">=20", "v100.1.0"));
    assert!(!is_accepted(">=121", "wasm-opt version 108 (version_108)"));
    assert!(!is_accepted("*", "no version here"));
    assert!(is_accepted("=2026.4", "SPIRV-Tools v2026.4 v2026.4-0-g12"));
    assert!(!is_accepted("=2026.4", "SPIRV-Tools v2026.40"));
}
