//! The project's tasks.

mod codegen;
mod conformance;
mod tools;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Regenerate the grammar tables from the pinned Khronos files
    Codegen {
        /// Change nothing; fail if the committed tables are stale
        #[arg(long)]
        check: bool,
    },
    /// Compare with the reference tools
    Conformance {
        /// Also compare every .spv and .spvasm file under this folder
        #[arg(long, value_name = "DIR")]
        corpus: Option<std::path::PathBuf>,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Codegen { check } => codegen::run(check),
        Task::Conformance { corpus } => conformance::run(corpus.as_deref()),
    }
}
