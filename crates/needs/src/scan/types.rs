//! The widths of numbers and vectors, and the operations whose needs depend on those.

use spvlens_grammar::Extension;
use spvlens_grammar::enumerants::{FPEncoding, StorageClass};
use spvlens_model::{Count, NumberType, Type, TypeKind};
use spvlens_module::op::{self, Op};
use spvlens_module::{Id, Instruction};

use super::Scan;
use crate::rules::{FloatWidth, Level, Rule};

/// A set of these bits, for what a type contains. What a pointer points to does not count.
pub(super) type Contents = u8;
pub(super) const INT8: Contents = 1;
pub(super) const INT16: Contents = 2;
pub(super) const FLOAT16: Contents = 4;
pub(super) const BUFFER_POINTER: Contents = 8;
pub(super) const WORKGROUP_POINTER: Contents = 16;

impl Scan<'_> {
    pub(super) fn types(&mut self, instruction: Instruction<'_>, op: &Op<'_>) {
        let model = self.model;
        if model.is_global(self.current)
            && let Some(ty) = instruction.result_id().map(|id| model.type_named(id))
            && let Some(ordinal) = ty.ordinal().filter(|_| ty.index() == Some(self.current))
        {
            let contents = self.type_declaration(ty);
            if contents != 0 {
                self.contents.resize(ordinal, 0);
                self.contents.push(contents);
            }
        }
        let encoding = |id| model.type_named(id).number()?.encoding;
        match *op {
            Op::TypeCooperativeMatrixKHR(it) => {
                self.opaque_component(it.component_type);
                match encoding(it.component_type) {
                    Some(FPEncoding::BFloat16KHR) => self.apply(Rule::BFloat16Matrix),
                    Some(FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT) => {
                        self.apply(Rule::Float8Matrix)
                    }
                    _ => {}
                }
            }
            Op::TypeCooperativeMatrixNV(it) => self.opaque_component(it.component_type),
            Op::TypeTensorARM(it) => self.opaque_component(it.element_type),
            Op::TypeImage(it) => self.opaque_component(it.sampled_type),
            Op::Dot(it) => self.apply_if(
                encoding(it.result_type) == Some(FPEncoding::BFloat16KHR),
                Rule::BFloat16Dot,
            ),
            Op::SDot(it) | Op::UDot(it) | Op::SUDot(it) => self.integer_dot(it.vector_1),
            Op::SDotAccSat(it) | Op::UDotAccSat(it) | Op::SUDotAccSat(it) => {
                self.integer_dot(it.vector_1)
            }
            Op::FmaKHR(it) => {
                if let Some(width) = FloatWidth::of(width(model.type_named(it.result_type))) {
                    self.apply(Rule::Fma(width));
                }
            }
            Op::BitCount(op::BitReverse { base, .. })
            | Op::BitReverse(op::BitReverse { base, .. })
            | Op::BitFieldInsert(op::BitFieldInsert { base, .. })
            | Op::BitFieldSExtract(op::BitFieldSExtract { base, .. })
            | Op::BitFieldUExtract(op::BitFieldSExtract { base, .. }) => {
                self.apply_if(width(model.type_of(base)) != 32, Rule::Non32BitOperation)
            }
            _ => {}
        }
    }

    /// Gives what the type contains.
    fn type_declaration(&mut self, ty: Type<'_>) -> Contents {
        match ty.kind() {
            TypeKind::Scalar(number) => return self.scalar_type(number),
            TypeKind::Vector {
                count: Count::Literal(count),
                ..
            } => match count {
                2..=4 => {}
                8 | 16 => self.apply(Rule::Vector8Or16),
                _ => self.apply(Rule::OtherVector),
            },
            TypeKind::Pointer {
                storage_class,
                pointee,
            } => match (storage_class, pointee) {
                (StorageClass::StorageBuffer, _) => return BUFFER_POINTER,
                (StorageClass::Workgroup, _) => return WORKGROUP_POINTER,
                (StorageClass::PhysicalStorageBuffer, Some(pointee)) => {
                    self.stored(pointee, Level::Warning, |it| Some(Rule::BufferStorage(it)))
                }
                _ => {}
            },
            _ => {}
        }
        ty.parts().fold(0, |all, part| all | self.contents_of(part))
    }

    fn scalar_type(&mut self, number: NumberType) -> Contents {
        // An encoding names its own capability, and its extension allows it in any storage.
        if number.encoding.is_some() {
            self.may_use_small_storage();
            return 0;
        }
        let Some(rule) = Rule::of_number_type(number.is_integer(), number.width) else {
            return 0;
        };
        let (contents, allowed_by): (_, &[_]) = match rule {
            Rule::Int16Type => (INT16, &[Extension::SPV_AMD_gpu_shader_int16]),
            Rule::Int8Type => (INT8, &[]),
            Rule::Float16Type => (
                FLOAT16,
                &[
                    Extension::SPV_AMD_gpu_shader_half_float,
                    Extension::SPV_AMD_gpu_shader_half_float_fetch,
                ],
            ),
            _ => (0, &[]),
        };
        let is_allowed = allowed_by.iter().any(|&it| self.declared.has_extension(it));
        self.apply_at_most(rule, Level::Error.only_if(!is_allowed, Level::Justifies));
        self.apply_if(contents == FLOAT16 && self.is_kernel, Rule::KernelHalfType);
        self.has_small_types |= contents != 0;
        if contents != 0 && self.has_untyped_pointers() {
            self.may_use_small_storage();
        }
        contents
    }

    /// The components of an image, a tensor or a cooperative matrix justify arithmetic on their type.
    fn opaque_component(&mut self, ty: Id) {
        self.arithmetic(
            self.contents_of(self.model.type_named(ty)),
            Level::Justifies,
        );
    }

    fn integer_dot(&mut self, input: Id) {
        let ty = self.model.type_of(input);
        let count = || self.model.with_defaults().length(ty).count().unwrap_or(0);
        let vector =
            matches!(ty.kind(), TypeKind::Vector { .. }).then(|| (width(ty), count().into()));
        self.apply(Rule::of_integer_dot(vector));
    }

    #[inline]
    pub(super) fn contents_of(&self, ty: Type<'_>) -> Contents {
        ty.ordinal()
            .and_then(|it| self.contents.get(it))
            .copied()
            .unwrap_or(0)
    }
}

/// The bits of a scalar or of a vector's components; 0 for any other type.
fn width(ty: Type<'_>) -> u32 {
    ty.component().map_or(0, |it| it.width)
}
