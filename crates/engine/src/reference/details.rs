//! Everything about one item, for people to read.

use spvlens_grammar::enumerants::Capability;
use spvlens_grammar::{Category, Entry, Item, Kind, Quantifier, SpecConstantRule};
use spvlens_protocol::Style;
use spvlens_protocol::reference::{Details, Group, Link};

use super::phrase::{Line, fact, lines, names, quoted, sentence, tokens};
use super::{describe, environments, graph, layout};
use crate::token::{self, plain};

pub(super) fn details(item: Item) -> Details {
    let entry = match item {
        Item::Entry(entry) => Some(entry),
        _ => None,
    };
    let layout = entry.map(layout::words).unwrap_or_default();
    let number = item
        .value()
        .map(|value| format!("`{value}` = `{value:#x}`"));

    let mut facts = vec![
        fact("Number", &number.unwrap_or_default()),
        fact("Availability", &describe::availability(item)),
    ];
    facts.extend(entry.into_iter().flat_map(other_names));
    if let Item::Kind(kind) = item {
        facts.extend(kind_facts(kind));
    }
    facts.extend(describe::requirements(item).into_iter().map(Some));
    facts.extend(environments::facts(item));
    let rules = entry.and_then(Entry::in_spec_constant_op);
    facts.extend(rules.map(|rules| {
        fact(
            "OpSpecConstantOp",
            &format!("Allows it {}", condition(&rules)),
        )
    }));
    if layout.is_empty() {
        facts.push(lines("Parameters", parameters(item)));
    }

    Details {
        is_declarable: entry.is_some_and(|entry| spvlens_intrinsics::write(entry).is_ok()),
        facts: facts.into_iter().flatten().collect(),
        layout,
        graph: entry.and_then(graph::implications),
        consequences: consequences(item).into_iter().flatten().collect(),
        links: links(item),
    }
}

/// What fits in a hover card.
pub(super) fn summary(item: Item) -> Vec<Group> {
    let mut facts = vec![fact("Availability", &describe::availability(item))];
    if let Item::Kind(kind) = item {
        facts.extend(kind_facts(kind));
    }
    facts.extend(describe::requirements(item).into_iter().map(Some));
    facts.push(lines("Operands", parameters(item)));
    facts.into_iter().flatten().collect()
}

pub(super) fn links(item: Item) -> Vec<Link> {
    let link = |link: spvlens_grammar::Link| Link {
        label: link.document.to_owned(),
        url: link.url,
    };
    item.links().into_iter().map(link).collect()
}

fn other_names(entry: Entry) -> [Option<Group>; 2] {
    let code = |name: &str| token::styled(name, Style::Enumerant);
    [
        tokens(
            "Aliases",
            entry.aliases().iter().copied().map(code).collect(),
        ),
        tokens(
            "Link name",
            entry.link_name().iter().map(|name| code(name)).collect(),
        ),
    ]
}

fn kind_facts(kind: Kind) -> [Option<Group>; 2] {
    let encoding = match kind.category() {
        Category::Instruction => "The low 16 bits of an instruction's first word".to_owned(),
        Category::ExtendedSet => "`OpExtInst` takes the import's id and a number".to_owned(),
        Category::Value => "One word, then the parameters of that enumerant".to_owned(),
        Category::Mask => {
            "One word of bits, then each set bit's parameters, lowest bit first".to_owned()
        }
        Category::ResultType => "One word: the id of the result's type".to_owned(),
        Category::ResultId => "One word: the id that the instruction defines".to_owned(),
        Category::Id => match kind.constant_kind() {
            Some(held) => format!(
                "One word: the id of an integer that holds a `{}`",
                held.name()
            ),
            None => "One word: an id".to_owned(),
        },
        Category::Integer => "One word: an integer".to_owned(),
        Category::Float => "One word: a 32-bit float".to_owned(),
        Category::String => {
            "UTF-8 and a zero byte, four bytes to a word from the lowest up, padded with zeros"
                .to_owned()
        }
        Category::TypedNumber => "As many words as its type needs, the lowest first".to_owned(),
        Category::ExtendedInstruction => {
            "One word: an instruction's number in its extended set".to_owned()
        }
        Category::SpecConstantOpcode => {
            "One word: an opcode, then that instruction's operands".to_owned()
        }
        Category::Pair(first, second) => format!("`{}`, then `{}`", first.name(), second.name()),
        _ => String::new(),
    };
    let import = match kind.category() {
        Category::ExtendedSet => format!("`OpExtInstImport` `\"{}\"`", kind.name()),
        _ => String::new(),
    };
    [fact("Import", &import), fact("Encoding", &encoding)]
}

