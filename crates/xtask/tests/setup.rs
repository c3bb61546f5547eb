//! The set-up, on pretend machines whose programs are shell scripts that record their calls.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

/// A script cannot be started while a process forked by another test still has it open for writing.
static TURN: Mutex<()> = Mutex::new(());

/// What every script begins with: it logs its call, and can write further such scripts.
const PRELUDE: &str = r#"#!/bin/sh
PATH=/usr/bin:/bin
[ "$1" = --version ] || echo "${0##*/} $*" >> "$HOME/log"
program() { mkdir -p "${1%/*}"; { cat "$HOME/prelude"; echo "$2"; } > "$1"; chmod +x "$1"; }
"#;

const RUSTC: &str = r#"[ "$2" = sysroot ] && echo "$HOME/sysroot" || echo "$HOME/wasm-std""#;

const CARGO: &str = r#"
for root; do :; done
case "$1 $2" in
    "install trunk@"*) program "$root/bin/trunk" 'echo trunk 0.21.14' ;;
    "install wasm-bindgen-cli@"*)
        case "$*" in *--locked*) exit 101 ;; esac
        for name in wasm-bindgen wasm-bindgen-test-runner; do
            program "$root/bin/$name" "echo $name ${2#*@}"
        done ;;
    metadata*) echo '{"target_directory": "target", "packages": [
        {"name": "plain", "dependencies": [{"name": "insta", "kind": "dev"}]},
        {"name": "web", "dependencies": [{"name": "wasm-bindgen-test", "kind": "dev"}]}]}' ;;
    test*) echo "drivers: ${CHROMEDRIVER##*/}/${GECKODRIVER##*/}" >> "$HOME/log"
        cat "${WASM_BINDGEN_TEST_WEBDRIVER_JSON:-/dev/null}" >> "$HOME/log" ;;
esac"#;

const MICROMAMBA: &str = r#"
for prefix; do :; done
case "$2" in
    rust=*) program "$prefix/bin/rustc" 'echo rustc 1.96.0'
        program "$prefix/bin/cargo" 'echo cargo 1.96.0; [ "$1" = --version ] && exit
            echo "conda cargo: [$CARGO$RUSTC$RUSTUP_TOOLCHAIN] $LD_LIBRARY_PATH" >> "$HOME/log"
            exec "$HOME/bin/cargo" "$@"' ;;
    trunk=*) program "$prefix/bin/trunk" 'echo trunk 0.21.14' ;;
    binaryen=*) program "$prefix/bin/wasm-opt" 'echo wasm-opt version 121' ;;
esac"#;

/// It takes the arguments of `cargo install`, and logs only its own call.
const BINSTALL: &str = r#"HOME=$HOME/binstall; mkdir -p "$HOME"; cp "$HOME/../prelude" "$HOME"
exec "$HOME/../bin/cargo" install "$@""#;

struct Machine {
    home: TempDir,
    _turn: MutexGuard<'static, ()>,
}

/// How a task went: whether it passed, what it said and what it ran.
struct Outcome {
    passed: bool,
    said: String,
    ran: String,
}

impl Machine {
    /// A machine with cargo and rustc, but no WebAssembly target.
    fn new() -> Self {
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let machine = Self {
            home: tempfile::tempdir().unwrap(),
            _turn,
        };
        fs::write(machine.path("prelude"), PRELUDE).unwrap();
        machine
            .with("bin/rustc", RUSTC)
            .with("bin/cargo", CARGO)
            .with("bin/id", "echo 1000")
    }

    fn with_rustup(self) -> Self {
        self.with("bin/rustup", r#"mkdir "$HOME/wasm-std""#)
    }

    fn with(self, program: &str, script: &str) -> Self {
        let path = self.path(program);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, format!("{PRELUDE}{script}\n")).unwrap();
        #[cfg(unix)]
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        self
    }

    fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.home.path().join(relative)
    }

    fn xtask(&self, arguments: &str) -> Outcome {
        self.xtask_with(arguments, &[])
    }

    fn xtask_with(&self, arguments: &str, variables: &[(&str, &str)]) -> Outcome {
        fs::write(self.path("log"), "").unwrap();
        let home = self.home.path().to_str().unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_spvlens-xtask"))
            .args(arguments.split(' '))
            .env_clear()
            .env("HOME", home)
            .env("PATH", self.path("bin"))
            .env("SPVLENS_CACHE", self.path("cache"))
            .envs(
                variables
                    .iter()
                    .map(|(name, value)| (name, value.replace('~', home))),
            )
            .output()
            .unwrap();
        Outcome {
            passed: output.status.success(),
            said: String::from_utf8_lossy(&output.stderr).replace(home, "~"),
            ran: fs::read_to_string(self.path("log"))
                .unwrap()
                .replace(home, "~"),
        }
    }
}

