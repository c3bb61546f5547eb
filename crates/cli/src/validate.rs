//! `spvlens val`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use serde::Serialize;
use spvlens_engine::Validator;
use spvlens_protocol::inspect::Look;
use spvlens_protocol::validate::{
    AUTOMATIC, DescriptorLayout, ENVIRONMENTS, Options, Validated, verdict,
};

use crate::batch::{self, Outcome};
use crate::failure::{Done, Failure};
use crate::folder::Walk;
use crate::input::Source;
use crate::json::json_line;
use crate::modules::{Choice, Name};
use crate::report::Reporter;

// The flags are spirv-val's, and as there a later one replaces an earlier one.
#[derive(Args)]
#[command(args_override_self = true)]
pub(crate) struct Val {
    /// Modules in any form, files with modules in them, folders with .spv and .spvasm files, or - for standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    walk: Walk,
    /// The environment; auto infers it from each module, and assumes the device features
    /// that it needs [default: spv1.6]
    #[arg(long, value_name = "ENV", value_parser = environments())]
    target_env: Option<String>,
    /// Print one JSON object for each module
    #[arg(long)]
    json: bool,

    /// Let variables hold logical pointers, and functions return them
    #[arg(long, help_heading = RULES)]
    relax_logical_pointer: bool,
    /// Require only component alignment for vectors, as VK_KHR_relaxed_block_layout and Vulkan 1.1 do
    #[arg(long, help_heading = RULES)]
    relax_block_layout: bool,
    /// Let a uniform buffer have the layout of a storage buffer (uniformBufferStandardLayout)
    #[arg(long, help_heading = RULES)]
    uniform_buffer_standard_layout: bool,
    /// Check blocks only against the scalar layout rules (scalarBlockLayout)
    #[arg(long, help_heading = RULES)]
    scalar_block_layout: bool,
    /// Check workgroup blocks only against the scalar layout rules (workgroupMemoryExplicitLayoutScalarBlockLayout)
    #[arg(long, help_heading = RULES)]
    workgroup_scalar_block_layout: bool,
    /// Do not check offsets and strides
    #[arg(long, help_heading = RULES)]
    skip_block_layout: bool,
    /// Let a struct be stored through a pointer to another struct type with the same layout
    #[arg(long, help_heading = RULES)]
    relax_struct_store: bool,
    /// Allow LocalSizeId before Vulkan 1.3 (maintenance4)
    #[arg(long, help_heading = RULES)]
    allow_localsizeid: bool,
    /// Allow the image operand Offset outside gathers in Vulkan (maintenance8)
    #[arg(long, help_heading = RULES)]
    allow_offset_texture_operand: bool,
    /// Allow bit-field instructions on integers of any width in Vulkan (maintenance9)
    #[arg(long, help_heading = RULES)]
    allow_vulkan_32_bit_bitwise: bool,
    /// Allow what HLSL compilers write before they legalize it
    #[arg(long, help_heading = RULES)]
    before_hlsl_legalization: bool,

    /// The maximum number of members in a struct
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_struct_members: Option<u32>,
    /// The maximum nesting depth of structs
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_struct_depth: Option<u32>,
    /// The maximum number of local variables
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_local_variables: Option<u32>,
    /// The maximum number of global variables
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_global_variables: Option<u32>,
    /// The maximum number of cases in a switch
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_switch_branches: Option<u32>,
    /// The maximum number of parameters of a function
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_function_args: Option<u32>,
    /// The maximum nesting depth of control flow
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_control_flow_nesting_depth: Option<u32>,
    /// The maximum number of indexes in an access chain
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_access_chain_indexes: Option<u32>,
    /// The maximum id bound
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_id_bound: Option<u32>,

    /// The size and alignment, in bytes, of a buffer or acceleration structure descriptor
    #[arg(long, value_name = "SIZE:ALIGN", value_parser = layout, help_heading = HEAPS)]
    buffer_descriptor_layout: Option<DescriptorLayout>,
    /// The size and alignment, in bytes, of an image descriptor
    #[arg(long, value_name = "SIZE:ALIGN", value_parser = layout, help_heading = HEAPS)]
    image_descriptor_layout: Option<DescriptorLayout>,
    /// The size and alignment, in bytes, of a sampler descriptor
    #[arg(long, value_name = "SIZE:ALIGN", value_parser = layout, help_heading = HEAPS)]
    sampler_descriptor_layout: Option<DescriptorLayout>,
    /// The size and alignment, in bytes, of a tensor descriptor
    #[arg(long, value_name = "SIZE:ALIGN", value_parser = layout, help_heading = HEAPS)]
    tensor_descriptor_layout: Option<DescriptorLayout>,
}

