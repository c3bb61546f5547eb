//! Each id that an instruction uses is defined, in time, and as the kind of thing that it can use.

use std::cell::LazyCell;

use spvlens_grammar::InstructionClass;

use crate::check::opcode_name;
use crate::prelude::*;
use Opcode as O;

/// Gives the faults of ids that may be defined later, and never are.
pub(super) fn check_module<'c>(cx: &Context<'c>) -> Vec<(Instruction<'c>, Fault)> {
    let mut dangling = Vec::new();
    let module = cx.model.module();
    // Otherwise an instruction that cannot be read may define what seems undefined.
    let knows_all = LazyCell::new(|| {
        module
            .instructions()
            .all(|it| it.opcode().entry().is_some())
            && module.unread().is_empty()
    });
    let mut announced = Vec::from_iter(
        cx.model
            .preamble()
            .filter_map(|it| Some((it.as_type_forward_pointer()?.pointer_type, it.index()))),
    );
    announced.sort_unstable();
    announced.dedup_by_key(|it| it.0);
    for user in cx.uses_first() {
        if cx.is_faulty(user.index()) {
            continue;
        }
        let mut is_result_type = user.result_type().is_some();
        user.for_each_used_id(|id| {
            let is_type = std::mem::take(&mut is_result_type);
            let Some(definition) = module.definition(id) else {
                if *knows_all && !cx.is_suspect(id) {
                    let fault = fault!(
                        "undefined-id",
                        "`{}` uses {}, which nothing defines",
                        opcode_name(user.opcode()),
                        cx.name(id)
                    );
                    match may_refer_forwards(user, id) {
                        true => dangling.push((user, fault.section("Validation"))),
                        false => {
                            cx.report_apart(Some(user), fault.operand(id).section("Validation"))
                        }
                    }
                }
                return cx.distrust_id(id);
            };
            let is_earlier = definition.index() < user.index();
            let is_usual = match is_type {
                true => {
                    definition.opcode() != O::TypeFunction
                        && cx.model.type_named(id).ordinal().is_some()
                }
                false => {
                    definition.result_type().is_some()
                        && !matches!(
                            definition.opcode(),
                            O::Function | O::ExtInst | O::ExtInstWithForwardRefsKHR
                        )
                }
            };
            if is_usual && is_earlier || is_always_allowed(user, id, definition) {
                return;
            }
            let is_announced = || {
                announced
                    .binary_search_by_key(&id, |it| it.0)
                    .is_ok_and(|it| announced[it].1 < user.index())
            };
            let c = Check::new(cx, user);
            let outcome = match is_earlier {
                true => check_kind(c, id, definition, is_type),
                false
                    if !is_type
                        && (may_refer_forwards(user, id)
                            || user.opcode().declares_type() && is_announced()) =>
                {
                    check_user(c, id, definition)
                }
                false => Err(fault!(
                    "used-before-definition",
                    "{c} uses {} before its definition",
                    cx.name(id)
                )
                .fix("move the definition above its first use")),
            };
            if let Err(fault) = outcome.map_err(|it| it.operand(id).section("Validation")) {
                cx.report(user, fault);
                if !is_earlier {
                    cx.distrust_id(id);
                }
            }
        });
    }
    dangling
}

/// The commonest uses of what is no value, which need no closer look.
fn is_always_allowed(user: Instruction<'_>, id: Id, definition: Instruction<'_>) -> bool {
    match (user.opcode(), definition.opcode()) {
        (O::Name, _) | (O::Branch | O::SelectionMerge | O::LoopMerge, O::Label) => true,
        (O::Line, O::String) => definition.index() < user.index(),
        (O::BranchConditional, O::Label) => user
            .as_branch_conditional()
            .is_some_and(|it| id != it.condition),
        _ => false,
    }
}

/// Specification 2.4, and the extensions that add to its list.
fn may_refer_forwards(user: Instruction<'_>, id: Id) -> bool {
    match user.op() {
        Op::BranchConditional(it) => id != it.condition,
        Op::Switch(it) => id != it.selector,
        Op::FunctionCall(it) => id == it.function,
        Op::GroupDecorate(it) => id != it.decoration_group,
        Op::GroupMemberDecorate(it) => id != it.decoration_group,
        Op::CooperativeMatrixPerElementOpEXT(it) => id == it.func,
        Op::CooperativeMatrixReduceEXT(it) => id == it.combine_func,
        Op::ExtInst(it) => id != it.set && is_forward_in_debug_info(user, id, it.operands),
        Op::ExtInstWithForwardRefsKHR(it) => id != it.set,
        Op::Branch(_)
        | Op::SelectionMerge(_)
        | Op::LoopMerge(_)
        | Op::Phi(_)
        | Op::Name(_)
        | Op::MemberName(_)
        | Op::TypeForwardPointer(_) => true,
        Op::CooperativeMatrixLoadTensorNV(_)
        | Op::ConstantFunctionPointerINTEL(_)
        | Op::GraphEntryPointARM(_) => true,
        Op::ConditionalEntryPointINTEL(_)
        | Op::ConditionalCapabilityINTEL(_)
        | Op::ConditionalExtensionINTEL(_) => true,
        Op::EntryPoint(_) | Op::ExecutionMode(_) | Op::ExecutionModeId(_) => true,
        _ => {
            is_annotation(user.opcode())
                || user.id_operand(spvlens_grammar::OperandName::Invoke) == Some(id)
        }
    }
}

