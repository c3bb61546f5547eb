//! What the generated newtypes of [`enumerants`](crate::enumerants) have in common.

use std::fmt;

use crate::{Category, Entry, Kind};

/// A value of one enumeration or mask. Any word fits, known to the tables or not.
pub trait Enumerant: Copy + Eq {
    /// Its table.
    const KIND: Kind;

    /// The word.
    fn value(self) -> u32;
}

macro_rules! newtype {
    ($name:ident = $kind:expr; $($constant:ident = $value:literal,)*) => {
        #[doc = concat!("A value of the operand kind `", stringify!($name), "`.")]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        #[allow(missing_docs)]
        impl $name {
            $(pub const $constant: Self = Self($value);)*
        }

        impl $name {
            /// The value that `entry` stands for, if that is of this kind.
            pub fn of(entry: $crate::Entry) -> Option<Self> {
                (entry.kind() == $kind).then(|| Self(entry.value()))
            }

            /// Its row of the tables, if they have one.
            pub fn entry(self) -> Option<$crate::Entry> {
                $kind.by_value(self.0)
            }

            /// Its name; empty if the tables have none.
            pub fn name(self) -> &'static str {
                self.entry().map_or("", $crate::Entry::name)
            }
        }

        impl $crate::Enumerant for $name {
            const KIND: $crate::Kind = $kind;

            fn value(self) -> u32 {
                self.0
            }
        }

        /// Its name, or else its number.
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                $crate::enumerant::write(f, $kind, self.0)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                $crate::enumerant::write(f, $kind, self.0)
            }
        }
    };
}

macro_rules! mask {
    ($name:ident = $($rest:tt)*) => {
        $crate::enumerant::enumeration!($name = $($rest)*);

        impl $name {
            /// Whether it has every bit of `other`.
            pub fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Each of its bits, lowest first.
            pub fn bits(self) -> impl Iterator<Item = Self> {
                (0..u32::BITS).map(|index| Self(1 << index)).filter(move |&bit| self.contains(bit))
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
    };
}

pub(crate) use {mask, newtype as enumeration};

pub(crate) fn write(f: &mut fmt::Formatter<'_>, kind: Kind, value: u32) -> fmt::Result {
    let mut name = |separator, part: Result<Entry, u32>| match part {
        Ok(entry) => write!(f, "{separator}{}", entry.name()),
        Err(number) => write!(f, "{separator}{number}"),
    };
    if kind.category() == Category::Mask && value != 0 {
        let mut bits = kind.bits(value).enumerate();
        return bits.try_for_each(|(index, bit)| name(if index == 0 { "" } else { "|" }, bit));
    }
    name("", kind.by_value(value).ok_or(value))
}

/// The chapter of the specification that an instruction is in, such as `InstructionClass::Memory`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionClass(pub(crate) &'static str);

impl InstructionClass {
    /// As the specification writes it.
    pub fn name(self) -> &'static str {
        self.0
    }
}

/// What the specification calls an operand, for a rule that holds for many instructions.
#[derive(Clone, Copy, Debug)]
pub struct OperandName(pub(crate) &'static [&'static str]);
