//! The names and types of SPIR-V friendly IR.

use spvlens_diagnostic::{Diagnostic, Span, closest};

use crate::signature::{Access, AddressSpace, Image, Opaque, Qualifiers, Type};
use crate::vocabulary::builtin_type;

/// What the name of every friendly function, variable and type begins with.
pub(crate) const NAMESPACE: &str = "__spirv_";

/// What the name of a `__spirv_` function or variable says.
///
/// ```
/// use spvlens_mangle::{FriendlyName, FriendlyTarget};
///
/// let name = FriendlyName::read("__spirv_ConvertFToU_Ruchar4_sat_rte", 0).unwrap();
/// assert_eq!((name.target, name.stem), (FriendlyTarget::Instruction, "ConvertFToU"));
/// assert_eq!(name.postfixes[0].meaning, "returns `uchar4`");
/// assert_eq!(name.postfixes[2].enumerant, Some(("FPRoundingMode", "RTE")));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FriendlyName<'a> {
    /// The kind of thing that it stands for.
    pub target: FriendlyTarget,
    /// That thing's name in SPIR-V, without `Op`. Whether SPIR-V has it is not checked here.
    pub stem: &'a str,
    /// Where the stem is.
    pub span: Span,
    /// What follows it.
    pub postfixes: Vec<Postfix<'a>>,
    /// Warnings about postfixes that the translator would not write.
    pub diagnostics: Vec<Diagnostic>,
}

/// What a [`FriendlyName`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FriendlyTarget {
    /// A core instruction: `__spirv_Dot`.
    Instruction,
    /// An instruction of OpenCL.std: `__spirv_ocl_sqrt`.
    OpenClStd,
    /// A BuiltIn: `__spirv_BuiltInWorkDim`.
    BuiltIn,
}

/// A piece at the end of a [`FriendlyName`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Postfix<'a> {
    /// The piece, with its underscore.
    pub text: &'a str,
    /// What it says. Code is quoted in backticks.
    pub meaning: String,
    /// The operand kind and the enumerant that say the same in SPIR-V.
    pub enumerant: Option<(&'static str, &'static str)>,
}

/// A postfix's place in the order, its text, its meaning and its enumerant.
type Row = (
    u8,
    &'static str,
    &'static str,
    Option<(&'static str, &'static str)>,
);

/// The postfixes but the result type's, which comes first.
#[rustfmt::skip]
const POSTFIXES: [Row; 11] = [
    (1, "_sat", "saturates", Some(("Decoration", "SaturatedConversion"))),
    (2, "_rte", "rounds to nearest even", Some(("FPRoundingMode", "RTE"))),
    (2, "_rtz", "rounds toward zero", Some(("FPRoundingMode", "RTZ"))),
    (2, "_rtp", "rounds toward +∞", Some(("FPRoundingMode", "RTP"))),
    (2, "_rtn", "rounds toward −∞", Some(("FPRoundingMode", "RTN"))),
    (3, "_ToGlobal", "casts to global", Some(("StorageClass", "CrossWorkgroup"))),
    (3, "_ToLocal", "casts to local", Some(("StorageClass", "Workgroup"))),
    (3, "_ToPrivate", "casts to private", Some(("StorageClass", "Function"))),
    (3, "_1D", "1 dimension", None),
    (3, "_2D", "2 dimensions", None),
    (3, "_3D", "3 dimensions", None),
];

impl<'a> FriendlyName<'a> {
    /// Reads `name`, if it begins with `__spirv_`. Spans count as if it began at offset `origin`.
    pub fn read(name: &'a str, origin: usize) -> Option<Self> {
        let rest = name.strip_prefix(NAMESPACE)?;
        let (target, rest) = match (rest.strip_prefix("ocl_"), rest.strip_prefix("BuiltIn")) {
            (Some(rest), _) => (FriendlyTarget::OpenClStd, rest),
            (_, Some(rest)) => (FriendlyTarget::BuiltIn, rest),
            _ => (FriendlyTarget::Instruction, rest),
        };
        // Only OpenCL.std has underscores in its names, and it has no capitals.
        let end = match target {
            FriendlyTarget::OpenClStd => rest.find("__R").or(rest.find("_R")),
            _ => rest.find('_'),
        };
        let (stem, postfixes) = rest.split_at(end.unwrap_or(rest.len()));
        let start = origin + name.len() - rest.len();
        let mut name = Self {
            target,
            stem,
            span: Span::new(start, start + stem.len()),
            postfixes: Vec::new(),
            diagnostics: Vec::new(),
        };
        name.read_postfixes(postfixes);
        Some(name)
    }

