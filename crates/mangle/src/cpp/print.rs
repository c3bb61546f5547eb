//! A [`Tree`] as C++, with its types spelt as in OpenCL C.

use super::convert::Fault;
use super::tree::{Function, Node, NodeId, Precedence, Qualifiers, Tree};
use crate::limits::MAX_CPP_NESTING;
use crate::signature::Type;

type Result<T = ()> = std::result::Result<T, Fault>;

/// What the template parameters stand for.
///
/// A back-reference to `T_` means the first parameter of the function in which it is used, which
/// need not be the one in which it was written out. So parameters are resolved only here.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope<'s> {
    arguments: &'s [NodeId],
    /// The scope in which those are written.
    outer: Option<&'s Scope<'s>>,
    /// Whether the parameters are those that a lambda declares as `auto`.
    is_auto: bool,
}

impl<'s> Scope<'s> {
    /// That of the function called `name`, as far as its result.
    pub(super) fn of(tree: &'s Tree, name: NodeId, outer: Option<&'s Self>) -> Self {
        Self {
            arguments: tree.arguments(name),
            outer,
            is_auto: false,
        }
    }

    /// The same for the function's parameters.
    pub(super) fn for_parameters(self, tree: &Tree, name: NodeId) -> Self {
        Self {
            is_auto: tree.is_generic_lambda(name),
            ..self
        }
    }
}

/// How far the expansion of a pack has come.
#[derive(Clone, Copy, Default)]
struct Expansion {
    index: usize,
    /// The length of the pack, once the pattern has named one.
    length: Option<usize>,
}

pub(super) struct Printer<'t> {
    tree: &'t Tree,
    pub(super) out: String,
    /// The most bytes to write.
    limit: usize,
    /// How many more nodes it may visit. Some write nothing, so the bytes do not bound them.
    steps: usize,
    depth: usize,
    expansion: Option<Expansion>,
    /// Whether a `>` would end a list of template arguments.
    is_in_arguments: bool,
}

impl<'t> Printer<'t> {
    pub(super) fn new(tree: &'t Tree, limit: usize) -> Self {
        Self {
            tree,
            out: String::new(),
            limit,
            steps: 8 * limit,
            depth: 0,
            expansion: None,
            is_in_arguments: false,
        }
    }

    pub(super) fn print(&mut self, id: NodeId, scope: Scope<'_>) -> Result {
        self.before_name(id, scope, Qualifiers::default())?;
        self.after_name(id, scope)
    }

    /// The result and the name of `function`, whose own scope is `scope`.
    pub(super) fn head(&mut self, function: &Function, scope: Scope<'_>) -> Result {
        if let Some(result) = function.result {
            self.before_name(result, scope, Qualifiers::default())?;
            self.space();
        }
        function.name.map_or(Ok(()), |name| self.print(name, scope))
    }

    /// The half of a declaration that stands to the left of the declared name. `qualifiers` are
    /// those that the type has from outside.
    fn before_name(&mut self, id: NodeId, scope: Scope<'_>, qualifiers: Qualifiers) -> Result {
        self.enter()?;
        let (id, scope) = self.resolve(id, scope)?;
        let none = Qualifiers::default();
        match &self.tree[id] {
            Node::Qualified(own, ty) => self.before_name(*ty, scope, qualifiers.join(*own))?,
            Node::Array(_, element) => self.before_name(*element, scope, qualifiers)?,
            Node::Pointer(..) => {
                let (mark, target, scope) = self.collapse(id, scope)?;
                self.before_name(target, scope, none)?;
                self.open(target, scope)?;
                self.out += mark;
                if mark == "*" {
                    self.out += qualifiers.text().trim_start();
                }
            }
            Node::MemberPointer(class, member) => {
                self.before_name(*member, scope, none)?;
                self.open(*member, scope)?;
                self.print(*class, scope)?;
                self.out += "::*";
                self.out += qualifiers.text().trim_start();
            }
            Node::Function(function) if function.name.is_none() => self.head(function, scope)?,
            node => {
                if qualifiers != none {
                    self.out.extend([qualifiers.text().trim_start(), " "]);
                }
                self.whole(node, scope)?;
            }
        }
        self.leave()
    }

