//! What a module expects of the host.
//!
//! One pass over the declarations reads the types and evaluates the constants, because each may
//! depend on the other. Whatever refers to something later is malformed, so both form graphs
//! without rings, and all that follows may recurse.

mod allowance;
mod bindings;
mod blocks;
mod connect;
mod entry_points;
mod host;
mod kernels;
mod layout;
mod map;
mod rules;
mod specialize;
mod spelling;
mod types;
mod uses;
mod values;
mod variables;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use spvlens_grammar::{Kind, LiteralString, Opcode};
use spvlens_module::{Id, Instruction, Module};
use spvlens_protocol::reflect::{Mention, Reflected, SpecConstant, Specialization};
use spvlens_protocol::{Diagnostic, Severity, record};

use self::allowance::{Allowance, MENTION_BYTES, Unlisted};
pub use self::blocks::HostStructs;
use self::layout::Layout;
use self::types::Type;
use self::values::Values;
use crate::limits::MAX_NAME_BYTES;
use crate::{Analysis, name_of};

/// A module's types, constants and global variables under one specialization.
pub struct Reflection<'a> {
    analysis: &'a Analysis,
    module: &'a Module,
    is_kernel: bool,
    pointer_bytes: u32,
    /// By the row of their declaration.
    types: Vec<Option<Rc<Type>>>,
    values: Values,
    spec_constants: Vec<SpecConstant>,
    globals: Vec<Global>,
    /// The `OpMemberName` of each struct and member.
    member_names: BTreeMap<(Id, u32), LiteralString<'a>>,
    layouts: BTreeMap<Id, Rc<Layout>>,
    diagnostics: Vec<Diagnostic>,
    unlisted: Option<Unlisted>,
    /// The findings that say what is left out.
    omissions: RefCell<Vec<Diagnostic>>,
    allowance: Allowance,
    is_brief: bool,
    /// The row of the first type that is too deep to be read.
    too_deep: Option<u32>,
}

/// A variable outside the functions.
#[derive(Clone)]
struct Global {
    id: Id,
    row: u32,
    class: &'static str,
    ty: Rc<Type>,
}

impl<'a> Reflection<'a> {
    /// Reads the declarations, with the constants in `spec` set.
    pub fn new(analysis: &'a Analysis, spec: &[Specialization]) -> Self {
        let module = analysis.module();
        let mut all = Self {
            analysis,
            module,
            is_kernel: false,
            pointer_bytes: 8,
            types: Vec::new(),
            values: Values::default(),
            spec_constants: Vec::new(),
            globals: Vec::new(),
            member_names: BTreeMap::new(),
            layouts: BTreeMap::new(),
            diagnostics: Vec::new(),
            unlisted: None,
            omissions: RefCell::default(),
            allowance: Allowance::of(module),
            is_brief: false,
            too_deep: None,
        };
        if let Some((row, message)) = analysis.decoration_limit() {
            all.exceed(row, message);
        }
        let mut wishes = specialize::Wishes::of(spec);
        for (row, instruction) in analysis.preamble() {
            let name = instruction.opcode().entry().map_or("", |it| it.name());
            match (instruction.opcode(), instruction.words()) {
                (Opcode::MemoryModel, &[_, addressing, memory]) => {
                    all.is_kernel = name_of(Kind::MemoryModel, Some(memory)) == "OpenCL";
                    all.pointer_bytes =
                        if name_of(Kind::AddressingModel, Some(addressing)) == "Physical32" {
                            4
                        } else {
                            8
                        };
                }
                (Opcode::MemberName, &[_, id, member, ..]) => {
                    _ = all
                        .member_names
                        .insert((Id(id), member), instruction.string_at(3))
                }
                (Opcode::Variable | Opcode::UntypedVariableKHR, _) => {
                    _ = all.declare_global(row, instruction)
                }
                _ if name.starts_with("OpType") => _ = all.declare_type(row),
                _ if name.starts_with("OpSpecConstant")
                    || name.starts_with("OpConstantComposite") =>
                {
                    all.declare_constant(row, instruction, &mut wishes)
                }
                _ => {}
            }
        }
        for id in wishes.unmet() {
            // Vulkan passes over an id that a module does not have, but a name can only be a mistake.
            let severity = if id.parse::<u32>().is_ok() {
                Severity::Warning
            } else {
                Severity::Error
            };
            all.report(
                severity,
                "unknown-spec-id",
                0,
                format!("no specialization constant has the id or the name `{id}`"),
            );
        }
        all
    }

