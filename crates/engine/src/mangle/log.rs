//! Texts with symbols in them: a linker's log, LLVM IR, the output of `nm`.

use std::collections::BTreeSet;
use std::io::{self, Write};

use spvlens_diagnostic::{self as core, Positions, Span};
use spvlens_mangle::Filter;
use spvlens_mangle::limits::MAX_FILTER_DIAGNOSTICS;
use spvlens_protocol::mangle::{Log, LogSymbol, Reading, Translation};
use spvlens_protocol::{Diagnostic, Refusal};

use super::builtins::SPELLING_CODES;
use super::dialects::Settings;
use super::{Context, LazyCatalogue, runs};
use crate::limits::{MAX_CHECKED_SYMBOLS, MAX_LISTED_SYMBOLS, MAX_LOG_BYTES, MAX_SHOWN_LOG_BYTES};

/// Demangles the OpenCL symbols in a stream of any length, as c++filt would.
#[derive(Debug)]
pub struct TextFilter {
    filter: Filter,
    settings: Settings,
    catalogue: LazyCatalogue,
    /// The symbols that were held against the built-ins, for being spelt unlike clang's.
    checked: BTreeSet<Vec<u8>>,
}

impl TextFilter {
    /// A filter for the dialect of this name, or else for the one that fits each symbol.
    ///
    /// # Errors
    ///
    /// If there is no such dialect.
    pub fn new(dialect: Option<&str>) -> Result<Self, Refusal> {
        let settings = Settings::read(dialect, &[]).checked()?;
        Ok(Self {
            filter: Filter::new(settings.wanted(true)),
            settings,
            catalogue: LazyCatalogue::built_in(),
            checked: BTreeSet::new(),
        })
    }

    /// Writes whole lines to `out` with their symbols demangled, and returns the findings in them.
    ///
    /// # Errors
    ///
    /// Only those of `out`.
    pub fn apply(&mut self, lines: &[u8], out: &mut dyn Write) -> io::Result<Vec<Diagnostic>> {
        let mut findings = self
            .filter
            .apply_with(lines, out, &|| self.catalogue.get().ok())?;
        for &place in self.filter.unlike_clang() {
            let symbol = &lines[place.range()];
            if self.checked.len() < MAX_FILTER_DIAGNOSTICS && self.checked.insert(symbol.to_vec()) {
                findings.extend(self.check(&String::from_utf8_lossy(symbol), place));
            }
        }
        if findings.is_empty() {
            return Ok(Vec::new());
        }
        let text = String::from_utf8_lossy(lines);
        let positions = Positions::new(&text);
        Ok(findings
            .iter()
            .map(|finding| Diagnostic::in_text(finding, &positions))
            .collect())
    }

    /// Why the built-in `symbol`, which stands at `place`, is not in clang's library.
    fn check(&self, symbol: &str, place: Span) -> Option<core::Diagnostic> {
        let context = Context::new(symbol, &self.settings, &self.catalogue);
        let found = context
            .demangle(Span::new(0, symbol.len()), false)
            .diagnostics;
        found.into_iter().rev().find_map(|finding| {
            let mut codes = SPELLING_CODES.into_iter().chain(["no-overload"]);
            let code = codes.find(|code| *code == finding.code)?;
            Some(core::Diagnostic::warning(code, finding.message, place))
        })
    }
}

