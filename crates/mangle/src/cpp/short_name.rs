//! A few words for a C++ symbol, from which an identifier can be made.

use super::convert::ANONYMOUS_NAMESPACE;
use super::tree::{Node, NodeId, Tree};
use super::{CppKind, CppSymbol};

const LAMBDA: &str = "lambda";

impl CppSymbol {
    /// The last two names of its path, such as `accessor::get` or `main::lambda`. A kernel that is
    /// named by a template, as DPC++'s wrappers are, also gets the name of that one's last argument.
    pub(crate) fn short_name(&self) -> String {
        let (tree, mut root) = (&self.converted.tree, self.converted.root);
        let mut prefix = None;
        if let Node::Sequence(_, pieces) = &tree[root]
            && let [first, .., last] = pieces[..]
        {
            (prefix, root) = (path(tree, first).pop(), last);
        }
        let mut words = path(tree, root);
        if let (CppKind::Kernel, Node::Template(_, arguments)) =
            (self.kind(), &tree[tree.last(root)])
        {
            words.extend(arguments.last().and_then(|it| path(tree, *it).pop()));
        }
        let last = &words[words.len().saturating_sub(2)..];
        prefix.unwrap_or_default().to_owned() + &last.join("::")
    }
}

/// The names of `name` and of the scopes around it, the outermost first.
fn path(tree: &Tree, name: NodeId) -> Vec<&str> {
    let (mut words, mut pending) = (Vec::new(), vec![name]);
    while let Some(next) = pending.pop() {
        match &tree[next] {
            Node::Scoped(outer, inner) => pending.extend([inner, outer]),
            Node::Template(inner, _) | Node::Tagged(inner, _) => pending.push(*inner),
            Node::Function(function) => pending.extend(function.name),
            Node::Word(word) if word.starts_with("$_") => words.push(LAMBDA),
            Node::Word(word) if word != ANONYMOUS_NAMESPACE => words.push(word),
            Node::Closure(..) => words.push(LAMBDA),
            Node::Operator("()") if words.last() == Some(&LAMBDA) => {}
            Node::Operator("()") => words.push("call"),
            Node::Operator("[]") => words.push("index"),
            Node::Operator(_) | Node::Conversion(_) => words.push("operator"),
            Node::Constructor("", _) => words.push("constructor"),
            Node::Constructor(..) => words.push("destructor"),
            _ => {}
        }
    }
    words.dedup();
    words
}
