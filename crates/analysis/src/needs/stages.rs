//! What depends on the stage that a function runs in: modes and built-ins.

use spvlens_grammar::{Kind, Opcode};
use spvlens_module::{Id, Instruction, Section};

use super::rules::Level;
use super::scan::Scan;
use crate::{Analysis, name_of};

/// Each execution model with the end of the name of its `VkShaderStageFlagBits`.
const MODELS: [(&str, &str); 17] = [
    ("Vertex", "VERTEX_BIT"),
    ("TessellationControl", "TESSELLATION_CONTROL_BIT"),
    ("TessellationEvaluation", "TESSELLATION_EVALUATION_BIT"),
    ("Geometry", "GEOMETRY_BIT"),
    ("Fragment", "FRAGMENT_BIT"),
    ("GLCompute", "COMPUTE_BIT"),
    ("Kernel", ""),
    ("TaskNV", "TASK_BIT_EXT"),
    ("MeshNV", "MESH_BIT_EXT"),
    ("TaskEXT", "TASK_BIT_EXT"),
    ("MeshEXT", "MESH_BIT_EXT"),
    ("RayGenerationKHR", "RAYGEN_BIT_KHR"),
    ("IntersectionKHR", "INTERSECTION_BIT_KHR"),
    ("AnyHitKHR", "ANY_HIT_BIT_KHR"),
    ("ClosestHitKHR", "CLOSEST_HIT_BIT_KHR"),
    ("MissKHR", "MISS_BIT_KHR"),
    ("CallableKHR", "CALLABLE_BIT_KHR"),
];

/// Sets of execution models, with a bit for each of [`MODELS`].
pub(super) struct Stages {
    all: u32,
    /// Those that reach each part; `None` if it is no function.
    of_part: Vec<Option<u32>>,
    current: Option<u32>,
    has_entry_point: bool,
}

impl Stages {
    pub(super) fn of(analysis: &Analysis) -> Self {
        let of_part = analysis
            .parts
            .iter()
            .map(|(section, _)| (*section == Section::Function).then_some(0))
            .collect();
        let mut stages = Self {
            all: 0,
            of_part,
            current: None,
            has_entry_point: false,
        };
        let mut roots = Vec::new();
        for (_, entry_point) in analysis.preamble() {
            stages.has_entry_point |= matches!(
                entry_point.opcode(),
                Opcode::EntryPoint
                    | Opcode::ConditionalEntryPointINTEL
                    | Opcode::GraphEntryPointARM
            );
            if let (Opcode::EntryPoint, Some(id)) = (entry_point.opcode(), entry_point.word(2)) {
                let bit = mask(&[name_of(Kind::ExecutionModel, entry_point.word(1))]);
                stages.all |= bit;
                roots.extend(analysis.function_named(Id(id)).map(|root| (root, bit)));
            }
        }
        for (root, bit) in roots.into_iter().filter(|_| stages.all.count_ones() > 1) {
            analysis.walk_calls(root, &mut |function| {
                let before = stages.of_part[function].unwrap_or(0);
                stages.of_part[function] = Some(before | bit);
                before | bit != before
            });
        }
        stages
    }

    /// A function that nothing calls counts for every stage.
    pub(super) fn enter(&mut self, part: usize) {
        self.current = self.of_part[part].map(|own| if own == 0 { self.all } else { own });
    }

    pub(super) fn is_in_function(&self) -> bool {
        self.current.is_some()
    }

    pub(super) fn are_several(&self) -> bool {
        self.all.count_ones() > 1
    }

    /// Whether the module has a stage in which stores need a feature.
    pub(super) fn restricts_stores(&self) -> bool {
        self.all
            & mask(&[
                "Vertex",
                "TessellationControl",
                "TessellationEvaluation",
                "Geometry",
                "Fragment",
            ])
            != 0
    }

    fn here(&self) -> u32 {
        self.current.unwrap_or(self.all)
    }

    /// Whether the current function, or else the module, runs in any of `models`.
    pub(super) fn has(&self, models: &[&str]) -> bool {
        self.here() & mask(models) != 0
    }

    pub(super) fn has_other_than(&self, models: &[&str]) -> bool {
        self.here() & !mask(models) != 0
    }

    /// Vulkan's names for the stages of the current function.
    pub(super) fn bits(&self) -> Vec<&'static str> {
        MODELS
            .iter()
            .filter(|it| self.has(&[it.0]))
            .map(|it| it.1)
            .collect()
    }
}

