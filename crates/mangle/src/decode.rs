//! Reads the signature out of a symbol.

use std::sync::Arc;

use spvlens_diagnostic::{Diagnostic, Span};

use crate::dialect::{ATOMIC, Component, Dialect, PIPE, SCALAR_CODES, SPACE_CODES};
use crate::encode::back_reference;
use crate::lexer::is_word_byte;
use crate::limits::{self, MAX_NESTING, MAX_PARAMETERS, MAX_SYMBOL_BYTES};
use crate::signature::{
    Access, AddressSpace, Image, Parameters, Pointee, Qualifiers, Scalar, Signature, Type,
};
use crate::symbol::PREFIX;
use crate::vocabulary::keyword;

type Result<T> = std::result::Result<T, Diagnostic>;

/// A component that a back-reference may name.
struct Slot {
    component: Component,
    /// The length of its code with every back-reference written out.
    expanded: usize,
}

/// Reads symbols. One decoder can read many, and keeps its buffers between them.
#[derive(Default)]
pub(crate) struct Decoder<'a> {
    dialect: Dialect,
    /// The text up to the symbol's end.
    text: &'a str,
    /// Where the symbol begins.
    origin: usize,
    at: usize,
    slots: Vec<Slot>,
    /// How many bytes the back-references so far stand for, and how many they take.
    referenced: usize,
    reference_bytes: usize,
    /// Where each parameter's code begins, from the start of the symbol.
    pub(crate) starts: Vec<usize>,
    /// Where the distinct pipe types are.
    pub(crate) pipes: Vec<Span>,
    /// The first thing that only the SPIR mangler writes, and what it is.
    pub(crate) spir_spelling: Option<(Span, &'static str)>,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            ..Self::default()
        }
    }

    /// Reads the symbol at `span` of `text`, which begins with `_Z`.
    pub(crate) fn signature(&mut self, text: &'a str, span: Span) -> Result<Signature> {
        (self.text, self.origin, self.at) =
            (&text[..span.end], span.start, span.start + PREFIX.len());
        (self.referenced, self.reference_bytes, self.spir_spelling) = (0, 0, None);
        self.slots.clear();
        self.starts.clear();
        self.pipes.clear();

        self.check_size(span.end, span)?;
        let name = self.name("the length of the function's name")?.to_owned();
        if self.rest().is_empty() {
            let message =
                format!("the symbol ends after the name `{name}`, with no parameter list");
            return Err(
                Diagnostic::error("missing-parameters", message, span).with_fix(
                    "Add `v`, for a function without parameters",
                    self.since(self.at),
                    "v",
                ),
            );
        }
        let parameters = self.parameters();
        match self.spir_spelling {
            Some((span, what)) if self.reference_bytes > 0 => {
                let message = format!(
                    "{what} is the spelling of the SPIR mangler, whose back-references are not \
                     numbered as {}'s are",
                    self.dialect.name()
                );
                Err(Diagnostic::error("other-dialect", message, span))
            }
            _ => Ok(Signature {
                name,
                parameters: parameters?,
            }),
        }
    }

    fn parameters(&mut self) -> Result<Parameters> {
        let mut parameters = Parameters::default();
        while !self.rest().is_empty() {
            let start = self.at;
            self.starts.push(start - self.origin);
            if self.eat("z") {
                parameters.variadic = true;
                if !self.rest().is_empty() {
                    return Err(self.malformed(start, "`z` stands for `...`, which must come last"));
                }
                break;
            }
            let ty = self.ty(0)?;
            if ty == Type::VOID {
                if self.starts.len() > 1 || !self.rest().is_empty() {
                    let message = "`v` stands for an empty list, so it must be the only parameter";
                    return Err(self.malformed(start, message));
                }
            } else if parameters.types.len() == MAX_PARAMETERS {
                return Err(limits::too_many_parameters(self.since(start)));
            } else {
                parameters.types.push(ty);
            }
        }
        Ok(parameters)
    }

    fn ty(&mut self, depth: usize) -> Result<Type> {
        let (start, expanded) = (self.at, self.expanded());
        let ty = match self.rest() {
            [b'S', ..] => {
                return match self.reference(depth)? {
                    Component::Type(ty) => Ok(ty),
                    Component::Pointee(pointee) => Err(self.not_a_type(start, pointee)),
                };
            }
            [b'P', ..] => {
                self.at += 1;
                Type::Pointer(self.pointee(depth + 1)?)
            }
            [b'D', b'v', ..] => self.vector()?,
            [b'1'..=b'9', ..] => self.named_type()?,
            _ if self.eat(ATOMIC) => Type::atomic(self.scalar("the type of an atomic's value")?)
                .ok_or_else(|| self.no_such_type(start, "atomic"))?,
            _ => Type::Scalar(self.scalar("a type")?),
        };
        self.offer(Component::Type(ty.clone()), expanded);
        Ok(ty)
    }

    fn pointee(&mut self, depth: usize) -> Result<Arc<Pointee>> {
        let (start, expanded) = (self.at, self.expanded());
        if depth > MAX_NESTING {
            return Err(limits::too_deep(self.since(start - 1)));
        }
        let pointee = if self.eat("A") {
            let sized = !self.rest().starts_with(b"_");
            let length = sized
                .then(|| self.number("an array's length"))
                .transpose()?;
            self.expect_underscore()?;
            let element = self.pointee(depth + 1)?;
            if matches!(
                &*element,
                Pointee::Array(None, _) | Pointee::Object(_, Type::Scalar(Scalar::Void))
            ) {
                return Err(self.malformed(start, "the elements of this array have no size"));
            }
            Pointee::Array(length, element)
        } else {
            let referenced = self.rest().starts_with(b"S");
            let qualifiers = self.qualifiers();
            let ty = match referenced.then(|| self.reference(depth)).transpose()? {
                Some(Component::Pointee(pointee)) => return Ok(pointee),
                Some(Component::Type(ty)) => ty,
                None => self.ty(depth)?,
            };
            if let Some(fault) = ty.fault_as_pointee(qualifiers) {
                return Err(self.malformed(start, fault));
            }
            Pointee::Object(qualifiers, ty)
        };
        let pointee = Arc::new(pointee);
        self.offer(Component::Pointee(Arc::clone(&pointee)), expanded);
        Ok(pointee)
    }

    fn qualifiers(&mut self) -> Qualifiers {
        let start = self.at;
        let mut space = self.space();
        let (is_restrict, is_volatile, is_const) = (self.eat("r"), self.eat("V"), self.eat("K"));
        if space.is_none() {
            space = self.space();
            if space.is_some() {
                self.note_spir(start, "a qualifier before the address space");
            }
        }
        let space = space.or(Some(AddressSpace::Private));
        Qualifiers {
            space,
            is_const,
            is_volatile,
            is_restrict,
        }
    }

    fn space(&mut self) -> Option<AddressSpace> {
        SPACE_CODES
            .iter()
            .find(|(code, _)| self.eat(code))
            .map(|&(_, space)| space)
    }

    fn scalar(&mut self, expected: &str) -> Result<Scalar> {
        let row = SCALAR_CODES.iter().find(|(code, _)| self.eat(code));
        row.map(|&(_, scalar)| scalar)
            .ok_or_else(|| self.unexpected(expected))
    }

    fn vector(&mut self) -> Result<Type> {
        let start = self.at;
        self.at += "Dv".len();
        let count = self.number("a vector's length")?;
        self.expect_underscore()?;
        Type::vector(self.scalar("the type of a vector's components")?, count)
            .ok_or_else(|| self.no_such_type(start, "vector"))
    }

    fn named_type(&mut self) -> Result<Type> {
        let start = self.at;
        let name = self.name("the length of a name")?;
        if name == PIPE {
            // A symbol records only which of its pipes are of one type. Made-up packet types keep
            // that much, so the signature gives the same symbol again.
            self.pipes.push(self.since(start));
            let packet = match self.pipes.len() {
                1 => "T".into(),
                count => format!("T{count}").into(),
            };
            let packet = Arc::new(Type::User(packet));
            return Ok(Type::Pipe(Access::ReadOnly, Qualifiers::default(), packet));
        }
        let ty = self.dialect.named_type(name);
        if let (Type::User(_), Some(stem)) = (&ty, name.strip_prefix("ocl_"))
            && Image::ALL
                .iter()
                .any(|image| image.name().replace('_', "").strip_suffix('t') == Some(stem))
        {
            self.note_spir(start, "an image without its access");
        }
        Ok(ty)
    }

    /// A length, and an identifier of that length.
    fn name(&mut self, expected: &str) -> Result<&'a str> {
        let start = self.at;
        let length = self.number(expected)?;
        let left = self.rest().len();
        let Some(bytes) = usize::try_from(length)
            .ok()
            .and_then(|n| self.rest().get(..n))
        else {
            let message = format!(
                "the symbol is cut short: a name of length {length} is announced, and what is \
                 left has length {left}"
            );
            return Err(Diagnostic::error(
                "truncated-symbol",
                message,
                Span::new(start, self.text.len()),
            ));
        };
        if let Some(stray) = bytes.iter().position(|&byte| !is_word_byte(byte)) {
            self.at += stray;
            return Err(self.unexpected("a letter, a digit or `_` in a name"));
        }
        let name = &self.text[self.at..self.at + bytes.len()];
        self.at += name.len();
        if name.is_empty() {
            return Err(self.malformed(start, "a name cannot have length 0"));
        }
        if keyword(name).is_some() {
            return Err(self.malformed(
                start,
                format!("`{name}` is a keyword of OpenCL C, not a name"),
            ));
        }
        Ok(name)
    }

    fn number(&mut self, expected: &str) -> Result<u64> {
        let start = self.at;
        let digits = self.take_while(u8::is_ascii_digit);
        if digits.is_empty() {
            return Err(self.unexpected(expected));
        }
        if digits.len() > 1 && digits.starts_with('0') {
            return Err(self.malformed(start, "a number in a symbol cannot begin with 0"));
        }
        digits
            .parse()
            .map_err(|_| self.malformed(start, "this number is too large"))
    }

    /// A back-reference that stands `depth` levels into a parameter.
    fn reference(&mut self, depth: usize) -> Result<Component> {
        let start = self.at;
        if self.rest().get(1).is_some_and(u8::is_ascii_lowercase) {
            return Err(self.unexpected("a type"));
        }
        self.at += 1;
        let digits = self.take_while(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
        self.expect_underscore()?;
        self.reference_bytes += self.at - start;
        let index = match digits {
            "" => Some(0),
            _ => usize::from_str_radix(digits, 36)
                .ok()
                .and_then(|number| number.checked_add(1)),
        };
        let Some(slot) = index.and_then(|index| self.slots.get(index)) else {
            let message = match self.slots.len().checked_sub(1).map(back_reference) {
                Some(last) => {
                    format!("this refers to no earlier type: the last so far is `{last}`")
                }
                None => {
                    "this refers to an earlier type, but none so far can be referred to".to_owned()
                }
            };
            return Err(Diagnostic::error(
                "bad-back-reference",
                message,
                self.since(start),
            ));
        };
        self.referenced += slot.expanded;
        self.check_size(self.at, self.since(start))?;
        let nested = match &slot.component {
            Component::Type(ty) => nesting(ty),
            Component::Pointee(pointee) => pointee_nesting(pointee),
        };
        if depth + nested > MAX_NESTING {
            return Err(limits::too_deep(self.since(start)));
        }
        Ok(slot.component.clone())
    }

    /// Gives a slot to the component that began at the expanded offset `start`, if it takes one.
    fn offer(&mut self, component: Component, start: usize) {
        if self.dialect.takes_slot(&component) {
            self.slots.push(Slot {
                component,
                expanded: self.expanded() - start,
            });
        }
    }

    /// The offset that the decoder would have reached with every back-reference written out.
    fn expanded(&self) -> usize {
        self.at + self.referenced - self.reference_bytes
    }

    /// Refuses a symbol that is too long when written out as far as `end`.
    fn check_size(&self, end: usize, blame: Span) -> Result<()> {
        if end - self.origin + self.referenced - self.reference_bytes <= MAX_SYMBOL_BYTES {
            return Ok(());
        }
        let message = format!(
            "with any back-references written out, the symbol is longer than {MAX_SYMBOL_BYTES} bytes"
        );
        Err(Diagnostic::error("size-limit", message, blame))
    }

    fn note_spir(&mut self, start: usize, what: &'static str) {
        self.spir_spelling = self.spir_spelling.or(Some((self.since(start), what)));
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn since(&self, start: usize) -> Span {
        Span::new(start, self.at)
    }

    fn eat(&mut self, code: &str) -> bool {
        let rest = self.rest();
        let found = rest.first() == code.as_bytes().first() && rest.starts_with(code.as_bytes());
        if found {
            self.at += code.len();
        }
        found
    }

    fn take_while(&mut self, wanted: fn(&u8) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().iter().take_while(|byte| wanted(byte)).count();
        &self.text[start..self.at]
    }

    fn expect_underscore(&mut self) -> Result<()> {
        if self.eat("_") {
            Ok(())
        } else {
            Err(self.unexpected("`_`"))
        }
    }

    fn malformed(&self, start: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error("malformed-symbol", message, self.since(start))
    }

    fn no_such_type(&self, start: usize, kind: &str) -> Diagnostic {
        let code = &self.text[start..self.at];
        self.malformed(
            start,
            format!("`{code}` is not one of OpenCL C's {kind} types"),
        )
    }

    fn not_a_type(&self, start: usize, pointee: Arc<Pointee>) -> Diagnostic {
        let message = format!(
            "`{}` refers to what `{}` points at, which cannot stand here; C++ and the SPIR mangler \
             number back-references differently from {}'s OpenCL C",
            &self.text[start..self.at],
            Type::Pointer(pointee),
            self.dialect.name()
        );
        Diagnostic::error("bad-back-reference", message, self.since(start))
    }

    /// Explains why what comes next is not what was `expected`.
    fn unexpected(&self, expected: &str) -> Diagnostic {
        let rest = &self.text[self.at..];
        let span = |length| Span::new(self.at, self.at + length);
        let begun = |code: &str| code.len() > rest.len() && code.starts_with(rest);
        let found = rest
            .chars()
            .next()
            .filter(|_| !["U3AS1", ATOMIC, "Dv"].into_iter().any(begun));
        let Some(found) = found else {
            let start = self.origin + self.starts.last().copied().unwrap_or(0);
            let message = match self.starts.len() {
                0 => format!("the symbol is cut short: expected {expected}"),
                n => format!("the symbol is cut short in parameter {n}: expected {expected}"),
            };
            return Diagnostic::error(
                "truncated-symbol",
                message,
                Span::new(start, self.text.len()),
            );
        };
        if let Some((code, what)) = FOREIGN.iter().find(|(code, _)| rest.starts_with(code)) {
            return Diagnostic::error(
                "other-dialect",
                format!("`{code}` {what}"),
                span(code.len()),
            );
        }
        let message = format!("expected {expected}, found `{}`", found.escape_debug());
        Diagnostic::error("malformed-symbol", message, span(found.len_utf8()))
    }
}

/// Codes that other compilers and languages write.
const FOREIGN: [(&str, &str); 11] = [
    (
        "U3AS0",
        "is SYCL's private address space, for which OpenCL C writes nothing",
    ),
    (
        "U3AS5",
        "is SYCL's device address space, which OpenCL C does not have",
    ),
    (
        "U3AS6",
        "is SYCL's host address space, which OpenCL C does not have",
    ),
    (
        "U13block_pointer",
        "is the SPIR mangler's spelling of a block; clang has none",
    ),
    (
        "N",
        "begins a C++ name in a namespace or a class, which OpenCL C does not have",
    ),
    (
        "St",
        "is the C++ namespace `std`, which OpenCL C does not have",
    ),
    (
        "I",
        "begins C++ template arguments, which OpenCL C does not have",
    ),
    ("R", "is a C++ reference, which OpenCL C does not have"),
    ("O", "is a C++ reference, which OpenCL C does not have"),
    (
        "F",
        "begins a function type, which OpenCL C cannot point at",
    ),
    ("DF16_", "is `_Float16`; OpenCL C's `half` is `Dh`"),
];

/// How many pointers and array dimensions `ty` has.
fn nesting(ty: &Type) -> usize {
    match ty {
        Type::Pointer(pointee) => 1 + pointee_nesting(pointee),
        _ => 0,
    }
}

fn pointee_nesting(pointee: &Pointee) -> usize {
    match pointee {
        Pointee::Object(_, ty) => nesting(ty),
        Pointee::Array(_, element) => 1 + pointee_nesting(element),
    }
}
