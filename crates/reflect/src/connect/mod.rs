//! Whether two entry points fit in one pipeline.

mod built_ins;
mod comparison;
pub(crate) mod locations;
mod payloads;
mod primitives;
mod resources;

use std::collections::BTreeSet;

use spvlens_grammar::enumerants::ExecutionModel;
use spvlens_model::{CallWalker, EntryPoint};

use self::built_ins::BuiltIns;
pub use self::comparison::Comparison;
use self::locations::Ports;
use self::payloads::Payload;
use self::primitives::Primitives;
use self::resources::Resource;
use crate::entry_points::is_resource;
use crate::limits::{MAX_BRIEF_CONNECTIONS, MAX_COMPARED_COMPONENTS, MAX_STAGES};
use crate::report::WHOLE_MODULE;
use crate::{Direction, ENTRY_BYTES, Finding, Global, Reflection};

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
    /// The modules of the two, by their places among those that were given.
    pub modules: [usize; 2],
    /// Each input against the outputs, the outputs that nothing reads, and then built-ins, payloads and modes.
    pub variables: Vec<Comparison>,
    /// The bindings and push constants that both use and do not agree on.
    pub conflicts: Vec<Comparison>,
    /// The name of an output that is wider than its input, which takes `maintenance4`.
    pub wider_output: Option<String>,
    /// What was not compared.
    pub remark: Option<&'static str>,
}

/// What one entry point shows to the others.
pub(crate) struct Stage {
    model: ExecutionModel,
    title: String,
    /// The place of its module among those that were given.
    module: usize,
    pub(crate) inputs: Ports,
    outputs: Ports,
    built_ins: BuiltIns,
    payload: Option<Payload>,
    primitives: Primitives,
    resources: Vec<Resource>,
}

/// The inputs and outputs of a module's entry points, which can be kept without the module.
#[derive(Default)]
pub struct StageInterfaces(Vec<Stage>);

impl std::fmt::Debug for StageInterfaces {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list()
            .entries(self.0.iter().map(|it| &it.title))
            .finish()
    }
}

impl StageInterfaces {
    /// If `modules` make one pipeline whose stages fit, an output in that which is wider than its input: the
    /// place of its module, and its name.
    pub fn wider_output<'s>(modules: &[&'s Self]) -> Option<(usize, &'s str)> {
        let stages = (0..)
            .zip(modules)
            .flat_map(|(module, it)| it.0.iter().map(move |it| (module, it)));
        let (owners, stages): (Vec<usize>, Vec<&Stage>) = stages.take(FEEDS.len() + 1).unzip();
        let is_repeated = |(index, it): (usize, &&Stage)| {
            stages[..index].iter().any(|other| other.model == it.model)
        };
        if stages.iter().enumerate().any(is_repeated) {
            return None;
        }
        let pairs = neighbours(&stages);
        let fits = |&[a, b]: &[usize; 2]| stages[a].outputs.cover(&stages[b].inputs);
        let wider = |&[a, b]: &[usize; 2]| {
            Some((
                owners[a],
                &*stages[a].outputs.wider_than(&stages[b].inputs)?.name,
            ))
        };
        pairs
            .iter()
            .all(fits)
            .then(|| pairs.iter().find_map(wider))?
    }
}

/// The places of each stage and of those of the nearest kind that it feeds.
fn neighbours(stages: &[&Stage]) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    for (first, stage) in stages.iter().enumerate() {
        let next = stage
            .consumers()
            .iter()
            .find(|&&model| stages.iter().any(|it| it.model == model));
        let fed = (0..stages.len()).filter(|&it| Some(&stages[it].model) == next);
        pairs.extend(fed.map(|second| [first, second]));
    }
    pairs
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

impl<'m> Reflection<'m> {
    /// Compares each entry point with those of `other`, or else with the next stage in this module.
    /// The findings say what was not compared.
    pub fn connect(&self, other: Option<&Reflection<'_>>) -> (Vec<Connection>, Vec<Finding>) {
        let (own, foreign) = (self.stages(0), other.map(|it| it.stages(1)));
        for omission in other.iter().flat_map(|it| it.report.omissions.take()) {
            self.report.exceed(
                WHOLE_MODULE,
                format!("in the other module, {}", omission.message),
            );
        }
        let mut pairs = match &foreign {
            Some(foreign) => {
                let all = own.iter().flat_map(|a| foreign.iter().map(move |b| (a, b)));
                Vec::from_iter(all.map(|(a, b)| if b.rank() < a.rank() { (b, a) } else { (a, b) }))
            }
            None => Vec::from_iter(
                neighbours(&Vec::from_iter(&own))
                    .into_iter()
                    .map(|[a, b]| (&own[a], &own[b])),
            ),
        };
        // Stages that pass nothing on still share a layout, which matters if there is nothing else to say.
        if pairs.iter().any(|it| it.0.feeds(it.1)) {
            pairs.retain(|it| it.0.feeds(it.1));
        }
        pairs.truncate(
            self.report
                .shown(pairs.len(), MAX_BRIEF_CONNECTIONS, "pairs of stages"),
        );
        let connections = self.report.list("pairs of stages", pairs, |it| {
            Some(self.connection(it.0, it.1, it.0.feeds(it.1)))
        });
        (connections, self.report.omissions.take())
    }

