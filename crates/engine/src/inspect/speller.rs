//! An instruction in the [`Look`] that the reader chose.

use spvlens_grammar::Opcode;
use spvlens_model::Model;
use spvlens_module::{Id, Instruction, Operand, Printer, Role, Value};
use spvlens_protocol::Token;
use spvlens_protocol::inspect::{Ids, Look};

use super::line::Line;
use super::names::{Demangler, demangled};
use crate::limits::{MAX_INLINED_PARTS, MAX_INLINED_STRING_WORDS, MAX_ROW_BYTES};

/// Takes each token, with the constant that it stands for if it is in the place of an id.
pub(super) type Sink<'s> = dyn FnMut(Option<Id>, Role, &[u8]) + 's;

pub(crate) struct Speller<'a> {
    pub(crate) model: &'a Model,
    look: Look,
    printer: Printer<'a>,
}

impl<'a> Speller<'a> {
    pub(crate) fn new(model: &'a Model, look: Look) -> Self {
        let printer = match look.ids {
            Ids::Numbers => Printer::with_raw_ids(),
            _ => Printer::with_names(model.module()),
        };
        Self {
            model,
            look,
            printer,
        }
    }

    pub(super) fn instruction(&mut self, instruction: Instruction<'a>, sink: &mut Sink<'_>) {
        let ids = self.look.ids;
        self.printer.print_head(instruction, &mut |role, text| {
            with_number(ids, role, text, sink)
        });
        instruction.for_each_operand(|operand| {
            if matches!(operand.value, Value::ResultId(_)) {
                return;
            }
            sink(None, Role::Separator, b" ");
            if !(self.look.inline_constants
                && !is_target(instruction, &operand)
                && self.constant(instruction, &operand, sink))
            {
                self.value(operand.value, sink);
            }
        });
    }

    pub(super) fn value(&mut self, value: Value<'_>, sink: &mut Sink<'_>) {
        let ids = self.look.ids;
        self.printer
            .print_value(value, &mut |role, text| with_number(ids, role, text, sink));
    }

    /// Writes what the operand stands for, if it is the id of a small constant or string.
    pub(super) fn constant(
        &mut self,
        instruction: Instruction<'_>,
        operand: &Operand<'_>,
        sink: &mut Sink<'_>,
    ) -> bool {
        let Value::Id(id) = operand.value else {
            return false;
        };
        let mut pieces = Vec::new();
        match self.model.enumerant(instruction, operand) {
            Some(value) => pieces.push(Piece::Value(value)),
            None if self.gather(id, &mut pieces).is_none() => return false,
            None => {}
        }
        for piece in pieces {
            match piece {
                Piece::Value(value) => self
                    .printer
                    .print_value(value, &mut |role, text| sink(Some(id), role, text)),
                Piece::Text(role, text) => sink(Some(id), role, text.as_bytes()),
            }
        }
        true
    }

    /// Each composite adds a piece before its parts, so the limit on pieces also ends a ring.
    fn gather(&self, id: Id, pieces: &mut Vec<Piece<'a>>) -> Option<()> {
        let constant = self
            .model
            .module()
            .definition(id)
            .filter(|_| pieces.len() < 2 * MAX_INLINED_PARTS + 8)?;
        match constant.opcode() {
            Opcode::ConstantTrue => pieces.push(Piece::Text(Role::Number, "true")),
            Opcode::ConstantFalse => pieces.push(Piece::Text(Role::Number, "false")),
            Opcode::ConstantNull => pieces.push(Piece::Text(Role::Number, "null")),
            Opcode::Constant | Opcode::String
                if constant.words().len() <= MAX_INLINED_STRING_WORDS =>
            {
                let mut literal = None;
                constant.for_each_operand(|it| {
                    literal = literal.or(Some(it.value)
                        .filter(|it| matches!(it, Value::Number(_) | Value::String(_))))
                });
                pieces.push(Piece::Value(literal?));
            }
            Opcode::ConstantComposite => {
                let parts = Some(constant.as_constant_composite()?.constituents)
                    .filter(|it| !it.is_empty())?;
                for (index, part) in parts.iter().enumerate() {
                    pieces.push(Piece::Text(
                        Role::Separator,
                        if index == 0 { "(" } else { ", " },
                    ));
                    self.gather(part, pieces)?;
                }
                pieces.push(Piece::Text(Role::Separator, ")"));
            }
            _ => return None,
        }
        Some(())
    }

    /// What a row's text does not say: the signature of a mangled name, or the constants among the
    /// operands of debug information.
    pub(super) fn note(
        &mut self,
        instruction: Instruction<'a>,
        demangler: Demangler,
    ) -> Vec<Token> {
        let (model, module) = (self.model, self.model.module());
        let mut line = Line::new(module, MAX_ROW_BYTES);
        let function = instruction
            .as_function()
            .map(|it| it.result)
            .or(instruction.as_function_call().map(|it| it.function));
        let mut name = function.and_then(|id| model.name(id));
        let is_decoded = !self.look.inline_constants && instruction.is_debug_info();
        instruction.for_each_operand(|operand| match (operand.value, operand.declared) {
            (Value::String(string), _) => name = Some(string),
            (_, Some(declared)) if is_decoded && line.room > 0 => {
                let mut title = Some(format!(
                    "{}{} ",
                    if line.tokens.is_empty() { "" } else { ", " },
                    declared.name
                ));
                self.constant(instruction, &operand, &mut |constant, role, text| {
                    title.take().inspect(|title| line.comment(title));
                    line.push_for(constant, role, text);
                });
            }
            _ => {}
        });
        if let Some(signature) = name.and_then(|name| demangled(name, demangler)) {
            line.comment(&signature);
        }
        line.on_one_line()
    }
}

enum Piece<'m> {
    Value(Value<'m>),
    Text(Role, &'static str),
}

/// A name or a decoration is about the id itself, not its value.
fn is_target(instruction: Instruction<'_>, operand: &Operand<'_>) -> bool {
    matches!(operand.value, Value::Id(id) if instruction.describes(id))
}

#[inline]
fn with_number(ids: Ids, role: Role, text: &[u8], sink: &mut Sink<'_>) {
    match (ids, role) {
        (Ids::Both, Role::ResultId(id) | Role::ResultType(id) | Role::Id(id))
            if text != id.to_string().as_bytes() =>
        {
            sink(
                None,
                role,
                &[text, format!("[{}]", id.0).as_bytes()].concat(),
            );
        }
        _ => sink(None, role, text),
    }
}
