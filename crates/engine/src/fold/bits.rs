//! A constant's components, with their bits laid out.

use spvlens_fold::{FloatLayout, Scalar};
use spvlens_glsl::{Constant, DataType};
use spvlens_protocol::fold::{BitField, Component, FieldKind};

pub(super) fn components(constant: &Constant, most: usize) -> Vec<Component> {
    let component = |(index, scalar): (usize, Scalar)| {
        let fields = match scalar.ty().float_layout() {
            Some(layout) => float_fields(scalar, layout),
            None => byte_fields(scalar),
        };
        Component {
            selector: selector(&constant.ty(), index),
            value: scalar.to_string(),
            exact: scalar.exact_decimal(),
            fields,
        }
    };
    let first = constant.components().take(most);
    first.enumerate().map(component).collect()
}

fn selector(ty: &DataType, index: usize) -> String {
    let element = ty.element();
    let (mut outer, inner) = (
        index / element.component_count(),
        index % element.component_count(),
    );
    let mut selector = if element.is_matrix() {
        format!("[{}][{}]", inner / element.rows(), inner % element.rows())
    } else if element.is_vector() {
        format!(".{}", &"xyzw"[inner..=inner])
    } else {
        String::new()
    };
    for size in ty.sizes().iter().rev() {
        selector.insert_str(0, &format!("[{}]", outer % size));
        outer /= size;
    }
    selector
}

/// The captions multiply to the value: sign, power of two, significand.
fn float_fields(scalar: Scalar, layout: FloatLayout) -> Vec<BitField> {
    let (exponent_bits, fraction_bits) = (layout.exponent, layout.mantissa);
    let sign = scalar.bits() >> (exponent_bits + fraction_bits);
    let exponent = (scalar.bits() >> fraction_bits) & ((1 << exponent_bits) - 1);
    let fraction = scalar.bits() & ((1 << fraction_bits) - 1);

    let part = fraction as f64 / (1_u64 << fraction_bits) as f64;
    let power = exponent.max(1) as i32 - layout.bias();
    let (exponent_meaning, fraction_meaning) = match (exponent.count_ones(), fraction) {
        (0, 0) => ("zero".to_owned(), String::new()),
        (0, _) => (format!("2^{power}"), format!("× {part}, subnormal")),
        (ones, 0) if ones == exponent_bits => ("infinity".to_owned(), String::new()),
        (ones, _) if ones == exponent_bits => ("NaN".to_owned(), format!("payload {fraction:#x}")),
        _ => (format!("2^{power}"), format!("× {}", 1.0 + part)),
    };
    vec![
        field(
            FieldKind::Sign,
            sign,
            1,
            if sign == 0 { "+" } else { "−" }.to_owned(),
        ),
        field(
            FieldKind::Exponent,
            exponent,
            exponent_bits,
            exponent_meaning,
        ),
        field(
            FieldKind::Fraction,
            fraction,
            fraction_bits,
            fraction_meaning,
        ),
    ]
}

fn byte_fields(scalar: Scalar) -> Vec<BitField> {
    let width = scalar.ty().width();
    let byte = |index| {
        let byte = (scalar.bits() >> (index * 8)) & 0xff;
        let meaning = if width < 8 {
            String::new()
        } else {
            format!("{byte:02x}")
        };
        field(FieldKind::Digits, byte, width.min(8), meaning)
    };
    (0..width.div_ceil(8)).rev().map(byte).collect()
}

fn field(kind: FieldKind, bits: u64, width: u32, meaning: String) -> BitField {
    BitField {
        kind,
        binary: format!("{bits:0width$b}", width = width as usize),
        meaning,
    }
}
