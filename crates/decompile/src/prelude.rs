//! What the functions turn out to need at the top of the text.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use spvlens_grammar::Entry;
use spvlens_model::Target;
use spvlens_module::{Id, InstructionIndex};

use crate::lower::Coherence;
use crate::{Context, HashMap};

#[derive(Default)]
pub(crate) struct Prelude {
    /// The first reason why the text will not compile, or would mean something else.
    pub(crate) reading_only: Option<String>,
    pub(crate) extensions: BTreeSet<&'static str>,
    /// The functions that `spirv_instruction` declares, by their names and parameters.
    pub(crate) intrinsics: BTreeMap<(String, String), Intrinsic>,
    /// The constants that go by a name although they are not specialized, and the undefined values.
    pub(crate) constants: BTreeSet<InstructionIndex>,
    /// The constants that are declared without `const`.
    pub(crate) constants_as_variables: BTreeSet<Id>,
    /// The types that are declared only if they are named: buffer references, `spirv_type`, and blocks as values.
    pub(crate) types: BTreeSet<Id>,
    /// The built-in variables and members that are used, by their names.
    pub(crate) built_ins: BTreeSet<&'static str>,
    /// What the accesses to a variable, a member of a block or a buffer reference ask for.
    pub(crate) coherence: HashMap<Target, Coherence>,
    /// Of the scalars, vectors and matrices that have been written.
    pub(crate) shape_names: HashMap<crate::ty::Shape, String>,
    /// Qualifiers without operands, by the table and the value of their entries.
    qualifiers: HashMap<(&'static str, u32), Option<String>>,
}

pub(crate) struct Intrinsic {
    pub(crate) qualifier: String,
    pub(crate) result: String,
    /// Its first call.
    pub(crate) row: InstructionIndex,
}

impl Prelude {
    /// `reason` continues the sentence "For reading only:".
    pub(crate) fn cannot_compile(&mut self, reason: fmt::Arguments<'_>) {
        self.reading_only.get_or_insert_with(|| reason.to_string());
    }

    /// An empty name is no extension.
    pub(crate) fn require(&mut self, extension: &'static str) {
        if !extension.is_empty() {
            self.extensions.insert(extension);
        }
    }
}

impl Context<'_> {
    /// The qualifier of `GL_EXT_spirv_intrinsics` that declares `entry`. A kernel has no use for one.
    pub(crate) fn qualifier(&mut self, entry: Entry, operands: &[String]) -> Option<String> {
        if self.globals.is_kernel {
            return None;
        }
        let write =
            || spvlens_intrinsics::qualifier(entry, operands, &self.globals.capabilities).ok();
        let qualifier = match operands {
            [] => self
                .prelude
                .qualifiers
                .entry((entry.kind().name(), entry.value()))
                .or_insert_with(write)
                .clone(),
            _ => write(),
        };
        match qualifier {
            Some(_) => self.prelude.require("GL_EXT_spirv_intrinsics"),
            None => self
                .prelude
                .cannot_compile(format_args!("GLSL cannot express {}", entry.name())),
        }
        qualifier
    }
}
