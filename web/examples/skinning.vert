#version 450

// Blends four joint matrices for each vertex.

layout(set = 0, binding = 0) uniform Camera { mat4 viewProjection; } camera;
layout(set = 1, binding = 0) readonly buffer Skeleton { mat4 joints[]; } skeleton;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in uvec4 joint;
layout(location = 3) in vec4 weight;
layout(location = 0) out vec3 worldNormal;

void main() {
    mat4 skin = mat4(0.0);
    for (int index = 0; index < 4; ++index) {
        skin += weight[index] * skeleton.joints[joint[index]];
    }
    worldNormal = normalize(mat3(skin) * normal);
    gl_Position = camera.viewProjection * skin * vec4(position, 1.0);
}
