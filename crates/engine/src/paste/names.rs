//! What the names and symbols in a message mean, and how a module stands to them.

use spvlens_device::{Api, Demand, Limit, items_needing};
use spvlens_grammar::{Item, Kind, Opcode};
use spvlens_mangle::LazyCatalogue;
use spvlens_message::Name;
use spvlens_protocol::Style;
use spvlens_protocol::needs::{Needed, Requirement, Verdict};
use spvlens_protocol::paste::{Clue, ClueKind};

use super::places::sites;
use crate::limits::MAX_CLUE_SITES;
use crate::needs::host_line;
use crate::open_module::OpenModule;
use crate::reference::sentence;
use crate::token;

/// What there is to say of a name. `needed` is what `module` needs.
pub(super) fn of_name(
    builtins: &LazyCatalogue,
    name: Name<'_>,
    module: Option<&OpenModule>,
    needed: Option<&Needed>,
) -> Clue {
    match name {
        Name::Item(item) => of_item(item, module, needed),
        Name::Vulkan(name) if is_limit(name) => of_limit(name, needed),
        Name::Vulkan(name) => of_host_name(name, needed),
        Name::Symbol(symbol) => of_symbol(builtins, symbol, module),
    }
}

pub(super) fn is_vulkan_name(word: &str) -> bool {
    is_limit(word) || Demand::of_member(word).is_some() || items_needing(word).next().is_some()
}

fn is_limit(word: &str) -> bool {
    Limit::all().any(|it| it.member() == word)
}

fn of_limit(member: &str, needed: Option<&Needed>) -> Clue {
    let mut clue = Clue {
        kind: ClueKind::Limit,
        name: token::styled(member, Style::Id),
        ..Clue::default()
    };
    for limit in Limit::all().filter(|it| it.member() == member) {
        let (least, counts) = (limit.guaranteed(0), limit.counts());
        let own = needed.and_then(|it| {
            it.limits
                .iter()
                .find(|it| it.guaranteed.name == limit.name())
        });
        clue.lines.push(sentence(&match own {
            Some(own) => format!(
                "The open module has {} {counts}. The minimum that Vulkan guarantees is {least}.",
                own.guaranteed.used
            ),
            None => format!("The minimum that Vulkan guarantees is {least} {counts}."),
        }));
        clue.sites
            .extend(own.into_iter().flat_map(|it| it.sites.clone()));
    }
    clue.sites.dedup();
    clue.sites.truncate(MAX_CLUE_SITES);
    clue
}

fn of_item(item: Item, module: Option<&OpenModule>, needed: Option<&Needed>) -> Clue {
    let mut clue = Clue {
        kind: match item {
            Item::Entry(entry) if entry.kind() == Kind::Op => ClueKind::Instruction,
            Item::Extension(_) => ClueKind::Extension,
            _ => ClueKind::Capability,
        },
        name: token::item(item),
        ..Clue::default()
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
            "It has the opcode {}, and requires {needs}.",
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
                        &sentence(if index == 0 { "It requires " } else { "or " }),
                        &way[..],
                    ]
                    .concat()
                }))
        }
        (None, Some(ways)) => clue.lines.push(host_line(&format!(
            "In {name} it requires {}.",
            ways.join(", or ")
        ))),
        (None, None) => {
            let mut earlier = (0..=USUAL_MINOR).map(Api::Vulkan);
            let first = earlier.find(|&it| demand.alternatives(it).is_none());
            clue.lines.push(sentence(&format!(
                "{} supports it, with nothing to enable.",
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
        ..Clue::default()
    };
    clue.name.term = (!items.is_empty()).then(|| name.to_owned());
    let purpose = if items.is_empty() {
        "No SPIR-V capability corresponds to it.".to_owned()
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
        Verdict::Unused => format!("The open module declares `{name}`, but nothing uses it"),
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
        sentence("It is not a valid OpenCL C or C++ symbol."),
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
        ..Clue::default()
    }
}
