//! `spvlens query`.

use std::io::{self, Write};

use spvlens_protocol::reference::{Browse, Details, Explanation, Group, Page, Row, Search};

use crate::arguments::Query;
use crate::failure::{Done, Failure};
use crate::input::{self, Source};
use crate::json::json_line;
use crate::report::{Reporter, joined};

const INDENT: &str = "    ";

pub(crate) fn run(arguments: &Query, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let mut answer = |source: &Source<'_>, out: &mut dyn Write| {
        // A blank line would list everything.
        let term = Some(source.text.to_owned()).filter(|term| !term.trim().is_empty());
        if arguments.json {
            let found = term.map(|term| {
                spvlens_engine::search(&Search {
                    term,
                    ..Default::default()
                })
            });
            let found = found.unwrap_or_default();
            reporter.in_text(source, &found.diagnostics);
            return json_line(&found, out);
        }
        let details = if arguments.names { 0 } else { u32::MAX };
        let page = term.map(|term| {
            spvlens_engine::browse(&Browse {
                term,
                details,
                explain: true,
                ..Default::default()
            })
        });
        let page = page.unwrap_or_default();
        reporter.in_text(source, &page.diagnostics);
        Ok(match arguments.names {
            true => page
                .rows
                .iter()
                .try_for_each(|row| writeln!(out, "{}", row.name)),
            false => print(&page, out),
        }?)
    };
    match arguments.term.join(" ") {
        term if term == "-" => input::for_each_text(&[], out, answer),
        term if term.trim().is_empty() => Err(Failure::Refused(
            "the term is empty; give a name or a number".to_owned(),
        )),
        term => answer(&Source::whole("<term>", &term), out),
    }
}

fn print(found: &Page, out: &mut dyn Write) -> io::Result<()> {
    if let Some(string) = &found.string {
        let words: Vec<_> = string
            .words
            .iter()
            .map(|word| format!("{word:#010x}"))
            .collect();
        writeln!(out, "{:?} = {}", string.text, words.join(" "))?;
    }
    for found in found.tables.iter().chain(&found.rows) {
        print_row(found, out)?;
    }
    found
        .readings
        .iter()
        .try_for_each(|group| print_group(group, "", out))
}

/// One line for a match, and below an exact one its facts.
fn print_row(found: &Row, out: &mut dyn Write) -> io::Result<()> {
    let value = match found.value.as_str() {
        "" => String::new(),
        value => format!(" = {value}"),
    };
    let through = found
        .unlocked_by
        .iter()
        .map(|name| format!(" (unlocked by {name})"));
    let spelt = found
        .found_by_glsl
        .iter()
        .map(|glsl| format!(" (in GLSL: {glsl})"));
    writeln!(
        out,
        "{}{value}{}",
        found.term,
        String::from_iter(through.chain(spelt))
    )?;
    if let Some(explanation) = &found.explanation {
        print_explanation(explanation, out)?;
    }
    found
        .details
        .iter()
        .try_for_each(|details| print_details(details, out))
}

fn print_explanation(explanation: &Explanation, out: &mut dyn Write) -> io::Result<()> {
    if !explanation.sentences.is_empty() {
        writeln!(out, "{INDENT}{}", joined(&explanation.sentences))?;
    }
    (explanation.glsl.iter()).try_for_each(|group| print_group(group, INDENT, out))?;
    let command = (explanation.example.iter()).map(|it| format!("spvlens fold '{it}'"));
    print_lines("Example", command, INDENT, out)?;
    (explanation.needed_for.iter()).try_for_each(|group| print_group(group, INDENT, out))
}

fn print_details(details: &Details, out: &mut dyn Write) -> io::Result<()> {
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
    let lines = group.lines.iter().map(|line| joined(line));
    print_lines(
        &group.title,
        names.into_iter().chain(lines).chain(group.url.clone()),
        indent,
        out,
    )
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
