//! Entry points: their names, workgroups, modes, inputs, outputs and arguments, and the resources that they use.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_grammar::enumerants::{Decoration, ExecutionMode, ExecutionModel};
use spvlens_model::{EntryPoint, Variable};
use spvlens_module::InstructionIndex;
use spvlens_reflect::{Argument, Direction, MENTION_BYTES};

use super::items::{Codes, Fact, Item, name_hash, text_hash};
use super::members::stage_properties;
use super::{Impact, ONLY_ON, Summarizer, places};
use crate::hash::{matches_in_order, mix, unique_matches};
use crate::pairing::{NEW, OLD, SIDES};

const LOCATIONS: Codes = Codes {
    only_on: ["location-removed", "location-added"],
    moved: "location-moved",
    changed: "location-changed",
};
const ARGUMENTS: Codes = Codes {
    only_on: ["argument-removed", "argument-added"],
    moved: "argument-moved",
    changed: "argument-changed",
};

/// These are compared as the size of the workgroup.
const WORKGROUP_MODES: [ExecutionMode; 2] = [ExecutionMode::LocalSize, ExecutionMode::LocalSizeId];

/// The host's pipeline or its dispatch must agree with these. Every other mode bears on results.
const HOST_MODES: [ExecutionMode; 16] = [
    ExecutionMode::InputPoints,
    ExecutionMode::InputLines,
    ExecutionMode::InputLinesAdjacency,
    ExecutionMode::Triangles,
    ExecutionMode::InputTrianglesAdjacency,
    ExecutionMode::Quads,
    ExecutionMode::Isolines,
    ExecutionMode::OutputPoints,
    ExecutionMode::OutputLineStrip,
    ExecutionMode::OutputTriangleStrip,
    ExecutionMode::OutputLinesEXT,
    ExecutionMode::OutputTrianglesEXT,
    ExecutionMode::OutputVertices,
    ExecutionMode::Xfb,
    ExecutionMode::SubgroupSize,
    ExecutionMode::SubgroupsPerWorkgroup,
];

impl<'a> Summarizer<'a> {
    pub(super) fn compare_entry_points_and_resources(&mut self) {
        let pairs = self.pair_entry_points();
        let resources = self.compare_resources();
        let new_resources = BTreeMap::from_iter(resources.iter().map(|it| (it[NEW], it[OLD])));
        let mut walkers = self.reflections.each_ref().map(|it| it.resources());
        for &entry_points in &pairs {
            let name = self.reflections[NEW].text(entry_points[NEW].name);
            let owner = match pairs.len() {
                1 => String::new(),
                _ => format!(
                    " of the {} entry point `{name}`",
                    entry_points[NEW].execution_model.name()
                ),
            };
            let cost = |side: usize| MENTION_BYTES * entry_points[side].mode_count();
            if !SIDES
                .iter()
                .all(|&side| self.reflections[side].report().spend(cost(side)))
            {
                break;
            }
            self.compare_items(
                SIDES.map(|side| self.stage_variables(side, entry_points[side], pairs.len() == 1)),
                &LOCATIONS,
                &owner,
            );
            self.compare_items(
                SIDES.map(|side| self.arguments(side, entry_points[side])),
                &ARGUMENTS,
                &format!(" of `{name}`"),
            );
            self.compare_workgroups(entry_points, &name);
            self.compare_modes(entry_points, &name);

            // A layout need not have what a stage does not use, so a new use is a new demand on the host.
            let used = BTreeSet::from_iter(
                walkers[OLD]
                    .used_by([entry_points[OLD]])
                    .iter()
                    .map(|it| it.index),
            );
            for global in walkers[NEW].used_by([entry_points[NEW]]) {
                if let Some(&old) = new_resources
                    .get(&global.index)
                    .filter(|it| !used.contains(it))
                {
                    let message = format!(
                        "`{name}` now uses `{}`, so the pipeline layout must give it to this stage.",
                        self.reflections[NEW].variable_name(global)
                    );
                    self.add(
                        Impact::Host,
                        "binding-used",
                        [Some(old), Some(global.index)],
                        message,
                    );
                }
            }
        }
        if !self.reflections.iter().all(|it| it.report().spend(0)) {
            let message =
                "The interface is too large to compare in full, so more of it may have changed.";
            self.add(Impact::Host, "cannot-tell", [None; 2], message.to_owned());
        }
    }

