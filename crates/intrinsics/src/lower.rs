//! The SPIR-V that glslang makes of a declaration, and the string by which it knows its decorations.

use std::collections::BTreeSet;
use std::ops::Range;

use spvlens_diagnostic::Span;
use spvlens_fold::{Scalar, ScalarType};
use spvlens_grammar::{Entry, Kind, Opcode};

use crate::limits::{MAX_ID_CHARS, MAX_LISTED_CALLS};
use crate::{Argument, Keyword, Operand, Operands, Passing, Qualifier, Site, TypeName};

/// One statement that has qualifiers.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// The indices of its qualifiers.
    pub qualifiers: Range<usize>,
    /// Its instructions, without the types that an earlier one has declared.
    pub spirv: Vec<Line>,
    /// Its decorations as `glslang -i` prints them, with the space at the end.
    pub decorate_string: Option<String>,
}

/// An instruction as spirv-dis would print it, with names made up for its ids.
#[derive(Clone, Debug, Default)]
pub struct Line {
    /// What stands between the spaces.
    pub words: Vec<Word>,
    /// The call that it is for, if that has constant arguments.
    pub call: Option<Span>,
}

/// A piece of a [`Line`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Word {
    /// A name from the grammar, or the bits of a mask. A number stands for one that it lacks.
    Entries(Vec<Result<Entry, u32>>),
    /// An id, without its `%`.
    Id(String),
    /// The `=` after a result.
    Equals,
    /// A literal number.
    Number(String),
    /// A literal string's content.
    String(String),
    /// A literal that each call gives for the parameter of this name.
    Parameter(String),
}

pub(crate) fn declarations(qualifiers: &[Qualifier]) -> Vec<Declaration> {
    let mut lowering = Lowering {
        qualifiers,
        type_ids: vec![String::new(); qualifiers.len()],
        types: BTreeSet::new(),
    };
    // A type comes before those within it.
    for (index, qualifier) in qualifiers
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, it)| it.keyword == Keyword::Type)
    {
        lowering.type_ids[index] = lowering.type_id(qualifier);
    }
    let mut start = 0;
    let declaration = |own: &[Qualifier]| {
        let range = start..start + own.len();
        start = range.end;
        let (types, others): (Vec<_>, Vec<_>) = range
            .clone()
            .partition(|&index| qualifiers[index].keyword == Keyword::Type);
        let spirv = types
            .into_iter()
            .rev()
            .chain(others)
            .filter_map(|index| lowering.lines(index))
            .flatten();
        Declaration {
            spirv: spirv.collect(),
            decorate_string: decorate_string(own),
            qualifiers: range,
        }
    };
    qualifiers
        .chunk_by(|a, b| a.statement == b.statement)
        .map(declaration)
        .collect()
}

struct Lowering<'q> {
    qualifiers: &'q [Qualifier],
    /// For each `spirv_type`.
    type_ids: Vec<String>,
    /// The ids of those that have been declared.
    types: BTreeSet<String>,
}

