//! Which function calls which.

use std::collections::BTreeSet;

use spvlens_model::{Function, Model};
use spvlens_protocol::inspect::{ArrowKind, Drawing};

pub(super) fn draw(model: &Model, centre: Function<'_>) -> Drawing {
    let functions = Vec::from_iter(model.functions());
    let calls = functions.iter().flat_map(|caller| {
        caller
            .callees()
            .map(|(callee, count)| ((caller.ordinal(), callee.ordinal()), count))
    });
    let (edges, counts): (Vec<_>, Vec<_>) = calls.unzip();
    let entry_points = BTreeSet::from_iter(
        model
            .entry_points()
            .filter_map(|it| Some(it.function()?.ordinal())),
    );
    let describe = |ordinal: usize| {
        let function = functions[ordinal];
        let tags = [
            (entry_points.contains(&ordinal), "entry point"),
            (function.is_declaration(), "import"),
        ];
        super::node(
            function.indexes(),
            tags.iter()
                .filter(|tag| tag.0)
                .map(|tag| tag.1.to_owned())
                .collect(),
        )
    };
    let connect = |index: usize| match counts[index] {
        1 => (ArrowKind::Plain, String::new()),
        count => (ArrowKind::Plain, format!("×{count}")),
    };
    super::within_limits(
        "Calls".to_owned(),
        functions.len(),
        &edges,
        centre.ordinal(),
        &describe,
        &connect,
    )
}
