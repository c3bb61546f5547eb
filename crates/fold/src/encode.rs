//! A constant as a SPIR-V module.

use std::collections::BTreeMap;

use spvlens_grammar::enumerants::Capability;
use spvlens_grammar::{MAGIC, Opcode};

use crate::scalar::Scalar;
use crate::types::{ScalarKind, ScalarType, Type};
use crate::value::Value;

const VERSION_1_0: u32 = 0x0001_0000;

/// The words of a module that declares one constant, which comes last, after its capability, its
/// types and its constituents.
///
/// `sizes` are the constant's array dimensions, outermost first, and none if it is not an array. The
/// `elements` have one type, and their number is the product of the sizes. `None` if it is not.
pub fn encode_constant(elements: &[Value], sizes: &[usize]) -> Option<Vec<u32>> {
    let element = elements.first()?.ty();
    let count = sizes
        .iter()
        .try_fold(1, |count: usize, &size| count.checked_mul(size));
    if count != Some(elements.len()) {
        return None;
    }
    let mut encoder = Encoder::default();
    if let Some(capability) = capability(element.scalar()) {
        encoder.emit(Opcode::Capability, &[capability.0]);
    }
    let mut part_type = encoder.ty(element);
    let mut parts = Vec::from_iter(elements.iter().map(|it| encoder.value(it)));
    for &size in sizes.iter().rev() {
        let length = encoder.scalar(Scalar::from(size as u32));
        part_type = encoder.declare(Opcode::TypeArray, None, &[part_type, length]);
        let array =
            |elements| encoder.declare(Opcode::ConstantComposite, Some(part_type), elements);
        parts = parts.chunks(size).map(array).collect();
    }
    let header = [MAGIC, VERSION_1_0, 0, encoder.ids.len() as u32 + 1, 0];
    Some([&header[..], &encoder.words].concat())
}

fn capability(scalar: ScalarType) -> Option<Capability> {
    Some(match (scalar.is_float(), scalar.width()) {
        (false, 8) => Capability::Int8,
        (false, 16) => Capability::Int16,
        (false, 64) => Capability::Int64,
        (true, 16) => Capability::Float16,
        (true, 64) => Capability::Float64,
        _ => return None,
    })
}

#[derive(Default)]
struct Encoder {
    words: Vec<u32>,
    /// The result id of each instruction so far, by its other words.
    ids: BTreeMap<Vec<u32>, u32>,
}

impl Encoder {
    fn emit(&mut self, opcode: Opcode, operands: &[u32]) {
        self.words
            .push((operands.len() as u32 + 1) << 16 | u32::from(opcode.0));
        self.words.extend(operands);
    }

    /// The id of an instruction, which is added unless it is there.
    fn declare(&mut self, opcode: Opcode, ty: Option<u32>, operands: &[u32]) -> u32 {
        let fresh = self.ids.len() as u32 + 1;
        let key = [&[opcode.0.into()], ty.as_slice(), operands].concat();
        let id = *self.ids.entry(key).or_insert(fresh);
        if id == fresh {
            self.emit(opcode, &[ty.as_slice(), &[id], operands].concat());
        }
        id
    }

    fn ty(&mut self, ty: Type) -> u32 {
        let (scalar, width) = (ty.scalar(), ty.scalar().width());
        let (opcode, operands) = match scalar.kind() {
            _ if ty.is_matrix() => (
                Opcode::TypeMatrix,
                vec![self.ty(ty.column()), ty.columns() as u32],
            ),
            _ if ty.is_vector() => (
                Opcode::TypeVector,
                vec![self.ty(scalar.into()), ty.rows() as u32],
            ),
            ScalarKind::Bool => (Opcode::TypeBool, vec![]),
            ScalarKind::Float => (Opcode::TypeFloat, vec![width]),
            kind => (
                Opcode::TypeInt,
                vec![width, (kind == ScalarKind::Signed).into()],
            ),
        };
        self.declare(opcode, None, &operands)
    }

    fn value(&mut self, value: &Value) -> u32 {
        let ty = value.ty();
        let parts: Vec<_> = match value.as_scalar() {
            Some(scalar) => return self.scalar(scalar),
            None if ty.is_matrix() => (0..ty.columns())
                .map(|it| self.value(&value.column(it)))
                .collect(),
            None => value.components().map(|it| self.scalar(it)).collect(),
        };
        let ty = self.ty(ty);
        self.declare(Opcode::ConstantComposite, Some(ty), &parts)
    }

    fn scalar(&mut self, scalar: Scalar) -> u32 {
        let ty = Some(self.ty(scalar.ty().into()));
        // SPIR-V, section 2.2.1: a narrow signed integer fills its word with its sign.
        let bits = match scalar.ty().kind() {
            ScalarKind::Bool if scalar.to_bool() => {
                return self.declare(Opcode::ConstantTrue, ty, &[]);
            }
            ScalarKind::Bool => return self.declare(Opcode::ConstantFalse, ty, &[]),
            ScalarKind::Signed => scalar.to_integer() as u64,
            _ => scalar.bits(),
        };
        let words = [bits as u32, (bits >> 32) as u32];
        self.declare(
            Opcode::Constant,
            ty,
            &words[..scalar.ty().width().div_ceil(32) as usize],
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_declares_each_type_and_constant_once() {
        let words = encode_constant(&[Value::from(2_u32), Value::from(2_u32)], &[2]).unwrap();
        let expected = [
            &[MAGIC, VERSION_1_0, 0, 5, 0][..],
            &[4 << 16 | 21, 1, 32, 0],   // %1 = OpTypeInt 32 0
            &[4 << 16 | 43, 1, 2, 2],    // %2 = OpConstant %1 2
            &[4 << 16 | 28, 3, 1, 2],    // %3 = OpTypeArray %1 %2
            &[5 << 16 | 44, 3, 4, 2, 2], // %4 = OpConstantComposite %3 %2 %2
        ];
        assert_eq!(words, expected.concat());
    }

    #[test]
    fn a_double_takes_its_capability_and_two_words_with_the_low_one_first() {
        let words = encode_constant(&[Value::from(1.0_f64)], &[]).unwrap();
        assert_eq!(words[5..7], [2 << 16 | 17, 10]);
        assert!(words.ends_with(&[0, 0x3ff0_0000]));
    }

    #[test]
    fn elements_must_fill_the_array() {
        assert_eq!(encode_constant(&[Value::from(1)], &[0]), None);
        assert_eq!(encode_constant(&[], &[]), None);
    }
}
