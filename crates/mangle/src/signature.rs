//! A function's name and parameter types, free of any one dialect's spelling.

use std::sync::Arc;

/// What a symbol records of a function. The return type is no part of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// The function's name.
    pub name: String,
    /// What it takes.
    pub parameters: Parameters,
}

/// A parameter list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Parameters {
    /// The types, with arrays adjusted to pointers and each parameter's own qualifiers dropped.
    /// Empty for `(void)`.
    pub types: Vec<Type>,
    /// Whether the list ends in `...`.
    pub variadic: bool,
}

/// An OpenCL C type without qualifiers of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A scalar, or `void`.
    Scalar(Scalar),
    /// A vector, with its number of components.
    Vector(Scalar, u8),
    /// One of the `atomic_` types.
    Atomic(Scalar),
    /// An image, with its access if that is stated. It is read-only otherwise.
    Image(Image, Option<Access>),
    /// Another built-in type that is known only by its name.
    Opaque(Opaque),
    /// A struct, a union or an enum.
    User(Arc<str>),
    /// A pointer.
    Pointer(Arc<Pointee>),
    /// A pipe, with the qualifiers and the type of its packets.
    Pipe(Access, Qualifiers, Arc<Type>),
    /// A block that returns `void`.
    Block(Arc<Parameters>),
}

/// What a pointer points at.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pointee {
    /// A single object.
    Object(Qualifiers, Type),
    /// An array, with its length if one is given. The qualifiers are its elements'.
    Array(Option<u64>, Arc<Pointee>),
}

/// The qualifiers of a type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    /// The address space; `None` leaves it to the dialect.
    pub space: Option<AddressSpace>,
    /// `const`.
    pub is_const: bool,
    /// `volatile`.
    pub is_volatile: bool,
    /// `restrict`.
    pub is_restrict: bool,
}

