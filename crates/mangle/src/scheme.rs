//! The codes of types, and which of them a back-reference may name. The encoder and the decoder
//! both ask here.

use std::sync::Arc;

use crate::signature::{Access, AddressSpace, Image, Opaque, Pointee, Qualifiers, Scalar, Type};
use crate::vocabulary::tagged_type;

/// What every mangled name begins with.
pub(crate) const PREFIX: &str = "_Z";

/// What stands before the value type of an atomic.
pub(crate) const ATOMIC: &str = "U7_Atomic";

/// What stands before a block's parameters: a function that returns `void`. `E` ends them.
pub(crate) const BLOCK: &str = "U13block_pointerFv";

/// The name of every pipe type, whatever its access and packets.
pub(crate) const PIPE: &str = "ocl_pipe";

/// The codes of the scalar types that a resolved type can hold.
pub(crate) const SCALAR_CODES: [(&str, Scalar); 16] = [
    ("f", Scalar::Float),
    ("i", Scalar::Int),
    ("j", Scalar::UInt),
    ("l", Scalar::Long),
    ("m", Scalar::ULong),
    ("c", Scalar::Char),
    ("h", Scalar::UChar),
    ("s", Scalar::Short),
    ("t", Scalar::UShort),
    ("d", Scalar::Double),
    ("Dh", Scalar::Half),
    ("v", Scalar::Void),
    ("b", Scalar::Bool),
    ("a", Scalar::SignedChar),
    ("x", Scalar::LongLong),
    ("y", Scalar::ULongLong),
];

/// The codes of the address spaces. Private has none.
pub(crate) const SPACE_CODES: [(&str, AddressSpace); 4] = [
    ("U3AS1", AddressSpace::Global),
    ("U3AS2", AddressSpace::Constant),
    ("U3AS3", AddressSpace::Local),
    ("U3AS4", AddressSpace::Generic),
];

/// The code of SYCL's private address space. There it is generic that has none.
pub(crate) const SYCL_PRIVATE: &str = "U3AS0";

/// The codes of `restrict`, `volatile` and `const`, as far as `qualifiers` has them.
pub(crate) fn qualifier_codes(qualifiers: Qualifiers) -> impl Iterator<Item = &'static str> {
    let codes = [
        qualifiers.is_restrict.then_some("r"),
        qualifiers.is_volatile.then_some("V"),
        qualifiers.is_const.then_some("K"),
    ];
    codes.into_iter().flatten()
}

/// The rules that the dialects of one mangler share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scheme {
    Clang,
    Spir,
    Friendly,
    /// For reading only: any of the others' codes and a few more, in slots as C++ numbers them.
    /// The dialect of SYCL has it too, whose symbols `cpp` reads and writes.
    Loose,
}

/// A piece of a parameter that may take a numbered slot, for a back-reference to name later
/// (Itanium C++ ABI, "Compression").
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Component {
    Type(Type),
    Pointee(Arc<Pointee>),
}

impl Scheme {
    /// How many slots `component` takes once it is written out. The last of them stands for it.
    pub(crate) fn slots(self, component: &Component) -> usize {
        let ty = match component {
            Component::Type(ty) => ty,
            // To clang `__private` is a qualifier like any other, though nothing is written for it.
            // This is where demanglers for C++ lose count.
            Component::Pointee(pointee) => {
                let is_plain = matches!(**pointee, Pointee::Object(qualifiers, _)
                    if qualifiers == Qualifiers::of(AddressSpace::Private));
                return usize::from(matches!(self, Self::Clang | Self::Loose) || !is_plain);
            }
        };
        match (self, ty) {
            (_, Type::Scalar(_)) => 0,
            (Self::Spir, Type::Opaque(opaque)) => usize::from(opaque.is_enum()),
            (Self::Spir, Type::Image(..) | Type::User(_) | Type::Block(_)) => 0,
            // One is for the function type inside it.
            (_, Type::Block(_)) => 2,
            _ => 1,
        }
    }

    /// Whether `component`, which has a slot, is named by a back-reference when it comes again.
    ///
    /// Khronos's manglers find a slot by the text that was written for it, which they can predict
    /// only for some types, and only if that text `holds_reference` of its own nowhere.
    pub(crate) fn refers_back(self, component: &Component, holds_reference: bool) -> bool {
        let ty = match component {
            _ if matches!(self, Self::Clang | Self::Loose) => return true,
            Component::Type(ty) if !holds_reference => ty,
            _ => return false,
        };
        let Type::Pointer(pointee) = ty else {
            // The translator sees `ndrange_t` as the struct that it is.
            return matches!(ty, Type::Vector(..))
                || matches!(ty, Type::Opaque(opaque) if opaque.is_enum());
        };
        let mut target = pointee.element().1;
        while let (Self::Friendly, Type::Pointer(inner)) = (self, target) {
            target = inner.element().1;
        }
        match target {
            Type::Scalar(_) | Type::Image(..) | Type::Opaque(_) => true,
            Type::User(_) => self == Self::Friendly,
            _ => false,
        }
    }

    /// Whether the address space comes before `r`, `V` and `K` rather than after them.
    pub(crate) fn has_space_first(self) -> bool {
        self != Self::Spir
    }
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

const ACCESS_SUFFIXES: [(&str, Access); 3] = [
    ("_ro", Access::ReadOnly),
    ("_wo", Access::WriteOnly),
    ("_rw", Access::ReadWrite),
];

/// The name of an image type in a symbol: clang's with an access, the SPIR mangler's without.
pub(crate) fn image_name(image: Image, access: Option<Access>) -> String {
    let stem = image_stem(image);
    match ACCESS_SUFFIXES.iter().find(|row| Some(row.1) == access) {
        Some((suffix, _)) => format!("ocl_{stem}{suffix}"),
        None => format!("ocl_{}", stem.replace('_', "")),
    }
}

fn image_stem(image: Image) -> &'static str {
    image.name().trim_end_matches("_t")
}

/// The name of an opaque type in a symbol, in pieces.
pub(crate) fn opaque_name(opaque: Opaque) -> [&'static str; 2] {
    match opaque {
        Opaque::Event => ["ocl_", "event"],
        Opaque::Sampler => ["ocl_", "sampler"],
        Opaque::Queue => ["ocl_", "queue"],
        Opaque::ClkEvent => ["ocl_", "clkevent"],
        Opaque::ReserveId => ["ocl_", "reserveid"],
        Opaque::Pipe => ["ocl_", "pipe"],
        Opaque::NdRange | Opaque::MemoryOrder | Opaque::MemoryScope => ["", opaque.name()],
        _ => ["ocl_", opaque.name()],
    }
}

/// The type that has this name in a symbol of any dialect.
pub(crate) fn named_type(name: &str) -> Type {
    let Some(rest) = name.strip_prefix("ocl_") else {
        return tagged_type(name);
    };
    let with_access = ACCESS_SUFFIXES
        .iter()
        .find_map(|&(suffix, access)| Some((rest.strip_suffix(suffix)?, access)));
    let image = Image::ALL.iter().find(|&&image| match with_access {
        Some((stem, _)) => image_stem(image) == stem,
        None => (image_stem(image).bytes().filter(|&byte| byte != b'_')).eq(rest.bytes()),
    });
    let image = image.map(|&image| Type::Image(image, with_access.map(|(_, access)| access)));
    let opaque = || {
        let mut all = Opaque::ALL.iter().copied();
        all.find(|&opaque| opaque_name(opaque) == ["ocl_", rest])
    };
    image
        .or_else(|| opaque().map(Type::Opaque))
        .unwrap_or_else(|| tagged_type(name))
}
