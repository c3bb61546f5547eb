//! The words that a name must not be.

use std::sync::LazyLock;

use spvlens_grammar::Kind;

use crate::HashSet;

/// Keywords of GLSL and of the extensions that the text may turn on, words that it keeps for later, and macros.
const KEYWORDS: &str = "active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const \
continue default demote devicecoherent discard do double else enum extern external false filter fixed flat float for goto \
half highp if in inline inout input int interface invariant layout long lowp main mediump namespace noinline nonprivate \
nontemporal noperspective out output packed partition patch precise precision public queuefamilycoherent readonly resource \
restrict return sample sampler samplerShadow shadercallcoherent shared short sizeof smooth static struct subgroupcoherent \
subroutine superp switch template terminateInvocation this true typedef uint uniform union unsigned using varying void \
volatile while workgroupcoherent writeonly defined VULKAN coopmat coopMatLoad coopMatMulAdd coopMatStore tensorLayoutNV tensorViewNV";

/// GLSL's functions, which a variable would hide, but for those that `is_of_family` finds.
const FUNCTIONS: &str = "abs acos acosh all any asin asinh atan atanh barrier bitCount bitfieldExtract bitfieldInsert \
bitfieldReverse ceil clamp controlBarrier cos cosh cross degrees determinant dFdx dFdxCoarse dFdxFine dFdy dFdyCoarse \
dFdyFine distance dot EmitStreamVertex EmitVertex EndPrimitive EndStreamPrimitive equal exp exp2 faceforward findLSB \
findMSB floor fma fract frexp fwidth fwidthCoarse fwidthFine greaterThan greaterThanEqual groupMemoryBarrier imageLoad \
imageSamples imageSize imageStore imulExtended interpolateAtCentroid interpolateAtOffset interpolateAtSample inverse \
inversesqrt isinf isnan ldexp length lessThan lessThanEqual log log2 matrixCompMult max min mix mod modf NClamp NMax NMin \
normalize not notEqual outerProduct pack16 pack32 pack64 packDouble2x32 packFloat2x16 packHalf2x16 packSnorm2x16 \
packSnorm4x8 packUnorm2x16 packUnorm4x8 pow radians reflect refract round roundEven sign sin sinh smoothstep sqrt step \
subpassLoad tan tanh texelFetch texelFetchOffset texture textureGather textureGatherOffset textureGatherOffsets textureGrad \
textureGradOffset textureLod textureLodOffset textureOffset textureProj textureProjGrad textureProjGradOffset \
textureProjLod textureProjLodOffset textureProjOffset textureQueryLevels textureQueryLod textureSamples textureSize \
transpose trunc uaddCarry umulExtended unpack16 unpack32 unpack8 unpackDouble2x32 unpackFloat2x16 unpackHalf2x16 \
unpackSnorm2x16 unpackSnorm4x8 unpackUnorm2x16 unpackUnorm4x8 usubBorrow";

/// Whether no member can be called that.
pub(super) fn is_keyword(name: &str) -> bool {
    static ALL: LazyLock<HashSet<&str>> = LazyLock::new(|| KEYWORDS.split(' ').collect());
    ALL.contains(name)
        || is_type(name)
        || ["EXT", "ARB", "NV", "AMD"]
            .iter()
            .any(|it| ends_in_suffix(name, it))
}

/// Whether nothing else can.
pub(super) fn is_reserved(name: &str) -> bool {
    static ALL: LazyLock<HashSet<&str>> = LazyLock::new(|| FUNCTIONS.split(' ').collect());
    ALL.contains(name) || is_keyword(name) || is_of_family(name)
}

/// As the words of extensions do: `rayPayloadEXT`, but not `NEXT` or `dotNV`.
fn ends_in_suffix(name: &str, suffix: &str) -> bool {
    let stem = name
        .strip_suffix(suffix)
        .filter(|it| it.len() > "dot".len() && !it.contains('_'));
    stem.is_some_and(|it| it.ends_with(|last: char| !last.is_ascii_uppercase()))
}

fn is_of_family(name: &str) -> bool {
    const OPERATIONS: [&str; 10] = [
        "Add", "And", "CompSwap", "Exchange", "Load", "Max", "Min", "Or", "Store", "Xor",
    ];
    let atomic = name
        .strip_prefix("atomic")
        .or_else(|| name.strip_prefix("imageAtomic"));
    atomic.is_some_and(|it| OPERATIONS.contains(&it))
        || name.starts_with("subgroup") && crate::lower::is_subgroup_function(name)
        || name.starts_with("memoryBarrier")
        || name.len() > "intBitsTo".len() && name.contains("BitsTo")
        || name.starts_with("Op") && Kind::Op.by_name(name).is_some()
}

fn is_type(name: &str) -> bool {
    const PREFIXES: [&str; 18] = [
        "", "b", "i", "u", "d", "f", "h", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64",
        "f16", "f32", "f64",
    ];
    const SHAPES: [&str; 8] = [
        "1D", "2D", "3D", "Cube", "Buffer", "2DRect", "3DRect", "2DMS",
    ];
    if !name.ends_with(['2', '3', '4', 'D', 'S', 'e', 'r', 't', 'w', 'y']) {
        return false;
    }
    let is_size = |it: &str| {
        matches!(
            it.as_bytes(),
            [b'2'..=b'4'] | [b'2'..=b'4', b'x', b'2'..=b'4']
        )
    };
    let is_stem = |stem: &str| {
        let image = ["sampler", "texture", "image"]
            .iter()
            .find_map(|it| stem.strip_prefix(it));
        stem.strip_prefix("vec")
            .or_else(|| stem.strip_prefix("mat"))
            .is_some_and(is_size)
            || image.is_some_and(|it| {
                SHAPES.contains(&it.trim_end_matches("Shadow").trim_end_matches("Array"))
            })
            || matches!(stem, "subpassInput" | "subpassInputMS")
    };
    let width = name.strip_suffix("_t").and_then(|name| {
        ["int", "uint", "float"]
            .iter()
            .find_map(|it| name.strip_prefix(it))
    });
    width.is_some_and(|it| matches!(it, "8" | "16" | "32" | "64"))
        || PREFIXES
            .iter()
            .filter_map(|it| name.strip_prefix(it))
            .any(is_stem)
}
