//! A logical pointer has no address, so a compiler must see what it points into (specification 2.16.1).

use std::collections::{BTreeMap, BTreeSet};

use spvlens_grammar::InstructionClass as K;
use spvlens_grammar::enumerants::AddressingModel;

use super::chains::{Chain, step};
use crate::check::opcode_name;
use crate::prelude::*;
use {Opcode as O, StorageClass as S};

impl Context<'_> {
    /// Whether the rules of this file hold for pointers into `class`.
    pub(crate) fn restricts_pointers_into(&self, class: S) -> bool {
        let is_relaxed =
            self.options.relax_logical_pointer || self.options.before_hlsl_legalization;
        !is_relaxed && !self.model.declarations().is_physical() && class != S::PhysicalStorageBuffer
    }

    pub(crate) fn has_variable_pointers_into(&self, class: S) -> bool {
        capability_for(class).is_some_and(|it| self.has(it))
    }
}

fn capability_for(class: S) -> Option<Capability> {
    match class {
        S::StorageBuffer => Some(Capability::VariablePointersStorageBuffer),
        S::Workgroup => Some(Capability::VariablePointers),
        _ => None,
    }
}

impl Check<'_> {
    /// Requires that a pointer into `class` can be chosen at run time. `verb` is what the instruction does with it.
    pub(crate) fn expect_variable_pointers(self, class: S, verb: &str) -> Checked {
        match capability_for(class) {
            Some(capability) if self.has(capability) => Ok(()),
            Some(capability) => self.needs(capability, &format!("{verb} a pointer into `{class}`")),
            None => Err(fault!("variable-pointer-class", "{self} {verb} a pointer into `{class}`; only one into `StorageBuffer` or `Workgroup` can be chosen at run time").section("UniversalValidationRules")),
        }
    }
}

/// Whether the pointer that it gives shows what it points into.
fn gives_fixed_pointer(opcode: Opcode) -> bool {
    matches!(
        opcode,
        O::Variable
            | O::UntypedVariableKHR
            | O::FunctionParameter
            | O::CopyObject
            | O::ImageTexelPointer
            | O::UntypedImageTexelPointerEXT
    ) || matches!(
        opcode,
        O::AccessChain
            | O::InBoundsAccessChain
            | O::UntypedAccessChainKHR
            | O::UntypedInBoundsAccessChainKHR
            | O::RawAccessChainNV
    ) || matches!(opcode, O::BufferPointerEXT | O::AllocateNodePayloadsAMDX)
}

fn gives_variable_pointer(opcode: Opcode) -> bool {
    matches!(
        opcode,
        O::Select
            | O::Phi
            | O::FunctionCall
            | O::Load
            | O::ConstantNull
            | O::PtrAccessChain
            | O::UntypedPtrAccessChainKHR
    )
}

/// Whether its operands may be logical pointers, or have rules for their types that refuse those.
fn takes_pointers(opcode: Opcode) -> bool {
    const EXTENSIONS: [&str; 12] = [
        "RayQuery",
        "HitObject",
        "Trace",
        "ExecuteCallableKHR",
        "Cooperative",
        "TexelPointer",
        "NodePayload",
        "EmitMeshTasks",
        "RawAccessChain",
        "BufferPointer",
        "Graph",
        "Conditional",
    ];
    match opcode.class() {
        _ if matches!(
            opcode,
            O::UntypedPrefetchKHR
                | O::AllocateNodePayloadsAMDX
                | O::RestoreMemoryINTEL
                | O::UntypedVariableLengthArrayINTEL
        ) =>
        {
            false
        }
        Some(
            K::Memory
            | K::Function
            | K::ControlFlow
            | K::RelationalAndLogical
            | K::Extension
            | K::Atomic
            | K::Annotation
            | K::ModeSetting
            | K::TypeDeclaration,
        ) => true,
        Some(K::Composite) => !matches!(
            opcode,
            O::CompositeConstruct | O::CompositeInsert | O::CompositeConstructReplicateEXT
        ),
        Some(K::ConstantCreation) => opcode == O::SpecConstantOp,
        _ => EXTENSIONS.iter().any(|it| opcode_name(opcode).contains(it)),
    }
}

