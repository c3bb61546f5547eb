//! The locations and components that the inputs and outputs of a Vulkan stage take.

use std::collections::BTreeMap;

use spvlens_model::{EntryPoint, Target, Variable};
use spvlens_module::op::decoration;

use crate::prelude::*;
use {Decoration as D, ExecutionModel as E, Opcode as O, StorageClass as S};

/// Those whose locations spirv-val checks.
pub(super) const STAGES: [E; 5] = [
    E::Vertex,
    E::TessellationControl,
    E::TessellationEvaluation,
    E::Geometry,
    E::Fragment,
];

/// Overlaps are looked for below this location, which is far above what any device has.
const MAX_LOCATION: u32 = 4096;

pub(super) struct Locations<'c> {
    cx: &'c Context<'c>,
    /// For each type, how many locations it takes, or the type in it that cannot take any.
    counts: Vec<Result<u32, Id>>,
    /// The variable in each component of the current entry point.
    taken: BTreeMap<(Space, u32), [Option<Id>; 4]>,
}

/// Variables only overlap within one of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Space {
    class: S,
    is_patch: bool,
    /// The second source for blending.
    is_second: bool,
    /// The stream of a geometry shader's output.
    stream: u32,
}

impl<'c> Locations<'c> {
    pub(super) fn new(cx: &'c Context<'c>) -> Self {
        Self {
            cx,
            counts: Vec::new(),
            taken: BTreeMap::new(),
        }
    }

    pub(super) fn check(&mut self, entry_point: EntryPoint<'_>, listed: &[Variable<'_>]) {
        let cx = self.cx;
        if !STAGES.contains(&entry_point.execution_model) {
            return;
        }
        self.taken.clear();
        for &variable in listed
            .iter()
            .filter(|it| matches!(it.storage_class, S::Input | S::Output))
        {
            cx.model
                .instruction(variable.index)
                .into_iter()
                .for_each(|it| cx.check(it, |_| self.variable(entry_point, variable)));
        }
    }

    fn count(&mut self, ty: Ty<'_>) -> Checked<u32> {
        let cx = self.cx;
        if self.counts.is_empty() {
            for ty in cx.model.types().map(|it| cx.ty(it.id())) {
                let of = |part: Ty<'_>| {
                    part.model_type
                        .ordinal()
                        .and_then(|it| self.counts.get(it).copied())
                        .unwrap_or(Ok(1))
                };
                let own = match (ty.form, ty.opcode) {
                    (Form::Scalar | Form::Vector(_), _) if ty.is(NUMBER.or_vector()) => {
                        Ok(components(ty).div_ceil(4))
                    }
                    (Form::Matrix { columns, .. }, _) => ty
                        .part()
                        .map_or(Ok(1), of)
                        .map(|it| it.saturating_mul(columns)),
                    (_, O::TypeArray) => ty
                        .part()
                        .map_or(Ok(1), of)
                        .map(|it| it.saturating_mul(ty.length().unwrap_or(1))),
                    (_, O::TypeStruct) if !has_member_locations(cx, ty) => ty
                        .members()
                        .try_fold(0_u32, |sum, it| Ok(sum.saturating_add(of(it)?))),
                    _ => Err(ty.id()),
                };
                self.counts.push(own);
            }
        }
        ty.model_type.ordinal().map_or(Ok(1), |it| self.counts[it]).map_err(|id| {
            let (part, place) = (cx.ty(id), cx.model.type_named(id).index());
            let fault = match part.opcode {
                O::TypeStruct => fault!("member-location", "members of {part} have a `Location`, but they must inherit their locations from the enclosing variable or member").vuid("Location-04918"),
                _ => fault!("no-location-type", "{part} cannot be passed between stages"),
            };
            place.into_iter().fold(fault, Fault::at)
        })
    }

    fn variable(&mut self, entry_point: EntryPoint<'_>, variable: Variable<'_>) -> Checked {
        let (cx, class) = (self.cx, variable.storage_class);
        let has = |it| cx.model.is_decorated(variable.id, it);
        let is_per_vertex = match (entry_point.execution_model, class) {
            (E::TessellationControl, _) | (E::TessellationEvaluation, S::Input) => !has(D::Patch),
            (E::Geometry, S::Input) => true,
            (E::Fragment, S::Input) => has(D::PerVertexKHR),
            _ => false,
        };
        let whole = cx.ty(variable.data_type.map_or(Id(0), |it| it.id()));
        let data = whole
            .part()
            .filter(|_| is_per_vertex && whole.is_array())
            .unwrap_or(whole);
        let is_block = cx.model.is_decorated(data.id(), D::Block);
        if has(D::BuiltIn) || cx.has_built_in_members(data) {
            return Ok(());
        }
        let at_type = |fault: Fault| {
            data.model_type
                .index()
                .into_iter()
                .fold(fault, Fault::at)
                .related(variable.index, "the variable")
        };
        let is_second = cx
            .model
            .decoration::<decoration::Index>(variable.id)
            .is_some_and(|it| it.index == 1);
        let stream = cx
            .model
            .decoration::<decoration::Stream>(variable.id)
            .filter(|_| (entry_point.execution_model, class) == (E::Geometry, S::Output))
            .map_or(0, |it| it.stream_number);
        let space = Space {
            class,
            is_patch: has(D::Patch),
            is_second,
            stream,
        };
        if has(D::Location) {
            return self.take(entry_point, variable.id, space, variable.id.into(), data);
        }
        require!(
            is_block,
            fault!(
                "no-location",
                "{} is in `{class}`, but has no `Location`",
                cx.name(variable.id)
            )
            .vuid(if data.opcode == O::TypeStruct {
                "Location-04917"
            } else {
                "Location-04916"
            })
            .fix("decorate it with `Location`")
        );
        (0..).zip(data.members()).try_for_each(|(index, member)| {
            require!(
                cx.model.is_decorated((data.id(), index), D::Location),
                at_type(
                    fault!(
                        "no-location",
                        "neither {} nor member {index} of its block has a `Location`",
                        cx.name(variable.id)
                    )
                    .vuid("Location-04919")
                )
            );
            self.take(
                entry_point,
                variable.id,
                space,
                (data.id(), index).into(),
                member,
            )
        })
    }

    /// Gives `owner` the components of a value of `ty` at the location of `target`.
    fn take(
        &mut self,
        entry_point: EntryPoint<'_>,
        owner: Id,
        space: Space,
        target: Target,
        ty: Ty<'_>,
    ) -> Checked {
        let cx = self.cx;
        let start = cx
            .model
            .decoration::<decoration::Location>(target)
            .map_or(0, |it| it.location);
        let (count, element) = (self.count(ty)?, ty.without_arrays());
        let is_packed = element.is(NUMBER.or_vector());
        let first = cx
            .model
            .decoration::<decoration::Component>(target)
            .filter(|_| is_packed)
            .map_or(0, |it| it.component.min(3));
        let (width, per_element) = if is_packed {
            (components(element), components(element).div_ceil(4).max(1))
        } else {
            (4, 1)
        };
        let mut neighbour = None;
        for location in start..start.saturating_add(count).min(MAX_LOCATION) {
            let before = (location - start) % per_element * 4;
            let slots = self.taken.entry((space, location)).or_default();
            neighbour = neighbour.or(slots.iter().flatten().copied().find(|&it| it != owner));
            for component in
                (0..4).filter(|it| (first..first.saturating_add(width)).contains(&(before + it)))
            {
                if let Some(other) = slots[component as usize].replace(owner) {
                    let fault = fault!(
                        "location-overlap",
                        "{} and {} both take component {component} of location {location} in `{}`",
                        cx.name(other),
                        cx.name(owner),
                        space.class
                    );
                    let fault = cx
                        .model
                        .definition(other)
                        .into_iter()
                        .fold(fault, |fault, it| {
                            fault.related(it.index(), "the other variable")
                        });
                    return Err(fault.at(entry_point.index).operand(owner).vuid(
                        if space.class == S::Input {
                            "OpEntryPoint-08721"
                        } else {
                            "OpEntryPoint-08722"
                        },
                    ));
                }
            }
        }
        if let (Some(other), Some(instruction), E::Fragment, S::Input) = (
            neighbour,
            cx.model.definition(owner),
            entry_point.execution_model,
            space.class,
        ) {
            let c = Check::new(cx, instruction);
            c.warn_if_broken(interpolated_alike(c, owner, other));
        }
        Ok(())
    }
}

