//! `spvlens pipeline` and its verdict against a real driver under the validation layer.

mod ash;
mod boundaries;
pub(super) mod layer;
mod messages;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::layer::{Lavapipe, Objection, Trial};
use super::workbench::{VulkanHeaders, Workbench, conclude, files, items};
use crate::codegen::{limits, valid_usage};
use crate::tools;

/// Where spvlens and the layer may differ, and why spvlens is right.
const DIFFERENCES: &str = include_str!("../../../data/layer.tsv");

/// Names how many of the corpus's pipelines are tried. Each takes a device of its own.
const SHARE_VARIABLE: &str = "SPVLENS_PIPELINES";
const USUAL_SHARE: usize = 120;

/// The fixtures' stages that go together. Every other file is tried alone.
const FIXTURE_PIPELINES: [&str; 6] = [
    "bindless-views",
    "builtin-block",
    "locations",
    "primitive-id",
    "stage-all-bits",
    "wider-output",
];

pub(super) fn run(product: &Path, corpus: Option<&Path>, seed: u64) -> Result<()> {
    check_rules()?;
    let bench = Workbench::new(product)?;
    let lavapipe = Lavapipe::new(&bench)?;
    let profile = lavapipe.profile()?;
    let asker = Asker {
        bench: &bench,
        profile: &profile,
        headers: VulkanHeaders::read()?,
    };

    let (mut trials, mut faults, mut counts) =
        (Vec::new(), Vec::new(), BTreeMap::<&str, usize>::new());
    for it in boundaries::all(
        &bench,
        &serde_json::from_str(&fs::read_to_string(&profile)?)?,
    )? {
        let reply = asker.ask(&it.files, &["--spec", &it.spec])?;
        let is_it = |lack: &Value| {
            lack["any_of"][0]
                .as_str()
                .is_some_and(|name| name.starts_with(it.limit))
        };
        if items(&reply["profiles"][0]["lacking"]).iter().any(is_it) != it.is_past {
            faults.push(format!("{}: spvlens says {}", it.name, reasons(&reply)));
        }
        trials.push(Trial {
            name: it.name,
            reply,
        });
    }
    let mut groups = fixtures()?;
    groups.extend(
        corpus
            .map(|it| sample(&bench, it, seed))
            .transpose()?
            .unwrap_or_default(),
    );
    for (name, files) in groups {
        let reply = asker.ask(&files, &[])?;
        match asker.obstacle(&reply) {
            Some(why) => *counts.entry(why).or_default() += 1,
            None => trials.push(Trial { name, reply }),
        }
    }
    let objections = lavapipe.judge(&trials)?;
    for (trial, objections) in trials.iter().zip(&objections) {
        match compare(trial, objections) {
            Ok(outcome) => *counts.entry(outcome).or_default() += 1,
            Err(fault) => faults.push(format!("{}: {fault}", trial.name)),
        }
    }
    let counts = Vec::from_iter(counts.iter().map(|(what, count)| format!("{count} {what}")));
    println!("device: {}", counts.join(", "));
    conclude(&faults)?;
    messages::check(&asker, &lavapipe, &trials, &objections)?;
    ash::check(&bench, &trials)
}

/// Each rule of run time must be in a table, and each that the tables cite must exist or be newer than the list.
fn check_rules() -> Result<()> {
    let (known, rows) = (valid_usage::known()?, valid_usage::rows()?);
    let own = rows.iter().flat_map(|it| &it.2).map(String::as_str);
    let listed = BTreeSet::from_iter(own.chain(valid_usage::cited_in(limits::TABLE)));
    let of_run_time = Vec::from_iter(
        known
            .keys()
            .filter(|it| it.starts_with("VUID-RuntimeSpirv-")),
    );
    ensure!(
        !of_run_time.is_empty(),
        "validusage.json has no rule of run time"
    );
    let unlisted = of_run_time
        .iter()
        .filter(|it| !listed.contains(it.as_str()))
        .map(|it| format!("{it} is in no table"));
    let misspelt = listed
        .iter()
        .filter(|it| !it.contains("RuntimeSpirv") && !known.contains_key(**it));
    conclude(&Vec::from_iter(
        unlisted.chain(misspelt.map(|it| format!("{it} does not exist"))),
    ))?;
    println!(
        "device: all {} VUID-RuntimeSpirv rules are in a table",
        of_run_time.len()
    );
    Ok(())
}

struct Asker<'a> {
    bench: &'a Workbench<'a>,
    profile: &'a Path,
    headers: VulkanHeaders,
}