/// Defines an enum whose variants each have one OpenCL C name.
macro_rules! named {
    ($(#[$doc:meta])* $type:ident { $($variant:ident = $name:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $type {
            $(#[doc = concat!("`", $name, "`.")] $variant,)+
        }

        impl $type {
            /// Every one.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name in OpenCL C.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}

named! {
    /// A scalar type. OpenCL C's typedefs stay apart until a dialect resolves them, since their
    /// width or their existence depends on it.
    Scalar {
        Void = "void",
        Bool = "bool",
        Char = "char",
        SignedChar = "signed char",
        UChar = "uchar",
        Short = "short",
        UShort = "ushort",
        Int = "int",
        UInt = "uint",
        Long = "long",
        ULong = "ulong",
        LongLong = "long long",
        ULongLong = "unsigned long long",
        Half = "half",
        Float = "float",
        Double = "double",
        Size = "size_t",
        PtrDiff = "ptrdiff_t",
        IntPtr = "intptr_t",
        UIntPtr = "uintptr_t",
        FenceFlags = "cl_mem_fence_flags",
        EnqueueFlags = "kernel_enqueue_flags_t",
        ProfilingInfo = "clk_profiling_info",
    }
}

named! {
    /// An address space.
    AddressSpace {
        Private = "__private",
        Global = "__global",
        Constant = "__constant",
        Local = "__local",
        Generic = "__generic",
    }
}

named! {
    /// How an image or a pipe may be used.
    Access {
        ReadOnly = "__read_only",
        WriteOnly = "__write_only",
        ReadWrite = "__read_write",
    }
}

named! {
    /// The shape of an image.
    Image {
        D1 = "image1d_t",
        D1Array = "image1d_array_t",
        D1Buffer = "image1d_buffer_t",
        D2 = "image2d_t",
        D2Array = "image2d_array_t",
        D2Depth = "image2d_depth_t",
        D2ArrayDepth = "image2d_array_depth_t",
        D2Msaa = "image2d_msaa_t",
        D2ArrayMsaa = "image2d_array_msaa_t",
        D2MsaaDepth = "image2d_msaa_depth_t",
        D2ArrayMsaaDepth = "image2d_array_msaa_depth_t",
        D3 = "image3d_t",
    }
}

named! {
    /// A built-in type that a symbol spells by name.
    Opaque {
        Event = "event_t",
        Sampler = "sampler_t",
        Queue = "queue_t",
        ClkEvent = "clk_event_t",
        ReserveId = "reserve_id_t",
        NdRange = "ndrange_t",
        Pipe = "pipe_t",
        MemoryOrder = "memory_order",
        MemoryScope = "memory_scope",
        AvcMcePayload = "intel_sub_group_avc_mce_payload_t",
        AvcImePayload = "intel_sub_group_avc_ime_payload_t",
        AvcRefPayload = "intel_sub_group_avc_ref_payload_t",
        AvcSicPayload = "intel_sub_group_avc_sic_payload_t",
        AvcMceResult = "intel_sub_group_avc_mce_result_t",
        AvcImeResult = "intel_sub_group_avc_ime_result_t",
        AvcRefResult = "intel_sub_group_avc_ref_result_t",
        AvcSicResult = "intel_sub_group_avc_sic_result_t",
        AvcImeSingleStreamOut = "intel_sub_group_avc_ime_result_single_reference_streamout_t",
        AvcImeDualStreamOut = "intel_sub_group_avc_ime_result_dual_reference_streamout_t",
        AvcImeSingleStreamIn = "intel_sub_group_avc_ime_single_reference_streamin_t",
        AvcImeDualStreamIn = "intel_sub_group_avc_ime_dual_reference_streamin_t",
    }
}

impl Signature {
    /// A function that takes these types and no more.
    pub fn new(name: impl Into<String>, types: impl IntoIterator<Item = Type>) -> Self {
        Self {
            name: name.into(),
            parameters: Parameters::new(types),
        }
    }
}

impl Parameters {
    /// A list of these types, without `...`.
    pub fn new(types: impl IntoIterator<Item = Type>) -> Self {
        Self {
            types: types.into_iter().collect(),
            variadic: false,
        }
    }
}

impl Qualifiers {
    /// An address space and nothing else.
    pub const fn of(space: AddressSpace) -> Self {
        Self {
            space: Some(space),
            is_const: false,
            is_volatile: false,
            is_restrict: false,
        }
    }

    /// Which of `const`, `volatile` and `restrict` there are.
    pub(crate) fn words(self) -> impl Iterator<Item = &'static str> {
        let words = [
            self.is_const.then_some("const"),
            self.is_volatile.then_some("volatile"),
            self.is_restrict.then_some("restrict"),
        ];
        words.into_iter().flatten()
    }
}

impl AddressSpace {
    /// The name as prose has it.
    pub(crate) fn word(self) -> &'static str {
        self.name().trim_start_matches('_')
    }
}

impl Opaque {
    pub(crate) fn is_enum(self) -> bool {
        matches!(self, Self::MemoryOrder | Self::MemoryScope)
    }

    /// What follows the prefix, for a type of `cl_intel_device_side_avc_motion_estimation`.
    pub(crate) fn avc_name(self) -> Option<&'static str> {
        self.name().strip_prefix("intel_sub_group_avc_")
    }
}

impl Type {
    pub(crate) const VOID: Self = Self::Scalar(Scalar::Void);

    /// A pointer to `target`, which has these qualifiers.
    pub fn pointer(qualifiers: Qualifiers, target: Self) -> Self {
        Self::Pointer(Arc::new(Pointee::Object(qualifiers, target)))
    }

    /// The vector type, if there is one. Those of `bool` are SPIR-V's, and reserved in OpenCL C.
    pub fn vector(component: Scalar, count: u64) -> Option<Self> {
        use Scalar::{
            Bool, Char, Double, Float, Half, Int, Long, Short, UChar, UInt, ULong, UShort,
        };
        let has_vectors = matches!(
            component,
            Bool | Char
                | UChar
                | Short
                | UShort
                | Int
                | UInt
                | Long
                | ULong
                | Half
                | Float
                | Double
        );
        let count = u8::try_from(count).ok()?;
        (has_vectors && matches!(count, 2 | 3 | 4 | 8 | 16))
            .then_some(Self::Vector(component, count))
    }

    /// The atomic type, if OpenCL C has it.
    pub fn atomic(value: Scalar) -> Option<Self> {
        use Scalar::{Double, Float, Half, Int, IntPtr, Long, PtrDiff, Size, UInt, UIntPtr, ULong};
        matches!(
            value,
            Int | UInt | Long | ULong | Half | Float | Double | Size | PtrDiff | IntPtr | UIntPtr
        )
        .then_some(Self::Atomic(value))
    }

    /// Whether a pointer to this type can be written at all.
    pub(crate) fn can_be_target(&self) -> bool {
        !matches!(self, Self::Pipe(..) | Self::Block(_))
    }

    /// Calls `visit` with this type and each that a symbol spells inside it, with the qualifiers
    /// of those that are pointed at.
    pub(crate) fn walk(&self, visit: &mut dyn FnMut(Option<Qualifiers>, &Self)) {
        let mut next = (None, self);
        loop {
            visit(next.0, next.1);
            match next.1 {
                Self::Pointer(pointee) => {
                    let (qualifiers, target) = pointee.element();
                    next = (Some(qualifiers), target);
                }
                Self::Block(parameters) => {
                    return parameters.types.iter().for_each(|ty| ty.walk(visit));
                }
                _ => return,
            }
        }
    }

    /// Whether more than `levels` pointers, array dimensions and blocks are nested in it.
    pub(crate) fn is_deeper_than(&self, levels: usize) -> bool {
        match self {
            Self::Pointer(pointee) => levels == 0 || pointee.is_deeper_than(levels - 1),
            Self::Block(parameters) => {
                levels == 0 || (parameters.types.iter()).any(|ty| ty.is_deeper_than(levels - 1))
            }
            _ => false,
        }
    }
}

impl Pointee {
    /// The qualifiers and the type of the object, or of the array's innermost elements.
    pub(crate) fn element(&self) -> (Qualifiers, &Type) {
        match self {
            Self::Object(qualifiers, ty) => (*qualifiers, ty),
            Self::Array(_, element) => element.element(),
        }
    }

    pub(crate) fn is_deeper_than(&self, levels: usize) -> bool {
        match self {
            Self::Object(_, ty) => ty.is_deeper_than(levels),
            Self::Array(_, element) => levels == 0 || element.is_deeper_than(levels - 1),
        }
    }

    /// The same pointee, in `space` unless it names another, and with `map` applied to its type.
    pub(crate) fn in_space(&self, space: AddressSpace, map: &dyn Fn(&Type) -> Type) -> Self {
        match self {
            Self::Object(qualifiers, ty) => {
                let space = qualifiers.space.or(Some(space));
                Self::Object(
                    Qualifiers {
                        space,
                        ..*qualifiers
                    },
                    map(ty),
                )
            }
            Self::Array(length, element) => {
                Self::Array(*length, Arc::new(element.in_space(space, map)))
            }
        }
    }
}
