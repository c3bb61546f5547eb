//! A module without its id numbers: each instruction is a shape, and the nodes that its ids stand for.

use std::collections::BTreeMap;
use std::ops::Range;

use spvlens_grammar::Opcode;
use spvlens_model::{Adjacency, Model};
use spvlens_module::{Id, Instruction, InstructionIndex, Value};

use crate::debug;
use crate::shapes::{Shape, Shapes};

/// The index of an instruction. Past the last one come the ids that no instruction defines.
pub(crate) type Node = u32;

/// What decides how a node is matched, and whether its place matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A type, a constant, a variable, a string or an import, before the functions.
    Declaration,
    /// An instruction there without a result, such as a decoration. It is about its first id.
    Statement,
    /// An `OpFunction`, or the start of a graph or of non-semantic instructions after a function.
    Function,
    /// One of the variables with which a function starts.
    LocalVariable,
    /// Any other instruction of a function.
    Body,
    /// An id without a definition.
    Undefined,
}

pub(crate) struct Graph<'m> {
    pub(crate) model: &'m Model,
    /// Where each node's operands start, and where the last one's end.
    starts: Vec<u32>,
    operands: Vec<Node>,
    shapes: Vec<Shape>,
    opcodes: Vec<Opcode>,
    roles: Vec<Role>,
    is_used: Vec<bool>,
    /// For each node, whether a function refers to it, other than in its debug information.
    pub(crate) is_used_by_code: Vec<bool>,
    pub(crate) is_debug: Vec<bool>,
    statements: Adjacency,
    pub(crate) undefined: BTreeMap<Id, Node>,
    /// Each with the lines that stand before it.
    pub(crate) functions: Vec<Function>,
    /// The instructions with words that may or may not be ids.
    pub(crate) undecoded: Vec<Node>,
}

pub(crate) struct Function {
    pub(crate) head: Node,
    pub(crate) nodes: Range<Node>,
}

impl<'m> Graph<'m> {
    pub(crate) fn new(model: &'m Model, shapes: &mut Shapes) -> Self {
        let count = model.module().instructions().len();
        let mut graph = Self {
            model,
            starts: Vec::with_capacity(count + 1),
            operands: Vec::with_capacity(model.module().words().len() / 2),
            shapes: Vec::with_capacity(count),
            opcodes: Vec::from_iter(model.module().instructions().map(Instruction::opcode)),
            roles: Vec::with_capacity(count),
            is_used: Vec::new(),
            is_used_by_code: Vec::new(),
            is_debug: Vec::new(),
            statements: Adjacency::default(),
            undefined: BTreeMap::new(),
            functions: Vec::new(),
            undecoded: Vec::new(),
        };
        graph.starts.push(0);
        let mut template = Vec::new();
        for instruction in model.module().instructions() {
            let first_word = instruction.has_only_ids().then(|| instruction.words()[0]);
            let shape = match first_word.and_then(|it| shapes.by_first_word.get(&it)) {
                Some(&shape) if graph.read_ids(instruction) => shape,
                _ => {
                    graph.read_operands(instruction, &mut template);
                    let shape = shapes.number(&template);
                    shapes
                        .by_first_word
                        .extend(first_word.map(|it| (it, shape)));
                    shape
                }
            };
            graph.shapes.push(shape);
            graph.starts.push(graph.operands.len() as u32);
        }
        graph.find_functions();
        graph.find_roles();

        let count = count + graph.undefined.len();
        graph.starts.resize(count + 1, graph.operands.len() as u32);
        graph.shapes.resize(count, shapes.number(&[]));
        graph.opcodes.resize(count, Opcode::Nop);
        graph.roles.resize(count, Role::Undefined);
        graph.is_used = graph.operands_of(0..graph.instruction_count());
        graph.statements = graph.find_statements();
        graph.is_debug = debug::find(&graph);
        let code =
            (graph.preamble().end..graph.instruction_count()).filter(|&it| !graph.is_debug(it));
        graph.is_used_by_code = graph.operands_of(code);
        graph
    }

    /// Adds the operands of an instruction whose shape is known. It refuses a second definition of an id.
    fn read_ids(&mut self, instruction: Instruction<'_>) -> bool {
        let is_first = instruction
            .result_id()
            .is_none_or(|it| self.node_or_new(it) == instruction.index().0);
        if is_first {
            instruction.for_each_used_id(|id| {
                let target = self.node_or_new(id);
                self.operands.push(target);
            });
        }
        is_first
    }

