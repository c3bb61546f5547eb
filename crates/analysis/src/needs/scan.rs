//! The pass over a module that collects its uses: those that the grammar lists here, and those of
//! `rules.tsv` in the files beside this one.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use spvlens_grammar::{Category, Entry, Kind, Opcode, Version};
use spvlens_module::{Id, Instruction, Value};

use super::Use;
use super::rules::{Level, RULES, Rule};
use super::stages::Stages;
use super::users::{Rank, Ranking};
use crate::limits::{MAX_ARRAY_DEPTH, MAX_SITES};
use crate::{Analysis, name_of};

/// The source of a use that no rule of the table gives.
const GRAMMAR: &str = "the SPIR-V grammar";

pub(super) struct Scan<'a> {
    pub(super) analysis: &'a Analysis,
    pub(super) is_kernel: bool,
    /// Whether pointers are addresses, and not only those into physical storage buffers.
    pub(super) is_physical: bool,
    /// Each declared capability and extension, with its first row.
    pub(super) capabilities: BTreeMap<u32, u32>,
    pub(super) extensions: BTreeMap<String, u32>,
    pub(super) sets: Vec<(Kind, u32)>,
    /// In the order in which they first came up.
    pub(super) needs: Vec<Need>,
    /// The index of each need in that list.
    of_rule: BTreeMap<&'static str, usize>,
    of_entry: BTreeMap<(Kind, u32), usize>,
    /// For each opcode that has come up: its index, and whether it has operands other than plain ids.
    of_opcode: Vec<Option<(usize, bool)>>,
    /// What each type contains, by its row.
    pub(super) contents: Vec<u8>,
    pub(super) has_small_types: bool,
    /// The storage buffers and images that are not `NonWritable`.
    pub(super) writable: BTreeSet<Id>,
    /// For each block that has come up, whether all of its members are `NonWritable`.
    pub(super) read_only_blocks: BTreeMap<Id, bool>,
    /// The rows of the access chains that lead to something `NonUniform`.
    pub(super) marked_chains: BTreeSet<u32>,
    pub(super) stages: Stages,
    /// The row that is being looked at.
    pub(super) row: u32,
    /// The first row of a function.
    functions_start: u32,
    /// The first limit that kept a use from being traced: a row, and the message.
    pub(super) limit: OnceCell<(u32, String)>,
}

/// The uses of one entry of the grammar, or of one rule.
pub(super) struct Need {
    pub(super) entry: Option<Entry>,
    pub(super) rule: Option<&'static Rule>,
    pub(super) level: Level,
    count: u32,
    pub(super) first_row: Option<u32>,
    last_row: Option<u32>,
    sites: Ranking,
}

impl Need {
    fn new(entry: Option<Entry>, rule: Option<&'static Rule>, level: Level) -> Self {
        Self {
            entry,
            rule,
            level,
            count: 0,
            first_row: None,
            last_row: None,
            sites: Ranking::default(),
        }
    }

    /// The capabilities of which any one will do.
    pub(super) fn capabilities(&self) -> Vec<Entry> {
        let listed = self
            .entry
            .filter(|entry| entry.kind() != Kind::Capability)
            .into_iter()
            .flat_map(Entry::listed_capabilities);
        listed
            .chain(
                self.rule
                    .into_iter()
                    .flat_map(|rule| rule.capabilities.iter().copied()),
            )
            .collect()
    }

    pub(super) fn describe(&self) -> Use {
        let reason = |entry: Entry| match entry.kind() {
            Kind::Op => format!("is `{}`", entry.name()),
            Kind::Capability => format!("declares `{}`", entry.name()),
            kind if kind.category() == Category::ExtendedSet => format!("calls `{}`", entry.name()),
            kind => format!("uses the `{}` `{}`", kind.name(), entry.name()),
        };
        Use {
            reason: self
                .entry
                .map(reason)
                .or(self.rule.map(|rule| rule.reason.clone()))
                .unwrap_or_default(),
            source: self.rule.map_or(GRAMMAR, |rule| &rule.source),
            count: self.count,
            first_row: self.first_row,
            rows: self.sites.rows(),
            rank: self.sites.best(),
            level: self.level,
        }
    }
}