/// In the older debug sets a function and the members of a composite may come later.
fn is_forward_in_debug_info(
    user: Instruction<'_>,
    id: Id,
    operands: spvlens_module::List<'_, Id>,
) -> bool {
    let Some(entry) = user
        .extended()
        .filter(|_| user.is_debug_info() && !user.is_non_semantic())
    else {
        return false;
    };
    let position = operands.iter().position(|it| it == id);
    match entry.name() {
        "DebugFunction" => operands.get(9) == Some(id),
        "DebugTypeComposite" => position.is_some() && operands.iter().skip(8).any(|it| it == id),
        _ => false,
    }
}

fn is_annotation(opcode: Opcode) -> bool {
    opcode.class() == Some(InstructionClass::Annotation)
}

/// Whether it only says something about its operands, which may then be anything.
pub(crate) fn only_describes(user: Instruction<'_>) -> bool {
    user.opcode().class() == Some(InstructionClass::Debug)
        || is_annotation(user.opcode())
        || user.is_debug_info()
        || user.is_non_semantic()
}

/// Whether it has an operand that is a type, apart from that of its result.
fn takes_type(user: Instruction<'_>) -> bool {
    let opcode = user
        .as_spec_constant_op()
        .map_or(user.opcode(), |it| it.operation.opcode);
    opcode.declares_type()
        || matches!(
            opcode,
            O::Function
                | O::CooperativeMatrixLengthKHR
                | O::CooperativeMatrixLengthNV
                | O::ConstantSizeOfEXT
                | O::AbortKHR
                | O::AsmINTEL
        )
        || opcode == O::SizeOf
        || opcode_name(opcode).starts_with("OpUntyped")
            && !matches!(opcode, O::UntypedPrefetchKHR | O::UntypedGroupAsyncCopyKHR)
}

fn check_kind(c: Check<'_>, id: Id, definition: Instruction<'_>, is_result_type: bool) -> Checked {
    let (user, is_type) = (c.instruction, definition.opcode().declares_type());
    if is_result_type {
        require!(
            is_type,
            fault!(
                "not-a-type",
                "the result type of {c} is {}, which is not a type",
                c.name(id)
            )
        );
    } else if is_type {
        require!(
            takes_type(user) || only_describes(user),
            fault!(
                "not-a-value",
                "{} is a type; it must be a value",
                c.operand_name(id, "")
            )
        );
    } else if definition.result_type().is_none() {
        let takes_other = matches!(
            c.opcode,
            O::Branch
                | O::BranchConditional
                | O::Switch
                | O::Phi
                | O::SelectionMerge
                | O::LoopMerge
                | O::ExtInst
                | O::ExtInstWithForwardRefsKHR
        ) || matches!(
            definition.opcode(),
            O::AliasDomainDeclINTEL | O::AliasScopeDeclINTEL | O::AliasScopeListDeclINTEL
        );
        require!(
            takes_other || takes_type(user) || only_describes(user),
            fault!(
                "not-a-value",
                "{} comes from `{}`, which does not produce a value",
                c.operand_name(id, ""),
                opcode_name(definition.opcode())
            )
        );
    } else if definition.is_non_semantic() {
        require!(
            user.is_non_semantic(),
            fault!(
                "non-semantic-operand",
                "{c} uses {}, which is non-semantic and may be stripped from the module",
                c.name(id)
            )
        );
    }
    check_user(c, id, definition)
}

/// Few instructions may use a function, its type or a group of decorations.
fn check_user(c: Check<'_>, id: Id, definition: Instruction<'_>) -> Checked {
    let user = c.instruction;
    let (what, is_allowed) = match definition.opcode() {
        O::TypeFunction => {
            let is_pointed_to =
                c.opcode == O::TypePointer && c.has(Capability::FunctionPointersINTEL);
            (
                "a function's type",
                is_pointed_to
                    || matches!(c.opcode, O::Function | O::AsmINTEL)
                    || only_describes(user),
            )
        }
        O::Function => {
            let takes_function = matches!(
                c.opcode,
                O::FunctionCall
                    | O::EntryPoint
                    | O::ConditionalEntryPointINTEL
                    | O::ExecutionMode
                    | O::ExecutionModeId
                    | O::Name
                    | O::Decorate
                    | O::DecorateId
                    | O::GroupDecorate
            ) || matches!(
                c.opcode,
                O::CooperativeMatrixPerElementOpEXT
                    | O::CooperativeMatrixReduceEXT
                    | O::CooperativeMatrixLoadTensorNV
                    | O::ConstantFunctionPointerINTEL
            );
            (
                "a function",
                takes_function
                    || user.is_debug_info()
                    || user.is_non_semantic()
                    || user
                        .id_operand(spvlens_grammar::OperandName::Invoke)
                        .is_some(),
            )
        }
        O::DecorationGroup => (
            "a group of decorations",
            matches!(
                c.opcode,
                O::Name | O::Decorate | O::DecorateId | O::GroupDecorate | O::GroupMemberDecorate
            ) || user.is_non_semantic(),
        ),
        _ => return Ok(()),
    };
    require!(
        is_allowed,
        fault!(
            "unusable-id",
            "{} is {what}, which {c} cannot use",
            c.name(id)
        )
    );
    Ok(())
}
