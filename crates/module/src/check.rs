//! What is wrong with a module's encoding. This is far short of validation.

use spvlens_diagnostic::{Diagnostic, Location, Severity};
use spvlens_grammar::{Category, Kind, Opcode, VERSION};

use crate::id::Id;
use crate::limits::{MAX_DIAGNOSTICS, UNIVERSAL_ID_BOUND};
use crate::module::{Instruction, Module};
use crate::operands::{Cause, Fault, Operand, Value};
use crate::read::count_of;
use crate::section::Order;
use crate::shape::Shape;

impl Module {
    /// Checks the header, each instruction against the grammar, the ids, and the order of sections.
    ///
    /// What may merely be newer than the tables is a warning. Types, control flow and capabilities
    /// are not checked: that is spirv-val's job.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.findings.get_or_init(|| self.check()).clone()
    }

    fn check(&self) -> Vec<Diagnostic> {
        let mut checker = Checker {
            module: self,
            bound: self.header().bound,
            found: header_diagnostics(self),
            unlisted: None,
            knows_all_definitions: None,
        };
        let mut order = Order::default();
        self.visit(|index, instruction| {
            let shape = instruction.shape();
            order.follow(instruction, shape);
            checker.instruction(index, instruction, shape);
        });

        if let Some([late, early]) = order.fault {
            let name = early
                .opcode()
                .entry()
                .map_or("instruction", |entry| entry.name());
            let text = || {
                format!(
                    "is out of order: it belongs before the `{name}` at {:#x}",
                    early.offset()
                )
            };
            checker.report(Severity::Error, "out-of-order", late, 0, &text);
        }

        let mut found = checker.found;
        found.extend(checker.unlisted.map(
            |Unlisted {
                 count,
                 severity,
                 first,
             }| {
                let message = format!("{} from here on", count_of(count, "more finding"));
                Diagnostic::new(severity, "more-findings", message, first)
            },
        ));
        found.extend(self.framing.iter().cloned());
        found
    }
}

fn header_diagnostics(module: &Module) -> Vec<Diagnostic> {
    let header = module.header();
    let mut found = Vec::new();
    if header.big_endian {
        let message = "the words are big-endian; Vulkan and OpenCL expect the host's byte order";
        found.push(Diagnostic::note("big-endian", message, Location::Byte(0)));
    }
    if header.version > VERSION || header.version.major == 0 {
        let relation = if header.version > VERSION {
            "newer than"
        } else {
            "not among"
        };
        let message = format!(
            "SPIR-V {} is {relation} the known versions, 1.0 to {VERSION}",
            header.version
        );
        found.push(Diagnostic::warning(
            "unknown-version",
            message,
            Location::Byte(4),
        ));
    }
    if header.bound > UNIVERSAL_ID_BOUND {
        let message = format!(
            "the id bound {} is above {UNIVERSAL_ID_BOUND}, the largest that every consumer must accept",
            header.bound
        );
        found.push(Diagnostic::warning(
            "large-bound",
            message,
            Location::Byte(12),
        ));
    }
    found
}

struct Checker<'m> {
    module: &'m Module,
    bound: u32,
    found: Vec<Diagnostic>,
    unlisted: Option<Unlisted>,
    /// False if an id might be defined by an instruction that is unknown or cut off.
    knows_all_definitions: Option<bool>,
}

/// The findings past [`MAX_DIAGNOSTICS`].
struct Unlisted {
    count: usize,
    severity: Severity,
    first: Location,
}

