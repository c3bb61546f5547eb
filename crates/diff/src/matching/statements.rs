//! Pairs decorations, names, entry points and the like, once what they are about is paired.

use spvlens_grammar::Opcode;
use spvlens_module::{Instruction, Value};

use crate::graph::{Graph, Node, Role};
use crate::hash::{matches_in_order, mix, mix_all, unique_matches};
use crate::pairing::{OLD, Pairing, SIDES};

/// Those that are paired but not equal get another chance.
pub(crate) fn pair_statements(graphs: &[Graph<'_>; 2], pairing: &mut Pairing) {
    let statements = |side: usize| {
        graphs[side]
            .preamble()
            .filter(move |&it| graphs[side].role(it) == Role::Statement)
    };
    for old in statements(OLD) {
        if pairing
            .partner(OLD, old)
            .is_some_and(|new| !pairing.are_equal(graphs, old, new))
        {
            pairing.part(OLD, old);
        }
    }
    let keyed = |pairing: &Pairing, key: &dyn Fn(usize, Node) -> Option<u64>| {
        SIDES.map(|side| {
            let lone = statements(side).filter(|&it| pairing.is_alone(side, it));
            lone.filter_map(|it| Some((key(side, it)?, it))).collect()
        })
    };
    let join = |pairing: &mut Pairing, pairs: Vec<(Node, Node)>| {
        pairs
            .into_iter()
            .for_each(|(old, new)| pairing.join(old, new))
    };

    let equal = keyed(pairing, &|side, node| {
        Some(pairing.content(graphs, side, node))
    });
    join(pairing, matches_in_order(equal));
    let entry_points = keyed(pairing, &|side, node| {
        let instruction = graphs[side].instruction(node)?;
        Some(mix(
            literal_string(instruction)?,
            instruction.as_entry_point()?.execution_model.0,
        ))
    });
    join(pairing, unique_matches(entry_points));
    let same_subject = keyed(pairing, &|side, node| {
        let target = graphs[side]
            .operands(node)
            .first()
            .map_or(0, |&it| pairing.identity(side, it));
        Some(mix(subject(graphs[side].instruction(node)?)?, target))
    });
    join(pairing, matches_in_order(same_subject));
}

/// A hash of what an instruction says something about, apart from its first id. A capability has none.
fn subject(instruction: Instruction<'_>) -> Option<u64> {
    // After the target come the member, if there is one, and the decoration or the mode.
    let words = match instruction.opcode() {
        Opcode::Capability | Opcode::Extension => return None,
        Opcode::MemberDecorate | Opcode::MemberDecorateString | Opcode::MemberDecorateIdEXT => 2,
        Opcode::Decorate
        | Opcode::DecorateId
        | Opcode::DecorateString
        | Opcode::MemberName
        | Opcode::ExecutionMode
        | Opcode::ExecutionModeId => 1,
        _ => 0,
    };
    let words = instruction.words().iter().skip(2).take(words);
    Some(mix_all(
        instruction.opcode().0.into(),
        words.map(|&it| it.into()),
    ))
}

/// A hash of its first string.
pub(super) fn literal_string(instruction: Instruction<'_>) -> Option<u64> {
    let mut hash = None;
    instruction.for_each_operand(|operand| {
        if let (Value::String(string), None) = (operand.value, hash) {
            hash = Some(mix_all(0, string.words().iter().map(|&it| it.into())));
        }
    });
    hash
}
