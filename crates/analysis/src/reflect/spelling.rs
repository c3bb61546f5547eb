//! Types as GLSL writes them.

use std::rc::Rc;

use spvlens_fold::ScalarKind;
use spvlens_grammar::{Kind, Opcode};
use spvlens_module::{Id, Instruction};
use spvlens_protocol::record;
use spvlens_protocol::reflect::Image;

use super::Reflection;
use super::types::{Length, Number, Shape, Type};
use crate::limits::MAX_POINTERS;
use crate::name_of;

impl Reflection<'_> {
    pub(super) fn glsl(&self, ty: &Rc<Type>) -> String {
        let spelled = self.spell(ty, MAX_POINTERS);
        self.afford(spelled.len());
        spelled
    }

    fn spell(&self, ty: &Rc<Type>, pointers: usize) -> String {
        let element = ty.element();
        let name = match element.shape {
            Shape::Numbers {
                number,
                columns,
                rows,
            } => numbers(number, columns, rows),
            Shape::Pointer { to: None, .. } => "void*".to_owned(),
            Shape::Pointer { to: Some(to), .. } if pointers > 0 => {
                self.spell(&self.type_named(to), pointers - 1) + "*"
            }
            Shape::Pointer { .. } => self.innermost_pointer(element),
            Shape::Opaque => self
                .opaque(element.id)
                .unwrap_or_else(|| self.name(element.id)),
            _ => self.name(element.id),
        };
        name + &dimensions(ty)
    }

    /// A pointer that is too deep within others to be spelled out.
    pub(super) fn innermost_pointer(&self, pointer: &Type) -> String {
        self.exceed(pointer.row, format!("pointers point to pointers deeper than the limit of {MAX_POINTERS}, so the innermost goes by its name"));
        self.name(pointer.id)
    }

    fn opaque(&self, id: Id) -> Option<String> {
        let definition = self.module.definition(id)?;
        Some(match definition.opcode() {
            Opcode::TypeImage | Opcode::TypeSampledImage => {
                let (operands, image) = (self.image_type(id)?, self.image(id)?);
                let prefix = match self.type_named(Id(operands.word(2)?)).shape {
                    Shape::Numbers { number, .. } => names(number).1,
                    _ => String::new(),
                };
                let is_combined = definition.opcode() == Opcode::TypeSampledImage;
                let (kind, dim) = match (&*image.dim, operands.word(7)) {
                    ("SubpassData", _) => ("subpassInput", ""),
                    ("TileImageDataEXT", _) => ("attachmentEXT", ""),
                    (dim, _) if is_combined => ("sampler", dim),
                    (dim, Some(1)) => ("texture", dim),
                    (dim, _) => ("image", dim),
                };
                let ends = [
                    (image.is_multisampled, "MS"),
                    (image.is_arrayed, "Array"),
                    (image.is_depth && is_combined, "Shadow"),
                ];
                let ends: String = ends.iter().filter(|it| it.0).map(|it| it.1).collect();
                format!(
                    "{prefix}{kind}{}{ends}",
                    if dim == "Rect" { "2DRect" } else { dim }
                )
            }
            Opcode::TypeAccelerationStructureKHR => "accelerationStructureEXT".to_owned(),
            Opcode::TypeRayQueryKHR => "rayQueryEXT".to_owned(),
            Opcode::TypeStruct
            | Opcode::TypeArray
            | Opcode::TypeRuntimeArray
            | Opcode::TypeOpaque => return None,
            opcode => {
                let (first, rest) = opcode.entry()?.name().strip_prefix("OpType")?.split_at(1);
                first.to_lowercase() + rest
            }
        })
    }

    /// The `OpTypeImage` that `id` is, or that it joins with a sampler.
    pub(super) fn image_type(&self, id: Id) -> Option<Instruction<'_>> {
        let mut definition = self.module.definition(id)?;
        if definition.opcode() == Opcode::TypeSampledImage {
            definition = self.module.definition(Id(definition.word(2)?))?;
        }
        (definition.opcode() == Opcode::TypeImage).then_some(definition)
    }

    pub(super) fn image(&self, id: Id) -> Option<Image> {
        let &[_, _, _, dim, depth, arrayed, multisampled, _, format, ..] =
            self.image_type(id)?.words()
        else {
            return None;
        };
        Some(record!(Image {
            dim: name_of(Kind::Dim, Some(dim)).to_owned(),
            format: (format != 0).then(|| name_of(Kind::ImageFormat, Some(format)).to_owned()),
            is_arrayed: arrayed != 0,
            is_multisampled: multisampled != 0,
            is_depth: depth == 1,
        }))
    }
}

/// `[3][2]`
pub(super) fn dimensions(ty: &Type) -> String {
    let dimension = |length| match length {
        Length::Fixed(count) | Length::Specialized(count) => format!("[{count}]"),
        Length::Runtime => "[]".to_owned(),
        Length::Unknown => "[?]".to_owned(),
    };
    ty.arrays().map(|it| dimension(it.2)).collect()
}

pub(super) fn numbers(number: Number, columns: u32, rows: u32) -> String {
    let (name, prefix) = names(number);
    match (columns, rows) {
        (1, 1) => name,
        (1, _) => format!("{prefix}vec{rows}"),
        _ if columns == rows => format!("{prefix}mat{rows}"),
        _ => format!("{prefix}mat{columns}x{rows}"),
    }
}

/// A scalar's name, and what the names of its vectors start with.
fn names(number: Number) -> (String, String) {
    let (name, prefix) = match (number.scalar_type(), number.encoding, number.kind) {
        (Some(ty), ..) => (ty.name(), ty.prefix()),
        (_, "BFloat16KHR", _) => ("bfloat16_t", "bf16"),
        (_, "Float8E4M3EXT", _) => ("floate4m3_t", "fe4m3"),
        (_, "Float8E5M2EXT", _) => ("floate5m2_t", "fe5m2"),
        (.., kind) => {
            let name = match kind {
                ScalarKind::Signed => "int",
                ScalarKind::Unsigned => "uint",
                _ => "float",
            };
            return (
                format!("{name}{}_t", number.width),
                format!("{}{}", &name[..1], number.width),
            );
        }
    };
    (name.to_owned(), prefix.to_owned())
}
