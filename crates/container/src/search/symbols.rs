//! The names that a program, a library or an object file has for places in it.

use std::collections::BTreeMap;
use std::io::{Read, Seek};

use object::{FileKind, Object, ObjectSection, ObjectSymbol, ReadCache, SymbolKind};

use crate::limits::MAX_NAME_BYTES;

/// Whether a file that starts so is ELF, Mach-O, PE or COFF.
pub(super) fn is_object(start: &[u8]) -> bool {
    FileKind::parse(start).is_ok()
}

/// The name of the symbol at each of these sorted offsets in `file` that has one.
pub(super) fn names_at(file: impl Read + Seek, offsets: &[u64]) -> BTreeMap<u64, String> {
    let cache = ReadCache::new(file);
    let Ok(object) = object::File::parse(&cache) else {
        return BTreeMap::new();
    };
    let mut best = BTreeMap::new();
    for symbol in object.symbols().chain(object.dynamic_symbols()) {
        let offset = || {
            let section = object.section_by_index(symbol.section_index()?).ok()?;
            let within = symbol.address().checked_sub(section.address())?;
            let (start, size) = section.file_range()?;
            start.checked_add(within).filter(|_| within < size)
        };
        let Some(offset) = offset().filter(|it| offsets.binary_search(it).is_ok()) else {
            continue;
        };
        let name = symbol.name().unwrap_or_default();
        // ARM marks data with `$d`, and an assembler's own labels start with `.L` or `ltmp`.
        let is_label = name.is_empty() || ["$", ".L", "ltmp"].iter().any(|it| name.starts_with(it));
        if is_label || matches!(symbol.kind(), SymbolKind::Section | SymbolKind::File) {
            continue;
        }
        // The end of what comes before has this place too.
        let rank = (symbol.size() > 0, !name.ends_with("_end"));
        let entry = best.entry(offset).or_insert((rank, name));
        if rank > entry.0 {
            *entry = (rank, name);
        }
    }
    let has_underscore = object.format() == object::BinaryFormat::MachO;
    let source_name = |name: &str| {
        let name = name
            .strip_prefix('_')
            .filter(|_| has_underscore)
            .unwrap_or(name);
        demangled(name).unwrap_or_else(|| name.to_owned())
    };
    best.into_iter()
        .map(|(offset, it)| (offset, source_name(it.1)))
        .collect()
}

fn demangled(symbol: &str) -> Option<String> {
    // Microsoft's symbols start with the variable's own name.
    if let Some(rest) = symbol.strip_prefix('?') {
        return Some(rest.split_once('@')?.0.to_owned());
    }
    if !symbol.starts_with("_Z") || symbol.len() > MAX_NAME_BYTES {
        return None;
    }
    // Back-references can make a short symbol stand for any amount of text, so there is little room.
    let (symbol, mut room) = (cpp_demangle::Symbol::new(symbol).ok()?, Room(String::new()));
    symbol
        .structured_demangle(&mut room, &Default::default())
        .ok()?;
    Some(room.0)
}

struct Room(String);

impl std::fmt::Write for Room {
    fn write_str(&mut self, piece: &str) -> std::fmt::Result {
        self.0 += piece;
        (self.0.len() <= MAX_NAME_BYTES)
            .then_some(())
            .ok_or(std::fmt::Error)
    }
}
