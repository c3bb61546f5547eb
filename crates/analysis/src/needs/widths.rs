//! The widths of numbers and vectors, and where 8- and 16-bit values are kept.

use spvlens_grammar::{Kind, Opcode};
use spvlens_module::{Id, Instruction, Value};

use super::rules::Level;
use super::scan::{Scan, class_of};
use crate::name_of;

/// What a type may contain, not looking through pointers.
const INT8: u8 = 1;
const INT16: u8 = 2;
const FLOAT16: u8 = 4;
const SMALL: u8 = INT8 | INT16 | FLOAT16;
pub(super) const BUFFER_POINTER: u8 = 8;
pub(super) const WORKGROUP_POINTER: u8 = 16;

const ARITHMETIC: [(u8, &str, &str); 3] = [
    (INT8, "Int8", "arithmetic Int8"),
    (INT16, "Int16", "arithmetic Int16"),
    (FLOAT16, "Float16", "arithmetic Float16"),
];

impl<'a> Scan<'a> {
    pub(super) fn widths(&mut self, instruction: Instruction<'a>) {
        let word = |index| instruction.word(index);
        match instruction.opcode() {
            Opcode::TypeInt | Opcode::TypeFloat => self.scalar_type(instruction),
            Opcode::TypeVector => {
                match word(3) {
                    Some(2..=4) => {}
                    Some(8 | 16) => self.found("long vector"),
                    _ => self.found("odd vector"),
                }
                self.contains(self.contents_of(word(2)));
            }
            Opcode::TypeMatrix
            | Opcode::TypeArray
            | Opcode::TypeRuntimeArray
            | Opcode::TypeVectorIdEXT => self.contains(self.contents_of(word(2))),
            Opcode::TypeStruct => self.contains(
                instruction
                    .words()
                    .iter()
                    .skip(2)
                    .fold(0, |all, &it| all | self.contents_of(Some(it))),
            ),
            Opcode::TypePointer | Opcode::TypeUntypedPointerKHR => {
                match name_of(Kind::StorageClass, word(2)) {
                    "StorageBuffer" => self.contains(BUFFER_POINTER),
                    "Workgroup" => self.contains(WORKGROUP_POINTER),
                    "PhysicalStorageBuffer" => {
                        self.storage("buffer", self.contents_of(word(3)), Level::Warning)
                    }
                    _ => {}
                }
            }
            Opcode::TypeCooperativeMatrixKHR
            | Opcode::TypeCooperativeMatrixNV
            | Opcode::TypeTensorARM
            | Opcode::TypeImage => {
                self.arithmetic(self.contents_of(word(2)), Level::Keep);
                match self.encoding(self.definition(word(2))) {
                    _ if instruction.opcode() != Opcode::TypeCooperativeMatrixKHR => {}
                    "BFloat16KHR" => self.found("matrix of BFloat16"),
                    "Float8E4M3EXT" | "Float8E5M2EXT" => self.found("matrix of Float8"),
                    _ => {}
                }
            }
            Opcode::Variable | Opcode::UntypedVariableKHR => self.variable(instruction),
            Opcode::Dot if self.encoding(self.definition(word(1))) == "BFloat16KHR" => {
                self.found("bfloat16 dot")
            }
            Opcode::SDot
            | Opcode::UDot
            | Opcode::SUDot
            | Opcode::SDotAccSat
            | Opcode::UDotAccSat
            | Opcode::SUDotAccSat => {
                let input = self
                    .type_of(word(3))
                    .filter(|it| it.opcode() != Opcode::TypeInt);
                self.found(match input.map(|it| (self.width(input), it.word(3))) {
                    None => "packed dot",
                    Some((8, Some(4))) => "4x8 dot",
                    Some(_) => "any dot",
                });
            }
            Opcode::FmaKHR => self.found(&format!("fma {}", self.width(self.definition(word(1))))),
            Opcode::BitCount
            | Opcode::BitReverse
            | Opcode::BitFieldInsert
            | Opcode::BitFieldSExtract
            | Opcode::BitFieldUExtract
                if self.width(self.type_of(word(3))) != 32 =>
            {
                self.found("wide bit operation")
            }
            _ => {}
        }
        if self.has_small_types {
            self.small_values(instruction);
        }
    }

    fn scalar_type(&mut self, type_: Instruction<'_>) {
        let excused_by = |extensions: &[&str]| {
            if extensions.iter().any(|it| self.has_extension(it)) {
                Level::Keep
            } else {
                Level::Error
            }
        };
        let (key, level, contents) =
            match (type_.opcode(), type_.words().get(2..).unwrap_or_default()) {
                (Opcode::TypeInt, [32, ..]) => return,
                (Opcode::TypeInt, [64, ..]) => ("int 64", Level::Error, 0),
                (Opcode::TypeInt, [16, ..]) => {
                    ("int 16", excused_by(&["SPV_AMD_gpu_shader_int16"]), INT16)
                }
                (Opcode::TypeInt, [8, ..]) => ("int 8", Level::Error, INT8),
                (Opcode::TypeInt, [4, ..]) => ("int 4", Level::Error, 0),
                (Opcode::TypeInt, [_, ..]) => ("int of any width", Level::Error, 0),
                (_, [64]) => ("float 64", Level::Error, 0),
                (_, [16]) => (
                    "float 16",
                    excused_by(&[
                        "SPV_AMD_gpu_shader_half_float",
                        "SPV_AMD_gpu_shader_half_float_fetch",
                    ]),
                    FLOAT16,
                ),
                // An encoding names its own capability, and its extension allows it in any storage.
                (_, [_, _]) => return self.doubt_storage(),
                _ => return,
            };
        self.found_at_most(key, level);
        self.contains(contents);
        self.has_small_types |= contents != 0;
        if contents == FLOAT16 && self.is_kernel {
            self.found("half in a kernel");
        }
        if contents != 0 && self.has_untyped_pointers() {
            self.doubt_storage();
        }
    }

