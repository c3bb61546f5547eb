//! How two stages fit.

use spvlens_protocol::reflect::{Connected, Connection, Joint};
use spvlens_reflect::{self as core, Comparison, Reflection};

pub(super) fn connect(own: &Reflection<'_>, other: Option<&Reflection<'_>>) -> Connected {
    let (connections, findings) = own.connect(other);
    Connected {
        connections: connections
            .into_iter()
            .map(|it| connection(it, Some(0)))
            .collect(),
        diagnostics: super::diagnostics(own, findings),
    }
}

/// Each row is in the module `own`, if that is given.
pub(crate) fn connection(it: core::Connection, own: Option<usize>) -> Connection {
    let joint = |comparison| joint(comparison, it.modules, own);
    Connection {
        producer: it.producer,
        consumer: it.consumer,
        variables: it.variables.into_iter().map(joint).collect(),
        conflicts: it.conflicts.into_iter().map(joint).collect(),
        remark: it.remark.map(str::to_owned),
    }
}

fn joint(it: Comparison, modules: [usize; 2], own: Option<usize>) -> Joint {
    let mut sides = modules.into_iter().zip(it.sides).rev();
    let side = sides.find_map(|(module, index)| {
        Some((module, index?)).filter(|_| own.is_none_or(|own| own == module))
    });
    Joint {
        name: it.name,
        place: it.place,
        severity: it.severity.map(Into::into),
        code: it.code.to_owned(),
        message: it.message,
        row: side.map(|it| it.1.0),
        file: side.map_or(0, |it| it.0 as u32),
    }
}
