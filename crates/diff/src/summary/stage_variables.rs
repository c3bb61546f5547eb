//! What an entry point is given and hands on: its inputs, outputs, payloads and arguments.

use spvlens_grammar::enumerants::{Decoration, ExecutionModel, FunctionParameterAttribute};
use spvlens_grammar::{OperandName, Version};
use spvlens_model::{EntryPoint, Model, Variable};
use spvlens_module::op::decoration::FuncParamAttr;
use spvlens_reflect::{Argument, Direction};

use super::items::{Codes, Fact, Item, name_hash};
use super::members::stage_properties;
use super::{Impact, Summarizer};
use crate::Row;
use crate::pairing::{NEW, OLD, SIDES};

const LOCATIONS: Codes = Codes {
    only_on: ["location-removed", "location-added"],
    moved: "location-moved",
    changed: "location-changed",
};
const ARGUMENTS: Codes = Codes {
    only_on: ["argument-removed", "argument-added"],
    moved: "argument-moved",
    changed: "argument-changed",
};

/// Before this version an entry point does not list its payloads.
const LISTS_ALL: Version = Version::new(1, 4);

impl<'a> Summarizer<'a> {
    /// The first pair of entry points stands for all where they do not list their payloads.
    pub(super) fn compare_stage_variables(
        &mut self,
        entry_points: [EntryPoint<'a>; 2],
        is_first: bool,
        owner: &str,
    ) {
        let items = SIDES.map(|side| self.stage_variables(side, entry_points[side], is_first));
        for pair in self.compare_items(items, &LOCATIONS, owner) {
            let Some(variable) = self
                .model(NEW)
                .instruction(pair[NEW])
                .and_then(|it| self.model(NEW).variable(it))
            else {
                continue;
            };
            let (what, fate) = match (
                Direction::of(variable.storage_class),
                SIDES.map(|side| self.comparison.is_used_by_code(side, pair[side])),
            ) {
                (Some(Direction::Output), [true, false]) => ("output", "no longer written"),
                (Some(Direction::Payload), [true, false]) => ("payload", "no longer used"),
                (Some(Direction::Payload), [false, true]) => ("payload", "now used"),
                _ => continue,
            };
            let name = self.variable_item(NEW, variable, what).title;
            let message =
                format!("The {what} `{name}`{owner} is declared as before, but is {fate}.");
            self.add(
                Impact::Host,
                "location-use",
                [Some(pair[OLD]), Some(pair[NEW])],
                message,
            );
        }
    }

    fn stage_variables(
        &self,
        side: usize,
        entry_point: EntryPoint<'a>,
        is_first: bool,
    ) -> Vec<Item<'a>> {
        let model = self.model(side);
        let mut variables = Vec::from_iter(
            entry_point
                .interface
                .iter()
                .filter_map(|id| model.variable(model.definition(id)?)),
        );
        if is_first && model.module().header().version < LISTS_ALL {
            variables.extend(
                self.reflections[side]
                    .passed_variables(Direction::Payload)
                    .map(|it| *it),
            );
        }
        variables.sort_by_key(|it| it.index);
        variables.dedup_by_key(|it| it.index);
        let item = |variable: Variable<'a>| {
            let what = match Direction::of(variable.storage_class)? {
                // The host has to do with a built-in only if it captures that.
                _ if variable.is_qualified(Decoration::BuiltIn) => variable
                    .is_qualified(Decoration::XfbBuffer)
                    .then_some("captured output")?,
                Direction::Input => "input",
                Direction::Output => "output",
                Direction::Payload => "payload",
            };
            let number =
                |decoration, label| Fact::of_decoration(model, variable.id, decoration, label);
            // A component and an index are 0 unless they are given.
            let parts = [
                number(Decoration::Component, "component"),
                number(Decoration::Index, "index"),
            ];
            let parts = parts
                .into_iter()
                .flatten()
                .filter(|it| !it.text.ends_with(" 0"));
            Some(Item {
                address: number(Decoration::Location, "location")
                    .into_iter()
                    .chain(parts)
                    .collect(),
                properties: stage_properties(model, variable.id.into()),
                ty: variable
                    .type_per_vertex(entry_point.execution_model)
                    .or(variable.data_type),
                ..self.variable_item(side, variable, what)
            })
        };
        variables.into_iter().filter_map(item).collect()
    }

    /// Another variable may be passed to the shaders that a ray or a call starts, while all are declared as before.
    pub(super) fn compare_passed_payloads(&mut self) {
        let payload = |model: &'a Model, index| {
            let instruction = model.instruction(index)?;
            let names = [OperandName::Payload, OperandName::CallableData];
            model.variable(
                model.definition(
                    names
                        .into_iter()
                        .find_map(|it| instruction.id_operand(it))?,
                )?,
            )
        };
        for &row in self.comparison.rows() {
            if let Row::Changed(a, b) = row
                && let (Some(old), Some(new)) =
                    (payload(self.model(OLD), a), payload(self.model(NEW), b))
                && self.comparison.partner_of(OLD, old.index) != Some(new.index)
                && let Some(types) = old.data_type.zip(new.data_type)
            {
                self.compare_types("payload", types.into(), [Some(a), Some(b)]);
            }
        }
    }

    pub(super) fn compare_arguments(&mut self, entry_points: [EntryPoint<'a>; 2], name: &str) {
        self.compare_items(
            SIDES.map(|side| self.arguments(side, entry_points[side])),
            &ARGUMENTS,
            &format!(" of `{name}`"),
        );
    }

    fn arguments(&self, side: usize, entry_point: EntryPoint<'a>) -> Vec<Item<'a>> {
        let (model, reflection) = (self.model(side), &self.reflections[side]);
        let arguments = reflection
            .arguments(entry_point)
            .filter(|_| entry_point.execution_model == ExecutionModel::Kernel);
        let item = |(place, argument): (usize, Argument)| {
            let by_value = model
                .all_decorated(argument.id, Decoration::FuncParamAttr)
                .find(|it| {
                    it.decoration.get::<FuncParamAttr>().is_some_and(|it| {
                        it.function_parameter_attribute == FunctionParameterAttribute::ByVal
                    })
                });
            let by_value = Fact::new(
                if by_value.is_some() { "on" } else { "off" },
                by_value.map(|it| it.index),
            );
            Item {
                what: "argument".to_owned(),
                class: 0,
                title: reflection.name(argument.id),
                name: name_hash(model, argument.id),
                index: argument.index,
                address: vec![Fact::new(format!("index {place}"), None)],
                properties: vec![
                    (
                        "address space",
                        Fact::new(format!("`{}`", argument.address_space), None),
                    ),
                    ("`ByVal` attribute", by_value),
                ],
                ty: Some(model.type_of(argument.id)),
                is_unused: false,
            }
        };
        arguments.enumerate().map(item).collect()
    }
}
