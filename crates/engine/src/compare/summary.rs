//! What changed and whether it matters, as a reply.

use spvlens_diff::{self as core, Assessed, Comparison};
use spvlens_mangle::signature_of;
use spvlens_module::InstructionIndex;
use spvlens_protocol::compare::{Change, Compared, Count, Impact, Likeness, Size};

use super::models;
use crate::inspect::{label, on_one_line};
use crate::needs::{Assessment, Obstacles, Validity};
use crate::open_module::OpenModule;
use crate::reference::phrase::sentence;
use crate::validate::Target;

/// Opening the modules has reported their damage.
pub(super) fn of(modules: [&OpenModule; 2], comparison: &Comparison) -> Compared {
    let summary = match comparison.needs_summary() {
        true => summarize(modules, comparison),
        false => core::Summary::default(),
    };
    let same = comparison.is_same() && summary.changes.is_empty();
    let likeness = match comparison.likeness() {
        _ if comparison.is_same() && !same => Likeness::Different,
        core::Likeness::Identical => Likeness::Identical,
        core::Likeness::Renumbered => Likeness::Renumbered,
        core::Likeness::Reordered => Likeness::Reordered,
        core::Likeness::DebugOnly => Likeness::DebugOnly,
        core::Likeness::Different => Likeness::Different,
    };
    let changes = Vec::from_iter(summary.changes.iter().map(change));
    Compared {
        same,
        likeness,
        headline: headline(likeness, changes.first()).to_owned(),
        removed: comparison.removed() as u32,
        added: comparison.added() as u32,
        breaking: summary.is_breaking(),
        changes,
        omitted_changes: summary.omitted as u32,
        size: size(&comparison.size(models(modules))),
        diagnostics: Vec::new(),
    }
}

fn summarize(modules: [&OpenModule; 2], comparison: &Comparison) -> core::Summary {
    let assessments = modules.map(|it| it.assessment(&[]));
    let validities = [0, 1].map(|side| validity(modules[side], &assessments[side]));
    comparison.summary([0, 1].map(|side| Assessed {
        model: &modules[side].model,
        requirements: modules[side].requirements(),
        demands: &assessments[side].demands,
        validity: &validities[side],
    }))
}

/// As `needs` has it when no version of Vulkan is chosen.
fn validity(module: &OpenModule, assessment: &Assessment) -> core::Validity {
    let target = Target::planned(&module.model, &assessment.demands, None);
    let validity = Validity::of(module, &target);
    let obstacles = Obstacles::of(assessment, &validity);
    let broken_rule = || assessment.broken_rule();
    match (obstacles.invalid, obstacles.incomplete) {
        (Some(why), _) => {
            let (first, place) = (validity.first_error.or_else(broken_rule)).unwrap_or((why, None));
            let count = validity.error_count;
            core::Validity::Invalid {
                first,
                place,
                count,
            }
        }
        (None, Some(why)) => core::Validity::CannotTell(why),
        (None, None) => match module.model.module().form_error() {
            Some(why) => core::Validity::CannotTell(why.to_owned()),
            None => core::Validity::Valid,
        },
    }
}

fn headline(likeness: Likeness, worst: Option<&Change>) -> &'static str {
    match (worst.map(|it| it.impact), likeness) {
        (Some(_), Likeness::DebugOnly) => {
            "The same except for debug information, which can change where the module runs"
        }
        (Some(Impact::Host), _) => "Different, in a way that can break the host",
        (Some(Impact::Device), _) => "Different, in a way that can change where it runs",
        (Some(Impact::Results), _) => "Different, in a way that can silently change its results",
        (None, Likeness::Identical) => "The same, instruction for instruction",
        (None, Likeness::Renumbered) => "The same except for id numbers",
        (None, Likeness::Reordered) => {
            "The same except for id numbers and the order of declarations"
        }
        (None, Likeness::DebugOnly) => "The same except for debug information",
        (None, Likeness::Different) => {
            "Different, but nothing was found that breaks the host or changes where it runs"
        }
    }
}

fn change(change: &core::Change) -> Change {
    let message = on_one_line(&change.message);
    Change {
        impact: match change.impact {
            core::Impact::Host => Impact::Host,
            core::Impact::Device => Impact::Device,
            core::Impact::Results => Impact::Results,
        },
        code: change.code.to_owned(),
        tokens: sentence(&message),
        message,
        rows: rows(change.places),
    }
}

fn size(size: &core::Size) -> Size {
    let count = |it: &core::Count| Count {
        name: label(
            signature_of(&it.name)
                .as_ref()
                .unwrap_or(&it.name)
                .as_bytes(),
        ),
        counts: it.counts.map(|it| it as u32),
        rows: rows(it.places),
    };
    Size {
        instructions: size.instructions.map(|it| it as u32),
        kinds: size.kinds.iter().map(count).collect(),
        functions: size.functions.iter().map(count).collect(),
        omitted_functions: size.omitted_functions as u32,
    }
}

fn rows(places: [Option<InstructionIndex>; 2]) -> [Option<u32>; 2] {
    places.map(|it| Some(it?.0))
}
