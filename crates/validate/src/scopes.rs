//! Operands that are a scope or memory semantics.

use spvlens_grammar::InstructionClass;
use spvlens_grammar::enumerants::{MemoryModel, MemorySemantics as M, Scope};

use crate::prelude::*;
use ExecutionModel as E;

pub(crate) const RAY_STAGES: &[E] = &[
    E::RayGenerationKHR,
    E::IntersectionKHR,
    E::AnyHitKHR,
    E::ClosestHitKHR,
    E::MissKHR,
    E::CallableKHR,
];
const WORKGROUP_STAGES: &[E] = &[
    E::GLCompute,
    E::TessellationControl,
    E::TaskEXT,
    E::MeshEXT,
    E::TaskNV,
    E::MeshNV,
];

const ACQUIRES: u32 = M::Acquire.0 | M::AcquireRelease.0;
const RELEASES: u32 = M::Release.0 | M::AcquireRelease.0;
const ORDERS: u32 = ACQUIRES | RELEASES | M::SequentiallyConsistent.0;
const VULKAN_STORAGE: u32 =
    M::UniformMemory.0 | M::WorkgroupMemory.0 | M::ImageMemory.0 | M::OutputMemory.0;

impl Check<'_> {
    /// The value of a scope or of semantics, unless it is known only later.
    fn fixed_operand(self, id: Id) -> Checked<Option<u32>> {
        self.expect_operand(id, "", INT32.into())?;
        let value = self.model.integer(id);
        if value.is_none() && self.has(Capability::Shader) {
            self.expect_constant(id, "")?;
            require!(
                self.has(Capability::CooperativeMatrixNV),
                fault!(
                    "specialized-scope",
                    "{} has no fixed value; a shader must give an `OpConstant`",
                    self.operand_name(id, "")
                )
                .operand(id)
                .section("ShaderValidation")
            );
        }
        Ok(value)
    }

    /// Checks a scope of any kind, and gives it if it is fixed.
    pub(crate) fn scope(self, id: Id) -> Checked<Option<Scope>> {
        let scope = self.fixed_operand(id)?.map(Scope);
        if let Some(Scope(value)) = scope.filter(|it| it.entry().is_none()) {
            return Err(fault!(
                "no-such-scope",
                "{} is {value}, which is not a valid scope",
                self.operand_name(id, "")
            )
            .operand(id));
        }
        Ok(scope)
    }

    /// Checks the scope of the invocations that run the instruction together.
    pub(crate) fn execution_scope(self, id: Id) -> Checked {
        let Some(scope) = self.scope(id)? else {
            return Ok(());
        };
        let wrong = |wanted: &str| {
            fault!(
                "execution-scope",
                "{self} runs at `{scope}` scope; it must run at {wanted} scope"
            )
            .operand(id)
        };
        let is_non_uniform = self.opcode.class() == Some(InstructionClass::NonUniform)
            || self.opcode == Opcode::GroupNonUniformRotateKHR;
        let is_group = matches!(scope, Scope::Workgroup | Scope::Subgroup);
        if self.is_vulkan() {
            let has_subgroups = self.options.environment.api_version > Version::new(1, 0);
            require!(
                !(is_non_uniform && has_subgroups) || scope == Scope::Subgroup,
                wrong("`Subgroup`").vuid("None-04642")
            );
            let is_split = matches!(
                self.opcode,
                Opcode::ControlBarrierArriveEXT | Opcode::ControlBarrierWaitEXT
            );
            require!(
                is_group,
                wrong("`Workgroup` or `Subgroup`").vuid(if is_split {
                    "OpControlBarrierArriveEXT-13553"
                } else {
                    "None-04636"
                })
            );
            if scope == Scope::Workgroup {
                let vuid = if self.opcode == Opcode::ControlBarrier {
                    "OpControlBarrier-04682"
                } else {
                    "None-04637"
                };
                self.only_in_for(&"the execution scope `Workgroup`", WORKGROUP_STAGES, vuid)
                    .map_err(|it| it.operand(id))?;
            }
        }
        require!(
            is_group || !is_non_uniform,
            wrong("`Workgroup` or `Subgroup`")
        );
        Ok(())
    }

    /// Checks the scope of the invocations that see an access to memory.
    pub(crate) fn memory_scope(self, id: Id) -> Checked {
        let scope = self.scope(id)?.filter(|_| self.is_vulkan());
        let has_subgroups = || {
            self.options.environment.api_version > Version::new(1, 0)
                || self.has(Capability::SubgroupBallotKHR)
                || self.has(Capability::SubgroupVoteKHR)
        };
        let outcome = match scope {
            Some(Scope::CrossDevice) => Err(fault!("memory-scope", "{self} has the memory scope `CrossDevice`; the widest in Vulkan is `Device`").vuid("None-04638")),
            Some(Scope::Subgroup) if !has_subgroups() => {
                Err(fault!("memory-scope", "{self} has the memory scope `Subgroup`, which Vulkan 1.0 has only with `SubgroupBallotKHR` or `SubgroupVoteKHR`").vuid("SubgroupVoteKHR-07951"))
            }
            Some(Scope::ShaderCallKHR) => self.only_in_for(&"the memory scope `ShaderCallKHR`", RAY_STAGES, "None-04640"),
            Some(Scope::Workgroup) if self.model.declarations().memory_model == Some(MemoryModel::GLSL450) && self.stages().has_any(&[E::TessellationControl]) => {
                let fault = fault!("memory-scope", "{self} has the memory scope `Workgroup`, which tessellation control has only in the `Vulkan` memory model");
                Err(self.in_stage(E::TessellationControl, fault).vuid("ExecutionModel-07320"))
            }
            Some(Scope::Workgroup) => self.only_in_for(&"the memory scope `Workgroup`", WORKGROUP_STAGES, "None-07321"),
            _ => Ok(()),
        };
        outcome.map_err(|it| it.operand(id))
    }

    /// Checks memory semantics, which apply at the memory scope `scope`.
    pub(crate) fn semantics(self, id: Id, scope: Id) -> Checked {
        use Opcode as O;
        let Some(bits) = self.fixed_operand(id)? else {
            return Ok(());
        };
        let (has, is_vulkan, opcode) =
            (|mask: u32| bits & mask != 0, self.is_vulkan(), self.opcode);
        let is_vulkan = is_vulkan || self.has_vulkan_memory_model();
        let is_atomic = opcode.class() == Some(InstructionClass::Atomic);
        #[rustfmt::skip]
        let rules = [
            ((bits & ORDERS).count_ones() > 1, "MemorySemantics-10865", "have several memory orders; only one is allowed"),
            (is_vulkan && has(M::SequentiallyConsistent.0), "MemorySemantics-10866", "are `SequentiallyConsistent`; Vulkan's strongest order is `AcquireRelease`"),
            (matches!(opcode, O::AtomicStore | O::AtomicFlagClear) && has(ACQUIRES), "MemorySemantics-10867", "acquire, but the instruction only writes"),
            (opcode == O::AtomicLoad && has(RELEASES), "MemorySemantics-10868", "release, but the instruction only reads"),
            (opcode == O::ControlBarrierArriveEXT && is_vulkan && has(ACQUIRES), "MemorySemantics-13556", "acquire; arriving may only release"),
            (opcode == O::ControlBarrierWaitEXT && is_vulkan && has(RELEASES), "MemorySemantics-13557", "release; waiting may only acquire"),
            (is_vulkan && opcode == O::MemoryBarrier && !has(ORDERS), "MemorySemantics-10869", "have no order; they must acquire, release or do both"),
            (is_vulkan && has(ORDERS) && !has(VULKAN_STORAGE), "MemorySemantics-10870", "have an order, but none of `UniformMemory`, `WorkgroupMemory`, `ImageMemory` and `OutputMemory` to apply it to"),
            (is_vulkan && !has(ORDERS) && has(VULKAN_STORAGE), "MemorySemantics-10871", "name a storage class, but no memory order"),
            (has(M::MakeAvailable.0) && !has(RELEASES), "MemorySemantics-10872", "have `MakeAvailable`, so they must release"),
            (has(M::MakeVisible.0) && !has(ACQUIRES), "MemorySemantics-10873", "have `MakeVisible`, so they must acquire"),
            (has(M::Volatile.0) && !is_atomic, "MemorySemantics-13551", "have `Volatile`, which is for atomic instructions"),
            (is_vulkan && has(ORDERS) && self.model.integer(scope) == Some(Scope::Invocation.0), "None-04641", "have an order; at `Invocation` scope they must be relaxed"),
        ];
        self.first_broken(id, bits, &rules)
    }

    /// Checks the semantics of a comparison that fails against those of one that succeeds.
    pub(crate) fn unequal_semantics(self, equal: Id, unequal: Id) -> Checked {
        let Some(bits) = self.model.integer(unequal) else {
            return Ok(());
        };
        let other = self.model.integer(equal);
        let lacks = |mask: u32| other.is_some_and(|it| it & mask == 0);
        let only_here = other.map_or(0, |it| bits & !it);
        let is_stronger = only_here & M::SequentiallyConsistent.0 != 0
            || bits & M::Acquire.0 != 0 && lacks(ORDERS);
        #[rustfmt::skip]
        let rules = [
            (bits & RELEASES != 0, "UnequalMemorySemantics-10875", "release, but a comparison that fails writes nothing"),
            (is_stronger, "UnequalMemorySemantics-10876", "for a failed comparison have a stronger order than those for success"),
            (only_here & VULKAN_STORAGE != 0, "UnequalMemorySemantics-10877", "for a failed comparison name memory that those for success do not"),
            (only_here & M::MakeVisible.0 != 0, "UnequalMemorySemantics-10878", "for a failed comparison have `MakeVisible`, and those for success do not"),
            (other.is_some_and(|it| (it ^ bits) & M::Volatile.0 != 0), "UnequalMemorySemantics-10879", "for a failed comparison differ from those for success in `Volatile`"),
        ];
        self.first_broken(unequal, bits, &rules)
    }

    /// Each rule has whether it is broken, its VUID, and what is wrong.
    fn first_broken(self, id: Id, bits: u32, rules: &[(bool, &str, &str)]) -> Checked {
        let Some((_, vuid, wrong)) = rules.iter().find(|it| it.0) else {
            return Ok(());
        };
        let names = Vec::from_iter(M(bits).bits().map(M::name));
        let names = if names.is_empty() {
            "Relaxed".to_owned()
        } else {
            names.join("|")
        };
        Err(fault!(
            "memory-semantics",
            "the semantics `{names}` of {self} {wrong}"
        )
        .operand(id)
        .vuid(vuid))
    }
}
