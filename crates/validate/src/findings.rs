//! The findings so far, and which faults merely follow from those.

use std::collections::BTreeSet;

use spvlens_diagnostic::Severity;
use spvlens_grammar::enumerants::Capability;
use spvlens_grammar::{Item, Link};
use spvlens_module::{Id, Instruction, InstructionIndex, Value};

use crate::context::Context;
use crate::fault::{Details, Fault};
use crate::{Validation, Verdict};

/// The errors that are listed, and likewise the warnings. The rest are counted.
pub const MAX_FINDINGS: u32 = 1000;

/// A rule that a module breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// An error if spirv-val refuses it too.
    pub severity: Severity,
    /// The rule's stable name.
    pub code: &'static str,
    /// What was found and what was expected, with names in backticks.
    pub message: String,
    /// None for the header, or for the module as a whole.
    pub instruction: Option<InstructionIndex>,
    /// The byte in the file at which that starts.
    pub offset: usize,
    /// The word of the operand at fault, within the instruction.
    pub operand: Option<usize>,
    /// Other instructions that bear on it.
    pub related: Vec<Related>,
    /// Vulkan's id of the rule.
    pub vuid: Option<String>,
    /// Where the rule is written.
    pub source: Source,
    /// The one change that mends it.
    pub fix: Option<String>,
    /// The feature of Vulkan that would allow it.
    pub feature: Option<&'static str>,
}

/// An instruction that bears on a [`Finding`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    /// Where it is.
    pub instruction: InstructionIndex,
    /// What it is to the finding: "the loop's header".
    pub what: String,
}

/// A place in a specification.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// A VUID, or the name of the document.
    pub title: String,
    /// Its address.
    pub url: String,
}

#[derive(Default)]
pub(crate) struct Findings {
    listed: Vec<Finding>,
    errors: u32,
    warnings: u32,
    /// The instructions that have an error, or that cannot be checked.
    faulty: BTreeSet<InstructionIndex>,
    /// The ids that those define, and those that nothing defines. A rule about one may fail for that alone.
    suspects: BTreeSet<Id>,
    /// The capabilities that an error has asked for.
    missed: BTreeSet<Capability>,
    /// The first reason why not everything could be checked.
    unchecked: Option<String>,
}

impl Findings {
    pub(crate) fn finish(mut self) -> Validation {
        self.listed.sort_by_key(|it| it.offset);
        Validation {
            verdict: match self.unchecked {
                _ if self.errors > 0 => Verdict::Invalid,
                Some(reason) => Verdict::CannotTell(reason),
                None => Verdict::Valid,
            },
            findings: self.listed,
            error_count: self.errors,
            warning_count: self.warnings,
        }
    }
}

