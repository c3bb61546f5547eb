//! Whether two entry points fit in one pipeline.

mod locations;
mod resources;

use spvlens_protocol::reflect::{Connection, Joint};
use spvlens_protocol::{Severity, record};

use self::locations::Ports;
use self::resources::Resource;
use super::Reflection;
use crate::limits::MAX_CONNECTIONS;

/// The stages of graphics pipelines in order, each with those that it can feed, nearest first.
const FEEDS: [(&str, &[&str]); 9] = [
    ("Vertex", &["TessellationControl", "Geometry", "Fragment"]),
    ("TessellationControl", &["TessellationEvaluation"]),
    ("TessellationEvaluation", &["Geometry", "Fragment"]),
    ("Geometry", &["Fragment"]),
    ("TaskEXT", &["MeshEXT"]),
    ("TaskNV", &["MeshNV"]),
    ("MeshEXT", &["Fragment"]),
    ("MeshNV", &["Fragment"]),
    ("Fragment", &[]),
];

/// What one entry point shows to the others.
struct Side {
    stage: &'static str,
    title: String,
    /// Whether it is in the open module, whose rows can be shown.
    is_own: bool,
    inputs: Ports,
    outputs: Ports,
    resources: Vec<Resource>,
}

impl Reflection<'_> {
    /// Compares each entry point with those of `other`, or else with the next stage in this module.
    pub fn connect(&mut self, other: Option<&mut Reflection<'_>>) -> Vec<Connection> {
        let (own, foreign) = (self.sides(true), other.map(|it| it.sides(false)));
        let rank = |side: &Side| {
            FEEDS
                .iter()
                .position(|it| it.0 == side.stage)
                .unwrap_or(FEEDS.len())
        };
        let fed = |side: &Side| FEEDS.get(rank(side)).map_or(&[][..], |it| it.1);
        let mut pairs = Vec::new();
        for first in &own {
            let next = fed(first)
                .iter()
                .find(|&&stage| own.iter().any(|it| it.stage == stage));
            match &foreign {
                Some(foreign) => pairs.extend(foreign.iter().map(|it| {
                    if rank(it) < rank(first) {
                        (it, first)
                    } else {
                        (first, it)
                    }
                })),
                None => pairs.extend(
                    own.iter()
                        .filter(|it| Some(&it.stage) == next)
                        .map(|it| (first, it)),
                ),
            }
        }
        let feeds = |(producer, consumer): &(&Side, &Side)| fed(producer).contains(&consumer.stage);
        // Stages that pass nothing on still share a layout, which matters if there is nothing else to say.
        if pairs.iter().any(feeds) {
            pairs.retain(feeds);
        }
        let connection = |pair: (&Side, &Side)| {
            let variables = if feeds(&pair) {
                locations::compare(pair.0, pair.1)
            } else {
                Vec::new()
            };
            let remark = match (feeds(&pair), pair.0.stage) {
                (false, _) => Some("Neither stage feeds the other, so only bindings and push constants were compared."),
                (_, "TaskEXT") => Some("The payload was not compared."),
                _ => (pair.0.outputs.is_cut || pair.1.inputs.is_cut).then_some("There are far more components than a device has, and the last were not compared."),
            };
            record!(Connection {
                remark: remark.map(str::to_owned),
                producer: pair.0.title.clone(),
                consumer: pair.1.title.clone(),
                variables,
                conflicts: resources::compare(pair.0, pair.1)
            })
        };
        pairs
            .into_iter()
            .take(MAX_CONNECTIONS)
            .map(connection)
            .collect()
    }

    fn sides(&mut self, is_own: bool) -> Vec<Side> {
        let (mut uses, mut all) = (self.uses(), Vec::new());
        for entry in self.entries().into_iter().take(MAX_CONNECTIONS) {
            let used = self.used_by(&entry, &mut uses);
            all.push(Side {
                stage: entry.stage,
                title: format!("{} {}", entry.stage, entry.name),
                is_own,
                inputs: self.ports(&entry, "Input"),
                outputs: self.ports(&entry, "Output"),
                resources: used
                    .into_iter()
                    .filter_map(|index| self.resource(&uses.resources[index]))
                    .collect(),
            });
        }
        all
    }
}

/// A code, how bad it is, and a message.
type Verdict = (&'static str, Option<Severity>, String);

fn joint(name: &str, place: String, (code, severity, message): Verdict, row: Option<u32>) -> Joint {
    record!(Joint {
        name: name.to_owned(),
        place,
        severity,
        code: code.to_owned(),
        message,
        row
    })
}
