//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use spvlens_protocol::export::Format;
use spvlens_protocol::fold::Part;
use spvlens_protocol::intrinsics::{STAGES, TARGETS};
use spvlens_protocol::needs::VULKAN_VERSIONS;
use spvlens_protocol::reflect::Specialization;

use crate::diff::Diff;
use crate::extract::Extract;
use crate::folder::Walk;
use crate::modules::Choice;
use crate::validate::Val;

const EXIT_STATUS: &str = "

Exit status: 0 on success or if there are only warnings, 1 if the input has errors or a
requirement is unmet, 2 for a usage error or a file that cannot be opened.";

fn examples(calls: &[&str]) -> String {
    calls.iter().fold("Examples:".to_owned(), |all, call| {
        format!("{all}\n  spvlens {call}")
    })
}

/// Extract, disassemble, decompile, compare, validate and reflect SPIR-V, list its requirements, look up its names, mangle OpenCL C, fold constants and check
/// GL_EXT_spirv_intrinsics.
#[derive(Parser)]
#[command(name = "spvlens", version = version())]
#[command(after_help = examples(&["dis shader.spv", "val shader.spv", "needs shader.spv", "query 4460", "fold '1.0 / 3.0'"]) + EXIT_STATUS)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Disassemble a module, as spirv-dis does
    #[command(after_help = examples(&["dis shader.spv", "dis --offsets --raw-id shader.h"]))]
    Dis(Dis),
    /// Assemble a module, as spirv-as does
    #[command(after_help = examples(&["asm shader.spvasm -o shader.spv"]))]
    Asm(Asm),
    /// Decompile a module to GLSL
    #[command(after_help = examples(&["decompile shader.spv", "decompile shaders.spv --entry shade -o shade.frag"]))]
    Decompile(Decompile),
    /// Say what changed between two modules or two folders, and whether it matters
    #[command(after_help = examples(&["diff old.spv new.spv", "diff --code --ignore-debug old.spv new.spv", "diff --only-breaking old/ new/"]))]
    Diff(Diff),
    /// List the modules in a header, a program, a cache or an archive, and write them out
    #[command(after_help = examples(&["extract shaders.h", "extract game.apk -o shaders", "dis libgame.so --module 2"]))]
    Extract(Extract),
    /// Validate modules, as spirv-val does, and report every error
    #[command(after_help = examples(&["val --target-env vulkan1.3 shader.spv", "val --target-env auto --json shaders/"]))]
    #[command(version = version(), display_name = "spvlens")]
    Val(Box<Val>),
    /// List what modules require and why, what to enable, and whether a device profile supports them
    #[command(after_help = examples(&["needs shader.spv", "needs shaders/ --profile roadmap-2024"]))]
    Needs(Needs),
    /// List a module's entry points, bindings, block layouts and specialization constants
    #[command(after_help = examples(&["reflect shader.spv --spec 0=64", "reflect scene.vert.spv --with scene.frag.spv"]))]
    Reflect(Reflect),
    /// Merge the layouts of a pipeline's stages, and check that their interfaces match
    #[command(after_help = examples(&["pipeline scene.vert.spv scene.frag.spv", "pipeline --c blur.comp.spv --spec 0=64"]))]
    Pipeline(Pipeline),
    /// Say what a message from a validation layer, a driver or a linker means
    #[command(after_help = examples(&["explain layer.log --with scene.frag.spv", "explain --json linker.log"]))]
    Explain(Explain),
    /// Look up a SPIR-V name or number
    #[command(after_help = examples(&["query 4460", "query Capability:int64"]))]
    Query(Query),
    /// Write the grammar's tables as C, Rust or JSON
    #[command(after_help = examples(&["export --format rust --kind Op,Capability"]))]
    Export(Export),
    /// Turn prototypes of OpenCL C, C++ for OpenCL or SYCL into symbols
    #[command(after_help = examples(&["mangle 'fract(float4, float4 *)'"]))]
    Mangle(Mangle),
    /// Turn symbols of OpenCL C, C++ or SYCL into signatures
    #[command(after_help = examples(&["demangle _Z3dotDv4_fS_", "demangle < linker.log"]))]
    Demangle(Demangle),
    /// Search OpenCL C's built-in functions
    #[command(after_help = examples(&["builtins vload half"]))]
    Builtins(Builtins),
    /// Fold constant expressions to exact bits
    #[command(after_help = examples(&["fold 'packHalf2x16(vec2(0.1, -2))'"]))]
    Fold(Fold),
    /// Search the operations that can be folded, or write Mesa's operations as C
    #[command(after_help = examples(&["operations pack"]))]
    Operations(Operations),
    /// Explain and check a shader's GL_EXT_spirv_intrinsics qualifiers
    #[command(after_help = examples(&["intrinsics shader.comp -D FAST=1"]))]
    Intrinsics(Intrinsics),
    /// Write a GL_EXT_spirv_intrinsics declaration for a SPIR-V name or number
    #[command(after_help = examples(&["declare OpReadClockKHR"]))]
    Declare(Declare),
    /// Print a shell completion script
    #[command(after_help = examples(&["completions bash > ~/.local/share/bash-completion/completions/spvlens"]))]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(crate) struct Dis {
    /// A module in any form, a file with modules in it, or - for standard input
    pub(crate) file: PathBuf,
    #[command(flatten)]
    pub(crate) choice: Choice,
    /// Show ids as numbers instead of friendly names
    #[arg(long)]
    pub(crate) raw_id: bool,
    /// Leave out the leading comments
    #[arg(long)]
    pub(crate) no_header: bool,
    /// Do not line up the opcodes
    #[arg(long)]
    pub(crate) no_indent: bool,
    /// End each line with its byte offset
    #[arg(long)]
    pub(crate) offsets: bool,
    /// Write to this file instead of standard output
    #[arg(short, value_name = "OUT")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Asm {
    /// The assembly text, or - for standard input
    pub(crate) file: PathBuf,
    /// The file to write, or - for standard output
    #[arg(short, value_name = "OUT")]
    pub(crate) output: PathBuf,
    /// Keep the numbers of numeric ids such as %42
    #[arg(long)]
    pub(crate) preserve_numeric_ids: bool,
    /// Use this environment's newest SPIR-V version, overriding the version comment in the text
    #[arg(long, value_name = "ENV", value_parser = PossibleValuesParser::new(spvlens_engine::target_environments()))]
    pub(crate) target_env: Option<String>,
}

