#version 460
#extension GL_EXT_spirv_intrinsics : require

// All of this is legal, and glslang loses part of it.

spirv_execution_mode(capabilities = [4467], 4462, 16);
spirv_execution_mode(capabilities = [4467], 4462, 32);

spirv_instruction(id = 81)
float lane(vec4 v, const spirv_literal int index);

spirv_storage_class(4) highp float total;

float twice(spirv_decorate(0) float x) { return x + x; }

void main() {
    total = twice(lane(vec4(1, 2, 3, 4), 2));
}
