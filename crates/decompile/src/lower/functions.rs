//! Calls of the functions of GLSL.

use spvlens_fold::ScalarKind::{Signed, Unsigned};
use spvlens_fold::ScalarType;
use spvlens_grammar::Opcode as O;
use spvlens_grammar::enumerants::{GroupOperation, RayFlags, Scope};
use spvlens_module::op::{Op, debug_printf};
use spvlens_module::{Id, Instruction};

use super::signatures::{DEMOTE, INTERLOCK, QUAD, core, group_operation, standard};
use super::{Lowerer, Slot, ids};
use crate::TokenKind;
use crate::effects::Effects;
use crate::expression::{Expr, Form, Operands, Operator};
use crate::globals::built_ins::BALLOT;
use crate::print::quoted;
use crate::statement::{Kind, Role};
use crate::ty::Ty;

impl Lowerer<'_, '_> {
    pub(super) fn function(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let (opcode, operands) = (instruction.opcode(), ids(instruction));
        let extended = instruction
            .extended()
            .filter(|it| it.kind().name() == "GLSL.std.450")
            .map(|it| it.name());
        let value = match extended.map_or_else(
            || core(opcode),
            |it| standard(it).map(|it| (it.0, it.1, "")),
        ) {
            Some((.., INTERLOCK)) if !self.is_at_top_of_main => return None,
            Some((name, signature, extension)) => self.call_of(
                instruction,
                Form::Builtin(name),
                signature,
                extension,
                &operands,
            )?,
            None if opcode == O::DemoteToHelperInvocation => self.keyword("demote", DEMOTE),
            None if opcode.class() == Some(spvlens_grammar::InstructionClass::NonUniform) => {
                self.group_function(instruction, &operands)?
            }
            None if let Some(it) = instruction.as_convert_u_to_acceleration_structure_khr() => {
                let address = self.value(it.accel);
                let structure =
                    self.add(Form::Construct, self.result_type(instruction), &[address]);
                self.set(instruction, Slot::Value(structure));
                return Some(());
            }
            None if instruction.is_non_semantic() => return self.non_semantic(instruction),
            None => return self.two_results(instruction, extended, &operands),
        };
        self.define(instruction, value);
        Some(())
    }

    fn keyword(&mut self, word: &'static str, extension: &'static str) -> Expr {
        self.require(extension);
        self.body
            .expressions
            .add_with(Effects::ALL, Form::Word(word), Ty::Void, &[])
    }

    /// A terminator that leaves the shader.
    pub(super) fn exit(&mut self, instruction: Instruction<'_>) -> Expr {
        match instruction.op() {
            Op::Kill(_) => self.keyword("discard", ""),
            Op::TerminateInvocation(_) => {
                self.keyword("terminateInvocation", "GL_EXT_terminate_invocation")
            }
            Op::IgnoreIntersectionKHR(_) => self.keyword("ignoreIntersectionEXT", ""),
            Op::TerminateRayKHR(_) => self.keyword("terminateRayEXT", ""),
            Op::EmitMeshTasksEXT(it) => {
                let counts = [it.group_count_x, it.group_count_y, it.group_count_z]
                    .map(|it| self.value_as(it, Ty::UINT));
                self.body.expressions.add_with(
                    Effects::ALL,
                    Form::Builtin("EmitMeshTasksEXT"),
                    Ty::Void,
                    &counts,
                )
            }
            _ => self.by_name(instruction),
        }
    }

    /// None if the operands do not fit the signature.
    fn call_of(
        &mut self,
        instruction: Instruction<'_>,
        callee: Form,
        signature: &str,
        extension: &'static str,
        operands: &[Id],
    ) -> Option<Expr> {
        let (ty, codes) = (self.result_type(instruction), signature.as_bytes());
        if codes.len() != operands.len() + 2 || matches!(ty, Ty::Declared(_)) {
            return None;
        }
        let result = self.signed(ty, codes[0])?;
        let mut arguments = Operands::new();
        for (&code, &id) in codes[2..].iter().zip(operands) {
            let own = self.type_of(id);
            arguments.push(match code {
                b'g' if self.model.integer(id) == Some(Scope::Subgroup.0)
                    && !self.globals.is_kernel =>
                {
                    continue;
                }
                b'g' => return None,
                b'b' => self
                    .body
                    .expressions
                    .integer(ScalarType::Bool, self.model.integer(id)?),
                b'&' | b'*' | b'@' if self.model.type_of(id).pointee().is_none() => return None,
                b'&' => self.by_reference(id, false),
                b'*' => self.pinned_place(id),
                b'@' => {
                    let location = self.globals.variables.get(&id)?.payload?;
                    let number = self.body.expressions.integer(ScalarType::Int, location);
                    let name = self
                        .body
                        .expressions
                        .intern(self.globals.names.get(id)?.to_owned());
                    match self.globals.names.are_ignored {
                        true => number,
                        false => self.add(Form::Remark(name), Ty::INT, &[number]),
                    }
                }
                b'i' => self.value_as(id, Ty::INT),
                b'r' if let Some(flags) = self.ray_flags(id) => flags,
                b'n' | b'r' => self.value_as(id, Ty::UINT),
                b'=' => self.value_as(id, own.with_sign_of(ty)),
                _ => self.value_as(id, self.signed(own, code)?),
            });
        }
        self.require(extension);
        if extension.starts_with("GL_KHR_shader_subgroup") {
            arguments
                .first()
                .into_iter()
                .for_each(|&it| self.require(extended_types(self.body.expressions[it].ty)));
        }
        Some(
            self.body
                .expressions
                .add_with(Effects::of(instruction), callee, result, &arguments),
        )
    }

