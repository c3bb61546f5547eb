//! How the generated views of [`op`](crate::op) read an instruction's words.

use std::marker::PhantomData;

use spvlens_grammar::enumerants::ImageOperands;
use spvlens_grammar::{Category, Enumerant, Kind, LiteralString, Opcode, Quantifier};

use crate::op::Op;
use crate::{Id, Instruction};

/// The word of a result id, if there is a result type before it.
const RESULT_WORD: usize = 2;

/// The first operand of an `OpExtInst` that belongs to the extended instruction.
pub(crate) const EXTENDED_OPERANDS: usize = 5;

/// Takes one operand after another from an instruction.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'m> {
    words: &'m [u32],
    next: usize,
    /// The word that follows the result. Those between say which instruction it is.
    after_result: usize,
}

impl<'m> Reader<'m> {
    #[inline]
    pub(crate) fn new(instruction: Instruction<'m>, after_result: usize) -> Self {
        Self {
            words: instruction.words(),
            next: 1,
            after_result,
        }
    }

    pub(crate) fn of_parameters(words: &'m [u32]) -> Self {
        Self {
            words,
            next: 0,
            after_result: RESULT_WORD + 1,
        }
    }

    #[inline]
    fn rest(&self) -> &'m [u32] {
        self.words.get(self.next..).unwrap_or_default()
    }

    #[inline]
    fn take(&mut self, count: usize) -> Option<&'m [u32]> {
        let taken = self.rest().get(..count)?;
        self.next = if (self.next, count) == (RESULT_WORD, 1) {
            self.after_result
        } else {
            self.next + count
        };
        Some(taken)
    }
}

/// An operand, or the view of all operands of an instruction.
pub(crate) trait Read<'m>: Sized {
    fn read(reader: &mut Reader<'m>) -> Option<Self>;
}

/// An operand that always takes the same number of words.
pub trait Fixed: Copy {
    /// That number.
    const WORDS: usize;

    /// From exactly so many.
    fn from_words(words: &[u32]) -> Self;
}

impl<'m, T: Fixed> Read<'m> for T {
    #[inline]
    fn read(reader: &mut Reader<'m>) -> Option<Self> {
        reader.take(T::WORDS).map(T::from_words)
    }
}

macro_rules! word {
    ($type:path $(, $convert:expr)?) => {
        impl $crate::view::Fixed for $type {
            const WORDS: usize = 1;

            #[inline]
            fn from_words(words: &[u32]) -> Self {
                word!(@convert $($convert)?)(words[0])
            }
        }
    };
    (@convert) => { Self };
    (@convert $convert:expr) => { $convert };
}

word!(Id);
word!(u32, u32::from);
word!(f32, f32::from_bits);

impl<B: Fixed> Fixed for (Id, B) {
    const WORDS: usize = 1 + B::WORDS;

    fn from_words(words: &[u32]) -> Self {
        (Id(words[0]), B::from_words(&words[1..]))
    }
}

impl<'m, T: Read<'m>> Read<'m> for Option<T> {
    #[inline]
    fn read(reader: &mut Reader<'m>) -> Option<Self> {
        match reader.rest() {
            [] => Some(None),
            _ => T::read(reader).map(Some),
        }
    }
}

impl<'m> Read<'m> for LiteralString<'m> {
    fn read(reader: &mut Reader<'m>) -> Option<Self> {
        let string = Some(Self::at_start_of(reader.rest())).filter(|it| it.is_terminated())?;
        reader.take(string.word_count()).and(Some(string))
    }
}

/// An operand that repeats to the end of the instruction.
#[derive(Clone, Copy, Debug)]
pub struct List<'m, T>(&'m [u32], PhantomData<T>);

impl<'m, T: Fixed + 'm> List<'m, T> {
    /// The items, in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = T> + DoubleEndedIterator + Clone + 'm {
        self.0.chunks_exact(T::WORDS).map(T::from_words)
    }

    /// The item at `index`.
    pub fn get(self, index: usize) -> Option<T> {
        self.0.chunks_exact(T::WORDS).nth(index).map(T::from_words)
    }

    /// How many items there are.
    pub fn len(self) -> usize {
        self.0.len() / T::WORDS
    }

    /// Whether there is none.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

impl<'m, T: Fixed> Read<'m> for List<'m, T> {
    #[inline]
    fn read(reader: &mut Reader<'m>) -> Option<Self> {
        let count = Some(reader.rest().len()).filter(|it| it.is_multiple_of(T::WORDS))?;
        Some(Self(reader.take(count)?, PhantomData))
    }
}

/// The words of a number that is as wide as the instruction's result type, the lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberWords<'m>(pub &'m [u32]);

impl NumberWords<'_> {
    /// Its bits, unless there are more than 64.
    pub fn bits(self) -> Option<u64> {
        match *self.0 {
            [low] => Some(low.into()),
            [low, high] => Some(u64::from(high) << 32 | u64::from(low)),
            _ => None,
        }
    }
}

