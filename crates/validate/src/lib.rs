//! Whether a module is valid: the rules of SPIR-V, its extensions and its environments.
//!
//! An error is what spirv-val refuses, and a warning is what only a specification forbids. Each file
//! has the rules of one subject, and `passes.rs` lists them. This crate knows nothing of devices,
//! reports or the page. It is internal to spvlens, and may change with any release.
//!
//! ```
//! use spvlens_model::Model;
//! use spvlens_needs::Requirements;
//! use spvlens_validate::{Options, Verdict, validate};
//!
//! let text = "OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450
//!             %float = OpTypeFloat 32  %matrix = OpTypeMatrix %float 4";
//! let model = Model::new(spvlens_container::load(text.as_bytes()).module.unwrap());
//! let validation = validate(&model, &Requirements::of(&model), &Options::default());
//! assert_eq!((validation.verdict, validation.findings.len()), (Verdict::Invalid, 1));
//! ```

#[macro_use]
mod fault;

mod built_ins;
mod check;
mod constants;
mod context;
mod debug;
mod decorations;
mod expected;
mod explanations;
mod extended;
mod findings;
mod flow;
mod functions;
mod graphs;
mod groups;
mod images;
mod memory;
mod meshes;
mod operands;
mod operations;
mod options;
mod passes;
mod pipes;
mod rays;
mod scopes;
mod stages;
mod structure;
mod tensors;
mod ty;
mod types;

use spvlens_model::Model;
use spvlens_needs::Requirements;

pub use self::explanations::explain_rule;
pub use self::findings::{Finding, MAX_FINDINGS, Related, Source};
pub use self::options::{Api, DescriptorLayout, Environment, Limits, Options};

/// What every file of rules needs.
mod prelude {
    pub(crate) use spvlens_grammar::enumerants::{
        Capability, Decoration, ExecutionModel, StorageClass,
    };
    pub(crate) use spvlens_grammar::{Opcode, Version};
    pub(crate) use spvlens_module::op::{self, Op};
    pub(crate) use spvlens_module::{Id, Instruction};

    pub(crate) use crate::check::Check;
    pub(crate) use crate::context::Context;
    pub(crate) use crate::expected::*;
    pub(crate) use crate::fault::{Checked, Fault, any_of};
    pub(crate) use crate::ty::{Contents, Form, Ty};
}

/// What [`validate`] found.
#[derive(Clone, Debug)]
pub struct Validation {
    /// Whether the module is valid.
    pub verdict: Verdict,
    /// In the order of their instructions, up to [`MAX_FINDINGS`] of each severity.
    pub findings: Vec<Finding>,
    /// How many errors there are, listed or not.
    pub error_count: u32,
    /// How many warnings there are, likewise.
    pub warning_count: u32,
}

/// Whether a module is valid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It breaks no rule.
    Valid,
    /// It has an error.
    Invalid,
    /// No error was found, but not all could be checked, for this reason.
    CannotTell(String),
}

/// Checks `model`, whose `requirements` these are.
pub fn validate(model: &Model, requirements: &Requirements, options: &Options) -> Validation {
    let context = context::Context::new(model, requirements, options);
    passes::run(&context);
    context.findings.take().finish()
}