    /// Adds its operands, and leaves in `template` the words with 0 for each id, and then the places of those ids.
    fn read_operands(&mut self, instruction: Instruction<'_>, template: &mut Vec<u32>) {
        let node = instruction.index().0;
        template.clear();
        template.extend_from_slice(instruction.words());
        let mut is_undecoded = false;
        for_each_word_of_id(instruction, &mut is_undecoded, |word, is_result| {
            let id = Id(std::mem::take(&mut template[word]));
            template.push(word as u32);
            let target = self.node_or_new(id);
            // A second definition of an id refers to the first.
            if !(is_result && target == node) {
                self.operands.push(target);
            }
        });
        if is_undecoded {
            self.undecoded.push(node);
        }
    }

    #[inline]
    fn node_or_new(&mut self, id: Id) -> Node {
        let module = self.model.module();
        module
            .definition_index(id)
            .map(|it| it as Node)
            .unwrap_or_else(|| {
                let next = (module.instructions().len() + self.undefined.len()) as Node;
                *self.undefined.entry(id).or_insert(next)
            })
    }

    fn find_functions(&mut self) {
        let count = self.instruction_count();
        for head in 0..count {
            if self.starts_function(head) {
                let lines = (0..head).rev().take_while(|&it| is_line(self.opcode(it)));
                let start = lines.last().unwrap_or(head);
                if let Some(previous) = self.functions.last_mut() {
                    previous.nodes.end = start;
                }
                self.functions.push(Function {
                    head,
                    nodes: start..count,
                });
            }
        }
    }

    /// What clspv says of all kernels follows the last function, and must not move with it.
    fn starts_function(&self, node: Node) -> bool {
        match self.opcode(node) {
            Opcode::Function | Opcode::GraphARM => true,
            Opcode::ExtInst if node > 0 && self.opcode(node - 1) == Opcode::FunctionEnd => self
                .instruction(node)
                .is_some_and(|it| it.is_non_semantic() && !it.is_debug_info()),
            _ => false,
        }
    }

    fn find_roles(&mut self) {
        let preamble = self.model.instructions_in(0..self.preamble().end as usize);
        self.roles.extend(preamble.map(|it| match it.result_id() {
            Some(_) => Role::Declaration,
            None => Role::Statement,
        }));
        self.roles
            .resize(self.instruction_count() as usize, Role::Body);
        for function in &self.functions {
            self.roles[function.head as usize] = Role::Function;
            let rest = self
                .model
                .instructions_in(function.head as usize..function.nodes.end as usize);
            for instruction in rest.skip_while(|it| it.opcode() != Opcode::Label).skip(1) {
                if is_variable(instruction.opcode()) {
                    self.roles[usize::from(instruction.index())] = Role::LocalVariable;
                } else if !is_line(instruction.opcode()) && !instruction.is_debug_info() {
                    break;
                }
            }
        }
    }

    /// For each node, whether one of `users` refers to it.
    fn operands_of(&self, users: impl Iterator<Item = Node>) -> Vec<bool> {
        let mut is_operand = vec![false; self.node_count() as usize];
        users.for_each(|user| {
            self.operands(user)
                .iter()
                .for_each(|&it| is_operand[it as usize] = true)
        });
        is_operand
    }

    fn find_statements(&self) -> Adjacency {
        let statements = self
            .preamble()
            .filter(|&it| self.role(it) == Role::Statement && !self.operands(it).is_empty());
        let mut statements = Vec::from_iter(statements.map(|it| (self.shape(it), it)));
        statements.sort_unstable();
        Adjacency::new(self.node_count() as usize, |add| {
            statements
                .iter()
                .for_each(|&(_, it)| add(self.operands(it)[0], it));
        })
    }

    pub(crate) fn node_count(&self) -> Node {
        self.roles.len() as Node
    }

    pub(crate) fn instruction_count(&self) -> Node {
        self.model.module().instructions().len() as Node
    }

    /// The instructions before the first function.
    pub(crate) fn preamble(&self) -> Range<Node> {
        0..self
            .functions
            .first()
            .map_or(self.instruction_count(), |it| it.nodes.start)
    }

