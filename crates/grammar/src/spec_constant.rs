//! The instructions that `OpSpecConstantOp` can apply. The grammar does not say; this is from that
//! instruction's description in the specification, and from the extensions named here.

use crate::{Entry, Extension, Kind, Opcode, Version};

/// One way for a module to earn an instruction in `OpSpecConstantOp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpecConstantRule {
    /// Every module may.
    Always,
    /// It declares this capability.
    Capability(Entry),
    /// It has this version or a later one.
    Since(Version),
    /// It declares this extension.
    Extension(Extension),
    /// It declares this capability. SPIRV-Tools accepts that, but no specification provides for it.
    Tolerated(Entry),
}

impl Entry {
    /// For an instruction that `OpSpecConstantOp` allows, the rules of which any one is enough.
    /// What the instruction itself needs comes on top.
    pub fn in_spec_constant_op(self) -> Option<Vec<SpecConstantRule>> {
        use {Opcode as Op, SpecConstantRule as Rule};

        let opcode = u16::try_from(self.value())
            .ok()
            .filter(|_| self.kind == Kind::Op)?;
        let capability = |name| Kind::Capability.by_name(name);
        let with = |name| capability(name).map(Rule::Capability);
        #[rustfmt::skip]
        let rule = match Opcode(opcode) {
            Op::SConvert | Op::FConvert | Op::SNegate | Op::Not
            | Op::IAdd | Op::ISub | Op::IMul | Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod
            | Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::ShiftLeftLogical
            | Op::BitwiseOr | Op::BitwiseXor | Op::BitwiseAnd
            | Op::VectorShuffle | Op::CompositeExtract | Op::CompositeInsert
            | Op::LogicalOr | Op::LogicalAnd | Op::LogicalNot | Op::LogicalEqual
            | Op::LogicalNotEqual | Op::Select | Op::IEqual | Op::INotEqual
            | Op::ULessThan | Op::SLessThan | Op::UGreaterThan | Op::SGreaterThan
            | Op::ULessThanEqual | Op::SLessThanEqual | Op::UGreaterThanEqual
            | Op::SGreaterThanEqual => Rule::Always,

            Op::QuantizeToF16 => with("Shader")?,

            Op::ConvertFToS | Op::ConvertSToF | Op::ConvertFToU | Op::ConvertUToF
            | Op::ConvertPtrToU | Op::ConvertUToPtr | Op::GenericCastToPtr | Op::PtrCastToGeneric
            | Op::Bitcast | Op::FNegate | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem
            | Op::FMod | Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain
            | Op::InBoundsPtrAccessChain
            // SPV_KHR_untyped_pointers adds these.
            | Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR
            | Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => with("Kernel")?,

            Op::CooperativeMatrixLengthNV => with("CooperativeMatrixNV")?,
            Op::CooperativeMatrixLengthKHR => Rule::Tolerated(capability("CooperativeMatrixKHR")?),

            Op::UConvert => return Some(vec![
                Rule::Since(Version::new(1, 4)),
                with("Kernel")?,
                Rule::Extension(Extension::by_name("SPV_AMD_gpu_shader_int16")?),
            ]),
            _ => return None,
        };
        Some(vec![rule])
    }
}