/// Checks that `pieces` occur in `text` in this order.
#[track_caller]
fn assert_in_order(text: &str, pieces: &[&str]) {
    pieces.iter().fold(text, |rest, piece| {
        rest.split_once(piece)
            .unwrap_or_else(|| panic!("no `{piece}` at its place in:\n{text}"))
            .1
    });
}

impl Outcome {
    #[track_caller]
    fn passed_running(&self, calls: &[&str]) {
        assert!(self.passed, "{}", self.said);
        assert_in_order(&self.ran, calls);
    }

    #[track_caller]
    fn failed_saying(&self, pieces: &[&str]) {
        assert!(!self.passed, "{}", self.said);
        assert_in_order(&self.said, pieces);
    }

    #[track_caller]
    fn never_ran(&self, calls: &[&str]) {
        assert!(
            !calls.iter().any(|call| self.ran.contains(call)),
            "{}",
            self.ran
        );
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn rustup_and_cargo_are_enough_to_serve_and_are_asked_once() {
    let machine = Machine::new().with_rustup();
    let first = machine.xtask("serve --port 9000");
    first.passed_running(&[
        "rustup target add wasm32-unknown-unknown",
        "cargo install trunk@0.21.14 --no-default-features --debug",
        "--locked --root ~/cache/trunk-0.21.14",
        "trunk serve --address 127.0.0.1 --port 9000",
    ]);
    // This machine's mirror lacks a version in that crate's lock file.
    first.passed_running(&[
        "cargo install wasm-bindgen-cli@",
        "--locked",
        "cargo install wasm-bindgen-cli@",
        "trunk serve",
    ]);
    first.passed_running(&["cargo build --profile=serve", "--bin layout", "trunk serve"]);

    let second = machine.xtask("serve");
    second.passed_running(&["trunk serve"]);
    second.never_ran(&["rustup", "cargo"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn an_installed_tool_is_used_only_if_its_version_fits() {
    let machine = (Machine::new()
        .with_rustup()
        .with("bin/micromamba", MICROMAMBA))
    .with("bin/trunk", "echo trunk 0.21.15")
    .with("bin/wasm-opt", "echo wasm-opt version 108");
    machine
        .xtask("serve")
        .never_ran(&["binaryen", "trunk@", "trunk="]);
    let outcome = machine.xtask("serve --release");
    outcome.passed_running(&["binaryen=121", "trunk serve"]);
    outcome.never_ran(&["trunk@", "trunk="]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn trunk_is_not_compiled_where_there_is_a_conda_client() {
    let machine = Machine::new().with_rustup().with("bin/mamba", MICROMAMBA);
    let outcome = machine.xtask("serve");
    outcome.passed_running(&["mamba create trunk=0.21.14", "trunk serve"]);
    outcome.never_ran(&["trunk@"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn no_tool_is_compiled_where_there_is_cargo_binstall() {
    let machine = Machine::new()
        .with_rustup()
        .with("bin/cargo-binstall", BINSTALL);
    let outcome = machine.xtask("serve");
    for package in ["cargo-binstall trunk@", "cargo-binstall wasm-bindgen-cli@"] {
        outcome.passed_running(&[package, "--strategies crate-meta-data", "trunk serve"]);
    }
    outcome.never_ran(&["cargo install"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn a_source_that_fails_or_gives_what_does_not_run_is_passed_over() {
    let does_not_run = r#"for prefix; do :; done; program "$prefix/bin/trunk" 'exit 1'"#;
    let machine = (Machine::new().with_rustup())
        .with("bin/conda", does_not_run)
        .with("bin/cargo-binstall", "exit 1");
    machine.xtask("serve").passed_running(&[
        "conda create trunk=",
        "cargo-binstall trunk@",
        "cargo install trunk@",
        "trunk serve",
    ]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn an_error_in_the_sources_does_not_keep_the_server_from_starting() {
    let cargo = format!("[ \"$1\" = build ] && exit 101\n{CARGO}");
    let machine = Machine::new().with_rustup().with("bin/cargo", &cargo);
    machine
        .xtask("serve")
        .passed_running(&["cargo build", "trunk serve"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn conda_forge_takes_over_from_a_rustup_that_hangs() {
    let machine = Machine::new()
        .with("bin/rustup", "exec sleep 600")
        .with("bin/micromamba", MICROMAMBA);
    let inherited = [
        ("SPVLENS_RUSTUP_SECONDS", "1"),
        ("CARGO", "~/sysroot/bin/cargo"),
        ("RUSTC", "~/sysroot/bin/rustc"),
        ("RUSTUP_TOOLCHAIN", "stable"),
        ("LD_LIBRARY_PATH", "~/sysroot/lib:~/own"),
    ];
    let first = machine.xtask_with("serve", &inherited);
    first.passed_running(&[
        "create rust=1.96.0",
        "--override-channels --channel conda-forge --prefix ~/cache/rust-1.96.0",
        "conda cargo: [] ~/own\n",
        "trunk serve",
    ]);
    assert_in_order(&first.said, &["did not finish in 1s"]);

    for task in ["serve", "test native"] {
        machine.xtask(task).never_ran(&["rustup", "micromamba"]);
    }
    machine
        .xtask("test native")
        .passed_running(&["conda cargo", "cargo test"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn native_tests_need_no_set_up() {
    let outcome = Machine::new().with_rustup().xtask("test native");
    outcome.passed_running(&["cargo test"]);
    outcome.never_ran(&["rustup", "install"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn what_cannot_be_had_is_named_with_its_command() {
    let machine = Machine::new().with("bin/rustup", "exit 1");
    machine.xtask("serve").failed_saying(&[
        "With micromamba, mamba or conda",
        "micromamba create rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0",
        "rustup target add wasm32-unknown-unknown",
    ]);
    machine
        .xtask("codegen --check")
        .failed_saying(&["git clone", "--headers"]);
    machine
        .xtask("conformance")
        .failed_saying(&["micromamba create", "spirv-tools=2026.4"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn an_interrupted_install_is_done_again() {
    let dies = format!("{MICROMAMBA}\nkill -9 $PPID");
    let machine = Machine::new().with("bin/micromamba", &dies);
    assert!(!machine.xtask("serve").passed);
    assert!(machine.path("cache/rust-1.96.0/bin/cargo").exists());

    let machine = machine.with("bin/micromamba", MICROMAMBA);
    machine
        .xtask("serve")
        .passed_running(&["rust=1.96.0", "trunk serve"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn a_folder_that_xtask_did_not_leave_unfinished_is_never_deleted() {
    let machine = Machine::new()
        .with_rustup()
        .with("cache/trunk-0.21.14/bin/trunk", "exit 1");
    machine
        .xtask("serve")
        .failed_saying(&["~/cache/trunk-0.21.14 does not work; delete it"]);
    assert!(machine.path("cache/trunk-0.21.14/bin/trunk").exists());
}

/// A machine that lacks only ChromeDriver, which its apt-get can install.
fn without_chromedriver() -> Machine {
    (Machine::new().with_rustup())
        .with(
            "bin/apt-get",
            r#"[ "$1" = update ] || program "$HOME/bin/chromedriver" true"#,
        )
        .with("bin/chromium", "true")
        .with("bin/firefox", "true")
        .with("bin/geckodriver", "echo geckodriver 0.36.0")
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn an_ordinary_user_is_told_which_system_packages_to_install() {
    let outcome = without_chromedriver().xtask("test");
    outcome.failed_saying(&[
        "chromedriver is not on PATH, and CHROMEDRIVER does not name it",
        "sudo apt-get update && sudo apt-get install --yes --no-install-recommends chromium-driver\n",
    ]);
    outcome.never_ran(&["apt-get", "cargo test"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn without_apt_get_even_root_is_told_what_is_missing() {
    let machine = Machine::new().with_rustup().with("bin/id", "echo 0");
    let missing = [
        "SPVLENS_CHROMIUM",
        "SPVLENS_FIREFOX",
        "your system's packages",
    ];
    machine.xtask("test site").failed_saying(&missing);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn root_gets_system_packages_and_each_browser_gets_its_own_driver() {
    let machine = without_chromedriver().with("bin/id", "echo 0");
    machine.xtask("test wasm").passed_running(&[
        "apt-get update",
        "apt-get install",
        "--target wasm32-unknown-unknown --package=web\ndrivers: chromedriver/\n",
        "--no-sandbox",
        "--target wasm32-unknown-unknown --package=web\ndrivers: /geckodriver\n",
        "moz:firefoxOptions",
        "network.dns.disabled",
    ]);

    let outcome = machine.with("bin/id", "echo 1000").xtask("test wasm");
    outcome.passed_running(&["goog:chromeOptions"]);
    outcome.never_ran(&["--no-sandbox", "plain"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn a_failing_stage_fails_the_task() {
    let machine = Machine::new().with("bin/cargo", "exit 101");
    machine
        .xtask("test native")
        .failed_saying(&["the native tests failed"]);
}
