//! `spvlens query` against the files that its tables are made from, and against SPIRV-Tools.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::spec_constant;
use crate::codegen::environments::{LLVM, OPENCL, rows};
use crate::codegen::khronos::{Entry, Grammar, Registry};
use crate::tools;

/// A term, and keys that one of its exact matches must have.
struct Case {
    term: String,
    expected: Value,
    /// Whether that match must also be the first.
    is_first: bool,
}

pub(super) fn run(product: &Path, headers: &tools::Headers) -> Result<()> {
    let registry = Registry::load(headers)?;
    let spirv_h = super::spirv_h::read(headers)?;
    let groups = [
        (
            "names, aliases and numbers of the grammar",
            grammar(&registry),
        ),
        ("enumerators of spirv.h", enumerators(&spirv_h)?),
        (
            "terms of vk.xml, both ways",
            vulkan(&fs::read_to_string(tools::vk_xml()?)?, &registry.core)?,
        ),
        ("terms of OpenCL, both ways", opencl()?),
        ("extensions of LLVM", llvm()?),
        ("opcodes in OpSpecConstantOp", operations(&registry.core)?),
    ];
    let mut failed = 0;
    for (title, cases) in groups {
        ensure!(!cases.is_empty(), "there are no {title}");
        let replies = ask(product, cases.iter().map(|case| &*case.term).collect())?;
        let wrong: Vec<_> = cases
            .iter()
            .filter(|case| !case.is_met(&replies[&*case.term]))
            .collect();
        for case in wrong.iter().take(10) {
            eprintln!("`{}` does not find {}", case.term, case.expected);
        }
        println!(
            "{title}: {} of {} found",
            cases.len() - wrong.len(),
            cases.len()
        );
        failed += wrong.len();
    }
    ensure!(failed == 0, "{failed} look-ups are wrong");
    Ok(())
}

fn ask<'t>(product: &Path, terms: BTreeSet<&'t str>) -> Result<BTreeMap<&'t str, Value>> {
    let input = tempfile::NamedTempFile::new()?;
    fs::write(&input, Vec::from_iter(terms.iter().copied()).join("\n"))?;
    let mut query = Command::new(product);
    query
        .args(["query", "--json", "-"])
        .stdin(File::open(&input)?);
    let output = String::from_utf8(query.stderr(Stdio::null()).output()?.stdout)?;
    ensure!(
        output.lines().count() == terms.len(),
        "some terms got no reply"
    );
    let reply = |(term, line)| Ok((term, serde_json::from_str(line)?));
    terms.into_iter().zip(output.lines()).map(reply).collect()
}

impl Case {
    fn first(term: String, expected: &Value) -> Self {
        let expected = expected.clone();
        Self {
            term,
            expected,
            is_first: true,
        }
    }

    fn among(term: &str, expected: &Value) -> Self {
        Self {
            is_first: false,
            ..Self::first(term.to_owned(), expected)
        }
    }

    fn is_met(&self, reply: &Value) -> bool {
        let lists = [&reply["matches"], &reply["tables"]];
        let matches = lists.into_iter().filter_map(Value::as_array).flatten();
        let mut exact = matches.take(if self.is_first { 1 } else { usize::MAX });
        exact.any(|found| found["exact"] == true && has(found, &self.expected))
    }
}

/// Whether `actual` is `expected`, but for further keys in its objects.
fn has(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (_, Value::Object(keys)) => keys.iter().all(|(key, value)| has(&actual[key], value)),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, e)| has(a, e))
        }
        _ => actual == expected,
    }
}

fn grammar(registry: &Registry) -> Vec<Case> {
    let sets = registry
        .sets
        .iter()
        .map(|(name, set)| (Some(name.as_str()), set));
    let mut cases = Vec::new();
    for (set, grammar) in [(None, &registry.core)].into_iter().chain(sets) {
        add_table(&mut cases, set.unwrap_or("Op"), None, &grammar.instructions);
        for kind in &grammar.operand_kinds {
            add_table(&mut cases, &kind.name, set, &kind.enumerants);
            cases.push(Case::among(
                &kind.name,
                &json!({ "name": kind.name, "set": set }),
            ));
        }
    }
    cases
}

fn add_table(cases: &mut Vec<Case>, kind: &str, set: Option<&str>, entries: &[Entry]) {
    let table = set.map_or(kind.to_owned(), |set| format!("{set}:{kind}"));
    for entry in entries {
        let sharing: Vec<_> = entries
            .iter()
            .filter(|other| other.value == entry.value)
            .collect();
        let names = sharing
            .iter()
            .flat_map(|e| [&e.name].into_iter().chain(&e.aliases));
        let names: Vec<_> = names.collect();
        let canonical = sharing[0];
        let operands = canonical.operands.iter().map(|operand| {
            let quantifier = operand.quantifier.as_deref().unwrap_or_default();
            json!({ "kind": operand.kind, "quantifier": quantifier })
        });
        let mut expected = json!({
            "kind": kind, "set": set, "name": names[0], "aliases": names[1..], "value": entry.value,
            "max_version": canonical.last_version, "provisional": canonical.provisional,
            "capabilities": canonical.capabilities, "extensions": canonical.extensions,
            "operands": operands.collect::<Vec<_>>(),
        });
        if let Some(version) = &canonical.version {
            expected["min_version"] = json!((version != "None").then_some(version));
        }
        for word in names.into_iter().chain([&entry.value.to_string()]) {
            cases.push(Case::first(format!("{table}:{word}"), &expected));
            cases.push(Case::among(word, &expected));
        }
    }
}

