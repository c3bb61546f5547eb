//! Which function calls which. A function is an index among the module's parts.

use spvlens_grammar::Opcode;
use spvlens_module::Id;

use crate::Analysis;

impl Analysis {
    /// The function that `id` is.
    pub(crate) fn function_named(&self, id: Id) -> Option<usize> {
        let row = self.module.definition_index(id)?;
        self.function_at(row)
            .filter(|&function| self.parts[function].1.start == row)
    }

    /// The caller and the callee of each call, in order.
    pub(crate) fn calls(&self) -> &[(usize, usize)] {
        self.calls.get_or_init(|| {
            let mut calls = Vec::new();
            for (caller, (_, rows)) in self.parts.iter().enumerate() {
                let sites = self
                    .within(rows.clone())
                    .filter(|(_, it)| it.opcode() == Opcode::FunctionCall);
                calls.extend(
                    sites.filter_map(|(_, it)| {
                        Some((caller, self.function_named(Id(it.word(3)?))?))
                    }),
                );
            }
            calls.sort_unstable();
            calls
        })
    }

    /// The callee of each call in `function`, in order.
    pub(crate) fn callees(&self, function: usize) -> impl Iterator<Item = usize> {
        let calls = self.calls();
        let own = calls[calls.partition_point(|call| call.0 < function)..].iter();
        own.take_while(move |call| call.0 == function)
            .map(|call| call.1)
    }

    /// Visits `root` and all that it calls. `enter` says whether a function is new, and so whether
    /// its calls are followed.
    pub(crate) fn walk_calls(&self, root: usize, enter: &mut dyn FnMut(usize) -> bool) {
        let mut pending = vec![root];
        while let Some(function) = pending.pop() {
            if enter(function) {
                pending.extend(self.callees(function));
            }
        }
    }
}
