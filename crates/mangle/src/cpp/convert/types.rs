//! Types and their qualifiers.

use super::{Converter, Fault, Item, Numbering, Result, UNKNOWN_CODE, inner, number};
use crate::cpp::tree::{Function, Node, NodeId, Precedence, Qualifiers, Space};
use crate::scheme;
use crate::signature::{AddressSpace, Scalar, Type};

pub(crate) const BFLOAT: &str = "__bf16";
pub(crate) const FLOAT16: &str = "_Float16";

impl Converter<'_> {
    pub(super) fn ty(&mut self, handle: &Item<'_>) -> Result<NodeId> {
        // The library takes `St` alone for a type.
        match handle.inner().is_some_and(|it| it.tag == "Std") {
            true => Err(UNKNOWN_CODE),
            false => self.handle(handle),
        }
    }

    /// A type that is neither built in nor a back-reference.
    pub(super) fn written_type(&mut self, ty: &Item<'_>) -> Result<NodeId> {
        let node = match ty.split() {
            ("Builtin", [builtin]) => return self.builtin(builtin),
            ("ClassEnum", [class]) => return self.class(inner(class)?),
            ("TemplateParam", [parameter]) => return self.parameter(parameter),
            ("Decltype", [decltype]) => return self.decltype(decltype),
            ("Function", [function]) => return self.function_type(function),
            ("VendorExtension", [name, arguments, ty]) => {
                return self.vendor_qualified(name, arguments, ty);
            }
            ("TemplateTemplate", [template, arguments]) => {
                let template = self.handle(template)?;
                return self.template(template, arguments);
            }
            ("Complex" | "Imaginary", [real]) => {
                let pattern = format!("# {}", ty.tag.to_ascii_lowercase());
                let real = self.ty(real)?;
                return Ok(self.sequence(Precedence::Primary, &pattern, &[real]));
            }
            ("Qualified", [own, ty]) => Node::Qualified(qualifiers(own)?, self.ty(ty)?),
            ("PointerTo", [target]) => Node::Pointer("*", self.target(target)?),
            ("LvalueRef", [target]) => Node::Pointer("&", self.target(target)?),
            ("RvalueRef", [target]) => Node::Pointer("&&", self.target(target)?),
            ("PackExpansion", [pattern]) => Node::Expansion(self.ty(pattern)?),
            ("Array", [array]) => Node::Array(self.length(array)?, self.element(array)?),
            ("Vector", [vector]) => Node::Vector(self.length(vector)?, self.element(vector)?),
            ("PointerToMember", [pointer]) => match &pointer.fields[..] {
                [class, member] => Node::MemberPointer(self.ty(class)?, self.ty(member)?),
                _ => return Err(UNKNOWN_CODE),
            },
            _ => return Err(UNKNOWN_CODE),
        };
        Ok(self.tree.add(node))
    }

    fn class(&mut self, name: &Item<'_>) -> Result<NodeId> {
        let (node, _) = self.name(name)?;
        if let Node::Word(word) = &self.tree[node]
            && let ty @ (Type::Image(..) | Type::Opaque(_)) = scheme::named_type(word)
        {
            return Ok(self.tree.add(Node::OpenCl(ty)));
        }
        match self.tree[self.tree.own_name(node)] {
            Node::Operator(_) | Node::Conversion(_) | Node::Constructor(..) => Err(UNKNOWN_CODE),
            _ => Ok(node),
        }
    }

    /// What a pointer or a reference points at.
    fn target(&mut self, handle: &Item<'_>) -> Result<NodeId> {
        let target = self.ty(handle)?;
        if self.numbering != Numbering::OpenCl || self.is_dependent(target) {
            return Ok(target);
        }
        let mut element = target;
        while let Node::Array(_, inner) = self.tree[element] {
            element = inner;
        }
        let takes_slot = match self.tree[element] {
            Node::Qualified(Qualifiers { space: Some(_), .. }, _) | Node::Function(_) => {
                return Ok(target);
            }
            // The address space shares the slot of the other qualifiers.
            Node::Qualified(..) => false,
            _ => element == target || self.written_out(handle).is_some(),
        };
        let private = Qualifiers::of(Space::OpenCl(AddressSpace::Private));
        if takes_slot {
            let own = self.tree.add(Node::Qualified(private, element));
            // The slots of the arrays come after that of their element.
            let arrays = (self.slots.iter().rev())
                .take_while(|it| it.0.index() > element.index())
                .count();
            self.slots.insert(self.slots.len() - arrays, (own, 0));
        }
        Ok(self.tree.add(Node::Qualified(private, target)))
    }

    fn vendor_qualified(
        &mut self,
        name: &Item<'_>,
        arguments: &Item<'_>,
        ty: &Item<'_>,
    ) -> Result<NodeId> {
        let name = self.identifier(name)?;
        if let Some(space) = Space::of(name).filter(|_| arguments.inner().is_none()) {
            // An address space and the `const` or `volatile` after it take one slot together.
            let written = self.written_out(ty).and_then(Item::inner);
            let (others, ty) = match written.map(Item::split) {
                Some(("Qualified", [others, ty])) => (qualifiers(others)?, ty),
                _ => (Qualifiers::default(), ty),
            };
            let node = Node::Qualified(others.join(Qualifiers::of(space)), self.ty(ty)?);
            return Ok(self.tree.add(node));
        }
        let word = self.word(name);
        let qualifier = self.with_arguments(word, arguments)?;
        let ty = self.ty(ty)?;
        if let ("_Atomic", Node::OpenCl(Type::Scalar(value))) = (name, &self.tree[ty])
            && let Some(atomic) = Type::atomic(*value)
        {
            return Ok(self.tree.add(Node::OpenCl(atomic)));
        }
        Ok(self.sequence(Precedence::Primary, "# #", &[ty, qualifier]))
    }

    /// That of an array or a vector.
    fn length(&mut self, ty: &Item<'_>) -> Result<NodeId> {
        match ty.split() {
            ("DimensionNumber", [length, _]) => Ok(self.word(length.tag)),
            ("DimensionExpression", [length, _]) => self.expression(length),
            _ => Ok(self.word("")),
        }
    }

    fn element(&mut self, ty: &Item<'_>) -> Result<NodeId> {
        self.ty(ty.fields.last().ok_or(UNKNOWN_CODE)?)
    }

    fn function_type(&mut self, function: &Item<'_>) -> Result<NodeId> {
        let [own, exceptions, _, _, types, reference] = &function.fields[..] else {
            return Err(UNKNOWN_CODE);
        };
        let mut qualifiers = qualifiers(own)?.text() + reference_mark(reference);
        if let Some(exceptions) = exceptions.inner() {
            qualifiers += " noexcept";
            if let Some(condition) = exceptions.inner() {
                self.expression(condition)?;
                qualifiers += "(...)";
            }
        }
        let (result, parameters) = self.function_types(types, true)?;
        Ok(self.tree.add(Node::Function(Function {
            name: None,
            result,
            parameters,
            qualifiers,
        })))
    }

    /// The result, if the function `has_result`, and the parameters.
    pub(super) fn function_types(
        &mut self,
        types: &Item<'_>,
        has_result: bool,
    ) -> Result<(Option<NodeId>, Vec<NodeId>)> {
        let mut parameters = self.each(&inner(types)?.fields, Self::ty)?;
        let result = (has_result && !parameters.is_empty()).then(|| parameters.remove(0));
        let is_void = |id: &NodeId| self.tree[*id] == Node::OpenCl(Type::VOID);
        let is_ellipsis = |id: &NodeId| matches!(&self.tree[*id], Node::Word(it) if it == "...");
        let is_qualified =
            |id: &NodeId| matches!(self.tree[*id], Node::Qualified(..)) && !self.is_dependent(*id);
        let fault = match &parameters[..] {
            [only] if is_void(only) => return Ok((result, Vec::new())),
            [] => "the parameter list is missing; an empty one is `v`",
            all if all.iter().any(is_void) => {
                "`v` stands for an empty list, so it must be the only parameter"
            }
            [before @ .., _] if before.iter().any(is_ellipsis) => {
                "`z` stands for `...`, which must come last"
            }
            all if all.iter().any(is_qualified) => {
                "a parameter has qualifiers of its own, which no compiler writes; a back-reference may be wrong"
            }
            _ => return Ok((result, parameters)),
        };
        Err(Fault::Invalid(fault))
    }

    pub(super) fn builtin(&mut self, builtin: &Item<'_>) -> Result<NodeId> {
        let ty = inner(builtin)?;
        let pattern = match (builtin.tag, ty.tag) {
            ("Extension", _) => return Ok(self.word(self.identifier(ty)?)),
            ("Standard", tag) => return Ok(self.tree.add(standard(tag)?)),
            (_, "FloatN") => return Ok(self.word(format!("_Float{}", number(ty)?))),
            (_, "FloatNx") => return Ok(self.word(format!("_Float{}x", number(ty)?))),
            (_, "SignedBitInt" | "SignedBitIntExpression") => "_BitInt(#)",
            _ => "unsigned _BitInt(#)",
        };
        let width = match ty.tag.ends_with("Expression") {
            true => self.expression(inner(ty)?)?,
            false => self.word(inner(ty)?.tag),
        };
        Ok(self.sequence(Precedence::Primary, pattern, &[width]))
    }
}

