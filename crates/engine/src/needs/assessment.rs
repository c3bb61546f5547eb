//! All that a module asks of a device under one specialization.

use spvlens_device::{Demand, Demands, Handling};
use spvlens_diagnostic::Location;
use spvlens_model::Model;
use spvlens_module::InstructionIndex;
use spvlens_needs::{Finding, Requirement, Requirements, Runtime};
use spvlens_protocol::Diagnostic;
use spvlens_protocol::reflect::Specialization;

use super::devices::demand;

const RUNTIME_RULE: &str = "runtime-rule";

#[derive(Debug)]
pub(crate) struct Assessment {
    pub(crate) runtime: Runtime,
    pub(crate) demands: Demands,
    /// Whether instructions are lost, unknown or passed over.
    pub(crate) is_damaged: bool,
    /// Why it may need more than was found.
    pub(crate) incomplete: Option<String>,
    /// Why no profile can get a yes although all that it needs is known.
    pub(crate) undecided: Option<String>,
    /// The first rule that it breaks beyond those of validation.
    pub(crate) broken: Option<String>,
    /// Those of its requirements, and each such rule.
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Assessment {
    /// The limits are those of the `entry_points`, or of all if none is given.
    pub(crate) fn of(
        model: &Model,
        needs: &Requirements,
        spec: &[Specialization],
        entry_points: &[InstructionIndex],
    ) -> Self {
        let constants = model.specialize(spec.iter().map(|it| (&*it.id, &*it.value)));
        let runtime = Runtime::of(&constants, needs, entry_points);
        let demands = demands(model, needs, &runtime);
        let unknown = demands.list.iter().find(|it| it.0.is_unknown());
        let unknown =
            unknown.map(|it| format!("`{}` is unknown to this version of spvlens", it.0.subject()));

        let mut diagnostics = Vec::from_iter(needs.diagnostics.iter().map(Diagnostic::in_binary));
        for it in &mut diagnostics {
            it.row = it
                .offset
                .and_then(|it| Some(model.module().index_at(it as usize)? as u32));
        }
        let violations = Vec::from_iter(
            runtime
                .findings_of(Handling::Check)
                .filter_map(|it| violation(model, it)),
        );
        let undecided = runtime
            .findings_of(Handling::Query)
            .next()
            .map(|it| as_clause(it.rule.text()));
        Self {
            is_damaged: needs.incomplete.is_some(),
            incomplete: needs
                .incomplete
                .clone()
                .or(unknown)
                .or(runtime.unmeasured.clone()),
            undecided,
            broken: violations
                .first()
                .map(|it| format!("invalid at run time: {}", it.message)),
            diagnostics: [diagnostics, violations].concat(),
            demands,
            runtime,
        }
    }

    /// The message and the instruction of the first rule that it breaks beyond those of validation.
    pub(crate) fn broken_rule(&self) -> Option<(String, Option<InstructionIndex>)> {
        let first = self.diagnostics.iter().find(|it| it.code == RUNTIME_RULE)?;
        Some((first.message.clone(), first.row.map(InstructionIndex)))
    }
}

fn demands(model: &Model, needs: &Requirements, runtime: &Runtime) -> Demands {
    let placed = |it: &Requirement| Some((demand(&it.subject)?, it.best_site().map(|it| it.0)));
    let declared = needs
        .capabilities
        .iter()
        .chain(&needs.extensions)
        .filter_map(placed);
    let implied = needs
        .implied
        .iter()
        .map(|&(it, index)| (Demand::of_item(it.into()), Some(index.0)));
    Demands {
        limits: runtime.limits.clone(),
        conditions: runtime
            .findings_of(Handling::Condition)
            .map(|it| it.rule)
            .collect(),
        ..Demands::of_module(
            model.declarations().is_kernel(),
            model.module().header().version,
            declared.chain(implied).collect(),
            &Vec::from_iter(needs.sets.iter().map(|&(set, index)| (set, index.0))),
            runtime.features.iter().filter_map(placed).collect(),
        )
    }
    .with_consequences()
}

fn violation(model: &Model, finding: &Finding) -> Option<Diagnostic> {
    let InstructionIndex(row) = *finding.sites.first()?;
    let message = format!(
        "{}; {} ({})",
        finding.fault.as_ref()?,
        as_clause(finding.rule.text()),
        finding.rule.vuid()
    );
    let place = Location::Byte(model.instruction(InstructionIndex(row))?.offset());
    Some(Diagnostic {
        row: Some(row),
        ..Diagnostic::in_binary(&spvlens_diagnostic::Diagnostic::error(
            RUNTIME_RULE,
            message,
            place,
        ))
    })
}

/// A sentence without its capital and its full stop.
fn as_clause(sentence: &str) -> String {
    let (first, rest) = sentence.trim_end_matches('.').split_at(1);
    first.to_lowercase() + rest
}
