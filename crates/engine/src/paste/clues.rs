//! All that a message from a validation layer, a driver or a linker says about the open modules.

use std::cell::LazyCell;

use spvlens_grammar::Kind;
use spvlens_grammar::enumerants::ExecutionModel;
use spvlens_mangle::LazyCatalogue;
use spvlens_message::{Mention, Name};
use spvlens_protocol::Style;
use spvlens_protocol::paste::{Clue, ClueKind};
use spvlens_reflect::stage_flag;

use super::interface::Subject;
use super::names::{is_vulkan_name, of_name};
use super::places::places;
use crate::limits::MAX_CLUES;
use crate::open_module::OpenModule;
use crate::reference::{Rule, sentence};
use crate::{needs, token};

/// An open module, with its number.
pub(super) type Numbered<'m> = (u32, &'m OpenModule);

pub(super) fn clues(builtins: &LazyCatalogue, whole: &str, modules: &[Numbered<'_>]) -> Vec<Clue> {
    let text = spvlens_message::without_quotations(whole);
    let stages = stages(&text);
    // A message that names stages is about the modules that have them, if any has.
    let mut meant = modules.to_vec();
    meant.retain(|it| it.1.model.execution_models().has_any(&stages));
    let meant = if meant.is_empty() { modules } else { &meant };
    let subjects = Vec::from_iter(meant.iter().map(|&it| Subject::new(it, &stages)));

    let (mut all, mut names) = (
        Vec::new(),
        spvlens_message::names(&text, MAX_CLUES, is_vulkan_name),
    );
    for mention in spvlens_message::mentions(whole, MAX_CLUES) {
        if let Mention::Rule(vuid) = mention {
            let rule = Rule::of(vuid);
            let is_one_limit = rule
                .limits
                .iter()
                .all(|it| it.member() == rule.limits[0].member());
            let limit = rule
                .limits
                .first()
                .filter(|_| is_one_limit)
                .map(|it| Name::Vulkan(it.member()));
            names.extend(limit.filter(|it| !names.contains(it)));
            all.push(Clue {
                kind: ClueKind::Rule,
                name: token::styled(&rule.name, Style::Id),
                lines: rule.lines,
                url: rule.url,
                ..Clue::default()
            });
        } else {
            all.extend(super::interface::clues(mention, &subjects));
        }
    }
    all.extend(
        places(&text, meant.first().map(|it| it.1))
            .into_iter()
            .map(|it| Clue {
                module: meant.first().map(|it| it.0),
                ..it
            }),
    );
    all.extend(of_names(builtins, &names, meant));
    all.extend(
        stages
            .iter()
            .filter(|_| !modules.is_empty())
            .map(|&it| of_stage(it, &subjects)),
    );
    drop_repeats(&mut all);
    all
}

/// In the order of a pipeline. The layer writes `VK_SHADER_STAGE_VERTEX_BIT`, `(Vertex stage)` or `(MeshEXT)`.
fn stages(text: &str) -> Vec<ExecutionModel> {
    // A list of flags is what a device or a layout has, and not what the module is.
    let is_alone = |flag: &str| {
        text.match_indices(flag)
            .any(|(at, _)| !text[..at].ends_with('|') && !text[at + flag.len()..].starts_with('|'))
    };
    let all = Kind::ExecutionModel
        .entries()
        .filter_map(ExecutionModel::of);
    let is_named = |it: &ExecutionModel| {
        stage_flag(*it).is_some_and(|flag| {
            is_alone(&flag)
                || [" stage)", ")"]
                    .iter()
                    .any(|end| text.contains(&format!("({it}{end}")))
        })
    };
    let mut named = Vec::from_iter(all.filter(is_named));
    named.sort_by_key(|&it| it == ExecutionModel::Fragment);
    named.dedup();
    named
}

/// Each is tied to the first module in which it concerns an instruction.
fn of_names(builtins: &LazyCatalogue, names: &[Name<'_>], modules: &[Numbered<'_>]) -> Vec<Clue> {
    let needed = Vec::from_iter(
        modules
            .iter()
            .map(|it| LazyCell::new(|| needs::needs_alone(it.1))),
    );
    let clue = |&name: &Name<'_>| {
        let mut each = modules
            .iter()
            .zip(&needed)
            .map(|(&(number, module), needed)| {
                let needed = (!matches!(name, Name::Symbol(_))).then(|| &**needed);
                Clue {
                    module: Some(number),
                    ..of_name(builtins, name, Some(module), needed)
                }
            });
        match each.next() {
            Some(first) if first.sites.is_empty() => {
                each.find(|it| !it.sites.is_empty()).unwrap_or(first)
            }
            first => first.unwrap_or_else(|| of_name(builtins, name, None, None)),
        }
    };
    names.iter().map(clue).collect()
}

fn of_stage(stage: ExecutionModel, subjects: &[Subject<'_>]) -> Clue {
    let absent = || Clue {
        lines: vec![sentence("No open module has this stage.")],
        ..Clue::default()
    };
    Clue {
        kind: ClueKind::Stage,
        name: token::styled(stage.name(), Style::Id),
        ..subjects
            .iter()
            .find_map(|it| it.entry_points(stage))
            .unwrap_or_else(absent)
    }
}

/// A message names a capability and then each feature for it, or a binding and then its variable.
fn drop_repeats(all: &mut Vec<Clue>) {
    for index in (1..all.len()).rev() {
        let (earlier, own) = (&all[..index], &all[index]);
        let is_repeat = !own.sites.is_empty()
            && earlier
                .iter()
                .any(|it| it.module == own.module && it.sites == own.sites);
        match own.kind {
            ClueKind::Variable if is_repeat => _ = all.remove(index),
            ClueKind::Capability | ClueKind::Extension | ClueKind::Feature if is_repeat => {
                all[index].sites.clear();
                all[index].lines.pop();
            }
            _ => {}
        }
    }
}
