//! Writes random compute shaders that always end and have no undefined behaviour.
//!
//! They use integers only. GLSL leaves the order of some side effects open, but the module that
//! glslang writes has one order, and a decompiler must keep that.

mod expression;
mod statement;

use fastrand::Rng;

/// The size of `Slot`.
pub(super) const SLOT_WORDS: usize = 16;

/// The word of a slot that gets `path`, which is a hash of the branches that were taken.
pub(super) const PATH_WORD: usize = 15;

const PRELUDE: &str = "\
#version 460
layout(local_size_x = 1) in;
struct Slot { uvec4 v; uint u[4]; int s[4]; uint counter; int level; uint digest; uint path; };
layout(binding = 0, std430) buffer Slots { Slot slots[]; };
#define slot slots[gl_WorkGroupID.x]
struct Pair { uint u; ivec2 s; };
uint path = 1u;
uint gu;
int gs;
ivec3 gv;
";

/// The functions besides `main`. Each may call those before it.
const FUNCTIONS: usize = 2;

/// About how many statements a function gets, and `main`. Lavapipe's time to compile grows with
/// their number after inlining, so a call costs those of the function.
const FUNCTION_BUDGET: usize = 4;
const MAIN_BUDGET: usize = 22;

/// Counted through calls. Lavapipe ends all loops after 65,535 iterations in all.
const MAX_LOOP_DEPTH: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Scalar {
    Uint,
    Int,
}

/// Something to read. One of `width` above 1 is a vector.
#[derive(Clone)]
struct Variable {
    /// `#` stands for an index from 0 to 3.
    text: String,
    scalar: Scalar,
    width: usize,
    is_writable: bool,
}

#[derive(Clone)]
struct Function {
    name: String,
    result: Scalar,
    /// The qualifier, type and width of each.
    parameters: Vec<(&'static str, Scalar, usize)>,
    cost: usize,
    loop_depth: usize,
}

struct Generator {
    random: Rng,
    text: String,
    functions: Vec<Function>,
    variables: Vec<Variable>,
    /// None in `main`.
    result: Option<Scalar>,
    /// An expression that depends on every local variable, so that each write to one shows.
    digest: String,
    has_aggregates: bool,
    spent: usize,
    budget: usize,
    indent: usize,
    loop_depth: usize,
    deepest_loop: usize,
    switch_depth: usize,
    names: usize,
}

pub(super) fn compute_shader(seed: u64) -> String {
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        text: PRELUDE.to_owned(),
        functions: Vec::new(),
        variables: Vec::new(),
        result: None,
        digest: String::new(),
        has_aggregates: false,
        spent: 0,
        budget: 0,
        indent: 0,
        loop_depth: 0,
        deepest_loop: 0,
        switch_depth: 0,
        names: 0,
    };
    for _ in 0..FUNCTIONS {
        generator.function();
    }
    generator.main();
    generator.text
}

impl Scalar {
    fn name(self, width: usize) -> String {
        match (self, width) {
            (Self::Uint, 1) => "uint".to_owned(),
            (Self::Int, 1) => "int".to_owned(),
            (Self::Uint, _) => format!("uvec{width}"),
            (Self::Int, _) => format!("ivec{width}"),
        }
    }

    fn literal(self, value: i32) -> String {
        match self {
            Self::Uint => format!("{}u", value.cast_unsigned()),
            Self::Int if value < 0 => format!("({value})"),
            Self::Int => value.to_string(),
        }
    }

    fn other(self) -> Self {
        match self {
            Self::Uint => Self::Int,
            Self::Int => Self::Uint,
        }
    }
}

