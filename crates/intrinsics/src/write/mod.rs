//! From an entry of the grammar to a declaration to paste.

mod requirements;

use std::collections::BTreeSet;

use spvlens_grammar::enumerants::Decoration;
use spvlens_grammar::{Category, Entry, InstructionClass, Kind, Opcode, Operand, Quantifier};

use crate::report::list;
use crate::requirement::Requirement;
use crate::resolve::given_operands;
use crate::{Keyword, usage, value_table};

/// Words of GLSL that an operand's name may come out as.
const RESERVED: &str = "active asm attribute buffer case cast class coherent common default enum external filter fixed \
flat half in inline input interface invariant layout long out output partition patch precision public resource \
restrict sample sampler shared short smooth static struct template this typedef uniform union unsigned varying volatile";

/// A declaration to paste.
#[derive(Clone, Debug, Default)]
pub struct Template {
    /// The GLSL, which ends with a line break.
    pub text: String,
    /// The names in it that the user must replace, or define as macros.
    pub placeholders: Vec<Placeholder>,
    /// What it declares that the module needs.
    pub requirements: Vec<Requirement>,
    /// Sentences on its use. Code is quoted in backticks.
    pub notes: Vec<String>,
}

/// A name that stands for what the grammar does not give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placeholder {
    /// In capitals.
    pub name: String,
    /// What belongs there.
    pub blank: Blank,
    /// The specification's name for the operand, or what else it is for.
    pub of: &'static str,
}

/// What belongs in the place of a [`Placeholder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blank {
    /// A type of GLSL, or a `spirv_type`.
    Type,
    /// The same, of the variable that is passed by reference.
    Pointee,
    /// One literal of this kind.
    Literal(Kind),
    /// A constant, which for a scope has this kind; in a decoration also a variable.
    Constant(Kind),
    /// The rest of a variable's declaration.
    Declaration,
    /// `in` or `out`.
    Direction,
}

/// Whether `entry` is of a table that the qualifiers select from.
pub fn is_declarable(entry: Entry) -> bool {
    let kind = entry.kind();
    matches!(
        kind.category(),
        Category::Instruction | Category::ExtendedSet
    ) || [
        Kind::ExecutionMode,
        Kind::Decoration,
        Kind::StorageClass,
        Kind::BuiltIn,
    ]
    .contains(&kind)
}

/// Writes the declaration of `entry`. It names every extension that an early target would need.
///
/// # Errors
///
/// With the reason, if no qualifier can declare it.
pub fn write(entry: Entry) -> Result<Template, String> {
    let mut writer = Writer::new(entry)?;
    let keyword = writer.keyword;
    let name = identifier(
        entry
            .name()
            .strip_prefix("Op")
            .filter(|_| entry.kind() == Kind::Op)
            .unwrap_or(entry.name()),
    );
    let text = match keyword {
        Keyword::Instruction => writer.needed_mode().unwrap_or_default() + &writer.functions(&name),
        Keyword::Type => {
            let qualifier = writer.qualifier_with_operands().replace('\n', " \\\n    ");
            format!(
                "#define Spv{} \\\n    {qualifier}\n",
                name.trim_start_matches("Type")
            )
        }
        Keyword::StorageClass => {
            let ty = writer.placeholder("TYPE", Blank::Type, "the variable");
            writer.note("Keep `spirv_storage_class` as the last qualifier before the type.");
            format!("{}\n{ty} spv{name};\n", writer.qualifier(&[]))
        }
        _ if entry.kind() == Kind::BuiltIn => {
            let direction = writer.placeholder("IN_OR_OUT", Blank::Direction, "the variable");
            let ty = writer.placeholder("TYPE", Blank::Type, "the variable");
            format!("{}\n{direction} {ty} spv{name};\n", writer.qualifier(&[]))
        }
        _ if keyword.is_mode() => writer.qualifier_with_operands() + ";\n",
        _ => {
            let qualifier = writer.qualifier_with_operands();
            format!(
                "{qualifier}\n{};\n",
                writer.placeholder("DECLARATION", Blank::Declaration, "the variable")
            )
        }
    };
    writer.template.text = format!("// {}\n{text}", writer.title());
    Ok(writer.template)
}