impl<'a> Scan<'a> {
    pub(super) fn of(analysis: &'a Analysis) -> Self {
        let mut scan = Self {
            analysis,
            is_kernel: false,
            is_physical: false,
            capabilities: BTreeMap::new(),
            extensions: BTreeMap::new(),
            sets: Vec::new(),
            needs: Vec::new(),
            of_rule: BTreeMap::new(),
            of_entry: BTreeMap::new(),
            of_opcode: Vec::new(),
            contents: Vec::new(),
            has_small_types: false,
            writable: BTreeSet::new(),
            read_only_blocks: BTreeMap::new(),
            marked_chains: BTreeSet::new(),
            stages: Stages::of(analysis),
            row: 0,
            functions_start: analysis.preamble().count() as u32,
            limit: analysis
                .decoration_limit()
                .map_or_else(OnceCell::new, OnceCell::from),
        };
        analysis
            .preamble()
            .for_each(|(row, it)| scan.declaration(row as u32, it));
        scan.found("always");
        for (part, (_, rows)) in analysis.parts.iter().enumerate() {
            scan.stages.enter(part);
            for (row, instruction) in analysis.within(rows.clone()) {
                scan.row = row as u32;
                scan.grammar(instruction);
                scan.widths(instruction);
                scan.images(instruction);
                scan.descriptors(instruction);
                scan.pointers(instruction);
                scan.groups(instruction);
                scan.stages(instruction);
                scan.versions(instruction);
            }
        }
        scan.layouts();
        scan
    }

    fn declaration(&mut self, row: u32, instruction: Instruction<'_>) {
        let last = instruction.words().len() - 1;
        match instruction.opcode() {
            Opcode::Capability | Opcode::ConditionalCapabilityINTEL if last > 0 => {
                _ = self
                    .capabilities
                    .entry(instruction.words()[last])
                    .or_insert(row)
            }
            Opcode::Extension => {
                _ = self
                    .extensions
                    .entry(instruction.string_at(1).to_string())
                    .or_insert(row)
            }
            Opcode::ConditionalExtensionINTEL => {
                _ = self
                    .extensions
                    .entry(instruction.string_at(2).to_string())
                    .or_insert(row)
            }
            Opcode::ExtInstImport => {
                let set = Kind::extended_set(&instruction.string_at(2).to_string());
                let set = set.filter(|set| self.sets.iter().all(|it| it.0 != *set));
                self.sets.extend(set.map(|set| (set, row)));
            }
            Opcode::MemoryModel => {
                self.is_physical = matches!(
                    name_of(Kind::AddressingModel, instruction.word(1)),
                    "Physical32" | "Physical64"
                );
                self.is_kernel = match name_of(Kind::MemoryModel, instruction.word(2)) {
                    "Simple" => self.declares("Kernel"),
                    model => model == "OpenCL",
                };
            }
            _ => {}
        }
    }

    fn grammar(&mut self, instruction: Instruction<'_>) {
        let (Some(entry), opcode) = (
            instruction.opcode().entry(),
            usize::from(instruction.opcode().0),
        ) else {
            return;
        };
        if self.of_opcode.len() <= opcode {
            self.of_opcode.resize(opcode + 1, None);
        }
        let (index, has_more) = self.of_opcode[opcode].unwrap_or_else(|| {
            let is_plain = |it: &spvlens_grammar::Operand| {
                matches!(
                    it.kind,
                    Kind::IdRef | Kind::IdResult | Kind::IdResultType | Kind::LiteralInteger
                ) && !is_ray_flags(it.name)
            };
            (self.index_of(entry), !entry.operands().iter().all(is_plain))
        });
        self.of_opcode[opcode] = Some((index, has_more));
        // SPV_AMD_shader_ballot allows the group instructions that the grammar gives to `Groups`.
        let is_excused =
            entry.capabilities() == ["Groups"] && self.has_extension("SPV_AMD_shader_ballot");
        self.count(
            index,
            if is_excused {
                Level::Keep
            } else {
                Level::Error
            },
        );
        if !has_more {
            return;
        }
        instruction.for_each_operand(|operand| match (operand.value, operand.declared) {
            (Value::Named(entry) | Value::Opcode(entry), _) => self.uses(entry, Level::Error),
            (Value::Mask(kind, mask), _) => kind
                .bits(mask)
                .flatten()
                .for_each(|bit| self.uses(bit, Level::Error)),
            (Value::Id(id), Some(declared)) if is_ray_flags(declared.name) => {
                match self.analysis.integer(id) {
                    Some(flags) => {
                        let is_special = |bit: &Entry| !bit.capabilities().contains(&"RayQueryKHR");
                        Kind::RayFlags
                            .bits(flags)
                            .flatten()
                            .filter(is_special)
                            .for_each(|bit| self.uses(bit, Level::Warning));
                    }
                    None => self.found("ray flags"),
                }
            }
            (Value::Id(id), Some(declared)) if declared.kind == Kind::IdScope => {
                self.scope(instruction, declared.name, id)
            }
            (Value::Id(id), Some(declared)) if declared.kind == Kind::IdMemorySemantics => {
                match self.analysis.integer(id) {
                    Some(mask) => Kind::MemorySemantics
                        .bits(mask)
                        .flatten()
                        .for_each(|bit| self.uses(bit, Level::Error)),
                    None => Kind::MemorySemantics
                        .entries()
                        .for_each(|bit| self.uses(bit, Level::Doubt)),
                }
            }
            _ => {}
        });
    }

