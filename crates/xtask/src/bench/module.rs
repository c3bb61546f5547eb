//! Writes valid Vulkan compute shaders of any size, in the manner of a compiler that does not
//! optimise: named locals, line numbers, loads and stores, extended instructions, branches, calls.

use fastrand::Rng;

/// What a module is made of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// Many small functions, in which no two ids share a name.
    Typical,
    /// The same statements in a single function.
    OneFunction,
    /// Almost nothing but arrays, structs, pointers and constants.
    ManyTypes,
    /// Like the first, but every local variable is called `param`.
    SameNames,
}

impl Shape {
    pub(super) const ALL: [Self; 4] = [
        Self::Typical,
        Self::OneFunction,
        Self::ManyTypes,
        Self::SameNames,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Typical => "typical",
            Self::OneFunction => "one-function",
            Self::ManyTypes => "many-types",
            Self::SameNames => "same-names",
        }
    }
}

/// How a module stands to the usual one of its shape and size.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Variant {
    Usual,
    /// With other id numbers, and an edit in one statement or group of types in [`EDIT_ONE_IN`].
    Changed,
    /// With other names, and with statements and types that are drawn from this seed.
    Unrelated(u64),
}

/// The opcodes that are used (SPIR-V specification, "Instructions").
#[derive(Clone, Copy)]
enum Op {
    Name = 5,
    String = 7,
    Line = 8,
    ExtInstImport = 11,
    ExtInst = 12,
    MemoryModel = 14,
    EntryPoint = 15,
    ExecutionMode = 16,
    Capability = 17,
    TypeVoid = 19,
    TypeBool = 20,
    TypeInt = 21,
    TypeFloat = 22,
    TypeVector = 23,
    TypeArray = 28,
    TypeStruct = 30,
    TypePointer = 32,
    TypeFunction = 33,
    Constant = 43,
    ConstantComposite = 44,
    Function = 54,
    FunctionParameter = 55,
    FunctionEnd = 56,
    FunctionCall = 57,
    Variable = 59,
    Load = 61,
    Store = 62,
    AccessChain = 65,
    Decorate = 71,
    MemberDecorate = 72,
    FNegate = 127,
    FAdd = 129,
    FSub = 131,
    FMul = 133,
    VectorTimesScalar = 142,
    Dot = 148,
    FOrdLessThan = 184,
    SelectionMerge = 247,
    Label = 248,
    Branch = 249,
    BranchConditional = 250,
    Return = 253,
    ReturnValue = 254,
}

const MAGIC: u32 = 0x0723_0203;
const VERSION_1_0: u32 = 0x0001_0000;
const SHADER: u32 = 1;
const LOGICAL_GLSL450: [u32; 2] = [0, 1];
const GL_COMPUTE: u32 = 5;
const LOCAL_SIZE: u32 = 17;
const STORAGE_UNIFORM: u32 = 2;
const DECORATION_BLOCK: u32 = 2;
const BINDING: u32 = 33;
const DESCRIPTOR_SET: u32 = 34;
const OFFSET: u32 = 35;
const STORAGE_FUNCTION: u32 = 7;
const NO_CONTROL: u32 = 0;
const GLSL_FMAX: u32 = 40;

// The ids that every function uses.
const GLSL: u32 = 1;
const FILE: u32 = 2;
const MAIN: u32 = 3;
const VOID: u32 = 4;
const BOOL: u32 = 5;
const FLOAT: u32 = 6;
const VEC4: u32 = 7;
const VEC4_POINTER: u32 = 8;
const MAIN_TYPE: u32 = 9;
const HELPER_TYPE: u32 = 10;
const HALF: u32 = 11;
const UINT: u32 = 12;
const ZERO: u32 = 13;
const BLOCK: u32 = 14;
const BLOCK_POINTER: u32 = 15;
const UNIFORM_POINTER: u32 = 16;
const UNIFORMS: u32 = 17;
const HALVES: u32 = 18;
const FIRST_FREE: u32 = 19;

const LOCALS: [&str; 4] = ["radiance", "tangentFrame", "offset", "weightedSum"];
const STATEMENTS: usize = 12;

