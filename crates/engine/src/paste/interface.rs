//! The bindings, locations, variables and versions in a message, as the open modules have them.

use std::cell::OnceCell;

use spvlens_device::Demand;
use spvlens_grammar::Version;
use spvlens_grammar::enumerants::{ExecutionModel, StorageClass};
use spvlens_message::Mention;
use spvlens_module::InstructionIndex;
use spvlens_protocol::Style;
use spvlens_protocol::paste::{Clue, ClueKind};
use spvlens_reflect::{Detail, Direction, Pipeline, Reflection, StageVariable};

use super::clues::Numbered;
use super::places::sites;
use crate::limits::MAX_CLUE_SITES;
use crate::open_module::OpenModule;
use crate::reference::sentence;
use crate::{reflect, token};

/// A module that a message may be about.
pub(super) struct Subject<'m> {
    number: u32,
    module: &'m OpenModule,
    /// Those that the message names, in the order of a pipeline.
    stages: &'m [ExecutionModel],
    reflected: OnceCell<(Reflection<'m>, Pipeline)>,
}

/// One for each module that has what is mentioned, or else one that says that none has.
pub(super) fn clues(mention: Mention<'_>, subjects: &[Subject<'_>]) -> Vec<Clue> {
    let (kind, name, what) = match mention {
        Mention::Binding(set, binding) => (
            ClueKind::Binding,
            format!("set {set}, binding {binding}"),
            "a descriptor at this set and binding",
        ),
        Mention::PushConstants => (ClueKind::Binding, "push constants".to_owned(), "any"),
        Mention::Location(location) => (
            ClueKind::Location,
            format!("location {location}"),
            "an input or an output at this location",
        ),
        Mention::Variable(name) => (
            ClueKind::Variable,
            name.to_owned(),
            "a variable with this name",
        ),
        Mention::Version(version) => (
            ClueKind::Version,
            format!("SPIR-V {version}"),
            "that version",
        ),
        Mention::Rule(_) => return Vec::new(),
    };
    let mut all = Vec::from_iter(
        subjects
            .iter()
            .filter_map(|it| it.clue(mention))
            .take(MAX_CLUE_SITES),
    );
    if all.is_empty() {
        let line = match subjects {
            [] => "Open the module to see what this refers to.".to_owned(),
            _ => format!("No open module has {what}."),
        };
        all.push(Clue {
            lines: vec![sentence(&line)],
            ..Clue::default()
        });
    }
    for clue in &mut all {
        (clue.kind, clue.name) = (kind, token::styled(&name, Style::Number));
        if let Mention::Version(version) = mention {
            let minor = Demand::of_version(version).lowest_minor();
            clue.lines.splice(..0, minor.map(|it| sentence(&format!("This SPIR-V version needs Vulkan 1.{it} or later. The device must support that Vulkan version, and the instance must request it."))));
        }
    }
    all
}

impl<'m> Subject<'m> {
    pub(super) fn new((number, module): Numbered<'m>, stages: &'m [ExecutionModel]) -> Self {
        Self {
            number,
            module,
            stages,
            reflected: OnceCell::new(),
        }
    }

    pub(super) fn entry_points(&self, stage: ExecutionModel) -> Option<Clue> {
        let all = self
            .module
            .model
            .entry_points()
            .filter(|it| it.execution_model == stage);
        Some(self.saying(Vec::new(), all.map(|it| it.index))).filter(|it| !it.sites.is_empty())
    }

    fn reflected(&self) -> &(Reflection<'m>, Pipeline) {
        self.reflected.get_or_init(|| {
            let reflection = reflect::reflection(&self.module.model, &[], Detail::Full);
            let pipeline = Pipeline::of(std::slice::from_ref(&reflection), &[]);
            (reflection, pipeline)
        })
    }

    fn saying(&self, lines: Vec<String>, places: impl Iterator<Item = InstructionIndex>) -> Clue {
        Clue {
            lines: lines.iter().map(|it| sentence(it)).collect(),
            module: Some(self.number),
            sites: sites(Some(self.module), places.map(|it| it.0 as usize)),
            ..Clue::default()
        }
    }

    fn clue(&self, mention: Mention<'_>) -> Option<Clue> {
        match mention {
            Mention::Binding(set, binding) => self.binding(set, binding),
            Mention::PushConstants => self.push_constants(),
            Mention::Location(location) => self.location(location),
            Mention::Variable(name) => self.variable(name),
            Mention::Version(version) => self.version(version),
            Mention::Rule(_) => None,
        }
    }

