//! Names that GLSL accepts.
//!
//! A name comes from the user, from the module, or from where a thing is bound. Two that meet are told apart by an id and
//! not by a count, so that a name stays the same when another part of the module changes.

use spvlens_grammar::LiteralString;
use spvlens_grammar::enumerants::{BuiltIn, ExecutionModel, StorageClass};
use spvlens_model::{DescriptorType, EntryPoint, Model, Target, Type, Variable};
use spvlens_module::op::decoration;
use spvlens_module::{Id, Instruction};

use super::reserved::{is_keyword, is_reserved};
use super::{Shape, VariableFacts, built_ins, is_block, is_reference};
use crate::limits::MAX_NAME_BYTES;
use crate::ty::Ty;
use crate::{HashMap, HashSet, Options};

/// What glslang calls the copy of an argument, and how the names of DXC's own variables start.
const ARGUMENT: &[u8] = b"param";
const MADE_UP: [&[u8]; 2] = [b"param.var.", b"temp.var."];

#[derive(Default)]
pub(crate) struct Names {
    /// Of variables, functions, structs, buffer references and specialization constants. An anonymous block's is empty.
    ids: HashMap<Id, Box<str>>,
    /// The name of a variable's block.
    blocks: HashMap<Id, Box<str>>,
    members: HashMap<Id, Vec<Box<str>>>,
    taken: HashSet<Box<str>>,
    /// The user's.
    chosen: HashMap<Id, String>,
    /// Whether the module's names are only shown, and decide nothing.
    pub(crate) are_ignored: bool,
}

impl Names {
    pub(super) fn of(
        model: &Model,
        options: &Options,
        main: Option<EntryPoint<'_>>,
        variables: &HashMap<Id, VariableFacts>,
        types: &[Ty],
    ) -> Self {
        let chosen = options
            .names
            .iter()
            .filter_map(|(id, name)| Some((*id, legal(name.bytes())?)));
        let mut names = Self {
            chosen: chosen.collect(),
            are_ignored: options.ignore_names,
            ..Self::default()
        };
        names
            .ids
            .extend(main.map(|it| (it.function_id, "main".into())));
        let all_variables = || {
            model
                .global_variables()
                .filter_map(|it| Some((it, variables.get(&it.id)?)))
        };
        all_variables().for_each(|(variable, facts)| names.name_variable(model, variable, facts));
        for constant in model.spec_constants() {
            names.name_definition(model, constant);
        }
        for (variable, _) in all_variables().filter(|it| it.1.shape == Shape::Block) {
            let block = variable
                .data_type
                .and_then(|it| given_name(model, it.element().id()));
            let name = names.unique(
                block.unwrap_or_else(|| format!("Block{}", variable.id.0)),
                variable.id,
            );
            names.blocks.insert(variable.id, name);
        }
        for (pointer, pointee) in model
            .types()
            .filter(|&it| is_reference(it))
            .filter_map(|it| Some((it, it.pointee()?)))
        {
            let name = reference_name(model, pointer, pointee, types);
            names.add(pointer.id(), name);
        }
        for (ty, _) in model
            .types()
            .zip(types)
            .filter(|(ty, own)| **own == Ty::Declared(ty.id()))
        {
            if ty.members().is_some() {
                names.add(
                    ty.id(),
                    given_name(model, ty.id()).unwrap_or_else(|| format!("Struct{}", ty.id().0)),
                );
                names
                    .members
                    .entry(ty.id())
                    .or_insert_with(|| member_names(model, ty));
            }
        }
        for function in model.functions().filter_map(|it| it.instructions().next()) {
            names.name_definition(model, function);
        }
        names
    }

