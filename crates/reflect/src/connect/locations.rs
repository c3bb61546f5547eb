//! Inputs against outputs. Vulkan matches them by location and component, whatever they are called
//! (VUID-RuntimeSpirv-OpEntryPoint-08743 and 07754, and maintenance4-06817).

use std::collections::{BTreeMap, BTreeSet};

use spvlens_diagnostic::Severity;
use spvlens_fold::ScalarKind;
use spvlens_grammar::enumerants::Decoration;
use spvlens_model::{EntryPoint, NumberType, Type, TypeKind};
use spvlens_module::InstructionIndex;

use super::Stage;
use super::comparison::{Comparison, Verdict};
use crate::limits::{MAX_COMPARED_COMPONENTS, MAX_TYPE_DEPTH};
use crate::variables::QUALIFIERS;
use crate::{Direction, Reflection, Report, StageVariable};

/// The number of a component, which is four to a location, and its type.
type Component = (u64, NumberType);

/// A scalar, a vector, or a column of a matrix, where it starts.
#[derive(Clone, Copy)]
pub(crate) struct Vector {
    pub(crate) location: u64,
    pub(crate) component: u32,
    pub(crate) number: NumberType,
    pub(crate) rows: u32,
}

/// The inputs or the outputs of a stage that have locations. Each member of a block is one.
#[derive(Default)]
pub(crate) struct Ports {
    pub(crate) all: Vec<Port>,
    /// By the number of a component, its port and its type.
    owners: BTreeMap<u64, (usize, NumberType)>,
    /// Whether there were too many to take in.
    pub(super) is_cut: bool,
}

pub(crate) struct Port {
    pub(crate) name: String,
    /// What the name has in common with that of its counterpart.
    stem: String,
    pub(crate) index: InstructionIndex,
    pub(crate) type_name: String,
    /// The same with structs written out, whose names may differ.
    structure: String,
    /// Whether it is a scalar or a vector.
    is_vector: bool,
    /// `patch` or `perprimitiveEXT`, which both sides must agree on.
    rate: Option<&'static str>,
    components: Vec<Component>,
    pub(crate) vectors: Vec<Vector>,
}

impl<'m> Reflection<'m> {
    pub(super) fn ports(&self, entry_point: EntryPoint<'_>, direction: Direction) -> Ports {
        let (listed, stage) = (
            BTreeSet::from_iter(entry_point.interface.iter()),
            Some(entry_point.execution_model),
        );
        let (mut ports, mut steps) = (Ports::default(), MAX_COMPARED_COMPONENTS);
        let globals = self
            .passed_variables(direction)
            .filter(|it| listed.contains(&it.id));
        for global in globals.take_while(|_| !self.report.is_exhausted()) {
            let (variable, ty) = (
                self.stage_variable(global, stage),
                self.per_vertex(global, stage),
            );
            if ty.members().is_none() {
                ports.all.extend(self.port(&variable, None, ty, &mut steps));
                continue;
            }
            let members = variable
                .members
                .iter()
                .take_while(|_| self.report.spend(variable.name.len()));
            ports
                .all
                .extend(members.filter_map(|it| self.port(it, Some(&variable), it.ty, &mut steps)));
        }
        ports.all.sort_by_key(|it| it.components[0].0);
        for (index, port) in ports.all.iter().enumerate() {
            ports.owners.extend(
                port.components
                    .iter()
                    .map(|&(at, number)| (at, (index, number))),
            );
        }
        ports.is_cut = steps == 0;
        ports
    }

    /// A variable, or a member of `block`. None if it takes no component.
    fn port(
        &self,
        part: &StageVariable<'_>,
        block: Option<&StageVariable<'_>>,
        ty: Type<'_>,
        steps: &mut usize,
    ) -> Option<Port> {
        let (mut location, mut vectors) = (
            part.location
                .filter(|_| ty.depth() <= MAX_TYPE_DEPTH)?
                .into(),
            Vec::new(),
        );
        self.occupy(
            ty,
            &mut location,
            part.component.unwrap_or(0),
            &mut vectors,
            steps,
        );
        let components = Vec::from_iter(vectors.iter().flat_map(|it: &Vector| {
            let first = it.location * 4 + u64::from(it.component);
            (first..first + u64::from(it.number.components(it.rows))).map(|at| (at, it.number))
        }));
        let rate = |variable: &StageVariable<'_>| {
            let mut rates = QUALIFIERS
                .iter()
                .filter(|it| matches!(it.0, Decoration::Patch | Decoration::PerPrimitiveEXT));
            rates
                .find(|it| self.model.is_decorated(variable.target, it.0))
                .map(|it| it.1)
        };
        let name = block.map_or(part.name.clone(), |block| {
            format!("{}.{}", block.name, part.name)
        });
        (!components.is_empty()).then(|| Port {
            stem: stem(&name),
            name,
            index: part.index,
            type_name: self.glsl(ty),
            structure: self.structure(ty, &mut (2 * components.len())),
            is_vector: ty.component().is_some(),
            rate: [Some(part), block, part.members.first()]
                .into_iter()
                .flatten()
                .find_map(rate),
            components,
            vectors,
        })
    }

    /// Structs are written out for as long as `members` lasts.
    pub(super) fn structure(&self, ty: Type<'_>, members: &mut usize) -> String {
        let Some(own) = ty.element().members() else {
            return self.glsl(ty);
        };
        let shown = own.iter().map_while(|it| {
            *members = members
                .checked_sub(1)
                .filter(|_| !self.report.is_exhausted())?;
            Some(self.structure(it, members))
        });
        format!(
            "{{{}}}{}",
            Vec::from_iter(shown).join(", "),
            self.dimensions(ty)
        )
    }

    /// Adds the vectors that `ty` takes from `location` on, and moves that past them.
    fn occupy(
        &self,
        ty: Type<'_>,
        location: &mut u64,
        component: u32,
        all: &mut Vec<Vector>,
        steps: &mut usize,
    ) -> Option<()> {
        *steps = steps.checked_sub(1)?;
        let (number, columns, rows) = match ty.kind() {
            TypeKind::Array { element, .. } => {
                let count = self.constants.length(ty).count()?;
                return (0..count)
                    .try_for_each(|_| self.occupy(element, location, component, all, steps));
            }
            TypeKind::Struct(members) => {
                return members
                    .iter()
                    .try_for_each(|it| self.occupy(it, location, 0, all, steps));
            }
            TypeKind::Pointer { .. } => (NumberType::unsigned(64), 1, 1),
            _ => self
                .constants
                .numbers(ty)
                .map(|it| (it.number, it.columns, it.rows))?,
        };
        for _ in 0..columns {
            let count = number.components(rows);
            *steps = steps.saturating_sub(count.max(1) as usize);
            if *steps == 0 {
                return None;
            }
            all.push(Vector {
                location: *location,
                component,
                number,
                rows,
            });
            *location += u64::from(count.div_ceil(4));
        }
        Some(())
    }
}