    /// The half of a declaration that stands to the right of the declared name.
    fn after_name(&mut self, id: NodeId, scope: Scope<'_>) -> Result {
        self.enter()?;
        let (id, scope) = self.resolve(id, scope)?;
        match &self.tree[id] {
            Node::Qualified(_, ty) => self.after_name(*ty, scope)?,
            Node::Array(length, element) => {
                self.out.push('[');
                self.print(*length, scope)?;
                self.out.push(']');
                self.after_name(*element, scope)?;
            }
            Node::Pointer(..) | Node::MemberPointer(..) => {
                let (_, target, scope) = self.collapse(id, scope)?;
                if self.needs_parentheses(target, scope)? {
                    self.out.push(')');
                }
                self.after_name(target, scope)?;
            }
            Node::Function(function) if function.name.is_none() => {
                self.tail(function, scope, scope)?;
            }
            _ => {}
        }
        self.leave()
    }

    /// A node that is not written around a name.
    fn whole(&mut self, node: &Node, scope: Scope<'_>) -> Result {
        match node {
            Node::Word(word) => self.out += word,
            Node::OpenCl(Type::Scalar(scalar)) => self.out += scalar.name(),
            Node::OpenCl(ty) => self.out += &ty.to_string(),
            Node::Parameter(_) => self.out += "auto",
            Node::Operator(spelling) => self.out.extend(["operator", spelling]),
            Node::Conversion(ty) => return self.between("operator ", &[*ty], "", scope),
            Node::Constructor(mark, class) => return self.between(mark, &[*class], "", scope),
            Node::Tagged(name, tag) => {
                self.print(*name, scope)?;
                self.out.extend(["[abi:", tag, "]"]);
            }
            Node::Closure(number, parameters) => {
                self.out.extend(["'lambda", number, "'"]);
                let is_auto = true;
                return self.between("(", parameters, ")", Scope { is_auto, ..scope });
            }
            Node::Scoped(outer, inner) => {
                self.print(*outer, scope)?;
                return self.between("::", &[*inner], "", scope);
            }
            Node::Template(name, arguments) => {
                self.print(*name, scope)?;
                let open = if self.out.ends_with('<') { " <" } else { "<" };
                return self.between(open, arguments, ">", scope);
            }
            Node::Pack(arguments) => return self.between("", arguments, "", scope),
            Node::Parenthesized(items) => return self.between("(", items, ")", scope),
            Node::Expansion(pattern) => return self.expand(*pattern, scope),
            Node::Vector(length, component) => return self.vector(*length, *component, scope),
            Node::Function(function) => return self.function(function, scope),
            Node::Sequence(_, pieces) => {
                return pieces.iter().try_for_each(|it| self.print(*it, scope));
            }
            Node::Operand(loosest, operand) => {
                return self.enclose(self.precedence(*operand) > *loosest, *operand, scope);
            }
            Node::Greater(operand) => return self.enclose(self.is_in_arguments, *operand, scope),
            Node::Qualified(..) | Node::Pointer(..) | Node::MemberPointer(..) | Node::Array(..) => {
            }
        }
        Ok(())
    }

    fn function(&mut self, function: &Function, outer: Scope<'_>) -> Result {
        let Some(name) = function.name else {
            return Ok(());
        };
        let (scope, expansion) = (
            Scope::of(self.tree, name, Some(&outer)),
            self.expansion.take(),
        );
        self.head(function, scope)?;
        self.tail(function, scope, scope.for_parameters(self.tree, name))?;
        self.expansion = expansion;
        Ok(())
    }

    fn tail(&mut self, function: &Function, scope: Scope<'_>, parameters: Scope<'_>) -> Result {
        self.between("(", &function.parameters, ")", parameters)?;
        self.out += &function.qualifiers;
        (function.result).map_or(Ok(()), |result| self.after_name(result, scope))
    }

    /// `items` with commas between them. An empty pack gets none.
    fn between(&mut self, open: &str, items: &[NodeId], close: &str, scope: Scope<'_>) -> Result {
        let was_in_arguments = self.is_in_arguments;
        if !close.is_empty() {
            self.is_in_arguments = close == ">";
        }
        self.out += open;
        let start = self.out.len();
        for &item in items {
            let end = self.out.len();
            self.out += if end > start { ", " } else { "" };
            let item_start = self.out.len();
            self.print(item, scope)?;
            if self.out.len() == item_start {
                self.out.truncate(end);
            }
        }
        self.out += close;
        self.is_in_arguments = was_in_arguments;
        Ok(())
    }

    fn enclose(&mut self, is_enclosed: bool, operand: NodeId, scope: Scope<'_>) -> Result {
        match is_enclosed {
            true => self.between("(", &[operand], ")", scope),
            false => self.print(operand, scope),
        }
    }

    fn precedence(&self, expression: NodeId) -> Precedence {
        match self.tree[expression] {
            Node::Sequence(precedence, _) => precedence,
            Node::Greater(inner) if !self.is_in_arguments => self.precedence(inner),
            _ => Precedence::Primary,
        }
    }

