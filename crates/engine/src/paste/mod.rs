//! Which tool a text is for. Each tool's own reader decides, so what is offered will open.

mod clues;
mod interface;
mod names;
mod places;

use spvlens_container::{Form, Loaded, SEVERAL_MODULES, identify_source, is_glslang_listing};
use spvlens_diagnostic::{Diagnostic, Positions, Span};
use spvlens_fold::Operation;
use spvlens_intrinsics::Keyword;
use spvlens_mangle::{Dialect, LazyCatalogue};
use spvlens_protocol::mangle::FindBuiltins;
use spvlens_protocol::paste::{Clue, ClueKind, Destination, Explained, Offer, Recognized, Source};
use spvlens_protocol::reference::Search;

use self::clues::Numbered;
use crate::engine::Engine;
use crate::limits::{MAX_LABEL_BYTES, MAX_RECOGNIZED_BYTES};
use crate::mangle::find_builtins;
use crate::pipeline::{ReadModule, in_file};
use crate::reference::search_tables;

/// A longer line is no search term.
const MAX_TERM_WORDS: usize = 6;

impl Engine {
    /// What a message means, for these modules or for none.
    pub fn explain(&self, text: &str, files: &[ReadModule]) -> Explained {
        let modules = (0..)
            .zip(files)
            .filter_map(|(number, it)| Some((number, it.module.as_ref()?)));
        let end = text.floor_char_boundary(MAX_RECOGNIZED_BYTES);
        let mut diagnostics = Vec::from_iter(
            files
                .iter()
                .enumerate()
                .flat_map(|(file, it)| in_file(file, it.diagnostics.clone())),
        );
        if end < text.len() {
            let message = format!(
                "only the first {} KiB of the text are read",
                MAX_RECOGNIZED_BYTES >> 10
            );
            let warning = Diagnostic::warning("too-long", message, Span::new(end, end));
            diagnostics.push(spvlens_protocol::Diagnostic::in_text(
                &warning,
                &Positions::new(text),
            ));
        }
        Explained {
            clues: clues::clues(&self.builtins, &text[..end], &Vec::from_iter(modules)),
            diagnostics,
        }
    }
}