/// Requires that memory is reached through a pointer that an instruction may give.
pub(crate) fn check_origin(c: Check<'_>, pointer: Id) -> Checked {
    let opcode = c.opcode_of(pointer);
    require!(
        gives_fixed_pointer(opcode)
            || c.addressing_model() != AddressingModel::Logical
            || gives_variable_pointer(opcode) && c.has(Capability::VariablePointersStorageBuffer),
        fault!(
            "pointer-origin",
            "{} comes from `{}`, whose result {c} cannot use as a pointer",
            c.operand_name(pointer, "pointer"),
            opcode_name(opcode)
        )
        .operand(pointer)
    );
    Ok(())
}

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    let logical = |ty: Ty<'_>| {
        ty.storage_class()
            .filter(|&it| c.restricts_pointers_into(it))
    };
    if let Some(class) = logical(c.result).filter(|_| {
        !gives_fixed_pointer(c.opcode)
            && !matches!(c.opcode, O::Undef | O::ConstantFunctionPointerINTEL)
    }) {
        require!(
            gives_variable_pointer(c.opcode) || c.opcode == O::Function,
            fault!(
                "logical-pointer",
                "{c} cannot produce a logical pointer, such as {}",
                c.result
            )
            .section("UniversalValidationRules")
        );
        c.expect_variable_pointers(class, "gives")?;
    }
    let (mut operand, mut result_type) = (None, c.instruction.result_type());
    match op {
        Op::Store(it) => {
            return logical(c.type_of(it.object))
                .map_or(Ok(()), |class| c.expect_variable_pointers(class, "stores"));
        }
        Op::PtrEqual(it) | Op::PtrNotEqual(it) | Op::PtrDiff(it) => {
            return logical(c.type_of(it.operand_1)).map_or(Ok(()), |class| {
                c.expect_variable_pointers(class, "compares")
            });
        }
        _ if !takes_pointers(c.opcode) => {
            c.instruction.for_each_used_id(|id| {
                operand = operand.or(Some(id)
                    .filter(|_| result_type.take().is_none() && logical(c.type_of(id)).is_some()))
            });
        }
        _ => {}
    }
    operand.map_or(Ok(()), |id| {
        Err(fault!(
            "logical-pointer",
            "{c} cannot take a logical pointer, such as {}",
            c.name(id)
        )
        .operand(id)
        .section("UniversalValidationRules"))
    })
}

/// The pointers that each pointer may be a copy of, or may point into.
struct Flow(BTreeMap<Id, Vec<Id>>);

impl Flow {
    fn of(cx: &Context<'_>) -> Self {
        let mut sources = BTreeMap::<Id, Vec<Id>>::new();
        let is_logical = |id| {
            cx.type_of(id)
                .storage_class()
                .is_some_and(|it| cx.restricts_pointers_into(it))
        };
        let mut add = |to: Id, from: Id| {
            if is_logical(from) {
                sources.entry(to).or_default().push(from)
            }
        };
        // A variable that holds pointers is taken for all that it may hold.
        let holder = |pointer| {
            cx.model
                .root_variable(pointer)
                .and_then(Instruction::result_id)
        };
        for function in cx.model.functions() {
            let own = function
                .instructions()
                .next()
                .and_then(Instruction::result_id);
            for instruction in function.instructions() {
                let result = instruction.result_id().unwrap_or(Id(0));
                match instruction.op() {
                    Op::CopyObject(it) => add(result, it.operand),
                    Op::Select(it) => [it.object_1, it.object_2]
                        .into_iter()
                        .for_each(|id| add(result, id)),
                    Op::Phi(it) => it.incoming.iter().for_each(|(id, _)| add(result, id)),
                    Op::ReturnValue(it) => own.into_iter().for_each(|own| add(own, it.value)),
                    Op::Store(it) => holder(it.pointer)
                        .into_iter()
                        .for_each(|holder| add(holder, it.object)),
                    Op::Variable(it) => it.initializer.into_iter().for_each(|id| add(result, id)),
                    Op::Load(it) if is_logical(result) => holder(it.pointer)
                        .into_iter()
                        .for_each(|holder| add(result, holder)),
                    Op::FunctionCall(it) => {
                        add(result, it.function);
                        let parameters =
                            cx.model
                                .function_named(it.function)
                                .into_iter()
                                .flat_map(|it| {
                                    it.instructions().skip(1).take(it.indexes().len().min(256))
                                });
                        let parameters = parameters
                            .filter(|it| it.opcode().class() != Some(K::Debug))
                            .map_while(|it| Some(it.as_function_parameter()?.result));
                        parameters
                            .zip(it.arguments.iter())
                            .for_each(|(parameter, argument)| add(parameter, argument));
                    }
                    op => Chain::of(&op)
                        .into_iter()
                        .for_each(|chain| add(result, chain.base)),
                }
            }
        }
        Self(sources)
    }

    fn reversed(&self) -> Self {
        let mut users = BTreeMap::<Id, Vec<Id>>::new();
        self.0.iter().for_each(|(&to, all)| {
            all.iter()
                .for_each(|&from| users.entry(from).or_default().push(to))
        });
        Self(users)
    }

    /// `roots`, and all that they lead to.
    fn reach(&self, roots: impl IntoIterator<Item = Id>) -> BTreeSet<Id> {
        let (mut pending, mut reached) = (Vec::from_iter(roots), BTreeSet::new());
        while let Some(id) = pending.pop() {
            if reached.insert(id) {
                pending.extend(self.0.get(&id).into_iter().flatten());
            }
        }
        reached
    }
}

