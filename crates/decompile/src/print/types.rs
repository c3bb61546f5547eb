//! Writes types.

use spvlens_grammar::Opcode;
use spvlens_grammar::enumerants::{FPEncoding, Scope, StorageClass};
use spvlens_model::{Numbers, Type, TypeKind};
use spvlens_module::Id;
use spvlens_module::op::TypeCooperativeMatrixKHR;

use crate::code::Writer;
use crate::globals::is_reference;
use crate::limits::MAX_TYPE_DEPTH;
use crate::ty::Ty;
use crate::{Context, Symbol, TokenKind};

/// Whether it is an image, a sampler or an acceleration structure, or an array of them.
pub(super) fn is_resource(ty: Type<'_>) -> bool {
    matches!(
        ty.element().opcode(),
        Some(
            Opcode::TypeImage
                | Opcode::TypeSampledImage
                | Opcode::TypeSampler
                | Opcode::TypeAccelerationStructureKHR
        )
    )
}

/// Whether GLSL has a name for it, and cannot assign it.
pub(crate) fn is_opaque(ty: Type<'_>) -> bool {
    is_resource(ty) || ty.element().opcode() == Some(Opcode::TypeRayQueryKHR)
}

impl<'a> Context<'a> {
    /// What a parameter of type `ty` points to, if GLSL passes the variable in the place of such a pointer.
    pub(crate) fn passed_by_reference<'t>(&self, ty: Type<'t>) -> Option<Type<'t>> {
        ty.pointee()
            .filter(|_| !self.globals.is_kernel && !is_reference(ty))
    }

    pub(crate) fn type_name(&mut self, ty: Ty) -> String {
        let mut out = Writer::plain();
        self.write_type(&mut out, ty);
        out.into_text()
    }

    /// `float[3]`
    pub(crate) fn write_type(&mut self, out: &mut Writer, ty: Ty) {
        self.write_element(out, ty, 0);
        self.write_lengths(out, ty, false);
    }

    /// `float name[3]`
    pub(crate) fn write_declarator(
        &mut self,
        out: &mut Writer,
        ty: Ty,
        kind: TokenKind,
        name: &str,
        symbol: Option<Symbol>,
    ) {
        self.write_element(out, ty, 0);
        out.put(" ");
        out.define(kind, name, symbol);
        self.write_lengths(out, ty, false);
    }

    /// `mediump`, if a `ty` can have it.
    pub(crate) fn write_precision(&self, out: &mut Writer, ty: Ty) {
        let can_have = match ty {
            Ty::Declared(id) => {
                self.globals.ty(self.model.type_named(id).element()).width() == 32
                    || self.model.type_named(id).element().image().is_some()
            }
            _ => ty.width() == 32,
        };
        if can_have {
            out.word(TokenKind::Qualifier, "mediump");
        }
    }

    /// The type within the arrays of `ty`, which is `depth` pointers deep in another.
    pub(crate) fn write_element(&mut self, out: &mut Writer, ty: Ty, depth: u32) {
        let element = match ty {
            Ty::Void => return out.token(TokenKind::Type, "void"),
            Ty::Numbers(shape) => {
                if shape.rows > 4 || shape.columns > 4 {
                    self.prelude
                        .cannot_compile(format_args!("a vector has more than four components"));
                }
                let names = &mut self.prelude.shape_names;
                return out.token(
                    TokenKind::Type,
                    names.entry(shape).or_insert_with(|| shape.to_string()),
                );
            }
            Ty::Declared(id) => self.model.type_named(id).element(),
        };
        let id = match self.globals.ty(element) {
            Ty::Declared(id) => id,
            numbers => return self.write_element(out, numbers, depth),
        };
        let symbol = element
            .ordinal()
            .and(self.model.definition(id))
            .map(|it| it.index().into());
        match (self.globals.names.get(id), element.kind()) {
            (Some(name), TypeKind::Struct(_) | TypeKind::Pointer { .. }) => {
                self.note_type(element);
                out.name(TokenKind::Type, name, symbol);
            }
            (
                _,
                TypeKind::Pointer {
                    storage_class,
                    pointee,
                },
            ) if depth < MAX_TYPE_DEPTH / 4 => {
                self.prelude.cannot_compile(format_args!(
                    "a pointer is used as a value, which GLSL cannot express"
                ));
                Some(address_space(storage_class))
                    .filter(|it| !it.is_empty())
                    .into_iter()
                    .for_each(|it| out.word(TokenKind::Qualifier, it));
                let pointee = pointee.map_or(Ty::Void, |it| self.globals.ty(it));
                self.write_element(out, pointee, depth + 1);
                self.write_lengths(out, pointee, false);
                out.put("*");
            }
            (_, TypeKind::Pointer { .. } | TypeKind::Unknown) => {
                self.prelude
                    .cannot_compile(format_args!("{id} is not a type that GLSL can express"));
                out.name(
                    TokenKind::Unknown,
                    &if id == Id(0) {
                        "unknown".to_owned()
                    } else {
                        format!("_{}", id.0)
                    },
                    symbol,
                );
            }
            _ if let Some((numbers, extension)) = small_floats(element) => {
                self.prelude.require(extension);
                out.token(TokenKind::Type, &numbers.to_string());
            }
            _ if let Some(it) = element
                .declaration()
                .and_then(|it| it.as_type_cooperative_matrix_khr()) =>
            {
                self.write_cooperative_matrix(out, it)
            }
            _ => match element.opaque_name().filter(|_| is_opaque(element)) {
                Some(name) => out.token(TokenKind::Type, &name),
                None => out.name(TokenKind::Type, &other_type_name(element), symbol),
            },
        }
    }

    fn write_cooperative_matrix(&mut self, out: &mut Writer, it: TypeCooperativeMatrixKHR) {
        ["GL_KHR_cooperative_matrix", crate::lower::SCOPES]
            .into_iter()
            .for_each(|it| self.prelude.require(it));
        out.token(TokenKind::Type, "coopmat");
        out.put("<");
        let component =
            Some(self.model.type_named(it.component_type)).filter(|it| it.number().is_some());
        self.write_element(out, component.map_or(Ty::Void, |it| self.globals.ty(it)), 0);
        let uses = ["gl_MatrixUseA", "gl_MatrixUseB", "gl_MatrixUseAccumulator"];
        let scope = self
            .model
            .integer(it.scope)
            .and_then(|it| crate::lower::scope_word(Scope(it)));
        let use_ = self
            .model
            .integer(it.use_)
            .and_then(|it| uses.get(it as usize).copied());
        for (id, word) in [
            (it.scope, scope),
            (it.rows, None),
            (it.columns, None),
            (it.use_, use_),
        ] {
            out.put(", ");
            match word {
                Some(word) => out.token(TokenKind::Variable, word),
                None => self.write_size(out, id),
            }
        }
        out.put(">");
    }

    /// A constant within a type.
    fn write_size(&self, out: &mut Writer, id: Id) {
        match (self.globals.names.get(id), self.model.literal(id)) {
            (Some(name), _) => out.name(
                TokenKind::Variable,
                name,
                self.model.definition(id).map(|it| it.index().into()),
            ),
            (_, Some(number)) => out.token(
                TokenKind::Number,
                itoa::Buffer::new().format(number.to_integer()),
            ),
            _ => out.token(TokenKind::Unknown, &format!("_{}", id.0)),
        }
    }

    /// Has `ty` declared, if it is one of the types that are declared only when they are named.
    pub(crate) fn note_type(&mut self, ty: Type<'_>) {
        if self.globals.is_declared_on_demand(self.model, ty)
            && let Ty::Declared(id) = self.globals.ty(ty)
        {
            self.prelude.types.insert(id);
        }
    }

    /// `[3][2]`. If `is_open`, the outermost has no length.
    pub(crate) fn write_lengths(&mut self, out: &mut Writer, ty: Ty, mut is_open: bool) {
        let Ty::Declared(id) = ty else { return };
        let ty = self.model.type_named(id);
        if ty.dimensions() > MAX_TYPE_DEPTH {
            self.prelude.cannot_compile(format_args!(
                "an array has more than {MAX_TYPE_DEPTH} dimensions"
            ));
            return out.token(
                TokenKind::Comment,
                &format!("[/* {} dimensions */]", ty.dimensions()),
            );
        }
        for array in ty.arrays() {
            out.put("[");
            if let TypeKind::Array {
                length: Some(length),
                ..
            } = array.kind()
                && !is_open
            {
                self.write_size(out, length);
            }
            is_open = false;
            out.put("]");
        }
    }
}

