//! A qualifier's result and operands against those of its entry.

use spvlens_diagnostic::{Diagnostic, Severity, Span};
use spvlens_grammar::{self as grammar, Category, Entry, Kind, Quantifier};

use super::is_non_semantic;
use crate::report::{Report, list};
use crate::resolve::given_operands;
use crate::{Argument, Keyword, Operand, Passing, Prototype, Qualifier};

pub(super) fn check(qualifier: &Qualifier, entry: Entry, report: &mut Report) {
    if let Some(error) = wrong_form(qualifier, entry) {
        return report.push(error);
    }
    let mut faults = Vec::new();
    match &qualifier.prototype {
        Some(prototype) => faults.extend(result(prototype, entry)),
        None if qualifier.keyword == Keyword::Instruction => return,
        None => {}
    }
    faults.extend(count(qualifier, entry));
    faults.extend(
        qualifier
            .operands
            .iter()
            .filter_map(|operand| encoding(operand, entry)),
    );
    faults.extend(literal_in_set(qualifier));
    for mut fault in faults {
        if is_non_semantic(entry.kind().name()) && fault.code == "operand-count" {
            fault.severity = Severity::Warning;
        }
        report.push(fault);
    }
}

/// The entry needs another of the keywords.
fn wrong_form(qualifier: &Qualifier, entry: Entry) -> Option<Diagnostic> {
    let (name, keyword) = (entry.name(), qualifier.keyword);
    let categories = || given_operands(entry).map(|operand| operand.kind.category());
    let all =
        |category| categories().next().is_some() && categories().all(|other| other == category);
    let is_plain =
        categories().all(|category| !matches!(category, Category::Id | Category::String));
    let (wanted, takes) = match entry.kind() {
        Kind::Op if keyword == Keyword::Type && !name.starts_with("OpType") => {
            let message =
                format!("`spirv_type` needs an instruction that declares a type, found `{name}`");
            return Some(Diagnostic::error(
                "not-a-type",
                message,
                qualifier.number.as_ref()?.written.span,
            ));
        }
        Kind::Op if keyword == Keyword::Instruction && name.starts_with("OpType") => {
            let message =
                format!("`{name}` declares a type, so it needs `spirv_type`, not `{keyword}`");
            return Some(Diagnostic::error("wrong-form", message, qualifier.span));
        }
        Kind::ExecutionMode if all(Category::Id) => (Keyword::ExecutionModeId, "ids"),
        Kind::ExecutionMode if is_plain => (Keyword::ExecutionMode, "no ids"),
        Kind::Decoration if all(Category::Id) => (Keyword::DecorateId, "ids"),
        Kind::Decoration if all(Category::String) => (Keyword::DecorateString, "strings"),
        Kind::Decoration if is_plain => (Keyword::Decorate, "no ids or strings"),
        _ => return None,
    };
    (wanted != keyword).then(|| {
        let message = format!("`{name}` takes {takes}, so it needs `{wanted}`, not `{keyword}`");
        let error = Diagnostic::error("wrong-form", message, qualifier.span);
        let is_string = |operand: &Operand| matches!(operand.argument, Argument::String(_));
        if wanted == Keyword::DecorateString || qualifier.operands.iter().any(is_string) {
            return error;
        }
        qualifier.keyword_written.offer(error, wanted.name())
    })
}

fn result(prototype: &Prototype, entry: Entry) -> Option<Diagnostic> {
    let has = |kind| entry.operands().iter().any(|operand| operand.kind == kind);
    let has_result = match entry.kind() {
        Kind::Op => has(Kind::IdResult),
        // The grammar of a set says nothing of results, but every instruction of this one has one.
        set if set.name() == "GLSL.std.450" => true,
        _ => return None,
    };
    let (name, found) = (entry.name(), &prototype.return_type);
    let error = |message: String| Diagnostic::error("result-mismatch", message, found.span);
    match (has_result, prototype.is_void()) {
        (true, _) if entry.kind() == Kind::Op && !has(Kind::IdResultType) => Some(error(format!(
            "`{name}` has a result without a type, which no function can declare"
        ))),
        (true, true) => Some(error(format!(
            "`{name}` has a result, so expected a return type, found `void`"
        ))),
        (false, false) => Some(found.offer(
            error(format!(
                "`{name}` has no result, so expected `void`, found {found}"
            )),
            "void",
        )),
        _ => None,
    }
}

