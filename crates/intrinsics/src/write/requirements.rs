//! What a declaration brings along: capabilities, extensions, a mode, and notes on its use.

use spvlens_grammar::enumerants::Capability;
use spvlens_grammar::{Entry, Environment, Extension, InstructionClass, Kind, Opcode, Version};
use spvlens_needs::Implication;

use super::Writer;
use crate::report::list;
use crate::requirement::{Available, Requirement, preferred};
use crate::{Keyword, usage};

impl Writer {
    pub(super) fn require(&mut self) {
        let (entry, mut available) = (self.entry, Available::new(Version::new(1, 0)));
        Capability::Shader
            .entry()
            .into_iter()
            .for_each(|shader| available.add_capability(shader));
        let choices = if available.enables(entry) {
            Vec::new()
        } else {
            preferred(entry)
        };
        let carrier = self.keyword.carrier(false);
        let mut requirements = available.complete(entry);
        let versions = Vec::from_iter(
            choices
                .first()
                .into_iter()
                .chain([&entry])
                .chain(&carrier)
                .flat_map(|&it| available.lacking(it)),
        );
        let set_extension = match self.set() {
            Some(set) if set.is_non_semantic() => Some(Extension::SPV_KHR_non_semantic_info),
            set => set.and_then(Kind::extension),
        };
        requirements.extend(set_extension.map(|it| Requirement::Extension(it.name().to_owned())));
        let of_extensions = requirements
            .iter()
            .filter_map(|it| Extension::by_name(it.name())?.lowest_version());
        let of_extensions = of_extensions.max();
        requirements.extend(
            self.dot_inputs()
                .into_iter()
                .flatten()
                .map(Requirement::Capability),
        );
        self.template.requirements = requirements;

        let least = versions.into_iter().filter_map(|it| match it {
            spvlens_grammar::Prerequisite::Version(version) => Some(version),
            spvlens_grammar::Prerequisite::Extension(_) => None,
        });
        if let Some(version) = least.chain(of_extensions).max() {
            self.note(format!("Compile for SPIR-V {version} or later."));
        }
        if let [_, others @ ..] = &choices[..]
            && !others.is_empty()
        {
            let names = others
                .iter()
                .map(|it| format!("`{}` ({})", it.name(), it.value()));
            self.note(format!(
                "The capability could also be {}.",
                list(names.collect(), "or")
            ));
        }
        if !Environment::Vulkan.allows(entry) {
            self.note("Vulkan does not allow it.");
        }
        if entry.name() == "DebugPrintf" {
            self.note("Its format is the id of an `OpString`, which no parameter can pass in glslang 16.6.");
        }
        if usage::is_terminator(entry) {
            self.note("It ends its block, so make the call the last statement of a function.");
        }
    }

    /// Takes the capabilities that a module has `declared` in the place of those that were chosen for it.
    pub(super) fn require_among(&mut self, declared: &[Entry]) {
        let is_declared = |it: &Entry| declared.iter().any(|own| own.value() == it.value());
        let mut wanted = Vec::from_iter(self.entry.listed_capabilities().filter(is_declared));
        // An operand or a type may need a capability that the instruction alone does not.
        let is_for_operand = |it: &&Entry| match self.entry.class() {
            Some(InstructionClass::Image) => {
                it.name().starts_with("Image") && it.min_version().is_none()
                    || it.name().ends_with("WithoutFormat")
            }
            _ => self.entry.name().contains("Dot") && it.name().contains("DotProduct"),
        };
        wanted.extend(declared.iter().filter(is_for_operand));
        wanted.sort_by_key(|it| it.value());
        wanted.dedup();
        wanted.retain(|&it| Capability::of(it) != Some(Capability::Shader));
        if wanted.is_empty() {
            return;
        }
        let mut available = Available::new(Version::new(1, 0));
        let requirements = &mut self.template.requirements;
        requirements.clear();
        for capability in wanted {
            requirements.push(Requirement::Capability(capability));
            available.add_capability(capability);
            requirements.extend(available.complete(capability));
        }
        requirements.extend(available.complete(self.entry));
    }

    /// For a dot product of integers, the capability of the overload for vectors and that of the packed one.
    pub(super) fn dot_inputs(&self) -> Option<[Entry; 2]> {
        Opcode::of(self.entry).filter(|it| it.is_integer_dot())?;
        let capability = |vector| {
            Implication::of_integer_dot(vector)
                .capabilities
                .first()?
                .entry()
        };
        Some([capability(Some((32, 4)))?, capability(None)?])
    }

    /// The declaration of a mode that the instruction cannot do without.
    pub(super) fn needed_mode(&mut self) -> Option<String> {
        let modes = Vec::from_iter(
            Opcode::of(self.entry)?
                .needed_modes()
                .iter()
                .filter_map(|it| it.entry()),
        );
        let is_declared = |it| {
            self.template
                .requirements
                .contains(&Requirement::Capability(it))
        };
        let mode = *modes
            .iter()
            .find(|it| it.listed_capabilities().any(is_declared))?;
        let others = modes
            .iter()
            .filter(|it| **it != mode)
            .map(|it| format!("`{}` ({})", it.name(), it.value()));
        self.note(format!(
            "It needs an execution mode: `{}`, or with its own capability {}.",
            mode.name(),
            list(others.collect(), "or")
        ));
        Some(format!("{}({});\n", Keyword::ExecutionMode, mode.value()))
    }
}
