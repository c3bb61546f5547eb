//! Reads the signature out of a symbol, by the rules of one scheme.

mod cursor;
mod parts;

use std::sync::Arc;

use spvlens_diagnostic::{Diagnostic, Span};

use self::cursor::Cursor;
use crate::anatomy::{Anatomy, PartKind};
use crate::dialect::spir_pipe;
use crate::limits::{self, MAX_NESTING, MAX_PARAMETERS, MAX_SYMBOL_BYTES};
use crate::scheme::{
    self, ATOMIC, BLOCK, Component, PREFIX, SCALAR_CODES, SPACE_CODES, SYCL_PRIVATE, Scheme,
};
use crate::signature::{
    Access, AddressSpace, Opaque, Parameters, Pointee, Qualifiers, Scalar, Signature, Type,
};
use crate::support::no_pointers_to;

type Result<T> = std::result::Result<T, Diagnostic>;

/// What a symbol says in one scheme.
pub(crate) struct Decoded {
    pub(crate) signature: Signature,
    pub(crate) has_references: bool,
    /// The first code that no dialect writes, and whose it is. Only [`Scheme::Loose`] takes one.
    pub(crate) foreign: Option<(Span, &'static str)>,
}

/// Reads the symbol at `span` of `text`, which begins with `_Z`.
pub(crate) fn decode(text: &str, span: Span, scheme: Scheme) -> Result<Decoded> {
    let mut decoder = Decoder::new(text, span, scheme);
    Ok(Decoded {
        signature: decoder.signature()?,
        has_references: decoder.reference_bytes > 0,
        foreign: decoder.foreign,
    })
}

/// Cuts up as much of `symbol` as can be read.
pub(crate) fn anatomy(symbol: &str, scheme: Scheme) -> Anatomy {
    let mut decoder = Decoder::new(symbol, Span::new(0, symbol.len()), scheme);
    decoder.anatomy = Some(Anatomy {
        symbol: symbol.to_owned(),
        ..Anatomy::default()
    });
    if !symbol.starts_with(PREFIX) {
        decoder.record_name(0, symbol);
    } else if decoder.signature().is_err() {
        decoder.record_rest();
    }
    decoder.anatomy.unwrap_or_default()
}

/// Address spaces as they are written outside the dialects.
#[rustfmt::skip]
const FOREIGN_SPACES: [(&str, AddressSpace, &str); 6] = [
    (SYCL_PRIVATE, AddressSpace::Private, "is private in SYCL, where a pointer with no address space is generic; OpenCL C writes nothing for private and `U3AS4` for generic"),
    ("U8CLglobal", AddressSpace::Global, NOT_SPIR),
    ("U10CLconstant", AddressSpace::Constant, NOT_SPIR),
    ("U7CLlocal", AddressSpace::Local, NOT_SPIR),
    ("U9CLprivate", AddressSpace::Private, NOT_SPIR),
    ("U9CLgeneric", AddressSpace::Generic, NOT_SPIR),
];

const NOT_SPIR: &str = "is how clang names an address space for a target such as x86, not for SPIR";

struct Slot {
    /// `None` for the function type inside a block, which nothing can be.
    component: Option<Component>,
    /// The length of its code with every back-reference written out.
    expanded: usize,
}

/// Where a component begins.
#[derive(Clone, Copy)]
struct Start {
    at: usize,
    /// Likewise, with every back-reference before it written out.
    expanded: usize,
}

struct Decoder<'a> {
    scheme: Scheme,
    cursor: Cursor<'a>,
    /// Where a pointer points if no address space is written.
    unmarked: AddressSpace,
    slots: Vec<Slot>,
    /// How many bytes the back-references so far stand for, and how many they take.
    referenced: usize,
    reference_bytes: usize,
    /// How many pipe types have been written out.
    pipes: usize,
    foreign: Option<(Span, &'static str)>,
    /// Filled in only when it is asked for.
    anatomy: Option<Anatomy>,
}

impl<'a> Decoder<'a> {
    fn new(text: &'a str, span: Span, scheme: Scheme) -> Self {
        let is_sycl = scheme == Scheme::Loose && text[span.range()].contains(SYCL_PRIVATE);
        Self {
            scheme,
            cursor: Cursor::new(text, span),
            unmarked: match is_sycl {
                true => AddressSpace::Generic,
                false => AddressSpace::Private,
            },
            slots: Vec::new(),
            referenced: 0,
            reference_bytes: 0,
            pipes: 0,
            foreign: None,
            anatomy: None,
        }
    }

