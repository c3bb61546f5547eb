//! Takes out of a symbol two codes that the library does not know: the address space of a member
//! function, as in `NU3AS4K`, and the kind of a template template parameter, as in `TtTyE`.

use super::tree::Space;

/// A symbol without its `_Z`, as the library gets it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Encoding {
    /// Each address space of a member function is an `r` here, the code of `restrict`.
    pub(super) text: String,
    /// Those address spaces, in order.
    pub(super) member_spaces: Vec<Space>,
    /// The offset of each replacement, and how many more bytes the symbol has in its place.
    shortenings: Vec<(usize, usize)>,
}

impl Encoding {
    /// `text` with what look like those codes replaced, if it has any,
    /// and then as it is.
    pub(super) fn candidates(text: &str) -> impl Iterator<Item = Self> {
        let (mut replaced, mut copied) = (Self::default(), 0);
        for (at, code) in text.match_indices(['U', 'T']) {
            let space =
                (code == "U" && text[..at].ends_with('N')).then(|| space_at(&text[at + 1..]));
            let (length, stand_in) = match (space.flatten(), template_kind_length(&text[at..])) {
                _ if at < copied => continue,
                (Some((space, length)), _) => {
                    replaced.member_spaces.push(space);
                    (1 + length, "r")
                }
                (_, Some(length)) => (length, ""),
                _ => continue,
            };
            replaced.text += &text[copied..at];
            (replaced.shortenings).push((replaced.text.len(), length - stand_in.len()));
            replaced.text += stand_in;
            copied = at + length;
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

/// The length of the code that `text` begins with, if that declares a template parameter to be a
/// template of types. It is not shown, and takes no slot.
fn template_kind_length(text: &str) -> Option<usize> {
    let mut rest = text.strip_prefix("Tt")?;
    while let Some(after) = rest.strip_prefix("Ty").or(rest.strip_prefix("Tp")) {
        rest = after;
    }
    let length = text.len() - rest.strip_prefix('E')?.len();
    (length > "TtE".len()).then_some(length)
}
