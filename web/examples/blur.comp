#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

// A horizontal Gaussian blur that also counts the texels it reads.

layout(local_size_x = 16, local_size_y = 16) in;
layout(constant_id = 0) const int RADIUS = 4;

layout(set = 0, binding = 0, rgba16f) uniform readonly image2D source;
layout(set = 0, binding = 1, rgba16f) uniform writeonly image2D target;
layout(set = 0, binding = 2) buffer Statistics { uint64_t texelsRead; } statistics;
layout(push_constant) uniform Settings { float sigma; } settings;

float gaussian(float offset) {
    float scaled = offset / settings.sigma;
    return exp(-0.5 * scaled * scaled);
}

void main() {
    ivec2 size = imageSize(source);
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, size))) {
        return;
    }

    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int tap = -RADIUS; tap <= RADIUS; ++tap) {
        float weight = gaussian(float(tap));
        sum += weight * imageLoad(source, ivec2(clamp(pixel.x + tap, 0, size.x - 1), pixel.y));
        total += weight;
    }
    imageStore(target, pixel, sum / total);

    if (pixel == ivec2(0)) {
        statistics.texelsRead = uint64_t(size.x) * uint64_t(size.y) * uint64_t(2 * RADIUS + 1);
    }
}
