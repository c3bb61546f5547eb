//! A function under both of its names.

mod builtins;
mod dialects;
mod explain;
mod friendly;
mod log;
mod runs;

use std::cell::OnceCell;

use spvlens_diagnostic::{self as core, Location, Positions, Span};
use spvlens_mangle::{Anatomy, Catalogue, Demangled, Dialect, Signature, TextKind};
use spvlens_protocol::mangle::{Direction, Translate, Translation};
use spvlens_protocol::{Diagnostic, record};

pub use self::builtins::BuiltinsLoader;
pub(crate) use self::builtins::{LazyCatalogue, find_builtins};
use self::dialects::Settings;
pub use self::dialects::dialects;
pub(crate) use self::dialects::list_types;
pub use self::log::TextFilter;
use crate::highlight;

pub(crate) fn translate(
    request: &Translate,
    catalogue: &LazyCatalogue,
) -> Result<Translation, String> {
    let (text, settings) = (
        &request.text,
        Settings::read(request.dialect.as_deref(), &request.switches),
    );
    // Someone who follows a link with a wrong name in it still gets an answer.
    let settings = if request.explain {
        settings
    } else {
        settings.checked()?
    };
    let context = Context {
        text,
        positions: Positions::new(text),
        settings,
        is_told: request.direction.is_some(),
        explain: request.explain,
        catalogue,
        loaded: OnceCell::new(),
    };
    let direction = request
        .direction
        .unwrap_or_else(|| match TextKind::of(text) {
            TextKind::Symbol => Direction::Demangle,
            TextKind::Log => Direction::Filter,
            _ => Direction::Mangle,
        });
    let mut translation = match direction {
        Direction::Filter => log::translate(&context),
        Direction::Demangle => context.demangle(Span::new(0, text.len()), request.explain),
        _ => context.mangle(),
    };
    translation.direction = direction;
    translation
        .diagnostics
        .extend(context.settings.fault.iter().map(|fault| {
            let warning = core::Diagnostic::warning("unknown-setting", fault, Span::default());
            Diagnostic::in_text(&warning, &context.positions)
        }));
    if request.explain {
        translation.highlights = match direction {
            Direction::Mangle => highlight::opencl(text, &context.positions),
            Direction::Filter => highlight::symbols(text, &context.positions),
            _ => Vec::new(),
        };
    }
    Ok(translation)
}

/// A request, with what is needed to answer it.
struct Context<'a> {
    text: &'a str,
    positions: Positions<'a>,
    settings: Settings,
    /// Whether a symbol must be read in the request's dialect.
    is_told: bool,
    explain: bool,
    catalogue: &'a LazyCatalogue,
    loaded: OnceCell<Result<&'a Catalogue, String>>,
}

/// A function, as much as is known of it, and where its pieces are in the request's text.
struct Subject<'a> {
    /// Where the symbol is, unless the text is a prototype.
    symbol: Option<Span>,
    signature: Option<&'a Signature>,
    dialect: Option<Dialect>,
    name: Option<Span>,
    parameter: &'a dyn Fn(usize) -> Option<Span>,
}

impl Context<'_> {
    fn mangle(&self) -> Translation {
        let likeliest = || {
            let signature = self.text.parse::<Signature>();
            signature.map_or_else(
                |_| Dialect::default(),
                |signature| signature.likeliest_dialect(),
            )
        };
        let dialect = self
            .settings
            .switched(self.settings.dialect.unwrap_or_else(likeliest));
        let mangled = spvlens_mangle::mangle(self.text, dialect);
        let prototype = mangled.prototype.as_ref();
        let subject = Subject {
            symbol: None,
            signature: prototype.map(|prototype| &prototype.signature),
            dialect: Some(dialect),
            name: prototype.map(|prototype| prototype.name),
            parameter: &|index| prototype?.parameters.get(index).copied(),
        };
        let symbol = mangled.symbol.as_deref();
        let anatomy = self.explain.then(|| {
            symbol
                .map(|symbol| Anatomy::of(symbol, dialect))
                .unwrap_or_default()
        });
        let mut translation = self.describe(&subject, anatomy.as_ref(), mangled.diagnostics);
        translation.signature = translation.signature.filter(|_| symbol.is_some());
        translation.symbol = mangled.symbol;
        translation
    }

    /// Demangles the symbol in this stretch of the text.
    fn demangle(&self, stretch: Span, explain: bool) -> Translation {
        let mut demangled = self.read(&self.text[stretch.range()]);
        let shift = |span: Span| Span::new(stretch.start + span.start, stretch.start + span.end);
        let mut diagnostics = std::mem::take(&mut demangled.diagnostics);
        // An explanation shows the readings themselves.
        diagnostics.retain(|diagnostic| !explain || diagnostic.code != "ambiguous-symbol");
        for diagnostic in &mut diagnostics {
            if let Location::Text(span) = &mut diagnostic.location {
                *span = shift(*span);
            }
            diagnostic
                .fix
                .iter_mut()
                .for_each(|fix| fix.span = shift(fix.span));
        }
        let is_read = !diagnostics.iter().any(core::Diagnostic::is_error);
        let subject = Subject {
            symbol: Some(shift(demangled.span)),
            signature: demangled.signature.as_ref(),
            dialect: demangled.dialect,
            name: demangled.name().map(shift),
            parameter: &|index| demangled.parameter(index).map(shift),
        };
        let mut translation =
            self.describe(&subject, explain.then_some(&demangled.anatomy), diagnostics);
        translation.symbol = is_read.then(|| demangled.anatomy.symbol.clone());
        // A variable's name is all that there is to it.
        translation.signature = translation.signature.or(translation.symbol.clone());
        translation.readings = runs::readings(&demangled.readings);
        translation
    }

    fn read(&self, symbol: &str) -> Demangled {
        let Some(dialect) = self.settings.dialect else {
            return spvlens_mangle::demangle(symbol, None);
        };
        if self.is_told {
            return spvlens_mangle::demangle(symbol, Some(self.settings.switched(dialect)));
        }
        let guessed = spvlens_mangle::demangle(symbol, None);
        if !(guessed.readings.iter()).any(|reading| reading.dialects.contains(&dialect)) {
            return guessed;
        }
        let mut preferred = spvlens_mangle::demangle(symbol, Some(dialect));
        // The order of the readings does not depend on which one is chosen.
        preferred.readings = guessed.readings;
        preferred
    }

    /// What both directions say of a function. It is explained if there is an `anatomy`.
    fn describe(
        &self,
        subject: &Subject<'_>,
        anatomy: Option<&Anatomy>,
        mut diagnostics: Vec<core::Diagnostic>,
    ) -> Translation {
        let facts = friendly::facts(self.text, subject, &mut diagnostics);
        let checked = builtins::check(self, subject, &mut diagnostics);
        let explanation = anatomy.map(|anatomy| {
            let meant = checked.as_ref().and_then(|checked| checked.meant.as_ref());
            let mut explanation =
                explain::explanation(self, subject, meant, anatomy, &mut diagnostics);
            (explanation.facts, explanation.builtin) =
                (facts, checked.map(|checked| checked.builtin));
            explanation
        });
        let placed = |diagnostic| Diagnostic::in_text(diagnostic, &self.positions);
        record!(Translation {
            dialect: subject.dialect.map(|dialect| dialect.to_string()),
            signature: subject.signature.map(Signature::to_string),
            explanation,
            diagnostics: diagnostics.iter().map(placed).collect(),
        })
    }
}
