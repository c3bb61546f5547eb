//! Vulkan's valid-usage rules for shaders, from `valid_usage.tsv`: what each asks for, and where it is written.

use crate::Limit;
pub use crate::generated::valid_usage::UsageRule;
use crate::generated::valid_usage::{PAGES, ROWS};

const SPECIFICATION: &str = "https://docs.vulkan.org/spec/latest";

/// The whole specification as one page, which has every VUID.
const SINGLE_PAGE: &str = "https://registry.khronos.org/vulkan/specs/latest/html/vkspec.html";

pub(crate) struct Row {
    pub(crate) handling: Handling,
    /// VUIDs without their prefix, with spaces between them.
    pub(crate) ids: &'static str,
    pub(crate) text: &'static str,
}

/// What becomes of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handling {
    /// It asks for a feature or a property, which goes into the plan.
    Feature,
    /// It compares a use with a limit.
    Limit,
    /// A module breaks it by itself.
    Check,
    /// The same, and validation finds that.
    Validation,
    /// It is about the stages of a pipeline or their layout.
    Pipeline,
    /// It rests on the host's state, and is listed with the verdict.
    Condition,
    /// It rests on a query that profiles do not record, so there is no yes.
    Query,
    /// A module and a profile cannot settle it.
    Unsettled,
}

/// What the tables say of a VUID.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The whole VUID.
    pub vuid: String,
    /// What becomes of it.
    pub handling: Handling,
    /// What it asks for, with names in backticks. For an unsettled one, why that cannot be told.
    pub text: String,
    /// The limits that it is about.
    pub limits: Vec<Limit>,
}

impl UsageRule {
    /// What becomes of it.
    pub fn handling(self) -> Handling {
        ROWS[self as usize].handling
    }

    /// What it asks for, with names in backticks.
    pub fn text(self) -> &'static str {
        ROWS[self as usize].text
    }

    /// The first of its VUIDs.
    pub fn vuid(self) -> String {
        let ids = ROWS[self as usize].ids;
        format!("VUID-{}", ids.split(' ').next().unwrap_or(ids))
    }
}

/// The rule whose VUID ends in the five digits of `number`. Several commands may share one.
pub fn explain_rule(number: &str) -> Option<Explanation> {
    let find = |ids: &'static str| {
        ids.split(' ')
            .find(|it| it.rsplit('-').next() == Some(number))
    };
    let limits = Vec::from_iter(Limit::all().filter(|it| find(it.sources()).is_some()));
    if let [first, others @ ..] = &limits[..] {
        let text = match others.iter().all(|it| it.member() == first.member()) {
            true => format!(
                "The shader must stay within the device's `{}`, which limits the {}.",
                first.member(),
                first.counts().trim_start_matches("as the ")
            ),
            false => "The locations of inputs and outputs, with the built-ins, must stay within the device's limit for that stage.".to_owned(),
        };
        return Some(Explanation {
            vuid: find(first.sources())?.to_owned(),
            handling: Handling::Limit,
            text,
            limits,
        });
    }
    ROWS.iter().find_map(|row| {
        Some(Explanation {
            vuid: format!("VUID-{}", find(row.ids)?),
            handling: row.handling,
            text: row.text.to_owned(),
            limits: Vec::new(),
        })
    })
}

/// The address of a whole VUID in the specification.
pub fn rule_url(vuid: &str) -> String {
    let subject = vuid.split('-').nth(1).unwrap_or_default();
    let is_built_in = spvlens_grammar::Kind::BuiltIn.by_name(subject).is_some();
    let page = PAGES.iter().find(|it| it.0 == subject).map(|it| it.1);
    match page.or(is_built_in.then_some("chapters/interfaces.html")) {
        Some(page) => format!("{SPECIFICATION}/{page}#{vuid}"),
        None => format!("{SINGLE_PAGE}#{vuid}"),
    }
}
