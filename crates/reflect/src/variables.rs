//! Inputs and outputs, by "Location and Component Assignment" in the Vulkan specification.

use spvlens_grammar::enumerants::{BuiltIn, Decoration, ExecutionModel, StorageClass};
use spvlens_model::{Target, Type};
use spvlens_module::InstructionIndex;
use spvlens_module::op::decoration;

use crate::report::WHOLE_MODULE;
use crate::{ENTRY_BYTES, Global, Reflection};

/// Decorations and storage classes, with GLSL's words for them.
pub(crate) const QUALIFIERS: [(Decoration, &str); 10] = [
    (Decoration::Flat, "flat"),
    (Decoration::NoPerspective, "noperspective"),
    (Decoration::Centroid, "centroid"),
    (Decoration::Sample, "sample"),
    (Decoration::Patch, "patch"),
    (Decoration::Invariant, "invariant"),
    (Decoration::PerPrimitiveEXT, "perprimitiveEXT"),
    (Decoration::PerVertexKHR, "pervertexEXT"),
    (Decoration::PerViewNV, "perviewNV"),
    (Decoration::PerTaskNV, "taskNV"),
];
const PAYLOADS: [(StorageClass, &str); 6] = [
    (StorageClass::RayPayloadKHR, "rayPayloadEXT"),
    (StorageClass::IncomingRayPayloadKHR, "rayPayloadInEXT"),
    (StorageClass::HitAttributeKHR, "hitAttributeEXT"),
    (StorageClass::CallableDataKHR, "callableDataEXT"),
    (StorageClass::IncomingCallableDataKHR, "callableDataInEXT"),
    (
        StorageClass::TaskPayloadWorkgroupEXT,
        "taskPayloadSharedEXT",
    ),
];

/// Which way a variable passes between stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the stage before.
    Input,
    /// To the stage after.
    Output,
    /// Between ray-tracing stages, or from a task to a mesh stage.
    Payload,
}

impl Direction {
    /// That of the variables of a storage class, if they pass between stages.
    pub fn of(storage_class: StorageClass) -> Option<Self> {
        match storage_class {
            StorageClass::Input => Some(Self::Input),
            StorageClass::Output => Some(Self::Output),
            _ => PAYLOADS
                .iter()
                .any(|it| it.0 == storage_class)
                .then_some(Self::Payload),
        }
    }
}

/// An input, an output or a payload, or a member of one.
pub struct StageVariable<'m> {
    pub(crate) target: Target,
    /// Its name, or else its block's.
    pub name: String,
    /// Its instruction; for a member, the decoration that places it or else its struct.
    pub index: InstructionIndex,
    /// Its type.
    pub ty: Type<'m>,
    /// Its first location.
    pub location: Option<u32>,
    /// How many locations it takes, for one vertex if it is an array of them.
    pub location_count: Option<u32>,
    /// Its first component.
    pub component: Option<u32>,
    /// What it is, if it is built in.
    pub built_in: Option<BuiltIn>,
    /// Interpolation and the like, as GLSL spells them: `flat`, `patch`, `index = 1`.
    pub qualifiers: Vec<String>,
    /// The members of a block or a struct.
    pub members: Vec<Self>,
}

impl<'m> Reflection<'m> {
    /// In the module's order.
    pub fn passed_variables(
        &self,
        direction: Direction,
    ) -> impl Iterator<Item = Global<'m>> + use<'m> {
        self.globals()
            .filter(move |it| Direction::of(it.storage_class) == Some(direction))
    }

    /// What one of those is to `stage`.
    pub fn stage_variable(
        &self,
        global: Global<'m>,
        stage: Option<ExecutionModel>,
    ) -> StageVariable<'m> {
        let mut variable = self.locate(global.id.into(), self.per_vertex(global, stage), None, 0);
        (variable.name, variable.index, variable.ty) =
            (self.variable_name(global), global.index, global.ty);
        if let Some(&(_, word)) = PAYLOADS.iter().find(|it| it.0 == global.storage_class) {
            (variable.qualifiers, variable.location_count) = (vec![word.to_owned()], None);
            forget_locations(&mut variable.members);
        }
        variable
    }

    /// Its type without the array that has an element for each vertex or primitive.
    pub(crate) fn per_vertex(&self, global: Global<'m>, stage: Option<ExecutionModel>) -> Type<'m> {
        stage
            .and_then(|it| global.type_per_vertex(it))
            .unwrap_or(global.ty)
    }

    /// A variable or a member without its name and place. It is at `next` unless it says otherwise.
    fn locate(
        &self,
        target: Target,
        ty: Type<'m>,
        next: Option<u32>,
        depth: usize,
    ) -> StageVariable<'m> {
        let (model, element, mut members) = (self.model, ty.element(), Vec::new());
        let location = model
            .decoration::<decoration::Location>(target)
            .map(|it| it.location)
            .or(next);
        let (declaration, mut next) = (element.index().unwrap_or(WHOLE_MODULE), location);
        for (index, member_type) in
            (0..).zip(element.members().into_iter().flat_map(|it| it.iter()))
        {
            if !self.report.lists_depth(depth + 1, declaration) || !self.report.spend(ENTRY_BYTES) {
                break;
            }
            let target = Target::from((element.id(), index));
            let mut member = self.locate(target, member_type, next, depth + 1);
            let placed_by = [Decoration::Location, Decoration::BuiltIn]
                .into_iter()
                .find_map(|it| model.decorated(target, it));
            (member.name, member.index) = (
                self.member_name(element.id(), index),
                placed_by.map_or(declaration, |it| it.index),
            );
            next = member
                .location
                .zip(member.location_count)
                .and_then(|(start, count)| start.checked_add(count));
            members.push(member);
        }
        let location = location.or(members.iter().filter_map(|it| it.location).min());
        StageVariable {
            target,
            name: String::new(),
            index: declaration,
            ty,
            location,
            location_count: location
                .and(self.constants.footprint(ty))
                .and_then(|it| it.locations.try_into().ok()),
            component: model
                .decoration::<decoration::Component>(target)
                .map(|it| it.component),
            built_in: model
                .decoration::<decoration::BuiltIn>(target)
                .map(|it| it.built_in),
            qualifiers: self.qualifiers(target),
            members,
        }
    }

    fn qualifiers(&self, target: Target) -> Vec<String> {
        let model = self.model;
        let plain = QUALIFIERS
            .iter()
            .filter(|it| model.is_decorated(target, it.0))
            .map(|it| it.1.to_owned());
        let numbered = [
            (
                "index",
                model
                    .decoration::<decoration::Index>(target)
                    .map(|it| it.index),
            ),
            (
                "stream",
                model
                    .decoration::<decoration::Stream>(target)
                    .map(|it| it.stream_number),
            ),
            (
                "xfb_buffer",
                model
                    .decoration::<decoration::XfbBuffer>(target)
                    .map(|it| it.xfb_buffer_number),
            ),
            (
                "xfb_offset",
                model
                    .decoration::<decoration::Offset>(target)
                    .map(|it| it.byte_offset),
            ),
        ];
        plain
            .chain(
                numbered
                    .into_iter()
                    .filter_map(|(word, value)| Some(format!("{word} = {}", value?))),
            )
            .collect()
    }
}

/// The members of a payload take no locations.
fn forget_locations(members: &mut [StageVariable<'_>]) {
    for member in members {
        (member.location, member.location_count) = (None, None);
        forget_locations(&mut member.members);
    }
}