fn parameters(item: Item) -> Vec<Line> {
    let line = |operand: &spvlens_grammar::Operand| {
        let name = token::operand_name(operand);
        let how_often = match operand.quantifier {
            Quantifier::One => None,
            Quantifier::Optional => Some(plain(", optional")),
            Quantifier::Any => Some(plain(", any number")),
        };
        let label = (name != operand.kind.name()).then(|| plain(&format!("{name}: ")));
        label
            .into_iter()
            .chain([token::item(operand.kind)])
            .chain(how_often)
            .collect()
    };
    let Item::Mask(mask) = item else {
        return describe::operands(item).iter().map(line).collect();
    };
    let of_bit = |bit: Entry| {
        let owned = move |operand| [line(operand), vec![plain(" for "), token::item(bit)]].concat();
        bit.operands().iter().map(owned)
    };
    mask.entries().flat_map(of_bit).collect()
}

fn condition(rules: &[SpecConstantRule]) -> String {
    let conditions = rules.iter().map(|rule| match rule {
        SpecConstantRule::Capability(capability) => format!("with `{}`", capability.name()),
        SpecConstantRule::Since(version) => format!("since {version}"),
        SpecConstantRule::Extension(extension) => format!("with `{}`", extension.name()),
        SpecConstantRule::Tolerated(capability) => {
            format!("with `{}`, in SPIRV-Tools only", capability.name())
        }
        _ => "in every module".to_owned(),
    });
    conditions.collect::<Vec<_>>().join(", or ")
}

fn consequences(item: Item) -> Vec<Option<Group>> {
    let enabled = describe::enabled_by(item);
    match item {
        Item::Entry(entry) if entry.kind() == Kind::Capability => {
            let mut groups = vec![names("Implied by", entry.implied_by())];
            groups.extend(by_kind("Enables", &enabled));
            let through = entry.implies().into_iter().filter_map(|implied| {
                let count = describe::enabled_by(implied.into()).len();
                (count > 0).then(|| {
                    sentence(&format!(
                        "Everything that {} enables ({count})",
                        quoted(implied.name())
                    ))
                })
            });
            groups.push(lines("Also enables", through.collect()));
            groups
        }
        Item::Entry(entry)
            if entry
                .operands()
                .iter()
                .any(|o| o.kind == Kind::LiteralSpecConstantOpInteger) =>
        {
            spec_constant_operations()
        }
        Item::Kind(Kind::LiteralSpecConstantOpInteger) => spec_constant_operations(),
        Item::Extension(extension) => {
            let mut groups = by_kind("Adds", &enabled);
            groups.push(names("Adds extended set", extension.sets()));
            groups
        }
        Item::Kind(kind) => {
            let own_kinds = Kind::all().filter(|own| own.set() == Some(kind));
            vec![names("Declares", own_kinds), names("Used by", kind.users())]
        }
        _ => Vec::new(),
    }
}

/// `entries` come table by table.
fn by_kind(verb: &str, entries: &[Entry]) -> Vec<Option<Group>> {
    let group = |same: &[Entry]| names(&format!("{verb} {}", same[0].kind().name()), same.to_vec());
    entries
        .chunk_by(|a, b| a.kind() == b.kind())
        .map(group)
        .collect()
}

/// The instructions that `OpSpecConstantOp` allows: the two long lists, then the special cases.
fn spec_constant_operations() -> Vec<Option<Group>> {
    let (mut always, mut in_kernels, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for entry in Kind::Op.entries() {
        match entry.in_spec_constant_op().as_deref() {
            None => {}
            Some([SpecConstantRule::Always]) => always.push(entry),
            Some([SpecConstantRule::Capability(c)])
                if Capability::of(*c) == Some(Capability::Kernel) =>
            {
                in_kernels.push(entry)
            }
            Some(rules) => others.push(sentence(&format!(
                "`{}` {}",
                entry.name(),
                condition(rules)
            ))),
        }
    }
    vec![
        names("Always allows", always),
        names("Allows with Kernel", in_kernels),
        lines("Also allows", others),
    ]
}
