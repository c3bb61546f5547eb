#version 460
#extension GL_EXT_buffer_reference : require

// Moves particles towards a few attractors, and along a linked list of gusts.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int ATTRACTORS = 2;
layout(constant_id = 2) const float DRAG = 0.02;
layout(constant_id = 3) const bool BOUNCES = true;
const int WEIGHTS = ATTRACTORS + 1;

struct Attractor { vec3 centre; float mass; vec2 falloff; };
struct Particle { vec3 position; vec3 velocity; uint colour; };

layout(buffer_reference) buffer Gust;
layout(buffer_reference, std430) readonly buffer Gust { vec3 force; Gust next; };

layout(set = 0, binding = 0, std140) uniform World {
    mat3 turn;
    float floorHeight;
    Attractor attractors[ATTRACTORS];
} world;
layout(set = 0, binding = 1, std430) buffer Particles { uint count; Particle all[]; } particles;
layout(set = 1, binding = 0) uniform sampler3D noise[WEIGHTS];
layout(push_constant) uniform Step { layout(offset = 16) Gust gusts; uint gustCount; float seconds; } frame;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= particles.count) {
        return;
    }
    Particle particle = particles.all[index];
    vec3 force = texture(noise[0], particle.position).xyz - DRAG * particle.velocity;
    for (int at = 0; at < ATTRACTORS; ++at) {
        vec3 towards = world.turn * world.attractors[at].centre - particle.position;
        force += world.attractors[at].mass * towards / (world.attractors[at].falloff.x + dot(towards, towards));
    }
    Gust gust = frame.gusts;
    for (uint left = frame.gustCount; left > 0; --left) {
        force += gust.force;
        gust = gust.next;
    }
    particle.velocity += frame.seconds * force;
    particle.position += frame.seconds * particle.velocity;
    if (BOUNCES && particle.position.y < world.floorHeight) {
        particle.velocity.y = abs(particle.velocity.y);
    }
    particles.all[index] = particle;
}
