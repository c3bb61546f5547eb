//! The features that the layout of a block takes.

use super::scan::Scan;
use crate::Reflection;
use crate::limits::MAX_TYPE_DEPTH;

impl Scan<'_> {
    pub(super) fn layouts(&mut self) {
        let mut reflection = Reflection::new(self.analysis, &[]);
        if let Some(row) = reflection.too_deep() {
            self.exceed_at(row, MAX_TYPE_DEPTH, "types within types");
        }
        for (row, is_uniform, rules) in reflection.buffer_rules() {
            let [std140, std430, scalar] = &rules[..] else {
                continue;
            };
            let usual = if is_uniform { std140 } else { std430 };
            self.row = row;
            if usual.is_satisfied_relaxed || std430.is_satisfied_relaxed {
                if !usual.is_satisfied_relaxed {
                    self.found("std430 layout");
                }
                let met = if usual.is_satisfied_relaxed {
                    usual
                } else {
                    std430
                };
                if !met.is_satisfied {
                    self.found("relaxed layout");
                }
            } else if scalar.is_satisfied {
                self.found("scalar layout");
            }
        }
    }
}
