//! Where and why two dialects spell one signature differently.

use spvlens_diagnostic::Span;

use crate::anatomy::{Anatomy, Part};
use crate::dialect::Dialect;
use crate::encode;
use crate::scheme::{PREFIX, Scheme};
use crate::signature::{AddressSpace, Parameters, Qualifiers, Signature, Type};

impl Anatomy {
    /// The pieces of this symbol that `other`, a symbol for the same function, spells otherwise.
    ///
    /// ```
    /// use spvlens_mangle::{Anatomy, Dialect};
    ///
    /// let clang = Anatomy::of("_Z6vload4mPU3AS1Kf", Dialect::CLANG);
    /// let spir = Anatomy::of("_Z6vload4mPKU3AS1f", Dialect::SPIR_2_0);
    /// assert_eq!(spir.code(spir.differences(&clang)[0]), "KU3AS1");
    /// ```
    pub fn differences(&self, other: &Self) -> Vec<Span> {
        if self.groups().count() != other.groups().count() {
            return vec![Span::new(0, self.symbol.len())];
        }
        let is_same =
            |(own, theirs): &(&Part, &Part)| self.code(own.span) == other.code(theirs.span);
        let difference = |(own, theirs): (&[Part], &[Part])| {
            let head = own.iter().zip(theirs).take_while(is_same).count();
            let (middle, theirs) = (&own[head..], &theirs[head..]);
            let tail = middle
                .iter()
                .rev()
                .zip(theirs.iter().rev())
                .take_while(is_same)
                .count();
            match &middle[..middle.len() - tail] {
                [] if theirs.len() == tail => None,
                // What is left out cannot be marked, so the parameter that lacks it is.
                [] => Some(Self::span_of(own)),
                parts => Some(Self::span_of(parts)),
            }
        };
        self.groups()
            .zip(other.groups())
            .filter_map(difference)
            .collect()
    }
}

impl Signature {
    /// What `dialect` does that `other` does not, as far as it shows in this function's symbol.
    pub fn contrast(&self, dialect: Dialect, other: Dialect) -> Vec<String> {
        let symbols = [dialect, other].map(|dialect| encode::symbol(self, dialect));
        let reason = match symbols.each_ref().map(|symbol| symbol.starts_with(PREFIX)) {
            _ if symbols[0] == symbols[1] => return Vec::new(),
            [true, true] => return self.contrast_of_types(dialect, other),
            [true, false] => "this built-in is mangled like any function",
            [false, true] => "this built-in is not mangled",
            [false, false] => "this built-in has another suffix",
        };
        vec![reason.to_owned()]
    }

    fn contrast_of_types(&self, dialect: Dialect, other: Dialect) -> Vec<String> {
        let mut reasons = Vec::new();
        let mut add = |reason: String| {
            if !reasons.contains(&reason) {
                reasons.push(reason);
            }
        };
        for parameter in &self.parameters.types {
            parameter.walk(&mut |qualifiers, ty| {
                let of_pointer = qualifiers
                    .and_then(|qualifiers| contrast_of_pointer(qualifiers, dialect, other));
                (of_pointer
                    .into_iter()
                    .chain(contrast_of_leaf(ty, dialect, other)))
                .for_each(&mut add);
            });
        }
        let references = [dialect, other].map(|dialect| {
            let anatomy = Anatomy::of(&encode::symbol(self, dialect), dialect);
            let parts = anatomy.parts.into_iter();
            Vec::from_iter(parts.filter_map(|part| Some((part.parameter, part.refers_to?))))
        });
        if references[0].len() < references[1].len() {
            reasons.push("more types are repeated instead of back-referenced".to_owned());
        } else if references[0] != references[1] {
            reasons.push("back-references are numbered differently".to_owned());
        }
        reasons
    }
}

fn contrast_of_pointer(qualifiers: Qualifiers, dialect: Dialect, other: Dialect) -> Option<String> {
    let [space, theirs] =
        [dialect, other].map(|dialect| qualifiers.space.unwrap_or(dialect.default_space()));
    if space != theirs {
        return Some(format!(
            "a pointer that names no address space is {}",
            space.word()
        ));
    }
    let (word, is_first) = (qualifiers.words().next()?, dialect.scheme.has_space_first());
    (space != AddressSpace::Private && is_first != other.scheme.has_space_first()).then(|| {
        let side = if is_first { "after" } else { "before" };
        format!("`{word}` comes {side} the address space")
    })
}

fn contrast_of_leaf(ty: &Type, dialect: Dialect, other: Dialect) -> Option<String> {
    if matches!(ty, Type::Pointer(_) | Type::Block(_)) {
        return None;
    }
    let alone = Parameters::new([ty.clone()]);
    let [own, theirs] = [dialect, other].map(|dialect| encode::codes(&alone, dialect));
    let is_handle = own.starts_with('P');
    (own != theirs).then(|| match ty {
        Type::Pipe(..) if is_handle => "a pipe is a global pointer".to_owned(),
        Type::Pipe(..) => "a pipe is not a pointer".to_owned(),
        _ if is_handle => "an opaque type is a pointer to a `__spirv_` struct".to_owned(),
        Type::Image(..) if dialect.scheme == Scheme::Spir => {
            "an image's access is not recorded".to_owned()
        }
        Type::Image(_, None) => {
            "an image's access is recorded, and is `ro` unless stated".to_owned()
        }
        Type::Image(..) => "an image's access is recorded".to_owned(),
        _ => format!("`{ty}` is `{own}`"),
    })
}
