//! What is decided once for a module: what is written and in which order, and the names and forms of all that is global.

pub(crate) mod built_ins;
mod names;
mod order;
mod packing;
mod reserved;
mod types;
mod variables;

use spvlens_grammar::Entry;
use spvlens_grammar::enumerants::{Capability, Decoration, ExecutionModel};
use spvlens_model::{EntryPoint, Model};
use spvlens_module::{Id, InstructionIndex};

pub(crate) use self::names::{Names, member_name, own_name};
pub(crate) use self::order::{Order, Section};
pub(crate) use self::packing::{Packing, Packings};
pub(crate) use self::types::{is_block, is_reference};
pub(crate) use self::variables::{Shape, VariableFacts};
use crate::effects::Summary;
use crate::ty::Ty;
use crate::{HashMap, Options};

pub(crate) struct Globals {
    /// Its pointers are addresses, as in OpenCL C.
    pub(crate) is_kernel: bool,
    pub(crate) capabilities: Vec<Entry>,
    /// The `OpEntryPoint` of `main`.
    entry_point: Option<InstructionIndex>,
    /// Those of each function.
    entry_points: HashMap<Id, Vec<InstructionIndex>>,
    /// The ordinal of the function `main`.
    pub(crate) main: Option<usize>,
    pub(crate) stage: Option<ExecutionModel>,
    /// What can be told without looking into the functions.
    pub(crate) reading_only: Option<String>,
    pub(crate) order: Order,
    pub(crate) variables: HashMap<Id, VariableFacts>,
    pub(crate) packings: Packings,
    /// For each type.
    types: Vec<Ty>,
    contents: Vec<types::Contents>,
    result_pairs: crate::HashSet<Ty>,
    pub(crate) names: Names,
    /// For each function.
    summaries: Vec<Option<Summary>>,
    pub(crate) has_relaxed_precision: bool,
    pub(crate) has_volatile: bool,
    pub(crate) decorates_locals: bool,
}

impl Globals {
    pub(crate) fn of(model: &Model, options: &Options) -> Result<Self, String> {
        let declarations = model.declarations();
        let is_kernel = declarations.is_kernel() || declarations.is_physical();
        let entry_point = chosen_entry_point(model, options)?;
        let order = Order::of(model, entry_point, options.entry.is_some(), is_kernel);
        let variables = variables::all(model, entry_point, &order, is_kernel);
        let packings = if is_kernel {
            Packings::default()
        } else {
            Packings::of(model, &variables)
        };
        let types = types::all(model, &packings, options.ignore_names);
        let main = entry_point.filter(|_| !is_kernel);
        let reading_only = match entry_point.map(|it| it.execution_model) {
            _ if options.is_invalid => Some("the module is invalid or damaged"),
            _ if declarations.is_kernel() => {
                Some("this is an OpenCL kernel, which GLSL cannot express")
            }
            _ if is_kernel => Some("its pointers are physical, which GLSL cannot express"),
            _ if declarations
                .capabilities
                .keys()
                .any(|it| it.entry().is_none()) =>
            {
                Some("it declares a capability that spvlens does not know")
            }
            None => Some("the module has no entry point"),
            Some(ExecutionModel::MeshNV | ExecutionModel::TaskNV) => {
                Some("NVIDIA's mesh stages are written with the syntax of the EXT extension")
            }
            _ if declarations.has(Capability::RayTracingNV) => {
                Some("NVIDIA's ray tracing is written with the syntax of the EXT extension")
            }
            Some(_) => None,
        };
        let mut globals = Self {
            is_kernel,
            capabilities: declarations
                .capabilities
                .keys()
                .filter_map(|it| it.entry())
                .collect(),
            entry_point: entry_point.map(|it| it.index),
            entry_points: HashMap::default(),
            main: main.and_then(|it| Some(it.function()?.ordinal())),
            stage: main.map(|it| it.execution_model),
            reading_only: reading_only.map(str::to_owned),
            names: Names::of(model, options, main, &variables, &types),
            contents: types::contents(model, &packings),
            has_volatile: !model.decorations_of_kind(Decoration::Volatile).is_empty(),
            result_pairs: types::result_pairs(model, &types),
            order,
            variables,
            packings,
            types,
            summaries: vec![None; model.functions().len()],
            has_relaxed_precision: !model
                .decorations_of_kind(Decoration::RelaxedPrecision)
                .is_empty(),
            decorates_locals: model.decorates_locals(),
        };
        model.entry_points().for_each(|it| {
            globals
                .entry_points
                .entry(it.function_id)
                .or_default()
                .push(it.index)
        });
        globals.summarize(model);
        Ok(globals)
    }

    /// A function comes after those that it calls.
    fn summarize(&mut self, model: &Model) {
        for function in self
            .order
            .functions
            .iter()
            .filter_map(|&it| model.function_at(it))
        {
            if self.order.is_called[function.ordinal()] || function.parameters().next().is_some() {
                let bit = |id| {
                    self.variables
                        .get(&id)
                        .map_or(crate::effects::MEMORY, |it| it.bit)
                };
                let summary = Summary::of(model, function, |id| self.summary(model, id), bit);
                self.summaries[function.ordinal()] = Some(summary);
            }
        }
    }

    /// None for what is no function, and within a recursion.
    pub(crate) fn summary(&self, model: &Model, function: Id) -> Option<&Summary> {
        self.summaries[model.function_named(function)?.ordinal()].as_ref()
    }

    pub(crate) fn entry_point<'m>(&self, model: &'m Model) -> Option<EntryPoint<'m>> {
        model.entry_point(self.entry_point?)
    }

    pub(crate) fn entry_points_of(&self, function: Id) -> &[InstructionIndex] {
        self.entry_points.get(&function).map_or(&[], Vec::as_slice)
    }
}

fn chosen_entry_point<'m>(
    model: &'m Model,
    options: &Options,
) -> Result<Option<EntryPoint<'m>>, String> {
    /// Entry points that a message lists.
    const MAX_LISTED: usize = 20;
    let Some(wanted) = &options.entry else {
        return Ok(model.entry_points().next());
    };
    // Entry points of different stages may share a name.
    let qualified = |it: EntryPoint<'_>| format!("{}:{}", it.execution_model.name(), it.name);
    let found = model
        .entry_points()
        .find(|&it| it.name.to_string() == *wanted || qualified(it).eq_ignore_ascii_case(wanted));
    found.map(Some).ok_or_else(|| {
        let names = Vec::from_iter(
            model
                .entry_points()
                .take(MAX_LISTED)
                .map(|it| format!("`{}`", qualified(it))),
        );
        let has = if names.is_empty() {
            "none".to_owned()
        } else {
            names.join(", ")
        };
        format!("there is no entry point called `{wanted}`; the module has {has}")
    })
}
