//! Parser and checker for GL_EXT_spirv_intrinsics.
