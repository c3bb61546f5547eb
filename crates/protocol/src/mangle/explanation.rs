//! A symbol taken apart, and held against the other dialects and the built-ins.

use serde::{Deserialize, Serialize};

use super::{Overload, Run, Switch};
use crate::Span;
use crate::reference::Group;

/// What there is to say about a function under both of its names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// Whether the symbol is read as C++.
    pub is_cpp: bool,
    /// The symbol in parts, in order and without gaps; none if it is too long.
    pub parts: Vec<Part>,
    /// The substitution table.
    pub slots: Vec<Slot>,
    /// The signature in every dialect.
    pub spellings: Vec<Spelling>,
    /// The switches that `spellings` depend on.
    pub switches: Vec<Switch>,
    /// For a `__spirv_` name, what it and its postfixes stand for.
    pub facts: Vec<Group>,
    /// The built-in function that has this name.
    pub builtin: Option<Builtin>,
}

/// The prefix, the name or a parameter of a symbol.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// What it is for, such as `parameter 1`; empty where the pieces say it.
    pub role: String,
    /// Its piece of the signature. In OpenCL C these make up the signature, with `before` and a last `)`.
    pub meaning: String,
    /// What stands before that piece in the signature.
    pub before: String,
    /// Where it is in the request's text.
    pub span: Option<Span>,
    /// Its codes.
    pub pieces: Vec<Piece>,
}

/// One code of a symbol.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// The code.
    pub code: String,
    /// Its offset in the symbol.
    pub offset: u32,
    /// What it says. Code is quoted in backticks.
    pub meaning: String,
    /// For a back-reference, the index of its slot.
    pub refers_to: Option<u32>,
    /// Whether this is the rest of a symbol that stops making sense.
    pub is_unread: bool,
}

/// A row of the substitution table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    /// The back-reference that names it.
    pub reference: String,
    /// How it is written out; empty for a C++ symbol.
    pub code: String,
    /// The offset of that in the symbol.
    pub offset: u32,
    /// It, in OpenCL C or C++.
    pub meaning: String,
    /// How many back-references name it.
    pub uses: u32,
}

/// A signature's symbol in one dialect.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spelling {
    /// The dialect's name, without switches.
    pub dialect: String,
    /// Who spells symbols this way.
    pub title: String,
    /// The symbol, marked where it differs from the one explained; empty if the dialect has none.
    pub symbol: Vec<Run>,
    /// Why it differs or is missing, or that it is the same. Code is quoted in backticks.
    pub remark: String,
    /// Whether the answer is in this dialect.
    pub is_chosen: bool,
}

/// How a signature stands to the built-in function of its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Builtin {
    /// The name.
    pub name: String,
    /// How many overloads it has.
    pub count: u32,
    /// The overloads whose symbol in a library built by clang is this very one.
    pub matches: Vec<Overload>,
    /// Which library that is, unless it is the one for the dialect: `a 32-bit library`.
    pub library: Option<String>,
    /// The nearest others, with the parameters that differ marked. If none is, the spelling differs.
    pub nearest: Vec<Overload>,
}
