//! The macros for the language, the target and the extensions that `clang-19 -dM -E` lists for SPIR.

use crate::dialect::{Dialect, Switch};

/// Each as `NAME=VALUE`, or as `NAME` if it is 1.
pub(super) fn macros(dialect: Dialect) -> impl Iterator<Item = &'static str> {
    let version = if dialect.is_1_2 { OF_1_2 } else { OF_2_0 };
    let target = match dialect.has(Switch::Bits32) {
        true => "__SPIR32 __SPIR32__",
        false => "__SPIR64 __SPIR64__",
    };
    [COMMON, version, target]
        .into_iter()
        .flat_map(|names| names.split(' '))
}

const COMMON: &str = "\
    CL_VERSION_1_0=100 CL_VERSION_1_1=110 CL_VERSION_1_2=120 CL_VERSION_2_0=200 \
    CL_VERSION_3_0=300 __ENDIAN_LITTLE__ __GNUC__=4 __IMAGE_SUPPORT__ __SPIR __SPIR__ \
    __STDC_VERSION__=199901 __STDC__ __cl_clang_bitfields __cl_clang_function_pointers \
    __cl_clang_non_portable_kernel_param_types __cl_clang_variadic_functions __clang__ \
    __clang_major__=19 __opencl_c_int64 cl_amd_media_ops cl_amd_media_ops2 \
    cl_clang_storage_class_specifiers cl_intel_device_side_avc_motion_estimation \
    cl_intel_subgroups cl_intel_subgroups_short cl_khr_3d_image_writes \
    cl_khr_byte_addressable_store cl_khr_depth_images cl_khr_fp16 cl_khr_fp64 \
    cl_khr_gl_msaa_sharing cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics \
    cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_local_int32_base_atomics \
    cl_khr_local_int32_extended_atomics cles_khr_int64";

const OF_1_2: &str = "\
    __OPENCL_C_VERSION__=120 __opencl_c_named_address_space_builtins";

const OF_2_0: &str = "\
    __OPENCL_C_VERSION__=200 __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst \
    __opencl_c_atomic_scope_all_devices __opencl_c_atomic_scope_device __opencl_c_device_enqueue \
    __opencl_c_ext_fp16_global_atomic_add __opencl_c_ext_fp16_global_atomic_load_store \
    __opencl_c_ext_fp16_global_atomic_min_max __opencl_c_ext_fp16_local_atomic_add \
    __opencl_c_ext_fp16_local_atomic_load_store __opencl_c_ext_fp16_local_atomic_min_max \
    __opencl_c_ext_fp32_global_atomic_add __opencl_c_ext_fp32_global_atomic_min_max \
    __opencl_c_ext_fp32_local_atomic_add __opencl_c_ext_fp32_local_atomic_min_max \
    __opencl_c_ext_fp64_global_atomic_add __opencl_c_ext_fp64_global_atomic_min_max \
    __opencl_c_ext_fp64_local_atomic_add __opencl_c_ext_fp64_local_atomic_min_max \
    __opencl_c_ext_image_raw10_raw12 __opencl_c_generic_address_space __opencl_c_images \
    __opencl_c_integer_dot_product_input_4x8bit \
    __opencl_c_integer_dot_product_input_4x8bit_packed __opencl_c_kernel_clock_scope_device \
    __opencl_c_kernel_clock_scope_sub_group __opencl_c_kernel_clock_scope_work_group \
    __opencl_c_pipes __opencl_c_program_scope_global_variables __opencl_c_read_write_images \
    __opencl_c_work_group_collective_functions cl_ext_float_atomics cl_khr_extended_bit_ops \
    cl_khr_integer_dot_product cl_khr_kernel_clock cl_khr_mipmap_image \
    cl_khr_mipmap_image_writes cl_khr_srgb_image_writes cl_khr_subgroup_ballot \
    cl_khr_subgroup_clustered_reduce cl_khr_subgroup_extended_types \
    cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_non_uniform_vote \
    cl_khr_subgroup_rotate cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative \
    cl_khr_subgroups";
