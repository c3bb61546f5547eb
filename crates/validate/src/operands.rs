//! The operands of an instruction by their names, for rules that are tables.

use spvlens_grammar::{Entry, Kind, Operand, Quantifier};

use crate::prelude::*;

/// The words of an `OpExtInst` before the operands of the extended instruction.
const EXTENDED_HEAD: usize = 5;

/// Each operand after the result, with what the grammar says of it. Each must take one word, and a
/// literal comes as an [`Id`] too.
pub(crate) fn operands(
    instruction: Instruction<'_>,
) -> impl Iterator<Item = (Id, &'static Operand)> {
    let declared = |entry: Option<Entry>| entry.map_or(&[][..], Entry::operands);
    let (head, declared) = match instruction.extended() {
        Some(entry) => (EXTENDED_HEAD, entry.operands()),
        None => (1, declared(instruction.opcode().entry())),
    };
    // Words past the last operand are a newer revision's, unless that operand repeats.
    let repeated = declared
        .last()
        .filter(|it| it.quantifier == Quantifier::Any);
    let declared = declared.iter().chain(repeated.into_iter().cycle());
    let words = instruction.words().iter().skip(head).map(|&it| Id(it));
    words
        .zip(declared)
        .filter(|it| !matches!(it.1.kind, Kind::IdResultType | Kind::IdResult))
}
