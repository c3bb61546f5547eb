//! A project's table as CSV.

use std::collections::BTreeSet;

use spvlens_protocol::needs::{Fit, Lack, TabulatedFile};
use spvlens_protocol::validate;

/// A column for each profile and for each thing that any file needs. The verdict of validation
/// comes last, so that it moves no column which a script may count.
pub(super) fn table(files: &[(TabulatedFile, Vec<Fit>)], profiles: &[Fit]) -> String {
    let needs = BTreeSet::from_iter(files.iter().flat_map(|(file, _)| &file.enable));
    let heading = ["file", "SPIR-V", "API", "finding", "missing", "unused"]
        .map(str::to_owned)
        .into_iter();
    let heading = heading
        .chain(profiles.iter().map(|it| it.name.clone()))
        .chain(needs.iter().map(|&it| it.clone()))
        .chain(["validation".to_owned()]);
    let cells = |(file, fits): &(TabulatedFile, Vec<Fit>)| {
        let finding = file
            .finding
            .as_ref()
            .map(|it| format!("{} at {}: {}", it.severity.name(), it.place(), it.message));
        let verdict = |index| fits.get(index).map(verdict).unwrap_or_default();
        let own = [
            file.name.clone(),
            file.version.to_string(),
            file.api.to_string(),
            finding.unwrap_or_default(),
            file.missing.join(" "),
            file.unused.join(" "),
        ];
        let marks = needs
            .iter()
            .map(|&need| if file.enable.contains(need) { "x" } else { "" }.to_owned());
        Vec::from_iter(
            own.into_iter()
                .chain((0..profiles.len()).map(verdict))
                .chain(marks)
                .chain([validate::verdict(file.valid).to_owned()]),
        )
    };
    let quoted = |cell: &String| {
        // A spreadsheet would run a name that starts like a formula.
        let guard = if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            "'"
        } else {
            ""
        };
        match cell.contains([',', '"', '\n', '\r']) {
            true => format!("\"{guard}{}\"", cell.replace('"', "\"\"")),
            false => format!("{guard}{cell}"),
        }
    };
    let rows = [heading.collect()]
        .into_iter()
        .chain(files.iter().map(cells));
    rows.map(|row: Vec<String>| Vec::from_iter(row.iter().map(quoted)).join(",") + "\r\n")
        .collect()
}

fn verdict(fit: &Fit) -> String {
    if fit.runs {
        return "yes".to_owned();
    }
    let lacking = Vec::from_iter(fit.lacking.iter().map(Lack::describe));
    let lacks = (!lacking.is_empty()).then(|| format!("lacks {}", lacking.join("; ")));
    Vec::from_iter(
        lacks
            .into_iter()
            .chain(fit.invalid.clone())
            .chain(fit.describe_cannot_tell()),
    )
    .join("; ")
    .replace('`', "")
}
