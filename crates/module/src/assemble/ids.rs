//! Numbers for the ids of a text.

use foldhash::fast::FixedState;
use hashbrown::{HashSet, HashTable};

use super::lexer::{Word, Words};
use super::number::magnitude;
use crate::hash::{NameHasher, widen};

struct Named<'t> {
    name: &'t [u8],
    id: u32,
    /// Kept so that growing the table reads no text.
    hash: u32,
}

pub(super) struct Ids<'t> {
    named: Vec<Named<'t>>,
    /// Indexes of `named`. With nothing more in it, a large table stays in the cache.
    by_name: HashTable<u32>,
    hasher: NameHasher,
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
            named: Vec::new(),
            by_name: HashTable::new(),
            hasher: NameHasher::default(),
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
            None => self.number_of_name(word.text)?,
        };
        self.bound = self.bound.max(id.wrapping_add(1));
        Some(id)
    }

    /// Each id that has a name, with its `%`, in the order of ids.
    pub(super) fn names(&self) -> Vec<(crate::Id, String)> {
        let spell = |it: &Named<'_>| String::from_utf8_lossy(it.name).into_owned();
        Vec::from_iter(self.named.iter().map(|it| (crate::Id(it.id), spell(it))))
    }

    fn number_of_name(&mut self, text: &'t [u8]) -> Option<u32> {
        let hash = self.hasher.hash(text);
        let is_it = |&index: &u32| self.named[index as usize].name == text;
        if let Some(&index) = self.by_name.find(widen(hash), is_it) {
            return Some(self.named[index as usize].id);
        }
        let id = self.next_id(text)?;
        let rehash = |&index: &u32| widen(self.named[index as usize].hash);
        self.by_name
            .insert_unique(widen(hash), self.named.len() as u32, rehash);
        self.named.push(Named {
            name: text,
            id,
            hash,
        });
        Some(id)
    }

    fn next_id(&mut self, text: &[u8]) -> Option<u32> {
        let name = text.strip_prefix(b"%")?;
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
