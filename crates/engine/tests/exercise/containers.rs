//! Files with modules within them, and texts as they were copied.

use spvlens_engine::{Assembly, Engine};
use spvlens_protocol::Severity;
use spvlens_protocol::extract::Extract;
use spvlens_protocol::inspect::Open;
use spvlens_protocol::validate::ValidateText;

use super::ask;

pub(super) fn container(file: &[u8]) {
    let engine = &mut Engine::default();
    let found = ask(engine, Extract::default(), file);
    let has_error = found
        .diagnostics
        .iter()
        .any(|it| it.severity == Severity::Error);
    assert!(
        has_error || !found.modules.is_empty(),
        "having no module must have its reason"
    );
    let mut names = Vec::from_iter(found.modules.iter().map(|it| &it.name));
    names.sort();
    assert!(
        names.windows(2).all(|it| it[0] != it[1]),
        "names must differ"
    );
    let mut bytes = &found.bytes[..];
    for module in &found.modules {
        let file = bytes.split_off(..module.file_size as usize).unwrap();
        let opened = ask(engine, Open::default(), file);
        let is_whole = opened
            .diagnostics
            .iter()
            .all(|it| it.severity != Severity::Error);
        assert!(
            is_whole || module.damage.is_some(),
            "damage must be shown in the list"
        );
    }
    assert!(bytes.is_empty());
}

pub(super) fn copied_text(file: &[u8]) {
    container(file);
    Assembly::of(file, false, None);
    let text = String::from_utf8_lossy(file).into_owned();
    let request = ValidateText {
        text,
        explain: true,
        ..Default::default()
    };
    ask(&mut Engine::default(), request, &[]);
}
