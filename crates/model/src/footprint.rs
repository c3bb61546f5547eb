//! The room that a type takes where no decoration lays it out: between stages, in shared memory and in payloads.

use spvlens_grammar::enumerants::{Decoration, ExecutionModel, StorageClass};

use crate::{NumberType, Numbers, Specialized, Type, TypeKind, Variable};

/// The 32-bit components of a location.
pub const LOCATION_COMPONENTS: u64 = 4;

/// Each number stops at the largest that it can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// By "Location and Component Assignment" in the Vulkan specification.
    pub locations: u64,
    /// The 32-bit components that it fills. A narrower scalar takes a whole one.
    pub components: u64,
    /// Those in its last location.
    pub last_components: u8,
    /// The bits of its narrowest scalar.
    pub least_width: u32,
    /// By the rules of std430.
    pub std430: Extent,
    /// By the scalar rules.
    pub scalar: Extent,
}

/// A size and an alignment, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Extent {
    pub size: u64,
    pub alignment: u32,
}

impl Extent {
    /// The size with the padding that an array gives it.
    pub fn stride(self) -> u64 {
        let padded = self.size.checked_next_multiple_of(self.alignment.into());
        padded.unwrap_or(u64::MAX)
    }

    fn repeated(self, count: u32) -> Self {
        let size = self.stride().saturating_mul(count.into());
        Self { size, ..self }
    }

    fn then(self, next: Self) -> Self {
        let start = Self {
            size: self.size,
            ..next
        }
        .stride();
        Self {
            size: start.saturating_add(next.size),
            alignment: self.alignment.max(next.alignment),
        }
    }
}

impl Footprint {
    const EMPTY: Self = Self {
        locations: 0,
        components: 0,
        last_components: 0,
        least_width: u32::MAX,
        std430: Extent {
            size: 0,
            alignment: 1,
        },
        scalar: Extent {
            size: 0,
            alignment: 1,
        },
    };

    /// The number after that of its last component, if it starts at `location` and `component`.
    pub fn end(self, location: u64, component: u32) -> u64 {
        let last = location.saturating_add(self.locations).saturating_sub(1);
        let within = u64::from(component) + u64::from(self.last_components);
        last.saturating_mul(LOCATION_COMPONENTS)
            .saturating_add(within)
    }

    fn vector(number: NumberType, count: u32) -> Self {
        let (components, bytes) = (u64::from(number.components(count)), number.bytes());
        let size = u64::from(bytes) * u64::from(count);
        let aligned_as = count.clamp(1, 4).next_power_of_two();
        Self {
            locations: components.div_ceil(LOCATION_COMPONENTS),
            components,
            last_components: (components.saturating_sub(1) % LOCATION_COMPONENTS + 1) as u8,
            least_width: number.width,
            std430: Extent {
                size,
                alignment: bytes.saturating_mul(aligned_as),
            },
            scalar: Extent {
                size,
                alignment: bytes,
            },
        }
    }

    fn repeated(self, count: u32) -> Self {
        Self {
            locations: self.locations.saturating_mul(count.into()),
            components: self.components.saturating_mul(count.into()),
            std430: self.std430.repeated(count),
            scalar: self.scalar.repeated(count),
            ..self
        }
    }

    fn then(self, next: Self) -> Self {
        Self {
            locations: self.locations.saturating_add(next.locations),
            components: self.components.saturating_add(next.components),
            last_components: next.last_components,
            least_width: self.least_width.min(next.least_width),
            std430: self.std430.then(next.std430),
            scalar: self.scalar.then(next.scalar),
        }
    }
}

impl NumberType {
    /// The 32-bit components that `count` of them take in an input or an output.
    pub fn components(self, count: u32) -> u32 {
        count.saturating_mul(self.width.div_ceil(32))
    }
}

impl Specialized<'_> {
    /// None if `ty` holds something without a size, such as an image or a runtime array.
    pub fn footprint(&self, ty: Type<'_>) -> Option<Footprint> {
        let table = self.evaluation().footprints.get_or_init(|| {
            let mut table = Vec::new();
            for ty in self.model.types() {
                table.push(self.footprint_from(ty, &table));
            }
            table
        });
        *table.get(ty.ordinal()?)?
    }

    /// `earlier` has those of all types before it, which are all that it may hold.
    fn footprint_from(&self, ty: Type<'_>, earlier: &[Option<Footprint>]) -> Option<Footprint> {
        let of = |part: Type<'_>| *earlier.get(part.ordinal()?)?;
        Some(match ty.kind() {
            TypeKind::Array { element, .. } => of(element)?.repeated(self.length(ty).count()?),
            TypeKind::Struct(members) => {
                let mut all = members
                    .iter()
                    .try_fold(Footprint::EMPTY, |all, it| Some(all.then(of(it)?)))?;
                all.std430.size = all.std430.stride();
                all
            }
            TypeKind::Pointer { .. } => Footprint::vector(NumberType::unsigned(64), 1),
            _ => match self.numbers(ty)? {
                Numbers {
                    number,
                    columns: 1,
                    rows,
                } => Footprint::vector(number, rows),
                Numbers {
                    number,
                    columns,
                    rows,
                } => Footprint::vector(number, rows).repeated(columns),
            },
        })
    }
}

impl<'m> Variable<'m> {
    /// Whether it has `decoration`, or else the first member of its block has.
    pub fn is_qualified(self, decoration: Decoration) -> bool {
        self.data_type.is_some_and(|ty| {
            ty.model.is_decorated(self.id, decoration)
                || ty.model.is_decorated((ty.element().id(), 0), decoration)
        })
    }

    /// What it holds for one vertex or primitive, if in `stage` it is an array of those. Otherwise what it holds.
    pub fn type_per_vertex(self, stage: ExecutionModel) -> Option<Type<'m>> {
        use {ExecutionModel as E, StorageClass as S};
        let is_arrayed = match (stage, self.storage_class) {
            (E::TessellationControl, S::Input | S::Output)
            | (E::TessellationEvaluation, S::Input) => !self.is_qualified(Decoration::Patch),
            (E::MeshEXT | E::MeshNV, S::Output) => !self.is_qualified(Decoration::PerTaskNV),
            (E::Fragment, S::Input) => self.is_qualified(Decoration::PerVertexKHR),
            other => other == (E::Geometry, S::Input),
        };
        match self.data_type?.kind() {
            TypeKind::Array { element, .. } if is_arrayed => Some(element),
            _ => self.data_type,
        }
    }
}
