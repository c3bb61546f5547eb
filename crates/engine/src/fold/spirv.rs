//! A constant as SPIR-V. It is encoded as a module, so that the one disassembler prints it.

use std::collections::BTreeMap;

use spvlens_fold::{Scalar, ScalarKind, ScalarType, Type, Value};
use spvlens_glsl::Constant;
use spvlens_grammar::{Kind, Opcode};
use spvlens_module::Module;
use spvlens_protocol::Token;

use crate::inspect;

const MAGIC: u32 = 0x0723_0203;
const VERSION_1_0: u32 = 0x0001_0000;

/// The capability, the types and the constants that make `constant`, which comes last.
/// None if it has more than `most` components.
pub(super) fn declarations(constant: &Constant, most: usize) -> Option<Vec<Vec<Token>>> {
    let ty = constant.ty();
    if ty.component_count() > most {
        return None;
    }
    let mut encoder = Encoder::default();
    if let Some(name) = capability(ty.element().scalar()) {
        encoder.emit(
            Opcode::Capability,
            &[Kind::Capability.by_name(name)?.value()],
        );
    }
    let mut part_type = encoder.ty(ty.element());
    let mut parts = Vec::from_iter(constant.elements().iter().map(|it| encoder.value(it)));
    for &size in ty.sizes().iter().rev() {
        let length = encoder.scalar(Scalar::from(size as u32));
        part_type = encoder.declare(Opcode::TypeArray, None, &[part_type, length]);
        let array =
            |elements| encoder.declare(Opcode::ConstantComposite, Some(part_type), elements);
        parts = parts.chunks(size).map(array).collect();
    }
    let header = [MAGIC, VERSION_1_0, 0, encoder.ids.len() as u32 + 1, 0];
    let words = header.iter().chain(&encoder.words);
    let bytes = Vec::from_iter(words.flat_map(|word| word.to_le_bytes()));
    Some(inspect::lines(&Module::read(&bytes).ok()?))
}

fn capability(scalar: ScalarType) -> Option<&'static str> {
    Some(match (scalar.is_float(), scalar.width()) {
        (false, 8) => "Int8",
        (false, 16) => "Int16",
        (false, 64) => "Int64",
        (true, 16) => "Float16",
        (true, 64) => "Float64",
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