/// For two inputs of a fragment shader that share a location.
fn interpolated_alike(c: Check<'_>, one: Id, other: Id) -> Checked {
    let has = |id: Id, decoration| c.model.is_decorated(id, decoration);
    // The members of a block may have decorations of their own.
    let is_plain = |id| {
        c.model.is_decorated(id, D::Location)
            && c.type_of(id)
                .pointee()
                .is_some_and(|it| !it.contains(Contents::BLOCK))
    };
    let differing = [
        D::PerVertexKHR,
        D::Flat,
        D::NoPerspective,
        D::Sample,
        D::Centroid,
    ]
    .into_iter()
    .find(|&it| has(one, it) != has(other, it));
    match differing.filter(|_| is_plain(one) && is_plain(other)) {
        Some(decoration) => Err(fault!(
            "shared-location",
            "{} and {} share a location, but only one is `{decoration}`",
            c.name(other),
            c.name(one)
        )
        .vuid("Input-10604")),
        None => Ok(()),
    }
}

/// The 32-bit components that a scalar or a vector takes.
fn components(ty: Ty<'_>) -> u32 {
    ty.count()
        .unwrap_or(1)
        .saturating_mul(if ty.width() == 64 { 2 } else { 1 })
}

fn has_member_locations(cx: &Context<'_>, ty: Ty<'_>) -> bool {
    (0..ty.member_count() as u32).any(|index| cx.model.is_decorated((ty.id(), index), D::Location))
}
