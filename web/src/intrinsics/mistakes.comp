#version 460
#extension GL_EXT_spirv_intrinsics : require

// glslang accepts each of these without a word.

// DenormPreserve needs a bit width.
spirv_execution_mode(capabilities = [4464], 4459);

// 14 is Cos only in an extended set.
spirv_instruction(id = 14) float cosine(float x);

// This needs a capability and an extension.
spirv_instruction(id = 5056) uvec2 readClock(uint scope);

// OpFMul takes two operands.
spirv_instruction(id = 133) float square(float x);

void main() {
    uvec2 now = readClock(3u);
}
