//! `spvlens extract`.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use spvlens_engine::{Container, FoundModule, describe_found};
use spvlens_protocol::Diagnostic;

use crate::failure::{Done, Failure};
use crate::input::{Input, name_of};
use crate::json::json_line;
use crate::modules::{Choice, pick};
use crate::report::{Reporter, warning};

/// The longest stem of a file that is written. File systems allow 255 bytes.
const MAX_STEM_BYTES: usize = 200;

/// Windows takes a file of such a name for a device, whatever its ending.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

#[derive(Args)]
pub(crate) struct Extract {
    /// Any file: a header, a log, a program, a library, a cache, or a zip, tar or gzip of them; - is standard input
    file: PathBuf,
    #[command(flatten)]
    choice: Choice,
    /// Write each module as a .spv file into this folder, which is created if it is missing
    #[arg(short, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Overwrite existing files
    #[arg(long, requires = "output")]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Default, Serialize)]
pub(crate) struct Listed {
    file: String,
    modules: Vec<Row>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Row {
    /// From 1.
    number: usize,
    name: String,
    offset: u64,
    size: u32,
    version: Option<String>,
    stages: Vec<String>,
    damage: Option<String>,
    /// The file that it was written to.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
}

pub(crate) fn run(arguments: &Extract, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let (path, choice) = arguments.choice.for_path(&arguments.file);
    let input = Input::open(path)?;
    let file = input.name.clone();
    let Container {
        mut modules,
        diagnostics,
        ..
    } = input.search_all()?;
    reporter.in_binary(&file, &diagnostics);
    for module in modules.iter_mut().filter(|it| it.name.is_empty()) {
        let own = path.file_name().filter(|&it| it != "-");
        module.name = own.map_or("module".to_owned(), |it| name_of(it.as_ref()));
    }
    // A module has the same file whether it is written alone or with the others.
    let mut chosen = Vec::from_iter((1..).zip(modules.iter().zip(file_names(&modules))));
    if let Some(choice) = choice.filter(|_| !modules.is_empty()) {
        let names = Vec::from_iter(modules.iter().map(|it| &*it.name));
        chosen = vec![chosen.swap_remove(pick(&file, &names, &choice)?)];
    }
    if let Some(folder) = arguments.output.as_deref().filter(|_| !chosen.is_empty()) {
        prepare(folder, chosen.iter().map(|it| &*it.1.1), arguments.force)?;
    }
    let mut rows = Vec::new();
    for (number, (module, file_name)) in chosen {
        let (described, binary) = describe_found(module);
        let path = arguments
            .output
            .as_ref()
            .map(|folder| folder.join(file_name));
        match (&path, &binary) {
            (Some(path), Some(binary)) => write(path, binary, arguments.force)?,
            (Some(_), None) => warning(&format!(
                "{} was not written, because it has errors",
                module.name
            )),
            (None, _) => {}
        }
        if described.damage.is_some() {
            reporter.unmet();
        }
        rows.push(Row {
            number,
            name: described.name,
            offset: module.offset,
            size: described.size,
            version: described.version,
            stages: described.stages,
            damage: described.damage,
            path: path.as_deref().filter(|_| binary.is_some()).map(name_of),
        });
    }
    match arguments.json {
        true => json_line(
            &Listed {
                file,
                modules: rows,
                diagnostics,
            },
            out,
        ),
        false => Ok(table(&rows, out)?),
    }
}

fn table(rows: &[Row], out: &mut dyn Write) -> io::Result<()> {
    let cells = |row: &Row| {
        let stages = if row.stages.is_empty() {
            "-".to_owned()
        } else {
            row.stages.join(",")
        };
        let version = row.version.clone().unwrap_or("-".to_owned());
        [
            row.number.to_string(),
            format!("{:#x}", row.offset),
            row.size.to_string(),
            version,
            stages,
            row.name.clone(),
        ]
    };
    let head = ["#", "Offset", "Bytes", "SPIR-V", "Stage", "Name"].map(str::to_owned);
    let lines = Vec::from_iter([head].into_iter().chain(rows.iter().map(cells)));
    let width = |column: usize| lines.iter().map(|it| it[column].len()).max().unwrap_or(0);
    let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(width);
    let remarks = [None].into_iter().chain(rows.iter().map(Some));
    for ([number, offset, size, version, stages, name], row) in
        lines.iter().zip(remarks).filter(|_| !rows.is_empty())
    {
        write!(
            out,
            "{number:>a$}  {offset:>b$}  {size:>c$}  {version:d$}  {stages:e$}  {name}"
        )?;
        if let Some(path) = row.and_then(|it| it.path.as_ref()) {
            write!(out, " -> {path}")?;
        }
        if let Some(damage) = row.and_then(|it| it.damage.as_ref()) {
            write!(out, " (damaged: {damage})")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// A name for each module's file, with nothing that could lead out of a folder. No two are the same,
/// even where letter case makes no difference.
fn file_names(modules: &[FoundModule]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |(number, module): (usize, &FoundModule)| {
        let stem = safe_stem(&module.name);
        let is_free = taken.insert(stem.to_ascii_lowercase());
        // No stem has a `~`.
        if is_free {
            format!("{stem}.spv")
        } else {
            format!("{stem}~{number}.spv")
        }
    };
    (1..).zip(modules).map(name).collect()
}

fn safe_stem(name: &str) -> String {
    let name = name.strip_suffix(".gz").unwrap_or(name);
    let name = [".spv", ".spvasm", ".spirv"]
        .iter()
        .find_map(|it| name.strip_suffix(it))
        .unwrap_or(name);
    let is_unsafe = |it: char| !it.is_ascii_alphanumeric() && !"._-".contains(it);
    let stem = name.replace(is_unsafe, "_");
    let stem = stem[stem.len().saturating_sub(MAX_STEM_BYTES)..].trim_start_matches(['.', '-']);
    let first = stem
        .split('.')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let is_device = DEVICES.contains(&first.trim_end_matches(|it: char| it.is_ascii_digit()));
    if stem.is_empty() || is_device {
        format!("_{stem}")
    } else {
        stem.to_owned()
    }
}

/// Makes the folder. Unless files may be replaced, nothing is written if any would be.
fn prepare<'n>(folder: &Path, names: impl Iterator<Item = &'n str>, may_replace: bool) -> Done {
    fs::create_dir_all(folder).map_err(|source| Failure::Write {
        name: name_of(folder),
        source,
    })?;
    let mut there = names
        .map(|it| folder.join(it))
        .filter(|it| !may_replace && it.symlink_metadata().is_ok());
    let Some(first) = there.next() else {
        return Ok(());
    };
    let others = match there.count() {
        0 => String::new(),
        count => format!(", along with {count} more"),
    };
    Err(Failure::Refused(format!(
        "nothing was written: {} is already there{others}; choose another folder, or use --force",
        name_of(&first)
    )))
}

/// The file appears whole or not at all. A link of its name is replaced, and never followed.
fn write(path: &Path, binary: &[u8], may_replace: bool) -> Done {
    let written = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        let mut new = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
        new.write_all(binary)?;
        match may_replace {
            true => new.persist(path)?,
            false => new.persist_noclobber(path)?,
        };
        Ok(())
    };
    written().map_err(|source| Failure::Write {
        name: name_of(path),
        source,
    })
}
