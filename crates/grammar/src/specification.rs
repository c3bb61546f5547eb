//! Where each item is specified, as a web address.

use crate::{Availability, Category, Entry, Extension, Item, Kind};

const UNIFIED: &str = "https://registry.khronos.org/SPIR-V/specs/unified1";
const REGISTRY: &str = "https://github.khronos.org/SPIRV-Registry";
const INTEL: &str = "https://github.com/intel/llvm";

/// Intel's extensions that have no page in Khronos's registry, and a text in Intel's own repository.
const ONLY_AT_INTEL: &[&str] = &[
    "16bit_atomics",
    "bfloat16_arithmetic",
    "bindless_images",
    "debug_module",
    "function_pointers",
    "function_variants",
    "inline_assembly",
    "joint_matrix",
    "memory_access_aliasing",
    "optnone",
];

/// Sections whose title is not the kind's name with its words set apart.
const SECTIONS: &[(Kind, &str)] = &[
    (Kind::BuiltIn, "BuiltIn"),
    (
        Kind::ComponentType,
        "Cooperative_Vector_Matrix_Component_Type",
    ),
    (
        Kind::CooperativeMatrixReduce,
        "Cooperative_Matrix_Reduce_Mode",
    ),
    (Kind::MemoryAccess, "Memory_Operands"),
    (Kind::MemorySemantics, "Memory_Semantics_-id-"),
    (
        Kind::NamedMaximumNumberOfRegisters,
        "Named_Maximum_Number_of_Registers",
    ),
    (Kind::OverflowModes, "Overflow_Mode"),
    (Kind::QuantizationModes, "Quantization_Mode"),
    (
        Kind::RayQueryCandidateIntersectionType,
        "Ray_Query_Candidate_Type",
    ),
    (
        Kind::RayQueryCommittedIntersectionType,
        "Ray_Query_Committed_Type",
    ),
    (Kind::Scope, "Scope_-id-"),
];

/// A place in a specification.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// The document: `SPIR-V`, or the name of an extension or of an extended set.
    pub document: &'static str,
    /// The address, with an anchor where the document has one.
    pub url: String,
}

impl Link {
    /// The section of the SPIR-V specification that has this anchor.
    pub fn to_section(anchor: &str) -> Self {
        core_link(anchor)
    }
}

impl Item {
    /// The texts that define it, the most useful first.
    pub fn links(self) -> Vec<Link> {
        match self {
            Self::Entry(entry) => entry_links(entry),
            Self::Extension(extension) => vec![extension_link(extension)],
            Self::Mask(mask) => vec![kind_link(mask.kind())],
            Self::Kind(kind) => vec![kind_link(kind)],
            Self::UnnumberedCapability(_) => Vec::new(),
        }
    }
}

fn entry_links(entry: Entry) -> Vec<Link> {
    let kind = entry.kind();
    let is_instruction = matches!(
        kind.category(),
        Category::Instruction | Category::ExtendedSet
    );
    let at_instruction = |link: Link, name: &str| match is_instruction {
        true => Link {
            url: format!("{}#{name}", link.url),
            ..link
        },
        false => link,
    };
    let extensions = entry.providers().into_iter().map(extension_link);
    let extensions = extensions.map(|link| at_instruction(link, entry.name()));
    // Enumerants have no anchors, so their section stands in.
    let core = match kind {
        Kind::Op => core_link(entry.name()),
        _ => kind_link(kind),
    };
    match entry.availability() {
        Availability::Import(_) => vec![at_instruction(core, entry.name())],
        Availability::Reserved => vec![kind_link(kind)],
        // The core specification only reserves an extension's opcodes.
        Availability::Extension if is_instruction => extensions.collect(),
        Availability::Extension => extensions.chain([core]).collect(),
        Availability::Core { .. } => [core].into_iter().chain(extensions).collect(),
    }
}

fn kind_link(kind: Kind) -> Link {
    if let Some(set) = kind.import() {
        return set_link(set);
    }
    let kind = kind.constant_kind().unwrap_or(kind);
    if let Some((_, section)) = SECTIONS.iter().find(|(other, _)| *other == kind) {
        return core_link(section);
    }
    core_link(&match kind.category() {
        Category::Value | Category::Mask => words_apart(kind.name()),
        Category::Instruction => "Instructions".to_owned(),
        Category::ResultId => "ResultId".to_owned(),
        Category::Id | Category::ResultType => "Id".to_owned(),
        Category::Pair(..) => "Operand".to_owned(),
        _ => "Literal".to_owned(),
    })
}

fn core_link(anchor: &str) -> Link {
    Link {
        document: "SPIR-V",
        url: format!("{UNIFIED}/SPIRV.html#{anchor}"),
    }
}

/// `FP_Rounding_Mode` of `FPRoundingMode`.
fn words_apart(name: &str) -> String {
    let mut words = String::new();
    for (index, letter) in name.char_indices() {
        let is_before_lower_case = name[index + 1..].starts_with(|c: char| c.is_ascii_lowercase());
        if index > 0 && letter.is_ascii_uppercase() && is_before_lower_case {
            words.push('_');
        }
        words.push(letter);
    }
    words
}

fn set_link(set: Kind) -> Link {
    let document = set.name();
    if let Some(extension) = Extension::by_name(document) {
        return extension_link(extension);
    }
    let url = match document.strip_prefix("NonSemantic.") {
        // It has no specification but its grammar.
        Some(name) if name.starts_with("VkspReflection") => {
            "https://github.com/KhronosGroup/SPIRV-Headers/pull/398".to_owned()
        }
        Some(name) => {
            let family = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            format!("{REGISTRY}/nonsemantic/NonSemantic.{family}.html")
        }
        None if document == "OpenCL.std" => {
            format!("{UNIFIED}/OpenCL.ExtendedInstructionSet.100.html")
        }
        None if document.starts_with("TOSA.") || document.starts_with("Arm.") => {
            format!("{REGISTRY}/extended/{document}.html")
        }
        None => format!("{UNIFIED}/{document}.html"),
    };
    Link { document, url }
}

fn extension_link(extension: Extension) -> Link {
    let document = extension.name();
    let page = |extension: Extension| {
        // Experimental extensions share their vendor's folder.
        let folder = match extension.vendor() {
            "AMDX" => "AMD",
            "NVX" => "NV",
            vendor => vendor,
        };
        format!("{REGISTRY}/extensions/{folder}/{}.html", extension.name())
    };
    let url = match document.strip_prefix("SPV_INTEL_") {
        Some("vector_compute") => format!("{INTEL}/pull/1612"),
        Some("float_controls2") => format!(
            "{INTEL}/blob/39fa9b0cbfbae88327118990a05c5b387b56d2ef/sycl/doc/extensions/SPIRV/{document}.asciidoc"
        ),
        Some(name) if ONLY_AT_INTEL.contains(&name) => {
            format!("{INTEL}/blob/sycl/sycl/doc/design/spirv-extensions/{document}.asciidoc")
        }
        // Intel's FPGA extensions passed to Altera, and their pages with them.
        Some(name) => page(Extension::by_name(&format!("SPV_ALTERA_{name}")).unwrap_or(extension)),
        None => page(extension),
    };
    Link { document, url }
}