    /// Everything. If it `is_brief`, blocks have no members and the lists are cut short.
    pub fn interface(&mut self, is_brief: bool) -> Reflected {
        self.is_brief = is_brief;
        let mut uses = self.uses();
        let entry_points = self.entry_points(&mut uses, None);
        let (imports, exports) = self.symbols();
        let [inputs, outputs, payloads] = self.variables();
        let mut all = record!(Reflected {
            entry_points,
            inputs,
            outputs,
            payloads,
            imports,
            exports,
            bindings: self.bindings(&mut uses),
            spec_constants: self.spec_constants.clone()
        });
        (all.push_constants, all.structs) = self
            .blocks()
            .into_iter()
            .partition(|it| it.storage_class == "PushConstant");
        self.cut(&mut all.bindings, "bindings");
        self.cut(&mut all.push_constants, "blocks of push constants");
        self.cut(&mut all.structs, "structs");
        self.cut(&mut all.inputs, "inputs");
        self.cut(&mut all.outputs, "outputs");
        self.cut(&mut all.payloads, "payloads");
        self.cut(&mut all.spec_constants, "specialization constants");
        self.cut(&mut all.imports, "imports");
        self.cut(&mut all.exports, "exports");
        all.diagnostics = self.findings();
        all
    }

    /// A brief report of the entry point at `row` alone, with all of its resources.
    pub fn entry_point(&mut self, row: u32) -> Reflected {
        self.is_brief = true;
        let mut uses = self.uses();
        record!(Reflected {
            entry_points: self.entry_points(&mut uses, Some(row))
        })
    }

    fn declare_global(&mut self, row: usize, variable: Instruction<'_>) -> Option<()> {
        let data = match variable.opcode() {
            Opcode::Variable => self.module.definition(variable.result_type()?)?.word(3)?,
            _ => variable.word(4)?,
        };
        let global = Global {
            id: variable.result_id()?,
            row: row as u32,
            class: name_of(Kind::StorageClass, variable.word(3)),
            ty: self.type_named(Id(data)),
        };
        self.globals.push(global);
        Some(())
    }

    fn globals_in(&self, classes: &[&str]) -> Vec<Global> {
        self.globals
            .iter()
            .filter(|it| classes.contains(&it.class))
            .cloned()
            .collect()
    }

    /// The name that the module has for `id`, in at most so many bytes.
    fn name_within(&self, id: Id, most: usize) -> Option<String> {
        let name = self.analysis.name(id).map(|it| shortened(it.bytes(), most));
        name.filter(|it| !it.is_empty())
            .or_else(|| Some(shortened(self.module.written_name(id)?.bytes(), most)))
    }

    fn given_name(&self, id: Id) -> Option<String> {
        self.name_within(id, self.name_bytes())
            .inspect(|it| _ = self.afford(it.len()))
    }

    fn name(&self, id: Id) -> String {
        self.given_name(id).unwrap_or_else(|| id.to_string())
    }

    /// The same for a message.
    fn short_name(&self, id: Id) -> String {
        self.name_within(id, MAX_NAME_BYTES)
            .unwrap_or_else(|| id.to_string())
    }

    /// A block without an instance name goes by its type.
    fn global_name(&self, global: &Global) -> String {
        let block = || {
            Some(global.ty.element())
                .filter(|it| it.members().is_some())
                .and_then(|it| self.given_name(it.id))
        };
        self.given_name(global.id)
            .or_else(block)
            .unwrap_or_else(|| global.id.to_string())
    }

    fn member_name(&self, id: Id, member: u32) -> String {
        let name = self
            .member_names
            .get(&(id, member))
            .map(|&it| self.text(it));
        name.filter(|it| !it.is_empty())
            .unwrap_or_else(|| format!("_m{member}"))
    }

    /// A name that the module holds as a string.
    fn text(&self, string: LiteralString<'_>) -> String {
        shortened(string.bytes(), self.name_bytes())
    }

    fn name_bytes(&self) -> usize {
        if self.is_brief {
            MAX_NAME_BYTES
        } else {
            usize::MAX
        }
    }

    /// A mention of each of `all`, for as long as the allowance lasts.
    fn mentions(&self, all: impl Iterator<Item = (String, u32)>) -> Vec<Mention> {
        all.take_while(|(name, _)| self.afford(MENTION_BYTES + name.len()))
            .map(|(name, row)| record!(Mention { name, row }))
            .collect()
    }
}

/// The text, or its first `most` bytes and an ellipsis.
fn shortened(mut bytes: impl Iterator<Item = u8>, most: usize) -> String {
    let kept = Vec::from_iter(bytes.by_ref().take(most));
    let is_cut = kept.len() == most && bytes.next().is_some();
    String::from_utf8_lossy(&kept).into_owned() + if is_cut { "…" } else { "" }
}
