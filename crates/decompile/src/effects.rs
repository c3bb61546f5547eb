//! What instructions and functions read and write, which decides how far a value may move.

use spvlens_grammar::enumerants::{BuiltIn, Decoration, StorageClass};
use spvlens_grammar::{InstructionClass as Class, Opcode};
use spvlens_model::{DescriptorType, Function, Model, Variable};
use spvlens_module::op::decoration;
use spvlens_module::{Id, Instruction};

/// A set of things that may change: those of [`Effects`], and above them local variables. Several may share a bit.
pub(crate) type Mask = u128;

/// Changes where a loop starts or ends. Whatever takes work to compute reads it, and so stays in its loop.
pub(crate) const LOOP: u16 = 1;
/// Which invocations run together. Derivatives and group operations read it.
pub(crate) const CONTROL: u16 = 2;
/// All that other invocations or other shaders can see.
pub(crate) const MEMORY: u16 = 4;
/// The bits that the other global variables share.
const VARIABLE_BITS: std::ops::Range<u32> = 3..u16::BITS;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Effects {
    pub(crate) reads: u16,
    pub(crate) writes: u16,
}

/// What a call does.
#[derive(Clone, Default)]
pub(crate) struct Summary {
    pub(crate) effects: Effects,
    pub(crate) parameters: Vec<Passing>,
}

/// What a function does with the variable that a parameter points to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Passing {
    Unused,
    In,
    /// It is assigned as a whole before anything else happens to it.
    Out,
    InOut,
}

impl Effects {
    pub(crate) const NONE: Self = Self::reading(0);
    pub(crate) const ALL: Self = Self {
        reads: !LOOP,
        writes: !LOOP,
    };
    pub(crate) const SHARED: Self = Self {
        reads: MEMORY | CONTROL,
        writes: MEMORY,
    };

    pub(crate) const fn reading(reads: u16) -> Self {
        Self { reads, writes: 0 }
    }

    /// Of any instruction but a load, a store, a call and those of control flow. Its pointers come on top.
    pub(crate) fn of(instruction: Instruction<'_>) -> Self {
        use Opcode as O;
        let opcode = instruction.opcode();
        match (opcode, opcode.class()) {
            (
                _,
                Some(
                    Class::Arithmetic
                    | Class::Bit
                    | Class::Composite
                    | Class::Conversion
                    | Class::RelationalAndLogical,
                ),
            ) => Self::NONE,
            (O::ExtInst, _) => match instruction
                .extended()
                .map(|it| (it.kind().name(), it.name()))
            {
                Some(("GLSL.std.450", name)) if name.starts_with("Interpolate") => {
                    Self::reading(CONTROL)
                }
                Some(("GLSL.std.450" | "SPV_AMD_shader_trinary_minmax", _)) => Self::NONE,
                Some(("OpenCL.std", name)) if name != "printf" => Self::NONE,
                _ if instruction.is_debug_info() => Self::NONE,
                _ => Self::ALL,
            },
            (O::ImageRead | O::ImageSparseRead, _) => Self::reading(MEMORY),
            (O::ImageWrite, _) | (_, Some(Class::Atomic)) => Self::SHARED,
            (
                O::SampledImage
                | O::Image
                | O::ImageFetch
                | O::ImageQuerySize
                | O::ImageQuerySizeLod,
                _,
            ) => Self::NONE,
            (
                O::ImageSampleExplicitLod
                | O::ImageSampleDrefExplicitLod
                | O::ArrayLength
                | O::Undef,
                _,
            ) => Self::NONE,
            (O::IsHelperInvocationEXT, _)
            | (_, Some(Class::Image | Class::Derivative | Class::NonUniform)) => {
                Self::reading(CONTROL)
            }
            _ if only_reads_pointers(instruction) => Self::reading(MEMORY),
            _ => Self::ALL,
        }
    }
}

/// Calls `visit` with each id among the operands, but for the result type and the set of an extended instruction.
/// The rare literal of an extended instruction comes as an id too, since telling them apart takes far longer.
#[inline]
pub(crate) fn for_each_value(instruction: Instruction<'_>, mut visit: impl FnMut(Id)) {
    if let Some(it) = instruction.as_ext_inst() {
        return it.operands.iter().for_each(visit);
    }
    let mut is_type = instruction.result_type().is_some();
    instruction.for_each_used_id(|id| {
        if !std::mem::take(&mut is_type) {
            visit(id);
        }
    });
}

/// Whether an instruction that takes a pointer is known not to write through it.
pub(crate) fn only_reads_pointers(instruction: Instruction<'_>) -> bool {
    let name = instruction
        .extended()
        .or(instruction.opcode().entry())
        .map_or("", |it| it.name());
    ["OpRayQueryGet", "Interpolate", "OpArrayLength", "vload"]
        .iter()
        .any(|it| name.starts_with(it))
}

/// The bit of a global variable, or none if nothing can change it.
pub(crate) fn of_variable(model: &Model, variable: Variable<'_>) -> u16 {
    use StorageClass as S;
    let built_in = || {
        model
            .decoration::<decoration::BuiltIn>(variable.id)
            .map(|it| it.built_in)
    };
    match variable.storage_class {
        S::UniformConstant => 0,
        _ if model.is_decorated(variable.id, Decoration::Volatile) => MEMORY,
        S::Input
            if matches!(
                built_in(),
                Some(BuiltIn::HelperInvocation | BuiltIn::RayTmaxKHR)
            ) =>
        {
            MEMORY
        }
        S::Input | S::PushConstant | S::ShaderRecordBufferKHR => 0,
        S::Uniform if variable.descriptor_type() == Some(DescriptorType::UniformBuffer) => 0,
        S::Private | S::Output => {
            1 << (VARIABLE_BITS.start + variable.index.0 % VARIABLE_BITS.len() as u32)
        }
        _ => MEMORY,
    }
}

