//! `spvlens query`.

use std::io::{self, Write};

use spvlens_protocol::record;
use spvlens_protocol::reference::{Details, Group, Match, Matches, Search};

use crate::Failure;
use crate::arguments::Query;
use crate::commands::{Done, json_line};
use crate::input::{self, Source};
use crate::report::Reporter;

pub(crate) fn run(arguments: &Query, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let mut answer = |source: &Source<'_>, out: &mut dyn Write| {
        let is_text = !arguments.json && !arguments.names;
        let found = match source.text.trim() {
            "" => Matches::default(),
            _ => spvlens_engine::search(&record!(Search {
                term: source.text.to_owned(),
                related: arguments.json,
                details: if is_text { u32::MAX } else { 0 },
            })),
        };
        reporter.in_text(source, &found.diagnostics);
        if arguments.json {
            json_line(&found, out)
        } else if arguments.names {
            Ok(found
                .matches
                .iter()
                .try_for_each(|found| writeln!(out, "{}", found.name))?)
        } else {
            Ok(print(&found, out)?)
        }
    };
    match arguments.term.join(" ") {
        term if term == "-" => input::for_each_text(&[], out, answer),
        term if term.trim().is_empty() => Err(Failure::Refused(
            "the term is empty; give a name or a number".to_owned(),
        )),
        term => answer(&Source::whole("<term>", &term), out),
    }
}

fn print(found: &Matches, out: &mut dyn Write) -> io::Result<()> {
    if let Some(string) = &found.string {
        let words: Vec<_> = string
            .words
            .iter()
            .map(|word| format!("{word:#010x}"))
            .collect();
        writeln!(out, "{:?} = {}", string.text, words.join(" "))?;
    }
    for found in found.tables.iter().chain(&found.matches) {
        print_match(found, out)?;
    }
    found
        .readings
        .iter()
        .try_for_each(|group| print_group(group, "", out))
}

/// One line for a match, and below an exact one its facts.
fn print_match(found: &Match, out: &mut dyn Write) -> io::Result<()> {
    let value = match found.value {
        Some(value) if found.mask => format!(" = {value:#x}"),
        Some(value) => format!(" = {value}"),
        None => String::new(),
    };
    let through = found
        .unlocked_by
        .as_ref()
        .map(|name| format!(" (unlocked by {name})"));
    writeln!(out, "{}{value}{}", found.term, through.unwrap_or_default())?;
    found
        .details
        .iter()
        .try_for_each(|details| print_details(details, out))
}

fn print_details(details: &Details, out: &mut dyn Write) -> io::Result<()> {
    const INDENT: &str = "    ";
    details
        .facts
        .iter()
        .try_for_each(|group| print_group(group, INDENT, out))?;
    let words = details.layout.iter().map(|word| match word.note.as_str() {
        "" => format!("{}: {}", word.name, word.content.text),
        note => format!("{}: {} ({note})", word.name, word.content.text),
    });
    print_lines("Words", words, INDENT, out)?;
    details
        .consequences
        .iter()
        .try_for_each(|group| print_group(group, INDENT, out))?;
    let links = details.links.iter().map(|link| link.url.clone());
    print_lines("Specification", links, INDENT, out)
}

fn print_group(group: &Group, indent: &str, out: &mut dyn Write) -> io::Result<()> {
    let names: Vec<_> = group.names.iter().map(|name| name.text.as_str()).collect();
    let names = (!names.is_empty()).then(|| names.join(", "));
    let lines = group
        .lines
        .iter()
        .map(|line| line.iter().map(|piece| &*piece.text).collect());
    print_lines(&group.title, names.into_iter().chain(lines), indent, out)
}

/// The first line follows the title, and the others stand under it.
fn print_lines(
    title: &str,
    lines: impl Iterator<Item = String>,
    indent: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut lead = format!("{title}:");
    for line in lines {
        writeln!(out, "{indent}{lead} {line}")?;
        lead = " ".repeat(lead.len());
    }
    Ok(())
}
