//! Atomic operations and barriers.

use spvlens_fold::{ScalarKind, ScalarType};
use spvlens_grammar::enumerants::{ExecutionModel, MemoryModel, MemorySemantics as M, Scope};
use spvlens_grammar::{Opcode as O, OperandName};
use spvlens_module::op::Op;
use spvlens_module::{Id, Instruction};

use super::Lowerer;
use crate::effects::Effects;
use crate::expression::{Expr, Form, Operands};
use crate::globals::built_ins::SUBGROUP;
use crate::ty::Ty;

pub(crate) const SCOPES: &str = "GL_KHR_memory_scope_semantics";

const STORAGE: [(M, &str); 4] = [
    (M::UniformMemory, "gl_StorageSemanticsBuffer"),
    (M::WorkgroupMemory, "gl_StorageSemanticsShared"),
    (M::ImageMemory, "gl_StorageSemanticsImage"),
    (M::OutputMemory, "gl_StorageSemanticsOutput"),
];

const ORDERS: [(M, &str); 6] = [
    (M::Acquire, "gl_SemanticsAcquire"),
    (M::Release, "gl_SemanticsRelease"),
    (M::AcquireRelease, "gl_SemanticsAcquireRelease"),
    (M::MakeAvailable, "gl_SemanticsMakeAvailable"),
    (M::MakeVisible, "gl_SemanticsMakeVisible"),
    (M::Volatile, "gl_SemanticsVolatile"),
];

const ALL_ORDERS: u32 =
    M::Acquire.0 | M::Release.0 | M::AcquireRelease.0 | M::SequentiallyConsistent.0;
const BUFFERS: u32 = M::AcquireRelease.0 | M::UniformMemory.0;
const SHARED: u32 = M::AcquireRelease.0 | M::WorkgroupMemory.0;
const IMAGES: u32 = M::AcquireRelease.0 | M::ImageMemory.0;
const ALL_MEMORY: u32 = BUFFERS | SHARED | IMAGES;

pub(crate) fn scope_word(scope: Scope) -> Option<&'static str> {
    Some(match scope {
        Scope::Device => "gl_ScopeDevice",
        Scope::Workgroup => "gl_ScopeWorkgroup",
        Scope::Subgroup => "gl_ScopeSubgroup",
        Scope::Invocation => "gl_ScopeInvocation",
        Scope::QueueFamily => "gl_ScopeQueueFamily",
        Scope::ShaderCallKHR => "gl_ScopeShaderCallEXT",
        _ => return None,
    })
}

/// The end of its name, and the sign that its integers must have.
#[rustfmt::skip]
fn atomic(opcode: O) -> Option<(&'static str, Option<ScalarKind>)> {
    Some(match opcode {
        O::AtomicLoad => ("Load", None),
        O::AtomicStore => ("Store", None),
        O::AtomicExchange => ("Exchange", None),
        O::AtomicCompareExchange => ("CompSwap", None),
        O::AtomicIAdd | O::AtomicISub | O::AtomicIIncrement | O::AtomicIDecrement | O::AtomicFAddEXT => ("Add", None),
        O::AtomicSMin | O::AtomicFMinEXT => ("Min", Some(ScalarKind::Signed)),
        O::AtomicSMax | O::AtomicFMaxEXT => ("Max", Some(ScalarKind::Signed)),
        O::AtomicUMin => ("Min", Some(ScalarKind::Unsigned)),
        O::AtomicUMax => ("Max", Some(ScalarKind::Unsigned)),
        O::AtomicAnd => ("And", None),
        O::AtomicOr => ("Or", None),
        O::AtomicXor => ("Xor", None),
        _ => return None,
    })
}

/// Whether GLSL has words for these semantics. It takes an order only with a kind of storage, and the reverse.
fn is_expressible(semantics: M) -> bool {
    let has = |table: &[(M, &str)]| table.iter().any(|it| semantics.contains(it.0));
    semantics
        .bits()
        .all(|bit| STORAGE.iter().chain(&ORDERS).any(|it| it.0 == bit))
        && has(&STORAGE) == has(&ORDERS[..3])
}

