//! Why a C++ symbol may not link.

use spvlens_diagnostic::{Diagnostic, Span};

use super::convert::{ANONYMOUS_NAMESPACE, FLOAT16};
use super::tree::{Node, NodeId, Qualifiers};
use super::{CppKind, CppSymbol};
use crate::catalogue::{Builtins, Catalogue};
use crate::dialect::Dialect;
use crate::friendly;
use crate::limits::MAX_NESTING;
use crate::signature::{Scalar, Signature, Type};

/// The namespace of the enums in SYCL's declarations of `__spirv_` functions.
pub(crate) const SPV: &str = "__spv";

impl CppSymbol {
    /// What there is to say about it, at `span`. It may ask for the `builtins`.
    pub(crate) fn remarks(&self, span: Span, builtins: Builtins<'_>) -> Vec<Diagnostic> {
        let doubt = self
            .doubt
            .iter()
            .map(|it| Diagnostic::note("ambiguous-symbol", it, span));
        doubt.chain(self.library_spelling(span, builtins)).collect()
    }

    /// Whether only its own file can refer to it: it is `static`, or has an anonymous namespace.
    pub fn is_internal(&self) -> bool {
        self.encoding.text.starts_with('L') || self.text.contains(ANONYMOUS_NAMESPACE)
    }

    /// For a built-in or a `__spirv_` function: what it has that a library in OpenCL C cannot have.
    fn library_spelling(&self, span: Span, builtins: Builtins<'_>) -> Option<Diagnostic> {
        let (name, function) = (&self.symbol[self.global_name()?.range()], self.function()?);
        let is_friendly = name.starts_with(friendly::NAMESPACE);
        let is_template = self.kind() == CppKind::TemplateInstance;
        let mut twin = Twin {
            symbol: self,
            arguments: self.converted.tree.arguments(function.name?),
            causes: Vec::from_iter(is_template.then_some("template arguments")),
        };
        let types = function.parameters.iter().map(|it| twin.ty(*it, 0));
        let signature = types
            .collect::<Option<Vec<_>>>()
            .map(|it| Signature::new(name, it))?;
        let causes = Some(twin.causes.join(" and ")).filter(|it| !it.is_empty())?;
        if is_friendly {
            let symbol = signature.symbol(Dialect::FRIENDLY).ok()?;
            let message = format!(
                "this symbol has {causes} in it, so only a definition in C++ with exactly these types links to it. Friendly IR and a library in OpenCL C have `{symbol}`, which is `{signature}`"
            );
            return Some(Diagnostic::note("cpp-spelling", message, span));
        }
        // A template with the name of a built-in is the user's own.
        let symbol = overload(builtins().filter(|_| !is_template)?, &signature)?;
        let message = format!(
            "this does not link to the built-in `{name}`, because it has {causes} in it: a library built by clang for SPIR has `{symbol}`"
        );
        let warning = Diagnostic::warning("library-spelling", message, span);
        Some(warning.with_fix(format!("Change to `{symbol}`"), span, symbol))
    }
}

/// The symbol of the built-in with this `signature`, if there is one.
fn overload(catalogue: &Catalogue, signature: &Signature) -> Option<String> {
    let symbol = signature.symbol(Dialect::CLANG).ok()?;
    let mut overloads = catalogue.overloads(&signature.name);
    (overloads.any(|it| {
        it.signature
            .symbol(Dialect::CLANG)
            .is_ok_and(|it| it == symbol)
    }))
    .then_some(symbol)
}

/// Finds the types that OpenCL C has in the place of a symbol's.
struct Twin<'a> {
    symbol: &'a CppSymbol,
    arguments: &'a [NodeId],
    /// What it had to change.
    causes: Vec<&'static str>,
}

impl Twin<'_> {
    fn ty(&mut self, id: NodeId, depth: usize) -> Option<Type> {
        let tree = &self.symbol.converted.tree;
        let depth = Some(depth + 1).filter(|it| *it <= MAX_NESTING)?;
        let (ty, cause) = match &tree[id] {
            Node::OpenCl(ty) => return Some(ty.clone()),
            Node::Parameter(index) => return self.ty(*self.arguments.get(*index)?, depth),
            Node::Word(word) if word == FLOAT16 => (Type::Scalar(Scalar::Half), "`_Float16`"),
            Node::Word(word) if word.starts_with(friendly::NAMESPACE) => {
                return Some(Type::User(word.as_str().into()));
            }
            Node::Vector(length, component) => {
                return match (&tree[*length], self.ty(*component, depth)?) {
                    (Node::Word(length), Type::Scalar(it)) => {
                        Type::vector(it, length.parse().ok()?)
                    }
                    _ => None,
                };
            }
            Node::Pointer(mark, target) => {
                let (qualifiers, target) = match tree[*target] {
                    Node::Qualified(qualifiers, target) => (qualifiers, target),
                    _ => (Qualifiers::default(), *target),
                };
                // A struct of that namespace is no enum.
                if self.is_in_spv(target) {
                    return None;
                }
                let mut qualifiers = qualifiers.in_opencl()?;
                qualifiers.space.get_or_insert(crate::AddressSpace::Generic);
                let pointer = Type::pointer(qualifiers, self.ty(target, depth)?);
                match *mark {
                    "*" => return Some(pointer),
                    _ => (pointer, "references"),
                }
            }
            _ if self.is_in_spv(id) => (Type::Scalar(Scalar::Int), "the enums of `__spv`"),
            _ => return None,
        };
        if !self.causes.contains(&cause) {
            self.causes.push(cause);
        }
        Some(ty)
    }

    fn is_in_spv(&self, mut name: NodeId) -> bool {
        let (tree, whole) = (&self.symbol.converted.tree, name);
        while let Node::Scoped(scope, _) = tree[name] {
            name = scope;
        }
        name != whole && matches!(&tree[name], Node::Word(word) if word == SPV)
    }
}