impl Context<'_> {
    /// Reports an error at `instruction`, unless it follows from an earlier one. Either way the later
    /// passes leave the instruction alone, and distrust its result.
    #[cold]
    pub(crate) fn report(&self, instruction: Instruction<'_>, fault: Fault) {
        if !self.follows_from_another(instruction, &fault.0) {
            self.add(Severity::Error, Some(instruction), fault);
        }
        self.distrust(instruction);
    }

    /// Reports an error that leaves the meaning of `instruction` clear, so that its other rules still
    /// apply. Without an instruction it is about the header or the whole module.
    #[cold]
    pub(crate) fn report_apart(&self, instruction: Option<Instruction<'_>>, fault: Fault) {
        let is_suspect = fault.0.operand.is_some_and(|it| self.is_suspect(it.0));
        if !is_suspect {
            self.add(Severity::Error, instruction, fault);
        }
    }

    /// Reports what a specification forbids, and spirv-val lets pass.
    #[cold]
    pub(crate) fn warn(&self, instruction: Instruction<'_>, fault: Fault) {
        if !self.follows_from_another(instruction, &fault.0) {
            self.add(Severity::Warning, Some(instruction), fault);
        }
    }

    /// Rules out the verdict "valid".
    pub(crate) fn cannot_tell(&self, reason: &str) {
        self.findings
            .borrow_mut()
            .unchecked
            .get_or_insert_with(|| reason.to_owned());
    }

    pub(crate) fn distrust(&self, instruction: Instruction<'_>) {
        let mut findings = self.findings.borrow_mut();
        findings.faulty.insert(instruction.index());
        findings.suspects.extend(instruction.result_id());
    }

    /// One declaration mends all that need `capability`, so only the first of them is an error.
    pub(crate) fn is_first_to_miss(&self, capability: Capability) -> bool {
        let mut findings = self.findings.borrow_mut();
        findings.missed.insert(capability) || findings.errors == 0
    }

    pub(crate) fn distrust_id(&self, id: Id) {
        self.findings.borrow_mut().suspects.insert(id);
    }

    /// Whether it has an error, or cannot be checked.
    #[inline]
    pub(crate) fn is_faulty(&self, index: InstructionIndex) -> bool {
        self.findings.borrow().faulty.contains(&index)
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.findings.borrow().errors > 0
    }

    /// Whether an error that is listed stands at this instruction.
    pub(crate) fn has_error_at(&self, index: InstructionIndex) -> bool {
        self.findings
            .borrow()
            .listed
            .iter()
            .any(|it| it.instruction == Some(index) && it.severity == Severity::Error)
    }

    /// Whether anything so far has an error, or cannot be checked.
    pub(crate) fn has_errors_or_doubts(&self) -> bool {
        let findings = self.findings.borrow();
        findings.errors > 0 || !findings.faulty.is_empty() || !findings.suspects.is_empty()
    }

    /// Whether any of these instructions has an error, or cannot be checked.
    pub(crate) fn has_faulty(&self, indexes: std::ops::Range<usize>) -> bool {
        let range = InstructionIndex(indexes.start as u32)..InstructionIndex(indexes.end as u32);
        self.findings.borrow().faulty.range(range).next().is_some()
    }

    /// Whether `id` or its type comes from such an instruction, or from none.
    pub(crate) fn is_suspect(&self, id: Id) -> bool {
        let suspects = &self.findings.borrow().suspects;
        let ty = || self.model.definition(id)?.result_type();
        !suspects.is_empty()
            && (suspects.contains(&id) || ty().is_some_and(|it| suspects.contains(&it)))
    }

    /// Whether any id that `instruction` uses is.
    pub(crate) fn uses_suspect(&self, instruction: Instruction<'_>) -> bool {
        let mut is_found = false;
        if !self.findings.borrow().suspects.is_empty() {
            instruction.for_each_used_id(|id| is_found |= self.is_suspect(id));
        }
        is_found
    }

    pub(crate) fn follows_from_another(
        &self,
        instruction: Instruction<'_>,
        fault: &Details,
    ) -> bool {
        // A list of variables does not make them depend on each other.
        match instruction.as_entry_point() {
            Some(_) => fault.operand.is_some_and(|it| self.is_suspect(it.0)),
            None => self.uses_suspect(instruction),
        }
    }

    pub(crate) fn add(
        &self,
        severity: Severity,
        checked: Option<Instruction<'_>>,
        Fault(fault): Fault,
    ) {
        let mut findings = self.findings.borrow_mut();
        let count = if severity == Severity::Error {
            &mut findings.errors
        } else {
            &mut findings.warnings
        };
        *count += 1;
        if *count > MAX_FINDINGS {
            return;
        }
        let instruction = fault
            .place
            .and_then(|it| self.model.instruction(it))
            .or(checked);
        let related = fault
            .related
            .into_iter()
            .map(|(instruction, what)| Related { instruction, what });
        let definition = fault.operand.and_then(|(id, _)| {
            Some(Related {
                instruction: self.model.definition(id)?.index(),
                what: format!("the definition of {}", self.name(id)),
            })
        });
        let mut related = Vec::from_iter(related.chain(definition));
        related.retain(|it| Some(it.instruction) != instruction.map(Instruction::index));
        related.dedup_by_key(|it| it.instruction);
        let vuid = fault.vuid.filter(|_| self.is_vulkan());
        findings.listed.push(Finding {
            severity,
            code: fault.code,
            message: fault.message,
            instruction: instruction.map(Instruction::index),
            offset: instruction.map_or(0, Instruction::offset),
            operand: instruction
                .zip(fault.operand)
                .and_then(|(it, (id, name))| Some(find_operand(it, id, name)?.0)),
            related,
            source: source(vuid.as_deref(), fault.section, checked),
            vuid,
            fix: fault.fix,
            feature: fault.feature.filter(|_| self.is_vulkan()),
        });
    }
}

/// The word of the operand that is `id`, and the specification's name for it. Of several, that is
/// the one whose name is spelled like `field`.
pub(crate) fn find_operand(
    instruction: Instruction<'_>,
    id: Id,
    field: &str,
) -> Option<(usize, &'static str)> {
    let letters = |name: &str| {
        Vec::from_iter(
            name.bytes()
                .filter(u8::is_ascii_alphanumeric)
                .map(|it| it.to_ascii_lowercase()),
        )
    };
    let (mut first, mut named) = (None, None);
    instruction.for_each_operand(|operand| {
        if matches!(operand.value, Value::Id(it) | Value::ResultType(it) if it == id)
            && named.is_none()
        {
            let found = (operand.word, operand.declared.map_or("", |it| it.name));
            first = first.or(Some(found));
            named = Some(found).filter(|it| !field.is_empty() && letters(it.1) == letters(field));
        }
    });
    named.or(first)
}

fn source(
    vuid: Option<&str>,
    section: Option<&str>,
    instruction: Option<Instruction<'_>>,
) -> Source {
    if let Some(vuid) = vuid {
        return Source {
            title: vuid.to_owned(),
            url: spvlens_device::rule_url(vuid),
        };
    }
    let entry = instruction
        .filter(|_| section.is_none())
        .and_then(|it| it.extended().or(it.opcode().entry()));
    let own = entry.and_then(|it| Item::from(it).links().into_iter().next());
    let link = own.unwrap_or_else(|| Link::to_section(section.unwrap_or("Validation")));
    Source {
        title: link.document.to_owned(),
        url: link.url,
    }
}