#[derive(Args)]
pub(crate) struct Decompile {
    /// A module in any form, a file with modules in it, or - for standard input
    pub(crate) file: PathBuf,
    #[command(flatten)]
    pub(crate) choice: Choice,
    /// Decompile only this entry point [default: the first as main, and the others after it]
    #[arg(long, value_name = "NAME")]
    pub(crate) entry: Option<String>,
    /// Write to this file instead of standard output
    #[arg(short, value_name = "OUT")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Needs {
    /// Modules in any form, files with modules in them, folders with .spv and .spvasm files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) choice: Choice,
    #[command(flatten)]
    pub(crate) walk: Walk,
    #[command(flatten)]
    pub(crate) host: Host,
    /// Set the specialization constant with this SpecId or name; may be repeated
    #[arg(long, value_name = "ID=VALUE", value_parser = specialization)]
    pub(crate) spec: Vec<Specialization>,
    /// Print only the summary and the modules that fail or cannot be checked
    #[arg(long, conflicts_with_all = ["c", "csv"])]
    pub(crate) failures: bool,
    /// Print one JSON object for each module
    #[arg(long, group = "form")]
    pub(crate) json: bool,
    /// Print only the C code that enables the requirements of all the modules
    #[arg(long, group = "form")]
    pub(crate) c: bool,
    /// Print a CSV table of the modules against requirements and profiles
    #[arg(long, group = "form")]
    pub(crate) csv: bool,
}

#[derive(Args)]
pub(crate) struct Host {
    /// Check against the profiles in a JSON file, or against a named profile, such as roadmap-2024,
    /// android-2022 or android-16; may be repeated
    #[arg(long = "profile", value_name = "FILE|NAME")]
    pub(crate) profiles: Vec<String>,
    /// The version of Vulkan to plan for [default: the lowest that is sufficient]
    #[arg(long, value_name = "VERSION", value_parser = VULKAN_VERSIONS)]
    pub(crate) vulkan: Option<String>,
}

