//! What every rule may ask about the module and its environment.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use spvlens_grammar::enumerants::{AddressingModel, Capability, MemoryModel};
use spvlens_grammar::{Extension, Opcode, Version};
use spvlens_model::{EntryPoint, Function, Model};
use spvlens_module::{Id, Instruction, InstructionIndex, Printer, Section, Value};
use spvlens_needs::Requirements;

use crate::check::Check;
use crate::fault::Checked;
use crate::findings::Findings;
use crate::ty::{Summaries, Ty};
use crate::{Api, Options};

pub(crate) struct Context<'m> {
    pub(crate) model: &'m Model,
    pub(crate) requirements: &'m Requirements,
    pub(crate) options: &'m Options,
    /// The header's.
    pub(crate) version: Version,
    /// Those that are declared or implied, in order.
    capabilities: Vec<Capability>,
    summaries: Summaries,
    pub(crate) findings: RefCell<Findings>,
    /// What single families of rules work out on first use.
    pub(crate) mesh_limits: OnceCell<crate::meshes::Limits>,
    pub(crate) graph_bounds: OnceCell<Vec<(InstructionIndex, Option<Id>)>>,

    pub(crate) kernels: OnceCell<crate::extended::Kernels>,
    pub(crate) source_texts: RefCell<crate::extended::SourceTexts>,
    /// For the types of variables, the instruction that makes a member `Invariant`.
    pub(crate) invariant_members: RefCell<BTreeMap<Id, Option<InstructionIndex>>>,
    /// Whether a struct has a member whose type has a decoration. Many variables may ask of one struct.
    pub(crate) decorated_members: RefCell<BTreeMap<(Id, u32), bool>>,
    /// The answers of [`Self::match_logically`], which walks both types.
    logical_matches: RefCell<BTreeMap<(Id, Id), bool>>,
    /// For each choice of entry points, one of them that reaches each function.
    reaching: RefCell<BTreeMap<&'static str, Vec<Option<InstructionIndex>>>>,
}

impl<'m> Context<'m> {
    pub(crate) fn new(
        model: &'m Model,
        requirements: &'m Requirements,
        options: &'m Options,
    ) -> Self {
        let declared = model
            .declarations()
            .capabilities
            .keys()
            .filter_map(|it| it.entry());
        let all = declared.flat_map(|it| it.implies().into_iter().chain([it]));
        let mut capabilities = Vec::from_iter(all.filter_map(Capability::of));
        capabilities.sort_unstable();
        capabilities.dedup();
        Self {
            model,
            requirements,
            options,
            version: model.module().header().version,
            capabilities,
            summaries: Summaries::of(model),
            findings: RefCell::default(),
            mesh_limits: OnceCell::new(),
            graph_bounds: OnceCell::new(),
            invariant_members: RefCell::default(),
            decorated_members: RefCell::default(),
            kernels: OnceCell::new(),
            source_texts: RefCell::default(),
            logical_matches: RefCell::default(),
            reaching: RefCell::default(),
        }
    }

    /// Applies `rules` to `instruction` and reports their fault, unless it has an error already.
    #[inline]
    pub(crate) fn check<'c>(
        &'c self,
        instruction: Instruction<'c>,
        rules: impl FnOnce(Check<'c>) -> Checked,
    ) {
        if !self.is_faulty(instruction.index())
            && let Err(fault) = rules(Check::new(self, instruction))
        {
            self.report(instruction, fault);
        }
    }

    /// The same for rules whose fault leaves the meaning of `instruction` clear, so that its other rules still apply.
    pub(crate) fn check_apart<'c>(
        &'c self,
        instruction: Instruction<'c>,
        rules: impl FnOnce(Check<'c>) -> Checked,
    ) {
        if !self.is_faulty(instruction.index())
            && let Err(fault) = rules(Check::new(self, instruction))
            && !self.follows_from_another(instruction, &fault.0)
        {
            self.report_apart(Some(instruction), fault);
        }
    }

    /// Every instruction. Names, decorations and modes refer forwards, so they come after what they refer to.
    pub(crate) fn uses_first(&self) -> impl Iterator<Item = Instruction<'m>> + use<'m> {
        let (model, count) = (self.model, self.model.module().instructions().len());
        let globals = model
            .sections()
            .iter()
            .find(|it| it.0 >= Section::Globals)
            .map_or(count, |it| it.1.start);
        model
            .instructions_in(globals..count)
            .chain(model.instructions_in(0..globals))
    }

    /// Whether the module declares `capability`, or one that implies it.
    #[inline]
    pub(crate) fn has(&self, capability: Capability) -> bool {
        self.capabilities.binary_search(&capability).is_ok()
    }

