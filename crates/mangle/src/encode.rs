//! Writes the symbol for a signature.

use std::collections::HashMap;
use std::sync::Arc;

use crate::dialect::{ATOMIC, Component, Dialect, PIPE, SCALAR_CODES, SPACE_CODES};
use crate::signature::{Parameters, Pointee, Qualifiers, Signature, Type};
use crate::symbol::PREFIX;
use crate::unmangled;

pub(crate) struct Encoded {
    pub(crate) symbol: String,
    /// Where each parameter's code begins. Empty if the symbol is not mangled.
    pub(crate) starts: Vec<usize>,
}

/// Why a dialect has no symbol for a signature.
pub(crate) struct Refusal {
    pub(crate) code: &'static str,
    pub(crate) message: String,
    /// The index of the parameter at fault, if one is.
    pub(crate) parameter: Option<usize>,
}

pub(crate) fn symbol(signature: &Signature, dialect: Dialect) -> Result<Encoded, Refusal> {
    let mut starts = Vec::new();
    if let Some(symbol) = unmangled::symbol(signature)? {
        return Ok(Encoded { symbol, starts });
    }
    let mut encoder = Encoder {
        dialect,
        out: PREFIX.to_owned(),
        slots: HashMap::new(),
        taken: 0,
    };
    encoder.name(&[&signature.name]);
    let Parameters { types, variadic } = &signature.parameters;
    for (index, ty) in types.iter().enumerate() {
        starts.push(encoder.out.len());
        encoder
            .component(Component::Type(dialect.resolve(ty)))
            .map_err(|Unsupported| Refusal {
                code: "unsupported-type",
                message: format!("{} does not allow `{ty}` as a parameter", dialect.name()),
                parameter: Some(index),
            })?;
    }
    if *variadic || types.is_empty() {
        starts.push(encoder.out.len());
        encoder.out.push(if *variadic { 'z' } else { 'v' });
    }
    Ok(Encoded {
        symbol: encoder.out,
        starts,
    })
}

/// The back-reference to a slot: `S_`, then `S0_` and so on in base 36.
pub(crate) fn back_reference(slot: usize) -> String {
    let mut code = String::from("S_");
    let mut rest = slot.checked_sub(1);
    while let Some(number) = rest {
        code.insert(
            1,
            char::from(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 36]),
        );
        rest = Some(number / 36).filter(|&higher| higher > 0);
    }
    code
}

/// The dialect has no spelling for a type.
struct Unsupported;

struct Encoder {
    dialect: Dialect,
    out: String,
    /// The components that a back-reference may name, with their slots.
    slots: HashMap<Component, usize>,
    /// How many slots are taken.
    taken: usize,
}

impl Encoder {
    fn component(&mut self, component: Component) -> Result<(), Unsupported> {
        if let Some(&slot) = self.slots.get(&component) {
            self.out += &back_reference(slot);
            return Ok(());
        }
        match &component {
            Component::Type(ty) => self.ty(ty)?,
            Component::Pointee(pointee) => self.pointee(pointee)?,
        }
        if self.dialect.takes_slot(&component) {
            self.slots.insert(component, self.taken);
            self.taken += 1;
        }
        Ok(())
    }

    fn ty(&mut self, ty: &Type) -> Result<(), Unsupported> {
        match ty {
            Type::Scalar(scalar) => {
                let row = SCALAR_CODES
                    .iter()
                    .find(|(_, candidate)| candidate == scalar);
                self.out += row.ok_or(Unsupported)?.0;
            }
            Type::Vector(component, count) => {
                self.out += &format!("Dv{count}_");
                self.ty(&Type::Scalar(*component))?;
            }
            Type::Atomic(value) => {
                self.out += ATOMIC;
                self.ty(&Type::Scalar(*value))?;
            }
            Type::Image(image, access) => self.name(&self.dialect.image_name(*image, *access)),
            Type::Opaque(opaque) => self.name(&self.dialect.opaque_name(*opaque)),
            Type::User(name) => self.name(&[name]),
            Type::Pipe(..) => self.name(&[PIPE]),
            Type::Pointer(pointee) => {
                self.out.push('P');
                self.component(Component::Pointee(Arc::clone(pointee)))?;
            }
            Type::Block(_) => return Err(Unsupported),
        }
        Ok(())
    }

    fn pointee(&mut self, pointee: &Pointee) -> Result<(), Unsupported> {
        match pointee {
            Pointee::Object(qualifiers, ty) => {
                self.qualifiers(*qualifiers);
                self.component(Component::Type(ty.clone()))
            }
            Pointee::Array(length, element) => {
                self.out += &length.map_or_else(|| "A_".to_owned(), |length| format!("A{length}_"));
                self.component(Component::Pointee(Arc::clone(element)))
            }
        }
    }

    fn qualifiers(&mut self, qualifiers: Qualifiers) {
        let space = SPACE_CODES
            .iter()
            .find(|(_, space)| Some(*space) == qualifiers.space);
        let codes = [
            space.map(|(code, _)| *code),
            qualifiers.is_restrict.then_some("r"),
            qualifiers.is_volatile.then_some("V"),
            qualifiers.is_const.then_some("K"),
        ];
        self.out.extend(codes.into_iter().flatten());
    }

    fn name(&mut self, pieces: &[&str]) {
        let name = pieces.concat();
        self.out += &name.len().to_string();
        self.out += &name;
    }
}
