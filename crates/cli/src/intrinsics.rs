//! `spvlens intrinsics` and `spvlens declare`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use spvlens_engine::SizeLimit;
use spvlens_protocol::Token;
use spvlens_protocol::intrinsics::{
    self, Check, Checked, Declaration, Include, Requirement, applicability,
};

use crate::arguments::{Declare, Intrinsics};
use crate::failure::{Done, Failure};
use crate::input::{self, Input, Source};
use crate::json::json_line;
use crate::report::Reporter;

/// Each round reads the files that the last one named, so this bounds how deep they are followed.
const MAX_INCLUDE_ROUNDS: usize = 64;

pub(crate) fn check(arguments: Intrinsics, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let Intrinsics {
        file,
        defines,
        mut folders,
        stage,
        target,
        json,
    } = arguments;
    let input = Input::open(&file)?;
    let name = input.name.clone();
    let mut request = Check {
        text: input.text(SizeLimit::SHADER)?,
        file_name: Some(name.clone()),
        defines,
        stage,
        target,
        ..Default::default()
    };
    folders.splice(
        ..0,
        file.parent()
            .filter(|_| file != Path::new("-"))
            .map(PathBuf::from),
    );

    let mut checked = spvlens_engine::check(&request);
    for _ in 0..MAX_INCLUDE_ROUNDS {
        let found = includes(&checked.missing_includes, &mut folders)?;
        if found.is_empty() {
            break;
        }
        request.includes.extend(found);
        checked = spvlens_engine::check(&request);
    }
    reporter.in_text(&Source::whole(&name, &request.text), &checked.diagnostics);
    if json {
        json_line(&checked, out)
    } else {
        Ok(print(&checked, out)?)
    }
}

/// Those of `names` that one of `folders` has. Their own folders join the list.
fn includes(names: &[String], folders: &mut Vec<PathBuf>) -> Result<Vec<Include>, Failure> {
    let mut found = Vec::new();
    for name in names {
        let Some(path) = folders
            .iter()
            .map(|folder| folder.join(name))
            .find(|path| path.is_file())
        else {
            continue;
        };
        found.push(Include {
            name: name.clone(),
            text: Input::open(&path)?.text(SizeLimit::TEXT)?,
        });
        let folder = path.parent().map(PathBuf::from);
        folders.extend(folder.filter(|folder| !folders.contains(folder)));
    }
    Ok(found)
}

fn print(checked: &Checked, out: &mut dyn Write) -> io::Result<()> {
    checked
        .declarations
        .iter()
        .try_for_each(|it| print_declaration(it, out))?;
    if !checked.requirements.is_empty() {
        writeln!(out, "the module:")?;
    }
    for Requirement {
        name,
        origin,
        vulkan,
        pass,
        condition,
        ..
    } in &checked.requirements
    {
        let when = after(" ", &applicability(*pass, condition.as_deref()));
        writeln!(out, "  {}, {}{when}", name.text, origin.words())?;
        vulkan
            .iter()
            .try_for_each(|line| writeln!(out, "    {}", joined(line)))?;
    }
    Ok(())
}

/// `start` and `text`, or nothing.
fn after(start: &str, text: &Option<String>) -> String {
    text.as_ref()
        .map(|it| format!("{start}{it}"))
        .unwrap_or_default()
}

fn print_declaration(declaration: &Declaration, out: &mut dyn Write) -> io::Result<()> {
    let when = applicability(declaration.pass, declaration.condition.as_deref());
    let (file, subject) = (
        after(" of ", &declaration.file),
        after(" ", &declaration.subject),
    );
    writeln!(
        out,
        "line {}{file}:{subject}{}",
        declaration.line,
        after(", ", &when)
    )?;
    for qualifier in &declaration.qualifiers {
        writeln!(out, "  {}", qualifier.keyword)?;
        for field in &qualifier.fields {
            let meaning = joined(&field.meaning);
            let arrow = if field.written.is_empty() || meaning.is_empty() {
                ""
            } else {
                " -> "
            };
            writeln!(
                out,
                "    {}: {}{arrow}{meaning}",
                field.label, field.written
            )?;
        }
    }
    declaration
        .spirv
        .iter()
        .try_for_each(|line| writeln!(out, "  | {}", joined(line)))?;
    declaration
        .remark
        .iter()
        .try_for_each(|remark| writeln!(out, "  {remark}"))
}

fn joined(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect()
}

pub(crate) fn declare(arguments: &Declare, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let mut answer = |source: &Source<'_>, out: &mut dyn Write| {
        let mut declared = spvlens_engine::declare(&intrinsics::Declare {
            term: source.text.to_owned(),
        });
        reporter.in_text(source, &declared.diagnostics);
        if arguments.json {
            declared.tokens.clear();
            return json_line(&declared, out);
        }
        out.write_all(declared.text.as_bytes())?;
        for placeholder in &declared.placeholders {
            writeln!(
                out,
                "// {}: {}",
                placeholder.name,
                joined(&placeholder.meaning)
            )?;
        }
        let mut notes = declared.notes.iter().flat_map(|notes| &notes.lines);
        Ok(notes.try_for_each(|line| writeln!(out, "// {}", joined(line)))?)
    };
    match arguments.term.join(" ") {
        term if term == "-" => input::for_each_text(&[], out, answer),
        term => answer(&Source::whole("<term>", &term), out),
    }
}