fn mask(models: &[&str]) -> u32 {
    (0..)
        .zip(MODELS)
        .filter(|(_, it)| models.contains(&it.0))
        .map(|(index, _)| 1 << index)
        .sum()
}

impl<'a> Scan<'a> {
    pub(super) fn stages(&mut self, instruction: Instruction<'a>) {
        let word = |index| instruction.word(index);
        match instruction.opcode() {
            // A file that is cut short may have had one.
            Opcode::MemoryModel
                if !self.stages.has_entry_point && self.analysis.module.unread().is_empty() =>
            {
                self.found("no entry point")
            }
            Opcode::EntryPoint => {
                if let Some((stage, vendor)) =
                    name_of(Kind::ExecutionModel, word(1)).split_at_checked("Mesh".len())
                {
                    self.found(&format!("stage {} {vendor}", stage.to_lowercase()));
                }
            }
            Opcode::ExecutionMode | Opcode::ExecutionModeId => {
                let mode = name_of(Kind::ExecutionMode, word(2));
                self.found(&format!("mode {mode}"));
                self.found(&format!("float control {mode} {}", word(3).unwrap_or(0)));
            }
            Opcode::ExtInstWithForwardRefsKHR => self.found("forward references"),
            Opcode::Decorate if name_of(Kind::Decoration, word(2)) == "BuiltIn" => {
                self.built_in(word(3), Level::Doubt)
            }
            Opcode::MemberDecorate if name_of(Kind::Decoration, word(3)) == "BuiltIn" => {
                self.built_in(word(4), Level::Doubt)
            }
            Opcode::Load | Opcode::AccessChain | Opcode::InBoundsAccessChain => {
                self.interface_access(instruction, 3)
            }
            Opcode::Store => self.interface_access(instruction, 1),
            Opcode::CopyMemory => [1, 2]
                .into_iter()
                .for_each(|operand| self.interface_access(instruction, operand)),
            _ => {}
        }
    }

    /// Notes the built-in that an access reaches through the pointer at word `operand`.
    fn interface_access(&mut self, access: Instruction<'a>, operand: usize) {
        let (Some(pointer), ("Input" | "Output", mut type_)) = (
            access.word(operand),
            self.pointer(self.type_of(access.word(operand))),
        ) else {
            return;
        };
        let first = |operands: &[u32]| operands.first().copied();
        let mut found = self
            .analysis
            .decoration(Id(pointer), "BuiltIn")
            .and_then(first);
        let is_chain = matches!(
            access.opcode(),
            Opcode::AccessChain | Opcode::InBoundsAccessChain
        );
        for &index in access.words().iter().skip(4).filter(|_| is_chain) {
            let Some(outer) = type_ else { break };
            if outer.opcode() == Opcode::TypeStruct {
                let member = outer.result_id().zip(self.analysis.integer(Id(index)));
                found = found.or(member.and_then(|(id, member)| {
                    first(self.analysis.member_decoration(id, member, "BuiltIn")?)
                }));
                break;
            }
            type_ = self.definition(outer.word(2));
        }
        self.built_in(found, Level::Error);
    }

    fn built_in(&mut self, value: Option<u32>, level: Level) {
        match name_of(Kind::BuiltIn, value) {
            "PointSize" => {
                if self
                    .stages
                    .has(&["TessellationControl", "TessellationEvaluation"])
                {
                    self.found_at_most("point size in Tessellation", level);
                }
                if self.stages.has(&["Geometry"]) {
                    self.found_at_most("point size in Geometry", level);
                }
            }
            name @ ("ClipDistance" | "CullDistance") => {
                self.found_at_most(&format!("use of {name}"), level)
            }
            name @ ("Layer" | "ViewportIndex") => {
                if self.stages.has(&["Vertex", "TessellationEvaluation"]) {
                    self.found_at_most(&format!("early {name}"), level);
                }
                if name == "ViewportIndex" {
                    self.found("viewports");
                }
            }
            "PrimitiveShadingRateKHR" if level == Level::Error => {
                self.found("built-in PrimitiveShadingRateKHR");
                if self.stages.has(&["MeshEXT"]) {
                    self.found("mesh shading rate");
                }
            }
            _ => {}
        }
    }
}