impl Checker<'_> {
    fn instruction(&mut self, index: usize, instruction: Instruction<'_>, shape: &Shape) {
        let words = instruction.words();
        let is_sound = |word: usize| shape.is_integer(word) || self.is_sound(Id(words[word]));
        let is_first = || {
            shape.result == 0
                || self
                    .module
                    .definition_index(Id(words[usize::from(shape.result)]))
                    == Some(index)
        };
        if shape.is_plain(words.len()) && (1..words.len()).all(is_sound) && is_first() {
            return;
        }
        // After the number of an unknown extended instruction, what look like ids may be literals.
        let mut ids_are_certain = true;
        let fault = instruction.decode(|Operand { word, value, .. }| match value {
            Value::ResultId(id) => self.result_id(instruction, word, id),
            Value::Id(id) | Value::ResultType(id) if ids_are_certain && !self.is_sound(id) => {
                self.bad_use(instruction, word, id);
            }
            Value::Raw(_) => ids_are_certain = false,
            _ => {}
        });
        if let Some(fault) = fault {
            self.fault(instruction, fault);
        } else if instruction.opcode() == Opcode::ExtInstImport {
            self.import(instruction);
        }
    }

    #[inline]
    fn is_in_range(&self, id: Id) -> bool {
        (1..self.bound).contains(&id.0)
    }

    #[inline]
    fn is_sound(&self, id: Id) -> bool {
        self.is_in_range(id) && self.module.defines(id)
    }

    fn result_id(&mut self, instruction: Instruction<'_>, word: usize, id: Id) {
        if !self.is_in_range(id) {
            return self.out_of_range(instruction, word, id, "defines");
        }
        let first = self.module.definition(id).map_or(0, Instruction::offset);
        if first != instruction.offset() {
            let text = || format!("defines {id}, which was already defined at {first:#x}");
            self.report(Severity::Error, "duplicate-id", instruction, word, &text);
        }
    }

    #[cold]
    fn bad_use(&mut self, instruction: Instruction<'_>, word: usize, id: Id) {
        if !self.is_in_range(id) {
            // An out-of-range id that is defined has been reported at its definition.
            if !self.module.defines(id) {
                let verb = if id.0 == 0 {
                    "uses"
                } else {
                    "uses the undefined id"
                };
                self.out_of_range(instruction, word, id, verb);
            }
            return;
        }
        let module = self.module;
        let knows_all = || {
            !module.framing.iter().any(Diagnostic::is_error)
                && module.instructions().all(|it| it.shape().entry.is_some())
        };
        if !*self.knows_all_definitions.get_or_insert_with(knows_all) {
            return;
        }
        if (instruction.opcode(), word) == (Opcode::EntryPoint, 2) {
            let text =
                || format!("names function {id}, which is missing; the module may be cut short");
            self.report(
                Severity::Error,
                "missing-entry-point",
                instruction,
                word,
                &text,
            );
        } else {
            let text = || format!("uses {id}, which is undefined");
            self.report(Severity::Warning, "undefined-id", instruction, word, &text);
        }
    }

    #[cold]
    fn out_of_range(&mut self, instruction: Instruction<'_>, word: usize, id: Id, verb: &str) {
        let bound = self.bound;
        let code = if id.0 == 0 {
            "zero-id"
        } else {
            "id-out-of-bound"
        };
        let text =
            || format!("{verb} {id}; ids must be above 0 and below the header's bound, {bound}");
        self.report(Severity::Error, code, instruction, word, &text);
    }

    fn import(&mut self, instruction: Instruction<'_>) {
        let import = instruction
            .result_id()
            .and_then(|id| self.module.import(id));
        if import.is_some_and(|import| import.set.is_none() && !import.non_semantic) {
            let text = || {
                let name: String = instruction
                    .string_at(2)
                    .to_string()
                    .chars()
                    .take(80)
                    .collect();
                format!(
                    "imports the unknown instruction set {name:?}; its instructions are shown as numbers"
                )
            };
            self.report(
                Severity::Warning,
                "unknown-extended-set",
                instruction,
                2,
                &text,
            );
        }
    }

    #[cold]
    fn fault(&mut self, instruction: Instruction<'_>, Fault { word, cause }: Fault) {
        let (severity, code) = match cause {
            // Reported once, at the import.
            Cause::UnknownSet => return,
            Cause::UnknownOpcode => (Severity::Warning, "unknown-opcode"),
            Cause::UnknownValue(set) if set.category() == Category::ExtendedSet => {
                (Severity::Warning, "unknown-extended-instruction")
            }
            Cause::UnknownValue(_) | Cause::UnknownBits(..) => {
                (Severity::Warning, "unknown-enumerant")
            }
            Cause::NotAnImport(_) => (Severity::Error, "not-an-import"),
            Cause::NotNumeric(_) => (Severity::Error, "not-numeric"),
            Cause::MissingOperand(_) => (Severity::Error, "missing-operand"),
            Cause::UnterminatedString => (Severity::Error, "unterminated-string"),
            Cause::ExtraWords => (Severity::Error, "extra-words"),
        };
        self.report(severity, code, instruction, word, &|| {
            explain(instruction, word, cause)
        });
    }

    /// `predicate` completes a sentence about the instruction. It is called only below the limit.
    #[cold]
    fn report(
        &mut self,
        severity: Severity,
        code: &'static str,
        instruction: Instruction<'_>,
        word: usize,
        predicate: &dyn Fn() -> String,
    ) {
        let start = instruction.offset();
        let at = Location::Byte(start + word * 4);
        if self.found.len() >= MAX_DIAGNOSTICS {
            let unlisted = self.unlisted.get_or_insert(Unlisted {
                count: 0,
                severity,
                first: at,
            });
            unlisted.count += 1;
            unlisted.severity = unlisted.severity.max(severity);
            return;
        }
        let subject = match instruction.opcode().entry() {
            Some(entry) => format!("`{}` at {start:#x}", entry.name()),
            None => format!("opcode {}", instruction.opcode().0),
        };
        self.found.push(Diagnostic::new(
            severity,
            code,
            format!("{subject} {}", predicate()),
            at,
        ));
    }
}

fn explain(instruction: Instruction<'_>, word: usize, cause: Cause) -> String {
    let found = instruction.words().len();
    let value = instruction.word(word).unwrap_or_default();
    match cause {
        Cause::UnknownOpcode | Cause::UnknownSet => {
            "is unknown; its operands are shown as raw words".to_owned()
        }
        Cause::UnknownValue(Kind::Op) => format!("cannot apply opcode {value}"),
        Cause::UnknownValue(set) if set.category() == Category::ExtendedSet => {
            format!(
                "selects instruction {value}, which is unknown in {}",
                set.name()
            )
        }
        Cause::UnknownValue(kind) => format!("has the unknown {} {value}", kind.name()),
        Cause::UnknownBits(kind, bit) => format!("has the unknown {} bit {bit:#x}", kind.name()),
        Cause::NotAnImport(id) => {
            format!("takes its instruction set from {id}, which is not an `OpExtInstImport`")
        }
        Cause::NotNumeric(id) => {
            format!("takes its literal's width from {id}, which is not an integer or a float")
        }
        Cause::MissingOperand(operand) => {
            let name = if operand.name.is_empty() {
                operand.kind.name()
            } else {
                operand.name
            };
            format!(
                "ends after {}, before its {name} operand is complete",
                count_of(found, "word")
            )
        }
        Cause::UnterminatedString => "has a string with no terminating zero byte".to_owned(),
        Cause::ExtraWords => format!("needs {}, found {found}", count_of(word, "word")),
    }
}