    /// The connections within one pipeline: of each stage with the next, and of any others that conflict.
    pub(crate) fn connect_all(&self, stages: &mut [Stage]) -> Vec<Connection> {
        // Either of the tessellation stages may have the modes that decide what a geometry shader gets.
        let control = stages
            .iter()
            .find(|it| it.model == ExecutionModel::TessellationControl)
            .map(|it| it.primitives);
        for stage in stages
            .iter_mut()
            .filter(|it| it.model == ExecutionModel::TessellationEvaluation)
        {
            stage.primitives.inherit(control.unwrap_or_default());
        }
        let mut stages = Vec::from_iter(stages.iter());
        stages.sort_by_key(|it| it.rank());
        let fed = BTreeSet::from_iter(neighbours(&stages));
        let pairs = (0..stages.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
        self.report.list("pairs of stages", pairs, |pair| {
            let feeds = fed.contains(&pair);
            let connection = self.connection(stages[pair[0]], stages[pair[1]], feeds);
            (feeds || !connection.conflicts.is_empty()).then_some(connection)
        })
    }

    /// What is needed to compare its inputs and outputs with those of other modules later.
    pub fn stage_interfaces(&self) -> StageInterfaces {
        let is_graphics =
            |it: &EntryPoint<'_>| FEEDS.iter().any(|stage| stage.0 == it.execution_model);
        // With more, some stage is there twice.
        let entry_points = self
            .model
            .entry_points()
            .filter(is_graphics)
            .take(FEEDS.len() + 1);
        StageInterfaces(
            entry_points
                .map(|it| self.stage_without_resources(it, 0))
                .collect(),
        )
    }

    fn connection(&self, producer: &Stage, consumer: &Stage, feeds: bool) -> Connection {
        self.report
            .spend(ENTRY_BYTES + producer.title.len() + consumer.title.len());
        let is_cut = feeds && (producer.outputs.is_cut || consumer.inputs.is_cut);
        if is_cut {
            self.report.exceed(WHOLE_MODULE, format!("a stage has more than {MAX_COMPARED_COMPONENTS} input or output components, which is the limit, so the rest are not compared"));
        }
        let mut variables = Vec::new();
        if feeds {
            variables = locations::compare(producer, consumer, &self.report);
            variables.extend(built_ins::compare(producer, consumer, &self.report));
            variables.extend(payloads::compare(producer, consumer, &self.report));
            variables.extend(primitives::compare(producer, consumer, &self.report));
        }
        Connection {
            producer: producer.title.clone(),
            consumer: consumer.title.clone(),
            modules: [producer.module, consumer.module],
            variables,
            wider_output: feeds.then(|| producer.outputs.wider_than(&consumer.inputs)).flatten().map(|it| it.name.clone()),
            conflicts: resources::compare(producer, consumer, &self.report),
            remark: match feeds {
                false => Some("Neither stage feeds the other, so only bindings and push constants were compared."),
                true => is_cut.then_some("There are far more components than any device supports, so the rest were not compared."),
            },
        }
    }

    fn stages(&self, module: usize) -> Vec<Stage> {
        if let Some(first) = self.model.entry_points().nth(MAX_STAGES) {
            self.report.exceed(first.index, format!("there are more than {MAX_STAGES} entry points, which is the limit, so the rest are not compared"));
        }
        let mut walker = self.model.call_walker();
        self.report.list(
            "stages to compare",
            self.model.entry_points().take(MAX_STAGES),
            |entry_point| {
                Some(self.stage(entry_point, module, &self.used_by(entry_point, &mut walker)))
            },
        )
    }

    /// The global variables that it or anything that it calls refers to.
    pub(crate) fn used_by(
        &self,
        entry_point: EntryPoint<'m>,
        walker: &mut CallWalker<'m>,
    ) -> Vec<Global<'m>> {
        let variables = walker.variables(entry_point.function());
        self.report.spend(walker.steps());
        variables.into_iter().filter_map(Global::of).collect()
    }

    /// `used` are its variables.
    pub(crate) fn stage(
        &self,
        entry_point: EntryPoint<'m>,
        module: usize,
        used: &[Global<'m>],
    ) -> Stage {
        let resources = used
            .iter()
            .filter(|it| is_resource(it))
            .take_while(|_| self.report.spend(ENTRY_BYTES));
        Stage {
            resources: resources.filter_map(|&it| self.resource(it)).collect(),
            built_ins: self.built_ins(entry_point, used),
            payload: self.payload(used),
            primitives: Primitives::of(entry_point),
            ..self.stage_without_resources(entry_point, module)
        }
    }

    fn stage_without_resources(&self, entry_point: EntryPoint<'m>, module: usize) -> Stage {
        Stage {
            model: entry_point.execution_model,
            title: format!(
                "{} {}",
                entry_point.execution_model,
                self.text(entry_point.name)
            ),
            module,
            inputs: self.ports(entry_point, Direction::Input),
            outputs: self.ports(entry_point, Direction::Output),
            built_ins: BuiltIns::default(),
            payload: None,
            primitives: Primitives::default(),
            resources: Vec::new(),
        }
    }
}
