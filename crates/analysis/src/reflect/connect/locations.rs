//! Inputs against outputs. Vulkan matches them by location and component, whatever they are called
//! (VUID-RuntimeSpirv-OpEntryPoint-08743 and 07754, and maintenance4-06817).

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use spvlens_fold::ScalarKind;
use spvlens_protocol::Severity;
use spvlens_protocol::reflect::{Joint, Variable};

use super::{Side, Verdict, joint};
use crate::limits::MAX_SLOTS;
use crate::reflect::Reflection;
use crate::reflect::entry_points::Entry;
use crate::reflect::types::{Number, Shape, Type};
use crate::reflect::variables::components;

/// The inputs or the outputs of a stage that have locations. Each member of a block is one.
#[derive(Default)]
pub(super) struct Ports {
    all: Vec<Port>,
    /// By the number of a component, which is four to a location: its port and its type.
    owners: BTreeMap<u64, (usize, Number)>,
}

struct Port {
    name: String,
    row: u32,
    type_name: String,
    /// Whether that names no struct, and so is the same in any module.
    is_plain: bool,
    /// `patch` or `perprimitiveEXT`, which both sides must agree on.
    rate: Option<String>,
    slots: Vec<(u64, Number)>,
}

impl Reflection<'_> {
    pub(super) fn ports(&mut self, entry: &Entry<'_>, class: &str) -> Ports {
        let (listed, mut ports) = (BTreeSet::from_iter(entry.interface), Ports::default());
        let mut steps = MAX_SLOTS;
        for global in self
            .globals_in(&[class])
            .iter()
            .filter(|it| listed.contains(&it.id.0))
        {
            let (variable, ty) = (
                self.variable(global, entry.stage),
                self.per_vertex(global, entry.stage),
            );
            let parts = match ty.members() {
                Some(members) => Vec::from_iter(variable.members.iter().zip(members)),
                None => vec![(&variable, &ty)],
            };
            for (part, ty) in parts {
                let (Some(location), mut slots) = (part.location, Vec::new()) else {
                    continue;
                };
                occupy(
                    ty,
                    &mut location.into(),
                    part.component.unwrap_or(0),
                    &mut slots,
                    &mut steps,
                );
                let is_rate = |it: &&String| ["patch", "perprimitiveEXT"].contains(&it.as_str());
                let port = Port {
                    name: if std::ptr::eq(part, &variable) {
                        part.name.clone()
                    } else {
                        format!("{}.{}", variable.name, part.name)
                    },
                    row: part.row,
                    type_name: self.glsl(ty),
                    is_plain: ty.element().members().is_none(),
                    rate: [part, &variable]
                        .iter()
                        .find_map(|it: &&Variable| it.qualifiers.iter().find(is_rate).cloned()),
                    slots,
                };
                ports.all.extend((!port.slots.is_empty()).then_some(port));
            }
        }
        ports.all.sort_by_key(|it| it.slots[0].0);
        for (index, port) in ports.all.iter().enumerate() {
            ports.owners.extend(
                port.slots
                    .iter()
                    .map(|&(slot, number)| (slot, (index, number))),
            );
        }
        ports
    }
}

/// Adds the components that `ty` takes from `location` on, and moves that past them.
fn occupy(
    ty: &Rc<Type>,
    location: &mut u64,
    component: u32,
    slots: &mut Vec<(u64, Number)>,
    steps: &mut usize,
) -> Option<()> {
    *steps = steps.checked_sub(1)?;
    let (number, columns, rows) = match &ty.shape {
        Shape::Array(element, length) => {
            return (0..length.count()?)
                .try_for_each(|_| occupy(element, location, component, slots, steps));
        }
        Shape::Struct(members) => {
            return members
                .iter()
                .try_for_each(|it| occupy(it, location, 0, slots, steps));
        }
        &Shape::Numbers {
            number,
            columns,
            rows,
        } => (number, columns, rows),
        Shape::Pointer { .. } => (
            Number {
                kind: ScalarKind::Unsigned,
                width: 64,
                encoding: "",
            },
            1,
            1,
        ),
        Shape::Opaque => return None,
    };
    for _ in 0..columns {
        let (first, count) = (
            *location * 4 + u64::from(component),
            components(number, rows),
        );
        *steps = steps.checked_sub(count.max(1) as usize)?;
        slots.extend((first..first + u64::from(count)).map(|slot| (slot, number)));
        *location += u64::from(count.div_ceil(4));
    }
    Some(())
}