    /// A constant mask by the names of its bits, if GLSL has them all.
    fn ray_flags(&mut self, id: Id) -> Option<Expr> {
        const WORDS: [(RayFlags, &str); 8] = [
            (RayFlags::OpaqueKHR, "gl_RayFlagsOpaqueEXT"),
            (RayFlags::NoOpaqueKHR, "gl_RayFlagsNoOpaqueEXT"),
            (
                RayFlags::TerminateOnFirstHitKHR,
                "gl_RayFlagsTerminateOnFirstHitEXT",
            ),
            (
                RayFlags::SkipClosestHitShaderKHR,
                "gl_RayFlagsSkipClosestHitShaderEXT",
            ),
            (
                RayFlags::CullBackFacingTrianglesKHR,
                "gl_RayFlagsCullBackFacingTrianglesEXT",
            ),
            (
                RayFlags::CullFrontFacingTrianglesKHR,
                "gl_RayFlagsCullFrontFacingTrianglesEXT",
            ),
            (RayFlags::CullOpaqueKHR, "gl_RayFlagsCullOpaqueEXT"),
            (RayFlags::CullNoOpaqueKHR, "gl_RayFlagsCullNoOpaqueEXT"),
        ];
        let words = RayFlags(self.model.integer(id)?)
            .bits()
            .map(|bit| Some(WORDS.iter().find(|it| it.0 == bit)?.1));
        let words = words.collect::<Option<Vec<_>>>()?;
        Some(self.mask(&words, "gl_RayFlagsNoneEXT", Ty::UINT))
    }