pub(super) fn translate(context: &Context<'_>) -> Translation {
    let mut filter = Filter::new(context.settings.wanted(context.is_told));
    let mut out = Bounded(Vec::new());
    let builtins = || context.catalogue().clone().ok();
    if filter
        .apply_with(context.text.as_bytes(), &mut out, &builtins)
        .is_err()
    {
        let message = format!(
            "demangled, this text is longer than {} MiB; `spvlens demangle` filters one of any length",
            MAX_LOG_BYTES >> 20
        );
        let error = core::Diagnostic::error("size-limit", message, Span::default());
        return Translation {
            diagnostics: vec![Diagnostic::in_text(&error, &context.positions)],
            direction: Default::default(),
            dialect: None,
            symbol: None,
            signature: None,
            readings: Vec::new(),
            explanation: None,
            log: None,
            settings: Vec::new(),
            highlights: Vec::new(),
        };
    }
    let text = String::from_utf8_lossy(&out.0).into_owned();
    let shown = &text[..text.floor_char_boundary(MAX_SHOWN_LOG_BYTES)];
    let marks = filter
        .replaced()
        .iter()
        .copied()
        .take_while(|mark| mark.end <= shown.len());

    let Census {
        mut symbols,
        others,
        is_complete,
    } = Census::take(context);
    let mut summary = format!(
        "{}{}",
        if is_complete { "" } else { "At least " },
        counted(symbols.len(), "OpenCL symbol")
    );
    if others > 0 {
        summary += &format!(", and {} left as written", counted(others, "C++ symbol"));
    }
    if symbols.len() > MAX_LISTED_SYMBOLS {
        summary += &format!(". The list has {MAX_LISTED_SYMBOLS}, the doubtful ones first");
    }
    if shown.len() < text.len() {
        summary += &format!(
            ". The first {} KiB of the text are shown; Copy gives all",
            MAX_SHOWN_LOG_BYTES >> 10
        );
    }
    let mut translation = match symbols[..] {
        [(place, _)] => {
            symbols.clear();
            context.demangle(place, context.explain)
        }
        _ => Translation::default(),
    };
    symbols.sort_by_key(|(_, symbol)| {
        std::cmp::Reverse(symbol.diagnostic.as_ref().map(|finding| finding.severity))
    });
    translation.log = Some(Log {
        shown: runs::marked(shown, marks),
        summary: summary + ".",
        symbols: symbols
            .into_iter()
            .take(MAX_LISTED_SYMBOLS)
            .map(|(_, symbol)| symbol)
            .collect(),
        text,
    });
    translation
}

/// The distinct symbols of a text.
struct Census {
    /// OpenCL's, each with its first place.
    symbols: Vec<(Span, LogSymbol)>,
    /// How many are C++'s.
    others: usize,
    is_complete: bool,
}

impl Census {
    fn take(context: &Context<'_>) -> Self {
        let (mut symbols, mut others, mut seen) = (Vec::new(), 0, BTreeSet::new());
        let mut places = spvlens_mangle::symbols(context.text)
            .filter(|place| seen.insert(&context.text[place.range()]));
        for place in places.by_ref().take(MAX_CHECKED_SYMBOLS) {
            let demangled = context.read(place);
            let is_left = demangled.is_left_in_text;
            let translation = context.describe_symbol(place, demangled, false);
            let is_cpp =
                |finding: &Diagnostic| matches!(&*finding.code, "not-opencl" | "cpp-symbol");
            if translation.diagnostics.iter().any(is_cpp) {
                others += 1;
                continue;
            }
            // Of equally grave ones, the last is the most particular.
            let gravest = translation
                .diagnostics
                .into_iter()
                .max_by_key(|finding| finding.severity);
            let is_chosen = |it: &Reading| {
                it.dialects
                    .iter()
                    .any(|name| Some(name) == translation.dialect.as_ref())
            };
            let dialects = translation
                .readings
                .into_iter()
                .find(is_chosen)
                .map(|it| it.dialects);
            let symbol = LogSymbol {
                symbol: context.text[place.range()].to_owned(),
                signature: translation.signature.filter(|_| !is_left),
                dialects: dialects.unwrap_or_default(),
                diagnostic: gravest,
            };
            symbols.push((place, symbol));
        }
        Self {
            symbols,
            others,
            is_complete: places.next().is_none(),
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Takes no more than a log may have. A symbol can stand for hundreds of times its length.
struct Bounded(Vec<u8>);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MAX_LOG_BYTES {
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
