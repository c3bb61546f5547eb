//! Opcodes of core instructions.

use crate::enumerants::ExecutionMode;
use crate::generated::kinds::KINDS;
use crate::{Entry, InstructionClass, Kind};

/// The low half of an instruction's first word. Any value fits, known to the tables or not.
///
/// The constants drop the `Op` prefix: `Opcode::TypeInt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode(pub u16);

const ROWS: &[crate::entry::Row] = KINDS[Kind::Op.0 as usize].rows;
const OPCODE_COUNT: usize = ROWS[ROWS.len() - 1].value as usize + 1;

/// Each opcode's row. Every instruction of a module is looked up, so this one avoids a search.
static ROW_OF_OPCODE: [u16; OPCODE_COUNT] = {
    let mut index = [u16::MAX; OPCODE_COUNT];
    let mut row = 0;
    while row < ROWS.len() {
        index[ROWS[row].value as usize] = row as u16;
        row += 1;
    }
    index
};

impl ExecutionMode {
    /// Those that keep the invocations of a fragment shader from overlapping.
    pub const INTERLOCKS: &[Self] = &[
        Self::PixelInterlockOrderedEXT,
        Self::PixelInterlockUnorderedEXT,
        Self::SampleInterlockOrderedEXT,
        Self::SampleInterlockUnorderedEXT,
        Self::ShadingRateInterlockOrderedEXT,
        Self::ShadingRateInterlockUnorderedEXT,
    ];
}

impl Opcode {
    /// The opcode of `entry`, if that is a core instruction.
    pub fn of(entry: Entry) -> Option<Self> {
        (entry.kind == Kind::Op).then(|| Self(entry.value() as u16))
    }

    /// The specification's chapter for it.
    #[inline]
    pub fn class(self) -> Option<InstructionClass> {
        self.entry()?.class()
    }

    /// Whether it declares a type. The class does not tell, since the grammar files some of them under
    /// `Reserved` or under their extension's class.
    #[inline]
    pub fn declares_type(self) -> bool {
        self.entry()
            .is_some_and(|it| it.name().starts_with("OpType"))
    }

    /// Whether it declares a constant, specialized or not. The class does not tell that either.
    #[inline]
    pub fn declares_constant(self) -> bool {
        self.entry().is_some_and(|it| {
            it.name().starts_with("OpConstant") || it.name().starts_with("OpSpecConstant")
        })
    }

    /// The modes of which an entry point that reaches it must have one.
    pub fn needed_modes(self) -> &'static [ExecutionMode] {
        match self {
            Self::BeginInvocationInterlockEXT | Self::EndInvocationInterlockEXT => {
                ExecutionMode::INTERLOCKS
            }
            _ => &[],
        }
    }

    /// Whether it is a dot product of integers, which may be packed.
    pub fn is_integer_dot(self) -> bool {
        (Self::SDot.0..=Self::SUDotAccSat.0).contains(&self.0)
    }

    /// Whether invocations may be in other subgroups after it. Vulkan calls those "invocation repack instructions".
    pub fn repacks_invocations(self) -> bool {
        use Opcode as O;
        #[rustfmt::skip]
        const ALL: [O; 13] = [
            O::TraceRayKHR, O::TraceRayMotionNV, O::ReportIntersectionKHR, O::ExecuteCallableKHR,
            O::ReorderThreadWithHintNV, O::ReorderThreadWithHitObjectNV, O::ReorderThreadWithHintEXT, O::ReorderThreadWithHitObjectEXT,
            O::HitObjectTraceRayEXT, O::HitObjectTraceRayMotionEXT, O::HitObjectReorderExecuteShaderEXT,
            O::HitObjectTraceReorderExecuteEXT, O::HitObjectTraceMotionReorderExecuteEXT,
        ];
        ALL.contains(&self)
    }

    /// The instruction with this opcode.
    #[inline]
    pub fn entry(self) -> Option<Entry> {
        let row = *ROW_OF_OPCODE.get(usize::from(self.0))?;
        Some(Entry {
            kind: Kind::Op,
            row: ROWS.get(usize::from(row))?,
        })
    }
}
