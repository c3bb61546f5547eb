//! The form that each global variable takes in GLSL.

use spvlens_grammar::enumerants::{BuiltIn, Decoration, ExecutionModel, StorageClass};
use spvlens_model::{EntryPoint, Model, Type, Variable};
use spvlens_module::Id;
use spvlens_module::op::decoration;

use super::built_ins::{self, Spelling};
use super::{Order, Section, is_block};
use crate::{HashMap, effects};

pub(crate) struct VariableFacts {
    pub(crate) shape: Shape,
    pub(crate) section: Section,
    /// That of an entry point that lists it.
    pub(crate) stage: Option<ExecutionModel>,
    /// Its place among [`effects::Effects`].
    pub(crate) bit: u16,
    /// The number by which GLSL names a payload.
    pub(crate) payload: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Plain,
    /// An input for each vertex of a patch, to which GLSL gives another length.
    PatchArray,
    /// A block or an array of them, which GLSL cannot read or write as a whole.
    Block,
    BuiltIn(Spelling),
    /// An array of one built-in, which GLSL has as a member of an array of blocks: `gl_in[i].gl_Position`.
    BuiltInArray {
        array: &'static str,
        member: Spelling,
    },
    /// A block of built-ins. Unless there is an array of those, its members stand alone.
    BuiltInBlock {
        array: Option<&'static str>,
    },
}

pub(super) fn all(
    model: &Model,
    main: Option<EntryPoint<'_>>,
    order: &Order,
    is_kernel: bool,
) -> HashMap<Id, VariableFacts> {
    let mut stages = HashMap::default();
    for entry_point in main.into_iter().chain(model.entry_points()) {
        entry_point
            .interface
            .iter()
            .for_each(|id| _ = stages.entry(id).or_insert(entry_point.execution_model));
    }
    let facts = |variable: Variable<'_>| {
        let stage = stages
            .get(&variable.id)
            .copied()
            .or(main.map(|it| it.execution_model));
        VariableFacts {
            shape: if is_kernel {
                Shape::Plain
            } else {
                Shape::of(model, variable, stage)
            },
            section: order.section_of(variable.id),
            stage,
            payload: None,
            bit: match effects::of_variable(model, variable) {
                bit if is_kernel && bit != 0 => effects::MEMORY,
                bit => bit,
            },
        }
    };
    let mut all = model
        .global_variables()
        .map(|it| (it.id, facts(it)))
        .collect();
    use StorageClass as S;
    for kinds in [
        [S::RayPayloadKHR, S::IncomingRayPayloadKHR],
        [S::CallableDataKHR, S::IncomingCallableDataKHR],
    ] {
        number_payloads(model, kinds, &mut all);
    }
    all
}

/// SPIR-V names a payload by its pointer, and so need not give it a location of its own.
fn number_payloads(model: &Model, kinds: [StorageClass; 2], all: &mut HashMap<Id, VariableFacts>) {
    let payloads = Vec::from_iter(
        model
            .global_variables()
            .filter(|it| kinds.contains(&it.storage_class)),
    );
    let own = |id| {
        model
            .decoration::<decoration::Location>(id)
            .map(|it| it.location)
    };
    let are_distinct = crate::HashSet::from_iter(payloads.iter().filter_map(|it| own(it.id))).len()
        == payloads.len();
    for (position, variable) in (0..).zip(payloads) {
        all.entry(variable.id).and_modify(|it| {
            it.payload = own(variable.id).filter(|_| are_distinct).or(Some(position))
        });
    }
}

impl Shape {
    pub(crate) fn of(model: &Model, variable: Variable<'_>, stage: Option<ExecutionModel>) -> Self {
        let Some(ty) = variable.data_type else {
            return Self::Plain;
        };
        let array_of = |built_in: BuiltIn| {
            let stage = stage.filter(|&it| {
                variable
                    .type_per_vertex(it)
                    .is_some_and(|it| it.id() != ty.id())
            })?;
            built_ins::array_of(built_in, stage, variable.storage_class)
        };
        if let Some(it) = model.decoration::<decoration::BuiltIn>(variable.id) {
            return match (
                built_ins::spelling(it.built_in, stage, variable.storage_class),
                array_of(it.built_in),
            ) {
                (Some(member), Some(array)) => Self::BuiltInArray { array, member },
                (Some(spelling), None) => Self::BuiltIn(spelling),
                (None, _) => Self::Plain,
            };
        }
        let element = ty.element();
        if let Some(first) = model.decoration::<decoration::BuiltIn>((element.id(), 0)) {
            return Self::BuiltInBlock {
                array: array_of(first.built_in),
            };
        }
        use StorageClass as S;
        let is_block = match variable.storage_class {
            S::Uniform | S::StorageBuffer | S::PushConstant | S::ShaderRecordBufferKHR => {
                element.members().is_some()
            }
            S::Input | S::Output => {
                is_block(model, element) || has_qualified_member(model, element)
            }
            S::Workgroup => is_block(model, element),
            _ => false,
        };
        let is_tessellation = matches!(
            stage,
            Some(ExecutionModel::TessellationControl | ExecutionModel::TessellationEvaluation)
        );
        match is_block {
            true => Self::Block,
            false
                if is_tessellation
                    && variable.storage_class == S::Input
                    && !variable.is_qualified(Decoration::Patch) =>
            {
                Self::PatchArray
            }
            false => Self::Plain,
        }
    }
}

/// Only a block's members can say where they are and how they are interpolated.
fn has_qualified_member(model: &Model, ty: Type<'_>) -> bool {
    let count = ty.members().map_or(0, |it| it.len() as u32);
    let mut all = (0..count).flat_map(|index| model.decorations_of((ty.id(), index)));
    use Decoration as D;
    all.any(|it| {
        matches!(
            it.decoration.value,
            D::Location | D::Flat | D::NoPerspective | D::Centroid | D::Sample | D::Patch
        )
    })
}
