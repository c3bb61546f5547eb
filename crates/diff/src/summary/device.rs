//! Where a module runs: its validity, version, capabilities, extensions, features and limits.

use std::collections::BTreeMap;

use spvlens_device::{Api, Demands, Limit, Plan, Step, StepKind};
use spvlens_module::InstructionIndex;
use spvlens_needs::Verdict;

use super::{Impact, Places, Summarizer, Validity, places};
use crate::Likeness;
use crate::doubts::Obstacle;
use crate::pairing::{NEW, OLD, SIDES};

const MODULES: [&str; 2] = ["old", "new"];

impl Summarizer<'_> {
    pub(super) fn compare_validity(&mut self) {
        let validities = self.modules.map(|it| it.validity);
        let errors = validities.map(|it| {
            if let Validity::Invalid { place, .. } = it {
                *place
            } else {
                None
            }
        });
        let at = SIDES.map(|side| {
            errors[side].or_else(|| self.comparison.partner_of(1 - side, errors[1 - side]?))
        });
        let is_same = self.comparison.likeness() < Likeness::Different;
        // Such as a module for OpenGL, which is held to Vulkan's rules.
        let has_same_first_error =
            errors[NEW] == errors[OLD].and_then(|it| self.comparison.partner_of(OLD, it));
        if let Some(Obstacle::Unread(side)) = self.comparison.obstacle {
            let message = format!(
                "A part of the {} module could not be read, so more may have changed than is shown.",
                MODULES[side]
            );
            self.add_device("cannot-tell", [None; 2], message);
        }
        match validities {
            [Validity::Invalid { count: old, .. }, Validity::Invalid { count: new, .. }] if is_same || has_same_first_error && new <= old => {}
            [Validity::Invalid { .. }, Validity::Invalid { first: error, .. }] => self.add_device(
                "invalid",
                at,
                format!("Both modules are invalid, in different ways. The first error of the new one: {error}."),
            ),
            [_, Validity::Invalid { first: error, .. }] => self.add_device(
                "validity-lost",
                at,
                format!("The new module is invalid: {error}."),
            ),
            [Validity::Invalid { first: error, .. }, Validity::Valid] => self.add_device(
                "validity-gained",
                at,
                format!("The new module is valid. The old one was not: {error}."),
            ),
            [Validity::CannotTell(_), Validity::CannotTell(_)] if is_same => {}
            [_, Validity::CannotTell(why)] => self.add_device(
                "cannot-tell",
                at,
                format!("Cannot tell where the new module runs: {why}."),
            ),
            [Validity::CannotTell(why), _] => self.add_device(
                "cannot-tell",
                at,
                format!("Cannot tell where the old module runs: {why}."),
            ),
            [Validity::Valid, Validity::Valid] => {}
        }
    }

    pub(super) fn compare_demands(&mut self) {
        let [old, new] = SIDES.map(|side| self.model(side).module().header().version);
        if old != new {
            self.add_device(
                "version",
                [None; 2],
                format!("The version changed from SPIR-V {old} to {new}."),
            );
        } else if self.comparison.obstacle == Some(Obstacle::Schema) {
            self.add_device(
                "header",
                [None; 2],
                "The headers differ in words that are reserved.".to_owned(),
            );
        }
        let demands = SIDES.map(|side| self.demands(side));
        let plans = demands.each_ref().map(|it| it.plan(None));
        if plans[OLD].api != plans[NEW].api {
            self.add_device(
                "api-version",
                [None; 2],
                format!(
                    "The module now needs {}; before, it needed {}.",
                    plans[NEW].api, plans[OLD].api
                ),
            );
        }
        let declared = SIDES.map(|side| self.declared(side));
        for side in [NEW, OLD] {
            self.report_own_demands(side, &declared, &plans, &demands[side]);
        }
        self.compare_limits(&demands, plans.each_ref().map(|it| it.api));
    }

    fn add_device(&mut self, code: &'static str, places: Places, message: String) {
        self.add(Impact::Device, code, places, message);
    }

    /// Without those of what is ignored.
    fn demands(&self, side: usize) -> Demands {
        let mut demands = self.modules[side].demands.clone();
        demands.list.retain(|it| {
            !it.1
                .is_some_and(|it| self.comparison.is_ignored(side, InstructionIndex(it)))
        });
        demands
    }

    /// Each capability and extension that is declared or implied, with what it is and its instruction.
    fn declared(&self, side: usize) -> BTreeMap<String, (&'static str, Option<InstructionIndex>)> {
        let requirements = self.modules[side].requirements;
        // An implied capability has no line of its own, and is there so that declaring it changes nothing.
        let capabilities = self.model(side).declarations().capabilities.keys();
        let implied = capabilities
            .filter_map(|it| it.entry())
            .flat_map(|it| it.implies());
        let mut declared =
            BTreeMap::from_iter(implied.map(|it| (it.name().to_owned(), ("capability", None))));
        for (what, list) in [
            ("capability", &requirements.capabilities),
            ("extension", &requirements.extensions),
        ] {
            let list = list.iter().filter(|it| {
                it.verdict != Verdict::Missing
                    && !it
                        .declaration
                        .is_some_and(|it| self.comparison.is_ignored(side, it))
            });
            declared.extend(list.map(|it| (it.subject.name(), (what, it.declaration))));
        }
        declared
    }

    /// What this side declares or needs, and the other does not.
    fn report_own_demands(
        &mut self,
        side: usize,
        declared: &[BTreeMap<String, (&'static str, Option<InstructionIndex>)>; 2],
        plans: &[Plan; 2],
        demands: &Demands,
    ) {
        let is_own = |step: &&Step| {
            step.kind != StepKind::Limit
                && plans[1 - side].steps.iter().all(|it| it.name != step.name)
        };
        let mut steps = Vec::from_iter(
            plans[side]
                .steps
                .iter()
                .filter(|it| it.kind != StepKind::Unknown)
                .filter(is_own),
        );
        let verb = ["no longer", "now"][side];
        for (name, &(what, index)) in declared[side]
            .iter()
            .filter(|it| it.1.1.is_some() && !declared[1 - side].contains_key(it.0))
        {
            let its_steps = steps.extract_if(.., |it| is_named(it) && it.wanted_by.contains(name));
            let needs = Vec::from_iter(its_steps.map(|it| format!("`{}`", it.name))).join(" and ");
            let needs = if needs.is_empty() {
                needs
            } else {
                format!(", which needs {needs}")
            };
            let code = match what {
                "capability" => ["capability-lost", "capability-gained"][side],
                _ => ["extension-lost", "extension-gained"][side],
            };
            self.add_device(
                code,
                places(side, index, None),
                format!("The module {verb} declares the {what} `{name}`{needs}."),
            );
        }
        for step in steps {
            let site = demands
                .list
                .iter()
                .find(|it| step.wanted_by.iter().any(|name| name == it.0.subject()))
                .and_then(|it| it.1)
                .map(InstructionIndex);
            let message = match is_named(step) {
                true => format!("The module {verb} needs `{}`.", step.name),
                false => format!(
                    "This condition {verb} applies: {}.",
                    step.name.trim_end_matches('.')
                ),
            };
            let at = places(
                side,
                site,
                site.and_then(|it| self.comparison.partner_of(side, it)),
            );
            self.add_device(["feature-lost", "feature-gained"][side], at, message);
        }
    }

    /// A use that every device allows, before and after, changes nothing.
    fn compare_limits(&mut self, demands: &[Demands; 2], apis: [Api; 2]) {
        let [Api::Vulkan(old), Api::Vulkan(new)] = apis else {
            return;
        };
        let measures = SIDES.map(|side| demands[side].limits.against_guarantee([old, new][side]));
        for limit in Limit::all() {
            let uses = measures
                .each_ref()
                .map(|all| all.iter().find(|it| it.limit == limit));
            let at = uses.map(|it| it?.sites.first().copied().map(InstructionIndex));
            let before = uses[OLD].map_or("none".to_owned(), |it| it.used.to_string());
            let message = match uses.map(|it| it.filter(|it| !it.fits())) {
                _ if uses[OLD].map(|it| it.used) == uses[NEW].map(|it| it.used) => continue,
                [_, Some(new)] => format!(
                    "The module now uses {} (before: {before}), so it needs `{}`. Vulkan guarantees {}.",
                    new.usage(),
                    new.requirement(),
                    new.allowed
                ),
                [Some(old), None] => format!("The module no longer needs `{}`.", old.requirement()),
                [None, None] => continue,
            };
            self.add_device("limit", at, message);
        }
    }
}

/// Whether it has a name, and not a sentence.
fn is_named(step: &Step) -> bool {
    !matches!(
        step.kind,
        StepKind::Obstacle | StepKind::Conflict | StepKind::Condition
    )
}