    /// Notes that the current row uses an entry of the grammar.
    pub(super) fn uses(&mut self, entry: Entry, level: Level) {
        let most = match entry.name() {
            // glslang gives every barrier this bit, and spirv-val lets it.
            "AtomicCounterMemory" => Level::Keep,
            // These two count where they are accessed, since `gl_PerVertex` always has them.
            "ClipDistance" | "CullDistance" if entry.kind() == Kind::BuiltIn => Level::Doubt,
            "Reduce" | "InclusiveScan" | "ExclusiveScan"
                if self.has_extension("SPV_AMD_shader_ballot") =>
            {
                Level::Keep
            }
            _ => Level::Error,
        };
        let index = self.index_of(entry);
        self.count(index, level.min(most));
    }

    fn index_of(&mut self, entry: Entry) -> usize {
        *self
            .of_entry
            .entry((entry.kind(), entry.value()))
            .or_insert_with(|| {
                self.needs.push(Need::new(Some(entry), None, Level::Doubt));
                self.needs.len() - 1
            })
    }

    /// Notes that the rule with this key, if there is one, applies to the current row.
    pub(super) fn found(&mut self, key: &str) {
        self.found_at_most(key, Level::Error);
    }

    pub(super) fn found_at_most(&mut self, key: &str, level: Level) {
        let Some((key, rule)) = RULES.get_key_value(key) else {
            return;
        };
        let index = *self.of_rule.entry(key).or_insert_with(|| {
            self.needs.push(Need::new(None, Some(rule), Level::Doubt));
            self.needs.len() - 1
        });
        self.count(index, level.min(rule.level));
    }

    /// Rules out "unused" for all that the rules whose keys start so would ask for.
    pub(super) fn doubt(&mut self, start: &str) {
        let keys = RULES
            .iter()
            .filter(|(key, rule)| key.starts_with(start) && !rule.capabilities.is_empty());
        keys.for_each(|(key, _)| self.found_at_most(key, Level::Doubt));
    }

    /// Only the uses of the highest level are kept: they are why it is needed.
    #[inline]
    fn count(&mut self, index: usize, level: Level) {
        let need = &mut self.needs[index];
        if level > need.level {
            *need = Need::new(need.entry, need.rule, level);
        }
        if level != need.level || need.last_row.replace(self.row) == Some(self.row) {
            return;
        }
        need.count += 1;
        need.first_row.get_or_insert(self.row);
        if !need.sites.is_final(MAX_SITES) {
            self.add_site(index);
        }
    }

    fn add_site(&mut self, index: usize) {
        let need = &mut self.needs[index];
        // All instructions of one opcode are alike, and most uses are of an opcode.
        if need.count as usize > MAX_SITES && need.entry.is_some_and(|it| it.kind() == Kind::Op) {
            return;
        }
        let instruction = self.analysis.module.instruction(self.row as usize);
        let rank = instruction.map_or(Rank::GlobalDeclaration, |it| {
            Rank::of(it, self.row >= self.functions_start)
        });
        need.sites.add(rank, self.row, MAX_SITES);
    }