impl Lowering<'_> {
    fn lines(&mut self, index: usize) -> Option<Vec<Line>> {
        let qualifier = &self.qualifiers[index];
        let number = qualifier
            .number
            .as_ref()
            .filter(|_| qualifier.is_well_formed && !qualifier.is_dropped)?;
        let own = Word::Entries(vec![number.entry.ok_or(number.value)]);
        let operands = self.operands(&qualifier.operands);
        let subject = qualifier.subject.as_deref().unwrap_or("target");
        let subjects = [subject]
            .into_iter()
            .chain(qualifier.further_subjects.iter().map(String::as_str));
        let carrier = qualifier
            .keyword
            .carrier(qualifier.member.is_some())
            .map(named);
        let lines = match qualifier.keyword {
            Keyword::Instruction => return Some(self.instruction(qualifier, own)),
            Keyword::Type => {
                let id = self.type_ids[index].clone();
                self.types
                    .insert(id.clone())
                    .then(|| vec![[vec![Word::Id(id), Word::Equals, own], operands].concat()])?
            }
            Keyword::StorageClass => {
                let pointee = self.type_name(qualifier.ty.as_ref());
                let pointer = Word::Id(format!("ptr_{pointee}"));
                let (ty, variable) = (opcode(Opcode::TypePointer), opcode(Opcode::Variable));
                let line = |name: &str| {
                    vec![
                        Word::Id(name.to_owned()),
                        Word::Equals,
                        variable.clone(),
                        pointer.clone(),
                        own.clone(),
                    ]
                };
                [vec![
                    pointer.clone(),
                    Word::Equals,
                    ty,
                    own.clone(),
                    Word::Id(pointee),
                ]]
                .into_iter()
                .chain(subjects.map(line))
                .collect()
            }
            keyword if keyword.is_mode() => {
                vec![[vec![carrier?, Word::Id("main".to_owned()), own], operands].concat()]
            }
            _ => {
                let carrier = [carrier?];
                let line = |(offset, name): (u32, &str)| {
                    let target = match qualifier.member.as_deref() {
                        Some((container, index)) => vec![
                            Word::Id(container.clone()),
                            Word::Number((index + offset).to_string()),
                        ],
                        None => vec![Word::Id(name.to_owned())],
                    };
                    [&carrier[..], &target, std::slice::from_ref(&own), &operands].concat()
                };
                (0..).zip(subjects).map(line).collect()
            }
        };
        Some(
            lines
                .into_iter()
                .map(|words| Line { words, call: None })
                .collect(),
        )
    }

    fn instruction(&self, qualifier: &Qualifier, own: Word) -> Vec<Line> {
        let Some(prototype) = &qualifier.prototype else {
            return Vec::new();
        };
        let id = |name: &str| Word::Id(name.to_owned());
        let ty = Word::Id(self.type_name(qualifier.ty.as_ref()));
        let mut lines = Vec::new();
        let start = match &qualifier.set {
            Some(set) => {
                let words = vec![
                    id("set"),
                    Word::Equals,
                    opcode(Opcode::ExtInstImport),
                    Word::String(set.value.clone()),
                ];
                lines.push(Line { words, call: None });
                vec![
                    id("result"),
                    Word::Equals,
                    opcode(Opcode::ExtInst),
                    ty,
                    id("set"),
                    own,
                ]
            }
            None if prototype.is_void() => vec![own],
            None => vec![id("result"), Word::Equals, own, ty],
        };
        let line = |operands: &Operands, call| Line {
            words: [start.clone(), self.operands(operands)].concat(),
            call,
        };
        lines.push(line(&qualifier.operands, None));
        let is_telling =
            |it: &Operand| !it.meaning.is_empty() || matches!(it.argument, Argument::Literal(_));
        for call in &qualifier.calls {
            let operands = qualifier.operands_of(call);
            if !operands.given.iter().any(is_telling) {
                continue;
            }
            let line = line(&operands, Some(call.span));
            if lines.iter().all(|other| other.words != line.words) {
                lines.push(line);
            }
            if lines.iter().filter(|line| line.call.is_some()).count() == MAX_LISTED_CALLS {
                break;
            }
        }
        lines
    }

    fn operands(&self, operands: &Operands) -> Vec<Word> {
        let word = |(index, operand): (usize, &Operand)| {
            let name = || {
                operand
                    .name
                    .clone()
                    .unwrap_or_else(|| format!("argument{}", index + 1))
            };
            match &operand.argument {
                Argument::Literal(_) if !operand.meaning.is_empty() => {
                    Word::Entries(operand.meaning.clone())
                }
                Argument::Literal(value) => {
                    let is_float = operand
                        .role
                        .is_some_and(|role| role.kind == Kind::LiteralFloat);
                    let ty = if is_float {
                        ScalarType::Float
                    } else {
                        ScalarType::Uint
                    };
                    Word::Number(
                        Scalar::from_bits(ty, value.bits())
                            .to_string()
                            .trim_end_matches(".0")
                            .to_owned(),
                    )
                }
                Argument::String(text) => Word::String(text.clone()),
                Argument::Constant(value) if value.ty() == ScalarType::Bool => {
                    Word::Id(value.to_string())
                }
                Argument::Constant(value) => {
                    let digits = value.to_string().trim_end_matches(".0").replace('-', "n");
                    Word::Id(identifier(&format!("{}_{digits}", value.ty())))
                }
                Argument::Type => Word::Id(self.type_name(operand.ty.as_ref())),
                Argument::Name => Word::Id(identifier(&operand.written.text)),
                Argument::Parameter(Passing::Literal) => Word::Parameter(name()),
                Argument::Parameter(_) => Word::Id(name()),
            }
        };
        operands.given.iter().enumerate().map(word).collect()
    }

    fn type_name(&self, ty: Option<&TypeName>) -> String {
        match ty {
            Some(TypeName::Glsl(name)) => identifier(name),
            Some(&TypeName::Spirv(index)) => self.type_ids.get(index).cloned().unwrap_or_default(),
            None => "type".to_owned(),
        }
    }

    /// `Vector_float_4`
    fn type_id(&self, qualifier: &Qualifier) -> String {
        let name = qualifier
            .entry()
            .map_or("Type", |entry| entry.name().trim_start_matches("OpType"));
        let part = |operand: &Operand| match &operand.ty {
            Some(ty) => self.type_name(Some(ty)),
            None => operand.written.text.clone(),
        };
        let parts = Vec::from_iter(
            [name.to_owned()]
                .into_iter()
                .chain(qualifier.operands.given.iter().map(part)),
        );
        let whole = identifier(&parts.join("_"));
        match whole.get(..MAX_ID_CHARS).filter(|start| *start != whole) {
            // The sum keeps types apart that start alike.
            Some(start) => format!(
                "{start}_{:x}",
                whole.bytes().fold(0_u16, |sum, it| sum
                    .wrapping_mul(31)
                    .wrapping_add(it.into()))
            ),
            None => whole,
        }
    }
}

