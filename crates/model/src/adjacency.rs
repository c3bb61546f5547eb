//! Many short lists in two vectors.

/// A list of numbers for each of `0..count`.
#[derive(Debug, Default)]
pub struct Adjacency {
    /// Where each list starts, and where the last ends.
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Adjacency {
    /// `each_pair` is called twice, and gives the same owners and items both times. Lists keep that order.
    pub fn new(count: usize, each_pair: impl Fn(&mut dyn FnMut(u32, u32))) -> Self {
        // Shifted by one, an entry counts up from its list's start to its end, which is the next one's start.
        let mut starts = vec![0_u32; count + 2];
        each_pair(&mut |owner, _| starts[owner as usize + 2] += 1);
        for index in 2..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut items = vec![0; starts[count + 1] as usize];
        each_pair(&mut |owner, item| {
            let next = &mut starts[owner as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    pub(crate) fn count(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    /// The list of `owner`, which must be below the count.
    #[inline]
    pub fn of(&self, owner: u32) -> &[u32] {
        &self.items[self.starts[owner as usize] as usize..self.starts[owner as usize + 1] as usize]
    }

    /// The same graph with every edge turned round.
    pub(crate) fn reversed(&self) -> Self {
        Self::new(self.count(), |add| {
            for from in 0..self.count() as u32 {
                self.of(from).iter().for_each(|&to| add(to, from));
            }
        })
    }
}
