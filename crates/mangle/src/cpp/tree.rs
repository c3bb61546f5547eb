//! What a C++ symbol says, with its back-references resolved.

use std::ops::Index;

use crate::signature::{AddressSpace, Type};

/// The place of a node in its [`Tree`]. A node refers only to earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NodeId(usize);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tree(Vec<Node>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Node {
    /// A name, a number or punctuation.
    Word(String),
    /// A type that OpenCL C has too, with no other inside it.
    OpenCl(Type),
    /// `operator` and this.
    Operator(&'static str),
    /// `operator` and this type.
    Conversion(NodeId),
    /// A constructor or a destructor, with its class's own name.
    Constructor(&'static str, NodeId),
    /// A name with an ABI tag.
    Tagged(NodeId, String),
    /// A lambda's type, with its number in its scope and its parameters.
    Closure(String, Vec<NodeId>),
    /// A name in a namespace, a class or a function.
    Scoped(NodeId, NodeId),
    Template(NodeId, Vec<NodeId>),
    /// The template parameter with this index.
    Parameter(usize),
    /// The arguments of a parameter pack.
    Pack(Vec<NodeId>),
    /// A pattern, which stands once for each argument of the pack that it names.
    Expansion(NodeId),
    Qualified(Qualifiers, NodeId),
    /// A pointer or a reference, with its mark.
    Pointer(&'static str, NodeId),
    /// A pointer to a member of this class and this type.
    MemberPointer(NodeId, NodeId),
    /// An array of this length and this element.
    Array(NodeId, NodeId),
    /// A vector of this length and this component.
    Vector(NodeId, NodeId),
    /// A function, or without a name the type of one.
    Function(Function),
    /// Pieces that stand side by side.
    Sequence(Precedence, Vec<NodeId>),
    /// A list in parentheses.
    Parenthesized(Vec<NodeId>),
    /// An expression that needs parentheses if it binds less tightly than this.
    Operand(Precedence, NodeId),
    /// An expression that needs parentheses among template arguments, because it has a `>`.
    Greater(NodeId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Function {
    pub(super) name: Option<NodeId>,
    pub(super) result: Option<NodeId>,
    pub(super) parameters: Vec<NodeId>,
    /// What follows the parameters, each word after a space.
    pub(super) qualifiers: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Qualifiers {
    pub(super) is_const: bool,
    pub(super) is_volatile: bool,
    pub(super) is_restrict: bool,
    pub(super) space: Option<Space>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Space {
    OpenCl(AddressSpace),
    /// SYCL's two parts of the global address space.
    GlobalDevice,
    GlobalHost,
    /// One that SPIR does not have.
    Number(u32),
}

/// How tightly an expression binds, the tightest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Primary,
    Postfix,
    Unary,
    Cast,
    Member,
    Product,
    Sum,
    Shift,
    ThreeWay,
    Order,
    Equality,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    Condition,
    Assignment,
    Comma,
}

impl Space {
    /// The one that a vendor's qualifier names: `AS1` for SPIR, `CLglobal` or `SYglobal` for a CPU.
    pub(super) fn of(qualifier: &str) -> Option<Self> {
        use AddressSpace::{Constant, Generic, Global, Local, Private};
        let (language, name) = qualifier.split_at_checked(2)?;
        Some(match (language, name) {
            ("AS", "0") | ("CL" | "SY", "private") => Self::OpenCl(Private),
            ("AS", "1") | ("CL" | "SY", "global") => Self::OpenCl(Global),
            ("AS", "2") | ("CL", "constant") => Self::OpenCl(Constant),
            ("AS", "3") | ("CL" | "SY", "local") => Self::OpenCl(Local),
            ("AS", "4") | ("CL", "generic") => Self::OpenCl(Generic),
            ("AS", "5") | ("CL" | "SY", "device") => Self::GlobalDevice,
            ("AS", "6") | ("CL" | "SY", "host") => Self::GlobalHost,
            ("AS", number) => Self::Number(number.parse().ok()?),
            _ => return None,
        })
    }
}

impl Qualifiers {
    pub(super) fn of(space: Space) -> Self {
        Self {
            space: Some(space),
            ..Self::default()
        }
    }

    pub(super) fn join(self, other: Self) -> Self {
        Self {
            is_const: self.is_const || other.is_const,
            is_volatile: self.is_volatile || other.is_volatile,
            is_restrict: self.is_restrict || other.is_restrict,
            space: self.space.or(other.space),
        }
    }

    /// As OpenCL C has them, if it has the address space.
    pub(super) fn in_opencl(self) -> Option<crate::Qualifiers> {
        Some(crate::Qualifiers {
            space: match self.space {
                Some(Space::OpenCl(space)) => Some(space),
                Some(_) => return None,
                None => None,
            },
            is_const: self.is_const,
            is_volatile: self.is_volatile,
            is_restrict: self.is_restrict,
        })
    }

    /// The words, each after a space.
    pub(super) fn text(self) -> String {
        let spaceless = Self {
            space: None,
            ..self
        };
        let words = spaceless.in_opencl().unwrap_or_default().words();
        let mut text = String::from_iter(words.flat_map(|word| [" ", word]));
        match self.space {
            Some(Space::OpenCl(space)) => text.extend([" ", space.name()]),
            Some(Space::GlobalDevice) => text += " __global_device",
            Some(Space::GlobalHost) => text += " __global_host",
            Some(Space::Number(number)) => text += &format!(" address_space({number})"),
            None => {}
        }
        text
    }
}

impl NodeId {
    pub(super) fn index(self) -> usize {
        self.0
    }
}

impl Tree {
    pub(super) fn add(&mut self, node: Node) -> NodeId {
        self.0.push(node);
        NodeId(self.0.len() - 1)
    }

    /// What a name ends in, with any template arguments.
    pub(super) fn last(&self, mut name: NodeId) -> NodeId {
        while let Node::Scoped(_, inner) = self[name] {
            name = inner;
        }
        name
    }

    /// What a name ends in, without template arguments and ABI tags.
    pub(super) fn own_name(&self, mut name: NodeId) -> NodeId {
        while let Node::Scoped(_, inner) | Node::Template(inner, _) | Node::Tagged(inner, _) =
            self[name]
        {
            name = inner;
        }
        name
    }

    /// The arguments that the template parameters in the type of the function `name` stand for.
    pub(super) fn arguments(&self, mut name: NodeId) -> &[NodeId] {
        loop {
            match (&self[self.last(name)], &self[name]) {
                (Node::Template(_, arguments), _) => return arguments,
                (_, Node::Scoped(scope, _)) => name = *scope,
                (_, Node::Function(function)) if function.name.is_some() => {
                    name = function.name.unwrap_or(name);
                }
                _ => return &[],
            }
        }
    }

    /// Whether `name` is that of the `operator()` of a lambda with `auto` parameters.
    pub(super) fn is_generic_lambda(&self, name: NodeId) -> bool {
        let Node::Template(template, _) = self[self.last(name)] else {
            return false;
        };
        matches!(self[template], Node::Scoped(class, _)
            if matches!(self[self.own_name(class)], Node::Closure(..)))
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.0[id.0]
    }
}
