//! Which functions and variables are written, and in which order.

use spvlens_model::{EntryPoint, Function, Model};
use spvlens_module::{Id, InstructionIndex};

use crate::HashSet;

/// Where something global is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Section {
    Main,
    /// After the shader, with all that only the other entry points use.
    Others,
    /// The entry point that was asked for does not use it.
    Omitted,
}

pub(crate) struct Order {
    /// The `OpFunction` of each, after those that it calls.
    pub(crate) functions: Vec<InstructionIndex>,
    /// How many of them are in the main section.
    pub(crate) main_count: usize,
    /// For each function.
    pub(super) is_called: Vec<bool>,
    /// The variables of the main section, unless it has all, and where the rest are.
    own_variables: Option<(HashSet<Id>, Section)>,
}

impl Order {
    pub(super) fn of(
        model: &Model,
        main: Option<EntryPoint<'_>>,
        is_alone: bool,
        is_kernel: bool,
    ) -> Self {
        let count = model.functions().len();
        let mut order = Self {
            functions: Vec::new(),
            main_count: 0,
            is_called: vec![false; count],
            own_variables: None,
        };
        let mut is_seen = vec![false; count];
        // A kernel's text can have any number of entry points side by side.
        let one_of_several =
            main.filter(|_| model.entry_points().nth(1).is_some() && (is_alone || !is_kernel));
        if let Some(main) = one_of_several {
            let variables = model
                .call_walker()
                .statically_used(main)
                .into_iter()
                .map(|it| it.id);
            order.own_variables = Some((
                variables.collect(),
                if is_alone {
                    Section::Omitted
                } else {
                    Section::Others
                },
            ));
            order.add(main.function(), &mut is_seen);
            order.main_count = order.functions.len();
            if !is_alone {
                order.add(model.functions(), &mut is_seen);
            }
        } else {
            let main = main.and_then(EntryPoint::function).filter(|_| !is_kernel);
            let is_main =
                |it: &Function<'_>| main.is_some_and(|main| main.ordinal() == it.ordinal());
            order.add(
                model.functions().filter(|it| !is_main(it)).chain(main),
                &mut is_seen,
            );
            order.main_count = order.functions.len();
        }
        order
    }

    pub(super) fn section_of(&self, variable: Id) -> Section {
        match &self.own_variables {
            Some((own, rest)) if !own.contains(&variable) => *rest,
            _ => Section::Main,
        }
    }

    fn add<'m>(&mut self, roots: impl IntoIterator<Item = Function<'m>>, is_seen: &mut [bool]) {
        let mut pending = Vec::new();
        for root in roots {
            pending.push((root, false));
            while let Some((function, has_callees)) = pending.pop() {
                if has_callees {
                    self.functions
                        .push(InstructionIndex(function.indexes().start as u32));
                } else if !std::mem::replace(&mut is_seen[function.ordinal()], true) {
                    pending.push((function, true));
                    let first = pending.len();
                    for (callee, _) in function.callees() {
                        self.is_called[callee.ordinal()] = true;
                        pending.push((callee, false));
                    }
                    pending[first..].reverse();
                }
            }
        }
    }
}
