//! The table of operations.

mod forms;

use std::cmp::Ordering;

use forms::*;

use crate::ScalarType::{Bool, Double, Float, Int, Int8, Int16, Uint, Uint8, Uint16};
use crate::evaluate::Evaluation::{Each, Needs, Whole};
use crate::evaluate::{
    arithmetic, bits, comparison, conversion, elementary, float, packing, vector,
};
use crate::operation::{Origin, Row};
use crate::signature::{GEN, SCALAR, Signature, VECTOR, fixed, gen_of};

/// Declares the operations, grouped by origin. The three lines of a row hold its variant, name,
/// printable name and SPIR-V instructions; its signatures and evaluation; and its summary.
macro_rules! operations {
    ($($origin:ident {$(
        $variant:ident $name:literal $printable:literal $spirv:literal
        $signatures:expr, $evaluation:expr,
        $summary:literal;
    )*})*) => {
        /// An operation on constants.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Operation {
            $($(#[doc = $summary] $variant,)*)*
        }

        impl Operation {
            /// Every operation: first those of [`Origin::Base`], in the order of Mesa's enum.
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            pub(crate) fn row(self) -> &'static Row {
                &ROWS[self as usize]
            }
        }

        static ROWS: &[Row] = &[$($(Row {
            name: $name,
            printable: $printable,
            origin: Origin::$origin,
            signatures: &$signatures,
            spirv: $spirv,
            summary: $summary,
            evaluation: $evaluation,
        },)*)*];
    };
}

