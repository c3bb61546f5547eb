//! The values of constants, and the lengths and layouts that depend on them.
//!
//! An ordinary constant is read when it is asked for. One pass evaluates the specialization constants and
//! the lengths of arrays together, since each may depend on the other. What refers to a later constant
//! has no value, so values have no cycles.

mod evaluate;
mod parse;
mod value;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use spvlens_fold::Scalar;
use spvlens_grammar::{Category, Entry, Kind};
use spvlens_module::op::Op;
use spvlens_module::{Id, Instruction, Operand, Section};

pub use self::value::Constant;
use self::value::{Reason, Value};
use crate::{Count, Footprint, Layout, Model, NumberType, Type, TypeKind};

/// The parts of a composite that an operation may take apart.
pub const MAX_COMPONENTS: usize = 4096;

/// The operands of NonSemantic.Shader.DebugInfo whose constant holds an enumerant, which its grammar
/// does not say: the instruction or any, the operand, and the kind. The first row that fits counts.
#[rustfmt::skip]
const DEBUG_ENUMERANTS: [(Option<&str>, &str, &str); 9] = [
    (Some("DebugBuildIdentifier"), "Flags", "BuildIdentifierFlags"),
    (None, "Flags", "DebugInfoFlags"),
    (Some("DebugCompilationUnit"), "Language", "SourceLanguage"),
    (Some("DebugTypeBasic"), "Encoding", "DebugBaseTypeAttributeEncoding"),
    (Some("DebugTypePointer"), "Storage Class", "StorageClass"),
    (Some("DebugTypeQualifier"), "Type Qualifier", "DebugTypeQualifier"),
    (Some("DebugTypeComposite"), "Tag", "DebugCompositeType"),
    (Some("DebugImportedEntity"), "Tag", "DebugImportedEntity"),
    (Some("DebugOperation"), "OpCode", "DebugOperation"),
];

/// A model with a value for each specialization constant.
pub struct Specialized<'m> {
    pub(crate) model: &'m Model,
    /// None for the defaults, which the model keeps.
    own: Option<Evaluation>,
}

#[derive(Default)]
pub(crate) struct Evaluation {
    /// Of the specialization constants.
    values: BTreeMap<Id, Result<Value, Unevaluated>>,
    /// The parts of the composites that have been computed.
    composites: Vec<Vec<Value>>,
    /// Why results are undefined.
    reasons: Vec<String>,
    /// By the slot of a type, its length if it is an array or a vector.
    lengths: Vec<Length>,
    /// By the slot of a type, its layout if it is a struct.
    pub(crate) layouts: Vec<OnceLock<Box<Layout>>>,
    /// By the slot of a type, the room that it takes without a layout.
    pub(crate) footprints: OnceLock<Vec<Option<Footprint>>>,
    /// Why a constant did not take the value that was given.
    refusals: BTreeMap<Id, String>,
    unmatched_keys: Vec<String>,
}

/// Why a constant has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unevaluated {
    /// It is no constant, or involves a pointer, an unusual type or operands that do not suit it.
    Unsupported,
    /// It takes apart more than [`MAX_COMPONENTS`], or the module's constants together take far too many.
    TooLarge,
}

/// The length of an array, or the count of a vector's components.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// It is a literal or an ordinary constant.
    Fixed(u32),
    /// It is a specialization constant.
    Specialized(u32),
    /// It is a runtime array.
    Runtime,
    /// The constant has no defined value as an integer, or has this one, which is no length.
    Unknown(Option<i128>),
}

/// A scalar is one column of one row, and a vector one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Numbers {
    pub number: NumberType,
    pub columns: u32,
    pub rows: u32,
}

impl Length {
    /// The number, if there is one.
    pub fn count(self) -> Option<u32> {
        match self {
            Self::Fixed(count) | Self::Specialized(count) => Some(count),
            Self::Runtime | Self::Unknown(_) => None,
        }
    }
}