    /// Notes that the current row has more than `limit` of something, so that a use may be missed.
    pub(super) fn exceed(&self, limit: usize, what: &str) {
        self.exceed_at(self.row, limit, what);
    }

    pub(super) fn exceed_at(&self, row: u32, limit: usize, what: &str) {
        self.limit.get_or_init(|| (row, format!("there are more than the limit of {limit} {what}, so some requirements may be left out")));
    }

    pub(super) fn declares(&self, capability: &str) -> bool {
        Kind::Capability
            .by_name(capability)
            .is_some_and(|it| self.capabilities.contains_key(&it.value()))
    }

    pub(super) fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains_key(name)
    }

    pub(super) fn version(&self) -> Version {
        self.analysis.module.header().version
    }

    /// The instruction that defines the id in `word`.
    pub(super) fn definition(&self, word: Option<u32>) -> Option<Instruction<'a>> {
        self.analysis.module.definition(Id(word?))
    }

    /// The type of the value whose id is in `word`.
    pub(super) fn type_of(&self, word: Option<u32>) -> Option<Instruction<'a>> {
        self.analysis
            .module
            .definition(self.definition(word)?.result_type()?)
    }

    /// The storage class of a pointer type, and what it points to unless it is untyped.
    pub(super) fn pointer(
        &self,
        type_: Option<Instruction<'_>>,
    ) -> (&'static str, Option<Instruction<'a>>) {
        let type_ = type_.filter(|it| {
            matches!(
                it.opcode(),
                Opcode::TypePointer | Opcode::TypeUntypedPointerKHR
            )
        });
        type_.map_or(("", None), |it| {
            (
                name_of(Kind::StorageClass, it.word(2)),
                self.definition(it.word(3)),
            )
        })
    }

    /// The element of an array of any depth, and that depth.
    pub(super) fn element(&self, mut type_: Instruction<'a>) -> (Instruction<'a>, usize) {
        for depth in 0..=MAX_ARRAY_DEPTH {
            match self
                .definition(type_.word(2))
                .filter(|_| matches!(type_.opcode(), Opcode::TypeArray | Opcode::TypeRuntimeArray))
            {
                Some(element) => type_ = element,
                None => return (type_, depth),
            }
        }
        self.exceed(MAX_ARRAY_DEPTH, "arrays within arrays");
        (type_, MAX_ARRAY_DEPTH)
    }

    /// A scalar type itself, or that of a vector's components.
    pub(super) fn scalar(&self, type_: Option<Instruction<'a>>) -> Option<Instruction<'a>> {
        match type_?.opcode() {
            Opcode::TypeVector | Opcode::TypeVectorIdEXT => self.definition(type_?.word(2)),
            _ => type_,
        }
    }

    /// Whether the id in `word` is a constant, specialized or not.
    pub(super) fn is_constant(&self, word: Option<u32>) -> bool {
        self.definition(word)
            .is_some_and(|it| class_of(it) == "Constant-Creation")
    }
}

pub(super) fn class_of(instruction: Instruction<'_>) -> &'static str {
    instruction
        .opcode()
        .entry()
        .and_then(|entry| Some(entry.class()?.name()))
        .unwrap_or_default()
}

fn is_ray_flags(operand: &str) -> bool {
    matches!(operand, "Ray Flags" | "RayFlags")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::Scan;
    use crate::Analysis;
    use crate::needs::rules::{lines, rows_of};

    /// A key that the code misspells would otherwise just never apply.
    #[test]
    fn every_line_of_the_table_applies_to_some_fixture() {
        let mut keys = BTreeSet::new();
        for folder in ["needs", "reports"] {
            for file in std::fs::read_dir(format!(
                "{}/../../tests/fixtures/{folder}",
                env!("CARGO_MANIFEST_DIR")
            ))
            .unwrap()
            {
                let module =
                    spvlens_container::load(&std::fs::read(file.unwrap().path()).unwrap()).module;
                keys.extend(
                    module
                        .into_iter()
                        .flat_map(|it| Scan::of(&Analysis::new(it)).of_rule.into_keys()),
                );
            }
        }
        let applies = |line: &&str| {
            rows_of(line)
                .iter()
                .any(|row| keys.contains(row.split('\t').next().unwrap()))
        };
        assert_eq!(
            Vec::from_iter(lines().filter(|line| !applies(line))),
            [""; 0]
        );
    }
}
