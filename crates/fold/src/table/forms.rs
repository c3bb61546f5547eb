//! The shapes of signature that rows of the table share.

use crate::ScalarType::{self, Bool, Double, Float, Int, Int64, Uint, Uint64};
use crate::signature::{
    Element, GEN, MATRIX, SCALAR, Scalars, Shape, Signature, Slot, VECTOR, fixed, gen_of,
};

pub(super) const BOOL: Scalars = Scalars::of(&[Bool]);
pub(super) const UINT: Scalars = Scalars::of(&[Uint]);
pub(super) const FLOAT: Scalars = Scalars::of(&[Float]);
pub(super) const INTEGERS: Scalars = Scalars::of(&[Int, Uint]);
pub(super) const WIDE_INTEGERS: Scalars = Scalars::of(&[Int, Uint, Int64, Uint64]);
pub(super) const REALS: Scalars = Scalars::of(&[Float, Double]);
pub(super) const SIGNED: Scalars = Scalars::of(&[Int, Float, Double]);
pub(super) const NUMBERS: Scalars = Scalars::of(&[Int, Uint, Float, Double]);
pub(super) const ANY: Scalars = Scalars::of(&[Bool, Int, Uint, Float, Double]);

pub(super) const ONE_BOOL: Slot = fixed(Bool, 1);
pub(super) const ONE_INT: Slot = fixed(Int, 1);
pub(super) const ONE_UINT: Slot = fixed(Uint, 1);

pub(super) const fn opaque(name: &'static str) -> Slot {
    Slot(Element::Opaque(name), Shape::Fixed(1))
}

pub(super) const fn unary(scalars: Scalars) -> [Signature; 1] {
    [Signature::new(scalars, GEN, &[GEN])]
}

pub(super) const fn binary(scalars: Scalars) -> [Signature; 1] {
    [Signature::new(scalars, GEN, &[GEN, GEN])]
}

/// Two operands, either of which may be a scalar.
pub(super) const fn broadcast(scalars: Scalars) -> [Signature; 3] {
    [
        Signature::new(scalars, GEN, &[GEN, GEN]),
        Signature::new(scalars, VECTOR, &[VECTOR, SCALAR]),
        Signature::new(scalars, VECTOR, &[SCALAR, VECTOR]),
    ]
}

pub(super) const fn compare(scalars: Scalars) -> [Signature; 1] {
    [Signature::new(scalars, gen_of(Bool), &[GEN, GEN])]
}

/// From components of exactly the type `from` to as many of type `to`.
pub(super) const fn cast(from: ScalarType, to: ScalarType) -> Signature {
    const OPERANDS: &[[Slot; 1]] = &{
        let mut operands = [[GEN]; ScalarType::ALL.len()];
        let mut index = 0;
        while index < operands.len() {
            operands[index] = [gen_of(ScalarType::ALL[index])];
            index += 1;
        }
        operands
    };
    Signature::plain(gen_of(to), &OPERANDS[from as usize])
}

/// One operand, and a result of its shape with components of type `result`.
pub(super) const fn unary_to(result: ScalarType, scalars: Scalars) -> [Signature; 1] {
    [Signature::new(scalars, gen_of(result), &[GEN])]
}

pub(super) const DISTANCE: [Signature; 2] = [
    Signature::new(INTEGERS, gen_of(Uint), &[GEN, GEN]),
    Signature::new(Scalars::of(&[Int64, Uint64]), gen_of(Uint64), &[GEN, GEN]),
];

const PRODUCT: Slot = Slot(Element::Generic, Shape::Product);
const ANY_VECTOR: Slot = Slot(Element::Generic, Shape::AnyVector);
const ANY_MATRIX: Slot = Slot(Element::Generic, Shape::AnyMatrix);

pub(super) const NEGATION: [Signature; 2] = [
    Signature::new(NUMBERS, GEN, &[GEN]),
    Signature::new(REALS, MATRIX, &[MATRIX]),
];

pub(super) const ARITHMETIC: [Signature; 6] = {
    let [both, right, left] = broadcast(NUMBERS);
    [
        both,
        right,
        left,
        Signature::new(REALS, MATRIX, &[MATRIX, SCALAR]),
        Signature::new(REALS, MATRIX, &[SCALAR, MATRIX]),
        Signature::new(REALS, MATRIX, &[MATRIX, MATRIX]),
    ]
};

pub(super) const MULTIPLICATION: [Signature; 8] = {
    let [both, right, left, matrix_right, matrix_left, _] = ARITHMETIC;
    [
        both,
        right,
        left,
        matrix_right,
        matrix_left,
        Signature::new(REALS, PRODUCT, &[ANY_MATRIX, ANY_MATRIX]),
        Signature::new(REALS, PRODUCT, &[ANY_MATRIX, ANY_VECTOR]),
        Signature::new(REALS, PRODUCT, &[ANY_VECTOR, ANY_MATRIX]),
    ]
};

pub(super) const SHIFT: [Signature; 2] = [
    Signature::new(INTEGERS, GEN, &[GEN, Slot(Element::Integer, Shape::Gen)]),
    Signature::new(
        INTEGERS,
        VECTOR,
        &[VECTOR, Slot(Element::Integer, Shape::Fixed(1))],
    ),
];

pub(super) const EQUALITY: [Signature; 2] = [
    Signature::new(ANY, ONE_BOOL, &[GEN, GEN]),
    Signature::new(REALS, ONE_BOOL, &[MATRIX, MATRIX]),
];

pub(super) const BLEND: [Signature; 2] = [
    Signature::new(REALS, GEN, &[GEN, GEN, GEN]),
    Signature::new(REALS, VECTOR, &[VECTOR, VECTOR, SCALAR]),
];

pub(super) const VECTORS: [Signature; 3] = [
    Signature::new(ANY, Slot(Element::Generic, Shape::Fixed(2)), &[SCALAR; 2]),
    Signature::new(ANY, Slot(Element::Generic, Shape::Fixed(3)), &[SCALAR; 3]),
    Signature::new(ANY, Slot(Element::Generic, Shape::Fixed(4)), &[SCALAR; 4]),
];