impl Model {
    /// With each specialization constant at its default.
    pub fn with_defaults(&self) -> Specialized<'_> {
        Specialized {
            model: self,
            own: None,
        }
    }

    /// With these values, each as text after a `SpecId` or a name. A value is `true`, `false`, a decimal
    /// number, or the bits in hex.
    pub fn specialize<'v>(
        &self,
        values: impl IntoIterator<Item = (&'v str, &'v str)>,
    ) -> Specialized<'_> {
        let values =
            BTreeMap::from_iter(values.into_iter().map(|(key, value)| (key.trim(), value)));
        Specialized {
            model: self,
            own: (!values.is_empty()).then(|| evaluate::all(self, &values)),
        }
    }

    /// Whether `id` is a constant, specialized or not.
    pub fn is_constant(&self, id: Id) -> bool {
        self.definition(id)
            .is_some_and(|it| it.opcode().declares_constant())
    }

    /// Each instruction that declares a specialization constant, or derives one from those.
    pub fn spec_constants(&self) -> impl Iterator<Item = Instruction<'_>> {
        // The grammar has no class for them, and extensions add more.
        let is_one = |entry: Entry| entry.name().starts_with("OpSpecConstant");
        let values = self
            .preamble_from(Section::Globals)
            .filter(|it| it.result_type().is_some());
        values.filter(move |it| it.opcode().entry().is_some_and(is_one))
    }

    /// The bits of a scalar constant as its instruction has them: for a specialization constant, its default.
    fn literal_bits(&self, definition: Instruction<'_>) -> Option<u64> {
        if let Some(it) = definition.as_constant().or(definition.as_spec_constant()) {
            return it.value.bits();
        }
        let is_true = definition
            .as_constant_true()
            .or(definition.as_spec_constant_true());
        let is_zero = definition
            .as_constant_false()
            .or(definition.as_spec_constant_false())
            .or(definition.as_constant_null());
        is_true.and(Some(1)).or(is_zero.and(Some(0)))
    }

    /// The same with its type.
    pub fn literal(&self, id: Id) -> Option<Scalar> {
        let bits = self.literal_bits(self.definition(id)?)?;
        Some(Scalar::from_bits(
            self.type_of(id).component()?.scalar_type()?,
            bits,
        ))
    }

    /// The bits of an integer constant that cannot be specialized, if they fit in a word. A row of a
    /// listing may ask for this, so it works out nothing else.
    pub fn integer(&self, id: Id) -> Option<u32> {
        let constant = self
            .definition(id)
            .filter(|it| it.as_constant().is_some() || it.as_constant_null().is_some())?;
        self.definition(constant.result_type()?)?.as_type_int()?;
        self.literal_bits(constant)?.try_into().ok()
    }

    /// The enumerant or the mask that an operand passes as the id of such a constant: a scope, memory
    /// semantics, or one of debug information.
    pub fn enumerant(
        &self,
        instruction: Instruction<'_>,
        operand: &Operand<'_>,
    ) -> Option<spvlens_module::Value<'static>> {
        use spvlens_module::Value as V;
        let (V::Id(id), Some(declared)) = (operand.value, operand.declared) else {
            return None;
        };
        let kind = declared
            .kind
            .constant_kind()
            .or_else(|| debug_kind(instruction.extended()?, declared.name))?;
        let value = self.integer(id)?;
        match kind.category() {
            Category::Mask => Some(V::Mask(kind, value)),
            _ => kind.by_value(value).map(V::Named),
        }
    }
}

fn debug_kind(entry: Entry, operand: &str) -> Option<Kind> {
    let fits = |row: &&(Option<&str>, &str, &str)| {
        row.1 == operand && row.0.is_none_or(|name| name == entry.name())
    };
    let &(.., name) = DEBUG_ENUMERANTS
        .iter()
        .find(fits)
        .filter(|_| entry.kind().is_debug_info())?;
    Kind::all().find(|kind| kind.name() == name && kind.set().is_none_or(|set| set == entry.kind()))
}

impl<'m> Specialized<'m> {
    /// The model that it is a view of.
    pub fn model(&self) -> &'m Model {
        self.model
    }

    /// The value of a constant, or of `OpUndef`.
    ///
    /// # Errors
    ///
    /// If it has none.
    pub fn value(&self, id: Id) -> Result<Constant<'_>, Unevaluated> {
        self.evaluation().constant(self.model, id)
    }

    /// Of an array or a vector.
    pub fn length(&self, ty: Type<'_>) -> Length {
        self.evaluation().length(ty)
    }

    /// Of a scalar, a vector or a matrix that is well formed.
    pub fn numbers(&self, ty: Type<'_>) -> Option<Numbers> {
        self.evaluation().numbers(ty)
    }

    /// Why the constant `id` kept its default, although a value was given for it.
    pub fn refusal(&self, id: Id) -> Option<&str> {
        self.evaluation().refusals.get(&id).map(String::as_str)
    }

    /// The keys that were given a value, and that no constant has.
    pub fn unmatched_keys(&self) -> &[String] {
        &self.evaluation().unmatched_keys
    }

    #[inline]
    pub(crate) fn evaluation(&self) -> &Evaluation {
        let defaults = || {
            self.model
                .defaults
                .get_or_init(|| evaluate::all(self.model, &BTreeMap::new()))
        };
        self.own.as_ref().unwrap_or_else(defaults)
    }
}