#[derive(Args)]
pub(crate) struct Pipeline {
    /// The modules of the pipeline's stages, in any form and any order, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) choice: Choice,
    /// Use only the entry points with this name; may be repeated
    #[arg(long = "entry", value_name = "NAME")]
    pub(crate) entry_points: Vec<String>,
    /// Set the specialization constant with this SpecId or name in every stage; may be repeated
    #[arg(long, value_name = "ID=VALUE", value_parser = specialization)]
    pub(crate) spec: Vec<Specialization>,
    #[command(flatten)]
    pub(crate) host: Host,
    /// Print one JSON object
    #[arg(long, group = "form")]
    pub(crate) json: bool,
    /// Print only the C code that creates the layouts
    #[arg(long, group = "form")]
    pub(crate) c: bool,
    /// Print only the Rust code (for ash) that creates the layouts
    #[arg(long, group = "form")]
    pub(crate) rust: bool,
}

#[derive(Args)]
pub(crate) struct Explain {
    /// The message or the log [default: standard input]
    pub(crate) file: Option<PathBuf>,
    /// A module that the message may refer to; may be repeated
    #[arg(long, value_name = "MODULE")]
    pub(crate) with: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) choice: Choice,
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Reflect {
    /// A module in any form, a file with modules in it, or - for standard input
    pub(crate) file: PathBuf,
    #[command(flatten)]
    pub(crate) choice: Choice,
    /// Set the specialization constant with this SpecId or name; may be repeated
    #[arg(long, value_name = "ID=VALUE", value_parser = specialization)]
    pub(crate) spec: Vec<Specialization>,
    /// Also check the stage interfaces against the stages in FILE, which may be the same module
    #[arg(long, value_name = "FILE", conflicts_with_all = ["c", "rust"])]
    pub(crate) with: Option<PathBuf>,
    /// Print one JSON object for each module
    #[arg(long, group = "form")]
    pub(crate) json: bool,
    /// Print only C structs for the module's blocks
    #[arg(long, group = "form")]
    pub(crate) c: bool,
    /// Print only Rust structs for the module's blocks
    #[arg(long, group = "form")]
    pub(crate) rust: bool,
}

fn specialization(text: &str) -> Result<Specialization, &'static str> {
    let (id, value) = text
        .split_once('=')
        .ok_or("expected ID=VALUE, such as 0=64")?;
    Ok(Specialization {
        id: id.to_owned(),
        value: value.to_owned(),
    })
}

#[derive(Args)]
pub(crate) struct Query {
    /// A name, part of one, a number, a mask or a Vulkan or OpenCL name; with -, each line of
    /// standard input
    ///
    /// A `Kind:` prefix searches one table; by itself it lists that table. Filters may follow: version=1.3,
    /// vendor=KHR, env=vulkan. Several arguments make one term.
    #[arg(required = true, allow_negative_numbers = true)]
    pub(crate) term: Vec<String>,
    /// Print one JSON object for each term
    #[arg(long)]
    pub(crate) json: bool,
    /// Print only the names, one per line
    #[arg(long, conflicts_with = "json")]
    pub(crate) names: bool,
}

#[derive(Args)]
pub(crate) struct Export {
    /// What to write; h is the spirv_info.h that the C includes
    #[arg(long, value_parser = formats(), ignore_case = true)]
    pub(crate) format: Format,
    /// A kind to export, a comma-separated list of kinds, or all [default: the ten kinds that drivers use]
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',')]
    pub(crate) kinds: Vec<String>,
    /// Read this grammar JSON, or - for standard input, instead of the built-in tables
    #[arg(long, value_name = "FILE")]
    pub(crate) grammar: Option<PathBuf>,
    /// Only list the kinds that can be exported
    #[arg(long, conflicts_with_all = ["kinds", "output"])]
    pub(crate) list: bool,
    /// Write to this file instead of standard output
    #[arg(short, value_name = "OUT")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Mangle {
    /// The mangling dialect to use
    #[arg(long, value_name = "D", value_parser = dialects(), default_value = "clang")]
    pub(crate) dialect: String,
    /// If none are given, they are read from standard input, one per line
    #[arg(value_name = "SIGNATURE")]
    pub(crate) signatures: Vec<String>,
}

