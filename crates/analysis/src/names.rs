//! The names that a compiler left in a module, and what the mangled ones say.

use spvlens_grammar::{Kind, LiteralString, Opcode};
use spvlens_mangle::signature_of;
use spvlens_module::{Id, Instruction, Printer, Value};

use crate::Analysis;
use crate::limits::MAX_MANGLED_BYTES;

/// Each named id with the row that names it and the count of that name's words, in the order of ids.
#[derive(Debug)]
pub(crate) struct Names(Vec<(Id, u32, u16)>);

impl Analysis {
    /// The name that `id` has from `OpName`, or else as an entry point or for linking.
    pub fn name(&self, id: Id) -> Option<LiteralString<'_>> {
        let Names(names) = self.names.get_or_init(|| {
            let named = self.preamble().filter_map(|(row, it)| {
                let (id, start) = naming(it)?;
                let count = it.string_at(start).word_count() as u16;
                Some((id, it.opcode() != Opcode::Name, row as u32, count))
            });
            let mut named = Vec::from_iter(named);
            named.sort_unstable();
            Names(Vec::from_iter(named.iter().map(|it| (it.0, it.2, it.3))))
        });
        let at = names.partition_point(|it| it.0 < id);
        let &(_, row, count) = names.get(at).filter(|it| it.0 == id)?;
        let instruction = self.module.instruction(row as usize)?;
        let words = instruction.words().get(naming(instruction)?.1..);
        Some(LiteralString::filling(
            &words.unwrap_or_default()[..count.into()],
        ))
    }

    /// What the result of the instruction at `row` is called: its signature if its name is mangled,
    /// and otherwise its name in the listing, or as an entry point.
    pub fn title(&self, row: usize) -> String {
        let Some(id) = self
            .module
            .instruction(row)
            .and_then(Instruction::result_id)
        else {
            return String::new();
        };
        let mut listed = String::new();
        Printer::with_names(&self.module).print_value(Value::Id(id), &mut |_, text| {
            listed += &String::from_utf8_lossy(text)
        });
        let name = self
            .name(id)
            .filter(|name| (1..MAX_MANGLED_BYTES).contains(&name.bytes().count()));
        let unlisted = name
            .filter(|_| listed == id.to_string())
            .map(|name| format!("{id} {name}"));
        name.and_then(demangled).or(unlisted).unwrap_or(listed)
    }
}

/// The id that an instruction names, and the word at which the name starts.
fn naming(instruction: Instruction<'_>) -> Option<(Id, usize)> {
    let is_linkage = |word| {
        Kind::Decoration
            .by_value(word)
            .is_some_and(|it| it.name() == "LinkageAttributes")
    };
    let (target, string) = match instruction.opcode() {
        Opcode::Name => (1, 2),
        Opcode::EntryPoint => (2, 3),
        Opcode::Decorate if is_linkage(instruction.word(2)?) => (1, 3),
        _ => return None,
    };
    Some((Id(instruction.word(target)?), string))
}

/// The signature that a name stands for, if it is mangled as in OpenCL or by glslang.
pub fn demangled(name: LiteralString<'_>) -> Option<String> {
    signature_of(&(name.word_count() <= MAX_MANGLED_BYTES / 4).then(|| name.to_string())?)
}
