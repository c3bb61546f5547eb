//! What a valid-usage rule asks for, and where Vulkan's specification has it.

use spvlens_device::{Handling, Limit, explain_rule, rule_url};
use spvlens_message::Vuid;

use super::phrase::{Line, sentence};

pub(crate) struct Rule {
    /// The whole VUID, if that is known.
    pub(crate) name: String,
    pub(crate) lines: Vec<Line>,
    pub(crate) url: Option<String>,
    /// Those that it is about.
    pub(crate) limits: Vec<Limit>,
}

impl Rule {
    pub(crate) fn of(vuid: Vuid<'_>) -> Self {
        let of_device =
            explain_rule(vuid.number).map(|it| (it.vuid, it.text, it.handling, it.limits));
        let of_validation = || {
            spvlens_validate::explain_rule(vuid.number)
                .map(|(id, text)| (id, text, Handling::Validation, Vec::new()))
        };
        let (whole, lines, limits) = match of_device.or_else(of_validation) {
            Some((id, text, handling, limits)) => (
                Some(id),
                vec![sentence(&text), sentence(describe(handling))],
                limits,
            ),
            None if vuid.whole.is_some() => (
                None,
                vec![sentence("spvlens does not check this rule.")],
                Vec::new(),
            ),
            None => (
                None,
                vec![sentence(
                    "spvlens checks no rule with this number. Enter the whole VUID to get a link to the specification.",
                )],
                Vec::new(),
            ),
        };
        // Several commands share a number, and the text knows which it means.
        let whole = vuid
            .whole
            .map(|it| it.replacen("vuid", "VUID", 1))
            .or(whole);
        Self {
            url: whole.as_deref().map(rule_url),
            name: whole.unwrap_or(format!("VUID {}", vuid.number)),
            lines,
            limits,
        }
    }
}

fn describe(handling: Handling) -> &'static str {
    match handling {
        Handling::Feature => {
            "A module's Requirements view lists what to enable when you create the device."
        }
        Handling::Limit => "A module's requirements show how much it uses.",
        Handling::Check | Handling::Validation => "spvlens reports this as an error in a module.",
        Handling::Pipeline => {
            "The pipeline layout that spvlens generates follows this rule, or says why it cannot."
        }
        Handling::Condition => {
            "It depends on what the application does, so spvlens lists it as a condition."
        }
        Handling::Query => {
            "Only a query of the device can answer this, so no profile is reported as passing."
        }
        Handling::Unsettled => {
            "A module and a profile are not enough to check this, so spvlens does not."
        }
    }
}
