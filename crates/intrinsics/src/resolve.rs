//! Looks a qualifier's numbers up, and pairs its operands with those of the grammar.

use spvlens_grammar::{self as grammar, Category, Entry, Kind, Quantifier};

use crate::{Argument, Keyword, Operands, Passing, Qualifier};

pub(crate) fn resolve(qualifier: &mut Qualifier) {
    for capability in &mut qualifier.capabilities {
        capability.entry = Kind::Capability.by_value(capability.value);
    }
    // glslang ignores the `set` of a type.
    qualifier.table = match &qualifier.set {
        Some(set) if qualifier.keyword == Keyword::Instruction => Kind::extended_set(&set.value),
        _ => qualifier.keyword.table(),
    };
    if let Some((number, table)) = qualifier.number.as_mut().zip(qualifier.table) {
        number.entry = table.by_value(number.value);
    }
    if let Some(entry) = qualifier.entry() {
        bind(&mut qualifier.operands, entry);
    }
}

/// The operands that a qualifier gives: all but the result and its type.
pub(crate) fn given_operands(
    entry: Entry,
) -> impl DoubleEndedIterator<Item = grammar::Operand> + Clone {
    let is_result =
        |kind: Kind| matches!(kind.category(), Category::ResultType | Category::ResultId);
    entry
        .operands()
        .iter()
        .copied()
        .filter(move |operand| !is_result(operand.kind))
}

/// Gives each operand its role in `entry`, and the meaning of its value.
pub(crate) fn bind(operands: &mut Operands, entry: Entry) {
    // The next one is last, so that an enumerant's parameters can be put before the rest.
    let mut expected: Vec<_> = given_operands(entry).rev().collect();
    for operand in &mut operands.given {
        let Some(role) = take(&mut expected) else {
            break;
        };
        operand.role = Some(role);
        operand.meaning = meaning(role.kind, &operand.argument);
        if role.kind.category() != Category::Id {
            let parameters = operand
                .meaning
                .iter()
                .flatten()
                .flat_map(|entry| entry.operands());
            expected.extend(parameters.rev());
        }
        if hides_what_follows(role.kind, &operand.argument, &operand.meaning) {
            operands.is_open_ended = true;
            break;
        }
    }
    expected.reverse();
    operands.absent = expected;
}

/// The next operand. One that repeats stays, and a pair is taken half by half.
fn take(expected: &mut Vec<grammar::Operand>) -> Option<grammar::Operand> {
    let mut next = expected.pop()?;
    if next.quantifier == Quantifier::Any {
        expected.push(next);
    }
    if let Category::Pair(first, second) = next.kind.category() {
        let mut other_half = next;
        (other_half.kind, other_half.quantifier) = (second, Quantifier::One);
        expected.push(other_half);
        next.kind = first;
    }
    Some(next)
}

/// The table that the value of an operand of this kind selects from: `Scope` for `IdScope`.
pub fn value_table(kind: Kind) -> Kind {
    kind.constant_kind().unwrap_or(kind)
}

fn meaning(kind: Kind, argument: &Argument) -> Vec<Result<Entry, u32>> {
    let word = match (argument, kind.category() == Category::Id) {
        (Argument::Literal(value), false) | (Argument::Constant(value), true) => {
            value.bits() as u32
        }
        _ => return Vec::new(),
    };
    let table = value_table(kind);
    match table.category() {
        Category::Value => vec![table.by_value(word).ok_or(word)],
        Category::Mask if word == 0 => table.by_value(0).map(Ok).into_iter().collect(),
        Category::Mask => table.bits(word).collect(),
        _ => Vec::new(),
    }
}

/// Whether the number of words that the operand takes, or that it brings after it, is unknown.
fn hides_what_follows(kind: Kind, argument: &Argument, meaning: &[Result<Entry, u32>]) -> bool {
    match kind.category() {
        Category::Value | Category::Mask => {
            let is_known =
                matches!(argument, Argument::Literal(_)) && meaning.iter().all(Result::is_ok);
            !is_known && kind.entries().any(|entry| !entry.operands().is_empty())
        }
        // A string can be spelt as the integers that hold its bytes.
        Category::String => matches!(
            argument,
            Argument::Literal(_) | Argument::Parameter(Passing::Literal)
        ),
        Category::TypedNumber | Category::ExtendedInstruction | Category::SpecConstantOpcode => {
            true
        }
        _ => false,
    }
}
