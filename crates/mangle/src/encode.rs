//! Writes the symbol for a signature.

use std::collections::HashMap;
use std::sync::Arc;

use spvlens_diagnostic::Severity;

use crate::dialect::Dialect;
use crate::scheme::{
    self, ATOMIC, BLOCK, Component, PIPE, PREFIX, SCALAR_CODES, SPACE_CODES, Scheme,
};
use crate::signature::{Parameters, Pointee, Qualifiers, Signature, Type};
use crate::support::Objection;
use crate::unmangled;

impl Signature {
    /// The name that the linker sees.
    ///
    /// ```
    /// use spvlens_mangle::{AddressSpace, Dialect, Qualifiers, Scalar, Signature, Type};
    ///
    /// let mut target = Qualifiers::of(AddressSpace::Global);
    /// target.is_const = true;
    /// let pointer = Type::pointer(target, Type::Scalar(Scalar::Float));
    /// let vload4 = Signature::new("vload4", [Type::Scalar(Scalar::Size), pointer]);
    /// assert_eq!(vload4.symbol(Dialect::CLANG).unwrap(), "_Z6vload4mPU3AS1Kf");
    /// assert_eq!(vload4.symbol(Dialect::SPIR_1_2).unwrap(), "_Z6vload4mPKU3AS1f");
    /// ```
    ///
    /// # Errors
    ///
    /// The first error among the [`objections`](Self::objections).
    pub fn symbol(&self, dialect: Dialect) -> Result<String, Objection> {
        let mut objections = self.objections(dialect).into_iter();
        match objections.find(|objection| objection.severity == Severity::Error) {
            Some(error) => Err(error),
            None => Ok(symbol(self, dialect)),
        }
    }
}

/// The symbol that the dialect's rules give, whether or not it has the types.
pub(crate) fn symbol(signature: &Signature, dialect: Dialect) -> String {
    if let Ok(Some(symbol)) = unmangled::symbol(signature, dialect) {
        return symbol;
    }
    let (name, codes) = (&signature.name, codes(&signature.parameters, dialect));
    format!("{PREFIX}{}{name}{codes}", name.len())
}

/// What follows the name in a symbol.
pub(crate) fn codes(parameters: &Parameters, dialect: Dialect) -> String {
    let mut encoder = Encoder {
        scheme: dialect.scheme,
        out: String::new(),
        slots: HashMap::new(),
        taken: 0,
        references: 0,
    };
    encoder.parameters(parameters, &|ty| dialect.resolve(ty));
    encoder.out
}

struct Encoder {
    scheme: Scheme,
    out: String,
    /// The components that a back-reference may name, with their slots.
    slots: HashMap<Component, usize>,
    /// How many slots are taken.
    taken: usize,
    /// How many back-references are written.
    references: usize,
}

impl Encoder {
    fn parameters(&mut self, parameters: &Parameters, resolve: &dyn Fn(&Type) -> Type) {
        for ty in &parameters.types {
            self.component(Component::Type(resolve(ty)));
        }
        if parameters.variadic {
            self.out.push('z');
        } else if parameters.types.is_empty() {
            self.out.push('v');
        }
    }

    fn component(&mut self, component: Component) {
        let (slots, references) = (self.scheme.slots(&component), self.references);
        if slots > 0
            && let Some(&slot) = self.slots.get(&component)
        {
            self.out += &scheme::back_reference(slot);
            self.references += 1;
            return;
        }
        match &component {
            Component::Type(ty) => self.ty(ty),
            Component::Pointee(pointee) => self.pointee(pointee),
        }
        self.taken += slots;
        if slots > 0 && (self.scheme).refers_back(&component, self.references > references) {
            self.slots.insert(component, self.taken - 1);
        }
    }

    fn ty(&mut self, ty: &Type) {
        match ty {
            Type::Scalar(scalar) => {
                let row = SCALAR_CODES.iter().find(|row| row.1 == *scalar);
                self.out.extend(row.map(|row| row.0));
            }
            Type::Vector(component, count) => {
                self.out += &format!("Dv{count}_");
                self.ty(&Type::Scalar(*component));
            }
            Type::Atomic(value) => {
                self.out += ATOMIC;
                self.ty(&Type::Scalar(*value));
            }
            Type::Image(image, access) => self.name(&scheme::image_name(*image, *access)),
            Type::Opaque(opaque) => self.name(&scheme::opaque_name(*opaque).concat()),
            Type::User(name) => self.name(name),
            Type::Pipe(..) => self.name(PIPE),
            Type::Pointer(pointee) => {
                self.out.push('P');
                self.component(Component::Pointee(Arc::clone(pointee)));
            }
            Type::Block(parameters) => {
                self.out += BLOCK;
                self.parameters(parameters, &Type::clone);
                self.out.push('E');
            }
        }
    }

    fn pointee(&mut self, pointee: &Pointee) {
        match pointee {
            Pointee::Object(qualifiers, ty) => {
                self.qualifiers(*qualifiers);
                self.component(Component::Type(ty.clone()));
            }
            Pointee::Array(length, element) => {
                self.out += &length.map_or_else(|| "A_".to_owned(), |length| format!("A{length}_"));
                self.component(Component::Pointee(Arc::clone(element)));
            }
        }
    }

    fn qualifiers(&mut self, qualifiers: Qualifiers) {
        let space = SPACE_CODES
            .iter()
            .find(|row| Some(row.1) == qualifiers.space);
        let space = space.map_or("", |row| row.0);
        let is_first = self.scheme.has_space_first();
        self.out += if is_first { space } else { "" };
        self.out.extend(scheme::qualifier_codes(qualifiers));
        self.out += if is_first { "" } else { space };
    }

    fn name(&mut self, name: &str) {
        self.out += &name.len().to_string();
        self.out += name;
    }
}
