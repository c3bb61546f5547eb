//! The built-ins whose calls go to plain C functions.

use crate::dialect::{Dialect, Switch};
use crate::scheme::Scheme;
use crate::signature::{Access, Opaque, Parameters, Signature, Type};

/// A family of built-ins. The symbol is `__`, the name and a suffix, except for `printf`.
#[derive(Clone, Copy, PartialEq)]
enum Family {
    Printf,
    Cast,
    Reserve,
    Commit,
    Transfer,
    PipeQuery,
    Enqueue,
    KernelQuery,
    RangeQuery,
}

impl Family {
    fn of(name: &str) -> Option<Self> {
        let ungrouped = ["work_group_", "sub_group_"]
            .iter()
            .find_map(|prefix| name.strip_prefix(prefix));
        Some(match (name, ungrouped.unwrap_or(name)) {
            (_, "reserve_read_pipe" | "reserve_write_pipe") => Self::Reserve,
            (_, "commit_read_pipe" | "commit_write_pipe") => Self::Commit,
            ("printf", _) => Self::Printf,
            ("to_global" | "to_local" | "to_private", _) => Self::Cast,
            ("read_pipe" | "write_pipe", _) => Self::Transfer,
            ("get_pipe_num_packets" | "get_pipe_max_packets", _) => Self::PipeQuery,
            ("enqueue_kernel", _) => Self::Enqueue,
            ("get_kernel_work_group_size" | "get_kernel_preferred_work_group_size_multiple", _) => {
                Self::KernelQuery
            }
            (
                "get_kernel_sub_group_count_for_ndrange"
                | "get_kernel_max_sub_group_size_for_ndrange",
                _,
            ) => Self::RangeQuery,
            _ => return None,
        })
    }

    fn is_plain_in(self, dialect: Dialect) -> bool {
        let takes_pipe = matches!(
            self,
            Self::Reserve | Self::Commit | Self::Transfer | Self::PipeQuery
        );
        match dialect.scheme {
            Scheme::Clang => self == Self::Printf || !dialect.is_1_2,
            Scheme::Spir => takes_pipe && !dialect.has(Switch::IntEnums),
            _ => false,
        }
    }

    /// The suffix that these parameters select, or what they should have been.
    fn suffix(self, parameters: &[Type], dialect: Dialect) -> Result<&'static str, &'static str> {
        const RESERVATION: Type = Type::Opaque(Opaque::ReserveId);
        let has_sizes = |block: &Parameters| *block != Parameters::default();
        Ok(match (self, parameters) {
            // The call itself has two more arguments, the packet's size and alignment.
            (Self::Transfer, [_, RESERVATION, _, _] | [_, _, _, _, _, _]) => "_4",
            (Self::Transfer, [_, _] | [_, Type::Pointer(_), _, _]) => "_2",
            (Self::Transfer, _) => {
                return Err(
                    "a pipe and a pointer, or a pipe, a `reserve_id_t`, an index and a pointer",
                );
            }
            (Self::PipeQuery, _) if dialect.scheme == Scheme::Spir => "",
            (Self::PipeQuery, [Type::Pipe(Access::ReadOnly, ..), ..]) => "_ro",
            (Self::PipeQuery, [Type::Pipe(..), ..]) => "_wo",
            (Self::PipeQuery, _) => return Err("a pipe"),
            (Self::Enqueue, [_, _, _, Type::Block(block), ..]) => match has_sizes(block) {
                true => "_varargs",
                false => "_basic",
            },
            (Self::Enqueue, [_, _, _, _, _, _, Type::Block(block), ..]) => match has_sizes(block) {
                true => "_events_varargs",
                false => "_basic_events",
            },
            (Self::Enqueue, _) => return Err("a block as its fourth or seventh parameter"),
            (Self::KernelQuery | Self::RangeQuery, _) => "_impl",
            _ => "",
        })
    }

