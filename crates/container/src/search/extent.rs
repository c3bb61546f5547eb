//! Whether a magic number starts a module, and where that module ends. Nothing in a module says how
//! long it is, so its instructions are followed for as long as they look like instructions.

use std::sync::LazyLock;

use spvlens_grammar::{Category, Kind, MAGIC, Opcode, Operand, Quantifier};

use crate::form::may_follow_function;

const HEADER_WORDS: usize = 5;

/// A header and the first word of an instruction, which is what [`starts_module`] reads.
pub(super) const START_BYTES: usize = (HEADER_WORDS + 1) * 4;

/// So many instructions in a row may be unknown or malformed, if good ones follow.
const MAX_DOUBTFUL: usize = 8;

/// Where a module cannot have ended, an id below this is taken for one whatever the header's bound says (specification 2.17).
const UNIVERSAL_ID_BOUND: u32 = 4_194_303;

/// Other data often has the word of `OpNop`, which is 65,536 or the version 1.0.
const NOP: u32 = 1 << 16;

/// What the grammar says of an opcode's words.
#[derive(Clone, Copy, Default)]
struct Frame {
    /// The least and the most words; 0 and 0 for an unknown opcode.
    words: (u16, u16),
    /// How many operands at its start are ids.
    leading_ids: u8,
}

static FRAMES: LazyLock<Vec<Frame>> = LazyLock::new(|| {
    let mut frames = Vec::new();
    for entry in Kind::Op.entries().filter(|it| it.value() != 0) {
        let is_one = |it: &&Operand| it.quantifier == Quantifier::One;
        let is_id = |it: &&Operand| {
            let ids = [Category::Id, Category::ResultType, Category::ResultId];
            is_one(it) && ids.contains(&it.kind.category())
        };
        let (operands, opcode) = (entry.operands().iter(), entry.value() as usize);
        let least = 1 + operands.clone().filter(is_one).count() as u16;
        let is_integer = |it: &Operand| is_one(&it) && it.kind.category() == Category::Integer;
        let is_fixed = operands.clone().all(|it| is_id(&it) || is_integer(it));
        frames.resize(frames.len().max(opcode + 1), Frame::default());
        frames[opcode] = Frame {
            words: (least, if is_fixed { least } else { u16::MAX }),
            leading_ids: operands.take_while(is_id).take(4).count() as u8,
        };
    }
    frames
});

/// Bytes that start with the magic number, as words in its byte order.
#[derive(Clone, Copy)]
struct Words<'b> {
    words: &'b [[u8; 4]],
    is_big_endian: bool,
}

impl<'b> Words<'b> {
    fn of(bytes: &'b [u8]) -> Self {
        Self {
            words: bytes.as_chunks().0,
            is_big_endian: bytes.starts_with(&MAGIC.to_be_bytes()),
        }
    }

    fn get(self, index: usize) -> Option<u32> {
        let word = u32::from_le_bytes(*self.words.get(index)?);
        Some(if self.is_big_endian {
            word.swap_bytes()
        } else {
            word
        })
    }

    /// Whether the instruction at `index` has a known opcode, a word count that fits it, and ids
    /// below `bound` where it should, as far as its words are there.
    fn is_plausible(self, index: usize, word: u32, bound: u32) -> bool {
        let frame = FRAMES
            .get(word as u16 as usize)
            .copied()
            .unwrap_or_default();
        let mut ids = (1..=usize::from(frame.leading_ids)).map_while(|it| self.get(index + it));
        (frame.words.0.max(1)..=frame.words.1).contains(&((word >> 16) as u16))
            && ids.all(|id| (1..bound).contains(&id))
    }
}

/// Whether the magic number at the start of `bytes` is followed by a version, a schema and an
/// instruction of the kind that modules start with.
pub(super) fn starts_module(bytes: &[u8]) -> bool {
    let words = Words::of(bytes);
    let (Some(version), Some(0), Some(first)) =
        (words.get(1), words.get(4), words.get(HEADER_WORDS))
    else {
        return false;
    };
    let is_first = matches!(
        Opcode(first as u16),
        Opcode::Capability
            | Opcode::ConditionalCapabilityINTEL
            | Opcode::Extension
            | Opcode::ExtInstImport
            | Opcode::MemoryModel
            | Opcode::Source
    );
    matches!(version.to_be_bytes(), [0, 1, 0..=15, 0])
        && is_first
        && (2..64).contains(&(first >> 16))
}