    /// Reports those that are gone, new or renamed, and gives those that both modules have.
    fn pair_entry_points(&mut self) -> Vec<[EntryPoint<'a>; 2]> {
        let mut lone = SIDES.map(|side| Vec::from_iter(self.model(side).entry_points().map(Some)));
        let mut pairs = Vec::new();
        let name = |it: &EntryPoint<'_>| text_hash(it.name.bytes());
        let keys: [&dyn Fn(&EntryPoint<'_>) -> u64; 3] = [
            &|it| mix(name(it), it.execution_model.0),
            &|it| it.execution_model.0.into(),
            &name,
        ];
        for (round, key) in keys.into_iter().enumerate() {
            let keyed = lone.each_ref().map(|all| {
                (0..)
                    .zip(all)
                    .filter_map(|(place, it)| Some((key(it.as_ref()?), place)))
                    .collect()
            });
            for (old, new) in if round == 0 {
                matches_in_order(keyed)
            } else {
                unique_matches(keyed)
            } {
                pairs.extend(
                    lone[OLD][old as usize]
                        .take()
                        .zip(lone[NEW][new as usize].take())
                        .map(<[_; 2]>::from),
                );
            }
        }
        pairs.sort_by_key(|it| it[NEW].index);

        for side in SIDES {
            for entry_point in lone[side].iter().flatten() {
                let (stage, name) = (
                    entry_point.execution_model.name(),
                    self.reflections[side].text(entry_point.name),
                );
                let message = format!("The {stage} entry point `{name}` {}.", ONLY_ON[side]);
                self.add(
                    Impact::Host,
                    ["entry-point-removed", "entry-point-added"][side],
                    places(side, entry_point.index, None),
                    message,
                );
            }
        }
        for &[old, new] in &pairs {
            let [before, after] =
                SIDES.map(|side| self.reflections[side].text([old, new][side].name));
            let (at, stage) = (
                [Some(old.index), Some(new.index)],
                new.execution_model.name(),
            );
            if old.execution_model != new.execution_model {
                let message = format!(
                    "The stage of the entry point `{after}` changed from `{}` to `{stage}`.",
                    old.execution_model.name()
                );
                self.add(Impact::Host, "entry-point-stage", at, message);
            } else if !old.name.bytes().eq(new.name.bytes()) {
                self.add(
                    Impact::Host,
                    "entry-point-renamed",
                    at,
                    format!("The {stage} entry point `{before}` is now called `{after}`."),
                );
            }
        }
        pairs
    }

    /// Its inputs, outputs and payloads, but for those that are built in.
    fn stage_variables(
        &self,
        side: usize,
        entry_point: EntryPoint<'a>,
        is_only_one: bool,
    ) -> Vec<Item<'a>> {
        let model = self.model(side);
        let mut variables = Vec::from_iter(
            entry_point
                .interface
                .iter()
                .filter_map(|id| model.variable(model.definition(id)?)),
        );
        // Before SPIR-V 1.4 an entry point does not list its payloads.
        if is_only_one {
            variables.extend(
                self.reflections[side]
                    .passed_variables(Direction::Payload)
                    .map(|it| *it),
            );
        }
        variables.sort_by_key(|it| it.index);
        variables.dedup_by_key(|it| it.index);
        let item = |variable: Variable<'a>| {
            let what = match Direction::of(variable.storage_class)? {
                Direction::Input => "input",
                Direction::Output => "output",
                Direction::Payload => "payload",
            };
            let number =
                |decoration, label| Fact::of_decoration(model, variable.id, decoration, label);
            // A component and an index are 0 unless they are given.
            let parts = [
                number(Decoration::Component, "component"),
                number(Decoration::Index, "index"),
            ];
            let parts = parts
                .into_iter()
                .flatten()
                .filter(|it| !it.text.ends_with(" 0"));
            Some(Item {
                address: number(Decoration::Location, "location")
                    .into_iter()
                    .chain(parts)
                    .collect(),
                properties: stage_properties(model, variable.id.into()),
                ty: variable
                    .type_per_vertex(entry_point.execution_model)
                    .or(variable.data_type),
                ..self.variable_item(side, variable, what)
            })
        };
        variables
            .into_iter()
            .filter(|it| !it.is_qualified(Decoration::BuiltIn))
            .filter_map(item)
            .collect()
    }

    fn arguments(&self, side: usize, entry_point: EntryPoint<'a>) -> Vec<Item<'a>> {
        let (model, reflection) = (self.model(side), &self.reflections[side]);
        let arguments = reflection
            .arguments(entry_point)
            .filter(|_| entry_point.execution_model == ExecutionModel::Kernel);
        let item = |(place, argument): (usize, Argument)| Item {
            what: "argument".to_owned(),
            class: 0,
            title: reflection.name(argument.id),
            name: name_hash(model, argument.id),
            index: argument.index,
            address: vec![Fact::new(format!("index {place}"), None)],
            properties: vec![(
                "address space",
                Fact::new(format!("`{}`", argument.address_space), None),
            )],
            ty: Some(model.type_of(argument.id)),
        };
        arguments.enumerate().map(item).collect()
    }

    fn compare_workgroups(&mut self, entry_points: [EntryPoint<'a>; 2], name: &str) {
        let workgroups = SIDES.map(|side| self.reflections[side].workgroup(entry_points[side]));
        let [old, new] = workgroups.map(|workgroup| match workgroup.map(|it| it.size) {
            Some(Some([x, y, z])) => format!("{x} × {y} × {z}"),
            Some(None) => "a size that cannot be worked out".to_owned(),
            None => "none".to_owned(),
        });
        if old != new {
            let at = SIDES
                .map(|side| Some(workgroups[side].map_or(entry_points[side].index, |it| it.index)));
            self.add(
                Impact::Host,
                "workgroup-size",
                at,
                format!("The workgroup size of `{name}` changed from {old} to {new}."),
            );
        }
    }

    fn compare_modes(&mut self, entry_points: [EntryPoint<'a>; 2], name: &str) {
        let modes: [BTreeMap<String, (ExecutionMode, InstructionIndex)>; 2] = SIDES.map(|side| {
            let modes = entry_points[side]
                .modes()
                .filter(|it| !WORKGROUP_MODES.contains(&it.1.value));
            modes
                .map(|(instruction, mode)| {
                    (
                        self.reflections[side].mode(instruction),
                        (mode.value, instruction.index()),
                    )
                })
                .collect()
        });
        // What one side alone has, by the mode.
        let mut changed = BTreeMap::<ExecutionMode, [Vec<(&String, InstructionIndex)>; 2]>::new();
        for side in SIDES {
            for (text, &(mode, index)) in modes[side]
                .iter()
                .filter(|it| !modes[1 - side].contains_key(it.0))
            {
                changed.entry(mode).or_default()[side].push((text, index));
            }
        }
        for (mode, sides) in changed {
            let impact = if HOST_MODES.contains(&mode) {
                Impact::Host
            } else {
                Impact::Results
            };
            if let ([old], [new]) = (&sides[OLD][..], &sides[NEW][..]) {
                let message = format!("The mode `{}` of `{name}` changed to `{}`.", old.0, new.0);
                self.add(
                    impact,
                    "execution-mode",
                    [Some(old.1), Some(new.1)],
                    message,
                );
                continue;
            }
            for side in SIDES {
                for &(text, index) in &sides[side] {
                    let message = format!("The mode `{text}` of `{name}` {}.", ONLY_ON[side]);
                    self.add(
                        impact,
                        "execution-mode",
                        places(side, index, Some(entry_points[1 - side].index)),
                        message,
                    );
                }
            }
        }
    }
}
