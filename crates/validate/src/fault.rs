//! How a rule says that it is broken.
//!
//! ```text
//! expect!(c, it, result: FLOAT.or_vector(), operand_1: c.same_as_result());
//! require!(count > 0, fault!("empty-vector", "a vector has {count} components").vuid("None-12295"));
//! ```
//!
//! A code is stable, and `tests/cases` has a module for each. A message starts in lower case, and
//! says what was found and what was expected.

use spvlens_module::{Id, InstructionIndex};

/// The outcome of the rules for one instruction. The first that is broken ends them, since the later
/// ones take it for granted.
pub(crate) type Checked<T = ()> = Result<T, Fault>;

/// A broken rule, before it has a place.
pub(crate) struct Fault(pub(crate) Box<Details>);

#[derive(Default)]
pub(crate) struct Details {
    pub(crate) code: &'static str,
    pub(crate) message: String,
    pub(crate) operand: Option<(Id, &'static str)>,
    pub(crate) place: Option<InstructionIndex>,
    pub(crate) related: Vec<(InstructionIndex, String)>,
    pub(crate) vuid: Option<String>,
    pub(crate) section: Option<&'static str>,
    pub(crate) fix: Option<String>,
    pub(crate) feature: Option<&'static str>,
}

/// A [`Fault`] with a code and a formatted message.
macro_rules! fault {
    ($code:literal, $($message:tt)+) => {
        $crate::fault::Fault::new($code, format_args!($($message)+))
    };
}

/// Returns the fault unless the condition holds.
macro_rules! require {
    ($condition:expr, $fault:expr $(,)?) => {
        if !$condition {
            return Err($fault);
        }
    };
}

/// Checks the types of the result and of a view's operands against what is
/// [`Expected`](crate::expected::Expected). An operand may be optional or a list.
macro_rules! expect {
    ($check:ident, $view:expr, result: $result:expr $(, $operand:ident: $expected:expr)* $(,)?) => {{
        $check.expect_result($result.into())?;
        expect!($check, $view $(, $operand: $expected)*);
    }};
    ($check:ident, $view:expr $(, $operand:ident: $expected:expr)* $(,)?) => {{
        let _ = &$view;
        $(for id in $crate::expected::Ids::ids($view.$operand) {
            $check.expect_operand(id, stringify!($operand), $expected.into())?;
        })*
    }};
}

impl Fault {
    #[cold]
    pub(crate) fn new(code: &'static str, message: std::fmt::Arguments<'_>) -> Self {
        Self(Box::new(Details {
            code,
            message: message.to_string(),
            ..Details::default()
        }))
    }

    /// Marks the operand that is `id`, and points at its definition.
    pub(crate) fn operand(self, id: Id) -> Self {
        self.named_operand(id, "")
    }

    /// The same where several operands may be `id`. `name` is the field of the view.
    pub(crate) fn named_operand(mut self, id: Id, name: &'static str) -> Self {
        self.0.operand = Some((id, name));
        self
    }

    /// Puts it at another instruction than the one that is being checked.
    pub(crate) fn at(mut self, index: InstructionIndex) -> Self {
        self.0.place = Some(index);
        self
    }

    /// Points at another instruction, such as "the loop's header".
    pub(crate) fn related(mut self, index: InstructionIndex, what: &str) -> Self {
        self.0.related.push((index, what.to_owned()));
        self
    }

    /// Names Vulkan's rule, without `VUID-` and without `StandaloneSpirv-`. Other environments leave it out.
    pub(crate) fn vuid(mut self, id: &str) -> Self {
        self.0.vuid = (!id.is_empty()).then(|| crate::explanations::whole_vuid(id));
        self
    }

    /// Names the anchor of the rule in the SPIR-V specification. By default it is the instruction's own.
    pub(crate) fn section(mut self, anchor: &'static str) -> Self {
        self.0.section = Some(anchor);
        self
    }

    /// Says which one change mends it, as an imperative: "decorate `%uv` with `Flat`".
    pub(crate) fn fix(mut self, change: impl Into<String>) -> Self {
        self.0.fix = Some(change.into());
        self
    }

    /// Names the feature of Vulkan that would allow it.
    pub(crate) fn feature(mut self, name: &'static str) -> Self {
        self.0.feature = Some(name);
        self
    }
}

/// `` `A`, `B` or `C` ``
pub(crate) fn any_of(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let mut names = Vec::from_iter(names.into_iter().map(|it| format!("`{it}`")));
    let last = names.pop().unwrap_or_default();
    if names.is_empty() {
        last
    } else {
        format!("{} or {last}", names.join(", "))
    }
}
