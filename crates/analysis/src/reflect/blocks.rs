//! The structs that have a layout, and their members as a report.

use std::collections::BTreeSet;
use std::rc::Rc;

use spvlens_protocol::reflect::{Block, BlockMap, LayoutRule, Member};
use spvlens_protocol::{Diagnostic, record};

use super::allowance::{MEMBER_BYTES, MENTION_BYTES};
use super::layout::{Element, Layout};
use super::types::{Shape, Type};
use super::{Global, Reflection, host, map};
use crate::limits::{MAX_BRIEF, MAX_LISTED_DEPTH, MAX_WRAPPERS};

/// The storage classes of descriptors that are blocks.
pub(super) const BUFFERS: [&str; 2] = ["Uniform", "StorageBuffer"];

/// The offset and the size of a `VkPushConstantRange` are multiples of this.
const RANGE_UNIT: u32 = 4;

/// A struct with a layout, and the variable that holds it or else the struct again.
struct Root {
    variable: Option<Global>,
    row: u32,
    class: &'static str,
    ty: Rc<Type>,
}

/// Structs for the host that have the layouts of a module's blocks.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct HostStructs {
    /// As C.
    pub c: String,
    /// As Rust; empty if there is no block.
    pub rust: String,
    /// Malformed types, refused values and limits that were passed.
    pub diagnostics: Vec<Diagnostic>,
}

/// How many more members may be listed; none once one has been left out.
type Room = Option<usize>;