    fn read_postfixes(&mut self, mut rest: &'a str) {
        let (mut start, mut last_place) = (self.span.end, None);
        while !rest.is_empty() {
            let word = rest.trim_start_matches('_');
            let mut text = &rest[..rest.len() - word.len() + word.find('_').unwrap_or(word.len())];
            let known = POSTFIXES.iter().find(|row| row.1 == text);
            let result = text.trim_start_matches('_').strip_prefix('R');
            let (place, meaning) = match (known, result) {
                (Some(row), _) => (Some(row.0), row.2.to_owned()),
                (_, Some(ty)) if builtin_type(ty).is_some() => (Some(0), format!("returns `{ty}`")),
                // Any other type is given by its code, in which there may be underscores.
                (_, Some(_)) if word.len() > 1 => {
                    text = rest;
                    (Some(0), format!("returns the type `{}`", &word[1..]))
                }
                _ => {
                    text = rest;
                    (None, "unknown".to_owned())
                }
            };
            let span = Span::new(start, start + text.len());
            self.diagnostics
                .extend(doubt(text, span, place, last_place));
            self.postfixes.push(Postfix {
                text,
                meaning,
                enumerant: known.and_then(|row| row.3),
            });
            (start, rest, last_place) = (span.end, &rest[text.len()..], place);
        }
        self.diagnostics.truncate(1);
    }
}

/// What is wrong with a postfix that has this place in the order, after one that has `last_place`.
fn doubt(text: &str, span: Span, place: Option<u8>, last_place: Option<u8>) -> Option<Diagnostic> {
    let warning = |message: String| Diagnostic::warning("friendly-postfix", message, span);
    if place.is_none() {
        let warning = warning(format!("`{text}` is not a postfix of SPIR-V friendly IR"));
        return Some(match closest(text, POSTFIXES.iter().map(|row| row.1)) {
            Some(near) if near.len() == text.len() => {
                warning.with_fix(format!("Change to `{near}`"), span, near)
            }
            _ => warning,
        });
    }
    let message = if text.starts_with("__") {
        "llvm-spirv puts one underscore before `R`, though its documentation shows two"
    } else if place <= last_place {
        "postfixes come once each and in order: the result type, `_sat`, the rounding"
    } else {
        return None;
    };
    Some(warning(message.to_owned()))
}

/// The pointer that stands for an image, a pipe or another opaque type.
pub(crate) fn handle(ty: &Type) -> Option<Type> {
    let (space, name) = handle_name(ty)?;
    let target = Type::User(format!("{NAMESPACE}{name}").into());
    Some(Type::pointer(Qualifiers::of(space), target))
}

fn handle_name(ty: &Type) -> Option<(AddressSpace, String)> {
    use AddressSpace::{Constant, Global, Private};
    let number = |access| match access {
        Access::ReadOnly => 0,
        Access::WriteOnly => 1,
        Access::ReadWrite => 2,
    };
    Some(match ty {
        Type::Image(image, access) => {
            let has = |word| u8::from(image.name().contains(word));
            // The operands of OpTypeImage, in their order.
            let dim = match image {
                Image::D1 | Image::D1Array => 0,
                Image::D1Buffer => 5,
                Image::D3 => 2,
                _ => 1,
            };
            let (depth, arrayed, multisampled) = (has("depth"), has("array"), has("msaa"));
            let access = access.map_or(0, number);
            let name = format!("Image__void_{dim}_{depth}_{arrayed}_{multisampled}_0_0_{access}");
            (Global, name)
        }
        Type::Pipe(access, ..) => (Global, format!("Pipe__{}", number(*access))),
        Type::Opaque(Opaque::Sampler) => (Constant, "Sampler".to_owned()),
        Type::Opaque(Opaque::Event) => (Private, "Event".to_owned()),
        Type::Opaque(Opaque::ClkEvent) => (Private, "DeviceEvent".to_owned()),
        Type::Opaque(Opaque::Queue) => (Private, "Queue".to_owned()),
        Type::Opaque(Opaque::ReserveId) => (Private, "ReserveId".to_owned()),
        Type::Opaque(opaque) => {
            let words = opaque.avc_name()?.trim_end_matches("_t").split('_');
            let capitalised = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
            (
                Private,
                format!("Avc{}INTEL", words.map(capitalised).collect::<String>()),
            )
        }
        _ => return None,
    })
}

/// What a pointer to the user type `name` stands for in OpenCL C, if it is one of friendly IR's.
pub(crate) fn describe_handle(name: &str) -> Option<String> {
    let name = name.strip_prefix(NAMESPACE)?;
    let (name, manner) = match (
        name.strip_prefix("Sampled"),
        name.strip_prefix("VmeImageINTEL"),
    ) {
        (Some(image), _) => (image.to_owned(), " with a sampler"),
        (_, Some(operands)) => (format!("Image{operands}"), " for motion estimation"),
        _ => (name.to_owned(), ""),
    };
    let packet = std::sync::Arc::new(Type::User("T".into()));
    let accessed = Access::ALL.iter().flat_map(|&access| {
        let images = Image::ALL
            .iter()
            .map(move |&image| Type::Image(image, Some(access)));
        images.chain([Type::Pipe(access, Qualifiers::default(), packet.clone())])
    });
    let mut types = accessed.chain(Opaque::ALL.iter().copied().map(Type::Opaque));
    let ty = types.find(|ty| handle_name(ty).is_some_and(|(_, handle)| handle == name))?;
    Some(format!("for `{ty}`{manner}"))
}