    fn doubt_storage(&mut self) {
        for place in ["buffer", "uniform", "push", "interface", "workgroup"] {
            self.doubt(&format!("{place} storage"));
        }
    }

    /// Through those, the type of what is in memory does not show.
    pub(super) fn has_untyped_pointers(&self) -> bool {
        self.declares("UntypedPointersKHR") || self.declares("DescriptorHeapEXT")
    }

    fn variable(&mut self, variable: Instruction<'a>) {
        let (class, data) = self.variable_type(variable);
        let Some(data) = data else { return };
        let contents = self.contents_of(data.word(1));
        let is = |name| {
            self.element(data)
                .0
                .result_id()
                .is_some_and(|id| self.analysis.is_decorated(id, name))
        };
        let place = match class {
            "StorageBuffer" | "ShaderRecordBufferKHR" => "buffer",
            "Uniform" if is("BufferBlock") => "buffer",
            "Uniform" => "uniform",
            "PushConstant" => "push",
            "Input" | "Output" => "interface",
            "Workgroup" if is("Block") => "workgroup",
            _ => return self.arithmetic(contents, Level::Error),
        };
        if place == "workgroup" {
            self.found("workgroup block");
        }
        self.storage(place, contents, Level::Error);
    }

    /// A variable's storage class, and the type of what it holds.
    pub(super) fn variable_type(
        &self,
        variable: Instruction<'a>,
    ) -> (&'static str, Option<Instruction<'a>>) {
        let (class, pointee) = self.pointer(self.definition(variable.word(1)));
        (class, pointee.or_else(|| self.definition(variable.word(4))))
    }

    fn storage(&mut self, place: &str, contents: u8, level: Level) {
        for (bit, capability, _) in ARITHMETIC
            .into_iter()
            .filter(|it| contents & it.0 != 0 && !self.is_kernel)
            .collect::<Vec<_>>()
        {
            // spirv-val does not look at storage once the type is fully allowed.
            let most = match () {
                () if self.has_untyped_pointers() => Level::Keep,
                () if self.declares(capability) => Level::Warning,
                () => level,
            };
            match (place, bit) {
                ("interface", INT8) => self.arithmetic(INT8, level),
                _ => self.found_at_most(
                    &format!("{place} storage {}", if bit == INT8 { 8 } else { 16 }),
                    most,
                ),
            }
        }
    }

    /// With a storage capability alone, a small value may only be loaded, stored, copied and
    /// converted to another width, and only as a scalar, a vector or a matrix.
    fn small_values(&mut self, instruction: Instruction<'a>) {
        let (opcode, result) = (instruction.opcode(), instruction.result_type());
        let made = self.contents_of(result.map(|id| id.0)) & SMALL;
        let is_aggregate = || {
            self.definition(instruction.word(1))
                .is_some_and(|it| matches!(it.opcode(), Opcode::TypeStruct | Opcode::TypeArray))
        };
        match opcode {
            Opcode::Load if made != 0 && is_aggregate() => {
                return self.arithmetic(made, Level::Error);
            }
            Opcode::Load
            | Opcode::Store
            | Opcode::CopyObject
            | Opcode::FConvert
            | Opcode::UConvert
            | Opcode::SConvert => return,
            Opcode::Undef => self.arithmetic(made, Level::Error),
            _ if made != 0 && class_of(instruction) == "Constant-Creation" => {
                self.arithmetic(made, Level::Error)
            }
            _ => self.arithmetic(made, Level::Warning),
        }
        if matches!(class_of(instruction), "Debug" | "Annotation")
            || instruction
                .extended()
                .is_some_and(|it| it.kind().name().starts_with("NonSemantic."))
        {
            return;
        }
        let mut taken = 0;
        instruction.for_each_operand(|operand| {
            if let Value::Id(id) = operand.value {
                taken |= self.contents_of(self.type_of(Some(id.0)).and_then(|it| it.word(1)));
            }
        });
        self.arithmetic(taken, Level::Error);
    }

    fn arithmetic(&mut self, contents: u8, level: Level) {
        for (_, _, key) in ARITHMETIC.into_iter().filter(|it| contents & it.0 != 0) {
            self.found_at_most(
                key,
                if self.is_kernel {
                    level.min(Level::Warning)
                } else {
                    level
                },
            );
        }
    }

    fn contains(&mut self, contents: u8) {
        if contents != 0 {
            self.contents.resize(self.row as usize, 0);
            self.contents.push(contents);
        }
    }

    /// What the type whose id is in `word` contains.
    #[inline]
    pub(super) fn contents_of(&self, word: Option<u32>) -> u8 {
        let row = word.and_then(|id| self.analysis.module.definition_index(Id(id)));
        row.and_then(|row| self.contents.get(row))
            .copied()
            .unwrap_or(0)
    }

    /// The width of a scalar type, or of a vector's components.
    pub(super) fn width(&self, type_: Option<Instruction<'a>>) -> u32 {
        self.scalar(type_).and_then(|it| it.word(2)).unwrap_or(0)
    }

    fn encoding(&self, type_: Option<Instruction<'a>>) -> &'static str {
        let float = type_.filter(|it| it.opcode() == Opcode::TypeFloat);
        name_of(Kind::FPEncoding, float.and_then(|it| it.word(3)))
    }
}