pub(super) fn compare(producer: &Stage, consumer: &Stage, report: &Report) -> Vec<Comparison> {
    let (outputs, inputs) = (&producer.outputs, &consumer.inputs);
    let read = inputs
        .all
        .iter()
        .take_while(|_| report.spend(outputs.all.len()))
        .map(|input| {
            let output = outputs.feeding(input);
            (input, judge(input, output, outputs), [output, Some(input)])
        });
    let is_unread = |output: &&Port| {
        !output
            .components
            .iter()
            .any(|it| inputs.owners.contains_key(&it.0))
    };
    let unread = outputs.all.iter().filter(is_unread).map(|output| {
        let message = format!(
            "it is written as `{}`, and no input reads it",
            output.type_name
        );
        (
            output,
            ("unread-output", Some(Severity::Note), message),
            [Some(output), None],
        )
    });
    let comparison = |(port, verdict, sides): (&Port, _, [Option<&Port>; 2])| {
        Comparison::new(
            report,
            &port.name,
            place(port),
            verdict,
            sides.map(|it| Some(it?.index)),
        )
    };
    read.chain(unread).map_while(comparison).collect()
}

impl Ports {
    /// The output that has the first of the components of `input` which any has.
    fn feeding(&self, input: &Port) -> Option<&Port> {
        let (index, _) = input
            .components
            .iter()
            .find_map(|it| self.owners.get(&it.0))?;
        Some(&self.all[*index])
    }

    fn covers(&self, input: &Port) -> bool {
        input.components.iter().all(|(at, number)| {
            self.owners
                .get(at)
                .is_some_and(|it| signless(it.1) == signless(*number))
        })
    }

    /// Whether these outputs have all that `inputs` read.
    pub(super) fn cover(&self, inputs: &Self) -> bool {
        inputs.all.iter().all(|it| self.covers(it))
    }

    /// The first of these outputs that has more components than its input, which takes `maintenance4`.
    pub(super) fn wider_than(&self, inputs: &Self) -> Option<&Port> {
        inputs
            .all
            .iter()
            .find_map(|input| self.feeding(input).filter(|it| it.is_wider_than(input)))
    }
}

impl Port {
    fn is_wider_than(&self, input: &Self) -> bool {
        self.is_vector && input.is_vector && self.components.len() > input.components.len()
    }
}

fn judge(input: &Port, output: Option<&Port>, outputs: &Ports) -> Verdict {
    let is_namesake = |it: &&Port| {
        it.stem == input.stem
            && !it.stem.contains('%')
            && it.components[0].0 != input.components[0].0
    };
    let namesake = outputs.all.iter().find(is_namesake);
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
            format!("it is read as `{wanted}`, but the previous stage has no output there{hint}"),
        );
    };
    let name = &output.name;
    let both = format!(
        "it is read as `{wanted}`, but `{name}` is `{}`",
        output.type_name
    );
    let rate = |port: &Port| {
        port.rate
            .map_or("per vertex".to_owned(), |it| format!("`{it}`"))
    };
    if !outputs.covers(input) {
        ("type-mismatch", error, both + &hint)
    } else if input.rate != output.rate {
        let message = format!(
            "it is read {}, but `{name}` is written {}",
            rate(input),
            rate(output)
        );
        ("rate-mismatch", error, message)
    } else if namesake.is_some() && output.stem != input.stem {
        ("name-mismatch", warning, format!("it reads `{name}`{hint}"))
    } else if input.structure == output.structure {
        ("match", None, format!("`{wanted}` from `{name}`"))
    } else if output.is_wider_than(input) {
        (
            "type-mismatch",
            warning,
            both + ", which requires `maintenance4`",
        )
    } else {
        (
            "type-mismatch",
            warning,
            both + ", although the widths agree",
        )
    }
}

/// The validation layer lets an integer change its sign between stages.
fn signless(number: NumberType) -> NumberType {
    match number.kind {
        ScalarKind::Signed => NumberType::unsigned(number.width),
        _ => number,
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
    match (port.components[0].0 / 4, port.components[0].0 % 4) {
        (location, 0) => format!("location {location}"),
        (location, component) => format!("location {location}, component {component}"),
    }
}
