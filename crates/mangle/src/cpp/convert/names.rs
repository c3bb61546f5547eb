//! Functions, variables, special names, and the names of types.

use super::expressions::operator;
use super::{Converter, Fault, Item, Result, UNKNOWN_CODE, inner, types};
use crate::cpp::tree::{Function, Node, NodeId, Precedence};

pub(in crate::cpp) const ANONYMOUS_NAMESPACE: &str = "(anonymous namespace)";

impl Converter<'_> {
    pub(super) fn encoding(&mut self, encoding: &Item<'_>) -> Result<NodeId> {
        // The template parameters in it are its own.
        let parameters = self.parameters;
        let node = self.nested(|this| match encoding.split() {
            ("Function", [name, types, constraint]) => this.function(name, types, constraint),
            ("Data", [name]) => Ok(this.name(name)?.0),
            ("Special", [special]) => this.special_name(special),
            _ => Err(UNKNOWN_CODE),
        });
        self.parameters = parameters;
        node
    }

    fn function(
        &mut self,
        name: &Item<'_>,
        types: &Item<'_>,
        constraint: &Item<'_>,
    ) -> Result<NodeId> {
        let (name, qualifiers) = self.name(name)?;
        let has_result = matches!(self.tree[self.tree.last(name)], Node::Template(..))
            && !matches!(
                self.tree[self.tree.own_name(name)],
                Node::Constructor(..) | Node::Conversion(_)
            );
        let (result, parameters) = self.function_types(types, has_result)?;
        self.constraint(constraint)?;
        Ok(self.tree.add(Node::Function(Function {
            name: Some(name),
            result,
            parameters,
            qualifiers,
        })))
    }

    /// A `requires` clause is not shown, but its types take their slots.
    fn constraint(&mut self, constraint: &Item<'_>) -> Result<()> {
        let clause = inner(constraint)?.inner();
        clause.map_or(Ok(()), |it| self.expression(it).map(drop))
    }

    fn special_name(&mut self, special: &Item<'_>) -> Result<NodeId> {
        let (pattern, operands) = match special.split() {
            // SYCL names a kernel after the name of a type.
            ("TypeinfoName", [ty]) => return self.ty(ty),
            ("Typeinfo", [ty]) => ("typeinfo for #", vec![self.ty(ty)?]),
            ("VirtualTable", [ty]) => ("vtable for #", vec![self.ty(ty)?]),
            ("Vtt", [ty]) => ("VTT for #", vec![self.ty(ty)?]),
            ("ConstructionVtable", [whole, _, base]) => {
                let whole = self.ty(whole)?;
                (
                    "construction vtable for #-in-#",
                    vec![self.ty(base)?, whole],
                )
            }
            ("VirtualOverrideThunk", [offset, target]) => {
                let pattern = match offset.tag {
                    "Virtual" => "virtual thunk to #",
                    _ => "non-virtual thunk to #",
                };
                (pattern, vec![self.encoding(target)?])
            }
            ("VirtualOverrideThunkCovariant", [.., target]) => {
                ("covariant return thunk to #", vec![self.encoding(target)?])
            }
            (tag, [name, ..]) => {
                let pattern = match tag {
                    "Guard" => "guard variable for #",
                    "GuardTemporary" => "reference temporary for #",
                    "TlsInit" => "thread-local initialization routine for #",
                    "TlsWrapper" => "thread-local wrapper routine for #",
                    _ => return Err(UNKNOWN_CODE),
                };
                (pattern, vec![self.name(name)?.0])
            }
            _ => return Err(UNKNOWN_CODE),
        };
        Ok(self.sequence(Precedence::Primary, pattern, &operands))
    }

    /// A name, and the qualifiers that it gives a member function.
    pub(super) fn name(&mut self, name: &Item<'_>) -> Result<(NodeId, String)> {
        let node = match name.split() {
            ("Nested", [nested]) => return self.nested_name(nested),
            ("Local", [local]) => return self.local_name(local),
            ("Unscoped", [unscoped]) => self.unscoped_name(unscoped)?,
            ("UnscopedTemplate", [template, arguments]) => {
                let template = self.handle(template)?;
                self.template(template, arguments)?
            }
            _ => return Err(UNKNOWN_CODE),
        };
        Ok((node, String::new()))
    }

    fn nested_name(&mut self, nested: &Item<'_>) -> Result<(NodeId, String)> {
        let (qualifiers, rest) = match nested.split() {
            ("Unqualified" | "Template", [qualifiers, reference, rest @ ..]) => {
                let mut qualifiers = types::qualifiers(qualifiers)?;
                if qualifiers.is_restrict && !self.source.member_spaces.is_empty() {
                    qualifiers.is_restrict = false;
                    qualifiers.space = Some(*self.member_spaces.next().ok_or(UNKNOWN_CODE)?);
                }
                (qualifiers.text() + types::reference_mark(reference), rest)
            }
            // With an explicit object parameter, the qualifiers are in that.
            (_, [rest @ .., _]) => (String::new(), rest),
            _ => return Err(UNKNOWN_CODE),
        };
        let node = match rest {
            [prefix] => self.handle(prefix)?,
            [prefix, name] => self.member(prefix.inner(), name)?,
            _ => return Err(UNKNOWN_CODE),
        };
        Ok((node, qualifiers))
    }

    fn local_name(&mut self, local: &Item<'_>) -> Result<(NodeId, String)> {
        let (function, name) = match local.split() {
            ("Relative", [function, name, _]) => (function, name.inner()),
            ("Default", [function, _, name]) => (function, Some(name)),
            _ => return Err(UNKNOWN_CODE),
        };
        let function = self.encoding(function)?;
        let (name, qualifiers) = match name {
            Some(name) => self.name(name)?,
            None => (self.word("string literal"), String::new()),
        };
        Ok((self.tree.add(Node::Scoped(function, name)), qualifiers))
    }

    pub(super) fn unscoped_name(&mut self, unscoped: &Item<'_>) -> Result<NodeId> {
        let name = self.unqualified_name(inner(unscoped)?, None)?;
        Ok(match unscoped.tag {
            "Std" => self.in_std(name),
            _ => name,
        })
    }

    pub(super) fn prefix(&mut self, prefix: &Item<'_>) -> Result<NodeId> {
        match prefix.split() {
            ("Unqualified", [name]) => self.member(None, name),
            ("Nested" | "DataMember", [scope, name]) => self.member(Some(scope), name),
            ("Template", [template, arguments]) => {
                let template = self.handle(template)?;
                self.template(template, arguments)
            }
            ("TemplateParam", [parameter]) => self.parameter(parameter),
            ("Decltype", [decltype]) => self.decltype(decltype),
            _ => Err(UNKNOWN_CODE),
        }
    }

    fn member(&mut self, scope: Option<&Item<'_>>, name: &Item<'_>) -> Result<NodeId> {
        let Some(scope) = scope else {
            return self.unqualified_name(name, None);
        };
        let scope = self.handle(scope)?;
        if matches!(
            self.tree[scope],
            Node::Pointer(..) | Node::Qualified(..) | Node::Vector(..) | Node::Array(..)
        ) {
            return Err(Fault::Invalid(
                "a back-reference that should name a namespace or a class names another kind of type",
            ));
        }
        let name = self.unqualified_name(name, Some(scope))?;
        Ok(self.tree.add(Node::Scoped(scope, name)))
    }

    pub(super) fn unqualified_name(
        &mut self,
        name: &Item<'_>,
        class: Option<NodeId>,
    ) -> Result<NodeId> {
        let first = inner(name)?;
        let mut node = match name.tag {
            "Source" | "LocalSourceName" | "DataMemberPrefix" => {
                let identifier = self.identifier(first)?;
                self.word(match identifier.starts_with("_GLOBAL__N") {
                    true => ANONYMOUS_NAMESPACE,
                    false => identifier,
                })
            }
            "Operator" => self.operator_name(first)?,
            "CtorDtor" => {
                // An inherited constructor names the class that it comes from.
                if let Some(base) = first.inner().and_then(Item::inner) {
                    self.ty(base)?;
                }
                let mark = if first.fields.is_empty() { "~" } else { "" };
                let class = self.tree.own_name(class.ok_or(UNKNOWN_CODE)?);
                self.tree.add(Node::Constructor(mark, class))
            }
            "UnnamedType" => self.word(format!("'unnamed{}'", ordinal(inner(first)?))),
            "ClosureType" => {
                let [signature, number] = &first.fields[..] else {
                    return Err(UNKNOWN_CODE);
                };
                let before = self.parameters;
                let parameters = self.each(&inner(signature)?.fields, Self::ty)?;
                self.parameters = before;
                self.tree.add(Node::Closure(ordinal(number), parameters))
            }
            _ => return Err(UNKNOWN_CODE),
        };
        let tags = name.fields.last().filter(|it| it.tag == "AbiTags");
        for tag in tags.and_then(Item::inner).map_or(&[][..], |it| &it.fields) {
            let tag = self.identifier(tag)?.to_owned();
            node = self.tree.add(Node::Tagged(node, tag));
        }
        Ok(node)
    }

    pub(super) fn operator_name(&mut self, name: &Item<'_>) -> Result<NodeId> {
        let node = match name.split() {
            ("Simple", [simple]) => Node::Operator(operator(simple)?.0),
            ("Conversion" | "Cast", [ty]) => Node::Conversion(self.ty(ty)?),
            ("Literal", [suffix]) => {
                Node::Word(format!("operator\"\" {}", self.identifier(suffix)?))
            }
            _ => return Err(UNKNOWN_CODE),
        };
        Ok(self.tree.add(node))
    }

    pub(super) fn abbreviation(&mut self, tag: &str) -> Result<NodeId> {
        let name = self.word(match tag {
            "Std" => return Ok(self.word("std")),
            "StdAllocator" => "allocator",
            "StdString1" => "basic_string",
            "StdString2" => "string",
            "StdIstream" => "istream",
            "StdOstream" => "ostream",
            "StdIostream" => "iostream",
            _ => return Err(UNKNOWN_CODE),
        });
        Ok(self.in_std(name))
    }

    fn in_std(&mut self, name: NodeId) -> NodeId {
        let std = self.word("std");
        self.tree.add(Node::Scoped(std, name))
    }

    pub(super) fn template(&mut self, name: NodeId, arguments: &Item<'_>) -> Result<NodeId> {
        let [arguments, constraint] = &arguments.fields[..] else {
            return Err(UNKNOWN_CODE);
        };
        let arguments = self.each(&arguments.fields, Self::argument)?;
        self.constraint(constraint)?;
        Ok(self.tree.add(Node::Template(name, arguments)))
    }

    /// `name`, with the template arguments in `arguments` if that is a `Some`.
    pub(super) fn with_arguments(&mut self, name: NodeId, arguments: &Item<'_>) -> Result<NodeId> {
        (arguments.inner()).map_or(Ok(name), |it| self.template(name, it))
    }

    pub(super) fn argument(&mut self, argument: &Item<'_>) -> Result<NodeId> {
        match argument.split() {
            ("Type", [ty]) => self.handle(ty),
            ("Expression", [expression]) => self.expression(expression),
            ("SimpleExpression", [primary]) => self.primary(primary),
            ("ArgPack", [arguments]) => self.nested(|this| {
                let arguments = this.each(&arguments.fields, Self::argument)?;
                Ok(this.tree.add(Node::Pack(arguments)))
            }),
            // The type of the parameter is not shown, but takes its slots.
            ("ParamDecl", [declaration, argument]) => self.nested(|this| {
                let mut declaration = declaration;
                while declaration.tag == "ParameterPack" {
                    declaration = inner(declaration)?;
                }
                this.ty(inner(declaration)?)?;
                this.argument(argument)
            }),
            _ => Err(UNKNOWN_CODE),
        }
    }
}

/// The number of a lambda or an unnamed type, of which the first has none.
fn ordinal(number: &Item<'_>) -> String {
    number.inner().map_or("", |it| it.tag).to_owned()
}