impl Generator {
    fn function(&mut self) {
        let (name, result) = (self.name("f"), self.scalar());
        self.begin(Some(result), FUNCTION_BUDGET);
        let (mut parameters, mut declarations, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..self.random.usize(1..=3) {
            let qualifier = self.pick(&["in", "const in", "inout", "inout", "out"]);
            let (name, scalar, width) = (self.name("p"), self.scalar(), self.pick(&[1, 1, 1, 2]));
            parameters.push((qualifier, scalar, width));
            declarations.push(format!("{qualifier} {} {name}", scalar.name(width)));
            match qualifier {
                "out" => outputs.push((name, scalar, width)),
                _ => self.declare(&name, scalar, width, qualifier != "const in"),
            }
        }
        self.open(&format!(
            "{} {name}({}) {{",
            result.name(1),
            declarations.join(", ")
        ));
        for (name, scalar, width) in outputs {
            let value = self.value(scalar, width, 1);
            self.line(&format!("{name} = {value};"));
            self.declare(&name, scalar, width, true);
        }
        let scalar = self.scalar();
        self.local(scalar, 1);
        self.body();
        self.functions.push(Function {
            name,
            result,
            parameters,
            cost: self.spent,
            loop_depth: self.deepest_loop,
        });
    }

    fn main(&mut self) {
        self.begin(None, MAIN_BUDGET);
        self.open("void main() {");
        self.line("gu = slot.digest;");
        self.line("gs = int(slot.path);");
        self.line("gv = ivec3(slot.v.wzy) + slot.level;");
        for scalar in [Scalar::Uint, Scalar::Uint, Scalar::Int, Scalar::Int] {
            self.local(scalar, 1);
        }
        let (scalar, width) = (self.scalar(), self.random.usize(2..=4));
        self.local(scalar, width);
        if self.random.bool() {
            self.aggregates();
        }
        self.body();
    }

    fn begin(&mut self, result: Option<Scalar>, budget: usize) {
        (self.result, self.budget, self.spent, self.deepest_loop) = (result, budget, 0, 0);
        self.digest = "gu + uint(3 * gs + 5 * gv.x + 7 * gv.y + 9 * gv.z)".to_owned();
        self.variables.clear();
        self.line("");
        for (text, scalar, width) in [
            ("gu", Scalar::Uint, 1),
            ("gs", Scalar::Int, 1),
            ("gv", Scalar::Int, 3),
            ("slot.u[#]", Scalar::Uint, 1),
            ("slot.s[#]", Scalar::Int, 1),
            ("slot.v", Scalar::Uint, 4),
        ] {
            self.declare(text, scalar, width, true);
        }
    }

    fn body(&mut self) {
        while self.spent < self.budget {
            self.statement();
        }
        self.leave();
        self.close("}");
    }

    fn local(&mut self, scalar: Scalar, width: usize) {
        let (name, value) = (self.name("x"), self.value(scalar, width, 1));
        self.line(&format!("{} {name} = {value};", scalar.name(width)));
        self.declare(&name, scalar, width, true);
        for component in &["x", "y", "z", "w"][..width] {
            self.add_to_digest(&format!("{name}.{component}"));
        }
    }

    fn aggregates(&mut self) {
        let items = [(); 4].map(|()| self.value(Scalar::Uint, 1, 0)).join(", ");
        self.line(&format!("uint list[4] = uint[]({items});"));
        self.declare("list[#]", Scalar::Uint, 1, true);
        for name in ["left", "right"] {
            let (u, s) = (
                self.value(Scalar::Uint, 1, 0),
                self.value(Scalar::Int, 2, 0),
            );
            self.line(&format!("Pair {name} = Pair({u}, {s});"));
            self.declare(&format!("{name}.u"), Scalar::Uint, 1, true);
            self.declare(&format!("{name}.s"), Scalar::Int, 2, true);
            for member in ["u", "s.x", "s.y"] {
                self.add_to_digest(&format!("{name}.{member}"));
            }
        }
        for index in 0..4 {
            self.add_to_digest(&format!("list[{index}]"));
        }
        self.has_aggregates = true;
    }

    /// Each value gets its own odd factor, so that an exchange of two shows.
    fn add_to_digest(&mut self, value: &str) {
        self.digest += &format!(" + {}u * uint({value})", self.random.u16(..) | 1);
    }

    fn declare(&mut self, text: &str, scalar: Scalar, width: usize, is_writable: bool) {
        self.variables.push(Variable {
            text: text.to_owned(),
            scalar,
            width,
            is_writable,
        });
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn scalar(&mut self) -> Scalar {
        self.pick(&[Scalar::Uint, Scalar::Int])
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn line(&mut self, text: &str) {
        self.text += &format!("{}{text}\n", "    ".repeat(self.indent));
    }

    fn open(&mut self, text: &str) {
        self.line(text);
        self.indent += 1;
    }

    fn close(&mut self, text: &str) {
        self.indent -= 1;
        self.line(text);
    }
}
