//! From instructions to statements, each of which holds one instruction.

mod arithmetic;
mod blocks;
mod by_name;
mod calls;
mod coherence;
mod components;
mod composite;
mod constant;
mod cooperative;
mod decorations;
mod functions;
mod image;
mod main_start;
mod memory;
mod phis;
mod reference;
mod signatures;
mod stores;
mod survey;
mod synchronize;
mod tessellation;

use smallvec::SmallVec;
use spvlens_grammar::enumerants::Decoration;
use spvlens_grammar::{InstructionClass as Class, Opcode};
use spvlens_model::{Function, Model};
use spvlens_module::{Id, Instruction, InstructionIndex};

pub(crate) use self::coherence::Coherence;
pub(crate) use self::constant::initializer;
pub(crate) use self::signatures::is_subgroup_function;
pub(crate) use self::synchronize::{SCOPES, scope_word};
use crate::effects::{for_each_value, is_passed_by_copy};
use crate::expression::{Expr, Form, Operands};
use crate::globals::Globals;
use crate::limits::MAX_ALIAS_SIZE;
use crate::statement::{Body, Kind, LocalId, Role, Statement};
use crate::ty::Ty;
use crate::{Context, TokenKind};

/// What the result of an instruction has become.
#[derive(Clone, Copy)]
enum Slot {
    Unset,
    Value(Expr),
    /// A pointer, as what it points to.
    Place(Expr),
    /// A pointer to a whole local variable.
    Variable(LocalId),
    /// The value at a place that cannot change, and that GLSL can read only in parts.
    Snapshot(Expr),
    /// A struct of two results.
    Pair(Expr, Expr),
}

/// Ids in the order of an instruction's operands.
type Ids = SmallVec<[Id; 6]>;

struct Lowerer<'a, 'c> {
    context: &'c mut Context<'a>,
    model: &'a Model,
    globals: &'a Globals,
    body: Body,
    /// The list that is being filled.
    out: Vec<Statement>,
    /// The index of the function's first instruction, from which the next two count.
    start: usize,
    slots: Vec<Slot>,
    uses: Vec<survey::Uses>,
    phis: phis::Phis,
    copies: calls::ArgumentCopies,
    /// The current block is in `main`, outside all constructs and before any `return`. GLSL allows some calls only there.
    is_at_top_of_main: bool,
    has_return: bool,
    /// The label of the current block.
    block_start: InstructionIndex,
    /// The last instruction that may have changed memory, or else that label.
    last_effect: InstructionIndex,
}

pub(crate) fn function<'a>(context: &mut Context<'a>, function: Function<'a>) -> Body {
    // Few functions need a label. One that does is lowered again, when it is known where.
    match attempt(context, function, &[]) {
        (body, labels) if labels.is_empty() => body,
        (_, labels) => attempt(context, function, &labels).0,
    }
}

/// Also gives the ordinals of the blocks that need a label. Those in `labels` get one.
fn attempt<'a>(
    context: &mut Context<'a>,
    function: Function<'a>,
    labels: &[usize],
) -> (Body, Vec<usize>) {
    let mut lowerer = Lowerer::new(context, Some(function));
    function.parameters().for_each(|it| lowerer.parameter(it));
    let survey = lowerer.survey(function);
    lowerer.find_argument_copies(function, &survey.calls);
    lowerer.find_phis(function, &survey.phis);
    lowerer.start_main(function);
    let labels = lowerer.blocks(function, labels);
    lowerer.add_missing_return(function);
    (
        Body {
            statements: lowerer.out,
            ..lowerer.body
        },
        labels,
    )
}

impl<'a, 'c> Lowerer<'a, 'c> {
    fn new(context: &'c mut Context<'a>, function: Option<Function<'a>>) -> Self {
        let indexes = function.map_or(0..0, Function::indexes);
        let expressions = crate::expression::Expressions::with_capacity(indexes.len());
        Self {
            model: context.model,
            globals: context.globals,
            context,
            body: Body {
                expressions,
                locals: Vec::with_capacity(indexes.len()),
                ..Body::default()
            },
            out: Vec::with_capacity(indexes.len() / 4),
            start: indexes.start,
            slots: vec![Slot::Unset; indexes.len()],
            uses: vec![Default::default(); indexes.len()],
            copies: calls::ArgumentCopies::default(),
            phis: phis::Phis::default(),
            is_at_top_of_main: false,
            has_return: false,
            block_start: InstructionIndex(0),
            last_effect: InstructionIndex(0),
        }
    }

    /// None unless the function defines it.
    #[inline]
    fn slot_of(&self, id: Id) -> Option<usize> {
        self.model
            .module()
            .definition_index(id)?
            .checked_sub(self.start)
            .filter(|&it| it < self.slots.len())
    }

    fn is_used_once(&self, id: Id) -> bool {
        self.slot_of(id).is_some_and(|it| self.uses[it].count == 1)
    }

    #[inline]
    fn type_of(&self, id: Id) -> Ty {
        self.globals.ty(self.model.type_of(id))
    }

