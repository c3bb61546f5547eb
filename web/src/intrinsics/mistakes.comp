#version 460
#extension GL_EXT_spirv_intrinsics : require

// glslang accepts each of these without a word.

// No instruction has this opcode.
spirv_instruction(id = 9) void flush();

// OpFMul takes two operands.
spirv_instruction(id = 133) float square(float x);

// DenormPreserve needs a bit width.
spirv_execution_mode(capabilities = [4464], 4459);

void main() {}
