//! The rules that ask for a capability, in words that stand without a module.

use spvlens_grammar::Entry;
use spvlens_grammar::enumerants::Capability;

use crate::rules::{Access, Level, PointSizeStage, ROWS, Rule, SmallType};

/// A sentence for each rule beyond the grammar that asks for `capability`. Names are in backticks.
pub fn reasons_for(capability: Entry) -> Vec<String> {
    let Some(own) = Capability::of(capability) else {
        return Vec::new();
    };
    let rules = ROWS.iter().filter(|it| it.capabilities.contains(&own));
    let sentences = rules.filter_map(|it| {
        let remark = match it.level {
            Level::MaybeUsed => return None,
            Level::Justifies => " This counts as a use, but does not require it.",
            Level::Warning => " spirv-val does not check this.",
            Level::Error => "",
        };
        let others = it.capabilities.iter().filter(|&&other| other != own);
        let others =
            Vec::from_iter(others.filter_map(|it| Some(format!("`{}`", it.entry()?.name()))));
        let instead = match &others[..] {
            [] => String::new(),
            [only] => format!(" {only} also allows it."),
            [others @ .., last] => format!(" {} or {last} also allows it.", others.join(", ")),
        };
        Some(format!(
            "{}.{instead}{remark}",
            subject(it.rule, it.reason, capability)
        ))
    });
    sentences.collect()
}

/// What a rule applies to. A `reason` is written to follow an instruction, and may point to it.
fn subject(rule: Rule, reason: &str, capability: Entry) -> String {
    match rule {
        Rule::Arithmetic(small) => {
            let values = match small {
                SmallType::Int8 => "8-bit integers",
                SmallType::Int16 => "16-bit integers",
                SmallType::Float16 => "16-bit floats",
            };
            format!(
                "Any use of {values} other than to load them, store them or convert their width"
            )
        }
        Rule::Distance(_) => format!("An access to the `{}` built-in", capability.name()),
        Rule::PointSize(PointSizeStage::Tessellation) => {
            "A use of `PointSize` in a tessellation shader".to_owned()
        }
        Rule::PointSize(PointSizeStage::Geometry) => {
            "A use of `PointSize` in a geometry shader".to_owned()
        }
        Rule::WithoutFormat(Access::Read) => {
            "A read from a storage image whose format is `Unknown`".to_owned()
        }
        Rule::WithoutFormat(Access::Write) => {
            "A write to a storage image whose format is `Unknown`".to_owned()
        }
        _ => match reason
            .strip_prefix("is in a ")
            .or(reason.strip_prefix("is a "))
        {
            Some(noun) => format!("A {noun}"),
            None => match reason.strip_prefix("is an ") {
                Some(noun) => format!("An {noun}"),
                None => format!("An instruction that {reason}"),
            },
        }
        .replace(
            "an array of descriptors by",
            "an array of these descriptors by",
        )
        .replace("atomic Add", "atomic addition")
        .replace("atomic MinMax", "atomic minimum or maximum"),
    }
}
