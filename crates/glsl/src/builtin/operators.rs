//! The operators of GLSL 4.60, section 5.9.

use spvlens_fold::signature::{GEN, MATRIX, SCALAR, Signature, VECTOR, fixed};
use spvlens_fold::{Operation as Op, ScalarType};

use super::{BOOL, Builtin, INTEGERS, NUMBERS, REALS, formula, same, typed};

const NUMERIC: &[Signature] = &[
    Signature::new(NUMBERS, GEN, &[GEN]),
    Signature::new(REALS, MATRIX, &[MATRIX]),
];
const RELATIONAL: &[Signature] = &[Signature::new(
    NUMBERS,
    fixed(ScalarType::Bool, 1),
    &[SCALAR; 2],
)];
const LOGICAL: &[Signature] = &[Signature::new(BOOL, SCALAR, &[SCALAR; 2])];
const REMAINDER: &[Signature] = &[
    Signature::new(INTEGERS, GEN, &[GEN; 2]),
    Signature::new(INTEGERS, VECTOR, &[VECTOR, SCALAR]),
    Signature::new(INTEGERS, VECTOR, &[SCALAR, VECTOR]),
];

pub(crate) static UNARY_OPERATORS: &[Builtin] = &[
    formula("+", NUMERIC, |_, x, _| x[0]),
    same("-", Op::Neg),
    same("~", Op::BitNot),
    typed(
        "!",
        &[Signature::new(BOOL, SCALAR, &[SCALAR])],
        Op::LogicNot,
    ),
];

pub(crate) static BINARY_OPERATORS: &[Builtin] = &[
    same("*", Op::Mul),
    same("/", Op::Div),
    typed("%", REMAINDER, Op::Mod),
    same("+", Op::Add),
    same("-", Op::Sub),
    same("<<", Op::Lshift),
    same(">>", Op::Rshift),
    typed("<", RELATIONAL, Op::Less),
    typed(">", RELATIONAL, Op::Greater),
    typed("<=", RELATIONAL, Op::Lequal),
    typed(">=", RELATIONAL, Op::Gequal),
    same("==", Op::AllEqual),
    same("!=", Op::AnyNequal),
    same("&", Op::BitAnd),
    same("^", Op::BitXor),
    same("|", Op::BitOr),
    typed("&&", LOGICAL, Op::LogicAnd),
    typed("^^", LOGICAL, Op::LogicXor),
    typed("||", LOGICAL, Op::LogicOr),
];
