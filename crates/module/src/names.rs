//! Friendly names for ids, the same that spirv-dis gives.
//!
//! Instructions suggest names in module order, and an id keeps its first. A name that is taken gets
//! the lowest free suffix `_0`, `_1` and so on.

use std::fmt::Write;

use hashbrown::hash_table::{Entry, HashTable};
use spvlens_grammar::{Kind, LiteralString, Opcode};

use crate::hash::{NameHasher, widen};
use crate::id::{Id, IdMap};
use crate::limits::{MAX_NAME_BYTES, MAX_NAME_TOTAL_BYTES, UNIVERSAL_ID_BOUND};
use crate::module::{Instruction, Module};
use crate::operands::Value;

/// Stands for the name of an id that is called by its number. Most are, so those are not stored.
const NUMERIC: u32 = 0;

#[derive(Debug)]
pub(crate) struct Names {
    /// Every name, each with its `%`, one after another.
    text: String,
    /// Name `n` runs from `ends[n - 1]` to `ends[n]`.
    ends: Vec<u32>,
    of_id: IdMap,
}

impl Names {
    pub(crate) fn of(module: &Module) -> Self {
        // Nearly all names come from before the first function. Growing the table would be slow.
        let instructions = module.instructions().take(UNIVERSAL_ID_BOUND as usize);
        let expected = instructions
            .take_while(|it| it.opcode() != Opcode::Function)
            .count();
        let mut namer = Namer {
            names: Self {
                text: String::new(),
                ends: vec![0],
                of_id: module.id_map(),
            },
            taken: HashTable::with_capacity(expected),
            next_suffixes: Vec::new(),
            hasher: NameHasher::default(),
            has_all_digit_name: false,
            candidate: String::new(),
        };
        for (id, name) in module
            .written_names
            .iter()
            .filter(|it| it.1.len() <= MAX_NAME_BYTES)
        {
            namer.candidate.clone_from(name);
            namer.assign(*id);
        }
        for (index, instruction) in module.instructions().enumerate() {
            // The remaining ids go by their numbers, unless a name may have taken one of those.
            if index >= module.naming_end && !namer.has_all_digit_name {
                break;
            }
            namer.instruction(instruction);
        }
        namer.names
    }

    /// The name of `id` with its `%`, or `None` if it goes by its number.
    #[inline]
    pub(crate) fn get(&self, id: Id) -> Option<&str> {
        self.of_id
            .get(id)
            .filter(|&name| name != NUMERIC)
            .map(|name| self.text(name))
    }

    #[inline]
    fn text(&self, name: u32) -> &str {
        &self.text[self.ends[name as usize - 1] as usize..self.ends[name as usize] as usize]
    }
}

struct Namer {
    names: Names,
    /// The number of each name. With nothing more in it, a large table stays in the cache.
    taken: HashTable<u32>,
    /// For each name that was wanted twice, the suffix below which all are taken too. Starting there
    /// keeps repeated names from being quadratic.
    next_suffixes: Vec<u32>,
    hasher: NameHasher,
    /// Whether some name could collide with an id's number.
    has_all_digit_name: bool,
    /// The name being built, with its `%`.
    candidate: String,
}

impl Namer {
    fn instruction(&mut self, instruction: Instruction<'_>) {
        let target = match instruction.opcode() {
            Opcode::Name | Opcode::Decorate => instruction.word(1).map(Id),
            _ => instruction.result_id(),
        };
        let Some(id) = target.filter(|&id| self.names.of_id.get(id).is_none()) else {
            return;
        };
        self.candidate.clear();
        self.candidate.push('%');
        let has_suggestion = self.suggest(instruction).is_some();
        if !has_suggestion && instruction.opcode() == Opcode::Decorate {
            return;
        }
        let fits = self.candidate[1..].len() <= MAX_NAME_BYTES
            && self.names.text.len() < MAX_NAME_TOTAL_BYTES;
        if has_suggestion && fits {
            self.assign(id);
        } else if self.has_all_digit_name {
            self.candidate.truncate(1);
            self.push_number(id.0);
            self.assign(id);
        } else {
            self.names.of_id.insert_new(id, NUMERIC);
        }
    }