    fn signature(&mut self) -> Result<Signature> {
        let whole = self.cursor.whole();
        self.check_size(whole.end, whole)?;
        self.cursor.eat(PREFIX);
        if self.scheme == Scheme::Loose && self.cursor.eat("L") {
            let what = "marks a static function, to which no other file can link";
            self.foreign = Some((self.cursor.since(self.cursor.at - 1), what));
        }
        self.record(PartKind::Prefix, whole.start, || "mangled".to_owned());
        let start = self.cursor.at;
        let name = self.cursor.name("the length of the function's name")?;
        self.record_name(start, name);
        if self.cursor.rest().is_empty() {
            let message =
                format!("the symbol ends after the name `{name}`, with no parameter list");
            return Err(
                Diagnostic::error("missing-parameters", message, whole).with_fix(
                    "Add `v`, for a function without parameters",
                    self.cursor.since(self.cursor.at),
                    "v",
                ),
            );
        }
        Ok(Signature {
            name: name.to_owned(),
            parameters: self.parameters(0)?,
        })
    }

    /// The function's parameters at depth 0, and otherwise a block's, up to their `E`.
    fn parameters(&mut self, depth: usize) -> Result<Parameters> {
        let mut parameters = Parameters::default();
        let is_over = |cursor: &Cursor<'_>| {
            (cursor.rest().first()).is_none_or(|&next| depth > 0 && next == b'E')
        };
        loop {
            let start = self.cursor.at;
            if depth == 0 {
                self.cursor.begin_parameter();
            }
            if self.cursor.eat("z") {
                parameters.variadic = true;
                if !is_over(&self.cursor) {
                    let message = "`z` stands for `...`, which must come last";
                    return Err(self.cursor.malformed(start, message));
                }
                self.record(PartKind::Type, start, || "`...`".to_owned());
                return Ok(parameters);
            }
            let ty = self.ty(depth)?;
            if ty == Type::VOID {
                if !parameters.types.is_empty() || !is_over(&self.cursor) {
                    let message = "`v` stands for an empty list, so it must be the only parameter";
                    return Err(self.cursor.malformed(start, message));
                }
            } else if parameters.types.len() == MAX_PARAMETERS {
                return Err(limits::too_many_parameters(self.cursor.since(start)));
            } else if self.scheme == Scheme::Spir && ty == spir_pipe() {
                parameters.types.push(placeholder_pipe(1));
            } else {
                parameters.types.push(ty);
            }
            if is_over(&self.cursor) {
                return Ok(parameters);
            }
        }
    }

    fn ty(&mut self, depth: usize) -> Result<Type> {
        let start = self.start();
        let ty = match self.cursor.rest() {
            [b'S', ..] => {
                return match self.reference(depth)? {
                    Component::Type(ty) => Ok(ty),
                    Component::Pointee(pointee) => Err(self.not_a_type(start.at, &pointee)),
                };
            }
            [b'P', ..] => {
                self.cursor.at += 1;
                self.record(PartKind::Derivation, start.at, || "pointer".to_owned());
                Type::Pointer(self.pointee(depth + 1)?)
            }
            _ if self.cursor.eat(BLOCK) => self.block(start.at, depth + 1)?,
            _ => {
                let ty = self.leaf()?;
                self.record_leaf(start.at, &ty);
                ty
            }
        };
        if !matches!(ty, Type::Scalar(_)) {
            self.offer(Component::Type(ty.clone()), start);
        }
        Ok(ty)
    }

    /// A type with no other inside it.
    fn leaf(&mut self) -> Result<Type> {
        let start = self.cursor.at;
        let (kind, ty) = if let [b'1'..=b'9', ..] = self.cursor.rest() {
            return self.named_type();
        } else if self.cursor.eat("Dv") {
            let count = self.cursor.number("a vector's length")?;
            self.cursor.expect("_")?;
            let component = self.scalar("the type of a vector's components")?;
            ("vector", Type::vector(component, count))
        } else if self.cursor.eat(ATOMIC) {
            let value = self.scalar("the type of an atomic's value")?;
            ("atomic", Type::atomic(value))
        } else {
            return self.scalar("a type").map(Type::Scalar);
        };
        ty.ok_or_else(|| {
            let code = self.cursor.text_since(start);
            let message = format!("`{code}` is not one of OpenCL C's {kind} types");
            self.cursor.malformed(start, message)
        })
    }

    fn scalar(&mut self, expected: &str) -> Result<Scalar> {
        let row = SCALAR_CODES.iter().find(|row| self.cursor.eat(row.0));
        row.map(|row| row.1)
            .ok_or_else(|| self.cursor.unexpected(expected))
    }

