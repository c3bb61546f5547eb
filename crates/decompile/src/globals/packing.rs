//! The qualifiers that make GLSL lay a block out as the module has it.
//!
//! A block has one set of rules, and only its own members can be given offsets or a matrix order. A struct within it gets
//! members for padding where the rules would place something too early. No qualifier gives a stride.

use spvlens_grammar::enumerants::StorageClass;
use spvlens_model::{
    DescriptorType, Element, Layout, LayoutRule, MemberLayout, Model, Specialized,
};
use spvlens_module::Id;

use super::{Shape, VariableFacts, is_block, is_reference};
use crate::HashMap;
use crate::limits::{MAX_PADDING, MAX_TYPE_DEPTH};

/// The bytes of one member for padding.
const WORD: u64 = 4;

#[derive(Clone)]
pub(crate) struct Packing {
    pub(crate) rule: LayoutRule,
    /// The rule alone would place a member elsewhere.
    pub(crate) needs_offsets: bool,
    /// For each member.
    pub(crate) is_row_major: Vec<bool>,
    /// Where the last member ends.
    pub(crate) size: u64,
}

#[derive(Default)]
pub(crate) struct Packings {
    /// By the variable or the pointer type. One that GLSL cannot express is missing.
    blocks: HashMap<Id, Packing>,
    /// For a struct, the words before each member and after the last. It is empty if the struct must have none.
    paddings: HashMap<Id, Vec<u32>>,
}

#[derive(Clone, Copy)]
struct Measure {
    size: u64,
    /// Of its matrices, if it has any.
    is_row_major: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Attempt {
    /// The index of its rule.
    rule: usize,
    may_pad: bool,
}

struct Packer<'m> {
    model: &'m Model,
    constants: &'m Specialized<'m>,
    paddings: HashMap<Id, Vec<u32>>,
    /// By the struct, and the stride of the array that it is an element of.
    structs: HashMap<(Id, Option<u32>, Attempt), Option<Measure>>,
    blocks: HashMap<(Id, bool), Option<Packing>>,
}

impl Packings {
    pub(super) fn of(model: &Model, variables: &HashMap<Id, VariableFacts>) -> Self {
        let constants = &model.with_defaults();
        let mut packer = Packer {
            model,
            constants,
            paddings: HashMap::default(),
            structs: HashMap::default(),
            blocks: HashMap::default(),
        };
        let mut blocks = HashMap::default();
        for variable in model.global_variables() {
            let is_between_stages = matches!(
                variable.storage_class,
                StorageClass::Input | StorageClass::Output
            );
            let is_laid_out = variables
                .get(&variable.id)
                .is_some_and(|it| it.shape == Shape::Block)
                && !is_between_stages;
            if let Some(layout) = variable
                .data_type
                .filter(|_| is_laid_out)
                .and_then(|it| constants.layout(it.element()))
            {
                let is_uniform = variable.descriptor_type() == Some(DescriptorType::UniformBuffer);
                blocks.extend(packer.block(layout, is_uniform).map(|it| (variable.id, it)));
            }
        }
        for (pointer, pointee) in model
            .types()
            .filter(|&it| is_reference(it))
            .filter_map(|it| Some((it, it.pointee()?)))
        {
            let packing = match constants
                .layout(pointee)
                .filter(|_| is_block(model, pointee))
            {
                Some(layout) => packer.block(layout, false),
                None => packer.block(&constants.layout_alone(pointee), false),
            };
            blocks.extend(packing.map(|it| (pointer.id(), it)));
        }
        Self {
            blocks,
            paddings: packer.paddings,
        }
    }

    pub(crate) fn block(&self, owner: Id) -> Option<&Packing> {
        self.blocks.get(&owner)
    }

    /// The words before each member of a struct and after the last, unless it has none.
    pub(crate) fn padding(&self, id: Id) -> &[u32] {
        self.paddings.get(&id).map_or(&[], Vec::as_slice)
    }
}

const RULES: [LayoutRule; 3] = [LayoutRule::Std140, LayoutRule::Std430, LayoutRule::Scalar];

