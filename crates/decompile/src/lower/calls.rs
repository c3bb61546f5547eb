//! Calls of the module's own functions.
//!
//! glslang copies an `inout` argument to a variable of its own before the call, and back after it. GLSL means just that
//! by `f(x)`, so those copies are left out.

use spvlens_grammar::Opcode;
use spvlens_grammar::enumerants::StorageClass;
use spvlens_model::Function;
use spvlens_module::{Id, Instruction, InstructionIndex};

use super::Lowerer;
use crate::effects::{Effects, Passing};
use crate::expression::{Form, Operands};
use crate::print::is_opaque;
use crate::{HashMap, HashSet};

/// Instructions on each side of a call among which its copies are looked for.
const MAX_SEARCHED: usize = 64;

#[derive(Default)]
pub(super) struct ArgumentCopies {
    /// For each copy, the variable that it is of.
    originals: HashMap<Id, Id>,
    /// The instructions that declare, fill and read the copies.
    pub(super) rows: HashSet<InstructionIndex>,
}

/// A load and the store of its value.
struct Copy {
    from: Id,
    to: Id,
    rows: [InstructionIndex; 2],
}

impl Lowerer<'_, '_> {
    pub(super) fn find_argument_copies(
        &mut self,
        function: Function<'_>,
        calls: &[Instruction<'_>],
    ) {
        let indexes = function.indexes();
        for (row, call) in calls.iter().filter_map(|it| {
            Some((
                usize::from(it.index()),
                it.as_function_call()
                    .filter(|it| it.arguments.len() <= MAX_SEARCHED)?,
            ))
        }) {
            let is_argument = |id| call.arguments.iter().any(|it| it == id);
            let after = self.copies(self.model.instructions_in(row + 1..indexes.end), false);
            let backs = Vec::from_iter(
                after
                    .into_iter()
                    .take_while(|it| is_argument(it.from) && !is_argument(it.to)),
            );
            if backs.is_empty() {
                continue;
            }
            let before = self.copies(
                (indexes.start..row)
                    .rev()
                    .filter_map(|it| self.model.module().instruction(it)),
                true,
            );
            let before = Vec::from_iter(before.into_iter().take_while(|it| is_argument(it.to)));
            for back in &backs {
                let forth = before
                    .iter()
                    .find(|it| (it.from, it.to) == (back.to, back.from));
                let variable = self
                    .model
                    .definition(back.from)
                    .filter(|it| it.as_variable().is_some_and(|it| it.initializer.is_none()));
                let is_private = self.model.type_of(back.to).storage_class()
                    == Some(StorageClass::Function)
                    && self
                        .model
                        .root_variable(back.to)
                        .and_then(Instruction::result_id)
                        == Some(back.to)
                    && backs.iter().filter(|it| it.to == back.to).count() == 1;
                let has_no_other_use = self
                    .slot_of(back.from)
                    .is_some_and(|it| self.uses[it].count == 2 + u8::from(forth.is_some()));
                // Without a copy before the call, a callee that leaves the argument alone gives back that of the last turn.
                let passing = call
                    .arguments
                    .iter()
                    .position(|it| it == back.from)
                    .and_then(|it| {
                        self.globals
                            .summary(self.model, call.function)?
                            .parameters
                            .get(it)
                    });
                let is_in_loop = || {
                    function
                        .control_flow()
                        .block_at(back.rows[0])
                        .is_none_or(|it| it.is_in_loop())
                };
                let is_fresh = forth.is_some() || passing == Some(&Passing::Out) || !is_in_loop();
                if let Some(variable) = variable.filter(|_| {
                    is_private
                        && is_fresh
                        && has_no_other_use
                        && self.globals.names.is_made_up(self.model, back.from)
                }) {
                    self.copies.originals.insert(back.from, back.to);
                    self.copies.rows.extend(
                        back.rows
                            .into_iter()
                            .chain(forth.into_iter().flat_map(|it| it.rows))
                            .chain([variable.index()]),
                    );
                }
            }
        }
    }

    /// The copies that `instructions` start with. Before a call, which is read `backwards`, other stores may come between.
    fn copies<'m>(
        &self,
        instructions: impl Iterator<Item = Instruction<'m>>,
        backwards: bool,
    ) -> Vec<Copy> {
        let mut all = instructions
            .take(MAX_SEARCHED)
            .filter(|it| {
                !matches!(it.opcode(), Opcode::Line | Opcode::NoLine) && !it.is_debug_info()
            })
            .peekable();
        let mut copies = Vec::new();
        while let Some(first) = all.next() {
            let [load, store] = match all.peek() {
                Some(&second) if backwards => [second, first],
                Some(&second) => [first, second],
                None => break,
            };
            match (load.as_load(), store.as_store()) {
                (Some(from), Some(to))
                    if from.result == to.object
                        && self.is_used_once(from.result)
                        && from.memory_access.or(to.memory_access).is_none() =>
                {
                    copies.push(Copy {
                        from: from.pointer,
                        to: to.pointer,
                        rows: [load.index(), store.index()],
                    });
                    all.next();
                }
                (_, Some(to)) if backwards => copies.push(Copy {
                    from: Id(0),
                    to: to.pointer,
                    rows: [store.index(); 2],
                }),
                _ if backwards && matches!(first.opcode(), Opcode::Load | Opcode::AccessChain) => {}
                _ => break,
            }
        }
        copies
    }

    pub(super) fn call(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let it = instruction.as_function_call()?;
        let summary = self.globals.summary(self.model, it.function);
        let mut arguments = Operands::new();
        for (position, id) in it.arguments.iter().enumerate() {
            let id = self.copies.originals.get(&id).copied().unwrap_or(id);
            let passing = summary
                .and_then(|it| it.parameters.get(position))
                .unwrap_or(&Passing::InOut);
            let model = self.model;
            self.check_image_argument(id, || {
                model
                    .function_named(it.function)?
                    .parameters()
                    .nth(position)?
                    .result_id()
            });
            arguments.push(
                match (
                    self.context.passed_by_reference(self.model.type_of(id)),
                    passing,
                ) {
                    (None, _) => self.value(id),
                    (Some(pointee), _) if is_opaque(pointee) => self.place(id),
                    (Some(_), Passing::Unused | Passing::In) => self.place(id),
                    (Some(_), _) => self.by_reference(id, *passing == Passing::Out),
                },
            );
        }
        let effects = summary.map_or(Effects::ALL, |it| it.effects);
        let call = self.body.expressions.add_with(
            effects,
            Form::Call(it.function),
            self.result_type(instruction),
            &arguments,
        );
        self.define(instruction, call);
        Some(())
    }
}