    fn named_type(&mut self) -> Result<Type> {
        let start = self.cursor.at;
        let ty = scheme::named_type(self.cursor.name("the length of a name")?);
        match (self.scheme, ty) {
            (Scheme::Clang | Scheme::Friendly, Type::Image(_, None)) => {
                Err(self.other_dialect(start, "an image without its access", "the SPIR mangler"))
            }
            (Scheme::Spir, Type::Image(_, Some(_))) => {
                Err(self.other_dialect(start, "an image with its access", "clang"))
            }
            (scheme, Type::Opaque(Opaque::Pipe)) if scheme != Scheme::Spir => {
                self.pipes += 1;
                Ok(placeholder_pipe(self.pipes))
            }
            (_, ty) => Ok(ty),
        }
    }

    /// What follows a block's opening code, which began at `start`.
    fn block(&mut self, start: usize, depth: usize) -> Result<Type> {
        if self.scheme == Scheme::Clang {
            return Err(self.other_dialect(start, "a block as a parameter", "the SPIR mangler"));
        }
        if depth > MAX_NESTING {
            return Err(limits::too_deep(self.cursor.since(start)));
        }
        self.record(PartKind::Derivation, start, || "block taking".to_owned());
        let parameters = self.parameters(depth)?;
        self.cursor.expect("E")?;
        self.record(PartKind::Derivation, self.cursor.at - 1, || {
            "end".to_owned()
        });
        Ok(Type::Block(Arc::new(parameters)))
    }

    fn pointee(&mut self, depth: usize) -> Result<Arc<Pointee>> {
        let start = self.start();
        if depth > MAX_NESTING {
            return Err(limits::too_deep(self.cursor.since(start.at - 1)));
        }
        let mut is_bare = false;
        let pointee = if self.cursor.eat("A") {
            self.array(start.at, depth)?
        } else {
            let is_referenced = self.cursor.rest().starts_with(b"S");
            let qualifiers = self.qualifiers()?;
            is_bare = self.cursor.at == start.at;
            let ty = match is_referenced.then(|| self.reference(depth)).transpose()? {
                Some(Component::Pointee(pointee)) => return Ok(pointee),
                Some(Component::Type(ty)) => ty,
                None => self.ty(depth)?,
            };
            match ty {
                Type::Pipe(..) if self.scheme == Scheme::Clang => {
                    return Err(self.other_dialect(
                        start.at,
                        "a pointer to a pipe",
                        "the SPIR mangler",
                    ));
                }
                _ if !ty.can_be_target() => {
                    return Err(self.cursor.malformed(start.at, no_pointers_to(&ty)));
                }
                _ => Pointee::Object(qualifiers, ty),
            }
        };
        let pointee = Arc::new(pointee);
        // C++ gives a slot to whatever qualifiers are written, and here those may include private.
        if !(is_bare && self.scheme == Scheme::Loose) {
            self.offer(Component::Pointee(Arc::clone(&pointee)), start);
        }
        Ok(pointee)
    }

    /// What follows the `A` at `start`.
    fn array(&mut self, start: usize, depth: usize) -> Result<Pointee> {
        let is_sized = !self.cursor.rest().starts_with(b"_");
        let length = is_sized
            .then(|| self.cursor.number("an array's length"))
            .transpose()?;
        self.cursor.expect("_")?;
        self.record(PartKind::Derivation, start, || {
            length.map_or_else(|| "array".to_owned(), |length| format!("array of {length}"))
        });
        let element = self.pointee(depth + 1)?;
        if matches!(
            &*element,
            Pointee::Array(None, _) | Pointee::Object(_, Type::Scalar(Scalar::Void))
        ) {
            let message = "the elements of this array have no size";
            return Err(self.cursor.malformed(start, message));
        }
        Ok(Pointee::Array(length, element))
    }

    fn qualifiers(&mut self) -> Result<Qualifiers> {
        let start = self.cursor.at;
        let leading = self.space();
        let is_restrict = self.letter("r", "`restrict`");
        let is_volatile = self.letter("V", "`volatile`");
        let is_const = self.letter("K", "`const`");
        let space = leading.or_else(|| self.space());
        if (is_restrict || is_volatile || is_const)
            && space.is_some()
            && self.scheme != Scheme::Loose
            && leading.is_some() != self.scheme.has_space_first()
        {
            return Err(match leading {
                Some(_) => {
                    self.other_dialect(start, "a qualifier after the address space", "clang")
                }
                None => self.other_dialect(
                    start,
                    "a qualifier before the address space",
                    "the SPIR mangler",
                ),
            });
        }
        Ok(Qualifiers {
            space: space.or(Some(self.unmarked)),
            is_const,
            is_volatile,
            is_restrict,
        })
    }

