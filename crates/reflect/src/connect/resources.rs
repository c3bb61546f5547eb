//! Bindings and push constants that two stages use, and so must share.

use std::collections::BTreeMap;

use spvlens_diagnostic::Severity::{Error, Note, Warning};
use spvlens_grammar::enumerants::{Dim, ExecutionModel, StorageClass};
use spvlens_model::{DescriptorType, Element, Layout, NumberType};
use spvlens_module::InstructionIndex;

use super::Stage;
use super::comparison::{Comparison, Verdict};
use crate::{ENTRY_BYTES, Global, MENTION_BYTES, Reflection, Report};

pub(super) struct Resource {
    name: String,
    index: InstructionIndex,
    type_name: String,
    /// The set and the binding; none for push constants.
    place: Option<(u32, u32)>,
    descriptor_type: Option<DescriptorType>,
    count: Option<u32>,
    is_array: bool,
    image: Option<ImageView>,
    /// A block's members, down to those that are no structs, in the order of offsets.
    leaves: Vec<Leaf>,
}

/// What an image's type asks of the view that is bound to it.
#[derive(PartialEq)]
struct ImageView {
    dim: Dim,
    is_arrayed: bool,
    is_multisampled: bool,
    /// Without its width.
    texel: Option<NumberType>,
}

struct Leaf {
    name: String,
    start: u64,
    end: u64,
    /// Its type and strides, in words.
    form: String,
    is_pointer: bool,
}

impl Reflection<'_> {
    pub(super) fn resource(&self, global: Global<'_>) -> Option<Resource> {
        let (binding, element, mut leaves) =
            (self.binding(global), global.ty.element(), Vec::new());
        let (place, layout) = match global.storage_class {
            StorageClass::PushConstant => (None, self.layout(element)),
            _ => (Some((binding.set?, binding.binding?)), binding.layout),
        };
        layout.inspect(|it| self.leaves(it, 0, "", &mut leaves));
        leaves.sort_by_key(|it| it.start);
        Some(Resource {
            name: self.variable_name(global),
            index: global.index,
            type_name: self.glsl(global.ty),
            place,
            descriptor_type: binding.descriptor_type,
            count: binding.count,
            is_array: global.ty.dimensions() > 0,
            image: element.image().map(|image| ImageView {
                dim: image.dim,
                is_arrayed: image.arrayed != 0,
                is_multisampled: image.ms != 0,
                texel: self
                    .model
                    .type_named(image.sampled_type)
                    .component()
                    .map(|it| NumberType { width: 0, ..it }),
            }),
            leaves,
        })
    }

    /// Of an array of structs, the first element stands for all, and `within` has the stride.
    fn leaves(&self, layout: &Layout, start: u64, within: &str, all: &mut Vec<Leaf>) {
        for member in self
            .members(layout)
            .take_while(|_| self.report.spend(ENTRY_BYTES))
        {
            let start = start + u64::from(member.offset.unwrap_or(0));
            let stride = member.arrays.last().and_then(|it| it.stride);
            if let Some(inner) = member.inner() {
                let stride = stride.map(|it| format!(" in elements of {it} bytes"));
                self.leaves(inner, start, stride.as_deref().unwrap_or(within), all);
                continue;
            }
            let stride = stride
                .map(|it| format!(" with a stride of {it}"))
                .unwrap_or_default();
            let is_row_major = matches!(
                member.element,
                Element::Matrix {
                    is_row_major: true,
                    ..
                }
            );
            let order = if is_row_major { ", row-major," } else { "" };
            all.push(Leaf {
                name: member.name(),
                start,
                end: start + u64::from(member.size.unwrap_or(0).max(1)),
                form: format!("`{}`{stride}{order}{within}", self.glsl(member.ty)),
                is_pointer: member.ty.element().storage_class().is_some(),
            });
        }
    }
}

pub(super) fn compare(first: &Stage, second: &Stage, report: &Report) -> Vec<Comparison> {
    report.spend(MENTION_BYTES * first.resources.len());
    let mut by_place = BTreeMap::<_, Vec<_>>::new();
    first
        .resources
        .iter()
        .for_each(|it| by_place.entry(it.place).or_default().push(it));
    let conflict = |later: &Resource| {
        let others = by_place.get(&later.place)?;
        let verdict = |other: &&Resource| {
            let fits = report.spend(MENTION_BYTES + other.leaves.len() + later.leaves.len());
            fits.then(|| judge((other, first.model), (later, second.model)))?
                .filter(|it| report.spend(it.2.len()))
        };
        // A stage may declare one binding in several ways, and then any that agrees will do.
        let verdicts: Vec<_> = others.iter().map(verdict).collect::<Option<_>>()?;
        let place = later
            .place
            .map_or("push constants".to_owned(), |(set, binding)| {
                format!("set {set}, binding {binding}")
            });
        let name = if second.module == 0 {
            &later.name
        } else {
            &others[0].name
        };
        let sides = [Some(others[0].index), Some(later.index)];
        Comparison::new(report, name, place, verdicts.into_iter().next()?, sides)
    };
    second.resources.iter().filter_map(conflict).collect()
}

fn judge(
    (a, stage_a): (&Resource, ExecutionModel),
    (b, stage_b): (&Resource, ExecutionModel),
) -> Option<Verdict> {
    use DescriptorType as D;
    let merged = a
        .descriptor_type
        .zip(b.descriptor_type)
        .and_then(|(a, b)| a.merged(b));
    let types = || [a, b].map(|it| format!("is `{}`", it.type_name));
    let (code, severity, [of_a, of_b]) =
        if a.descriptor_type != b.descriptor_type && merged.is_none() {
            (
                "descriptor-conflict",
                Error,
                [a, b].map(|it| format!("is `{}`", it.descriptor_type.map_or("", D::name))),
            )
        } else if a
            .image
            .as_ref()
            .zip(b.image.as_ref())
            .is_some_and(|(a, b)| a != b)
        {
            // A view must only suit the elements through which it is accessed (VUID-vkCmdDraw-viewType-07752).
            (
                "image-conflict",
                if a.is_array && b.is_array {
                    Note
                } else {
                    Error
                },
                types(),
            )
        } else if a.count.zip(b.count).is_some_and(|(a, b)| a != b) {
            ("count-conflict", Warning, types())
        } else {
            let clash = first_clash(&a.leaves, &b.leaves)?;
            (
                "layout-conflict",
                Warning,
                clash.map(|it| format!("has `{}` as {} at {}", it.name, it.form, it.start)),
            )
        };
    Some((
        code,
        Some(severity),
        format!(
            "in {stage_a}, `{}` {of_a}; in {stage_b}, `{}` {of_b}",
            a.name, b.name
        ),
    ))
}

/// The first two members that share bytes and are not the same. Any two pointers are.
fn first_clash<'l>(mut a: &'l [Leaf], mut b: &'l [Leaf]) -> Option<[&'l Leaf; 2]> {
    while let ([x, after_x @ ..], [y, after_y @ ..]) = (a, b) {
        let overlap = x.start < y.end && y.start < x.end;
        if overlap && (x.start, &x.form) != (y.start, &y.form) && !(x.is_pointer && y.is_pointer) {
            return Some([x, y]);
        }
        if x.end <= y.end {
            a = after_x;
        } else {
            b = after_y;
        }
    }
    None
}
