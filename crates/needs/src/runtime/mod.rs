//! What a device and a pipeline must be like for a module with given specialization constants: its uses of
//! limits, more of the features in `rules.tsv`, and the rules of `valid_usage.tsv` in `crates/device`.
//!
//! Validation waits for none of this, so it is a pass apart from the scan. Each file beside this one has a subject.

mod descriptors;
mod floats;
mod images;
mod interfaces;
mod kernels;
mod matrices;
mod memory;
mod rays;
mod stages;
mod transform_feedback;

use std::collections::{BTreeMap, BTreeSet};

use spvlens_device::{Extra, Handling, Limit, LimitUse, LimitUses, UsageRule};
use spvlens_grammar::enumerants::Capability;
use spvlens_grammar::{InstructionClass, Opcode};
use spvlens_model::{ExecutionModels, Length, Model, Specialized, Target, TypeKind};
use spvlens_module::{Id, Instruction, InstructionIndex};

pub use self::descriptors::add_layout_uses;
use crate::limits::{MAX_ENTRY_POINT_STEPS, MAX_SITES, STEPS_PER_WORD};
use crate::rules::{Level, ROWS, Rule};
use crate::usage::{Usage, Used};
use crate::{Requirement, Requirements};

/// What a module needs at run time.
#[derive(Debug, Default)]
pub struct Runtime {
    /// All that the host must have although no capability stands for it, with those of [`Requirements`].
    pub features: Vec<Requirement>,
    /// The largest use of each of Vulkan's limits by any entry point.
    pub limits: LimitUses,
    /// The rules that it breaks, or that apply to it and cannot be settled.
    pub findings: Vec<Finding>,
    /// Why a use is not known.
    pub unmeasured: Option<String>,
}

/// A rule of Vulkan's, and where it applies.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Its [`Handling`] says whether it is broken, is a condition, or rests on a query.
    pub rule: UsageRule,
    /// If it is broken: how the first of `sites` does that.
    pub fault: Option<String>,
    /// The first few instructions.
    pub sites: Vec<InstructionIndex>,
}

impl Runtime {
    /// Works it out for a module of these `requirements`, and for its `entry_points`, or all if none is given.
    pub fn of(
        constants: &Specialized<'_>,
        requirements: &Requirements,
        entry_points: &[InstructionIndex],
    ) -> Self {
        let pass = Pass::run(constants, entry_points);
        let mut features = requirements.features.clone();
        for feature in pass.rules.values().filter_map(Requirement::of_host) {
            if features.iter().all(|it| it.subject != feature.subject) {
                features.push(feature);
            }
        }
        Self {
            features,
            limits: pass.limits,
            findings: pass.findings.into_values().collect(),
            unmeasured: pass.unmeasured,
        }
    }

    /// The findings whose rules have this `handling`.
    pub fn findings_of(&self, handling: Handling) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(move |it| it.rule.handling() == handling)
    }
}

pub(crate) struct Pass<'m> {
    model: &'m Model,
    constants: &'m Specialized<'m>,
    /// By the index of a rule.
    pub(crate) rules: BTreeMap<usize, Usage>,
    limits: LimitUses,
    findings: BTreeMap<UsageRule, Finding>,
    unmeasured: Option<String>,

    /// The instruction that is being looked at, and the stages that it runs in.
    current: InstructionIndex,
    stages: ExecutionModels,
    /// Whether any type is a cooperative matrix, a cooperative vector or a tensor.
    has_cooperative_types: bool,
    /// The inputs and outputs that are built in, or that are blocks of such.
    built_in_variables: BTreeSet<Id>,
    /// Those of them that are accessed, as a whole or by a member.
    accessed: BTreeSet<Target>,
    /// The vertex streams that instructions send to.
    streams: BTreeSet<i64>,
    /// By the ordinal of a function, its instructions whose rules depend on the entry point.
    for_entry_points: BTreeMap<usize, Vec<Instruction<'m>>>,
    /// The limits on what the device keeps of shared memory for itself.
    reserves: BTreeSet<Limit>,
    /// The first cooperative matrix that a subgroup or a workgroup shares.
    first_matrix: Option<InstructionIndex>,
}

