//! What only a call shows: the enumerants that it passes, and the operands that those bring.

use std::collections::BTreeSet;

use spvlens_diagnostic::Diagnostic;
use spvlens_grammar::Entry;

use super::{numbers, operands};
use crate::report::Report;
use crate::{Operand, Qualifier, usage};

pub(super) fn check(qualifier: &Qualifier, entry: Entry, report: &mut Report) {
    let mut reported = BTreeSet::new();
    for call in &qualifier.calls {
        let passed = qualifier.operands_of(call);
        numbers::check_operands(&passed, report);
        if call.is_followed && usage::is_terminator(entry) {
            let message = format!(
                "`{}` ends its block, but glslang emits more instructions after it unless the call is the last statement of a function",
                entry.name()
            );
            report.push(Diagnostic::warning("after-terminator", message, call.span));
        }
        if !qualifier.operands.is_open_ended {
            continue;
        }
        if let Some(mut error) = operands::count(&passed, entry, call.span) {
            error.message.insert_str(0, "with these arguments, ");
            error.location = call.span.into();
            report.push(error);
        }
        for (index, (parameter, argument)) in qualifier
            .operands
            .given
            .iter()
            .zip(&passed.given)
            .enumerate()
        {
            let placed = Operand {
                role: argument.role.filter(|_| parameter.role.is_none()),
                ..parameter.clone()
            };
            if let Some(fault) =
                operands::encoding(&placed, entry).filter(|_| reported.insert(index))
            {
                report.push(fault);
            }
        }
    }
}
