//! The typed vocabulary: a newtype for each enumeration and mask, and a view of each instruction.
//!
//! The output is rows for the macros of `grammar/src/enumerant.rs` and `module/src/view.rs`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::{Context, Result, bail};
use heck::{ToSnakeCase, ToUpperCamelCase};

use super::khronos::{Entry, Grammar, Kind, Operand, Registry};

/// Lists whose names in the grammar describe only their first items.
const LIST_NAMES: [(&str, &str); 4] = [
    ("Variable, Parent, ...", "incoming"),
    ("Member 0 type", "member_types"),
    ("Parameter 0 Type", "parameter_types"),
    ("Interface", "interface"),
];

/// An extended instruction set. Revisions only add to one, so the newest stands for all.
struct Set<'a> {
    /// Its import name, without the revision of a non-semantic set.
    family: &'a str,
    import: &'a str,
    grammar: &'a Grammar,
}

impl Set<'_> {
    fn module_name(&self) -> String {
        let name = self.family.trim_start_matches("NonSemantic.");
        name.replace("OpenCL", "Opencl").to_snake_case()
    }
}

fn sets(registry: &Registry) -> Vec<Set<'_>> {
    let mut sets = Vec::<Set>::new();
    for (import, grammar) in &registry.sets {
        let family = match import.rsplit_once('.') {
            Some((family, revision))
                if import.starts_with("NonSemantic.") && revision.parse::<u32>().is_ok() =>
            {
                family
            }
            _ => import,
        };
        sets.retain(|it| it.family != family);
        sets.push(Set {
            family,
            import,
            grammar,
        });
    }
    sets
}

fn enumerations(grammar: &Grammar) -> impl Iterator<Item = &Kind> {
    let kinds = grammar.operand_kinds.iter();
    kinds.filter(|it| matches!(&*it.category, "ValueEnum" | "BitEnum"))
}

fn has_parameters(kind: &Kind) -> bool {
    kind.enumerants.iter().any(|it| !it.operands.is_empty())
}

/// `enumerants.rs` of the grammar crate.
pub(super) fn enumerants(registry: &Registry) -> Result<String> {
    let mut out = String::from("use crate::Kind;\nuse crate::enumerant::{enumeration, mask};\n");
    newtypes(&mut out, &registry.core, "")?;
    for set in sets(registry)
        .iter()
        .filter(|it| enumerations(it.grammar).next().is_some())
    {
        writeln!(
            out,
            "\n/// The operand kinds of `{}`.\npub mod {} {{\nuse super::*;",
            set.family,
            set.module_name()
        )?;
        newtypes(
            &mut out,
            set.grammar,
            &format!("{}_", set.import.replace('.', "_")),
        )?;
        out.push_str("}\n");
    }
    Ok(out)
}

fn newtypes(out: &mut String, grammar: &Grammar, kind_prefix: &str) -> Result<()> {
    for kind in enumerations(grammar) {
        let (name, form) = (
            &kind.name,
            if kind.category == "BitEnum" {
                "mask"
            } else {
                "enumeration"
            },
        );
        writeln!(out, "\n{form}! {{ {name} = Kind::{kind_prefix}{name};")?;
        for entry in &kind.enumerants {
            let names = [&*entry.name]
                .into_iter()
                .chain(entry.aliases.iter().map(String::as_str));
            for own in names {
                writeln!(out, "    {} = {},", constant_name(kind, own), entry.value)?;
            }
        }
        out.push_str("}\n");
    }
    Ok(())
}

/// `Dim1D` for `1D`, which is no identifier.
fn constant_name(kind: &Kind, enumerant: &str) -> String {
    match enumerant.starts_with(|it: char| it.is_ascii_digit()) {
        true => format!("{}{enumerant}", kind.name),
        false => enumerant.to_owned(),
    }
}

