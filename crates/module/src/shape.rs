//! What the passes over a whole module ask of each opcode, worked out once from the grammar.
//!
//! Most instructions are nothing but ids and one-word integers. Knowing that spares the decoder.

use std::sync::LazyLock;

use spvlens_grammar::{Category, Entry, InstructionClass, Kind, Opcode, Operand, Quantifier};

use crate::section::{self, Section};

/// The core's opcodes are below this.
const CORE_OPCODES: usize = 512;

static CORE: LazyLock<Shapes> =
    LazyLock::new(|| Shapes(std::array::from_fn(|it| Shape::work_out(Opcode(it as u16)))));

/// From opcode 0 to one past the last that is known. Most modules never need it.
static ALL: LazyLock<Vec<Shape>> = LazyLock::new(|| {
    let last = Kind::Op.entries().map(|it| it.value() as u16).max();
    Vec::from_iter((0..=last.unwrap_or(0) + 1).map(|it| Shape::work_out(Opcode(it))))
});

/// The shape of each opcode. A module keeps a reference, which spares its loops the lock.
#[derive(Debug)]
pub(crate) struct Shapes([Shape; CORE_OPCODES]);

impl Shapes {
    pub(crate) fn get() -> &'static Self {
        &CORE
    }

    #[inline]
    pub(crate) fn of(&'static self, opcode: Opcode) -> &'static Shape {
        let core = self.0.get(usize::from(opcode.0));
        core.unwrap_or_else(|| Self::of_extension(opcode))
    }

    #[cold]
    fn of_extension(opcode: Opcode) -> &'static Shape {
        &ALL[usize::from(opcode.0).min(ALL.len() - 1)]
    }
}

#[derive(Debug)]
pub(crate) struct Shape {
    pub(crate) entry: Option<Entry>,
    /// The word of the result id; 0 if it has none.
    pub(crate) result: u8,
    pub(crate) has_result_type: bool,
    pub(crate) section: Section,
    pub(crate) is_type_or_constant: bool,
    /// False if it cannot give an id a friendly name.
    pub(crate) may_suggest_name: bool,
    /// A bit for each word that is an integer rather than an id.
    integers: u16,
    /// The word counts at which every operand is one of the two.
    plain: (u16, u16),
}

impl Shape {
    /// Whether an instruction of so many words is whole, and has only ids and integers.
    #[inline]
    pub(crate) fn is_plain(&self, word_count: usize) -> bool {
        (usize::from(self.plain.0)..=usize::from(self.plain.1)).contains(&word_count)
    }

    /// Of such an instruction.
    #[inline]
    pub(crate) fn is_integer(&self, word: usize) -> bool {
        word < u16::BITS as usize && self.integers >> word & 1 == 1
    }

    /// Likewise.
    #[inline]
    pub(crate) fn has_integers(&self) -> bool {
        self.integers != 0
    }

    #[cold]
    fn work_out(opcode: Opcode) -> Self {
        let (entry, mut integers) = (opcode.entry(), 0);
        let operands = entry.map_or(&[][..], Entry::operands);
        let is_id = |it: &Operand| {
            matches!(
                it.kind.category(),
                Category::Id | Category::ResultType | Category::ResultId
            )
        };
        let is_plain = |it: &&Operand| {
            it.quantifier == Quantifier::One
                && (is_id(it) || it.kind.category() == Category::Integer)
        };
        let count = operands
            .iter()
            .take(u16::BITS as usize - 1)
            .take_while(is_plain)
            .count();
        for (word, operand) in (1..).zip(&operands[..count]) {
            integers |= u16::from(!is_id(operand)) << word;
        }
        let (least, rest) = (count as u16 + 1, &operands[count..]);
        let plain = match rest {
            _ if entry.is_none() || rest.iter().any(|it| it.quantifier == Quantifier::One) => {
                (1, 0)
            }
            [last] if last.quantifier == Quantifier::Any && is_id(last) => (least, u16::MAX),
            _ => (least, least),
        };
        Self {
            entry,
            result: operands
                .iter()
                .take(2)
                .position(|it| it.kind == Kind::IdResult)
                .map_or(0, |index| index as u8 + 1),
            has_result_type: operands
                .first()
                .is_some_and(|it| it.kind == Kind::IdResultType),
            section: section::of(opcode),
            is_type_or_constant: matches!(
                entry.and_then(Entry::class),
                Some(InstructionClass::TypeDeclaration | InstructionClass::ConstantCreation)
            ),
            may_suggest_name: matches!(opcode, Opcode::Name | Opcode::Decorate)
                || entry.map(Entry::name).is_some_and(|name| {
                    name.starts_with("OpType") || name.starts_with("OpConstant")
                }),
            integers,
            plain,
        }
    }
}
