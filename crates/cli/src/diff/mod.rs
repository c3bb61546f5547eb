//! `spvlens diff`.

mod many;
mod painter;
mod summary;
mod unified;

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use spvlens_engine::{Contents, FileComparison, ReadModule};
use spvlens_protocol::Diagnostic;
use spvlens_protocol::compare::Compared;

use self::painter::Painter;
use crate::failure::{Done, Failure};
use crate::folder::Walk;
use crate::input::Input;
use crate::json::json_line;
use crate::modules::{Choice, Item, Role, must_choose};
use crate::report::Reporter;

#[derive(Args)]
pub(crate) struct Diff {
    /// The old module in any form, a file with modules in it, a folder with .spv and .spvasm files, or - for standard input
    #[arg(value_name = "A")]
    old: PathBuf,
    /// The new module, file or folder
    #[arg(value_name = "B")]
    new: PathBuf,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    walk: Walk,
    /// Leave out names, source text, lines and the other debug information
    #[arg(long)]
    ignore_debug: bool,
    /// Exit with 1 only for a change that can break the host or change where the module runs
    #[arg(long)]
    only_breaking: bool,
    /// Show the differences as GLSL
    #[arg(long, conflicts_with_all = ["summary", "json"])]
    code: bool,
    /// Print only the summary
    #[arg(long)]
    summary: bool,
    /// Print one JSON object for each pair of modules
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Line<'a> {
    /// The name within two folders, or within two files of several modules.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    /// A folder may lack one.
    files: [Option<&'a str>; 2],
    #[serde(flatten)]
    outcome: &'a Outcome,
}

#[derive(Serialize)]
struct Outcome {
    #[serde(flatten)]
    compared: Compared,
    /// The instructions that are removed, and those that are added.
    marked_rows: [Vec<u32>; 2],
}

impl Outcome {
    fn of(comparison: &mut FileComparison) -> Self {
        Self {
            compared: comparison.summary(),
            marked_rows: comparison.marked_rows(),
        }
    }
}

impl From<Compared> for Outcome {
    fn from(compared: Compared) -> Self {
        Self {
            compared,
            marked_rows: Default::default(),
        }
    }
}

/// Why each of two files could not be read.
type Unread = [Option<Failure>; 2];

pub(crate) fn run(arguments: &Diff, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let paths = [&*arguments.old, &*arguments.new];
    let refuse = |why: &str| Err(Failure::Refused(why.to_owned()));
    match paths.map(Path::is_dir) {
        [true, true] if arguments.code => refuse("--code compares two files, not folders"),
        [true, true] => many::folders(arguments, out, reporter),
        [false, false] if paths == [Path::new("-"); 2] => {
            refuse("standard input can be only one of the two files")
        }
        [false, false] => two_files(arguments, out, reporter),
        [is_old_a_folder, _] => {
            // That the other is missing is the likelier mistake.
            Input::open(paths[usize::from(is_old_a_folder)])?;
            refuse("a folder can be compared only with a folder")
        }
    }
}

fn two_files(arguments: &Diff, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let paths = [&*arguments.old, &*arguments.new];
    let [mut old, mut new] = paths.map(|it| {
        arguments
            .choice
            .read(it, Role::AmongOthers)
            .with_gaps()
            .reported(reporter)
    });
    for side in [&mut old, &mut new] {
        // A file that lacks the chosen module is a mistake in the call.
        let refused = side.pop_if(|it| matches!(it.contents, Err(Failure::Refused(_))));
        refused.map(|it| it.contents).transpose()?;
    }
    if old.iter().chain(&new).all(|it| it.contents.is_ok()) {
        arguments.choice.check_found()?;
    }
    let [old, new] = match [old, new].map(<[Item; 1]>::try_from) {
        [Ok([old]), Ok([new])] => [old, new],
        sides => {
            return several_modules(
                arguments,
                sides.map(|it| it.map_or_else(|all| all, Vec::from)),
                out,
                reporter,
            );
        }
    };
    let names = [&old, &new].map(|it| it.name.to_string());
    let (comparison, outcome) = match compare([old.contents, new.contents], arguments.ignore_debug)
    {
        Ok(mut comparison) => {
            let outcome = Outcome::of(&mut comparison);
            (Some(comparison), Ok(outcome))
        }
        Err(unread) => (None, Err(unread)),
    };
    let outcome = &conclude(arguments, &names, outcome, reporter);
    if arguments.json {
        let line = Line {
            file: None,
            files: names.each_ref().map(|it| Some(&**it)),
            outcome,
        };
        return json_line(&line, out);
    }
    let Some(mut comparison) = comparison else {
        return Ok(());
    };
    let painter = &mut Painter::new(out);
    summary::write(&outcome.compared, &names, &comparison, painter)?;
    if !arguments.summary && !outcome.compared.same {
        // A reader need not wait for the decompiler.
        painter.flush()?;
        unified::write(&mut comparison, arguments.code, &names, painter)?;
    }
    // The process is about to end, and freeing two large models piece by piece takes a while.
    std::mem::forget(comparison);
    Ok(painter.flush()?)
}

/// Two files, of which one at least has several modules.
fn several_modules(
    arguments: &Diff,
    sides: [Vec<Item>; 2],
    out: &mut dyn Write,
    reporter: &mut Reporter,
) -> Done {
    let is_plain = |side: &Vec<Item>| matches!(&side[..], [only] if only.name.module.is_none() && only.contents.is_ok());
    if let Some(several) = sides
        .iter()
        .find(|it| it.len() > 1)
        .filter(|_| arguments.code || sides.iter().any(is_plain))
    {
        let names = Vec::from_iter(several.iter().filter_map(|it| it.name.module.as_deref()));
        return Err(must_choose(&several[0].name.file, &names));
    }
    let rows = many::rows(sides, "file", arguments.ignore_debug);
    many::print(arguments, "", rows, out, reporter)
}

fn compare(
    files: [Result<Contents<'static>, Failure>; 2],
    ignore_debug: bool,
) -> Result<FileComparison, Unread> {
    match files.map(|it| it.map(ReadModule::read)) {
        [Ok(old), Ok(new)] => Ok(FileComparison::new([old, new], ignore_debug)),
        read => Err(read.map(Result::err)),
    }
}

/// Reports what is wrong with the files, and whether the pair fails the call.
fn conclude(
    arguments: &Diff,
    names: &[String; 2],
    outcome: Result<Outcome, Unread>,
    reporter: &mut Reporter,
) -> Outcome {
    let outcome = match outcome {
        Ok(outcome) => {
            reporter.in_files(names, &outcome.compared.diagnostics);
            outcome
        }
        Err(unread) => {
            let failures = (0..).zip(unread).filter_map(|(file, it)| Some((file, it?)));
            let report = |(file, failure)| {
                let is_printed = !matches!(failure, Failure::BadInput { .. });
                let diagnostic = Diagnostic {
                    file: Some(file),
                    ..reporter.unread(failure)
                };
                if !is_printed {
                    reporter.in_files(names, std::slice::from_ref(&diagnostic));
                }
                diagnostic
            };
            Outcome::from(Compared {
                diagnostics: failures.map(report).collect(),
                ..FileComparison::without_module()
            })
        }
    };
    let compared = &outcome.compared;
    if compared.breaking || !compared.same && !arguments.only_breaking {
        reporter.unmet();
    }
    outcome
}
