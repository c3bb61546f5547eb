//! Whether two entry points fit in one pipeline.

mod comparison;
mod locations;
mod resources;

use spvlens_grammar::enumerants::ExecutionModel;

pub use self::comparison::Comparison;
use self::locations::Ports;
use self::resources::Resource;
use crate::limits::{MAX_BRIEF_CONNECTIONS, MAX_COMPARED_COMPONENTS, MAX_STAGES};
use crate::report::WHOLE_MODULE;
use crate::{Direction, ENTRY_BYTES, Finding, Reflection};

/// The stages of graphics pipelines in order, each with those that it can feed, nearest first.
const FEEDS: [(ExecutionModel, &[ExecutionModel]); 9] = {
    use ExecutionModel as E;
    [
        (
            E::Vertex,
            &[E::TessellationControl, E::Geometry, E::Fragment],
        ),
        (E::TessellationControl, &[E::TessellationEvaluation]),
        (E::TessellationEvaluation, &[E::Geometry, E::Fragment]),
        (E::Geometry, &[E::Fragment]),
        (E::TaskEXT, &[E::MeshEXT]),
        (E::TaskNV, &[E::MeshNV]),
        (E::MeshEXT, &[E::Fragment]),
        (E::MeshNV, &[E::Fragment]),
        (E::Fragment, &[]),
    ]
};

/// Two entry points in one pipeline.
#[derive(Debug)]
pub struct Connection {
    /// The stage and the name of the earlier one.
    pub producer: String,
    /// The same of the later one.
    pub consumer: String,
    /// Each input against the outputs, then the outputs that nothing reads.
    pub variables: Vec<Comparison>,
    /// The bindings and push constants that both use and do not agree on.
    pub conflicts: Vec<Comparison>,
    /// What was not compared.
    pub remark: Option<&'static str>,
}

/// What one entry point shows to the others.
struct Stage {
    model: ExecutionModel,
    title: String,
    /// Whether it is in the module that is reported on, and not in the other.
    is_own: bool,
    inputs: Ports,
    outputs: Ports,
    resources: Vec<Resource>,
}

impl Stage {
    fn rank(&self) -> usize {
        FEEDS
            .iter()
            .position(|it| it.0 == self.model)
            .unwrap_or(FEEDS.len())
    }

    fn consumers(&self) -> &'static [ExecutionModel] {
        FEEDS.get(self.rank()).map_or(&[], |it| it.1)
    }

    fn feeds(&self, consumer: &Self) -> bool {
        self.consumers().contains(&consumer.model)
    }
}

impl Reflection<'_> {
    /// Compares each entry point with those of `other`, or else with the next stage in this module.
    /// The findings say what was not compared.
    pub fn connect(&self, other: Option<&Reflection<'_>>) -> (Vec<Connection>, Vec<Finding>) {
        let (own, foreign) = (self.stages(true), other.map(|it| it.stages(false)));
        for omission in other.iter().flat_map(|it| it.report.omissions.take()) {
            self.report.exceed(
                WHOLE_MODULE,
                format!("in the other module, {}", omission.message),
            );
        }
        let mut pairs = Vec::new();
        for first in &own {
            let next = first
                .consumers()
                .iter()
                .find(|&&model| own.iter().any(|it| it.model == model));
            match &foreign {
                Some(foreign) => pairs.extend(foreign.iter().map(|it| {
                    if it.rank() < first.rank() {
                        (it, first)
                    } else {
                        (first, it)
                    }
                })),
                None => pairs.extend(
                    own.iter()
                        .filter(|it| Some(&it.model) == next)
                        .map(|it| (first, it)),
                ),
            }
        }
        // Stages that pass nothing on still share a layout, which matters if there is nothing else to say.
        if pairs.iter().any(|it| it.0.feeds(it.1)) {
            pairs.retain(|it| it.0.feeds(it.1));
        }
        pairs.truncate(
            self.report
                .shown(pairs.len(), MAX_BRIEF_CONNECTIONS, "pairs of stages"),
        );
        let connections = self.report.list("pairs of stages", pairs, |it| {
            Some(self.connection(it.0, it.1))
        });
        (connections, self.report.omissions.take())
    }

    fn connection(&self, producer: &Stage, consumer: &Stage) -> Connection {
        self.report
            .spend(ENTRY_BYTES + producer.title.len() + consumer.title.len());
        let feeds = producer.feeds(consumer);
        let is_cut = feeds && (producer.outputs.is_cut || consumer.inputs.is_cut);
        if is_cut {
            self.report.exceed(WHOLE_MODULE, format!("a stage has more than the limit of {MAX_COMPARED_COMPONENTS} components of inputs or outputs, so the last are not compared"));
        }
        Connection {
            producer: producer.title.clone(),
            consumer: consumer.title.clone(),
            variables: if feeds { locations::compare(producer, consumer, &self.report) } else { Vec::new() },
            conflicts: resources::compare(producer, consumer, &self.report),
            remark: match producer.model {
                _ if !feeds => Some("Neither stage feeds the other, so only bindings and push constants were compared."),
                ExecutionModel::TaskEXT => Some("The payload was not compared."),
                _ => is_cut.then_some("There are far more components than a device has, and the last were not compared."),
            },
        }
    }

    fn stages(&self, is_own: bool) -> Vec<Stage> {
        if let Some(first) = self.model.entry_points().nth(MAX_STAGES) {
            self.report.exceed(first.index, format!("there are more than the limit of {MAX_STAGES} entry points, so the rest are not compared"));
        }
        let mut resources = self.resources();
        self.report.list(
            "stages to compare",
            self.model.entry_points().take(MAX_STAGES),
            |entry_point| {
                let used = resources
                    .used_by([entry_point])
                    .into_iter()
                    .take_while(|_| self.report.spend(ENTRY_BYTES));
                Some(Stage {
                    model: entry_point.execution_model,
                    title: format!(
                        "{} {}",
                        entry_point.execution_model,
                        self.text(entry_point.name)
                    ),
                    is_own,
                    resources: used.filter_map(|it| self.resource(it)).collect(),
                    inputs: self.ports(entry_point, Direction::Input),
                    outputs: self.ports(entry_point, Direction::Output),
                })
            },
        )
    }
}
