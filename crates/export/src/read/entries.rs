//! A list of instructions or enumerants, with the entries that share a value made one.

use std::collections::BTreeMap;

use super::fields::{Field, Fields};
use crate::model::{Entry, NEVER_CORE, Operand, Shape};

/// The entries that `owner` lists, sorted by value.
pub(super) fn read(owner: &Fields<'_>, shape: Shape) -> Vec<Entry> {
    let keys = shape.keys();
    let noun = match shape {
        Shape::Instructions => "instruction",
        _ => "enumerant",
    };
    let mut by_value = BTreeMap::<u32, Entry>::new();
    let mut values = BTreeMap::<String, u32>::new();
    owner.each(keys.list, (noun, keys.name), &mut |fields| {
        let name = fields.required(keys.name);
        let is_core = shape == Shape::Instructions
            && name.is_some_and(|name| name.value.text().starts_with("\"Op"));
        let value = fields
            .required(keys.value)
            .and_then(|field| match field.number()? {
                0x1_0000.. if is_core => {
                    field.reject("bad-number", "an opcode that fits in 16 bits")
                }
                number => Some(number),
            });
        let mut new_names = Vec::new();
        for field in name.into_iter().chain(fields.items("aliases")) {
            let Some((name, value)) = field.name().zip(value) else {
                continue;
            };
            match values.get(&name) {
                Some(&earlier) if earlier == value => {}
                Some(earlier) => fields.fault(
                    "conflicting-name",
                    Some(field.value),
                    format_args!("gives `{name}` the value {value}, but it already has {earlier}"),
                ),
                None => {
                    values.insert(name.clone(), value);
                    new_names.push(name);
                }
            }
        }
        let mut entry = facts(fields, shape);
        let Some(value) = value else { return };
        if let Some(first) = by_value.get_mut(&value) {
            first.aliases.append(&mut new_names);
            absorb(first, entry);
        } else if !new_names.is_empty() {
            (entry.name, entry.value) = (new_names.remove(0), value);
            entry.aliases = new_names;
            by_value.insert(value, entry);
        }
    });
    let mut entries: Vec<_> = by_value.into_values().collect();
    for entry in &mut entries {
        drop_repeats(&mut entry.capabilities);
        drop_repeats(&mut entry.extensions);
    }
    entries
}

/// Everything but the names and the value.
fn facts(fields: &Fields<'_>, shape: Shape) -> Entry {
    let strings = |key| fields.items(key).filter_map(Field::string).collect();
    let mut operands = Vec::new();
    fields.each(shape.keys().operands, ("operand", "name"), &mut |operand| {
        let kind = operand.required("kind").and_then(Field::string);
        operands.push(Operand {
            kind: kind.unwrap_or_default(),
            quantifier: operand.string("quantifier"),
            name: operand.string("name"),
        });
    });
    Entry {
        class: fields.string("class"),
        version: fields.string("version"),
        last_version: fields.string("lastVersion"),
        capabilities: strings("capabilities"),
        extensions: strings("extensions"),
        provisional: fields.optional("provisional").and_then(Field::flag) == Some(true),
        operands,
        ..Entry::default()
    }
}

/// Older grammars give an alias an entry of its own, which lists the extensions and capabilities
/// that go with that name. Any of them provides the value.
fn absorb(first: &mut Entry, alias: Entry) {
    first.capabilities.extend(alias.capabilities);
    first.extensions.extend(alias.extensions);
    if first.version.as_deref() == Some(NEVER_CORE) && alias.version.is_some() {
        first.version = alias.version;
    }
}

fn drop_repeats(names: &mut Vec<String>) {
    // The same type of map as above, because each type adds its own code to the download.
    let mut seen = BTreeMap::<String, u32>::new();
    names.retain(|name| seen.insert(name.clone(), 0).is_none());
}