impl Reflection<'_> {
    /// One block in full, by the row that the interface gives it.
    pub fn map(&mut self, row: u32) -> Option<BlockMap> {
        self.is_brief = true;
        self.allowance.renew();
        let root = self.roots().into_iter().find(|it| it.row == row)?;
        let (layout, mut room) = (self.layout(&root.ty)?, Some(MAX_BRIEF));
        let block = self.block(&root, &mut room)?;
        let (lines, is_whole) = map::lines(&layout, block.offset);
        let remark = (!is_whole || room.is_none()).then(|| {
            "It has too many members to show here. The C and the Rust have all of them.".to_owned()
        });
        let ([c, rust], _) = host::structs(&[layout]);
        Some(record!(BlockMap {
            block,
            lines,
            remark,
            c,
            rust
        }))
    }

    /// C and Rust structs for every block.
    pub fn host_structs(&mut self) -> HostStructs {
        let roots = Vec::from_iter(self.roots().iter().filter_map(|it| self.layout(&it.ty)));
        // A struct's name is repeated for each member, and for each dimension that needs padding.
        self.allowance.renew();
        let fits = self.layouts.values().all(|layout| {
            layout.fields.iter().all(|field| {
                let inner = match &field.element {
                    Element::Struct(inner) => inner.name.len(),
                    _ => 0,
                };
                self.afford(
                    (layout.name.len() + field.name.len() + inner) * (1 + field.arrays.len()),
                )
            })
        });
        if !fits {
            self.exceed_allowance("structs", 0);
        }
        let ([c, rust], is_exact) = host::structs(if fits { &roots } else { &[] });
        if !is_exact {
            self.exceed(0, format!("more than the limit of {MAX_WRAPPERS} arrays need a struct to pad their elements, so the rest are plain bytes"));
        }
        HostStructs {
            c,
            rust,
            diagnostics: self.findings(),
        }
    }

    /// The row of a type that is too deep to be read, so that layouts may be unknown.
    pub(crate) fn too_deep(&self) -> Option<u32> {
        self.too_deep
    }

    /// The row of each block in a buffer or the push constants, whether it is a uniform buffer, and its rules.
    pub(crate) fn buffer_rules(&mut self) -> Vec<(u32, bool, Vec<LayoutRule>)> {
        let roots = self.roots();
        let rules = |root: &Root| {
            let is_uniform =
                root.class == "Uniform" && !self.analysis.is_decorated(root.ty.id, "BufferBlock");
            Some((
                root.row,
                is_uniform,
                self.layout(&root.ty).filter(|_| !self.is_kernel)?.rules(),
            ))
        };
        roots
            .iter()
            .filter(|it| it.class != "Workgroup")
            .filter_map(rules)
            .collect()
    }

    /// Those that are no descriptors.
    pub(super) fn blocks(&mut self) -> Vec<Block> {
        let roots = self.roots();
        let roots = roots.iter().filter(|it| !BUFFERS.contains(&it.class));
        self.list("blocks", roots, |this, root| {
            let mut room = (!this.is_brief).then_some(usize::MAX);
            this.block(root, &mut room)
        })
    }

    fn roots(&self) -> Vec<Root> {
        let mut roots = Vec::new();
        for global in &self.globals {
            let ty = global.ty.element().clone();
            let is_laid_out = match global.class {
                "PushConstant" | "ShaderRecordBufferKHR" => true,
                "Workgroup" => self.analysis.is_decorated(ty.id, "Block"),
                class => BUFFERS.contains(&class),
            };
            roots.extend(is_laid_out.then(|| Root {
                variable: Some(global.clone()),
                row: global.row,
                class: global.class,
                ty,
            }));
        }
        let mut seen = BTreeSet::new();
        for pointer in self.types.iter().flatten() {
            let Shape::Pointer {
                class,
                to: Some(to),
            } = pointer.shape
            else {
                continue;
            };
            let is_shared = class == "PhysicalStorageBuffer"
                || (self.is_kernel && matches!(class, "CrossWorkgroup" | "UniformConstant"));
            let ty = is_shared.then(|| self.type_named(to).element().clone());
            if let Some(ty) = ty.filter(|it| it.members().is_some() && seen.insert(it.id)) {
                roots.push(Root {
                    variable: None,
                    row: ty.row,
                    class,
                    ty,
                });
            }
        }
        roots
    }

    fn block(&mut self, root: &Root, room: &mut Room) -> Option<Block> {
        let layout = self.layout(&root.ty)?;
        let mut block = record!(Block {
            name: root
                .variable
                .as_ref()
                .map_or_else(|| self.name(root.ty.id), |it| self.global_name(it)),
            row: root.row,
            type_name: self.name(layout.id),
            storage_class: root.class.to_owned(),
            size: layout.size
        });
        (block.members, block.rules) = self.contents(&layout, room);
        if root.class == "PushConstant" && self.afford(layout.fields.len()) {
            block.offset = layout
                .fields
                .iter()
                .filter_map(|it| it.offset)
                .min()
                .unwrap_or(0)
                / RANGE_UNIT
                * RANGE_UNIT;
            block.size = layout
                .size
                .and_then(|end| (end - block.offset).checked_next_multiple_of(RANGE_UNIT));
        }
        Some(block)
    }

    pub(super) fn contents(
        &self,
        layout: &Layout,
        room: &mut Room,
    ) -> (Vec<Member>, Vec<LayoutRule>) {
        let rules = if self.is_kernel {
            Vec::new()
        } else {
            layout.rules()
        };
        (self.members(layout, Some(0), 0, room), rules)
    }

    fn members(
        &self,
        layout: &Layout,
        start: Option<u32>,
        depth: usize,
        room: &mut Room,
    ) -> Vec<Member> {
        let mut members = Vec::new();
        for field in &layout.fields {
            *room = room.and_then(|it| it.checked_sub(1));
            if room.is_none()
                || !self
                    .afford(MEMBER_BYTES + field.name.len() + MENTION_BYTES * field.arrays.len())
            {
                break;
            }
            if depth > MAX_LISTED_DEPTH {
                self.exceed_listed_depth(field.row);
                break;
            }
            let mut member = record!(Member {
                name: field.name.clone(),
                row: field.row,
                type_name: self.glsl(&field.ty),
                offset: field.offset,
                absolute_offset: start
                    .zip(field.offset)
                    .and_then(|(start, offset)| start.checked_add(offset)),
                size: field.size,
                array_lengths: field.arrays.iter().map(|it| it.length.count()).collect(),
                array_strides: field.arrays.iter().map(|it| it.stride).collect(),
            });
            match field.element {
                Element::Matrix {
                    stride,
                    is_row_major,
                    ..
                } => (member.matrix_stride, member.is_row_major) = (stride, Some(is_row_major)),
                Element::Struct(ref inner) => {
                    member.members = self.members(inner, member.absolute_offset, depth + 1, room)
                }
                _ => {}
            }
            members.push(member);
        }
        members
    }

    pub(super) fn exceed_listed_depth(&self, row: u32) {
        self.exceed(row, format!("structs are nested deeper than the limit of {MAX_LISTED_DEPTH}, so the members of the innermost are left out"));
    }
}
