//! Two folders: a row for each name that either has.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use spvlens_protocol::compare::Compared;

use super::painter::{Ink, Painter};
use super::{Diff, Line, Outcome, Unread, compare, conclude, summary};
use crate::failure::{Done, Failure};
use crate::input::{Input, name_of};
use crate::json::json_line;
use crate::report::Reporter;
use crate::{batch, folder};

/// The file of one relative name in each folder.
type Paths = [Option<PathBuf>; 2];

pub(super) fn run(arguments: &Diff, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let mut pairs = BTreeMap::<PathBuf, Paths>::new();
    for (side, root) in [&arguments.old, &arguments.new].into_iter().enumerate() {
        for path in folder::modules_in(root) {
            let relative = path.strip_prefix(root).unwrap_or(&path).to_owned();
            pairs.entry(relative).or_default()[side] = Some(path);
        }
    }
    if pairs.is_empty() {
        let why = "neither folder has a .spv or .spvasm file";
        return Err(Failure::Refused(why.to_owned()));
    }
    batch::for_each_item(
        &Vec::from_iter(pairs),
        |(_, paths)| summarize(paths, arguments.ignore_debug),
        |(relative, paths), outcome| {
            let files = paths.each_ref().map(|it| it.as_deref().map(name_of));
            let names = files.clone().map(Option::unwrap_or_default);
            let outcome = &conclude(arguments, &names, outcome, reporter);
            let file = &name_of(relative);
            if arguments.json {
                let (file, files) = (Some(&**file), files.each_ref().map(Option::as_deref));
                json_line(
                    &Line {
                        file,
                        files,
                        outcome,
                    },
                    out,
                )?;
                return Ok(out.flush()?);
            }
            let painter = &mut Painter::new(out);
            painter.put(Ink::Plain, &format!("{file}: "))?;
            summary::headline(&outcome.compared, painter)?;
            Ok(painter.flush()?)
        },
    )
}

fn summarize(paths: &Paths, ignore_debug: bool) -> Result<Outcome, Unread> {
    if let [Some(old), Some(new)] = paths {
        return Ok(Outcome::of(&mut compare([old, new], ignore_debug)?));
    }
    // What could not be listed or followed has no partner either, and opening it says why.
    match paths.each_ref().map(|it| Input::open(it.as_ref()?).err()) {
        [None, None] => Ok(Outcome::from(Compared {
            headline: match paths[0] {
                Some(_) => "Only in the old folder".to_owned(),
                None => "Only in the new folder".to_owned(),
            },
            breaking: true,
            ..Compared::default()
        })),
        unread => Err(unread),
    }
}
