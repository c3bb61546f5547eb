//! Qualifiers as data: what was written, and what the grammar makes of it.

use std::fmt;

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::Scalar;
use spvlens_grammar::{self as grammar, Entry, Kind};

use crate::{Keyword, resolve};

/// One `spirv_*` qualifier.
#[derive(Clone, Debug)]
pub struct Qualifier {
    /// Which of the ten it is.
    pub keyword: Keyword,
    /// From the keyword to the closing parenthesis; if a macro wrote it, the macro's use.
    pub span: Span,
    /// The pass of a hook file that it stands in, from 1.
    pub pass: Option<u32>,
    /// If it takes another stage or more defines than were given: what for, as an `#if` would say it.
    pub condition: Option<String>,
    /// Where it stands.
    pub site: Site,
    /// The name of the function, variable, block, member or parameter that it qualifies.
    pub subject: Option<String>,
    /// The names that its declaration declares after the subject: `b` in `float a, b;`.
    pub further_subjects: Vec<String>,
    /// For a member, the name of its block or structure, and its index there.
    pub member: Option<Box<(String, u32)>>,
    /// The type of the variable, or the return type.
    pub ty: Option<TypeName>,
    /// The entries of `extensions`.
    pub extensions: Vec<Text>,
    /// The entries of `capabilities`.
    pub capabilities: Vec<Number>,
    /// The extended instruction set, unless it is absent or empty.
    pub set: Option<Box<Text>>,
    /// The table of `number`; `None` for a set that the grammar lacks.
    pub table: Option<Kind>,
    /// The opcode, instruction number, execution mode, decoration or storage class.
    pub number: Option<Number>,
    /// For an instruction, the function that it declares.
    pub prototype: Option<Box<Prototype>>,
    /// The arguments after the number; for an instruction, the function's parameters.
    pub operands: Operands,
    /// For an instruction, the calls of its function that can be told from those of an overload.
    pub calls: Vec<Call>,
    /// For an instruction, whether `main` leads to a call of its function's name.
    pub is_reached: bool,
    /// Whether its shader defines `main`, and so can tell that.
    pub has_main: bool,
    /// Whether glslang leaves it out of the module because of its place, or of a twin.
    pub is_dropped: bool,
    /// Whether it was read without a syntax error. If not, it holds what was understood.
    pub is_well_formed: bool,
    /// Whether `main` leads to it through no overloaded function.
    pub(crate) is_surely_reached: bool,
    /// Whether its number seems to be meant for another table.
    pub(crate) is_doubtful: bool,
    /// The number of the statement that it stands in.
    pub(crate) statement: usize,
    /// Whether it has a name that could be a macro of an include that was not read, or of a build.
    pub(crate) has_foreign_name: bool,
    pub(crate) keyword_written: Written,
    /// The parentheses, and the `[` of each list: where a fix adds something.
    pub(crate) opening: Option<Anchor>,
    pub(crate) closing: Option<Anchor>,
    pub(crate) capabilities_opening: Option<Anchor>,
    pub(crate) extensions_opening: Option<Anchor>,
}

/// What is given for the operands of an entry, paired with those of the grammar.
#[derive(Clone, Debug, Default)]
pub struct Operands {
    /// In order.
    pub given: Vec<Operand>,
    /// The operands that the grammar lists after those, optional ones included.
    pub absent: Vec<grammar::Operand>,
    /// Whether a value that is not known here decides which operands follow.
    pub(crate) is_open_ended: bool,
}

/// A call of an instruction's function.
#[derive(Clone, Debug)]
pub struct Call {
    /// From the name to the closing parenthesis.
    pub span: Span,
    /// Each argument, with its value if that is constant. [`Qualifier::operands_of`] adds the rest.
    pub(crate) arguments: Box<[(Written, Argument)]>,
    /// Whether anything but the end of the function follows it.
    pub(crate) is_followed: bool,
}

/// A type as a declaration names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeName {
    /// By this name.
    Glsl(String),
    /// By the `spirv_type` that has this index among the qualifiers.
    Spirv(usize),
}

/// The place of a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
pub struct Written {
    /// Its spelling, cut short if it is long.
    pub text: String,
    /// Where it stands, or where the macro that wrote it is used.
    pub span: Span,
    /// Whether it stands in the source token for token, so that it can be edited there.
    pub is_verbatim: bool,
}

/// A place in the text where a fix can add something. A qualifier has several, so it is kept small.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    offset: u32,
    /// As in [`Written`].
    pub(crate) is_verbatim: bool,
}

/// A number that selects an entry of the grammar.
#[derive(Clone, Debug)]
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
pub struct Text {
    /// The token.
    pub written: Written,
    /// Its content, with escapes replaced.
    pub value: String,
}

