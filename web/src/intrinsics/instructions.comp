#version 460
#extension GL_EXT_spirv_intrinsics : require

// A core instruction, with what it requires.
spirv_instruction(extensions = ["SPV_KHR_shader_clock"],
                  capabilities = [5055], id = 5056)
uvec2 readClock(uint scope);

// An instruction of an extended set.
spirv_instruction(set = "GLSL.std.450", id = 81)
float clampIgnoringNan(float x, float low, float high);

// A pointer operand.
spirv_instruction(id = 232)
uint increment(spirv_by_reference uint counter, uint scope, uint semantics);

layout(binding = 0) buffer Results { uint count; uvec2 time; float level; };

void main() {
    time = readClock(3u);
    level = clampIgnoringNan(level, 0.0, 1.0);
    increment(count, 1u, 0u);
}
