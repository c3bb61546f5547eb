//! The instructions that are functions of GLSL.

use spvlens_fold::ScalarKind::{Signed, Unsigned};
use spvlens_fold::ScalarType;
use spvlens_grammar::Opcode as O;
use spvlens_grammar::enumerants::{GroupOperation, RayFlags, Scope};
use spvlens_module::op::{Op, debug_printf};
use spvlens_module::{Id, Instruction};

use super::{Lowerer, Slot, ids};
use crate::TokenKind;
use crate::declare::RAY_QUERY;
use crate::effects::Effects;
use crate::expression::{Expr, Form, Operands, Operator};
use crate::globals::built_ins::{BALLOT, SUBGROUP};
use crate::print::quoted;
use crate::statement::{Kind, Role};
use crate::ty::Ty;

/// The name, the signature and the extension. A signature has a letter for the result, a colon, and one for each operand:
///
/// | | |
/// |---|---|
/// | `.` | as it is |
/// | `s`, `u` | signed or unsigned integers of the same width |
/// | `S`, `U` | the same, of 32 bits only |
/// | `=` | with the sign of the result |
/// | `i`, `n` | converted to `int` or `uint` |
/// | `r` | the flags of a ray |
/// | `b` | a constant that GLSL has as a Boolean |
/// | `g` | the scope of a subgroup, which GLSL leaves out |
/// | `&`, `*` | a pointer that is written through, or only read |
/// | `@` | a pointer to a payload, which GLSL names by its location |
type Row = (&'static str, &'static str, &'static str);

const VOTE: &str = "GL_KHR_shader_subgroup_vote";
const SHUFFLE: &str = "GL_KHR_shader_subgroup_shuffle";
const RELATIVE: &str = "GL_KHR_shader_subgroup_shuffle_relative";
const QUAD: &str = "GL_KHR_shader_subgroup_quad";
const INTERLOCK: &str = "GL_ARB_fragment_shader_interlock";

#[rustfmt::skip]
fn core(opcode: O) -> Option<Row> {
    Some(match opcode {
        O::Dot => ("dot", ".:..", ""),
        O::OuterProduct => ("outerProduct", ".:..", ""),
        O::Transpose => ("transpose", ".:.", ""),
        O::FMod => ("mod", ".:..", ""),
        O::Any => ("any", ".:.", ""),
        O::All => ("all", ".:.", ""),
        O::IsNan => ("isnan", ".:.", ""),
        O::IsInf => ("isinf", ".:.", ""),
        O::BitCount => ("bitCount", "S:.", ""),
        O::BitReverse => ("bitfieldReverse", ".:=", ""),
        O::BitFieldInsert => ("bitfieldInsert", ".:==ii", ""),
        O::BitFieldSExtract => ("bitfieldExtract", "S:Sii", ""),
        O::BitFieldUExtract => ("bitfieldExtract", "U:Uii", ""),
        O::DPdx => ("dFdx", ".:.", ""),
        O::DPdy => ("dFdy", ".:.", ""),
        O::Fwidth => ("fwidth", ".:.", ""),
        O::DPdxFine => ("dFdxFine", ".:.", ""),
        O::DPdyFine => ("dFdyFine", ".:.", ""),
        O::FwidthFine => ("fwidthFine", ".:.", ""),
        O::DPdxCoarse => ("dFdxCoarse", ".:.", ""),
        O::DPdyCoarse => ("dFdyCoarse", ".:.", ""),
        O::FwidthCoarse => ("fwidthCoarse", ".:.", ""),
        O::EmitVertex => ("EmitVertex", ".:", ""),
        O::EndPrimitive => ("EndPrimitive", ".:", ""),
        O::EmitStreamVertex => ("EmitStreamVertex", ".:i", ""),
        O::EndStreamPrimitive => ("EndStreamPrimitive", ".:i", ""),
        O::SetMeshOutputsEXT => ("SetMeshOutputsEXT", ".:nn", ""),
        O::IsHelperInvocationEXT => ("helperInvocationEXT", ".:", DEMOTE),
        O::BeginInvocationInterlockEXT => ("beginInvocationInterlockARB", ".:", INTERLOCK),
        O::EndInvocationInterlockEXT => ("endInvocationInterlockARB", ".:", INTERLOCK),
        O::ImageSparseTexelsResident => ("sparseTexelsResidentARB", ".:i", super::image::SPARSE),
        O::GroupNonUniformElect => ("subgroupElect", ".:g", SUBGROUP),
        O::GroupNonUniformAll => ("subgroupAll", ".:g.", VOTE),
        O::GroupNonUniformAny => ("subgroupAny", ".:g.", VOTE),
        O::GroupNonUniformAllEqual => ("subgroupAllEqual", ".:g.", VOTE),
        O::GroupNonUniformBroadcast => ("subgroupBroadcast", ".:g.n", BALLOT),
        O::GroupNonUniformBroadcastFirst => ("subgroupBroadcastFirst", ".:g.", BALLOT),
        O::GroupNonUniformBallot => ("subgroupBallot", "U:g.", BALLOT),
        O::GroupNonUniformInverseBallot => ("subgroupInverseBallot", ".:gU", BALLOT),
        O::GroupNonUniformBallotBitExtract => ("subgroupBallotBitExtract", ".:gUn", BALLOT),
        O::GroupNonUniformBallotFindLSB => ("subgroupBallotFindLSB", "U:gU", BALLOT),
        O::GroupNonUniformBallotFindMSB => ("subgroupBallotFindMSB", "U:gU", BALLOT),
        O::GroupNonUniformShuffle => ("subgroupShuffle", ".:g.n", SHUFFLE),
        O::GroupNonUniformShuffleXor => ("subgroupShuffleXor", ".:g.n", SHUFFLE),
        O::GroupNonUniformShuffleUp => ("subgroupShuffleUp", ".:g.n", RELATIVE),
        O::GroupNonUniformShuffleDown => ("subgroupShuffleDown", ".:g.n", RELATIVE),
        O::GroupNonUniformQuadBroadcast => ("subgroupQuadBroadcast", ".:g.n", QUAD),
        O::GroupNonUniformRotateKHR => ("subgroupRotate", ".:g.n", "GL_KHR_shader_subgroup_rotate"),
        O::TraceRayKHR => ("traceRayEXT", ".:.rnnnn....@", ""),
        O::ExecuteCallableKHR => ("executeCallableEXT", ".:n@", ""),
        O::ReportIntersectionKHR => ("reportIntersectionEXT", ".:.n", ""),
        O::RayQueryInitializeKHR => ("rayQueryInitializeEXT", ".:&.rn....", RAY_QUERY),
        O::RayQueryTerminateKHR => ("rayQueryTerminateEXT", ".:&", RAY_QUERY),
        O::RayQueryGenerateIntersectionKHR => ("rayQueryGenerateIntersectionEXT", ".:&.", RAY_QUERY),
        O::RayQueryConfirmIntersectionKHR => ("rayQueryConfirmIntersectionEXT", ".:&", RAY_QUERY),
        O::RayQueryProceedKHR => ("rayQueryProceedEXT", ".:&", RAY_QUERY),
        O::RayQueryGetRayTMinKHR => ("rayQueryGetRayTMinEXT", ".:*", RAY_QUERY),
        O::RayQueryGetRayFlagsKHR => ("rayQueryGetRayFlagsEXT", "U:*", RAY_QUERY),
        O::RayQueryGetWorldRayOriginKHR => ("rayQueryGetWorldRayOriginEXT", ".:*", RAY_QUERY),
        O::RayQueryGetWorldRayDirectionKHR => ("rayQueryGetWorldRayDirectionEXT", ".:*", RAY_QUERY),
        O::RayQueryGetIntersectionCandidateAABBOpaqueKHR => ("rayQueryGetIntersectionCandidateAABBOpaqueEXT", ".:*", RAY_QUERY),
        O::RayQueryGetIntersectionTypeKHR => ("rayQueryGetIntersectionTypeEXT", "U:*b", RAY_QUERY),
        O::RayQueryGetIntersectionTKHR => ("rayQueryGetIntersectionTEXT", ".:*b", RAY_QUERY),
        O::RayQueryGetIntersectionInstanceCustomIndexKHR => ("rayQueryGetIntersectionInstanceCustomIndexEXT", "S:*b", RAY_QUERY),
        O::RayQueryGetIntersectionInstanceIdKHR => ("rayQueryGetIntersectionInstanceIdEXT", "S:*b", RAY_QUERY),
        O::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => ("rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT", "U:*b", RAY_QUERY),
        O::RayQueryGetIntersectionGeometryIndexKHR => ("rayQueryGetIntersectionGeometryIndexEXT", "S:*b", RAY_QUERY),
        O::RayQueryGetIntersectionPrimitiveIndexKHR => ("rayQueryGetIntersectionPrimitiveIndexEXT", "S:*b", RAY_QUERY),
        O::RayQueryGetIntersectionBarycentricsKHR => ("rayQueryGetIntersectionBarycentricsEXT", ".:*b", RAY_QUERY),
        O::RayQueryGetIntersectionFrontFaceKHR => ("rayQueryGetIntersectionFrontFaceEXT", ".:*b", RAY_QUERY),
        O::RayQueryGetIntersectionObjectRayOriginKHR => ("rayQueryGetIntersectionObjectRayOriginEXT", ".:*b", RAY_QUERY),
        O::RayQueryGetIntersectionObjectRayDirectionKHR => ("rayQueryGetIntersectionObjectRayDirectionEXT", ".:*b", RAY_QUERY),
        O::RayQueryGetIntersectionObjectToWorldKHR => ("rayQueryGetIntersectionObjectToWorldEXT", ".:*b", RAY_QUERY),
        O::RayQueryGetIntersectionWorldToObjectKHR => ("rayQueryGetIntersectionWorldToObjectEXT", ".:*b", RAY_QUERY),
        _ => return None,
    })
}

const DEMOTE: &str = "GL_EXT_demote_to_helper_invocation";

/// The instructions of GLSL.std.450, by their names. GLSL has no word for `NMin`, `NMax` and `NClamp`.
#[rustfmt::skip]
fn standard(name: &str) -> Option<(&'static str, &'static str)> {
    const UNARY: &str = ".:.";
    Some(match name {
        "Round" => ("round", UNARY), "RoundEven" => ("roundEven", UNARY), "Trunc" => ("trunc", UNARY),
        "Floor" => ("floor", UNARY), "Ceil" => ("ceil", UNARY), "Fract" => ("fract", UNARY),
        "FAbs" => ("abs", UNARY), "SAbs" => ("abs", "s:s"), "FSign" => ("sign", UNARY), "SSign" => ("sign", "s:s"),
        "Radians" => ("radians", UNARY), "Degrees" => ("degrees", UNARY),
        "Sin" => ("sin", UNARY), "Cos" => ("cos", UNARY), "Tan" => ("tan", UNARY),
        "Asin" => ("asin", UNARY), "Acos" => ("acos", UNARY), "Atan" => ("atan", UNARY), "Atan2" => ("atan", ".:.."),
        "Sinh" => ("sinh", UNARY), "Cosh" => ("cosh", UNARY), "Tanh" => ("tanh", UNARY),
        "Asinh" => ("asinh", UNARY), "Acosh" => ("acosh", UNARY), "Atanh" => ("atanh", UNARY),
        "Pow" => ("pow", ".:.."), "Exp" => ("exp", UNARY), "Log" => ("log", UNARY), "Exp2" => ("exp2", UNARY), "Log2" => ("log2", UNARY),
        "Sqrt" => ("sqrt", UNARY), "InverseSqrt" => ("inversesqrt", UNARY),
        "Determinant" => ("determinant", UNARY), "MatrixInverse" => ("inverse", UNARY),
        "Modf" => ("modf", ".:.&"), "Ldexp" => ("ldexp", ".:.S"),
        "FMin" => ("min", ".:.."), "UMin" => ("min", "u:uu"), "SMin" => ("min", "s:ss"),
        "FMax" => ("max", ".:.."), "UMax" => ("max", "u:uu"), "SMax" => ("max", "s:ss"),
        "FClamp" => ("clamp", ".:..."), "UClamp" => ("clamp", "u:uuu"), "SClamp" => ("clamp", "s:sss"),
        "FMix" => ("mix", ".:..."), "Step" => ("step", ".:.."), "SmoothStep" => ("smoothstep", ".:..."), "Fma" => ("fma", ".:..."),
        "PackSnorm4x8" => ("packSnorm4x8", "U:."), "UnpackSnorm4x8" => ("unpackSnorm4x8", ".:U"),
        "PackUnorm4x8" => ("packUnorm4x8", "U:."), "UnpackUnorm4x8" => ("unpackUnorm4x8", ".:U"),
        "PackSnorm2x16" => ("packSnorm2x16", "U:."), "UnpackSnorm2x16" => ("unpackSnorm2x16", ".:U"),
        "PackUnorm2x16" => ("packUnorm2x16", "U:."), "UnpackUnorm2x16" => ("unpackUnorm2x16", ".:U"),
        "PackHalf2x16" => ("packHalf2x16", "U:."), "UnpackHalf2x16" => ("unpackHalf2x16", ".:U"),
        "PackDouble2x32" => ("packDouble2x32", ".:U"), "UnpackDouble2x32" => ("unpackDouble2x32", "U:."),
        "Length" => ("length", UNARY), "Distance" => ("distance", ".:.."), "Cross" => ("cross", ".:.."), "Normalize" => ("normalize", UNARY),
        "FaceForward" => ("faceforward", ".:..."), "Reflect" => ("reflect", ".:.."), "Refract" => ("refract", ".:..."),
        "FindILsb" => ("findLSB", "S:."), "FindSMsb" => ("findMSB", "S:S"), "FindUMsb" => ("findMSB", "S:U"),
        "InterpolateAtCentroid" => ("interpolateAtCentroid", ".:*"),
        "InterpolateAtSample" => ("interpolateAtSample", ".:*i"),
        "InterpolateAtOffset" => ("interpolateAtOffset", ".:*."),
        _ => return None,
    })
}

/// The word for an operation over a subgroup, and the signature of its value.
#[rustfmt::skip]
fn group_operation(opcode: O) -> Option<(&'static str, u8)> {
    Some(match opcode {
        O::GroupNonUniformIAdd | O::GroupNonUniformFAdd => ("Add", b'.'),
        O::GroupNonUniformIMul | O::GroupNonUniformFMul => ("Mul", b'.'),
        O::GroupNonUniformSMin | O::GroupNonUniformFMin => ("Min", b's'),
        O::GroupNonUniformSMax | O::GroupNonUniformFMax => ("Max", b's'),
        O::GroupNonUniformUMin => ("Min", b'u'),
        O::GroupNonUniformUMax => ("Max", b'u'),
        O::GroupNonUniformBitwiseAnd | O::GroupNonUniformLogicalAnd => ("And", b'.'),
        O::GroupNonUniformBitwiseOr | O::GroupNonUniformLogicalOr => ("Or", b'.'),
        O::GroupNonUniformBitwiseXor | O::GroupNonUniformLogicalXor => ("Xor", b'.'),
        _ => return None,
    })
}

/// Whether a name that starts with `subgroup` may be that of a function.
pub(crate) fn is_subgroup_function(name: &str) -> bool {
    const STARTS: &str = "Add All And Any Ballot Barrier Broadcast Clustered Elect Exclusive Inclusive Inverse Max Memory Min Mul Or Quad Rotate Shuffle Xor";
    STARTS
        .split(' ')
        .any(|it| name["subgroup".len()..].starts_with(it))
}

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
                    self.add(Form::Remark(name), Ty::INT, &[number])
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
