//! The arguments of kernels and what a module imports and exports, as OpenCL C writes them.

use spvlens_fold::ScalarKind;
use spvlens_grammar::enumerants::{
    AccessQualifier, Decoration, Dim, FunctionParameterAttribute, LinkageType, StorageClass,
};
use spvlens_grammar::{LiteralString, Opcode};
use spvlens_model::{EntryPoint, Numbers, Type, TypeKind};
use spvlens_module::op::TypeImage;
use spvlens_module::op::decoration::{FuncParamAttr, LinkageAttributes};
use spvlens_module::{Id, Instruction, InstructionIndex};

use crate::glsl::chosen;
use crate::limits::MAX_POINTERS;
use crate::{Access, ENTRY_BYTES, Reflection};

/// An argument of a kernel.
pub struct Argument {
    /// Its id.
    pub id: Id,
    /// Its `OpFunctionParameter`.
    pub index: InstructionIndex,
    /// As in OpenCL C. A kernel's integers have no sign.
    pub type_name: String,
    /// OpenCL C's word, or else the name of the storage class.
    pub address_space: &'static str,
    /// Of a pointer, an image or a pipe.
    pub access: Option<Access>,
    /// `restrict`, `volatile` and `by value`.
    pub qualifiers: Vec<&'static str>,
}

/// A function or a variable with linkage.
#[derive(Clone, Copy)]
pub struct Symbol<'m> {
    /// The name for the linker.
    pub name: LiteralString<'m>,
    /// Whether it is imported, and not exported.
    pub is_import: bool,
    /// What defines it.
    pub definition: Instruction<'m>,
}

impl<'m> Reflection<'m> {
    /// The parameters of an entry point's function, for as long as the budget lasts.
    pub fn arguments(&self, entry_point: EntryPoint<'_>) -> impl Iterator<Item = Argument> {
        let parameters = entry_point
            .function()
            .into_iter()
            .flat_map(|it| it.parameters());
        parameters
            .take_while(|_| self.report.spend(ENTRY_BYTES))
            .filter_map(|it| self.argument(it))
    }

    fn argument(&self, parameter: Instruction<'_>) -> Option<Argument> {
        use FunctionParameterAttribute as A;
        let (id, mut ty) = (parameter.result_id()?, self.model.result_type(parameter));
        let decorations = self
            .model
            .all_decorated(id, Decoration::FuncParamAttr)
            .take_while(|_| self.report.spend(ENTRY_BYTES));
        let attributes =
            Vec::from_iter(decorations.filter_map(|it| it.decoration.get::<FuncParamAttr>()));
        let has = |attribute| {
            attributes
                .iter()
                .any(|it| it.function_parameter_attribute == attribute)
        };
        let pipe = ty.declaration().and_then(Instruction::as_type_pipe);
        let (address_space, access) = match (ty.kind(), pipe.map(|it| it.qualifier)) {
            (
                TypeKind::Pointer {
                    pointee: Some(pointee),
                    ..
                },
                _,
            ) if has(A::ByVal) => {
                ty = pointee;
                ("private", None)
            }
            (TypeKind::Pointer { storage_class, .. }, _) => {
                let can_read = !has(A::NoReadWrite);
                let can_write =
                    can_read && !has(A::NoWrite) && storage_class != StorageClass::UniformConstant;
                (
                    address_space(storage_class),
                    Some(Access {
                        can_read,
                        can_write,
                    }),
                )
            }
            (
                TypeKind::Image(TypeImage {
                    access_qualifier: Some(it),
                    ..
                }),
                _,
            )
            | (_, Some(it)) => {
                let access = Access {
                    can_read: it != AccessQualifier::WriteOnly,
                    can_write: it != AccessQualifier::ReadOnly,
                };
                ("global", Some(access))
            }
            _ => ("private", None),
        };
        let is = |decoration| self.model.is_decorated(id, decoration);
        let qualifiers = [
            (has(A::NoAlias) || is(Decoration::Restrict), "restrict"),
            (is(Decoration::Volatile), "volatile"),
            (has(A::ByVal), "by value"),
        ];
        Some(Argument {
            id,
            index: parameter.index(),
            type_name: self.opencl(ty),
            address_space,
            access,
            qualifiers: chosen(qualifiers).collect(),
        })
    }

