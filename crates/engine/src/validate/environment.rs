//! What a module is checked for: what a request names, or what the module's plan is for.

use spvlens_device::{Api, Demands, Plan, StepKind};
use spvlens_grammar::Version;
use spvlens_model::Model;
use spvlens_protocol::validate::{self as protocol, AUTOMATIC};
use spvlens_protocol::{Refusal, RefusalCode};
use spvlens_validate::{self as core, DescriptorLayout, Environment, Options};

use crate::open_module::OpenModule;

/// A request's environment and flags, once they are known to exist.
#[derive(Clone, Debug)]
pub struct Validator {
    options: Options,
    is_automatic: bool,
}

/// The options for one module, and the device features that chose some of them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Target {
    pub(crate) options: Options,
    features: Vec<String>,
}

impl Validator {
    /// # Errors
    ///
    /// If there is no such environment, or a descriptor has no size or no alignment.
    pub fn new(flags: &protocol::Options) -> Result<Self, Refusal> {
        let named = flags.target_env.as_deref().filter(|&it| it != AUTOMATIC);
        let environment = named.map_or(Ok(Environment::default()), |name| {
            Environment::named(name).ok_or_else(|| {
                let all = Vec::from_iter(Environment::all().map(Environment::name)).join(", ");
                RefusalCode::UnknownName.because(format!(
                    "`{name}` is not a known environment; expected one of {AUTOMATIC}, {all}"
                ))
            })
        })?;
        let usual = core::Limits::default();
        let limits = core::Limits {
            struct_members: flags.max_struct_members.unwrap_or(usual.struct_members),
            struct_depth: flags.max_struct_depth.unwrap_or(usual.struct_depth),
            local_variables: flags.max_local_variables.unwrap_or(usual.local_variables),
            global_variables: flags.max_global_variables.unwrap_or(usual.global_variables),
            switch_branches: flags.max_switch_branches.unwrap_or(usual.switch_branches),
            function_args: flags.max_function_args.unwrap_or(usual.function_args),
            control_flow_nesting_depth: (flags.max_control_flow_nesting_depth)
                .unwrap_or(usual.control_flow_nesting_depth),
            access_chain_indexes: (flags.max_access_chain_indexes)
                .unwrap_or(usual.access_chain_indexes),
            id_bound: flags.max_id_bound.unwrap_or(usual.id_bound),
        };
        let options = Options {
            environment,
            limits,
            // spirv-val's flag for HLSL includes this one.
            relax_logical_pointer: flags.relax_logical_pointer || flags.before_hlsl_legalization,
            relax_block_layout: flags.relax_block_layout,
            uniform_buffer_standard_layout: flags.uniform_buffer_standard_layout,
            scalar_block_layout: flags.scalar_block_layout,
            workgroup_scalar_block_layout: flags.workgroup_scalar_block_layout,
            skip_block_layout: flags.skip_block_layout,
            relax_struct_store: flags.relax_struct_store,
            allow_localsizeid: flags.allow_localsizeid,
            allow_offset_texture_operand: flags.allow_offset_texture_operand,
            allow_vulkan_32_bit_bitwise: flags.allow_vulkan_32_bit_bitwise,
            before_hlsl_legalization: flags.before_hlsl_legalization,
            buffer_descriptor_layout: descriptor_layout(flags.buffer_descriptor_layout)?,
            image_descriptor_layout: descriptor_layout(flags.image_descriptor_layout)?,
            sampler_descriptor_layout: descriptor_layout(flags.sampler_descriptor_layout)?,
            tensor_descriptor_layout: descriptor_layout(flags.tensor_descriptor_layout)?,
            allow_device_capabilities: false,
        };
        Ok(Self {
            options,
            is_automatic: flags.target_env.as_deref() == Some(AUTOMATIC),
        })
    }

    /// What is known of the target without a module.
    pub(super) fn named_target(&self) -> Target {
        Target {
            options: self.options.clone(),
            features: Vec::new(),
        }
    }

    pub(super) fn target(&self, module: &OpenModule) -> Target {
        let (model, mut target) = (&module.model, self.named_target());
        if self.is_automatic {
            match Environment::without_planning(model) {
                Some(environment) => target.options.environment = environment,
                None => target.follow(model, &module.assessment(&[]).demands.plan(None)),
            }
        }
        target
    }
}

/// The newest version of the API that the module is evidently for, with every rule lifted that a device can lift.
pub(crate) fn lenient_options(model: &Model) -> Options {
    let is_kernel = model.declarations().is_kernel();
    let api = if is_kernel {
        core::Api::OpenCl
    } else {
        core::Api::Vulkan
    };
    let newest = || {
        let versions = Environment::all().filter(|it| it.api == api);
        let version = versions.map(|it| it.api_version).max();
        Environment::taking(api, version, model.module().header().version)
    };
    Options {
        environment: Environment::without_planning(model).unwrap_or_else(newest),
        relax_block_layout: true,
        uniform_buffer_standard_layout: true,
        scalar_block_layout: true,
        workgroup_scalar_block_layout: true,
        allow_localsizeid: true,
        allow_offset_texture_operand: true,
        allow_vulkan_32_bit_bitwise: true,
        allow_device_capabilities: is_kernel,
        ..Options::default()
    }
}

fn opencl_version(text: &str) -> Option<Version> {
    let (major, minor) = text.split_once('.')?;
    Some(Version::new(major.parse().ok()?, minor.parse().ok()?))
}

fn descriptor_layout(
    layout: Option<protocol::DescriptorLayout>,
) -> Result<Option<DescriptorLayout>, Refusal> {
    match layout {
        Some(it) if it.size == 0 || it.alignment == 0 => Err(RefusalCode::BadRequest
            .because("the size and the alignment of a descriptor must be above 0")),
        _ => Ok(layout.map(|it| DescriptorLayout {
            size: it.size,
            alignment: it.alignment,
        })),
    }
}

impl Target {
    /// That of the plan for Vulkan 1.`minor`, or for the lowest version.
    ///
    /// A plan already says so if its version is too old for the module. Checking for that version would
    /// only repeat it, and would turn down profiles of later versions too.
    pub(crate) fn planned(model: &Model, demands: &Demands, minor: Option<u8>) -> Self {
        let has_obstacle = |plan: &Plan| plan.steps.iter().any(|it| it.kind == StepKind::Obstacle);
        let mut plan = demands.plan(minor);
        if minor.is_some() && has_obstacle(&plan) {
            plan = demands.plan(None);
        }
        let mut target = Self {
            options: Options::default(),
            features: Vec::new(),
        };
        target.follow(model, &plan);
        target
    }

    fn follow(&mut self, model: &Model, plan: &Plan) {
        let (api, version) = match plan.api {
            Api::Vulkan(minor) => (core::Api::Vulkan, Some(Version::new(1, minor))),
            Api::OpenCl(version) => (core::Api::OpenCl, version.and_then(opencl_version)),
        };
        let spirv_version = model.module().header().version;
        self.options.environment = Environment::taking(api, version, spirv_version);
        self.options.allow_device_capabilities = api == core::Api::OpenCl;
        let names = plan.steps.iter().map(|step| step.name.clone());
        self.features = names.filter(|it| self.options.enable(it)).collect();
        let named = Environment::named(self.options.environment.name());
        let is_extended = named != Some(self.options.environment);
        self.features
            .extend(is_extended.then(|| format!("SPIR-V {spirv_version}")));
    }

    pub(crate) fn environment(&self) -> protocol::Environment {
        protocol::Environment {
            name: self.options.environment.name().to_owned(),
            title: self.options.environment.to_string(),
            features: self.features.clone(),
        }
    }
}
