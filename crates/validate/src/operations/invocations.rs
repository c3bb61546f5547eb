//! What only some stages can do: derivatives, primitives, ending an invocation, interlocks and clocks.

use spvlens_grammar::enumerants::{ExecutionMode, Scope};

use crate::prelude::*;
use ExecutionModel as E;

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::DPdx(it)
        | Op::DPdy(it)
        | Op::Fwidth(it)
        | Op::DPdxFine(it)
        | Op::DPdyFine(it)
        | Op::FwidthFine(it)
        | Op::DPdxCoarse(it)
        | Op::DPdyCoarse(it)
        | Op::FwidthCoarse(it) => {
            let has_halves =
                c.has_extension(spvlens_grammar::Extension::SPV_AMD_gpu_shader_half_float);
            expect!(c, it, result: if has_halves { FLOAT32.or_bits(16) } else { FLOAT32 }.or_vector(), p: c.same_as_result());
            c.needs_derivatives()?;
        }
        Op::EmitVertex(_) | Op::EndPrimitive(_) => c.only_in(&[E::Geometry], "")?,
        Op::EmitStreamVertex(it) | Op::EndStreamPrimitive(it) => {
            expect!(c, it, stream: INT);
            c.expect_constant(it.stream, "stream")?;
            c.only_in(&[E::Geometry], "")?;
        }
        Op::Kill(_) | Op::TerminateInvocation(_) | Op::DemoteToHelperInvocation(_) => {
            c.only_in(&[E::Fragment], "")?
        }
        Op::IsHelperInvocationEXT(it) => {
            expect!(c, it, result: BOOL);
            c.only_in(&[E::Fragment], "")?;
        }
        Op::BeginInvocationInterlockEXT(_) | Op::EndInvocationInterlockEXT(_) => {
            c.only_in(&[E::Fragment], "")?;
            let lacking = c.function().and_then(|it| {
                c.entry_point_reaching(it, "without interlock", &|it| {
                    !ExecutionMode::INTERLOCKS
                        .iter()
                        .any(|&mode| it.has_mode(mode))
                })
            });
            if let Some(index) = lacking {
                return Err(fault!(
                    "no-interlock-mode",
                    "{c} is used, but the entry point has none of the interlock modes"
                )
                .related(index, "the entry point"));
            }
        }
        Op::ReadClockKHR(it) => clock(c, it.scope)?,
        Op::AbortKHR(it) => {
            let (declared, found) = (
                c.any_type(it.message_type, "message_type")?,
                c.type_of(it.message),
            );
            require!(
                declared == found || c.match_logically(declared, found),
                c.wrong_operand(
                    it.message,
                    "message",
                    declared.as_type_of("the Message Type")
                )
            );
        }
        _ => {}
    }
    Ok(())
}

fn clock(c: Check<'_>, id: Id) -> Checked {
    if let Some(scope) = c.scope(id)? {
        let scopes: &[Scope] = match c.options.environment.api {
            crate::Api::Vulkan => &[Scope::Subgroup, Scope::Device],
            crate::Api::OpenCl => &[Scope::Subgroup, Scope::Workgroup, Scope::Device],
            _ => &[scope],
        };
        require!(
            scopes.contains(&scope),
            fault!(
                "clock-scope",
                "{c} reads a clock at `{scope}` scope; the scope must be {}",
                any_of(scopes)
            )
            .operand(id)
            .vuid("OpReadClockKHR-04652")
        );
    }
    require!(
        c.result.is(UINT.bits(64)) || c.result.is(UINT32.components(2)),
        c.wrong_result("`uint64_t` or `uvec2`")
    );
    Ok(())
}
