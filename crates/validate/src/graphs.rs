//! Graphs of operations on tensors (`SPV_ARM_graph`), which follow the functions.

use std::collections::BTreeMap;

use spvlens_module::{InstructionIndex, List};

use crate::check::opcode_name;
use crate::prelude::*;

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::TypeGraphARM(it) => graph_type(c, it),
        Op::GraphConstantARM(_) => c.expect_result(Opcode::TypeTensorARM.into()),
        Op::GraphARM(_) => c.expect_result(Opcode::TypeGraphARM.into()),
        Op::GraphEntryPointARM(it) => entry_point(c, it),
        _ => Ok(()),
    }
}

fn graph_type(c: Check<'_>, it: &op::TypeGraphARM<'_>) -> Checked {
    let (inputs, types) = (it.num_inputs as usize, it.in_out_types.len());
    require!(
        inputs < types,
        fault!(
            "graph-without-output",
            "a graph type has an input count of {inputs} and a type count of {types}; it must list a type for each input, and at least one output"
        )
    );
    let is_tensors = |ty: Ty<'_>| {
        if ty.is_array() {
            ty.part().unwrap_or(ty)
        } else {
            ty
        }
        .is(Opcode::TypeTensorARM)
    };
    match it.in_out_types.iter().find(|&it| !is_tensors(c.ty(it))) {
        Some(id) => Err(fault!(
            "graph-interface-type",
            "a graph's input or output is {}; it must be a tensor or an array of them",
            c.ty(id)
        )
        .operand(id)),
        None => Ok(()),
    }
}

fn entry_point(c: Check<'_>, it: &op::GraphEntryPointARM<'_>) -> Checked {
    c.expect_definition(it.graph, "graph", &[Opcode::GraphARM])?;
    let Op::TypeGraphARM(ty) = c.type_of(it.graph).op() else {
        return Ok(());
    };
    let (listed, wanted) = (it.interface.len(), ty.in_out_types.len());
    require!(
        listed == wanted,
        fault!(
            "graph-interface-count",
            "the number of variables in {c} is {listed}; the inputs and outputs of {} need {wanted}",
            c.name(it.graph)
        )
        .operand(it.graph)
    );
    for (id, wanted) in it
        .interface
        .iter()
        .zip(ty.in_out_types.iter().map(|it| c.ty(it)))
    {
        c.expect_definition(id, "interface", &[Opcode::Variable])?;
        require!(
            c.expect_pointer(id, "interface", &[StorageClass::UniformConstant])?
                .pointee()
                == Some(wanted),
            c.wrong_operand(
                id,
                "interface",
                format_args!("a pointer to {wanted}, which the graph has in that place")
            )
        );
    }
    Ok(())
}

/// The graph that is being defined.
struct Graph<'m> {
    start: Instruction<'m>,
    has_body: bool,
    has_output: bool,
    /// Who reads each input or sets each output, by whether it is an output, its index and its element.
    accesses: BTreeMap<(bool, i128, Option<i128>), InstructionIndex>,
}

/// The order of the section of graphs, and what must be unique in it.
pub(crate) fn check_module(cx: &Context<'_>) {
    if !cx.has(Capability::GraphARM) {
        return;
    }
    let mut walk = Walk::default();
    for instruction in cx
        .model
        .module()
        .instructions()
        .filter(|it| !it.is_non_semantic())
    {
        walk.follow(cx, instruction);
    }
    match walk.open {
        Some(graph) if !walk.is_damaged => {
            let fault = fault!("unfinished-graph", "the module ends within this graph");
            cx.report_apart(Some(graph.start), fault.fix("add `OpGraphEndARM`"));
        }
        None if walk.names.is_empty()
            && !cx.has_faulty(0..cx.model.module().instructions().len()) =>
        {
            let fault = fault!(
                "missing-graph-entry-point",
                "the module declares `GraphARM`, but has no `OpGraphEntryPointARM`"
            );
            cx.report_apart(None, fault.fix("add one, or remove the capability"));
        }
        _ => {}
    }
}

