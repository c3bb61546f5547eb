//! The table of types: each with its code in any dialect.

use crate::dialect::Dialect;
use crate::encode;
use crate::signature::{AddressSpace, Image, Opaque, Scalar, Signature, Type};
use crate::support::{Objection, SpirVersion};
use crate::vocabulary::ATOMIC_FLAG;

/// A row of the table of types.
///
/// ```
/// use spvlens_mangle::{Dialect, TypeRow};
///
/// let row = TypeRow::all().into_iter().find(|row| row.text == "pipe int").unwrap();
/// assert_eq!(row.code(Dialect::SPIR_2_0).unwrap(), "PU3AS18ocl_pipe");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeRow {
    /// The title of the rows that it belongs with.
    pub group: &'static str,
    /// The type in OpenCL C, or two for a row about back-references.
    pub text: String,
    signature: Signature,
}

impl TypeRow {
    /// Every type that has a name of its own, and samples of those that are made of others.
    pub fn all() -> Vec<Self> {
        let texts = |texts: &[&str]| Vec::from_iter(texts.iter().map(|&text| text.to_owned()));
        let opaque = |is_avc| {
            let kept = Opaque::ALL
                .iter()
                .filter(|opaque| opaque.avc_name().is_some() == is_avc);
            Vec::from_iter(kept.map(|opaque| opaque.name().to_owned()))
        };
        let scalars = Scalar::ALL
            .iter()
            .map(|scalar| scalar.name())
            .chain(["..."]);
        let atomics = Scalar::ALL
            .iter()
            .filter_map(|&value| Some(Type::atomic(value)?.to_string()));
        let images = Image::ALL.iter().map(|image| image.name());
        let spaces = AddressSpace::ALL
            .iter()
            .map(|space| format!("{} int *", space.name()));
        let pointers = [
            "int *",
            "const __global int *",
            "const volatile __local int *",
            "__global int *restrict __local *",
            "__global int (*)[4]",
        ];
        let repeats = [
            "float4, float4",
            "__private int *, __private int *",
            "__global float4 *, __global float4 *",
            "atomic_int, atomic_int",
            "struct Foo, struct Foo",
            "sampler_t, float4, float4",
        ];
        let groups: [(_, Vec<String>); 9] = [
            ("Scalars", scalars.map(str::to_owned).collect()),
            (
                "Vectors",
                texts(&["char2", "uint3", "float4", "half8", "double16"]),
            ),
            ("Pointers", spaces.chain(texts(&pointers)).collect()),
            ("Atomics", atomics.chain([ATOMIC_FLAG.to_owned()]).collect()),
            (
                "Images",
                (images.chain(["__write_only image2d_t", "__read_write image2d_t"]))
                    .map(str::to_owned)
                    .collect(),
            ),
            ("Opaque types and enums", opaque(false)),
            (
                "User types, pipes and blocks",
                texts(&[
                    "struct Foo",
                    "pipe int",
                    "__write_only pipe int",
                    "void (^)(int, float)",
                ]),
            ),
            ("Repeats", texts(&repeats)),
            ("Intel's motion estimation", opaque(true)),
        ];
        let rows = groups.into_iter().flat_map(|(group, texts)| {
            texts.into_iter().filter_map(move |text| {
                let signature = format!("f({text})").parse().ok()?;
                Some(Self {
                    group,
                    text,
                    signature,
                })
            })
        });
        rows.collect()
    }

    /// What stands for it in a symbol.
    ///
    /// # Errors
    ///
    /// If the dialect does not have it.
    pub fn code(&self, dialect: Dialect) -> Result<String, Objection> {
        self.signature.symbol(dialect)?;
        Ok(encode::codes(&self.signature.parameters, dialect))
    }

    /// The oldest version of SPIR that has it, if any has.
    pub fn oldest_spir(&self) -> Option<SpirVersion> {
        let mut types = self.signature.parameters.types.iter();
        types.try_fold(SpirVersion::V1_2, |oldest, ty| {
            Some(oldest.max(ty.oldest_spir()?))
        })
    }
}
