//! What follows from declaring a capability.

use crate::{Entry, Kind};

impl Entry {
    /// [`Self::capabilities`] as entries.
    pub fn listed_capabilities(self) -> impl Iterator<Item = Entry> {
        let names = self.capabilities().iter();
        names.filter_map(|name| Kind::Capability.by_name(name))
    }

    /// For a capability, the entries that list it themselves: what it enables, and the capabilities
    /// that imply it directly. For anything else, nothing.
    pub fn enables(self) -> impl Iterator<Item = Entry> {
        Kind::all()
            .filter(move |_| self.kind == Kind::Capability)
            .flat_map(Kind::entries)
            .filter(move |entry| entry.lists(self))
    }

    /// For a capability, every one that declaring it also declares, the nearest first.
    pub fn implies(self) -> Vec<Entry> {
        self.reach(|capability| capability.listed_capabilities().collect())
    }

    /// For a capability, every one whose declaration also declares it, the nearest first.
    pub fn implied_by(self) -> Vec<Entry> {
        self.reach(|capability| {
            let all = Kind::Capability.entries();
            all.filter(|other| other.lists(capability)).collect()
        })
    }

    fn lists(self, capability: Entry) -> bool {
        let listed = self.capabilities();
        !listed.is_empty() && capability.names().any(|name| listed.contains(&name))
    }

    /// A breadth-first walk from a capability.
    fn reach(self, neighbours: fn(Entry) -> Vec<Entry>) -> Vec<Entry> {
        if self.kind != Kind::Capability {
            return Vec::new();
        }
        let (mut reached, mut visited) = (vec![self], 0);
        while let Some(&capability) = reached.get(visited) {
            visited += 1;
            for neighbour in neighbours(capability) {
                if !reached.contains(&neighbour) {
                    reached.push(neighbour);
                }
            }
        }
        reached.split_off(1)
    }
}
