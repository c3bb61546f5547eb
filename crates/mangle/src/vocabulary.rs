//! The words that OpenCL C reserves or defines.

use spvlens_diagnostic::closest;

use crate::signature::{Access, AddressSpace, Image, Opaque, Scalar, Type};

/// What OpenCL C makes of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordClass {
    /// A built-in type, or part of the name of one.
    Type,
    /// A qualifier or another keyword.
    Keyword,
}

/// The class of `word`, or `None` if it is free to be a name.
///
/// ```
/// use spvlens_mangle::{WordClass, classify};
///
/// assert_eq!(classify("float4"), Some(WordClass::Type));
/// assert_eq!(classify("__global"), Some(WordClass::Keyword));
/// assert_eq!(classify("float5"), None);
/// ```
pub fn classify(word: &str) -> Option<WordClass> {
    match keyword(word) {
        Some(
            Keyword::Signed | Keyword::Unsigned | Keyword::Short | Keyword::Long | Keyword::Base(_),
        ) => Some(WordClass::Type),
        Some(_) => Some(WordClass::Keyword),
        None => builtin_type(word).map(|_| WordClass::Type),
    }
}

/// A word that can name neither a function nor a user type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    Const,
    Volatile,
    Restrict,
    Space(AddressSpace),
    Access(Access),
    Pipe,
    /// C's `_Atomic`, which OpenCL C does not allow.
    Atomic,
    /// `struct`, `union` or `enum`.
    Tag,
    Signed,
    Unsigned,
    Short,
    Long,
    /// A type such as `int` or `float`.
    Base(Scalar),
}

pub(crate) fn keyword(word: &str) -> Option<Keyword> {
    Some(match word {
        "const" | "__const" | "__const__" => Keyword::Const,
        "volatile" | "__volatile" | "__volatile__" => Keyword::Volatile,
        "restrict" | "__restrict" | "__restrict__" => Keyword::Restrict,
        "private" | "__private" => Keyword::Space(AddressSpace::Private),
        "global" | "__global" => Keyword::Space(AddressSpace::Global),
        "constant" | "__constant" => Keyword::Space(AddressSpace::Constant),
        "local" | "__local" => Keyword::Space(AddressSpace::Local),
        "generic" | "__generic" => Keyword::Space(AddressSpace::Generic),
        "read_only" | "__read_only" => Keyword::Access(Access::ReadOnly),
        "write_only" | "__write_only" => Keyword::Access(Access::WriteOnly),
        "read_write" | "__read_write" => Keyword::Access(Access::ReadWrite),
        "pipe" => Keyword::Pipe,
        "_Atomic" => Keyword::Atomic,
        "struct" | "union" | "enum" => Keyword::Tag,
        "signed" | "__signed" | "__signed__" => Keyword::Signed,
        "unsigned" => Keyword::Unsigned,
        "short" => Keyword::Short,
        "long" => Keyword::Long,
        "void" => Keyword::Base(Scalar::Void),
        "bool" | "_Bool" => Keyword::Base(Scalar::Bool),
        "char" => Keyword::Base(Scalar::Char),
        "int" => Keyword::Base(Scalar::Int),
        "half" | "__fp16" => Keyword::Base(Scalar::Half),
        "float" => Keyword::Base(Scalar::Float),
        "double" => Keyword::Base(Scalar::Double),
        _ => return None,
    })
}

/// OpenCL C's other name for `atomic_int`.
pub(crate) const ATOMIC_FLAG: &str = "atomic_flag";

/// The built-in type that one word names.
pub(crate) fn builtin_type(word: &str) -> Option<Type> {
    let scalar = |name| {
        Scalar::ALL
            .iter()
            .copied()
            .find(|scalar| scalar.name() == name)
    };
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let count = &word[stem.len()..];
    if !count.is_empty() {
        let count = count.parse().ok().filter(|_| !count.starts_with('0'))?;
        return Type::vector(scalar(stem)?, count);
    }
    if word == ATOMIC_FLAG {
        return Some(Type::Atomic(Scalar::Int));
    }
    if let Some(value) = word.strip_prefix("atomic_") {
        return Type::atomic(scalar(value)?);
    }
    if let Some(&image) = Image::ALL.iter().find(|image| image.name() == word) {
        return Some(Type::Image(image, None));
    }
    let opaque = Opaque::ALL.iter().find(|opaque| opaque.name() == word);
    opaque
        .copied()
        .map(Type::Opaque)
        .or_else(|| scalar(word).map(Type::Scalar))
}

/// The type that `struct name`, `union name` or `enum name` stands for.
pub(crate) fn tagged_type(name: &str) -> Type {
    // The OpenCL headers declare these in plain C, so they are also reached by their tags.
    [Opaque::MemoryOrder, Opaque::MemoryScope, Opaque::NdRange]
        .into_iter()
        .find(|opaque| opaque.name() == name)
        .map_or_else(|| Type::User(name.into()), Type::Opaque)
}

/// OpenCL C's name for one of C's types of an exact width. It has none of their names, and its own
/// `int8` is a vector.
pub(crate) fn sized_type(word: &str) -> Option<String> {
    let (sign, rest) = word.split_at(usize::from(word.starts_with('u')));
    let name = match rest {
        "int8_t" => "char",
        "int16_t" => "short",
        "int32_t" => "int",
        "int64_t" => "long",
        "float16_t" if sign.is_empty() => "half",
        "_Float32" | "float32_t" if sign.is_empty() => "float",
        "_Float64" | "float64_t" if sign.is_empty() => "double",
        _ => return None,
    };
    Some(format!("{sign}{name}"))
}

/// The built-in type that `word` may be a misspelling of.
pub(crate) fn closest_type(word: &str) -> Option<String> {
    let mut types = Vec::new();
    for &scalar in Scalar::ALL {
        types.push(Type::Scalar(scalar));
        types.extend(
            [4, 2, 3, 8, 16]
                .into_iter()
                .filter_map(|count| Type::vector(scalar, count).filter(|_| scalar != Scalar::Bool)),
        );
        types.extend(Type::atomic(scalar));
    }
    let numeric: Vec<String> = types.iter().map(Type::to_string).collect();
    let names = (numeric.iter().map(String::as_str))
        .chain(Image::ALL.iter().map(|image| image.name()))
        .chain(Opaque::ALL.iter().map(|opaque| opaque.name()))
        .chain([ATOMIC_FLAG]);
    closest(word, names).map(str::to_owned)
}

/// The keyword that `word`, which stands beside a type, may be a misspelling of.
pub(crate) fn closest_qualifier(word: &str) -> Option<&'static str> {
    let prefixed = (AddressSpace::ALL.iter().map(|space| space.name()))
        .chain(Access::ALL.iter().map(|access| access.name()));
    let plain = [
        "const", "volatile", "restrict", "signed", "unsigned", "struct", "pipe",
    ];
    closest(
        word,
        prefixed
            .flat_map(|name| [name, name.trim_start_matches('_')])
            .chain(plain),
    )
}
