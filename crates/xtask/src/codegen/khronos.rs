//! The files of SPIRV-Headers, read into plain structures.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Deserializer};

use crate::tools::Headers;

/// The import name of each `extinst.*.grammar.json`, which the files themselves do not give.
///
/// `{}` stands for the file's revision.
const IMPORT_NAMES: &[(&str, &str)] = &[
    ("glsl.std.450", "GLSL.std.450"),
    ("opencl.std.100", "OpenCL.std"),
    (
        "nonsemantic.shader.debuginfo.100",
        "NonSemantic.Shader.DebugInfo.100",
    ),
    (
        "nonsemantic.shader.debuginfo",
        "NonSemantic.Shader.DebugInfo.101",
    ),
    ("nonsemantic.debugprintf", "NonSemantic.DebugPrintf"),
    ("nonsemantic.debugbreak", "NonSemantic.DebugBreak"),
    (
        "nonsemantic.clspvreflection",
        "NonSemantic.ClspvReflection.{}",
    ),
    (
        "nonsemantic.vkspreflection",
        "NonSemantic.VkspReflection.{}",
    ),
    ("opencl.debuginfo.100", "OpenCL.DebugInfo.100"),
    ("debuginfo", "DebugInfo"),
    ("spv-amd-gcn-shader", "SPV_AMD_gcn_shader"),
    ("spv-amd-shader-ballot", "SPV_AMD_shader_ballot"),
    (
        "spv-amd-shader-explicit-vertex-parameter",
        "SPV_AMD_shader_explicit_vertex_parameter",
    ),
    (
        "spv-amd-shader-trinary-minmax",
        "SPV_AMD_shader_trinary_minmax",
    ),
    ("tosa.001000.1", "TOSA.001000.1"),
    ("arm.motion-engine.100", "Arm.MotionEngine.100"),
    (
        "arm.experimental-ml-operations",
        "Arm.ExperimentalMLOperations.{}",
    ),
    (
        "nonsemantic.graph.debuginfo",
        "NonSemantic.Graph.DebugInfo.{}",
    ),
];

/// Everything that the tables are made from.
pub(crate) struct Registry {
    pub(crate) core: Grammar,
    /// Each extended instruction set with its import name, the most used first.
    pub(crate) sets: Vec<(String, Grammar)>,
    /// Each registered generator's number and name.
    pub(crate) generators: BTreeMap<u16, String>,
    /// Numbers that are set aside: `opcode` or `enumerant`, the first, the last, and for whom.
    pub(crate) reserved: Vec<(String, u32, u32, String)>,
}

/// One grammar file.
#[derive(Deserialize)]
pub(crate) struct Grammar {
    #[serde(default)]
    pub(crate) major_version: u8,
    #[serde(default)]
    pub(crate) minor_version: u8,
    pub(crate) revision: u32,
    pub(crate) instructions: Vec<Entry>,
    #[serde(default)]
    pub(crate) operand_kinds: Vec<Kind>,
}

/// An instruction or an enumerant.
#[derive(Deserialize)]
pub(crate) struct Entry {
    #[serde(alias = "opname", alias = "enumerant")]
    pub(crate) name: String,
    #[serde(alias = "opcode", deserialize_with = "number_or_hex")]
    pub(crate) value: u32,
    #[serde(default)]
    pub(crate) aliases: Vec<String>,
    #[serde(default, alias = "parameters")]
    pub(crate) operands: Vec<Operand>,
    pub(crate) class: Option<String>,
    pub(crate) version: Option<String>,
    #[serde(rename = "lastVersion")]
    pub(crate) last_version: Option<String>,
    #[serde(default)]
    pub(crate) capabilities: Vec<String>,
    #[serde(default)]
    pub(crate) extensions: Vec<String>,
    #[serde(default)]
    pub(crate) provisional: bool,
}

#[derive(Deserialize)]
pub(crate) struct Operand {
    pub(crate) kind: String,
    pub(crate) quantifier: Option<String>,
    #[serde(default)]
    pub(crate) name: String,
}

