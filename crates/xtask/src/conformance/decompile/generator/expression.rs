//! Random expressions. An operand that has a range is masked into it.

use super::{Generator, MAX_LOOP_DEPTH, Scalar};

const COMPONENTS: [char; 4] = ['x', 'y', 'z', 'w'];

impl Generator {
    pub(super) fn value(&mut self, scalar: Scalar, width: usize, depth: usize) -> String {
        if depth == 0 {
            return self.place(scalar, width, false);
        }
        let (name, literal) = (scalar.name(width), |it| scalar.literal(it));
        let first = |it: &mut Self| it.value(scalar, width, depth - 1);
        let second = |it: &mut Self| it.operand(scalar, width, depth - 1);
        match self.random.usize(..24) {
            0..6 => {
                let operator = self.pick(&["+", "-", "-", "*", "^", "^", "&", "|"]);
                format!("({} {operator} {})", first(self), second(self))
            }
            6 | 7 => {
                let (operator, count) = (self.pick(&["<<", ">>", ">>"]), self.scalar());
                let amount = self.operand(count, 1, depth - 1);
                format!(
                    "({} {operator} ({amount} & {}))",
                    first(self),
                    count.literal(15)
                )
            }
            8 => {
                // It is neither 0 nor -1.
                let divisor = format!("(({} & {}) + {})", second(self), literal(7), literal(2));
                match (self.random.usize(..3), scalar) {
                    (0, Scalar::Int) => format!("(({} & 0xffff) % {divisor})", first(self)),
                    (0, Scalar::Uint) => format!("({} % {divisor})", first(self)),
                    (1, Scalar::Int) => format!("({} / -{divisor})", first(self)),
                    _ => format!("({} / {divisor})", first(self)),
                }
            }
            9 => format!("({}{})", self.pick(&["-", "~"]), first(self)),
            10 | 11 => format!("{name}({})", self.value(scalar.other(), width, depth - 1)),
            12 => format!(
                "{}({}, {})",
                self.pick(&["min", "max"]),
                first(self),
                second(self)
            ),
            13 => self.built_in(scalar, width, depth - 1),
            14 | 15 => format!(
                "({} ? {} : {})",
                self.condition(depth - 1),
                first(self),
                second(self)
            ),
            16 if width == 1 => format!("{name}({})", self.condition(depth - 1)),
            16 => format!(
                "mix({}, {}, {})",
                first(self),
                second(self),
                self.comparisons(width, depth - 1)
            ),
            17 => {
                let source = self.random.usize(2..=4);
                format!(
                    "{}.{}",
                    self.value(scalar, source, depth - 1),
                    self.swizzle(source, width, false)
                )
            }
            _ if width > 1 => {
                let head = self.random.usize(1..width);
                let head_value = self.value(scalar, head, depth - 1);
                format!(
                    "{name}({head_value}, {})",
                    self.operand(scalar, width - head, depth - 1)
                )
            }
            // The same place is read before and after the write.
            18 => {
                let place = self.place(scalar, 1, true);
                format!("({place} - ({place} ^= {}) * {place})", second(self))
            }
            19 => self.side_effect(scalar, depth - 1),
            _ => self.call(scalar, depth - 1).unwrap_or_else(|| first(self)),
        }
    }

    /// A value or a literal. With one on the right only, glslang folds little away.
    fn operand(&mut self, scalar: Scalar, width: usize, depth: usize) -> String {
        if self.random.usize(..4) > 0 {
            return self.value(scalar, width, depth);
        }
        let literals = (0..width).map(|_| {
            scalar.literal(match self.random.usize(..8) {
                0 => self.pick(&[i32::MIN, i32::MAX, -1, 0xffff]),
                1 | 2 => self.random.i32(..),
                _ => self.random.i32(-4..12),
            })
        });
        format!(
            "{}({})",
            scalar.name(width),
            Vec::from_iter(literals).join(", ")
        )
    }

    fn built_in(&mut self, scalar: Scalar, width: usize, depth: usize) -> String {
        let (name, value) = (scalar.name(width), self.value(scalar, width, depth));
        let field = format!("{}, {}", self.random.usize(..16), self.random.usize(1..=16));
        match self.random.usize(..7) {
            0 => format!("bitfieldExtract({value}, {field})"),
            1 => format!(
                "bitfieldInsert({value}, {}, {field})",
                self.operand(scalar, width, depth)
            ),
            2 => format!("bitfieldReverse({value})"),
            3 => format!(
                "clamp({value}, {}, {})",
                scalar.literal(3),
                scalar.literal(1 << 30)
            ),
            // The lowest int has no absolute value.
            4 => format!(
                "{name}({}({}({value}) >> 1))",
                self.pick(&["abs", "sign"]),
                Scalar::Int.name(width)
            ),
            _ => format!(
                "{name}({}({value}))",
                self.pick(&["bitCount", "findLSB", "findMSB"])
            ),
        }
    }

    pub(super) fn side_effect(&mut self, scalar: Scalar, depth: usize) -> String {
        let (place, value) = (self.place(scalar, 1, true), self.value(scalar, 1, depth));
        let atomic = match scalar {
            Scalar::Uint => self.pick(&["slot.counter", "slot.u[1]"]),
            Scalar::Int => self.pick(&["slot.level", "slot.s[2]"]),
        };
        match self.random.usize(..10) {
            0 | 1 => format!("({place}{})", self.pick(&["++", "--"])),
            2 => format!("({}{place})", self.pick(&["++", "--"])),
            3..7 => format!("({place} {} {value})", self.pick(&["=", "+=", "^="])),
            7 => format!(
                "atomicCompSwap({atomic}, {}, {value})",
                self.pick(&[atomic, &place])
            ),
            _ => {
                let operation = self.pick(&["Add", "Min", "Max", "And", "Or", "Xor", "Exchange"]);
                format!("atomic{operation}({atomic}, {value})")
            }
        }
    }

