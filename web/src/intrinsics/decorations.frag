#version 460
#extension GL_EXT_spirv_intrinsics : require

#define STENCIL extensions = ["SPV_EXT_shader_stencil_export"], \
                capabilities = [5013]

spirv_execution_mode(STENCIL, 5027);

spirv_decorate(STENCIL, 11, 5014)
out int stencilReference;

spirv_decorate(14) spirv_decorate(30, 2)
in float material;

void main() {
    stencilReference = int(material);
}
