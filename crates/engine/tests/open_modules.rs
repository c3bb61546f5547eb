//! Several modules in one engine, and saving one.

mod open;

use open::fixture;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use spvlens_engine::Engine;
use spvlens_protocol::inspect::{Close, Decompress, Encoding, Format, Open, Rows, Save};
use spvlens_protocol::needs::{Exclude, Survey, Tabulate};
use spvlens_protocol::reflect::Connect;
use spvlens_protocol::{Ask, Refusal, RefusalCode};

fn ask<A: Ask>(engine: &mut Engine, request: A, file: &[u8]) -> Result<A::Answer, Refusal> {
    Ok(A::answer(engine.answer(&request.into(), file)?).unwrap())
}

#[test]
fn two_open_modules_are_compared_as_a_module_and_a_file_are() {
    let engine = &mut Engine::default();
    let [fragment, vertex] =
        ["frag", "vert"].map(|it| fixture(&format!("interface/scene.{it}.spv")));
    ask(engine, Open { module: 7 }, &fragment).unwrap();
    ask(engine, Open { module: 9 }, &vertex).unwrap();
    let both = Connect {
        module: 7,
        other: Some(9),
        ..Default::default()
    };
    let with_file = ask(
        engine,
        Connect {
            module: 7,
            ..Default::default()
        },
        &vertex,
    )
    .unwrap();
    assert_eq!(with_file.connections.len(), 1);
    assert_eq!(ask(engine, both.clone(), &[]), Ok(with_file));

    let closed = ask(engine, Close { module: 9 }, &[]).unwrap();
    assert_eq!(closed.modules, 1);
    assert_eq!(
        ask(engine, both, &[]).unwrap_err(),
        RefusalCode::ModuleNotOpen.because("module 9 is not open")
    );
    assert!(
        ask(
            engine,
            Rows {
                module: 7,
                ..Default::default()
            },
            &[]
        )
        .is_ok()
    );
}

#[test]
fn a_text_with_errors_is_not_saved_but_its_rows_can_be_copied() {
    let engine = &mut Engine::default();
    let text = b"OpCapability Shader\n%1 = OpTypeFlaot 32";
    ask(engine, Open::default(), text).unwrap();
    for format in [Format::Binary, Format::C, Format::Assembly] {
        let reason = ask(
            engine,
            Save {
                format,
                ..Default::default()
            },
            &[],
        )
        .unwrap_err();
        assert_eq!(reason.code, RefusalCode::IncompleteModule);
        assert!(reason.message.contains("OpTypeFlaot"), "{reason:?}");
    }
    let excerpt = Save {
        format: Format::Assembly,
        end: Some(1),
        ..Default::default()
    };
    let copied = ask(engine, excerpt, &[]).unwrap().bytes;
    assert_eq!(copied.trim_ascii(), b"OpCapability Shader");
}

#[test]
fn an_excluded_file_leaves_the_project() {
    let engine = &mut Engine::default();
    for name in ["gone.spv", "kept.spv"].map(str::to_owned) {
        ask(
            engine,
            Survey {
                name,
                ..Default::default()
            },
            &fixture("reference.spv"),
        )
        .unwrap();
    }
    let names = vec!["gone.spv".to_owned()];
    ask(engine, Exclude { names }, &[]).unwrap();
    let files = ask(engine, Tabulate::default(), &[]).unwrap().files;
    assert_eq!(
        Vec::from_iter(files.iter().map(|it| &it.name)),
        ["kept.spv"]
    );
}

#[test]
fn gzipped_assembly_is_known_as_assembly_and_gives_back_its_text() {
    let (text, engine) = (b"; mine\nOpCapability Int46\n", &mut Engine::default());
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text).unwrap();
    let file = encoder.finish().unwrap();
    let form = ask(engine, Open::default(), &file)
        .unwrap()
        .summary
        .unwrap()
        .form;
    assert_eq!((form.encoding, form.is_gzipped), (Encoding::Assembly, true));
    for file in [&file[..], text] {
        assert_eq!(ask(engine, Decompress {}, file).unwrap().bytes, text);
    }
}
