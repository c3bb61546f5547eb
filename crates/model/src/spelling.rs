//! Scalars, vectors, matrices and opaque types as GLSL writes them.

use std::fmt;

use spvlens_fold::ScalarKind;
use spvlens_grammar::Opcode;
use spvlens_grammar::enumerants::{Dim, FPEncoding};

use crate::{NumberType, Numbers, Type};

/// The `Sampled` operand of an image that is used with a sampler.
const WITH_SAMPLER: u32 = 1;

impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, prefix) = names(self.number);
        match (self.columns, self.rows) {
            (1, 1) => f.write_str(&name),
            (1, rows) => write!(f, "{prefix}vec{rows}"),
            (columns, rows) if columns == rows => write!(f, "{prefix}mat{rows}"),
            (columns, rows) => write!(f, "{prefix}mat{columns}x{rows}"),
        }
    }
}

impl NumberType {
    /// What the names of its vectors and images start with: `i` of `ivec2`.
    pub fn glsl_prefix(self) -> String {
        names(self).1
    }
}

impl Type<'_> {
    /// The name of an image, a sampler or another type without parts. One that GLSL lacks is named after its opcode.
    pub fn opaque_name(self) -> Option<String> {
        Some(match self.opcode()? {
            Opcode::TypeImage | Opcode::TypeSampledImage => {
                self.image_name(self.image()?.depth == 1)?
            }
            Opcode::TypeAccelerationStructureKHR => "accelerationStructureEXT".to_owned(),
            Opcode::TypeRayQueryKHR => "rayQueryEXT".to_owned(),
            Opcode::TypeStruct | Opcode::TypeOpaque => return None,
            opcode => {
                let (first, rest) = opcode.entry()?.name().strip_prefix("OpType")?.split_at(1);
                first.to_lowercase() + rest
            }
        })
    }

    /// The name of an image or a sampled image. Only the latter shows whether it `compares` depths.
    pub fn image_name(self, compares: bool) -> Option<String> {
        let (image, is_combined) = (
            self.image()?,
            self.opcode() == Some(Opcode::TypeSampledImage),
        );
        let texel = self.model.type_named(image.sampled_type).component();
        let prefix = texel.map(NumberType::glsl_prefix).unwrap_or_default();
        let dim = if image.dim == Dim::Rect {
            "2DRect"
        } else {
            image.dim.name()
        };
        let (kind, dim) = match image.dim {
            Dim::SubpassData => ("subpassInput", ""),
            Dim::TileImageDataEXT => ("attachmentEXT", ""),
            _ if is_combined => ("sampler", dim),
            _ if image.sampled == WITH_SAMPLER => ("texture", dim),
            _ => ("image", dim),
        };
        let ends = [
            (image.ms != 0, "MS"),
            (image.arrayed != 0, "Array"),
            (compares && is_combined, "Shadow"),
        ];
        let ends = String::from_iter(ends.iter().filter(|it| it.0).map(|it| it.1));
        Some(format!("{prefix}{kind}{dim}{ends}"))
    }
}

/// A scalar's name, and what the names of its vectors start with.
fn names(number: NumberType) -> (String, String) {
    let (name, prefix) = match (number.scalar_type(), number.encoding) {
        (Some(ty), _) => (ty.name(), ty.prefix()),
        (_, Some(FPEncoding::BFloat16KHR)) => ("bfloat16_t", "bf16"),
        (_, Some(FPEncoding::Float8E4M3EXT)) => ("floate4m3_t", "fe4m3"),
        (_, Some(FPEncoding::Float8E5M2EXT)) => ("floate5m2_t", "fe5m2"),
        _ => {
            let name = match number.kind {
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
