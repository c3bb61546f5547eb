//! The pass over a module that counts its uses. Each file beside this one finds those of one subject.

mod atomics;
mod descriptors;
mod grammar;
mod groups;
mod images;
mod layouts;
mod pointers;
mod stages;
mod storage;
mod types;
mod versions;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use spvlens_grammar::enumerants::Capability;
use spvlens_grammar::{Entry, Extension, InstructionClass, Kind, Version};
use spvlens_model::{Declarations, Decorated, ExecutionModels, Model, Variable};
use spvlens_module::op::Op;
use spvlens_module::{Id, Instruction, InstructionIndex};

use self::grammar::OpcodeFacts;
use self::types::Contents;
use crate::rules::{Level, ROWS, Rule};
use crate::usage::{Usage, Used};

pub(crate) struct Scan<'m> {
    pub(crate) model: &'m Model,
    pub(crate) declared: &'m Declarations,
    /// The names of the imported sets, in the module's order.
    pub(crate) imports: Vec<(InstructionIndex, &'m str)>,
    pub(crate) is_kernel: bool,
    /// The stages of all entry points.
    pub(crate) stages: ExecutionModels,
    /// In the order of their first uses.
    pub(crate) usages: Vec<Usage>,
    /// The gravest sign that instructions are lost or unknown.
    pub(crate) damage: Option<String>,
    /// The first limit that kept a use from being found: where, and the message.
    pub(crate) limit: OnceCell<(InstructionIndex, String)>,

    /// The instruction that is being looked at.
    current: InstructionIndex,
    /// The stages that it runs in. A global, or a function that nothing calls, counts for all.
    current_stages: ExecutionModels,
    /// The place in `usages` of each rule, entry and opcode that has come up.
    of_rule: Vec<Option<usize>>,
    of_entry: BTreeMap<(Kind, u32), usize>,
    of_opcode: Vec<Option<OpcodeFacts>>,
    /// What each type contains, by its ordinal. It ends at the last type that contains anything.
    contents: Vec<Contents>,
    has_small_types: bool,
    /// The storage buffers and images that are not `NonWritable`.
    writable: BTreeSet<Id>,
    /// The access chains that lead to something `NonUniform`.
    non_uniform_chains: BTreeSet<Id>,
}

impl<'m> Scan<'m> {
    pub(crate) fn of(model: &'m Model) -> Self {
        let (declared, stages) = (model.declarations(), model.execution_models());
        let mut scan = Self {
            model,
            declared,
            imports: in_order(&declared.imports),
            is_kernel: declared.is_kernel(),
            stages,
            usages: Vec::new(),
            damage: model.module().damage(),
            limit: OnceCell::new(),
            current: InstructionIndex(0),
            current_stages: stages,
            of_rule: vec![None; ROWS.len()],
            of_entry: BTreeMap::new(),
            of_opcode: Vec::new(),
            contents: Vec::new(),
            has_small_types: false,
            writable: BTreeSet::new(),
            non_uniform_chains: BTreeSet::new(),
        };
        scan.apply(Rule::ChangesOtherInstructions);
        model.preamble().for_each(|it| scan.visit(it));
        for function in model.functions() {
            // With one stage there is no need for the call graph.
            let own = (stages.len() > 1).then(|| function.execution_models());
            scan.current_stages = own.filter(|it| !it.is_empty()).unwrap_or(stages);
            function.instructions().for_each(|it| scan.visit(it));
        }
        scan.layouts();
        scan
    }

    fn visit(&mut self, instruction: Instruction<'m>) {
        self.current = instruction.index();
        let (class, op) = (self.grammar(instruction), &instruction.op());
        self.types(instruction, op);
        self.storage(instruction, op, class);
        self.images(instruction, op, class);
        self.descriptors(instruction, op);
        self.pointers(instruction, op);
        match class {
            Some(InstructionClass::Atomic) => self.atomic(instruction),
            Some(InstructionClass::Annotation) => {
                if let Some(decorated) = Decorated::by(instruction) {
                    self.non_uniform(decorated);
                    self.built_in_declaration(decorated);
                    self.non_writable_local(decorated);
                }
            }
            _ => self.groups(instruction, op, class),
        }
        self.stages(op);
        self.versions(op);
    }

    /// Notes that `rule` applies to the current instruction.
    fn apply(&mut self, rule: Rule) {
        self.apply_at_most(rule, Level::Error);
    }

    fn apply_if(&mut self, condition: bool, rule: Rule) {
        if condition {
            self.apply(rule);
        }
    }

    fn apply_at_most(&mut self, rule: Rule, level: Level) {
        let row = &ROWS[rule.index()];
        let usage = *self.of_rule[rule.index()].get_or_insert_with(|| {
            self.usages
                .push(Usage::new(Used::Rule(row), Level::MaybeUsed, self.current));
            self.usages.len() - 1
        });
        self.usages[usage].add(self.model, self.current, level.min(row.level));
    }

    /// Rules out the verdict "unused" for all that these rules would ask for.
    fn may_apply(&mut self, is_chosen: fn(Rule) -> bool) {
        for row in ROWS.iter().filter(|it| is_chosen(it.rule)) {
            self.apply_at_most(row.rule, Level::MaybeUsed);
        }
    }

    /// The place of an entry of the grammar in `usages`.
    fn usage_of(&mut self, entry: Entry) -> usize {
        *self
            .of_entry
            .entry((entry.kind(), entry.value()))
            .or_insert_with(|| {
                self.usages.push(Usage::new(
                    Used::Entry(entry),
                    Level::MaybeUsed,
                    self.current,
                ));
                self.usages.len() - 1
            })
    }

    /// The variable that `instruction` declares. Its view says cheaply that most declare none.
    fn variable(&self, instruction: Instruction<'_>, op: &Op<'_>) -> Option<Variable<'m>> {
        matches!(op, Op::Variable(_) | Op::UntypedVariableKHR(_))
            .then(|| self.model.variable(instruction))?
    }

    /// Through an untyped pointer or a descriptor heap, an access does not show what it reaches.
    fn has_untyped_pointers(&self) -> bool {
        self.declared.has(Capability::UntypedPointersKHR)
            || self.declared.has(Capability::DescriptorHeapEXT)
    }

    /// Notes that there is more than `limit` of something at `index`, so that a use may be missed.
    pub(crate) fn exceed(&self, index: InstructionIndex, limit: usize, what: &str) {
        self.limit.get_or_init(|| (index, format!("there are more than {limit} {what}, which is the limit, so some requirements may be missing")));
    }

    /// Whether every word has a known meaning. Otherwise nothing can be called unused.
    pub(crate) fn is_understood(&self) -> bool {
        let mut extensions = self.declared.extensions.keys();
        self.damage.is_none()
            && self.limit.get().is_none()
            && extensions.all(|name| Extension::by_name(name).is_some())
    }

    /// The header's version.
    pub(crate) fn version(&self) -> Version {
        self.model.module().header().version
    }
}

/// Declared names in the order of their declarations.
pub(crate) fn in_order(
    names: &BTreeMap<String, InstructionIndex>,
) -> Vec<(InstructionIndex, &str)> {
    let mut all = Vec::from_iter(names.iter().map(|(name, &index)| (index, &**name)));
    all.sort_unstable_by_key(|it| it.0);
    all
}