impl Summary {
    /// `callee` gives the summary of a function that has one yet, and `bit` that of a global variable.
    pub(crate) fn of<'s>(
        model: &Model,
        function: Function<'_>,
        callee: impl Fn(Id) -> Option<&'s Self>,
        bit: impl Fn(Id) -> u16,
    ) -> Self {
        let rows = Vec::from_iter(function.parameters().map(Instruction::index));
        let mut own = Self {
            effects: Effects::NONE,
            parameters: vec![Passing::Unused; rows.len()],
        };
        if function.is_declaration() {
            own.effects = Effects::ALL;
            own.parameters.fill(Passing::InOut);
        }
        let (mut blocks, is_physical) = (0, model.declarations().is_physical());
        let touch = |own: &mut Self, pointer: Id, passing: Passing| {
            let root = model.root_variable(pointer);
            let bits = match root.map(|it| (it, rows.binary_search(&it.index()))) {
                Some((root, Ok(position))) => {
                    let before = &mut own.parameters[position];
                    *before = match (*before, passing) {
                        (Passing::Unused, Passing::Out) if root.result_id() == Some(pointer) => {
                            Passing::Out
                        }
                        (Passing::Unused | Passing::In, Passing::In) => Passing::In,
                        (Passing::Out, _) | (_, Passing::Unused) => *before,
                        _ => Passing::InOut,
                    };
                    let is_copied =
                        !is_physical && is_passed_by_copy(model.result_type(root).storage_class());
                    if is_copied { 0 } else { MEMORY }
                }
                Some((root, _)) if model.is_global(root.index()) => {
                    root.result_id().map_or(MEMORY, &bit)
                }
                Some(_) => 0,
                None => MEMORY,
            };
            own.effects.reads |= bits;
            if matches!(passing, Passing::Out | Passing::InOut) {
                own.effects.writes |= bits;
            }
        };
        for instruction in function.instructions() {
            let effects = match instruction.opcode() {
                Opcode::Label => {
                    blocks += 1;
                    continue;
                }
                Opcode::Load if let Some(it) = instruction.as_load() => {
                    touch(&mut own, it.pointer, Passing::In);
                    if it.memory_access.is_some_and(|it| is_ordered(it.value)) {
                        Effects::SHARED
                    } else {
                        continue;
                    }
                }
                Opcode::Store if let Some(it) = instruction.as_store() => {
                    touch(
                        &mut own,
                        it.pointer,
                        if blocks == 1 {
                            Passing::Out
                        } else {
                            Passing::InOut
                        },
                    );
                    continue;
                }
                Opcode::FunctionCall if let Some(it) = instruction.as_function_call() => {
                    let callee = callee(it.function);
                    for (position, argument) in it.arguments.iter().enumerate() {
                        if model.type_of(argument).storage_class().is_some() {
                            let passing =
                                callee.and_then(|it| it.parameters.get(position).copied());
                            touch(
                                &mut own,
                                argument,
                                passing
                                    .filter(|&it| it != Passing::Out)
                                    .unwrap_or(Passing::InOut),
                            );
                        }
                    }
                    callee.map_or(Effects::ALL, |it| it.effects)
                }
                opcode if is_plumbing(opcode) || instruction.is_debug_info() => continue,
                opcode => {
                    if !matches!(
                        opcode.class(),
                        Some(
                            Class::Arithmetic
                                | Class::Composite
                                | Class::Bit
                                | Class::RelationalAndLogical
                        )
                    ) {
                        for_each_value(instruction, |id| {
                            if model.type_of(id).storage_class().is_some() {
                                touch(
                                    &mut own,
                                    id,
                                    if only_reads_pointers(instruction) {
                                        Passing::In
                                    } else {
                                        Passing::InOut
                                    },
                                );
                            }
                        });
                    }
                    Effects::of(instruction)
                }
            };
            own.effects.reads |= effects.reads;
            own.effects.writes |= effects.writes;
        }
        own
    }
}

/// Whether GLSL's copying into and out of a parameter does what a pointer of this storage class does.
pub(crate) fn is_passed_by_copy(storage_class: Option<StorageClass>) -> bool {
    matches!(
        storage_class,
        Some(StorageClass::Function | StorageClass::Private | StorageClass::UniformConstant)
    )
}

/// Whether an access asks for more than a plain read or write.
pub(crate) fn is_ordered(access: spvlens_grammar::enumerants::MemoryAccess) -> bool {
    use spvlens_grammar::enumerants::MemoryAccess as M;
    access.0 & !(M::Aligned.0 | M::Nontemporal.0) != 0
}

/// Whether it only leads somewhere: to a block, a line or a part of a variable.
fn is_plumbing(opcode: Opcode) -> bool {
    use Opcode as O;
    matches!(
        opcode,
        O::Line
            | O::NoLine
            | O::Nop
            | O::Function
            | O::FunctionParameter
            | O::FunctionEnd
            | O::Variable
            | O::Phi
    ) || matches!(
        opcode,
        O::Branch
            | O::BranchConditional
            | O::Switch
            | O::SelectionMerge
            | O::LoopMerge
            | O::Unreachable
    ) || matches!(
        opcode,
        O::Return
            | O::ReturnValue
            | O::AccessChain
            | O::InBoundsAccessChain
            | O::PtrAccessChain
            | O::InBoundsPtrAccessChain
    )
}
