//! The address spaces of member functions, which C++ for OpenCL writes as `NU3AS4K` and which the
//! library does not know.

use super::tree::Space;

/// A symbol without its `_Z`, as the library gets it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Encoding {
    /// Each address space of a member function is an `r` here, the code of `restrict`.
    pub(super) text: String,
    /// Those address spaces, in order.
    pub(super) member_spaces: Vec<Space>,
    /// The offset of each such `r`, and how many more bytes the symbol has in its place.
    shortenings: Vec<(usize, usize)>,
}

impl Encoding {
    /// `text` with what look like the address spaces of member functions replaced, if it has any,
    /// and then as it is.
    pub(super) fn candidates(text: &str) -> impl Iterator<Item = Self> {
        let (mut replaced, mut copied) = (Self::default(), 0);
        for (at, _) in text.match_indices("NU") {
            if let Some((space, length)) = space_at(&text[at + 2..]).filter(|_| at >= copied) {
                replaced.text += &text[copied..=at];
                replaced.shortenings.push((replaced.text.len(), length));
                replaced.text.push('r');
                replaced.member_spaces.push(space);
                copied = at + 2 + length;
            }
        }
        replaced.text += &text[copied..];
        let plain = (copied > 0).then(|| Self {
            text: text.to_owned(),
            ..Self::default()
        });
        [replaced].into_iter().chain(plain)
    }

    /// Where an offset of [`text`](Self::text) is in the text that it was made from.
    pub(super) fn original_offset(&self, offset: usize) -> usize {
        let before = self.shortenings.iter().filter(|it| it.0 < offset);
        offset + before.map(|it| it.1).sum::<usize>()
    }
}

/// The address space whose length and name `text` begins with, and how many bytes they take.
fn space_at(text: &str) -> Option<(Space, usize)> {
    let digits = text.bytes().take(2).take_while(u8::is_ascii_digit).count();
    let end = digits + text[..digits].parse::<usize>().ok()?;
    Some((Space::of(text.get(digits..end)?)?, end))
}
