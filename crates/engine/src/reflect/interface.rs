//! The lists of a module's interface.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_grammar::enumerants::{ImageFormat, StorageClass};
use spvlens_model::{DescriptorType, EntryPoint as Entry};
use spvlens_module::op::TypeImage;
use spvlens_module::{Id, InstructionIndex};
use spvlens_protocol::reflect::{
    Access, Argument, Binding, CountKind, EntryPoint, Heap, HeapEntry, Image, Mention, Reflected,
    SpecConstant, Symbol, Variable,
};
use spvlens_reflect::{
    self as core, Detail, Direction, Global, MENTION_BYTES, Reflection, StageVariable,
};

use super::blocks;
use crate::limits::{BRIEF_RESOURCES, MAX_BRIEF, MAX_MENTIONS, MIN_BRIEF_RESOURCES};

pub(super) fn whole(reflection: &Reflection<'_>) -> Reflected {
    let report = reflection.report();
    let spec_constants = reflection
        .spec_constants()
        .into_iter()
        .map(spec_constant)
        .collect();
    let mut entries = Vec::from_iter(reflection.model().entry_points());
    report.cut(&mut entries, MAX_BRIEF, "entry points");
    let most_resources = match report.detail {
        Detail::Brief => (BRIEF_RESOURCES / entries.len().max(1)).max(MIN_BRIEF_RESOURCES),
        Detail::Full => usize::MAX,
    };
    let entry_points = entry_points(reflection, entries, most_resources);
    let (imports, exports) = (
        symbols(reflection, "imports", true),
        symbols(reflection, "exports", false),
    );
    let [inputs, outputs, payloads] = variables(reflection);
    let bindings = bindings(reflection);
    let others = reflection.blocks().into_iter().filter(|it| !it.is_buffer());
    let (mut push_constants, mut structs) = (Vec::new(), Vec::new());
    for (class, block) in report.list("blocks", others, |it| {
        Some((
            it.storage_class,
            blocks::block(reflection, it, &mut blocks::room_in(reflection))?,
        ))
    }) {
        if class == StorageClass::PushConstant {
            &mut push_constants
        } else {
            &mut structs
        }
        .push(block);
    }
    Reflected {
        entry_points,
        bindings: cut(reflection, bindings, "bindings"),
        heaps: reflection.heaps().iter().map(heap).collect(),
        push_constants: cut(reflection, push_constants, "push-constant blocks"),
        structs: cut(reflection, structs, "structs"),
        inputs: cut(reflection, inputs, "inputs"),
        outputs: cut(reflection, outputs, "outputs"),
        payloads: cut(reflection, payloads, "payloads"),
        spec_constants: cut(reflection, spec_constants, "specialization constants"),
        imports: cut(reflection, imports, "imports"),
        exports: cut(reflection, exports, "exports"),
        diagnostics: super::diagnostics(reflection, report.findings()),
    }
}

/// The entry point at `row` alone, with all of its resources.
pub(super) fn of_entry_point(reflection: &Reflection<'_>, row: u32) -> Reflected {
    let entry = reflection
        .model()
        .entry_points()
        .filter(|it| it.index.0 == row);
    Reflected {
        entry_points: entry_points(reflection, entry.collect(), usize::MAX),
        ..Reflected::default()
    }
}

fn cut<T>(reflection: &Reflection<'_>, mut list: Vec<T>, what: &str) -> Vec<T> {
    reflection.report().cut(&mut list, MAX_BRIEF, what);
    list
}

/// A mention of each of `all`, for as long as the budget lasts.
fn mentions(
    reflection: &Reflection<'_>,
    all: impl Iterator<Item = (String, InstructionIndex)>,
) -> Vec<Mention> {
    all.take_while(|(name, _)| reflection.report().spend(MENTION_BYTES + name.len()))
        .map(|(name, index)| Mention { name, row: index.0 })
        .collect()
}

