//! Bindings and push constants that two stages use, and so must share.

use std::collections::BTreeMap;

use spvlens_module::Id;
use spvlens_protocol::Severity;
use spvlens_protocol::reflect::{Binding, Joint};

use super::{Afford, Side, Verdict, bytes_of, joint};
use crate::reflect::allowance::{MEMBER_BYTES, MENTION_BYTES};
use crate::reflect::bindings::DESCRIPTOR_PREFIX;
use crate::reflect::layout::{Element, Layout};
use crate::reflect::types::{Number, Shape};
use crate::reflect::{Global, Reflection};

/// What one combined image sampler can serve.
const COMBINED: [&str; 3] = ["COMBINED_IMAGE_SAMPLER", "SAMPLED_IMAGE", "SAMPLER"];

pub(super) struct Resource {
    /// The set and the binding; none for push constants.
    place: Option<(u32, u32)>,
    binding: Binding,
    /// A block's members, down to those that are no structs, in the order of offsets.
    leaves: Vec<Leaf>,
    /// What an image holds.
    texel: Option<Number>,
}

struct Leaf {
    name: String,
    start: u64,
    end: u64,
    /// Its type and strides, in words.
    form: String,
}

impl Reflection<'_> {
    pub(super) fn resource(&mut self, global: &Global) -> Option<Resource> {
        let binding = self.binding(global, true, false);
        let place = if global.class == "PushConstant" {
            None
        } else {
            Some((binding.set?, binding.binding?))
        };
        let mut leaves = Vec::new();
        if let Some(layout) = (binding.is_block || place.is_none())
            .then(|| self.layout(global.ty.element()))
            .flatten()
        {
            self.leaves(&layout, 0, "", &mut leaves);
            leaves.sort_by_key(|it| it.start);
        }
        let sampled = self
            .image_type(global.ty.element().id)
            .and_then(|it| it.word(2));
        let texel = sampled.and_then(|id| {
            if let Shape::Numbers { number, .. } = self.type_named(Id(id)).shape {
                Some(Number { width: 0, ..number })
            } else {
                None
            }
        });
        Some(Resource {
            texel,
            place,
            binding,
            leaves,
        })
    }

    /// Of an array of structs, the first element stands for all, and `within` has the stride.
    fn leaves(&mut self, layout: &Layout, start: u64, within: &str, all: &mut Vec<Leaf>) {
        for field in &layout.fields {
            if !self.afford(MEMBER_BYTES + field.name.len()) {
                break;
            }
            let start = start + u64::from(field.offset.unwrap_or(0));
            match &field.element {
                Element::Struct(inner) => {
                    let stride = field
                        .arrays
                        .last()
                        .and_then(|it| Some(format!(" in elements of {} bytes", it.stride?)));
                    self.leaves(inner, start, stride.as_deref().unwrap_or(within), all);
                }
                element => {
                    let mut form = format!("`{}`", self.glsl(&field.ty));
                    form.extend(
                        field
                            .arrays
                            .last()
                            .and_then(|it| Some(format!(" with a stride of {}", it.stride?))),
                    );
                    form.extend(
                        matches!(
                            element,
                            Element::Matrix {
                                is_row_major: true,
                                ..
                            }
                        )
                        .then_some(", row-major,"),
                    );
                    form += within;
                    all.push(Leaf {
                        name: field.name.clone(),
                        start,
                        end: start + u64::from(field.size.unwrap_or(0).max(1)),
                        form,
                    });
                }
            }
        }
    }
}

pub(super) fn compare(first: &Side, second: &Side, afford: Afford<'_>) -> Vec<Joint> {
    afford(MENTION_BYTES * first.resources.len());
    let mut by_place = BTreeMap::<_, Vec<_>>::new();
    first
        .resources
        .iter()
        .for_each(|it| by_place.entry(it.place).or_default().push(it));
    let conflict = |later: &Resource| {
        let others = by_place.get(&later.place)?;
        // A stage may declare one binding in several ways, and then any that agrees will do.
        let verdicts: Vec<_> = others
            .iter()
            .map(|it| {
                afford(MENTION_BYTES + it.leaves.len() + later.leaves.len())
                    .then(|| judge((it, first.stage), (later, second.stage)))?
                    .filter(|verdict| afford(verdict.2.len()))
            })
            .collect::<Option<_>>()?;
        let place = later
            .place
            .map_or("push constants".to_owned(), |(set, binding)| {
                format!("set {set}, binding {binding}")
            });
        let own = if second.is_own { later } else { others[0] };
        Some(joint(
            &own.binding.name,
            place,
            verdicts.into_iter().next()?,
            Some(own.binding.row),
        ))
    };
    second
        .resources
        .iter()
        .filter_map(conflict)
        .take_while(|it| afford(bytes_of(it)))
        .collect()
}

fn judge(a: (&Resource, &str), b: (&Resource, &str)) -> Option<Verdict> {
    let [kind_a, kind_b] = [a, b].map(|it| {
        it.0.binding
            .descriptor_type
            .as_deref()
            .unwrap_or_default()
            .trim_start_matches(DESCRIPTOR_PREFIX)
    });
    let differ = |code, severity, of_a: String, of_b: String| {
        let message = format!(
            "in {}, `{}` {of_a}; in {}, `{}` {of_b}",
            a.1, a.0.binding.name, b.1, b.0.binding.name
        );
        Some((code, Some(severity), message))
    };
    let is_type = |it: &Resource| format!("is `{}`", it.binding.type_name);
    let view = |it: &Resource| {
        it.binding.image.as_ref().map(|image| {
            (
                image.dim.clone(),
                image.is_arrayed,
                image.is_multisampled,
                it.texel,
            )
        })
    };
    if kind_a != kind_b && !(COMBINED.contains(&kind_a) && COMBINED.contains(&kind_b)) {
        return differ(
            "descriptor-conflict",
            Severity::Error,
            format!("is `{kind_a}`"),
            format!("is `{kind_b}`"),
        );
    }
    if view(a.0).zip(view(b.0)).is_some_and(|(a, b)| a != b) {
        return differ(
            "image-conflict",
            Severity::Error,
            is_type(a.0),
            is_type(b.0),
        );
    }
    if a.0
        .binding
        .count
        .zip(b.0.binding.count)
        .is_some_and(|(a, b)| a != b)
    {
        return differ(
            "count-conflict",
            Severity::Warning,
            is_type(a.0),
            is_type(b.0),
        );
    }
    let (x, y) = first_clash(&a.0.leaves, &b.0.leaves)?;
    let has = |it: &Leaf| format!("has `{}` as {} at {}", it.name, it.form, it.start);
    differ("layout-conflict", Severity::Warning, has(x), has(y))
}

/// The first two members that share bytes and are not the same. Any two pointers are.
fn first_clash<'l>(mut a: &'l [Leaf], mut b: &'l [Leaf]) -> Option<(&'l Leaf, &'l Leaf)> {
    while let ([x, after_x @ ..], [y, after_y @ ..]) = (a, b) {
        let overlap = x.start < y.end && y.start < x.end;
        if overlap
            && (x.start, &x.form) != (y.start, &y.form)
            && !(x.form.contains('*') && y.form.contains('*'))
        {
            return Some((x, y));
        }
        if x.end <= y.end {
            a = after_x;
        } else {
            b = after_y;
        }
    }
    None
}
