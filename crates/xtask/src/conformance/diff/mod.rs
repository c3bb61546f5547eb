//! `spvlens diff` on copies of modules whose differences are known, and beside spirv-diff.

mod canonical;
mod copies;
mod edit;
mod module;
mod peer;
mod reorder;

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::corpus::{Known, SHARE_ONE_IN, module_files, read_module, share};
use super::workbench::{Workbench, in_parallel, relative};
use crate::tools;

/// What each check works with.
struct Harness<'a> {
    bench: Workbench<'a>,
    seed: u64,
    /// Where the files of failures outlast the run.
    failures: PathBuf,
}

struct Sample {
    name: String,
    bytes: Vec<u8>,
}

/// What the checks read of the product's line of JSON.
#[derive(Deserialize)]
struct Reply {
    same: bool,
    removed: usize,
    added: usize,
    marked_rows: [Vec<usize>; 2],
}

/// Each check runs, whatever became of the one before.
pub(super) fn run(product: &Path, corpus: Option<&Path>, seed: u64, is_full: bool) -> Result<()> {
    let root = tools::root();
    let harness = Harness {
        bench: Workbench::new(product)?,
        seed,
        failures: root.join("target/diff"),
    };
    match fs::remove_dir_all(&harness.failures) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
        _ => {}
    }
    let in_folder = |base: &Path, folder: &str, is_whole: bool| {
        let paths = share(module_files(&base.join(folder))?, is_whole, seed);
        harness.read(&paths, base)
    };
    let mut compiled = in_folder(&root, "web/examples", true)?;
    let (mut others, mut pairs) = (in_folder(&root, "tests/fixtures", true)?, None);
    if let Some(corpus) = corpus {
        if !is_full {
            println!("diff: one module in {SHARE_ONE_IN} of the corpus; `--full` takes all");
        }
        compiled.extend(in_folder(corpus, "modules", is_full)?);
        others.extend(in_folder(corpus, "assembly", is_full)?);
        pairs = Some(in_folder(corpus, "diff", true)?);
        let known = share(Known::read_all(&corpus.join("validation"))?, is_full, seed);
        others.extend(in_parallel(&known, |it| {
            let (name, bytes) = (it.id.clone(), it.assemble(&harness.bench)?);
            Ok(Sample { name, bytes })
        })?);
    } else {
        println!("diff: only the examples and the fixtures, because there is no `--corpus DIR`");
    }
    let all = compiled.iter().chain(pairs.iter().flatten()).chain(&others);
    let outcomes = [
        copies::check(&harness, &Vec::from_iter(all)),
        pairs.map_or(Ok(()), |it| peer::given_pairs(&harness, &it)),
        peer::optimized(&harness, &compiled),
    ];
    let failed = Vec::from_iter(outcomes.iter().filter_map(|it| it.as_ref().err()));
    let failed = Vec::from_iter(failed.iter().map(|it| format!("{it:#}")));
    ensure!(failed.is_empty(), "{}", failed.join("\n"));
    Ok(())
}

impl Harness<'_> {
    fn read(&self, paths: &[PathBuf], base: &Path) -> Result<Vec<Sample>> {
        let read = in_parallel(paths, |path| read_module(&self.bench, path))?;
        let samples = paths.iter().zip(read).filter_map(|(path, bytes)| {
            let name = relative(path, base);
            if bytes.is_none() {
                println!("diff: {name} is left out, because spirv-as refuses it");
            }
            Some(Sample {
                name,
                bytes: bytes?,
            })
        });
        Ok(samples.collect())
    }

    /// The product's reply for each pair, which it reads as two folders.
    fn compare(&self, pairs: &[[&[u8]; 2]]) -> Result<Vec<Reply>> {
        if pairs.is_empty() {
            return Ok(Vec::new());
        }
        let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
        for (index, pair) in pairs.iter().enumerate() {
            for (folder, bytes) in folders.iter().zip(pair) {
                fs::write(folder.path().join(format!("{index:08}.spv")), bytes)?;
            }
        }
        let mut command = self.bench.product();
        command.args(["diff", "--json"]);
        let output = command.args(folders.iter().map(|it| it.path())).output()?;
        let replies = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
        let replies: Vec<Reply> = replies.collect::<Result<_, _>>()?;
        if replies.len() != pairs.len() || !matches!(output.status.code(), Some(0 | 1)) {
            let errors = String::from_utf8_lossy(&output.stderr);
            let last = Vec::from_iter(errors.lines().rev().take(4));
            let [old, new] = folders.map(|it| it.keep());
            anyhow::bail!(
                "`spvlens diff {} {}` gave {} of {} replies, and ended with {}: {last:?}",
                old.display(),
                new.display(),
                replies.len(),
                pairs.len(),
                output.status
            );
        }
        Ok(replies)
    }

    /// Writes a pair to a folder of `failures`, and says where that is.
    fn keep(&self, name: &str, pair: [&[u8]; 2]) -> Result<String> {
        let name = name.replace(|it: char| !it.is_alphanumeric() && it != '.', "-");
        // A test's name may be longer than that of a file can be.
        let folder = self
            .failures
            .join(&name[name.ceil_char_boundary(name.len().saturating_sub(200))..]);
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        for (file, bytes) in ["old.spv", "new.spv"].into_iter().zip(pair) {
            fs::write(folder.join(file), bytes)?;
        }
        Ok(format!("kept in {}", relative(&folder, tools::root())))
    }
}
