//! Everything on which compilers may disagree. The encoder and the decoder both ask here.

use std::sync::Arc;

use crate::signature::{Access, AddressSpace, Image, Opaque, Pointee, Scalar, Type};
use crate::vocabulary::tagged_type;

/// One compiler's way to spell symbols.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// clang, compiling OpenCL C 2.0 for spir64 or spirv64.
    #[default]
    Clang,
}

/// A piece of a parameter that may take a numbered slot, for a back-reference to name later
/// (Itanium C++ ABI, "Compression").
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Component {
    Type(Type),
    Pointee(Arc<Pointee>),
}

/// The name of every pipe type, whatever its access and packets.
pub(crate) const PIPE: &str = "ocl_pipe";

impl Dialect {
    /// Every dialect.
    pub const ALL: &[Self] = &[Self::Clang];

    /// The name by which users choose the dialect.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Clang => "clang",
        }
    }

    /// The dialect with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|dialect| dialect.name() == name)
    }

    /// Whether `component` takes a slot once it is written out.
    pub(crate) fn takes_slot(self, component: &Component) -> bool {
        match self {
            // Even a plain private pointee, for which nothing is written: to clang `__private` is
            // a qualifier like any other. This is where demanglers for C++ lose count.
            Self::Clang => !matches!(component, Component::Type(Type::Scalar(_))),
        }
    }

    /// `ty` with all that the dialect decides filled in, so that equal types compare equal.
    pub(crate) fn resolve(self, ty: &Type) -> Type {
        let (signed, unsigned, default_space) = match self {
            Self::Clang => (Scalar::Long, Scalar::ULong, AddressSpace::Generic),
        };
        let sized = |scalar| match scalar {
            Scalar::PtrDiff | Scalar::IntPtr => signed,
            Scalar::Size | Scalar::UIntPtr => unsigned,
            other => other,
        };
        match ty {
            Type::Scalar(scalar) => Type::Scalar(sized(*scalar)),
            Type::Atomic(value) => Type::Atomic(sized(*value)),
            Type::Pipe(access, qualifiers, packet) => {
                Type::Pipe(*access, *qualifiers, Arc::new(self.resolve(packet)))
            }
            Type::Pointer(pointee) => Type::Pointer(Arc::new(
                pointee.in_space(default_space, &|ty| self.resolve(ty)),
            )),
            other => other.clone(),
        }
    }

    /// The name of an image type in a symbol, in pieces.
    pub(crate) fn image_name(self, image: Image, access: Access) -> [&'static str; 3] {
        let suffix = match (self, access) {
            (Self::Clang, Access::ReadOnly) => "ro",
            (Self::Clang, Access::WriteOnly) => "wo",
            (Self::Clang, Access::ReadWrite) => "rw",
        };
        ["ocl_", image.name().trim_end_matches('t'), suffix]
    }

    /// The name of an opaque type in a symbol, in pieces.
    pub(crate) fn opaque_name(self, opaque: Opaque) -> [&'static str; 2] {
        match opaque {
            Opaque::Event => ["ocl_", "event"],
            Opaque::Sampler => ["ocl_", "sampler"],
            Opaque::Queue => ["ocl_", "queue"],
            Opaque::ClkEvent => ["ocl_", "clkevent"],
            Opaque::ReserveId => ["ocl_", "reserveid"],
            Opaque::NdRange | Opaque::MemoryOrder | Opaque::MemoryScope => ["", opaque.name()],
            _ => ["ocl_", opaque.name()],
        }
    }

    /// The type, other than a pipe, that has this name in a symbol.
    pub(crate) fn named_type(self, name: &str) -> Type {
        let spells = |pieces: &[&str]| {
            pieces
                .iter()
                .try_fold(name, |rest, piece| rest.strip_prefix(piece))
                == Some("")
        };
        if name.starts_with("ocl_") {
            for &image in Image::ALL {
                let matches = |&&access: &&Access| spells(&self.image_name(image, access));
                if let Some(&access) = Access::ALL.iter().find(matches) {
                    return Type::Image(image, access);
                }
            }
            let matches = |&&opaque: &&Opaque| spells(&self.opaque_name(opaque));
            if let Some(&opaque) = Opaque::ALL.iter().find(matches) {
                return Type::Opaque(opaque);
            }
        }
        tagged_type(name)
    }
}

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

/// What stands before the value type of an atomic.
pub(crate) const ATOMIC: &str = "U7_Atomic";
