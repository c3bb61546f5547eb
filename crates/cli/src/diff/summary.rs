//! What matters in a comparison, and the sizes, as text.

use std::io;

use spvlens_engine::FileComparison;
use spvlens_protocol::compare::{Change, Compared, Size};

use super::painter::{Ink, Painter};

pub(super) fn write(
    compared: &Compared,
    names: &[String; 2],
    comparison: &FileComparison,
    painter: &mut Painter<'_>,
) -> io::Result<()> {
    headline(compared, painter)?;
    for group in compared.changes.chunk_by(|a, b| a.impact == b.impact) {
        painter.end_line()?;
        painter.line(Ink::Title, group[0].impact.title())?;
        for change in group {
            painter.put(Ink::Plain, &format!("  {}", change.message))?;
            painter.line(Ink::Place, &places(change, names, comparison))?;
        }
    }
    if compared.omitted_changes > 0 {
        let rest = format!("  and {} more", compared.omitted_changes);
        painter.line(Ink::Plain, &rest)?;
    }
    match compared.removed + compared.added {
        0 => Ok(()),
        _ => size(&compared.size, painter),
    }
}

pub(super) fn headline(compared: &Compared, painter: &mut Painter<'_>) -> io::Result<()> {
    painter.put(Ink::Title, &compared.headline)?;
    let Compared { removed, added, .. } = compared;
    if removed + added > 0 {
        painter.put(Ink::Plain, &format!(" ({removed} removed, {added} added)"))?;
    }
    painter.end_line()
}

fn places(change: &Change, names: &[String; 2], comparison: &FileComparison) -> String {
    let place = |file: usize| {
        let offset = comparison.offset(file, change.rows[file]?)?;
        Some(format!("{}:{offset:#x}", names[file]))
    };
    match Vec::from_iter((0..2).filter_map(place)).join(", ") {
        none if none.is_empty() => none,
        places => format!(" ({places})"),
    }
}

fn size(size: &Size, painter: &mut Painter<'_>) -> io::Result<()> {
    let kinds = size.kinds.iter().map(|it| (it.name.clone(), it.counts));
    let functions = (size.functions.iter()).map(|it| (format!("in {}", it.name), it.counts));
    let all = [("all".to_owned(), size.instructions)].into_iter();
    let rows = Vec::from_iter(all.chain(kinds).chain(functions));
    let width = rows.iter().map(|it| it.0.chars().count());
    let (title, width) = ("Instructions", width.fold(10, usize::max));
    painter.end_line()?;
    let heading = format!(
        "{title:<0$}{1:>9}{2:>9}{3:>9}",
        width + 2,
        "old",
        "new",
        "change"
    );
    painter.line(Ink::Title, &heading)?;
    for (name, [old, new]) in rows {
        let change = match i64::from(new) - i64::from(old) {
            0 => String::new(),
            change => format!("{change:>+9}"),
        };
        painter.line(
            Ink::Plain,
            &format!("  {name:<width$}{old:>9}{new:>9}{change}"),
        )?;
    }
    match size.omitted_functions {
        0 => Ok(()),
        count => painter.line(Ink::Plain, &format!("  functions not listed: {count}")),
    }
}
