//! The built-ins that clang lowers to calls of plain C functions.

use crate::encode::Refusal;
use crate::signature::{Access, Parameters, Signature, Type};

/// How a built-in's symbol follows from its name.
#[derive(Clone, Copy)]
enum Rule {
    /// The name with `__` in front.
    Prefixed,
    /// Likewise, and then `_impl`.
    KernelQuery,
    /// Likewise, and then the number of arguments.
    PipeTransfer,
    /// Likewise, and then the pipe's access.
    PipeQuery,
    /// Likewise, and then whether there are events and local sizes.
    Enqueue,
}

impl Rule {
    fn of(name: &str) -> Option<Self> {
        let ungrouped = ["work_group_", "sub_group_"]
            .iter()
            .find_map(|p| name.strip_prefix(p));
        if let "reserve_read_pipe" | "reserve_write_pipe" | "commit_read_pipe"
        | "commit_write_pipe" = ungrouped.unwrap_or(name)
        {
            return Some(Self::Prefixed);
        }
        Some(match name {
            "to_global" | "to_local" | "to_private" => Self::Prefixed,
            "read_pipe" | "write_pipe" => Self::PipeTransfer,
            "get_pipe_num_packets" | "get_pipe_max_packets" => Self::PipeQuery,
            "enqueue_kernel" => Self::Enqueue,
            "get_kernel_work_group_size"
            | "get_kernel_preferred_work_group_size_multiple"
            | "get_kernel_sub_group_count_for_ndrange"
            | "get_kernel_max_sub_group_size_for_ndrange" => Self::KernelQuery,
            _ => return None,
        })
    }

    fn suffixes(self) -> &'static [&'static str] {
        match self {
            Self::Prefixed => &[""],
            Self::KernelQuery => &["_impl"],
            Self::PipeTransfer => &["_2", "_4"],
            Self::PipeQuery => &["_ro", "_wo"],
            Self::Enqueue => &["_basic", "_varargs", "_basic_events", "_events_varargs"],
        }
    }

    /// The suffix that these parameters select, or what they should have been.
    fn suffix(self, parameters: &[Type]) -> Result<&'static str, &'static str> {
        let sizes = |block: &Parameters| usize::from(*block != Parameters::default());
        let index = match (self, parameters) {
            (Self::Prefixed | Self::KernelQuery, _)
            | (Self::PipeTransfer, [_, _])
            | (Self::PipeQuery, [Type::Pipe(Access::ReadOnly, ..)]) => 0,
            (Self::PipeTransfer, [_, _, _, _]) | (Self::PipeQuery, [Type::Pipe(..)]) => 1,
            (Self::Enqueue, [_, _, _, Type::Block(block), ..]) => sizes(block),
            (Self::Enqueue, [_, _, _, _, _, _, Type::Block(block), ..]) => 2 + sizes(block),
            (Self::PipeTransfer, _) => return Err("2 or 4 parameters"),
            (Self::PipeQuery, _) => return Err("one pipe"),
            (Self::Enqueue, _) => return Err("a block as its fourth or seventh parameter"),
        };
        Ok(self.suffixes()[index])
    }
}

/// The symbol, if the signature is that of such a built-in.
pub(crate) fn symbol(signature: &Signature) -> Result<Option<String>, Refusal> {
    let name = &signature.name;
    if builtin_behind(name).is_some() {
        return Ok(Some(name.clone()));
    }
    let Some(rule) = Rule::of(name) else {
        return Ok(None);
    };
    match rule.suffix(&signature.parameters.types) {
        Ok(suffix) => Ok(Some(format!("__{name}{suffix}"))),
        Err(expected) => Err(Refusal {
            code: "builtin-parameters",
            message: format!("the built-in `{name}` takes {expected}"),
            parameter: None,
        }),
    }
}

/// The name of the built-in that has this unmangled symbol.
pub(crate) fn builtin_behind(symbol: &str) -> Option<&str> {
    if symbol == "printf" {
        return Some(symbol);
    }
    let rest = symbol.strip_prefix("__")?;
    let ends = rest
        .match_indices('_')
        .map(|(end, _)| end)
        .chain([rest.len()]);
    ends.map(|end| rest.split_at(end))
        .find_map(|(name, suffix)| Rule::of(name)?.suffixes().contains(&suffix).then_some(name))
}
