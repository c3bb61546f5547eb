//! How far an undefined step reaches: not to other components, and past an unknown operand.

use spvlens_fold::{Scalar, Type, Undefined, Value};

use super::plan::{Checked, Plan};
use super::scope::Evaluated;
use crate::Constant;
use crate::machine::Machine;

/// The functions of vectors in which a component of the result depends on others than its own.
const ACROSS_COMPONENTS: [&str; 5] = ["normalize", "cross", "faceforward", "reflect", "refract"];

/// What a constant operand alone can make undefined.
const WITH_DOMAINS: [&str; 10] = [
    "/",
    "%",
    "<<",
    ">>",
    "mod",
    "pow",
    "clamp",
    "smoothstep",
    "bitfieldExtract",
    "bitfieldInsert",
];

/// A bit for each component of a scalar or vector result that nothing undefined has a part in.
pub(super) fn defined_components(checked: &Checked, terms: &[&Evaluated]) -> u8 {
    let values: Option<Vec<Value>> = terms
        .iter()
        .map(|term| term.constant.as_ref()?.value())
        .collect();
    let has_no_matrix = |values: &Vec<Value>| values.iter().all(|it| !it.ty().is_matrix());
    let result = checked.result.plain().filter(|ty| !ty.is_matrix());
    let Some((values, result)) = values.filter(has_no_matrix).zip(result) else {
        return 0;
    };
    let is_sound = |operand: usize, index: usize| {
        let (term, rows) = (terms[operand], values[operand].ty().rows());
        term.undefined.is_none() || term.defined_components >> (index % rows) & 1 == 1
    };
    let is_defined = |index: usize| match &checked.plan {
        Plan::Swizzle(positions) => is_sound(0, positions[index]),
        Plan::Index => is_sound(1, 0) && is_sound(0, values[1].component(0).to_integer() as usize),
        Plan::Construct => {
            let sources = values
                .iter()
                .enumerate()
                .flat_map(|(at, it)| (0..it.ty().rows()).map(move |row| (at, row)));
            sources.cycle().nth(index).is_some_and(|(at, row)| {
                let machine = Machine::default();
                machine.convert(values[at].component(row).into(), result.scalar());
                is_sound(at, row) && machine.undefined().is_none()
            })
        }
        // GLSL 4.60, section 8.3: what a Boolean `mix` does not select has no effect.
        Plan::Builtin(call) if call.name == "mix" && !values[2].ty().scalar().is_float() => {
            is_sound(2, index) && is_sound(values[2].component(index).to_bool().into(), index)
        }
        Plan::Builtin(call)
            if !ACROSS_COMPONENTS.contains(&call.name)
                && !call.name.contains("pack")
                && result.is_vector() =>
        {
            let alone = values
                .iter()
                .map(|it| Value::from_fn(it.ty(), |_| it.component(index)));
            let machine = Machine::default();
            call.run(&machine, &Vec::from_iter(alone), result);
            machine.undefined().is_none()
                && (0..terms.len()).all(|operand| is_sound(operand, index))
        }
        _ => false,
    };
    (0..result.rows())
        .filter(|&index| is_defined(index))
        .map(|index| 1 << index)
        .sum()
}

/// Why a step with one unknown operand is undefined whatever that is. The domains of these
/// functions are intervals, so the ends and the middle of its type decide.
pub(super) fn for_any_value(checked: &Checked, terms: &[&Evaluated]) -> Option<Undefined> {
    let unknown = Vec::from_iter(terms.iter().filter(|term| term.constant.is_none()));
    let (Plan::Builtin(call), [unknown]) = (&checked.plan, &unknown[..]) else {
        return None;
    };
    let ty: Type = unknown
        .ty
        .as_ref()?
        .plain()
        .filter(|_| WITH_DOMAINS.contains(&call.name))?;
    let reason = |number: f64| {
        let scalar = match ty.scalar() {
            real if real.is_float() => Scalar::from_real(real, number),
            whole => Scalar::from_integer(
                whole,
                (number as i128).clamp(whole.bounds().0, whole.bounds().1),
            ),
        };
        let sample = Constant::from(Value::from_fn(ty, |_| scalar));
        let machine = Machine::default();
        checked.run(
            &machine,
            &Vec::from_iter(
                terms
                    .iter()
                    .map(|it| it.constant.as_ref().unwrap_or(&sample)),
            ),
        );
        machine.undefined()
    };
    let [first, others @ ..] = [1.0, 0.0, -1.0, f64::MIN, f64::MAX].map(reason);
    let first = first.filter(|_| others.iter().all(Option::is_some))?;
    Some(Undefined::new(first.rules, first.cause, "up to the driver"))
}