    pub(crate) fn has_extension(&self, extension: Extension) -> bool {
        self.model.declarations().has_extension(extension)
    }

    /// Whether the module's version is SPIR-V 1.`minor` or later.
    pub(crate) fn is_at_least(&self, minor: u8) -> bool {
        self.version >= Version::new(1, minor)
    }

    pub(crate) fn is_vulkan(&self) -> bool {
        self.options.environment.api == Api::Vulkan
    }

    pub(crate) fn is_opencl(&self) -> bool {
        self.options.environment.api == Api::OpenCl
    }

    pub(crate) fn addressing_model(&self) -> AddressingModel {
        self.model
            .declarations()
            .addressing_model
            .unwrap_or(AddressingModel::Logical)
    }

    pub(crate) fn has_vulkan_memory_model(&self) -> bool {
        self.model.declarations().memory_model == Some(MemoryModel::Vulkan)
    }

    /// The type that `id` declares. If it declares none, that matches nothing.
    #[inline]
    pub(crate) fn ty(&self, id: Id) -> Ty<'_> {
        self.summaries.ty(self.model, self.model.type_named(id))
    }

    /// The type of the value `id`, likewise.
    #[inline]
    pub(crate) fn type_of(&self, id: Id) -> Ty<'_> {
        self.summaries.ty(self.model, self.model.type_of(id))
    }

    /// Whether the two are arrays or structs that differ at most in their decorations.
    pub(crate) fn match_logically(&self, one: Ty<'_>, other: Ty<'_>) -> bool {
        let length = |ty: Ty<'_>| Some(ty.model_type.declaration()?.as_type_array()?.length);
        let are_alike = |a: Ty<'_>, b: Ty<'_>| {
            a.opcode == Opcode::TypeStruct || length(a).is_some() && length(a) == length(b)
        };
        let mut known = self.logical_matches.borrow_mut();
        *known
            .entry((one.id(), other.id()))
            .or_insert_with(|| one.matches_by(other, are_alike))
    }

    /// The opcode that defines `id`; `Nop` if none does.
    #[inline]
    pub(crate) fn opcode_of(&self, id: Id) -> Opcode {
        self.model
            .definition(id)
            .map_or(Opcode::Nop, Instruction::opcode)
    }

    /// The value of an integer constant that cannot be specialized.
    pub(crate) fn integer(&self, id: Id) -> Option<i128> {
        let is_fixed = matches!(self.opcode_of(id), Opcode::Constant | Opcode::ConstantNull);
        let literal =
            (is_fixed && self.type_of(id).is(crate::expected::INT)).then(|| self.model.literal(id));
        literal?.map(|it| it.to_integer())
    }

    /// Whether `id` is a specialization constant, or is derived from those.
    pub(crate) fn is_spec_constant(&self, id: Id) -> bool {
        self.opcode_of(id)
            .entry()
            .is_some_and(|it| it.name().starts_with("OpSpecConstant"))
    }

    /// The number of the function that has `instruction`, and of the block in that.
    pub(crate) fn block_number(&self, instruction: Instruction<'_>) -> Option<(usize, usize)> {
        let function = self.model.function_at(instruction.index())?;
        Some((
            function.ordinal(),
            function
                .control_flow()
                .block_at(instruction.index())?
                .ordinal(),
        ))
    }

    /// What the listing calls `id`, in backticks.
    pub(crate) fn name(&self, id: Id) -> String {
        format!("`{}`", listed_name(self.model, id))
    }

    /// An entry point that `is_chosen` and that reaches `function`. `choice` names that condition, whose
    /// answers are kept.
    pub(crate) fn entry_point_reaching(
        &self,
        function: Function<'_>,
        choice: &'static str,
        is_chosen: &dyn Fn(EntryPoint<'_>) -> bool,
    ) -> Option<InstructionIndex> {
        let mut all = self.reaching.borrow_mut();
        all.entry(choice).or_insert_with(|| {
            let mut reaching = vec![None; self.model.functions().len()];
            for entry_point in self.model.entry_points().filter(|&it| is_chosen(it)) {
                let mut pending = Vec::from_iter(entry_point.function());
                while let Some(function) = pending.pop() {
                    if reaching[function.ordinal()].is_none() {
                        reaching[function.ordinal()] = Some(entry_point.index);
                        pending.extend(function.callees().map(|it| it.0));
                    }
                }
            }
            reaching
        })[function.ordinal()]
    }
}

pub(crate) fn listed_name(model: &Model, id: Id) -> String {
    let mut name = String::new();
    Printer::with_names(model.module()).print_value(Value::Id(id), &mut |_, text| {
        name += &String::from_utf8_lossy(text)
    });
    name
}
