//! One instruction under its rules.

use std::fmt;
use std::ops::Deref;

use spvlens_grammar::enumerants::ExecutionMode;
use spvlens_model::{ExecutionModels, Function};

use crate::findings::find_operand;
use crate::prelude::*;

/// The instruction that is being checked. It has all the methods of its [`Context`] too, and is
/// displayed as its name in backticks.
#[derive(Clone, Copy)]
pub(crate) struct Check<'m> {
    pub(crate) context: &'m Context<'m>,
    pub(crate) instruction: Instruction<'m>,
    /// Its opcode, or the one that an `OpSpecConstantOp` applies.
    pub(crate) opcode: Opcode,
    /// The type of its result.
    pub(crate) result: Ty<'m>,
}

impl<'m> Check<'m> {
    #[inline]
    pub(crate) fn new(context: &'m Context<'m>, instruction: Instruction<'m>) -> Self {
        Self {
            context,
            instruction,
            opcode: instruction.opcode(),
            result: context.ty(instruction.result_type().unwrap_or(Id(0))),
        }
    }

    #[inline]
    pub(crate) fn ty(self, id: Id) -> Ty<'m> {
        self.context.ty(id)
    }

    #[inline]
    pub(crate) fn type_of(self, id: Id) -> Ty<'m> {
        self.context.type_of(id)
    }

    pub(crate) fn same_as_result(self) -> Expected<'m> {
        self.result.as_type_of("the result")
    }

    #[inline]
    pub(crate) fn expect_result(self, expected: Expected<'_>) -> Checked {
        require!(expected.accepts(self.result), self.wrong_result(expected));
        Ok(())
    }

    /// `field` is the operand's name in its view.
    #[inline]
    pub(crate) fn expect_operand(
        self,
        id: Id,
        field: &'static str,
        expected: Expected<'_>,
    ) -> Checked {
        require!(
            expected.accepts(self.type_of(id)),
            self.wrong_operand(id, field, expected)
        );
        Ok(())
    }

    /// The fault of a result that is not what is `expected`, which may be words: "an array of integers".
    #[cold]
    pub(crate) fn wrong_result(self, expected: impl fmt::Display) -> Fault {
        fault!(
            "result-type",
            "the result of {self} is {}; it must be {expected}",
            self.result
        )
        .operand(self.result.id())
    }

    /// The same for an operand.
    #[cold]
    pub(crate) fn wrong_operand(
        self,
        id: Id,
        field: &'static str,
        expected: impl fmt::Display,
    ) -> Fault {
        let (operand, found) = (self.operand_name(id, field), self.type_of(id));
        fault!(
            "operand-type",
            "{operand} is {found}; it must be {expected}"
        )
        .named_operand(id, field)
    }

    /// Requires that the result is a value.
    pub(crate) fn expect_value(self) -> Checked {
        require!(
            self.result.opcode != Opcode::TypeVoid,
            self.wrong_result("a type other than `void`")
        );
        Ok(())
    }

    /// The type that the instruction declares.
    pub(crate) fn declared(self) -> Ty<'m> {
        self.ty(self.instruction.result_id().unwrap_or(Id(0)))
    }

    /// Requires that the operand is itself a type, and gives that.
    pub(crate) fn any_type(self, id: Id, field: &'static str) -> Checked<Ty<'m>> {
        let ty = self.ty(id);
        require!(
            ty.opcode != Opcode::Nop,
            fault!(
                "not-a-type",
                "{} is not a type",
                self.operand_name(id, field)
            )
            .named_operand(id, field)
        );
        Ok(ty)
    }

    /// Requires that the operand is itself the type that is `expected`.
    pub(crate) fn expect_type(
        self,
        id: Id,
        field: &'static str,
        expected: Expected<'_>,
    ) -> Checked {
        require!(
            expected.accepts(self.any_type(id, field)?),
            self.wrong_type(id, field, expected)
        );
        Ok(())
    }

    #[cold]
    pub(crate) fn wrong_type(
        self,
        id: Id,
        field: &'static str,
        expected: impl fmt::Display,
    ) -> Fault {
        fault!(
            "operand-type",
            "{} is {}; it must be {expected}",
            self.operand_name(id, field),
            self.ty(id)
        )
        .named_operand(id, field)
    }

    /// Requires that the operand is a struct that has this member.
    pub(crate) fn expect_member(self, id: Id, member: u32) -> Checked {
        let ty = self.ty(id);
        require!(
            ty.opcode == Opcode::TypeStruct,
            fault!(
                "no-such-member",
                "{self} refers to a member of {}, which is not a struct",
                self.name(id)
            )
            .operand(id)
        );
        require!(
            ty.member(member).is_some(),
            fault!(
                "no-such-member",
                "{self} refers to member {member} of {ty}, but the member count is {} and indexes start at 0",
                ty.member_count()
            )
            .operand(id)
        );
        Ok(())
    }

    /// Requires that there are at most `limit` of `what`.
    pub(crate) fn limit(self, what: &str, count: usize, limit: u32) -> Checked {
        require!(
            count <= limit as usize,
            fault!(
                "limit",
                "{self} makes {count} {what}, above the limit of {limit}"
            )
            .section("Limits")
        );
        Ok(())
    }

    /// Requires that the operand comes from a constant instruction, specialized or not.
    pub(crate) fn expect_constant(self, id: Id, field: &'static str) -> Checked {
        require!(
            self.model.is_constant(id),
            fault!(
                "not-constant",
                "{} is computed at run time; it must be a constant",
                self.operand_name(id, field)
            )
            .named_operand(id, field)
        );
        Ok(())
    }

    /// Requires that an instruction with one of `opcodes` defines the operand, and gives that.
    pub(crate) fn expect_definition(
        self,
        id: Id,
        field: &'static str,
        opcodes: &[Opcode],
    ) -> Checked<Instruction<'m>> {
        let definition = self
            .context
            .model
            .definition(id)
            .filter(|it| opcodes.contains(&it.opcode()));
        definition.ok_or_else(|| {
            let (operand, found) = (
                self.operand_name(id, field),
                opcode_name(self.opcode_of(id)),
            );
            let wanted = any_of(opcodes.iter().map(|&it| opcode_name(it)));
            fault!(
                "operand-kind",
                "{operand} comes from `{found}`; it must come from {wanted}"
            )
            .named_operand(id, field)
        })
    }

    /// Requires that the operand is a pointer of one of `classes`, or of any if there is none.
    pub(crate) fn expect_pointer(
        self,
        id: Id,
        field: &'static str,
        classes: &[StorageClass],
    ) -> Checked<Ty<'m>> {
        let ty = self.type_of(id);
        let class = ty
            .storage_class()
            .ok_or_else(|| self.wrong_operand(id, field, "a pointer"))?;
        require!(
            classes.is_empty() || classes.contains(&class),
            fault!(
                "pointer-storage-class",
                "{} points into `{class}`; it must point into {}",
                self.operand_name(id, field),
                any_of(classes)
            )
            .named_operand(id, field)
        );
        Ok(ty)
    }

    /// ``the Coordinate `%uv` of `OpImageFetch` ``
    #[cold]
    pub(crate) fn operand_name(self, id: Id, field: &str) -> String {
        let name = find_operand(self.instruction, id, field).map_or("", |it| it.1);
        // The grammar names a repeated operand "Argument 0, Argument 1, ...", and some not at all.
        let name = match name {
            _ if name.contains(',') => name.split([' ', ',']).next().unwrap_or_default(),
            "" => "operand",
            "Operand 1" => "first operand",
            "Operand 2" => "second operand",
            _ => name,
        };
        format!("the {name} {} of {self}", self.name(id))
    }

    /// The function that has the instruction.
    pub(crate) fn function(self) -> Option<Function<'m>> {
        self.context.model.function_at(self.instruction.index())
    }

    /// The stages of the entry points that reach the instruction.
    pub(crate) fn stages(self) -> ExecutionModels {
        self.function()
            .map(Function::execution_models)
            .unwrap_or_default()
    }

    /// Requires that only these stages reach the instruction. `vuid` may be empty.
    pub(crate) fn only_in(self, stages: &[ExecutionModel], vuid: &str) -> Checked {
        self.only_in_for(&self, stages, vuid)
    }

    /// The same where the reason is not the opcode, but `subject`: "the `Workgroup` scope".
    pub(crate) fn only_in_for(
        self,
        subject: &dyn fmt::Display,
        stages: &[ExecutionModel],
        vuid: &str,
    ) -> Checked {
        match self.stages().iter().find(|it| !stages.contains(it)) {
            Some(stage) => Err(self
                .in_stage(
                    stage,
                    fault!(
                        "wrong-stage",
                        "{subject} is used in a `{stage}` entry point; only {} may use it",
                        any_of(stages)
                    ),
                )
                .vuid(vuid)),
            None => Ok(()),
        }
    }

    /// Points `fault` at an entry point of `stage` that reaches the instruction.
    #[cold]
    pub(crate) fn in_stage(self, stage: ExecutionModel, fault: Fault) -> Fault {
        let reaching = self.function().and_then(|it| {
            self.entry_point_reaching(it, stage.name(), &|it| it.execution_model == stage)
        });
        reaching.into_iter().fold(fault, |fault, index| {
            fault.related(index, "the entry point")
        })
    }

    /// Requires that each entry point that reaches the instruction has derivatives.
    pub(crate) fn needs_derivatives(self) -> Checked {
        use {ExecutionMode as M, ExecutionModel as E};
        self.only_in(&[E::Fragment, E::GLCompute, E::MeshEXT, E::TaskEXT], "")?;
        let lacks_groups = |entry_point: spvlens_model::EntryPoint<'_>| {
            entry_point.execution_model != E::Fragment
                && !entry_point.has_mode(M::DerivativeGroupQuadsKHR)
                && !entry_point.has_mode(M::DerivativeGroupLinearKHR)
        };
        match self.function().and_then(|it| {
            self.entry_point_reaching(it, "without derivative groups", &lacks_groups)
        }) {
            Some(index) => {
                let fault = fault!("no-derivative-group", "{self} takes derivatives outside a fragment shader, and the entry point does not say how invocations are grouped")
                    .related(index, "the entry point")
                    .fix("give the entry point the mode `DerivativeGroupQuadsKHR` or `DerivativeGroupLinearKHR`");
                // spirv-val asks for the mode of a plain derivative only where a capability offers one.
                let is_offered = self.has(Capability::ComputeDerivativeGroupQuadsKHR)
                    || self.has(Capability::ComputeDerivativeGroupLinearKHR);
                require!(
                    !is_offered
                        && self.opcode.class()
                            == Some(spvlens_grammar::InstructionClass::Derivative),
                    fault
                );
                self.warn(self.instruction, fault);
                Ok(())
            }
            None => Ok(()),
        }
    }

    /// Requires a capability for `what` the instruction does, where `needs` has no rule for that.
    pub(crate) fn needs(self, capability: Capability, what: &str) -> Checked {
        require!(
            self.has(capability) || !self.is_first_to_miss(capability),
            fault!(
                "missing-capability",
                "`{capability}` is not declared: {self} {what}"
            )
            .fix(format!("add `OpCapability {capability}`"))
        );
        Ok(())
    }

    /// Passes a fault on where spirv-val has the rule, and reports it as a warning elsewhere.
    pub(crate) fn refuse_or_warn(self, is_enforced: bool, outcome: Checked) -> Checked {
        if is_enforced {
            return outcome;
        }
        self.warn_if_broken(outcome);
        Ok(())
    }

    /// Reports what a specification forbids, and spirv-val lets pass.
    pub(crate) fn warn_if_broken(self, outcome: Checked) {
        if let Err(fault) = outcome {
            self.warn(self.instruction, fault);
        }
    }
}

pub(crate) fn opcode_name(opcode: Opcode) -> &'static str {
    opcode
        .entry()
        .map_or("an unknown instruction", |it| it.name())
}

impl<'m> Deref for Check<'m> {
    type Target = Context<'m>;

    fn deref(&self) -> &Context<'m> {
        self.context
    }
}

impl fmt::Display for Check<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "`{}`",
            self.instruction
                .extended()
                .map_or(opcode_name(self.opcode), |it| it.name())
        )
    }
}
