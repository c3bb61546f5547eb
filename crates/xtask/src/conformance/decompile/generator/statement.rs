//! Random statements. Every loop has a counter that nothing else writes.

use super::{Generator, MAX_LOOP_DEPTH};

/// Of constructs in one function, with the function's own braces.
const MAX_NESTING: usize = 5;

impl Generator {
    pub(super) fn statement(&mut self) {
        self.spent += 1;
        let may_nest = self.indent < MAX_NESTING && self.spent < self.budget;
        let is_in_loop = self.loop_depth > 0;
        match self.random.usize(..20) {
            0..5 if may_nest && self.loop_depth < MAX_LOOP_DEPTH - 1 => self.repetition(),
            5..8 if may_nest => self.selection(),
            8 | 9 if may_nest => self.switch(),
            10..14 if is_in_loop || self.switch_depth > 0 => {
                let condition = self.condition(1);
                self.open(&format!("if ({condition}) {{"));
                self.jump();
                self.close("}");
            }
            14 | 15 if is_in_loop => self.rotation(),
            16 => self.load_around_store(),
            _ => self.assignment(),
        }
    }

    fn block(&mut self) {
        self.mark();
        self.statement();
        while self.spent < self.budget
            && self.random.usize(..5) < 2 + usize::from(self.loop_depth > 0)
        {
            self.statement();
        }
    }

    /// Records that control came here. Some blocks go without, so that a jump can stand alone.
    fn mark(&mut self) {
        if self.random.usize(..5) > 0 {
            let number = self.random.u16(..);
            self.line(&format!("path = path * 31u + {number}u;"));
        }
    }

    fn assignment(&mut self) {
        let (scalar, width) = (self.scalar(), self.pick(&[1, 1, 1, 2, 3]));
        let statement = match self.random.usize(..10) {
            0 => self.side_effect(scalar, 1),
            1 if let Some(call) = self.call(scalar, 1) => call,
            2 if self.has_aggregates => match self.random.usize(..3) {
                0 => format!(
                    "left = {} ? right : Pair(right.u + 1u, left.s.yx)",
                    self.condition(0)
                ),
                1 => "list = uint[](list[3], list[0], list[1], list[2] + 1u)".to_owned(),
                _ => "slot.u = list".to_owned(),
            },
            _ => {
                let (place, operator) = (
                    self.place(scalar, width, true),
                    self.pick(&["=", "=", "+=", "-=", "^="]),
                );
                format!("{place} {operator} {}", self.value(scalar, width, 2))
            }
        };
        self.line(&format!("{statement};"));
    }

    /// After optimization the phis of a loop take each other's values.
    fn rotation(&mut self) {
        let (scalar, old) = (self.scalar(), self.name("old"));
        if self.has_aggregates && self.random.usize(..4) == 0 {
            return self.line(&format!(
                "{{ Pair {old} = left; left = right; right = {old}; }}"
            ));
        }
        let plain = self.variables.iter().filter(|it| {
            it.scalar == scalar && it.is_writable && it.width == 1 && !it.text.contains('#')
        });
        let mut names = Vec::from_iter(plain.map(|it| it.text.clone()));
        self.random.shuffle(&mut names);
        names.truncate(self.random.usize(2..=3));
        let moves = String::from_iter(
            names
                .windows(2)
                .map(|it| format!("{} = {}; ", it[0], it[1])),
        );
        let (first, last) = (&names[0], &names[names.len() - 1]);
        self.line(&format!(
            "{{ {} {old} = {first}; {moves}{last} = {old}; }}",
            scalar.name(1)
        ));
    }

    /// The first value must not be read after the store, which may be to the same element.
    fn load_around_store(&mut self) {
        let (scalar, old) = (self.scalar(), self.name("old"));
        let [place, other, sum] = [(); 3].map(|()| self.place(scalar, 1, true));
        self.open("{");
        self.line(&format!("{} {old} = {place};", scalar.name(1)));
        let (target, value) = (
            self.pick(&[&place, &place, &other]),
            self.value(scalar, 1, 1),
        );
        self.line(&format!("{target} = {value};"));
        if self.random.bool() {
            self.statement();
        }
        self.line(&format!(
            "{sum} += {old} * {} - {place};",
            scalar.literal(3)
        ));
        self.close("}");
    }

