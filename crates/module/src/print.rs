//! The one printer: an instruction as a run of tokens, for the terminal and the page alike.

use spvlens_grammar::{Entry, Kind, LiteralString};

use crate::id::Id;
use crate::literal::Number;
use crate::module::{Instruction, Module};
use crate::names::Names;
use crate::operands::Value;

/// The two digits of each number below 100.
const PAIRS: [[u8; 2]; 100] = {
    let (mut pairs, mut number) = ([[0; 2]; 100], 0);
    while number < 100 {
        pairs[number as usize] = [b'0' + number / 10, b'0' + number % 10];
        number += 1;
    }
    pairs
};

/// What a token of an instruction's text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The id that the instruction defines. It comes first.
    ResultId(Id),
    /// The id of the result's type.
    ResultType(Id),
    /// Any other id.
    Id(Id),
    /// The name of an instruction, extended instruction, enumerant or mask bit.
    Name(Entry),
    /// A literal number.
    Number,
    /// A literal string, with its quotes. It may hold line breaks, and bytes that are not UTF-8.
    String,
    /// A word or a bit whose meaning is not known.
    Unknown,
    /// A space, ` = ` or `|`.
    Separator,
}

/// Prints the instructions of one module in spirv-dis's syntax.
#[derive(Debug)]
pub struct Printer<'m> {
    names: Option<&'m Names>,
    /// Whether to leave out what spirv-dis leaves out: the names of `NonSemantic.DebugBreak`, an
    /// empty mask that has no name, and the numbers that [`Number::spell`] has no spelling for.
    pub(crate) omits_as_spirv_dis: bool,
    number: String,
    string: Vec<u8>,
}

impl<'m> Printer<'m> {
    /// A printer that calls ids by their friendly names, which are worked out once for a module.
    pub fn with_names(module: &'m Module) -> Self {
        Self {
            names: Some(module.names()),
            ..Self::with_raw_ids()
        }
    }

    /// A printer that calls ids by their numbers.
    pub fn with_raw_ids() -> Self {
        Self {
            names: None,
            omits_as_spirv_dis: false,
            number: String::new(),
            string: Vec::new(),
        }
    }

    /// Hands each token of `instruction` to `sink`. Joined, they are its line.
    #[inline]
    pub fn print(&mut self, instruction: Instruction<'_>, sink: &mut impl FnMut(Role, &[u8])) {
        self.print_head(instruction, sink);
        let (shape, words) = (instruction.shape(), instruction.words());
        if shape.is_plain(words.len()) {
            for (index, &word) in words
                .iter()
                .enumerate()
                .skip(1)
                .filter(|it| it.0 != usize::from(shape.result))
            {
                sink(Role::Separator, b" ");
                match Id(word) {
                    _ if shape.is_integer(index) => {
                        sink(Role::Number, itoa::Buffer::new().format(word).as_bytes())
                    }
                    id if index == 1 && shape.has_result_type => {
                        self.id(Role::ResultType(id), id, sink)
                    }
                    id => self.id(Role::Id(id), id, sink),
                }
            }
            return;
        }
        instruction.for_each_operand(|operand| {
            if !matches!(operand.value, Value::ResultId(_)) {
                sink(Role::Separator, b" ");
                self.print_value(operand.value, sink);
            }
        });
    }

    /// Hands the result id and the opcode to `sink`.
    #[inline]
    pub fn print_head(&mut self, instruction: Instruction<'_>, sink: &mut impl FnMut(Role, &[u8])) {
        if let Some(id) = instruction.result_id() {
            self.id(Role::ResultId(id), id, sink);
            sink(Role::Separator, b" = ");
        }
        match instruction.opcode().entry() {
            Some(entry) => sink(Role::Name(entry), entry.name().as_bytes()),
            None => {
                let (opcode, count) = (instruction.opcode().0, instruction.words().len());
                sink(
                    Role::Unknown,
                    format!("OpUnknown({opcode}, {count})").as_bytes(),
                );
            }
        }
    }

    /// Hands each token of one operand to `sink`.
    #[inline]
    pub fn print_value(&mut self, value: Value<'_>, sink: &mut impl FnMut(Role, &[u8])) {
        match value {
            Value::ResultId(id) => self.id(Role::ResultId(id), id, sink),
            Value::ResultType(id) => self.id(Role::ResultType(id), id, sink),
            Value::Id(id) => self.id(Role::Id(id), id, sink),
            Value::Number(number) => sink(Role::Number, self.number(number)),
            Value::String(string) => sink(Role::String, self.quoted(string)),
            Value::Named(entry) if self.omits_name(entry) => {
                sink(
                    Role::Number,
                    itoa::Buffer::new().format(entry.value()).as_bytes(),
                );
            }
            Value::Named(entry) => sink(Role::Name(entry), entry.name().as_bytes()),
            Value::Opcode(entry) => sink(Role::Name(entry), &entry.name().as_bytes()["Op".len()..]),
            Value::Mask(kind, 0) if self.omits_as_spirv_dis && kind.by_value(0).is_none() => {}
            Value::Mask(kind, mask) => print_mask(kind, mask, sink),
            Value::Raw(word) => sink(Role::Unknown, itoa::Buffer::new().format(word).as_bytes()),
        }
    }

    /// How many bytes `id` takes when it is printed.
    #[inline]
    pub(crate) fn width_of(&self, id: Id) -> usize {
        let name = self.names.and_then(|names| names.get(id));
        name.map_or_else(|| id.0.max(1).ilog10() as usize + 2, str::len)
    }

    #[inline]
    fn id(&self, role: Role, id: Id, sink: &mut impl FnMut(Role, &[u8])) {
        if let Some(name) = self.names.and_then(|names| names.get(id)) {
            return sink(role, name.as_bytes());
        }
        // Written in place, since copying the digits behind a `%` costs as much as making them.
        let (mut text, mut rest) = (*b"%%4294967295", id.0);
        let mut start = text.len();
        while rest >= 10 {
            start -= 2;
            text[start..start + 2].copy_from_slice(&PAIRS[(rest % 100) as usize]);
            rest /= 100;
        }
        if rest > 0 || id.0 == 0 {
            start -= 1;
            text[start] = b'0' + rest as u8;
        }
        text[start - 1] = b'%';
        sink(role, &text[start - 1..]);
    }

    fn omits_name(&self, entry: Entry) -> bool {
        self.omits_as_spirv_dis && entry.kind().name() == "NonSemantic.DebugBreak"
    }

    fn number(&mut self, number: Number<'_>) -> &[u8] {
        self.number.clear();
        number.spell(&mut self.number);
        if self.number.is_empty() && !self.omits_as_spirv_dis {
            self.number = number.to_string();
        }
        self.number.as_bytes()
    }

    fn quoted(&mut self, string: LiteralString<'_>) -> &[u8] {
        self.string.clear();
        self.string.push(b'"');
        for byte in string.bytes() {
            if matches!(byte, b'"' | b'\\') {
                self.string.push(b'\\');
            }
            self.string.push(byte);
        }
        self.string.push(b'"');
        &self.string
    }
}

fn print_mask(kind: Kind, mask: u32, sink: &mut impl FnMut(Role, &[u8])) {
    let none = (mask == 0).then(|| kind.by_value(0).ok_or(0));
    for (index, bit) in kind.bits(mask).chain(none).enumerate() {
        if index > 0 {
            sink(Role::Separator, b"|");
        }
        match bit {
            Ok(entry) => sink(Role::Name(entry), entry.name().as_bytes()),
            Err(bit) => sink(Role::Unknown, format!("{bit:#x}").as_bytes()),
        }
    }
}
