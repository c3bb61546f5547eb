//! What a browser of the tables offers around a search: the index, the facets and lists to copy.

use spvlens_grammar::{Category, Filter, Found, Item, Kind, Table};
use spvlens_protocol::reference::{Choice, Facet, List, Page};

pub(super) fn add(found: &Found, page: &mut Page) {
    let query = &found.query;
    let tables = found.counts_by_table();
    page.facets = vec![kinds(found, &tables)];
    let filters = found.counts_by_filter();
    let by_key = filters.chunk_by(|(a, _), (b, _)| a.key() == b.key());
    page.facets
        .extend(by_key.map(|filters| facet(found, filters)));

    if query.is_listing() && query.is_unscoped() {
        page.index = page.facets[0].choices[1..].to_vec();
        let is_plain = |kind: &Kind| kind.entries().len() == 0 && query.filters().next().is_none();
        let plain = Kind::all().filter(is_plain);
        page.index
            .extend(plain.map(|kind| table_choice(found, Table::Kind(kind), None)));
    }
    if query.table() == Some(Table::Extensions) {
        page.lists = lists(found);
    }
}

fn kinds(found: &Found, counts: &[(Table, usize)]) -> Facet {
    let query = &found.query;
    let mut tables: Vec<_> = counts
        .iter()
        .map(|&(table, count)| (table, Some(count)))
        .collect();
    let is_missing = |chosen: &Table| counts.iter().all(|(table, _)| table != chosen);
    tables.extend(query.table().filter(is_missing).map(|table| (table, None)));
    // Extended sets keep the grammar's order, which has the most used first.
    tables.sort_by_key(|&(table, _)| match heading(table) {
        (rank @ 0..=1, _) => (rank, None, ""),
        (rank, _) => (rank, table.kind().and_then(Kind::set), table.name()),
    });
    let any = any("All kinds", query.table().is_none(), query.with_table(None));
    let tables = tables
        .into_iter()
        .map(|(table, count)| table_choice(found, table, count));
    Facet {
        title: "Kind".to_owned(),
        choices: [any].into_iter().chain(tables).collect(),
    }
}

fn table_choice(found: &Found, table: Table, count: Option<usize>) -> Choice {
    Choice {
        label: table.name().to_owned(),
        group: heading(table).1,
        count: count.map(|count| count as u32),
        chosen: found.query.table() == Some(table),
        term: found.query.with_table(Some(table)),
    }
}

/// What a table is listed under, and where that heading comes among the others.
fn heading(table: Table) -> (u8, String) {
    if let Some(set) = table.kind().and_then(Kind::set) {
        return (4, format!("In {}", set.name()));
    }
    let (rank, heading) = match table.kind().map(|kind| (kind, kind.category())) {
        None | Some((Kind::Op | Kind::Capability, _)) => (0, "Main tables"),
        Some((_, Category::ExtendedSet)) => (1, "Extended sets"),
        Some((_, Category::Value)) => (2, "Enumerations"),
        Some((_, Category::Mask)) => (3, "Masks"),
        Some(_) => (5, "Ids and literals"),
    };
    (rank, heading.to_owned())
}

/// `filters` all have one key.
fn facet(found: &Found, filters: &[(Filter, usize)]) -> Facet {
    let (query, key) = (&found.query, filters[0].0.key());
    let (title, unfiltered) = match key {
        "version" => ("Version", "Any version"),
        "vendor" => ("Vendor", "Any vendor"),
        _ => ("Environment", "Any environment"),
    };
    let has_none = query.filters().all(|filter| filter.key() != key);
    let mut choices = vec![any(unfiltered, has_none, query.with_filter(key, None))];
    for &(filter, count) in filters {
        let chosen = query.filters().any(|other| other == filter);
        let (group, label) = wording(filter);
        if count > 0 || chosen {
            choices.push(Choice {
                label,
                group: group.to_owned(),
                count: Some(count as u32),
                chosen,
                term: query.with_filter(key, Some(filter)),
            });
        }
    }
    Facet {
        title: title.to_owned(),
        choices,
    }
}

fn any(label: &str, chosen: bool, term: String) -> Choice {
    let label = label.to_owned();
    Choice {
        label,
        chosen,
        term,
        group: String::new(),
        count: None,
    }
}

/// A filter's heading and its label.
fn wording(filter: Filter) -> (&'static str, String) {
    match filter {
        Filter::CoreIn(version) => ("Usable with no extension", format!("Core in {version}")),
        Filter::NewIn(version) => ("Added by a version", format!("New in {version}")),
        Filter::ExtensionOnly => ("Other", "Extension only".to_owned()),
        Filter::Removed => ("Other", "Removed".to_owned()),
        Filter::Provisional => ("Other", "Provisional".to_owned()),
        Filter::Vendor(vendor) => ("", vendor.to_owned()),
        Filter::Environment(environment) => ("Allowed by Khronos", environment.name().to_owned()),
        Filter::Llvm(environment) => (
            "Listed by LLVM's back end",
            format!("LLVM, for {}", environment.name()),
        ),
        _ => ("", filter.to_string()),
    }
}

fn lists(found: &Found) -> Vec<List> {
    let extensions = found.matches.iter().filter_map(|found| match found.item {
        Item::Extension(extension) => Some(extension),
        _ => None,
    });
    let names: Vec<_> = extensions
        .clone()
        .map(|extension| extension.name())
        .collect();
    // LLVM refuses a name that it does not know, and wants its own spelling.
    let in_llvm = extensions.filter_map(|extension| extension.llvm());
    let in_llvm: Vec<_> = in_llvm.map(|llvm| format!("+{}", llvm.name)).collect();
    let lists = [
        ("Copy as lines".to_owned(), names.join("\n")),
        ("Copy with commas".to_owned(), names.join(",")),
        (
            format!("Copy the {} that LLVM knows, for -spirv-ext", in_llvm.len()),
            in_llvm.join(","),
        ),
    ];
    let filled = lists.into_iter().filter(|(_, text)| !text.is_empty());
    filled.map(|(label, text)| List { label, text }).collect()
}
