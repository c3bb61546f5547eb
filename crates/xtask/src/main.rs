//! The project's tasks. Each gets the tools that it needs, and no others.
//!
//! This crate depends on no other of the workspace, so that it builds whatever state they are in.

mod bench;
mod clang;
mod codegen;
mod conformance;
mod fuzz;
mod lint;
mod package;
mod site;
mod test;
mod tools;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

/// Builds, serves and tests spvlens, setting up whatever is missing
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Serve the page on loopback, and rebuild it on every change
    Serve {
        /// Passed on to `trunk serve`, such as `--port 9000` or `--open`
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<OsString>,
    },
    /// Write the release site to dist/
    Build,
    /// Write the JavaScript package to target/npm/
    Package,
    /// Run the tests, natively and in browsers
    Test {
        /// Run only this stage
        stage: Option<test::Stage>,
    },
    /// Run rustfmt, clippy, ESLint and tsc
    Lint,
    /// Regenerate the tables from the pinned Khronos files and clang's opencl-c.h
    Codegen {
        /// Change nothing; fail if the committed tables are stale
        #[arg(long)]
        check: bool,
        /// A checkout of SPIRV-Headers at the pinned commit
        #[arg(long, value_name = "DIR")]
        headers: Option<PathBuf>,
        /// The `profiles` folder of Vulkan-Profiles; without it Android's profiles stay as they are
        #[arg(long, value_name = "DIR")]
        profiles: Option<PathBuf>,
    },
    /// Compare with the reference tools
    Conformance {
        /// Also compare every .spv and .spvasm file under this folder
        #[arg(long, value_name = "DIR")]
        corpus: Option<PathBuf>,
        /// A checkout of SPIRV-Headers at the pinned commit [default: spirv-headers in the corpus]
        #[arg(long, value_name = "DIR")]
        headers: Option<PathBuf>,
        /// Run one part
        #[arg(long, value_name = "PART")]
        only: Option<conformance::Part>,
        /// How many changed modules both validators judge
        #[arg(long, value_name = "N", default_value_t = 20_000)]
        mutants: usize,
        #[command(flatten)]
        decompile: conformance::DecompileOptions,
    },
    /// Time the command and the page beside their peers
    Bench {
        /// Run one part
        #[arg(long, value_name = "PART")]
        only: Option<bench::Part>,
    },
    /// Run the coverage-guided fuzz targets, one after another
    Fuzz {
        /// The targets; all if there is none
        targets: Vec<String>,
        /// How long each runs
        #[arg(long, default_value_t = 300)]
        seconds: u32,
    },
    /// Run a program with a cap on its address space, for `conformance`
    #[command(hide = true)]
    Capped {
        megabytes: u64,
        program: PathBuf,
        arguments: Vec<OsString>,
    },
    /// Run a program and print its peak of memory in bytes, for `bench`
    #[command(hide = true)]
    Peak {
        program: PathBuf,
        arguments: Vec<OsString>,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Serve { arguments } => site::serve(&arguments),
        Task::Build => site::build(),
        Task::Package => package::run(),
        Task::Test { stage } => test::run(stage),
        Task::Lint => lint::run(),
        Task::Codegen {
            check,
            headers,
            profiles,
        } => codegen::run(headers.as_deref(), profiles.as_deref(), check),
        Task::Conformance {
            corpus,
            headers,
            only,
            mutants,
            decompile,
        } => conformance::run(
            corpus.as_deref(),
            headers.as_deref(),
            only,
            mutants,
            decompile,
        ),
        Task::Bench { only } => bench::run(only),
        Task::Fuzz { targets, seconds } => fuzz::run(&targets, seconds),
        Task::Capped {
            megabytes,
            program,
            arguments,
        } => conformance::capped::exec(megabytes, &program, &arguments),
        Task::Peak { program, arguments } => bench::peak::print(&program, &arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
