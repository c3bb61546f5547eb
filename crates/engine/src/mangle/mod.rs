//! A function under both of its names.

mod builtins;
mod cpp;
mod dialects;
mod explain;
mod friendly;
mod function;
mod log;
mod runs;
mod streams;

use spvlens_diagnostic::{self as core, Positions, Span};
use spvlens_mangle::{Checker, LazyCatalogue, TextKind};
use spvlens_protocol::mangle::{Direction, Translate, Translation};
use spvlens_protocol::{Diagnostic, Refusal};

pub(crate) use self::builtins::find_builtins;
use self::dialects::Settings;
pub use self::dialects::dialects;
pub(crate) use self::dialects::list_types;
use self::function::Context;
pub use self::streams::{HeaderMangler, LineDiagnostics, TextFilter};
use crate::highlight;

pub(crate) fn translate(
    request: &Translate,
    catalogue: &LazyCatalogue,
) -> Result<Translation, Refusal> {
    let (text, explain) = (&request.text, request.explain);
    let settings = Settings::read(request.dialect.as_deref(), &request.switches);
    // Someone who follows a link with a wrong name in it still gets an answer.
    let settings = if explain {
        settings
    } else {
        settings.checked()?
    };
    let context = Context {
        text,
        positions: Positions::new(text),
        settings: &settings,
        wanted: settings.wanted(request.direction.is_some()),
        explain,
        checker: Checker::new(catalogue),
    };
    let direction = request
        .direction
        .unwrap_or_else(|| match TextKind::of(text) {
            TextKind::Symbol => Direction::Demangle,
            TextKind::Log => Direction::Filter,
            TextKind::Prototype => Direction::Mangle,
        });
    let (function, log) = match direction {
        Direction::Filter => log::translate(&context),
        Direction::Demangle => (context.demangle(Span::new(0, text.len())), None),
        Direction::Mangle => (context.mangle(), None),
    };
    let unknown_setting = (settings.fault.as_ref())
        .map(|fault| core::Diagnostic::warning("unknown-setting", fault, Span::default()));
    let diagnostics = function.diagnostics.iter().chain(&unknown_setting);
    Ok(Translation {
        direction,
        dialect: function.dialect.map(|it| it.to_string()),
        symbol: function.symbol,
        signature: function.signature,
        readings: function.readings,
        explanation: function.explanation,
        log,
        settings: if explain {
            settings.words()
        } else {
            Vec::new()
        },
        highlights: match direction {
            Direction::Mangle if explain => highlight::opencl(text, &context.positions),
            Direction::Filter if explain => highlight::symbols(text, &context.positions),
            _ => Vec::new(),
        },
        diagnostics: diagnostics
            .map(|it| Diagnostic::in_text(it, &context.positions))
            .collect(),
    })
}
