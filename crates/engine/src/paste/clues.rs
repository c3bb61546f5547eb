//! The names, symbols and places in a message from a validation layer, a driver or a linker.

use spvlens_device::{Api, Demand, items_needing};
use spvlens_grammar::{Item, Kind, Opcode};
use spvlens_mangle::LazyCatalogue;
use spvlens_message::Name;
use spvlens_protocol::Style;
use spvlens_protocol::inspect::{Find, Look};
use spvlens_protocol::needs::{Needed, Requirement, Site, Verdict};
use spvlens_protocol::paste::{Clue, ClueKind};

use crate::inspect::speller::Speller;
use crate::inspect::{self, rows};
use crate::limits::{MAX_CLUE_SITES, MAX_CLUES};
use crate::needs::{self, host_line};
use crate::open_module::OpenModule;
use crate::reference::sentence;
use crate::token;

pub(super) fn clues(
    builtins: &LazyCatalogue,
    text: &str,
    module: Option<&OpenModule>,
) -> Vec<Clue> {
    let found = spvlens_message::names(text, MAX_CLUES, is_vulkan_name);
    let needed = module
        .filter(|_| found.iter().any(|it| !matches!(it, Name::Symbol(_))))
        .map(needs::needs_alone);
    let clue = |named: &Name<'_>| match *named {
        Name::Item(item) => of_item(item, module, needed.as_ref()),
        Name::Vulkan(name) => of_host_name(name, needed.as_ref()),
        Name::Symbol(symbol) => of_symbol(builtins, symbol, module),
    };
    let mut all = Vec::from_iter(found.iter().map(clue));
    // A message names a capability and then each feature for it, and one list of instructions will do.
    for index in 1..all.len() {
        if all[index].kind != ClueKind::Instruction
            && !all[index].sites.is_empty()
            && all[..index].iter().any(|it| it.sites == all[index].sites)
        {
            all[index].sites.clear();
            all[index].lines.pop();
        }
    }
    [places(text, module), all].concat()
}

fn is_vulkan_name(word: &str) -> bool {
    Demand::of_member(word).is_some() || items_needing(word).next().is_some()
}

fn of_item(item: Item, module: Option<&OpenModule>, needed: Option<&Needed>) -> Clue {
    let mut clue = Clue {
        kind: match item {
            Item::Entry(entry) if entry.kind() == Kind::Op => ClueKind::Instruction,
            Item::Extension(_) => ClueKind::Extension,
            _ => ClueKind::Capability,
        },
        name: token::item(item),
        lines: Vec::new(),
        sites: Vec::new(),
    };
    if let Item::Entry(entry) = item
        && entry.kind() == Kind::Op
    {
        let capabilities = Vec::from_iter(entry.capabilities().iter().map(|it| format!("`{it}`")));
        let needs = if capabilities.is_empty() {
            "no capability".to_owned()
        } else {
            capabilities.join(" or ")
        };
        clue.lines.push(sentence(&format!(
            "It has the opcode {}, and takes {needs}.",
            entry.value()
        )));
        let rows = module
            .into_iter()
            .flat_map(|it| it.model.module().instructions().enumerate());
        clue.sites = sites(
            module,
            rows.filter(|it| u32::from(it.1.opcode().0) == entry.value())
                .map(|it| it.0),
        );
        return clue;
    }
    let own = needed.and_then(|it| requirement(it, &item.name()));
    let demand = Demand::of_item(item);
    let (name, api) = match demand.lowest_minor() {
        Some(minor) => ("Vulkan", Api::Vulkan(minor.max(USUAL_MINOR))),
        None => ("OpenCL", Api::OpenCl(Some("3.0"))),
    };
    match (own, demand.alternatives(api)) {
        // Those ways have been narrowed by the module's uses.
        (Some(own), _) => {
            clue.lines
                .extend(own.host.lines().iter().enumerate().map(|(index, way)| {
                    [
                        &sentence(if index == 0 { "It takes " } else { "or " }),
                        &way[..],
                    ]
                    .concat()
                }))
        }
        (None, Some(ways)) => clue.lines.push(host_line(&format!(
            "In {name} it takes {}.",
            ways.join(", or ")
        ))),
        (None, None) => {
            let mut earlier = (0..=USUAL_MINOR).map(Api::Vulkan);
            let first = earlier.find(|&it| demand.alternatives(it).is_none());
            clue.lines.push(sentence(&format!(
                "{} has it, with nothing to enable.",
                first.unwrap_or(api)
            )));
        }
    }
    if needed.is_some() {
        explain(&mut clue, own);
    }
    clue
}