impl Evaluation {
    fn constant<'a>(&'a self, model: &'a Model, id: Id) -> Result<Constant<'a>, Unevaluated> {
        let definition = model.definition(id).ok_or(Unevaluated::Unsupported)?;
        let ty = model.result_type(definition);
        let value = match definition.op() {
            Op::Constant(_) | Op::ConstantTrue(_) | Op::ConstantFalse(_) => {
                model.literal(id).map(|it| Value::Scalar(it, None))
            }
            Op::ConstantNull(_) => self.zero(ty, None),
            Op::Undef(_) => self.zero(ty, Some(Reason::Undef)),
            Op::ConstantComposite(_) | Op::ConstantCompositeReplicateEXT(_) => {
                Some(Value::Declared(definition.index()))
            }
            _ => self.values.get(&id).copied().transpose()?,
        };
        value
            .map(|value| Constant::new(model, self, value))
            .ok_or(Unevaluated::Unsupported)
    }

    fn zero(&self, ty: Type<'_>, undefined: Option<Reason>) -> Option<Value> {
        match (ty.kind(), self.numbers(ty)) {
            (
                _,
                Some(Numbers {
                    number,
                    columns: 1,
                    rows: 1,
                }),
            ) => Some(Value::Scalar(
                Scalar::from_bits(number.scalar_type()?, 0),
                undefined,
            )),
            (TypeKind::Array { .. } | TypeKind::Struct(_), _) | (_, Some(_)) => {
                Some(Value::Zero(ty.id(), undefined))
            }
            _ => None,
        }
    }

    fn length(&self, ty: Type<'_>) -> Length {
        ty.ordinal()
            .and_then(|slot| self.lengths.get(slot).copied())
            .unwrap_or(Length::Unknown(None))
    }

    fn numbers(&self, ty: Type<'_>) -> Option<Numbers> {
        let column = |ty: Type<'_>| match ty.kind() {
            TypeKind::Scalar(number) => Some((number, 1)),
            TypeKind::Vector { component, .. } => {
                Some((component.number()?, self.length(ty).count()?))
            }
            _ => None,
        };
        let ((number, rows), columns) = match ty.kind() {
            TypeKind::Matrix {
                column: inner,
                count: columns @ 2..,
            } => (column(inner)?, columns),
            _ => (column(ty)?, 1),
        };
        Some(Numbers {
            number,
            columns,
            rows,
        })
    }

    /// How many parts a composite of this type has.
    fn part_count(&self, ty: Type<'_>) -> Option<usize> {
        match ty.kind() {
            TypeKind::Array { .. } => self.length(ty).count().map(|it| it as usize),
            TypeKind::Struct(members) => Some(members.len()),
            _ => self
                .numbers(ty)
                .map(|it| if it.columns == 1 { it.rows } else { it.columns } as usize),
        }
    }

    /// That of `ty`, from the constants so far.
    fn work_out_length(&self, ty: Type<'_>) -> Length {
        let id = match ty.kind() {
            TypeKind::Array {
                length: Some(id), ..
            }
            | TypeKind::Vector {
                count: Count::Constant(id),
                ..
            } => id,
            TypeKind::Array { .. } => return Length::Runtime,
            TypeKind::Vector {
                count: Count::Literal(count @ 1..),
                ..
            } => return Length::Fixed(count),
            _ => return Length::Unknown(None),
        };
        let number = self.constant(ty.model, id).ok().and_then(Constant::integer);
        match number.and_then(|it| u32::try_from(it).ok()) {
            Some(count @ 1..) if self.values.contains_key(&id) => Length::Specialized(count),
            Some(count @ 1..) => Length::Fixed(count),
            _ => Length::Unknown(number),
        }
    }
}