fn named(entry: Entry) -> Word {
    Word::Entries(vec![Ok(entry)])
}

fn opcode(opcode: Opcode) -> Word {
    Word::Entries(vec![opcode.entry().ok_or(opcode.0.into())])
}

/// `text` with an underscore for each run of what an id's name cannot hold.
fn identifier(text: &str) -> String {
    let words = text
        .split(|it: char| !it.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    Vec::from_iter(words).join("_")
}

/// Plain decorations, then those with ids, then those with strings, each by signed number.
fn decorate_string(qualifiers: &[Qualifier]) -> Option<String> {
    let is_counted = |it: &&Qualifier| {
        it.keyword.is_decoration() && it.site != Site::Parameter && !it.is_dropped
    };
    let mut entries = Vec::new();
    for qualifier in qualifiers.iter().filter(is_counted) {
        let number = qualifier
            .number
            .as_ref()
            .filter(|_| qualifier.is_well_formed)?;
        entries.push((
            qualifier.keyword,
            number.value as i32,
            &qualifier.operands.given,
        ));
    }
    entries.sort_by_key(|&(keyword, number, _)| (keyword, number));
    let operand = |operand: &Operand| match &operand.argument {
        Argument::Literal(value) | Argument::Constant(value) if value.ty().is_float() => {
            format!(", {:.6}", value.to_real())
        }
        Argument::Literal(value) | Argument::Constant(value) => format!(", {}", value.to_integer()),
        Argument::String(text) => format!(", {text}"),
        _ => format!(", {}", operand.written.text),
    };
    let entry = |(keyword, number, operands): (Keyword, i32, &Vec<Operand>)| {
        format!(
            "{keyword}({number}{}) ",
            String::from_iter(operands.iter().map(operand))
        )
    };
    Some(String::from_iter(entries.into_iter().map(entry))).filter(|text| !text.is_empty())
}
