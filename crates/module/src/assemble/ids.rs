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
    /// Most names are numbers. Those below `max_number` are found here, where 0 is no id.
    by_number: Vec<u32>,
    max_number: usize,
    pub(super) bound: u32,
}

impl<'t> Ids<'t> {
    /// With `words`, an id that is a number keeps it, and the names fill the gaps.
    pub(super) fn new(words: Option<Words<'t>>, text_bytes: usize) -> Self {
        let kept = words.map(|words| words.filter_map(numeric).collect());
        Self {
            by_name: HashMap::default(),
            by_number: Vec::new(),
            max_number: if kept.is_some() { 0 } else { text_bytes / 8 },
            kept,
            last_given: 0,
            bound: 1,
        }
    }

    /// The number of `word`, unless that is no id. Names are numbered as they first appear.
    #[inline]
    pub(super) fn number(&mut self, word: Word<'t>) -> Option<u32> {
        if let Some(number) = decimal(word).filter(|&it| it < self.max_number) {
            if self.by_number.len() <= number {
                self.by_number.resize(number + 1, 0);
            }
            if self.by_number[number] == 0 {
                self.last_given += 1;
                (self.by_number[number], self.bound) = (self.last_given, self.last_given + 1);
            }
            return Some(self.by_number[number]);
        }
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
    if let Some(number) = decimal(word) {
        return Some(number as u32);
    }
    let [b'%', b'0'..=b'9', ..] = word.text else {
        return None;
    };
    magnitude(word.as_str().get(1..)?)?.0.try_into().ok()
}

/// The number in a name such as `%120`, which has no other spelling.
#[inline]
fn decimal(word: Word<'_>) -> Option<usize> {
    let [b'%', digits @ ..] = word.text else {
        return None;
    };
    let add = |number: usize, digit: &u8| {
        digit
            .is_ascii_digit()
            .then(|| number * 10 + usize::from(digit - b'0'))
    };
    ((1..10).contains(&digits.len()) && digits[0] != b'0')
        .then(|| digits.iter().try_fold(0, add))?
}
