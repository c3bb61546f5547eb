//! The project's tasks.

mod codegen;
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
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Codegen { check } => codegen::run(check),
    }
}
