//! The words of an instruction (section 2.3).

use spvlens_grammar::{Category, Entry, Kind, Opcode, Operand, Quantifier};
use spvlens_protocol::reference::Word;
use spvlens_protocol::{Style, Token};

use crate::token;

/// The two halves of the first word, then each operand. Empty for an enumerant.
pub(super) fn words(entry: Entry) -> Vec<Word> {
    // An extended instruction's operands follow the four of the `OpExtInst` that holds it.
    let (instruction, own) = match (entry.kind().category(), Opcode::ExtInst.entry()) {
        (Category::Instruction, _) => (entry, &[][..]),
        (Category::ExtendedSet, Some(holder)) => (holder, entry.operands()),
        _ => return Vec::new(),
    };
    let held =
        instruction
            .operands()
            .iter()
            .take(if instruction == entry { usize::MAX } else { 4 });
    let operands: Vec<_> = held.chain(own).copied().collect();

    let (fewest, may_be_more) = word_count(&operands);
    let number = |text: String| token::styled(&text, Style::Number);
    let half = |bits: &str, name: &str, content: Token| Word {
        place: "word 0".to_owned(),
        name: name.to_owned(),
        content,
        note: format!("{bits} 16 bits"),
        optional: false,
    };
    let more = if may_be_more { " or more" } else { "" };
    let mut words = vec![
        half("high", "Word count", number(format!("{fewest}{more}"))),
        half("low", "Opcode", number(instruction.value().to_string())),
    ];
    if instruction != entry {
        words[1].content = token::item(instruction);
    }

    // The place of an operand is known as long as those before it have one length each.
    let mut place = Some(1);
    for operand in &operands {
        let how_often = match operand.quantifier {
            Quantifier::One => None,
            Quantifier::Optional => Some("optional"),
            Quantifier::Any => Some("any number"),
        };
        let notes: Vec<_> = how_often
            .into_iter()
            .chain(length_note(operand.kind))
            .collect();
        words.push(Word {
            place: place.map_or("next".to_owned(), |place| format!("word {place}")),
            name: token::operand_name(operand).to_owned(),
            content: match (operand.name, operand.kind) {
                (_, Kind::LiteralExtInstInteger) if instruction != entry => {
                    number(entry.value().to_string())
                }
                _ => token::item(operand.kind),
            },
            note: notes.join("; "),
            optional: how_often.is_some(),
        });
        let is_one_word =
            operand.quantifier != Quantifier::Any && length_note(operand.kind).is_none();
        place = place.filter(|_| is_one_word).map(|place| place + 1);
    }
    words
}

/// The fewest words of an instruction with these operands, and whether it may have more.
pub(super) fn word_count(operands: &[Operand]) -> (u32, bool) {
    let is_required = |operand: &&Operand| operand.quantifier == Quantifier::One;
    let varies = |operand: &Operand| !is_required(&operand) || length_note(operand.kind).is_some();
    let required = operands.iter().filter(is_required).count();
    (1 + required as u32, operands.iter().any(varies))
}

/// How long an operand of this kind is, unless that is always one word.
fn length_note(kind: Kind) -> Option<&'static str> {
    match kind.category() {
        Category::String | Category::TypedNumber => Some("one word or more"),
        Category::Pair(..) => Some("in pairs"),
        Category::SpecConstantOpcode => Some("then its operands"),
        _ if kind.entries().any(|entry| !entry.operands().is_empty()) => {
            Some("then its parameters")
        }
        _ => None,
    }
}
