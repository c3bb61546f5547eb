//! The operands of rays, as far as they are constants, and what tracing them asks of the pipeline.

use spvlens_device::{Limit, UsageRule};
use spvlens_grammar::enumerants::RayFlags;
use spvlens_grammar::{InstructionClass, Opcode, OperandName};
use spvlens_module::Instruction;
use spvlens_module::op::Op;

use super::Pass;
use super::images::parts;

/// A ray may have only one flag of each list.
#[rustfmt::skip]
const EXCLUSIVE_FLAGS: [&[RayFlags]; 3] = [
    &[RayFlags::SkipTrianglesKHR, RayFlags::SkipAABBsKHR],
    &[RayFlags::SkipTrianglesKHR, RayFlags::CullBackFacingTrianglesKHR, RayFlags::CullFrontFacingTrianglesKHR],
    &[RayFlags::OpaqueKHR, RayFlags::NoOpaqueKHR, RayFlags::CullOpaqueKHR, RayFlags::CullNoOpaqueKHR],
];

/// The higher ones are for the device's own kinds of hit.
const MAX_HIT_KIND: i64 = 127;

impl<'m> Pass<'m> {
    pub(super) fn ray_operation(&mut self, instruction: Instruction<'m>) {
        use Opcode as O;
        if instruction.opcode().class() != Some(InstructionClass::Reserved) {
            return;
        }
        match instruction.op() {
            Op::ReportIntersectionKHR(it) => {
                if let Some(kind) = self
                    .integer(it.hit_kind)
                    .filter(|it| !(0..=MAX_HIT_KIND).contains(it))
                {
                    self.violate(UsageRule::HitKind, &|| format!("the hit kind is {kind}"));
                }
            }
            Op::HitObjectSetShaderBindingTableRecordIndexEXT(it) => {
                self.integer(it.sbt_record_index)
                    .inspect(|&it| self.take(Limit::MaxShaderBindingTableRecordIndex, it));
            }
            Op::RayQueryGetIntersectionTriangleVertexPositionsKHR(_) => {
                _ = self.note(UsageRule::VertexPositions)
            }
            _ => {}
        }
        let is_query = match instruction.opcode() {
            O::RayQueryInitializeKHR => true,
            O::TraceRayKHR
            | O::TraceRayMotionNV
            | O::HitObjectTraceRayNV
            | O::HitObjectTraceRayMotionNV
            | O::HitObjectTraceRayEXT
            | O::HitObjectTraceRayMotionEXT
            | O::HitObjectTraceReorderExecuteEXT
            | O::HitObjectTraceMotionReorderExecuteEXT => false,
            _ => return,
        };
        self.note(UsageRule::TopLevelStructure);
        self.note_if(!is_query, UsageRule::RayPayloads);
        self.ray_flags(instruction, is_query);
        self.ray_extent(instruction);
    }

    fn ray_flags(&mut self, instruction: Instruction<'m>, is_query: bool) {
        let Some(flags) = instruction
            .id_operand(OperandName::RayFlags)
            .and_then(|it| self.integer(it))
        else {
            return self.note_if(!is_query, UsageRule::SkippedGeometry);
        };
        let set = |list: &[RayFlags]| {
            Vec::from_iter(
                list.iter()
                    .copied()
                    .filter(|&it| RayFlags(flags as u32).contains(it)),
            )
        };
        self.note_if(
            !is_query && !set(EXCLUSIVE_FLAGS[0]).is_empty(),
            UsageRule::SkippedGeometry,
        );
        for list in EXCLUSIVE_FLAGS {
            if let [a, b, ..] = set(list)[..] {
                self.violate(UsageRule::RayFlags, &|| {
                    format!("the ray has both `{a}` and `{b}`")
                });
            }
        }
    }

    fn ray_extent(&mut self, instruction: Instruction<'m>) {
        use OperandName as N;
        let constants = self.constants;
        // The grammar spells each of these in several ways.
        let numbers = |names: &[N]| {
            let id = names.iter().find_map(|&it| instruction.id_operand(it));
            let scalars = id
                .and_then(|it| constants.value(it).ok())
                .into_iter()
                .flat_map(parts);
            Vec::from_iter(
                scalars
                    .filter(|it| it.undefined().is_none())
                    .filter_map(|it| Some(it.scalar()?.to_real())),
            )
        };
        let line = [
            numbers(&[N::RayOrigin, N::Origin]),
            numbers(&[N::RayDirection, N::Direction]),
        ]
        .concat();
        let interval = [
            numbers(&[N::RayTmin, N::RayTMin, N::TMin]),
            numbers(&[N::RayTmax, N::RayTMax, N::TMax]),
        ]
        .concat();
        if let Some(number) = line.iter().find(|it| !it.is_finite()) {
            self.violate(UsageRule::RayExtent, &|| {
                format!("the ray's origin or direction has {number} in it")
            });
        }
        if let Some(number) = interval.iter().find(|it| it.is_nan() || **it < 0.0) {
            self.violate(UsageRule::RayExtent, &|| {
                format!("the ray starts or ends at {number}")
            });
        } else if !interval.is_sorted() {
            self.violate(UsageRule::RayExtent, &|| {
                "the ray ends before it starts".to_owned()
            });
        }
        let times = [N::Time, N::CurrentTime];
        self.note_if(
            times.iter().any(|&it| instruction.id_operand(it).is_some()),
            UsageRule::RayMotion,
        );
        if let Some(time) = numbers(&times).iter().find(|it| !(0.0..=1.0).contains(*it)) {
            self.violate(UsageRule::RayTime, &|| format!("the ray's time is {time}"));
        }
    }
}
