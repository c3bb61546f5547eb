//! The header, and what the reader found wrong with the words.

use spvlens_diagnostic::{Location, Severity};
use spvlens_grammar::{Extension, VERSION};

use crate::prelude::*;

/// The reader's findings for which other passes have better rules.
const SUPERSEDED: [&str; 5] = [
    "out-of-order",
    "undefined-id",
    "missing-entry-point",
    "large-bound",
    "unknown-version",
];

pub(crate) fn check_module(cx: &Context<'_>) {
    let module = cx.model.module();
    header(cx);
    if let Some(error) = module.form_error() {
        cx.cannot_tell(error);
    }
    report(cx, |it| !has_literal(it));
    let is_clean = module.diagnostics().is_empty();
    for instruction in module.instructions().take_while(|_| !is_clean) {
        let first = instruction
            .result_id()
            .and_then(|id| module.definition_index(id));
        if !instruction.is_understood() {
            cx.cannot_tell("an instruction is damaged, or is unknown to this version of spvlens");
            cx.distrust(instruction);
        } else if first.is_some_and(|it| it != usize::from(instruction.index())) {
            cx.distrust(instruction);
        }
    }
    for (name, &index) in &cx.model.declarations().extensions {
        if let (None, Some(instruction)) = (Extension::by_name(name), cx.model.instruction(index)) {
            let fault = fault!(
                "unknown-extension",
                "the extension `{name}` is unknown to this version of spvlens, so its rules are not checked"
            );
            // Every registered extension has this prefix, so another name is a mistake and changes no rule.
            if name.starts_with("SPV_") && name != crate::types::ALLOW_DUPLICATES {
                cx.cannot_tell(&fault.0.message);
            }
            cx.warn(instruction, fault);
        }
    }
}

/// A literal is as wide as its type, so it is judged once the types are.
pub(crate) fn check_literals(cx: &Context<'_>) {
    let has_errors = cx.has_errors();
    report(cx, |it| {
        has_literal(it) && !it.is_some_and(|it| cx.uses_suspect(it) && has_errors)
    });
}

fn has_literal(instruction: Option<Instruction<'_>>) -> bool {
    instruction.is_some_and(|it| {
        matches!(
            it.opcode(),
            Opcode::Constant | Opcode::SpecConstant | Opcode::Switch
        ) && !it.is_understood()
    })
}

/// Reports the reader's findings at the instructions that are chosen.
fn report(cx: &Context<'_>, is_chosen: impl Fn(Option<Instruction<'_>>) -> bool) {
    let module = cx.model.module();
    let is_superseded =
        |code| SUPERSEDED.contains(&code) || code == "truncated" && module.unread().is_empty();
    for found in module
        .diagnostics()
        .into_iter()
        .filter(|it| !is_superseded(it.code) && it.severity > Severity::Note)
    {
        if found.code.starts_with("unknown-") {
            cx.cannot_tell(&found.message);
        }
        let instruction = match found.location {
            Location::Byte(offset) => module
                .index_at(offset)
                .and_then(|it| module.instruction(it)),
            Location::Text(_) => None,
        };
        // Past its limit the reader only counts, and the other passes find those again.
        if is_chosen(instruction) && (found.code != "more-findings" || found.is_error()) {
            cx.add(
                found.severity,
                instruction,
                Fault::new(found.code, format_args!("{}", found.message)).section("PhysicalLayout"),
            );
        }
    }
}

fn header(cx: &Context<'_>) {
    let (header, environment) = (cx.model.module().header(), cx.options.environment);
    let (version, newest) = (header.version, environment.spirv_version);
    if version > VERSION && environment == crate::Environment::default() {
        cx.cannot_tell(&format!(
            "SPIR-V {version} is newer than the latest version that spvlens knows, {VERSION}"
        ));
    } else if version > newest || version.major == 0 {
        let fault = fault!(
            "version-not-allowed",
            "the module is SPIR-V {version}; {environment} accepts 1.0 to {newest}"
        );
        cx.report_apart(
            None,
            fault
                .section("PhysicalLayout")
                .fix(format!("compile it for `{}`", environment.name())),
        );
    }
    let (bound, limit) = (header.bound, cx.options.limits.id_bound);
    if bound > limit {
        cx.report_apart(
            None,
            fault!(
                "id-bound-limit",
                "the id bound is {bound}, above the limit of {limit}"
            )
            .section("Limits"),
        );
    }
}
