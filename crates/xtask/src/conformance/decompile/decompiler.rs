//! Runs spvlens or SPIRV-Cross on a module, and tells a text from a crash or a hang.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::tools::wait_within;

/// How a text starts that is not meant to compile.
const READING_ONLY: &str = "// For reading only";

const TIME_LIMIT: Duration = Duration::from_secs(30);

pub(super) struct Decompiler {
    program: PathBuf,
    arguments: &'static [&'static str],
    /// The exit statuses that come with a text.
    statuses: &'static [i32],
}

impl Decompiler {
    pub(super) fn spvlens(program: &Path) -> Self {
        Self {
            program: program.to_owned(),
            arguments: &["decompile"],
            statuses: &[0, 1],
        }
    }

    /// Left to itself, it writes the version of the source, which may lack what the module uses.
    pub(super) fn spirv_cross(program: &Path) -> Self {
        Self {
            program: program.to_owned(),
            arguments: &["-V", "--version", "460", "--no-es"],
            statuses: &[0],
        }
    }

    /// The text, or why there is none. It is also written beside `module`, as a `.glsl` file.
    pub(super) fn decompile(&self, module: &Path) -> Result<Result<String, String>> {
        let [text, errors] = ["glsl", "stderr"].map(|it| module.with_extension(it));
        let child = Command::new(&self.program)
            .args(self.arguments)
            .arg(module)
            .stdout(File::create(&text)?)
            .stderr(File::create(&errors)?)
            .spawn()?;
        let Some(status) = wait_within(child, TIME_LIMIT)?.map(|end| end.status) else {
            return Ok(Err(format!("no end in {} s", TIME_LIMIT.as_secs())));
        };
        let has_ended_well = status.code().is_some_and(|it| self.statuses.contains(&it));
        Ok(match String::from_utf8(fs::read(text)?) {
            Ok(text) if has_ended_well && !text.trim().is_empty() => Ok(text),
            Err(_) if has_ended_well => Err("the text is not UTF-8".to_owned()),
            _ => {
                let errors = fs::read(errors)?;
                let errors = String::from_utf8_lossy(&errors);
                let said = Vec::from_iter(errors.trim().lines().take(2)).join(" ");
                let lack = if has_ended_well { "no text, and " } else { "" };
                Err(format!("{lack}{status}: {said}"))
            }
        })
    }
}

pub(super) fn is_for_reading_only(text: &str) -> bool {
    text.starts_with(READING_ONLY)
}
