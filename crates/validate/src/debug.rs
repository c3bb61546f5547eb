//! Names and source lines.

use crate::prelude::*;

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::MemberName(it) => c.expect_member(it.type_, it.member),
        Op::Line(it) => c
            .expect_definition(it.file, "file", &[Opcode::String])
            .map(drop),
        _ => Ok(()),
    }
}
