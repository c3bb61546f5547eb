//! A qualifier's result and operands against those of its entry.

use spvlens_diagnostic::{Diagnostic, Severity, Span};
use spvlens_glsl::type_named;
use spvlens_grammar::{self as grammar, Category, Entry, Kind, Quantifier};

use crate::report::list;
use crate::usage::{self, is_non_semantic, label};
use crate::{Argument, Keyword, Operand, Operands, Passing, Prototype, Qualifier, TypeName};

pub(super) fn faults(qualifier: &Qualifier, entry: Entry) -> Vec<Diagnostic> {
    if let Some(error) = wrong_form(qualifier, entry) {
        return vec![error];
    }
    let (mut faults, mut whole) = (Vec::new(), qualifier.span);
    match &qualifier.prototype {
        Some(prototype) => {
            faults.extend(result(prototype, entry));
            whole = prototype.parameters;
        }
        None if qualifier.keyword == Keyword::Instruction => return faults,
        None => {}
    }
    let miscount = count(&qualifier.operands, entry, whole);
    faults.extend(miscount.map(|error| offer_width(qualifier, error)));
    faults.extend(
        qualifier
            .operands
            .given
            .iter()
            .filter_map(|operand| encoding(operand, entry)),
    );
    faults.extend(literal_in_set(qualifier));
    faults.extend(usage::type_operand(entry).map(|name| {
        let message = format!(
            "the operand `{name}` of `{}` is a type, and only a value can be passed",
            entry.name()
        );
        Diagnostic::warning("type-expected", message, whole)
    }));
    faults
}

/// A mode of the floating-point controls that lacks its width is nearly always meant for `float`.
fn offer_width(qualifier: &Qualifier, error: Diagnostic) -> Diagnostic {
    match (&qualifier.operands.absent[..], &qualifier.closing) {
        ([lacking], Some(closing)) if lacking.name == "Target Width" => {
            closing.offer(error, "Add the width 32", ", 32")
        }
        _ => error,
    }
}

/// The entry needs another of the keywords, or none can declare it.
fn wrong_form(qualifier: &Qualifier, entry: Entry) -> Option<Diagnostic> {
    let (name, keyword) = (entry.name(), qualifier.keyword);
    let error = |message: String| Diagnostic::error("wrong-form", message, qualifier.span);
    let (wanted, takes) = usage::keyword_for(entry)?;
    Some(match wanted {
        Keyword::Instruction if keyword == Keyword::Type => {
            let message =
                format!("`spirv_type` needs an instruction that declares a type, found `{name}`");
            Diagnostic::error(
                "not-a-type",
                message,
                qualifier.number.as_ref()?.written.span,
            )
        }
        Keyword::Instruction if usage::is_module_level(entry) => error(format!(
            "`{name}` must stand outside functions, but a call puts it inside one"
        )),
        _ if wanted == keyword => return None,
        Keyword::Type => error(format!(
            "`{name}` declares a type, so it needs `spirv_type`, not `{keyword}`"
        )),
        _ => {
            let error = error(format!(
                "`{name}` takes {takes}, so it needs `{wanted}`, not `{keyword}`"
            ));
            let is_string = |operand: &Operand| matches!(operand.argument, Argument::String(_));
            if wanted == Keyword::DecorateString || qualifier.operands.given.iter().any(is_string) {
                return Some(error);
            }
            qualifier.keyword_written.offer(error, wanted.name())
        }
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

/// `whole` is where to point if some are lacking.
pub(super) fn count(operands: &Operands, entry: Entry, whole: Span) -> Option<Diagnostic> {
    let is_required = |operand: &&grammar::Operand| operand.quantifier == Quantifier::One;
    let bound: Vec<_> = operands
        .given
        .iter()
        .filter_map(|operand| operand.role)
        .collect();
    let lacking: Vec<_> = operands.absent.iter().filter(is_required).collect();
    let found = operands.given.len();
    let (bound_word, expected, span) = if found < bound.len() + lacking.len() {
        let may_have_more = operands.is_open_ended || lacking.len() < operands.absent.len();
        (
            if may_have_more { "at least " } else { "" },
            bound.iter().chain(lacking).collect::<Vec<_>>(),
            whole,
        )
    } else if found > bound.len() && !operands.is_open_ended {
        let extra = operands.given[bound.len()..]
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
    let severity = if is_non_semantic(entry.kind().name()) {
        Severity::Warning
    } else {
        Severity::Error
    };
    Some(Diagnostic::new(
        severity,
        "operand-count",
        format!("`{}` takes {takes}, found {found}", entry.name()),
        span,
    ))
}

fn literal_in_set(qualifier: &Qualifier) -> Option<Diagnostic> {
    qualifier.set.as_ref()?;
    let is_literal = |operand: &&Operand| operand.argument == Argument::Parameter(Passing::Literal);
    let span = qualifier
        .operands
        .given
        .iter()
        .find(is_literal)?
        .written
        .span;
    let message = "with a `set`, glslang 16.6 emits the id 0 for a `spirv_literal` parameter";
    Some(Diagnostic::warning("literal-in-set", message, span))
}

/// A literal where an id belongs, the reverse, or a literal of the wrong sort.
pub(super) fn encoding(operand: &Operand, entry: Entry) -> Option<Diagnostic> {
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
    let declares_type = usage::declares_type(entry);
    let is_plain = matches!(&operand.ty, Some(TypeName::Glsl(name)) if type_named(name).is_some());
    // `out` has a warning of its own.
    let is_written = found
        .text
        .split(' ')
        .any(|word| word == "out" || word == "inout");
    Some(match (category, &operand.argument) {
        (Category::Id, Argument::Parameter(Passing::Value))
            if is_plain && !is_written && usage::is_pointer(entry, &role) =>
        {
            let warning = fault(
                Severity::Warning,
                "pointer-expected",
                "a pointer",
                "passes a value; it needs `spirv_by_reference`",
            );
            found.offer_prefix(warning, Keyword::ByReference)
        }
        (Category::Id, Argument::Constant(_) | Argument::Literal(_))
            if declares_type && usage::is_type(&role) =>
        {
            fault(Severity::Error, "type-expected", "a type", "is a number")
        }
        (Category::Id, Argument::Type) if !usage::is_type(&role) => fault(
            Severity::Error,
            "constant-required",
            "a constant",
            "is a type",
        ),
        (Category::Id, argument) if argument.is_id() => return None,
        (Category::Id, Argument::Parameter(_)) => {
            let (error, keyword) = (id_expected("passes a literal"), Keyword::Literal.name());
            if !found.text.starts_with(keyword) {
                return Some(error);
            }
            let length = found.text.len() - found.text[keyword.len()..].trim_start().len();
            found.offer_edit(
                error,
                "Remove `spirv_literal`",
                Span::new(found.span.start, found.span.start + length),
                "",
            )
        }
        (Category::Id, Argument::Literal(_)) if entry.kind() == Kind::Op => {
            let error =
                id_expected("is a literal; in parentheses it would be the id of a constant");
            found.offer(error, &format!("({})", found.text))
        }
        (Category::Id, _) => id_expected("is a literal"),
        (_, Argument::Parameter(Passing::Value)) => {
            let error = literal_expected("passes an id; it needs `spirv_literal`");
            found.offer_prefix(error, Keyword::Literal)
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
