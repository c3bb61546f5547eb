#version 450
#extension GL_EXT_demote_to_helper_invocation : require

// material-1.frag with an alpha test. A wider `roughness` moves `exposure`, and `precise` is lost on purpose.

layout(set = 0, binding = 0) uniform Material {
    vec4 tint;
    vec2 roughness;
    float exposure;
} material;
layout(set = 0, binding = 1) uniform sampler2D albedoMap;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 color;

float diffuse(vec3 direction) {
    float facing = max(dot(normalize(normal), direction), 0.0);
    float ambient = 0.25 * length(material.roughness);
    return mix(facing, 1.0, ambient);
}

void main() {
    vec4 albedo = texture(albedoMap, uv) * material.tint;
    if (albedo.a < 0.5) {
        demote;
    }
    color = vec4(albedo.rgb * diffuse(vec3(0.0, 0.6, 0.8)) * material.exposure, albedo.a);
}
