//! A type written out: `ptr<Uniform, struct Lights>`.

use spvlens_grammar::{Entry, Opcode};

use crate::id::Id;
use crate::limits::{MAX_TYPE_BYTES, MAX_TYPE_DEPTH};
use crate::module::{Instruction, Module};
use crate::operands::Value;
use crate::print::Printer;

impl Instruction<'_> {
    /// The type that it declares, or else that of its result. A structure goes by its name, and
    /// what is too deep or too long ends in an ellipsis.
    pub fn type_text(self) -> Option<String> {
        let id = self
            .result_type()
            .or(self.result_id().filter(|_| type_entry(self).is_some()))?;
        let mut writer = Writer {
            module: self.module,
            text: String::new(),
        };
        writer.ty(id, 0);
        if writer.text.len() > MAX_TYPE_BYTES {
            writer
                .text
                .truncate(writer.text.floor_char_boundary(MAX_TYPE_BYTES));
            writer.text.push('…');
        }
        Some(writer.text)
    }
}

fn type_entry(instruction: Instruction<'_>) -> Option<Entry> {
    instruction
        .opcode()
        .entry()
        .filter(|entry| entry.name().starts_with("OpType"))
}

struct Writer<'m> {
    module: &'m Module,
    text: String,
}

impl Writer<'_> {
    /// A type, the number that a constant holds, or else the id.
    fn ty(&mut self, id: Id, depth: usize) {
        if depth > MAX_TYPE_DEPTH || self.text.len() > MAX_TYPE_BYTES {
            return self.text.push('…');
        }
        let Some(definition) = self.module.definition(id) else {
            return self.value(Value::Id(id));
        };
        let mut operands = Vec::new();
        definition.for_each_operand(|it| {
            operands.extend((it.word > 1 && it.word < MAX_TYPE_BYTES).then_some(it.value))
        });
        let words = &definition.words()[2..];
        let (name, parameters) = match (definition.opcode(), words, type_entry(definition)) {
            (Opcode::Constant, ..) if operands.len() == 2 => return self.value(operands[1]),
            (_, _, None) => return self.value(Value::Id(id)),
            (Opcode::TypeInt, &[width, signed], _) => (
                format!("{}int{width}", if signed == 0 { "u" } else { "" }),
                &[][..],
            ),
            (Opcode::TypeFloat, &[width, ..], _) => (
                format!("float{width}"),
                operands.get(1..).unwrap_or_default(),
            ),
            (Opcode::TypeVector, &[_, size], _) => (format!("vec{size}"), &operands[..1]),
            (Opcode::TypeMatrix, &[_, columns], _) => (format!("mat{columns}"), &operands[..1]),
            (Opcode::TypePointer, ..) => ("ptr".to_owned(), &operands[..]),
            (Opcode::TypeStruct, ..) => {
                self.text += "struct ";
                let start = self.text.len();
                self.value(Value::Id(id));
                // An id that has only its number keeps the `%`.
                if !self.text[start + 1..].starts_with(|it: char| it.is_ascii_digit()) {
                    self.text.remove(start);
                }
                return;
            }
            (Opcode::TypeFunction, &[result, ..], _) => {
                self.list("fn(", &operands[1..], ") -> ", depth);
                return self.ty(Id(result), depth + 1);
            }
            (_, _, Some(entry)) => {
                let (first, rest) = entry.name()["OpType".len()..].split_at(1);
                (first.to_lowercase() + rest, &operands[..])
            }
        };
        self.text += &name;
        if !parameters.is_empty() {
            self.list("<", parameters, ">", depth);
        }
    }

    fn list(&mut self, open: &str, values: &[Value<'_>], close: &str, depth: usize) {
        self.text += open;
        for (index, &value) in values.iter().enumerate() {
            if self.text.len() > MAX_TYPE_BYTES {
                break;
            }
            self.text += if index == 0 { "" } else { ", " };
            match value {
                Value::Id(id) => self.ty(id, depth + 1),
                _ => self.value(value),
            }
        }
        self.text += close;
    }

    fn value(&mut self, value: Value<'_>) {
        let mut sink = |_, text: &[u8]| self.text += &String::from_utf8_lossy(text);
        Printer::with_names(self.module).print_value(value, &mut sink);
    }
}
