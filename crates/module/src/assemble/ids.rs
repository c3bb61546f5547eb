//! Numbers for the ids of a text.

use foldhash::fast::FixedState;
use hashbrown::{HashMap, HashSet};

use super::lexer::{Word, Words};
use super::number::magnitude;

pub(super) struct Ids<'t> {
    by_name: HashMap<&'t [u8], u32, FixedState>,
    /// The numbers that the text uses as ids, if they are to be kept.
    kept: Option<HashSet<u32, FixedState>>,
    last_given: u32,
    pub(super) bound: u32,
}

impl<'t> Ids<'t> {
    /// With `words`, an id that is a number keeps it, and the names fill the gaps.
    pub(super) fn new(words: Option<Words<'t>>) -> Self {
        let kept = words.map(|words| words.filter_map(numeric).collect());
        Self {
            by_name: HashMap::default(),
            kept,
            last_given: 0,
            bound: 1,
        }
    }

    /// The number of `word`, unless that is no id. Names are numbered as they first appear.
    #[inline]
    pub(super) fn number(&mut self, word: Word<'t>) -> Option<u32> {
        let id = match self.kept.as_ref().and_then(|_| numeric(word)) {
            Some(id) => id,
            None => match self.by_name.get(word.text) {
                Some(&id) => return Some(id),
                None => self.assign(word)?,
            },
        };
        self.bound = self.bound.max(id.wrapping_add(1));
        Some(id)
    }

    /// Each id that has a name, with its `%`.
    pub(super) fn names(&self) -> Vec<(crate::Id, String)> {
        let named = self
            .by_name
            .iter()
            .map(|(name, &id)| (crate::Id(id), String::from_utf8_lossy(name).into_owned()));
        let mut names = Vec::from_iter(named);
        names.sort_unstable();
        names
    }

    fn assign(&mut self, word: Word<'t>) -> Option<u32> {
        let name = word.text.strip_prefix(b"%")?;
        if name.is_empty()
            || !name
                .iter()
                .all(|&it| it.is_ascii_alphanumeric() || it == b'_')
        {
            return None;
        }
        self.last_given += 1;
        while self
            .kept
            .as_ref()
            .is_some_and(|kept| kept.contains(&self.last_given))
        {
            self.last_given += 1;
        }
        self.by_name.insert(word.text, self.last_given);
        Some(self.last_given)
    }
}

fn numeric(word: Word<'_>) -> Option<u32> {
    let [b'%', b'0'..=b'9', ..] = word.text else {
        return None;
    };
    magnitude(word.as_str().get(1..)?)?.0.try_into().ok()
}
