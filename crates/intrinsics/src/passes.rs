//! The passes of a user shader for mpv or libplacebo, which the player compiles one by one.

use spvlens_diagnostic::Span;

use crate::Stage;

/// A part of the text that is compiled by itself.
#[derive(Clone, Copy)]
pub(crate) struct Unit {
    pub(crate) span: Span,
    /// Its number among the passes, from 1, if it is one.
    pub(crate) pass: Option<u32>,
    pub(crate) stage: Option<Stage>,
}

/// All of `source`, or in a hook file each block: lines that begin with `//!`, and what follows them.
pub(crate) fn units(source: &str) -> Vec<Unit> {
    let unit = |start, end| Unit {
        span: Span::new(start, end),
        pass: None,
        stage: None,
    };
    let (mut units, mut passes) = (Vec::new(), 0);
    let (mut current, mut is_in_header) = (unit(0, 0), false);
    for line in source.split_inclusive(['\n', '\r']) {
        let text = line.trim_start_matches('\u{feff}').trim();
        // Without a command in capitals it is a comment, as Doxygen has them.
        let command = (text.strip_prefix("//!"))
            .and_then(|rest| rest.split(char::is_whitespace).next())
            .filter(|word| !word.is_empty() && word.bytes().all(|it| it.is_ascii_uppercase()));
        if command.is_some() && !is_in_header {
            units.push(current);
            current = unit(current.span.end, current.span.end);
        }
        is_in_header = command.is_some() || (is_in_header && text.is_empty());
        match command {
            Some("HOOK") if current.pass.is_none() => {
                passes += 1;
                current.pass = Some(passes);
                current.stage.get_or_insert(Stage::Fragment);
            }
            Some("COMPUTE") => current.stage = Some(Stage::Compute),
            _ => {}
        }
        current.span.end += line.len();
    }
    units.push(current);
    match passes {
        0 => vec![unit(0, source.len())],
        _ => units,
    }
}