#[derive(Default)]
struct Walk<'m> {
    is_in_section: bool,
    open: Option<Graph<'m>>,
    /// One instruction that is out of place upsets those after it, so only the first is reported.
    is_damaged: bool,
    constants: BTreeMap<u32, InstructionIndex>,
    names: BTreeMap<String, InstructionIndex>,
}

impl<'m> Walk<'m> {
    fn follow(&mut self, cx: &Context<'_>, instruction: Instruction<'m>) {
        let op = instruction.op();
        let starts_part = matches!(op, Op::GraphEntryPointARM(_) | Op::GraphARM(_));
        if starts_part && !self.is_in_section {
            (self.is_in_section, self.is_damaged) = (true, cx.is_faulty(instruction.index()));
        }
        match self
            .is_in_section
            .then(|| misplacement(&op, self.open.as_ref()))
            .flatten()
        {
            Some(_) if self.is_damaged => cx.distrust(instruction),
            Some(place) => {
                self.is_damaged = true;
                let (name, start) = (
                    opcode_name(instruction.opcode()),
                    self.open.as_ref().map(|it| it.start.index()),
                );
                let fault = fault!("graph-layout", "`{name}` stands {place}");
                if !cx.is_faulty(instruction.index()) {
                    cx.report_apart(
                        Some(instruction),
                        start
                            .into_iter()
                            .fold(fault, |fault, it| fault.related(it, "the graph")),
                    );
                }
                cx.distrust(instruction);
            }
            None => cx.check(instruction, |c| self.check(c, &op)),
        }
        match (op, &mut self.open) {
            (Op::GraphARM(_), _) => {
                self.open = Some(Graph {
                    start: instruction,
                    has_body: false,
                    has_output: false,
                    accesses: BTreeMap::new(),
                })
            }
            (Op::GraphEndARM(_), _) => self.open = None,
            (Op::GraphSetOutputARM(_), Some(graph)) => graph.has_output = true,
            (Op::ExtInst(_) | Op::CompositeExtract(_), Some(graph)) => graph.has_body = true,
            _ => {}
        }
    }

    fn check(&mut self, c: Check<'_>, op: &Op<'_>) -> Checked {
        let index = c.instruction.index();
        let is_sound = |graph: &&mut Graph<'_>| {
            !c.is_faulty(graph.start.index()) && !c.uses_suspect(graph.start)
        };
        match (op, self.open.as_mut().filter(is_sound)) {
            (Op::GraphConstantARM(it), _) => {
                let number = it.graph_constant_id;
                if let Some(first) = self.constants.insert(number, index) {
                    let fault = fault!(
                        "duplicate-graph-constant",
                        "a second graph constant has the number {number}; each needs its own"
                    );
                    return Err(fault.related(first, "the first"));
                }
            }
            (Op::GraphEntryPointARM(it), _) => {
                if let Some(first) = self.names.insert(it.name.to_string(), index) {
                    let fault = fault!(
                        "duplicate-graph-name",
                        "a second graph entry point is called `{}`; each needs its own name",
                        it.name
                    );
                    return Err(fault.related(first, "the first"));
                }
            }
            (Op::GraphInputARM(it), Some(graph)) => {
                c.expect_result(access(c, graph, it.input_index, it.element_indexs)?)?
            }
            (Op::GraphSetOutputARM(it), Some(graph)) => c.expect_operand(
                it.value,
                "value",
                access(c, graph, it.output_index, it.element_indexs)?,
            )?,
            _ => {}
        }
        Ok(())
    }
}

/// Where an instruction of this section stands, if it may not stand there.
#[rustfmt::skip]
fn misplacement(op: &Op<'_>, graph: Option<&Graph<'_>>) -> Option<&'static str> {
    let is_body = matches!(op, Op::ExtInst(_) | Op::CompositeExtract(_));
    let is_part = is_body || matches!(op, Op::GraphInputARM(_) | Op::GraphSetOutputARM(_) | Op::GraphEndARM(_));
    Some(match (op, graph) {
        (Op::GraphARM(_) | Op::GraphEntryPointARM(_), None) | (Op::Unreadable, _) => return None,
        (_, None) if is_part => "outside a graph; it must be within one",
        (_, None) => "among the graphs; it must come before them",
        (_, Some(_)) if !is_part => "within a graph, which holds only inputs, `OpExtInst`, `OpCompositeExtract` and outputs",
        (Op::GraphInputARM(_), Some(it)) if it.has_body || it.has_output => "after other instructions of its graph; the inputs come first",
        (Op::GraphEndARM(_), Some(it)) if !it.has_output => "before any `OpGraphSetOutputARM`; a graph must set an output",
        (_, Some(it)) if is_body && it.has_output => "after an output of its graph; the outputs come last",
        _ => return None,
    })
}