/// `names.rs` of the grammar crate: the classes of instructions, and the names of operands.
pub(super) fn names(registry: &Registry) -> Result<String> {
    let mut out = String::from(
        "use crate::{InstructionClass, OperandName};\n\n#[allow(missing_docs)]\nimpl InstructionClass {\n",
    );
    let classes = registry
        .core
        .instructions
        .iter()
        .filter_map(Entry::class_name);
    for class in BTreeSet::from_iter(classes) {
        writeln!(
            out,
            "    pub const {}: Self = Self({class:?});",
            class.to_upper_camel_case()
        )?;
    }
    out.push_str("}\n\n#[allow(missing_docs)]\nimpl OperandName {\n");
    let grammars = registry.sets.iter().map(|it| &it.1).chain([&registry.core]);
    let mut spellings = BTreeMap::<_, BTreeSet<_>>::new();
    for operand in grammars
        .flat_map(|it| &it.instructions)
        .flat_map(|it| &it.operands)
    {
        let name = operand.plain_name();
        if name.starts_with(char::is_alphabetic)
            && name.chars().all(|it| it.is_alphanumeric() || it == ' ')
        {
            spellings
                .entry(name.to_upper_camel_case())
                .or_default()
                .insert(name);
        }
    }
    for (constant, names) in spellings {
        writeln!(
            out,
            "    pub const {constant}: Self = Self(&{:?});",
            Vec::from_iter(names)
        )?;
    }
    Ok(out + "}\n")
}

/// `op.rs` of the module crate.
pub(super) fn views(registry: &Registry) -> Result<String> {
    let core = &registry.core;
    let mut out = String::from(
        "use spvlens_grammar::{LiteralString, enumerants as e};\n\nuse crate::view::*;\nuse crate::{Id, Instruction};\n",
    );
    Views { core, set: None }.write(&mut out)?;
    for set in sets(registry) {
        writeln!(
            out,
            "\n/// The instructions of `{}`.\npub mod {} {{\nuse super::*;",
            set.family,
            set.module_name()
        )?;
        Views {
            core,
            set: Some(&set),
        }
        .write(&mut out)?;
        out.push_str("}\n");
    }
    Ok(out)
}

/// Writes the views of the core, or of one set.
struct Views<'a> {
    core: &'a Grammar,
    set: Option<&'a Set<'a>>,
}