    /// The declarations, and the undefined ids.
    pub(crate) fn declarations(&self) -> impl DoubleEndedIterator<Item = Node> {
        let declared = self
            .preamble()
            .filter(|&it| self.role(it) == Role::Declaration);
        (self.instruction_count()..self.node_count()).chain(declared)
    }

    pub(crate) fn instruction(&self, node: Node) -> Option<Instruction<'m>> {
        self.model.instruction(InstructionIndex(node))
    }

    /// The node of an id, if the module defines or uses it.
    pub(crate) fn node_of(&self, id: Id) -> Option<Node> {
        let defined = self.model.module().definition_index(id);
        defined
            .map(|it| it as Node)
            .or_else(|| self.undefined.get(&id).copied())
    }

    /// The function that has `node`.
    pub(crate) fn function_of(&self, node: Node) -> Option<&Function> {
        let function = self
            .functions
            .get(self.functions.partition_point(|it| it.nodes.end <= node));
        function.filter(|it| it.nodes.contains(&node))
    }

    /// What its ids stand for, from its result type on.
    #[inline]
    pub(crate) fn operands(&self, node: Node) -> &[Node] {
        let node = node as usize;
        &self.operands[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    /// The operands whose order counts, and the rest. An entry point declares its interface as a set, which
    /// glslang lists in another order when it writes debug information.
    #[inline]
    pub(crate) fn ordered_and_set(&self, node: Node) -> (&[Node], &[Node]) {
        let operands = self.operands(node);
        match self.opcode(node) {
            Opcode::EntryPoint => operands.split_at(operands.len().min(1)),
            _ => (operands, &[]),
        }
    }

    /// The names, decorations, entry points and modes that are about `node`, in the order of their shapes.
    pub(crate) fn statements(&self, node: Node) -> &[Node] {
        self.statements.of(node)
    }

    #[inline]
    pub(crate) fn shape(&self, node: Node) -> Shape {
        self.shapes[node as usize]
    }

    #[inline]
    pub(crate) fn opcode(&self, node: Node) -> Opcode {
        self.opcodes[node as usize]
    }

    #[inline]
    pub(crate) fn role(&self, node: Node) -> Role {
        self.roles[node as usize]
    }

    /// Whether any instruction refers to it. If none does, it does not matter which id it defines.
    #[inline]
    pub(crate) fn is_used(&self, node: Node) -> bool {
        self.is_used[node as usize]
    }

    /// Whether it is debug information, or serves nothing else.
    #[inline]
    pub(crate) fn is_debug(&self, node: Node) -> bool {
        self.is_debug[node as usize]
    }
}

/// Calls `visit` with the place of each word that is an id, and whether that is the result.
fn for_each_word_of_id(
    instruction: Instruction<'_>,
    is_undecoded: &mut bool,
    mut visit: impl FnMut(usize, bool),
) {
    instruction.for_each_operand(|operand| match operand.value {
        Value::ResultId(_) => visit(operand.word, true),
        Value::ResultType(_) => visit(operand.word, false),
        Value::Id(_) => {
            // The tables do not say what an unknown extended instruction takes, and some take literals.
            *is_undecoded |= operand.declared.is_none() && !instruction.is_non_semantic();
            visit(operand.word, false);
        }
        Value::Raw(_) if !is_literal(instruction, operand.word) => {
            *is_undecoded = true;
            // Most likely the cases have one word each. So a fault in the selector does not spread.
            if instruction.opcode() == Opcode::Switch && operand.word.is_multiple_of(2) {
                visit(operand.word, false);
            }
        }
        _ => {}
    });
}

/// Whether a word that could not be decoded is a literal, whatever is wrong with the type or the set.
pub(crate) fn is_literal(instruction: Instruction<'_>, word: usize) -> bool {
    match instruction.opcode() {
        Opcode::Constant | Opcode::SpecConstant => true,
        Opcode::ExtInst | Opcode::ExtInstWithForwardRefsKHR => word == 4,
        _ => false,
    }
}

pub(crate) fn is_line(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Line | Opcode::NoLine)
}

pub(crate) fn is_variable(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Variable | Opcode::UntypedVariableKHR)
}
