//! `cargo xtask test`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde_json::{Value, json};

use crate::site::BUNDLER;
use crate::tools::system::{self, CHROMEDRIVER, CHROMIUM, FIREFOX};
use crate::tools::{self, Component, Run, Shell, WASM_TARGET, catalogue};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Stage {
    /// `cargo test`
    Native,
    /// wasm-bindgen-test, in headless Chromium and Firefox
    Wasm,
    /// The release site in Chromium and Firefox, and the package
    Site,
}

pub(crate) fn run(only: Option<Stage>) -> Result<()> {
    let wanted = |stage| only.is_none_or(|only| only == stage);
    let components: &[Component] = if only == Some(Stage::Native) {
        &[]
    } else {
        &[Component::Wasm]
    };
    let mut shell = Shell::with_rust(components)?;
    let scratch = tempfile::tempdir()?;

    // All set-up comes first: what the user must install by hand is named before any long wait.
    let mut steps = Vec::new();
    if wanted(Stage::Native) {
        let mut cargo = shell.command("cargo")?;
        cargo.args(["test", "--no-fail-fast"]);
        steps.push(("the native tests", cargo));
    }
    if wanted(Stage::Wasm) {
        let [chromium, firefox] = wasm_tests(&mut shell, scratch.path())?;
        steps.push(("the WebAssembly tests in Chromium", chromium));
        steps.push(("the WebAssembly tests in Firefox", firefox));
    }
    if wanted(Stage::Site) {
        let [chromium, firefox] = system::provide(&shell, [&CHROMIUM, &FIREFOX])?;
        let geckodriver = geckodriver(&mut shell)?;
        let (mut playwright, mut selenium) = (shell.npm()?, shell.npm()?);
        playwright.arg("test").env(CHROMIUM.variable, chromium);
        selenium.args(["run", "test:firefox"]);
        selenium.envs([(FIREFOX.variable, firefox), (GECKODRIVER, geckodriver)]);
        shell.provide(&catalogue::wasm_bindgen()?)?;
        // Selected as the release build selects it, so that its libraries are compiled once.
        let mut bundler = shell.command("cargo")?;
        bundler.args(["test", BUNDLER]);
        steps.push(("the tests of the bundler", bundler));
        for (name, task) in [
            ("the release build", "build"),
            ("the package's build", "package"),
        ] {
            let mut command = Command::new(std::env::current_exe()?);
            command.arg(task);
            steps.push((name, command));
        }
        steps.push(("the tests of the site in Chromium", playwright));
        steps.push(("the tests of the site in Firefox", selenium));
    }

    for (name, command) in &mut steps {
        tools::say(format!("running {name}"));
        command.run().with_context(|| format!("{name} failed"))?;
    }
    let names: Vec<_> = steps.iter().map(|(name, _)| *name).collect();
    tools::say(format!("passed: {}", names.join(", ")));
    Ok(())
}

/// The commands for Chromium and for Firefox. They differ in nothing that makes cargo build again.
fn wasm_tests(shell: &mut Shell, scratch: &Path) -> Result<[Command; 2]> {
    let [chromium, chromedriver, firefox] =
        system::provide(shell, [&CHROMIUM, &CHROMEDRIVER, &FIREFOX])?;
    let geckodriver = geckodriver(shell)?;
    shell.provide(&catalogue::wasm_bindgen()?)?;
    let packages = wasm_test_packages(&shell.metadata()?);
    ensure!(
        !packages.is_empty(),
        "no package has wasm-bindgen-test as a dev-dependency"
    );

    let command = |variable: &str, driver: &Path, capabilities: Value| -> Result<Command> {
        let file = scratch.join(format!("{}.json", variable.to_lowercase()));
        fs::write(&file, capabilities.to_string())?;
        let mut cargo = shell.command("cargo")?;
        cargo.args(["test", "--no-fail-fast", "--tests", "--target", WASM_TARGET]);
        cargo.args(packages.iter().map(|name| format!("--package={name}")));
        // The runner takes the first driver that it finds a variable for.
        for other in [
            GECKODRIVER,
            "SAFARIDRIVER",
            CHROMEDRIVER.variable,
            "MSEDGEDRIVER",
        ] {
            cargo
                .env_remove(other)
                .env_remove(format!("{other}_REMOTE"));
        }
        cargo
            .env(variable, driver)
            .env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", file);
        // Without this, a suite that does not ask for a browser runs in Node both times.
        cargo.env("WASM_BINDGEN_USE_BROWSER", "1");
        // The default of 20 seconds covers a whole suite, which a busy machine can exceed.
        if std::env::var_os(TIMEOUT).is_none() {
            cargo.env(TIMEOUT, "180");
        }
        Ok(cargo)
    };
    Ok([
        command(
            CHROMEDRIVER.variable,
            &chromedriver,
            chromium_options(&chromium, system::is_root(shell)),
        )?,
        command(GECKODRIVER, &geckodriver, firefox_options(&firefox)?)?,
    ])
}

fn geckodriver(shell: &mut Shell) -> Result<PathBuf> {
    if let Some(path) = system::chosen(GECKODRIVER)? {
        return Ok(path);
    }
    let folder = shell.provide(&catalogue::geckodriver())?;
    Ok(folder.join(format!("geckodriver{}", std::env::consts::EXE_SUFFIX)))
}

const GECKODRIVER: &str = "GECKODRIVER";
const TIMEOUT: &str = "WASM_BINDGEN_TEST_TIMEOUT";

fn wasm_test_packages(metadata: &tools::Metadata) -> Vec<String> {
    let has_tests = |package: &&tools::Package| {
        let mut dependencies = package.dependencies.iter();
        dependencies.any(|d| d.name == "wasm-bindgen-test" && d.kind.as_deref() == Some("dev"))
    };
    metadata
        .packages
        .iter()
        .filter(has_tests)
        .map(|package| package.name.clone())
        .collect()
}

/// WebDriver capabilities that keep Chromium off the network.
fn chromium_options(binary: &Path, is_root: bool) -> Value {
    let mut arguments = vec![
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
        "--no-first-run",
    ];
    if is_root {
        arguments.push("--no-sandbox");
    }
    json!({ "goog:chromeOptions": { "binary": binary.to_string_lossy(), "args": arguments } })
}

/// WebDriver capabilities that keep Firefox off the network.
fn firefox_options(binary: &Path) -> Result<Value> {
    let file = tools::root().join("tests/browser/firefox-preferences.json");
    let preferences: Value = serde_json::from_slice(&fs::read(file)?)?;
    let binary = binary.to_string_lossy();
    Ok(json!({ "moz:firefoxOptions": { "binary": binary, "prefs": preferences } }))
}
