//! The dialects and their options, and what each makes of a type before it is spelt.

use std::fmt;
use std::sync::Arc;

use crate::friendly;
use crate::scheme::Scheme;
use crate::signature::{Access, AddressSpace, Opaque, Parameters, Qualifiers, Scalar, Type};

/// One compiler's way to spell symbols, with its options. It displays as its name.
///
/// ```
/// use spvlens_mangle::{Dialect, Switch};
///
/// let dialect = Dialect::SPIR_2_0.with(Switch::IntEnums);
/// assert_eq!(dialect.to_string(), "spir-2.0-int-enums");
/// assert_eq!(Dialect::from_name("spir-2.0-int-enums"), Some(dialect));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    pub(crate) scheme: Scheme,
    /// Whether the language is OpenCL C 1.2 rather than 2.0.
    pub(crate) is_1_2: bool,
    is_32_bit: bool,
    has_int_enums: bool,
}

/// An option of a [`Dialect`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Switch {
    /// `size_t` and its kin have 32 bits.
    Bits32,
    /// The SPIR mangler built with `SPIRV_SPIR20_MANGLING_REQUIREMENTS`: `memory_order` and
    /// `memory_scope` are `int`, and the pipe built-ins are mangled like any function.
    IntEnums,
}

impl Switch {
    /// Every switch.
    pub const ALL: &[Self] = &[Self::Bits32, Self::IntEnums];

    /// What it adds to a dialect's name, after a hyphen.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bits32 => "32bit",
            Self::IntEnums => "int-enums",
        }
    }

    /// What it does, in a few words.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Bits32 => "32-bit `size_t`",
            Self::IntEnums => "`memory_order` and `memory_scope` as `int` in SPIR",
        }
    }
}

impl Dialect {
    /// clang, compiling OpenCL C 2.0, or 3.0 with the generic address space, for spir64 or spirv64.
    pub const CLANG: Self = Self::new(Scheme::Clang, false);
    /// clang, compiling OpenCL C 1.2, where a pointer is private unless it says otherwise.
    pub const CLANG_1_2: Self = Self::new(Scheme::Clang, true);
    /// Khronos's SPIR mangler, as SPIRV-LLVM-Translator had it in April 2018.
    pub const SPIR_2_0: Self = Self::new(Scheme::Spir, false);
    /// The same, refusing the types that came with SPIR 2.0.
    pub const SPIR_1_2: Self = Self::new(Scheme::Spir, true);
    /// The `__spirv_` functions of SPIR-V friendly LLVM IR, as llvm-spirv 15 writes them.
    pub const FRIENDLY: Self = Self::new(Scheme::Friendly, false);

    /// clang, compiling SYCL for a SPIR-V device. It is C++, so a [`Signature`](crate::Signature)
    /// alone has no symbol in it.
    pub const SYCL: Self = Self::new(Scheme::Loose, false);

    /// Every dialect of OpenCL C, with no switch on.
    pub const ALL: &[Self] = &[
        Self::CLANG,
        Self::CLANG_1_2,
        Self::SPIR_2_0,
        Self::SPIR_1_2,
        Self::FRIENDLY,
    ];

    const fn new(scheme: Scheme, is_1_2: bool) -> Self {
        Self {
            scheme,
            is_1_2,
            is_32_bit: false,
            has_int_enums: false,
        }
    }

