#version 460
#extension GL_EXT_spirv_intrinsics : require
#extension GL_EXT_ray_tracing : require

#define Byte spirv_type(capabilities = [39], id = 21, 8, 0)

spirv_instruction(id = 113) Byte narrow(uint word);
spirv_instruction(id = 113) uint widen(Byte value);

spirv_storage_class(5342) uint payload;

void main() {
    payload = widen(narrow(gl_PrimitiveID));
}
