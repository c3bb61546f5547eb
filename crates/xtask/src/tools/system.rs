//! The programs that come from the system's packages. Only root has them installed, and only by apt-get.

use std::env;
use std::path::{self, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::process::Run;
use super::shell::Shell;

/// A program that the system provides.
pub(crate) struct Program {
    /// The variable with which the user names a copy.
    pub(crate) variable: &'static str,
    /// Debian's packages for it.
    packages: &'static str,
    /// Its names on PATH, and its places on macOS and Windows.
    places: &'static [&'static str],
}

const fn program(
    variable: &'static str,
    packages: &'static str,
    places: &'static [&'static str],
) -> Program {
    Program {
        variable,
        packages,
        places,
    }
}

pub(crate) const CHROMIUM: Program = program(
    "SPVLENS_CHROMIUM",
    "chromium",
    &[
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    ],
);
pub(crate) const FIREFOX: Program = program(
    "SPVLENS_FIREFOX",
    "firefox-esr",
    &[
        "firefox",
        "firefox-esr",
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        r"C:\Program Files\Mozilla Firefox\firefox.exe",
    ],
);
pub(crate) const CHROMEDRIVER: Program =
    program("CHROMEDRIVER", "chromium-driver", &["chromedriver"]);
pub(crate) const C_COMPILER: Program =
    program("SPVLENS_CC", "gcc libc6-dev", &["cc", "gcc", "clang"]);
pub(crate) const CXX_COMPILER: Program = program("SPVLENS_CXX", "g++", &["c++", "g++", "clang++"]);
pub(crate) const SPIRV_CROSS: Program =
    program("SPVLENS_SPIRV_CROSS", "spirv-cross", &["spirv-cross"]);
pub(crate) const CLANG: Program = program("SPVLENS_CLANG", "clang-19", &["clang-19"]);
/// The version matters: that of LLVM 14, for one, puts every operand in parentheses.
pub(crate) const CXXFILT: Program = program("SPVLENS_CXXFILT", "llvm-19", &["llvm-cxxfilt-19"]);

/// Where each program is, after installing those that are missing.
pub(crate) fn provide<const N: usize>(
    shell: &Shell,
    programs: [&Program; N],
) -> Result<[PathBuf; N]> {
    let locate = |program: &Program| -> Result<_> {
        let usual = || program.places.iter().find_map(|place| shell.find(place));
        Ok(chosen(program.variable)?.or_else(usual))
    };
    let is_missing = |program: &&Program| matches!(locate(program), Ok(None));
    let missing = Vec::from_iter(programs.into_iter().filter(is_missing));
    if !missing.is_empty() {
        install(shell, &missing)?;
    }
    let mut paths = [const { PathBuf::new() }; N];
    for (path, program) in paths.iter_mut().zip(programs) {
        *path = locate(program)?.with_context(|| program.not_found())?;
    }
    Ok(paths)
}

impl Program {
    fn not_found(&self) -> String {
        let (name, variable) = (self.places[0], self.variable);
        format!("{name} is not on PATH, and {variable} does not name it")
    }
}

/// The program that the user named in `variable`, if any.
pub(crate) fn chosen(variable: &str) -> Result<Option<PathBuf>> {
    let Some(value) = env::var_os(variable).filter(|value| !value.is_empty()) else {
        return Ok(None);
    };
    let program = which::which(&value).with_context(|| {
        format!(
            "{variable} names {}, which is not a program",
            value.display()
        )
    })?;
    Ok(Some(path::absolute(program)?))
}

/// Installs `programs` if this process is root's, and otherwise fails with what to do.
fn install(shell: &Shell, programs: &[&Program]) -> Result<()> {
    let missing = String::from_iter(programs.iter().map(|it| it.not_found() + ".\n"));
    if shell.find("apt-get").is_none() {
        bail!("{missing}Install what is missing from your system's packages.");
    }
    let packages = Vec::from_iter(programs.iter().map(|it| it.packages)).join(" ");
    let install = format!("install --yes --no-install-recommends {packages}");
    ensure!(
        is_root(shell),
        "{missing}On Debian, run:\n    sudo apt-get update && sudo apt-get {install}"
    );
    // apt-get fails while another task runs it.
    let _lock = shell.cache.lock("system-packages")?;
    for arguments in ["update", &install] {
        let mut apt = shell.command("apt-get")?;
        apt.env("DEBIAN_FRONTEND", "noninteractive");
        apt.args(arguments.split(' ')).run()?;
    }
    Ok(())
}

pub(crate) fn is_root(shell: &Shell) -> bool {
    let id = shell.command("id").and_then(|mut id| id.arg("-u").read());
    id.is_ok_and(|id| id.trim() == "0")
}