/// A scalar or a vector of floats in an encoding of their own that GLSL has, with its extension.
pub(crate) fn small_floats(ty: Type<'_>) -> Option<(Numbers, &'static str)> {
    let extension = match ty.component()?.encoding? {
        FPEncoding::BFloat16KHR => "GL_EXT_bfloat16",
        FPEncoding::Float8E4M3EXT => "GL_EXT_float_e4m3",
        FPEncoding::Float8E5M2EXT => "GL_EXT_float_e5m2",
        _ => return None,
    };
    Some((ty.model().with_defaults().numbers(ty)?, extension))
}

/// What a type goes by that `spirv_type` declares.
pub(crate) fn other_type_name(ty: Type<'_>) -> String {
    let name = ty
        .opcode()
        .and_then(Opcode::entry)
        .map_or("", |it| it.name().trim_start_matches("OpType"));
    format!("Spv{name}_{}", ty.id().0)
}

/// As in OpenCL C, where that has a word.
pub(crate) fn address_space(storage_class: StorageClass) -> &'static str {
    match storage_class {
        StorageClass::Function => "",
        StorageClass::CrossWorkgroup => "global",
        StorageClass::Workgroup => "local",
        StorageClass::UniformConstant => "constant",
        StorageClass::Generic => "generic",
        other => other.name(),
    }
}