/// The version of Vulkan that is spoken of when no module says otherwise.
const USUAL_MINOR: u8 = 3;

fn of_host_name(name: &str, needed: Option<&Needed>) -> Clue {
    let items = Vec::from_iter(
        items_needing(name)
            .take(MAX_CLUE_SITES)
            .map(|it| format!("`{}`", it.name())),
    );
    let kind = if name.starts_with("VK_") && name.contains(|it: char| it.is_ascii_lowercase()) {
        ClueKind::Extension
    } else {
        ClueKind::Feature
    };
    let mut clue = Clue {
        kind,
        name: token::styled(name, Style::Id),
        lines: Vec::new(),
        sites: Vec::new(),
    };
    clue.name.term = (!items.is_empty()).then(|| name.to_owned());
    let purpose = if items.is_empty() {
        "No capability stands for it.".to_owned()
    } else {
        format!("Enabling it allows {}.", items.join(", "))
    };
    clue.lines.push(sentence(&purpose));
    if let Some(needed) = needed {
        let step = needed
            .enable
            .steps
            .iter()
            .find(|it| it.name.split(' ').any(|it| it == name));
        let wanting = step
            .into_iter()
            .flat_map(|it| it.wanted_by.iter().chain([&it.name]))
            .map(|it| it.as_str().into());
        explain(
            &mut clue,
            wanting
                .chain(items_needing(name).map(|it| it.name()))
                .find_map(|it| requirement(needed, &it)),
        );
    }
    clue
}

fn requirement<'n>(needed: &'n Needed, name: &str) -> Option<&'n Requirement> {
    needed
        .capabilities
        .iter()
        .chain(&needed.extensions)
        .chain(&needed.features)
        .find(|it| it.name == name)
}

/// Adds how the open module stands to it.
fn explain(clue: &mut Clue, own: Option<&Requirement>) {
    let Some(own) = own else {
        return clue
            .lines
            .push(sentence("The open module does not need it."));
    };
    let name = &own.name;
    let mut line = sentence(&match own.verdict {
        Verdict::Missing => format!("The open module lacks `{name}`"),
        Verdict::Unused => format!("The open module declares `{name}`, and nothing uses it"),
        Verdict::NotTraced => format!("The open module declares `{name}`"),
        _ => format!("The open module needs `{name}`"),
    });
    if let Some(cause) = own.causes.first() {
        line.extend(sentence(": this ").into_iter().chain(cause.reason.clone()));
        clue.sites = cause
            .sites
            .iter()
            .take(1)
            .chain(&cause.users)
            .take(MAX_CLUE_SITES)
            .cloned()
            .collect();
    }
    line.push(token::plain("."));
    clue.lines.push(line);
}

fn of_symbol(builtins: &LazyCatalogue, symbol: &str, module: Option<&OpenModule>) -> Clue {
    let signature = builtins.signature_of(symbol);
    let line = signature.map_or(
        sentence("It cannot be read as a symbol of OpenCL C."),
        |it| vec![token::styled(&it, Style::Function)],
    );
    let named = module.into_iter().flat_map(|OpenModule { model, .. }| {
        let is_it = move |id| {
            model
                .name(id)
                .is_some_and(|name| name.bytes().eq(symbol.bytes()))
        };
        model
            .module()
            .instructions()
            .enumerate()
            .filter(move |(_, it)| {
                it.opcode() == Opcode::Function && it.result_id().is_some_and(is_it)
            })
    });
    Clue {
        kind: ClueKind::Symbol,
        name: token::styled(symbol, Style::String),
        lines: vec![line],
        sites: sites(module, named.map(|it| it.0)),
    }
}

fn places(text: &str, module: Option<&OpenModule>) -> Vec<Clue> {
    let clue = |name: &str, lines, sites| Clue {
        kind: ClueKind::Place,
        name: token::styled(name, Style::Number),
        lines,
        sites,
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
            |size| format!("The open module ends at byte {size}, so this is about another."),
        );
        all.push(clue(&name, vec![sentence(&line)], Vec::new()));
    }
    all
}

fn sites(module: Option<&OpenModule>, indexes: impl Iterator<Item = usize>) -> Vec<Site> {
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
