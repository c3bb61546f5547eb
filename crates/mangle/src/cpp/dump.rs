//! Reads the `Debug` form of the library's syntax tree.

/// A variant, a struct, a list or a plain value. The names of fields are left out.
#[derive(Default)]
pub(super) struct Item<'a> {
    /// Its name or its value; empty for a list.
    pub(super) tag: &'a str,
    pub(super) fields: Vec<Item<'a>>,
}

impl<'a> Item<'a> {
    /// The first item of `text`.
    pub(super) fn read(text: &'a str) -> Option<Self> {
        let (bytes, mut at) = (text.as_bytes(), 0);
        let (mut open, mut current) = (Vec::new(), Self::default());
        while let Some(&byte) = bytes.get(at) {
            let start = at;
            at += 1;
            match byte {
                b' ' | b',' => {}
                b'[' => open.push(std::mem::take(&mut current)),
                b'(' | b'{' => {
                    let named = current.fields.pop()?;
                    open.push(std::mem::replace(&mut current, named));
                }
                b')' | b'}' | b']' => {
                    let closed = std::mem::replace(&mut current, open.pop()?);
                    current.fields.push(closed);
                }
                _ => {
                    let is_word = |it: &&u8| it.is_ascii_alphanumeric() || **it == b'_';
                    at += bytes[at..].iter().take_while(is_word).count();
                    match bytes.get(at) {
                        Some(b':') => at += 1,
                        _ => current.fields.push(Self {
                            tag: text.get(start..at)?,
                            fields: Vec::new(),
                        }),
                    }
                }
            }
        }
        current.fields.into_iter().next()
    }

    /// Its tag and its fields, to match on.
    pub(super) fn split(&self) -> (&'a str, &[Self]) {
        (self.tag, &self.fields)
    }

    /// What a wrapper or a `Some` holds.
    pub(super) fn inner(&self) -> Option<&Self> {
        self.fields.first()
    }

    /// The number that it is or wraps.
    pub(super) fn number(&self) -> Option<usize> {
        self.inner()
            .map_or_else(|| self.tag.parse().ok(), Self::number)
    }
}