    fn name_definition(&mut self, model: &Model, definition: Instruction<'_>) {
        let Some(id) = definition
            .result_id()
            .filter(|it| !self.ids.contains_key(it))
        else {
            return;
        };
        let name = self
            .chosen
            .get(&id)
            .cloned()
            .unwrap_or_else(|| own_name(model, definition));
        // A kernel imports each overload of a built-in function, and none of them hides anything.
        match model
            .function_named(id)
            .is_some_and(|it| it.is_declaration())
        {
            true => _ = self.ids.insert(id, name.into()),
            false => self.add(id, name),
        }
    }

    fn name_variable(&mut self, model: &Model, variable: Variable<'_>, facts: &VariableFacts) {
        let (id, element) = (variable.id, variable.data_type.map(Type::element));
        let name = match (facts.shape, element) {
            (Shape::BuiltIn(it), _) => it.name,
            (Shape::BuiltInArray { array, .. }, _) => array,
            (Shape::BuiltInBlock { array }, _) => array.unwrap_or_default(),
            (Shape::Block, Some(block))
                if !self.chosen.contains_key(&id) && self.take_members(model, variable, block) =>
            {
                ""
            }
            _ => {
                return model
                    .definition(id)
                    .into_iter()
                    .for_each(|it| self.name_definition(model, it));
            }
        };
        self.ids.insert(id, name.into());
    }

    /// Makes the members of a block global names, if the source had them so and they are free.
    fn take_members(&mut self, model: &Model, variable: Variable<'_>, block: Type<'_>) -> bool {
        if self.are_ignored
            || !is_anonymous(model, variable)
            || self.members.contains_key(&block.id())
        {
            return false;
        }
        let members = member_names(model, block);
        let are_free = members.iter().all(|it| !self.is_taken(it));
        if are_free {
            self.taken.extend(members.iter().cloned());
        }
        self.members.insert(block.id(), members);
        are_free
    }

    fn add(&mut self, id: Id, name: String) {
        let name = self.unique(name, id);
        self.ids.insert(id, name);
    }

    fn unique(&mut self, name: String, id: Id) -> Box<str> {
        let name: Box<str> = distinct(name, id, |it| self.taken.contains(it)).into();
        self.taken.insert(name.clone());
        name
    }

    fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name) || is_reserved(name)
    }

    /// None for what goes by its id alone.
    #[inline]
    pub(crate) fn get(&self, id: Id) -> Option<&str> {
        self.ids.get(&id).map(|it| &**it)
    }

    pub(crate) fn block(&self, variable: Id) -> &str {
        self.blocks.get(&variable).map_or("", |it| it)
    }

    pub(crate) fn member(&self, id: Id, index: u32) -> &str {
        self.members
            .get(&id)
            .and_then(|it| it.get(index as usize))
            .map_or("", |it| it)
    }

    /// The name that the user or the module gives to something that has no entry here.
    pub(crate) fn given(&self, model: &Model, id: Id) -> Option<String> {
        self.chosen
            .get(&id)
            .cloned()
            .or_else(|| given_name(model, id))
    }

    /// Whether a variable has no name of the source's.
    pub(crate) fn is_made_up(&self, model: &Model, id: Id) -> bool {
        self.are_ignored || is_unnamed_or_argument(model, id)
    }

    /// `name`, or one like it that is no global one and is not `in_use`.
    pub(crate) fn local(&self, name: String, id: Id, in_use: impl Fn(&str) -> bool) -> String {
        distinct(name, id, |it| self.taken.contains(it) || in_use(it))
    }
}

fn distinct(mut name: String, id: Id, is_taken: impl Fn(&str) -> bool) -> String {
    let is_numbered = is_numbered(&name);
    if !is_numbered && is_reserved(&name) {
        name.push('_');
    }
    if is_taken(&name) && !is_numbered && id != Id(0) {
        name = format!("{}_{}", name.trim_end_matches('_'), id.0);
    }
    if is_taken(&name) {
        let mut others = (2_u32..).map(|count| format!("{name}_{count}"));
        return others.find(|it| !is_taken(it)).unwrap_or(name.clone());
    }
    name
}

