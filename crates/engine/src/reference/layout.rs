//! The words of an instruction (section 2.3).

use spvlens_grammar::{Entry, Kind, OperandLength, Quantifier, WordCount};
use spvlens_protocol::reference::Word;
use spvlens_protocol::{Style, Token};

use crate::token;

/// The two halves of the first word, then each operand. Empty for an enumerant.
pub(super) fn words(entry: Entry) -> Vec<Word> {
    let Some((instruction, operands)) = entry.encoding() else {
        return Vec::new();
    };
    let WordCount {
        fewest,
        may_be_more,
    } = WordCount::of(&operands);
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

fn length_note(kind: Kind) -> Option<&'static str> {
    match kind.operand_length() {
        OperandLength::OneWord => None,
        OperandLength::OneWordOrMore => Some("one word or more"),
        OperandLength::Pair => Some("in pairs"),
        OperandLength::WithOperands => Some("then its operands"),
        OperandLength::WithParameters => Some("then its parameters"),
    }
}