    #[inline]
    fn result_type(&self, instruction: Instruction<'_>) -> Ty {
        instruction
            .result_type()
            .map_or(Ty::Void, |it| self.globals.ty(self.model.type_named(it)))
    }

    #[inline]
    fn move_to(&mut self, row: InstructionIndex) {
        self.body.expressions.row = row.0;
    }

    #[inline]
    fn add(&mut self, form: Form, ty: Ty, operands: &[Expr]) -> Expr {
        self.body.expressions.add(form, ty, operands)
    }

    #[inline]
    fn cast(&mut self, expr: Expr, ty: Ty) -> Expr {
        self.body.expressions.cast(expr, ty)
    }

    fn push(&mut self, kind: Kind) {
        self.out.push(self.body.statement(kind));
    }

    fn assign(&mut self, target: Expr, value: Expr) {
        self.out.push(self.body.assignment(target, value));
    }

    fn comment(&mut self, text: String) {
        let text = self.body.expressions.intern(text);
        self.push(Kind::Comment(text));
    }

    fn cannot_compile(&mut self, reason: std::fmt::Arguments<'_>) {
        self.context.prelude.cannot_compile(reason);
    }

    fn require(&mut self, extension: &'static str) {
        self.context.prelude.require(extension);
    }

    /// A new variable that is named after the result of `instruction`.
    fn temporary(&mut self, instruction: Instruction<'_>, ty: Ty, role: Role) -> Expr {
        let local = self
            .body
            .add_local(instruction.result_id().unwrap_or(Id(0)), ty, role);
        self.body.mention(local)
    }

    /// A variable called `name` that holds `value`.
    fn in_variable(&mut self, name: &'static str, value: Expr) -> Expr {
        let local = self
            .body
            .add_local(Id(0), self.body.expressions[value].ty, Role::Helper(name));
        let variable = self.body.mention(local);
        self.assign(variable, value);
        variable
    }

    /// For a whole value of type `ty` that is assigned.
    #[inline]
    fn check_copy(&mut self, ty: Ty) {
        if matches!(ty, Ty::Declared(id) if self.globals.contents(self.model.type_named(id)).has_specialized_length)
        {
            self.cannot_compile(format_args!(
                "an array whose length can be specialized is copied, which GLSL does not allow"
            ));
        }
    }

    /// glslang wants a `return` in every function that has a result, even in one that never returns.
    fn add_missing_return(&mut self, function: Function<'_>) {
        let Some(head) = function
            .instructions()
            .next()
            .filter(|_| !self.has_return && !function.is_declaration() && !self.globals.is_kernel)
        else {
            return;
        };
        if self.result_type(head) != Ty::Void {
            let undefined = self.temporary(head, self.result_type(head), Role::Helper("undefined"));
            self.push(Kind::Return(Some(undefined)));
        }
    }

    fn parameter(&mut self, instruction: Instruction<'a>) {
        self.move_to(instruction.index());
        let (id, ty) = (
            instruction.result_id().unwrap_or(Id(0)),
            self.model.result_type(instruction),
        );
        let slot = match self.context.passed_by_reference(ty) {
            Some(pointee) => {
                if !is_passed_by_copy(ty.storage_class()) {
                    self.cannot_compile(format_args!("a function takes a pointer to memory that is visible elsewhere, and GLSL would pass a copy"));
                }
                if self.globals.decorates_locals && self.model.is_decorated(id, Decoration::Aliased)
                {
                    self.cannot_compile(format_args!("a function takes pointers that may alias, and GLSL would copy what they point to"));
                }
                Slot::Variable(self.local_variable(id, pointee, Role::Parameter))
            }
            None => {
                let local = self.local_variable(id, ty, Role::Parameter);
                Slot::Value(self.body.mention(local))
            }
        };
        self.set(instruction, slot);
    }

    /// Gives the result of `instruction` its meaning, without a statement.
    #[inline]
    fn set(&mut self, instruction: Instruction<'_>, slot: Slot) {
        if let Slot::Value(expr) | Slot::Place(expr) | Slot::Snapshot(expr) = slot {
            if self.body.expressions[expr].size > MAX_ALIAS_SIZE {
                self.cannot_compile(format_args!(
                    "a pointer or a resource is computed in too many steps"
                ));
                let is_place = matches!(slot, Slot::Place(_));
                let value = if is_place {
                    self.add(Form::AddressOf, self.result_type(instruction), &[expr])
                } else {
                    expr
                };
                return self.define(instruction, value);
            }
            self.body.aliases.push((instruction.index(), expr));
        }
        self.slots[usize::from(instruction.index()) - self.start] = slot;
    }

