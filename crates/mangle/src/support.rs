//! Which types each dialect has.

use std::fmt;

use spvlens_diagnostic::Severity;

use crate::dialect::Dialect;
use crate::lexer::is_identifier;
use crate::limits::MAX_NESTING;
use crate::scheme::Scheme;
use crate::signature::{
    Access, AddressSpace, Opaque, Pointee, Qualifiers, Scalar, Signature, Type,
};
use crate::unmangled;

/// A version of SPIR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SpirVersion {
    /// SPIR 1.2.
    V1_2,
    /// SPIR 2.0.
    V2_0,
}

/// What a dialect has against a signature. After an error it has no symbol for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    /// An error or a warning.
    pub severity: Severity,
    /// A kebab-case name that scripts may rely on.
    pub code: &'static str,
    /// The parameter, if it is about one, and the cause.
    pub message: String,
    /// The index of that parameter.
    pub parameter: Option<usize>,
}

/// When a type, not counting those inside it, came to SPIR.
#[derive(Clone, Copy, PartialEq)]
enum Age {
    Spir12,
    /// With 2.0, but the SPIR mangler's table of versions has no row for it, so 1.2 takes it.
    Unchecked,
    Spir20,
    Never,
}

impl Age {
    fn of(ty: &Type) -> Self {
        match ty {
            Type::Scalar(Scalar::SignedChar | Scalar::LongLong | Scalar::ULongLong) => Self::Never,
            Type::Pointer(pointee) if matches!(**pointee, Pointee::Array(..)) => Self::Never,
            Type::Opaque(opaque) if opaque.avc_name().is_some() => Self::Never,
            Type::Scalar(Scalar::EnqueueFlags | Scalar::ProfilingInfo) => Self::Unchecked,
            Type::Opaque(opaque) if opaque.is_enum() => Self::Unchecked,
            Type::Opaque(Opaque::Event | Opaque::Sampler) => Self::Spir12,
            Type::Opaque(_) | Type::Atomic(_) | Type::Pipe(..) | Type::Block(_) => Self::Spir20,
            _ => Self::Spir12,
        }
    }
}

impl Type {
    /// The oldest version of SPIR that has this type and all that is in it, if any has.
    ///
    /// ```
    /// use spvlens_mangle::{Scalar, SpirVersion, Type};
    ///
    /// assert_eq!(Type::Atomic(Scalar::Int).oldest_spir(), Some(SpirVersion::V2_0));
    /// assert_eq!(Type::Scalar(Scalar::LongLong).oldest_spir(), None);
    /// ```
    pub fn oldest_spir(&self) -> Option<SpirVersion> {
        let mut oldest = Some(SpirVersion::V1_2);
        self.walk(&mut |qualifiers, ty| match Age::of(ty) {
            Age::Never => oldest = None,
            Age::Spir12 if !is_generic(qualifiers) => {}
            _ => oldest = oldest.and(Some(SpirVersion::V2_0)),
        });
        oldest
    }
}

impl Signature {
    /// What `dialect` has against the signature: for each parameter the gravest thing, if any.
    pub fn objections(&self, dialect: Dialect) -> Vec<Objection> {
        let whole = |code, message| Objection {
            severity: Severity::Error,
            code,
            message,
            parameter: None,
        };
        if dialect.plain() == Dialect::SYCL {
            let message = "SYCL does not have OpenCL C's functions".to_owned();
            return vec![whole("unsupported-type", message)];
        }
        if !is_identifier(&self.name) {
            return vec![whole(
                "invalid-name",
                format!("`{}` is not an identifier", self.name),
            )];
        }
        let takes_blocks = match unmangled::symbol(self, dialect) {
            Ok(symbol) => symbol.is_some(),
            Err(message) => return vec![whole("builtin-parameters", message)],
        };
        let of_parameter = |(index, ty): (usize, &Type)| {
            let is_exempt = takes_blocks && matches!(ty, Type::Block(_));
            if ty.is_deeper_than(MAX_NESTING) {
                let message = format!("parameter {} is nested too deeply", index + 1);
                return Some(whole("nesting-limit", message));
            }
            let fault = gravest_fault(ty, dialect).filter(|_| !is_exempt)?;
            let whole = format!("`{ty}`");
            let named = match fault.cause.contains(&whole) {
                true => String::new(),
                false => format!(", {whole}"),
            };
            Some(Objection {
                severity: fault.severity,
                code: fault.code,
                message: format!("parameter {}{named}: {}", index + 1, fault.cause),
                parameter: Some(index),
            })
        };
        let types = self.parameters.types.iter();
        types.enumerate().filter_map(of_parameter).collect()
    }
}

struct Fault {
    severity: Severity,
    code: &'static str,
    cause: String,
}

