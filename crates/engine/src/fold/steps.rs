//! The steps of an expression, in words.

use spvlens_diagnostic::Positions;
use spvlens_fold::{Loss, Scalar, Value};
use spvlens_glsl::{self as glsl, Action, Constant, Glslang};
use spvlens_protocol::Span;
use spvlens_protocol::fold::{Outcome, Step};

use crate::limits::{MAX_STEP_COMPONENTS, MAX_STEP_DIGITS};

pub(super) fn steps(folded: &glsl::Folded, positions: &Positions<'_>) -> Vec<Step> {
    let differs = matches!(folded.glslang, Some(Glslang::Gives(_)));
    let step = |step: &glsl::Step| {
        let value = step.value.as_ref();
        let in_glslang = step.in_glslang.as_ref().zip(value);
        let in_glslang =
            in_glslang.filter(|&(wide, exact)| differs && !is_same_number(wide, exact));
        Step {
            depth: step.depth as u32,
            span: Span::of(step.span, positions),
            text: step.text.clone(),
            action: action(&step.action).to_owned(),
            operations: step
                .operations
                .iter()
                .map(|it| it.name().to_owned())
                .collect(),
            type_name: step.ty.as_ref().map(ToString::to_string),
            value: value.map(reading),
            digits: value.and_then(digits),
            in_glslang: in_glslang.map(|(wide, _)| reading(wide)),
            outcome: outcome(step),
            undefined: step.undefined.map(|reason| reason.to_string()),
        }
    };
    folded.steps.iter().map(step).collect()
}

fn action(action: &Action) -> &'static str {
    match action {
        Action::Literal => "literal",
        Action::Name => "name",
        Action::Declaration => "declaration",
        Action::Conversion => "implicit conversion",
        Action::Constructor => "constructor",
        Action::Operator(_) => "operator",
        Action::Choice => "choice",
        Action::Index => "index",
        Action::Swizzle => "swizzle",
        Action::Length => "length",
        _ => "call",
    }
}

fn outcome(step: &glsl::Step) -> Outcome {
    match step.loss {
        _ if step.has_failed => Outcome::Failed,
        _ if step.is_skipped => Outcome::Skipped,
        _ if step.undefined.is_some() => Outcome::Undefined,
        _ if step.value.is_none() => Outcome::Unknown,
        _ if step.is_undefined => Outcome::Undefined,
        Some(Loss::Wrapped) => Outcome::Wrapped,
        Some(_) => Outcome::Rounded,
        None => Outcome::Exact,
    }
}

/// Whether the components that are shown are the same numbers, whatever their widths.
fn is_same_number(wide: &Constant, exact: &Constant) -> bool {
    let is_same = |(a, b): (Scalar, Scalar)| match a.ty().is_float() {
        true => a.to_real().to_bits() == b.to_real().to_bits() || (a.is_nan() && b.is_nan()),
        false => a == b,
    };
    wide.components()
        .zip(exact.components())
        .take(MAX_STEP_COMPONENTS)
        .all(is_same)
}

/// `0.5`, `(1, 2)`, or `{1, 2, …}` for an array. The type stands beside it.
fn reading(constant: &Constant) -> String {
    let plain = |value: Value| {
        let components = Vec::from_iter(value.components().map(|it| it.to_string()));
        let columns = components
            .chunks(value.ty().rows())
            .map(|it| format!("({})", it.join(", ")));
        match value.as_scalar() {
            Some(scalar) => scalar.to_string(),
            None => Vec::from_iter(columns).join(" "),
        }
    };
    if let Some(value) = constant.value() {
        return plain(value);
    }
    let count = MAX_STEP_COMPONENTS / constant.ty().element().component_count();
    let mut elements = Vec::from_iter(constant.elements().take(count).map(plain));
    elements.extend((constant.elements().len() > count).then(|| "…".to_owned()));
    format!("{{{}}}", elements.join(", "))
}

fn digits(constant: &Constant) -> Option<String> {
    let scalar = constant.value()?.as_scalar()?;
    let exact = Some(scalar.exact_decimal()).filter(|exact| *exact != scalar.to_string())?;
    let (digits, exponent) = exact.split_at(exact.find('e').unwrap_or(exact.len()));
    Some(match digits.get(..MAX_STEP_DIGITS) {
        Some(first) if first != digits => format!("{first}…{exponent}"),
        _ => exact,
    })
}