const EDIT_ONE_IN: usize = 200;

/// The bits that a changed copy flips in each id but the fixed ones.
const RENUMBERING: u32 = 0x2d5;

/// A little less than a statement takes on average.
const STATEMENT_BYTES: usize = 104;

/// A module of a little over `size` bytes, whose entry point makes at most one call.
pub(super) fn generate(shape: Shape, size: usize) -> Vec<u8> {
    generate_variant(shape, size, Variant::Usual)
}

pub(super) fn generate_variant(shape: Shape, size: usize, variant: Variant) -> Vec<u8> {
    write(shape, size, variant, 1)
}

/// Likewise, but the entry point reaches every function.
pub(super) fn generate_all_called(shape: Shape, size: usize) -> Vec<u8> {
    write(shape, size, Variant::Usual, usize::MAX)
}

fn write(shape: Shape, size: usize, variant: Variant, calls_in_main: usize) -> Vec<u8> {
    let mut writer = Writer {
        shape,
        variant,
        random: Rng::with_seed(match variant {
            Variant::Unrelated(seed) => seed,
            _ => 0,
        }),
        names: Vec::new(),
        code: Vec::new(),
        bound: FIRST_FREE,
        line: 0,
        inserted_ids: 0,
    };
    // Only every other function makes a call, and to one that makes none: validating a long chain
    // of calls takes quadratic time.
    let mut uncalled = Vec::new();
    while 4 * (writer.names.len() + writer.code.len() - 4 * writer.inserted_ids as usize) < size {
        match shape {
            Shape::ManyTypes => writer.types(),
            Shape::OneFunction => uncalled.push(writer.helper(None, size / STATEMENT_BYTES)),
            _ => {
                let leaf = writer.helper(None, STATEMENTS);
                uncalled.push(writer.helper(Some(leaf), STATEMENTS));
            }
        }
    }
    writer.main(&uncalled[uncalled.len().saturating_sub(calls_in_main)..]);

    let bound = writer.bound
        + if variant == Variant::Changed {
            RENUMBERING
        } else {
            0
        };
    let mut words = vec![MAGIC, VERSION_1_0, 0, bound, 0];
    push(&mut words, Op::Capability, &[SHADER]);
    push_text(&mut words, Op::ExtInstImport, &[GLSL], "GLSL.std.450");
    push(&mut words, Op::MemoryModel, &LOGICAL_GLSL450);
    push_text(&mut words, Op::EntryPoint, &[GL_COMPUTE, MAIN], "main");
    push(&mut words, Op::ExecutionMode, &[MAIN, LOCAL_SIZE, 64, 1, 1]);
    push_text(&mut words, Op::String, &[FILE], "bench.comp");
    words.append(&mut writer.names);
    push(&mut words, Op::Decorate, &[BLOCK, DECORATION_BLOCK]);
    push(&mut words, Op::MemberDecorate, &[BLOCK, 0, OFFSET, 0]);
    push(&mut words, Op::Decorate, &[UNIFORMS, DESCRIPTOR_SET, 0]);
    push(&mut words, Op::Decorate, &[UNIFORMS, BINDING, 0]);
    push(&mut words, Op::TypeVoid, &[VOID]);
    push(&mut words, Op::TypeBool, &[BOOL]);
    push(&mut words, Op::TypeFloat, &[FLOAT, 32]);
    push(&mut words, Op::TypeVector, &[VEC4, FLOAT, 4]);
    push(
        &mut words,
        Op::TypePointer,
        &[VEC4_POINTER, STORAGE_FUNCTION, VEC4],
    );
    push(&mut words, Op::TypeFunction, &[MAIN_TYPE, VOID]);
    push(&mut words, Op::TypeFunction, &[HELPER_TYPE, VEC4, VEC4]);
    push(&mut words, Op::Constant, &[FLOAT, HALF, 0.5f32.to_bits()]);
    push(
        &mut words,
        Op::ConstantComposite,
        &[VEC4, HALVES, HALF, HALF, HALF, HALF],
    );
    push(&mut words, Op::TypeInt, &[UINT, 32, 0]);
    push(&mut words, Op::Constant, &[UINT, ZERO, 0]);
    push(&mut words, Op::TypeStruct, &[BLOCK, VEC4]);
    push(
        &mut words,
        Op::TypePointer,
        &[BLOCK_POINTER, STORAGE_UNIFORM, BLOCK],
    );
    push(
        &mut words,
        Op::TypePointer,
        &[UNIFORM_POINTER, STORAGE_UNIFORM, VEC4],
    );
    push(
        &mut words,
        Op::Variable,
        &[BLOCK_POINTER, UNIFORMS, STORAGE_UNIFORM],
    );
    words.append(&mut writer.code);
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

struct Writer {
    shape: Shape,
    variant: Variant,
    random: Rng,
    names: Vec<u32>,
    code: Vec<u32>,
    bound: u32,
    line: u32,
    /// Of the instructions that the edits added, which must neither change a name nor make the copy end sooner.
    inserted_ids: u32,
}

impl Writer {
    /// A function from `vec4` to `vec4` that calls `callee`, if there is one.
    fn helper(&mut self, callee: Option<u32>, statements: usize) -> u32 {
        let function = self.value(Op::Function, VEC4, &[NO_CONTROL, HELPER_TYPE]);
        let name = self.name("shade", function) + "(vf4;";
        push_text(&mut self.names, Op::Name, &[function], &name);
        let argument = self.value(Op::FunctionParameter, VEC4, &[]);
        let entry = self.id();
        self.emit(Op::Label, &[entry]);
        let locals = LOCALS.map(|stem| {
            let local = self.value(Op::Variable, VEC4_POINTER, &[STORAGE_FUNCTION]);
            let name = match self.shape {
                Shape::SameNames => "param".to_owned(),
                _ => self.name(stem, local),
            };
            push_text(&mut self.names, Op::Name, &[local], &name);
            local
        });
        for local in locals {
            self.emit(Op::Store, &[local, argument]);
        }
        for index in 0..statements {
            let places = [0, 1, 2].map(|step| locals[self.vary(index + step) % locals.len()]);
            let index = self.vary(index);
            self.statement(index, places);
        }
        let tint = self.value(Op::AccessChain, UNIFORM_POINTER, &[UNIFORMS, ZERO]);
        let [tint, local] = [tint, locals[0]].map(|it| self.value(Op::Load, VEC4, &[it]));
        let mut result = self.value(Op::FMul, VEC4, &[tint, local]);
        if let Some(callee) = callee {
            result = self.value(Op::FunctionCall, VEC4, &[callee, result]);
        }
        self.emit(Op::ReturnValue, &[result]);
        self.emit(Op::FunctionEnd, &[]);
        function
    }

    fn types(&mut self) {
        let length = match self.variant {
            Variant::Unrelated(_) => self.bound + (1 << 24),
            _ => self.bound + u32::from(self.edits()),
        };
        let length = self.value(Op::Constant, UINT, &[length]);
        let [array, record, pointer] = [(); 3].map(|()| self.id());
        let name = self.name("Record", record);
        push_text(&mut self.names, Op::Name, &[record], &name);
        self.emit(Op::TypeArray, &[array, VEC4, length]);
        let members = [FLOAT, array, VEC4, array, UINT, FLOAT, VEC4, VEC4];
        let members = (0..members.len()).map(|it| members[self.vary(it) % members.len()]);
        let operands = Vec::from_iter([record].into_iter().chain(members));
        self.emit(Op::TypeStruct, &operands);
        self.emit(Op::TypePointer, &[pointer, STORAGE_FUNCTION, record]);
    }

    /// Stores something made of two locals in a third.
    fn statement(&mut self, index: usize, [target, a, b]: [u32; 3]) {
        self.line += 1;
        let column = self.vary(0) as u32;
        self.emit(Op::Line, &[FILE, self.line, column]);
        let [a, b] = [a, b].map(|local| self.value(Op::Load, VEC4, &[local]));
        let is_edited = self.edits();
        let value = match index % 5 {
            0 if is_edited => self.value(Op::FSub, VEC4, &[a, b]),
            1 if is_edited => self.value(Op::ExtInst, VEC4, &[GLSL, GLSL_FMAX, a, HALVES]),
            2 if is_edited => {
                let negated = self.inserted(Op::FNegate, a);
                self.value(Op::FMul, VEC4, &[negated, b])
            }
            0 => self.value(Op::FAdd, VEC4, &[a, b]),
            1 => self.value(Op::ExtInst, VEC4, &[GLSL, GLSL_FMAX, a, b]),
            2 => self.value(Op::FMul, VEC4, &[a, b]),
            3 => {
                let scaled = self.value(Op::VectorTimesScalar, VEC4, &[a, HALF]);
                self.value(Op::FAdd, VEC4, &[scaled, b])
            }
            _ => return self.store_if_small(target, a, b),
        };
        self.emit(Op::Store, &[target, value]);
    }

    fn store_if_small(&mut self, target: u32, a: u32, b: u32) {
        let product = self.value(Op::Dot, FLOAT, &[a, b]);
        let is_small = self.value(Op::FOrdLessThan, BOOL, &[product, HALF]);
        let (then, merge) = (self.id(), self.id());
        self.emit(Op::SelectionMerge, &[merge, NO_CONTROL]);
        self.emit(Op::BranchConditional, &[is_small, then, merge]);
        self.emit(Op::Label, &[then]);
        self.emit(Op::Store, &[target, a]);
        self.emit(Op::Branch, &[merge]);
        self.emit(Op::Label, &[merge]);
    }

    fn main(&mut self, callees: &[u32]) {
        self.emit(Op::Function, &[VOID, MAIN, NO_CONTROL, MAIN_TYPE]);
        let entry = self.id();
        self.emit(Op::Label, &[entry]);
        for &callee in callees {
            self.value(Op::FunctionCall, VEC4, &[callee, HALVES]);
        }
        self.emit(Op::Return, &[]);
        self.emit(Op::FunctionEnd, &[]);
    }

    fn value(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        let id = self.id();
        self.emit(op, &[&[ty, id], operands].concat());
        id
    }

    fn emit(&mut self, op: Op, operands: &[u32]) {
        push(&mut self.code, op, operands);
    }

    fn id(&mut self) -> u32 {
        self.bound += 1;
        self.renumbered(self.bound - 1)
    }

    /// Twice gives the first number again.
    fn renumbered(&self, id: u32) -> u32 {
        match self.variant {
            Variant::Changed => FIRST_FREE + ((id - FIRST_FREE) ^ RENUMBERING),
            _ => id,
        }
    }

    /// One that no other id has, and that a changed copy keeps.
    fn name(&self, stem: &str, id: u32) -> String {
        let prefix = if matches!(self.variant, Variant::Unrelated(_)) {
            "other_"
        } else {
            ""
        };
        format!("{prefix}{stem}{}", self.renumbered(id) - self.inserted_ids)
    }

    fn edits(&mut self) -> bool {
        self.variant == Variant::Changed && self.random.usize(..EDIT_ONE_IN) == 0
    }

    /// `usual`, or for an unrelated module any number.
    fn vary(&mut self, usual: usize) -> usize {
        match self.variant {
            Variant::Unrelated(_) => self.random.usize(1..=1000),
            _ => usual,
        }
    }

    fn inserted(&mut self, op: Op, operand: u32) -> u32 {
        self.inserted_ids += 1;
        self.value(op, VEC4, &[operand])
    }
}

fn push(words: &mut Vec<u32>, op: Op, operands: &[u32]) {
    words.push((operands.len() as u32 + 1) << 16 | op as u32);
    words.extend(operands);
}

/// An instruction whose last operand is a string.
fn push_text(words: &mut Vec<u32>, op: Op, operands: &[u32], text: &str) {
    let padded = [text.as_bytes(), &[0; 4]].concat();
    let text = padded.as_chunks().0.iter().copied().map(u32::from_le_bytes);
    push(
        words,
        op,
        &operands.iter().copied().chain(text).collect::<Vec<_>>(),
    );
}