fn gravest_fault(parameter: &Type, dialect: Dialect) -> Option<Fault> {
    let mut gravest = None::<Fault>;
    parameter.walk(&mut |qualifiers, ty| {
        let faults = [
            invalidity(qualifiers, ty, dialect),
            lack(ty, dialect),
            novelty(qualifiers, ty, dialect),
        ];
        for fault in faults.into_iter().flatten() {
            if gravest
                .as_ref()
                .is_none_or(|old| fault.severity > old.severity)
            {
                gravest = Some(fault);
            }
        }
    });
    gravest
}

/// Why this is not OpenCL C. Only clang is a compiler, so the others spell some of it anyway.
fn invalidity(qualifiers: Option<Qualifiers>, ty: &Type, dialect: Dialect) -> Option<Fault> {
    let (can_be_spelt, cause) = match (qualifiers, ty) {
        (None, Type::Scalar(Scalar::Void)) => (false, "no parameter can be `void`".to_owned()),
        (Some(_), _) if !ty.can_be_target() => (false, no_pointers_to(ty)),
        (_, Type::Vector(component, count))
            if Type::vector(*component, (*count).into()).is_none() =>
        {
            (false, format!("there is no vector `{ty}`"))
        }
        (_, Type::Atomic(value)) if Type::atomic(*value).is_none() => {
            (false, format!("there is no atomic `{}`", value.name()))
        }
        (_, Type::User(name)) if !is_identifier(name) => {
            (false, format!("`{name}` is not an identifier"))
        }
        (_, Type::Vector(Scalar::Bool, _)) if dialect.scheme != Scheme::Friendly => {
            (true, "OpenCL C has no vectors of `bool`".to_owned())
        }
        (Some(_), Type::Image(..) | Type::Opaque(Opaque::Sampler)) => (true, no_pointers_to(ty)),
        (Some(own), _) if own.is_restrict && !matches!(ty, Type::Pointer(_)) => {
            (true, misplaced_restrict(ty))
        }
        _ => return None,
    };
    let severity = match can_be_spelt && dialect.scheme != Scheme::Clang {
        true => Severity::Warning,
        false => Severity::Error,
    };
    Some(Fault {
        severity,
        code: "invalid-type",
        cause,
    })
}

/// Why no version of the dialect has the type.
fn lack(ty: &Type, dialect: Dialect) -> Option<Fault> {
    let cause = match (dialect.scheme, ty) {
        (Scheme::Clang, Type::Block(_)) => "clang allows no block as a parameter".to_owned(),
        (Scheme::Spir | Scheme::Friendly, Type::Pointer(_)) if Age::of(ty) == Age::Never => {
            format!("{} has no pointers to arrays", dialect.title())
        }
        (Scheme::Spir, _) if Age::of(ty) == Age::Never => format!("SPIR has no `{ty}`"),
        _ => return None,
    };
    Some(Fault {
        severity: Severity::Error,
        code: "unsupported-type",
        cause,
    })
}

/// Why the type is too new for a dialect of version 1.2.
fn novelty(qualifiers: Option<Qualifiers>, ty: &Type, dialect: Dialect) -> Option<Fault> {
    if !dialect.is_1_2 {
        return None;
    }
    let is_spir = dialect.scheme == Scheme::Spir;
    let (is_checked, what) = match (Age::of(ty), ty) {
        (_, Type::Opaque(Opaque::Pipe)) if !is_spir => return None,
        (_, Type::Pipe(..)) => (true, "a pipe".to_owned()),
        (_, Type::Block(_)) => (true, "a block".to_owned()),
        (age @ (Age::Spir20 | Age::Unchecked), _) => (age == Age::Spir20, format!("`{ty}`")),
        (_, Type::Image(_, Some(Access::ReadWrite))) if !is_spir => {
            (true, "`__read_write`".to_owned())
        }
        _ if is_generic(qualifiers) => (false, "`__generic`".to_owned()),
        _ => return None,
    };
    let (severity, cause) = match (is_spir, is_checked) {
        (false, _) => (
            Severity::Error,
            "needs OpenCL C 2.0, and is not in OpenCL C 1.2",
        ),
        (true, true) => (Severity::Error, "needs SPIR 2.0, and is not in SPIR 1.2"),
        (true, false) => (
            Severity::Warning,
            "needs SPIR 2.0, though the SPIR 1.2 mangler accepts it",
        ),
    };
    Some(Fault {
        severity,
        code: "newer-type",
        cause: format!("{what} {cause}"),
    })
}

fn is_generic(qualifiers: Option<Qualifiers>) -> bool {
    qualifiers.is_some_and(|qualifiers| qualifiers.space == Some(AddressSpace::Generic))
}

pub(crate) fn no_pointers_to(ty: &Type) -> String {
    format!("OpenCL C has no pointers to, or arrays of, `{ty}`")
}

pub(crate) fn misplaced_restrict(ty: &Type) -> String {
    format!("`restrict` applies to pointers, not to `{ty}`")
}

impl fmt::Display for SpirVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::V1_2 => "1.2",
            Self::V2_0 => "2.0",
        })
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Objection {}
