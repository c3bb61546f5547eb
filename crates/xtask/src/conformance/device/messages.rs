use super::layer::*;
use crate::conformance::workbench::Workbench;
use anyhow::Result;
pub(super) fn check(
    _: &Workbench<'_>,
    _: &Lavapipe<'_>,
    trials: &[Trial],
    objections: &[Vec<Objection>],
) -> Result<()> {
    let _ = (trials, objections);
    Ok(())
}
