//! Dialects and switches by name, and the table of what each makes of a type.

use spvlens_mangle::{Dialect, Switch, TypeRow, Wanted};
use spvlens_protocol::mangle::{self as reply, ListTypes, Types};
use spvlens_protocol::{Refusal, RefusalCode};

/// The name of every dialect with every choice of its switches, and who spells symbols that way.
pub fn dialects() -> Vec<(String, String)> {
    let mut all: Vec<_> = Dialect::ALL
        .iter()
        .chain([&Dialect::SYCL])
        .map(|&dialect| (dialect, dialect.title().to_owned()))
        .collect();
    for &switch in Switch::ALL {
        let switched = all
            .iter()
            .map(|(dialect, title)| (dialect.with(switch), format!("{title}; {}", switch.title())));
        all.extend(
            switched
                .filter(|(dialect, _)| dialect.has(switch))
                .collect::<Vec<_>>(),
        );
    }
    all.into_iter()
        .map(|(dialect, title)| (dialect.to_string(), title))
        .collect()
}

/// The dialect that a request names, apart from the switches that it or the dialect's name turns on.
#[derive(Debug)]
pub(super) struct Settings {
    pub(super) dialect: Option<Dialect>,
    switches: Vec<Switch>,
    /// The first name that means nothing, and is ignored.
    pub(super) fault: Option<String>,
}

impl Settings {
    pub(super) fn read(name: Option<&str>, switches: &[String]) -> Self {
        let dialect = name.and_then(Dialect::from_name);
        let is_unknown = |name: &&String| Switch::ALL.iter().all(|switch| switch.name() != *name);
        let fault = match name.filter(|_| dialect.is_none()) {
            Some(name) => Some(format!("there is no dialect called {name:?}")),
            None => (switches.iter().find(is_unknown))
                .map(|name| format!("there is no switch called {name:?}")),
        };
        let is_on = |switch: &Switch| {
            switches.iter().any(|name| name == switch.name())
                || dialect.is_some_and(|dialect| dialect.has(*switch))
        };
        Self {
            dialect: dialect.map(Dialect::plain),
            switches: Switch::ALL.iter().copied().filter(is_on).collect(),
            fault,
        }
    }

    /// Refuses a name that means nothing.
    pub(super) fn checked(self) -> Result<Self, Refusal> {
        match self.fault {
            Some(fault) => Err(RefusalCode::UnknownName.because(fault)),
            None => Ok(self),
        }
    }

    pub(super) fn switched(&self, dialect: Dialect) -> Dialect {
        self.switches.iter().copied().fold(dialect, Dialect::with)
    }

    /// The dialect with its switches.
    pub(super) fn whole(&self) -> Option<Dialect> {
        self.dialect.map(|dialect| self.switched(dialect))
    }

    /// The dialect for symbols. Unless `is_required`, it settles only those that it spells.
    pub(super) fn wanted(&self, is_required: bool) -> Wanted {
        match self.dialect {
            Some(dialect) if !is_required => Wanted::Preferred(dialect),
            _ => self.whole().into(),
        }
    }

    /// Each thing that is set, a name that means nothing included.
    pub(super) fn words(&self) -> Vec<String> {
        let dialect = self.dialect.map(|it| format!("the dialect `{it}`"));
        let switches = self.switches.iter().map(|it| it.title().to_owned());
        let fault = self.fault.as_ref().map(|_| "an unknown name".to_owned());
        dialect.into_iter().chain(switches).chain(fault).collect()
    }

    pub(super) fn switches(&self) -> Vec<reply::Switch> {
        let describe = |switch: &Switch| reply::Switch {
            name: switch.name().to_owned(),
            title: switch.title().to_owned(),
            is_on: self.switches.contains(switch),
        };
        Switch::ALL.iter().map(describe).collect()
    }
}

pub(crate) fn list_types(request: &ListTypes) -> Types {
    let settings = Settings::read(None, &request.switches);
    let describe = |row: TypeRow| {
        let code = |&dialect| row.code(settings.switched(dialect)).ok();
        reply::TypeRow {
            group: row.group.to_owned(),
            codes: Dialect::ALL.iter().map(code).collect(),
            oldest_spir: row.oldest_spir().map(|version| version.to_string()),
            prototype: format!("f({})", row.text),
            text: row.text,
        }
    };
    Types {
        dialects: Dialect::ALL.iter().map(Dialect::to_string).collect(),
        switches: settings.switches(),
        rows: TypeRow::all().into_iter().map(describe).collect(),
    }
}
