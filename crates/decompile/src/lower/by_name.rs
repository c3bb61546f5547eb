//! An instruction that GLSL has no word for, as a call of its own name. In a shader `spirv_instruction` declares that.

use spvlens_fold::ScalarType;
use spvlens_grammar::{Entry, InstructionClass, Opcode};
use spvlens_module::{Id, Instruction, Operand, Value};

use super::Lowerer;
use crate::TokenKind;
use crate::effects::{Effects, MEMORY, only_reads_pointers};
use crate::expression::{Expr, Form, Operands};
use crate::prelude::Intrinsic;
use crate::print::{quoted, value_in_words};
use crate::ty::Ty;

/// The first word of an `OpExtInst` that belongs to the extended instruction.
const EXTENDED_OPERANDS: usize = 5;

impl Lowerer<'_, '_> {
    pub(super) fn by_name(&mut self, instruction: Instruction<'_>) -> Expr {
        let (extended, ty) = (instruction.extended(), self.result_type(instruction));
        let opcode = instruction
            .as_spec_constant_op()
            .map_or(instruction.opcode(), |it| it.operation.opcode);
        let (mut arguments, mut parameters, mut effects) =
            (Operands::new(), Vec::new(), Effects::of(instruction));
        instruction.for_each_operand(|operand| {
            if !matches!(
                operand.value,
                Value::ResultType(_) | Value::ResultId(_) | Value::Opcode(_)
            ) && (extended.is_none() || operand.word >= EXTENDED_OPERANDS)
            {
                let (argument, qualifier) = self.argument(instruction, &operand, &mut effects);
                parameters.push(format!(
                    "{qualifier}{}",
                    self.context.type_name(self.body.expressions[argument].ty)
                ));
                arguments.push(argument);
            }
        });
        let name = match extended.or(opcode.entry()) {
            Some(entry) if instruction.is_understood() => {
                self.declare(instruction, entry, ty, parameters.join(", "))
            }
            entry => {
                self.cannot_compile(format_args!(
                    "an instruction is damaged, or unknown to spvlens"
                ));
                entry.map_or_else(
                    || format!("Op{}", instruction.opcode().0),
                    |it| it.name().to_owned(),
                )
            }
        };
        let name = self.body.expressions.intern(name);
        self.body
            .expressions
            .add_with(effects, Form::Named(name), ty, &arguments)
    }

    /// Gives the name to call.
    fn declare(
        &mut self,
        instruction: Instruction<'_>,
        entry: Entry,
        ty: Ty,
        parameters: String,
    ) -> String {
        let (mut name, result) = (entry.name().to_owned(), self.context.type_name(ty));
        let Some(qualifier) = self.context.qualifier(entry, &[]) else {
            // Nothing else would show what it converts to.
            let converts = instruction.opcode().class() == Some(InstructionClass::Conversion)
                || name.starts_with("vload");
            return if converts {
                format!("{name}<{result}>")
            } else {
                name
            };
        };
        if self
            .model
            .result_type(instruction)
            .storage_class()
            .is_some()
        {
            self.cannot_compile(format_args!(
                "{name} returns a pointer, which GLSL cannot store"
            ));
        }
        let intrinsics = &mut self.context.prelude.intrinsics;
        // Overloads cannot differ in their results alone.
        if intrinsics
            .get(&(name.clone(), parameters.clone()))
            .is_some_and(|it| it.result != result)
        {
            name = format!(
                "{name}_{}",
                result.replace(|it: char| !it.is_ascii_alphanumeric(), "")
            );
        }
        let own = intrinsics
            .entry((name.clone(), parameters))
            .or_insert(Intrinsic {
                qualifier,
                result,
                row: instruction.index(),
            });
        own.row = own.row.min(instruction.index());
        name
    }

    /// With the qualifier of its parameter.
    fn argument(
        &mut self,
        instruction: Instruction<'_>,
        operand: &Operand<'_>,
        effects: &mut Effects,
    ) -> (Expr, &'static str) {
        let word = instruction.words()[operand.word];
        let (expr, qualifier, meaning) = match operand.value {
            Value::Id(id) if self.model.type_of(id).storage_class().is_some() => {
                effects.reads |= MEMORY;
                let may_write =
                    !only_reads_pointers(instruction) && instruction.opcode() != Opcode::Load;
                effects.writes |= if may_write { MEMORY } else { 0 };
                return match may_write {
                    _ if self.globals.is_kernel || self.model.type_of(id).pointee().is_none() => {
                        (self.value(id), "")
                    }
                    true => (self.by_reference(id, false), "spirv_by_reference "),
                    false => (self.pinned_place(id), "spirv_by_reference "),
                };
            }
            Value::Id(id) => (
                self.id_argument(id),
                "",
                self.model.enumerant(instruction, operand),
            ),
            Value::String(text) => (
                self.body
                    .expressions
                    .text(TokenKind::String, quoted(text), Ty::Void),
                "",
                None,
            ),
            Value::Number(number) => (
                self.body
                    .expressions
                    .text(TokenKind::Number, number.to_string(), Ty::UINT),
                "spirv_literal ",
                None,
            ),
            Value::Raw(_) => (
                self.body.expressions.integer(ScalarType::Uint, word),
                "spirv_literal ",
                None,
            ),
            named => (
                self.body.expressions.integer(ScalarType::Uint, word),
                "spirv_literal ",
                Some(named),
            ),
        };
        let ty = self.body.expressions[expr].ty;
        match meaning.map(value_in_words) {
            Some(words) if self.globals.is_kernel => (
                self.body.expressions.text(TokenKind::Qualifier, words, ty),
                qualifier,
            ),
            Some(words) => {
                let words = self.body.expressions.intern(words);
                (self.add(Form::Remark(words), ty, &[expr]), qualifier)
            }
            None => (expr, qualifier),
        }
    }

    /// A place that is only read, but that must stay a variable.
    pub(super) fn pinned_place(&mut self, pointer: Id) -> Expr {
        let place = self.place(pointer);
        if let Some(local) = self
            .body
            .expressions
            .as_local(self.body.expressions.root(place))
        {
            self.body[local].is_pinned = true;
        }
        place
    }

    fn id_argument(&mut self, id: Id) -> Expr {
        let definition = self.model.definition(id);
        let (kind, text) = if let Some(it) = definition.and_then(Instruction::as_string) {
            (TokenKind::String, quoted(it.string))
        } else if let Some(it) = definition.and_then(Instruction::as_ext_inst_import) {
            (TokenKind::String, quoted(it.name))
        } else if self.model.type_named(id).ordinal().is_some() {
            (
                TokenKind::Type,
                self.context
                    .type_name(self.globals.ty(self.model.type_named(id))),
            )
        } else {
            self.check_image_argument(id, || None);
            return self.value(id);
        };
        self.cannot_compile(format_args!(
            "an instruction takes a string or a type, which GLSL cannot pass"
        ));
        self.body.expressions.text(kind, text, Ty::Void)
    }
}