/// Writes the qualifier of `entry` alone and on one line, with `operands` as they are given. Of the capabilities that
/// would do, it names one that is among those that are `declared`.
///
/// # Errors
///
/// With the reason, if no qualifier can declare it.
pub fn qualifier(entry: Entry, operands: &[String], declared: &[Entry]) -> Result<String, String> {
    let mut writer = Writer::new(entry)?;
    writer.require_among(declared);
    let lines = writer.qualifier(operands);
    Ok(Vec::from_iter(lines.lines().map(str::trim_start)).join(" "))
}

fn keyword(entry: Entry) -> Result<Keyword, &'static str> {
    let has = |wanted: fn(Category) -> bool| {
        entry
            .operands()
            .iter()
            .any(|it| it.quantifier == Quantifier::One && wanted(it.kind.category()))
    };
    let has_result = entry.operands().iter().any(|it| it.kind == Kind::IdResult);
    let is_structural = match entry.class() {
        Some(InstructionClass::ControlFlow) => matches!(
            Opcode::of(entry),
            Some(
                Opcode::Phi
                    | Opcode::LoopMerge
                    | Opcode::SelectionMerge
                    | Opcode::Label
                    | Opcode::Branch
                    | Opcode::BranchConditional
                    | Opcode::Switch
            )
        ),
        Some(InstructionClass::Function | InstructionClass::Debug | InstructionClass::Graph) => {
            true
        }
        _ => matches!(
            Opcode::of(entry),
            Some(Opcode::Variable | Opcode::UntypedVariableKHR)
        ),
    };
    match usage::keyword_for(entry).map(|(keyword, _)| keyword) {
        _ if entry.kind() == Kind::BuiltIn => Ok(Keyword::Decorate),
        _ if !is_declarable(entry) => {
            Err("is not an instruction, decoration, built-in, execution mode or storage class")
        }
        None => Err("mixes literals with ids or strings, which no qualifier can"),
        Some(Keyword::Type) if !has_result => Err("has no result, so it is not a type"),
        Some(Keyword::Instruction) if usage::is_module_level(entry) => {
            Err("stands outside functions, so no call can emit it")
        }
        Some(Keyword::Instruction) if is_structural => {
            Err("is part of the structure of a module, which glslang writes itself")
        }
        Some(Keyword::Instruction) if has(|it| it == Category::ExtendedInstruction) => {
            Err("is what `set` emits; choose an instruction of a set")
        }
        Some(Keyword::Instruction) if has(|it| it == Category::String) => {
            Err("takes a string, which no parameter can pass")
        }
        Some(Keyword::Instruction) if has_result && !has(|it| it == Category::ResultType) => {
            Err("has a result without a type, which no function can declare")
        }
        Some(_) if usage::type_operand(entry).is_some() => {
            Err("takes a type as an operand, and only a value can be passed")
        }
        Some(keyword) => Ok(keyword),
    }
}

struct Writer {
    entry: Entry,
    keyword: Keyword,
    template: Template,
}

impl Writer {
    fn new(entry: Entry) -> Result<Self, String> {
        let keyword = keyword(entry).map_err(|reason| format!("`{}` {reason}", entry.name()))?;
        let mut writer = Self {
            entry,
            keyword,
            template: Template::default(),
        };
        writer.require();
        Ok(writer)
    }

    fn set(&self) -> Option<Kind> {
        Some(self.entry.kind()).filter(|kind| kind.category() == Category::ExtendedSet)
    }

    fn title(&self) -> String {
        let (kind, name) = (self.entry.kind(), self.entry.name());
        let capabilities = self
            .template
            .requirements
            .iter()
            .filter(|it| matches!(it, Requirement::Capability(_)));
        let names = Vec::from_iter(capabilities.map(|it| it.name().to_owned()));
        let with = match names.len() {
            0 => String::new(),
            1 => format!(", with the capability {}", names[0]),
            _ => format!(", with the capabilities {}", list(names, "and")),
        };
        match kind {
            Kind::Op => format!("{name}{with}"),
            _ => format!("{} {name}{with}", kind.name()),
        }
    }

    fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.template.notes.contains(&note) {
            self.template.notes.push(note);
        }
    }

    fn qualifier(&self, operands: &[String]) -> String {
        self.qualifier_without(None, operands)
    }

    /// The qualifier, on two lines if it names an extension.
    fn qualifier_without(&self, capability: Option<Entry>, operands: &[String]) -> String {
        let (keyword, entry) = (self.keyword, self.entry);
        let list = |key: &str| {
            let items = self.template.requirements.iter().filter(|it| {
                it.key() == key && Some(*it) != capability.map(Requirement::Capability).as_ref()
            });
            let items = Vec::from_iter(items.map(Requirement::spelling)).join(", ");
            (!items.is_empty()).then(|| format!("{key} = [{items}]"))
        };
        let mut arguments = Vec::from_iter(list("capabilities"));
        arguments.extend(self.set().map(|set| format!("set = \"{}\"", set.name())));
        arguments
            .extend((entry.kind() == Kind::BuiltIn).then(|| Decoration::BuiltIn.0.to_string()));
        arguments.push(format!(
            "{}{}",
            if keyword.has_id() { "id = " } else { "" },
            entry.value()
        ));
        arguments.extend_from_slice(operands);
        let indent = " ".repeat(keyword.name().len() + 1);
        let extensions = list("extensions").map(|list| format!("{list},\n{indent}"));
        format!(
            "{keyword}({}{})",
            extensions.unwrap_or_default(),
            arguments.join(", ")
        )
    }

    fn qualifier_with_operands(&mut self) -> String {
        let mut arguments = Vec::new();
        for (operand, words) in self.named_operands(false) {
            let name = words.join("_").to_uppercase();
            let (of, table) = (label(&operand), value_table(operand.kind));
            arguments.push(match (operand.kind.category(), self.keyword) {
                (Category::Id, Keyword::Type) if usage::is_type(&operand) => {
                    self.placeholder(&name, Blank::Type, of)
                }
                // Without parentheses a number would be a literal.
                (Category::Id, Keyword::Type) => {
                    format!("({})", self.placeholder(&name, Blank::Constant(table), of))
                }
                (Category::Id, _) => self.placeholder(&name, Blank::Constant(table), of),
                _ => self.placeholder(&name, Blank::Literal(table), of),
            });
        }
        let optional =
            given_operands(self.entry).filter(|it| it.quantifier == Quantifier::Optional);
        let optional = Vec::from_iter(optional.map(|it| format!("`{}`", label(&it))));
        if !optional.is_empty() {
            self.note(format!("It may also take {}.", list(optional, "and")));
        }
        self.qualifier(&arguments)
    }

    /// A prototype with the operands that must be there, and an overload with all if there are more.
    fn functions(&mut self, name: &str) -> String {
        let is_void = match self.set() {
            Some(set) => usage::is_non_semantic(set.name()) || set.name().contains("Debug"),
            None => !self
                .entry
                .operands()
                .iter()
                .any(|it| it.kind == Kind::IdResult),
        };
        let result = if is_void {
            "void".to_owned()
        } else {
            self.placeholder("RESULT_TYPE", Blank::Type, "the result")
        };
        let mut lists = Vec::from([false, true].map(|with_optional| {
            let operands = self.named_operands(with_optional);
            Vec::from_iter(
                operands
                    .into_iter()
                    .map(|(operand, words)| self.parameter(&operand, &words)),
            )
        }));
        lists.dedup();
        let function = |(overload, parameters): (usize, &Vec<String>)| {
            let of_other = self.dot_inputs().map(|it| it[1 - overload]);
            let (start, line) = (format!("{result} spv{name}("), parameters.join(", "));
            let parameters = if start.len() + line.len() > 78 {
                format!("\n    {}", parameters.join(",\n    "))
            } else {
                line
            };
            format!(
                "{}\n{start}{parameters});\n",
                self.qualifier_without(of_other, &[])
            )
        };
        Vec::from_iter(lists.iter().enumerate().map(function)).join("\n")
    }

    fn parameter(&mut self, operand: &Operand, words: &[String]) -> String {
        let mut name = words[0].to_lowercase()
            + &String::from_iter(words[1..].iter().map(|word| identifier(word)));
        if RESERVED.split(' ').any(|word| word == name) {
            name.push('_');
        }
        let table = value_table(operand.kind);
        if table.entries().len() > 0 {
            self.note(format!("`{name}` is a number from `{}`.", table.name()));
        }
        if table.entries().any(|it| !it.operands().is_empty()) {
            self.note(format!("Some values of `{name}` take operands of their own; declare an overload with those after it."));
        }
        let ty = match operand.kind.category() {
            Category::Id if table != operand.kind => "uint".to_owned(),
            Category::Id => {
                let stem = words.join("_").to_uppercase();
                let name = format!("{}_TYPE", stem.trim_end_matches("_TYPE"));
                match usage::is_pointer(self.entry, operand) {
                    true => format!(
                        "spirv_by_reference {}",
                        self.placeholder(
                            &name.replace("POINTER", "POINTEE"),
                            Blank::Pointee,
                            label(operand)
                        )
                    ),
                    false => self.placeholder(&name, Blank::Type, label(operand)),
                }
            }
            category => {
                if self.set().is_some() {
                    self.note("With a `set`, glslang 16.6 emits the id 0 for a `spirv_literal` parameter.");
                }
                format!(
                    "spirv_literal {}",
                    if category == Category::Float {
                        "float"
                    } else {
                        "uint"
                    }
                )
            }
        };
        format!("{ty} {name}")
    }

    /// The operands, each with the words of a name that no other has. One that repeats comes once.
    fn named_operands(&mut self, with_optional: bool) -> Vec<(Operand, Vec<String>)> {
        let (mut named, mut taken) = (Vec::new(), BTreeSet::new());
        for operand in given_operands(self.entry)
            .filter(|it| with_optional || it.quantifier != Quantifier::Optional)
        {
            if operand.quantifier == Quantifier::Any {
                self.note(format!(
                    "`{}` may occur any number of times; add as many as you need.",
                    label(&operand)
                ));
            }
            let kinds = match operand.kind.category() {
                Category::Pair(first, second) => vec![first, second],
                _ => vec![operand.kind],
            };
            for kind in kinds {
                let mut words = words(label(&operand));
                while !taken.insert(words.concat().to_lowercase()) {
                    words.push((named.len() + 1).to_string());
                }
                let mut half = operand;
                half.kind = kind;
                named.push((half, words));
            }
        }
        named
    }

    fn placeholder(&mut self, name: &str, blank: Blank, of: &'static str) -> String {
        let placeholders = &mut self.template.placeholders;
        if placeholders.iter().all(|other| other.name != name) {
            placeholders.push(Placeholder {
                name: name.to_owned(),
                blank,
                of,
            });
        }
        name.to_owned()
    }
}

/// An operand's name, without the continuation of one that repeats.
fn label(operand: &Operand) -> &'static str {
    usage::label(operand).split(',').next().unwrap_or_default()
}

/// `RayQuery` and `Ray Query` both give `Ray` and `Query`. The first starts with a letter.
fn words(label: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for character in label.chars() {
        if character.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if character.is_ascii_alphanumeric() {
            character
        } else {
            ' '
        });
        previous = character;
    }
    let mut words = Vec::from_iter(spaced.split_whitespace().map(str::to_owned));
    if words
        .first()
        .is_none_or(|word| word.starts_with(|it: char| it.is_ascii_digit()))
    {
        words.insert(0, "operand".to_owned());
    }
    words
}

/// `name` with a capital first.
fn identifier(name: &str) -> String {
    let (first, rest) = name.split_at(name.len().min(1));
    first.to_uppercase() + rest
}
