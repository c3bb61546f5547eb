//! Scalars, vectors and matrices as GLSL writes them.

use std::fmt;

use spvlens_fold::ScalarKind;
use spvlens_grammar::enumerants::FPEncoding;

use crate::{NumberType, Numbers};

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