    /// Appends the name that `instruction` suggests to the candidate, if it suggests one.
    fn suggest(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let word = |index| instruction.word(index);
        match instruction.opcode() {
            Opcode::Name => self.push_sanitized(instruction.string_at(2)),
            Opcode::Decorate => {
                Kind::Decoration
                    .by_value(word(2)?)
                    .filter(|entry| entry.name() == "BuiltIn")?;
                self.candidate.extend(built_in_name(word(3)?)?);
            }
            Opcode::TypeInt => self.push_integer_type(word(2)?, word(3)? != 0),
            Opcode::TypeFloat => self.push_float_type(word(2)?, word(3)),
            opcode @ (Opcode::TypeVector | Opcode::TypeMatrix) => {
                self.candidate.push_str(if opcode == Opcode::TypeVector {
                    "v"
                } else {
                    "mat"
                });
                self.push_number(word(3)?);
                self.push_name_of("", word(2)?);
            }
            Opcode::TypeArray => {
                self.push_name_of("_arr_", word(2)?);
                self.push_name_of("_", word(3)?);
            }
            Opcode::TypeRuntimeArray => self.push_name_of("_runtimearr_", word(2)?),
            Opcode::TypeNodePayloadArrayAMDX => self.push_name_of("_payloadarr_", word(2)?),
            Opcode::TypePointer => {
                self.push_enumerant("_ptr_", Kind::StorageClass, word(2)?);
                self.push_name_of("_", word(3)?);
            }
            Opcode::TypeUntypedPointerKHR => {
                self.push_enumerant("_ptr_", Kind::StorageClass, word(2)?)
            }
            Opcode::TypePipe => self.push_enumerant("Pipe", Kind::AccessQualifier, word(2)?),
            Opcode::TypeOpaque => {
                self.candidate.push_str("Opaque_");
                self.push_sanitized(instruction.string_at(2));
            }
            Opcode::TypeStruct => {
                self.candidate.push_str("_struct_");
                self.push_number(word(1)?);
            }
            Opcode::Constant => self.push_constant(instruction)?,
            opcode => self.candidate.push_str(fixed_name(opcode)?),
        }
        Some(())
    }

    fn push_integer_type(&mut self, width: u32, signed: bool) {
        let sign = if signed { "" } else { "u" };
        match width {
            8 => self.candidate.extend([sign, "char"]),
            16 => self.candidate.extend([sign, "short"]),
            32 => self.candidate.extend([sign, "int"]),
            64 => self.candidate.extend([sign, "long"]),
            _ => _ = write!(self.candidate, "{}{width}", if signed { "i" } else { "u" }),
        }
    }

    fn push_float_type(&mut self, width: u32, encoding: Option<u32>) {
        let encoding = encoding.and_then(|value| Kind::FPEncoding.by_value(value));
        let name = match (encoding.map(|entry| entry.name()), width) {
            (Some("BFloat16KHR"), _) => "bfloat16",
            (Some("Float8E4M3EXT"), _) => "fp8e4m3",
            (Some("Float8E5M2EXT"), _) => "fp8e5m2",
            (Some("Float8UnsignedE8M0EXT"), _) => "fp8e8m0",
            (Some("Float6E2M3EXT"), _) => "fp6e2m3",
            (Some("Float6E3M2EXT"), _) => "fp6e3m2",
            (Some("Float4E2M1EXT"), _) => "fp4e2m1",
            (Some("MXInt8EXT"), _) => "mxint8",
            (_, 16) => "half",
            (_, 32) => "float",
            (_, 64) => "double",
            _ => &format!("fp{width}"),
        };
        self.candidate.push_str(name);
    }

    fn push_constant(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let mut value = None;
        instruction.for_each_operand(|operand| {
            if let Value::Number(number) = operand.value {
                number.spell(value.insert(String::new()));
            }
        });
        self.push_name_of("", instruction.word(1)?);
        self.candidate.push('_');
        let spell = |byte| if byte == b'-' { 'n' } else { sanitize(byte) };
        self.candidate.extend(value?.bytes().map(spell));
        Some(())
    }

    fn push_enumerant(&mut self, prefix: &str, kind: Kind, value: u32) {
        match kind.by_value(value) {
            Some(entry) => self.candidate.extend([prefix, entry.name()]),
            None => _ = write!(self.candidate, "{prefix}{}{value}", kind.name()),
        }
    }

