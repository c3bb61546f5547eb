//! What can be asked of a row of the table.

use crate::evaluate::{self, Evaluation};
use crate::signature::{Scalars, Signature};
use crate::{Operation, Outcome, Rules, Type, Value};

/// Everything that is known of one operation.
pub(crate) struct Row {
    pub(crate) name: &'static str,
    pub(crate) printable: &'static str,
    pub(crate) origin: Origin,
    pub(crate) signatures: &'static [Signature],
    /// Instruction names, with spaces between them.
    pub(crate) spirv: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) evaluation: Evaluation,
    /// Operands in GLSL that show what it does.
    pub(crate) example: &'static str,
    pub(crate) extras: Extras,
}

/// What only some rows have. Empty text stands for nothing to say.
pub(crate) struct Extras {
    /// How today's Mesa differs.
    pub(crate) today: &'static str,
    /// How GLSL differs.
    pub(crate) glsl: &'static str,
    /// One component of the result as a C expression of `x`, after the operand types that it is
    /// for. The first that fits counts. `{f}` is the suffix for `float`, and `{T}` the result's type.
    pub(crate) c: &'static [(Scalars, &'static str)],
}

impl Extras {
    pub(crate) const NONE: Self = Self {
        today: "",
        glsl: "",
        c: &[],
    };
}

/// Where an operation comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The 113 operations of the revision of Mesa's GLSL IR that [`Rules::Mesa`] follows.
    Base,
    /// A later revision of Mesa.
    Added,
    /// A GLSL function for which Mesa has no operation.
    Glsl,
}

/// Why an operation gives no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FoldError {
    /// The operands fit none of the [signatures](Operation::signatures).
    #[error("no signature takes these operands")]
    Operands,
    /// The result depends on the named state of a running shader.
    #[error("it needs {0}")]
    RunTime(&'static str),
}

impl Operation {
    /// Folds the operation.
    ///
    /// # Errors
    ///
    /// If it needs run-time state, or the operands have the wrong number or types.
    pub fn apply(self, rules: Rules, operands: &[Value]) -> Result<Outcome, FoldError> {
        evaluate::run(self.row(), rules, operands)
    }

    /// The type that it gives for operands of these types, if it takes them.
    pub fn result_type(self, rules: Rules, operands: &[Type]) -> Option<Type> {
        evaluate::result_type(self.row(), rules, operands).ok()
    }

    /// The operation that has this [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|operation| operation.name() == name)
    }

    /// The name: `bit_not`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The number of operands; for `vector`, which takes two to four, the most.
    pub fn arity(self) -> usize {
        self.signatures()
            .iter()
            .map(|signature| signature.operands.len())
            .max()
            .unwrap_or(0)
    }

    /// The enumerator in Mesa, if Mesa has the operation: `ir_unop_bit_not`.
    pub fn enum_name(self) -> Option<String> {
        let group = ["un", "bin", "tri", "quad"].get(self.arity().checked_sub(1)?)?;
        (self.origin() != Origin::Glsl).then(|| format!("ir_{group}op_{}", self.name()))
    }

    /// How Mesa prints it: `~`.
    pub fn printable_name(self) -> &'static str {
        self.row().printable
    }

    /// Where it comes from.
    pub fn origin(self) -> Origin {
        self.row().origin
    }

    /// The types that it takes and gives under [`Rules::Mesa`].
    pub fn signatures(self) -> &'static [Signature] {
        self.row().signatures
    }

    /// The SPIR-V instructions that do the same job, each for some of the operand types. Names
    /// that do not start with `Op` belong to the GLSL.std.450 set.
    pub fn spirv_instructions(self) -> impl Iterator<Item = &'static str> {
        self.row().spirv.split_ascii_whitespace()
    }

    /// What it does under [`Rules::Mesa`], in a sentence or two.
    pub fn summary(self) -> &'static str {
        self.row().summary
    }

    /// How today's Mesa differs from the revision that [`Rules::Mesa`] follows, if it does.
    pub fn in_todays_mesa(self) -> Option<&'static str> {
        Some(self.row().extras.today).filter(|note| !note.is_empty())
    }

    /// How GLSL differs from [`Rules::Mesa`], if it does.
    pub fn in_glsl(self) -> Option<&'static str> {
        Some(self.row().extras.glsl).filter(|note| !note.is_empty())
    }

    /// How an expression calls it: `ir::rcp`, or `tan` for one that Mesa lacks.
    pub fn path(self) -> String {
        let prefix = if self.origin() == Origin::Glsl {
            ""
        } else {
            "ir::"
        };
        format!("{prefix}{}", self.name())
    }

    /// A call that shows what it does: `ir::rcp(0.0)`.
    pub fn example(self) -> String {
        format!("{}({})", self.path(), self.row().example)
    }

    /// The run-time state that it needs, if it cannot fold.
    pub fn needs(self) -> Option<&'static str> {
        match self.row().evaluation {
            Evaluation::Needs(state) => Some(state),
            Evaluation::Each(_) | Evaluation::Whole(_) => None,
        }
    }
}
