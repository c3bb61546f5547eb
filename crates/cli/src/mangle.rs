//! `mangle`, `demangle` and `builtins`.

use std::io::Write;

use spvlens_engine::{Engine, HeaderMangler, LineDiagnostics, TextFilter};
use spvlens_protocol::mangle::{Direction, FindBuiltins, Run, Translate};

use crate::arguments::{Builtins, Demangle, Mangle};
use crate::failure::Done;
use crate::input::{self, Input, STANDARD_INPUT, Source};
use crate::report::Reporter;

pub(crate) fn mangle(arguments: Mangle, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let Mangle {
        dialect,
        signatures,
    } = arguments;
    if input::means_standard_input(&signatures) {
        return header(&dialect, out, reporter);
    }
    translate(
        Direction::Mangle,
        Some(&dialect),
        &signatures,
        out,
        reporter,
    )
}

pub(crate) fn demangle(arguments: Demangle, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let Demangle { dialect, symbols } = arguments;
    match input::means_standard_input(&symbols) {
        true => filter(dialect.as_deref(), out, reporter),
        false => translate(
            Direction::Demangle,
            dialect.as_deref(),
            &symbols,
            out,
            reporter,
        ),
    }
}

pub(crate) fn builtins(arguments: Builtins, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let request = FindBuiltins {
        term: arguments.words.join(" "),
        dialect: Some(arguments.dialect),
        ..Default::default()
    };
    let found = Engine::default().find_builtins(&request)?;
    reporter.in_text(
        &Source::whole("<arguments>", &request.term),
        &found.diagnostics,
    );
    for overload in found.overloads {
        let (prototype, symbol) = (
            Run::join(&overload.prototype),
            overload.symbol.unwrap_or_default(),
        );
        writeln!(
            out,
            "{prototype}\t{symbol}\t{}",
            overload.versions.join(" ")
        )?;
    }
    Ok(())
}

fn translate(
    direction: Direction,
    dialect: Option<&str>,
    texts: &[String],
    out: &mut dyn Write,
    reporter: &mut Reporter,
) -> Done {
    let engine = Engine::default();
    input::for_each_text(texts, out, |source, out| {
        if source.text.trim().is_empty() {
            return Ok(writeln!(out)?);
        }
        let request = Translate {
            text: source.text.to_owned(),
            direction: Some(direction),
            dialect: dialect.map(str::to_owned),
            ..Default::default()
        };
        let reply = engine.translate(&request)?;
        reporter.in_text(source, &reply.diagnostics);
        let answer = if direction == Direction::Mangle {
            reply.symbol
        } else {
            reply.signature
        };
        Ok(writeln!(out, "{}", answer.unwrap_or_default())?)
    })
}

fn header(dialect: &str, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let mut mangler = HeaderMangler::new(dialect)?;
    let mut report = |findings: Vec<LineDiagnostics>| {
        for line in findings {
            let source = Source {
                name: STANDARD_INPUT,
                lines_before: line.lines_before,
                text: &line.text,
            };
            reporter.in_text(&source, &line.diagnostics);
        }
    };
    input::for_each_text(&[], out, |source, out| {
        let (symbols, findings) = mangler.line(source.text);
        report(findings);
        Ok(writeln!(out, "{}", symbols.join(" "))?)
    })?;
    report(mangler.finish());
    Ok(())
}

fn filter(dialect: Option<&str>, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let mut filter = TextFilter::new(dialect)?;
    let mut lines_before = 0_u32;
    Input::standard().for_each_line(|line, may_wait| {
        let diagnostics = filter.apply(line, out)?;
        if !diagnostics.is_empty() {
            let text = &String::from_utf8_lossy(line);
            reporter.in_text(
                &Source {
                    name: STANDARD_INPUT,
                    lines_before,
                    text,
                },
                &diagnostics,
            );
        }
        lines_before = lines_before.saturating_add(1);
        if may_wait {
            out.flush()?;
        }
        Ok(())
    })
}
