//! Built-in functions that are several operations, by the formulas of GLSL 4.60, chapter 8,
//! evaluated from left to right.

use spvlens_fold::{Loss, Operation as Op, Scalar, Type, Value};

use crate::machine::{Machine, constant, spread};

pub(super) const FORMULA: &str = "what its formula gives";

/// The product with an irrational `factor`, which has to be rounded first.
pub(super) fn scale(m: &Machine, x: Value, factor: f64) -> Value {
    m.lose(x.components().any(Scalar::to_bool).then_some(Loss::Rounded));
    m.mul(constant(factor, x), x)
}

pub(super) fn round(m: &Machine, x: &[Value], _: Type) -> Value {
    let is_tie = |it: Scalar| it.to_real().abs() % 1.0 == 0.5;
    m.undefined_if(
        x[0].components().any(is_tie).into(),
        "which way `round` rounds a tie",
        "the even neighbour",
    );
    m.apply(Op::RoundEven, x)
}

pub(super) fn clamp(m: &Machine, x: &[Value], _: Type) -> Value {
    m.undefined_if(
        m.compare(Op::Greater, x[1], x[2]),
        "`clamp` with its minimum above its maximum",
        FORMULA,
    );
    m.apply(Op::Min, &[m.apply(Op::Max, &[x[0], x[1]]), x[2]])
}

pub(super) fn step(m: &Machine, x: &[Value], result: Type) -> Value {
    m.convert(
        m.apply(Op::LogicNot, &[m.compare(Op::Less, x[1], x[0])]),
        result.scalar(),
    )
}

pub(super) fn smoothstep(m: &Machine, x: &[Value], result: Type) -> Value {
    let [zero, one, two, three] = [0.0, 1.0, 2.0, 3.0].map(|number| constant(number, x[2]));
    m.undefined_if(
        m.compare(Op::Gequal, x[0], x[1]),
        "`smoothstep` whose first edge is not below its second",
        FORMULA,
    );
    let t = clamp(
        m,
        &[m.div(m.sub(x[2], x[0]), m.sub(x[1], x[0])), zero, one],
        result,
    );
    m.mul(m.mul(t, t), m.sub(three, m.mul(two, t)))
}

pub(super) fn is_infinite(m: &Machine, x: &[Value], _: Type) -> Value {
    m.compare(
        Op::Equal,
        m.apply(Op::Abs, x),
        constant(f64::INFINITY, x[0]),
    )
}

pub(super) fn length(m: &Machine, vector: Value) -> Value {
    m.apply(Op::Sqrt, &[m.dot(vector, vector)])
}

pub(super) fn fwidth(m: &Machine, x: &[Value], derivatives: [Op; 2]) -> Value {
    let [along_x, along_y] = derivatives.map(|it| m.apply(Op::Abs, &[m.apply(it, x)]));
    m.add(along_x, along_y)
}

pub(super) fn normalize(m: &Machine, x: &[Value], _: Type) -> Value {
    let length = length(m, x[0]);
    let is_zero = m.compare(Op::Equal, length, constant(0.0, length));
    m.undefined_if(
        is_zero,
        "the direction of a vector whose squared length is zero, or rounds to it",
        FORMULA,
    );
    m.div(x[0], length)
}

pub(super) fn cross(m: &Machine, x: &[Value], result: Type) -> Value {
    let turned = |vector: Value, by| Value::from_fn(result, |index| vector.component(index + by));
    m.sub(
        m.mul(turned(x[0], 1), turned(x[1], 2)),
        m.mul(turned(x[1], 1), turned(x[0], 2)),
    )
}

fn is_negative(scalar: Value) -> bool {
    scalar.component(0).to_real() < 0.0
}

pub(super) fn faceforward(m: &Machine, x: &[Value], _: Type) -> Value {
    if is_negative(m.dot(x[2], x[1])) {
        x[0]
    } else {
        m.neg(x[0])
    }
}

pub(super) fn reflect(m: &Machine, x: &[Value], _: Type) -> Value {
    let (incident, normal) = (x[0], x[1]);
    m.sub(
        incident,
        m.mul(
            m.mul(constant(2.0, normal), m.dot(normal, incident)),
            normal,
        ),
    )
}

pub(super) fn refract(m: &Machine, x: &[Value], _: Type) -> Value {
    let (incident, normal, eta) = (x[0], x[1], x[2]);
    let (one, cosine) = (constant(1.0, eta), m.dot(normal, incident));
    let k = m.sub(
        one,
        m.mul(m.mul(eta, eta), m.sub(one, m.mul(cosine, cosine))),
    );
    if is_negative(k) {
        return spread(constant(0.0, eta), incident);
    }
    let along_normal = m.add(m.mul(eta, cosine), m.apply(Op::Sqrt, &[k]));
    m.sub(m.mul(eta, incident), m.mul(along_normal, normal))
}

/// A bit-field operation, whose offset and count come last and are scalars in GLSL.
pub(super) fn bit_field(m: &Machine, operation: Op, x: &[Value]) -> Value {
    let operands: Vec<_> = x.iter().map(|&operand| spread(operand, x[0])).collect();
    m.apply(operation, &operands)
}