const RULES: &str = "Relaxed rules";
const LIMITS: &str = "Limits";
const HEAPS: &str = "Descriptor heaps";

fn environments() -> PossibleValuesParser {
    PossibleValuesParser::new(ENVIRONMENTS.iter().map(|it| it.0).chain([AUTOMATIC]))
}

fn layout(text: &str) -> Result<DescriptorLayout, &'static str> {
    let read = |(size, alignment): (&str, &str)| {
        Some(DescriptorLayout {
            size: size.parse().ok()?,
            alignment: alignment.parse().ok()?,
        })
    };
    (text.split_once(':').and_then(read)).ok_or("expected SIZE:ALIGN, such as 16:8")
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    name: &'a Name,
    #[serde(flatten)]
    validated: &'a Validated,
}

pub(crate) fn run(arguments: &Val, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let validator = Validator::new(&arguments.options())?;
    batch::for_each(
        &arguments.walk.expand(&arguments.files)?,
        &arguments.choice,
        reporter,
        |bytes| validator.file(bytes, Look::default()),
        |Outcome { name, result, .. }, reporter| {
            let file = &name.to_string();
            let is_opened = !matches!(result, Err(Failure::Read { .. }));
            let (validated, text) = result.unwrap_or_else(|failure| {
                let unread = vec![reporter.unread(failure)];
                (validator.unreadable(unread), String::new())
            });
            if is_opened {
                reporter.problems(&Source::whole(file, &text), &validated.diagnostics);
            }
            if validated.valid != Some(true) {
                reporter.unmet();
            }
            if arguments.json {
                let (name, validated) = (&name, &validated);
                json_line(&Line { name, validated }, out)?;
            } else if is_opened {
                conclude(file, &validated, out)?;
            }
            Ok(out.flush()?)
        },
    )
}

fn conclude(file: &str, validated: &Validated, out: &mut dyn Write) -> io::Result<()> {
    let Validated {
        environment,
        error_count,
        warning_count,
        ..
    } = validated;
    let (verdict, title) = (verdict(validated.valid), environment.describe());
    write!(out, "{file}: {verdict} for {title} ({})", environment.name)?;
    let counts = [(*error_count, "error"), (*warning_count, "warning")];
    for (count, noun) in counts.into_iter().filter(|it| it.0 > 0) {
        write!(out, ", {count} {noun}{}", if count == 1 { "" } else { "s" })?;
    }
    if (validated.diagnostics.len() as u64) < u64::from(*error_count) + u64::from(*warning_count) {
        write!(out, ", of which {} are listed", validated.diagnostics.len())?;
    }
    match &validated.cannot_tell {
        Some(why) => writeln!(out, ": {why}"),
        None => writeln!(out),
    }
}

impl Val {
    fn options(&self) -> Options {
        Options {
            target_env: self.target_env.clone(),
            relax_logical_pointer: self.relax_logical_pointer,
            relax_block_layout: self.relax_block_layout,
            uniform_buffer_standard_layout: self.uniform_buffer_standard_layout,
            scalar_block_layout: self.scalar_block_layout,
            workgroup_scalar_block_layout: self.workgroup_scalar_block_layout,
            skip_block_layout: self.skip_block_layout,
            relax_struct_store: self.relax_struct_store,
            allow_localsizeid: self.allow_localsizeid,
            allow_offset_texture_operand: self.allow_offset_texture_operand,
            allow_vulkan_32_bit_bitwise: self.allow_vulkan_32_bit_bitwise,
            before_hlsl_legalization: self.before_hlsl_legalization,
            max_struct_members: self.max_struct_members,
            max_struct_depth: self.max_struct_depth,
            max_local_variables: self.max_local_variables,
            max_global_variables: self.max_global_variables,
            max_switch_branches: self.max_switch_branches,
            max_function_args: self.max_function_args,
            max_control_flow_nesting_depth: self.max_control_flow_nesting_depth,
            max_access_chain_indexes: self.max_access_chain_indexes,
            max_id_bound: self.max_id_bound,
            buffer_descriptor_layout: self.buffer_descriptor_layout,
            image_descriptor_layout: self.image_descriptor_layout,
            sampler_descriptor_layout: self.sampler_descriptor_layout,
            tensor_descriptor_layout: self.tensor_descriptor_layout,
        }
    }
}
