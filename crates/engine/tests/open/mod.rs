//! An engine with one module open.

// Each test program uses its own share of this.
#![allow(dead_code)]

use spvlens_engine::Engine;
use spvlens_protocol::inspect::{
    Find, Found, Ids, Look, Open, Opened, Row, Rows, Select, Selection,
};
use spvlens_protocol::{Ask, Token};

pub(crate) struct Module {
    engine: Engine,
    pub(crate) opened: Opened,
}

impl Module {
    pub(crate) fn open(file: impl AsRef<[u8]>) -> Self {
        let mut engine = Engine::default();
        let opened = Open::answer(
            engine
                .answer(&Open::default().into(), file.as_ref())
                .unwrap(),
        )
        .unwrap();
        Self { engine, opened }
    }

    /// A file of `tests/fixtures`.
    pub(crate) fn fixture(name: &str) -> Self {
        Self::open(fixture(name))
    }

    pub(crate) fn ask<A: Ask>(&mut self, request: A) -> A::Answer {
        A::answer(self.engine.answer(&request.into(), &[]).unwrap()).unwrap()
    }

    pub(crate) fn find(&mut self, term: &str) -> Found {
        self.ask(Find {
            term: term.to_owned(),
            look: numbers(),
            ..Default::default()
        })
    }

    pub(crate) fn row_of(&mut self, id: &str) -> u32 {
        self.find(id).places[0].row.index
    }

    pub(crate) fn select(&mut self, id: &str) -> Selection {
        let row = self.row_of(id);
        self.ask(Select {
            row,
            ..Default::default()
        })
    }

    pub(crate) fn rows(&mut self, look: Look) -> Vec<Row> {
        self.ask(Rows {
            count: u32::MAX,
            look,
            with_source: true,
            ..Default::default()
        })
        .rows
    }
}

pub(crate) fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!(
        "{}/../../tests/fixtures/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

pub(crate) fn numbers() -> Look {
    Look {
        ids: Ids::Numbers,
        ..Default::default()
    }
}

pub(crate) fn joined(tokens: &[Token]) -> String {
    tokens.iter().map(|token| &*token.text).collect()
}

pub(crate) fn text(row: &Row) -> String {
    row.result
        .iter()
        .map(|id| format!("{id} = "))
        .chain([joined(&row.tokens)])
        .collect()
}