impl<'m> Read<'m> for NumberWords<'m> {
    fn read(reader: &mut Reader<'m>) -> Option<Self> {
        reader.take(reader.rest().len().max(1)).map(Self)
    }
}

/// The cases of an `OpSwitch`, whose width depends on another instruction. [`Instruction::cases`] reads them.
#[derive(Clone, Copy, Debug)]
pub struct Cases<'m>(PhantomData<&'m [u32]>);

impl<'m> Read<'m> for Cases<'m> {
    fn read(_: &mut Reader<'m>) -> Option<Self> {
        Some(Self(PhantomData))
    }
}

/// What an `OpSpecConstantOp` computes.
#[derive(Clone, Copy)]
pub struct Operation<'m> {
    /// The instruction that it applies.
    pub opcode: Opcode,
    reader: Reader<'m>,
}

impl<'m> Operation<'m> {
    /// The view that such an instruction would have.
    pub fn op(self) -> Op<'m> {
        let reader = Reader {
            next: 1,
            after_result: self.reader.next,
            ..self.reader
        };
        Op::read(self.opcode, reader)
    }
}

impl<'m> Read<'m> for Operation<'m> {
    fn read(reader: &mut Reader<'m>) -> Option<Self> {
        let opcode = Opcode(u32::read(reader)?.try_into().ok()?);
        Some(Self {
            opcode,
            reader: *reader,
        })
    }
}

/// An enumerant or a mask that parameters may follow, such as a decoration.
#[derive(Clone, Copy, Debug)]
pub struct Parameterized<'m, T> {
    /// The enumerant or the mask.
    pub value: T,
    parameters: &'m [u32],
}

/// The view of one enumerant's parameters, such as [`op::decoration::Offset`](crate::op::decoration::Offset).
pub trait Parameters<'m>: Sized {
    /// The enumerant's type.
    type Kind: Enumerant;

    /// The enumerant.
    const OF: Self::Kind;

    /// From the words that follow it.
    fn from_words(words: &'m [u32]) -> Option<Self>;
}

impl<'m, T: Enumerant> Parameterized<'m, T> {
    /// The parameters of `P`'s enumerant, if this is that enumerant or a mask that has it.
    pub fn get<P: Parameters<'m, Kind = T>>(self) -> Option<P> {
        let (value, wanted) = (self.value.value(), P::OF.value());
        let before = match T::KIND.category() {
            Category::Mask if value & wanted != 0 => mask_words(T::KIND, value & (wanted - 1))?,
            Category::Value if value == wanted => 0,
            _ => return None,
        };
        P::from_words(self.parameters.get(before..)?)
    }
}

impl<'m, T: Enumerant + Fixed> Read<'m> for Parameterized<'m, T> {
    #[inline]
    fn read(reader: &mut Reader<'m>) -> Option<Self> {
        let value = T::read(reader)?;
        let parameters =
            reader.take(parameter_words(T::KIND, value.value(), reader.rest().len()))?;
        Some(Self { value, parameters })
    }
}

/// How many words the parameters take, if `left` remain. Those of an unknown value take all.
fn parameter_words(kind: Kind, value: u32, left: usize) -> usize {
    if kind.category() == Category::Mask {
        return mask_words(kind, value).unwrap_or(left);
    }
    // An enumerant with parameters is the last operand of its instruction.
    let operands = kind.by_value(value).map_or(&[][..], |it| it.operands());
    left.max(
        operands
            .iter()
            .filter(|it| it.quantifier == Quantifier::One)
            .count(),
    )
}

/// Each parameter of a mask's bit is one word.
fn mask_words(kind: Kind, mask: u32) -> Option<usize> {
    kind.bits(mask)
        .map(|bit| Some(bit.ok()?.operands().len()))
        .sum()
}

macro_rules! view {
    ($name:ident $(<$lifetime:lifetime>)? { $($field:ident: $type:ty),* }) => {
        #[derive(Clone, Copy)]
        pub struct $name $(<$lifetime>)? {
            $(pub $field: $type,)*
        }

        impl<'m> Read<'m> for $name $(<$lifetime>)? {
            #[inline]
            fn read(_reader: &mut Reader<'m>) -> Option<Self> {
                Some(Self { $($field: Read::read(_reader)?,)* })
            }
        }
    };
}

macro_rules! parameters {
    ($kind:ty => $name:ident $(<$lifetime:lifetime>)? { $($fields:tt)* }) => {
        view!($name $(<$lifetime>)? { $($fields)* });

        impl<'m> Parameters<'m> for $name $(<$lifetime>)? {
            type Kind = $kind;
            const OF: $kind = <$kind>::$name;

            fn from_words(words: &'m [u32]) -> Option<Self> {
                Self::read(&mut Reader::of_parameters(words))
            }
        }
    };
}

