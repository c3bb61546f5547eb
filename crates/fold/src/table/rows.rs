//! The rows of the table.

use std::cmp::Ordering;

use super::forms::*;
use crate::ScalarType::{
    Bool, Double, Float, Float16, Int, Int8, Int16, Int64, Uint, Uint8, Uint16, Uint64,
};
use crate::evaluate::Evaluation::{Each, Needs, Whole};
use crate::evaluate::{
    arithmetic, bits, comparison, conversion, elementary, float, packing, vector,
};
use crate::operation::{Extras, Origin, Row};
use crate::signature::{GEN, SCALAR, Scalars, Signature, VECTOR, fixed, gen_of};

const WIDENED: &str = "It takes 64-bit integers too.";
const REMOVED: &str = "It no longer exists.";
const NEVER_FOLDED: &str = "No revision folds it, so the value here is the one that GLSL defines.";
const WRAPS: &str = "Signed overflow wraps; in Mesa's C it is undefined.";
const POSITIVE: &str = "It is undefined for zero or less.";
const NOT_NEGATIVE: &str = "Any negative operand is undefined, even one above -1.";
const C_CAST: &[(Scalars, &str)] = &[(ANY, "({T})x")];

operations! {
    Base {
        BitNot "bit_not" "~" "OpNot" ("0x0fu")
            unary(INTEGERS), Each(bits::not),
            "Inverts each bit.",
            today: WIDENED, c: &[(ANY, "~x")];
        LogicNot "logic_not" "!" "OpLogicalNot" ("bvec2(true, false)")
            unary(BOOL), Each(bits::not),
            "The opposite truth value.",
            c: &[(ANY, "!x")];
        Neg "neg" "neg" "OpSNegate OpFNegate" ("vec2(1.5, 0.0)")
            NEGATION, Each(arithmetic::neg),
            "Negates. A float has its sign bit inverted, even a zero; an unsigned integer wraps.",
            today: WIDENED, glsl: WRAPS, c: &[(INTEGERS, "({T})(0u - (uint32_t)x)"), (ANY, "-x")];
        Abs "abs" "abs" "SAbs FAbs" ("ivec2(-7, 7)")
            unary(SIGNED), Each(arithmetic::abs),
            "The absolute value. A float has its sign bit cleared.",
            today: WIDENED, glsl: WRAPS, c: &[(INTEGERS, "x < 0 ? ({T})(0u - (uint32_t)x) : x"), (ANY, "fabs{f}(x)")];
        Sign "sign" "sign" "SSign FSign" ("vec3(-2.5, 0.0, 9.0)")
            unary(SIGNED), Each(arithmetic::sign),
            "-1, 0 or 1, after the operand's sign. A NaN counts as zero.",
            today: WIDENED, glsl: "The sign of a NaN is undefined.", c: &[(ANY, "({T})((x > 0) - (x < 0))")];
        Rcp "rcp" "rcp" "" ("vec2(4.0, 0.0)")
            unary(REALS), Each(float::reciprocal),
            "The reciprocal, but that of zero is 0 and not an infinity.",
            today: "The reciprocal of a zero is the infinity of its sign.", glsl: "There is no such function, and `1.0 / 0.0` is an infinity.", c: &[(ANY, "x == 0 ? 0 : 1 / x")];
        Rsq "rsq" "rsq" "InverseSqrt" ("2.0")
            unary(REALS), Each(float::inverse_sqrt),
            "The reciprocal of the square root, with a rounding after each.",
            glsl: POSITIVE, c: &[(ANY, "1 / sqrt{f}(x)")];
        Sqrt "sqrt" "sqrt" "Sqrt" ("2.0")
            unary(REALS), Each(float::sqrt),
            "The square root; NaN for a negative number.",
            glsl: "It is undefined below zero.", c: &[(ANY, "sqrt{f}(x)")];
        Exp "exp" "exp" "Exp" ("1.0")
            unary(FLOAT), Each(|s, x| elementary::map(s, x, libm::exp)),
            "The natural exponential.",
            c: &[(ANY, "exp{f}(x)")];
        Log "log" "log" "Log" ("10.0")
            unary(FLOAT), Each(|s, x| elementary::logarithm(s, x, libm::log)),
            "The logarithm to base e.",
            glsl: POSITIVE, c: &[(ANY, "log{f}(x)")];
        Exp2 "exp2" "exp2" "Exp2" ("-3.0")
            unary(FLOAT), Each(elementary::exp2),
            "The exponential to base 2.",
            c: &[(ANY, "exp2{f}(x)")];
        Log2 "log2" "log2" "Log2" ("1024.0")
            unary(FLOAT), Each(elementary::log2),
            "The logarithm to base 2.",
            glsl: POSITIVE, c: &[(ANY, "log2{f}(x)")];
        F2i "f2i" "f2i" "OpConvertFToS" ("-2.75")
            [cast(Float, Int)], Each(conversion::convert),
            "A float as an int, cut towards zero.",
            c: C_CAST;
        F2u "f2u" "f2u" "OpConvertFToU" ("2.75")
            [cast(Float, Uint)], Each(conversion::convert),
            "A float as a uint, cut towards zero.",
            glsl: NOT_NEGATIVE, c: C_CAST;
        I2f "i2f" "i2f" "OpConvertSToF" ("16777217")
            [cast(Int, Float)], Each(conversion::convert),
            "An int rounded to a float.",
            c: C_CAST;
        F2b "f2b" "f2b" "OpFUnordNotEqual" ("vec2(-0.0, 0.5)")
            [cast(Float, Bool)], Each(conversion::convert),
            "Whether a float is other than zero, as a NaN is.",
            c: &[(ANY, "x != 0")];
        B2f "b2f" "b2f" "OpSelect" ("true")
            [cast(Bool, Float)], Each(conversion::convert),
            "A bool as 0.0 or 1.0.",
            c: C_CAST;
        I2b "i2b" "i2b" "OpINotEqual" ("ivec2(0, -3)")
            unary_to(Bool, INTEGERS), Each(conversion::convert),
            "Whether an integer is other than zero.",
            c: &[(ANY, "x != 0")];
        B2i "b2i" "b2i" "OpSelect" ("true")
            [cast(Bool, Int)], Each(conversion::convert),
            "A bool as 0 or 1.",
            c: C_CAST;
        U2f "u2f" "u2f" "OpConvertUToF" ("0xffffffffu")
            [cast(Uint, Float)], Each(conversion::convert),
            "A uint rounded to a float.",
            c: C_CAST;
        I2u "i2u" "i2u" "OpBitcast" ("-1")
            [cast(Int, Uint)], Each(conversion::convert),
            "An int as a uint, with no bit changed.",
            c: C_CAST;
        U2i "u2i" "u2i" "OpBitcast" ("0x80000000u")
            [cast(Uint, Int)], Each(conversion::convert),
            "A uint as an int, with no bit changed.",
            c: C_CAST;
        D2f "d2f" "d2f" "OpFConvert" ("0.1lf")
            [cast(Double, Float)], Each(conversion::convert),
            "A double rounded to a float.",
            glsl: "A double that is too large becomes an infinity, which C does not promise.", c: C_CAST;
        F2d "f2d" "f2d" "OpFConvert" ("0.1")
            [cast(Float, Double)], Each(conversion::convert),
            "A float widened to a double, which loses nothing.",
            c: C_CAST;
        D2i "d2i" "d2i" "OpConvertFToS" ("-2.75lf")
            [cast(Double, Int)], Each(conversion::convert),
            "A double as an int, cut towards zero.",
            c: C_CAST;
        I2d "i2d" "i2d" "OpConvertSToF" ("16777217")
            [cast(Int, Double)], Each(conversion::convert),
            "An int as a double, which loses nothing.",
            c: C_CAST;
        D2u "d2u" "d2u" "OpConvertFToU" ("4294967295.5lf")
            [cast(Double, Uint)], Each(conversion::convert),
            "A double as a uint, cut towards zero.",
            glsl: NOT_NEGATIVE, c: C_CAST;
        U2d "u2d" "u2d" "OpConvertUToF" ("0xffffffffu")
            [cast(Uint, Double)], Each(conversion::convert),
            "A uint as a double, which loses nothing.",
            c: C_CAST;
        D2b "d2b" "d2b" "OpFUnordNotEqual" ("1e-300lf")
            [cast(Double, Bool)], Each(conversion::convert),
            "Whether a double is other than zero, as a NaN is.",
            c: &[(ANY, "x != 0")];
        BitcastI2f "bitcast_i2f" "bitcast_i2f" "OpBitcast" ("0x3f800000")
            [cast(Int, Float)], Whole(conversion::bitcast),
            "The float that has an int's bits.",
            c: &[(ANY, "ir_bits_to_float((uint32_t)x)")];
        BitcastF2i "bitcast_f2i" "bitcast_f2i" "OpBitcast" ("-2.0")
            [cast(Float, Int)], Whole(conversion::bitcast),
            "The int that has a float's bits.",
            c: &[(ANY, "({T})ir_float_to_bits(x)")];
        BitcastU2f "bitcast_u2f" "bitcast_u2f" "OpBitcast" ("0x40490fdbu")
            [cast(Uint, Float)], Whole(conversion::bitcast),
            "The float that has a uint's bits.",
            c: &[(ANY, "ir_bits_to_float(x)")];
        BitcastF2u "bitcast_f2u" "bitcast_f2u" "OpBitcast" ("1.0")
            [cast(Float, Uint)], Whole(conversion::bitcast),
            "The uint that has a float's bits.",
            c: &[(ANY, "ir_float_to_bits(x)")];
        Trunc "trunc" "trunc" "Trunc" ("vec2(2.75, -0.5)")
            unary(REALS), Each(|s, x| float::map(s, x, libm::trunc)),
            "The next whole number in the direction of zero.",
            c: &[(ANY, "trunc{f}(x)")];
        Ceil "ceil" "ceil" "Ceil" ("vec2(2.25, -0.5)")
            unary(REALS), Each(|s, x| float::map(s, x, libm::ceil)),
            "The least whole number that is not below the operand.",
            c: &[(ANY, "ceil{f}(x)")];
        Floor "floor" "floor" "Floor" ("vec2(2.75, -0.5)")
            unary(REALS), Each(|s, x| float::map(s, x, libm::floor)),
            "The greatest whole number that is not above the operand.",
            c: &[(ANY, "floor{f}(x)")];
        Fract "fract" "fract" "Fract" ("vec2(2.75, -1e-10)")
            unary(REALS), Each(float::fract),
            "x - floor(x), which rounds up to 1.0 when x is just below zero.",
            c: &[(ANY, "x - floor{f}(x)")];
        RoundEven "round_even" "round_even" "RoundEven" ("vec2(2.5, 3.5)")
            unary(REALS), Each(|s, x| float::map(s, x, libm::roundeven)),
            "Rounds to a whole number; a half goes to the even neighbour.",
            c: &[(ANY, "nearbyint{f}(x)")];
        Sin "sin" "sin" "Sin" ("3.1415927")
            unary(FLOAT), Each(|s, x| elementary::map(s, x, libm::sin)),
            "The sine, of radians.",
            c: &[(ANY, "sin{f}(x)")];
        Cos "cos" "cos" "Cos" ("1.0")
            unary(FLOAT), Each(|s, x| elementary::map(s, x, libm::cos)),
            "The cosine, of radians.",
            c: &[(ANY, "cos{f}(x)")];
        DFdx "dFdx" "dFdx" "OpDPdx" ("5.0")
            unary(FLOAT), Each(float::derivative),
            "The rate of change across the screen: 0 for any constant.",
            c: &[(ANY, "0")];
        DFdxCoarse "dFdx_coarse" "dFdxCoarse" "OpDPdxCoarse" ("5.0")
            unary(FLOAT), Each(float::derivative),
            "The coarse rate of change across the screen: 0 for any constant.",
            c: &[(ANY, "0")];
        DFdxFine "dFdx_fine" "dFdxFine" "OpDPdxFine" ("5.0")
            unary(FLOAT), Each(float::derivative),
            "The fine rate of change across the screen: 0 for any constant.",
            c: &[(ANY, "0")];
        DFdy "dFdy" "dFdy" "OpDPdy" ("5.0")
            unary(FLOAT), Each(float::derivative),
            "The rate of change down the screen: 0 for any constant.",
            c: &[(ANY, "0")];
        DFdyCoarse "dFdy_coarse" "dFdyCoarse" "OpDPdyCoarse" ("5.0")
            unary(FLOAT), Each(float::derivative),
            "The coarse rate of change down the screen: 0 for any constant.",
            c: &[(ANY, "0")];
        DFdyFine "dFdy_fine" "dFdyFine" "OpDPdyFine" ("5.0")
            unary(FLOAT), Each(float::derivative),
            "The fine rate of change down the screen: 0 for any constant.",
            c: &[(ANY, "0")];
        PackSnorm2x16 "pack_snorm_2x16" "packSnorm2x16" "PackSnorm2x16" ("vec2(1.0, -0.5)")
            [Signature::plain(ONE_UINT, &[fixed(Float, 2)])], Whole(|s, x| packing::pack_normalised(s, x, Int16)),
            "Two numbers, clamped to [-1, 1], as signed 16-bit fractions of 32767; x is lowest.",
            today: "A NaN is packed as -1.";
        PackSnorm4x8 "pack_snorm_4x8" "packSnorm4x8" "PackSnorm4x8" ("vec4(1.0, -1.0, 0.5, 0.0)")
            [Signature::plain(ONE_UINT, &[fixed(Float, 4)])], Whole(|s, x| packing::pack_normalised(s, x, Int8)),
            "Four numbers, clamped to [-1, 1], as signed 8-bit fractions of 127; x is lowest.",
            today: "A NaN is packed as -1.";
        PackUnorm2x16 "pack_unorm_2x16" "packUnorm2x16" "PackUnorm2x16" ("vec2(1.0, 0.5)")
            [Signature::plain(ONE_UINT, &[fixed(Float, 2)])], Whole(|s, x| packing::pack_normalised(s, x, Uint16)),
            "Two numbers, clamped to [0, 1], as 16-bit fractions of 65535; x is lowest.",
            today: "A NaN is packed as 0.";
        PackUnorm4x8 "pack_unorm_4x8" "packUnorm4x8" "PackUnorm4x8" ("vec4(1.0, 0.5, 0.25, 0.0)")
            [Signature::plain(ONE_UINT, &[fixed(Float, 4)])], Whole(|s, x| packing::pack_normalised(s, x, Uint8)),
            "Four numbers, clamped to [0, 1], as 8-bit fractions of 255; x is lowest.",
            today: "A NaN is packed as 0.";
        PackHalf2x16 "pack_half_2x16" "packHalf2x16" "PackHalf2x16" ("vec2(1.0, -2.0)")
            [Signature::plain(ONE_UINT, &[fixed(Float, 2)])], Whole(packing::pack_half),
            "Two floats rounded to the nearest halves, in one word; x is lowest.",
            glsl: "The rounding mode is not laid down, so a driver may round toward zero.";
        UnpackSnorm2x16 "unpack_snorm_2x16" "unpackSnorm2x16" "UnpackSnorm2x16" ("0x80007fffu")
            [Signature::plain(fixed(Float, 2), &[ONE_UINT])], Whole(|s, x| packing::unpack_normalised(s, x, Int16)),
            "Two signed 16-bit fields over 32767, no lower than -1.";
        UnpackSnorm4x8 "unpack_snorm_4x8" "unpackSnorm4x8" "UnpackSnorm4x8" ("0x0040807fu")
            [Signature::plain(fixed(Float, 4), &[ONE_UINT])], Whole(|s, x| packing::unpack_normalised(s, x, Int8)),
            "Four signed bytes over 127, no lower than -1.";
        UnpackUnorm2x16 "unpack_unorm_2x16" "unpackUnorm2x16" "UnpackUnorm2x16" ("0x8000ffffu")
            [Signature::plain(fixed(Float, 2), &[ONE_UINT])], Whole(|s, x| packing::unpack_normalised(s, x, Uint16)),
            "Two 16-bit fields over 65535.";
        UnpackUnorm4x8 "unpack_unorm_4x8" "unpackUnorm4x8" "UnpackUnorm4x8" ("0x004080ffu")
            [Signature::plain(fixed(Float, 4), &[ONE_UINT])], Whole(|s, x| packing::unpack_normalised(s, x, Uint8)),
            "Four bytes over 255.";
        UnpackHalf2x16 "unpack_half_2x16" "unpackHalf2x16" "UnpackHalf2x16" ("0xc0003c00u")
            [Signature::plain(fixed(Float, 2), &[ONE_UINT])], Whole(packing::unpack_half),
            "The two halves in a word, widened to floats.";
        BitfieldReverse "bitfield_reverse" "bitfield_reverse" "OpBitReverse" ("1u")
            unary(INTEGERS), Each(bits::reverse),
            "The bits in the opposite order.",
            c: &[(ANY, "({T})ir_reverse_bits((uint32_t)x)")];
        BitCount "bit_count" "bit_count" "OpBitCount" ("0xf0f0u")
            unary_to(Int, INTEGERS), Each(bits::count),
            "The number of set bits.";
        FindMsb "find_msb" "find_msb" "FindSMsb FindUMsb" ("ivec3(256, 0, -2)")
            unary_to(Int, INTEGERS), Each(bits::find_msb),
            "The index of the top set bit, or top clear bit of a negative int; -1 if there is none.";
        FindLsb "find_lsb" "find_lsb" "FindILsb" ("uvec2(40u, 0u)")
            unary_to(Int, INTEGERS), Each(bits::find_lsb),
            "The index of the bottom set bit; -1 if there is none.",
            glsl: "`findLSB` of the smallest int is 31; in Mesa's C that is undefined.";
        Saturate "saturate" "sat" "FClamp" ("vec3(-1.0, 0.5, 2.0)")
            unary(FLOAT), Each(float::saturate),
            "Clamps to [0, 1], leaving NaN and -0 as they are.",
            today: "It turns both NaN and -0 into +0.", glsl: "It is written `clamp(x, 0.0, 1.0)`, and undefined for a NaN.", c: &[(ANY, "x < 0 ? 0 : x > 1 ? 1 : x")];
        PackDouble2x32 "pack_double_2x32" "packDouble2x32" "PackDouble2x32" ("uvec2(0u, 0x3ff00000u)")
            [Signature::plain(fixed(Double, 1), &[fixed(Uint, 2)])], Whole(packing::pack_double),
            "The double whose low word is x and whose high word is y.",
            glsl: "The result is unspecified if the words make an infinity or a NaN.";
        UnpackDouble2x32 "unpack_double_2x32" "unpackDouble2x32" "UnpackDouble2x32" ("0.1lf")
            [Signature::plain(fixed(Uint, 2), &[fixed(Double, 1)])], Whole(conversion::bitcast),
            "The low and the high word of a double.";
        FrexpSig "frexp_sig" "frexp_sig" "FrexpStruct" ("12.0")
            unary(REALS), Each(float::significand),
            "The m in x = m * 2^e, where m is at least 0.5 and below 1 in size, or is zero.",
            today: NEVER_FOLDED;
        FrexpExp "frexp_exp" "frexp_exp" "FrexpStruct" ("12.0")
            unary_to(Int, REALS), Each(float::exponent),
            "The e in x = m * 2^e, for the m that frexp_sig gives.",
            today: NEVER_FOLDED;
        Noise "noise" "noise" "" ("position")
            [Signature::plain(fixed(Float, 1), &[gen_of(Float)])], Needs("the implementation's own noise function"),
            "A noise value of the implementation's choosing.",
            today: REMOVED;
        SubroutineToInt "subroutine_to_int" "subroutine_to_int" "" ("shade")
            [Signature::plain(ONE_INT, &[opaque("subroutine")])], Needs("the subroutine that the application selects"),
            "Which function a subroutine uniform is set to.";
        InterpolateAtCentroid "interpolate_at_centroid" "interpolate_at_centroid" "InterpolateAtCentroid" ("colour")
            unary(FLOAT), Needs("a fragment input and the pixel's coverage"),
            "Samples a fragment input at the centroid.";
        GetBufferSize "get_buffer_size" "get_buffer_size" "" ("block")
            [Signature::plain(ONE_INT, &[ONE_UINT])], Needs("the buffer that is bound to the block"),
            "How many bytes a block's buffer has.";
        SsboUnsizedArrayLength "ssbo_unsized_array_length" "ssbo_unsized_array_length" "OpArrayLength" ("lights")
            [Signature::plain(ONE_INT, &[opaque("buffer_array[]")])], Needs("the buffer that is bound to the block"),
            "The length of the run-time array that ends a storage block.";
        VoteAny "vote_any" "vote_any" "OpSubgroupAnyKHR" ("visible")
            [Signature::plain(ONE_BOOL, &[ONE_BOOL])], Needs("the values of the other invocations"),
            "Whether the operand holds in some active invocation.",
            today: REMOVED;
        VoteAll "vote_all" "vote_all" "OpSubgroupAllKHR" ("visible")
            [Signature::plain(ONE_BOOL, &[ONE_BOOL])], Needs("the values of the other invocations"),
            "Whether the operand holds in each active invocation.",
            today: REMOVED;
        VoteEq "vote_eq" "vote_eq" "OpSubgroupAllEqualKHR" ("visible")
            [Signature::plain(ONE_BOOL, &[ONE_BOOL])], Needs("the values of the other invocations"),
            "Whether the active invocations agree on the operand.",
            today: REMOVED;
        Add "add" "+" "OpIAdd OpFAdd" ("0.1, 0.2")
            ARITHMETIC, Each(arithmetic::add),
            "Adds, component by component.",
            today: WIDENED, glsl: WRAPS;
        Sub "sub" "-" "OpISub OpFSub" ("uvec2(5u, 0u), 1u")
            ARITHMETIC, Each(arithmetic::sub),
            "Subtracts, component by component.",
            today: WIDENED, glsl: WRAPS;
        Mul "mul" "*" "OpIMul OpFMul OpVectorTimesScalar OpMatrixTimesScalar OpVectorTimesMatrix OpMatrixTimesVector OpMatrixTimesMatrix" ("mat2(1, 2, 3, 4), vec2(1, 10)")
            MULTIPLICATION, Whole(arithmetic::mul),
            "Multiplies: as in linear algebra when a matrix meets a matrix or vector, else component by component.",
            today: WIDENED, glsl: WRAPS;
        ImulHigh "imul_high" "imul_high" "OpSMulExtended OpUMulExtended" ("0x80000000u, 6u")
            binary(INTEGERS), Each(arithmetic::mul_high),
            "The high word of the double-width product.",
            today: NEVER_FOLDED;
        Div "div" "/" "OpSDiv OpUDiv OpFDiv" ("ivec2(-7, 1), ivec2(2, 0)")
            ARITHMETIC, Each(arithmetic::div),
            "Divides, component by component. An integer quotient is cut towards zero, and is 0 for a zero divisor.",
            today: WIDENED, glsl: "Integer division by zero is undefined.";
        Carry "carry" "carry" "OpIAddCarry" ("0xffffffffu, 1u")
            binary(UINT), Each(arithmetic::carry),
            "The bit that adding the operands carries out.",
            today: NEVER_FOLDED;
        Borrow "borrow" "borrow" "OpISubBorrow" ("1u, 2u")
            binary(UINT), Each(arithmetic::borrow),
            "The bit that subtracting the operands borrows.",
            today: NEVER_FOLDED;
        Mod "mod" "%" "OpSRem OpUMod OpFMod" ("vec2(5.5, -5.5), 2.0")
            broadcast(NUMBERS), Each(arithmetic::modulo),
            "For integers C's remainder, and 0 for a zero divisor. For floats x - y * floor(x / y), each step rounded.",
            today: WIDENED, glsl: "`%` takes only integers, and is undefined for a zero divisor or a negative operand. Floats use `mod`.";
        Less "less" "<" "OpSLessThan OpULessThan OpFOrdLessThan" ("ivec2(1, 2), ivec2(2)")
            compare(NUMBERS), Each(|_, x| comparison::holds(x, Ordering::is_lt)),
            "x < y in each component; never so with a NaN.",
            today: WIDENED;
        Greater "greater" ">" "OpSGreaterThan OpUGreaterThan OpFOrdGreaterThan" ("ivec2(3, 2), ivec2(2)")
            compare(NUMBERS), Each(|_, x| comparison::holds(x, Ordering::is_gt)),
            "x > y in each component; never so with a NaN.",
            today: REMOVED;
        Lequal "lequal" "<=" "OpSLessThanEqual OpULessThanEqual OpFOrdLessThanEqual" ("ivec2(2, 3), ivec2(2)")
            compare(NUMBERS), Each(|_, x| comparison::holds(x, Ordering::is_le)),
            "x <= y in each component; never so with a NaN.",
            today: REMOVED;
        Gequal "gequal" ">=" "OpSGreaterThanEqual OpUGreaterThanEqual OpFOrdGreaterThanEqual" ("ivec2(2, 1), ivec2(2)")
            compare(NUMBERS), Each(|_, x| comparison::holds(x, Ordering::is_ge)),
            "x >= y in each component; never so with a NaN.",
            today: WIDENED;
        Equal "equal" "==" "OpLogicalEqual OpIEqual OpFOrdEqual" ("vec2(0.0, 1.0), vec2(-0.0, 2.0)")
            compare(ANY), Each(|_, x| comparison::holds(x, Ordering::is_eq)),
            "x == y in each component; never so with a NaN.",
            today: WIDENED;
        Nequal "nequal" "!=" "OpLogicalNotEqual OpINotEqual OpFUnordNotEqual" ("vec2(0.0, 1.0), vec2(-0.0, 2.0)")
            compare(ANY), Each(comparison::not_equal),
            "x != y in each component; always so with a NaN.",
            today: WIDENED;
        AllEqual "all_equal" "all_equal" "" ("ivec2(1, 2), ivec2(1, 3)")
            EQUALITY, Whole(|_, x| comparison::all_equal(x).into()),
            "One bool: whether the operands are equal throughout.",
            today: WIDENED;
        AnyNequal "any_nequal" "any_nequal" "" ("ivec2(1, 2), ivec2(1, 3)")
            EQUALITY, Whole(|_, x| (!comparison::all_equal(x)).into()),
            "One bool: whether the operands differ anywhere.",
            today: WIDENED;
        Lshift "lshift" "<<" "OpShiftLeftLogical" ("3u, 31")
            SHIFT, Each(bits::shift_left),
            "Moves the bits up, and drops those that leave the top.",
            today: WIDENED;
        Rshift "rshift" ">>" "OpShiftRightArithmetic OpShiftRightLogical" ("-16, 2")
            SHIFT, Each(bits::shift_right),
            "Moves the bits down; an int keeps its sign.",
            today: WIDENED;
        BitAnd "bit_and" "&" "OpBitwiseAnd" ("12, 10")
            broadcast(INTEGERS), Each(bits::and),
            "Bitwise and.",
            today: WIDENED;
        BitXor "bit_xor" "^" "OpBitwiseXor" ("12, 10")
            broadcast(INTEGERS), Each(bits::xor),
            "Bitwise exclusive or.",
            today: WIDENED;
        BitOr "bit_or" "|" "OpBitwiseOr" ("12, 10")
            broadcast(INTEGERS), Each(bits::or),
            "Bitwise or.",
            today: WIDENED;
        LogicAnd "logic_and" "&&" "OpLogicalAnd" ("bvec2(true), bvec2(true, false)")
            binary(BOOL), Each(bits::and),
            "Logical and, without short-circuiting.",
            glsl: "The operands are scalars, and the second is skipped if the first decides.";
        LogicXor "logic_xor" "^^" "OpLogicalNotEqual" ("bvec2(true), bvec2(true, false)")
            binary(BOOL), Each(bits::xor),
            "Logical exclusive or.";
        LogicOr "logic_or" "||" "OpLogicalOr" ("bvec2(false), bvec2(true, false)")
            binary(BOOL), Each(bits::or),
            "Logical or, without short-circuiting.",
            glsl: "The operands are scalars, and the second is skipped if the first decides.";
        Dot "dot" "dot" "OpDot" ("vec3(1, 2, 3), vec3(4, 5, 6)")
            [Signature::new(REALS, SCALAR, &[GEN, GEN])], Whole(vector::dot),
            "The dot product, summed from +0 in order, with every product and sum rounded.";
        Min "min" "min" "SMin UMin FMin" ("vec2(1.0, 0.0), vec2(2.0, -0.0)")
            broadcast(NUMBERS), Each(arithmetic::min),
            "x < y ? x : y, so a tie or a NaN gives y.",
            today: WIDENED, glsl: "A tie gives x, which shows with zeros of opposite sign. With a NaN the result is undefined.";
        Max "max" "max" "SMax UMax FMax" ("ivec2(-3, 3), 0")
            broadcast(NUMBERS), Each(arithmetic::max),
            "x > y ? x : y, so a tie or a NaN gives y.",
            today: WIDENED, glsl: "A tie gives x, which shows with zeros of opposite sign. With a NaN the result is undefined.";
        Pow "pow" "pow" "Pow" ("-2.0, 3.0")
            binary(FLOAT), Each(elementary::pow),
            "x raised to y as C defines it, which allows a negative x when y is whole.",
            glsl: "It is undefined for a negative x, and for a zero x unless y is positive.";
        UboLoad "ubo_load" "ubo_load" "OpLoad" ("block, 16u")
            [Signature::plain(opaque("T"), &[ONE_UINT, ONE_UINT])], Needs("the contents of the uniform buffer"),
            "What a uniform block holds at a byte offset.",
            today: REMOVED;
        Ldexp "ldexp" "ldexp" "Ldexp" ("vec2(0.75), ivec2(4, -130)")
            [Signature::new(REALS, GEN, &[GEN, gen_of(Int)])], Each(float::ldexp),
            "x * 2^y. A result that is subnormal, infinite or NaN is replaced by a zero of x's sign.",
            glsl: "A subnormal result may be kept, and overflow is undefined.";
        VectorExtract "vector_extract" "vector_extract" "OpVectorExtractDynamic" ("vec3(1, 2, 3), 7")
            [Signature::new(ANY, SCALAR, &[VECTOR, ONE_INT])], Whole(vector::extract),
            "One component, by an index that is clamped to the vector.",
            today: WIDENED, glsl: "A constant index that is out of range is an error.";
        InterpolateAtOffset "interpolate_at_offset" "interpolate_at_offset" "InterpolateAtOffset" ("colour, vec2(0.25)")
            [Signature::new(FLOAT, GEN, &[GEN, fixed(Float, 2)])], Needs("a fragment input and the pixel's position"),
            "Samples a fragment input away from the middle of the pixel.";
        InterpolateAtSample "interpolate_at_sample" "interpolate_at_sample" "InterpolateAtSample" ("colour, 0")
            [Signature::new(FLOAT, GEN, &[GEN, ONE_INT])], Needs("a fragment input and the sample positions"),
            "Samples a fragment input where one of the pixel's samples lies.";
        Fma "fma" "fma" "Fma" ("0.1, 10.0, -1.0")
            [Signature::new(REALS, GEN, &[GEN; 3])], Each(float::fma),
            "x * y + z, not fused: the product is rounded before the sum.",
            glsl: "An implementation may fuse the two steps, and round once.";
        Lrp "lrp" "lrp" "FMix" ("2.0, 4.0, 0.25")
            BLEND, Each(float::blend),
            "x * (1 - a) + y * a, each step rounded.";
        Csel "csel" "csel" "OpSelect" ("bvec2(true, false), ivec2(1), ivec2(2)")
            [Signature::new(ANY, GEN, &[gen_of(Bool), GEN, GEN])], Each(comparison::select),
            "c ? x : y in each component.",
            today: WIDENED;
        BitfieldExtract "bitfield_extract" "bitfield_extract" "OpBitFieldSExtract OpBitFieldUExtract" ("0xf0, 4, 4")
            [Signature::new(INTEGERS, GEN, &[GEN, gen_of(Int), gen_of(Int)])], Each(bits::extract),
            "The field at an offset and of a count of bits, signed for an int; 0 if it is empty or does not fit.",
            glsl: "A field that does not fit is undefined, and one offset and count serve all components.";
        VectorInsert "vector_insert" "vector_insert" "OpVectorInsertDynamic" ("vec3(0), 9.0, 1")
            [Signature::new(ANY, VECTOR, &[VECTOR, SCALAR, ONE_INT])], Whole(vector::insert),
            "The vector with a new value for one component.",
            today: WIDENED, glsl: "A constant index that is out of range is an error.";
        BitfieldInsert "bitfield_insert" "bitfield_insert" "OpBitFieldInsert" ("0xffu, 0u, 2, 4")
            [Signature::new(INTEGERS, GEN, &[GEN, GEN, gen_of(Int), gen_of(Int)])], Each(bits::insert),
            "x with y written into the field at an offset and of a count of bits; x if that is empty, else 0 if it does not fit.",
            glsl: "A field that does not fit is undefined, and one offset and count serve all components.";
        Vector "vector" "vector" "OpCompositeConstruct" ("1.0, 2.0, 3.0")
            VECTORS, Whole(vector::build),
            "The vector of two, three or four scalars.",
            today: WIDENED;
    }
    Added {
        B2f16 "b2f16" "b2f16" "OpSelect" ("true")
            [cast(Bool, Float16)], Each(conversion::convert),
            "A bool as the half 0.0 or 1.0.";
        F2f16 "f2f16" "f2f16" "OpFConvert" ("0.3")
            [cast(Float, Float16)], Each(conversion::convert),
            "A float rounded to a half; from 65520 on, an infinity.";
        F2fmp "f2fmp" "f2fmp" "OpFConvert" ("70000.0")
            [cast(Float, Float16)], Each(conversion::convert),
            "A mediump float narrowed to a half. It folds as f2f16 does, but an optimizer may remove it.";
        F162f "f162f" "f162f" "OpFConvert" ("0.1hf")
            [cast(Float16, Float)], Each(conversion::convert),
            "A half widened to a float, which loses nothing.";
        U2f16 "u2f16" "u2f16" "OpConvertUToF" ("2049u")
            [cast(Uint, Float16)], Each(conversion::convert),
            "A uint rounded to a half; from 65520 on, an infinity.";
        F162u "f162u" "f162u" "OpConvertFToU" ("2.75hf")
            [cast(Float16, Uint)], Each(conversion::convert),
            "A half as a uint, cut towards zero.",
            glsl: NOT_NEGATIVE;
        I2f16 "i2f16" "i2f16" "OpConvertSToF" ("-2051")
            [cast(Int, Float16)], Each(conversion::convert),
            "An int rounded to a half; from 65520 on, an infinity.";
        F162i "f162i" "f162i" "OpConvertFToS" ("-2.75hf")
            [cast(Float16, Int)], Each(conversion::convert),
            "A half as an int, cut towards zero.";
        D2f16 "d2f16" "d2f16" "OpFConvert" ("1.00048828126lf")
            [cast(Double, Float16)], Each(conversion::through_float),
            "A double rounded to a float, and that to a half.",
            glsl: "`float16_t(x)` is one conversion, so it rounds once.";
        F162d "f162d" "f162d" "OpFConvert" ("0.1hf")
            [cast(Float16, Double)], Each(conversion::convert),
            "A half widened to a double, which loses nothing.";
        U642f16 "u642f16" "u642f16" "OpConvertUToF" ("65519ul")
            [cast(Uint64, Float16)], Each(conversion::convert),
            "A uint64_t rounded to a half; from 65520 on, an infinity.";
        F162u64 "f162u64" "f162u64" "OpConvertFToU" ("65504.0hf")
            [cast(Float16, Uint64)], Each(conversion::convert),
            "A half as a uint64_t, cut towards zero.",
            glsl: NOT_NEGATIVE;
        I642f16 "i642f16" "i642f16" "OpConvertSToF" ("-65520l")
            [cast(Int64, Float16)], Each(conversion::convert),
            "An int64_t rounded to a half; from 65520 on, an infinity.";
        F162i64 "f162i64" "f162i64" "OpConvertFToS" ("-2.75hf")
            [cast(Float16, Int64)], Each(conversion::convert),
            "A half as an int64_t, cut towards zero.";
        I2i "i2i" "i2i" "OpSConvert" ("0x18000")
            [cast(Int, Int16), cast(Int16, Int)], Each(conversion::convert),
            "The low half of an int, or an int16_t widened with its sign.";
        I2imp "i2imp" "i2imp" "OpSConvert" ("-40000")
            [cast(Int, Int16)], Each(conversion::convert),
            "A mediump int narrowed to its low half.";
        U2u "u2u" "u2u" "OpUConvert" ("0x12345u")
            [cast(Uint, Uint16), cast(Uint16, Uint)], Each(conversion::convert),
            "The low half of a uint, or a uint16_t widened with zeros.";
        U2ump "u2ump" "u2ump" "OpUConvert" ("65537u")
            [cast(Uint, Uint16)], Each(conversion::convert),
            "A mediump uint narrowed to its low half.";
        F162b "f162b" "f162b" "OpFUnordNotEqual" ("-0.0hf")
            [cast(Float16, Bool)], Each(conversion::convert),
            "Whether a half is other than zero, as a NaN is.";
        BitcastU642d "bitcast_u642d" "bitcast_u642d" "OpBitcast" ("0x400921fb54442d18ul")
            [cast(Uint64, Double)], Whole(conversion::bitcast),
            "The double that has a uint64_t's bits.";
        BitcastI642d "bitcast_i642d" "bitcast_i642d" "OpBitcast" ("0x3ff0000000000000l")
            [cast(Int64, Double)], Whole(conversion::bitcast),
            "The double that has an int64_t's bits.";
        BitcastD2u64 "bitcast_d2u64" "bitcast_d2u64" "OpBitcast" ("1.0lf")
            [cast(Double, Uint64)], Whole(conversion::bitcast),
            "The uint64_t that has a double's bits.";
        BitcastD2i64 "bitcast_d2i64" "bitcast_d2i64" "OpBitcast" ("-2.0lf")
            [cast(Double, Int64)], Whole(conversion::bitcast),
            "The int64_t that has a double's bits.";
        I642i "i642i" "i642i" "OpSConvert" ("0x1ffffffffl")
            [cast(Int64, Int)], Each(conversion::convert),
            "The low word of an int64_t, as an int.";
        U642i "u642i" "u642i" "OpSConvert" ("0x180000000ul")
            [cast(Uint64, Int)], Each(conversion::convert),
            "The low word of a uint64_t, as an int.";
        I642u "i642u" "i642u" "OpUConvert" ("-1l")
            [cast(Int64, Uint)], Each(conversion::convert),
            "The low word of an int64_t, as a uint.";
        U642u "u642u" "u642u" "OpUConvert" ("0x100000002ul")
            [cast(Uint64, Uint)], Each(conversion::convert),
            "The low word of a uint64_t, as a uint.";
        I642b "i642b" "i642b" "OpINotEqual" ("0x100000000l")
            [cast(Int64, Bool)], Each(conversion::convert),
            "Whether an int64_t is other than zero.";
        I642f "i642f" "i642f" "OpConvertSToF" ("-16777217l")
            [cast(Int64, Float)], Each(conversion::convert),
            "An int64_t rounded straight to a float.";
        U642f "u642f" "u642f" "OpConvertUToF" ("0x8000008000000001ul")
            [cast(Uint64, Float)], Each(conversion::convert),
            "A uint64_t rounded straight to a float.";
        I642d "i642d" "i642d" "OpConvertSToF" ("9007199254740993l")
            [cast(Int64, Double)], Each(conversion::convert),
            "An int64_t rounded to a double.";
        U642d "u642d" "u642d" "OpConvertUToF" ("0xfffffffffffffffful")
            [cast(Uint64, Double)], Each(conversion::convert),
            "A uint64_t rounded to a double.";
        I2i64 "i2i64" "i2i64" "OpSConvert" ("-1")
            [cast(Int, Int64)], Each(conversion::convert),
            "An int widened to an int64_t, with its sign.";
        U2i64 "u2i64" "u2i64" "OpUConvert" ("0xffffffffu")
            [cast(Uint, Int64)], Each(conversion::convert),
            "A uint widened to an int64_t, with zeros.";
        B2i64 "b2i64" "b2i64" "OpSelect" ("true")
            [cast(Bool, Int64)], Each(conversion::convert),
            "A bool as the int64_t 0 or 1.";
        F2i64 "f2i64" "f2i64" "OpConvertFToS" ("-1e18")
            [cast(Float, Int64)], Each(conversion::convert),
            "A float as an int64_t, cut towards zero.";
        D2i64 "d2i64" "d2i64" "OpConvertFToS" ("-1e18lf")
            [cast(Double, Int64)], Each(conversion::convert),
            "A double as an int64_t, cut towards zero.";
        I2u64 "i2u64" "i2u64" "OpSConvert" ("-1")
            [cast(Int, Uint64)], Each(conversion::convert),
            "An int widened with its sign, then read as a uint64_t.";
        U2u64 "u2u64" "u2u64" "OpUConvert" ("0xffffffffu")
            [cast(Uint, Uint64)], Each(conversion::convert),
            "A uint widened to a uint64_t, with zeros.";
        F2u64 "f2u64" "f2u64" "OpConvertFToU" ("1e19")
            [cast(Float, Uint64)], Each(conversion::convert),
            "A float as a uint64_t, cut towards zero.",
            glsl: NOT_NEGATIVE;
        D2u64 "d2u64" "d2u64" "OpConvertFToU" ("1e19lf")
            [cast(Double, Uint64)], Each(conversion::convert),
            "A double as a uint64_t, cut towards zero.",
            glsl: NOT_NEGATIVE;
        U642i64 "u642i64" "u642i64" "OpBitcast" ("0xfffffffffffffffful")
            [cast(Uint64, Int64)], Each(conversion::convert),
            "A uint64_t as an int64_t, with no bit changed.";
        I642u64 "i642u64" "i642u64" "OpBitcast" ("-1l")
            [cast(Int64, Uint64)], Each(conversion::convert),
            "An int64_t as a uint64_t, with no bit changed.";
        Atan "atan" "atan" "Atan" ("1.0")
            unary(FLOAT), Each(|s, x| elementary::map(s, x, libm::atan)),
            "The inverse tangent, in radians.";
        Acos "acos" "acos" "Acos" ("-1.0")
            unary(FLOAT), Each(|s, x| elementary::arc(s, x, libm::acos)),
            "The inverse cosine, in radians.",
            glsl: "It is undefined outside [-1, 1].";
        Asin "asin" "asin" "Asin" ("0.5")
            unary(FLOAT), Each(|s, x| elementary::arc(s, x, libm::asin)),
            "The inverse sine, in radians.",
            glsl: "It is undefined outside [-1, 1].";
        Tanh "tanh" "tanh" "Tanh" ("1.0")
            unary(FLOAT), Each(|s, x| elementary::map(s, x, libm::tanh)),
            "The hyperbolic tangent.";
        Clz "clz" "clz" "OpUCountLeadingZerosINTEL" ("uvec2(1u, 0u)")
            unary(UINT), Each(bits::leading_zeros),
            "The number of leading zeros, which is 32 if no bit is set.";
        PackSampler2x32 "pack_sampler_2x32" "packSampler2x32" "OpConvertUToSamplerNV" ("uvec2(1u, 2u)")
            [Signature::plain(fixed(Uint64, 1), &[fixed(Uint, 2)])], Whole(conversion::bitcast),
            "The bindless sampler handle whose low word is x and whose high word is y. A uint64_t stands for it here.";
        PackImage2x32 "pack_image_2x32" "packImage2x32" "OpConvertUToImageNV" ("uvec2(1u, 2u)")
            [Signature::plain(fixed(Uint64, 1), &[fixed(Uint, 2)])], Whole(conversion::bitcast),
            "The bindless image handle whose low word is x and whose high word is y. A uint64_t stands for it here.";
        UnpackSampler2x32 "unpack_sampler_2x32" "unpackSampler2x32" "OpConvertSamplerToUNV" ("0x200000001ul")
            [Signature::plain(fixed(Uint, 2), &[fixed(Uint64, 1)])], Whole(conversion::bitcast),
            "The low and the high word of a bindless sampler handle, for which a uint64_t stands here.";
        UnpackImage2x32 "unpack_image_2x32" "unpackImage2x32" "OpConvertImageToUNV" ("0x200000001ul")
            [Signature::plain(fixed(Uint, 2), &[fixed(Uint64, 1)])], Whole(conversion::bitcast),
            "The low and the high word of a bindless image handle, for which a uint64_t stands here.";
        ImplicitlySizedArrayLength "implicitly_sized_array_length" "implicitly_sized_array_length" "" ("weights")
            [Signature::plain(ONE_INT, &[opaque("array[]")])], Needs("the linked program, which settles the array's size"),
            "The length of an array that is declared without a size.";
        PackInt2x32 "pack_int_2x32" "packInt2x32" "OpBitcast" ("ivec2(-2, -1)")
            [Signature::plain(fixed(Int64, 1), &[fixed(Int, 2)])], Whole(conversion::bitcast),
            "The int64_t whose low word is x and whose high word is y.";
        PackUint2x32 "pack_uint_2x32" "packUint2x32" "OpBitcast" ("uvec2(1u, 2u)")
            [Signature::plain(fixed(Uint64, 1), &[fixed(Uint, 2)])], Whole(conversion::bitcast),
            "The uint64_t whose low word is x and whose high word is y.";
        UnpackInt2x32 "unpack_int_2x32" "unpackInt2x32" "OpBitcast" ("-2l")
            [Signature::plain(fixed(Int, 2), &[fixed(Int64, 1)])], Whole(conversion::bitcast),
            "The low and the high word of an int64_t.";
        UnpackUint2x32 "unpack_uint_2x32" "unpackUint2x32" "OpBitcast" ("0x200000001ul")
            [Signature::plain(fixed(Uint, 2), &[fixed(Uint64, 1)])], Whole(conversion::bitcast),
            "The low and the high word of a uint64_t.";
        AddSat "add_sat" "add_sat" "OpIAddSatINTEL OpUAddSatINTEL" ("2147483647, 1")
            binary(WIDE_INTEGERS), Each(|s, x| arithmetic::saturated(s, x, |a, b| a + b)),
            "Adds, and clamps the sum to the type's range.";
        SubSat "sub_sat" "sub_sat" "OpISubSatINTEL OpUSubSatINTEL" ("1u, 2u")
            binary(WIDE_INTEGERS), Each(|s, x| arithmetic::saturated(s, x, |a, b| a - b)),
            "Subtracts, and clamps the difference to the type's range.";
        AbsSub "abs_sub" "abs_sub" "OpAbsISubINTEL OpAbsUSubINTEL" ("-2147483648, 2147483647")
            DISTANCE, Each(|s, x| arithmetic::saturated(s, x, |a, b| (a - b).abs())),
            "The absolute difference, as an unsigned number, so that it always fits.";
        Avg "avg" "average" "OpIAverageINTEL OpUAverageINTEL" ("-3, 0")
            binary(WIDE_INTEGERS), Each(|s, x| arithmetic::saturated(s, x, |a, b| (a + b) >> 1)),
            "The mean, with no overflow on the way; a half goes down.";
        AvgRound "avg_round" "average_rounded" "OpIAverageRoundedINTEL OpUAverageRoundedINTEL" ("-3, 0")
            binary(WIDE_INTEGERS), Each(|s, x| arithmetic::saturated(s, x, |a, b| (a + b + 1) >> 1)),
            "The mean, with no overflow on the way; a half goes up.";
        Mul32x16 "mul_32x16" "*" "OpIMul32x16INTEL OpUMul32x16INTEL" ("1000, 0x1fffe")
            binary(INTEGERS), Each(arithmetic::mul_32x16),
            "The low word of x times the low half of y, which is signed for an int.",
            today: "Its folder for ints reads the low half from x rather than y, apparently by mistake. That is not copied here.";
        Atan2 "atan2" "atan2" "Atan2" ("1.0, -1.0")
            binary(FLOAT), Each(elementary::atan2),
            "The inverse tangent of y / x, given as (y, x), in the quadrant of that point.",
            glsl: "It is written `atan(y, x)`, and undefined if both are zero.";
    }
    Glsl {
        Tan "tan" "tan" "Tan" ("1.0")
            unary(FLOAT), Each(|s, x| elementary::map(s, x, libm::tan)),
            "The tangent, of radians.";
        Sinh "sinh" "sinh" "Sinh" ("1.0")
            unary(FLOAT), Each(|s, x| elementary::map(s, x, libm::sinh)),
            "The hyperbolic sine.";
        Cosh "cosh" "cosh" "Cosh" ("1.0")
            unary(FLOAT), Each(|s, x| elementary::map(s, x, libm::cosh)),
            "The hyperbolic cosine.";
        Asinh "asinh" "asinh" "Asinh" ("1.0")
            unary(FLOAT), Each(|s, x| elementary::map(s, x, libm::asinh)),
            "The inverse hyperbolic sine.";
        Acosh "acosh" "acosh" "Acosh" ("2.0")
            unary(FLOAT), Each(elementary::acosh),
            "The inverse hyperbolic cosine.";
        Atanh "atanh" "atanh" "Atanh" ("0.5")
            unary(FLOAT), Each(elementary::atanh),
            "The inverse hyperbolic tangent.";
    }
}
