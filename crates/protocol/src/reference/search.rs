//! A search's answer as data.

use serde::{Deserialize, Serialize};

use super::{Link, LiteralString, Mask};
use crate::Diagnostic;

/// Asks what a term could mean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    /// The term as it was typed, with its table and its filters.
    pub term: String,
    /// The most matches to return; all of them if `None`.
    pub limit: Option<u32>,
}

/// The answer to [`Search`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Matches {
    /// The matches, best first.
    pub matches: Vec<Match>,
    /// How many there are without the limit.
    pub total: u32,
    /// The operand kinds and extended sets that the term names as a whole.
    pub tables: Vec<Match>,
    /// What else the term can be read as, in sentences.
    pub readings: Vec<String>,
    /// The mask that the term is about.
    pub mask: Option<Mask>,
    /// The literal string that the term is, as text or as words.
    pub string: Option<LiteralString>,
    /// What is wrong with the term, or why there is no good match.
    pub diagnostics: Vec<Diagnostic>,
}

/// An instruction, an enumerant, an extension, a value of a mask, or a whole table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Match {
    /// The operand kind, `Op`, `Extension`, or an extended set's import name.
    pub kind: String,
    /// The extended set that declares the operand kind, if one does.
    pub set: Option<String>,
    /// The canonical name. That of several bits has `|` between theirs.
    pub name: String,
    /// The number; `None` for an extension or a table.
    pub value: Option<u32>,
    /// What it does, in a sentence or two. Code is quoted in backticks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The ways to write it in GLSL.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub glsl: Vec<String>,
    /// A constant expression that shows it, which `fold` takes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub example: Option<String>,
    /// For a capability, a sentence for each thing that makes a module need it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needed_for: Vec<String>,
    /// Other names for the same number.
    pub aliases: Vec<String>,
    /// For a built-in, the name under which a kernel imports it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link_name: Option<String>,
    /// The version that made it core.
    pub min_version: Option<String>,
    /// The last version that has it.
    pub max_version: Option<String>,
    /// The capabilities that the grammar lists for it.
    pub capabilities: Vec<String>,
    /// The extensions that the grammar lists for it.
    pub extensions: Vec<String>,
    /// Whether Khronos may still change it.
    pub provisional: bool,
    /// Its operands or parameters.
    pub operands: Vec<Operand>,
    /// For an instruction that `OpSpecConstantOp` allows: `always`, or the capabilities, versions
    /// and extensions of which a module needs any one for that.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spec_constant_op: Vec<String>,
    /// A term that finds it first.
    pub term: String,
    /// Whether the search term is its number, one of its names, or a name that unlocks it.
    pub exact: bool,
    /// The Vulkan or OpenCL name through which it was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unlocked_by: Option<String>,
    /// The spelling in GLSL through which it was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found_by_glsl: Option<String>,
    /// Where it can be used, as a sentence.
    pub availability: String,
    /// The extensions of which any one provides it, whether it lists them or its capability does.
    pub providers: Vec<String>,
    /// For a capability or an extension, the environments that allow it on some terms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub environments: Option<Vec<String>>,
    /// The ways to make Vulkan allow it, of which any one is enough.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vulkan: Vec<VulkanTerm>,
    /// The ways to be sure that an OpenCL device allows it, of which any one is enough.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opencl: Vec<OpenClTerm>,
    /// For an extension that LLVM's back end knows, the environments for which it turns it on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub llvm: Option<Vec<String>>,
    /// For an exact match: the capabilities that it implies, directly or not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub implies: Vec<String>,
    /// For an exact match: the capabilities that imply it, directly or not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub implied_by: Vec<String>,
    /// For an exact match: a term for each thing that a capability enables or an extension adds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub enables: Vec<String>,
    /// The texts that define it, the most useful first.
    pub links: Vec<Link>,
}

/// An operand of an instruction, or a parameter of an enumerant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Operand {
    /// The specification's name for it.
    pub name: String,
    /// Its kind.
    pub kind: String,
    /// `?` if it is optional, `*` if it repeats, otherwise empty.
    pub quantifier: String,
}

/// One way to make Vulkan allow something, from vk.xml.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VulkanTerm {
    /// Versions and device extensions, of which the device needs any one.
    pub requires: Vec<String>,
    /// The struct of the feature or the property that it needs besides.
    #[serde(rename = "struct")]
    pub structure: Option<String>,
    /// The member of that struct.
    pub member: Option<String>,
    /// For a property, the value or the bit that it must have.
    pub value: Option<String>,
}

/// One way to be sure that an OpenCL device allows something.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OpenClTerm {
    /// Versions or an extension, of which the device needs any one; empty if every device will do.
    pub requires: Vec<String>,
    /// A further condition, in words.
    pub also_needs: Option<String>,
}
