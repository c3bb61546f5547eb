//! Entry points: their names, workgroups and modes, and the resources that they use.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_grammar::enumerants::ExecutionMode;
use spvlens_model::EntryPoint;
use spvlens_module::InstructionIndex;
use spvlens_reflect::{Global, MENTION_BYTES};

use super::items::text_hash;
use super::specialization::with_derivation;
use super::{Impact, ONLY_ON, Summarizer, places};
use crate::hash::{matches_in_order, mix, unique_matches};
use crate::pairing::{NEW, OLD, SIDES};

/// The first two are compared as the size of the workgroup, and a hint changes nothing.
const OTHER_MODES: [ExecutionMode; 5] = [
    ExecutionMode::LocalSize,
    ExecutionMode::LocalSizeId,
    ExecutionMode::LocalSizeHint,
    ExecutionMode::LocalSizeHintId,
    ExecutionMode::VecTypeHint,
];

/// The host's pipeline or its dispatch must agree with these. Every other mode bears on results.
const HOST_MODES: [ExecutionMode; 8] = [
    ExecutionMode::InputPoints,
    ExecutionMode::InputLines,
    ExecutionMode::InputLinesAdjacency,
    ExecutionMode::Triangles,
    ExecutionMode::InputTrianglesAdjacency,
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
        for (ordinal, &entry_points) in pairs.iter().enumerate() {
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
            self.compare_stage_variables(entry_points, ordinal == 0, &owner);
            self.compare_arguments(entry_points, &name);
            self.compare_workgroups(entry_points, &name);
            self.compare_modes(entry_points, &name);
            self.report_new_uses(
                SIDES.map(|side| walkers[side].used_by([entry_points[side]])),
                &new_resources,
                &name,
            );
        }
        self.compare_passed_payloads();
        if !self.reflections.iter().all(|it| it.report().spend(0)) {
            let message =
                "The interface is too large to compare in full, so more of it may have changed.";
            self.add(Impact::Host, "cannot-tell", [None; 2], message.to_owned());
        }
    }

    /// A layout need not have what a stage does not use. `resources` has the old variable of each new one.
    fn report_new_uses(
        &mut self,
        used: [Vec<Global<'a>>; 2],
        resources: &BTreeMap<InstructionIndex, InstructionIndex>,
        name: &str,
    ) {
        let model = self.model(OLD);
        let bindings = BTreeSet::from_iter(
            used[OLD]
                .iter()
                .map(|it| (it.is_descriptor(), it.set_and_binding())),
        );
        for global in &used[NEW] {
            let old = resources
                .get(&global.index)
                .and_then(|&it| model.variable(model.instruction(it)?));
            if let Some(old) =
                old.filter(|it| !bindings.contains(&(it.is_descriptor(), it.set_and_binding())))
            {
                let message = format!(
                    "`{name}` now uses `{}`, so the pipeline layout must make it visible to this stage.",
                    self.reflections[NEW].variable_name(*global)
                );
                self.add(
                    Impact::Host,
                    "binding-used",
                    [Some(old.index), Some(global.index)],
                    message,
                );
            }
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

    fn compare_workgroups(&mut self, entry_points: [EntryPoint<'a>; 2], name: &str) {
        let workgroups = SIDES.map(|side| self.reflections[side].workgroup(entry_points[side]));
        let [old, new] = SIDES.map(
            |side| match workgroups[side].map(|it| (it.size, it.sides)) {
                Some((Some(size), ids)) => [0, 1, 2]
                    .map(|axis| with_derivation(self.model(side), size[axis], ids[axis]))
                    .join(" × "),
                Some((None, _)) => "an unknown size".to_owned(),
                None => "none".to_owned(),
            },
        );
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
                .filter(|it| !OTHER_MODES.contains(&it.1.value));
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
