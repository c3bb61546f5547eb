//! How many instructions each module has, by kind and by function.

use spvlens_grammar::{InstructionClass, Opcode, OperandName};
use spvlens_model::Model;
use spvlens_module::{Instruction, InstructionIndex};
use spvlens_reflect::{Detail, Reflection};

use crate::graph::Node;
use crate::pairing::{NEW, OLD, SIDES};
use crate::{Comparison, HashMap, Row};

/// Of the functions that changed, so many are listed.
pub const MAX_LISTED_FUNCTIONS: usize = 200;

/// The instructions that are not ignored.
#[derive(Clone, Debug, Default)]
pub struct Size {
    /// All of them.
    pub instructions: [usize; 2],
    /// Of each kind that either module has.
    pub kinds: Vec<Count>,
    /// Of the first functions that changed, the greatest change first.
    pub functions: Vec<Count>,
    /// How many more changed.
    pub omitted_functions: usize,
}

/// How many instructions of one kind or one function each module has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    /// The kind or the function.
    pub name: String,
    /// How many.
    pub counts: [usize; 2],
    /// Where the function starts.
    pub places: [Option<InstructionIndex>; 2],
}

#[derive(Clone, Copy)]
enum Kind {
    TextureRead,
    ImageWrite,
    Branch,
    Loop,
    Barrier,
    Atomic,
    Call,
    LoadOrStore,
    Arithmetic,
    Conversion,
    Composite,
    OtherCode,
    Declaration,
    Decoration,
    Debug,
}

/// In the order of [`Kind`].
const KINDS: [&str; 15] = [
    "Texture reads",
    "Image writes",
    "Branches",
    "Loops",
    "Barriers",
    "Atomics",
    "Calls",
    "Loads and stores",
    "Arithmetic",
    "Conversions",
    "Composites",
    "Other code",
    "Declarations",
    "Decorations",
    "Debug information",
];

impl Comparison {
    /// Counts the instructions.
    pub fn size(&self, models: [&Model; 2]) -> Size {
        let mut kinds = KINDS.map(|name| Count {
            name: name.to_owned(),
            counts: [0; 2],
            places: [None; 2],
        });
        let mut known = HashMap::default();
        for side in SIDES {
            for instruction in models[side]
                .module()
                .instructions()
                .filter(|it| !self.is_ignored(side, it.index()))
            {
                let is_annotation =
                    || instruction.opcode().class() == Some(InstructionClass::Annotation);
                let kind = match models[side].is_global(instruction.index()) {
                    _ if self.modules[side].is_debug[usize::from(instruction.index())] => {
                        Kind::Debug
                    }
                    true if is_annotation() => Kind::Decoration,
                    true => Kind::Declaration,
                    false => *known
                        .entry(instruction.opcode().0)
                        .or_insert_with(|| kind_of_code(instruction)),
                };
                kinds[kind as usize].counts[side] += 1;
            }
        }
        let (functions, omitted_functions) = self.changed_functions(models);
        Size {
            instructions: SIDES.map(|side| kinds.iter().map(|it| it.counts[side]).sum()),
            kinds: kinds.into_iter().filter(|it| it.counts != [0; 2]).collect(),
            functions,
            omitted_functions,
        }
    }

    fn changed_functions(&self, models: [&Model; 2]) -> (Vec<Count>, usize) {
        // How many instructions a function has, and how many of those are marked.
        let tally = |side: usize, head: InstructionIndex| {
            let functions = &self.modules[side].functions;
            let nodes = functions
                .binary_search_by_key(&head.0, |it| it.0)
                .map_or(0..0, |it| functions[it].1.clone());
            let rows = nodes.filter_map(|it: Node| self.row_at(side, InstructionIndex(it)));
            rows.fold((0, 0), |(all, marked), row| {
                (all + 1, marked + usize::from(row.is_marked()))
            })
        };
        let rows = |side: usize| {
            self.modules[side]
                .functions
                .iter()
                .filter_map(move |it| self.row_at(side, InstructionIndex(it.0)))
        };
        let pairs = rows(NEW)
            .chain(rows(OLD).filter(|it| matches!(it, Row::Removed(_))))
            .map(Row::instructions);
        let tallied = pairs.map(|places| {
            (
                places,
                SIDES.map(|side| places[side].map_or((0_usize, 0), |it| tally(side, it))),
            )
        });
        let mut changed = Vec::from_iter(tallied.filter(|(_, [old, new])| old.1 + new.1 > 0));
        changed.sort_by_key(|(_, [old, new])| {
            std::cmp::Reverse((old.0.abs_diff(new.0), old.1 + new.1))
        });

        let omitted = changed.len().saturating_sub(MAX_LISTED_FUNCTIONS);
        changed.truncate(MAX_LISTED_FUNCTIONS);
        if changed.is_empty() {
            return Default::default();
        }
        let reflections = models.map(|it| Reflection::new(it.with_defaults(), Detail::Brief));
        let count = |(places, tallies): ([Option<InstructionIndex>; 2], [(usize, usize); 2])| {
            let ids = [NEW, OLD].into_iter().filter_map(|side| {
                Some((side, models[side].instruction(places[side]?)?.result_id()?))
            });
            let named = ids.min_by_key(|&(side, id)| models[side].given_name(id).is_none());
            let name = named.map(|(side, id)| reflections[side].name(id));
            Count {
                name: name.unwrap_or_default(),
                counts: tallies.map(|it| it.0),
                places,
            }
        };
        (changed.into_iter().map(count).collect(), omitted)
    }
}

fn kind_of_code(instruction: Instruction<'_>) -> Kind {
    use InstructionClass as C;
    let opcode = instruction.opcode();
    match (opcode, opcode.class()) {
        (Opcode::ImageWrite, _) => Kind::ImageWrite,
        (Opcode::FragmentFetchAMD | Opcode::FragmentMaskFetchAMD, _) => Kind::TextureRead,
        (_, Some(C::Image))
            if instruction.operand(OperandName::Coordinate).is_some()
                && opcode != Opcode::ImageQueryLod =>
        {
            Kind::TextureRead
        }
        (Opcode::BranchConditional | Opcode::Switch, _) => Kind::Branch,
        (Opcode::LoopMerge, _) => Kind::Loop,
        (_, Some(C::Barrier)) => Kind::Barrier,
        (_, Some(C::Atomic)) => Kind::Atomic,
        (Opcode::FunctionCall, _) => Kind::Call,
        (Opcode::Load | Opcode::Store | Opcode::CopyMemory | Opcode::CopyMemorySized, _) => {
            Kind::LoadOrStore
        }
        (Opcode::ExtInst, _)
        | (_, Some(C::Arithmetic | C::Bit | C::RelationalAndLogical | C::Derivative)) => {
            Kind::Arithmetic
        }
        (_, Some(C::Conversion)) => Kind::Conversion,
        (_, Some(C::Composite)) => Kind::Composite,
        _ => Kind::OtherCode,
    }
}
