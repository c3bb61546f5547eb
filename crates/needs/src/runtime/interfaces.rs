//! The inputs and outputs of a stage: their locations and components, and the built-ins among them.

use spvlens_device::{Extra, Limit, UsageRule};
use spvlens_grammar::enumerants::{BuiltIn, Decoration, ExecutionModel, StorageClass};
use spvlens_model::{EntryPoint, Footprint, LOCATION_COMPONENTS, Target, Type, Variable};
use spvlens_module::op::decoration;
use spvlens_module::{Id, List};

use super::{Pass, Sum, signed};

/// The bytes of a location in the memory for a mesh shader's outputs.
const LOCATION_BYTES: u64 = 16;

/// An input or an output, or a member of a block of those.
#[derive(Clone, Copy)]
pub(super) struct Part<'m> {
    pub(super) variable: Variable<'m>,
    /// What its decorations are on.
    pub(super) target: Target,
    pub(super) footprint: Footprint,
    built_in: Option<BuiltIn>,
    location: Option<u64>,
    /// Whether it is for a patch or a primitive, and not for a vertex.
    is_shared: bool,
    /// False for a built-in that is only declared, as most in `gl_PerVertex` are.
    is_used: bool,
}

/// The parts of one entry point's interface.
#[derive(Default)]
pub(super) struct Interface<'m> {
    pub(super) inputs: Vec<Part<'m>>,
    pub(super) outputs: Vec<Part<'m>>,
}

impl Interface<'_> {
    pub(super) fn writes(&self, built_in: BuiltIn) -> bool {
        self.outputs
            .iter()
            .any(|it| it.built_in == Some(built_in) && it.is_used)
    }

    /// The components that the outputs of a vertex fill, or else those of a patch or a primitive.
    pub(super) fn output_components(&self, is_shared: bool) -> Sum {
        let mut sum = Sum::default();
        for part in self
            .outputs
            .iter()
            .filter(|it| it.is_used && it.is_shared == is_shared)
        {
            sum.add(part.footprint.components, part.variable.index);
        }
        sum
    }

    /// Those of a patch without the levels of tessellation.
    pub(super) fn own_patch_components(&self) -> Sum {
        let mut sum = Sum::default();
        for part in self
            .outputs
            .iter()
            .filter(|it| it.is_shared && it.built_in.is_none())
        {
            sum.add(part.footprint.components, part.variable.index);
        }
        sum
    }

    /// The memory of a mesh shader's outputs, by "Mesh Shader Output" in the Vulkan specification.
    pub(super) fn mesh_memory(&self, vertices: u32, primitives: u32) -> Sum {
        let mut sum = Sum::default();
        let rates = [
            (false, vertices, Limit::MeshOutputPerVertexGranularity),
            (true, primitives, Limit::MeshOutputPerPrimitiveGranularity),
        ];
        for (is_shared, count, granularity) in rates {
            let parts = self
                .outputs
                .iter()
                .filter(|it| it.is_used && it.is_shared == is_shared && !it.is_indices());
            let mut locations = 0_u64;
            for (part, new) in new_locations(parts) {
                locations = locations.saturating_add(new);
                sum.parts
                    .push((new.saturating_mul(count.into()), part.variable.index));
            }
            let each = signed(locations.saturating_mul(LOCATION_BYTES));
            sum.extras.push(Extra::Rounded {
                count: count.into(),
                granularity,
                each,
            });
        }
        sum
    }
}

impl Part<'_> {
    fn is_indices(&self) -> bool {
        use BuiltIn as B;
        matches!(
            self.built_in,
            Some(
                B::PrimitivePointIndicesEXT
                    | B::PrimitiveLineIndicesEXT
                    | B::PrimitiveTriangleIndicesEXT
                    | B::PrimitiveIndicesNV
                    | B::PrimitiveCountNV
            )
        )
    }
}

impl<'m> Pass<'m> {
    pub(super) fn note_built_ins(&mut self, variable: Variable<'m>) {
        let is_interface = matches!(
            variable.storage_class,
            StorageClass::Input | StorageClass::Output
        );
        if is_interface && variable.is_qualified(Decoration::BuiltIn) {
            self.built_in_variables.insert(variable.id);
        }
    }

