//! Identifiers that C, C++ and Rust all accept, whatever the module's names are.

use std::collections::{BTreeMap, BTreeSet};

/// The keywords of the three languages, and what their headers and preludes define.
const RESERVED: &str = "abstract alignas alignof and and_eq as asm assert async auto await become bitand bitor bool \
    box break case catch char class co_await co_return co_yield compl concept const const_cast consteval constexpr \
    constinit continue core crate decltype default delete do double dyn dynamic_cast else enum errno explicit export \
    extern f32 f64 false final float fn for friend gen goto i16 i32 i386 i64 i8 if impl in inline int let linux long loop \
    macro match mod move mut mutable namespace new noexcept not not_eq NULL nullptr offsetof operator or or_eq override \
    priv private protected pub public ref register reinterpret_cast requires restrict return self Self short signed \
    sizeof static static_assert static_cast std struct super switch template this thread_local throw trait true try type \
    typedef typeid typename typeof typeof_unqual u16 u32 u64 u8 union unix unreachable unsafe unsigned unsized use using usize \
    virtual void volatile where while xor xor_eq yield";

/// How the macros of `stdint.h` start and end.
const MACROS: [&[&str]; 2] = [
    &[
        "INT",
        "UINT",
        "SIZE_",
        "PTRDIFF_",
        "SIG_ATOMIC_",
        "WCHAR_",
        "WINT_",
    ],
    &["_MAX", "_MIN", "_WIDTH", "_C"],
];

/// The names of one scope.
#[derive(Default)]
pub(super) struct Names {
    taken: BTreeSet<String>,
    /// The last number that each has been given.
    numbers: BTreeMap<String, u32>,
}

impl Names {
    /// An identifier like `name` that is new here. It starts with `fallback` if no letter comes first.
    pub(super) fn fresh(&mut self, name: &str, fallback: &str) -> String {
        let words = name
            .split(|it: char| !it.is_ascii_alphanumeric())
            .filter(|it| !it.is_empty());
        let mut stem = Vec::from_iter(words).join("_");
        if !stem.starts_with(|it: char| it.is_ascii_alphabetic()) {
            stem.insert_str(0, fallback);
        }
        let is_macro = MACROS[0].iter().any(|it| stem.starts_with(it))
            && MACROS[1].iter().any(|it| stem.ends_with(it));
        let is_type = stem.ends_with("_t")
            && [
                "int",
                "uint",
                "size",
                "ptrdiff",
                "char",
                "wchar",
                "max_align",
                "nullptr",
            ]
            .iter()
            .any(|it| stem.starts_with(it));
        let (mut fresh, number) = (stem.clone(), self.numbers.entry(stem.clone()).or_insert(1));
        if is_macro || is_type || RESERVED.split(' ').any(|it| it == stem) {
            fresh.push('_');
        }
        while !self.taken.insert(fresh.clone()) {
            *number += 1;
            fresh = format!("{stem}_{number}");
        }
        fresh
    }
}
