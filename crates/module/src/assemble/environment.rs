//! The target environments of spirv-as.

use spvlens_grammar::Version;

/// Each name, with the minor number of the newest SPIR-V that the environment takes.
const ENVIRONMENTS: [(&str, u8); 26] = [
    ("spv1.0", 0),
    ("spv1.1", 1),
    ("spv1.2", 2),
    ("spv1.3", 3),
    ("spv1.4", 4),
    ("spv1.5", 5),
    ("spv1.6", 6),
    ("vulkan1.0", 0),
    ("vulkan1.1", 3),
    ("vulkan1.1spv1.4", 4),
    ("vulkan1.2", 5),
    ("vulkan1.3", 6),
    ("vulkan1.4", 6),
    ("opencl1.2", 0),
    ("opencl1.2embedded", 0),
    ("opencl2.0", 0),
    ("opencl2.0embedded", 0),
    ("opencl2.1", 0),
    ("opencl2.1embedded", 0),
    ("opencl2.2", 2),
    ("opencl2.2embedded", 2),
    ("opengl4.0", 0),
    ("opengl4.1", 0),
    ("opengl4.2", 0),
    ("opengl4.3", 0),
    ("opengl4.5", 0),
];

/// The names that spirv-as takes after `--target-env`.
pub fn target_environments() -> impl Iterator<Item = &'static str> {
    ENVIRONMENTS.iter().map(|&(name, _)| name)
}

/// The version that spirv-as writes for one of the [`target_environments`].
///
/// ```
/// let version = spvlens_module::target_version("vulkan1.1").unwrap();
/// assert_eq!(version.to_string(), "1.3");
/// ```
pub fn target_version(environment: &str) -> Option<Version> {
    let &(_, minor) = ENVIRONMENTS.iter().find(|(name, _)| *name == environment)?;
    Some(Version::new(1, minor))
}