macro_rules! instructions {
    ($($name:ident $method:ident = $opcode:literal: $view:ty,)*) => {
        /// An instruction with its operands by name.
        #[derive(Clone, Copy)]
        pub enum Op<'m> {
            $($name($view),)*
            /// The opcode is unknown, or an operand is missing or cut short.
            Unreadable,
        }

        impl<'m> Op<'m> {
            pub(crate) fn read(opcode: spvlens_grammar::Opcode, mut reader: Reader<'m>) -> Self {
                match opcode.0 {
                    $($opcode => Read::read(&mut reader).map_or(Self::Unreadable, Self::$name),)*
                    _ => Self::Unreadable,
                }
            }
        }

        /// The view of one opcode, for code that looks for no other.
        impl<'m> Instruction<'m> {
            $(
                #[inline]
                pub fn $method(self) -> Option<$view> {
                    Read::read(&mut self.reader_for($opcode)?)
                }
            )*
        }
    };
}

macro_rules! extended_instructions {
    (Op $(<$lifetime:lifetime>)? = $family:literal; $($name:ident = $number:literal: $view:ty,)*) => {
        /// An instruction of this set with its operands by name.
        #[derive(Clone, Copy)]
        pub enum Op $(<$lifetime>)? {
            $($name($view),)*
        }

        impl $(<$lifetime>)? Op $(<$lifetime>)? {
            /// None unless `instruction` is a whole one of this set.
            pub fn of(instruction: Instruction $(<$lifetime>)?) -> Option<Self> {
                let entry = instruction.extended().filter(|it| it.kind().family() == $family)?;
                let reader = &mut Reader::new(instruction, EXTENDED_OPERANDS);
                match entry.value() {
                    $($number => Read::read(reader).map(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

pub(crate) use {extended_instructions, instructions, parameters, view, word};

impl<'m> Instruction<'m> {
    /// Its operands by name. Words after the last are passed over, since a later grammar may add operands.
    ///
    /// ```
    /// use spvlens_grammar::enumerants::MemoryAccess;
    /// use spvlens_module::op::{Op, memory_access::Aligned};
    /// use spvlens_module::{Id, Module};
    ///
    /// let words = [0x0723_0203, 0x0001_0000, 0, 9, 0, 5 << 16 | 62, 7, 8, 2, 16_u32];
    /// let module = Module::read(&words.map(u32::to_le_bytes).concat())?;
    /// let Op::Store(store) = module.instruction(0).unwrap().op() else { panic!() };
    /// assert_eq!(store.pointer, Id(7));
    /// let access = store.memory_access.unwrap();
    /// assert_eq!(access.value, MemoryAccess::Aligned);
    /// assert_eq!(access.get::<Aligned>().unwrap().literal_integer, 16);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn op(self) -> Op<'m> {
        Op::read(self.opcode(), Reader::new(self, RESULT_WORD + 1))
    }

    #[inline]
    pub(crate) fn reader_for(self, opcode: u16) -> Option<Reader<'m>> {
        (self.opcode().0 == opcode).then(|| Reader::new(self, RESULT_WORD + 1))
    }
}

impl<'m> Op<'m> {
    /// The image operands of an instruction that samples, fetches, gathers, reads or writes.
    pub fn image_operands(&self) -> Option<Parameterized<'m, ImageOperands>> {
        match *self {
            Op::ImageSampleImplicitLod(it)
            | Op::ImageSampleProjImplicitLod(it)
            | Op::ImageSparseSampleImplicitLod(it)
            | Op::ImageSparseSampleProjImplicitLod(it) => it.image_operands,
            Op::ImageSampleExplicitLod(it)
            | Op::ImageSampleProjExplicitLod(it)
            | Op::ImageSparseSampleExplicitLod(it)
            | Op::ImageSparseSampleProjExplicitLod(it) => Some(it.image_operands),
            Op::ImageSampleDrefImplicitLod(it)
            | Op::ImageSampleProjDrefImplicitLod(it)
            | Op::ImageSparseSampleDrefImplicitLod(it)
            | Op::ImageSparseSampleProjDrefImplicitLod(it)
            | Op::ImageDrefGather(it)
            | Op::ImageSparseDrefGather(it) => it.image_operands,
            Op::ImageSampleDrefExplicitLod(it)
            | Op::ImageSampleProjDrefExplicitLod(it)
            | Op::ImageSparseSampleDrefExplicitLod(it)
            | Op::ImageSparseSampleProjDrefExplicitLod(it) => Some(it.image_operands),
            Op::ImageFetch(it)
            | Op::ImageSparseFetch(it)
            | Op::ImageRead(it)
            | Op::ImageSparseRead(it) => it.image_operands,
            Op::ImageGather(it) | Op::ImageSparseGather(it) => it.image_operands,
            Op::ImageWrite(it) => it.image_operands,
            _ => None,
        }
    }
}
