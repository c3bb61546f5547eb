//! The overloads of OpenCL C's built-in functions.

mod difference;
mod lazy;
mod nearest;
mod search;

use std::fmt;

pub use self::lazy::{BuiltinsLoader, LazyCatalogue};
pub use self::nearest::{Near, Verdict};
pub use self::search::Found;
use crate::signature::{Signature, Type};

/// Every overloaded function that clang 19's `opencl-c.h` declares, for OpenCL C 1.2, 2.0 and 3.0
/// with all extensions, and for 3.0 with and without the generic address space.
///
/// ```
/// use spvlens_mangle::Catalogue;
///
/// let catalogue = Catalogue::read(Catalogue::SOURCE).unwrap();
/// let overload = catalogue.overloads("get_global_id").next().unwrap();
/// assert_eq!(overload.to_string(), "size_t get_global_id(uint)");
/// ```
#[derive(Clone, Debug)]
pub struct Catalogue {
    /// Each type, with its text.
    types: Vec<(Type, String)>,
    /// Lists of overloads. Many names share one.
    families: Vec<Vec<Row>>,
    /// The names in order, each with its family.
    names: Vec<(String, usize)>,
}

/// Gives the catalogue if there is one. It is called only when that is needed, which is seldom.
pub type Builtins<'a> = &'a dyn Fn() -> Option<&'a Catalogue>;

#[derive(Clone, Debug)]
struct Row {
    versions: u8,
    /// The return type and then the parameters' types, as indices.
    types: Vec<usize>,
}

/// One declaration of a built-in function. It displays as a prototype.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overload {
    /// The return type.
    pub returns: Type,
    /// The name and the parameters, with every address space stated.
    pub signature: Signature,
    /// The versions of OpenCL C that have it, oldest first.
    pub versions: Vec<&'static str>,
}

/// The versions of OpenCL C, by their bits in a row.
const VERSIONS: [&str; 3] = ["1.2", "2.0", "3.0"];

impl Catalogue {
    /// The text that [`read`](Self::read) takes. A program that does not name this does not carry
    /// it, and can load `src/generated/builtins.txt` when it first needs it.
    pub const SOURCE: &str = include_str!("../generated/builtins.txt");

    /// Reads a catalogue; `None` if the text is not a whole one. The text describes its format.
    pub fn read(source: &str) -> Option<Self> {
        let mut lines = source.lines().skip_while(|line| line.starts_with('#'));
        let counts = lines
            .next()?
            .strip_prefix("version 1: ")?
            .strip_suffix(" families")?;
        let (types, families) = counts.split_once(" types, ")?;
        let (type_count, family_count) = (types.parse().ok()?, families.parse().ok()?);
        let read_type = |text: &str| {
            let mut signature: Signature = format!("f({text})").parse().ok()?;
            let ty = signature.parameters.types.pop().unwrap_or(Type::VOID);
            Some((ty, text.to_owned()))
        };
        let read_row = |text: &str| {
            let (versions, types) = text.split_once(':')?;
            let index = |index: &str| index.parse().ok().filter(|&index| index < type_count);
            Some(Row {
                versions: versions.parse().ok()?,
                types: types.split(',').map(index).collect::<Option<_>>()?,
            })
        };
        let mut catalogue = Self {
            types: lines
                .by_ref()
                .take(type_count)
                .map(read_type)
                .collect::<Option<_>>()?,
            families: Vec::new(),
            names: Vec::new(),
        };
        for (family, line) in lines.enumerate() {
            let (names, rows) = line.strip_suffix(';')?.split_once(" = ")?;
            (catalogue.names).extend(names.split(' ').map(|name| (name.to_owned(), family)));
            (catalogue.families).push(rows.split(' ').map(read_row).collect::<Option<_>>()?);
        }
        catalogue.names.sort_unstable();
        let is_whole =
            catalogue.types.len() == type_count && catalogue.families.len() == family_count;
        is_whole.then_some(catalogue)
    }

    /// The names of the functions, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|(name, _)| name.as_str())
    }

    /// The overloads of the function called `name`; none if there is no such built-in.
    pub fn overloads<'a>(&'a self, name: &'a str) -> impl ExactSizeIterator<Item = Overload> + 'a {
        self.rows(name)
            .iter()
            .map(move |row| self.overload(name, row))
    }

    fn rows(&self, name: &str) -> &[Row] {
        let found = self
            .names
            .binary_search_by(|(other, _)| other.as_str().cmp(name));
        found.map_or(&[], |index| &self.families[self.names[index].1])
    }

    fn overload(&self, name: &str, row: &Row) -> Overload {
        let mut types = row.types.iter().map(|&index| self.types[index].0.clone());
        let versions = (0..)
            .zip(VERSIONS)
            .filter(|(bit, _)| row.versions >> bit & 1 == 1);
        Overload {
            returns: types.next().unwrap_or(Type::VOID),
            signature: Signature::new(name, types),
            versions: versions.map(|(_, version)| version).collect(),
        }
    }
}

impl fmt::Display for Overload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.returns, self.signature)
    }
}
