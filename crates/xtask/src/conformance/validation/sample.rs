//! A module with its environment and flags, and what each validator says of it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{fmt, fs};

use anyhow::{Result, bail};
use serde::Deserialize;

use crate::conformance::workbench::{Workbench, run_with_input};
use crate::tools;

/// The files in one call of the product. Windows limits the length of a command.
const FILES_AT_ONCE: usize = 200;

#[derive(Clone)]
pub(super) struct Sample {
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
    /// `--target-env` and the rest, for either validator.
    pub(super) flags: Vec<String>,
}

/// What spirv-val says.
pub(super) struct Peer {
    pub(super) is_valid: bool,
    message: String,
}

/// What `spvlens val --json` says, and `spvlens needs --json` in the same keys.
#[derive(Deserialize)]
pub(super) struct Reply {
    pub(super) valid: Option<bool>,
    cannot_tell: Option<String>,
    pub(super) environment: Option<Environment>,
    diagnostics: Vec<Finding>,
}

#[derive(Deserialize)]
pub(super) struct Environment {
    pub(super) name: String,
}

#[derive(Deserialize)]
pub(super) struct Finding {
    severity: String,
    message: String,
    pub(super) instruction: Option<u32>,
    pub(super) vuid: Option<String>,
}

impl Sample {
    pub(super) fn new(name: &str, bytes: Vec<u8>, environment: &str) -> Self {
        Self {
            name: name.to_owned(),
            bytes,
            flags: vec!["--target-env".to_owned(), environment.to_owned()],
        }
    }

    /// None if spirv-val crashes, as it does on a few broken modules.
    pub(super) fn ask_peer(&self, bench: &Workbench<'_>) -> Result<Option<Peer>> {
        let output = run_with_input(
            bench.tool("spirv-val").args(&self.flags).arg("-"),
            &self.bytes,
        )?;
        let said = [output.stderr, output.stdout].concat();
        let said = String::from_utf8_lossy(&said);
        let message = said.lines().find(|it| it.starts_with("error"));
        let code = output.status.code().filter(|it| (0..=1).contains(it));
        Ok(code.map(|code| Peer {
            is_valid: code == 0,
            message: message.unwrap_or_default().to_owned(),
        }))
    }

    /// Writes it where it outlasts the run.
    pub(super) fn keep(&self, number: usize) -> Result<PathBuf> {
        let folder = tools::root().join("target/mutants");
        fs::create_dir_all(&folder)?;
        let path = folder.join(format!("{number}.spv"));
        fs::write(&path, &self.bytes)?;
        Ok(path)
    }
}

/// The replies of `spvlens val`, in the order of `samples`.
pub(super) fn ask_product(bench: &Workbench<'_>, samples: &[Sample]) -> Result<Vec<Reply>> {
    let (mut groups, mut replies) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for (index, sample) in samples.iter().enumerate() {
        groups.entry(&sample.flags).or_default().push(index);
    }
    for (flags, indexes) in groups {
        let modules = Vec::from_iter(indexes.iter().map(|&it| &samples[it]));
        let arguments = Vec::from_iter(["val"].into_iter().chain(flags.iter().map(String::as_str)));
        replies.extend(
            indexes
                .into_iter()
                .zip(ask_about(bench, &arguments, &modules)?),
        );
    }
    Ok(replies.into_values().collect())
}

/// The replies of any command that takes many modules. The flags of the samples are not read.
pub(super) fn ask_about(
    bench: &Workbench<'_>,
    arguments: &[&str],
    samples: &[&Sample],
) -> Result<Vec<Reply>> {
    let mut replies = Vec::new();
    for chunk in samples.chunks(FILES_AT_ONCE) {
        let mut command = bench.product();
        command.args(arguments).arg("--json");
        for (index, sample) in chunk.iter().enumerate() {
            command.arg(bench.write(&format!("{index}.spv"), &sample.bytes)?);
        }
        let output = command.output()?;
        let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
        let read: Vec<Reply> = lines.collect::<Result<_, _>>()?;
        if read.len() != chunk.len() {
            // A crash takes the other replies with it, so halving finds its cause.
            let [only] = chunk else {
                for half in chunk.chunks(chunk.len().div_ceil(2)) {
                    ask_about(bench, arguments, half)?;
                }
                bail!(
                    "`spvlens {}` gave {} of {} replies",
                    arguments[0],
                    read.len(),
                    chunk.len()
                );
            };
            let (kept, said) = (only.keep(0)?, String::from_utf8_lossy(&output.stderr));
            bail!("no reply for {only}, kept as {}: {said}", kept.display());
        }
        replies.extend(read);
    }
    Ok(replies)
}

impl Reply {
    pub(super) fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.diagnostics.iter().filter(|it| it.severity == "error")
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.flags[1..].join(" "))
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_valid {
            true => f.write_str("spirv-val accepts it"),
            false => write!(f, "spirv-val says {}", self.message),
        }
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.errors().next(), &self.cannot_tell) {
            (Some(error), _) => write!(f, "spvlens says {}", error.message),
            (None, Some(why)) => write!(f, "spvlens cannot tell: {why}"),
            (None, None) => f.write_str("spvlens accepts it"),
        }
    }
}
