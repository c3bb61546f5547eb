//! What an OpenCL device must have.

use spvlens_grammar::OpenClTerm;
use spvlens_protocol::needs::{Plan, Step, StepKind};
use spvlens_protocol::record;

use crate::Demand;

/// From this version on features are optional, so what it asks holds for the later ones too.
const OPTIONAL: &str = "OpenCL 3.0";

/// The lowest version that is sure to take the modules' SPIR-V, and what comes on top.
pub fn opencl_plan(demands: &[&Demand]) -> Plan {
    let first_version = |demand: &&Demand| {
        demand
            .opencl
            .iter()
            .flat_map(|term| term.requires)
            .find(|name| name.starts_with("OpenCL"))
            .copied()
    };
    let versions: Option<Vec<_>> = demands
        .iter()
        .filter(|demand| demand.is_version)
        .map(first_version)
        .collect();
    let api = versions.into_iter().flatten().max().unwrap_or("OpenCL");
    // Any other version of OpenCL may take that SPIR-V too, and says so here.
    let newest = demands
        .iter()
        .filter(|demand| demand.is_version)
        .map(|demand| &demand.subject)
        .max();
    let listed = |name: &String| {
        record!(Step {
            kind: StepKind::Condition,
            name: format!("`CL_DEVICE_IL_VERSION` lists {name}"),
            wanted_by: vec![name.clone()]
        })
    };
    let mut steps = Vec::from_iter(newest.map(listed));
    for demand in demands {
        let Some(mut ways) = demand.beyond(api).filter(|_| !demand.is_version) else {
            continue;
        };
        let (name, wanted_by) = (ways.remove(0), vec![demand.subject.clone()]);
        match steps
            .iter_mut()
            .find(|step| step.name == name && step.alternatives == ways)
        {
            Some(same) => same.wanted_by.extend(
                wanted_by
                    .into_iter()
                    .filter(|it| !same.wanted_by.contains(it))
                    .collect::<Vec<_>>(),
            ),
            None => steps.push(record!(Step {
                kind: StepKind::Condition,
                name,
                wanted_by,
                alternatives: ways
            })),
        }
    }
    record!(Plan {
        api: api.to_owned(),
        steps
    })
}

impl Demand {
    /// Its alternatives on a device of the version `api`, with names in backticks.
    pub fn in_opencl(&self, api: &str) -> Vec<String> {
        self.beyond(api)
            .unwrap_or_else(|| vec![format!("nothing in {api}")])
    }

    /// At least one alternative, unless every device of that version will do.
    fn beyond(&self, api: &str) -> Option<Vec<String>> {
        let applies = |term: &OpenClTerm| {
            term.requires.is_empty()
                || term.requires.contains(&api)
                || (api > OPTIONAL && term.requires.contains(&OPTIONAL))
        };
        if self
            .opencl
            .iter()
            .any(|term| applies(term) && term.also_needs.is_none())
        {
            return None;
        }
        let way = |term: &OpenClTerm| {
            let names = (!applies(term)).then(|| term.requires.join(" or "));
            let words =
                Vec::from_iter(names.as_deref().into_iter().chain(term.also_needs)).join(" with ");
            let quoted = |word: &str| {
                if ["cl_", "cles_", "CL_", "SPV_"]
                    .iter()
                    .any(|it| word.starts_with(it))
                    && !word.ends_with(')')
                {
                    format!("`{word}`")
                } else {
                    word.to_owned()
                }
            };
            Vec::from_iter(words.split(' ').map(quoted)).join(" ")
        };
        // What this version offers comes first, then extensions, then other versions.
        let mut terms = Vec::from_iter(self.opencl);
        terms.sort_by_key(|term| {
            (
                !applies(term),
                term.requires.iter().any(|it| it.starts_with("OpenCL")),
            )
        });
        let unlisted = terms.is_empty().then(|| {
            format!(
                "a device that takes `{}`, which no version or extension promises",
                self.subject
            )
        });
        Some(terms.into_iter().map(way).chain(unlisted).collect())
    }
}
