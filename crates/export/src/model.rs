//! A grammar as the writers need it, wherever it came from.
//!
//! Every name of a kind, an entry or an alias holds only ASCII letters, digits and `_`, and a set's
//! may also hold `.` and `-`. That is what lets the writers put names into code unescaped.

/// The kind of a grammar's own instructions.
pub(crate) const OP: &str = "Op";

/// Tables that can be exported: [`Grammar::built_in`], or a file's from [`Grammar::parse`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grammar {
    /// Whether the file describes an extended set instead of SPIR-V itself.
    pub(crate) is_extended_set: bool,
    /// SPIR-V's major and minor version.
    pub(crate) version: Option<(u32, u32)>,
    pub(crate) revision: Option<u32>,
    /// The grammar's own tables, then each set's. Instructions come before operand kinds.
    pub(crate) tables: Vec<Table>,
}

/// The instructions, an operand kind or an extended set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    name: String,
    set: Option<String>,
    pub(crate) shape: Shape,
    /// Sorted by value, one entry a value.
    pub(crate) entries: Vec<Entry>,
}

/// What a table's entries are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Instructions, core or extended.
    Instructions,
    /// Enumerants, of which an operand is one.
    Enumeration,
    /// Enumerants that combine as bits.
    Mask,
    /// There are none: the kind is an id, a literal or a pair.
    Opaque,
}

/// An instruction or an enumerant, with the facts that its grammar states.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) value: u32,
    pub(crate) aliases: Vec<String>,
    pub(crate) class: Option<String>,
    /// Such as `1.3`, or [`NEVER_CORE`].
    pub(crate) version: Option<String>,
    pub(crate) last_version: Option<String>,
    pub(crate) capabilities: Vec<String>,
    pub(crate) extensions: Vec<String>,
    pub(crate) provisional: bool,
    pub(crate) operands: Vec<Operand>,
}

/// The grammar's version for an entry that only an extension provides.
pub(crate) const NEVER_CORE: &str = "None";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Operand {
    pub(crate) kind: String,
    /// `?` or `*`.
    pub(crate) quantifier: Option<String>,
    pub(crate) name: Option<String>,
}

/// The keys under which a grammar file holds entries. Instructions and enumerants differ in them.
pub(crate) struct Keys {
    pub(crate) list: &'static str,
    pub(crate) name: &'static str,
    pub(crate) value: &'static str,
    pub(crate) operands: &'static str,
}

impl Grammar {
    /// What the grammar describes, such as `SPIR-V 1.6, revision 7`.
    pub fn title(&self) -> String {
        let subject = match self.version {
            Some((major, minor)) => format!("SPIR-V {major}.{minor}"),
            None if self.is_extended_set => "an extended instruction set".to_owned(),
            None => "SPIR-V".to_owned(),
        };
        match self.revision {
            Some(revision) => format!("{subject}, revision {revision}"),
            None => subject,
        }
    }
}

impl Table {
    /// `kind` is ignored for instructions, which take the name of their set or else `Op`.
    pub(crate) fn new(set: Option<&str>, kind: &str, shape: Shape, entries: Vec<Entry>) -> Self {
        let name = match (set, shape) {
            (set, Shape::Instructions) => set.unwrap_or(OP).to_owned(),
            (Some(set), _) => format!("{set}.{kind}"),
            (None, _) => kind.to_owned(),
        };
        Self {
            name,
            set: set.map(str::to_owned),
            shape,
            entries,
        }
    }

    /// `Op`, an operand kind, a set's import name, or `SET.KIND` for a kind that a set declares.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The import name of the extended set that it is, or is a kind of.
    pub fn set(&self) -> Option<&str> {
        self.set.as_deref()
    }

    /// What its entries are.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// How many values have a name.
    pub fn value_count(&self) -> usize {
        self.entries.len()
    }

    /// The name without the set that declares the kind.
    pub(crate) fn short_name(&self) -> &str {
        self.set()
            .and_then(|set| self.name.get(set.len() + 1..))
            .unwrap_or(&self.name)
    }

    /// The name with `_` for the punctuation in a set's.
    pub(crate) fn identifier(&self) -> String {
        self.name.replace(['.', '-'], "_")
    }

    /// A value as source code: masks in hex, the rest in decimal.
    pub(crate) fn literal(&self, value: u32) -> String {
        match self.shape {
            Shape::Mask => format!("{value:#06x}"),
            _ => value.to_string(),
        }
    }
}

impl Shape {
    pub(crate) fn keys(self) -> &'static Keys {
        match self {
            Self::Instructions => &Keys {
                list: "instructions",
                name: "opname",
                value: "opcode",
                operands: "operands",
            },
            _ => &Keys {
                list: "enumerants",
                name: "enumerant",
                value: "value",
                operands: "parameters",
            },
        }
    }
}

impl Entry {
    /// The canonical name, then the aliases.
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.aliases)
    }
}
