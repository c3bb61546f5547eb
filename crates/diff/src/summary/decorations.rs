//! Decorations that change results without a word from the host or the driver.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_grammar::Opcode;
use spvlens_grammar::enumerants::Decoration;
use spvlens_model::{Decorated, Target};
use spvlens_module::{Id, InstructionIndex};

use super::members::match_members;
use super::{Impact, Places, Summarizer, places};
use crate::Row;
use crate::pairing::{NEW, OLD, SIDES};

/// Each with its code, and with what it does as the end of a sentence.
#[rustfmt::skip]
const QUIET: [(Decoration, &str, &str); 21] = [
    (Decoration::RelaxedPrecision, "precision", "lets a device compute with 16 bits"),
    (Decoration::NoContraction, "contraction", "keeps operations from being fused or reordered"),
    (Decoration::NonUniform, "non-uniform", "is needed where invocations use different descriptors"),
    (Decoration::Invariant, "invariance", "makes two shaders compute an output identically"),
    (Decoration::Coherent, "coherence", "lets invocations see each other's writes"),
    (Decoration::Volatile, "coherence", "keeps accesses from being optimized away"),
    (Decoration::Restrict, "aliasing", "promises that the memory is not aliased"),
    (Decoration::RestrictPointer, "aliasing", "promises that the memory is not aliased"),
    (Decoration::Aliased, "aliasing", "allows the memory to be aliased"),
    (Decoration::AliasedPointer, "aliasing", "allows the memory to be aliased"),
    (Decoration::FPRoundingMode, "float-mode", "decides how a conversion rounds"),
    (Decoration::FPFastMathMode, "float-mode", "says what a compiler may assume of floats"),
    (Decoration::FPMaxErrorDecorationINTEL, "float-mode", "bounds the error of a result"),
    (Decoration::SaturatedConversion, "overflow", "clamps a conversion"),
    (Decoration::NoSignedWrap, "overflow", "makes overflow undefined"),
    (Decoration::NoUnsignedWrap, "overflow", "makes overflow undefined"),
    (Decoration::Flat, "interpolation", "turns interpolation off"),
    (Decoration::NoPerspective, "interpolation", "interpolates in screen space"),
    (Decoration::Centroid, "interpolation", "interpolates within the covered part of a pixel"),
    (Decoration::Sample, "interpolation", "interpolates for each sample"),
    (Decoration::BuiltIn, "built-in", "says what a variable holds"),
];

/// If more things lose or gain one decoration, they share a line.
const MAX_NAMED: usize = 3;

