//! Inputs and outputs, by "Location and Component Assignment" in the Vulkan specification.

use std::collections::BTreeMap;
use std::rc::Rc;

use spvlens_grammar::Kind;
use spvlens_protocol::record;
use spvlens_protocol::reflect::Variable;

use super::allowance::MEMBER_BYTES;
use super::types::{Number, Shape, Type};
use super::{Global, Reflection};
use crate::decorations::Target;
use crate::limits::{MAX_LISTED_DEPTH, MAX_MENTIONS};
use crate::name_of;

/// Decorations and storage classes, with GLSL's words for them.
const QUALIFIERS: [(&str, &str); 10] = [
    ("Flat", "flat"),
    ("NoPerspective", "noperspective"),
    ("Centroid", "centroid"),
    ("Sample", "sample"),
    ("Patch", "patch"),
    ("Invariant", "invariant"),
    ("PerPrimitiveEXT", "perprimitiveEXT"),
    ("PerVertexKHR", "pervertexEXT"),
    ("PerViewNV", "perviewNV"),
    ("PerTaskNV", "taskNV"),
];
const NUMBERED: [(&str, &str); 4] = [
    ("Index", "index"),
    ("Stream", "stream"),
    ("XfbBuffer", "xfb_buffer"),
    ("Offset", "xfb_offset"),
];
const PAYLOADS: [(&str, &str); 6] = [
    ("RayPayloadKHR", "rayPayloadEXT"),
    ("IncomingRayPayloadKHR", "rayPayloadInEXT"),
    ("HitAttributeKHR", "hitAttributeEXT"),
    ("CallableDataKHR", "callableDataEXT"),
    ("IncomingCallableDataKHR", "callableDataInEXT"),
    ("TaskPayloadWorkgroupEXT", "taskPayloadSharedEXT"),
];

impl Reflection<'_> {
    /// The inputs, the outputs and the payloads.
    pub(super) fn variables(&mut self) -> [Vec<Variable>; 3] {
        let (entries, mut listed) = (self.entries(), BTreeMap::<u32, Vec<_>>::new());
        for entry in &entries {
            for &id in entry.interface {
                listed.entry(id).or_default().push(entry);
            }
        }
        let payloads = PAYLOADS.map(|it| it.0);
        [
            ("inputs", &["Input"][..]),
            ("outputs", &["Output"]),
            ("payloads", &payloads),
        ]
        .map(|(what, classes)| {
            let mut all = self.list(what, self.globals_in(classes), |this, global| {
                let own = listed.get(&global.id.0).map_or(&[][..], Vec::as_slice);
                let stage = own
                    .first()
                    .copied()
                    .or(entries.first())
                    .map_or("", |it| it.stage);
                let mut variable = this.variable(&global, stage);
                let shown = this.shown(own.len(), MAX_MENTIONS, "entry points of a variable");
                variable.entry_points =
                    this.mentions(own[..shown].iter().map(|it| (it.name.clone(), it.row)));
                Some(variable)
            });
            all.sort_by_key(|it| (it.location.is_none(), it.location, it.component));
            all
        })
    }

    pub(super) fn variable(&mut self, global: &Global, stage: &str) -> Variable {
        let ty = self.per_vertex(global, stage);
        let mut variable = self.slot((global.id, None), &ty, None, 0);
        (variable.name, variable.row, variable.type_name) =
            (self.global_name(global), global.row, self.glsl(&global.ty));
        if let Some(&(_, word)) = PAYLOADS.iter().find(|it| it.0 == global.class) {
            variable.qualifiers = vec![word.to_owned()];
            forget_locations(&mut variable.members);
            variable.location_count = None;
        }
        variable
    }

    /// Its type without the array that has an element for each vertex or primitive.
    pub(super) fn per_vertex(&self, global: &Global, stage: &str) -> Rc<Type> {
        let is = |name| {
            self.analysis.is_decorated(global.id, name)
                || self
                    .analysis
                    .member_decoration(global.ty.element().id, 0, name)
                    .is_some()
        };
        let is_arrayed = match (stage, global.class) {
            ("TessellationControl", "Input" | "Output") | ("TessellationEvaluation", "Input") => {
                !is("Patch")
            }
            ("MeshEXT" | "MeshNV", "Output") => !is("PerTaskNV"),
            ("Fragment", "Input") => is("PerVertexKHR"),
            other => other == ("Geometry", "Input"),
        };
        global
            .ty
            .arrays()
            .next()
            .filter(|_| is_arrayed)
            .map_or(&global.ty, |it| it.1)
            .clone()
    }

    /// A variable or a member, which is at `next` unless it says otherwise.
    fn slot(&mut self, target: Target, ty: &Rc<Type>, next: Option<u32>, depth: usize) -> Variable {
        let analysis = self.analysis;
        let value = |name| analysis.decoration_value(target, name);
        let plain = QUALIFIERS
            .iter()
            .filter(|it| analysis.decoration_of(target, it.0).is_some())
            .map(|it| it.1.to_owned());
        let numbered = NUMBERED
            .iter()
            .filter_map(|it| Some(format!("{} = {}", it.1, value(it.0)?)));
        let mut slot = record!(Variable {
            type_name: self.glsl(ty),
            location: value("Location").or(next),
            component: value("Component"),
            builtin: value("BuiltIn").map(|it| Kind::BuiltIn
                .by_value(it)
                .map_or(it.to_string(), |_| name_of(Kind::BuiltIn, Some(it))
                    .to_owned())),
            qualifiers: plain.chain(numbered).collect(),
        });
        let (element, mut next) = (ty.element(), slot.location);
        let mut count = match element.shape {
            Shape::Numbers {
                number,
                columns,
                rows,
            } => columns.checked_mul(components(number, rows).div_ceil(4)),
            Shape::Struct(_) => Some(0),
            Shape::Pointer { .. } => Some(1),
            _ => None,
        };
        for (index, member) in (0..).zip(element.members().unwrap_or_default()) {
            if depth == MAX_LISTED_DEPTH {
                self.exceed_listed_depth(element.row);
            }
            if depth == MAX_LISTED_DEPTH || !self.afford(MEMBER_BYTES) {
                count = None;
                break;
            }
            let target = (element.id, Some(index));
            let mut own = self.slot(target, member, next, depth + 1);
            own.name = self.member_name(element.id, index);
            self.afford(own.name.len());
            own.row = ["Location", "BuiltIn"]
                .iter()
                .find_map(|it| analysis.decoration_of(target, it))
                .map_or(element.row, |it| it.0);
            next = own
                .location
                .zip(own.location_count)
                .and_then(|(first, count)| first.checked_add(count));
            count = count
                .zip(own.location_count)
                .and_then(|(all, own)| all.checked_add(own));
            slot.members.push(own);
        }
        slot.location = slot
            .location
            .or(slot.members.iter().filter_map(|it| it.location).min());
        slot.location_count = ty
            .arrays()
            .fold(count, |all, it| all?.checked_mul(it.2.count()?))
            .filter(|_| slot.location.is_some());
        slot
    }
}

/// The 32-bit components that a vector takes. A narrower scalar takes a whole one.
pub(super) fn components(number: Number, rows: u32) -> u32 {
    rows.saturating_mul(number.width.div_ceil(32))
}

/// The members of a payload take no locations.
fn forget_locations(members: &mut [Variable]) {
    for member in members {
        (member.location, member.location_count) = (None, None);
        forget_locations(&mut member.members);
    }
}
