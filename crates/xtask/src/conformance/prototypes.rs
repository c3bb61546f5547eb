//! Random OpenCL C prototypes, which repeat their types often enough to need back-references.

use fastrand::Rng;

/// The user types that the prototypes may name, and what else clang needs to accept them.
pub(super) const PRELUDE: &str = "\
#include <opencl-c-base.h>
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable
struct Foo { int x; }; struct S0_ { int x; }; union Dv4_f { int x; }; enum Pi { RED };
typedef struct { int x; } Particle;
";

const NUMBERS: &str = "char,uchar,short,ushort,int,uint,long,ulong,half,float,double";

const OLD_TYPES: &str = "bool,signed char,unsigned char,short int,unsigned,signed,long unsigned int,\
long long,unsigned long long,size_t,ptrdiff_t,intptr_t,uintptr_t,cl_mem_fence_flags,event_t,\
struct Foo,struct S0_,union Dv4_f,enum Pi,Particle,intel_sub_group_avc_ime_payload_t,\
intel_sub_group_avc_ime_dual_reference_streamin_t";

const NEW_TYPES: &str = "atomic_int,atomic_uint,atomic_long,atomic_ulong,atomic_float,atomic_double,\
atomic_half,atomic_flag,atomic_size_t,atomic_intptr_t,atomic_uintptr_t,atomic_ptrdiff_t,memory_order,\
memory_scope,kernel_enqueue_flags_t,clk_profiling_info,queue_t,clk_event_t,reserve_id_t,ndrange_t";

const IMAGES: &str = "image1d_t,image1d_array_t,image1d_buffer_t,image2d_t,image2d_array_t,\
image2d_depth_t,image2d_array_depth_t,image2d_msaa_t,image2d_array_msaa_t,image2d_msaa_depth_t,\
image2d_array_msaa_depth_t,image3d_t";

/// Parameters that one version of the language or all of them refuse.
const DOUBTFUL: &str = "generic int *,read_write image2d_t,pipe int,void (^)(void),image2d_t *,\
sampler_t *,restrict int *,global int,read_only int,read_write pipe int,void x";

/// Parameters to try one by one, because clang may refuse them.
pub(super) fn lone_parameters() -> impl Iterator<Item = &'static str> {
    [OLD_TYPES, NEW_TYPES, DOUBTFUL]
        .into_iter()
        .flat_map(|list| list.split(','))
}

pub(super) struct Generator {
    random: Rng,
    /// Whether it may use what came with OpenCL C 2.0.
    is_new: bool,
}

impl Generator {
    pub(super) fn new(seed: u64, is_new: bool) -> Self {
        Self {
            random: Rng::with_seed(seed),
            is_new,
        }
    }

    /// The function `name`, without a return type.
    pub(super) fn prototype(&mut self, name: &str) -> String {
        let most = if self.chance(5) { 70 } else { 10 };
        let count = self.random.usize(..most);
        let bases: Vec<_> = (0..=count / 3).map(|_| self.base()).collect();
        let mut parameters: Vec<String> = Vec::new();
        for _ in 0..count {
            let earlier = self
                .random
                .choice(&parameters)
                .cloned()
                .filter(|_| self.chance(4));
            let base = &bases[self.random.usize(..bases.len())];
            parameters.push(earlier.unwrap_or_else(|| self.parameter(base)));
        }
        if count > 0 && self.chance(20) {
            parameters.push("...".to_owned());
        }
        format!("{name}({})", parameters.join(", "))
    }

    fn base(&mut self) -> String {
        match self.random.u8(..8) {
            0 | 1 => self.pick(NUMBERS).to_owned(),
            2..=4 => format!("{}{}", self.pick(NUMBERS), self.pick("2,3,4,8,16")),
            5 if self.is_new => self.pick(NEW_TYPES).to_owned(),
            _ => self.pick(OLD_TYPES).to_owned(),
        }
    }

    fn parameter(&mut self, base: &str) -> String {
        let access = if self.is_new {
            ",read_only ,__write_only ,read_write "
        } else {
            ",read_only ,__write_only "
        };
        match self.random.u8(..16) {
            0 => format!("{}{}", self.pick(access), self.pick(IMAGES)),
            1 => "sampler_t".to_owned(),
            2 if self.is_new => {
                format!(
                    "{}pipe {}",
                    self.pick(",read_only ,write_only "),
                    self.pick("int,float4,size_t,ulong,uint,Particle")
                )
            }
            3 => format!("{}void *", self.qualifiers()),
            4..=8 => format!("{}{base}", self.pick(",,,const ,volatile ")),
            _ => self.pointer(base),
        }
    }

    fn pointer(&mut self, base: &str) -> String {
        let mut text = match self.chance(4) {
            true => format!("{base} {}", self.qualifiers()),
            false => format!("{}{base} ", self.qualifiers()),
        };
        while self.chance(4) {
            text += &format!("*{}{}", self.pick(",,restrict "), self.qualifiers());
        }
        text + self.pick("*,*,*,*,*,*const,*restrict,[],[4],(*)[3],[2][3]")
    }

    fn qualifiers(&mut self) -> String {
        let spaces = ",,global ,__global ,__local ,constant ,__private ,__generic ";
        let spaces = if self.is_new {
            spaces
        } else {
            spaces.trim_end_matches(",__generic ")
        };
        let mut words = [
            self.pick(spaces),
            self.pick(",,const "),
            self.pick(",,,volatile "),
        ];
        self.random.shuffle(&mut words);
        words.concat()
    }

    fn pick(&mut self, list: &'static str) -> &'static str {
        self.random
            .choice(Vec::from_iter(list.split(',')))
            .unwrap_or_default()
    }

    fn chance(&mut self, one_in: u8) -> bool {
        self.random.u8(..one_in) == 0
    }
}
