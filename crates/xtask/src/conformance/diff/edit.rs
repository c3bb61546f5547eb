//! One change to a module, in one instruction.

use fastrand::Rng;

use super::module::{Instruction, Module, is_id};
use crate::conformance::grammar::Grammar;

/// How often a change is drawn before the module is taken to have none of that kind.
const ATTEMPTS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Edit {
    Operand,
    Literal,
    Decoration,
    Insertion,
    Deletion,
}

impl Edit {
    /// The changed module, and the index of the instruction. None if the module has nothing of the kind to change.
    pub(super) fn apply<'g>(
        self,
        grammar: &'g Grammar,
        module: &Module<'g>,
        random: &mut Rng,
    ) -> Option<(Module<'g>, usize)> {
        let all = module.instructions.iter().enumerate();
        let candidates = Vec::from_iter(all.filter(|it| self.suits(it.1)).map(|it| it.0));
        (0..ATTEMPTS).find_map(|_| {
            let (mut changed, at) = (module.clone(), *random.choice(&candidates)?);
            self.change(grammar, &mut changed, at, random)?;
            // A new width or extended set would give other words another meaning, and so change them too.
            let decoded = Module::decode(grammar, &changed.bytes())?;
            let is_new = changed.instructions != module.instructions;
            (is_new && decoded.instructions == changed.instructions).then_some((changed, at))
        })
    }

    fn suits(self, instruction: &Instruction<'_>) -> bool {
        match self {
            Self::Insertion | Self::Deletion => {
                !["OpFunction", "OpFunctionEnd", "OpLabel"].contains(&instruction.name)
            }
            _ => (0..instruction.operands.len()).any(|at| self.takes(instruction, at)),
        }
    }

    /// Whether it changes such an operand.
    fn takes(self, instruction: &Instruction<'_>, at: usize) -> bool {
        let kind = instruction.operands[at].0;
        let is_decoration = instruction.operands[..=at]
            .iter()
            .any(|it| it.0 == "Decoration");
        match self {
            Self::Operand => is_id(kind) && kind != "IdResult",
            Self::Decoration => is_decoration && !is_id(kind),
            _ => !is_decoration && !is_id(kind),
        }
    }

    fn change(
        self,
        grammar: &Grammar,
        module: &mut Module<'_>,
        at: usize,
        random: &mut Rng,
    ) -> Option<()> {
        let mut own = module.instructions[at].clone();
        match self {
            Self::Insertion => {
                if let Some(result) = own.operands.iter_mut().find(|it| it.0 == "IdResult") {
                    result.1 = module.fresh_id()?;
                }
                module.instructions.insert(at, own);
            }
            Self::Deletion => {
                module.instructions.remove(at);
                // Its uses would change too.
                if own.result().is_some_and(|id| module.ids().contains(&id)) {
                    return None;
                }
            }
            _ => {
                let operands = (0..own.operands.len()).filter(|&it| self.takes(&own, it));
                let operand = random.choice(Vec::from_iter(operands))?;
                let (kind, old) = own.operands[operand];
                module.instructions[at].operands[operand].1 = match grammar.kinds.get(kind) {
                    Some(it) if it.is_mask => old ^ random.choice(it.entries.keys())?,
                    Some(it) => *random.choice(it.entries.keys())?,
                    None if is_id(kind) => other_id(module, old, random)?,
                    // A string keeps its length, and stays ASCII.
                    None if kind == "LiteralString" => Some(old ^ 1).filter(|_| old & 0xfe != 0)?,
                    None => old ^ 1 << random.u32(..5),
                };
            }
        }
        Some(())
    }
}

/// Mostly one that the same opcode defines, which is the harder to tell from `old`.
fn other_id(module: &Module<'_>, old: u32, random: &mut Rng) -> Option<u32> {
    let defined = module.instructions.iter();
    let mut ids = Vec::from_iter(defined.filter_map(|it| Some((it.result()?, it.opcode))));
    if let Some(&(_, own)) = ids
        .iter()
        .find(|it| it.0 == old)
        .filter(|_| random.u8(..3) > 0)
    {
        ids.retain(|it| it.1 == own);
    }
    random.choice(ids).map(|it| it.0)
}
