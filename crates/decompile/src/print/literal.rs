//! Numbers and strings, and instructions within comments.

use spvlens_fold::{Scalar, ScalarType};
use spvlens_grammar::{InstructionClass, LiteralString};
use spvlens_module::{Instruction, Printer, Value};

use crate::TokenKind;
use crate::code::Writer;

/// Bytes of an instruction that a comment shows.
const MAX_REMARK_BYTES: usize = 400;
/// Characters of a float, from which on an exponent is used if that is shorter.
const LONG_FLOAT: usize = 9;

/// A number that `is_mask` is in hex.
pub(super) fn number(out: &mut Writer, number: Scalar, is_mask: bool) {
    let value = number.to_integer();
    match number.ty() {
        ScalarType::Bool => out.token(
            TokenKind::Keyword,
            if number.to_bool() { "true" } else { "false" },
        ),
        ScalarType::Int if is_mask && value > 15 => {
            out.token(TokenKind::Number, &format!("{value:#x}"))
        }
        ScalarType::Uint if is_mask && value > 15 => {
            out.token(TokenKind::Number, &format!("{value:#x}u"))
        }
        ScalarType::Int => out.token(TokenKind::Number, itoa::Buffer::new().format(value as i32)),
        ScalarType::Float if number.to_real().is_finite() => {
            out.token(TokenKind::Number, &float(number.to_real() as f32))
        }
        // glslang cuts the literal of a half off, and does not round it.
        ScalarType::Float16 if number.to_real().is_finite() => {
            let short = number.to_string();
            let is_read_back = short
                .parse()
                .is_ok_and(|it| Scalar::toward_zero(number.ty(), it) == number);
            out.token(
                TokenKind::Number,
                &format!(
                    "{}hf",
                    if is_read_back {
                        short
                    } else {
                        float(number.to_real() as f32)
                    }
                ),
            );
        }
        _ => out.token(TokenKind::Number, &number.literal()),
    }
}

/// glslang reads a literal as a double first, and for a very few floats the shortest text then rounds to a neighbour.
fn float(value: f32) -> String {
    let plain = format!("{value:?}");
    if plain.len() < LONG_FLOAT {
        return plain;
    }
    let with_exponent = format!("{value:e}");
    let shortest = if with_exponent.len() < plain.len() {
        with_exponent
    } else {
        plain
    };
    if shortest.parse().is_ok_and(|it: f64| it as f32 == value) {
        shortest
    } else {
        format!("{value:.8e}")
    }
}

/// A string of GLSL, which is also safe within a comment.
pub(crate) fn quoted(text: LiteralString<'_>) -> String {
    let mut quoted = String::from('"');
    for character in text.to_string().chars() {
        match character {
            '"' | '\\' | '\n' | '\t' | '\r' => quoted.extend(character.escape_default()),
            '/' if quoted.ends_with('*') => quoted += "\\057",
            _ if character.is_control() => character
                .to_string()
                .bytes()
                .for_each(|it| quoted += &format!("\\{it:03o}")),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// An operand as in a listing.
pub(crate) fn value_in_words(value: Value<'_>) -> String {
    if let Value::String(text) = value {
        return quoted(text);
    }
    let mut words = String::new();
    Printer::with_raw_ids().print_value(value, &mut |_, text| {
        words += &String::from_utf8_lossy(text)
    });
    words
}

/// An instruction for a comment. Of a decoration or a mode it gives only what is said of the target.
pub(crate) fn in_words(instruction: Instruction<'_>) -> String {
    let is_about_target = instruction.opcode().class() == Some(InstructionClass::Annotation)
        || instruction
            .as_execution_mode()
            .or(instruction.as_execution_mode_id())
            .is_some();
    let name = instruction.opcode().entry().map_or_else(
        || format!("Op{}", instruction.opcode().0),
        |it| it.name().to_owned(),
    );
    let mut words = if is_about_target { String::new() } else { name };
    instruction.for_each_operand(|operand| {
        let is_target =
            words.is_empty() && !matches!(operand.value, Value::Named(_) | Value::Raw(_));
        if !is_target && words.len() < MAX_REMARK_BYTES {
            words += if words.is_empty() { "" } else { " " };
            words += &value_in_words(operand.value);
        }
    });
    if words.len() >= MAX_REMARK_BYTES {
        words.truncate(words.floor_char_boundary(MAX_REMARK_BYTES));
        words.push('…');
    }
    words
}
