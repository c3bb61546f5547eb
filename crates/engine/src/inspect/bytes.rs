//! A module in hex, and where its size goes.

use std::collections::BTreeMap;

use spvlens_model::Model;
use spvlens_module::{Instruction, Module, Section};
use spvlens_protocol::inspect::{
    Chart, DUMP_LINE_BYTES, DumpWords, Dumped, DumpedWord, Measured, Share,
};
use spvlens_protocol::{Style, Token};

use super::line::label;
use super::names::title;
use crate::limits::{MAX_DUMPED_LINES, MAX_SHARES};
use crate::token;

/// Specification 2.3.
const HEADER: [&str; 5] = ["Magic number", "Version", "Generator", "Id bound", "Schema"];
const GENERATOR_WORD: usize = 2;

pub(crate) fn dump(module: &Module, request: &DumpWords) -> Dumped {
    let is_big = module.header().big_endian;
    let per_line = DUMP_LINE_BYTES as usize / 4;
    let first = (request.start as usize).saturating_mul(per_line);
    // The instruction of the word before, with the word at which each of its operands starts.
    let mut operands = (usize::MAX, Vec::new());
    let word = |index: usize| {
        let mut bytes = match module.words().get(index) {
            Some(word) => if is_big {
                word.to_be_bytes()
            } else {
                word.to_le_bytes()
            }
            .to_vec(),
            None => module
                .unread()
                .chunks(4)
                .nth(index - module.words().len())?
                .to_vec(),
        };
        let shown = |&byte: &u8| {
            if matches!(byte, b' '..=b'~') {
                byte.into()
            } else {
                '.'
            }
        };
        let mut word = DumpedWord {
            text: bytes.iter().map(shown).collect::<String>(),
            hex: String::new(),
            row: None,
            is_first: false,
            about: String::new(),
        };
        if request.as_words && !is_big && bytes.len() == 4 {
            bytes.reverse();
        }
        word.hex = Vec::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")))
            .join(if request.as_words { "" } else { " " });
        let row = module
            .index_at(index * 4)
            .filter(|_| index < module.words().len());
        let Some((row, instruction)) = row.and_then(|row| Some((row, module.instruction(row)?)))
        else {
            word.about = HEADER.get(index).unwrap_or(&"Not read").to_string();
            if index == GENERATOR_WORD {
                let header = module.header();
                let generator = spvlens_grammar::generator(header.generator);
                word.about += &format!(": {}", generator.in_full(header.generator_version));
            }
            return Some(word);
        };
        if operands.0 != row {
            operands = (row, vec![(0, "word count and opcode")]);
            instruction.for_each_operand(|it| {
                operands
                    .1
                    .push((it.word, it.declared.map_or("unknown", token::operand_name)))
            });
        }
        let within = index - instruction.offset() / 4;
        let operand = operands.1[operands.1.partition_point(|it| it.0 <= within) - 1].1;
        (word.row, word.is_first) = (Some(row as u32), within == 0);
        word.about = format!("{}: {operand}", opcode_name(instruction).text);
        Some(word)
    };
    let indexes =
        first..first.saturating_add(request.count.min(MAX_DUMPED_LINES) as usize * per_line);
    Dumped {
        words: indexes.map_while(word).collect(),
    }
}

fn opcode_name(instruction: Instruction<'_>) -> Token {
    let opcode = instruction.opcode();
    opcode.entry().map_or_else(
        || token::styled(&format!("opcode {}", opcode.0), Style::Unknown),
        token::item,
    )
}

/// Bytes, instructions, and the row of the first.
#[derive(Clone, Copy, Default)]
struct Tally {
    bytes: usize,
    count: usize,
    row: Option<usize>,
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.bytes += other.bytes;
        self.count += other.count;
        self.row = self.row.or(other.row);
    }

    fn named(self, name: Token) -> Share {
        Share {
            name,
            bytes: self.bytes as u32,
            count: self.count as u32,
            row: self.row.map(|row| row as u32),
        }
    }
}

pub(crate) fn measure(model: &Model) -> Measured {
    let module = model.module();
    let offset = |row| {
        module
            .instruction(row)
            .map_or(module.words().len() * 4, Instruction::offset)
    };
    let loose = |bytes, name| {
        Tally {
            bytes,
            ..Tally::default()
        }
        .named(token::plain(name))
    };
    let (mut sections, mut functions) = (BTreeMap::<Section, Tally>::new(), Vec::new());
    for (section, rows) in model.sections() {
        let tally = Tally {
            bytes: offset(rows.end) - offset(rows.start),
            count: rows.len(),
            row: Some(rows.start),
        };
        sections.entry(*section).or_default().add(tally);
        functions.extend((*section == Section::Function).then_some(tally));
    }
    let mut by_section = vec![loose(HEADER.len() * 4, "Header")];
    by_section.extend(
        sections
            .iter()
            .map(|(section, tally)| tally.named(token::plain(section.title()))),
    );
    by_section.extend(
        Some(module.unread().len())
            .filter(|&bytes| bytes > 0)
            .map(|bytes| loose(bytes, "Not read")),
    );

    // Debug information is all OpExtInst, so each extended set is counted apart.
    let (mut opcodes, mut sets) = (
        vec![Tally::default(); 1 << 16],
        BTreeMap::<&str, Tally>::new(),
    );
    for (row, instruction) in module.instructions().enumerate() {
        let tally = match instruction.extended() {
            Some(entry) => sets.entry(entry.kind().name()).or_default(),
            None => &mut opcodes[usize::from(instruction.opcode().0)],
        };
        tally.add(Tally {
            bytes: instruction.words().len() * 4,
            count: 1,
            row: Some(row),
        });
    }
    opcodes.retain(|tally| tally.count > 0);
    opcodes.extend(sets.into_values());
    let opcode = |row| {
        let instruction = module.instruction(row)?;
        let mut name = opcode_name(instruction);
        if instruction.extended().is_some() {
            let call = instruction
                .as_ext_inst()
                .or(instruction.as_ext_inst_with_forward_refs_khr())?;
            let import = module.definition(call.set)?.as_ext_inst_import()?;
            name = token::styled(&label(import.name.to_string().as_bytes()), Style::Function);
        }
        Some(name)
    };
    let function = |row| {
        Some(token::styled(
            &label(title(model, row).as_bytes()),
            Style::Function,
        ))
    };

    let charts = [
        ("By section", by_section),
        ("By opcode", largest(opcodes, &opcode)),
        ("By function", largest(functions, &function)),
    ];
    let charts = charts.into_iter().filter(|(_, shares)| !shares.is_empty());
    Measured {
        charts: charts
            .map(|(title, shares)| Chart {
                title: title.to_owned(),
                shares,
            })
            .collect(),
    }
}

/// The largest, each named after its first row, and then the sum of the others.
fn largest(mut tallies: Vec<Tally>, name: &dyn Fn(usize) -> Option<Token>) -> Vec<Share> {
    tallies.sort_unstable_by_key(|tally| (usize::MAX - tally.bytes, tally.row));
    let (listed, others) = tallies.split_at(if tallies.len() > MAX_SHARES {
        MAX_SHARES - 1
    } else {
        tallies.len()
    });
    let mut shares = Vec::from_iter(
        listed
            .iter()
            .map(|tally| tally.named(tally.row.and_then(name).unwrap_or_default())),
    );
    if !others.is_empty() {
        let mut sum = Tally::default();
        others
            .iter()
            .for_each(|&tally| sum.add(Tally { row: None, ..tally }));
        shares.push(sum.named(token::plain(&format!("{} others", others.len()))));
    }
    shares
}