#[rustfmt::skip]
const SCALARS: [(&str, Scalar); 16] = [
    ("Void", Scalar::Void), ("Bool", Scalar::Bool), ("Char", Scalar::Char),
    ("SignedChar", Scalar::SignedChar), ("UnsignedChar", Scalar::UChar), ("Short", Scalar::Short),
    ("UnsignedShort", Scalar::UShort), ("Int", Scalar::Int), ("UnsignedInt", Scalar::UInt),
    ("Long", Scalar::Long), ("UnsignedLong", Scalar::ULong), ("LongLong", Scalar::LongLong),
    ("UnsignedLongLong", Scalar::ULongLong), ("DecimalFloat16", Scalar::Half),
    ("Float", Scalar::Float), ("Double", Scalar::Double),
];

#[rustfmt::skip]
const OTHER_TYPES: [(&str, &str); 16] = [
    ("Wchar", "wchar_t"), ("Int128", "__int128"), ("Uint128", "unsigned __int128"),
    ("LongDouble", "long double"), ("Float128", "__float128"), ("Ellipsis", "..."),
    ("BFloat16", BFLOAT), ("Char32", "char32_t"), ("Char16", "char16_t"), ("Char8", "char8_t"),
    ("Auto", "auto"), ("Decltype", "decltype(auto)"), ("Nullptr", "std::nullptr_t"),
    ("DecimalFloat32", "decimal32"), ("DecimalFloat64", "decimal64"), ("DecimalFloat128", "decimal128"),
];

/// The built-in type that the library calls `tag`.
fn standard(tag: &str) -> Result<Node> {
    let scalar = SCALARS.iter().find(|row| row.0 == tag);
    let other = || OTHER_TYPES.iter().find(|row| row.0 == tag);
    (scalar.map(|row| Node::OpenCl(Type::Scalar(row.1))))
        .or_else(|| Some(Node::Word(other()?.1.to_owned())))
        .ok_or(UNKNOWN_CODE)
}

pub(super) fn qualifiers(item: &Item<'_>) -> Result<Qualifiers> {
    let [restrict, volatile, constant] = &item.fields[..] else {
        return Err(UNKNOWN_CODE);
    };
    Ok(Qualifiers {
        is_const: constant.tag == "true",
        is_volatile: volatile.tag == "true",
        is_restrict: restrict.tag == "true",
        space: None,
    })
}

/// The `&` or `&&` of a member function, after a space.
pub(super) fn reference_mark(item: &Item<'_>) -> &'static str {
    match item.inner().map(|it| it.tag) {
        Some("LValueRef") => " &",
        Some(_) => " &&",
        None => "",
    }
}
