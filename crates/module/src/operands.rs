//! The one operand decoder, driven by the grammar.

use spvlens_grammar::{
    Category, Entry, Kind, LiteralString, Opcode, Operand as Declared, OperandName, Quantifier,
};

use crate::id::Id;
use crate::literal::{Number, NumberType};
use crate::module::Instruction;

/// An operand of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand<'m> {
    /// Its first word, counted from the start of the instruction.
    pub word: usize,
    /// What the grammar expects in this place, if it expects anything.
    pub declared: Option<&'static Declared>,
    /// What is there.
    pub value: Value<'m>,
}

/// The value of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<'m> {
    /// The id of the result's type.
    ResultType(Id),
    /// The id that the instruction defines.
    ResultId(Id),
    /// Any other id.
    Id(Id),
    /// A literal number.
    Number(Number<'m>),
    /// A literal string.
    String(LiteralString<'m>),
    /// An enumerant, or the extended instruction that an `OpExtInst` selects.
    Named(Entry),
    /// A mask of the given kind. The tables may not know all of its bits.
    Mask(Kind, u32),
    /// The instruction that an `OpSpecConstantOp` applies.
    Opcode(Entry),
    /// A word whose meaning is not known.
    Raw(u32),
}

/// Why an instruction could not be decoded to its end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault {
    /// The word of the instruction that is at fault.
    pub(crate) word: usize,
    pub(crate) cause: Cause,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Cause {
    UnknownOpcode,
    /// The word is not a value of this kind, or this extended set has no such instruction.
    UnknownValue(Kind),
    UnknownBits(Kind, u32),
    /// The set is imported, but the tables do not have it.
    UnknownSet,
    NotAnImport(Id),
    /// A literal takes its width from this id, which is not a scalar number or its type.
    NotNumeric(Id),
    MissingOperand(&'static Declared),
    UnterminatedString,
    ExtraWords,
}

impl<'m> Instruction<'m> {
    /// Calls `visit` with each operand in turn. Every word after the first belongs to exactly one:
    /// those that cannot be understood come as [`Value::Raw`].
    #[inline]
    pub fn for_each_operand(self, visit: impl FnMut(Operand<'m>)) {
        self.decode(visit);
    }

    /// Whether it has the operands that its opcode asks for, and the tables know every one.
    #[inline]
    pub fn is_understood(self) -> bool {
        self.shape().is_plain(self.words().len()) || self.decode(|_| {}).is_none()
    }

    /// True only if it is whole and each of its operands is an id. This is quick, and misses some.
    #[inline]
    pub fn has_only_ids(self) -> bool {
        self.shape().is_plain(self.words().len()) && !self.shape().has_integers()
    }

    /// Calls `visit` with each id that it uses, its result type too.
    #[inline]
    pub fn for_each_used_id(self, mut visit: impl FnMut(Id)) {
        let (shape, words) = (self.shape(), self.words());
        if !shape.is_plain(words.len()) {
            return self.for_each_used_id_slowly(&mut visit);
        }
        for (index, &word) in words.iter().enumerate().skip(1) {
            if index != usize::from(shape.result) && !shape.is_integer(index) {
                visit(Id(word));
            }
        }
    }

    fn for_each_used_id_slowly(self, visit: &mut dyn FnMut(Id)) {
        self.for_each_operand(|operand| {
            if let Value::Id(id) | Value::ResultType(id) = operand.value {
                visit(id);
            }
        });
    }

    /// The first operand of that name, for a rule that holds for a whole family of instructions.
    pub fn operand(self, name: OperandName) -> Option<Value<'m>> {
        let mut found = None;
        self.for_each_operand(|it| {
            found = found.or(it.declared.filter(|it| it.is(name)).and(Some(it.value)));
        });
        found
    }

    /// The same, if it is an id.
    pub fn id_operand(self, name: OperandName) -> Option<Id> {
        match self.operand(name)? {
            Value::Id(id) => Some(id),
            _ => None,
        }
    }

    /// Each value of an `OpSwitch` with its label, as far as the selector's type lets them be read.
    pub fn cases(self) -> Vec<(Number<'m>, Id)> {
        let (mut cases, mut value) = (Vec::new(), None);
        self.for_each_operand(|operand| match operand.value {
            Value::Number(number) if self.opcode() == Opcode::Switch => value = Some(number),
            Value::Id(label) => cases.extend(value.map(|value| (value, label))),
            _ => {}
        });
        cases
    }

    /// As [`Self::for_each_operand`], also giving the first fault.
    #[inline]
    pub(crate) fn decode(self, visit: impl FnMut(Operand<'m>)) -> Option<Fault> {
        let mut decoder = Decoder {
            instruction: self,
            next: 1,
            declared: None,
            visit,
        };
        let fault = match self.opcode().entry() {
            Some(entry) => decoder.list(entry.operands()).err(),
            None => Some(Fault {
                word: 0,
                cause: Cause::UnknownOpcode,
            }),
        };
        let extra = decoder.peek().map(|_| Fault {
            word: decoder.next,
            cause: Cause::ExtraWords,
        });
        decoder.rest(Value::Raw);
        fault.or(extra)
    }
}

struct Decoder<'m, F> {
    instruction: Instruction<'m>,
    /// The first word that has not been visited.
    next: usize,
    /// The operand being decoded.
    declared: Option<&'static Declared>,
    visit: F,
}

impl<'m, F: FnMut(Operand<'m>)> Decoder<'m, F> {
    fn list(&mut self, operands: &'static [Declared]) -> Result<(), Fault> {
        for operand in operands {
            match (operand.quantifier, self.peek()) {
                (Quantifier::Optional, None) => {}
                (Quantifier::One | Quantifier::Optional, _) => {
                    self.operand(operand, operand.kind)?
                }
                (Quantifier::Any, _) => {
                    while self.peek().is_some() {
                        self.operand(operand, operand.kind)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Ids are most of a module, so they are decoded in line.
    #[inline(always)]
    fn operand(&mut self, operand: &'static Declared, kind: Kind) -> Result<(), Fault> {
        let word = self.peek().ok_or(Fault {
            word: 0,
            cause: Cause::MissingOperand(operand),
        })?;
        self.declared = Some(operand);
        let value = match kind.category() {
            Category::Id => Value::Id(Id(word)),
            Category::ResultType => Value::ResultType(Id(word)),
            Category::ResultId => Value::ResultId(Id(word)),
            _ => return self.other_operand(operand, kind, word),
        };
        self.take(1, value);
        Ok(())
    }

    fn other_operand(
        &mut self,
        operand: &'static Declared,
        kind: Kind,
        word: u32,
    ) -> Result<(), Fault> {
        match kind.category() {
            Category::Integer => self.number(operand, NumberType::WORD),
            Category::Float => self.number(operand, NumberType::FLOAT),
            Category::TypedNumber => self.number(operand, self.type_of_first_operand(Some)?),
            Category::String => self.string(),
            Category::Value => {
                let entry = kind
                    .by_value(word)
                    .ok_or(self.fault(Cause::UnknownValue(kind)))?;
                self.take(1, Value::Named(entry));
                self.list(entry.operands())
            }
            Category::Mask => self.mask(kind, word),
            Category::ExtendedInstruction => self.extended_instruction(word),
            Category::SpecConstantOpcode => self.spec_constant_opcode(word),
            Category::Pair(_, label) if self.instruction.opcode() == Opcode::Switch => {
                // The grammar says LiteralInteger, but a case is as wide as the selector.
                let module = self.instruction.module;
                let type_of = |selector| module.definition(selector)?.result_type();
                self.number(operand, self.type_of_first_operand(type_of)?)?;
                self.operand(operand, label)
            }
            Category::Pair(first, second) => {
                self.operand(operand, first)?;
                self.operand(operand, second)
            }
            _ => Err(self.fault(Cause::UnknownValue(kind))),
        }
    }

    fn type_of_first_operand(
        &self,
        type_of: impl Fn(Id) -> Option<Id>,
    ) -> Result<NumberType, Fault> {
        let id = Id(self.instruction.words()[1]);
        type_of(id)
            .and_then(|type_id| self.instruction.module.definition(type_id))
            .and_then(|declaration| NumberType::declared_by(declaration.words()))
            .ok_or(Fault {
                word: 1,
                cause: Cause::NotNumeric(id),
            })
    }

    fn number(&mut self, operand: &'static Declared, kind: NumberType) -> Result<(), Fault> {
        let words = self.instruction.words()[self.next..].get(..kind.word_count());
        let words = words.ok_or(self.fault(Cause::MissingOperand(operand)))?;
        self.take(words.len(), Value::Number(Number { kind, words }));
        Ok(())
    }

    fn string(&mut self) -> Result<(), Fault> {
        let unterminated = self.fault(Cause::UnterminatedString);
        let string = self.instruction.string_at(self.next);
        self.take(string.word_count(), Value::String(string));
        if string.is_terminated() {
            Ok(())
        } else {
            Err(unterminated)
        }
    }

    fn mask(&mut self, kind: Kind, mask: u32) -> Result<(), Fault> {
        let word = self.next;
        self.take(1, Value::Mask(kind, mask));
        for bit in kind.bits(mask) {
            let entry = bit.map_err(|bit| Fault {
                word,
                cause: Cause::UnknownBits(kind, bit),
            })?;
            self.list(entry.operands())?;
        }
        Ok(())
    }

    /// Decodes the instruction's number and everything after it.
    fn extended_instruction(&mut self, number: u32) -> Result<(), Fault> {
        let set_id = Id(self.instruction.words()[self.next - 1]);
        let not_an_import = Fault {
            word: self.next - 1,
            cause: Cause::NotAnImport(set_id),
        };
        let import = self
            .instruction
            .module
            .import(set_id)
            .ok_or(not_an_import)?;
        let entry = import.set.and_then(|set| set.by_value(number));
        let unknown = self.fault(import.set.map_or(Cause::UnknownSet, Cause::UnknownValue));
        self.take(1, entry.map_or(Value::Raw(number), Value::Named));
        let decoded = entry
            .ok_or(unknown)
            .and_then(|entry| self.list(entry.operands()));
        if import.non_semantic || entry.is_none() {
            self.rest(|word| Value::Id(Id(word)));
        }
        // Revisions of a non-semantic set differ in their operands, so no count is wrong.
        if import.non_semantic {
            return Ok(());
        }
        decoded?;
        self.peek()
            .map_or(Ok(()), |_| Err(self.fault(Cause::ExtraWords)))
    }

    fn spec_constant_opcode(&mut self, opcode: u32) -> Result<(), Fault> {
        // Refusing to nest keeps the decoder's depth fixed.
        let entry = Kind::Op
            .by_value(opcode)
            .filter(|_| opcode != Opcode::SpecConstantOp.0.into());
        let entry = entry.ok_or(self.fault(Cause::UnknownValue(Kind::Op)))?;
        self.take(1, Value::Opcode(entry));
        let is_result =
            |operand: &&Declared| matches!(operand.kind, Kind::IdResultType | Kind::IdResult);
        let results = entry.operands().iter().take_while(is_result).count();
        self.list(&entry.operands()[results..])
    }

    fn rest(&mut self, value: impl Fn(u32) -> Value<'m>) {
        self.declared = None;
        while let Some(word) = self.peek() {
            self.take(1, value(word));
        }
    }

    #[inline(always)]
    fn take(&mut self, word_count: usize, value: Value<'m>) {
        (self.visit)(Operand {
            word: self.next,
            declared: self.declared,
            value,
        });
        self.next += word_count;
    }

    #[inline(always)]
    fn peek(&self) -> Option<u32> {
        self.instruction.word(self.next)
    }

    fn fault(&self, cause: Cause) -> Fault {
        Fault {
            word: self.next,
            cause,
        }
    }
}