#[derive(Args)]
pub(crate) struct Demangle {
    /// The mangling dialect to expect [default: the one that fits each symbol]
    #[arg(long, value_name = "D", value_parser = dialects())]
    pub(crate) dialect: Option<String>,
    /// The symbols to demangle; if none are given, standard input is copied with its symbols demangled
    #[arg(value_name = "SYMBOL")]
    pub(crate) symbols: Vec<String>,
}

#[derive(Args)]
pub(crate) struct Builtins {
    /// The mangling dialect of the printed symbols
    #[arg(long, value_name = "D", value_parser = dialects(), default_value = "clang")]
    pub(crate) dialect: String,
    /// Words to find in a name or a type, or a symbol; if none are given, all built-ins are listed
    #[arg(value_name = "WORD")]
    pub(crate) words: Vec<String>,
}

#[derive(Args)]
pub(crate) struct Fold {
    /// Print one JSON object per line
    #[arg(long)]
    pub(crate) json: bool,
    /// Also print the steps and the SPIR-V
    #[arg(long)]
    pub(crate) explain: bool,
    /// Fold all of this file, or - for standard input, as one text
    #[arg(long, value_name = "FILE")]
    pub(crate) file: Option<PathBuf>,
    /// If none are given, they are read from standard input, one per line
    #[arg(value_name = "EXPRESSION", allow_hyphen_values = true)]
    pub(crate) expressions: Vec<String>,
}

#[derive(Args)]
pub(crate) struct Operations {
    /// Words to find in a name, a type or a description; if none are given, all operations are listed
    #[arg(value_name = "WORD")]
    pub(crate) words: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
    /// Write the operations of early Mesa as a C header instead
    #[arg(long, value_name = "PART", value_parser = parts(), num_args = 0..=1, default_missing_value = "all")]
    #[arg(conflicts_with_all = ["words", "json"])]
    pub(crate) export: Option<Part>,
}

#[derive(Args)]
pub(crate) struct Intrinsics {
    /// The shader, or - for standard input
    pub(crate) file: PathBuf,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    pub(crate) defines: Vec<String>,
    /// Look for included files here, after the shader's own folder
    #[arg(short = 'I', value_name = "DIR")]
    pub(crate) folders: Vec<PathBuf>,
    /// The shader stage, if the file's name does not imply one
    #[arg(long, short = 'S', value_parser = PossibleValuesParser::new(STAGES.iter().map(|stage| stage.0)))]
    pub(crate) stage: Option<String>,
    /// The version of SPIR-V; by default the newest
    #[arg(long, value_name = "VERSION", value_parser = PossibleValuesParser::new(TARGETS.iter().map(|target| target.0)))]
    pub(crate) target: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Declare {
    /// The words of one term, as for `query`; with -, each line of standard input is a term
    #[arg(required = true)]
    pub(crate) term: Vec<String>,
    /// Print one JSON object for each term
    #[arg(long)]
    pub(crate) json: bool,
}

fn dialects() -> PossibleValuesParser {
    let value = |(name, title)| PossibleValue::new(name).help(title);
    PossibleValuesParser::new(spvlens_engine::dialects().into_iter().map(value))
}

fn formats() -> impl TypedValueParser<Value = Format> {
    let value = |format: &Format| match format {
        Format::Header => PossibleValue::new(format.name()).aliases(["header", "c-header"]),
        _ => PossibleValue::new(format.name()),
    };
    PossibleValuesParser::new(Format::ALL.iter().map(value)).try_map(move |name| {
        let mut formats = Format::ALL.iter().copied();
        formats
            .find(|format| value(format).matches(&name, true))
            .ok_or("there is no such format")
    })
}

fn parts() -> impl TypedValueParser<Value = Part> {
    let names = PossibleValuesParser::new(Part::ALL.iter().map(|part| part.name()));
    names.try_map(|name| Part::named(&name).ok_or("there is no such part"))
}

fn version() -> String {
    format!(
        "{} ({})",
        env!("CARGO_PKG_VERSION"),
        spvlens_engine::grammar_revision()
    )
}
