//! The ids, offsets and lines in a message, as instructions of a module.

use spvlens_protocol::Style;
use spvlens_protocol::inspect::{Find, Look};
use spvlens_protocol::needs::Site;
use spvlens_protocol::paste::{Clue, ClueKind};

use crate::inspect::speller::Speller;
use crate::inspect::{self, rows};
use crate::limits::MAX_CLUE_SITES;
use crate::open_module::OpenModule;
use crate::reference::sentence;
use crate::token;

pub(super) fn places(text: &str, module: Option<&OpenModule>) -> Vec<Clue> {
    let clue = |name: &str, lines, sites| Clue {
        kind: ClueKind::Place,
        name: token::styled(name, Style::Number),
        lines,
        sites,
        ..Clue::default()
    };
    let request = Find {
        term: text.to_owned(),
        max_rows: Some(1),
        ..Find::default()
    };
    let found = module
        .map(|it| inspect::find(&it.model, &request).places)
        .unwrap_or_default();
    let mut all = Vec::from_iter(found.iter().map(|it| {
        clue(
            &it.reading,
            Vec::new(),
            sites(module, [it.row.index as usize].into_iter()),
        )
    }));
    let size = module.map(|it| 4 * it.model.module().words().len());
    for (name, _) in inspect::places_named(text)
        .into_iter()
        .filter(|it| size.is_none_or(|size| it.1 >= size))
        // Where a module is cut off, its last instruction has been found.
        .filter(|it| module.is_none_or(|open| !open.model.module().is_past_instructions(it.1)))
    {
        let line = size.map_or(
            "Open the module to see the instruction there.".to_owned(),
            |size| format!("The open module ends at byte {size}, so the message must be about a different module."),
        );
        all.push(clue(&name, vec![sentence(&line)], Vec::new()));
    }
    all
}

pub(super) fn sites(
    module: Option<&OpenModule>,
    indexes: impl Iterator<Item = usize>,
) -> Vec<Site> {
    let Some(OpenModule { model, .. }) = module else {
        return Vec::new();
    };
    let mut speller = Speller::new(model, Look::default());
    let site = |index| {
        Some(Site {
            row: rows::row(&mut speller, index)?,
            source: inspect::source::origin(model, model.module().instruction(index)?),
        })
    };
    indexes.take(MAX_CLUE_SITES).filter_map(site).collect()
}
