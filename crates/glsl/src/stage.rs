//! Shader stages, and the file names that tell them.

/// The stage that a shader is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// `.vert`
    Vertex,
    /// `.tesc`
    TessellationControl,
    /// `.tese`
    TessellationEvaluation,
    /// `.geom`
    Geometry,
    /// `.frag`
    Fragment,
    /// `.comp`
    Compute,
    /// `.rgen`
    RayGeneration,
    /// `.rint`
    Intersection,
    /// `.rahit`
    AnyHit,
    /// `.rchit`
    ClosestHit,
    /// `.rmiss`
    Miss,
    /// `.rcall`
    Callable,
    /// `.task`
    Task,
    /// `.mesh`
    Mesh,
}

/// Each stage's suffix and macro, in the order of the variants.
const STAGES: [(Stage, &str, &str); 14] = [
    (Stage::Vertex, "vert", "GL_VERTEX_SHADER"),
    (
        Stage::TessellationControl,
        "tesc",
        "GL_TESSELLATION_CONTROL_SHADER",
    ),
    (
        Stage::TessellationEvaluation,
        "tese",
        "GL_TESSELLATION_EVALUATION_SHADER",
    ),
    (Stage::Geometry, "geom", "GL_GEOMETRY_SHADER"),
    (Stage::Fragment, "frag", "GL_FRAGMENT_SHADER"),
    (Stage::Compute, "comp", "GL_COMPUTE_SHADER"),
    (Stage::RayGeneration, "rgen", "GL_RAY_GENERATION_SHADER_EXT"),
    (Stage::Intersection, "rint", "GL_INTERSECTION_SHADER_EXT"),
    (Stage::AnyHit, "rahit", "GL_ANY_HIT_SHADER_EXT"),
    (Stage::ClosestHit, "rchit", "GL_CLOSEST_HIT_SHADER_EXT"),
    (Stage::Miss, "rmiss", "GL_MISS_SHADER_EXT"),
    (Stage::Callable, "rcall", "GL_CALLABLE_SHADER_EXT"),
    (Stage::Task, "task", "GL_TASK_SHADER_EXT"),
    (Stage::Mesh, "mesh", "GL_MESH_SHADER_EXT"),
];

impl Stage {
    /// Every stage.
    pub fn all() -> impl Iterator<Item = Self> {
        STAGES.iter().map(|&(stage, ..)| stage)
    }

    /// The stage of a file such as `sky.frag` or `sky.rmiss.glsl`, in either letter case.
    pub fn of_file(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let (_, suffix) = name
            .strip_suffix(".glsl")
            .unwrap_or(&name)
            .rsplit_once('.')?;
        Self::with_suffix(suffix)
    }

    /// The stage whose [suffix](Self::suffix) this is, in either letter case.
    pub fn with_suffix(suffix: &str) -> Option<Self> {
        Self::all().find(|stage| stage.suffix().eq_ignore_ascii_case(suffix))
    }

    /// How its files' names end: `frag`.
    pub fn suffix(self) -> &'static str {
        STAGES[self as usize].1
    }

    pub(crate) fn with_macro(name: &str) -> Option<Self> {
        Self::all().find(|stage| stage.macro_name() == name)
    }

    pub(crate) fn macro_name(self) -> &'static str {
        STAGES[self as usize].2
    }
}
