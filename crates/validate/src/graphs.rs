//! Graphs of operations on tensors (`SPV_ARM_graph`), which follow the functions.

use std::collections::BTreeMap;

use spvlens_module::{InstructionIndex, List};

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
            "a graph type has {inputs} inputs and lists {types} types; it must list one for each input, and at least one output"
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
            "{c} lists {listed} variables; {} has {wanted} inputs and outputs",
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
    let (mut constants, mut names) = (BTreeMap::new(), BTreeMap::new());
    let (mut open, mut is_in_section) = (None::<Graph<'_>>, false);
    for instruction in cx.model.module().instructions() {
        let (op, index) = (instruction.op(), instruction.index());
        is_in_section |= matches!(
            op,
            Op::GraphEntryPointARM(_)
                | Op::GraphARM(_)
                | Op::GraphInputARM(_)
                | Op::GraphSetOutputARM(_)
                | Op::GraphEndARM(_)
        );
        cx.check(instruction, |c| match op {
            Op::GraphConstantARM(it) if !is_in_section => {
                match constants.insert(it.graph_constant_id, index) {
                    Some(first) => Err(fault!(
                        "duplicate-graph-constant",
                        "a second graph constant has the number {}; each needs its own",
                        it.graph_constant_id
                    )
                    .related(first, "the first")),
                    None => Ok(()),
                }
            }
            Op::GraphEntryPointARM(it) if open.is_none() => {
                match names.insert(it.name.to_string(), index) {
                    Some(first) => Err(fault!(
                        "duplicate-graph-name",
                        "a second graph entry point is called `{}`; each needs its own name",
                        it.name
                    )
                    .related(first, "the first")),
                    None => Ok(()),
                }
            }
            _ if instruction.is_non_semantic() => Ok(()),
            _ if is_in_section => in_section(c, &op, open.as_mut()),
            _ => Ok(()),
        });
        match (op, &mut open) {
            (Op::GraphARM(_), _) => {
                open = Some(Graph {
                    start: instruction,
                    has_body: false,
                    has_output: false,
                    accesses: BTreeMap::new(),
                })
            }
            (Op::GraphEndARM(_), _) => open = None,
            (Op::GraphSetOutputARM(_), Some(graph)) => graph.has_output = true,
            (Op::ExtInst(_) | Op::CompositeExtract(_), Some(graph)) => {
                graph.has_body |= !instruction.is_non_semantic()
            }
            // The rest of a misplaced function is the same mistake.
            (Op::Function(_), None) => is_in_section = false,
            _ => {}
        }
    }
    if let Some(graph) = open {
        cx.report_apart(
            Some(graph.start),
            fault!("unfinished-graph", "the module ends within this graph")
                .fix("add `OpGraphEndARM`"),
        );
    } else if names.is_empty() && !cx.has_faulty(0..cx.model.module().instructions().len()) {
        let fault = fault!(
            "missing-graph-entry-point",
            "the module declares `GraphARM`, but has no `OpGraphEntryPointARM`"
        );
        cx.report_apart(None, fault.fix("add one, or remove the capability"));
    }
}

fn in_section(c: Check<'_>, op: &Op<'_>, graph: Option<&mut Graph<'_>>) -> Checked {
    let misplaced = |place: &str| fault!("graph-layout", "{c} stands {place}");
    let Some(graph) = graph else {
        return match op {
            Op::GraphARM(_) => Ok(()),
            Op::GraphInputARM(_)
            | Op::GraphSetOutputARM(_)
            | Op::GraphEndARM(_)
            | Op::ExtInst(_)
            | Op::CompositeExtract(_) => Err(misplaced("outside a graph; it must be within one")),
            _ => Err(misplaced("among the graphs; it must come before them")),
        };
    };
    let start = graph.start.index();
    let misplaced = |place| Err(misplaced(place).related(start, "the graph"));
    match op {
        Op::GraphInputARM(_) if graph.has_body || graph.has_output => {
            misplaced("after other instructions of its graph; the inputs come first")
        }
        Op::GraphInputARM(it) => {
            c.expect_result(access(c, graph, it.input_index, it.element_indexs)?)
        }
        Op::GraphSetOutputARM(it) => c.expect_operand(
            it.value,
            "value",
            access(c, graph, it.output_index, it.element_indexs)?,
        ),
        Op::GraphEndARM(_) if !graph.has_output => {
            misplaced("before any `OpGraphSetOutputARM`; a graph must set an output")
        }
        Op::ExtInst(_) | Op::CompositeExtract(_) if graph.has_output => {
            misplaced("after an output of its graph; the outputs come last")
        }
        Op::GraphEndARM(_) | Op::ExtInst(_) | Op::CompositeExtract(_) => Ok(()),
        _ => misplaced(
            "within a graph, which holds only inputs, `OpExtInst`, `OpCompositeExtract` and outputs",
        ),
    }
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
                "{c} names an element of {what} {number}, which is {selected} and no array"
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
