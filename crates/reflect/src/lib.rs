//! What a module expects of the host: descriptors, blocks, the inputs and outputs of its stages, the
//! arguments of its kernels, the layout of a pipeline, and structs for the host's code. It is internal to spvlens, and may change
//! with any release.
//!
//! A few types can describe any number of members, and a few entry points any number of uses. So each
//! entry is worked out when it is asked for, and counts against the budget of the [`Report`].
//!
//! ```
//! use spvlens_model::{DescriptorType, Model};
//! use spvlens_reflect::{Detail, Reflection};
//!
//! let text = "OpDecorate %s Binding 3  %sampler = OpTypeSampler
//!             %p = OpTypePointer UniformConstant %sampler  %s = OpVariable %p UniformConstant";
//! let model = Model::new(spvlens_container::load(text.as_bytes()).module.unwrap());
//! let reflection = Reflection::new(model.with_defaults(), Detail::Full);
//! let binding = reflection.binding(reflection.descriptors()[0][0]);
//! assert_eq!((binding.binding, binding.descriptor_type), (Some(3), Some(DescriptorType::Sampler)));
//! ```

mod bindings;
mod blocks;
mod checks;
mod connect;
mod constants;
mod entry_points;
mod glsl;
mod heaps;
mod host;
mod kernels;
mod limits;
mod map;
mod names;
mod pipeline;
mod report;
mod variables;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Deref;

use spvlens_grammar::enumerants::StorageClass;
use spvlens_model::{Model, Specialized, Type, Variable};
use spvlens_module::Id;

pub use self::bindings::{Access, Binding, CountKind};
pub use self::blocks::{Block, Member};
pub use self::connect::{Comparison, Connection, StageInterfaces};
pub use self::constants::SpecConstant;
pub use self::entry_points::Resources;
pub use self::heaps::Heap;
pub use self::host::Language;
pub use self::kernels::{Argument, Symbol};
pub use self::map::{Cell, CellKind, Line};
pub use self::pipeline::{
    Pipeline, PipelineBinding, Place, SpecializationEntry, VertexInput, stage_flag,
};
pub use self::report::{Detail, ENTRY_BYTES, Finding, MENTION_BYTES, Report};
pub use self::variables::{Direction, StageVariable};

/// A module's interface under one specialization.
pub struct Reflection<'m> {
    model: &'m Model,
    constants: Specialized<'m>,
    report: Report,
    /// The structs whose layouts have been checked.
    checked: RefCell<BTreeSet<Id>>,
}

/// A variable outside the functions that says what it holds.
#[derive(Clone, Copy)]
pub struct Global<'m> {
    variable: Variable<'m>,
    /// What it holds.
    pub ty: Type<'m>,
}

impl<'m> Global<'m> {
    /// None for an untyped variable without a type.
    pub fn of(variable: Variable<'m>) -> Option<Self> {
        Some(Self {
            variable,
            ty: variable.data_type?,
        })
    }
}

impl<'m> Deref for Global<'m> {
    type Target = Variable<'m>;

    fn deref(&self) -> &Variable<'m> {
        &self.variable
    }
}

impl<'m> Reflection<'m> {
    /// Its report starts with what is wrong with the types, and with the values that were given.
    pub fn new(constants: Specialized<'m>, detail: Detail) -> Self {
        let model = constants.model();
        let report = Report::new(model.module(), detail);
        let all = Self {
            model,
            constants,
            report,
            checked: RefCell::default(),
        };
        all.check_declarations();
        all
    }

    /// The module's model.
    pub fn model(&self) -> &'m Model {
        self.model
    }

    /// What has been found wrong or left out so far.
    pub fn report(&self) -> &Report {
        &self.report
    }

    fn globals(&self) -> impl Iterator<Item = Global<'m>> + use<'m> {
        self.model.global_variables().filter_map(Global::of)
    }

    fn is_kernel(&self) -> bool {
        self.model.declarations().is_kernel()
    }
}

/// Whether a variable of this storage class is a descriptor and a block.
fn is_buffer(class: StorageClass) -> bool {
    matches!(class, StorageClass::Uniform | StorageClass::StorageBuffer)
}
