//! How two stages fit.

use spvlens_protocol::reflect::{Connected, Connection, Joint};
use spvlens_reflect::{self as core, Comparison, Reflection};

pub(super) fn connect(own: &Reflection<'_>, other: Option<&Reflection<'_>>) -> Connected {
    let (connections, findings) = own.connect(other);
    Connected {
        connections: connections.into_iter().map(connection).collect(),
        diagnostics: super::diagnostics(own, findings),
    }
}

fn connection(it: core::Connection) -> Connection {
    Connection {
        producer: it.producer,
        consumer: it.consumer,
        variables: it.variables.into_iter().map(joint).collect(),
        conflicts: it.conflicts.into_iter().map(joint).collect(),
        remark: it.remark.map(str::to_owned),
    }
}

fn joint(it: Comparison) -> Joint {
    Joint {
        name: it.name,
        place: it.place,
        severity: it.severity.map(Into::into),
        code: it.code.to_owned(),
        message: it.message,
        row: it.index.map(|it| it.0),
    }
}
