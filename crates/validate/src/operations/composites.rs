//! Making composites, and taking them apart.

use spvlens_module::List;

use crate::prelude::*;
use Opcode as O;

/// Specification 2.17.
const MAX_INDEXES: u32 = 255;
/// The component of a shuffle that has no source.
const UNDEFINED_COMPONENT: u32 = u32::MAX;

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    let (result, same) = (c.result, c.same_as_result());
    match op {
        Op::VectorExtractDynamic(it) => {
            expect!(c, it, vector: SCALAR.vector(), index: INT);
            c.expect_result(
                c.type_of(it.vector)
                    .scalar()
                    .as_type_of("the vector's components"),
            )?;
        }
        Op::VectorInsertDynamic(it) => {
            expect!(c, it, result: SCALAR.vector(), vector: same, component: result.scalar().as_type_of("the vector's components"), index: INT)
        }
        Op::VectorShuffle(it) => shuffle(c, it)?,
        Op::CompositeConstruct(it) if matches!(result.form, Form::Vector(_)) => {
            vector(c, it.constituents)?
        }
        Op::CompositeConstruct(it) => constituents(c, it.constituents)?,
        Op::CompositeConstructReplicateEXT(it) => replicated(c, it.value)?,
        Op::CompositeExtract(it) => c.expect_result(
            indexed(c, it.composite, it.indexes)?.as_type_of("the part that the indexes choose"),
        )?,
        Op::CompositeInsert(it) => {
            expect!(c, it, composite: same, object: indexed(c, it.composite, it.indexes)?.as_type_of("the part that the indexes choose"))
        }
        Op::CopyObject(it) => {
            expect!(c, it, operand: same);
            c.expect_value()?;
        }
        Op::CopyLogical(it) => {
            let source = c.type_of(it.operand);
            require!(
                source != result,
                fault!("logical-copy", "{c} copies {source} to an identical type")
                    .operand(it.operand)
                    .fix("use `OpCopyObject`")
            );
            require!(
                c.match_logically(source, result),
                fault!(
                    "logical-copy",
                    "{c} copies {source} to {result}; they must have the same members and lengths"
                )
                .operand(it.operand)
            );
        }
        Op::FreezeKHR(it) => c.warn_if_broken(c.expect_operand(it.value, "value", same)),
        _ => {}
    }
    Ok(())
}

fn wrong_count(c: Check<'_>, found: usize, wanted: usize) -> Fault {
    fault!(
        "constituent-count",
        "the number of constituents in {c} is {found}; {} needs {wanted}",
        c.result
    )
}

/// How many parts a composite has, if that is fixed.
pub(crate) fn part_count(ty: Ty<'_>) -> Option<usize> {
    match ty.form {
        Form::Matrix { columns, .. } => Some(columns as usize),
        _ if ty.opcode == O::TypeStruct => Some(ty.member_count()),
        _ => ty.length().map(|it| it as usize),
    }
}

