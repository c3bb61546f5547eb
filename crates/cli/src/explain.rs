//! `spvlens explain`.

use std::io::{self, Write};

use serde::Serialize;
use spvlens_engine::{Engine, ReadModule, SizeLimit};
use spvlens_protocol::paste::{Clue, ClueKind, Explained};

use crate::arguments;
use crate::failure::Done;
use crate::host::site;
use crate::input::Input;
use crate::json::json_line;
use crate::report::{Reporter, warning};

#[derive(Serialize)]
struct Line<'a> {
    files: &'a [String],
    #[serde(flatten)]
    explained: &'a Explained,
}

pub(crate) fn run(
    arguments: &arguments::Explain,
    out: &mut dyn Write,
    reporter: &mut Reporter,
) -> Done {
    let input = arguments
        .file
        .as_deref()
        .map_or_else(|| Ok(Input::standard()), Input::open)?;
    let text = input.text(SizeLimit::TEXT)?;
    let (files, modules) =
        (arguments.choice).read_all(&arguments.with, ReadModule::read, reporter)?;
    let explained = Engine::default().explain(&text, &modules);
    reporter.in_files(&files, &explained.diagnostics);
    if explained.clues.is_empty() {
        warning("nothing was recognised: the text has no VUID, SPIR-V name, symbol, id or offset");
        reporter.unmet();
    }
    if arguments.json {
        return json_line(
            &Line {
                files: &files,
                explained: &explained,
            },
            out,
        );
    }
    Ok(explained
        .clues
        .iter()
        .try_for_each(|it| clue(it, &files, out))?)
}

fn clue(it: &Clue, files: &[String], out: &mut dyn Write) -> io::Result<()> {
    let file = it
        .module
        .map(|number| format!(" in {}", files[number as usize]));
    // Their names say what they are.
    let kind = (!matches!(it.kind, ClueKind::Binding | ClueKind::Location))
        .then(|| format!("{} ", it.kind));
    writeln!(
        out,
        "{}{}{}",
        kind.unwrap_or_default(),
        it.name.text,
        file.unwrap_or_default()
    )?;
    let lines = it
        .lines
        .iter()
        .map(|line| String::from_iter(line.iter().map(|it| &*it.text)));
    let sites = it.sites.iter().map(|it| format!("<- {}", site(it)));
    lines
        .chain(sites)
        .chain(it.url.clone())
        .try_for_each(|line| writeln!(out, "  {line}"))
}