    fn push_name_of(&mut self, prefix: &str, id: u32) {
        self.candidate.push_str(prefix);
        match self.names.get(Id(id)) {
            Some(name) => self.candidate.push_str(&name[1..]),
            None => self.push_number(id),
        }
    }

    fn push_sanitized(&mut self, string: LiteralString<'_>) {
        let start = self.candidate.len();
        self.candidate.extend(string.bytes().map(sanitize));
        if self.candidate.len() == start {
            self.candidate.push('_');
        }
    }

    fn push_number(&mut self, number: u32) {
        self.candidate.push_str(itoa::Buffer::new().format(number));
    }

    /// Gives `id` the candidate, or the candidate with its lowest free suffix.
    fn assign(&mut self, id: Id) {
        if let Some(number) = as_number(&self.candidate[1..]) {
            self.has_all_digit_name = true;
            if self.names.of_id.get(number) == Some(NUMERIC) {
                self.claim();
            }
        }
        if let Some(base) = self.claim() {
            let (base, base_length) = (base as usize, self.candidate.len());
            if self.next_suffixes.len() <= base {
                self.next_suffixes.resize(base + 1, 0);
            }
            loop {
                self.candidate.truncate(base_length);
                self.candidate.push('_');
                self.push_number(self.next_suffixes[base]);
                self.next_suffixes[base] += 1;
                if self.claim().is_none() {
                    break;
                }
            }
        }
        self.names
            .of_id
            .insert_new(id, self.names.ends.len() as u32 - 1);
    }

    /// Stores the candidate as the newest name, or gives the name that already has its text.
    fn claim(&mut self) -> Option<u32> {
        let (names, hash) = (&self.names, |text: &str| {
            widen(self.hasher.hash(text.as_bytes()))
        });
        let is_candidate = |&name: &u32| names.text(name) == self.candidate;
        let rehash = |&name: &u32| hash(names.text(name));
        match self
            .taken
            .entry(hash(&self.candidate), is_candidate, rehash)
        {
            Entry::Occupied(taken) => return Some(*taken.get()),
            Entry::Vacant(free) => free.insert(names.ends.len() as u32),
        };
        self.names.text.push_str(&self.candidate);
        self.names.ends.push(self.names.text.len() as u32);
        None
    }
}

/// The id whose number is spelt exactly like `name`.
fn as_number(name: &str) -> Option<Id> {
    name.starts_with(|first: char| matches!(first, '1'..='9'))
        .then(|| name.parse().ok())?
        .map(Id)
}

fn sanitize(byte: u8) -> char {
    if byte.is_ascii_alphanumeric() {
        byte.into()
    } else {
        '_'
    }
}

fn fixed_name(opcode: Opcode) -> Option<&'static str> {
    Some(match opcode {
        Opcode::TypeVoid => "void",
        Opcode::TypeBool => "bool",
        Opcode::TypeEvent => "Event",
        Opcode::TypeDeviceEvent => "DeviceEvent",
        Opcode::TypeReserveId => "ReserveId",
        Opcode::TypeQueue => "Queue",
        Opcode::TypePipeStorage => "PipeStorage",
        Opcode::TypeNamedBarrier => "NamedBarrier",
        Opcode::ConstantTrue => "true",
        Opcode::ConstantFalse => "false",
        _ => return None,
    })
}

/// The pieces of a BuiltIn's name. spirv-dis names those of SPIR-V 1.0 and a few more, the
/// graphics and compute ones as GLSL spells them.
fn built_in_name(value: u32) -> Option<[&'static str; 3]> {
    let name = Kind::BuiltIn.by_value(value)?.name();
    Some(match (value, name) {
        (_, "NumWorkgroups") => ["gl_", "NumWorkGroups", ""],
        (_, "WorkgroupSize") => ["gl_", "WorkGroupSize", ""],
        (_, "WorkgroupId") => ["gl_", "WorkGroup", "ID"],
        (0..=29 | 42 | 43, _) | (_, "BaseInstance") => match name.strip_suffix("Id") {
            Some(stem) => ["gl_", stem, "ID"],
            None => ["gl_", name, ""],
        },
        // The kernel and subgroup built-ins, WorkDim to SubgroupLocalInvocationId.
        (30..=41, _) => ["", name, ""],
        // SubgroupEqMask to SubgroupLtMask.
        (4416..=4420, _) => ["", name, "KHR"],
        _ => return None,
    })
}
