//! `spvlens fold` and `spvlens operations`.

use std::io::{self, Write};

use spvlens_engine::SizeLimit;
use spvlens_protocol::fold::{
    self, Explanation, ExportOperations, FindOperations, Folded, Operation, Outcome,
};

use crate::arguments::{Fold, Operations};
use crate::failure::{Done, Failure};
use crate::input::{self, Input, Source};
use crate::json::json_line;
use crate::report::Reporter;

pub(crate) fn fold(arguments: Fold, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let Fold {
        json,
        explain,
        file,
        expressions,
    } = arguments;
    let mut answer = |source: &Source<'_>, out: &mut dyn Write| {
        let mut folded = match source.text.trim() {
            "" if file.is_none() => Folded::default(),
            _ => spvlens_engine::fold(&fold::Fold {
                text: source.text.to_owned(),
                explain,
                is_whole: true,
            }),
        };
        folded.highlights.clear();
        reporter.in_text(source, &folded.diagnostics);
        if json {
            json_line(&folded, out)
        } else {
            Ok(print(folded, out)?)
        }
    };
    match &file {
        None => input::for_each_text(&expressions, out, answer),
        Some(_) if !expressions.is_empty() => {
            Err(wrong_call("give either --file or expressions, not both"))
        }
        Some(path) => {
            let input = Input::open(path)?;
            let name = input.name.clone();
            answer(
                &Source::whole(&name, &input.text(SizeLimit::EXPRESSION)?),
                out,
            )
        }
    }
}

/// An expression may start with a minus, so clap takes a switch that follows one for another.
pub(crate) fn with_late_switches(mut arguments: Fold) -> Result<Fold, Failure> {
    for argument in std::mem::take(&mut arguments.expressions) {
        match argument.as_str() {
            "--json" => arguments.json = true,
            "--explain" => arguments.explain = true,
            _ if argument.starts_with("--") => {
                return Err(wrong_call(&format!("unexpected argument '{argument}'")));
            }
            _ => arguments.expressions.push(argument),
        }
    }
    Ok(arguments)
}

fn wrong_call(fault: &str) -> Failure {
    Failure::Refused(format!("{fault}; see `spvlens fold --help`"))
}

fn print(folded: Folded, out: &mut dyn Write) -> io::Result<()> {
    let mut columns = Vec::new();
    if let Some(value) = folded.value {
        columns = vec![
            value,
            folded.type_name.unwrap_or_default(),
            folded.bits.join(" "),
        ];
    }
    columns.extend(
        folded
            .undefined
            .map(|reason| format!("undefined: {reason}")),
    );
    let theirs = folded.glslang.as_ref().and_then(|it| it.value.as_ref());
    columns.extend(theirs.map(|value| format!("glslang: {value}")));
    writeln!(out, "{}", columns.join("\t").trim_end())?;
    let Some(explanation) = &folded.explanation else {
        return Ok(());
    };
    if let Some(opinion) = &folded.glslang {
        writeln!(out, "  glslang: {}", opinion.reason)?;
    }
    print_explanation(explanation, out)
}

fn print_explanation(explanation: &Explanation, out: &mut dyn Write) -> io::Result<()> {
    for step in &explanation.steps {
        // Beside glslang's double, the shortest digits would hide the difference.
        let digits = step.in_glslang.as_ref().and(step.digits.as_ref());
        let value = digits.or(step.value.as_ref());
        let result = Vec::from_iter(step.type_name.iter().chain(value).cloned());
        let result = if result.is_empty() {
            String::new()
        } else {
            format!(" = {}", result.join(" "))
        };
        let mut remarks = vec![step.action.clone()];
        remarks.extend((!step.operations.is_empty()).then(|| step.operations.join(" ")));
        remarks.extend(match step.outcome {
            Outcome::Exact => None,
            Outcome::Undefined if step.undefined.is_none() => {
                Some("uses an undefined value".to_owned())
            }
            other => Some(other.name().to_owned()),
        });
        remarks.extend(
            step.in_glslang
                .iter()
                .map(|value| format!("glslang {value}")),
        );
        let indent = "  ".repeat(step.depth as usize + 1);
        writeln!(
            out,
            "{indent}{}{result}  [{}]",
            step.text,
            remarks.join("; ")
        )?;
    }
    if explanation.omitted_steps > 0 {
        writeln!(out, "  and {} more steps", explanation.omitted_steps)?;
    }
    for operation in &explanation.oddities {
        for (whose, note) in [
            ("today's Mesa", &operation.in_todays_mesa),
            ("GLSL", &operation.in_glsl),
        ] {
            note.iter()
                .try_for_each(|note| writeln!(out, "  {} in {whose}: {note}", operation.path))?;
        }
    }
    for line in &explanation.spirv {
        writeln!(
            out,
            "  {}",
            String::from_iter(line.iter().map(|token| token.text.as_str()))
        )?;
    }
    Ok(())
}

pub(crate) fn operations(
    arguments: &Operations,
    out: &mut dyn Write,
    reporter: &mut Reporter,
) -> Done {
    if let Some(part) = arguments.export {
        let exported = spvlens_engine::export_operations(&ExportOperations { part });
        return Ok(out.write_all(exported.text.as_bytes())?);
    }
    let request = FindOperations {
        term: arguments.words.join(" "),
    };
    let found = spvlens_engine::find_operations(&request);
    reporter.in_text(&Source::whole("<term>", &request.term), &found.diagnostics);
    if arguments.json {
        return json_line(&found, out);
    }
    for Operation {
        path,
        origin,
        summary,
        example,
        result,
        needs,
        ..
    } in &found.operations
    {
        let needs = needs.iter().map(|state| format!("needs {state}"));
        let outcome = String::from_iter(
            result
                .iter()
                .map(|value| format!("{example} = {value}"))
                .chain(needs),
        );
        writeln!(out, "{path}\t{}\t{summary}\t{outcome}", origin.name())?;
    }
    Ok(())
}
