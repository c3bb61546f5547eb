//! The resources that entry points refer to, themselves or through the functions that they call.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_module::{Id, Value};

use super::{Global, Reflection, bindings};
use crate::Analysis;

/// The resources of a module, and which of them each function refers to.
pub(super) struct Uses {
    pub(super) resources: Vec<Global>,
    /// By id, the index of each. `filter` has a bit for the low bits of each id, to pass over the rest quickly.
    indexes: BTreeMap<u32, usize>,
    filter: Box<[bool; 1 << 16]>,
    /// By the index of a function, once a walk has reached it.
    functions: Vec<Option<Function>>,
    /// The number of the latest walk, and for each resource that of the last one to find it.
    walk: u32,
    found_in: Vec<u32>,
}

struct Function {
    resources: Vec<usize>,
    callees: Vec<usize>,
    /// The number of the last walk that reached it.
    reached_in: u32,
}

impl Reflection<'_> {
    pub(super) fn uses(&self) -> Uses {
        let resources = self.globals_in(
            &[
                &bindings::CLASSES[..],
                &["PushConstant", "ShaderRecordBufferKHR"],
            ]
            .concat(),
        );
        let mut uses = Uses {
            found_in: vec![0; resources.len()],
            resources,
            indexes: BTreeMap::new(),
            filter: Box::new([false; _]),
            functions: self.analysis.parts.iter().map(|_| None).collect(),
            walk: 0,
        };
        for (index, resource) in uses.resources.iter().enumerate() {
            uses.indexes.insert(resource.id.0, index);
            uses.filter[usize::from(resource.id.0 as u16)] = true;
        }
        uses
    }

    /// The indexes of the resources that `roots` or anything that they call refer to, in order.
    /// One call takes fewer steps than a fresh allowance has.
    pub(super) fn used_by(&self, roots: &[Id], uses: &mut Uses) -> Vec<usize> {
        let mut found = Vec::new();
        if uses.resources.is_empty() {
            return found;
        }
        uses.walk += 1;
        let mut pending = Vec::from_iter(
            roots
                .iter()
                .filter_map(|&id| self.analysis.function_named(id)),
        );
        while let Some(index) = pending.pop() {
            if uses.functions[index].is_none() {
                uses.functions[index] = Some(uses.read(self.analysis, index));
            }
            let Some(function) = uses.functions[index]
                .as_mut()
                .filter(|it| it.reached_in != uses.walk)
            else {
                continue;
            };
            function.reached_in = uses.walk;
            self.afford(1 + function.resources.len() + function.callees.len());
            for &resource in &function.resources {
                if std::mem::replace(&mut uses.found_in[resource], uses.walk) != uses.walk {
                    found.push(resource);
                }
            }
            pending.extend(&function.callees);
        }
        found.sort_unstable();
        found
    }
}

impl Uses {
    fn read(&self, analysis: &Analysis, function: usize) -> Function {
        let mut resources = BTreeSet::new();
        for (_, instruction) in analysis.within(analysis.parts[function].1.clone()) {
            let is_new = |id: &u32| {
                self.filter[usize::from(*id as u16)]
                    && self
                        .indexes
                        .get(id)
                        .is_some_and(|it| !resources.contains(it))
            };
            // Debug information names variables without using them.
            if instruction.words()[1..].iter().any(is_new)
                && !instruction.extended().is_some_and(crate::is_debug_info)
            {
                instruction.for_each_operand(|it| {
                    if let Value::Id(id) = it.value {
                        resources.extend(self.indexes.get(&id.0).copied());
                    }
                });
            }
        }
        let mut callees = Vec::from_iter(analysis.callees(function));
        callees.dedup();
        Function {
            resources: Vec::from_iter(resources),
            callees,
            reached_in: 0,
        }
    }
}
