//! OpenCL C's built-ins as replies: a search of them, and a function's comparison with them.

use spvlens_diagnostic::{Diagnostic, Positions, Span};
use spvlens_mangle::{Comparison, Found, LazyCatalogue, SpelledOverload};
use spvlens_protocol::mangle::{Builtin, Builtins, FindBuiltins, Function, Overload};
use spvlens_protocol::{Refusal, RefusalCode};

use super::dialects::Settings;
use super::runs;
use crate::limits::MAX_BUILTIN_NAMES;

pub(crate) fn find_builtins(
    request: &FindBuiltins,
    catalogue: &LazyCatalogue,
) -> Result<Builtins, Refusal> {
    let dialect = Settings::read(request.dialect.as_deref(), &[])
        .checked()?
        .whole()
        .unwrap_or_default();
    let limit = request.limit.map_or(usize::MAX, |limit| limit as usize);
    let catalogue = catalogue
        .get()
        .map_err(|cause| RefusalCode::NotLoaded.because(cause))?;
    let found = catalogue.search(&request.term, limit);
    let whole = Span::new(0, request.term.len());
    let function = |&(name, count): &(&str, usize)| Function {
        name: name.to_owned(),
        count: count as u32,
    };
    let mut objections =
        (found.overloads.iter()).filter_map(|it| it.signature.symbol(dialect).err());
    let without_symbol = objections.next().map(|first| {
        let (count, cause) = (1 + objections.count(), first.message);
        let message = format!("the dialect `{dialect}` has no symbol for {count} of these overloads; for the first: {cause}");
        Diagnostic::warning("no-symbol", message, whole)
    });
    let diagnostic = match found.names.is_empty() {
        true => Some(miss(whole, &found)),
        false => without_symbol,
    };
    let placed = |it| spvlens_protocol::Diagnostic::in_text(&it, &Positions::new(&request.term));
    Ok(Builtins {
        function_count: found.names.len() as u32,
        overload_count: found.names.iter().map(|&(_, count)| count as u32).sum(),
        functions: found
            .names
            .iter()
            .take(MAX_BUILTIN_NAMES)
            .map(function)
            .collect(),
        overloads: found
            .overloads
            .iter()
            .map(|each| overload(&SpelledOverload::new(each, dialect, &[])))
            .collect(),
        diagnostics: Vec::from_iter(diagnostic.map(placed)),
    })
}

fn miss(whole: Span, found: &Found<'_>) -> Diagnostic {
    let mut error = Diagnostic::error(
        "no-match",
        found
            .remark
            .as_deref()
            .unwrap_or("no built-in function has these words in its name or its types"),
        whole,
    );
    if let Some(name) = found.suggestion {
        error = error.with_fix(format!("Look for `{name}`"), whole, name);
    }
    error
}

pub(super) fn builtin(comparison: &Comparison) -> Builtin {
    Builtin {
        name: comparison.name.clone(),
        count: comparison.count as u32,
        library: comparison.library.clone(),
        matches: comparison.matches.iter().map(overload).collect(),
        nearest: comparison.nearest.iter().map(overload).collect(),
    }
}

fn overload(spelled: &SpelledOverload) -> Overload {
    let overload = &spelled.overload;
    let returns = format!("{} ", overload.returns);
    let is_marked = |index| spelled.differing.contains(&index);
    Overload {
        prototype: runs::signature(&returns, &overload.signature, &is_marked),
        symbol: spelled.symbol.clone(),
        dialect: spelled.dialect.to_string(),
        versions: overload.versions.iter().map(|&it| it.to_owned()).collect(),
    }
}
