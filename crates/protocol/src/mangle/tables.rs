//! OpenCL C's built-in functions and its types, for look-up.

use serde::{Deserialize, Serialize};

use super::{Run, Switch};
use crate::Diagnostic;

/// Searches the overloads of OpenCL C's built-in functions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FindBuiltins {
    /// Words of a name or of a type, or a symbol or a prototype. An empty term finds all.
    pub term: String,
    /// The dialect of the symbols; `None` for `clang`.
    pub dialect: Option<String>,
    /// The most overloads to list; `None` for all.
    pub limit: Option<u32>,
}

/// The answer to [`FindBuiltins`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Builtins {
    /// How many functions match.
    pub function_count: u32,
    /// How many of their overloads do.
    pub overload_count: u32,
    /// The first few of those functions.
    pub functions: Vec<Function>,
    /// The overloads, up to the limit.
    pub overloads: Vec<Overload>,
    /// Why nothing matches. A fix replaces the whole term.
    pub diagnostics: Vec<Diagnostic>,
}

/// A built-in function.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// The name.
    pub name: String,
    /// How many of its overloads match.
    pub count: u32,
}

/// One declaration of a built-in function.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overload {
    /// The prototype, with its return type.
    pub prototype: Vec<Run>,
    /// The symbol; `None` if the dialect lacks one of the types.
    pub symbol: Option<String>,
    /// The dialect of that symbol, with its switches.
    pub dialect: String,
    /// The versions of OpenCL C that have it.
    pub versions: Vec<String>,
}

/// Asks for the table of types.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListTypes {
    /// The names of switches to turn on, in each dialect that has them.
    pub switches: Vec<String>,
}

/// The answer to [`ListTypes`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Types {
    /// The dialects' names, one for each column.
    pub dialects: Vec<String>,
    /// The switches that the codes depend on.
    pub switches: Vec<Switch>,
    /// The types, with those of a group together.
    pub rows: Vec<TypeRow>,
}

/// A type's codes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TypeRow {
    /// The title of the rows that it belongs with.
    pub group: String,
    /// The type in OpenCL C.
    pub text: String,
    /// A prototype that has it as its one parameter.
    pub prototype: String,
    /// Its code in each dialect; `None` where the dialect lacks it.
    pub codes: Vec<Option<String>>,
    /// The oldest version of SPIR that has it.
    pub oldest_spir: Option<String>,
}