impl<'m> Pass<'m> {
    pub(crate) fn run(constants: &'m Specialized<'m>, entry_points: &[InstructionIndex]) -> Self {
        let model = constants.model();
        let mut pass = Self {
            model,
            constants,
            rules: BTreeMap::new(),
            limits: LimitUses::default(),
            findings: BTreeMap::new(),
            unmeasured: None,
            current: InstructionIndex(0),
            stages: model.execution_models(),
            has_cooperative_types: false,
            built_in_variables: BTreeSet::new(),
            accessed: BTreeSet::new(),
            streams: BTreeSet::new(),
            for_entry_points: BTreeMap::new(),
            reserves: BTreeSet::new(),
            first_matrix: None,
        };
        match model.declarations().is_kernel() {
            true => pass.kernel(),
            false => pass.shader(entry_points),
        }
        pass
    }

    fn shader(&mut self, chosen: &[InstructionIndex]) {
        let (model, all_stages) = (self.model, self.stages);
        for instruction in model.preamble() {
            self.current = instruction.index();
            self.declaration(instruction);
        }
        for variable in model.global_variables() {
            self.current = variable.index;
            self.resource(variable);
            self.note_built_ins(variable);
        }
        for function in model.functions() {
            // With one stage there is no need for the call graph.
            self.stages = if all_stages.len() > 1 {
                function.execution_models()
            } else {
                all_stages
            };
            for instruction in function.instructions() {
                self.current = instruction.index();
                if self.statement(instruction) {
                    self.for_entry_points
                        .entry(function.ordinal())
                        .or_default()
                        .push(instruction);
                }
            }
        }
        let (mut walker, mut steps) = (model.call_walker(), 0);
        let most = MAX_ENTRY_POINT_STEPS + STEPS_PER_WORD * model.module().words().len() as u64;
        for entry_point in model
            .entry_points()
            .filter(|it| chosen.is_empty() || chosen.contains(&it.index))
        {
            self.current = entry_point.index;
            steps += self.entry_point(entry_point, &mut walker) as u64;
            if steps > most {
                return self.cannot_measure(
                    "what the remaining entry points use, because their call graphs are too large",
                );
            }
        }
    }

    fn declaration(&mut self, instruction: Instruction<'m>) {
        match instruction.opcode().class() {
            Some(InstructionClass::Debug) => {}
            Some(InstructionClass::Annotation) => self.fast_math_decoration(instruction),
            _ => {
                self.capability_or_extension(instruction);
                self.cooperative_type(instruction);
                self.specialized_length(instruction);
            }
        }
    }

    /// Says whether its rules depend on the entry point.
    fn statement(&mut self, instruction: Instruction<'m>) -> bool {
        if self.has_cooperative_types {
            self.cooperative_operation(instruction);
        }
        match instruction.opcode().class() {
            Some(
                InstructionClass::Arithmetic
                | InstructionClass::Composite
                | InstructionClass::Conversion,
            ) => false,
            Some(InstructionClass::Image) => {
                self.image_operation(instruction);
                false
            }
            _ => {
                self.memory_operation(instruction);
                self.stage_operation(instruction);
                self.ray_operation(instruction);
                instruction.opcode() == Opcode::SetMeshOutputsEXT
                    || instruction.opcode().repacks_invocations()
            }
        }
    }

    fn specialized_length(&mut self, instruction: Instruction<'m>) {
        let Some(ty) = instruction
            .as_type_array()
            .map(|it| self.model.type_named(it.result))
        else {
            return;
        };
        if let (
            TypeKind::Array {
                length: Some(length),
                ..
            },
            Length::Unknown(Some(count)),
        ) = (ty.kind(), self.constants.length(ty))
            && self.model.integer(length).is_none()
        {
            self.violate(UsageRule::Specialization, &|| {
                format!("the array gets a length of {count}")
            });
        }
    }

