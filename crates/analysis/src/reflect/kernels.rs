//! The arguments of kernels and what a module imports and exports, as OpenCL C writes them.

use std::rc::Rc;

use spvlens_fold::ScalarKind;
use spvlens_grammar::{Kind, LiteralString, Opcode};
use spvlens_mangle::signature_of;
use spvlens_module::{Id, Instruction};
use spvlens_protocol::record;
use spvlens_protocol::reflect::{Argument, Symbol};

use super::Reflection;
use super::allowance::MEMBER_BYTES;
use super::bindings::access;
use super::spelling::dimensions;
use super::types::{Shape, Type};
use crate::decorations::decorating;
use crate::limits::MAX_POINTERS;
use crate::name_of;

impl Reflection<'_> {
    pub(super) fn arguments(&self, function: Id) -> Vec<Argument> {
        let Some(function) = self.analysis.function_named(function) else {
            return Vec::new();
        };
        let (analysis, mut all) = (self.analysis, Vec::new());
        for (row, instruction) in analysis.within(analysis.parts[function].1.clone()) {
            match (instruction.opcode(), instruction.words()) {
                _ if !self.afford(MEMBER_BYTES) => break,
                (Opcode::Label, _) => break,
                (Opcode::FunctionParameter, &[_, ty, id]) => {
                    all.push(self.argument(row, Id(id), self.type_named(Id(ty))))
                }
                _ => {}
            }
        }
        all
    }

    fn argument(&self, row: usize, id: Id, mut ty: Rc<Type>) -> Argument {
        let attributes = Vec::from_iter(
            self.analysis
                .decorations(id, "FuncParamAttr")
                .map(|it| name_of(Kind::FunctionParameterAttribute, it.first().copied())),
        );
        let (has, is) = (
            |name| attributes.contains(&name),
            |name| self.analysis.is_decorated(id, name),
        );
        let (space, mode) = match ty.shape {
            Shape::Pointer { to: Some(to), .. } if has("ByVal") => {
                ty = self.type_named(to);
                ("private", None)
            }
            Shape::Pointer { class, .. } => (
                address_space(class),
                Some(access(
                    !has("NoReadWrite"),
                    !(has("NoReadWrite") || has("NoWrite") || class == "UniformConstant"),
                )),
            ),
            _ => {
                let qualifier = self
                    .module
                    .definition(ty.id)
                    .and_then(|it| match it.opcode() {
                        Opcode::TypeImage => it.word(9),
                        Opcode::TypePipe => it.word(2),
                        _ => None,
                    });
                match name_of(Kind::AccessQualifier, qualifier) {
                    "" => ("private", None),
                    name => (
                        "global",
                        Some(access(name != "WriteOnly", name != "ReadOnly")),
                    ),
                }
            }
        };
        let qualifiers = [
            (has("NoAlias") || is("Restrict"), "restrict"),
            (is("Volatile"), "volatile"),
            (has("ByVal"), "by value"),
        ];
        record!(Argument {
            name: self.name(id),
            row: row as u32,
            type_name: self.opencl(&ty),
            address_space: space.to_owned(),
            access: mode.map(str::to_owned),
            qualifiers: qualifiers
                .iter()
                .filter(|it| it.0)
                .map(|it| it.1.to_owned())
                .collect(),
        })
    }

    /// The imports and the exports.
    pub(super) fn symbols(&mut self) -> (Vec<Symbol>, Vec<Symbol>) {
        let linked = self
            .analysis
            .preamble()
            .filter_map(|(_, it)| match decorating(it)? {
                ((id, None), "LinkageAttributes") => Some((id, it)),
                _ => None,
            });
        let (imports, exports): (Vec<_>, Vec<_>) = linked.partition(|(_, it)| {
            name_of(Kind::LinkageType, it.word(3 + it.string_at(3).word_count())) == "Import"
        });
        let mut list = |what, all| {
            self.list(what, all, |this, (id, it): (Id, Instruction<'_>)| {
                this.symbol(id, it.string_at(3))
            })
        };
        (list("imports", imports), list("exports", exports))
    }

    fn symbol(&self, id: Id, name: LiteralString<'_>) -> Option<Symbol> {
        let definition = self.module.definition(id)?;
        let spell = |id: &u32| {
            if self.is_kernel {
                self.opencl(&self.type_named(Id(*id)))
            } else {
                self.glsl(&self.type_named(Id(*id)))
            }
        };
        let signature = definition
            .word(4)
            .filter(|_| definition.opcode() == Opcode::Function)
            .and_then(|it| self.module.definition(Id(it)));
        let type_name = match signature.map(|it| it.words()) {
            Some([_, _, result, parameters @ ..]) => {
                let parameters = parameters.iter().take_while(|_| !self.is_exhausted());
                format!(
                    "{}({})",
                    spell(result),
                    Vec::from_iter(parameters.map(spell)).join(", ")
                )
            }
            _ => definition.words().get(1).map(spell).unwrap_or_default(),
        };
        let name = self.text(name);
        Some(record!(Symbol {
            row: self.module.definition_index(id)? as u32,
            demangled: signature_of(&name).inspect(|it| _ = self.afford(it.len())),
            name,
            type_name
        }))
    }

    fn opencl(&self, ty: &Rc<Type>) -> String {
        let spelled = self.spell_opencl(ty, MAX_POINTERS);
        self.afford(spelled.len());
        spelled
    }

    fn spell_opencl(&self, ty: &Rc<Type>, pointers: usize) -> String {
        let element = ty.element();
        let name = match element.shape {
            Shape::Numbers {
                number,
                columns: 1,
                rows,
            } if number.scalar_type().is_some() => {
                let name = match (number.kind, number.width) {
                    (ScalarKind::Bool, _) => "bool",
                    (ScalarKind::Float, 16) => "half",
                    (ScalarKind::Float, 32) => "float",
                    (ScalarKind::Float, _) => "double",
                    (_, 8) => "char",
                    (_, 16) => "short",
                    (_, 32) => "int",
                    _ => "long",
                };
                if rows == 1 {
                    name.to_owned()
                } else {
                    format!("{name}{rows}")
                }
            }
            Shape::Pointer { class, to } if pointers > 0 => {
                let to = to.map_or("void".to_owned(), |to| {
                    self.spell_opencl(&self.type_named(to), pointers - 1)
                });
                format!("{} {to}*", address_space(class))
            }
            Shape::Pointer { .. } => self.innermost_pointer(element),
            _ => match (
                self.image(element.id),
                self.module.definition(element.id).map(|it| it.opcode()),
            ) {
                (Some(image), _) => {
                    let dim = if image.dim == "Buffer" {
                        "1d_buffer".to_owned()
                    } else {
                        image.dim.to_lowercase()
                    };
                    let ends = [
                        (image.is_arrayed, "_array"),
                        (image.is_multisampled, "_msaa"),
                        (image.is_depth, "_depth"),
                    ];
                    format!(
                        "image{dim}{}_t",
                        String::from_iter(ends.iter().filter(|it| it.0).map(|it| it.1))
                    )
                }
                (_, Some(Opcode::TypeSampler)) => "sampler_t".to_owned(),
                (_, Some(Opcode::TypeEvent)) => "event_t".to_owned(),
                (_, Some(Opcode::TypeDeviceEvent)) => "clk_event_t".to_owned(),
                (_, Some(Opcode::TypeQueue)) => "queue_t".to_owned(),
                (_, Some(Opcode::TypeReserveId)) => "reserve_id_t".to_owned(),
                _ => self.glsl(element),
            },
        };
        name + &dimensions(ty)
    }
}

/// A class that OpenCL C has no word for keeps its name.
fn address_space(class: &'static str) -> &'static str {
    match class {
        "CrossWorkgroup" => "global",
        "UniformConstant" => "constant",
        "Workgroup" => "local",
        "Generic" => "generic",
        "Function" => "private",
        other => other,
    }
}
