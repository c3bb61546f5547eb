//! How many words an instruction and its operands take (specification 2.3).

use crate::{Category, Entry, Kind, Opcode, Operand, Quantifier};

/// How long an operand of some kind is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandLength {
    /// Always one word.
    OneWord,
    /// A string, or a number as wide as its type.
    OneWordOrMore,
    /// Two operands.
    Pair,
    /// An opcode, and then the operands of that instruction.
    WithOperands,
    /// An enumerant or a mask, and then its parameters.
    WithParameters,
}

/// The word counts that an instruction can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WordCount {
    /// The first word, and one for each required operand.
    pub fewest: u32,
    /// Whether an operand is optional, repeats or has no fixed length.
    pub may_be_more: bool,
}

impl WordCount {
    /// That of an instruction with these operands.
    pub fn of(operands: &[Operand]) -> Self {
        let is_required = |operand: &Operand| operand.quantifier == Quantifier::One;
        let is_fixed =
            |it: &Operand| is_required(it) && it.kind.operand_length() == OperandLength::OneWord;
        Self {
            fewest: 1 + operands.iter().filter(|it| is_required(it)).count() as u32,
            may_be_more: !operands.iter().all(is_fixed),
        }
    }
}

impl Kind {
    /// How long an operand of this kind is.
    pub fn operand_length(self) -> OperandLength {
        match self.category() {
            Category::String | Category::TypedNumber => OperandLength::OneWordOrMore,
            Category::Pair(..) => OperandLength::Pair,
            Category::SpecConstantOpcode => OperandLength::WithOperands,
            _ if self.entries().any(|it| !it.operands().is_empty()) => {
                OperandLength::WithParameters
            }
            _ => OperandLength::OneWord,
        }
    }
}

impl Entry {
    /// The instruction that `word` can be the first word of: its opcode is known, and its word
    /// count is possible for that opcode.
    pub fn of_first_word(word: u32) -> Option<Self> {
        let (count, entry) = (word >> 16, Opcode(word as u16).entry()?);
        let WordCount {
            fewest,
            may_be_more,
        } = WordCount::of(entry.operands());
        (count == fewest || (count > fewest && may_be_more)).then_some(entry)
    }

    /// The core instruction that encodes this one, and all of its operands. `None` for an enumerant.
    pub fn encoding(self) -> Option<(Self, Vec<Operand>)> {
        match self.kind().category() {
            Category::Instruction => Some((self, self.operands().to_vec())),
            Category::ExtendedSet => {
                // Its operands follow the result type, the result, the set and the number.
                let holder = Opcode::ExtInst.entry()?;
                Some((
                    holder,
                    [holder.operands().get(..4)?, self.operands()].concat(),
                ))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_word_needs_a_count_that_its_opcode_can_have() {
        // OpTypeInt has 4 words, and OpLoad 4 or more.
        let fits = |count: u32, opcode: u32| Entry::of_first_word(count << 16 | opcode).is_some();
        assert_eq!([3, 4, 5].map(|count| fits(count, 21)), [false, true, false]);
        assert_eq!([3, 4, 5].map(|count| fits(count, 61)), [false, true, true]);
    }

    #[test]
    fn an_extended_instruction_is_encoded_within_op_ext_inst() {
        let pow = Kind::extended_set("GLSL.std.450").unwrap().by_name("Pow");
        let (holder, operands) = pow.unwrap().encoding().unwrap();
        assert_eq!(Some(holder), Opcode::ExtInst.entry());
        assert_eq!(
            WordCount::of(&operands),
            WordCount {
                fewest: 7,
                may_be_more: false
            }
        );
    }
}