    /// These constants of GLSL with `|` between them, or else `none`.
    pub(super) fn mask(&mut self, words: &[&'static str], none: &'static str, ty: Ty) -> Expr {
        let first = self.add(Form::Word(words.first().unwrap_or(&none)), ty, &[]);
        words.iter().skip(1).fold(first, |all, word| {
            let word = self.add(Form::Word(word), ty, &[]);
            self.body.expressions.binary(Operator::BitOr, ty, all, word)
        })
    }

    fn signed(&self, ty: Ty, code: u8) -> Option<Ty> {
        match code {
            b'S' | b'U' if ty.width() != 32 => None,
            b's' | b'S' => Some(ty.with_sign(Signed)),
            b'u' | b'U' => Some(ty.with_sign(Unsigned)),
            _ => Some(ty),
        }
    }

    /// Those whose names depend on an operand.
    fn group_function(&mut self, instruction: Instruction<'_>, operands: &[Id]) -> Option<Expr> {
        let kind = |operation| match operation {
            GroupOperation::Reduce => Some(""),
            GroupOperation::InclusiveScan => Some("Inclusive"),
            GroupOperation::ExclusiveScan => Some("Exclusive"),
            GroupOperation::ClusteredReduce => Some("Clustered"),
            _ => None,
        };
        let (name, signature, extension, operands) = match instruction.op() {
            Op::GroupNonUniformBallotBitCount(it) => (
                format!("subgroupBallot{}BitCount", kind(it.operation)?),
                "U:gU".to_owned(),
                BALLOT,
                operands,
            ),
            Op::GroupNonUniformQuadSwap(it) => {
                let direction = ["Horizontal", "Vertical", "Diagonal"]
                    .get(self.model.integer(it.direction)? as usize)?;
                (
                    format!("subgroupQuadSwap{direction}"),
                    ".:g.".to_owned(),
                    QUAD,
                    operands.get(..2)?,
                )
            }
            _ => {
                let (word, code) = group_operation(instruction.opcode())?;
                let spvlens_module::Value::Named(operation) =
                    instruction.operand(spvlens_grammar::OperandName::Operation)?
                else {
                    return None;
                };
                let (operation, code) = (GroupOperation::of(operation)?, char::from(code));
                let (size, extension) = match operation {
                    GroupOperation::ClusteredReduce => ("n", "GL_KHR_shader_subgroup_clustered"),
                    _ => ("", "GL_KHR_shader_subgroup_arithmetic"),
                };
                (
                    format!("subgroup{}{word}", kind(operation)?),
                    format!("{code}:g{code}{size}"),
                    extension,
                    operands,
                )
            }
        };
        let name = self.body.expressions.intern(name);
        self.call_of(
            instruction,
            Form::Named(name),
            &signature,
            extension,
            operands,
        )
    }

    /// Where SPIR-V gives a struct of two results, GLSL has an `out` parameter.
    fn two_results(
        &mut self,
        instruction: Instruction<'_>,
        extended: Option<&str>,
        operands: &[Id],
    ) -> Option<()> {
        let operand = self.type_of(*operands.first()?);
        let (name, count, first, second) = match (instruction.opcode(), extended) {
            (O::IAddCarry, _) => (
                "uaddCarry",
                2,
                operand.with_sign(Unsigned),
                operand.with_sign(Unsigned),
            ),
            (O::ISubBorrow, _) => (
                "usubBorrow",
                2,
                operand.with_sign(Unsigned),
                operand.with_sign(Unsigned),
            ),
            (O::UMulExtended, _) => (
                "umulExtended",
                2,
                operand.with_sign(Unsigned),
                operand.with_sign(Unsigned),
            ),
            (O::SMulExtended, _) => (
                "imulExtended",
                2,
                operand.with_sign(Signed),
                operand.with_sign(Signed),
            ),
            (_, Some("ModfStruct")) => ("modf", 1, operand, operand),
            (_, Some("FrexpStruct")) => ("frexp", 1, operand, operand.with_scalar(ScalarType::Int)),
            _ => return None,
        };
        if operands.len() != count || operand.is_integer() && operand.width() != 32 {
            return None;
        }
        let arguments = operands
            .iter()
            .map(|&it| self.value_as(it, first))
            .collect();
        self.split_result(
            instruction,
            Form::Builtin(name),
            arguments,
            (first, second),
            usize::MAX,
        )
    }

    /// Calls a function that gives the second member of the result through the argument at `position`.
    pub(super) fn split_result(
        &mut self,
        instruction: Instruction<'_>,
        callee: Form,
        mut arguments: Operands,
        types: (Ty, Ty),
        position: usize,
    ) -> Option<()> {
        let members = self
            .model
            .result_type(instruction)
            .members()
            .filter(|it| it.len() == 2)?;
        let wanted = [
            self.globals.ty(members.get(0)?),
            self.globals.ty(members.get(1)?),
        ];
        let [first, second] =
            [types.0, types.1].map(|ty| self.temporary(instruction, ty, Role::Value));
        let [first_out, second_out] = [first, second].map(|it| {
            self.add(
                Form::ByReference { is_out: true },
                self.body.expressions[it].ty,
                &[it],
            )
        });
        arguments.insert(position.min(arguments.len()), second_out);
        if matches!(callee, Form::Builtin("umulExtended" | "imulExtended")) {
            arguments.push(first_out);
            let call = self.add(callee, Ty::Void, &arguments);
            self.push(Kind::Do(call));
        } else {
            let call = self.body.expressions.add_with(
                Effects::of(instruction),
                callee,
                types.0,
                &arguments,
            );
            self.assign(first, call);
        }
        let pair = Slot::Pair(self.cast(first, wanted[0]), self.cast(second, wanted[1]));
        self.set(instruction, pair);
        Some(())
    }

    /// What may be stripped from a module is a comment, unless it prints.
    fn non_semantic(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let Some(debug_printf::Op::DebugPrintf(it)) = debug_printf::Op::of(instruction) else {
            self.comment(crate::print::in_words(instruction));
            return Some(());
        };
        let format = quoted(self.model.definition(it.format)?.as_string()?.string);
        let mut arguments = Operands::from_elem(
            self.body
                .expressions
                .text(TokenKind::String, format, Ty::Void),
            1,
        );
        arguments.extend(it.id_refs.iter().map(|it| self.value(it)));
        self.require("GL_EXT_debug_printf");
        let call = self.body.expressions.add_with(
            Effects::SHARED,
            Form::Builtin("debugPrintfEXT"),
            Ty::Void,
            &arguments,
        );
        self.push(Kind::Do(call));
        Some(())
    }
}

fn extended_types(ty: Ty) -> &'static str {
    match (ty.is_float(), ty.width()) {
        (true, 16) => "GL_EXT_shader_subgroup_extended_types_float16",
        (false, 8) => "GL_EXT_shader_subgroup_extended_types_int8",
        (false, 16) => "GL_EXT_shader_subgroup_extended_types_int16",
        (false, 64) => "GL_EXT_shader_subgroup_extended_types_int64",
        _ => "",
    }
}
