//! The old module's ids among the lines of the new one, where one spelling must mean one thing.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use spvlens_diff::{Comparison, Row, Side};
use spvlens_model::Model;
use spvlens_module::{Id, InstructionIndex, Printer, Value};

/// What sets apart a name that only the old module's thing has.
pub(super) const OLD_SUFFIX: &str = "_old";

/// How each module spells its ids, but for those that it defines and calls by their numbers.
#[derive(Default)]
pub(super) struct Spellings([OnceLock<BTreeSet<String>>; 2]);

impl Spellings {
    /// How an `id` of the old module is spelled on a removed line.
    pub(super) fn among_new(&self, models: [&Model; 2], comparison: &Comparison, id: Id) -> String {
        let ([old, new], own) = (models, spelling(models[0], id));
        let definition = old.definition(id).map(|it| it.index());
        let partner = definition.and_then(|it| comparison.partner(Side::Old, it));
        match partner.and_then(|it| new.instruction(it)?.result_id()) {
            Some(partner) => {
                let other = spelling(new, partner);
                // A name such as `%_ptr_Uniform__struct_12` is made of numbers, and says nothing of its own.
                let is_made_up = || {
                    old.given_name(id).is_none()
                        && definition.is_some_and(|it| is_unchanged(comparison, it))
                };
                let follows = own == other
                    || own == id.to_string()
                    || is_made_up()
                    || self.is_used(models, 1, &own);
                if follows { other } else { own }
            }
            None if self.is_used(models, 1, &own) => {
                let first = format!("{own}{OLD_SUFFIX}");
                let mut others = (2_u32..).map(|count| format!("{first}{count}"));
                let is_free = |it: &String| (0..2).all(|side| !self.is_used(models, side, it));
                match is_free(&first) {
                    true => first,
                    false => others.find(is_free).unwrap_or(own),
                }
            }
            None => own,
        }
    }

    fn is_used(&self, models: [&Model; 2], side: usize, text: &str) -> bool {
        let model = models[side];
        let number = text.get(1..).and_then(|it| it.parse().ok()).map(Id);
        number.is_some_and(|id| model.definition(id).is_some() && spelling(model, id) == text)
            || (self.0[side].get_or_init(|| names(model))).contains(text)
    }
}

fn is_unchanged(comparison: &Comparison, old: InstructionIndex) -> bool {
    let row = comparison.row_of(Side::Old, old);
    row.is_some_and(|it| matches!(comparison.rows()[it], Row::Same(..)))
}

fn spelling(model: &Model, id: Id) -> String {
    let mut spelled = String::new();
    Printer::with_names(model.module()).print_value(Value::Id(id), &mut |_, text| {
        spelled += &String::from_utf8_lossy(text)
    });
    spelled
}

fn names(model: &Model) -> BTreeSet<String> {
    let (module, mut names) = (model.module(), BTreeSet::new());
    let mut printer = Printer::with_names(module);
    for instruction in module.instructions() {
        if let Some(id) = instruction.result_id() {
            printer.print_value(Value::Id(id), &mut |_, text| {
                let number = str::from_utf8(&text[1..])
                    .ok()
                    .filter(|it| !it.starts_with('0'));
                if number.and_then(|it| it.parse().ok()) != Some(id.0) {
                    names.insert(String::from_utf8_lossy(text).into_owned());
                }
            });
        }
        instruction.for_each_used_id(|id| {
            if module.definition_index(id).is_none() {
                names.insert(spelling(model, id));
            }
        });
    }
    names
}
