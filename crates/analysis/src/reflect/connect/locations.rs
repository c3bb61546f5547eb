//! Inputs against outputs. Vulkan matches them by location and component, whatever they are called
//! (VUID-RuntimeSpirv-OpEntryPoint-08743 and 07754, and maintenance4-06817).

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use spvlens_fold::ScalarKind;
use spvlens_protocol::Severity;
use spvlens_protocol::reflect::Joint;

use super::{Afford, Side, Verdict, bytes_of, joint};
use crate::limits::MAX_SLOTS;
use crate::reflect::Reflection;
use crate::reflect::entry_points::Entry;
use crate::reflect::spelling::dimensions;
use crate::reflect::types::{Number, Shape, Type};
use crate::reflect::variables::components;

/// The inputs or the outputs of a stage that have locations. Each member of a block is one.
#[derive(Default)]
pub(super) struct Ports {
    all: Vec<Port>,
    /// By the number of a component, which is four to a location: its port and its type.
    owners: BTreeMap<u64, (usize, Number)>,
    /// Whether there were too many to take in.
    pub(super) is_cut: bool,
}

struct Port {
    name: String,
    /// What the name has in common with that of its counterpart.
    stem: String,
    row: u32,
    type_name: String,
    /// The same with structs written out, whose names may differ.
    form: String,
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
            if self.is_exhausted() {
                break;
            }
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
                let mut port = Port {
                    stem: String::new(),
                    name: if std::ptr::eq(part, &variable) {
                        part.name.clone()
                    } else {
                        format!("{}.{}", variable.name, part.name)
                    },
                    row: part.row,
                    type_name: self.glsl(ty),
                    form: self.form(ty, &mut (2 * slots.len())),
                    rate: [part, &variable]
                        .into_iter()
                        .chain(part.members.first())
                        .find_map(|it| it.qualifiers.iter().find(is_rate).cloned()),
                    slots,
                };
                if !self.afford(port.name.len()) {
                    break;
                }
                port.stem = stem(&port.name);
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
        ports.is_cut = steps == 0;
        ports
    }

    /// Structs are written out for as long as `members` lasts.
    fn form(&self, ty: &Rc<Type>, members: &mut usize) -> String {
        let Some(own) = ty.element().members() else {
            return self.glsl(ty);
        };
        let shown = own.iter().map_while(|it| {
            *members = members.checked_sub(1).filter(|_| !self.is_exhausted())?;
            Some(self.form(it, members))
        });
        format!("{{{}}}{}", Vec::from_iter(shown).join(", "), dimensions(ty))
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
        *steps = steps.saturating_sub(count.max(1) as usize);
        if *steps == 0 {
            return None;
        }
        slots.extend((first..first + u64::from(count)).map(|slot| (slot, number)));
        *location += u64::from(count.div_ceil(4));
    }
    Some(())
}

pub(super) fn compare(producer: &Side, consumer: &Side, afford: Afford<'_>) -> Vec<Joint> {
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
        let joint = joint(
            &input.name,
            place(input),
            judge(input, output, outputs),
            row,
        );
        if !afford(outputs.all.len() + bytes_of(&joint)) {
            break;
        }
        joints.push(joint);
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
        let row = producer.is_own.then_some(output.row);
        let joint = joint(&output.name, place(output), verdict, row);
        afford(bytes_of(&joint));
        joints.push(joint);
    }
    joints
}

fn judge(input: &Port, output: Option<&Port>, outputs: &Ports) -> Verdict {
    let namesake = outputs.all.iter().find(|it| {
        it.stem == input.stem && !it.stem.contains('%') && it.slots[0].0 != input.slots[0].0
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
    let is_same = |(slot, number): &(u64, Number)| {
        outputs
            .owners
            .get(slot)
            .is_some_and(|it| signless(it.1) == signless(*number))
    };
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
    } else if namesake.is_some() && output.stem != input.stem {
        (
            "name-mismatch",
            warning,
            format!("it reads `{}`{hint}", output.name),
        )
    } else if input.form != output.form {
        let is_wider = output.slots.len() > input.slots.len()
            && [input, output]
                .iter()
                .all(|it| !it.form.contains(['[', '{']) && !it.form.contains("mat"));
        (
            "type-mismatch",
            warning,
            both + if is_wider {
                ", which takes `maintenance4`"
            } else {
                ", although the widths agree"
            },
        )
    } else {
        ("match", None, format!("`{wanted}` from `{}`", output.name))
    }
}

/// The validation layer lets an integer change its sign between stages.
fn signless(number: Number) -> Number {
    Number {
        kind: if number.kind == ScalarKind::Signed {
            ScalarKind::Unsigned
        } else {
            number.kind
        },
        ..number
    }
}

/// A name without what tells an input from an output: `in.var.UV`, `outUV`, `v_uv` and `block.uv` are one.
fn stem(name: &str) -> String {
    let name = name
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