    /// The dialect that displays as `name`. Its switches may come in any order.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .chain([&Self::SYCL])
            .find_map(|&(mut dialect)| {
                let mut rest = name.strip_prefix(dialect.stem())?;
                while !rest.is_empty() {
                    let (switch, after) = Switch::ALL.iter().find_map(|&switch| {
                        Some((switch, rest.strip_prefix('-')?.strip_prefix(switch.name())?))
                    })?;
                    (dialect, rest) = (
                        Some(dialect.with(switch)).filter(|new| *new != dialect)?,
                        after,
                    );
                }
                Some(dialect)
            })
    }

    /// The same dialect with `switch` on, if it has that switch.
    #[must_use]
    pub fn with(mut self, switch: Switch) -> Self {
        match switch {
            Switch::Bits32 => self.is_32_bit = true,
            Switch::IntEnums => self.has_int_enums = self.scheme == Scheme::Spir,
        }
        self
    }

    /// The same dialect with no switch on.
    #[must_use]
    pub const fn plain(self) -> Self {
        Self::new(self.scheme, self.is_1_2)
    }

    /// Whether `switch` is on.
    pub const fn has(self, switch: Switch) -> bool {
        match switch {
            Switch::Bits32 => self.is_32_bit,
            Switch::IntEnums => self.has_int_enums,
        }
    }

    /// Who spells symbols this way.
    pub const fn title(self) -> &'static str {
        match (self.scheme, self.is_1_2) {
            (Scheme::Spir, false) => "Khronos's SPIR 2.0 mangler",
            (Scheme::Spir, true) => "Khronos's SPIR 1.2 mangler",
            (Scheme::Friendly, _) => "SPIR-V friendly IR",
            (Scheme::Loose, _) => "clang, SYCL",
            (_, false) => "clang, OpenCL C 2.0",
            (_, true) => "clang, OpenCL C 1.2",
        }
    }

    const fn stem(self) -> &'static str {
        match (self.scheme, self.is_1_2) {
            (Scheme::Spir, false) => "spir-2.0",
            (Scheme::Spir, true) => "spir-1.2",
            (Scheme::Friendly, _) => "friendly",
            (Scheme::Loose, _) => "sycl",
            (_, false) => "clang",
            (_, true) => "clang-cl1.2",
        }
    }

    /// Where a pointer points if it names no address space.
    pub(crate) fn default_space(self) -> AddressSpace {
        match (self.scheme, self.is_1_2) {
            (Scheme::Clang, false) => AddressSpace::Generic,
            _ => AddressSpace::Private,
        }
    }

    /// `ty` with all that the dialect decides filled in, and all that it does not record dropped,
    /// so that types with one spelling compare equal.
    pub(crate) fn resolve(self, ty: &Type) -> Type {
        if self.scheme == Scheme::Friendly
            && let Some(handle) = friendly::handle(ty)
        {
            return handle;
        }
        let is_spir = self.scheme == Scheme::Spir;
        match ty {
            Type::Scalar(scalar) => Type::Scalar(self.resolve_scalar(*scalar)),
            Type::Atomic(value) => Type::Atomic(self.resolve_scalar(*value)),
            Type::Image(image, _) if is_spir => Type::Image(*image, None),
            Type::Image(image, None) => Type::Image(*image, Some(Access::ReadOnly)),
            Type::Opaque(opaque) if opaque.is_enum() && self.has_int_enums => {
                Type::Scalar(Scalar::Int)
            }
            Type::Opaque(Opaque::Pipe) if !is_spir => Type::User(Opaque::Pipe.name().into()),
            Type::Pipe(..) if is_spir => spir_pipe(),
            Type::Pipe(access, qualifiers, packet) => {
                Type::Pipe(*access, *qualifiers, Arc::new(self.resolve(packet)))
            }
            Type::Pointer(pointee) => Type::Pointer(Arc::new(
                pointee.in_space(self.default_space(), &|ty| self.resolve(ty)),
            )),
            Type::Block(parameters) => Type::Block(Arc::new(Parameters {
                types: parameters.types.iter().map(|ty| self.resolve(ty)).collect(),
                variadic: parameters.variadic,
            })),
            other => other.clone(),
        }
    }

    fn resolve_scalar(self, scalar: Scalar) -> Scalar {
        match scalar {
            Scalar::PtrDiff | Scalar::IntPtr if !self.is_32_bit => Scalar::Long,
            Scalar::Size | Scalar::UIntPtr if !self.is_32_bit => Scalar::ULong,
            Scalar::PtrDiff | Scalar::IntPtr | Scalar::EnqueueFlags | Scalar::ProfilingInfo => {
                Scalar::Int
            }
            Scalar::Size | Scalar::UIntPtr | Scalar::FenceFlags => Scalar::UInt,
            other => other,
        }
    }
}

/// What every pipe is to the SPIR mangler.
pub(crate) fn spir_pipe() -> Type {
    Type::pointer(
        Qualifiers::of(AddressSpace::Global),
        Type::Opaque(Opaque::Pipe),
    )
}

impl Default for Dialect {
    fn default() -> Self {
        Self::CLANG
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.stem())?;
        (Switch::ALL.iter().filter(|&&switch| self.has(switch)))
            .try_for_each(|switch| write!(f, "-{}", switch.name()))
    }
}