    fn declares(&self, capability: Capability) -> bool {
        self.model.declarations().has(capability)
    }

    /// The value of an integer constant.
    fn integer(&self, id: Id) -> Option<i64> {
        let value = self.constants.value(id).ok()?.integer()?;
        Some(value.try_into().unwrap_or(i64::MAX))
    }

    /// Notes that `rule` applies to the current instruction.
    fn apply(&mut self, rule: Rule) {
        let (row, current) = (&ROWS[rule.index()], self.current);
        let usage = self
            .rules
            .entry(rule.index())
            .or_insert_with(|| Usage::new(Used::Rule(row), Level::MaybeUsed, current));
        usage.add(self.model, current, row.level);
    }

    fn apply_if(&mut self, condition: bool, rule: Rule) {
        if condition {
            self.apply(rule);
        }
    }

    /// The same for a condition or a query.
    fn note(&mut self, rule: UsageRule) -> &mut Finding {
        let finding = self.findings.entry(rule).or_insert(Finding {
            rule,
            fault: None,
            sites: Vec::new(),
        });
        if finding.sites.len() < MAX_SITES && !finding.sites.contains(&self.current) {
            finding.sites.push(self.current);
        }
        finding
    }

    fn note_if(&mut self, condition: bool, rule: UsageRule) {
        if condition {
            self.note(rule);
        }
    }

    /// The same for a rule that it breaks in this way.
    fn violate(&mut self, rule: UsageRule, fault: &dyn Fn() -> String) {
        self.note(rule).fault.get_or_insert_with(fault);
    }

    /// Notes that the current instruction takes `amount` of `limit`.
    fn take(&mut self, limit: Limit, amount: i64) {
        self.limits.add(LimitUse {
            limit,
            amount,
            extras: Vec::new(),
            sites: vec![self.current.0],
        });
    }

    /// The same for what is added up of several, unless there is none.
    fn take_sum(&mut self, limit: Limit, sum: &Sum) {
        if !sum.parts.is_empty() {
            self.limits.add(sum.as_use(limit));
        }
    }

    fn cannot_measure(&mut self, what: &str) {
        self.unmeasured
            .get_or_insert_with(|| format!("it is not known {what}"));
    }
}

/// An amount, and the instructions that it is made up of.
#[derive(Clone, Default)]
struct Sum {
    total: u64,
    extras: Vec<Extra>,
    parts: Vec<(u64, InstructionIndex)>,
}

impl Sum {
    fn add(&mut self, amount: u64, index: InstructionIndex) {
        self.total = self.total.saturating_add(amount);
        self.parts.push((amount, index));
    }

    /// For an amount that is the greatest of its parts.
    fn reach(&mut self, amount: u64, index: InstructionIndex) {
        self.total = self.total.max(amount);
        self.parts.push((amount, index));
    }

    fn plus(&self, other: &Self) -> Self {
        Self {
            total: self.total.saturating_add(other.total),
            extras: [&self.extras[..], &other.extras].concat(),
            parts: [&self.parts[..], &other.parts].concat(),
        }
    }

    fn as_use(&self, limit: Limit) -> LimitUse {
        let mut parts = self.parts.clone();
        parts.sort_by_key(|&(amount, index)| (std::cmp::Reverse(amount), index));
        parts.dedup_by_key(|it| it.1);
        LimitUse {
            limit,
            amount: signed(self.total),
            extras: self.extras.clone(),
            sites: parts.iter().map(|it| it.1.0).collect(),
        }
    }
}

fn signed(amount: u64) -> i64 {
    amount.try_into().unwrap_or(i64::MAX)
}