    fn expand(&mut self, pattern: NodeId, scope: Scope<'_>) -> Result {
        let (outer, start) = (self.expansion.replace(Expansion::default()), self.out.len());
        self.print(pattern, scope)?;
        let length = self.expansion.and_then(|it| it.length);
        match length {
            None => self.out += "...",
            Some(0) => self.out.truncate(start),
            Some(_) => {}
        }
        for index in 1..length.unwrap_or(0) {
            self.expansion = Some(Expansion { index, length });
            self.out += ", ";
            self.print(pattern, scope)?;
        }
        self.expansion = outer;
        Ok(())
    }

    fn vector(&mut self, length: NodeId, component: NodeId, scope: Scope<'_>) -> Result {
        let resolved = [
            self.resolve(length, scope)?,
            self.resolve(component, scope)?,
        ];
        if let [Node::Word(length), Node::OpenCl(Type::Scalar(component))] =
            resolved.map(|it| &self.tree[it.0])
            && let Ok(length) = length.trim_end_matches(['u', 'l']).parse()
            && let Some(vector) = Type::vector(*component, length)
        {
            self.out += &vector.to_string();
            return Ok(());
        }
        self.print(component, scope)?;
        self.between(" vector[", &[length], "]", scope)
    }

    /// What `id` stands for if it is a template parameter, and the scope that this is written in.
    fn resolve<'s>(&mut self, mut id: NodeId, mut scope: Scope<'s>) -> Result<(NodeId, Scope<'s>)> {
        while let (&Node::Parameter(index), false) = (&self.tree[id], scope.is_auto) {
            id = *scope.arguments.get(index).ok_or(Fault::Invalid(
                "it names a template parameter that has no argument",
            ))?;
            scope = scope.outer.copied().unwrap_or_default();
            if let (Node::Pack(arguments), Some(expansion)) = (&self.tree[id], &mut self.expansion)
            {
                expansion.length.get_or_insert(arguments.len());
                id = arguments.get(expansion.index).copied().unwrap_or(id);
            }
        }
        Ok((id, scope))
    }

    /// The mark and the target of a pointer. A reference to a reference is one reference.
    fn collapse<'s>(
        &mut self,
        pointer: NodeId,
        mut scope: Scope<'s>,
    ) -> Result<(&'static str, NodeId, Scope<'s>)> {
        let (mut mark, mut target) = match self.tree[pointer] {
            Node::Pointer(mark, target) => (mark, target),
            Node::MemberPointer(_, member) => ("*", member),
            _ => ("*", pointer),
        };
        loop {
            let (inner, inner_scope) = self.unqualified(target, scope)?;
            match self.tree[inner] {
                Node::Pointer(other, next) if mark != "*" && other != "*" => {
                    (mark, target, scope) = (mark.min(other), next, inner_scope);
                }
                _ => return Ok((mark, target, scope)),
            }
        }
    }

    fn unqualified<'s>(
        &mut self,
        mut id: NodeId,
        mut scope: Scope<'s>,
    ) -> Result<(NodeId, Scope<'s>)> {
        loop {
            self.step()?;
            (id, scope) = self.resolve(id, scope)?;
            match self.tree[id] {
                Node::Qualified(_, inner) => id = inner,
                _ => return Ok((id, scope)),
            }
        }
    }

    fn needs_parentheses(&mut self, target: NodeId, scope: Scope<'_>) -> Result<bool> {
        let (target, _) = self.unqualified(target, scope)?;
        Ok(matches!(
            self.tree[target],
            Node::Array(..) | Node::Function(_)
        ))
    }

    /// What stands between `target` and the mark of a pointer to it.
    fn open(&mut self, target: NodeId, scope: Scope<'_>) -> Result {
        self.space();
        if self.needs_parentheses(target, scope)? {
            self.out.push('(');
        }
        Ok(())
    }

    fn space(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with([' ', '*', '&', '(']) {
            self.out.push(' ');
        }
    }

    fn step(&mut self) -> Result {
        self.steps = self.steps.checked_sub(1).ok_or(Fault::TooLong)?;
        Ok(())
    }

    fn enter(&mut self) -> Result {
        self.depth += 1;
        match self.depth > MAX_CPP_NESTING {
            true => Err(Fault::TooDeep),
            false => self.step(),
        }
    }

    fn leave(&mut self) -> Result {
        self.depth -= 1;
        match self.out.len() > self.limit {
            true => Err(Fault::TooLong),
            false => Ok(()),
        }
    }
}
