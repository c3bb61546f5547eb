//! Structs, other types and constants, in the module's order, since each may depend on the other.

use spvlens_grammar::enumerants::Decoration;
use spvlens_grammar::{InstructionClass, Opcode};
use spvlens_model::{Type, TypeKind};
use spvlens_module::op::decoration;
use spvlens_module::{Id, Instruction, InstructionIndex, Section, Value};

use super::qualifiers::Place;
use crate::code::Writer;
use crate::globals::is_reference;
use crate::print::{in_words, is_opaque, other_type_name, small_floats, value_in_words};
use crate::ty::Ty;
use crate::{Context, TokenKind};

impl Context<'_> {
    pub(super) fn types_and_constants(&mut self, out: &mut Writer, is_first_page: bool) {
        let model = self.model;
        if is_first_page {
            model
                .spec_constants()
                .for_each(|it| self.constant(&mut Writer::plain(), it));
        }
        self.find_named_constants();
        if !is_first_page {
            let constants = Vec::from_iter(
                self.prelude
                    .constants
                    .iter()
                    .filter_map(|&it| model.instruction(it)),
            );
            return constants.into_iter().for_each(|it| self.constant(out, it));
        }
        let spec_ids = model.decorations_of_kind(Decoration::SpecId);
        let (sides, mut seen) = (self.sides_without_other_use(), crate::HashSet::default());
        let mut declared = spec_ids
            .iter()
            .filter(|it| !sides.contains(&it.target.id))
            .filter_map(|it| it.decoration.get::<decoration::SpecId>());
        if !declared.all(|it| seen.insert(it.specialization_constant_id)) {
            self.prelude.cannot_compile(format_args!(
                "two specialization constants have the same id, which GLSL does not allow"
            ));
        }
        let references = self.find_named_types();
        let (simple, others): (Vec<_>, Vec<_>) = references.into_iter().partition(|it| {
            it.pointee()
                .is_some_and(|it| self.globals.ty(it).shape().is_some())
        });
        simple
            .into_iter()
            .for_each(|it| _ = self.reference(out, it));
        others
            .iter()
            .for_each(|&it| self.announce_reference(out, it));
        let globals = model
            .sections()
            .iter()
            .filter(|it| it.0 == Section::Globals)
            .flat_map(|it| model.instructions_in(it.1.clone()));
        for instruction in globals {
            let (opcode, id) = (
                instruction.opcode(),
                instruction.result_id().unwrap_or(Id(0)),
            );
            if opcode.declares_type() {
                self.ty(out, instruction, model.type_named(id));
            } else if opcode.declares_constant() || opcode == Opcode::Undef {
                let is_named = self.globals.names.get(id).is_some()
                    || self.prelude.constants.contains(&instruction.index());
                if is_named && !self.is_workgroup_size(id) && !sides.contains(&id) {
                    self.constant(out, instruction);
                }
            } else if !is_shown_elsewhere(instruction) {
                self.as_comment(out, instruction);
            }
        }
        out.paragraph();
        others
            .into_iter()
            .for_each(|it| _ = self.reference(out, it));
    }

    /// Adds the types that other types name, and gives the buffer references among all that are named.
    fn find_named_types<'m>(&mut self) -> Vec<Type<'m>>
    where
        Self: 'm,
    {
        let model = self.model;
        for ty in model.types() {
            match ty.kind() {
                TypeKind::Struct(members) => {
                    members.iter().for_each(|it| self.note_type(it.element()))
                }
                TypeKind::Pointer {
                    pointee: Some(it), ..
                } if is_reference(ty)
                    && (it.dimensions() > 0 || is_reference(it))
                    && self.prelude.types.contains(&ty.id()) =>
                {
                    self.note_type(it.element())
                }
                _ => {}
            }
        }
        let mut references = Vec::from_iter(
            self.prelude
                .types
                .iter()
                .map(|&it| model.type_named(it))
                .filter(|&it| is_reference(it)),
        );
        let mut next = 0;
        while let Some(pointee) = references
            .get(next)
            .and_then(|it| it.pointee())
            .map(Type::element)
        {
            references.extend(
                (is_reference(pointee) && self.prelude.types.insert(pointee.id()))
                    .then_some(pointee),
            );
            next += 1;
        }
        references
    }

    fn as_comment(&mut self, out: &mut Writer, instruction: Instruction<'_>) {
        if !instruction.is_non_semantic() {
            self.prelude
                .cannot_compile(format_args!("GLSL cannot express one of its declarations"));
        }
        let start = out.start_line(instruction.index());
        out.token(TokenKind::Comment, &format!("// {}", in_words(instruction)));
        out.end_line("", instruction.index(), start);
    }

    fn ty(&mut self, out: &mut Writer, declaration: Instruction<'_>, ty: Type<'_>) {
        let is_first = self.globals.ty(ty) == Ty::Declared(ty.id());
        match ty.kind() {
            TypeKind::Struct(_)
                if is_first
                    && (!self.globals.is_declared_on_demand(self.model, ty)
                        || self.prelude.types.contains(&ty.id())) =>
            {
                self.structure(out, declaration.index(), ty)
            }
            TypeKind::Array {
                length: Some(length),
                ..
            } if self.prelude.constants_as_variables.contains(&length) => {
                self.prelude.cannot_compile(format_args!(
                    "the length of an array is computed in a way that is not a constant expression in GLSL"
                ));
            }
            TypeKind::Other(Opcode::TypeCooperativeMatrixKHR) => {}
            TypeKind::Scalar(_)
            | TypeKind::Vector { .. }
            | TypeKind::Matrix { .. }
            | TypeKind::Other(_)
                if is_first && !is_opaque(ty) && small_floats(ty).is_none() =>
            {
                self.other_type(out, declaration, ty)
            }
            TypeKind::Unknown if declaration.opcode() != Opcode::TypeForwardPointer => {
                self.as_comment(out, declaration)
            }
            _ => {}
        }
    }

    fn structure(&mut self, out: &mut Writer, row: InstructionIndex, ty: Type<'_>) {
        if self.model.is_decorated((ty.id(), 0), Decoration::BuiltIn) {
            self.prelude.cannot_compile(format_args!(
                "a block of built-ins is used as a value, which GLSL cannot express"
            ));
        }
        out.paragraph();
        let start = out.start_line(row);
        out.word(TokenKind::Keyword, "struct");
        out.define(
            TokenKind::Type,
            self.globals.names.get(ty.id()).unwrap_or_default(),
            Some(row.into()),
        );
        out.put(" {");
        if let Some(remarks) = self.remarks(ty.id().into(), |it| {
            matches!(it, Decoration::Block | Decoration::BufferBlock)
        }) {
            out.put(" ");
            out.token(TokenKind::Comment, &format!("// {remarks}"));
        }
        out.end_line("", row, start);
        out.depth += 1;
        let (padding, mut pads) = (self.globals.packings.padding(ty.id()), 0..);
        let mut pad = |out: &mut Writer, words: u32| {
            let names = Vec::from_iter(
                pads.by_ref()
                    .take(words as usize)
                    .map(|it: u32| format!("_padding{it}")),
            );
            if !names.is_empty() {
                out.start_line(row);
                out.word(TokenKind::Type, "uint");
                out.put(&format!("{};\n", names.join(", ")));
            }
        };
        for (index, member) in (0..).zip(ty.parts()) {
            pad(out, padding.get(index as usize).copied().unwrap_or(0));
            let qualifiers = self.qualifiers((ty.id(), index).into(), Place::Struct, false);
            self.member(out, ty, index, member, &qualifiers);
        }
        // A struct cannot be empty.
        pad(
            out,
            padding
                .last()
                .copied()
                .unwrap_or(ty.parts().next().is_none().into()),
        );
        out.depth -= 1;
        out.put("};\n\n");
    }

    /// A type that GLSL has no word for, as a macro for its `spirv_type`.
    fn other_type(&mut self, out: &mut Writer, declaration: Instruction<'_>, ty: Type<'_>) {
        let (mut operands, is_kernel) = (Vec::new(), self.globals.is_kernel);
        declaration.for_each_operand(|operand| match operand.value {
            Value::ResultId(_) => {}
            Value::Id(id) if self.model.type_named(id).ordinal().is_some() => {
                operands.push(self.type_name(self.globals.ty(self.model.type_named(id))))
            }
            // Without parentheses a number would be a literal.
            Value::Id(id) => operands.push(format!(
                "({})",
                self.globals.names.get(id).map_or_else(
                    || self
                        .model
                        .literal(id)
                        .map_or_else(|| self.constant_name(id), |it| it.literal()),
                    str::to_owned
                )
            )),
            other if is_kernel || matches!(other, Value::String(_)) => {
                operands.push(value_in_words(other))
            }
            _ => operands.push(declaration.words()[operand.word].to_string()),
        });
        let Some(entry) = declaration.opcode().entry() else {
            return;
        };
        let (start, row) = (out.start_line(declaration.index()), declaration.index());
        out.word(TokenKind::Qualifier, "#define");
        out.define(TokenKind::Type, &other_type_name(ty), Some(row.into()));
        out.put(" ");
        let qualifier = self
            .qualifier(entry, &operands)
            .unwrap_or_else(|| format!("{}({})", entry.name(), operands.join(", ")));
        out.token(TokenKind::Qualifier, &qualifier);
        out.end_line("", row, start);
    }
}

/// Whether an instruction among the global ones has its text in another place, or needs none.
fn is_shown_elsewhere(instruction: Instruction<'_>) -> bool {
    use InstructionClass as Class;
    let opcode = instruction.opcode();
    matches!(
        opcode,
        Opcode::Variable | Opcode::UntypedVariableKHR | Opcode::TypeForwardPointer | Opcode::Nop
    ) || matches!(
        opcode.class(),
        Some(Class::Debug | Class::Annotation | Class::ModeSetting)
    ) || instruction.is_debug_info()
}