fn count(qualifier: &Qualifier, entry: Entry) -> Option<Diagnostic> {
    let is_required = |operand: &&grammar::Operand| operand.quantifier == Quantifier::One;
    let bound: Vec<_> = qualifier
        .operands
        .iter()
        .filter_map(|operand| operand.role)
        .collect();
    let lacking: Vec<_> = qualifier.absent.iter().filter(is_required).collect();
    let found = qualifier.operands.len();
    let (bound_word, expected, span) = if found < bound.len() + lacking.len() {
        let may_have_more = qualifier.is_open_ended || lacking.len() < qualifier.absent.len();
        let span = qualifier
            .prototype
            .as_ref()
            .map_or(qualifier.span, |prototype| prototype.parameters);
        (
            if may_have_more { "at least " } else { "" },
            bound.iter().chain(lacking).collect::<Vec<_>>(),
            span,
        )
    } else if found > bound.len() && !qualifier.is_open_ended {
        let extra = qualifier.operands[bound.len()..]
            .iter()
            .map(|operand| operand.written.span);
        let may_have_fewer = !bound.iter().all(|operand| is_required(&operand));
        (
            if may_have_fewer { "at most " } else { "" },
            bound.iter().collect(),
            extra.reduce(Span::join)?,
        )
    } else {
        return None;
    };
    let names = list(
        expected
            .iter()
            .map(|operand| format!("`{}`", label(operand)))
            .collect(),
        "and",
    );
    let takes = match expected.len() {
        0 => "no operands".to_owned(),
        1 => format!("{bound_word}1 operand ({names})"),
        count => format!("{bound_word}{count} operands ({names})"),
    };
    Some(Diagnostic::error(
        "operand-count",
        format!("`{}` takes {takes}, found {found}", entry.name()),
        span,
    ))
}

fn literal_in_set(qualifier: &Qualifier) -> Option<Diagnostic> {
    qualifier.set.as_ref()?;
    let is_literal = |operand: &&Operand| operand.argument == Argument::Parameter(Passing::Literal);
    let span = qualifier.operands.iter().find(is_literal)?.written.span;
    let message = "with a `set`, glslang 16.6 emits the id 0 for a `spirv_literal` parameter";
    Some(Diagnostic::warning("literal-in-set", message, span))
}

/// A literal where an id belongs, the reverse, or a literal of the wrong sort.
fn encoding(operand: &Operand, entry: Entry) -> Option<Diagnostic> {
    let (role, found) = (operand.role?, &operand.written);
    let category = role.kind.category();
    let fault = |severity, code, expected: &str, actual: &str| {
        let message = format!(
            "the operand `{}` of `{}` is {expected}, but {found} {actual}",
            label(&role),
            entry.name()
        );
        Diagnostic::new(severity, code, message, found.span)
    };
    let id_expected = |actual| fault(Severity::Error, "id-expected", "an id", actual);
    let literal_expected = |actual| fault(Severity::Error, "literal-expected", "a literal", actual);
    let wrong_literal =
        |severity, expected, actual| fault(severity, "wrong-literal", expected, actual);
    let start = |length: usize| Span::new(found.span.start, found.span.start + length);
    Some(match (category, &operand.argument) {
        (Category::Id, argument) if argument.is_id() => return None,
        (Category::Id, Argument::Parameter(_)) => {
            let (error, keyword) = (id_expected("passes a literal"), Keyword::Literal.name());
            if !found.text.starts_with(keyword) {
                return Some(error);
            }
            found.offer_edit(error, "Remove `spirv_literal`", start(keyword.len()), "")
        }
        (Category::Id, Argument::Literal(_)) if entry.kind() == Kind::Op => {
            let error =
                id_expected("is a literal; in parentheses it would be the id of a constant");
            found.offer(error, &format!("({})", found.text))
        }
        (Category::Id, _) => id_expected("is a literal"),
        (_, Argument::Parameter(Passing::Value)) => {
            let error = literal_expected("passes an id; it needs `spirv_literal`");
            found.offer_edit(error, "Add `spirv_literal`", start(0), "spirv_literal ")
        }
        (_, Argument::Constant(value))
            if entry.kind() == Kind::Op && value.ty().is_integer() && value.to_integer() >= 0 =>
        {
            found.offer(
                literal_expected("becomes the id of a constant"),
                &value.literal(),
            )
        }
        (_, argument) if argument.is_id() => literal_expected("becomes an id"),
        (Category::String, _) => return None,
        (_, Argument::String(_)) => wrong_literal(Severity::Error, "a number", "is a string"),
        (Category::Float, Argument::Literal(value))
            if !value.ty().is_float() && value.bits() != 0 =>
        {
            wrong_literal(
                Severity::Warning,
                "a float",
                "is an integer, whose bits are stored unchanged",
            )
        }
        (Category::Integer, Argument::Literal(value)) if value.ty().is_float() => wrong_literal(
            Severity::Warning,
            "an integer",
            "is a float, whose bits are stored unchanged",
        ),
        _ => return None,
    })
}

fn label(operand: &grammar::Operand) -> &'static str {
    if operand.name.is_empty() {
        operand.kind.name()
    } else {
        operand.name
    }
}
