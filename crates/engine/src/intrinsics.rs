//! The qualifiers of `GL_EXT_spirv_intrinsics`, with their numbers as names.

use spvlens_diagnostic::Positions;
use spvlens_protocol::intrinsics::{Check, Checked};
use spvlens_protocol::record;

use crate::highlight;

/// Explains and checks the qualifiers in a shader, or in a piece of one.
pub fn check(request: &Check) -> Checked {
    let text = &request.text;
    let positions = Positions::new(text);
    record!(Checked {
        highlights: if request.explain {
            highlight::glsl(text, &positions)
        } else {
            Vec::new()
        },
    })
}
