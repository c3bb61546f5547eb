//! Signatures and types as OpenCL C.

use std::fmt::{self, Display, Formatter, Result};

use crate::signature::{Access, Parameters, Pointee, Qualifiers, Signature, Type};
use crate::vocabulary::builtin_type;

impl Display for Signature {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(&self.name)?;
        self.parameters.fmt(f)
    }
}

impl Display for Parameters {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let mut separator = "(";
        for ty in &self.types {
            f.write_str(separator)?;
            ty.fmt(f)?;
            separator = ", ";
        }
        f.write_str(match (self.types.is_empty(), self.variadic) {
            (true, false) => "(void)",
            (true, true) => "(...)",
            (false, false) => ")",
            (false, true) => ", ...)",
        })
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        before_name(self, f)?;
        after_name(self, f)
    }
}

impl Display for Pointee {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let text = fmt::from_fn(|f| before_star(self, f)).to_string();
        f.write_str(text.trim_end())?;
        after_star(self, f)
    }
}

/// The half of a C declaration that stands to the left of the declared name.
fn before_name(ty: &Type, f: &mut Formatter<'_>) -> Result {
    match ty {
        Type::Scalar(scalar) => f.write_str(scalar.name()),
        Type::Vector(component, count) => write!(f, "{}{count}", component.name()),
        Type::Atomic(value) => write!(f, "atomic_{}", value.name()),
        Type::Image(image, Some(access)) => write!(f, "{} {}", access.name(), image.name()),
        Type::Image(image, None) => f.write_str(image.name()),
        Type::Opaque(opaque) => f.write_str(opaque.name()),
        // Tags have a namespace of their own, so `struct float4` is not `float4`.
        Type::User(name) if builtin_type(name).is_some() => write!(f, "struct {name}"),
        Type::User(name) => f.write_str(name),
        Type::Pipe(access, qualifiers, packet) => {
            if *access != Access::ReadOnly {
                write!(f, "{} ", access.name())?;
            }
            f.write_str("pipe ")?;
            qualifier_words(*qualifiers, f)?;
            packet.fmt(f)
        }
        Type::Block(_) => f.write_str("void (^"),
        Type::Pointer(pointee) => {
            before_star(pointee, f)?;
            f.write_str(if let Pointee::Array(..) = **pointee {
                "(*"
            } else {
                "*"
            })
        }
    }
}

/// The half of a C declaration that stands to the right of the declared name.
fn after_name(ty: &Type, f: &mut Formatter<'_>) -> Result {
    match ty {
        Type::Block(parameters) => write!(f, "){parameters}"),
        Type::Pointer(pointee) => {
            if let Pointee::Array(..) = **pointee {
                f.write_str(")")?;
            }
            after_star(pointee, f)
        }
        _ => Ok(()),
    }
}

fn before_star(pointee: &Pointee, f: &mut Formatter<'_>) -> Result {
    let (qualifiers, target) = pointee.element();
    if let Type::Pointer(_) = target {
        before_name(target, f)?;
        qualifier_words(qualifiers, f)
    } else {
        qualifier_words(qualifiers, f)?;
        before_name(target, f)?;
        f.write_str(" ")
    }
}

fn after_star(mut pointee: &Pointee, f: &mut Formatter<'_>) -> Result {
    while let Pointee::Array(length, element) = pointee {
        match length {
            Some(length) => write!(f, "[{length}]")?,
            None => f.write_str("[]")?,
        }
        pointee = element;
    }
    after_name(pointee.element().1, f)
}

/// Each qualifier, followed by a space.
fn qualifier_words(qualifiers: Qualifiers, f: &mut Formatter<'_>) -> Result {
    for word in qualifiers
        .words()
        .chain(qualifiers.space.map(|space| space.name()))
    {
        f.write_str(word)?;
        f.write_str(" ")?;
    }
    Ok(())
}
