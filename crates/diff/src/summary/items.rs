//! Things that the host finds by a number or a name, such as bindings: which is which, and what changed in each.

use spvlens_grammar::enumerants::Decoration;
use spvlens_model::{Model, Target, Type};
use spvlens_module::{Id, InstructionIndex};

use super::{Impact, ONLY_ON, Summarizer, places};
use crate::Row;
use crate::hash::{matches_in_order, mix, mix_all, unique_matches};
use crate::pairing::{NEW, OLD, SIDES};

pub(super) struct Item<'a> {
    /// What it is: `uniform buffer`.
    pub(super) what: String,
    /// Only items with the same can be one.
    pub(super) class: u32,
    /// What a message calls it.
    pub(super) title: String,
    /// A hash of the name that its source gave it.
    pub(super) name: Option<u64>,
    pub(super) index: InstructionIndex,
    /// The parts of its address, such as `set 0` and `binding 1`.
    pub(super) address: Vec<Fact>,
    /// Each with what it is: `default`. Items of a class have the same ones.
    pub(super) properties: Vec<(&'static str, Fact)>,
    pub(super) ty: Option<Type<'a>>,
    /// Whether it is a variable that no code uses.
    pub(super) is_unused: bool,
}

/// A value in words, and the instruction that gives it.
#[derive(Clone)]
pub(super) struct Fact {
    pub(super) text: String,
    pub(super) index: Option<InstructionIndex>,
}

/// The codes of the changes to one kind of item.
pub(super) struct Codes {
    /// For one that is gone, and for one that is new.
    pub(super) only_on: [&'static str; 2],
    pub(super) moved: &'static str,
    pub(super) changed: &'static str,
}

impl Fact {
    pub(super) fn new(text: impl Into<String>, index: impl Into<Option<InstructionIndex>>) -> Self {
        Self {
            text: text.into(),
            index: index.into(),
        }
    }

    /// The number that `decoration` gives `target`, after `label`.
    pub(super) fn of_decoration(
        model: &Model,
        target: impl Into<Target>,
        decoration: Decoration,
        label: &str,
    ) -> Option<Self> {
        let index = model.decorated(target, decoration)?.index;
        let number = model.instruction(index)?.words().last()?;
        Some(Self::new(format!("{label} {number}").trim_start(), index))
    }

    /// The same without a label, or else `default`.
    pub(super) fn of_number(
        model: &Model,
        target: impl Into<Target>,
        decoration: Decoration,
        default: &str,
    ) -> Self {
        Self::of_decoration(model, target, decoration, "").unwrap_or(Self::new(default, None))
    }

    /// Whether `target` has `decoration`.
    pub(super) fn of_flag(
        model: &Model,
        target: impl Into<Target>,
        decoration: Decoration,
    ) -> Self {
        let index = model.decorated(target, decoration).map(|it| it.index);
        Self::new(if index.is_some() { "on" } else { "off" }, index)
    }
}

impl Item<'_> {
    fn address(&self) -> String {
        Vec::from_iter(self.address.iter().map(|it| &*it.text)).join(", ")
    }
}

pub(super) fn text_hash(text: impl Iterator<Item = u8>) -> u64 {
    mix_all(0, text.map(u64::from))
}

/// A hash of the name of `target`, unless that is empty.
pub(super) fn name_hash(model: &Model, target: impl Into<Target>) -> Option<u64> {
    // The end of a very long name is not worth reading for each use.
    const COMPARED_BYTES: usize = 256;
    let name = model
        .name(target)
        .filter(|it| it.bytes().next().is_some())?;
    Some(mix(
        text_hash(name.bytes().take(COMPARED_BYTES)),
        name.word_count() as u64,
    ))
}

