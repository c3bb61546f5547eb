//! A function under both of its names.

use spvlens_diagnostic::Positions;
use spvlens_mangle::{Dialect, Function, PartKind};
use spvlens_protocol::mangle::{Direction, Part, Translate, Translation};
use spvlens_protocol::{Diagnostic, record};

use crate::highlight;

/// The names of the dialects; the first is the default.
pub fn dialects() -> impl Iterator<Item = &'static str> {
    Dialect::ALL.iter().map(|dialect| dialect.name())
}

/// Mangles a prototype or demangles a symbol.
///
/// # Errors
///
/// If there is no such dialect.
pub fn translate(request: &Translate) -> Result<Translation, String> {
    let (text, dialect) = (&request.text, dialect(request.dialect.as_deref())?);
    let direction = request.direction.unwrap_or_else(|| {
        if spvlens_mangle::is_symbol(text) {
            Direction::Demangle
        } else {
            Direction::Mangle
        }
    });
    let result = match direction {
        Direction::Demangle => spvlens_mangle::demangle(text, dialect),
        _ => spvlens_mangle::mangle(text, dialect),
    };
    let positions = Positions::new(text);
    let function = result.function.as_ref();
    Ok(record!(Translation {
        direction,
        dialect: dialect.name().to_owned(),
        symbol: function.map(|function| function.symbol.clone()),
        signature: function.map(|function| function.signature.to_string()),
        parts: function
            .filter(|_| request.explain)
            .map(parts)
            .unwrap_or_default(),
        highlights: if request.explain {
            highlight::opencl(text, &positions)
        } else {
            Vec::new()
        },
        diagnostics: result
            .diagnostics
            .iter()
            .map(|d| Diagnostic::in_text(d, &positions))
            .collect(),
    }))
}

/// Appends whole lines of `text` to `out` with each OpenCL symbol demangled, as c++filt would.
///
/// # Errors
///
/// If there is no such dialect.
pub fn demangle_text(
    text: &[u8],
    dialect_name: Option<&str>,
    out: &mut Vec<u8>,
) -> Result<(), String> {
    spvlens_mangle::filter(text, dialect(dialect_name)?, out);
    Ok(())
}

fn dialect(name: Option<&str>) -> Result<Dialect, String> {
    name.map_or(Ok(Dialect::default()), |name| {
        Dialect::from_name(name).ok_or_else(|| format!("there is no dialect called {name:?}"))
    })
}

fn parts(function: &Function) -> Vec<Part> {
    let mut parameters = 0;
    let describe = |part: &spvlens_mangle::Part| {
        let (role, meaning) = match part.kind {
            PartKind::Prefix => ("prefix".to_owned(), "mangled"),
            PartKind::Name => ("name".to_owned(), part.meaning.as_str()),
            _ if part.meaning == "void" => ("no parameters".to_owned(), part.meaning.as_str()),
            _ => {
                parameters += 1;
                (format!("parameter {parameters}"), part.meaning.as_str())
            }
        };
        let code = function.symbol[part.span.range()].to_owned();
        record!(Part {
            role,
            code,
            meaning: meaning.to_owned()
        })
    };
    function.parts.iter().map(describe).collect()
}