    fn binding(&self, set: u32, binding: u32) -> Option<Clue> {
        let (reflection, pipeline) = self.reflected();
        let mut groups = reflection.descriptors().into_iter();
        let variables = groups.find(|it| it[0].set_and_binding() == (Some(set), Some(binding)))?;
        let each = variables.iter().take(MAX_CLUE_SITES).map(|&it| {
            format!(
                "`{} {}`",
                reflection.glsl(it.ty),
                reflection.variable_name(it)
            )
        });
        let mut lines = vec![format!("It is {}.", Vec::from_iter(each).join(" and "))];
        lines.extend(
            match pipeline
                .bindings
                .iter()
                .find(|it| it.place == (set, binding))
            {
                Some(used) => used
                    .in_c()
                    .map(|it| format!("The layout of set {set} needs the binding `{it}`.")),
                None => Some("No entry point uses it, so a layout can leave it out.".to_owned()),
            },
        );
        Some(self.saying(lines, variables.iter().map(|it| it.index)))
    }

    fn push_constants(&self) -> Option<Clue> {
        let ranges = self.reflected().1.push_constant_ranges_in_c();
        let lines =
            Vec::from_iter(ranges.map(|it| format!("The pipeline layout needs the range `{it}`.")));
        let blocks = self
            .module
            .model
            .global_variables()
            .filter(|it| it.storage_class == StorageClass::PushConstant);
        (!lines.is_empty()).then(|| self.saying(lines, blocks.map(|it| it.index)))
    }

    fn location(&self, location: u32) -> Option<Clue> {
        let (reflection, _) = self.reflected();
        let own = self.module.model.execution_models();
        let stage = self
            .stages
            .iter()
            .copied()
            .find(|&it| own.has_any(&[it]))
            .or(own.iter().next());
        // Between two stages, it is an output of the first and an input of the second.
        let directions: &[_] = match self.stages {
            [first, _] if Some(*first) == stage => &[(Direction::Output, "output")],
            [_, second] if Some(*second) == stage => &[(Direction::Input, "input")],
            _ => &[(Direction::Input, "input"), (Direction::Output, "output")],
        };
        let (mut lines, mut places) = (Vec::new(), Vec::new());
        for &(direction, noun) in directions {
            let all = reflection
                .passed_variables(direction)
                .map(|it| reflection.stage_variable(it, stage));
            for it in all.filter(|it| covers(it, location)).take(MAX_CLUE_SITES) {
                lines.push(format!(
                    "It is the {noun} `{} {}`.",
                    reflection.glsl(it.ty),
                    it.name
                ));
                places.push(it.index);
            }
        }
        if let (true, [(_, noun)], Some(stage)) = (lines.is_empty(), directions, stage) {
            lines.push(format!("The {stage} stage has no {noun} at this location."));
        }
        (!lines.is_empty()).then(|| self.saying(lines, places.into_iter()))
    }

    fn variable(&self, name: &str) -> Option<Clue> {
        let (reflection, model) = (&self.reflected().0, &self.module.model);
        let is_named = |id| model.name(id).is_some_and(|it| it.bytes().eq(name.bytes()));
        let mut all = model.global_variables();
        let found = all.find(|it| {
            is_named(it.id) || it.data_type.is_some_and(|ty| is_named(ty.element().id()))
        })?;
        let line = format!(
            "It is a `{}` in `{}`.",
            reflection.glsl(found.data_type?),
            found.storage_class
        );
        Some(self.saying(vec![line], [found.index].into_iter()))
    }

    fn version(&self, refused: Version) -> Option<Clue> {
        (self.module.model.module().header().version == refused).then(|| {
            let lowest = &self.module.requirements().version;
            let line = format!("The open module has this version, and its contents need {}. Recompile it for a version of Vulkan that the device supports.", lowest.subject.name());
            self.saying(vec![line], lowest.best_site().into_iter())
        })
    }
}

fn covers(variable: &StageVariable<'_>, location: u32) -> bool {
    let offset = variable
        .location
        .and_then(|first| location.checked_sub(first));
    offset.is_some_and(|it| it < variable.location_count.unwrap_or(1))
        || variable.members.iter().any(|it| covers(it, location))
}
