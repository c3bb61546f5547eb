//! Turns the library's syntax tree into a [`Tree`], and numbers the back-references as clang does.

mod expressions;
mod names;
mod types;

pub(crate) use self::expressions::INTEGER_SUFFIXES;
pub(super) use self::names::ANONYMOUS_NAMESPACE;
pub(crate) use self::types::{BFLOAT, FLOAT16};
use super::dump::Item;
use super::tree::{Node, NodeId, Precedence, Space, Tree};
use crate::limits::MAX_CPP_NESTING;

/// Which types take a slot, where compilers differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Numbering {
    /// clang's for C++ and SYCL.
    Clang,
    /// clang's for C++ for OpenCL, where a pointer's target with no address space is `__private`,
    /// and takes a slot for that.
    OpenCl,
    /// The ABI's own, in which `u6__bf16` takes a slot like any type of a vendor.
    Abi,
}

/// Why a text that the grammar allows is no symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    /// A back-reference to this slot, when there are only so many.
    NoSuchSlot(usize, usize),
    /// What is wrong, as a sentence.
    Invalid(&'static str),
    TooDeep,
    TooLong,
}

pub(super) const UNKNOWN_CODE: Fault =
    Fault::Invalid("it has a code that is not valid at that position");

type Result<T> = std::result::Result<T, Fault>;

/// A symbol's tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Converted {
    pub(super) tree: Tree,
    pub(super) root: NodeId,
    /// What each back-reference names, and how often.
    pub(super) slots: Vec<(NodeId, usize)>,
}

/// The library's tree of an encoding, and what it needs to be understood.
pub(super) struct Source<'a> {
    pub(super) dump: &'a Item<'a>,
    pub(super) encoding: &'a str,
    /// Where that begins, as the spans of the dump count.
    pub(super) origin: usize,
    /// How many of the first entries of the library's table stand for back-references.
    pub(super) dummies: usize,
    /// The address spaces of the member functions that are marked `restrict` in their place.
    pub(super) member_spaces: &'a [Space],
}

struct Converter<'a> {
    source: &'a Source<'a>,
    numbering: Numbering,
    /// The library's two tables: of what takes a slot in its count, and of what does not.
    substitutions: &'a [Item<'a>],
    others: &'a [Item<'a>],
    member_spaces: std::slice::Iter<'a, Space>,
    tree: Tree,
    slots: Vec<(NodeId, usize)>,
    /// How many template parameters have been met, back-references to them included.
    parameters: usize,
    /// For each node that has a slot, whether it holds a template parameter.
    is_dependent: Vec<bool>,
    depth: usize,
}

pub(super) fn convert(source: &Source<'_>, numbering: Numbering) -> Result<Converted> {
    let [_, substitutions, others, _] = &source.dump.fields[..] else {
        return Err(UNKNOWN_CODE);
    };
    let mut converter = Converter {
        source,
        numbering,
        substitutions: &substitutions.fields,
        others: &others.fields,
        member_spaces: source.member_spaces.iter(),
        tree: Tree::default(),
        slots: Vec::new(),
        parameters: 0,
        is_dependent: Vec::new(),
        depth: 0,
    };
    // The last entry is the pointer to a member, and the one before it the local type.
    let mut local = substitutions.fields.iter().nth_back(1);
    for tag in ["Type", "ClassEnum", "Named", "Local", "Relative"] {
        local = local.filter(|it| it.tag == tag).and_then(Item::inner);
    }
    let root = converter.encoding(local.ok_or(UNKNOWN_CODE)?)?;
    if converter.member_spaces.next().is_some() {
        return Err(UNKNOWN_CODE);
    }
    Ok(Converted {
        tree: converter.tree,
        root,
        slots: converter.slots,
    })
}

impl<'a> Converter<'a> {
    /// A type, a prefix or a template's name, whether it is written out or referred back to.
    fn handle(&mut self, handle: &Item<'_>) -> Result<NodeId> {
        if let Some(entry) = self.written_out(handle) {
            let before = self.parameters;
            let node = self.entry(entry)?;
            if self.takes_slot(node) {
                self.give_slot(node, self.parameters > before);
            }
            return Ok(node);
        }
        match handle.split() {
            ("BackReference", [index]) => self.reference(number(index)?),
            ("NonSubstitution", [index]) => {
                self.entry(self.others.get(number(index)?).ok_or(UNKNOWN_CODE)?)
            }
            ("WellKnown", [name]) => self.abbreviation(name.tag),
            ("Builtin", [builtin]) => self.builtin(builtin),
            _ => Err(UNKNOWN_CODE),
        }
    }

