//! The built-in functions that can be constant: those of GLSL 4.60, chapter 8, and the bit casts
//! and packing functions of GL_EXT_shader_explicit_arithmetic_types.

use std::f64::consts::PI;

use spvlens_fold::ScalarType::{self, *};
use spvlens_fold::signature::{
    Element, GEN, MATRIX, SCALAR, Scalars, Shape, Signature, Slot, VECTOR, fixed, gen_of,
};
use spvlens_fold::{Operation as Op, Scalar};

use super::{BOOL, Builtin, NUMBERS, REALS, formula, formulas, matrix, same, typed};

/// Built-in functions that are never constant, and what to write instead.
pub(crate) const WITH_OUT_PARAMETERS: &[(&str, &str)] = &[
    ("modf", "`trunc(x)` and `x - trunc(x)`"),
    ("frexp", "`ir::frexp_sig` and `ir::frexp_exp`"),
    ("uaddCarry", "`+` and `ir::carry`"),
    ("usubBorrow", "`-` and `ir::borrow`"),
    ("umulExtended", "`*` and `ir::imul_high`"),
    ("imulExtended", "`*` and `ir::imul_high`"),
];

/// Transcendental functions and derivatives have no `double` overloads.
const SINGLE: Scalars = Scalars::of(&[Float16, Float]);
const WORDS: Scalars = Scalars::of(&[Int, Uint]);
const UP_TO_WORDS: Scalars = Scalars::of(&[Int8, Uint8, Int16, Uint16, Int, Uint]);
const ANY: Scalars = Scalars::of(&[Bool, Int, Uint, Float]).any_width();

const fn generic(shape: Shape) -> Slot {
    Slot(Element::Generic, shape)
}

const ONE_INT: Slot = fixed(Int, 1);
const BVEC: Slot = Slot(Element::Is(Bool), Shape::Vector);
const VEC3: Slot = generic(Shape::Fixed(3));
const SQUARE: Slot = generic(Shape::Square);

const SINGLE_1: &[Signature] = &[Signature::new(SINGLE, GEN, &[GEN])];
const SINGLE_2: &[Signature] = &[Signature::new(SINGLE, GEN, &[GEN; 2])];
const REAL_1: &[Signature] = &[Signature::new(REALS, GEN, &[GEN])];
const REAL_2: Signature = Signature::new(REALS, GEN, &[GEN; 2]);
const REAL_3: Signature = Signature::new(REALS, GEN, &[GEN; 3]);
const REAL_TEST: &[Signature] = &[Signature::new(REALS, gen_of(Bool), &[GEN])];
const EXTREME: &[Signature] = &[
    Signature::new(NUMBERS, GEN, &[GEN; 2]),
    Signature::new(NUMBERS, VECTOR, &[VECTOR, SCALAR]),
];
const CLAMP: &[Signature] = &[
    Signature::new(NUMBERS, GEN, &[GEN; 3]),
    Signature::new(NUMBERS, VECTOR, &[VECTOR, SCALAR, SCALAR]),
];
const ORDERING: &[Signature] = &[Signature::new(NUMBERS, BVEC, &[VECTOR; 2])];
const EQUALITY: &[Signature] = &[Signature::new(ANY, BVEC, &[VECTOR; 2])];
const REDUCTION: &[Signature] = &[Signature::new(BOOL, SCALAR, &[VECTOR])];
/// As in glslang, a count or an index of bits is signed and as wide as the operand.
const BIT_INDEX: &[Signature] = &[
    Signature::new(Scalars::of(&[Int8, Uint8]), gen_of(Int8), &[GEN]),
    Signature::new(Scalars::of(&[Int16, Uint16]), gen_of(Int16), &[GEN]),
    Signature::new(Scalars::of(&[Int, Uint]), gen_of(Int), &[GEN]),
    Signature::new(Scalars::of(&[Int64, Uint64]), gen_of(Int64), &[GEN]),
];

const fn only(scalar: ScalarType) -> Scalars {
    Scalars::of(&[scalar])
}

