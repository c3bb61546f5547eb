//! Functions, the call graph, and the global variables that each function reaches.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use spvlens_grammar::Opcode;
use spvlens_module::{Id, Instruction, InstructionIndex};

use crate::EntryPoint;
use crate::{ControlFlow, Model, Variable};

/// A function, from its `OpFunction` up to the next.
#[derive(Clone, Copy)]
pub struct Function<'m> {
    pub(crate) model: &'m Model,
    ordinal: u32,
}

#[derive(Default)]
pub(crate) struct FunctionFacts {
    flow: OnceLock<Box<ControlFlow>>,
    references: OnceLock<Box<References>>,
}

/// What a function refers to outside itself.
struct References {
    /// The ordinal of each call's callee, sorted.
    callees: Vec<u32>,
    /// The slots of the global variables, sorted.
    variables: Vec<u32>,
}

impl Model {
    /// Every function, in order.
    pub fn functions(&self) -> impl ExactSizeIterator<Item = Function<'_>> {
        (0..self.functions.len() as u32).map(|ordinal| Function {
            model: self,
            ordinal,
        })
    }

    /// The function that has the instruction at `index`.
    pub fn function_at(&self, index: InstructionIndex) -> Option<Function<'_>> {
        let section = self.sections.partition_point(|it| it.1.end <= index.into());
        let ordinal = section
            .checked_sub(self.preamble_sections)
            .filter(|&it| it < self.functions.len())?;
        Some(Function {
            model: self,
            ordinal: ordinal as u32,
        })
    }

    /// The function that `id` is.
    pub fn function_named(&self, id: Id) -> Option<Function<'_>> {
        let definition = self
            .definition(id)
            .filter(|it| it.opcode() == Opcode::Function)?;
        self.function_at(definition.index())
    }

    /// For following calls from any number of roots.
    pub fn call_walker(&self) -> CallWalker<'_> {
        CallWalker {
            model: self,
            walk: 0,
            function_reached_in: vec![0; self.functions.len()],
            variable_reached_in: vec![0; self.variable_table().slots.instructions.len()],
            steps: 0,
        }
    }
}

impl<'m> Function<'m> {
    /// Its number among the functions, from 0.
    pub fn ordinal(self) -> usize {
        self.ordinal as usize
    }

    /// The indexes of its instructions.
    pub fn indexes(self) -> Range<usize> {
        self.model.sections[self.model.preamble_sections + self.ordinal()]
            .1
            .clone()
    }

    /// Its instructions.
    pub fn instructions(self) -> impl Iterator<Item = Instruction<'m>> {
        self.model.instructions_in(self.indexes())
    }

    /// Its `OpFunctionParameter` instructions.
    pub fn parameters(self) -> impl Iterator<Item = Instruction<'m>> {
        let head = self
            .instructions()
            .take_while(|it| it.opcode() != Opcode::Label);
        head.filter(|it| it.opcode() == Opcode::FunctionParameter)
    }

    /// Whether it has no block, as an imported one has none.
    pub fn is_declaration(self) -> bool {
        self.instructions().all(|it| it.opcode() != Opcode::Label)
    }

    /// Its blocks and the branches between them.
    pub fn control_flow(self) -> &'m ControlFlow {
        self.facts()
            .flow
            .get_or_init(|| ControlFlow::of(self).into())
    }

    /// Each function that it calls, in their order, with the number of calls.
    pub fn callees(self) -> impl Iterator<Item = (Self, usize)> {
        let calls = self.references().callees.chunk_by(u32::eq);
        calls.map(move |same| {
            (
                Self {
                    ordinal: same[0],
                    ..self
                },
                same.len(),
            )
        })
    }

    fn facts(self) -> &'m FunctionFacts {
        &self.model.functions[self.ordinal()]
    }

    fn references(self) -> &'m References {
        self.facts().references.get_or_init(|| {
            let (model, table) = (self.model, self.model.variable_table());
            let (mut callees, mut variables) = (Vec::new(), BTreeSet::new());
            // The graphs that follow the last function are in its section.
            let is_own = |it: &Instruction<'_>| {
                !matches!(it.opcode(), Opcode::GraphEntryPointARM | Opcode::GraphARM)
            };
            for instruction in self.instructions().take_while(is_own) {
                let callee = instruction
                    .as_function_call()
                    .and_then(|it| model.function_named(it.function));
                callees.extend(callee.map(|it| it.ordinal));
                let slot = |id: Id| table.slots.get(&model.module, id);
                let may_be_new = |word: &u32| {
                    table.ids.contains(word)
                        && slot(Id(*word)).is_some_and(|it| !variables.contains(&it))
                };
                // Few instructions have such a number at all. Debug information names variables without using them.
                if instruction.words().iter().any(may_be_new) && !instruction.is_debug_info() {
                    instruction.for_each_used_id(|id| variables.extend(slot(id)));
                }
            }
            callees.sort_unstable();
            Box::new(References {
                callees,
                variables: Vec::from_iter(variables),
            })
        })
    }
}

/// Finds what functions reach through their calls. Each walk costs only as much as it reaches.
pub struct CallWalker<'m> {
    model: &'m Model,
    /// The number of the latest walk.
    walk: u32,
    function_reached_in: Vec<u32>,
    variable_reached_in: Vec<u32>,
    steps: usize,
}

impl<'m> CallWalker<'m> {
    /// `roots` and all that they call, each once.
    pub fn functions(
        &mut self,
        roots: impl IntoIterator<Item = Function<'m>>,
    ) -> Vec<Function<'m>> {
        (self.walk, self.steps) = (self.walk + 1, 0);
        let (mut pending, mut reached) = (Vec::from_iter(roots), Vec::new());
        while let Some(function) = pending.pop() {
            self.steps += 1;
            if std::mem::replace(&mut self.function_reached_in[function.ordinal()], self.walk)
                != self.walk
            {
                reached.push(function);
                pending.extend(function.callees().map(|it| it.0));
            }
        }
        reached
    }

    /// The global variables that those refer to, in the module's order.
    pub fn variables(
        &mut self,
        roots: impl IntoIterator<Item = Function<'m>>,
    ) -> Vec<Variable<'m>> {
        let mut slots = Vec::new();
        for function in self.functions(roots) {
            let own = &function.references().variables;
            self.steps += own.len();
            slots.extend(own.iter().filter(|&&slot| {
                std::mem::replace(&mut self.variable_reached_in[slot as usize], self.walk)
                    != self.walk
            }));
        }
        slots.sort_unstable();
        let (model, indexes) = (self.model, &self.model.variable_table().slots.instructions);
        slots
            .into_iter()
            .filter_map(|slot: u32| model.variable(model.instruction(indexes[slot as usize])?))
            .collect()
    }

    /// The variables that Vulkan counts as used: those that `entry_point` reaches, and those that it lists.
    pub fn statically_used(&mut self, entry_point: EntryPoint<'m>) -> Vec<Variable<'m>> {
        let (model, mut all) = (self.model, self.variables(entry_point.function()));
        all.extend(
            entry_point
                .interface
                .iter()
                .filter_map(|id| model.variable(model.definition(id)?)),
        );
        self.steps += entry_point.interface.len();
        all.sort_by_key(|it| it.index);
        all.dedup_by_key(|it| it.index);
        all
    }

    /// The work of the last walk. Many entry points may each reach all of a module, so a caller counts it.
    pub fn steps(&self) -> usize {
        self.steps
    }
}
