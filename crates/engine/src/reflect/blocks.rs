//! Blocks, their members and their maps.

use spvlens_model::{Element, Layout, Model};
use spvlens_protocol::reflect::{
    Block, BlockMap, CellKind, LayoutRule, MapBlock, MapCell, MapLine, Member,
};
use spvlens_reflect::{self as core, Detail, ENTRY_BYTES, Language, MENTION_BYTES, Reflection};

use crate::limits::MAX_BRIEF;

/// How many more members may be listed; none once one has been left out.
pub(super) type Room = Option<usize>;

/// A brief report has no members, since the map of each block has them.
pub(super) fn room_in(reflection: &Reflection<'_>) -> Room {
    (reflection.report().detail == Detail::Full).then_some(usize::MAX)
}

pub(crate) fn map_block(model: &Model, request: &MapBlock) -> Option<BlockMap> {
    let reflection = super::reflection(model, &request.spec, Detail::Brief);
    let found = reflection
        .blocks()
        .into_iter()
        .find(|it| it.index.0 == request.row)?;
    let (layout, mut room) = (reflection.layout(found.ty)?, Some(MAX_BRIEF));
    let block = block(&reflection, found, &mut room)?;
    let (lines, is_whole) = reflection.map(layout, block.offset);
    Some(BlockMap {
        block,
        lines: lines.into_iter().map(map_line).collect(),
        remark: (!is_whole || room.is_none()).then(|| {
            "This block has too many members to show here. The C and Rust structs have all of them.".to_owned()
        }),
        c: reflection.host_structs(&[layout], Language::C).0,
        rust: reflection.host_structs(&[layout], Language::Rust).0,
    })
}

fn map_line(line: core::Line) -> MapLine {
    let cells = line.cells.into_iter().map(|(bytes, cell)| MapCell {
        start: bytes.start,
        width: bytes.end - bytes.start,
        kind: match cell.kind {
            core::CellKind::Value => CellKind::Value,
            core::CellKind::Padding => CellKind::Padding,
            core::CellKind::Rest => CellKind::Rest,
        },
        label: cell.label,
        detail: cell.detail,
        member: cell.member,
        row: cell.index.map(|it| it.0),
    });
    MapLine {
        offset: line.offset,
        cells: cells.collect(),
    }
}

pub(super) fn block(
    reflection: &Reflection<'_>,
    block: core::Block<'_>,
    room: &mut Room,
) -> Option<Block> {
    let layout = reflection.layout(block.ty)?;
    reflection.report().spend(layout.members.len());
    let (offset, size) = block.extent(layout);
    Some(Block {
        name: reflection.block_name(block),
        row: block.index.0,
        type_name: reflection.name(layout.id),
        storage_class: block.storage_class.to_string(),
        offset,
        size,
        members: members(reflection, layout, Some(0), 0, room),
        rules: rules(reflection, layout),
    })
}

pub(super) fn rules(reflection: &Reflection<'_>, layout: &Layout) -> Vec<LayoutRule> {
    let verdicts = reflection.verdicts(layout).into_iter();
    verdicts
        .map(|(rule, verdict)| LayoutRule {
            name: rule.name().to_owned(),
            is_satisfied: verdict.is_satisfied,
            is_satisfied_relaxed: verdict.is_satisfied_relaxed,
            is_exact: verdict.is_exact,
            reason: verdict.fault.map(|it| reflection.describe(it)),
        })
        .collect()
}

/// The members of a struct that starts at byte `start` of its block, within `depth` others.
pub(super) fn members(
    reflection: &Reflection<'_>,
    layout: &Layout,
    start: Option<u32>,
    depth: usize,
    room: &mut Room,
) -> Vec<Member> {
    let (report, mut listed) = (
        reflection.report(),
        Vec::with_capacity(layout.members.len().min(room.unwrap_or(0))),
    );
    for member in reflection.members(layout) {
        *room = room.and_then(|it| it.checked_sub(1));
        if room.is_none()
            || !report.spend(ENTRY_BYTES + MENTION_BYTES * member.arrays.len())
            || !report.lists_depth(depth, member.place())
        {
            break;
        }
        let absolute_offset = start
            .zip(member.offset)
            .and_then(|(start, offset)| start.checked_add(offset));
        let (matrix_stride, is_row_major) = match member.element {
            Element::Matrix {
                stride,
                is_row_major,
                ..
            } => (stride, Some(is_row_major)),
            _ => (None, None),
        };
        listed.push(Member {
            name: member.name(),
            row: member.place().0,
            type_name: reflection.glsl(member.ty),
            offset: member.offset,
            absolute_offset,
            size: member.size,
            array_lengths: member.arrays.iter().map(|it| it.length.count()).collect(),
            array_strides: member.arrays.iter().map(|it| it.stride).collect(),
            matrix_stride,
            is_row_major,
            members: member.inner().map_or(Vec::new(), |inner| {
                members(reflection, inner, absolute_offset, depth + 1, room)
            }),
        });
    }
    listed
}