    fn selection(&mut self) {
        let condition = self.condition(2);
        self.open(&format!("if ({condition}) {{"));
        self.block();
        while self.spent < self.budget && self.random.usize(..4) == 0 {
            let condition = self.condition(1);
            self.close(&format!("}} else if ({condition}) {{"));
            self.indent += 1;
            self.block();
        }
        if self.random.bool() {
            self.close("} else {");
            self.indent += 1;
            self.block();
        }
        if self.loop_depth > 0 && self.random.usize(..4) == 0 {
            self.jump();
        }
        self.close("}");
    }

    fn repetition(&mut self) {
        let (scalar, counter) = (self.scalar(), self.name("i"));
        let declaration = format!("{} {counter} = {}", scalar.name(1), scalar.literal(0));
        let (outer_variables, outer_switches) = (self.variables.len(), self.switch_depth);
        // The header is part of the loop: it runs in each iteration.
        (self.loop_depth, self.switch_depth) = (self.loop_depth + 1, 0);
        self.deepest_loop = self.deepest_loop.max(self.loop_depth);
        self.declare(&counter, scalar, 1, false);
        let mut bound = match self.random.usize(..3) {
            0 => format!(
                "({} & {}) + {}",
                self.value(scalar, 1, 1),
                scalar.literal(3),
                scalar.literal(1)
            ),
            _ => scalar.literal(self.random.i32(2..=4)),
        };
        let kind = self.random.usize(..7);
        if kind < 6 && self.random.usize(..4) == 0 {
            bound += &format!(" && ({} || {})", self.condition(1), self.condition(0));
        }
        if kind > 1 {
            self.line(&format!("{declaration};"));
        }
        match kind {
            0 => self.open(&format!(
                "for ({declaration}; {counter} < {bound}; {counter}++) {{"
            )),
            1 => {
                let step = self.side_effect(scalar, 1);
                self.open(&format!(
                    "for ({declaration}; {counter} < {bound}; {step}, ++{counter}) {{"
                ));
            }
            2 | 3 => self.open(&format!("while ({counter}++ < {bound}) {{")),
            4 | 5 => self.open("do {"),
            _ => {
                self.open("for (;;) {");
                self.line(&format!("if ({counter}++ >= {bound}) break;"));
            }
        }
        self.block();
        if self.random.usize(..3) == 0 {
            self.rotation();
        }
        match kind {
            4 | 5 => self.close(&format!("}} while (++{counter} < {bound});")),
            _ => self.close("}"),
        }
        self.variables.truncate(outer_variables);
        (self.loop_depth, self.switch_depth) = (self.loop_depth - 1, outer_switches);
        // Its value after the loop tells which exit was taken.
        if kind > 1 && self.random.bool() {
            self.line(&format!("path += uint({counter});"));
        }
    }

    fn switch(&mut self) {
        let scalar = self.scalar();
        let (value, lowest) = (self.value(scalar, 1, 1), self.pick(&[0, 0, -2]));
        self.open(&format!(
            "switch (({value} & {}) + {}) {{",
            scalar.literal(3),
            scalar.literal(lowest)
        ));
        self.switch_depth += 1;
        let mut labels =
            Vec::from_iter((lowest..lowest + 4).map(|it| format!("case {}:", scalar.literal(it))));
        self.random.shuffle(&mut labels);
        labels.truncate(self.random.usize(1..=3));
        if self.random.usize(..4) > 0 {
            labels.insert(self.random.usize(..=labels.len()), "default:".to_owned());
        }
        for (index, label) in labels.iter().enumerate() {
            self.line(label);
            if index + 1 < labels.len() && self.random.usize(..5) == 0 {
                continue;
            }
            self.open("{");
            self.block();
            match self.random.usize(..8) {
                0..3 => self.line("break;"),
                3 => self.jump(),
                _ => {}
            }
            self.close("}");
        }
        self.switch_depth -= 1;
        self.close("}");
    }

    /// Leaves the innermost loop or switch. `main` seldom returns, so that most of it runs.
    fn jump(&mut self) {
        self.mark();
        let returns_one_in = if self.result.is_some() { 2 } else { 7 };
        if self.random.usize(..returns_one_in) == 0 {
            self.leave();
        } else if self.loop_depth > 0 && self.random.bool() {
            self.line("continue;");
        } else {
            self.line("break;");
        }
    }

    pub(super) fn leave(&mut self) {
        let digest = self.digest.clone();
        if let Some(scalar) = self.result {
            let value = self.value(scalar, 1, 1);
            self.line(&format!("return {value} + {}({digest});", scalar.name(1)));
        } else {
            self.line(&format!("slot.digest = {digest};"));
            self.line("slot.path = path;");
            self.line("return;");
        }
    }
}