pub(super) fn compare(producer: &Side, consumer: &Side) -> Vec<Joint> {
    let (outputs, inputs) = (&producer.outputs, &consumer.inputs);
    let mut joints = Vec::new();
    for input in &inputs.all {
        let output = input
            .slots
            .iter()
            .find_map(|it| outputs.owners.get(&it.0))
            .map(|it| &outputs.all[it.0]);
        let row = if consumer.is_own {
            Some(input.row)
        } else {
            output.map(|it| it.row)
        };
        joints.push(joint(
            &input.name,
            place(input),
            judge(input, output, outputs),
            row,
        ));
    }
    for output in outputs
        .all
        .iter()
        .filter(|it| !it.slots.iter().any(|it| inputs.owners.contains_key(&it.0)))
    {
        let verdict = (
            "unread-output",
            Some(Severity::Note),
            format!(
                "it is written as `{}`, and no input reads it",
                output.type_name
            ),
        );
        joints.push(joint(
            &output.name,
            place(output),
            verdict,
            producer.is_own.then_some(output.row),
        ));
    }
    joints
}

fn judge(input: &Port, output: Option<&Port>, outputs: &Ports) -> Verdict {
    let namesake = outputs.all.iter().find(|it| {
        stem(it) == stem(input) && !stem(it).contains('%') && it.slots[0].0 != input.slots[0].0
    });
    let hint = namesake
        .map(|it| format!("; `{}` is written at {}", it.name, place(it)))
        .unwrap_or_default();
    let (error, warning, wanted) = (
        Some(Severity::Error),
        Some(Severity::Warning),
        &input.type_name,
    );
    let Some(output) = output else {
        return (
            "missing-output",
            error,
            format!("it is read as `{wanted}`, but no output is there{hint}"),
        );
    };
    let both = format!(
        "it is read as `{wanted}`, but `{}` is `{}`",
        output.name, output.type_name
    );
    let is_same =
        |(slot, number): &(u64, Number)| outputs.owners.get(slot).is_some_and(|it| it.1 == *number);
    let rate = |port: &Port| {
        port.rate
            .as_ref()
            .map_or("per vertex".to_owned(), |it| format!("`{it}`"))
    };
    if !input.slots.iter().all(is_same) {
        ("type-mismatch", error, both + &hint)
    } else if input.rate != output.rate {
        (
            "rate-mismatch",
            error,
            format!(
                "it is read {}, but `{}` is written {}",
                rate(input),
                output.name,
                rate(output)
            ),
        )
    } else if namesake.is_some() && stem(output) != stem(input) {
        (
            "name-mismatch",
            warning,
            format!("it reads `{}`{hint}", output.name),
        )
    } else if input.is_plain && output.is_plain && *wanted != output.type_name {
        let is_wider = output.slots.len() > input.slots.len() && output.slots.len() <= 4;
        (
            "type-mismatch",
            warning,
            both + if is_wider {
                ", which takes `maintenance4`"
            } else {
                ", although the components agree"
            },
        )
    } else {
        ("match", None, format!("`{wanted}` from `{}`", output.name))
    }
}

/// A name without what tells an input from an output: `in.var.UV`, `outUV`, `v_uv` and `block.uv` are one.
fn stem(port: &Port) -> String {
    let name = port
        .name
        .rsplit('.')
        .next()
        .filter(|it| !it.starts_with("_m"))
        .unwrap_or("%");
    let is_boundary =
        |rest: &&str| rest.starts_with(|it: char| it == '_' || it.is_ascii_uppercase());
    let rest = ["in", "out", "v", "frag"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix).filter(is_boundary));
    rest.unwrap_or(name).trim_start_matches('_').to_lowercase()
}

fn place(port: &Port) -> String {
    match (port.slots[0].0 / 4, port.slots[0].0 % 4) {
        (location, 0) => format!("location {location}"),
        (location, component) => format!("location {location}, component {component}"),
    }
}
