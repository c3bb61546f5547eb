#version 450

// A textured surface under one light. material-2.frag is its next version.

layout(set = 0, binding = 0) uniform Material {
    vec4 tint;
    float roughness;
    float exposure;
} material;
layout(set = 0, binding = 1) uniform sampler2D albedoMap;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 color;

float diffuse(vec3 direction) {
    float facing = max(dot(normalize(normal), direction), 0.0);
    precise float ambient = 0.25 * material.roughness;
    return mix(facing, 1.0, ambient);
}

void main() {
    vec4 albedo = texture(albedoMap, uv) * material.tint;
    color = vec4(albedo.rgb * diffuse(vec3(0.0, 0.6, 0.8)) * material.exposure, albedo.a);
}