operations! {
    Base {
        BitNot "bit_not" "~" "OpNot"
            unary(INTEGERS), Each(bits::not),
            "Inverts each bit.";
        LogicNot "logic_not" "!" "OpLogicalNot"
            unary(BOOL), Each(bits::not),
            "The opposite truth value.";
        Neg "neg" "neg" "OpSNegate OpFNegate"
            NEGATION, Each(arithmetic::neg),
            "Negates. A float has its sign bit inverted, even a zero; an unsigned integer wraps.";
        Abs "abs" "abs" "SAbs FAbs"
            unary(SIGNED), Each(arithmetic::abs),
            "The absolute value. A float has its sign bit cleared.";
        Sign "sign" "sign" "SSign FSign"
            unary(SIGNED), Each(arithmetic::sign),
            "-1, 0 or 1, after the operand's sign. A NaN counts as zero.";
        Rcp "rcp" "rcp" ""
            unary(REALS), Each(float::reciprocal),
            "The reciprocal, but that of zero is 0 and not an infinity.";
        Rsq "rsq" "rsq" "InverseSqrt"
            unary(REALS), Each(float::inverse_sqrt),
            "The reciprocal of the square root, with a rounding after each.";
        Sqrt "sqrt" "sqrt" "Sqrt"
            unary(REALS), Each(float::sqrt),
            "The square root; NaN for a negative number.";
        Exp "exp" "exp" "Exp"
            unary(FLOAT), Each(|s, x| float::map(s, x, libm::exp)),
            "The natural exponential.";
        Log "log" "log" "Log"
            unary(FLOAT), Each(|s, x| elementary::logarithm(s, x, libm::log)),
            "The logarithm to base e.";
        Exp2 "exp2" "exp2" "Exp2"
            unary(FLOAT), Each(|s, x| float::map(s, x, libm::exp2)),
            "The exponential to base 2.";
        Log2 "log2" "log2" "Log2"
            unary(FLOAT), Each(|s, x| elementary::logarithm(s, x, libm::log2)),
            "The logarithm to base 2.";
        F2i "f2i" "f2i" "OpConvertFToS"
            [Signature::plain(gen_of(Int), &[gen_of(Float)])], Each(conversion::convert),
            "A float as an int, cut towards zero.";
        F2u "f2u" "f2u" "OpConvertFToU"
            [Signature::plain(gen_of(Uint), &[gen_of(Float)])], Each(conversion::convert),
            "A float as a uint, cut towards zero.";
        I2f "i2f" "i2f" "OpConvertSToF"
            [Signature::plain(gen_of(Float), &[gen_of(Int)])], Each(conversion::convert),
            "An int rounded to a float.";
        F2b "f2b" "f2b" "OpFUnordNotEqual"
            [Signature::plain(gen_of(Bool), &[gen_of(Float)])], Each(conversion::convert),
            "Whether a float is other than zero, as a NaN is.";
        B2f "b2f" "b2f" "OpSelect"
            [Signature::plain(gen_of(Float), &[gen_of(Bool)])], Each(conversion::convert),
            "A bool as 0.0 or 1.0.";
        I2b "i2b" "i2b" "OpINotEqual"
            unary_to(Bool, INTEGERS), Each(conversion::convert),
            "Whether an integer is other than zero.";
        B2i "b2i" "b2i" "OpSelect"
            [Signature::plain(gen_of(Int), &[gen_of(Bool)])], Each(conversion::convert),
            "A bool as 0 or 1.";
        U2f "u2f" "u2f" "OpConvertUToF"
            [Signature::plain(gen_of(Float), &[gen_of(Uint)])], Each(conversion::convert),
            "A uint rounded to a float.";
        I2u "i2u" "i2u" "OpBitcast"
            [Signature::plain(gen_of(Uint), &[gen_of(Int)])], Each(conversion::convert),
            "An int as a uint, with no bit changed.";
        U2i "u2i" "u2i" "OpBitcast"
            [Signature::plain(gen_of(Int), &[gen_of(Uint)])], Each(conversion::convert),
            "A uint as an int, with no bit changed.";
        D2f "d2f" "d2f" "OpFConvert"
            [Signature::plain(gen_of(Float), &[gen_of(Double)])], Each(conversion::convert),
            "A double rounded to a float.";
        F2d "f2d" "f2d" "OpFConvert"
            [Signature::plain(gen_of(Double), &[gen_of(Float)])], Each(conversion::convert),
            "A float widened to a double, which loses nothing.";
        D2i "d2i" "d2i" "OpConvertFToS"
            [Signature::plain(gen_of(Int), &[gen_of(Double)])], Each(conversion::convert),
            "A double as an int, cut towards zero.";
        I2d "i2d" "i2d" "OpConvertSToF"
            [Signature::plain(gen_of(Double), &[gen_of(Int)])], Each(conversion::convert),
            "An int as a double, which loses nothing.";
        D2u "d2u" "d2u" "OpConvertFToU"
            [Signature::plain(gen_of(Uint), &[gen_of(Double)])], Each(conversion::convert),
            "A double as a uint, cut towards zero.";
        U2d "u2d" "u2d" "OpConvertUToF"
            [Signature::plain(gen_of(Double), &[gen_of(Uint)])], Each(conversion::convert),
            "A uint as a double, which loses nothing.";
        D2b "d2b" "d2b" "OpFUnordNotEqual"
            [Signature::plain(gen_of(Bool), &[gen_of(Double)])], Each(conversion::convert),
            "Whether a double is other than zero, as a NaN is.";
        BitcastI2f "bitcast_i2f" "bitcast_i2f" "OpBitcast"
            [Signature::plain(gen_of(Float), &[gen_of(Int)])], Whole(conversion::bitcast),
            "The float that has an int's bits.";
        BitcastF2i "bitcast_f2i" "bitcast_f2i" "OpBitcast"
            [Signature::plain(gen_of(Int), &[gen_of(Float)])], Whole(conversion::bitcast),
            "The int that has a float's bits.";
        BitcastU2f "bitcast_u2f" "bitcast_u2f" "OpBitcast"
            [Signature::plain(gen_of(Float), &[gen_of(Uint)])], Whole(conversion::bitcast),
            "The float that has a uint's bits.";
        BitcastF2u "bitcast_f2u" "bitcast_f2u" "OpBitcast"
            [Signature::plain(gen_of(Uint), &[gen_of(Float)])], Whole(conversion::bitcast),
            "The uint that has a float's bits.";
        Trunc "trunc" "trunc" "Trunc"
            unary(REALS), Each(|s, x| float::map(s, x, libm::trunc)),
            "The next whole number in the direction of zero.";
        Ceil "ceil" "ceil" "Ceil"
            unary(REALS), Each(|s, x| float::map(s, x, libm::ceil)),
            "The least whole number that is not below the operand.";
        Floor "floor" "floor" "Floor"
            unary(REALS), Each(|s, x| float::map(s, x, libm::floor)),
            "The greatest whole number that is not above the operand.";
        Fract "fract" "fract" "Fract"
            unary(REALS), Each(float::fract),
            "x - floor(x), which rounds up to 1.0 when x is just below zero.";
        RoundEven "round_even" "round_even" "RoundEven"
            unary(REALS), Each(|s, x| float::map(s, x, libm::roundeven)),
            "Rounds to a whole number; a half goes to the even neighbour.";
        Sin "sin" "sin" "Sin"
            unary(FLOAT), Each(|s, x| float::map(s, x, libm::sin)),
            "The sine, of radians.";
        Cos "cos" "cos" "Cos"
            unary(FLOAT), Each(|s, x| float::map(s, x, libm::cos)),
            "The cosine, of radians.";
        DFdx "dFdx" "dFdx" "OpDPdx"
            unary(FLOAT), Each(float::derivative),
            "The rate of change across the screen: 0 for any constant.";
        DFdxCoarse "dFdx_coarse" "dFdxCoarse" "OpDPdxCoarse"
            unary(FLOAT), Each(float::derivative),
            "The coarse rate of change across the screen: 0 for any constant.";
        DFdxFine "dFdx_fine" "dFdxFine" "OpDPdxFine"
            unary(FLOAT), Each(float::derivative),
            "The fine rate of change across the screen: 0 for any constant.";
        DFdy "dFdy" "dFdy" "OpDPdy"
            unary(FLOAT), Each(float::derivative),
            "The rate of change down the screen: 0 for any constant.";
        DFdyCoarse "dFdy_coarse" "dFdyCoarse" "OpDPdyCoarse"
            unary(FLOAT), Each(float::derivative),
            "The coarse rate of change down the screen: 0 for any constant.";
        DFdyFine "dFdy_fine" "dFdyFine" "OpDPdyFine"
            unary(FLOAT), Each(float::derivative),
            "The fine rate of change down the screen: 0 for any constant.";
        PackSnorm2x16 "pack_snorm_2x16" "packSnorm2x16" "PackSnorm2x16"
            [Signature::plain(ONE_UINT, &[fixed(Float, 2)])], Whole(|s, x| packing::pack_normalised(s, x, Int16)),
            "Two numbers, clamped to [-1, 1], as signed 16-bit fractions of 32767; x is lowest.";
        PackSnorm4x8 "pack_snorm_4x8" "packSnorm4x8" "PackSnorm4x8"
            [Signature::plain(ONE_UINT, &[fixed(Float, 4)])], Whole(|s, x| packing::pack_normalised(s, x, Int8)),
            "Four numbers, clamped to [-1, 1], as signed 8-bit fractions of 127; x is lowest.";
        PackUnorm2x16 "pack_unorm_2x16" "packUnorm2x16" "PackUnorm2x16"
            [Signature::plain(ONE_UINT, &[fixed(Float, 2)])], Whole(|s, x| packing::pack_normalised(s, x, Uint16)),
            "Two numbers, clamped to [0, 1], as 16-bit fractions of 65535; x is lowest.";
        PackUnorm4x8 "pack_unorm_4x8" "packUnorm4x8" "PackUnorm4x8"
            [Signature::plain(ONE_UINT, &[fixed(Float, 4)])], Whole(|s, x| packing::pack_normalised(s, x, Uint8)),
            "Four numbers, clamped to [0, 1], as 8-bit fractions of 255; x is lowest.";
        PackHalf2x16 "pack_half_2x16" "packHalf2x16" "PackHalf2x16"
            [Signature::plain(ONE_UINT, &[fixed(Float, 2)])], Whole(packing::pack_half),
            "Two floats rounded to the nearest halves, in one word; x is lowest.";
        UnpackSnorm2x16 "unpack_snorm_2x16" "unpackSnorm2x16" "UnpackSnorm2x16"
            [Signature::plain(fixed(Float, 2), &[ONE_UINT])], Whole(|s, x| packing::unpack_normalised(s, x, Int16)),
            "Two signed 16-bit fields over 32767, no lower than -1.";
        UnpackSnorm4x8 "unpack_snorm_4x8" "unpackSnorm4x8" "UnpackSnorm4x8"
            [Signature::plain(fixed(Float, 4), &[ONE_UINT])], Whole(|s, x| packing::unpack_normalised(s, x, Int8)),
            "Four signed bytes over 127, no lower than -1.";
        UnpackUnorm2x16 "unpack_unorm_2x16" "unpackUnorm2x16" "UnpackUnorm2x16"
            [Signature::plain(fixed(Float, 2), &[ONE_UINT])], Whole(|s, x| packing::unpack_normalised(s, x, Uint16)),
            "Two 16-bit fields over 65535.";
        UnpackUnorm4x8 "unpack_unorm_4x8" "unpackUnorm4x8" "UnpackUnorm4x8"
            [Signature::plain(fixed(Float, 4), &[ONE_UINT])], Whole(|s, x| packing::unpack_normalised(s, x, Uint8)),
            "Four bytes over 255.";
        UnpackHalf2x16 "unpack_half_2x16" "unpackHalf2x16" "UnpackHalf2x16"
            [Signature::plain(fixed(Float, 2), &[ONE_UINT])], Whole(packing::unpack_half),
            "The two halves in a word, widened to floats.";
        BitfieldReverse "bitfield_reverse" "bitfield_reverse" "OpBitReverse"
            unary(INTEGERS), Each(bits::reverse),
            "The bits in the opposite order.";
        BitCount "bit_count" "bit_count" "OpBitCount"
            unary_to(Int, INTEGERS), Each(bits::count),
            "The number of set bits.";
        FindMsb "find_msb" "find_msb" "FindSMsb FindUMsb"
            unary_to(Int, INTEGERS), Each(bits::find_msb),
            "The index of the top set bit, or top clear bit of a negative int; -1 if there is none.";
        FindLsb "find_lsb" "find_lsb" "FindILsb"
            unary_to(Int, INTEGERS), Each(bits::find_lsb),
            "The index of the bottom set bit; -1 if there is none.";
        Saturate "saturate" "sat" "FClamp"
            unary(FLOAT), Each(float::saturate),
            "Clamps to [0, 1], leaving NaN and -0 as they are.";
        PackDouble2x32 "pack_double_2x32" "packDouble2x32" "PackDouble2x32"
            [Signature::plain(fixed(Double, 1), &[fixed(Uint, 2)])], Whole(packing::pack_double),
            "The double whose low word is x and whose high word is y.";
        UnpackDouble2x32 "unpack_double_2x32" "unpackDouble2x32" "UnpackDouble2x32"
            [Signature::plain(fixed(Uint, 2), &[fixed(Double, 1)])], Whole(conversion::bitcast),
            "The low and the high word of a double.";
        FrexpSig "frexp_sig" "frexp_sig" "FrexpStruct"
            unary(REALS), Each(float::significand),
            "The m in x = m * 2^e, where m is at least 0.5 and below 1 in size, or is zero.";
        FrexpExp "frexp_exp" "frexp_exp" "FrexpStruct"
            unary_to(Int, REALS), Each(float::exponent),
            "The e in x = m * 2^e, for the m that frexp_sig gives.";
        Noise "noise" "noise" ""
            [Signature::plain(fixed(Float, 1), &[gen_of(Float)])], Needs("the implementation's own noise function"),
            "A noise value of the implementation's choosing.";
        SubroutineToInt "subroutine_to_int" "subroutine_to_int" ""
            [Signature::plain(ONE_INT, &[opaque("subroutine")])], Needs("the subroutine that the application selects"),
            "Which function a subroutine uniform is set to.";
        InterpolateAtCentroid "interpolate_at_centroid" "interpolate_at_centroid" "InterpolateAtCentroid"
            unary(FLOAT), Needs("a fragment input and the pixel's coverage"),
            "Samples a fragment input at the centroid.";
        GetBufferSize "get_buffer_size" "get_buffer_size" ""
            [Signature::plain(ONE_INT, &[ONE_UINT])], Needs("the buffer that is bound to the block"),
            "How many bytes a block's buffer has.";
        SsboUnsizedArrayLength "ssbo_unsized_array_length" "ssbo_unsized_array_length" "OpArrayLength"
            [Signature::plain(ONE_INT, &[opaque("buffer_array[]")])], Needs("the buffer that is bound to the block"),
            "The length of the run-time array that ends a storage block.";
        VoteAny "vote_any" "vote_any" "OpSubgroupAnyKHR"
            [Signature::plain(ONE_BOOL, &[ONE_BOOL])], Needs("the values of the other invocations"),
            "Whether the operand holds in some active invocation.";
        VoteAll "vote_all" "vote_all" "OpSubgroupAllKHR"
            [Signature::plain(ONE_BOOL, &[ONE_BOOL])], Needs("the values of the other invocations"),
            "Whether the operand holds in each active invocation.";
        VoteEq "vote_eq" "vote_eq" "OpSubgroupAllEqualKHR"
            [Signature::plain(ONE_BOOL, &[ONE_BOOL])], Needs("the values of the other invocations"),
            "Whether the active invocations agree on the operand.";
        Add "add" "+" "OpIAdd OpFAdd"
            ARITHMETIC, Each(arithmetic::add),
            "Adds, component by component.";
        Sub "sub" "-" "OpISub OpFSub"
            ARITHMETIC, Each(arithmetic::sub),
            "Subtracts, component by component.";
        Mul "mul" "*" "OpIMul OpFMul OpVectorTimesScalar OpMatrixTimesScalar OpVectorTimesMatrix OpMatrixTimesVector OpMatrixTimesMatrix"
            MULTIPLICATION, Whole(arithmetic::mul),
            "Multiplies: as in linear algebra when a matrix meets a matrix or vector, else component by component.";
        ImulHigh "imul_high" "imul_high" "OpSMulExtended OpUMulExtended"
            binary(INTEGERS), Each(arithmetic::mul_high),
            "The high word of the double-width product.";
        Div "div" "/" "OpSDiv OpUDiv OpFDiv"
            ARITHMETIC, Each(arithmetic::div),
            "Divides, component by component. An integer quotient is cut towards zero, and is 0 for a zero divisor.";
        Carry "carry" "carry" "OpIAddCarry"
            binary(UINT), Each(arithmetic::carry),
            "The bit that adding the operands carries out.";
        Borrow "borrow" "borrow" "OpISubBorrow"
            binary(UINT), Each(arithmetic::borrow),
            "The bit that subtracting the operands borrows.";
        Mod "mod" "%" "OpSRem OpUMod OpFMod"
            broadcast(NUMBERS), Each(arithmetic::modulo),
            "For integers C's remainder, and 0 for a zero divisor. For floats x - y * floor(x / y), each step rounded.";
        Less "less" "<" "OpSLessThan OpULessThan OpFOrdLessThan"
            compare(NUMBERS), Each(|_, x| comparison::holds(x, Ordering::is_lt)),
            "x < y in each component; never so with a NaN.";
        Greater "greater" ">" "OpSGreaterThan OpUGreaterThan OpFOrdGreaterThan"
            compare(NUMBERS), Each(|_, x| comparison::holds(x, Ordering::is_gt)),
            "x > y in each component; never so with a NaN.";
        Lequal "lequal" "<=" "OpSLessThanEqual OpULessThanEqual OpFOrdLessThanEqual"
            compare(NUMBERS), Each(|_, x| comparison::holds(x, Ordering::is_le)),
            "x <= y in each component; never so with a NaN.";
        Gequal "gequal" ">=" "OpSGreaterThanEqual OpUGreaterThanEqual OpFOrdGreaterThanEqual"
            compare(NUMBERS), Each(|_, x| comparison::holds(x, Ordering::is_ge)),
            "x >= y in each component; never so with a NaN.";
        Equal "equal" "==" "OpLogicalEqual OpIEqual OpFOrdEqual"
            compare(ANY), Each(|_, x| comparison::holds(x, Ordering::is_eq)),
            "x == y in each component; never so with a NaN.";
        Nequal "nequal" "!=" "OpLogicalNotEqual OpINotEqual OpFUnordNotEqual"
            compare(ANY), Each(comparison::not_equal),
            "x != y in each component; always so with a NaN.";
        AllEqual "all_equal" "all_equal" ""
            EQUALITY, Whole(|_, x| comparison::all_equal(x).into()),
            "One bool: whether the operands are equal throughout.";
        AnyNequal "any_nequal" "any_nequal" ""
            EQUALITY, Whole(|_, x| (!comparison::all_equal(x)).into()),
            "One bool: whether the operands differ anywhere.";
        Lshift "lshift" "<<" "OpShiftLeftLogical"
            SHIFT, Each(bits::shift_left),
            "Moves the bits up, and drops those that leave the top.";
        Rshift "rshift" ">>" "OpShiftRightArithmetic OpShiftRightLogical"
            SHIFT, Each(bits::shift_right),
            "Moves the bits down; an int keeps its sign.";
        BitAnd "bit_and" "&" "OpBitwiseAnd"
            broadcast(INTEGERS), Each(bits::and),
            "Bitwise and.";
        BitXor "bit_xor" "^" "OpBitwiseXor"
            broadcast(INTEGERS), Each(bits::xor),
            "Bitwise exclusive or.";
        BitOr "bit_or" "|" "OpBitwiseOr"
            broadcast(INTEGERS), Each(bits::or),
            "Bitwise or.";
        LogicAnd "logic_and" "&&" "OpLogicalAnd"
            binary(BOOL), Each(bits::and),
            "Logical and, without short-circuiting.";
        LogicXor "logic_xor" "^^" "OpLogicalNotEqual"
            binary(BOOL), Each(bits::xor),
            "Logical exclusive or.";
        LogicOr "logic_or" "||" "OpLogicalOr"
            binary(BOOL), Each(bits::or),
            "Logical or, without short-circuiting.";
        Dot "dot" "dot" "OpDot"
            [Signature::new(REALS, SCALAR, &[GEN, GEN])], Whole(vector::dot),
            "The dot product, summed from +0 in order, with every product and sum rounded.";
        Min "min" "min" "SMin UMin FMin"
            broadcast(NUMBERS), Each(arithmetic::min),
            "x < y ? x : y, so a tie or a NaN gives y.";
        Max "max" "max" "SMax UMax FMax"
            broadcast(NUMBERS), Each(arithmetic::max),
            "x > y ? x : y, so a tie or a NaN gives y.";
        Pow "pow" "pow" "Pow"
            binary(FLOAT), Each(elementary::pow),
            "x raised to y as C defines it, which allows a negative x when y is whole.";
        UboLoad "ubo_load" "ubo_load" "OpLoad"
            [Signature::plain(opaque("T"), &[ONE_UINT, ONE_UINT])], Needs("the contents of the uniform buffer"),
            "What a uniform block holds at a byte offset.";
        Ldexp "ldexp" "ldexp" "Ldexp"
            [Signature::new(REALS, GEN, &[GEN, gen_of(Int)])], Each(float::ldexp),
            "x * 2^y. A result that is subnormal, infinite or NaN is replaced by a zero of x's sign.";
        VectorExtract "vector_extract" "vector_extract" "OpVectorExtractDynamic"
            [Signature::new(ANY, SCALAR, &[VECTOR, ONE_INT])], Whole(vector::extract),
            "One component, by an index that is clamped to the vector.";
        InterpolateAtOffset "interpolate_at_offset" "interpolate_at_offset" "InterpolateAtOffset"
            [Signature::new(FLOAT, GEN, &[GEN, fixed(Float, 2)])], Needs("a fragment input and the pixel's position"),
            "Samples a fragment input away from the middle of the pixel.";
        InterpolateAtSample "interpolate_at_sample" "interpolate_at_sample" "InterpolateAtSample"
            [Signature::new(FLOAT, GEN, &[GEN, ONE_INT])], Needs("a fragment input and the sample positions"),
            "Samples a fragment input where one of the pixel's samples lies.";
        Fma "fma" "fma" "Fma"
            [Signature::new(REALS, GEN, &[GEN; 3])], Each(float::fma),
            "x * y + z, not fused: the product is rounded before the sum.";
        Lrp "lrp" "lrp" "FMix"
            BLEND, Each(float::blend),
            "x * (1 - a) + y * a, each step rounded.";
        Csel "csel" "csel" "OpSelect"
            [Signature::new(ANY, GEN, &[gen_of(Bool), GEN, GEN])], Each(comparison::select),
            "c ? x : y in each component.";
        BitfieldExtract "bitfield_extract" "bitfield_extract" "OpBitFieldSExtract OpBitFieldUExtract"
            [Signature::new(INTEGERS, GEN, &[GEN, gen_of(Int), gen_of(Int)])], Each(bits::extract),
            "The field at an offset and of a count of bits, signed for an int; 0 if it is empty or does not fit.";
        VectorInsert "vector_insert" "vector_insert" "OpVectorInsertDynamic"
            [Signature::new(ANY, VECTOR, &[VECTOR, SCALAR, ONE_INT])], Whole(vector::insert),
            "The vector with a new value for one component.";
        BitfieldInsert "bitfield_insert" "bitfield_insert" "OpBitFieldInsert"
            [Signature::new(INTEGERS, GEN, &[GEN, GEN, gen_of(Int), gen_of(Int)])], Each(bits::insert),
            "x with y written into the field at an offset and of a count of bits; x if that is empty, else 0 if it does not fit.";
        Vector "vector" "vector" "OpCompositeConstruct"
            VECTORS, Whole(vector::build),
            "The vector of two, three or four scalars.";
    }
    Added {
        Atan "atan" "atan" "Atan"
            unary(FLOAT), Each(|s, x| float::map(s, x, libm::atan)),
            "The inverse tangent, in radians.";
        Acos "acos" "acos" "Acos"
            unary(FLOAT), Each(|s, x| elementary::arc(s, x, libm::acos)),
            "The inverse cosine, in radians.";
        Asin "asin" "asin" "Asin"
            unary(FLOAT), Each(|s, x| elementary::arc(s, x, libm::asin)),
            "The inverse sine, in radians.";
        Tanh "tanh" "tanh" "Tanh"
            unary(FLOAT), Each(|s, x| float::map(s, x, libm::tanh)),
            "The hyperbolic tangent.";
        Atan2 "atan2" "atan2" "Atan2"
            binary(FLOAT), Each(elementary::atan2),
            "The inverse tangent of y / x, given as (y, x), in the quadrant of that point.";
    }
    Glsl {
        Tan "tan" "tan" "Tan"
            unary(FLOAT), Each(|s, x| float::map(s, x, libm::tan)),
            "The tangent, of radians.";
        Sinh "sinh" "sinh" "Sinh"
            unary(FLOAT), Each(|s, x| float::map(s, x, libm::sinh)),
            "The hyperbolic sine.";
        Cosh "cosh" "cosh" "Cosh"
            unary(FLOAT), Each(|s, x| float::map(s, x, libm::cosh)),
            "The hyperbolic cosine.";
        Asinh "asinh" "asinh" "Asinh"
            unary(FLOAT), Each(|s, x| float::map(s, x, libm::asinh)),
            "The inverse hyperbolic sine.";
        Acosh "acosh" "acosh" "Acosh"
            unary(FLOAT), Each(elementary::acosh),
            "The inverse hyperbolic cosine.";
        Atanh "atanh" "atanh" "Atanh"
            unary(FLOAT), Each(elementary::atanh),
            "The inverse hyperbolic tangent.";
    }
}