impl Lowerer<'_, '_> {
    pub(super) fn synchronize(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let call = match instruction.op() {
            Op::ControlBarrier(it) => self.barrier(Some(it.execution), it.memory, it.semantics)?,
            Op::MemoryBarrier(it) => self.barrier(None, it.memory, it.semantics)?,
            _ => self.atomic(instruction)?,
        };
        self.define(instruction, call);
        Some(())
    }

    /// The scope of GLSL's atomic functions and barriers where they name none.
    fn widest_scope(&self) -> Scope {
        if self.model.declarations().memory_model == Some(MemoryModel::Vulkan) {
            Scope::QueueFamily
        } else {
            Scope::Device
        }
    }

    fn barrier(&mut self, execution: Option<Id>, memory: Id, semantics: Id) -> Option<Expr> {
        let scope = |id| self.model.integer(id).map(Scope);
        let (execution, memory) = (
            execution.map(scope).map_or(Some(None), |it| it.map(Some))?,
            scope(memory)?,
        );
        // Vulkan ignores the bit for atomic counters, which glslang sets.
        let semantics = M(self.model.integer(semantics)? & !M::AtomicCounterMemory.0);
        let is_tessellation = self.globals.stage == Some(ExecutionModel::TessellationControl);
        let (name, extension) = match (execution, memory, semantics.0) {
            (Some(_), ..) if is_tessellation && !self.is_at_top_of_main => return None,
            (Some(Scope::Workgroup), Scope::Invocation, 0) if is_tessellation => ("barrier", ""),
            (Some(Scope::Workgroup), Scope::Workgroup, SHARED) if !is_tessellation => {
                ("barrier", "")
            }
            (Some(Scope::Subgroup), Scope::Subgroup, ALL_MEMORY) => ("subgroupBarrier", SUBGROUP),
            (None, Scope::Subgroup, ALL_MEMORY) => ("subgroupMemoryBarrier", SUBGROUP),
            (None, Scope::Workgroup, ALL_MEMORY) => ("groupMemoryBarrier", ""),
            (None, scope, ALL_MEMORY) if scope == self.widest_scope() => ("memoryBarrier", ""),
            (None, scope, BUFFERS) if scope == self.widest_scope() => ("memoryBarrierBuffer", ""),
            (None, scope, SHARED) if scope == self.widest_scope() => ("memoryBarrierShared", ""),
            (None, scope, IMAGES) if scope == self.widest_scope() => ("memoryBarrierImage", ""),
            (Some(_), ..) => ("controlBarrier", SCOPES),
            (None, ..) => ("memoryBarrier", SCOPES),
        };
        let mut arguments = Operands::new();
        if extension == SCOPES {
            Some(()).filter(|()| {
                is_expressible(semantics) && (execution.is_some() || semantics.0 != 0)
            })?;
            for scope in execution.into_iter().chain([memory]) {
                arguments.push(self.scope(scope)?);
            }
            arguments.extend(self.semantics(semantics));
        }
        self.require(extension);
        Some(self.body.expressions.add_with(
            Effects::ALL,
            Form::Builtin(name),
            Ty::Void,
            &arguments,
        ))
    }

    fn scope(&mut self, scope: Scope) -> Option<Expr> {
        Some(self.add(Form::Word(scope_word(scope)?), Ty::INT, &[]))
    }

    /// The two arguments that GLSL has for one operand.
    fn semantics(&mut self, semantics: M) -> [Expr; 2] {
        [
            (&STORAGE[..], "gl_StorageSemanticsNone"),
            (&ORDERS[..], "gl_SemanticsRelaxed"),
        ]
        .map(|(table, none)| {
            let words = Vec::from_iter(
                table
                    .iter()
                    .filter(|it| semantics.contains(it.0))
                    .map(|it| it.1),
            );
            self.mask(&words, none, Ty::INT)
        })
    }

    /// Whether GLSL has a function for every use of an `OpImageTexelPointer`, which then needs no text of its own.
    pub(super) fn is_texel_of_known_atomics(&self, pointer: Instruction<'_>) -> bool {
        let Some(it) = pointer.as_image_texel_pointer() else {
            return false;
        };
        let mut users = self
            .model
            .uses(it.result)
            .filter(|user| !user.describes(it.result) && !user.is_debug_info())
            .peekable();
        users.peek().is_some() && users.all(|user| self.plan_atomic(user).is_some())
    }

