//! The names of scalar, vector and matrix types.

use spvlens_fold::{ScalarType, Type};

/// The names and prefixes that GL_EXT_shader_explicit_arithmetic_types adds for core types.
const SIZED_ALIASES: [(&str, &str, ScalarType); 4] = [
    ("int32_t", "i32", ScalarType::Int),
    ("uint32_t", "u32", ScalarType::Uint),
    ("float32_t", "f32", ScalarType::Float),
    ("float64_t", "f64", ScalarType::Double),
];

/// The scalar, vector or matrix type that GLSL calls `name`.
pub fn type_named(name: &str) -> Option<Type> {
    let usual = ScalarType::ALL
        .iter()
        .map(|&scalar| (scalar.name(), scalar.prefix(), scalar));
    usual
        .chain(SIZED_ALIASES)
        .find_map(|(scalar_name, prefix, scalar)| {
            if name == scalar_name {
                return Some(scalar.into());
            }
            let size = |digit: u8| matches!(digit, b'2'..=b'4').then(|| usize::from(digit - b'0'));
            let (shape, sizes) = name.strip_prefix(prefix)?.split_at_checked(3)?;
            match (shape, sizes.as_bytes()) {
                ("vec", &[rows]) => Type::new(scalar, 1, size(rows)?),
                ("mat", &[rows]) => Type::new(scalar, size(rows)?, size(rows)?),
                ("mat", &[columns, b'x', rows]) => Type::new(scalar, size(columns)?, size(rows)?),
                _ => None,
            }
        })
}

/// The usual name of every type.
pub(crate) fn type_names() -> Vec<String> {
    let shapes =
        |scalar| (0..16).filter_map(move |shape| Type::new(scalar, shape / 4 + 1, shape % 4 + 1));
    ScalarType::ALL
        .iter()
        .copied()
        .flat_map(shapes)
        .map(|ty| ty.to_string())
        .collect()
}