fn entry_points<'m>(
    reflection: &'m Reflection<'m>,
    entries: Vec<Entry<'m>>,
    most_resources: usize,
) -> Vec<EntryPoint> {
    let (report, mut resources) = (reflection.report(), reflection.resources());
    report.list("entry points", entries, |entry| {
        let (workgroup, used) = (reflection.workgroup(entry), resources.used_by([entry]));
        let shown = report.shown(entry.mode_count(), MAX_BRIEF, "modes of an entry point");
        let modes = entry
            .modes()
            .take(shown)
            .map(|(it, _)| (reflection.mode(it), it.index()));
        let named = used
            .iter()
            .take(most_resources)
            .map(|&it| (reflection.variable_name(it), it.index));
        Some(EntryPoint {
            name: reflection.text(entry.name),
            row: entry.index.0,
            stage: entry.execution_model.to_string(),
            modes: mentions(reflection, modes),
            workgroup_size: workgroup.and_then(|it| it.size),
            workgroup_source: workgroup.map(|it| Mention {
                name: it.source().to_owned(),
                row: it.index.0,
            }),
            resources: mentions(reflection, named),
            unlisted_resources: Some(used.len().saturating_sub(most_resources) as u32)
                .filter(|&it| it > 0),
            arguments: reflection
                .arguments(entry)
                .map(|it| argument(reflection, it))
                .collect(),
        })
    })
}

fn argument(reflection: &Reflection<'_>, it: core::Argument) -> Argument {
    Argument {
        name: reflection.name(it.id),
        row: it.index.0,
        type_name: it.type_name,
        address_space: it.address_space.to_owned(),
        access: it.access.map(access),
        qualifiers: it.qualifiers.into_iter().map(str::to_owned).collect(),
    }
}

fn access(it: core::Access) -> Access {
    match (it.can_read, it.can_write) {
        (true, true) => Access::ReadWrite,
        (true, false) => Access::ReadOnly,
        (false, true) => Access::WriteOnly,
        (false, false) => Access::NoAccess,
    }
}

fn symbols(reflection: &Reflection<'_>, what: &str, is_import: bool) -> Vec<Symbol> {
    let (report, chosen) = (
        reflection.report(),
        reflection.symbols().filter(|it| it.is_import == is_import),
    );
    report.list(what, chosen, |symbol| {
        let name = reflection.text(symbol.name);
        let demangled = spvlens_mangle::signature_of(&name);
        report.spend(demangled.as_ref().map_or(0, String::len));
        Some(Symbol {
            name,
            row: symbol.definition.index().0,
            demangled,
            type_name: reflection.symbol_type(symbol),
        })
    })
}

/// The inputs, the outputs and the payloads.
fn variables(reflection: &Reflection<'_>) -> [Vec<Variable>; 3] {
    let (model, report) = (reflection.model(), reflection.report());
    let (entries, mut listing) = (
        Vec::from_iter(model.entry_points()),
        BTreeMap::<Id, Vec<_>>::new(),
    );
    for entry in &entries {
        entry
            .interface
            .iter()
            .for_each(|id| listing.entry(id).or_default().push(entry));
    }
    let lists = [
        ("inputs", Direction::Input),
        ("outputs", Direction::Output),
        ("payloads", Direction::Payload),
    ];
    lists.map(|(what, direction)| {
        let mut all = report.list(what, reflection.passed_variables(direction), |global| {
            let own = listing.get(&global.id).map_or(&[][..], Vec::as_slice);
            let stage = own
                .first()
                .copied()
                .or(entries.first())
                .map(|it| it.execution_model);
            let shown = &own[..report.shown(own.len(), MAX_MENTIONS, "entry points of a variable")];
            Some(Variable {
                entry_points: mentions(
                    reflection,
                    shown.iter().map(|it| (reflection.text(it.name), it.index)),
                ),
                ..variable(reflection, reflection.stage_variable(global, stage))
            })
        });
        all.sort_by_key(|it| (it.location.is_none(), it.location, it.component));
        all
    })
}

