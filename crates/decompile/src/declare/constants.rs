//! The constants that have a name.

use spvlens_grammar::Opcode;
use spvlens_grammar::enumerants::Decoration;
use spvlens_module::op::decoration;
use spvlens_module::{Id, Instruction, InstructionIndex};

use super::qualifiers::write_layout;
use super::variables::NULL_INITIALIZER;
use crate::code::Writer;
use crate::{Context, TokenKind, lower, print};

impl Context<'_> {
    /// Adds the constants that those with a name are made of, which come earlier.
    pub(super) fn find_named_constants(&mut self) {
        let mut end = InstructionIndex(u32::MAX);
        while let Some(&row) = self.prelude.constants.range(..end).next_back() {
            self.model
                .instruction(row)
                .into_iter()
                .for_each(|it| self.constant(&mut Writer::plain(), it));
            end = row;
        }
    }

    /// The specialization constants that only size the workgroup, whose layout names them.
    pub(super) fn sides_without_other_use(&self) -> Vec<Id> {
        let Some(workgroup) = self.workgroup() else {
            return Vec::new();
        };
        let has_no_other_use = |&id: &Id| {
            self.globals.names.get(id).is_some()
                && self.model.uses(id).all(|it| {
                    it.describes(id)
                        || it.index() == workgroup.index
                        || it.as_execution_mode_id().is_some()
                })
        };
        workgroup
            .sides
            .into_iter()
            .flatten()
            .filter(|&it| self.model.is_decorated(it, Decoration::SpecId))
            .filter(has_no_other_use)
            .collect()
    }

    /// Of a constant that cannot be specialized, or of an undefined value.
    pub(crate) fn constant_name(&self, id: Id) -> String {
        let is_undefined = self
            .model
            .definition(id)
            .is_some_and(|it| it.opcode() == Opcode::Undef);
        match self
            .globals
            .names
            .given(self.model, id)
            .or(is_undefined.then(|| "undefined".to_owned()))
        {
            Some(name) => self.globals.names.local(
                format!("{}_{}", name.trim_end_matches('_'), id.0),
                Id(0),
                |_| false,
            ),
            None => format!("_{}", id.0),
        }
    }

    pub(super) fn constant(&mut self, out: &mut Writer, definition: Instruction<'_>) {
        let (id, row, opcode) = (
            definition.result_id().unwrap_or(Id(0)),
            definition.index(),
            definition.opcode(),
        );
        if self.prelude.constants_as_variables.contains(&id) {
            self.intrinsics(out, |it| it == row);
        }
        let (start, name) = (
            out.start_line(row),
            self.globals
                .names
                .get(id)
                .map_or_else(|| self.constant_name(id), str::to_owned),
        );
        if let Some(it) = self.model.decorated(id, Decoration::SpecId) {
            let word = it.decoration.get::<decoration::SpecId>().map(|own| {
                (
                    it.index,
                    format!("constant_id = {}", own.specialization_constant_id),
                )
            });
            write_layout(out, word.as_slice());
        }
        // glslang has no constant array, struct or matrix that depends on a specialization.
        let is_specialized = self.globals.names.get(id).is_some() && !self.globals.is_kernel;
        let mut is_variable = matches!(opcode, Opcode::Undef | Opcode::ConstantNull)
            || is_specialized && self.globals.ty(self.model.result_type(definition)).rows() == 0;
        definition.for_each_used_id(|part| {
            // An undefined part of a composite is written as zero.
            let is_undefined = self
                .model
                .definition(part)
                .is_some_and(|it| it.opcode() == Opcode::Undef);
            is_variable |= if is_undefined {
                opcode == Opcode::SpecConstantOp
            } else {
                self.prelude.constants_as_variables.contains(&part)
            };
        });
        let value = (!matches!(opcode, Opcode::Undef | Opcode::ConstantNull))
            .then(|| lower::initializer(self, id, true));
        if is_variable
            || is_specialized && value.as_ref().is_some_and(|it| it.0.expressions.has_call())
        {
            self.prelude.constants_as_variables.insert(id);
        } else {
            out.word(TokenKind::Qualifier, "const");
        }
        self.write_declarator(
            out,
            self.globals.ty(self.model.result_type(definition)),
            TokenKind::Variable,
            &name,
            Some(row.into()),
        );
        if let Some(value) = value {
            out.put(" = ");
            print::initializer(self, out, value);
        } else if opcode == Opcode::ConstantNull {
            self.prelude.require(NULL_INITIALIZER);
            out.put(" = {}");
        }
        out.end_line(";", row, start);
    }
}
