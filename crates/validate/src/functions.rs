//! Functions, their parameters, calls and returns.

use spvlens_model::Function;

use crate::prelude::*;
use StorageClass as S;

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::Function(it) => {
            c.expect_type(
                it.function_type,
                "function_type",
                Opcode::TypeFunction.into(),
            )?;
            if let Op::TypeFunction(ty) = c.ty(it.function_type).op() {
                c.expect_result(
                    c.ty(ty.return_type)
                        .as_type_of("the result in its function type"),
                )?;
            }
        }
        Op::FunctionCall(it) => call(c, it)?,
        Op::Return(_) => {
            let Some((function, ty)) = returned(c) else {
                return Ok(());
            };
            require!(
                ty.opcode == Opcode::TypeVoid,
                fault!(
                    "missing-return-value",
                    "`OpReturn` gives no value, but the function returns {ty}"
                )
                .related(function.index(), "the function")
                .fix("use `OpReturnValue`")
            );
        }
        Op::ReturnValue(it) => {
            let Some((function, ty)) = returned(c) else {
                return Ok(());
            };
            require!(
                ty.opcode != Opcode::TypeVoid,
                fault!(
                    "unexpected-return-value",
                    "`OpReturnValue` gives a value, but the function returns `void`"
                )
                .related(function.index(), "the function")
                .fix("use `OpReturn`")
            );
            expect!(c, it, value: ty.as_type_of("the function's result"));
        }
        _ => {}
    }
    Ok(())
}

/// The `OpFunction` around the instruction and the type that it returns, unless that is in doubt.
fn returned(c: Check<'_>) -> Option<(Instruction<'_>, Ty<'_>)> {
    let function = c.function()?.instructions().next()?;
    (!c.is_faulty(function.index()) && !c.uses_suspect(function))
        .then_some((function, c.ty(function.result_type()?)))
}

fn call(c: Check<'_>, it: &op::FunctionCall<'_>) -> Checked {
    let callee = c.expect_definition(it.function, "function", &[Opcode::Function])?;
    let Some(Op::TypeFunction(ty)) = callee
        .as_function()
        .filter(|_| !c.uses_suspect(callee))
        .map(|it| c.ty(it.function_type).op())
    else {
        return Ok(());
    };
    c.expect_result(c.type_of(it.function).as_type_of("the function's result"))?;
    let (found, wanted) = (it.arguments.len(), ty.parameter_types.len());
    require!(
        found == wanted,
        fault!(
            "argument-count",
            "the number of arguments in the call is {found}; {} takes {wanted}",
            c.name(it.function)
        )
        .operand(it.function)
    );
    for (argument, parameter) in it.arguments.iter().zip(ty.parameter_types.iter()) {
        let (given, parameter) = (c.type_of(argument), c.ty(parameter));
        let stride = |ty: Ty<'_>| {
            c.model
                .decoration::<op::decoration::ArrayStride>(ty.id())
                .map(|it| it.array_stride)
        };
        let is_alike = || {
            c.options.before_hlsl_legalization
                && given
                    .pointee()
                    .zip(parameter.pointee())
                    .is_some_and(|(a, b)| c.match_logically(a, b))
                && stride(parameter).is_none_or(|it| Some(it) == stride(given))
        };
        if given != parameter && !is_alike() {
            return Err(c
                .wrong_operand(argument, "", parameter.as_type_of("the parameter"))
                .related(callee.index(), "the function"));
        }
        if let Some(class) = parameter
            .storage_class()
            .filter(|&it| c.restricts_pointers_into(it))
        {
            pointer_argument(c, argument, class)?;
        }
    }
    Ok(())
}

fn pointer_argument(c: Check<'_>, id: Id, class: S) -> Checked {
    use Opcode as O;
    if class == S::StorageBuffer {
        c.needs(
            Capability::VariablePointersStorageBuffer,
            "passes a pointer into `StorageBuffer`",
        )?;
    } else {
        c.expect_pointer(
            id,
            "",
            &[
                S::Function,
                S::Private,
                S::Workgroup,
                S::UniformConstant,
                S::AtomicCounter,
                S::StorageBuffer,
                S::TileImageEXT,
                S::TileAttachmentQCOM,
            ],
        )?;
    }
    require!(
        matches!(
            c.opcode_of(id),
            O::Variable | O::UntypedVariableKHR | O::FunctionParameter
        ) || class == S::UniformConstant
            || c.has_variable_pointers_into(class),
        fault!(
            "pointer-argument",
            "the argument {} points into a variable; it must be a whole variable or a parameter",
            c.name(id)
        )
        .operand(id)
        .fix("copy it to a variable, and pass that")
    );
    Ok(())
}

pub(crate) fn check_module(cx: &Context<'_>) {
    cx.model.functions().for_each(|it| parameters(cx, it));
}

fn parameters(cx: &Context<'_>, function: Function<'_>) {
    let Some(head) = function
        .instructions()
        .next()
        .filter(|&it| !cx.is_faulty(it.index()) && !cx.uses_suspect(it))
    else {
        return;
    };
    let Some(Op::TypeFunction(ty)) = head.as_function().map(|it| cx.ty(it.function_type).op())
    else {
        return;
    };
    let (found, wanted) = (function.parameters().count(), ty.parameter_types.len());
    let wrong_count = || {
        fault!(
            "parameter-count",
            "the function's number of parameters is {found}; its type has {wanted}"
        )
        .operand(ty.result)
    };
    if let Some(extra) = function.parameters().nth(wanted) {
        return cx.report(extra, wrong_count());
    }
    if found < wanted {
        cx.warn(head, wrong_count());
    }
    for (parameter, id) in function.parameters().zip(ty.parameter_types.iter()) {
        cx.check(parameter, |c| {
            c.expect_result(c.ty(id).as_type_of("the parameter in the function's type"))
        });
    }
}
