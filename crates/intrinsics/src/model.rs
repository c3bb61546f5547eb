//! Qualifiers as data: what was written, and what the grammar makes of it.

use std::fmt;

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::Scalar;
use spvlens_grammar::{self as grammar, Entry, Kind};

use crate::Keyword;

/// One `spirv_*` qualifier.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Qualifier {
    /// Which of the ten it is.
    pub keyword: Keyword,
    /// From the keyword to the closing parenthesis; if a macro wrote it, the macro's use.
    pub span: Span,
    /// Where it stands.
    pub site: Site,
    /// The name of the function, variable, block, member or parameter that it qualifies.
    pub subject: Option<String>,
    /// The entries of `extensions`.
    pub extensions: Vec<Text>,
    /// The entries of `capabilities`.
    pub capabilities: Vec<Number>,
    /// The extended instruction set, unless it is absent or empty.
    pub set: Option<Text>,
    /// The table of `number`; `None` for a set that the grammar lacks.
    pub table: Option<Kind>,
    /// The opcode, instruction number, execution mode, decoration or storage class.
    pub number: Option<Number>,
    /// For an instruction, the function that it declares.
    pub prototype: Option<Prototype>,
    /// The arguments after the number; for an instruction, the function's parameters.
    pub operands: Vec<Operand>,
    /// The operands that the grammar lists after those that are given, optional ones included.
    pub absent: Vec<grammar::Operand>,
    /// Whether it was read without a syntax error. If not, it holds what was understood.
    pub is_well_formed: bool,
    /// Whether an operand's value, which only a call gives, decides which operands follow.
    pub(crate) is_open_ended: bool,
    /// Whether it has a name that could be a macro of an include that was not read.
    pub(crate) has_foreign_name: bool,
    pub(crate) keyword_written: Written,
    /// The `(`, and the `[` of `capabilities`: where a fix adds one.
    pub(crate) opening: Option<Written>,
    pub(crate) capabilities_opening: Option<Written>,
}

/// The place of a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Site {
    /// Outside every function.
    Global,
    /// In a function's body.
    Local,
    /// In an interface block.
    BlockMember,
    /// In a structure.
    StructMember,
    /// In a function's parameter list.
    Parameter,
}

/// A piece of the text after preprocessing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// Its spelling, cut short if it is long.
    pub text: String,
    /// Where it stands, or where the macro that wrote it is used.
    pub span: Span,
    /// Whether it stands in the source token for token, so that it can be edited there.
    pub is_verbatim: bool,
}

/// A number that selects an entry of the grammar.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Number {
    /// The token.
    pub written: Written,
    /// Its value.
    pub value: u32,
    /// What it selects, if the grammar has that.
    pub entry: Option<Entry>,
}

/// A string literal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Text {
    /// The token.
    pub written: Written,
    /// Its content, with escapes replaced.
    pub value: String,
}

/// The function that an instruction declares.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Prototype {
    /// The return type.
    pub return_type: Written,
    /// The parameter list, with its parentheses.
    pub parameters: Span,
}

/// An argument or a parameter that becomes an operand.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Operand {
    /// The argument, or the parameter's declaration.
    pub written: Written,
    /// What is given.
    pub argument: Argument,
    /// The grammar's operand in this place; `None` if it has none, or if that cannot be told.
    pub role: Option<grammar::Operand>,
    /// The enumerant, or each bit of the mask, that the value selects, or else the unknown number.
    pub meaning: Vec<Result<Entry, u32>>,
}

/// What an operand is given as.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Argument {
    /// One literal word.
    Literal(Scalar),
    /// A literal string.
    String(String),
    /// The id of a constant with this value.
    Constant(Scalar),
    /// The id of a type.
    Type,
    /// The id of a variable, of a specialization constant, or of something not declared here.
    Name,
    /// Whatever a call passes.
    Parameter(Passing),
}

/// How a call's argument becomes an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Passing {
    /// As the id of its value.
    Value,
    /// As the id of a pointer to it: `spirv_by_reference`.
    Reference,
    /// As a literal word: `spirv_literal`.
    Literal,
}

impl Qualifier {
    pub(crate) fn new(keyword: Keyword, keyword_written: Written, site: Site) -> Self {
        Self {
            keyword,
            span: keyword_written.span,
            site,
            subject: None,
            extensions: Vec::new(),
            capabilities: Vec::new(),
            set: None,
            table: None,
            number: None,
            prototype: None,
            operands: Vec::new(),
            absent: Vec::new(),
            is_well_formed: true,
            is_open_ended: false,
            has_foreign_name: false,
            keyword_written,
            opening: None,
            capabilities_opening: None,
        }
    }

    /// What its number selects.
    pub fn entry(&self) -> Option<Entry> {
        self.number.as_ref()?.entry
    }

    /// What its number and its operands select, each with its place.
    pub(crate) fn uses(&self) -> impl Iterator<Item = (Entry, Span)> {
        let main = self.number.iter().filter_map(Number::located);
        main.chain(self.operands.iter().flat_map(|operand| {
            operand
                .meaning
                .iter()
                .flatten()
                .map(|&entry| (entry, operand.written.span))
        }))
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        let capabilities = self.capabilities.iter().filter_map(|number| number.entry);
        self.uses().map(|(entry, _)| entry).chain(capabilities)
    }
}

impl Number {
    pub(crate) fn located(&self) -> Option<(Entry, Span)> {
        Some((self.entry?, self.written.span))
    }
}

impl Prototype {
    /// Whether the function returns nothing.
    pub fn is_void(&self) -> bool {
        self.return_type.text == "void"
    }
}

impl Argument {
    /// Whether it becomes an id, as against literal words.
    pub fn is_id(&self) -> bool {
        !matches!(
            self,
            Self::Literal(_) | Self::String(_) | Self::Parameter(Passing::Literal)
        )
    }
}

impl Written {
    /// Offers to write `replacement` instead, unless a macro's body would have to change.
    pub(crate) fn offer(&self, diagnostic: Diagnostic, replacement: &str) -> Diagnostic {
        self.offer_edit(
            diagnostic,
            &format!("Change to `{replacement}`"),
            self.span,
            replacement,
        )
    }

    /// Offers an edit within or beside this piece, on the same condition.
    pub(crate) fn offer_edit(
        &self,
        diagnostic: Diagnostic,
        label: &str,
        span: Span,
        replacement: &str,
    ) -> Diagnostic {
        if self.is_verbatim {
            diagnostic.with_fix(label, span, replacement)
        } else {
            diagnostic
        }
    }
}

/// In backticks, for a message.
impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.text)
    }
}