    /// The name's end, the scope and the semantics, if GLSL has a function for it.
    fn plan_atomic(&self, instruction: Instruction<'_>) -> Option<(&'static str, Scope, Vec<M>)> {
        let (name, sign) = atomic(instruction.opcode())?;
        let ty = self.globals.ty(self
            .model
            .type_of(instruction.id_operand(OperandName::Pointer)?)
            .pointee()?);
        let integer = |name| {
            instruction
                .id_operand(name)
                .map(|it| self.model.integer(it))
        };
        let semantics = [
            OperandName::Semantics,
            OperandName::Equal,
            OperandName::Unequal,
        ]
        .into_iter()
        .filter_map(integer);
        let semantics = semantics
            .map(|it| Some(M(it? & !M::AtomicCounterMemory.0)))
            .collect::<Option<Vec<_>>>()?;
        // Without an order, the kinds of storage mean nothing.
        let semantics = Vec::from_iter(semantics.into_iter().map(|it| {
            if it.0 & ALL_ORDERS == 0 {
                M(it.0 & M::Volatile.0)
            } else {
                it
            }
        }));
        let scope = Some(Scope(integer(OperandName::Memory)??))
            .filter(|&it| it != Scope::CrossDevice && it.entry().is_some())?;
        let fits = ty.rows() == 1
            && sign.is_none_or(|it| ty.with_sign(it) == ty)
            && semantics.iter().all(|&it| is_expressible(it));
        fits.then_some((name, scope, semantics))
    }

    fn atomic(&mut self, instruction: Instruction<'_>) -> Option<Expr> {
        let (name, scope, semantics) = self.plan_atomic(instruction)?;
        let pointer = instruction.id_operand(OperandName::Pointer)?;
        let (ty, definition) = (
            self.globals.ty(self.model.type_of(pointer).pointee()?),
            self.model.definition(pointer)?,
        );
        let mut arguments = Operands::new();
        let texel = definition.as_image_texel_pointer();
        if let Some(it) = texel {
            let image = self.model.type_of(it.image).pointee()?.image()?;
            let place = self.place(it.image);
            arguments.push(if self.is_non_uniform(pointer) {
                self.with_non_uniform_index(place)
            } else {
                place
            });
            arguments.push(self.coordinate(
                it.coordinate,
                super::image::texel_dimensions(image),
                ScalarType::Int,
            )?);
            arguments.extend((image.ms != 0).then(|| self.value_as(it.sample, Ty::INT)));
        } else {
            arguments.push(self.by_reference(pointer, false));
        }
        let values = [OperandName::Comparator, OperandName::Value]
            .into_iter()
            .filter_map(|it| instruction.id_operand(it));
        arguments.extend(values.map(|it| self.value_as(it, ty)));
        match instruction.opcode() {
            O::AtomicIIncrement => arguments.push(self.body.expressions.integer(ty.scalar()?, 1)),
            O::AtomicIDecrement => arguments.push(self.body.expressions.integer(ty.scalar()?, -1)),
            O::AtomicISub => {
                let value = arguments.pop()?;
                arguments.push(self.add(Form::Prefix("-"), ty, &[value]));
            }
            _ => {}
        }
        if matches!(name, "Load" | "Store")
            || scope != self.widest_scope()
            || semantics.iter().any(|it| it.0 != 0)
        {
            self.require(SCOPES);
            arguments.push(self.scope(scope)?);
            semantics
                .iter()
                .for_each(|&it| arguments.extend(self.semantics(it)));
        }
        self.require(match (ty.is_float(), ty.width()) {
            (true, width) if width == 16 || matches!(name, "Min" | "Max") => {
                "GL_EXT_shader_atomic_float2"
            }
            (true, _) => "GL_EXT_shader_atomic_float",
            (false, 64) => "GL_EXT_shader_atomic_int64",
            _ => "",
        });
        let effects = if semantics.iter().any(|it| it.0 != 0) {
            Effects::ALL
        } else {
            Effects::SHARED
        };
        let name = self.body.expressions.intern(format!(
            "{}{name}",
            if texel.is_some() {
                "imageAtomic"
            } else {
                "atomic"
            }
        ));
        Some(
            self.body
                .expressions
                .add_with(effects, Form::Named(name), ty, &arguments),
        )
    }
}