impl<'a> Summarizer<'a> {
    /// Reports what changed, and gives the instructions of the items that both modules have. `owner` ends the
    /// subject of each sentence, as in ` of main`.
    pub(super) fn compare_items(
        &mut self,
        items: [Vec<Item<'a>>; 2],
        codes: &Codes,
        owner: &str,
    ) -> Vec<[InstructionIndex; 2]> {
        let partners = self.match_items(&items);
        let mut pairs = Vec::new();
        for side in SIDES {
            for (item, partner) in items[side].iter().zip(&partners[side]) {
                match partner {
                    Some(new) if side == OLD => {
                        self.compare_item([item, &items[NEW][*new]], codes, owner);
                        pairs.push([item.index, items[NEW][*new].index]);
                    }
                    Some(_) => {}
                    None => {
                        let at = if item.address.is_empty() { "" } else { " at " };
                        let remark = match side == OLD && item.is_unused {
                            true => {
                                " It was not used, so only a host that relies on reflection will notice."
                            }
                            false => "",
                        };
                        let message = format!(
                            "The {} `{}`{owner}{at}{} {}.{remark}",
                            item.what,
                            item.title,
                            item.address(),
                            ONLY_ON[side]
                        );
                        self.add(
                            Impact::Host,
                            codes.only_on[side],
                            places(side, item.index, None),
                            message,
                        );
                    }
                }
            }
        }
        pairs
    }

    fn compare_item(&mut self, [old, new]: [&Item<'a>; 2], codes: &Codes, owner: &str) {
        let title = if new.name.is_none() && old.name.is_some() {
            &old.title
        } else {
            &new.title
        };
        let shown = |a: Option<&Fact>, b: Option<&Fact>| {
            [(a, old), (b, new)]
                .map(|(fact, item)| fact.and_then(|it| it.index).or(Some(item.index)))
        };
        let parts = (0..old.address.len().max(new.address.len()))
            .map(|it| (old.address.get(it), new.address.get(it)));
        if let Some((a, b)) = parts
            .into_iter()
            .find(|(a, b)| a.map(|it| &it.text) != b.map(|it| &it.text))
        {
            let [from, to] = [old, new].map(|it| {
                if it.address.is_empty() {
                    "no number".to_owned()
                } else {
                    it.address()
                }
            });
            self.add(
                Impact::Host,
                codes.moved,
                shown(a, b),
                format!(
                    "The {} `{title}`{owner} moved from {from} to {to}.",
                    new.what
                ),
            );
        }
        for ((label, a), (_, b)) in old
            .properties
            .iter()
            .zip(&new.properties)
            .filter(|(a, b)| a.1.text != b.1.text)
        {
            let message = format!(
                "The {label} of `{title}`{owner} changed from {} to {}.",
                a.text, b.text
            );
            self.add(
                Impact::Host,
                codes.changed,
                shown(Some(a), Some(b)),
                message,
            );
        }
        if let (Some(a), Some(b)) = (old.ty, new.ty) {
            self.compare_types(title, [a, b], [Some(old.index), Some(new.index)]);
        }
    }

    /// For each item, the place of its partner. A name says more than an address, since it is addresses that change by mistake.
    fn match_items(&self, items: &[Vec<Item<'a>>; 2]) -> [Vec<Option<usize>>; 2] {
        let mut partners = items.each_ref().map(|it| vec![None; it.len()]);
        let address = |item: &Item<'_>| text_hash(item.address().bytes());
        let by_uses = |side: usize, item: &Item<'_>| {
            self.is_used_alike(side, item.index)
                .then(|| self.comparison.pairing.identity(side, item.index.0))
        };
        let identity =
            |side: usize, item: &Item<'_>| self.comparison.pairing.identity(side, item.index.0);
        type Key<'k> = &'k dyn Fn(usize, &Item<'_>) -> Option<u64>;
        let keys: [(bool, Key<'_>); 7] = [
            (true, &|side, item| {
                Some(mix(
                    mix(item.name.unwrap_or(0), address(item)),
                    identity(side, item),
                ))
            }),
            (false, &|_, item| Some(mix(item.name?, address(item)))),
            (true, &|side, item| {
                Some(mix(by_uses(side, item)?, address(item)))
            }),
            (true, &|_, item| item.name),
            (true, &by_uses),
            (true, &|side, item| {
                Some(mix(identity(side, item), address(item)))
            }),
            (false, &|_, item| Some(address(item))),
        ];
        for (must_be_unique, key) in keys {
            let keyed = SIDES.map(|side| {
                let lone = (0..)
                    .zip(&items[side])
                    .filter(|it| partners[side][it.0 as usize].is_none());
                lone.filter_map(|(place, item)| Some((mix(key(side, item)?, item.class), place)))
                    .collect()
            });
            for (old, new) in if must_be_unique {
                unique_matches(keyed)
            } else {
                matches_in_order(keyed)
            } {
                (partners[OLD][old as usize], partners[NEW][new as usize]) =
                    (Some(new as usize), Some(old as usize));
            }
        }
        partners
    }

    /// Whether most of the code that uses what is defined at `index` is unchanged.
    pub(super) fn is_used_alike(&self, side: usize, index: InstructionIndex) -> bool {
        const COUNTED_USES: usize = 64;
        let model = self.model(side);
        let id: Option<Id> = model.instruction(index).and_then(|it| it.result_id());
        let uses = id
            .into_iter()
            .flat_map(|it| model.uses(it))
            .take(COUNTED_USES)
            .filter(|it| !model.is_global(it.index()));
        let rows = uses.filter_map(|it| self.comparison.row_at(side, it.index()));
        rows.map(|it| if matches!(it, Row::Same(..)) { 1 } else { -1 })
            .sum::<i32>()
            > 0
    }
}
