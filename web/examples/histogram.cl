// Counts pixels by luminance: each work-group fills a local histogram, then adds it to the total.

#define BINS 64

kernel void histogram(global const float *pixels, uint count, volatile global uint *total) {
    local uint bins[BINS];
    for (size_t bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
        bins[bin] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    size_t index = get_global_id(0);
    if (index < count) {
        float luminance = dot(vload4(index, pixels), (float4)(0.2126f, 0.7152f, 0.0722f, 0.0f));
        atomic_inc(&bins[convert_uint_sat(clamp(luminance, 0.0f, 1.0f) * (BINS - 1))]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (size_t bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
        atomic_add(&total[bin], bins[bin]);
    }
}
