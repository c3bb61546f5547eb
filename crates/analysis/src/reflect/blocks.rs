//! The structs that have a layout, and their members as a report.

use std::collections::BTreeSet;
use std::rc::Rc;

use spvlens_protocol::record;
use spvlens_protocol::reflect::{Block, BlockMap, LayoutRule, Member};

use super::layout::{Element, Layout};
use super::types::{Shape, Type};
use super::{Reflection, host, map};
use crate::limits::{MAX_BRIEF, MAX_LISTED_DEPTH};

/// The storage classes of descriptors that are blocks.
pub(super) const BUFFERS: [&str; 2] = ["Uniform", "StorageBuffer"];

/// The offset and the size of a `VkPushConstantRange` are multiples of this.
const RANGE_UNIT: u32 = 4;

/// A struct with a layout, and the variable that holds it or else the struct again.
struct Root {
    name: String,
    row: u32,
    class: &'static str,
    ty: Rc<Type>,
}

impl Reflection<'_> {
    /// One block in full, by the row that the interface gives it.
    pub fn map(&mut self, row: u32) -> Option<BlockMap> {
        let root = self.roots().into_iter().find(|it| it.row == row)?;
        let layout = self.layout(&root.ty)?;
        self.allowance = Some(MAX_BRIEF);
        let block = self.block(&root, false)?;
        let (lines, is_whole) = map::lines(&layout, block.offset);
        let is_whole = is_whole && self.allowance.is_some();
        let remark = (!is_whole).then(|| {
            "It has too many members to show here. The C and the Rust have all of them.".to_owned()
        });
        let [c, rust] = host::structs(&[layout]);
        Some(record!(BlockMap {
            block,
            lines,
            remark,
            c,
            rust
        }))
    }

    /// C and Rust structs for every block.
    pub fn host_structs(&mut self) -> [String; 2] {
        host::structs(&Vec::from_iter(
            self.roots().iter().filter_map(|it| self.layout(&it.ty)),
        ))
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
    pub(super) fn blocks(&mut self, is_brief: bool) -> Vec<Block> {
        self.roots()
            .iter()
            .filter(|it| !BUFFERS.contains(&it.class))
            .filter_map(|it| self.block(it, is_brief))
            .collect()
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
                name: self.global_name(global),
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
                    name: self.name(ty.id),
                    row: ty.row,
                    class,
                    ty,
                });
            }
        }
        roots
    }

    fn block(&mut self, root: &Root, is_brief: bool) -> Option<Block> {
        let layout = self.layout(&root.ty)?;
        let mut block = record!(Block {
            name: root.name.clone(),
            row: root.row,
            type_name: layout.name.clone(),
            storage_class: root.class.to_owned(),
            size: layout.size
        });
        (block.members, block.rules) = self.contents(&layout, is_brief);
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
        &mut self,
        layout: &Layout,
        is_brief: bool,
    ) -> (Vec<Member>, Vec<LayoutRule>) {
        let members = if is_brief {
            Vec::new()
        } else {
            self.members(layout, Some(0), 0)
        };
        (
            members,
            if self.is_kernel {
                Vec::new()
            } else {
                layout.rules()
            },
        )
    }

    fn members(&mut self, layout: &Layout, start: Option<u32>, depth: usize) -> Vec<Member> {
        let mut members = Vec::new();
        for field in &layout.fields {
            if !self.afford(1 + field.arrays.len()) {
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
                Element::Struct(ref inner) if depth < MAX_LISTED_DEPTH => {
                    member.members = self.members(inner, member.absolute_offset, depth + 1)
                }
                _ => {}
            }
            members.push(member);
        }
        members
    }
}