/// Each component of type `from`, read as `to`.
const fn cast(from: ScalarType, to: ScalarType) -> [Signature; 1] {
    [Signature::new(only(from), gen_of(to), &[GEN])]
}

/// A vector of `from` that fills one `to`.
const fn pack(from: ScalarType, to: ScalarType) -> Signature {
    const PAIR: &[Slot] = &[generic(Shape::Fixed(2))];
    const QUAD: &[Slot] = &[generic(Shape::Fixed(4))];
    Signature::new(
        only(from),
        fixed(to, 1),
        if to.width() == 2 * from.width() {
            PAIR
        } else {
            QUAD
        },
    )
}

/// One `from` that fills a vector of `to`.
const fn unpack(from: ScalarType, to: ScalarType) -> Signature {
    Signature::new(
        only(from),
        fixed(to, (from.width() / to.width()) as u8),
        &[SCALAR],
    )
}

const fn bits(name: &'static str, signatures: &'static [Signature]) -> Builtin {
    formula(name, signatures, |m, x, result| m.bitcast(x[0], result))
}

#[rustfmt::skip]
pub(crate) static FUNCTIONS: &[Builtin] = &[
    // 8.1, angles and trigonometry
    formula("radians", SINGLE_1, |m, x, _| formulas::scale(m, x[0], PI / 180.0)),
    formula("degrees", SINGLE_1, |m, x, _| formulas::scale(m, x[0], 180.0 / PI)),
    typed("sin", SINGLE_1, Op::Sin),
    typed("cos", SINGLE_1, Op::Cos),
    typed("tan", SINGLE_1, Op::Tan),
    typed("asin", SINGLE_1, Op::Asin),
    typed("acos", SINGLE_1, Op::Acos),
    typed("atan", SINGLE_1, Op::Atan),
    typed("atan", SINGLE_2, Op::Atan2),
    typed("sinh", SINGLE_1, Op::Sinh),
    typed("cosh", SINGLE_1, Op::Cosh),
    typed("tanh", SINGLE_1, Op::Tanh),
    typed("asinh", SINGLE_1, Op::Asinh),
    typed("acosh", SINGLE_1, Op::Acosh),
    typed("atanh", SINGLE_1, Op::Atanh),

    // 8.2, exponentials
    typed("pow", SINGLE_2, Op::Pow),
    typed("exp", SINGLE_1, Op::Exp),
    typed("log", SINGLE_1, Op::Log),
    typed("exp2", SINGLE_1, Op::Exp2),
    typed("log2", SINGLE_1, Op::Log2),
    same("sqrt", Op::Sqrt),
    same("inversesqrt", Op::Rsq),

    // 8.3, common functions
    same("abs", Op::Abs),
    same("sign", Op::Sign),
    same("floor", Op::Floor),
    same("trunc", Op::Trunc),
    formula("round", REAL_1, formulas::round),
    same("roundEven", Op::RoundEven),
    same("ceil", Op::Ceil),
    same("fract", Op::Fract),
    typed("mod", &[REAL_2, Signature::new(REALS, VECTOR, &[VECTOR, SCALAR])], Op::Mod),
    typed("min", EXTREME, Op::Min),
    typed("max", EXTREME, Op::Max),
    formula("clamp", CLAMP, formulas::clamp),
    same("mix", Op::Lrp),
    formula("mix", &[Signature::new(ANY, GEN, &[GEN, GEN, gen_of(Bool)])],
        |m, x, _| m.apply(Op::Csel, &[x[2], x[1], x[0]])),
    formula("step", &[REAL_2, Signature::new(REALS, VECTOR, &[SCALAR, VECTOR])], formulas::step),
    formula("smoothstep", &[REAL_3, Signature::new(REALS, VECTOR, &[SCALAR, SCALAR, VECTOR])],
        formulas::smoothstep),
    formula("isnan", REAL_TEST, |m, x, _| m.compare(Op::Nequal, x[0], x[0])),
    formula("isinf", REAL_TEST, formulas::is_infinite),
    same("floatBitsToInt", Op::BitcastF2i),
    same("floatBitsToUint", Op::BitcastF2u),
    same("intBitsToFloat", Op::BitcastI2f),
    same("uintBitsToFloat", Op::BitcastU2f),
    same("fma", Op::Fma),
    same("ldexp", Op::Ldexp),

    // 8.4, packing
    same("packUnorm2x16", Op::PackUnorm2x16),
    same("packSnorm2x16", Op::PackSnorm2x16),
    same("packUnorm4x8", Op::PackUnorm4x8),
    same("packSnorm4x8", Op::PackSnorm4x8),
    same("unpackUnorm2x16", Op::UnpackUnorm2x16),
    same("unpackSnorm2x16", Op::UnpackSnorm2x16),
    same("unpackUnorm4x8", Op::UnpackUnorm4x8),
    same("unpackSnorm4x8", Op::UnpackSnorm4x8),
    same("packHalf2x16", Op::PackHalf2x16),
    same("unpackHalf2x16", Op::UnpackHalf2x16),
    same("packDouble2x32", Op::PackDouble2x32),
    same("unpackDouble2x32", Op::UnpackDouble2x32),

    // 8.5, geometry
    formula("length", &[Signature::new(REALS, SCALAR, &[GEN])], |m, x, _| formulas::length(m, x[0])),
    formula("distance", &[Signature::new(REALS, SCALAR, &[GEN; 2])],
        |m, x, _| formulas::length(m, m.sub(x[0], x[1]))),
    same("dot", Op::Dot),
    formula("cross", &[Signature::new(REALS, VEC3, &[VEC3; 2])], formulas::cross),
    formula("normalize", REAL_1, formulas::normalize),
    formula("faceforward", &[REAL_3], formulas::faceforward),
    formula("reflect", &[REAL_2], formulas::reflect),
    formula("refract", &[Signature::new(REALS, GEN, &[GEN, GEN, SCALAR])], formulas::refract),

    // 8.6, matrices
    formula("matrixCompMult", &[Signature::new(REALS, MATRIX, &[MATRIX; 2])], matrix::component_product),
    formula("outerProduct",
        &[Signature::new(REALS, generic(Shape::OuterProduct), &[generic(Shape::AnyVector); 2])],
        matrix::outer_product),
    formula("transpose", &[Signature::new(REALS, generic(Shape::Transposed), &[MATRIX])], matrix::transpose),
    formula("determinant", &[Signature::new(REALS, SCALAR, &[SQUARE])], |m, x, _| matrix::determinant(m, x[0])),
    formula("inverse", &[Signature::new(REALS, SQUARE, &[SQUARE])], matrix::inverse),

    // 8.7, vector relations
    typed("lessThan", ORDERING, Op::Less),
    typed("lessThanEqual", ORDERING, Op::Lequal),
    typed("greaterThan", ORDERING, Op::Greater),
    typed("greaterThanEqual", ORDERING, Op::Gequal),
    typed("equal", EQUALITY, Op::Equal),
    typed("notEqual", EQUALITY, Op::Nequal),
    formula("any", REDUCTION, |_, x, _| x[0].components().any(Scalar::to_bool).into()),
    formula("all", REDUCTION, |_, x, _| x[0].components().all(Scalar::to_bool).into()),
    typed("not", &[Signature::new(BOOL, VECTOR, &[VECTOR])], Op::LogicNot),

    // 8.8, integers
    formula("bitfieldExtract", &[Signature::new(WORDS, GEN, &[GEN, ONE_INT, ONE_INT])],
        |m, x, _| formulas::bit_field(m, Op::BitfieldExtract, x)),
    formula("bitfieldInsert", &[Signature::new(WORDS, GEN, &[GEN, GEN, ONE_INT, ONE_INT])],
        |m, x, _| formulas::bit_field(m, Op::BitfieldInsert, x)),
    typed("bitfieldReverse", &[Signature::new(UP_TO_WORDS, GEN, &[GEN])], Op::BitfieldReverse),
    formula("bitCount", BIT_INDEX, |m, x, ty| m.convert(m.apply(Op::BitCount, x), ty.scalar())),
    formula("findLSB", BIT_INDEX, |m, x, ty| m.convert(m.apply(Op::FindLsb, x), ty.scalar())),
    formula("findMSB", BIT_INDEX, |m, x, ty| m.convert(m.apply(Op::FindMsb, x), ty.scalar())),

    // 8.14.1, derivatives. Those of a constant are zero.
    typed("dFdx", SINGLE_1, Op::DFdx),
    typed("dFdxCoarse", SINGLE_1, Op::DFdxCoarse),
    typed("dFdxFine", SINGLE_1, Op::DFdxFine),
    typed("dFdy", SINGLE_1, Op::DFdy),
    typed("dFdyCoarse", SINGLE_1, Op::DFdyCoarse),
    typed("dFdyFine", SINGLE_1, Op::DFdyFine),
    formula("fwidth", SINGLE_1, |m, x, _| formulas::fwidth(m, x, [Op::DFdx, Op::DFdy])),
    formula("fwidthCoarse", SINGLE_1, |m, x, _| formulas::fwidth(m, x, [Op::DFdxCoarse, Op::DFdyCoarse])),
    formula("fwidthFine", SINGLE_1, |m, x, _| formulas::fwidth(m, x, [Op::DFdxFine, Op::DFdyFine])),

    // The sized types
    bits("doubleBitsToInt64", &cast(Double, Int64)),
    bits("doubleBitsToUint64", &cast(Double, Uint64)),
    bits("int64BitsToDouble", &cast(Int64, Double)),
    bits("uint64BitsToDouble", &cast(Uint64, Double)),
    bits("float16BitsToInt16", &cast(Float16, Int16)),
    bits("float16BitsToUint16", &cast(Float16, Uint16)),
    bits("int16BitsToFloat16", &cast(Int16, Float16)),
    bits("uint16BitsToFloat16", &cast(Uint16, Float16)),
    bits("halfBitsToInt16", &cast(Float16, Int16)),
    bits("halfBitsToUint16", &cast(Float16, Uint16)),
    bits("int16BitsToHalf", &cast(Int16, Float16)),
    bits("uint16BitsToHalf", &cast(Uint16, Float16)),
    bits("packInt2x32", &[pack(Int, Int64)]),
    bits("packUint2x32", &[pack(Uint, Uint64)]),
    bits("packInt2x16", &[pack(Int16, Int)]),
    bits("packUint2x16", &[pack(Uint16, Uint)]),
    bits("packInt4x16", &[pack(Int16, Int64)]),
    bits("packUint4x16", &[pack(Uint16, Uint64)]),
    bits("packFloat2x16", &[pack(Float16, Uint)]),
    bits("unpackInt2x32", &[unpack(Int64, Int)]),
    bits("unpackUint2x32", &[unpack(Uint64, Uint)]),
    bits("unpackInt2x16", &[unpack(Int, Int16)]),
    bits("unpackUint2x16", &[unpack(Uint, Uint16)]),
    bits("unpackInt4x16", &[unpack(Int64, Int16)]),
    bits("unpackUint4x16", &[unpack(Uint64, Uint16)]),
    bits("unpackFloat2x16", &[unpack(Uint, Float16)]),
    bits("pack16", &[pack(Int8, Int16), pack(Uint8, Uint16)]),
    bits("pack32", &[pack(Int8, Int), pack(Uint8, Uint), pack(Int16, Int), pack(Uint16, Uint)]),
    bits("pack64", &[pack(Int16, Int64), pack(Uint16, Uint64), pack(Int, Int64), pack(Uint, Uint64)]),
    bits("unpack8", &[unpack(Int16, Int8), unpack(Uint16, Uint8), unpack(Int, Int8), unpack(Uint, Uint8)]),
    bits("unpack16", &[unpack(Int, Int16), unpack(Uint, Uint16), unpack(Int64, Int16), unpack(Uint64, Uint16)]),
    bits("unpack32", &[unpack(Int64, Int), unpack(Uint64, Uint)]),
];