pub(crate) fn recognize(
    builtins: &LazyCatalogue,
    whole: &str,
    modules: &[Numbered<'_>],
) -> Recognized {
    let whole = whole.trim_start_matches('\u{feff}').trim();
    // Only a module is worth reading to its end.
    let text = &whole[..whole.floor_char_boundary(MAX_RECOGNIZED_BYTES)];
    // What is copied from prose or a log often comes with its quotes.
    let bare = text.trim_matches(['`', '\'', '"', '“', '”', '‘', '’', ';', ',']);
    let loaded = spvlens_container::load(whole.as_bytes());
    // An opcode alone is assembly too, but it is more often looked up.
    let is_encoded_module = loaded.module.is_some() && loaded.form != Form::Assembly;
    if !bare.contains(|it: char| it.is_whitespace() || it == '(')
        && bare.len() < MAX_LABEL_BYTES
        && !is_encoded_module
    {
        let is_worth_clues = !modules.is_empty() || spvlens_message::vuids(bare).next().is_some();
        let clues = if is_worth_clues {
            clues::clues(builtins, bare, modules)
        } else {
            Vec::new()
        };
        let mut offers = for_word(builtins, bare);
        offers.extend(to_site(&clues));
        return Recognized {
            offers,
            clues,
            source: None,
        };
    }
    if let Some(source) = as_source(text).filter(|_| loaded.module.is_none()) {
        return Recognized {
            offers: Vec::from_iter(as_shader(text).or_else(|| as_prototype(text))),
            clues: Vec::new(),
            source: Some(source),
        };
    }
    let is_all_read =
        |it: &Diagnostic| !it.is_error() && !["text-before", "text-after"].contains(&it.code);
    let is_clean_module = loaded.module.is_some() && loaded.diagnostics.iter().all(is_all_read);
    if is_clean_module || has_several(&loaded) || !spvlens_message::is_message(text) {
        let offers = for_code(text, &loaded);
        if !offers.is_empty() {
            return Recognized {
                offers,
                clues: Vec::new(),
                source: None,
            };
        }
    }
    let clues = clues::clues(builtins, text, modules);
    Recognized {
        offers: for_message(text, bare, &clues),
        clues,
        source: None,
    }
}

fn has_several(loaded: &Loaded) -> bool {
    loaded
        .diagnostics
        .iter()
        .any(|it| it.code == SEVERAL_MODULES)
}

fn as_source(text: &str) -> Option<Source> {
    if is_glslang_listing(text) {
        return Some(Source {
            message: "This is the output of `glslang -H`, which is not assembly and omits parts of the module. Open the binary, or paste the output of this command:".to_owned(),
            command: "spirv-dis shader.spv".to_owned(),
        });
    }
    let source = identify_source(text).filter(|_| !spvlens_message::is_message(text))?;
    Some(Source {
        message: format!(
            "This is {} source, not SPIR-V. Compile it with debug information, and drop the `.spv` file here:",
            source.language
        ),
        command: source.command,
    })
}

fn for_code(text: &str, loaded: &Loaded) -> Vec<Offer> {
    let mut offers = as_module(text, loaded);
    offers.extend(as_shader(text));
    if offers.is_empty() {
        // `sqrt(x)` is a prototype too, if `x` is a type.
        offers.extend(
            as_expression(text, true)
                .or_else(|| as_prototype(text))
                .or_else(|| as_expression(text, false)),
        );
    }
    offers
}

/// The open module's instruction comes first, and then the tool for what the message names.
fn for_message(text: &str, bare: &str, clues: &[Clue]) -> Vec<Offer> {
    let log = || {
        clues.iter().any(|it| it.kind == ClueKind::Symbol).then(|| {
            let preview = "and see why a symbol may not link".to_owned();
            offer(Destination::Mangle, "Demangle the whole text", preview)
        })
    };
    // lld names a symbol that it lacks by its signature.
    let signature = || {
        text.lines()
            .find_map(|line| as_prototype(line.split_once("symbol: ")?.1.trim()))
    };
    let term = || Some(as_term(bare).filter(|it| it.1 || clues.is_empty())?.0);
    let first_name = || {
        let name = &clues.iter().find(|it| it.name.term.is_some())?.name;
        let mut offer = offer(Destination::Reference, "Look it up", name.text.clone());
        offer.text = name.term.clone();
        Some(offer)
    };
    let tool = log().or_else(signature).or_else(term).or_else(first_name);
    to_site(clues).into_iter().chain(tool).collect()
}

/// Leads to the first instruction of the open module that a clue concerns.
fn to_site(clues: &[Clue]) -> Option<Offer> {
    let (module, site) = clues
        .iter()
        .find_map(|it| Some((it.module, it.sites.first()?)))?;
    let row = &site.row;
    let result = row.result.iter().map(|id| format!("{id} = "));
    let preview = result.chain(row.tokens.iter().map(|it| it.text.clone()));
    let mut offer = offer(
        Destination::Inspect,
        "Go to the instruction",
        preview.collect(),
    );
    (offer.row, offer.module) = (Some(row.index), module);
    Some(offer)
}

fn for_word(builtins: &LazyCatalogue, word: &str) -> Vec<Offer> {
    let leading = |text: String, mut offer: Offer| {
        offer.text = Some(text);
        offer
    };
    if let Some(symbol) = as_symbol(builtins, word) {
        return vec![symbol];
    }
    let (exact, near): (Vec<_>, Vec<_>) = as_term(word).into_iter().partition(|it| it.1);
    let mut offers = Vec::from_iter(exact.into_iter().map(|it| it.0));
    // A whole number is more often looked up than folded.
    let is_whole = word.chars().all(|it| it.is_ascii_hexdigit() || it == 'x');
    let place = if is_whole { offers.len() } else { 0 };
    offers.splice(
        place..place,
        as_expression(word, true).or_else(|| as_expression(word, false)),
    );
    if is_whole && word.starts_with("0x") && word.len() == "0x3f800000".len() {
        let cast = format!("uintBitsToFloat({word}u)");
        offers.extend(as_expression(&cast, true).map(|it| {
            leading(
                cast,
                offer(Destination::Fold, "Read it as a float", it.preview),
            )
        }));
    }
    if word.starts_with(|it: char| it.is_ascii_lowercase()) {
        let operation = Operation::ALL
            .iter()
            .find(|it| it.enum_name().is_some_and(|name| name == word));
        offers.extend(operation.map(|it| {
            leading(
                word.to_owned(),
                offer(
                    Destination::Operations,
                    "See Mesa's operation",
                    it.summary().replace('`', ""),
                ),
            )
        }));
        let request = FindBuiltins {
            term: word.to_owned(),
            limit: Some(0),
            dialect: None,
        };
        let found = find_builtins(&request, builtins).unwrap_or_default();
        let function = found.functions.iter().find(|it| it.name == word);
        offers.extend(function.map(|it| {
            leading(
                word.to_owned(),
                offer(
                    Destination::Builtins,
                    "See OpenCL C's built-in",
                    format!("{} with this name", it.count),
                ),
            )
        }));
    }
    offers.extend(near.into_iter().map(|it| it.0));
    offers
}

fn offer(destination: Destination, action: &str, mut preview: String) -> Offer {
    if preview.len() > MAX_LABEL_BYTES {
        preview.replace_range(preview.floor_char_boundary(MAX_LABEL_BYTES).., "…");
    }
    Offer {
        destination,
        action: action.to_owned(),
        preview,
        text: None,
        row: None,
        module: None,
    }
}

fn as_module(text: &str, loaded: &Loaded) -> Vec<Offer> {
    if has_several(loaded) {
        let preview = "the text holds several modules".to_owned();
        return vec![offer(Destination::Inspect, "List its modules", preview)];
    }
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
        crate::inspect::form(loaded, module.header())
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
        // A message may well start with an opcode, and LLVM's IR with an id.
        (0, _)
            if loaded.form == Form::Assembly && !(text.starts_with('%') && text.contains("Op")) =>
        {
            Vec::new()
        }
        (0, _) => vec![edit],
        (_, Some(_)) => vec![edit, inspect],
        (_, None) => vec![inspect, edit],
    }
}