    /// None if no function fits in the budget.
    pub(super) fn call(&mut self, scalar: Scalar, depth: usize) -> Option<String> {
        let fitting = self.functions.iter().filter(|it| {
            self.spent + it.cost <= self.budget + 2
                && self.loop_depth + it.loop_depth <= MAX_LOOP_DEPTH
        });
        let function = self.random.choice(Vec::from_iter(fitting))?.clone();
        self.spent += function.cost;
        self.deepest_loop = self.deepest_loop.max(self.loop_depth + function.loop_depth);
        let arguments =
            function
                .parameters
                .iter()
                .map(
                    |&(qualifier, scalar, width)| match qualifier.ends_with("out") {
                        true => self.place(scalar, width, true),
                        false => self.operand(scalar, width, depth),
                    },
                );
        let call = format!(
            "{}({})",
            function.name,
            Vec::from_iter(arguments).join(", ")
        );
        Some(match function.result == scalar {
            true => call,
            false => format!("{}({call})", scalar.name(1)),
        })
    }

    pub(super) fn condition(&mut self, depth: usize) -> String {
        let scalar = self.scalar();
        match self.random.usize(..if depth == 0 { 6 } else { 14 }) {
            0..3 => {
                let operator = self.pick(&["<", "<=", ">", ">="]);
                format!(
                    "({} {operator} {})",
                    self.value(scalar, 1, depth),
                    self.value(scalar, 1, 0)
                )
            }
            3..6 => {
                let (value, bit) = (self.value(scalar, 1, depth), 1 << self.random.usize(..4));
                format!(
                    "(({value} & {}) {} {})",
                    scalar.literal(bit),
                    self.pick(&["==", "!="]),
                    scalar.literal(0)
                )
            }
            6..9 => {
                let operator = self.pick(&["&&", "&&", "||", "||", "^^", "=="]);
                format!(
                    "({} {operator} {})",
                    self.condition(depth - 1),
                    self.condition(depth - 1)
                )
            }
            9 | 10 => {
                let (left, operator) = (self.condition(depth - 1), self.pick(&["&&", "||"]));
                let call = self.random.bool().then(|| self.call(scalar, 0)).flatten();
                let effect = call.unwrap_or_else(|| self.side_effect(scalar, 0));
                format!(
                    "({left} {operator} {effect} > {})",
                    self.value(scalar, 1, 0)
                )
            }
            11 => format!("!{}", self.condition(depth - 1)),
            12 => {
                let [test, then, otherwise] = [(); 3].map(|()| self.condition(depth - 1));
                format!("({test} ? {then} : {otherwise})")
            }
            _ => {
                let width = self.random.usize(2..=3);
                format!(
                    "{}({})",
                    self.pick(&["any", "all"]),
                    self.comparisons(width, depth - 1)
                )
            }
        }
    }

    fn comparisons(&mut self, width: usize, depth: usize) -> String {
        let (function, scalar) = (
            self.pick(&["lessThan", "greaterThanEqual", "lessThanEqual", "notEqual"]),
            self.scalar(),
        );
        format!(
            "{function}({}, {})",
            self.value(scalar, width, depth),
            self.operand(scalar, width, depth)
        )
    }

    /// A variable, or a part of one.
    pub(super) fn place(&mut self, scalar: Scalar, width: usize, is_written: bool) -> String {
        let fitting = self.variables.iter().filter(|it| {
            it.scalar == scalar && (!is_written || it.is_writable && it.width >= width)
        });
        let variable = self.random.choice(Vec::from_iter(fitting));
        let variable = variable
            .expect("there are global vectors of both types")
            .clone();
        let mut text = variable.text;
        if text.contains('#') {
            text = text.replace('#', &self.index(3));
        }
        match (variable.width, width) {
            (1, 1) => text,
            (2 | 4, 1) if self.random.usize(..5) == 0 => {
                format!("{text}[{}]", self.index(variable.width - 1))
            }
            (source, _) if source == width && self.random.bool() => text,
            (source, _) => format!("{text}.{}", self.swizzle(source, width, is_written)),
        }
    }

    fn index(&mut self, mask: usize) -> String {
        if self.random.usize(..3) > 0 {
            return self.random.usize(..=mask).to_string();
        }
        let plain = self
            .variables
            .iter()
            .filter(|it| it.width == 1 && !it.text.contains('#'));
        let variable = self
            .random
            .choice(Vec::from_iter(plain))
            .expect("the globals are plain");
        let step = if variable.is_writable && self.random.usize(..6) == 0 {
            "++"
        } else {
            ""
        };
        format!(
            "{}{step} & {}",
            variable.text,
            variable.scalar.literal(mask as i32)
        )
    }

    fn swizzle(&mut self, source: usize, width: usize, is_written: bool) -> String {
        let mut components = COMPONENTS[..source].to_vec();
        if !is_written {
            return (0..width).map(|_| self.pick(&components)).collect();
        }
        self.random.shuffle(&mut components);
        components[..width].iter().collect()
    }
}