fn enumerators(header: &str) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for line in header
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with("Spv"))
    {
        let Some((name, number)) = line.trim_end_matches(',').split_once(" = ") else {
            continue;
        };
        let number = match number.strip_prefix("0x") {
            Some(hex) => u32::from_str_radix(hex, 16)?,
            None => number.parse()?,
        };
        // A mask's bits are listed twice, and once as shifts.
        let is_shift = header.contains(&format!("{}Mask =", name.trim_end_matches("Shift")));
        let value = if name.ends_with("Shift") && is_shift {
            1 << number
        } else {
            number
        };
        if number != 0x7fff_ffff {
            cases.push(Case::among(name, &json!({ "value": value })));
        }
    }
    Ok(cases)
}

/// What the grammar now calls a capability that an older file names. Any other name stays.
fn current_name<'a>(core: &'a Grammar, name: &'a str) -> &'a str {
    let kinds = core
        .operand_kinds
        .iter()
        .filter(|it| it.name == "Capability");
    let mut capabilities = kinds.flat_map(|it| &it.enumerants);
    capabilities
        .find(|it| it.aliases.iter().any(|alias| alias == name))
        .map_or(name, |it| &it.name)
}

fn vulkan(xml: &str, core: &Grammar) -> Result<Vec<Case>> {
    let document = roxmltree::Document::parse(xml)?;
    let mut cases = Vec::new();
    for node in document.descendants() {
        let kind = match node.tag_name().name() {
            "spirvcapability" => "Capability",
            "spirvextension" => "Extension",
            _ => continue,
        };
        let name = node.attribute("name").context("something has no name")?;
        let name = current_name(core, name);
        let mut terms = Vec::new();
        for enable in node.children().filter(roxmltree::Node::is_element) {
            let first = |names: &[&str]| names.iter().find_map(|&name| enable.attribute(name));
            let requires = first(&["requires", "version", "extension"]).unwrap_or_default();
            let (structure, member) = (
                first(&["struct", "property"]),
                first(&["feature", "member"]),
            );
            terms.push(json!({
                "requires": requires.split(',').collect::<Vec<_>>(),
                "struct": structure, "member": member, "value": enable.attribute("value"),
            }));
            for key in requires.split(',').chain(structure).chain(member) {
                cases.push(Case::among(key, &json!({ "kind": kind, "name": name })));
            }
        }
        cases.push(Case::first(
            format!("{kind}:{name}"),
            &json!({ "vulkan": terms }),
        ));
    }
    Ok(cases)
}

fn opencl() -> Result<Vec<Case>> {
    let (mut cases, mut conditions) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for [kind, name, allowed_by, also_needs, _] in rows(OPENCL)? {
        if kind == "spirv_version" {
            continue;
        }
        let also_needs = Some(also_needs).filter(|text| !text.is_empty());
        conditions
            .entry(name)
            .or_default()
            .push(json!({ "also_needs": also_needs }));
        if let Some(first) = allowed_by.split(',').next().filter(|&first| first != "any") {
            cases.push(Case::among(first, &json!({ "name": name })));
        }
    }
    let case = |(name, terms)| Case::among(name, &json!({ "name": name, "opencl": terms }));
    cases.extend(conditions.into_iter().map(case));
    Ok(cases)
}

fn llvm() -> Result<Vec<Case>> {
    let case = |[name, environments]: [&str; 2]| {
        let environments: Vec<_> = environments.split_whitespace().rev().collect();
        Case::first(
            format!("Extension:{name}"),
            &json!({ "llvm": environments }),
        )
    };
    Ok(rows(LLVM)?.into_iter().map(case).collect())
}

fn operations(core: &Grammar) -> Result<Vec<Case>> {
    let case =
        |(name, rules)| Case::first(format!("Op:{name}"), &json!({ "spec_constant_op": rules }));
    Ok(spec_constant::rules(core)?.into_iter().map(case).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Case;

    #[test]
    fn a_case_needs_an_exact_match_with_every_expected_key() {
        let reply = json!({ "matches": [
            { "exact": true, "name": "A", "aliases": ["B"] },
            { "exact": true, "name": "C" },
            { "exact": false, "name": "D" },
        ] });
        let among = |expected| Case::among("", &expected).is_met(&reply);
        assert!(among(json!({ "name": "C" })));
        assert!(!among(json!({ "name": "D" })));
        assert!(!among(json!({ "name": "A", "aliases": [] })));
        assert!(!Case::first(String::new(), &json!({ "name": "C" })).is_met(&reply));
    }
}
