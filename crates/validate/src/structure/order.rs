//! Where each instruction may stand: the sections of a module, and the blocks of a function.

use spvlens_model::is_terminator;

use crate::check::opcode_name;
use crate::prelude::*;

/// The sections of a module before its functions, in their order (specification 2.4).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    AddressingMode,
    EntryPoints,
    Modes,
    Sources,
    Names,
    Processes,
    Decorations,
    Globals,
}

/// What came last.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Preamble,
    BetweenFunctions,
    Parameters,
    /// Only variables since the label of the first block.
    Variables,
    /// Only `OpPhi` since the label of a later block.
    Phis,
    Block,
    AfterTerminator,
    /// Instructions outside a block, the first of which has been reported.
    Stray,
}

/// One label or terminator that is missing or out of place upsets the blocks around it, so a function
/// gets one error for its structure.
#[derive(Clone, Copy, PartialEq)]
enum Damage {
    None,
    /// A piece of a function was found outside, so it will be missing from one.
    Expected,
    Reported,
}

struct Walk<'c> {
    cx: &'c Context<'c>,
    place: Place,
    /// The section of the latest instruction of the preamble, and the first instruction of that section.
    section: Option<(Section, Instruction<'c>)>,
    previous: Option<Instruction<'c>>,
    function: Option<Instruction<'c>>,
    label: Option<Instruction<'c>>,
    first_definition: Option<Instruction<'c>>,
    memory_model: Option<Instruction<'c>>,
    addressing_mode: Option<Instruction<'c>>,
    damage: Damage,
    is_whole: bool,
}

/// Gives whether the functions and their blocks are whole.
pub(super) fn check_module(cx: &Context<'_>) -> bool {
    let mut walk = Walk {
        cx,
        place: Place::Preamble,
        section: None,
        previous: None,
        function: None,
        label: None,
        first_definition: None,
        memory_model: None,
        addressing_mode: None,
        damage: Damage::None,
        is_whole: true,
    };
    for instruction in cx.model.module().instructions() {
        let opcode = instruction.opcode();
        // The graphs come last, and have rules of their own.
        if matches!(opcode, Opcode::GraphARM | Opcode::GraphEntryPointARM)
            && walk.function.is_none()
        {
            break;
        }
        let is_ordinary = is_computation(opcode) || opcode == Opcode::Line;
        if walk.place == Place::Block && is_ordinary && !walk.follows_merge() {
            // Most of a module is this.
        } else if opcode.entry().is_none() {
            // It may well end a block.
            walk.place = if walk.function.is_some() {
                Place::Stray
            } else {
                walk.place
            };
        } else if let Err(fault) = walk.follow(instruction) {
            walk.report(instruction, fault);
        }
        if opcode == Opcode::FunctionEnd && walk.damage == Damage::Reported {
            walk.damage = Damage::None;
        }
        walk.previous = Some(instruction);
    }
    walk.finish()
}

/// Whether it is one of the core instructions that may stand anywhere in a block, and nowhere else.
fn is_computation(opcode: Opcode) -> bool {
    (Opcode::ImageTexelPointer..Opcode::Decorate).contains(&opcode)
        || (Opcode::VectorExtractDynamic..Opcode::Phi).contains(&opcode) && opcode.entry().is_some()
}

fn section_of(instruction: Instruction<'_>) -> Option<Section> {
    use Opcode as O;
    Some(match instruction.opcode() {
        O::Capability | O::ConditionalCapabilityINTEL => Section::Capabilities,
        O::Extension | O::ConditionalExtensionINTEL => Section::Extensions,
        O::ExtInstImport => Section::Imports,
        O::MemoryModel => Section::MemoryModel,
        O::SamplerImageAddressingModeNV => Section::AddressingMode,
        O::EntryPoint | O::ConditionalEntryPointINTEL => Section::EntryPoints,
        O::ExecutionMode | O::ExecutionModeId => Section::Modes,
        O::String | O::Source | O::SourceContinued | O::SourceExtension => Section::Sources,
        O::Name | O::MemberName => Section::Names,
        O::ModuleProcessed => Section::Processes,
        O::Decorate
        | O::DecorateId
        | O::DecorateString
        | O::MemberDecorate
        | O::MemberDecorateIdEXT
        | O::MemberDecorateString => Section::Decorations,
        O::AliasDomainDeclINTEL | O::AliasScopeDeclINTEL | O::AliasScopeListDeclINTEL => {
            Section::Decorations
        }
        O::DecorationGroup | O::GroupDecorate | O::GroupMemberDecorate => Section::Decorations,
        // The specification makes it a constant, but spirv-val takes it only within a function.
        O::ConstantPipeStorage => return None,
        O::GraphConstantARM | O::AsmTargetINTEL | O::AsmINTEL => Section::Globals,
        O::ExtInst | O::ExtInstWithForwardRefsKHR
            if instruction.is_debug_info() && !is_local_debug_info(instruction) =>
        {
            Section::Globals
        }
        opcode if opcode.declares_type() || opcode.declares_constant() => Section::Globals,
        _ => return None,
    })
}

