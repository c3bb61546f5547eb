//! Two folders, or two files of several modules: a row for each name that either has.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use rayon::prelude::*;
use spvlens_protocol::compare::Compared;

use super::painter::{Ink, Painter};
use super::{Diff, Line, Outcome, Unread, compare, conclude, summary};
use crate::batch;
use crate::failure::{Done, Failure};
use crate::folder::Listed;
use crate::input::name_of;
use crate::json::json_line;
use crate::modules::Item;
use crate::report::Reporter;

/// What became of the modules of one name.
pub(super) struct Row {
    /// Their name within their files; empty if each is all of its file.
    module: String,
    names: [Option<String>; 2],
    outcome: Result<Outcome, Unread>,
}

pub(super) fn folders(arguments: &Diff, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let mut pairs = BTreeMap::<PathBuf, [Option<Listed>; 2]>::new();
    for (side, root) in [&arguments.old, &arguments.new].into_iter().enumerate() {
        for file in arguments.walk.files_in(root) {
            let relative = file
                .path
                .strip_prefix(root)
                .unwrap_or(&file.path)
                .to_owned();
            pairs.entry(relative).or_default()[side] = Some(file);
        }
    }
    let mut has_rows = false;
    batch::for_each_item(
        &Vec::from_iter(pairs),
        |(_, files)| {
            let mut read = files.each_ref().map(|it| {
                it.as_ref()
                    .map(|it| arguments.choice.read(&it.path, it.role).with_gaps())
            });
            let sides = read
                .each_mut()
                .map(|it| it.as_mut().map(|it| std::mem::take(&mut it.items)));
            (
                rows(
                    sides.map(Option::unwrap_or_default),
                    "folder",
                    arguments.ignore_debug,
                ),
                read,
            )
        },
        |(relative, _), (rows, read)| {
            read.into_iter()
                .flatten()
                .for_each(|it| _ = it.reported(reporter));
            has_rows |= !rows.is_empty();
            print(arguments, &name_of(relative), rows, out, reporter)
        },
    )?;
    let why = || Failure::Refused(format!("neither folder has a {}", arguments.walk.wanted()));
    has_rows.then_some(()).ok_or_else(why)
}

/// Pairs the modules of two files by their names. `whole` is what the two were found in.
pub(super) fn rows(sides: [Vec<Item>; 2], whole: &str, ignore_debug: bool) -> Vec<Row> {
    let (mut pairs, mut places) = (Vec::<[Option<Item>; 2]>::new(), BTreeMap::new());
    for (side, items) in sides.into_iter().enumerate() {
        for item in items {
            // Failures have no name, and a file may have several.
            let known = places.get(&item.stable_name).copied();
            let place = known
                .filter(|&it: &usize| pairs[it][side].is_none())
                .unwrap_or(pairs.len());
            places.insert(item.stable_name.clone(), place);
            pairs.resize_with(pairs.len().max(place + 1), Default::default);
            pairs[place][side] = Some(item);
        }
    }
    let row = |pair: [Option<Item>; 2]| Row {
        module: String::from_iter(pair.iter().flatten().take(1).map(|it| &*it.stable_name)),
        names: pair
            .each_ref()
            .map(|it| Some(it.as_ref()?.name.to_string())),
        outcome: summarize(pair, whole, ignore_debug),
    };
    pairs.into_par_iter().map(row).collect()
}

fn summarize(pair: [Option<Item>; 2], whole: &str, ignore_debug: bool) -> Result<Outcome, Unread> {
    let side = if pair[0].is_some() { "old" } else { "new" };
    match pair.map(|it| it.map(|it| it.contents)) {
        [Some(old), Some(new)] => Ok(Outcome::of(&mut compare([old, new], ignore_debug)?)),
        // What could not be listed or followed has no partner either, and opening it said why.
        alone if alone.iter().flatten().any(Result::is_err) => Err(alone.map(|it| it?.err())),
        _ => Ok(Outcome::from(Compared {
            headline: format!("Only in the {side} {whole}"),
            breaking: true,
            ..Compared::default()
        })),
    }
}

/// The rows of the two files that have this `path` in their folders.
pub(super) fn print(
    arguments: &Diff,
    path: &str,
    rows: Vec<Row>,
    out: &mut dyn Write,
    reporter: &mut Reporter,
) -> Done {
    for Row {
        module,
        names,
        outcome,
    } in rows
    {
        let outcome = &conclude(
            arguments,
            &names.clone().map(Option::unwrap_or_default),
            outcome,
            reporter,
        );
        let steps = [path, &module].into_iter().filter(|it| !it.is_empty());
        let file = &Vec::from_iter(steps).join("/");
        if arguments.json {
            let (file, files) = (Some(&**file), names.each_ref().map(Option::as_deref));
            json_line(
                &Line {
                    file,
                    files,
                    outcome,
                },
                out,
            )?;
            out.flush()?;
        } else if !file.is_empty() {
            let painter = &mut Painter::new(out);
            painter.put(Ink::Plain, &format!("{file}: "))?;
            summary::headline(&outcome.compared, painter)?;
            painter.flush()?;
        }
    }
    Ok(())
}
