//! Whether two entry points fit in one pipeline.

mod locations;
mod resources;

use spvlens_protocol::reflect::{Connected, Connection, Joint};
use spvlens_protocol::{Severity, record};

use self::locations::Ports;
use self::resources::Resource;
use super::Reflection;
use super::allowance::MEMBER_BYTES;
use crate::limits::{MAX_BRIEF_CONNECTIONS, MAX_SLOTS, MAX_STAGES};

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
    /// If it `is_brief`, only the first pairs are. The diagnostics say what was not compared.
    pub fn connect(&mut self, mut other: Option<&mut Reflection<'_>>, is_brief: bool) -> Connected {
        let own = self.sides(true, is_brief);
        let foreign = other.as_mut().map(|it| it.sides(false, is_brief));
        for omission in other.iter().flat_map(|it| it.omissions.take()) {
            self.exceed(0, format!("in the other module, {}", omission.message));
        }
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
        pairs.truncate(self.shown(pairs.len(), MAX_BRIEF_CONNECTIONS, "pairs of stages"));
        let connections = self.list("pairs of stages", pairs, |this, pair| {
            this.afford(MEMBER_BYTES + pair.0.title.len() + pair.1.title.len());
            let afford = &|bytes| this.afford(bytes);
            let is_cut = feeds(&pair) && (pair.0.outputs.is_cut || pair.1.inputs.is_cut);
            if is_cut {
                this.exceed(0, format!("a stage has more than the limit of {MAX_SLOTS} components of inputs or outputs, so the last are not compared"));
            }
            let variables = if feeds(&pair) {
                locations::compare(pair.0, pair.1, afford)
            } else {
                Vec::new()
            };
            let remark = match (feeds(&pair), pair.0.stage) {
                (false, _) => Some("Neither stage feeds the other, so only bindings and push constants were compared."),
                (_, "TaskEXT") => Some("The payload was not compared."),
                _ => is_cut.then_some("There are far more components than a device has, and the last were not compared."),
            };
            Some(record!(Connection {
                remark: remark.map(str::to_owned),
                producer: pair.0.title.clone(),
                consumer: pair.1.title.clone(),
                variables,
                conflicts: resources::compare(pair.0, pair.1, afford)
            }))
        });
        record!(Connected {
            connections,
            diagnostics: self.omissions.take()
        })
    }

    fn sides(&mut self, is_own: bool, is_brief: bool) -> Vec<Side> {
        self.is_brief = is_brief;
        // Those of reading the constants belong to the report on the interface.
        self.omissions.take();
        let (mut uses, mut entries) = (self.uses(), self.entries());
        if let Some(first) = entries.get(MAX_STAGES) {
            self.exceed(first.row, format!("there are more than the limit of {MAX_STAGES} entry points, so the rest are not compared"));
            entries.truncate(MAX_STAGES);
        }
        self.list("stages to compare", entries, |this, entry| {
            let used = this.used_by(&[entry.function], &mut uses);
            let mut resources = Vec::new();
            for index in used {
                if this.afford(MEMBER_BYTES) {
                    resources.extend(this.resource(&uses.resources[index]));
                }
            }
            Some(Side {
                stage: entry.stage,
                title: format!("{} {}", entry.stage, entry.name),
                is_own,
                inputs: this.ports(&entry, "Input"),
                outputs: this.ports(&entry, "Output"),
                resources,
            })
        })
    }
}

/// Takes so many bytes or steps from the allowance, if it has them.
type Afford<'a> = &'a dyn Fn(usize) -> bool;

/// What a finding takes of the allowance.
fn bytes_of(joint: &Joint) -> usize {
    MEMBER_BYTES + joint.name.len() + joint.message.len()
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