/// Whether it is debug information about a place in a function.
fn is_local_debug_info(instruction: Instruction<'_>) -> bool {
    let is_local = |name| {
        matches!(
            name,
            "DebugScope"
                | "DebugNoScope"
                | "DebugDeclare"
                | "DebugValue"
                | "DebugLine"
                | "DebugNoLine"
                | "DebugFunctionDefinition"
        )
    };
    instruction.is_debug_info() && instruction.extended().is_some_and(|it| is_local(it.name()))
}

/// Whether it may stand among the types as well as in a function.
fn may_be_global(instruction: Instruction<'_>) -> bool {
    use Opcode as O;
    matches!(
        instruction.opcode(),
        O::Variable
            | O::UntypedVariableKHR
            | O::Undef
            | O::PoisonKHR
            | O::Line
            | O::NoLine
            | O::ConditionalCopyObjectINTEL
    ) || instruction.is_non_semantic() && !is_local_debug_info(instruction)
}

fn title(instruction: Instruction<'_>) -> &'static str {
    instruction
        .extended()
        .map_or(opcode_name(instruction.opcode()), |it| it.name())
}

impl<'c> Walk<'c> {
    fn report(&mut self, instruction: Instruction<'c>, fault: Fault) {
        let (cx, opcode) = (self.cx, instruction.opcode());
        let is_frame = matches!(
            opcode,
            Opcode::Function | Opcode::FunctionEnd | Opcode::Label
        ) || is_terminator(opcode);
        let is_of_blocks = is_frame || self.place == Place::Stray;
        if !cx.is_faulty(instruction.index()) && (!is_of_blocks || self.damage == Damage::None) {
            cx.report_apart(Some(instruction), fault.section("LogicalLayout"));
        }
        let is_inside = self.function.is_some()
            || opcode == Opcode::FunctionEnd && self.place != Place::Preamble;
        if is_of_blocks || self.place == Place::Parameters {
            (self.damage, self.is_whole) = (
                if is_inside {
                    Damage::Reported
                } else {
                    Damage::Expected
                },
                false,
            );
        }
        if self.place != Place::Preamble
            || section_of(instruction).is_none() && !may_be_global(instruction)
        {
            cx.distrust(instruction);
        }
    }

    fn follow(&mut self, instruction: Instruction<'c>) -> Checked {
        let opcode = instruction.opcode();
        self.check_merge_is_followed(instruction);
        if opcode == Opcode::Function {
            let open = self.function.replace(instruction);
            self.place = Place::Parameters;
            return open.map_or(Ok(()), |it| Err(unended(it)));
        }
        match section_of(instruction).or_else(|| {
            (self.place == Place::Preamble && may_be_global(instruction))
                .then_some(Section::Globals)
        }) {
            Some(section) => self.declaration(instruction, section),
            None if self.function.is_some() => self.within_function(instruction),
            None if matches!(opcode, Opcode::Line | Opcode::NoLine)
                || instruction.is_non_semantic() && may_be_global(instruction) =>
            {
                Ok(())
            }
            None => {
                if self
                    .previous
                    .is_some_and(|it| self.cx.is_faulty(it.index()))
                {
                    self.cx.distrust(instruction);
                }
                Err(fault!(
                    "outside-function",
                    "`{}` is outside a function; it must be inside one",
                    title(instruction)
                ))
            }
        }
    }

    fn declaration(&mut self, instruction: Instruction<'c>, section: Section) -> Checked {
        let name = title(instruction);
        let single = match section {
            Section::MemoryModel => self.memory_model.replace(instruction),
            Section::AddressingMode => self.addressing_mode.replace(instruction),
            _ => None,
        };
        if let Some(first) = single {
            return Err(fault!(
                "declared-twice",
                "this is a second `{name}`; a module may have only one"
            )
            .related(first.index(), "the first")
            .fix("remove one of them"));
        }
        require!(
            self.place == Place::Preamble,
            fault!(
                "out-of-order",
                "`{name}` comes after the first `OpFunction`; it belongs before the functions"
            )
        );
        let before = self.section.filter(|it| it.0 != section);
        if before.is_some() || self.section.is_none() {
            self.section = Some((section, instruction));
        }
        if let Some((_, later)) =
            before.filter(|it| it.0 > section && !self.cx.is_faulty(it.1.index()))
        {
            return Err(fault!(
                "out-of-order",
                "`{name}` comes after `{}`; it belongs before it",
                title(later)
            )
            .related(later.index(), "the instruction that it must precede"));
        }
        let follows_source = self
            .previous
            .is_some_and(|it| matches!(it.opcode(), Opcode::Source | Opcode::SourceContinued));
        require!(
            instruction.opcode() != Opcode::SourceContinued || follows_source,
            fault!(
                "nothing-to-continue",
                "`OpSourceContinued` does not follow an `OpSource`, so it continues nothing"
            )
        );
        Ok(())
    }

    fn within_function(&mut self, instruction: Instruction<'c>) -> Checked {
        use {Opcode as O, Place as P};
        let (before, opcode) = (self.place, instruction.opcode());
        let is_in_block = matches!(before, P::Variables | P::Phis | P::Block);
        match opcode {
            O::Line | O::NoLine => {}
            O::FunctionParameter => require!(
                before == P::Parameters,
                fault!(
                    "misplaced-parameter",
                    "this parameter comes after a label; parameters follow their `OpFunction` directly"
                )
            ),
            O::Label | O::FunctionEnd => {
                let open = self.label.take().filter(|_| is_in_block);
                let function = self.function;
                if opcode == O::Label {
                    self.place = if before == P::Parameters {
                        P::Variables
                    } else {
                        P::Phis
                    };
                    (self.label, self.first_definition) =
                        (Some(instruction), self.first_definition.or(function));
                } else {
                    (self.place, self.function) = (P::BetweenFunctions, None);
                }
                if let Some(label) = open {
                    let name = self.cx.name(label.result_id().unwrap_or(Id(0)));
                    return Err(fault!("no-terminator", "the block {name} ends here without a branch, a return or another terminator").related(label.index(), "the block's label"));
                }
                if let (O::FunctionEnd, P::Parameters, Some(definition)) =
                    (opcode, before, self.first_definition)
                {
                    return Err(fault!(
                        "declaration-after-definition",
                        "this function has no body, so it must come before all that have one"
                    )
                    .related(definition.index(), "the first function with a body"));
                }
            }
            _ if instruction.is_debug_info()
                && (!is_in_block || !instruction.is_non_semantic()) => {}
            _ if !is_in_block => {
                self.place = P::Stray;
                if before == P::Stray {
                    self.cx.distrust(instruction);
                }
                require!(
                    before == P::Stray,
                    fault!(
                        "outside-block",
                        "`{}` is not in a block; a block starts with `OpLabel` and ends at its first terminator",
                        title(instruction)
                    )
                );
            }
            O::Phi => require!(
                before == P::Phis,
                fault!(
                    "misplaced-phi",
                    "`OpPhi` must come before the other instructions of its block, and cannot be in a function's first block"
                )
            ),
            O::Variable | O::UntypedVariableKHR => {
                let is_local = self
                    .cx
                    .model
                    .variable(instruction)
                    .is_some_and(|it| it.storage_class == StorageClass::Function);
                if before != P::Variables && is_local {
                    // The variables that follow it are late for the same reason.
                    self.place = P::Variables;
                    return Err(fault!(
                        "misplaced-variable",
                        "this variable follows other instructions; a function's variables come first in its first block"
                    ));
                }
            }
            _ => {
                self.place = if is_terminator(opcode) {
                    P::AfterTerminator
                } else {
                    P::Block
                }
            }
        }
        Ok(())
    }

    fn follows_merge(&self) -> bool {
        self.previous
            .is_some_and(|it| matches!(it.opcode(), Opcode::LoopMerge | Opcode::SelectionMerge))
    }

    /// A merge instruction belongs to the branch that follows it.
    fn check_merge_is_followed(&self, next: Instruction<'_>) {
        let Some(merge) = self.previous else { return };
        let branches = match merge.opcode() {
            Opcode::LoopMerge => [Opcode::Branch, Opcode::BranchConditional],
            Opcode::SelectionMerge => [Opcode::BranchConditional, Opcode::Switch],
            _ => return,
        };
        let lacks_terminator = matches!(next.opcode(), Opcode::Label | Opcode::FunctionEnd);
        if !branches.contains(&next.opcode())
            && !lacks_terminator
            && !self.cx.is_faulty(merge.index())
        {
            let [first, second] = branches.map(opcode_name);
            self.cx.report(merge, fault!("misplaced-merge", "`{}` is followed by `{}`; it must come directly before `{first}` or `{second}`", title(merge), title(next)));
        }
    }

    fn finish(self) -> bool {
        let cx = self.cx;
        if let Some(function) = self.function {
            // The reader has reported a module that ends within an instruction.
            if self.damage == Damage::None && cx.model.module().unread().is_empty() {
                cx.report_apart(self.previous, unended(function));
            }
            self.previous.into_iter().for_each(|it| cx.distrust(it));
            cx.distrust(function);
        }
        if self.memory_model.is_none() {
            let place = cx
                .model
                .preamble()
                .find(|&it| section_of(it) > Some(Section::MemoryModel));
            cx.report_apart(
                place,
                fault!(
                    "no-memory-model",
                    "the module has no `OpMemoryModel`; it needs one, before its entry points"
                )
                .section("LogicalLayout"),
            );
        }
        if self.addressing_mode.is_none() && cx.has(Capability::BindlessTextureNV) {
            cx.report_apart(None, fault!("no-addressing-mode", "`BindlessTextureNV` is declared, but no `OpSamplerImageAddressingModeNV` says how wide a handle is"));
        }
        self.is_whole && self.function.is_none()
    }
}

fn unended(function: Instruction<'_>) -> Fault {
    fault!(
        "no-function-end",
        "a function is still open here; it needs an `OpFunctionEnd`"
    )
    .related(function.index(), "the function")
    .section("LogicalLayout")
}