/// Gives the type of the input or the output that the indexes select.
fn access<'m>(
    c: Check<'m>,
    graph: &mut Graph<'_>,
    index: Id,
    elements: List<'_, Id>,
) -> Checked<Expected<'m>> {
    let is_output = c.opcode == Opcode::GraphSetOutputARM;
    let (what, vuid) = if is_output {
        ("output", "OpGraphSetOutputARM-09932")
    } else {
        ("input", "OpGraphInputARM-09931")
    };
    let element = elements.get(0);
    for id in [index].into_iter().chain(element) {
        c.expect_operand(id, "", INT32.into())?;
        if c.is_vulkan() {
            c.expect_constant(id, "").map_err(|it| it.vuid(vuid))?;
        }
    }
    // Without a known place, whatever the instruction has is what is expected.
    let own = c
        .instruction
        .as_graph_set_output_arm()
        .map_or(c.result, |it| c.type_of(it.value))
        .as_type_of("itself");
    let graph_type = graph.start.result_type().map(|it| c.ty(it).op());
    let (Some(Op::TypeGraphARM(ty)), Some(number)) = (graph_type, c.integer(index)) else {
        return Ok(own);
    };
    let inputs = ty.in_out_types.len().min(ty.num_inputs as usize);
    let (first, count) = if is_output {
        (inputs, ty.in_out_types.len() - inputs)
    } else {
        (0, inputs)
    };
    let selected = usize::try_from(number)
        .ok()
        .filter(|&it| it < count)
        .and_then(|it| ty.in_out_types.get(first + it));
    let mut selected = c.ty(selected.ok_or_else(|| {
        fault!(
            "graph-index",
            "{c} names {what} {number}; the graph has {count}, counted from 0"
        )
        .operand(index)
    })?);
    if let Some(element) = element {
        require!(
            selected.is_array(),
            fault!(
                "graph-index",
                "{c} names an element of {what} {number}, which is {selected}, not an array"
            )
            .operand(element)
        );
        if let Some((found, length)) = c.integer(element).zip(selected.length()) {
            require!((0..length.into()).contains(&found), fault!("graph-index", "{c} names element {found} of {what} {number}, which has {length}, counted from 0").operand(element));
        }
        selected = selected.part().unwrap_or(selected);
    }
    if let Some(part) = element.map_or(Some(None), |it| c.integer(it).map(Some)) {
        let key = |part| (is_output, number, part);
        let any_part = graph
            .accesses
            .range(key(None)..=key(Some(i128::MAX)))
            .next()
            .filter(|it| part.is_none() || it.0.2.is_none());
        if let Some(&first) = any_part.map(|it| it.1).or(graph.accesses.get(&key(part))) {
            return Err(fault!("duplicate-graph-access", "{c} names {what} {number} again; a graph names each {what}, or each element of it, once").related(first, "the first"));
        }
        graph.accesses.insert(key(part), c.instruction.index());
    }
    Ok(selected.as_type_of(if is_output {
        "the graph's output"
    } else {
        "the graph's input"
    }))
}

/// The graph within which the instruction at `index` stands.
pub(crate) fn containing(cx: &Context<'_>, index: InstructionIndex) -> Option<Id> {
    let bounds = cx.graph_bounds.get_or_init(|| {
        let bounds = cx
            .model
            .module()
            .instructions()
            .filter(|it| matches!(it.opcode(), Opcode::GraphARM | Opcode::GraphEndARM));
        Vec::from_iter(bounds.map(|it| (it.index(), it.result_id())))
    });
    bounds
        .get(bounds.partition_point(|it| it.0 <= index).checked_sub(1)?)?
        .1
}
