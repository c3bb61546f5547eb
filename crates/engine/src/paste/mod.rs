//! Which tool a text is for. Each tool's own reader decides, so what is offered will open.

mod clues;

use spvlens_analysis::Analysis;
use spvlens_grammar::Closeness;
use spvlens_mangle::Dialect;
use spvlens_module::{Form, Module};
use spvlens_protocol::paste::{Destination, Offer, Recognized};
use spvlens_protocol::record;

use crate::limits::{MAX_LABEL_BYTES, MAX_RECOGNIZED_BYTES};

const QUALIFIERS: [&str; 7] = [
    "spirv_instruction",
    "spirv_execution_mode",
    "spirv_decorate",
    "spirv_storage_class",
    "spirv_type",
    "spirv_by_reference",
    "spirv_literal",
];

/// A longer line is no search term.
const MAX_TERM_WORDS: usize = 6;

pub(crate) fn recognize(whole: &str, module: Option<&Analysis>) -> Recognized {
    let whole = whole.trim_start_matches('\u{feff}').trim();
    // Only a module is worth reading to its end.
    let text = &whole[..whole.floor_char_boundary(MAX_RECOGNIZED_BYTES)];
    // What is copied from prose or a log often comes with its quotes.
    let bare = text.trim_matches(['`', '\'', '"', '“', '”', '‘', '’', ';', ',']);
    let is_word = !bare.contains(char::is_whitespace);

    let mut offers = if is_word && bare.len() < MAX_LABEL_BYTES && !bare.starts_with("AwIj") {
        Vec::new()
    } else {
        as_module(whole)
    };
    offers.extend(as_shader(text));
    if !offers.is_empty() && text.contains('\n') {
        return record!(Recognized { offers });
    }
    offers.extend(as_symbol(bare).filter(|_| is_word));
    let (exact, near) = as_term(text, bare).filter(|_| offers.is_empty()).map_or(
        (None, None),
        |(offer, is_exact)| {
            if is_exact {
                (Some(offer), None)
            } else {
                (None, Some(offer))
            }
        },
    );
    let (constant, symbolic) = as_expression(text).map_or((None, None), |(offer, is_constant)| {
        if is_constant {
            (Some(offer), None)
        } else {
            (None, Some(offer))
        }
    });
    // A whole number is more often looked up than folded, and anything else that folds is an expression.
    let is_whole = bare.chars().all(|it| it.is_ascii_hexdigit() || it == 'x');
    offers.extend(
        if is_whole {
            [exact, constant]
        } else {
            [constant, exact]
        }
        .into_iter()
        .flatten(),
    );
    // `sqrt(x)` is a prototype too, if `x` is a type.
    let has_value = offers.iter().any(|it| it.destination == Destination::Fold);
    offers.extend(as_prototype(text).filter(|_| !has_value).or(symbolic));
    let clues = if offers.is_empty() || (is_word && module.is_some()) {
        clues::clues(text, module)
    } else {
        Vec::new()
    };
    let symbols = clues
        .iter()
        .filter(|it| it.kind == "symbol" && !is_word)
        .count();
    offers.extend((symbols > 0).then(|| {
        offer(
            Destination::Mangle,
            "Demangle the whole text",
            "and see why a symbol may not link".to_owned(),
        )
    }));
    offers.extend(near.filter(|_| clues.is_empty() || is_word));
    record!(Recognized { offers, clues })
}

fn offer(destination: Destination, action: &str, mut preview: String) -> Offer {
    if preview.len() > MAX_LABEL_BYTES {
        preview.replace_range(preview.floor_char_boundary(MAX_LABEL_BYTES).., "…");
    }
    record!(Offer {
        destination,
        action: action.to_owned(),
        preview
    })
}