/// How far a module goes.
pub(super) struct Extent {
    pub(super) bytes: usize,
    /// Whether the bytes ran out before anything ended it.
    pub(super) may_go_on: bool,
}

/// The extent of the module at the start of `bytes`. `others` are the offsets there at which more
/// modules start, in order. One that is cut off ends where the next starts.
pub(super) fn extent(bytes: &[u8], others: impl Iterator<Item = usize>) -> Extent {
    let (words, mut others) = (Words::of(bytes), others.peekable());
    let (mut at, mut end, mut doubtful) = (HEADER_WORDS, HEADER_WORDS, 0);
    let (mut has_types, mut is_between_functions, mut widest_integer) = (false, false, 0);
    let bound = words.get(3).unwrap_or(0);
    let ended = |words: usize, may_go_on| Extent {
        bytes: words * 4,
        may_go_on,
    };
    loop {
        let Some(word) = words.get(at) else {
            let is_cut = at == end && !is_between_functions && end > HEADER_WORDS;
            let bytes = if is_cut { bytes.len() } else { end * 4 };
            return Extent {
                bytes,
                may_go_on: true,
            };
        };
        let (opcode, next) = (Opcode(word as u16), at + (word >> 16) as usize);
        // Other data has small numbers, which read as the opcodes of the first sections.
        let is_neutral = word == NOP || has_types && is_of_preamble(opcode);
        has_types |= (Opcode::TypeVoid.0..=Opcode::TypeFunction.0).contains(&opcode.0);
        let belongs = match is_between_functions {
            true => may_follow_function(opcode) && words.is_plausible(at, word, bound),
            false => !is_neutral && words.is_plausible(at, word, bound.max(UNIVERSAL_ID_BOUND)),
        };
        // A header within a constant is its data, and starts no module of the file.
        let holds_any_bytes = match opcode {
            Opcode::TypeInt => {
                widest_integer = widest_integer.max(words.get(at + 2).unwrap_or(0));
                false
            }
            Opcode::Constant | Opcode::SpecConstant => {
                word >> 16 <= widest_integer.div_ceil(32) + 3
            }
            _ => matches!(
                opcode,
                Opcode::ConstantDataKHR | Opcode::SpecConstantDataKHR
            ),
        };
        if belongs && holds_any_bytes && doubtful == 0 {
            while others
                .next_if(|&it| it >= at * 4 && it + START_BYTES <= next * 4)
                .is_some()
            {}
        }
        let limit = others.peek().copied().unwrap_or(bytes.len());
        if next * 4 > limit || at * 4 >= limit {
            let may_be_whole = is_between_functions && opcode != Opcode::Function;
            let is_cut = belongs && doubtful == 0 && at * 4 < limit && !may_be_whole;
            let bytes = if is_cut {
                limit - others.peek().map_or(0, |it| it % 4)
            } else {
                end * 4
            };
            return Extent {
                bytes,
                may_go_on: others.peek().is_none(),
            };
        }
        if belongs {
            // One good instruction after bad ones may be chance.
            if doubtful == 0 || opcode == Opcode::FunctionEnd {
                end = next;
            }
            doubtful = 0;
            is_between_functions = match opcode {
                Opcode::FunctionEnd | Opcode::GraphEndARM => true,
                Opcode::Function | Opcode::GraphARM => false,
                _ => is_between_functions,
            };
        } else if is_neutral && next > at && !is_between_functions {
            // It says nothing either way.
        } else if is_between_functions || next == at || doubtful == MAX_DOUBTFUL {
            return ended(end, false);
        } else {
            doubtful += 1;
        }
        at = next;
    }
}

/// Whether it is one of the low opcodes that come before all types (specification 2.4).
fn is_of_preamble(opcode: Opcode) -> bool {
    let is_low = (Opcode::SourceContinued.0..=Opcode::Capability.0).contains(&opcode.0);
    is_low && !matches!(opcode, Opcode::Line | Opcode::ExtInst)
}
