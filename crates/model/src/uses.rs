//! Where each id is used, and where a pointer comes from.

use spvlens_module::op::Op;
use spvlens_module::{Id, Instruction};

use crate::Model;
use crate::adjacency::Adjacency;

/// Access chains between a pointer and its variable that are followed. A damaged module may have a cycle.
const MAX_CHAIN_LENGTH: usize = 32;

impl Model {
    /// Each instruction that uses `id`, once and in order. An id without a definition has none.
    pub fn uses(&self, id: Id) -> impl Iterator<Item = Instruction<'_>> {
        let module = &self.module;
        let index = self.uses.get_or_init(|| {
            Adjacency::new(module.instructions().len(), |add| {
                for user in module.instructions() {
                    user.for_each_used_id(|used| {
                        if let Some(definition) = module.definition_index(used) {
                            add(definition as u32, user.index().0);
                        }
                    });
                }
            })
        });
        let users = module
            .definition_index(id)
            .map_or(&[][..], |it| index.of(it as u32));
        users
            .chunk_by(u32::eq)
            .filter_map(|same| module.instruction(same[0] as usize))
    }

    /// The variable or the parameter that `pointer` is, or points into.
    pub fn root_variable(&self, mut pointer: Id) -> Option<Instruction<'_>> {
        for _ in 0..MAX_CHAIN_LENGTH {
            let definition = self.definition(pointer)?;
            if definition.as_variable().is_some() {
                return Some(definition);
            }
            pointer = match definition.op() {
                Op::AccessChain(chain) | Op::InBoundsAccessChain(chain) => chain.base,
                Op::PtrAccessChain(chain) | Op::InBoundsPtrAccessChain(chain) => chain.base,
                Op::UntypedAccessChainKHR(chain) | Op::UntypedInBoundsAccessChainKHR(chain) => {
                    chain.base
                }
                Op::CopyObject(copy) => copy.operand,
                Op::UntypedVariableKHR(_) | Op::FunctionParameter(_) => {
                    return Some(definition);
                }
                _ => return None,
            };
        }
        None
    }

    /// The variable or the parameter that a store or a copy writes, or writes a part of.
    pub fn written_variable(&self, instruction: Instruction<'_>) -> Option<Instruction<'_>> {
        self.root_variable(match instruction.op() {
            Op::Store(store) => store.pointer,
            Op::CopyMemory(copy) => copy.target,
            Op::CopyMemorySized(copy) => copy.target,
            _ => return None,
        })
    }
}
