//! The table of operations: its catalogue, and its C.

use spvlens_diagnostic::{self as core, Positions, Span, closest};
use spvlens_fold::signature::Signature;
use spvlens_fold::{CPart, Operation, Origin};
use spvlens_glsl::{Action, Step};
use spvlens_grammar::Kind;
use spvlens_protocol::export::Exported;
use spvlens_protocol::fold::{
    self as protocol, ExportOperations, FindOperations, Operations, Part,
};
use spvlens_protocol::{Diagnostic, Token};

use crate::limits::MAX_OPERATION_TERM_BYTES;
use crate::token;

/// Searches the table of operations.
pub fn find_operations(request: &FindOperations) -> Operations {
    let term = request.term.trim_start_matches('\u{feff}').trim();
    let lower = term.to_lowercase();
    let words = Vec::from_iter(lower.split_whitespace());
    let ranked = |&operation: &Operation| {
        let entry = entry(operation);
        let texts = Texts::of(&entry);
        let ranks = words.iter().map(|word| texts.rank(word));
        Some((ranks.sum::<Option<usize>>()?, entry))
    };
    let searched = if term.len() > MAX_OPERATION_TERM_BYTES {
        &[]
    } else {
        Operation::ALL
    };
    let mut found = Vec::from_iter(searched.iter().filter_map(ranked));
    found.sort_by_key(|&(rank, _)| rank);
    let nothing = found.is_empty().then(|| no_match(&request.term, term));
    Operations {
        operations: found
            .into_iter()
            .map(|(_, entry)| with_result(entry))
            .collect(),
        diagnostics: nothing.into_iter().collect(),
    }
}

/// Writes the base operations as a C header.
pub fn export_operations(request: &ExportOperations) -> Exported {
    let (part, file_name) = match request.part {
        Part::Enum => (CPart::Enum, "ir_operation_enum.h"),
        Part::Names => (CPart::Names, "ir_operation_names.h"),
        Part::Fold => (CPart::Fold, "ir_operation_fold.h"),
        _ => (CPart::All, "ir_operation.h"),
    };
    let count = Operation::ALL
        .iter()
        .filter(|it| it.origin() == Origin::Base)
        .count();
    Exported {
        file_name: file_name.to_owned(),
        text: part.source(),
        source: format!("the {count} base operations of Mesa's GLSL IR"),
        kinds: Vec::new(),
        diagnostics: Vec::new(),
    }
}

/// The operations that `steps` call as Mesa's and that have a note.
pub(super) fn oddities(steps: &[Step]) -> Vec<protocol::Operation> {
    let called = |step: &Step| match &step.action {
        Action::Call(path) => Operation::named(path.strip_prefix("ir::")?),
        _ => None,
    };
    let called = Vec::from_iter(steps.iter().filter_map(called));
    let is_odd =
        |it: &Operation| it.in_todays_mesa().or(it.in_glsl()).is_some() && called.contains(it);
    Operation::ALL
        .iter()
        .copied()
        .filter(is_odd)
        .map(entry)
        .collect()
}

fn entry(operation: Operation) -> protocol::Operation {
    let declarations = |signature: &'static Signature| {
        signature
            .scalars
            .iter()
            .map(|scalar| signature.declaration(operation.name(), scalar))
    };
    let mut spellings = Vec::from_iter(spvlens_glsl::spellings(operation).map(String::from));
    spellings.dedup();
    protocol::Operation {
        name: operation.name().to_owned(),
        path: operation.path(),
        enum_name: operation.enum_name(),
        printable_name: operation.printable_name().to_owned(),
        arity: operation.arity() as u32,
        origin: match operation.origin() {
            Origin::Base => protocol::Origin::Base,
            Origin::Added => protocol::Origin::Added,
            Origin::Glsl => protocol::Origin::Glsl,
        },
        summary: operation.summary().to_owned(),
        signatures: operation
            .signatures()
            .iter()
            .flat_map(declarations)
            .collect(),
        spirv: operation.spirv_instructions().map(instruction).collect(),
        spellings,
        needs: operation.needs().map(String::from),
        in_todays_mesa: operation.in_todays_mesa().map(String::from),
        in_glsl: operation.in_glsl().map(String::from),
        example: operation.example(),
        result: None,
    }
}

fn with_result(mut entry: protocol::Operation) -> protocol::Operation {
    entry.result = spvlens_glsl::fold(&entry.example)
        .value()
        .map(|it| it.literal());
    entry
}

fn instruction(name: &str) -> Token {
    let extended = || Kind::extended_set("GLSL.std.450")?.by_name(name);
    let entry = Kind::Op.by_name(name).or_else(extended);
    entry.map_or_else(|| token::plain(name), token::item)
}

/// What an operation is found by, in lower case.
struct Texts {
    /// Its own names, then what others call it.
    names: [Vec<String>; 2],
    /// The words of its types, its description and its state.
    words: Vec<String>,
}

impl Texts {
    fn of(entry: &protocol::Operation) -> Self {
        let own = [&entry.name, &entry.path]
            .into_iter()
            .chain(&entry.enum_name);
        let spirv = entry.spirv.iter().map(|token| &token.text);
        let others = entry
            .spellings
            .iter()
            .chain([&entry.printable_name])
            .chain(spirv);
        let state = if entry.needs.is_some() {
            "needs run-time state"
        } else {
            "folds"
        };
        let prose = [&entry.summary]
            .into_iter()
            .chain(&entry.signatures)
            .chain(&entry.needs);
        let prose = prose
            .map(String::as_str)
            .chain([entry.origin.name(), state]);
        let words = prose
            .flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it)));
        Self {
            names: [
                own.map(|it| it.to_lowercase()).collect(),
                others.map(|it| it.to_lowercase()).collect(),
            ],
            words: words.map(str::to_lowercase).collect(),
        }
    }

    /// How well `word` fits, from 0 for the best.
    fn rank(&self, word: &str) -> Option<usize> {
        let [own, others] = &self.names;
        let has = |texts: &[String], fits: fn(&str, &str) -> bool| {
            texts.iter().any(|text| fits(text, word))
        };
        [
            has(own, |text, word| text == word),
            has(others, |text, word| text == word),
            has(own, |text, word| text.contains(word)),
            has(others, |text, word| text.contains(word)),
            has(&self.words, |text, word| text.starts_with(word)),
        ]
        .iter()
        .position(|&fits| fits)
    }
}

fn no_match(text: &str, term: &str) -> Diagnostic {
    let all = Span::new(0, text.len());
    let mut error =
        core::Diagnostic::error("no-match", "no operation matches all of these words", all);
    if term.len() > MAX_OPERATION_TERM_BYTES {
        error = core::Diagnostic::error(
            "too-long",
            format!("a term has at most {MAX_OPERATION_TERM_BYTES} bytes"),
            all,
        );
    } else if let Some(name) = closest(
        term.trim_start_matches("ir::"),
        Operation::ALL.iter().map(|it| it.name()),
    ) {
        error.message += &format!("; did you mean `{name}`?");
        error = error.with_fix(format!("Search for `{name}`"), all, name);
    }
    Diagnostic::in_text(&error, &Positions::new(text))
}
