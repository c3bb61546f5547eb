//! What an OpenCL device must have.

use spvlens_grammar::OpenClTerm;

use crate::demand::DemandKind;
use crate::{Api, Demand, Plan, Step, StepKind};

/// From this version on features are optional, so what it asks holds for the later ones too.
const OPTIONAL: &str = "OpenCL 3.0";

/// The lowest version that is sure to take the modules' SPIR-V, and what comes on top.
pub fn opencl_plan(demands: &[&Demand]) -> Plan {
    let first_version = |demand: &&Demand| {
        demand
            .opencl
            .iter()
            .flat_map(|term| term.requires)
            .find_map(|name| name.strip_prefix("OpenCL "))
    };
    let versions: Option<Vec<_>> = demands
        .iter()
        .filter(|demand| demand.is_version())
        .map(first_version)
        .collect();
    let api = Api::OpenCl(versions.into_iter().flatten().max());
    // Any other version of OpenCL may take that SPIR-V too, and says so here.
    let newest = demands
        .iter()
        .filter(|demand| demand.is_version())
        .map(|demand| &demand.subject)
        .max();
    let listed = |name: &String| {
        Step::new(
            StepKind::Condition,
            format!("`CL_DEVICE_IL_VERSION` lists {name}"),
            name,
        )
    };
    let mut steps = Vec::from_iter(newest.map(listed));
    for demand in demands {
        if demand.is_unknown() {
            steps.push(demand.unknown_step());
            continue;
        }
        let Some(mut ways) = demand.alternatives(api).filter(|_| !demand.is_version()) else {
            continue;
        };
        let name = ways.remove(0);
        match steps
            .iter_mut()
            .find(|step| step.name == name && step.alternatives == ways)
        {
            Some(same) if same.wanted_by.contains(&demand.subject) => {}
            Some(same) => same.wanted_by.push(demand.subject.clone()),
            None => steps.push(Step {
                alternatives: ways,
                ..Step::new(StepKind::Condition, name, &demand.subject)
            }),
        }
    }
    Plan {
        api,
        steps,
        c: String::new(),
    }
}

impl Demand {
    /// At least one alternative, unless every device of the version `api` and of the later ones will do.
    pub(crate) fn in_opencl(&self, api: &str) -> Option<Vec<String>> {
        self.in_version(api).or_else(|| {
            let mut ways = self.in_version(OPTIONAL).filter(|_| api < OPTIONAL)?;
            ways.truncate(1);
            ways[0] += &format!(", on a device of {OPTIONAL} or later");
            Some(ways)
        })
    }

    /// The same for that version alone.
    fn in_version(&self, api: &str) -> Option<Vec<String>> {
        match self.kind {
            DemandKind::OptionalInOpenCl3 if api.starts_with("OpenCL 2") => return None,
            DemandKind::OptionalInOpenCl3 | DemandKind::OpenCl => {
                return Some(vec![with_quotes(&self.subject)]);
            }
            _ => {}
        }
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
            with_quotes(&words)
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
                "a device that accepts `{}`, which no version or extension guarantees",
                self.subject
            )
        });
        Some(terms.into_iter().map(way).chain(unlisted).collect())
    }
}

/// The text with OpenCL's and SPIR-V's names in backticks.
fn with_quotes(text: &str) -> String {
    let quoted = |word: &str| {
        let is_name = ["cl_", "cles_", "CL_", "SPV_"]
            .iter()
            .any(|it| word.starts_with(it));
        if is_name && !word.ends_with(')') {
            format!("`{word}`")
        } else {
            word.to_owned()
        }
    };
    Vec::from_iter(text.split(' ').map(quoted)).join(" ")
}