impl Views<'_> {
    fn write(&self, out: &mut String) -> Result<()> {
        let grammar = self.set.map_or(self.core, |it| it.grammar);
        out.push('\n');
        for kind in enumerations(grammar) {
            writeln!(out, "word!({});", self.enumeration(&kind.name)?.1)?;
        }

        // Instructions with the same operands share a view, so that one arm of a match can take them all.
        let (mut view_with, mut rows) = (BTreeMap::new(), String::new());
        let mut values = BTreeSet::new();
        out.push('\n');
        for entry in grammar
            .instructions
            .iter()
            .filter(|it| values.insert(it.value))
        {
            let (name, results) = match self.set {
                Some(_) => (
                    entry.name.to_upper_camel_case(),
                    &["result_type: Id", "result: Id"][..],
                ),
                None => (entry.name["Op".len()..].to_owned(), &[][..]),
            };
            let fields = self.fields(results, &entry.operands)?;
            let view = format!("{name}{}", lifetime(&fields));
            if !view_with.contains_key(&fields) {
                writeln!(out, "view!({view} {{ {fields} }});")?;
            }
            let view = view_with.entry(fields).or_insert(view);
            match self.set {
                Some(_) => writeln!(rows, "    {name} = {}: {view},", entry.value)?,
                None => writeln!(
                    rows,
                    "    {name} as_{} = {}: {view},",
                    name.to_snake_case(),
                    entry.value
                )?,
            }
        }
        match self.set {
            Some(set) => writeln!(
                out,
                "\nextended_instructions! {{ Op{} = {:?};\n{rows}}}",
                lifetime(&rows),
                set.family
            )?,
            None => writeln!(out, "\ninstructions! {{\n{rows}}}")?,
        }
        enumerations(grammar)
            .filter(|it| has_parameters(it))
            .try_for_each(|kind| self.write_parameters(out, kind))
    }

    fn write_parameters(&self, out: &mut String, kind: &Kind) -> Result<()> {
        let (path, module) = (self.enumeration(&kind.name)?.1, kind.name.to_snake_case());
        writeln!(
            out,
            "\n/// The parameters of each `{}` that has any.\npub mod {module} {{\nuse super::*;",
            kind.name
        )?;
        for entry in kind.enumerants.iter().filter(|it| !it.operands.is_empty()) {
            let (name, fields) = (
                constant_name(kind, &entry.name),
                self.fields(&[], &entry.operands)?,
            );
            writeln!(
                out,
                "parameters!({path} => {name}{} {{ {fields} }});",
                lifetime(&fields)
            )?;
        }
        out.push_str("}\n");
        Ok(())
    }

    fn fields(&self, first: &[&str], operands: &[Operand]) -> Result<String> {
        let mut fields = Vec::from_iter(first.iter().map(|&it| it.to_owned()));
        for operand in operands {
            let stem = field_name(operand);
            let mut names = [stem.clone()]
                .into_iter()
                .chain((2..).map(|it| format!("{stem}_{it}")));
            let name =
                names.find(|name| fields.iter().all(|it| !it.starts_with(&format!("{name}:"))));
            fields.push(format!(
                "{}: {}",
                name.unwrap_or_default(),
                self.field_type(operand)?
            ));
        }
        Ok(fields.join(", "))
    }

    fn field_type(&self, operand: &Operand) -> Result<String> {
        let single = match &*operand.kind {
            kind if kind.starts_with("Id") => "Id".to_owned(),
            "LiteralInteger" | "LiteralExtInstInteger" => "u32".to_owned(),
            "LiteralFloat" => "f32".to_owned(),
            "LiteralString" => "LiteralString<'m>".to_owned(),
            "LiteralContextDependentNumber" => "NumberWords<'m>".to_owned(),
            "LiteralSpecConstantOpInteger" => "Operation<'m>".to_owned(),
            "PairIdRefIdRef" => "(Id, Id)".to_owned(),
            "PairIdRefLiteralInteger" => "(Id, u32)".to_owned(),
            "PairLiteralIntegerIdRef" => return Ok("Cases<'m>".to_owned()),
            name => match self.enumeration(name)? {
                (kind, path) if has_parameters(kind) => format!("Parameterized<'m, {path}>"),
                (_, path) => path,
            },
        };
        Ok(match operand.quantifier.as_deref() {
            None | Some("") => single,
            Some("?") => format!("Option<{single}>"),
            Some("*") => format!("List<'m, {single}>"),
            Some(other) => bail!("unknown quantifier {other}"),
        })
    }

    /// The set's own kind of that name or else the core's, with the path of its newtype.
    fn enumeration(&self, name: &str) -> Result<(&Kind, String)> {
        let own = self.set.and_then(|set| {
            let kind = enumerations(set.grammar).find(|it| it.name == name)?;
            Some((kind, format!("e::{}::{name}", set.module_name())))
        });
        let core = || {
            Some((
                enumerations(self.core).find(|it| it.name == name)?,
                format!("e::{name}"),
            ))
        };
        own.or_else(core)
            .with_context(|| format!("no view can hold an operand of kind {name}"))
    }
}

fn lifetime(fields: &str) -> &'static str {
    if fields.contains("'m") { "<'m>" } else { "" }
}

fn field_name(operand: &Operand) -> String {
    let name = operand.plain_name();
    let is_list = operand.quantifier.as_deref() == Some("*");
    if let Some((_, own)) = LIST_NAMES
        .iter()
        .find(|it| is_list && name.starts_with(it.0))
    {
        return (*own).to_owned();
    }
    let mut name = match (&*operand.kind, name.split(',').next().unwrap_or_default()) {
        ("IdResultType", _) => "result_type".to_owned(),
        ("IdResult", _) => "result".to_owned(),
        ("LiteralSpecConstantOpInteger", _) => "operation".to_owned(),
        (kind, "") => kind.to_snake_case(),
        (_, name) => name.to_snake_case(),
    };
    if is_list {
        name.truncate(
            name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_')
                .len(),
        );
        name.extend((!name.ends_with('s')).then_some('s'));
    }
    if name.starts_with(|it: char| it.is_ascii_digit()) {
        name.insert(0, '_');
    }
    // A keyword gets an underscore.
    name.extend(syn::parse_str::<syn::Ident>(&name).is_err().then_some('_'));
    name
}
