//! Changes an input by whole instructions or words. Most changes of single bytes stop at the first
//! parser, and these get through to what is behind it. The seeded tests and the fuzz targets share this.

use fastrand::Rng;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

/// Numbers at which widths, counts and sizes tend to overflow.
const EDGES: [u32; 10] = [0, 1, 3, 8, 64, 65, 0xffff, 1 << 30, 1 << 31, u32::MAX];

pub(crate) fn mutate(input: &[u8], random: &mut Rng) -> Vec<u8> {
    let words = Vec::from_iter(input.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)));
    match words.split_at_checked(HEADER_WORDS) {
        Some((header @ [MAGIC, ..], body @ [_, ..])) => {
            let words = [header, &instructions(body, random)].concat();
            words.into_iter().flat_map(u32::to_le_bytes).collect()
        }
        _ => text(input, random),
    }
}

fn instructions(mut rest: &[u32], random: &mut Rng) -> Vec<u32> {
    let mut all = Vec::new();
    while let [first, ..] = rest {
        all.push(
            rest.split_off(..(*first as usize >> 16).clamp(1, rest.len()))
                .unwrap()
                .to_vec(),
        );
    }
    let [at, from] = [(); 2].map(|()| random.usize(..all.len()));
    let (other, own) = (all[from].clone(), &mut all[at]);
    let operand = random.usize(..own.len());
    match random.u8(..10) {
        0 => all.insert(at, other),
        1 => drop(all.remove(at)),
        2 => all.swap(at, from),
        3 => own.truncate(operand + 1),
        4 => own.push(other[random.usize(..other.len())]),
        // Related opcodes and enumerants have neighbouring numbers.
        5 => own[operand] = own[operand].wrapping_add_signed(random.i32(-8..=8)),
        6 => own[operand] = EDGES[random.usize(..EDGES.len())],
        7 => own[operand] = own[random.usize(..own.len())],
        _ => own[operand] = other[operand.min(other.len() - 1)],
    }
    for words in &mut all {
        words[0] = (words.len() as u32) << 16 | words[0] & 0xffff;
    }
    all.concat()
}

fn text(input: &[u8], random: &mut Rng) -> Vec<u8> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"%_".contains(byte);
    let mut pieces = match random.u8(..4) {
        0 => Vec::from_iter(input.split_inclusive(|&it| it == b'\n')),
        _ => Vec::from_iter(input.chunk_by(|a, b| is_word(a) && is_word(b))),
    };
    let filled =
        Vec::from_iter((0..pieces.len()).filter(|&it| !pieces[it].trim_ascii().is_empty()));
    let Some(&at) = random.choice(&filled) else {
        return input.to_vec();
    };
    // An id in the place of an id, or an opcode in that of an opcode, still parses.
    let alike = Vec::from_iter(filled.iter().filter(|&&it| pieces[it][0] == pieces[at][0]));
    let [alike, any] = [
        *alike[random.usize(..alike.len())],
        filled[random.usize(..filled.len())],
    ]
    .map(|it| pieces[it]);
    let edge = EDGES[random.usize(..EDGES.len())].to_string();
    match random.u8(..8) {
        0 => pieces.insert(at, any),
        1 => pieces[at] = b"",
        2 => pieces[at] = any,
        3..6 if pieces[at][0].is_ascii_digit() => pieces[at] = edge.as_bytes(),
        _ => pieces[at] = alike,
    }
    pieces.concat()
}