#[derive(Deserialize)]
pub(crate) struct Kind {
    #[serde(rename = "kind")]
    pub(crate) name: String,
    pub(crate) category: String,
    #[serde(default)]
    pub(crate) enumerants: Vec<Entry>,
    #[serde(default)]
    pub(crate) bases: Vec<String>,
}

impl Registry {
    pub(crate) fn load(headers: &Headers) -> Result<Self> {
        let headers = headers.include();
        let folder = headers.join("unified1");
        let mut sets = Vec::new();
        for file in fs::read_dir(&folder)? {
            let path = file?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let stem = name
                .strip_prefix("extinst.")
                .and_then(|n| n.strip_suffix(".grammar.json"));
            let Some(stem) = stem else { continue };
            let rank = IMPORT_NAMES
                .iter()
                .position(|(known, _)| *known == stem)
                .with_context(|| format!("{name} has no import name; add it to IMPORT_NAMES"))?;
            let grammar = Grammar::load(&path)?;
            let import = IMPORT_NAMES[rank]
                .1
                .replace("{}", &grammar.revision.to_string());
            sets.push((rank, (import, grammar)));
        }
        sets.sort_by_key(|(rank, _)| *rank);
        let xml = fs::read_to_string(headers.join("spir-v.xml"))?;
        let xml = roxmltree::Document::parse(&xml)?;
        Ok(Self {
            core: Grammar::load(&folder.join("spirv.core.grammar.json"))?,
            sets: sets.into_iter().map(|(_, set)| set).collect(),
            generators: generators(&xml)?,
            reserved: reserved(&xml)?,
        })
    }
}

impl Entry {
    /// The chapter of the specification, if it is in one.
    pub(crate) fn class_name(&self) -> Option<String> {
        let class = self.class.as_deref().filter(|class| *class != "@exclude")?;
        Some(class.replace('_', " "))
    }
}

impl Operand {
    /// Names are AsciiDoc: 'italics', D~ref~ subscripts, and " +" before a line break.
    pub(crate) fn plain_name(&self) -> String {
        self.name.replace(" +\n", " ").replace(['\'', '~'], "")
    }
}

impl Grammar {
    fn load(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path)?;
        serde_json::from_str(&text).with_context(|| format!("cannot read {}", path.display()))
    }
}

/// The vendor, then the tool if one is named, which is how spirv-dis spells a generator.
fn generators(document: &roxmltree::Document) -> Result<BTreeMap<u16, String>> {
    let is_generator = |node: &roxmltree::Node| {
        node.has_tag_name("id") && node.parent().and_then(|p| p.attribute("type")) == Some("vendor")
    };
    document
        .descendants()
        .filter(is_generator)
        .map(|node| {
            let value = node
                .attribute("value")
                .context("a generator has no value")?
                .parse()?;
            let words: Vec<_> = ["vendor", "tool"]
                .iter()
                .filter_map(|a| node.attribute(*a))
                .collect();
            Ok((value, words.join(" ")))
        })
        .collect()
}

fn reserved(document: &roxmltree::Document) -> Result<Vec<(String, u32, u32, String)>> {
    let mut ranges = Vec::new();
    for node in document.descendants().filter(|n| n.has_tag_name("ids")) {
        if let [
            Some(space @ ("opcode" | "enumerant")),
            Some(start),
            Some(end),
            Some(vendor),
        ] = ["type", "start", "end", "vendor"].map(|name| node.attribute(name))
        {
            ranges.push((space.into(), start.parse()?, end.parse()?, vendor.into()));
        }
    }
    Ok(ranges)
}

/// Mask bits are hex strings, and some extended sets quote their decimal values too.
fn number_or_hex<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Value {
        Number(u32),
        Text(String),
    }
    match Value::deserialize(deserializer)? {
        Value::Number(value) => Ok(value),
        Value::Text(text) => match text.strip_prefix("0x") {
            Some(hex) => u32::from_str_radix(hex, 16),
            None => text.parse(),
        }
        .map_err(serde::de::Error::custom),
    }
}