/// What became of one decoration.
#[derive(Default)]
struct Fates<'a> {
    /// For each side, where it stands on something that the other side has without it.
    dropped: [Vec<(InstructionIndex, [Target; 2])>; 2],
    /// Where its parameters differ.
    changed: Vec<([Decorated<'a>; 2], Target)>,
    /// For each side, where it stands on something that the other side lacks.
    unmatched: [Vec<InstructionIndex>; 2],
}

/// For each side, the partners of the members of the structs that have been asked about.
type MemberPartners = [BTreeMap<Id, BTreeMap<u32, u32>>; 2];

impl<'a> Summarizer<'a> {
    pub(super) fn compare_decorations(&mut self) {
        let mut members = MemberPartners::default();
        for (decoration, code, effect) in QUIET {
            let fates = self.fates(decoration, &mut members);
            let name = decoration.name();
            for &([old, new], target) in &fates.changed {
                // Two built-ins are two things, unless the same code uses them.
                let definition = self
                    .model(NEW)
                    .definition(target.id)
                    .filter(|_| decoration == Decoration::BuiltIn && target.member.is_none());
                if definition.is_some_and(|it| {
                    !matches!(self.comparison.row_at(NEW, it.index()), Some(Row::Same(..)))
                        || !self.is_used_alike(NEW, it.index())
                }) {
                    continue;
                }
                let [before, after] =
                    SIDES.map(|side| self.decoration_in_words(side, [old, new][side]));
                let message = format!(
                    "`{}` has `{after}` in place of `{before}`.",
                    self.target_in_words(NEW, target)
                );
                self.add(
                    Impact::Results,
                    code,
                    [Some(old.index), Some(new.index)],
                    message,
                );
            }
            // Compilers differ in which built-ins they declare without using them.
            if decoration == Decoration::BuiltIn {
                continue;
            }
            for (side, verb) in [(OLD, "lost"), (NEW, "gained")] {
                let dropped = &fates.dropped[side];
                let others = if dropped.len() > MAX_NAMED {
                    format!(" and {} more", dropped.len() - 1)
                } else {
                    String::new()
                };
                for &(index, targets) in
                    dropped
                        .iter()
                        .take(if others.is_empty() { MAX_NAMED } else { 1 })
                {
                    // A listing in one column calls ids by their new numbers.
                    let named = [NEW, OLD]
                        .into_iter()
                        .find(|&it| self.model(it).given_name(targets[it].id).is_some())
                        .unwrap_or(NEW);
                    let message = format!(
                        "`{}`{others} {verb} `{name}`, which {effect}.",
                        self.target_in_words(named, targets[named])
                    );
                    let other = self
                        .model(1 - side)
                        .definition(targets[1 - side].id)
                        .map(|it| it.index());
                    self.add(Impact::Results, code, places(side, index, other), message);
                }
            }
            let [gone, new] = fates.unmatched.each_ref().map(Vec::len);
            if gone != new {
                let at: Places = fates.unmatched.each_ref().map(|it| it.first().copied());
                let values =
                    |count: usize| format!("{count} value{}", if count == 1 { "" } else { "s" });
                let message = match (gone, new) {
                    (_, 0) => format!(
                        "Removed code had `{name}` on {}. This decoration {effect}.",
                        values(gone)
                    ),
                    (0, _) => format!(
                        "New code has `{name}` on {}. This decoration {effect}.",
                        values(new)
                    ),
                    _ => format!(
                        "Removed code had `{name}` on {}, and new code has it on {new}. This decoration {effect}.",
                        values(gone)
                    ),
                };
                self.add(Impact::Results, code, at, message);
            }
        }
    }

    fn fates(&self, decoration: Decoration, members: &mut MemberPartners) -> Fates<'a> {
        let mut fates = Fates::default();
        for side in SIDES {
            let other_model = self.model(1 - side);
            for (target, decorated) in self.targets(side, decoration) {
                let Some(partner) = self.partner_target(side, target, members) else {
                    fates.unmatched[side].push(decorated.index);
                    continue;
                };
                match other_model.decorated(partner, decoration) {
                    None => {
                        let mut targets = [partner; 2];
                        targets[side] = target;
                        fates.dropped[side].push((decorated.index, targets));
                    }
                    Some(new)
                        if side == OLD
                            && self.last_word(OLD, decorated) != self.last_word(NEW, new) =>
                    {
                        fates.changed.push(([decorated, new], partner))
                    }
                    Some(_) => {}
                }
            }
        }
        fates
    }

    /// What has `decoration`, itself or through a group.
    fn targets(&self, side: usize, decoration: Decoration) -> Vec<(Target, Decorated<'a>)> {
        let model = self.model(side);
        let (mut targets, mut has_group) = (BTreeSet::new(), false);
        for it in model.decorations_of_kind(decoration) {
            match model
                .definition(it.target.id)
                .is_some_and(|it| it.opcode() == Opcode::DecorationGroup)
            {
                true => has_group = true,
                false => _ = targets.insert((it.target.id, it.target.member)),
            }
        }
        for instruction in model.preamble().take_while(|_| has_group) {
            targets.extend(
                instruction
                    .as_group_decorate()
                    .into_iter()
                    .flat_map(|it| it.targets.iter())
                    .map(|id| (id, None)),
            );
            targets.extend(
                instruction
                    .as_group_member_decorate()
                    .into_iter()
                    .flat_map(|it| it.targets.iter())
                    .map(|(id, member)| (id, Some(member))),
            );
        }
        let targets = targets
            .into_iter()
            .map(|(id, member)| Target { id, member });
        let mut targets =
            Vec::from_iter(targets.filter_map(|it| Some((it, model.decorated(it, decoration)?))));
        targets.sort_by_key(|it| it.1.index);
        targets
    }

    /// The same thing in the other module. A value that another opcode computes is another thing.
    fn partner_target(
        &self,
        side: usize,
        target: Target,
        members: &mut MemberPartners,
    ) -> Option<Target> {
        let definition = self.model(side).definition(target.id)?;
        let partner = self
            .model(1 - side)
            .instruction(self.comparison.partner_of(side, definition.index())?)?;
        let id = partner
            .result_id()
            .filter(|_| partner.opcode() == definition.opcode())?;
        let Some(member) = target.member else {
            return Some(id.into());
        };
        let partners = members[side].entry(target.id).or_insert_with(|| {
            let mut structs = [self.model(1 - side).type_named(id); 2];
            structs[side] = self.model(side).type_named(target.id);
            match_members(structs)
                .into_iter()
                .filter_map(|it| it[side].zip(it[1 - side]))
                .collect()
        });
        Some((id, *partners.get(&member)?).into())
    }

    /// Its parameter, or else the decoration itself. None of these has more than one.
    fn last_word(&self, side: usize, decorated: Decorated<'_>) -> Option<u32> {
        self.model(side)
            .instruction(decorated.index)?
            .words()
            .last()
            .copied()
    }

    /// `FPRoundingMode RTE`
    fn decoration_in_words(&self, side: usize, decorated: Decorated<'_>) -> String {
        let words = self
            .model(side)
            .instruction(decorated.index)
            .map(|it| self.reflections[side].mode(it))
            .unwrap_or_default();
        words
            .trim_start_matches(|it: char| it.is_ascii_digit() || it == ' ')
            .to_owned()
    }

    /// `Light.color`, or for a value without a name `%35 = OpFMul`.
    fn target_in_words(&self, side: usize, target: Target) -> String {
        let (model, reflection) = (self.model(side), &self.reflections[side]);
        let name = reflection.name(target.id);
        let opcode = model
            .definition(target.id)
            .and_then(|it| it.opcode().entry())
            .filter(|_| model.given_name(target.id).is_none());
        match (target.member, opcode) {
            (Some(member), _) => format!("{name}.{}", reflection.member_name(target.id, member)),
            (None, Some(opcode)) => format!("{name} = {}", opcode.name()),
            (None, None) => name,
        }
    }
}