fn variable(reflection: &Reflection<'_>, it: StageVariable<'_>) -> Variable {
    Variable {
        name: it.name,
        row: it.index.0,
        type_name: reflection.glsl(it.ty),
        location: it.location,
        location_count: it.location_count,
        component: it.component,
        builtin: it.built_in.map(|it| it.to_string()),
        qualifiers: it.qualifiers,
        entry_points: Vec::new(),
        members: it
            .members
            .into_iter()
            .map(|it| variable(reflection, it))
            .collect(),
    }
}

fn bindings(reflection: &Reflection<'_>) -> Vec<Binding> {
    let (report, groups) = (reflection.report(), reflection.descriptors());
    let used = reflection
        .resources()
        .used_by(reflection.model().entry_points());
    let used = BTreeSet::from_iter(used.iter().map(|it| it.index));
    let with_aliases = groups.iter().flat_map(|same| {
        let shared = reflection.shared_type(same);
        same.iter().map(move |&it| (it, same, shared))
    });
    report.list("bindings", with_aliases, |(global, same, shared)| {
        let shown = report.shown(same.len() - 1, MAX_MENTIONS, "aliases of a binding");
        let others = same
            .iter()
            .filter(|it| it.index != global.index)
            .take(shown);
        let aliases = mentions(
            reflection,
            others.map(|&it| (reflection.variable_name(it), it.index)),
        );
        Some(binding(
            reflection,
            global,
            shared,
            aliases,
            used.contains(&global.index),
        ))
    })
}

fn binding(
    reflection: &Reflection<'_>,
    global: Global<'_>,
    shared_type: Option<DescriptorType>,
    aliases: Vec<Mention>,
    is_used: bool,
) -> Binding {
    let it = reflection.binding(global);
    let members = |layout| {
        blocks::members(
            reflection,
            layout,
            Some(0),
            0,
            &mut blocks::room_in(reflection),
        )
    };
    Binding {
        set: it.set,
        binding: it.binding,
        name: reflection.variable_name(global),
        row: global.index.0,
        type_name: reflection.glsl(global.ty),
        descriptor_type: shared_type.or(it.descriptor_type).map(descriptor_type),
        count: it.count,
        count_kind: match it.count_kind {
            core::CountKind::Single => CountKind::Single,
            core::CountKind::Fixed => CountKind::Fixed,
            core::CountKind::Specialized => CountKind::Specialized,
            core::CountKind::Runtime => CountKind::Runtime,
        },
        access: access(it.access),
        image: global.ty.element().image().map(image),
        input_attachment_index: it.input_attachment_index,
        aliases,
        is_used,
        is_block: it.layout.is_some(),
        size: it.layout.and_then(|it| it.size()),
        members: it.layout.map(members).unwrap_or_default(),
        rules: it
            .layout
            .map(|it| blocks::rules(reflection, it))
            .unwrap_or_default(),
    }
}

pub(crate) fn descriptor_type(it: DescriptorType) -> String {
    format!("VK_DESCRIPTOR_TYPE_{}", it.name())
}

pub(crate) fn heap(it: &core::Heap) -> Heap {
    let entry = |(type_name, descriptor): &(String, Option<_>)| HeapEntry {
        type_name: type_name.clone(),
        descriptor_type: descriptor.map(descriptor_type),
    };
    Heap {
        name: it.name.clone(),
        row: it.index.0,
        builtin: it.built_in.to_string(),
        contents: it.contents.iter().map(entry).collect(),
    }
}

fn image(it: TypeImage) -> Image {
    Image {
        dim: it.dim.to_string(),
        format: (it.image_format != ImageFormat::Unknown).then(|| it.image_format.to_string()),
        is_arrayed: it.arrayed != 0,
        is_multisampled: it.ms != 0,
        is_depth: it.depth == 1,
    }
}

fn spec_constant(it: core::SpecConstant) -> SpecConstant {
    SpecConstant {
        name: it.name,
        row: it.index.0,
        spec_id: it.spec_id,
        type_name: it.type_name,
        bits: it.bits,
        value: it.value,
        default: it.default,
        expression: it.expression,
        undefined: it.undefined,
        refused: it.refused,
        remark: it.remark,
    }
}
