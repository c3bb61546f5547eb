//! A function under both of its names.

mod builtins;
mod dialects;
mod explain;
mod friendly;
mod header;
mod log;
mod runs;

use std::cell::OnceCell;

use spvlens_diagnostic::{self as core, Location, Positions, Span};
use spvlens_mangle::{Anatomy, Catalogue, Demangled, Dialect, Mangled, Signature, TextKind};
use spvlens_protocol::mangle::{Direction, Translate, Translation};
use spvlens_protocol::{Diagnostic, Refusal};

pub use self::builtins::BuiltinsLoader;
pub(crate) use self::builtins::{LazyCatalogue, find_builtins};
use self::dialects::Settings;
pub use self::dialects::dialects;
pub(crate) use self::dialects::list_types;
pub use self::header::{HeaderMangler, LineDiagnostics};
pub use self::log::TextFilter;
use crate::highlight;

pub(crate) fn translate(
    request: &Translate,
    catalogue: &LazyCatalogue,
) -> Result<Translation, Refusal> {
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
        is_told: request.direction.is_some(),
        explain: request.explain,
        ..Context::new(text, &settings, catalogue)
    };
    let direction = request
        .direction
        .unwrap_or_else(|| match TextKind::of(text) {
            TextKind::Symbol => Direction::Demangle,
            TextKind::Log => Direction::Filter,
            TextKind::Prototype => Direction::Mangle,
        });
    let mut translation = match direction {
        Direction::Filter => log::translate(&context),
        Direction::Demangle => context.demangle(Span::new(0, text.len()), request.explain),
        Direction::Mangle => context.mangle(),
    };
    translation.direction = direction;
    translation
        .diagnostics
        .extend(context.settings.fault.iter().map(|fault| {
            let warning = core::Diagnostic::warning("unknown-setting", fault, Span::default());
            Diagnostic::in_text(&warning, &context.positions)
        }));
    if request.explain {
        translation.settings = settings.words();
        translation.highlights = match direction {
            Direction::Mangle => highlight::opencl(text, &context.positions),
            Direction::Filter => highlight::symbols(text, &context.positions),
            Direction::Demangle => Vec::new(),
        };
    }
    Ok(translation)
}

/// A request, with what is needed to answer it.
struct Context<'a> {
    text: &'a str,
    positions: Positions<'a>,
    settings: &'a Settings,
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
    /// The symbol that is given or made.
    spelling: Option<&'a str>,
    signature: Option<&'a Signature>,
    dialect: Option<Dialect>,
    name: Option<Span>,
    parameter: &'a dyn Fn(usize) -> Option<Span>,
}

impl<'a> Subject<'a> {
    fn of(mangled: &'a Mangled, parameter: &'a dyn Fn(usize) -> Option<Span>) -> Self {
        let prototype = mangled.prototype.as_ref();
        Self {
            symbol: None,
            spelling: mangled.symbol.as_deref(),
            signature: prototype.map(|prototype| &prototype.signature),
            dialect: Some(mangled.dialect),
            name: prototype.map(|prototype| prototype.name),
            parameter,
        }
    }
}

impl<'a> Context<'a> {
    /// For a script, which names its dialect and wants no explanation.
    fn new(text: &'a str, settings: &'a Settings, catalogue: &'a LazyCatalogue) -> Self {
        Self {
            text,
            positions: Positions::new(text),
            settings,
            is_told: true,
            explain: false,
            catalogue,
            loaded: OnceCell::new(),
        }
    }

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
        let mut mangled = spvlens_mangle::mangle(self.text, dialect);
        let diagnostics = std::mem::take(&mut mangled.diagnostics);
        let parameter = |index| mangled.prototype.as_ref()?.parameters.get(index).copied();
        let subject = Subject::of(&mangled, &parameter);
        let symbol = mangled.symbol.as_deref();
        let anatomy = self.explain.then(|| {
            symbol
                .map(|symbol| Anatomy::of(symbol, dialect))
                .unwrap_or_default()
        });
        let mut translation = self.describe(&subject, anatomy.as_ref(), diagnostics);
        translation.signature = translation.signature.filter(|_| symbol.is_some());
        translation.symbol = mangled.symbol;
        translation
    }

    /// Demangles the symbol in this stretch of the text.
    fn demangle(&self, stretch: Span, explain: bool) -> Translation {
        self.describe_symbol(stretch, self.read(stretch), explain)
    }

    fn describe_symbol(
        &self,
        stretch: Span,
        mut demangled: Demangled,
        explain: bool,
    ) -> Translation {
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
            spelling: Some(&demangled.anatomy.symbol),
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

    fn read(&self, stretch: Span) -> Demangled {
        let (symbol, wanted) = (
            &self.text[stretch.range()],
            self.settings.wanted(self.is_told),
        );
        spvlens_mangle::demangle_with(symbol, wanted, &|| self.catalogue().clone().ok())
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
        Translation {
            dialect: subject.dialect.map(|dialect| dialect.to_string()),
            signature: subject.signature.map(Signature::to_string),
            explanation,
            diagnostics: diagnostics.iter().map(placed).collect(),
            direction: Default::default(),
            symbol: None,
            readings: Vec::new(),
            log: None,
            settings: Vec::new(),
            highlights: Vec::new(),
        }
    }
}