    /// Makes `value` the result of `instruction`, or a statement if that has none.
    fn define(&mut self, instruction: Instruction<'_>, mut value: Expr) {
        let (ty, slot) = (
            self.result_type(instruction),
            usize::from(instruction.index()) - self.start,
        );
        if ty == Ty::Void {
            return self.push(Kind::Do(value));
        }
        if self.body.expressions[value].ty.differs_only_in_sign(ty) {
            value = self.cast(value, ty);
        }
        let all = &self.body.expressions;
        if all.folds_inexactly(value)
            && !self.globals.is_kernel
            && all.operands(value).iter().all(|&it| all.is_literal(it))
        {
            let mut operands = Operands::from_slice(all.operands(value));
            operands[0] = self.in_variable("operand", operands[0]);
            value = self.body.expressions.copy(value, &operands);
        }
        self.check_copy(ty);
        // An invalid module may have used it already.
        let early = match self.slots[slot] {
            Slot::Value(early) => self.body.expressions.as_local(early).map(|it| (early, it)),
            _ => None,
        };
        let (target, local) = early.unwrap_or_else(|| {
            let local =
                self.body
                    .add_local(instruction.result_id().unwrap_or(Id(0)), ty, Role::Value);
            (self.body.mention(local), local)
        });
        // A value without a use is shown, unless an optimizer kept it only for a debugger.
        self.body[local].is_pinned = self.uses[slot].count == 0 && !self.uses[slot].is_described;
        if self.globals.decorates_locals || self.globals.has_relaxed_precision {
            value = self.decorate(instruction, local, value);
        }
        self.slots[slot] = Slot::Value(target);
        self.assign(target, value);
    }

    #[inline]
    fn value(&mut self, id: Id) -> Expr {
        let Some(slot) = self.slot_of(id) else {
            return self.global_value(id);
        };
        match self.slots[slot] {
            Slot::Value(expr) => expr,
            Slot::Place(_) | Slot::Variable(_) => self.address(id),
            Slot::Snapshot(place) => self.read(place, self.model.type_of(id)),
            Slot::Pair(first, second) => {
                self.add(Form::Construct, self.type_of(id), &[first, second])
            }
            Slot::Unset => self.later_value(id, slot),
        }
    }

    /// A use that comes before its definition.
    fn later_value(&mut self, id: Id, slot: usize) -> Expr {
        let row = std::mem::replace(&mut self.body.expressions.row, (self.start + slot) as u32);
        let expr = match self.model.definition(id).and_then(Instruction::result_type) {
            Some(_) => {
                let local = self.body.add_local(id, self.type_of(id), Role::Value);
                self.slots[slot] = Slot::Value(self.body.mention(local));
                self.body.mention(local)
            }
            None => self.unknown(id),
        };
        self.body.expressions.row = row;
        expr
    }

    /// An id that stands for no value here.
    fn unknown(&mut self, id: Id) -> Expr {
        self.cannot_compile(format_args!("{id} is used as a value, but is not a value"));
        self.body
            .expressions
            .text(TokenKind::Unknown, format!("_{}", id.0), self.type_of(id))
    }

    /// The value of `id` as a `ty`.
    fn value_as(&mut self, id: Id, ty: Ty) -> Expr {
        let value = self.value(id);
        self.cast(value, ty)
    }

    /// Any instruction but a label, a phi, a merge instruction or a terminator.
    fn instruction(&mut self, instruction: Instruction<'a>) {
        let opcode = instruction.opcode();
        self.move_to(instruction.index());
        let lowered = match opcode {
            Opcode::Line | Opcode::NoLine | Opcode::Nop => return,
            _ if self.copies.rows.contains(&instruction.index()) => Some(()),
            Opcode::Load => self.load(instruction),
            Opcode::Store => self.store_instruction(instruction),
            Opcode::FunctionCall => self.call(instruction),
            Opcode::Undef => self.undefined(instruction),
            Opcode::ExtInst | Opcode::ExtInstWithForwardRefsKHR if instruction.is_debug_info() => {
                return;
            }
            Opcode::ExtInst => None,
            Opcode::Variable => self.variable(instruction),
            Opcode::AccessChain | Opcode::InBoundsAccessChain => self.access_chain(instruction),
            _ => match opcode.class() {
                Some(Class::Memory) => self.memory(instruction),
                Some(Class::Composite) => self.composite(instruction),
                Some(Class::Image) if !self.globals.is_kernel => self.image(instruction),
                Some(Class::Atomic | Class::Barrier) if !self.globals.is_kernel => {
                    self.synchronize(instruction)
                }
                _ => self
                    .operation(opcode, instruction)
                    .map(|it| self.define(instruction, it)),
            },
        };
        if lowered
            .or_else(|| self.function(instruction))
            .or_else(|| self.cooperative(instruction))
            .is_none()
        {
            let call = self.by_name(instruction);
            self.define(instruction, call);
        }
        if !survey::is_quiet(instruction) {
            self.last_effect = instruction.index();
        }
    }
}

/// The operands of an instruction whose operands are all ids, after its result and what selects the operation.
#[inline]
fn ids(instruction: Instruction<'_>) -> Ids {
    let mut all = Ids::new();
    for_each_value(instruction, |id| all.push(id));
    all
}
