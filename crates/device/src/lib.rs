//! The host's side of a module's needs: the least to enable in Vulkan or to ask of OpenCL, the C that
//! does it, and whether a Vulkan profile has it. It also holds the tables of Vulkan's limits and valid-usage rules.
//!
//! This crate is told what is demanded, and knows nothing of modules, files or the page. It is
//! internal to spvlens, and may change with any release.
//!
//! ```
//! use spvlens_device::{Demand, vulkan_plan};
//! use spvlens_grammar::Kind;
//!
//! let int8 = Demand::of_item(Kind::Capability.by_name("Int8").unwrap().into());
//! let plan = vulkan_plan(&[&int8], &Default::default(), Some(1), None);
//! let names = Vec::from_iter(plan.steps.iter().map(|step| &*step.name));
//! assert_eq!(names, ["shaderInt8", "VK_KHR_shader_float16_int8"]);
//! ```

mod c;
mod demand;
mod demands;
mod exclusions;
mod limit;
mod opencl;
mod plan;
mod profile;
mod registry;
mod valid_usage;
mod vulkan;

#[rustfmt::skip]
mod generated {
    pub(crate) mod limits;
    pub(crate) mod registry;
    pub(crate) mod valid_usage;
}

pub use demand::{Demand, items_needing};
pub use demands::{Demands, Placed};
pub use limit::{Extra, Limit, LimitUse, LimitUses, Measure};
pub use opencl::opencl_plan;
pub use plan::{Api, Plan, Step, StepKind};
pub use profile::{BuiltIn, Lack, MAX_PROFILE_BYTES, Profile, profiles};
pub use valid_usage::{Explanation, Handling, UsageRule, explain_rule, rule_url};
pub use vulkan::vulkan_plan;