    /// Notes the built-in that `pointer` is, or that an access chain's `indexes` select in it.
    pub(super) fn access(&mut self, pointer: Id, indexes: Option<List<'_, Id>>) {
        if self.built_in_variables.contains(&pointer) {
            let data = self
                .model
                .type_of(pointer)
                .pointee()
                .filter(|it| it.element().members().is_some());
            let member = || {
                self.model
                    .integer(indexes?.get(data?.dimensions() as usize)?)
            };
            self.accessed.insert(Target {
                id: pointer,
                member: member(),
            });
        }
    }

    pub(super) fn interface(&mut self, entry_point: EntryPoint<'m>) -> Interface<'m> {
        let (model, mut all) = (self.model, Interface::default());
        let mut listed = Vec::from_iter(
            entry_point
                .interface
                .iter()
                .filter_map(|id| model.variable(model.definition(id)?)),
        );
        listed.sort_by_key(|it| it.index);
        listed.dedup_by_key(|it| it.index);
        for variable in listed {
            let parts = match variable.storage_class {
                StorageClass::Input => &mut all.inputs,
                StorageClass::Output => &mut all.outputs,
                _ => continue,
            };
            self.current = variable.index;
            let ty = variable.type_per_vertex(entry_point.execution_model);
            if ty.and_then(|ty| self.parts(variable, ty, parts)).is_none() {
                self.cannot_measure("how many locations an input or an output takes");
            }
        }
        all
    }

    fn parts(
        &mut self,
        variable: Variable<'m>,
        ty: Type<'m>,
        all: &mut Vec<Part<'m>>,
    ) -> Option<()> {
        let (model, whole) = (self.model, self.constants.footprint(ty)?);
        if whole.least_width == 8 {
            self.violate(UsageRule::ByteInterface, &|| {
                "this variable holds 8-bit values".to_owned()
            });
        }
        let location = |target: Target| {
            model
                .decoration::<decoration::Location>(target)
                .map(|it| u64::from(it.location))
        };
        let part = |target: Target, footprint, next: Option<u64>| {
            let built_in = model
                .decoration::<decoration::BuiltIn>(target)
                .map(|it| it.built_in);
            let has = |it| model.is_decorated(target, it) || model.is_decorated(variable.id, it);
            let is_accessed = |member| {
                self.accessed.contains(&Target {
                    id: variable.id,
                    member,
                })
            };
            Part {
                variable,
                target,
                footprint,
                built_in,
                location: location(target).or(next),
                is_shared: has(Decoration::Patch) || has(Decoration::PerPrimitiveEXT),
                is_used: built_in.is_none() || is_accessed(None) || is_accessed(target.member),
            }
        };
        let Some(members) = ty
            .members()
            .filter(|_| model.is_decorated(ty.id(), Decoration::Block))
        else {
            all.push(part(variable.id.into(), whole, None));
            return Some(());
        };
        let mut next = location(variable.id.into());
        for (index, member) in (0..).zip(members.iter()) {
            let member = part(
                (ty.id(), index).into(),
                self.constants.footprint(member)?,
                next,
            );
            next = member
                .location
                .map(|it| it.saturating_add(member.footprint.locations));
            all.push(member);
        }
        Some(())
    }

    /// Compares the locations with their limits. It gives those of a fragment shader's color attachments.
    pub(super) fn locations(&mut self, stage: ExecutionModel, interface: &Interface<'m>) -> Sum {
        use {ExecutionModel as E, Limit as L};
        let (inputs, outputs) = match stage {
            E::Vertex => (None, Some(L::MaxVertexOutputComponents)),
            E::TessellationControl => (
                Some(L::MaxTessellationControlPerVertexInputComponents),
                Some(L::MaxTessellationControlPerVertexOutputComponents),
            ),
            E::TessellationEvaluation => (
                Some(L::MaxTessellationEvaluationInputComponents),
                Some(L::MaxTessellationEvaluationOutputComponents),
            ),
            E::Geometry => (
                Some(L::MaxGeometryInputComponents),
                Some(L::MaxGeometryOutputComponents),
            ),
            E::Fragment => (Some(L::MaxFragmentInputComponents), None),
            E::MeshEXT => (None, Some(L::MaxMeshOutputComponents)),
            E::MeshNV => (None, Some(L::MaxFragmentInputComponents)),
            _ => (None, None),
        };
        for (limit, parts) in [(inputs, &interface.inputs), (outputs, &interface.outputs)] {
            limit.inspect(|&limit| self.take_sum(limit, &self.components(parts)));
            self.built_in_arrays(parts);
        }
        let first_input = interface.inputs.iter().find(|it| it.location.is_some());
        if let Some(first) = first_input.filter(|_| inputs.is_some()) {
            self.current = first.variable.index;
            self.note(UsageRule::EarlierStage);
        }
        let mut attachments = Sum::default();
        match stage {
            E::Vertex => self.take_sum(
                L::MaxVertexInputAttributes,
                &highest_location(&interface.inputs),
            ),
            E::Fragment => {
                self.take_sum(
                    L::MaxFragmentOutputAttachments,
                    &highest_location(&interface.outputs),
                );
                attachments = self.color_attachments(&interface.outputs);
            }
            _ => {}
        }
        attachments
    }

    /// Up to the end of the last location, or up to the last component with the built-ins after that.
    fn components(&self, parts: &[Part<'m>]) -> Sum {
        let (mut own, mut built_ins) = (Sum::default(), Sum::default());
        for part in parts {
            let component = self.model.decoration::<decoration::Component>(part.target);
            match part.location {
                Some(location) => own.reach(
                    part.footprint
                        .end(location, component.map_or(0, |it| it.component)),
                    part.variable.index,
                ),
                // The validation layer counts every built-in, also those that no stage passes on.
                None if part.built_in.is_some() && !part.is_indices() => {
                    built_ins.add(part.footprint.components, part.variable.index)
                }
                None => {}
            }
        }
        let mut all = own.plus(&built_ins);
        all.total = all.total.max(
            own.total
                .div_ceil(LOCATION_COMPONENTS)
                .saturating_mul(LOCATION_COMPONENTS),
        );
        all
    }

    fn color_attachments(&mut self, outputs: &[Part<'m>]) -> Sum {
        let mut sum = Sum::default();
        for (part, new) in new_locations(outputs.iter().filter(|it| it.location.is_some())) {
            self.current = part.variable.index;
            let index = self.model.decoration::<decoration::Index>(part.target);
            self.note_if(
                index.is_some_and(|it| it.index > 0),
                UsageRule::DualSourceBlend,
            );
            sum.add(new, part.variable.index);
        }
        sum
    }

    fn built_in_arrays(&mut self, parts: &[Part<'m>]) {
        let mut distances = Sum::default();
        // glslang declares one distance of each kind in every block, also for devices that have none.
        for part in parts
            .iter()
            .filter(|it| it.is_used || it.footprint.components > 1)
        {
            let (length, index) = (part.footprint.components, part.variable.index);
            let limit = match part.built_in {
                Some(BuiltIn::ClipDistance) => Limit::MaxClipDistances,
                Some(BuiltIn::CullDistance) => Limit::MaxCullDistances,
                Some(BuiltIn::SampleMask) => Limit::MaxSampleMaskWords,
                _ => continue,
            };
            self.current = index;
            self.take(limit, signed(length));
            if limit != Limit::MaxSampleMaskWords {
                distances.add(length, index);
            }
        }
        self.take_sum(Limit::MaxCombinedClipAndCullDistances, &distances);
    }
}

/// Each part, with how many of its locations no part before it has. A built-in shares none.
fn new_locations<'p, 'm>(parts: impl Iterator<Item = &'p Part<'m>>) -> Vec<(&'p Part<'m>, u64)> {
    let (mut parts, mut end) = (Vec::from_iter(parts), 0);
    parts.sort_by_key(|it| it.location);
    let count = |part: &'p Part<'m>| {
        let Some(start) = part.location else {
            return (part, part.footprint.locations);
        };
        let (first_new, own_end) = (
            start.max(end),
            start.saturating_add(part.footprint.locations),
        );
        end = end.max(own_end);
        (part, own_end.saturating_sub(first_new))
    };
    parts.into_iter().map(count).collect()
}

/// The number after that of the last location.
fn highest_location(parts: &[Part<'_>]) -> Sum {
    let mut sum = Sum::default();
    for (part, location) in parts.iter().filter_map(|it| Some((it, it.location?))) {
        sum.reach(
            location.saturating_add(part.footprint.locations),
            part.variable.index,
        );
    }
    sum
}