fn as_module(text: &str) -> Vec<Offer> {
    let loaded = Module::load(text.as_bytes());
    let Some(module) = &loaded.module else {
        let is_assembly = loaded.form == Form::Assembly;
        return Vec::from_iter(
            is_assembly.then(|| offer(Destination::Assemble, "Edit it as assembly", String::new())),
        );
    };
    let (count, fault) = (
        module.instructions().len(),
        loaded.diagnostics.iter().find(|it| it.is_error()),
    );
    let preview = format!(
        "{count} instruction{}, from {}",
        if count == 1 { "" } else { "s" },
        crate::inspect::form(&loaded, module.header())
    );
    let inspect = offer(Destination::Inspect, "Open it as a module", preview);
    let edit = offer(
        Destination::Assemble,
        "Edit it as a module",
        fault.map_or("with live diagnostics".to_owned(), |it| {
            it.message.replace('`', "")
        }),
    );
    match (count, fault) {
        // A message may well start with an opcode.
        (0, _) if loaded.form == Form::Assembly && !text.starts_with('%') => Vec::new(),
        (0, _) => vec![edit],
        (_, Some(_)) => vec![edit, inspect],
        (_, None) => vec![inspect, edit],
    }
}

fn as_shader(text: &str) -> Option<Offer> {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let count = words
        .filter(|word| QUALIFIERS.iter().any(|it| word.starts_with(it)))
        .count();
    let preview = format!(
        "{count} qualifier{} of GL_EXT_spirv_intrinsics",
        if count == 1 { "" } else { "s" }
    );
    ((count > 0 && text.contains('(')) || text.starts_with("#version"))
        .then(|| offer(Destination::Intrinsics, "Check it as a shader", preview))
}

fn as_symbol(word: &str) -> Option<Offer> {
    let symbol = word.trim_start_matches('@');
    let signature = symbol
        .trim_start_matches('_')
        .starts_with('Z')
        .then(|| spvlens_mangle::demangle(symbol, None).signature)
        .filter(|_| symbol.starts_with('_'))?;
    let preview = signature.map_or("it cannot be read to its end".to_owned(), |it| {
        it.to_string()
    });
    let mut offer = offer(Destination::Mangle, "Demangle it", preview);
    offer.text = Some(symbol.to_owned());
    Some(offer)
}

/// Also says whether it names something exactly.
fn as_term(text: &str, bare: &str) -> Option<(Offer, bool)> {
    let is_term = !bare.is_empty()
        && !bare.contains(['\n', '('])
        && bare.split_whitespace().count() <= MAX_TERM_WORDS;
    let found = is_term.then(|| spvlens_grammar::search(bare))?;
    let mut names = Vec::from_iter(
        found
            .matches
            .iter()
            .take(3)
            .map(|it| it.item.name().into_owned()),
    );
    names.dedup();
    let more = found
        .matches
        .len()
        .checked_sub(3)
        .filter(|&more| more > 0)
        .map(|more| format!(" and {more} more"));
    let preview = found
        .mask
        .map_or(names.join(", ") + &more.unwrap_or_default(), |it| {
            it.to_string()
        });
    let is_exact = found.mask.is_some() || found.matches.first()?.closeness <= Closeness::Mentioned;
    let mut offer = offer(Destination::Reference, "Look it up", preview);
    offer.text = (bare != text).then(|| bare.to_owned());
    Some((offer, is_exact))
}

/// Also says whether it has no unknown variable.
fn as_expression(text: &str) -> Option<(Offer, bool)> {
    let folded = spvlens_glsl::fold(text);
    let result = folded
        .result
        .filter(|_| !folded.diagnostics.iter().any(|it| it.is_error()))?;
    let is_constant = result.constant().is_some();
    let is_worth_it = is_constant
        || (text.contains(|it: char| it.is_ascii_digit())
            && text.contains(['+', '*', '/', '(', '<', '>', '&']));
    is_worth_it.then(|| {
        (
            offer(Destination::Fold, "Fold it", format!("= {}", result.text())),
            is_constant,
        )
    })
}

fn as_prototype(text: &str) -> Option<Offer> {
    let mangled = text
        .contains('(')
        .then(|| spvlens_mangle::mangle(text, Dialect::default()))?;
    Some(offer(Destination::Mangle, "Mangle it", mangled.symbol?))
}