fn as_shader(text: &str) -> Option<Offer> {
    // One that is misspelt counts too, since Intrinsics says so.
    let is_part = |it: char| it.is_ascii_alphanumeric() || it == '_';
    let is_qualifier = |&(start, _): &(usize, &str)| {
        let after = text[start..].trim_start_matches(is_part);
        let word = &text[start..text.len() - after.len()];
        after.trim_start().starts_with('(') || Keyword::from_name(word).is_some()
    };
    let words = text
        .match_indices("spirv_")
        .filter(|it| !text[..it.0].ends_with(is_part));
    let count = words.filter(is_qualifier).count();
    let preview = format!(
        "{count} qualifier{} of GL_EXT_spirv_intrinsics",
        if count == 1 { "" } else { "s" }
    );
    (count > 0 && text.contains('('))
        .then(|| offer(Destination::Intrinsics, "Check it as a shader", preview))
}

fn as_symbol(builtins: &LazyCatalogue, word: &str) -> Option<Offer> {
    let symbol = word.trim_start_matches('@');
    let signature = symbol
        .trim_start_matches('_')
        .starts_with('Z')
        .then(|| builtins.signature_of(symbol))
        .filter(|_| symbol.starts_with('_'))?;
    let preview = signature.unwrap_or("the symbol cannot be fully demangled".to_owned());
    let mut offer = offer(Destination::Mangle, "Demangle it", preview);
    offer.text = Some(symbol.to_owned());
    Some(offer)
}

/// Also says whether it names something exactly.
fn as_term(term: &str) -> Option<(Offer, bool)> {
    // An id and the id of a valid-usage rule are made of words and numbers that mean nothing here.
    let is_term = !term.is_empty()
        && !term.starts_with('%')
        && spvlens_message::vuids(term).next().is_none()
        && !term.contains(['\n', '(', '+', '*', '/', '<', '>', '&', '^', '~']);
    let found = (is_term && term.split_whitespace().count() <= MAX_TERM_WORDS).then(|| {
        search_tables(&Search {
            term: term.to_owned(),
            limit: Some(3),
        })
    })?;
    let mut names = Vec::from_iter(
        found
            .tables
            .iter()
            .chain(&found.matches)
            .map(|it| &*it.name),
    );
    names.dedup();
    let more = found
        .total
        .checked_sub(3)
        .filter(|&more| more > 0)
        .map(|more| format!(" and {more} more"));
    let is_exact = !found.tables.is_empty() || found.matches.first().is_some_and(|it| it.exact);
    let reading = found
        .mask
        .as_ref()
        .map(|it| &it.names)
        .or(found.readings.first().filter(|_| !is_exact));
    let preview = reading
        .cloned()
        .or((!names.is_empty()).then(|| names.join(", ") + &more.unwrap_or_default()))?;
    let mut offer = offer(Destination::Reference, "Look it up", preview);
    offer.text = Some(term.to_owned());
    Some((offer, is_exact || found.mask.is_some()))
}

/// With unknown variables, it must have something to fold.
fn as_expression(text: &str, is_constant: bool) -> Option<Offer> {
    let folded = spvlens_glsl::fold(text);
    let result = folded.result.filter(|it| {
        it.constant().is_some() == is_constant && !folded.diagnostics.iter().any(|it| it.is_error())
    })?;
    let is_worth_it = is_constant
        || (text.contains(|it: char| it.is_ascii_digit())
            && text.contains(['+', '*', '/', '(', '<', '>', '&']));
    is_worth_it.then(|| offer(Destination::Fold, "Fold it", format!("= {}", result.text())))
}

fn as_prototype(text: &str) -> Option<Offer> {
    let mangled = text
        .contains('(')
        .then(|| spvlens_mangle::mangle(text, Dialect::default()))?;
    let mut offer = offer(Destination::Mangle, "Mangle it", mangled.symbol?);
    offer.text = Some(text.to_owned());
    Some(offer)
}