impl Asker<'_> {
    fn ask(&self, files: &[PathBuf], switches: &[&str]) -> Result<Value> {
        let call = |more: &[&str]| -> Result<Value> {
            let mut product = self.bench.product();
            product
                .args(["pipeline", "--json", "--profile"])
                .arg(self.profile);
            let output = product.args(switches).args(more).args(files).output()?;
            serde_json::from_slice(&output.stdout)
                .with_context(|| format!("no reply for {files:?}"))
        };
        let reply = call(&[])?;
        // From that version on, shader objects need nothing else to be enabled.
        if layer::kind(&reply) == "SHADER_OBJECTS" {
            call(&["--vulkan", "1.3"])
        } else {
            Ok(reply)
        }
    }

    /// Why the harness cannot try it.
    fn obstacle(&self, reply: &Value) -> Option<&'static str> {
        if reply["c"] == "" {
            Some("without a layout")
        } else if !items(&reply["heaps"]).is_empty() {
            Some("with descriptor heaps, which the host must map")
        } else {
            (!self.headers.have_all_of(reply["enable"]["c"].as_str()?))
                .then_some("newer than the C headers")
        }
    }
}

type Groups = Vec<(String, Vec<PathBuf>)>;

fn fixtures() -> Result<Groups> {
    let root = tools::root().join("tests/fixtures/device");
    let mut groups = BTreeMap::<String, Vec<PathBuf>>::new();
    for path in files(&root, "spv")? {
        let name = path.strip_prefix(&root)?.to_string_lossy().into_owned();
        let folder = FIXTURE_PIPELINES
            .into_iter()
            .find(|it| name.starts_with(it));
        groups
            .entry(folder.map_or(name, str::to_owned))
            .or_default()
            .push(path);
    }
    Ok(groups.into_iter().collect())
}

/// Stages go together if their names are the same up to the first dot. Those that trace rays go by folder.
fn sample(bench: &Workbench<'_>, corpus: &Path, seed: u64) -> Result<Groups> {
    let mut groups = BTreeMap::<String, Vec<PathBuf>>::new();
    for path in files(&corpus.join("modules"), "spv")? {
        let name = path.strip_prefix(corpus)?.to_string_lossy().into_owned();
        let key = match name.split_once('.') {
            Some((stem, rest)) if rest.starts_with('r') => {
                stem.rsplit_once('/').map_or(stem, |it| it.0)
            }
            Some((stem, rest)) if !rest.starts_with("comp") => stem,
            _ => &name,
        };
        groups.entry(key.to_owned()).or_default().push(path);
    }
    for (index, path) in files(&corpus.join("assembly"), "spvasm")?
        .into_iter()
        .enumerate()
    {
        let module = bench.write(&format!("assembly{index}.spv"), "")?;
        let assembled = bench
            .product()
            .arg("asm")
            .arg(&path)
            .arg("-o")
            .arg(&module)
            .output()?;
        if assembled.status.success() {
            groups.insert(
                path.strip_prefix(corpus)?.to_string_lossy().into_owned(),
                vec![module],
            );
        }
    }
    let mut groups = Vec::from_iter(groups);
    fastrand::Rng::with_seed(seed).shuffle(&mut groups);
    groups.truncate(std::env::var(SHARE_VARIABLE).map_or(Ok(USUAL_SHARE), |it| it.parse())?);
    Ok(groups)
}

/// What the trial counts as, or else how spvlens and the layer differ.
fn compare(trial: &Trial, objections: &[Objection]) -> Result<&'static str, String> {
    let fit = &trial.reply["profiles"][0];
    let is_excused = |verdict: &str, text: &str| {
        let mut rows = DIFFERENCES
            .lines()
            .filter_map(|it| it.strip_prefix(verdict)?.split('\t').nth(1));
        let text = format!("{} {text}", trial.name);
        rows.any(|words| words.split(' ').all(|it| text.contains(it)))
    };
    if objections.iter().any(|it| it.id == "harness") {
        return Err("the harness failed".to_owned());
    }
    let of_layer = Vec::from_iter(objections.iter().filter(|it| it.id != "crash"));
    if fit["runs"] == true {
        return match of_layer.iter().find(|it| !is_excused("yes", &it.id)) {
            Some(it) => Err(format!(
                "spvlens says yes, and the layer {}: {}",
                it.id, it.message
            )),
            None if !of_layer.is_empty() => Ok("yes, with an objection that layer.tsv explains"),
            None if !objections.is_empty() => {
                Ok("yes, with the layer silent and a crash in the driver")
            }
            None => Ok("yes, with the layer silent"),
        };
    }
    match reasons(&trial.reply) {
        why if why.is_empty() => Ok("cannot tell"),
        _ if !of_layer.is_empty() => Ok("no, with an objection"),
        why if is_excused("no", &why) => Ok("no, by a rule that the layer does not check"),
        why => Err(format!("the layer is silent, and spvlens says {why}")),
    }
}

/// Why the answer is no.
fn reasons(reply: &Value) -> String {
    let fit = &reply["profiles"][0];
    let lacking = items(&fit["lacking"])
        .iter()
        .map(|it| format!("{} for {}", it["any_of"], it["wanted_by"]));
    Vec::from_iter(lacking.chain(fit["invalid"].as_str().map(str::to_owned))).join("; ")
}
