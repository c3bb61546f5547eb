//! The tools that write modules, by the upper half of a header's generator word.

use std::borrow::Cow;

use crate::generated::registry::GENERATORS;

/// What people call the tools whose registered names say it otherwise.
const COMMON_NAMES: &[(u16, &str)] = &[
    (0, "Unnamed generator"),
    (6, "SPIRV-LLVM-Translator"),
    (7, "spirv-as"),
    (8, "glslang"),
    (13, "shaderc"),
    (14, "DXC"),
    (15, "rspirv"),
    (17, "spirv-link"),
    (18, "vkd3d"),
    (19, "Clay"),
    (20, "WHLSL"),
    (21, "clspv"),
    (22, "MLIR"),
    (23, "Tint"),
    (24, "ANGLE"),
    (25, "Messiah"),
    (26, "Xenia"),
    (27, "rust-gpu"),
    (28, "naga"),
    (30, "SpvGenTwo"),
    (31, "Skia"),
    (32, "TornadoVM"),
    (33, "ShaderWriter"),
    (34, "SPIRVSmith"),
    (35, "Shady"),
    (36, "Taichi"),
    (37, "HCC"),
    (38, "SparkSL"),
    (39, "NZSL"),
    (40, "Slang"),
    (41, "Zig"),
    (42, "spq"),
    (43, "LLVM SPIR-V backend"),
    (44, "Kongruent"),
    (45, "Nuvk"),
    (49, "Arc3D"),
];

/// A tool that writes modules, as people read it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generator {
    /// What people call it: `DXC`.
    pub name: Cow<'static, str>,
    /// The registry's name for it, if that is another: `Google spiregg`.
    pub registered_as: Option<&'static str>,
}

/// The tool with this number, by the name that people know.
///
/// ```
/// let dxc = spvlens_grammar::generator(14);
/// assert_eq!(dxc.name, "DXC");
/// assert_eq!(dxc.in_full(0), "DXC (registered as Google spiregg), generator version 0");
/// ```
pub fn generator(tool: u16) -> Generator {
    let (common, registered) = (look_up(COMMON_NAMES, tool), generator_name(tool));
    let unknown = || format!("Unknown generator ({tool})").into();
    Generator {
        name: common.or(registered).map_or_else(unknown, Cow::Borrowed),
        registered_as: common.and(registered),
    }
}

/// The vendor and tool registered for the number, which is what spirv-dis prints.
pub fn generator_name(tool: u16) -> Option<&'static str> {
    look_up(GENERATORS, tool)
}

impl Generator {
    /// Both names, and the lower half of the generator word. That is not the tool's release number.
    pub fn in_full(&self, version: u16) -> String {
        let registered = self
            .registered_as
            .map(|it| format!(" (registered as {it})"));
        format!(
            "{}{}, generator version {version}",
            self.name,
            registered.unwrap_or_default()
        )
    }
}

fn look_up(names: &[(u16, &'static str)], tool: u16) -> Option<&'static str> {
    let index = names
        .binary_search_by_key(&tool, |&(value, _)| value)
        .ok()?;
    Some(names[index].1)
}