    /// The parameters that the OpenCL C specification gives the built-in with this suffix.
    fn parameters(self, name: &str, suffix: &str) -> Option<String> {
        const QUEUE: &str = "queue_t, kernel_enqueue_flags_t, ndrange_t";
        const EVENTS: &str = "uint, const __generic clk_event_t *, __generic clk_event_t *";
        const BLOCK: &str = "void (^)(void)";
        const SIZED: &str = "void (^)(__local void *, ...), uint, ...";
        let (pipe, packet) = match name.contains("write") || suffix == "_wo" {
            true => ("__write_only pipe T", "const __generic T *"),
            false => ("pipe T", "__generic T *"),
        };
        let list: &[&str] = match (self, suffix) {
            (Self::Printf, "") => &["const __constant char *", "..."],
            (Self::Cast, "") => &["__generic void *"],
            (Self::Reserve, "") => &[pipe, "uint"],
            (Self::Commit, "") => &[pipe, "reserve_id_t"],
            (Self::Transfer, "_2") => &[pipe, packet],
            (Self::Transfer, "_4") => &[pipe, "reserve_id_t", "uint", packet],
            (Self::PipeQuery, "" | "_ro" | "_wo") => &[pipe],
            (Self::Enqueue, "_basic") => &[QUEUE, BLOCK],
            (Self::Enqueue, "_varargs") => &[QUEUE, SIZED],
            (Self::Enqueue, "_basic_events") => &[QUEUE, EVENTS, BLOCK],
            (Self::Enqueue, "_events_varargs") => &[QUEUE, EVENTS, SIZED],
            (Self::KernelQuery, "_impl") => &[BLOCK],
            (Self::RangeQuery, "_impl") => &["ndrange_t", BLOCK],
            _ => return None,
        };
        Some(list.join(", "))
    }
}

/// The symbol, if the signature is that of a built-in which the dialect does not mangle.
///
/// # Errors
///
/// Says what the built-in takes, if the parameters select none of its symbols.
pub(crate) fn symbol(signature: &Signature, dialect: Dialect) -> Result<Option<String>, String> {
    let name = signature.name.as_str();
    // The SPIR mangler is handed `read_pipe_2`, and a library declares `__read_pipe_2`.
    let bare = name.strip_prefix("__");
    let suffixed = bare.or((dialect.scheme == Scheme::Spir).then_some(name));
    if let Some(suffixed) = suffixed
        && let Some((family, ..)) = split(suffixed)
        && family != Family::Printf
        && family.is_plain_in(dialect)
        && (bare.is_some() || family == Family::Transfer)
    {
        return Ok(Some(format!("__{suffixed}")));
    }
    match Family::of(name).filter(|family| family.is_plain_in(dialect)) {
        None => Ok(None),
        Some(Family::Printf) => Ok(Some(name.to_owned())),
        Some(family) => match family.suffix(&signature.parameters.types, dialect) {
            Ok(suffix) => Ok(Some(format!("__{name}{suffix}"))),
            Err(expected) => Err(format!("the built-in `{name}` takes {expected}")),
        },
    }
}

/// The built-in that has this unmangled symbol, with `T` for the type of a pipe's packets.
pub(crate) fn signature(symbol: &str) -> Option<Signature> {
    let suffixed = symbol.strip_prefix("__");
    let (family, name, parameters) = split(suffixed.unwrap_or(symbol))?;
    (suffixed.is_some() != (family == Family::Printf))
        .then(|| format!("{name}({parameters})").parse().ok())?
}

/// The family, the name and the parameters of a built-in's name with one of its suffixes.
fn split(suffixed: &str) -> Option<(Family, &str, String)> {
    let ends = suffixed.rmatch_indices('_').take(2).map(|(end, _)| end);
    ends.chain([suffixed.len()]).find_map(|end| {
        let (name, suffix) = suffixed.split_at(end);
        let family = Family::of(name)?;
        Some((family, name, family.parameters(name, suffix)?))
    })
}

/// The symbols that clang gives the calls of the built-in `name`, if it does not mangle them.
pub(crate) fn symbols(name: &str) -> Option<Vec<String>> {
    const SUFFIXES: [&str; 10] = [
        "",
        "_2",
        "_4",
        "_ro",
        "_wo",
        "_basic",
        "_varargs",
        "_basic_events",
        "_events_varargs",
        "_impl",
    ];
    let family = Family::of(name)?;
    let prefix = if family == Family::Printf { "" } else { "__" };
    let suffixes = SUFFIXES
        .into_iter()
        .skip(usize::from(family == Family::PipeQuery));
    let own = suffixes.filter(|suffix| family.parameters(name, suffix).is_some());
    Some(
        own.map(|suffix| format!("{prefix}{name}{suffix}"))
            .collect(),
    )
}