/// The function that an instruction declares.
#[derive(Clone, Debug)]
pub struct Prototype {
    /// The return type.
    pub return_type: Written,
    /// The parameter list, with its parentheses.
    pub parameters: Span,
}

/// An argument or a parameter that becomes an operand.
#[derive(Clone, Debug)]
pub struct Operand {
    /// The argument, or the parameter's declaration.
    pub written: Written,
    /// What is given.
    pub argument: Argument,
    /// The parameter's name.
    pub name: Option<String>,
    /// The parameter's type, or the type that is given.
    pub ty: Option<TypeName>,
    /// The grammar's operand in this place; `None` if it has none, or if that cannot be told.
    pub role: Option<grammar::Operand>,
    /// The enumerant, or each bit of the mask, that the value selects, or else the unknown number.
    pub meaning: Vec<Result<Entry, u32>>,
}

/// What an operand is given as.
#[derive(Clone, Debug, PartialEq)]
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
            pass: None,
            condition: None,
            site,
            subject: None,
            further_subjects: Vec::new(),
            member: None,
            ty: None,
            extensions: Vec::new(),
            capabilities: Vec::new(),
            set: None,
            table: None,
            number: None,
            prototype: None,
            operands: Operands::default(),
            calls: Vec::new(),
            is_reached: false,
            has_main: false,
            is_surely_reached: false,
            is_dropped: false,
            is_well_formed: true,
            is_doubtful: false,
            statement: 0,
            has_foreign_name: false,
            keyword_written,
            opening: None,
            closing: None,
            capabilities_opening: None,
            extensions_opening: None,
        }
    }

    /// What its number selects.
    pub fn entry(&self) -> Option<Entry> {
        self.number.as_ref()?.entry
    }

    /// Its function's parameters, with what `call` passes for them.
    pub fn operands_of(&self, call: &Call) -> Operands {
        let pairs = self.operands.given.iter().zip(&call.arguments);
        let given = pairs.map(|(parameter, (written, argument))| Operand {
            name: parameter.name.clone(),
            ty: parameter.ty.clone(),
            ..Operand::new(written.clone(), argument.clone())
        });
        let mut operands = Operands {
            given: given.collect(),
            ..Operands::default()
        };
        if let Some(entry) = self.entry() {
            resolve::bind(&mut operands, entry);
        }
        operands
    }

    /// What its number and its operands select, each with its place.
    pub(crate) fn uses(&self) -> impl Iterator<Item = (Entry, Span)> {
        let main = self.number.iter().filter_map(Number::located);
        main.chain(self.operands.uses())
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        let capabilities = self.capabilities.iter().filter_map(|number| number.entry);
        self.uses().map(|(entry, _)| entry).chain(capabilities)
    }
}

impl Operands {
    /// The enumerants that they select, each with its place.
    pub(crate) fn uses(&self) -> impl Iterator<Item = (Entry, Span)> {
        self.given.iter().flat_map(|operand| {
            let entries = operand.meaning.iter().flatten();
            entries.map(|&entry| (entry, operand.written.span))
        })
    }
}

impl Operand {
    pub(crate) fn new(written: Written, argument: Argument) -> Self {
        Self {
            written,
            argument,
            name: None,
            ty: None,
            role: None,
            meaning: Vec::new(),
        }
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

    /// The same for a `span` within it, under any `label`.
    pub(crate) fn offer_edit(
        &self,
        diagnostic: Diagnostic,
        label: &str,
        span: Span,
        replacement: &str,
    ) -> Diagnostic {
        match self.is_verbatim {
            true => diagnostic.with_fix(label, span, replacement),
            false => diagnostic,
        }
    }

    /// Offers to put `keyword` before this piece, on the same condition.
    pub(crate) fn offer_prefix(&self, diagnostic: Diagnostic, keyword: Keyword) -> Diagnostic {
        let (label, text) = (format!("Add `{keyword}`"), format!("{keyword} "));
        self.before().offer(diagnostic, &label, &text)
    }

    pub(crate) fn before(&self) -> Anchor {
        self.anchor(self.span.start)
    }

    pub(crate) fn after(&self) -> Anchor {
        self.anchor(self.span.end)
    }

    fn anchor(&self, offset: usize) -> Anchor {
        Anchor {
            offset: offset as u32,
            is_verbatim: self.is_verbatim,
        }
    }
}

impl Anchor {
    pub(crate) fn offset(self) -> usize {
        self.offset as usize
    }

    /// Offers to add `text` here, unless a macro's body would have to change.
    pub(crate) fn offer(self, diagnostic: Diagnostic, label: &str, text: &str) -> Diagnostic {
        match self.is_verbatim {
            true => diagnostic.with_fix(label, Span::new(self.offset(), self.offset()), text),
            false => diagnostic,
        }
    }
}

/// In backticks, for a message.
impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.text)
    }
}