    /// The entry of the library's table that is written out in the place of `handle`.
    fn written_out(&self, handle: &Item<'_>) -> Option<&'a Item<'a>> {
        let index = (handle.tag == "BackReference").then(|| handle.number())??;
        (index >= self.source.dummies).then(|| self.substitutions.get(index))?
    }

    fn entry(&mut self, entry: &Item<'_>) -> Result<NodeId> {
        self.nested(|this| match entry.split() {
            ("Type", [ty]) => this.written_type(ty),
            ("Prefix", [prefix]) => this.prefix(prefix),
            ("UnscopedTemplateName", [name]) => this.unscoped_name(inner(name)?),
            ("TemplateTemplateParam", [parameter]) => this.parameter(parameter),
            ("UnresolvedType", [ty]) => this.unresolved_type(ty),
            _ => Err(UNKNOWN_CODE),
        })
    }

    fn takes_slot(&self, node: NodeId) -> bool {
        self.numbering == Numbering::Abi
            || !matches!(&self.tree[node], Node::Word(word) if word == types::BFLOAT)
    }

    fn give_slot(&mut self, node: NodeId, is_dependent: bool) {
        self.slots.push((node, 0));
        if is_dependent {
            let length = self.is_dependent.len().max(node.index() + 1);
            self.is_dependent.resize(length, false);
            self.is_dependent[node.index()] = true;
        }
    }

    fn is_dependent(&self, node: NodeId) -> bool {
        self.is_dependent.get(node.index()) == Some(&true)
    }

    fn reference(&mut self, slot: usize) -> Result<NodeId> {
        let count = self.slots.len();
        let (node, uses) = (self.slots.get_mut(slot)).ok_or(Fault::NoSuchSlot(slot, count))?;
        *uses += 1;
        let node = *node;
        self.parameters += usize::from(self.is_dependent(node));
        Ok(node)
    }

    fn parameter(&mut self, parameter: &Item<'_>) -> Result<NodeId> {
        self.parameters += 1;
        Ok(self.tree.add(Node::Parameter(number(parameter)?)))
    }

    fn nested(&mut self, convert: impl FnOnce(&mut Self) -> Result<NodeId>) -> Result<NodeId> {
        if self.depth == MAX_CPP_NESTING {
            return Err(Fault::TooDeep);
        }
        self.depth += 1;
        let node = convert(self);
        self.depth -= 1;
        node
    }

    fn each(
        &mut self,
        items: &[Item<'_>],
        convert: fn(&mut Self, &Item<'_>) -> Result<NodeId>,
    ) -> Result<Vec<NodeId>> {
        let mut nodes = Vec::with_capacity(items.len());
        for item in items {
            nodes.push(convert(self, item)?);
        }
        Ok(nodes)
    }

    /// The text between two offsets of the dump.
    fn text(&self, start: &Item<'_>, end: &Item<'_>) -> Result<&'a str> {
        let offset = |it: &Item<'_>| it.number()?.checked_sub(self.source.origin);
        let range = offset(start).zip(offset(end));
        (range.and_then(|(start, end)| self.source.encoding.get(start..end))).ok_or(UNKNOWN_CODE)
    }

    /// The text of a name, however it is wrapped.
    fn identifier(&self, name: &Item<'_>) -> Result<&'a str> {
        match name.split() {
            ("Identifier", [start, end]) => self.text(start, end),
            _ => self.identifier(inner(name)?),
        }
    }

    fn word(&mut self, word: impl Into<String>) -> NodeId {
        self.tree.add(Node::Word(word.into()))
    }

    /// `pattern`, with the next of `operands` in the place of each `#`.
    fn sequence(&mut self, precedence: Precedence, pattern: &str, operands: &[NodeId]) -> NodeId {
        let mut pieces = Vec::new();
        for (index, word) in pattern.split('#').enumerate() {
            if !word.is_empty() {
                pieces.push(self.word(word));
            }
            pieces.extend(operands.get(index));
        }
        self.tree.add(Node::Sequence(precedence, pieces))
    }
}

fn inner<'i, 'a>(item: &'i Item<'a>) -> Result<&'i Item<'a>> {
    item.inner().ok_or(UNKNOWN_CODE)
}

fn number(item: &Item<'_>) -> Result<usize> {
    item.number().ok_or(UNKNOWN_CODE)
}
