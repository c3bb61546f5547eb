//! Random well-typed GLSL constant expressions.

use fastrand::Rng;

/// What glslang needs to accept every type.
pub(super) const PRELUDE: &str =
    "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n";

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Bool,
    Signed,
    Unsigned,
    Real,
}

/// A scalar type: its name, what its vectors' names start with, its class and its width.
#[derive(Clone, Copy, PartialEq)]
struct Scalar(&'static str, &'static str, Class, u32);

const BOOL: Scalar = Scalar("bool", "b", Class::Bool, 1);
const FLOAT: Scalar = Scalar("float", "", Class::Real, 32);

const SCALARS: [Scalar; 14] = [
    BOOL,
    FLOAT,
    FLOAT,
    FLOAT,
    Scalar("double", "d", Class::Real, 64),
    Scalar("float16_t", "f16", Class::Real, 16),
    Scalar("int", "i", Class::Signed, 32),
    Scalar("uint", "u", Class::Unsigned, 32),
    Scalar("int64_t", "i64", Class::Signed, 64),
    Scalar("uint64_t", "u64", Class::Unsigned, 64),
    Scalar("int16_t", "i16", Class::Signed, 16),
    Scalar("uint16_t", "u16", Class::Unsigned, 16),
    Scalar("int8_t", "i8", Class::Signed, 8),
    Scalar("uint8_t", "u8", Class::Unsigned, 8),
];

/// Forms whose operands, at each `$`, have the type of the result.
const OF_NUMBERS: &str = "($ + $);($ - $);($ * $);($ / $);(- $);min($, $);max($, $);clamp($, $, $)";
const OF_INTEGERS: &str = "($ % $);($ & $);($ | $);($ ^ $);(~$);($ << 3);($ >> 5u)";
const OF_REALS: &str = "abs($);sign($);floor($);ceil($);trunc($);fract($);round($);roundEven($);sqrt($);\
mod($, $);mix($, $, $);step($, $);smoothstep($, $, $);normalize($);reflect($, $);faceforward($, $, $);fma($, $, $)";

/// The C library gives these, so they come last, where no later step magnifies its last bit.
const APPROXIMATE: &str =
    "sin cos tan asin acos atan sinh cosh tanh asinh exp log exp2 log2 inversesqrt radians degrees";

pub(super) struct Generator(Rng);

impl Generator {
    pub(super) fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    /// A type's name, and an expression of that type.
    pub(super) fn typed(&mut self) -> (String, String) {
        let (scalar, size, depth) = (
            self.scalar(),
            self.0.usize(..6).saturating_sub(2) + 1,
            self.0.u32(1..5),
        );
        let mut text = self.expression(scalar, size, depth);
        if scalar == FLOAT && self.0.u32(..4) == 0 {
            text = format!("{}({text})", self.one_of(APPROXIMATE, ' '));
        }
        (name(scalar, size), text)
    }

    fn scalar(&mut self) -> Scalar {
        SCALARS[self.0.usize(..SCALARS.len())]
    }

    fn one_of(&mut self, list: &'static str, separator: char) -> &'static str {
        self.0
            .choice(Vec::from_iter(list.split(separator)))
            .unwrap_or_default()
    }

    fn expression(&mut self, scalar: Scalar, size: usize, depth: u32) -> String {
        let (Scalar(_, prefix, class, _), ty) = (scalar, name(scalar, size));
        if depth == 0 {
            let literals = Vec::from_iter((0..size).map(|_| self.literal(scalar)));
            return format!("{ty}({})", literals.join(", "));
        }
        let (other, other_size) = (self.scalar(), self.0.usize(2..5));
        let (form, operand, operand_size) = match (self.0.u32(..10), class) {
            (0, _) => (format!("{ty}($)"), other, size),
            (1, _) => (format!("($).{}", &"yxxy"[..size]), scalar, other_size),
            (2, _) => (
                format!("({} ? $ : $)", self.expression(BOOL, 1, depth - 1)),
                scalar,
                size,
            ),
            (_, Class::Bool) => {
                let forms = match (size, other == BOOL) {
                    (1, true) => "($ && $);($ || $);($ ^^ $);(!$)",
                    (1, false) => "($ < $);($ <= $);($ > $);($ >= $);($ == $);($ != $)",
                    (_, true) => "not($);equal($, $)",
                    (_, false) => "lessThan($, $);greaterThanEqual($, $);notEqual($, $)",
                };
                (self.one_of(forms, ';').to_owned(), other, size)
            }
            (3, Class::Real) if size == 1 => (
                self.one_of("dot($, $);length($);distance($, $)", ';')
                    .to_owned(),
                scalar,
                other_size,
            ),
            (3, Class::Real) => (
                format!("({prefix}mat{size}({}) * $)", vec!["$"; size].join(", ")),
                scalar,
                size,
            ),
            (4..7, Class::Real) => (self.one_of(OF_REALS, ';').to_owned(), scalar, size),
            (3, Class::Signed) => ("abs($)".to_owned(), scalar, size),
            (4..7, _) => (self.one_of(OF_INTEGERS, ';').to_owned(), scalar, size),
            _ => (self.one_of(OF_NUMBERS, ';').to_owned(), scalar, size),
        };
        let mut pieces = form.split('$').map(str::to_owned);
        let first = pieces.next().unwrap_or_default();
        pieces.fold(first, |text, piece| {
            let depth = self.0.u32(..depth);
            text + &self.expression(operand, operand_size, depth) + &piece
        })
    }

    /// An operand for a constructor of `scalar`.
    fn literal(&mut self, Scalar(_, _, class, width): Scalar) -> String {
        let sign = if class != Class::Unsigned && self.0.u32(..4) == 0 {
            "-"
        } else {
            ""
        };
        match (class, self.0.u32(..8)) {
            (Class::Bool, _) => self.0.bool().to_string(),
            (Class::Real, kind) => {
                let number = match kind {
                    0 => self
                        .one_of("0.0 1.0 0.5 2.5 0.1 2049.0 1e-3", ' ')
                        .to_owned(),
                    1 if width > 16 => format!("{}e{}", self.0.u32(1..1000), self.0.i32(-30..30)),
                    2 => format!(
                        "{}{}e-{}",
                        self.0.u32(1..50),
                        self.one_of("0 00 000 00.0 0.5", ' '),
                        self.0.u32(..4)
                    ),
                    _ => format!("{}.{}", self.0.u32(..20), self.0.u32(..10_000)),
                };
                let suffix = ["hf", "", "lf"][width as usize / 32];
                format!("{sign}{number}{suffix}")
            }
            (_, 0 | 1) => format!("{:#x}ul", self.0.u64(..) >> (64 - width)),
            _ => format!("{sign}{}", self.0.u32(..100)),
        }
    }
}

fn name(Scalar(scalar, prefix, ..): Scalar, size: usize) -> String {
    match size {
        1 => scalar.to_owned(),
        _ => format!("{prefix}vec{size}"),
    }
}
