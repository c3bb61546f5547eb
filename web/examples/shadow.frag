#version 460
#extension GL_EXT_ray_query : require

// Diffuse lighting, with one shadow ray for each light.

struct Light {
    vec3 position;
    float range;
    vec3 color;
};

layout(set = 0, binding = 0) uniform accelerationStructureEXT scene;
layout(set = 0, binding = 1) uniform Lights { uint count; Light items[8]; } lights;
layout(set = 1, binding = 0) uniform sampler2D albedo;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

bool isBlocked(vec3 direction, float reach) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsOpaqueEXT,
                          0xff, position, 0.01, direction, reach);
    rayQueryProceedEXT(query);
    return rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
}

void main() {
    vec3 received = vec3(0.03);
    for (uint index = 0; index < lights.count; ++index) {
        Light light = lights.items[index];
        float reach = distance(light.position, position);
        vec3 direction = (light.position - position) / reach;
        if (reach < light.range && !isBlocked(direction, reach)) {
            received += light.color * max(dot(normalize(normal), direction), 0.0);
        }
    }
    color = vec4(texture(albedo, uv).rgb * received, 1.0);
}