    /// What is imported or exported, in the order of the decorations.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'m>> {
        let linked = self
            .model
            .decorations_of_kind(Decoration::LinkageAttributes);
        linked
            .into_iter()
            .filter(|it| it.target.member.is_none())
            .filter_map(|it| {
                let linkage = it.decoration.get::<LinkageAttributes<'_>>()?;
                Some(Symbol {
                    name: linkage.name,
                    is_import: linkage.linkage_type == LinkageType::Import,
                    definition: self.model.definition(it.target.id)?,
                })
            })
    }

    /// Its type, as in OpenCL C if the module is a kernel.
    pub fn symbol_type(&self, symbol: Symbol<'_>) -> String {
        let spell = |ty| {
            if self.is_kernel() {
                self.opencl(ty)
            } else {
                self.glsl(ty)
            }
        };
        let function = symbol.definition.as_function();
        match function.map(|it| self.model.type_named(it.function_type).kind()) {
            Some(TypeKind::Function { result, parameters }) => {
                let parameters = parameters
                    .iter()
                    .take_while(|_| !self.report.is_exhausted());
                format!(
                    "{}({})",
                    spell(result),
                    Vec::from_iter(parameters.map(spell)).join(", ")
                )
            }
            _ => spell(self.model.result_type(symbol.definition)),
        }
    }

    fn opencl(&self, ty: Type<'_>) -> String {
        self.report.spend_on(self.spell_opencl(ty, MAX_POINTERS))
    }

    fn spell_opencl(&self, ty: Type<'_>, pointers: usize) -> String {
        let element = ty.element();
        let name = match element.kind() {
            TypeKind::Pointer {
                storage_class,
                pointee,
            } if pointers > 0 => {
                let pointee =
                    pointee.map_or("void".to_owned(), |it| self.spell_opencl(it, pointers - 1));
                format!("{} {pointee}*", address_space(storage_class))
            }
            TypeKind::Pointer { .. } => self.innermost_pointer(element),
            TypeKind::Other(Opcode::TypeSampler) => "sampler_t".to_owned(),
            TypeKind::Other(Opcode::TypeEvent) => "event_t".to_owned(),
            TypeKind::Other(Opcode::TypeDeviceEvent) => "clk_event_t".to_owned(),
            TypeKind::Other(Opcode::TypeQueue) => "queue_t".to_owned(),
            TypeKind::Other(Opcode::TypeReserveId) => "reserve_id_t".to_owned(),
            _ => self
                .constants
                .numbers(element)
                .and_then(vector)
                .or(element.image().map(image))
                .unwrap_or_else(|| self.glsl(element)),
        };
        name + &self.dimensions(ty)
    }
}

/// None for what OpenCL C does not have.
fn vector(
    Numbers {
        number,
        columns,
        rows,
    }: Numbers,
) -> Option<String> {
    number.scalar_type().filter(|_| columns == 1)?;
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
    Some(if rows == 1 {
        name.to_owned()
    } else {
        format!("{name}{rows}")
    })
}

fn image(image: TypeImage) -> String {
    let dim = if image.dim == Dim::Buffer {
        "1d_buffer"
    } else {
        image.dim.name()
    };
    let ends = [
        (image.arrayed != 0, "_array"),
        (image.ms != 0, "_msaa"),
        (image.depth == 1, "_depth"),
    ];
    format!(
        "image{}{}_t",
        dim.to_lowercase(),
        String::from_iter(chosen(ends))
    )
}

fn address_space(class: StorageClass) -> &'static str {
    match class {
        StorageClass::CrossWorkgroup => "global",
        StorageClass::UniformConstant => "constant",
        StorageClass::Workgroup => "local",
        StorageClass::Generic => "generic",
        StorageClass::Function => "private",
        other => other.name(),
    }
}
