//! An instruction's operands, encoded as the grammar lists them.

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_grammar::{Category, Entry, Kind, Opcode, Operand, Quantifier};

use super::lexer::Word;
use super::{Assembler, Outcome, crowded_equals, fail, number, suggesting};
use crate::literal::NumberType;

impl<'t> Assembler<'t> {
    /// Encodes `list` for the instruction `entry`. `result` is the id before its `=`, if the list is its own.
    pub(super) fn operands(
        &mut self,
        entry: Entry,
        list: &[Operand],
        result: Option<Word<'t>>,
    ) -> Outcome {
        for operand in list {
            match (operand.kind, result) {
                (Kind::IdResult, Some(id)) => self.id(id)?,
                (Kind::IdResult | Kind::IdResultType, None) => {}
                _ => loop {
                    if self.is_raw
                        || (operand.quantifier != Quantifier::One
                            && self.input.is_between_instructions())
                    {
                        break;
                    }
                    self.operand(entry, operand, operand.kind)?;
                    if operand.quantifier != Quantifier::Any {
                        break;
                    }
                },
            }
            // The set's own list has taken the place of the rest.
            if operand.kind.category() == Category::ExtendedInstruction {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn operand(&mut self, entry: Entry, operand: &Operand, kind: Kind) -> Outcome {
        let word = self.input.peek().filter(|it| {
            !self.input.is_between_instructions()
                || (kind.category() == Category::SpecConstantOpcode && it.text[0] != b'%')
        });
        let Some(word) = word else {
            let name = if operand.name.is_empty() {
                kind.name()
            } else {
                operand.name
            };
            return fail(
                "missing-operand",
                format!("`{}` needs the operand `{name}` after this", entry.name()),
                self.input.last,
            );
        };
        if let Category::Pair(first, second) = kind.category() {
            let is_case = entry.value() == Opcode::Switch.0.into() && word.text[0] != b'!';
            self.operand(
                entry,
                operand,
                if is_case {
                    Kind::LiteralContextDependentNumber
                } else {
                    first
                },
            )?;
            // spirv-as takes pairs of ids as any number of ids.
            let may_end = first == second && self.input.is_between_instructions();
            return if self.is_raw || may_end {
                Ok(())
            } else {
                self.operand(entry, operand, second)
            };
        }
        self.input.next();
        match kind.category() {
            _ if word.text[0] == b'!' => self.raw(word),
            Category::Id | Category::ResultType => self.id(word),
            Category::Integer => self.number(word, NumberType::WORD),
            Category::Float => self.number(word, NumberType::FLOAT),
            Category::TypedNumber => self.typed_number(entry, word),
            Category::String => self.string(word),
            Category::Mask => self.mask(entry, kind, word),
            Category::ExtendedInstruction => self.extended_instruction(word),
            Category::SpecConstantOpcode => self.spec_constant_opcode(word),
            _ => {
                let (value, enumerant) = self.enumerant(kind, word)?;
                self.words.push(value);
                self.is_raw |= enumerant.is_none();
                self.operands(entry, enumerant.map_or(&[], Entry::operands), None)
            }
        }
    }

    #[inline]
    fn id(&mut self, word: Word<'t>) -> Outcome {
        let Some(id) = self.ids.number(word) else {
            if let Some(error) = crowded_equals(word) {
                return Err(error.into());
            }
            let message = format!(
                "expected an id, which is `%` and then letters, digits or `_`; found {}",
                word.quoted()
            );
            return fail("bad-id", message, word.span());
        };
        self.mark(word.span());
        self.words.push(id);
        Ok(())
    }

    fn number(&mut self, word: Word<'_>, ty: NumberType) -> Outcome {
        let bits = number::parse(word.as_str(), ty).or_else(|fault| {
            fail(
                "bad-number",
                format!("{} {fault}", word.quoted()),
                word.span(),
            )
        })?;
        self.words
            .extend(&[bits as u32, (bits >> 32) as u32][..ty.word_count()]);
        Ok(())
    }

    /// A constant's value or a switch's case, whose type the first operand gives.
    fn typed_number(&mut self, entry: Entry, word: Word<'_>) -> Outcome {
        let first = self.words.get(self.start + 1).copied().unwrap_or_default();
        let (ty, need) = match Opcode(entry.value() as u16) {
            Opcode::Switch => (
                self.value_types
                    .get(crate::Id(first))
                    .and_then(|ty| self.number_types.get(&ty))
                    .filter(|it| matches!(it, NumberType::Integer { .. })),
                "the selector must be an integer",
            ),
            _ => (
                self.number_types.get(&first),
                "its type must be an integer or a float",
            ),
        };
        match ty {
            Some(&ty) => self.number(word, ty),
            None => fail(
                "unknown-type",
                format!(
                    "{} cannot be encoded: {need} that is declared before it",
                    word.quoted()
                ),
                word.span(),
            ),
        }
    }

    fn string(&mut self, word: Word<'_>) -> Outcome {
        let [b'"', content @ .., b'"'] = word.text else {
            return match word.text[0] {
                b'"' => fail(
                    "bad-string",
                    "this string does not end with `\"`".to_owned(),
                    Span::new(word.start, word.start + 1),
                ),
                _ => fail(
                    "bad-string",
                    format!(
                        "expected a string in double quotes, found {}",
                        word.quoted()
                    ),
                    word.span(),
                ),
            };
        };
        let (mut content, mut bytes) = (content.iter(), Vec::with_capacity(content.len() + 4));
        while let Some(&byte) = content.next() {
            bytes.extend(if byte == b'\\' {
                content.next().copied()
            } else {
                Some(byte)
            });
        }
        bytes.resize(bytes.len() / 4 * 4 + 4, 0);
        self.words.extend(
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&word| u32::from_le_bytes(word)),
        );
        Ok(())
    }

    /// A name from `table`, or a number for which it has none.
    fn enumerant(&mut self, table: Kind, word: Word<'_>) -> Outcome<(u32, Option<Entry>)> {
        if let Some(entry) = table.by_name(word.as_str()) {
            return Ok((entry.value(), Some(entry)));
        }
        let error = Diagnostic::error(
            "unknown-name",
            format!("`{}` has no entry named {}", table.name(), word.quoted()),
            word.span(),
        );
        let Ok(value) = number::parse(word.as_str(), NumberType::WORD).map(|bits| bits as u32)
        else {
            return Err(suggesting(error, word, table).into());
        };
        let known = match table.category() {
            Category::Mask if value != 0 => table
                .bits(value)
                .map(|bit| bit.ok().map(Entry::name))
                .collect(),
            _ => table.by_value(value).map(|entry| vec![entry.name()]),
        };
        if let Some(name) = known.map(|names| names.join("|")) {
            let error = Diagnostic::error(
                "unknown-name",
                format!(
                    "expected a name from `{}`; {value} is `{name}`",
                    table.name()
                ),
                word.span(),
            );
            return Err(error
                .with_fix(format!("Change to `{name}`"), word.span(), name)
                .into());
        }
        let message = format!(
            "`{}` has no name for {value}; spirv-as needs `!` before such a number",
            table.name()
        );
        self.report(Diagnostic::warning("unknown-value", message, word.span()));
        Ok((value, None))
    }

    fn mask(&mut self, entry: Entry, kind: Kind, word: Word<'_>) -> Outcome {
        let (mut mask, mut start) = (0, word.start);
        for text in word.text.split(|&it| it == b'|') {
            mask |= self.enumerant(kind, Word { text, start })?.0;
            start += text.len() + 1;
        }
        self.words.push(mask);
        for bit in kind.bits(mask) {
            self.is_raw |= bit.is_err();
            self.operands(entry, bit.map_or(&[], Entry::operands), None)?;
        }
        Ok(())
    }

    /// Encodes the instruction's name and everything after it.
    fn extended_instruction(&mut self, word: Word<'_>) -> Outcome {
        let Some(&import) = self.words.last().and_then(|set| self.imports.get(set)) else {
            return fail(
                "not-an-import",
                "the id before this must be the result of an earlier `OpExtInstImport`".to_owned(),
                word.span(),
            );
        };
        let is_number = word.text[0].is_ascii_digit();
        let entry = match import.set.filter(|_| !(import.non_semantic && is_number)) {
            Some(set) => {
                let (value, entry) = self.enumerant(set, word)?;
                self.words.push(value);
                entry
            }
            None => self.number(word, NumberType::WORD).map(|()| None)?,
        };
        if let Some(entry) = entry {
            self.operands(entry, entry.operands(), None)?;
        }
        // Revisions of a non-semantic set differ in their operands, so no count is wrong.
        self.is_raw |= import.non_semantic || entry.is_none();
        entry.map_or(Ok(()), |entry| self.expect_end(entry))
    }

    /// A `!` word after a complete instruction starts the next one.
    pub(super) fn expect_end(&self, entry: Entry) -> Outcome {
        match self
            .input
            .peek()
            .filter(|_| !self.is_raw && !self.input.is_between_instructions())
        {
            Some(extra) if extra.text[0] != b'!' => fail(
                "extra-operand",
                format!(
                    "`{}` takes no more operands, and {} does not start a new instruction",
                    entry.name(),
                    extra.quoted()
                ),
                extra.span(),
            ),
            _ => Ok(()),
        }
    }

    fn spec_constant_opcode(&mut self, word: Word<'_>) -> Outcome {
        let name = word.as_str();
        let entry = Kind::Op.by_name(&format!("Op{name}"));
        let Some(entry) = entry.filter(|entry| entry.in_spec_constant_op().is_some()) else {
            let error = Diagnostic::error(
                "unknown-name",
                format!("`OpSpecConstantOp` has no operation {}", word.quoted()),
                word.span(),
            );
            return Err(match name.strip_prefix("Op") {
                Some(bare) => error.with_fix(format!("Change to `{bare}`"), word.span(), bare),
                None => error,
            }
            .into());
        };
        self.words.push(entry.value());
        self.operands(entry, entry.operands(), None)
    }

    /// A word that no grammar describes: `!` and a number, or a number, a string or an id.
    pub(super) fn raw(&mut self, word: Word<'t>) -> Outcome {
        self.is_raw = true;
        match word.text {
            [b'!', text @ ..] => self.number(
                Word {
                    text,
                    start: word.start + 1,
                },
                NumberType::WORD,
            ),
            [b'"', ..] => self.string(word),
            [b'%', ..] => self.id(word),
            text if text.contains(&b'.') => self.number(word, NumberType::FLOAT),
            text => self.number(
                word,
                NumberType::Integer {
                    width: 32,
                    signed: text[0] == b'-',
                },
            ),
        }
    }

    pub(super) fn raw_rest(&mut self) -> Outcome {
        while !self.input.is_between_instructions()
            && let Some(word) = self.input.next()
        {
            self.raw(word)?;
        }
        Ok(())
    }
}
