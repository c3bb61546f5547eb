//! What a module expects of the host.
//!
//! One pass over the declarations reads the types and evaluates the constants, because each may
//! depend on the other. Whatever refers to something later is malformed, so both form graphs
//! without rings, and all that follows may recurse.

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
mod values;
mod variables;

use std::collections::BTreeMap;
use std::rc::Rc;

use spvlens_grammar::{Kind, LiteralString, Opcode};
use spvlens_module::{Id, Instruction, Module};
use spvlens_protocol::reflect::{Reflected, SpecConstant, Specialization};
use spvlens_protocol::{Diagnostic, Severity, record};

use self::layout::Layout;
use self::types::Type;
use self::values::Values;
use crate::limits::{MAX_BRIEF, MAX_DIAGNOSTICS, MAX_NAME_BYTES, MAX_REPORTED};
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
    /// How much more may be reported; none once something has been left out.
    allowance: Option<usize>,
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
            allowance: Some(MAX_REPORTED + module.words().len()),
        };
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
        let (entry_points, used) = self.entry_points();
        let (imports, exports) = self.symbols();
        let [inputs, outputs, payloads] = self.variables();
        let mut all = record!(Reflected {
            entry_points,
            inputs,
            outputs,
            payloads,
            imports,
            exports,
            bindings: self.bindings(&used, is_brief),
            spec_constants: self.spec_constants.clone()
        });
        (all.push_constants, all.structs) = self
            .blocks(is_brief)
            .into_iter()
            .partition(|it| it.storage_class == "PushConstant");
        if is_brief {
            self.cut(&mut all.entry_points, "entry points");
            self.cut(&mut all.bindings, "bindings");
            self.cut(&mut all.push_constants, "blocks of push constants");
            self.cut(&mut all.structs, "structs");
            self.cut(&mut all.inputs, "inputs");
            self.cut(&mut all.outputs, "outputs");
            self.cut(&mut all.payloads, "payloads");
            self.cut(&mut all.spec_constants, "specialization constants");
            self.cut(&mut all.imports, "imports");
            self.cut(&mut all.exports, "exports");
        }
        all.diagnostics = self.diagnostics.clone();
        if self.allowance.is_none() {
            let message = format!(
                "the types describe over {MAX_REPORTED} members, components and uses, so some are left out"
            );
            all.diagnostics
                .push(self.diagnostic(Severity::Warning, "report-limit", 0, message));
        }
        all
    }

    fn cut<T>(&mut self, list: &mut Vec<T>, what: &str) {
        if list.len() > MAX_BRIEF {
            let message = format!(
                "of {} {what}, the first {MAX_BRIEF} are shown; `spvlens reflect` lists all",
                list.len()
            );
            self.diagnostics
                .push(self.diagnostic(Severity::Note, "report-limit", 0, message));
            list.truncate(MAX_BRIEF);
        }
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

    /// Takes `count` from the allowance, if it has that much.
    fn afford(&mut self, count: usize) -> bool {
        self.allowance = self.allowance.and_then(|it| it.checked_sub(count));
        self.allowance.is_some()
    }

    fn given_name(&self, id: Id) -> Option<String> {
        let name = self.analysis.name(id).map(text).filter(|it| !it.is_empty());
        name.or_else(|| {
            Some(
                self.module
                    .written_name(id)?
                    .chars()
                    .take(MAX_NAME_BYTES)
                    .collect(),
            )
        })
    }

    fn name(&self, id: Id) -> String {
        self.given_name(id).unwrap_or_else(|| id.to_string())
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
        let name = self.member_names.get(&(id, member)).map(|&it| text(it));
        name.filter(|it| !it.is_empty())
            .unwrap_or_else(|| format!("_m{member}"))
    }

    fn report(&mut self, severity: Severity, code: &str, row: u32, message: String) {
        if self.diagnostics.len() < MAX_DIAGNOSTICS {
            self.diagnostics
                .push(self.diagnostic(severity, code, row, message));
        }
    }

    fn diagnostic(&self, severity: Severity, code: &str, row: u32, message: String) -> Diagnostic {
        let offset = self
            .module
            .instruction(row as usize)
            .map_or(0, |it| it.offset() as u32);
        record!(Diagnostic {
            severity,
            code: code.to_owned(),
            message,
            offset: Some(offset),
            row: Some(row)
        })
    }
}

fn text(string: LiteralString<'_>) -> String {
    String::from_utf8_lossy(&Vec::from_iter(string.bytes().take(MAX_NAME_BYTES))).into_owned()
}