/// What a pointer that is chosen at run time may point to.
pub(crate) fn check_module(cx: &Context<'_>) {
    if !cx.has(Capability::VariablePointersStorageBuffer)
        || !cx.restricts_pointers_into(S::StorageBuffer)
    {
        return;
    }
    let is_chosen = |it: &Instruction<'_>| {
        gives_variable_pointer(it.opcode())
            && Check::new(cx, *it)
                .result
                .storage_class()
                .is_some_and(|it| capability_for(it).is_some())
    };
    let chosen = Vec::from_iter(
        cx.model
            .module()
            .instructions()
            .filter(is_chosen)
            .filter_map(Instruction::result_id),
    );
    if chosen.is_empty() {
        return;
    }
    let sources = Flow::of(cx);
    let users = sources.reversed();
    let is_value = |id: &Id| {
        !matches!(
            cx.opcode_of(*id),
            O::Variable | O::UntypedVariableKHR | O::Function
        )
    };
    let variable = BTreeSet::from_iter(
        users
            .reach(chosen.iter().copied())
            .into_iter()
            .filter(is_value),
    );
    let feeding = sources.reach(variable.iter().copied());
    let roots = if cx.has(Capability::VariablePointers) {
        BTreeMap::new()
    } else {
        buffers(cx, &users)
    };
    for instruction in cx.model.module().instructions() {
        cx.check(instruction, |c| {
            let (op, result) = (instruction.op(), instruction.result_id().unwrap_or(Id(0)));
            let wrong = |id: Id, rest: &str| {
                fault!(
                    "variable-pointer",
                    "the pointer {} is chosen at run time, so it cannot {rest}",
                    c.name(id)
                )
                .operand(id)
                .section("UniversalValidationRules")
            };
            let (pointer, pointee) = match op {
                Op::ArrayLength(op::ArrayLength {
                    structure: pointer, ..
                })
                | Op::UntypedArrayLengthKHR(op::UntypedArrayLengthKHR { pointer, .. })
                    if variable.contains(&pointer) =>
                {
                    return Err(wrong(pointer, "be used to get the length of an array"));
                }
                Op::Load(it) if c.type_of(it.pointer).pointee().is_none() => {
                    (it.pointer, Some(c.result))
                }
                Op::Store(it) => (it.pointer, Some(c.type_of(it.object))),
                _ => (result, c.result.pointee()),
            };
            if let Some(pointee) = pointee.filter(|_| variable.contains(&pointer)) {
                require!(
                    !pointee.contains(Contents::MATRIX),
                    wrong(pointer, "point to a matrix, or to a type that contains one")
                );
                require!(
                    !pointee.is_array() || !pointee.without_arrays().is_block(),
                    wrong(pointer, "point to an array of blocks")
                );
            }
            if let Some(held) = cx
                .model
                .variable(instruction)
                .and_then(|it| it.data_type)
                .filter(|_| c.opcode == O::UntypedVariableKHR)
                .map(|it| cx.ty(it.id()))
            {
                let chooser = users
                    .0
                    .get(&result)
                    .into_iter()
                    .flatten()
                    .find(|&&it| matches!(cx.opcode_of(it), O::Select | O::Phi));
                if let Some(&id) =
                    chooser.filter(|_| held.is_array() && held.without_arrays().is_block())
                {
                    return Err(cx
                        .model
                        .definition(id)
                        .into_iter()
                        .fold(wrong(id, "point to an array of blocks"), |fault, it| {
                            fault.at(it.index())
                        }));
                }
            }
            if let Some(chain) = Chain::of(&op).filter(|_| feeding.contains(&result)) {
                let mut ty = chain.start(cx);
                for index in chain.indexes.iter() {
                    require!(
                        !ty.is_some_and(|it| it.is(FLOAT.matrix())),
                        wrong(result, "point into a matrix")
                    );
                    ty = ty.and_then(|it| step(c, it, index).ok());
                }
            }
            require!(
                !matches!(op, Op::Select(_) | Op::Phi(_)) || roots.get(&result) != Some(&None),
                wrong(result, "choose between different buffers")
                    .fix("add `OpCapability VariablePointers`")
            );
            Ok(())
        });
    }
}

/// For each pointer, the one variable in `StorageBuffer` that it points into; none if there are several.
fn buffers(cx: &Context<'_>, users: &Flow) -> BTreeMap<Id, Option<Id>> {
    let mut roots = BTreeMap::new();
    let mut pending = Vec::from_iter(
        cx.model
            .global_variables()
            .filter(|it| it.storage_class == S::StorageBuffer)
            .map(|it| (it.id, Some(it.id))),
    );
    while let Some((id, root)) = pending.pop() {
        let known = roots.get(&id).copied();
        let merged = root.filter(|_| known.is_none_or(|it| it == root));
        if known != Some(merged) {
            roots.insert(id, merged);
            pending.extend(
                users
                    .0
                    .get(&id)
                    .into_iter()
                    .flatten()
                    .map(|&user| (user, merged)),
            );
        }
    }
    roots
}