/// Whether it is `_12`, the name of what has only an id.
fn is_numbered(name: &str) -> bool {
    name.strip_prefix('_')
        .is_some_and(|it| it.bytes().all(|it| it.is_ascii_digit()))
}

/// An identifier from any bytes, unless they have no letter or digit, or it would look like an id.
fn legal(bytes: impl Iterator<Item = u8>) -> Option<String> {
    let mut name = String::with_capacity(24);
    for byte in bytes.take(MAX_NAME_BYTES) {
        match byte.is_ascii_alphanumeric() {
            true => name.push(byte.into()),
            // Two underscores in a row are reserved.
            false if name.ends_with('_') => {}
            false => name.push('_'),
        }
    }
    if name.starts_with(|it: char| it.is_ascii_digit())
        || name.starts_with("gl_")
        || name.starts_with("GL_")
    {
        name.insert(0, '_');
    }
    Some(name).filter(|it| !it.is_empty() && !is_numbered(it))
}

/// A mangled name gives that of its function.
fn demangled(name: LiteralString<'_>) -> Option<String> {
    if spvlens_mangle::has_prefix(name.bytes())
        && name.word_count() <= spvlens_mangle::limits::MAX_CPP_SYMBOL_BYTES / 4
        && let Some(short) = spvlens_mangle::short_name_of(&name.to_string())
    {
        return legal(short.bytes());
    }
    legal(name.bytes().take_while(|&it| it != b'('))
}

fn given_name(model: &Model, id: Id) -> Option<String> {
    let own = model
        .name(id)
        .and_then(demangled)
        .or_else(|| demangled(model.debug_name(id)?));
    own.or_else(|| legal(model.module().written_name(id)?.bytes()))
}

fn is_unnamed_or_argument(model: &Model, id: Id) -> bool {
    let is_own = |name: LiteralString<'_>| {
        let starts_with = |start: &[u8]| name.bytes().take(start.len()).eq(start.iter().copied());
        name.bytes().next().is_some()
            && !name.bytes().eq(ARGUMENT.iter().copied())
            && !MADE_UP.into_iter().any(starts_with)
    };
    !model.name(id).is_some_and(is_own) && model.debug_name(id).is_none()
}

/// Whether the source declared its block without a name for the variable.
fn is_anonymous(model: &Model, variable: Variable<'_>) -> bool {
    model
        .name(variable.id)
        .is_some_and(|it| it.bytes().next().is_none())
        && variable
            .data_type
            .is_some_and(|it| it.members().is_some() && model.name((it.id(), 0)).is_some())
}

/// The name of what `definition` defines, before it is made unique.
pub(crate) fn own_name(model: &Model, definition: Instruction<'_>) -> String {
    let id = definition.result_id().unwrap_or(Id(0));
    let built_in = || {
        model
            .decoration::<decoration::BuiltIn>(id)
            .map(|it| it.built_in.name())
            .filter(|it| !it.is_empty())
    };
    let by_place = || match model.variable(definition) {
        Some(variable) => bound_name(model, variable),
        None if definition.as_function().is_some() => Some(format!("function{}", id.0)),
        None => Some(format!(
            "spec_{}",
            model
                .decoration::<decoration::SpecId>(id)?
                .specialization_constant_id
        )),
    };
    let kernel_built_in = built_in()
        .filter(|_| model.declarations().is_kernel())
        .map(str::to_owned);
    let name = kernel_built_in
        .or_else(|| given_name(model, id))
        .or_else(|| built_in().map(str::to_owned));
    name.or_else(by_place)
        .unwrap_or_else(|| format!("_{}", id.0))
}