impl Packer<'_> {
    fn block(&mut self, layout: &Layout, is_uniform: bool) -> Option<Packing> {
        if let Some(known) = self.blocks.get(&(layout.id, is_uniform)) {
            return known.clone();
        }
        let rules = if is_uniform { [0, 1, 2] } else { [1, 0, 2] };
        let exact = rules
            .into_iter()
            .filter(|&it| layout.verdict(RULES[it]).is_some_and(|it| it.is_exact));
        let attempts = exact.chain(rules).map(|rule| Attempt {
            rule,
            may_pad: false,
        });
        let mut attempts = attempts.chain(rules.map(|rule| Attempt {
            rule,
            may_pad: true,
        }));
        let packing = attempts.find_map(|it| self.try_block(layout, it));
        self.blocks.insert((layout.id, is_uniform), packing.clone());
        packing
    }

    fn try_block(&mut self, layout: &Layout, attempt: Attempt) -> Option<Packing> {
        let rule = RULES[attempt.rule];
        let mut packing = Packing {
            rule,
            needs_offsets: false,
            is_row_major: Vec::new(),
            size: 0,
        };
        let mut places = Vec::new();
        for member in &layout.members {
            let (measure, alignment) = (self.member(member, attempt, 0)?, member.alignment(rule));
            let offset = Some(u64::from(member.offset?)).filter(|it| it % alignment == 0)?;
            packing.needs_offsets |= offset != packing.size.next_multiple_of(alignment);
            packing
                .is_row_major
                .push(measure.is_row_major == Some(true));
            packing.size = offset + measure.size;
            places.push((offset, packing.size));
        }
        places.sort_unstable();
        places
            .windows(2)
            .all(|it| it[0].1 <= it[1].0)
            .then_some(packing)
    }

    fn member(&mut self, member: &MemberLayout, attempt: Attempt, depth: u32) -> Option<Measure> {
        let rule = RULES[attempt.rule];
        let alignment = member.alignment(rule);
        let is_stride_of = |stride: Option<u32>, size: u64| {
            stride.map(u64::from) == size.checked_next_multiple_of(alignment)
        };
        let mut measure = match member.element {
            Element::Vector(..) => Measure {
                size: member.element_size()?,
                is_row_major: None,
            },
            Element::Matrix {
                number,
                length,
                stride,
                is_row_major,
                ..
            } => {
                let size = member.element_size().filter(|_| {
                    is_stride_of(stride, u64::from(number.bytes()) * u64::from(length))
                })?;
                Measure {
                    size,
                    is_row_major: Some(is_row_major),
                }
            }
            Element::Struct(id) if depth < MAX_TYPE_DEPTH => {
                let key = (id, member.arrays.last().and_then(|it| it.stride), attempt);
                if !self.structs.contains_key(&key) {
                    let measure = self.try_struct(key.0, key.1, alignment, attempt, depth + 1);
                    self.structs.insert(key, measure);
                }
                self.structs[&key]?
            }
            _ => return None,
        };
        for array in member.arrays.iter().rev() {
            let stride = u64::from(
                array
                    .stride
                    .filter(|_| is_stride_of(array.stride, measure.size))?,
            );
            // The scalar rules leave no padding after the last element.
            let last = if rule == LayoutRule::Scalar {
                measure.size
            } else {
                stride
            };
            measure.size =
                stride * u64::from(array.length.count().unwrap_or(1).saturating_sub(1)) + last;
        }
        Some(measure).filter(|it| it.size <= u32::MAX.into())
    }

    fn try_struct(
        &mut self,
        id: Id,
        stride: Option<u32>,
        alignment: u64,
        attempt: Attempt,
        depth: u32,
    ) -> Option<Measure> {
        let (rule, layout) = (
            RULES[attempt.rule],
            self.constants.layout(self.model.type_named(id))?,
        );
        let given = self.paddings.get(&id).cloned();
        let (mut padding, mut end, mut order) = (Vec::new(), 0_u64, None);
        // Makes what has `alignment` start at `wanted`.
        let mut pad = |end: u64, wanted: u64, alignment: u64| {
            let words = match &given {
                Some(given) => given.get(padding.len()).copied().unwrap_or(0),
                None if end.next_multiple_of(alignment) == wanted || !attempt.may_pad => 0,
                None => (wanted.checked_sub(end).filter(|&it| it <= MAX_PADDING)? / WORD) as u32,
            };
            padding.push(words);
            let end = if words == 0 {
                end
            } else {
                end.next_multiple_of(WORD) + u64::from(words) * WORD
            };
            (end.next_multiple_of(alignment) == wanted).then_some(end)
        };
        for member in &layout.members {
            let (measure, offset) = (
                self.member(member, attempt, depth)?,
                u64::from(member.offset?),
            );
            pad(end, offset, member.alignment(rule))?;
            end = offset + measure.size;
            if order.zip(measure.is_row_major).is_some_and(|(a, b)| a != b) {
                return None;
            }
            order = order.or(measure.is_row_major);
        }
        let kept_tail = given
            .as_ref()
            .and_then(|it| it.last())
            .map_or(0, |&it| u64::from(it) * WORD);
        end = pad(
            end,
            stride.map_or((end + kept_tail).next_multiple_of(alignment), u64::from),
            alignment,
        )?;
        if padding.iter().all(|&it| it == 0) {
            padding.clear();
        }
        self.paddings.insert(id, padding);
        let size = if rule == LayoutRule::Scalar {
            end
        } else {
            end.next_multiple_of(alignment)
        };
        Some(Measure {
            size,
            is_row_major: order,
        })
        .filter(|_| !layout.members.is_empty())
    }
}
