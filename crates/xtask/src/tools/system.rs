//! The programs that come from the system's package manager. Only root has them installed.

use std::env;
use std::path::{self, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::process::{Run, say};
use super::shell::Shell;

/// A program that the system provides.
pub(crate) struct Program {
    /// The variable with which the user names a copy.
    pub(crate) variable: &'static str,
    /// Its names on PATH, and its places on macOS and Windows.
    places: &'static [&'static str],
    package: Package,
}

/// What to ask the system's package manager for.
pub(super) struct Package {
    title: &'static str,
    /// The names that each of [`MANAGERS`] has for it, in that order.
    names: [&'static str; MANAGERS.len()],
}

struct Manager {
    /// What to run first, so that the manager knows today's packages.
    refresh: Option<&'static str>,
    install: &'static str,
    needs_root: bool,
}

const MANAGERS: [Manager; 5] = [
    Manager {
        refresh: Some("apt-get update"),
        install: "apt-get install --yes --no-install-recommends",
        needs_root: true,
    },
    Manager {
        refresh: None,
        install: "dnf install --assumeyes",
        needs_root: true,
    },
    Manager {
        refresh: None,
        install: "pacman --sync --needed --noconfirm",
        needs_root: true,
    },
    Manager {
        refresh: None,
        install: "brew install",
        needs_root: false,
    },
    Manager {
        refresh: None,
        install: "winget install",
        needs_root: false,
    },
];

pub(crate) const CHROMIUM: Program = Program {
    variable: "SPVLENS_CHROMIUM",
    places: &[
        "chromium",
        "chromium-browser",
        "google-chrome",
        "chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    ],
    package: Package {
        title: "Chromium",
        names: [
            "chromium",
            "chromium",
            "chromium",
            "google-chrome",
            "Google.Chrome",
        ],
    },
};

pub(crate) const CHROMEDRIVER: Program = Program {
    variable: "CHROMEDRIVER",
    places: &["chromedriver"],
    package: Package {
        title: "ChromeDriver",
        names: [
            "chromium-driver",
            "chromedriver",
            "chromium",
            "chromedriver",
            "Chromium.ChromeDriver",
        ],
    },
};

pub(crate) const FIREFOX: Program = Program {
    variable: "SPVLENS_FIREFOX",
    places: &[
        "firefox-esr",
        "firefox",
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        r"C:\Program Files\Mozilla Firefox\firefox.exe",
    ],
    package: Package {
        title: "Firefox",
        names: [
            "firefox-esr",
            "firefox",
            "firefox",
            "firefox",
            "Mozilla.Firefox",
        ],
    },
};

pub(crate) const C_COMPILER: Program = Program {
    variable: "SPVLENS_CC",
    places: &["cc", "gcc", "clang"],
    package: Package {
        title: "a C compiler",
        names: ["gcc libc6-dev", "gcc", "gcc", "llvm", "LLVM.LLVM"],
    },
};

pub(crate) const CXX_COMPILER: Program = Program {
    variable: "SPVLENS_CXX",
    places: &["c++", "g++", "clang++"],
    package: Package {
        title: "a C++ compiler",
        names: ["g++", "gcc-c++", "gcc", "llvm", "LLVM.LLVM"],
    },
};

pub(crate) const SPIRV_CROSS: Program = Program {
    variable: "SPVLENS_SPIRV_CROSS",
    places: &["spirv-cross"],
    package: Package {
        title: "SPIRV-Cross",
        names: [
            "spirv-cross",
            "spirv-cross",
            "spirv-cross",
            "spirv-cross",
            "KhronosGroup.VulkanSDK",
        ],
    },
};

pub(super) const CLANG: Program = Program {
    variable: "SPVLENS_CLANG",
    places: &[
        "clang-19",
        "/usr/lib/llvm19/bin/clang",
        "/opt/homebrew/opt/llvm@19/bin/clang",
        "/usr/local/opt/llvm@19/bin/clang",
        r"C:\Program Files\LLVM\bin\clang.exe",
    ],
    package: Package {
        title: "clang 19",
        names: [
            "clang-19",
            "clang19",
            "clang19",
            "llvm@19",
            "LLVM.LLVM --version 19.1.7",
        ],
    },
};

pub(super) const CXXFILT: Program = Program {
    variable: "SPVLENS_CXXFILT",
    places: &["llvm-cxxfilt-19", "llvm-cxxfilt"],
    package: Package {
        title: "llvm-cxxfilt",
        names: ["llvm-19", "llvm", "llvm", "llvm", "LLVM.LLVM"],
    },
};

pub(super) const NODE: Package = Package {
    title: "Node.js 20 or later, with npm",
    names: [
        "nodejs npm",
        "nodejs npm",
        "nodejs npm",
        "node",
        "OpenJS.NodeJS.LTS",
    ],
};

impl Program {
    fn locate(&self, shell: &Shell) -> Result<Option<PathBuf>> {
        Ok(chosen(self.variable)?
            .or_else(|| self.places.iter().find_map(|place| shell.find(place))))
    }
}

/// Where each program is, after installing those that are missing.
pub(crate) fn provide<const N: usize>(
    shell: &Shell,
    programs: [&Program; N],
) -> Result<[PathBuf; N]> {
    let mut missing = Vec::new();
    for program in programs {
        if program.locate(shell)?.is_none() {
            missing.push(&program.package);
        }
    }
    if !missing.is_empty() {
        install(shell, &missing)?;
    }
    let mut paths = [const { PathBuf::new() }; N];
    for (path, program) in paths.iter_mut().zip(programs) {
        *path = program.locate(shell)?.with_context(|| {
            format!(
                "{} is not on PATH; set {} to its path",
                program.package.title, program.variable
            )
        })?;
    }
    Ok(paths)
}

/// The program that the user named in `variable`, if any.
pub(crate) fn chosen(variable: &str) -> Result<Option<PathBuf>> {
    let Some(value) = env::var_os(variable).filter(|value| !value.is_empty()) else {
        return Ok(None);
    };
    let program = which::which(&value);
    ensure!(
        program.is_ok(),
        "{variable} names {}, which is not a program",
        value.display()
    );
    Ok(Some(path::absolute(program?)?))
}

/// Installs `packages` if this process is root's, and otherwise fails with the command to run.
pub(super) fn install(shell: &Shell, packages: &[&Package]) -> Result<()> {
    let titles = packages
        .iter()
        .map(|package| package.title)
        .collect::<Vec<_>>()
        .join(", ");
    let is_present = |manager: &Manager| {
        manager
            .install
            .split(' ')
            .next()
            .and_then(|name| shell.find(name))
            .is_some()
    };
    let Some(index) = MANAGERS.iter().position(is_present) else {
        bail!(
            "missing: {titles}. There is no package manager here that xtask knows; install by hand"
        );
    };
    let manager = &MANAGERS[index];
    let mut names: Vec<_> = packages
        .iter()
        .map(|package| package.names[index])
        .collect();
    names.dedup();
    if is_ubuntu() {
        // Ubuntu has no extended-support release of Firefox.
        names
            .iter_mut()
            .for_each(|name| *name = name.trim_end_matches("-esr"));
    }
    let install = format!("{} {}", manager.install, names.join(" "));
    let lines = manager.refresh.into_iter().chain([install.as_str()]);

    if !(manager.needs_root && is_root(shell)) {
        let sudo = if manager.needs_root { "sudo " } else { "" };
        let commands: Vec<_> = lines.map(|line| format!("{sudo}{line}")).collect();
        bail!("missing: {titles}. Run:\n    {}", commands.join(" && "));
    }
    // A package manager fails while another task runs it.
    let _lock = shell.cache.lock("system-packages")?;
    say(format!("installing {titles}"));
    for line in lines {
        let mut words = line.split(' ');
        let mut command = shell.command(words.next().unwrap_or_default())?;
        command
            .args(words)
            .env("DEBIAN_FRONTEND", "noninteractive")
            .run()?;
    }
    Ok(())
}

pub(crate) fn is_root(shell: &Shell) -> bool {
    cfg!(unix)
        && shell
            .command("id")
            .and_then(|mut id| id.arg("-u").read())
            .is_ok_and(|id| id.trim() == "0")
}

fn is_ubuntu() -> bool {
    std::fs::read_to_string("/etc/os-release")
        .is_ok_and(|text| text.lines().any(|line| line == "ID=ubuntu"))
}