    fn letter(&mut self, code: &str, meaning: &str) -> bool {
        let is_there = self.cursor.eat(code);
        if is_there {
            self.record(PartKind::Qualifier, self.cursor.at - 1, || {
                meaning.to_owned()
            });
        }
        is_there
    }

    fn space(&mut self) -> Option<AddressSpace> {
        let start = self.cursor.at;
        let mut space = SPACE_CODES
            .iter()
            .find(|row| self.cursor.eat(row.0))
            .map(|row| row.1);
        if space.is_none() && self.scheme == Scheme::Loose {
            let &(_, foreign, whose) = FOREIGN_SPACES.iter().find(|row| self.cursor.eat(row.0))?;
            self.foreign
                .get_or_insert((self.cursor.since(start), whose));
            space = Some(foreign);
        }
        let space = space?;
        self.record(PartKind::Qualifier, start, || format!("`{}`", space.name()));
        Some(space)
    }

    /// A back-reference that stands `depth` levels into a parameter.
    fn reference(&mut self, depth: usize) -> Result<Component> {
        let start = self.cursor.at;
        let index = self.cursor.slot_number()?;
        let span = self.cursor.since(start);
        self.reference_bytes += span.end - span.start;
        let bad = |message: String| Diagnostic::error("bad-back-reference", message, span);
        let Some(slot) = self.slots.get(index) else {
            return Err(bad(
                match self.slots.len().checked_sub(1).map(scheme::back_reference) {
                    Some(last) => {
                        format!(
                            "this back-reference is out of range: the highest valid back-reference here is `{last}`"
                        )
                    }
                    None => "this is a back-reference, but there is no earlier type to refer to"
                        .to_owned(),
                },
            ));
        };
        let Some(component) = slot.component.clone() else {
            return Err(bad(
                "this refers to the function type inside a block".to_owned()
            ));
        };
        self.referenced += slot.expanded;
        self.check_size(span.end, span)?;
        let is_too_deep = match &component {
            Component::Type(ty) => ty.is_deeper_than(MAX_NESTING - depth),
            Component::Pointee(pointee) => pointee.is_deeper_than(MAX_NESTING - depth),
        };
        if is_too_deep {
            return Err(limits::too_deep(span));
        }
        self.record_reference(start, index);
        Ok(component)
    }

    /// Gives its slots to the component that has just ended.
    fn offer(&mut self, component: Component, start: Start) {
        let count = self.scheme.slots(&component);
        if count == 0 {
            return;
        }
        self.record_slots(start.at, &component, count);
        let expanded = self.start().expanded - start.expanded;
        let slot = |component| Slot {
            component,
            expanded,
        };
        self.slots.extend((1..count).map(|_| slot(None)));
        self.slots.push(slot(Some(component)));
    }

    fn start(&self) -> Start {
        Start {
            at: self.cursor.at,
            expanded: self.cursor.at + self.referenced - self.reference_bytes,
        }
    }

    /// Refuses a symbol that is too long when written out as far as `end`.
    fn check_size(&self, end: usize, blame: Span) -> Result<()> {
        let written = end - self.cursor.whole().start;
        if written + self.referenced - self.reference_bytes <= MAX_SYMBOL_BYTES {
            return Ok(());
        }
        let message = format!(
            "with any back-references written out, the symbol is longer than {MAX_SYMBOL_BYTES} bytes"
        );
        Err(Diagnostic::error("size-limit", message, blame))
    }

    fn other_dialect(&self, start: usize, what: &str, whose: &str) -> Diagnostic {
        let message = format!("{what} is the spelling of {whose}");
        Diagnostic::error("other-dialect", message, self.cursor.since(start))
    }

    fn not_a_type(&self, start: usize, pointee: &Pointee) -> Diagnostic {
        let message = format!(
            "`{}` refers to a pointee type, `{pointee}`, which is not allowed here",
            self.cursor.text_since(start),
        );
        Diagnostic::error("bad-back-reference", message, self.cursor.since(start))
    }
}

/// A symbol records only which of its pipes are of one type. Made-up packet types keep that much,
/// so the signature gives the same symbol again.
fn placeholder_pipe(number: usize) -> Type {
    let packet = match number {
        1 => "T".into(),
        _ => format!("T{number}").into(),
    };
    Type::Pipe(
        Access::ReadOnly,
        Qualifiers::default(),
        Arc::new(Type::User(packet)),
    )
}