/// The type of every part of a result that is no struct.
fn uniform_part(c: Check<'_>) -> Checked<Ty<'_>> {
    c.result
        .part()
        .filter(|_| {
            !matches!(
                c.result.opcode,
                O::TypeRuntimeArray | O::TypeNodePayloadArrayAMDX
            )
        })
        .ok_or_else(|| c.wrong_result("a composite of a fixed size"))
}

/// Checks the parts of the result, which are given one by one.
pub(crate) fn constituents(c: Check<'_>, ids: List<'_, Id>) -> Checked {
    if c.result.opcode == O::TypeTensorARM && c.opcode != O::CompositeConstruct {
        return Ok(());
    }
    let part = (c.result.opcode != O::TypeStruct)
        .then(|| uniform_part(c))
        .transpose()?;
    // One value fills a cooperative matrix.
    let wanted = if c.result.form == Form::CooperativeMatrix {
        Some(1)
    } else {
        part_count(c.result)
    };
    if let Some(wanted) = wanted.filter(|&it| it != ids.len()) {
        return Err(wrong_count(c, ids.len(), wanted));
    }
    for (index, id) in (0..).zip(ids.iter()) {
        let ty = part.or_else(|| c.result.member(index)).unwrap_or(c.result);
        c.expect_operand(id, "", ty.as_type_of("that part of the result"))?;
    }
    Ok(())
}

/// Checks the value that is every part of the result.
pub(crate) fn replicated(c: Check<'_>, value: Id) -> Checked {
    let expect =
        |ty: Ty<'_>| c.expect_operand(value, "value", ty.as_type_of("the parts of the result"));
    match c.result.op() {
        Op::TypeStruct(_) => c.result.members().try_for_each(expect),
        Op::TypeTensorARM(it) if c.opcode == O::CompositeConstructReplicateEXT => {
            expect(c.ty(it.element_type))
        }
        Op::TypeTensorARM(_) => Ok(()),
        _ => expect(uniform_part(c)?),
    }
}

/// A vector may be made of shorter ones.
fn vector(c: Check<'_>, ids: List<'_, Id>) -> Checked {
    let (component, mut total) = (c.result.scalar(), Some(0_usize));
    for id in ids.iter() {
        let ty = c.type_of(id);
        let is_part = ty == component
            || (ty.is(O::TypeVector)
                || ty.is(O::TypeVectorIdEXT) && c.has(Capability::LongVectorEXT))
                && ty.scalar() == component;
        require!(
            is_part,
            c.wrong_operand(id, "", format_args!("{component}, or a vector of that"))
        );
        total = total
            .zip(if ty == component { Some(1) } else { ty.count() })
            .map(|(total, own)| total.saturating_add(own as usize));
    }
    if let Some((total, wanted)) = total.zip(part_count(c.result)) {
        require!(total == wanted, wrong_count(c, total, wanted));
    }
    require!(
        ids.len() > 1 || c.result.opcode != O::TypeVector || c.has(Capability::LongVectorEXT),
        fault!(
            "constituent-count",
            "{c} constructs a vector from one operand; it needs at least 2"
        )
        .fix("use `OpCopyObject`")
    );
    Ok(())
}

fn shuffle(c: Check<'_>, it: &op::VectorShuffle<'_>) -> Checked {
    require!(
        matches!(c.result.form, Form::Vector(_)),
        c.wrong_result("a vector")
    );
    if let Some(wanted) = part_count(c.result).filter(|&count| count != it.components.len()) {
        return Err(wrong_count(c, it.components.len(), wanted));
    }
    let (component, mut total) = (c.result.scalar(), Some(0_u32));
    for (id, field) in [(it.vector_1, "vector_1"), (it.vector_2, "vector_2")] {
        let ty = c.type_of(id);
        require!(
            matches!(ty.form, Form::Vector(_)) && ty.scalar() == component,
            c.wrong_operand(id, field, format_args!("a vector of {component}"))
        );
        total = total
            .zip(ty.count())
            .map(|(total, own)| total.saturating_add(own));
    }
    let Some(total) = total else { return Ok(()) };
    match it
        .components
        .iter()
        .find(|&index| index >= total && index != UNDEFINED_COMPONENT)
    {
        Some(index) => Err(fault!(
            "index-out-of-range",
            "{c} takes component {index}, but its two vectors have {total} together"
        )),
        None => Ok(()),
    }
}

fn indexed<'m>(c: Check<'m>, composite: Id, indexes: List<'_, u32>) -> Checked<Ty<'m>> {
    require!(
        !indexes.is_empty(),
        fault!("no-index", "{c} has no index; it needs at least 1")
    );
    c.limit("indexes", indexes.len(), MAX_INDEXES)?;
    indexes.iter().try_fold(c.type_of(composite), |ty, index| {
        if let Some(count) = part_count(ty).filter(|&it| index as usize >= it) {
            let fault = out_of_range(c, ty, index.into(), count).operand(composite);
            // spirv-val does not know the length of such a vector here.
            require!(ty.is(O::TypeVectorIdEXT), fault);
            c.warn(c.instruction, fault);
        }
        ty.part()
            .or_else(|| ty.member(index))
            .ok_or_else(|| too_many_indexes(c, ty).operand(composite))
    })
}

pub(crate) fn out_of_range(c: Check<'_>, ty: Ty<'_>, index: i128, count: usize) -> Fault {
    fault!(
        "index-out-of-range",
        "{c} has the index {index} into {ty}, whose element count is {count}"
    )
}

pub(crate) fn too_many_indexes(c: Check<'_>, ty: Ty<'_>) -> Fault {
    fault!(
        "too-many-indexes",
        "{c} has an index into {ty}, which is not a composite"
    )
}
