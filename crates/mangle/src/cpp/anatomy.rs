//! A C++ symbol cut into its name, its result and its parameters.

use spvlens_diagnostic::Span;

use super::library::{Parser, Production};
use super::print::{Printer, Scope};
use super::tree::{Node, NodeId};
use super::{CppKind, CppSymbol};
use crate::friendly;
use crate::limits::{MAX_CPP_GRAMMAR_DEPTH, MAX_CPP_MEANING_BYTES};
use crate::scheme::{self, PREFIX};

/// A [`CppSymbol`] in parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CppAnatomy {
    /// The parts, in order and without gaps.
    pub parts: Vec<CppPart>,
    /// What the back-references can name, in the order of their numbers.
    pub slots: Vec<CppSlot>,
}

/// One part of a [`CppSymbol`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CppPart {
    /// What it is for.
    pub role: CppRole,
    /// Where it is in the symbol.
    pub span: Span,
    /// It, in C++. A very long text ends in an ellipsis.
    pub text: String,
    /// What it says. Code is quoted in backticks.
    pub meaning: String,
}

/// What a [`CppPart`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CppRole {
    /// What says that this is a mangled name, and of which kind.
    Prefix,
    /// The name, with its scopes and its template arguments.
    Name,
    /// The type of a template's result.
    Result,
    /// The parameter with this index. A pack counts as one.
    Parameter(usize),
    /// The `v` of a function without parameters.
    NoParameters,
    /// What a tool has added to the symbol.
    Suffix,
}

/// A row of the substitution table of a [`CppSymbol`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CppSlot {
    /// The back-reference that names it.
    pub reference: String,
    /// It, in C++. A very long text ends in an ellipsis.
    pub text: String,
    /// How many back-references name it.
    pub uses: usize,
}

impl CppSymbol {
    /// The symbol in parts, and its substitution table.
    pub fn anatomy(&self) -> CppAnatomy {
        let tree = &self.converted.tree;
        let name = self.function().and_then(|it| it.name);
        let scope = name.map_or_else(Scope::default, |it| Scope::of(tree, it, None));
        let slot = |(index, &(node, uses)): (usize, &(NodeId, usize))| CppSlot {
            reference: scheme::back_reference(index),
            text: self.spell(node, scope),
            uses,
        };
        CppAnatomy {
            parts: self.parts(scope),
            slots: self.converted.slots.iter().enumerate().map(slot).collect(),
        }
    }

    fn parts(&self, scope: Scope<'_>) -> Vec<CppPart> {
        let (tree, encoding) = (&self.converted.tree, &self.encoding.text);
        let mut parts = Vec::<CppPart>::new();
        let mut add = |role, end: usize, text: String, meaning: String| {
            let span = Span::new(parts.last().map_or(0, |it| it.span.end), end);
            parts.push(CppPart {
                role,
                span,
                text,
                meaning,
            });
        };
        let offset = |at: usize| PREFIX.len() + self.encoding.original_offset(at);
        let (start, meaning) = match self.kind() {
            CppKind::Kernel => (offset("TS".len()), "name of a type"),
            _ => (PREFIX.len(), "mangled"),
        };
        add(CppRole::Prefix, start, String::new(), meaning.to_owned());

        match self.function().and_then(|it| Some((it, it.name?))) {
            Some((function, name)) if self.kind() != CppKind::Kernel => {
                let inside = scope.for_parameters(tree, name);
                let result = function.result.map(|it| (CppRole::Result, it, scope));
                let parameters = function.parameters.iter().enumerate();
                let parameters = parameters.map(|(at, &it)| (CppRole::Parameter(at), it, inside));
                let nodes = [(CppRole::Name, name, scope)].into_iter();
                let ends = part_ends(&Parser::new(encoding), encoding);
                for ((role, node, scope), &end) in nodes.chain(result).chain(parameters).zip(&ends)
                {
                    let text = self.spell(node, scope);
                    let mut meaning = match text.is_empty() {
                        true => "an empty pack".to_owned(),
                        false => format!("`{text}`"),
                    };
                    if role == CppRole::Name && !function.qualifiers.is_empty() {
                        meaning += &format!(", for a `{}` object", function.qualifiers.trim());
                    }
                    meaning.extend(self.opaque_type(node).map(|it| format!(", {it}")));
                    add(role, offset(end), text, meaning);
                }
                if function.parameters.is_empty() {
                    let end = offset(ends.last().copied().unwrap_or(0));
                    add(
                        CppRole::NoParameters,
                        end,
                        String::new(),
                        "`void`".to_owned(),
                    );
                }
            }
            _ => {
                let text = self.spell(self.converted.root, scope);
                let meaning = format!("`{text}`");
                add(CppRole::Name, offset(encoding.len()), text, meaning);
            }
        }
        let meaning = match offset(encoding.len()) < self.symbol.len() {
            true => "takes a global offset",
            false => "`requires` clause",
        };
        add(
            CppRole::Suffix,
            self.symbol.len(),
            String::new(),
            meaning.to_owned(),
        );
        parts.retain(|it| it.span.start < it.span.end);
        parts
    }

    /// What `node` stands for in OpenCL C, if it points at a struct such as `__spirv_Sampler`.
    fn opaque_type(&self, mut node: NodeId) -> Option<String> {
        loop {
            match &self.converted.tree[node] {
                Node::Pointer(_, inner) | Node::Qualified(_, inner) => node = *inner,
                Node::Word(name) => return friendly::describe_handle(name),
                _ => return None,
            }
        }
    }

    fn spell(&self, node: NodeId, scope: Scope<'_>) -> String {
        let mut printer = Printer::new(&self.converted.tree, MAX_CPP_MEANING_BYTES);
        if printer.print(node, scope).is_err() {
            printer.out.truncate(MAX_CPP_MEANING_BYTES);
            printer.out.push('…');
        }
        printer.out
    }
}

/// Where the name and then each type of `encoding` ends, as far as they can be parsed.
pub(super) fn part_ends(parser: &Parser, encoding: &str) -> Vec<usize> {
    let (mut ends, mut at, mut production) = (Vec::new(), 0, Production::Name);
    while let Ok(length @ 1..) = parser.length(production, &encoding[at..], MAX_CPP_GRAMMAR_DEPTH)
        && ends.len() <= crate::limits::MAX_PARAMETERS
    {
        (at, production) = (at + length, Production::Type);
        ends.push(at);
    }
    ends
}
