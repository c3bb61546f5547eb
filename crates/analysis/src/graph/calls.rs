//! Which function calls which.

use std::collections::BTreeSet;

use spvlens_grammar::Opcode;
use spvlens_module::Section;
use spvlens_protocol::inspect::{Arrow, Drawing};
use spvlens_protocol::record;

use crate::Analysis;

pub(super) fn draw(analysis: &Analysis, centre: usize) -> Drawing {
    let parts = &analysis.parts;
    let functions =
        parts.partition_point(|(section, _)| *section != Section::Function)..parts.len();
    let calls = analysis.calls();
    let (edges, counts): (Vec<_>, Vec<_>) = calls
        .chunk_by(|a, b| a == b)
        .map(|same| (same[0], same.len()))
        .unzip();

    let entry_points = BTreeSet::from_iter(analysis.entry_functions());
    let describe = |function: usize| {
        let rows = &parts[function].1;
        let is_declared = analysis
            .within(rows.clone())
            .all(|(_, it)| it.opcode() != Opcode::Label);
        let tags = [
            (entry_points.contains(&function), "entry point"),
            (is_declared, "import"),
        ];
        super::node(
            rows,
            tags.iter()
                .filter(|tag| tag.0)
                .map(|tag| tag.1.to_owned())
                .collect(),
        )
    };
    let connect = |index: usize| {
        let label = Some(counts[index])
            .filter(|&count| count > 1)
            .map(|count| format!("×{count}"));
        record!(Arrow {
            label: label.unwrap_or_default()
        })
    };
    let mut drawing = super::within_limits(functions, &edges, centre, &describe, &connect);
    drawing.caption = "Calls".to_owned();
    drawing
}