/// A name from where the host or another stage finds it.
fn bound_name(model: &Model, variable: Variable<'_>) -> Option<String> {
    use {DescriptorType as D, StorageClass as S};
    let id = variable.id;
    if let Some(binding) = model.decoration::<decoration::Binding>(id) {
        let kind = match variable.descriptor_type() {
            Some(D::UniformBuffer) => "uniforms",
            Some(D::StorageBuffer) => "buffer",
            Some(D::Sampler) => "sampler",
            Some(D::StorageImage | D::StorageTexelBuffer) => "image",
            Some(D::InputAttachment) => "attachment",
            Some(D::AccelerationStructure | D::AccelerationStructureNv) => "scene",
            Some(D::SampledImage | D::CombinedImageSampler | D::UniformTexelBuffer) => "texture",
            _ => "resource",
        };
        let set = model
            .decoration::<decoration::DescriptorSet>(id)
            .map_or(0, |it| it.descriptor_set);
        return Some(format!("{kind}_{set}_{}", binding.binding_point));
    }
    let kind = match variable.storage_class {
        S::PushConstant => return Some("push_constants".to_owned()),
        S::ShaderRecordBufferKHR => return Some("shader_record".to_owned()),
        S::HitAttributeKHR => return Some("attributes".to_owned()),
        S::IncomingRayPayloadKHR | S::IncomingCallableDataKHR | S::TaskPayloadWorkgroupEXT => {
            return Some("payload".to_owned());
        }
        S::Workgroup => return Some(format!("shared_{}", id.0)),
        S::Private => return Some(format!("global_{}", id.0)),
        S::RayPayloadKHR | S::CallableDataKHR => "payload",
        S::Input => "in",
        S::Output => "out",
        _ => return None,
    };
    let of_block =
        || model.decoration::<decoration::Location>((variable.data_type?.element().id(), 0));
    let location = model
        .decoration::<decoration::Location>(id)
        .or_else(of_block)?
        .location;
    Some(
        match model
            .decoration::<decoration::Component>(id)
            .map_or(0, |it| it.component)
        {
            0 => format!("{kind}_{location}"),
            component => format!("{kind}_{location}_{component}"),
        },
    )
}

fn reference_name(model: &Model, pointer: Type<'_>, pointee: Type<'_>, types: &[Ty]) -> String {
    let element = pointee.element();
    let numbers = element.ordinal().and_then(|it| types.get(it)?.shape());
    match given_name(model, element.id()).or(numbers.map(|it| it.to_string())) {
        Some(name) if is_block(model, pointee) => name,
        Some(name) if pointee.dimensions() == 0 => format!("{}_ref", name.trim_end_matches('_')),
        _ => format!("Reference{}", pointer.id().0),
    }
}

/// The name of a member, before it is made unique.
pub(crate) fn member_name(model: &Model, id: Id, index: u32) -> String {
    let target = Target::from((id, index));
    let built_in = model
        .decoration::<decoration::BuiltIn>(target)
        .map(|it| it.built_in);
    let spelling =
        |it: BuiltIn| built_ins::spelling(it, None::<ExecutionModel>, StorageClass::Output);
    if let Some(spelling) = built_in.and_then(spelling) {
        return spelling.name.to_owned();
    }
    let given = model
        .name(target)
        .and_then(|it| legal(it.bytes()))
        .or_else(|| legal(model.debug_name(target)?.bytes()));
    match given {
        Some(name) if name.starts_with("_padding") => format!("m{name}"),
        Some(name) if is_keyword(&name) || name == "length" => name + "_",
        Some(name) => name,
        None => format!("m{index}"),
    }
}

fn member_names(model: &Model, ty: Type<'_>) -> Vec<Box<str>> {
    let mut taken = HashSet::<Box<str>>::default();
    let name = |index| {
        let mut name = member_name(model, ty.id(), index);
        while !taken.insert(name.as_str().into()) {
            name = format!("{}_{index}", name.trim_end_matches('_'));
        }
        name.into()
    };
    (0..ty.members().map_or(0, |it| it.len() as u32))
        .map(name)
        .collect()
}
