//! Hands any bytes to each parser, and asks all that can be asked of the result. The seeded tests
//! and the fuzz targets in `tests/fuzz` share this.

mod compare;
mod containers;

use std::io;
use std::sync::LazyLock;

use spvlens_engine::{
    Assembly, Devices, Disassembly, Engine, Interface, TextOptions, Validator, needs_of,
};
use spvlens_protocol::code::{self, Decompile, FindInCode, LocateInCode, Name, ReadCode, Symbol};
use spvlens_protocol::export::{Export, Format};
use spvlens_protocol::fold::Fold;
use spvlens_protocol::inspect::{
    self, CheckText, DrawGraph, DumpWords, Find, GraphKind, Ids, ListSections, Look, MeasureSize,
    Open, ReadCppNames, ReadSource, Rows, Save, Select,
};
use spvlens_protocol::intrinsics::Check;
use spvlens_protocol::mangle::{Direction, Translate};
use spvlens_protocol::needs::{Host, Needs, ProfileFile};
use spvlens_protocol::paste::Recognize;
use spvlens_protocol::pipeline::LayOut;
use spvlens_protocol::reflect::{Connect, MapBlock, Reflect, Specialization};
use spvlens_protocol::share::Unpack;
use spvlens_protocol::validate::{AUTOMATIC, ENVIRONMENTS, Options, Validate, ValidateText};
use spvlens_protocol::{Ask, Severity};

pub(crate) type Exercise = fn(&[u8]);

/// Each target's name, what it does, and the files and folders of the checkout that it starts from.
pub(crate) const TARGETS: [(&str, Exercise, &[&str]); 14] = [
    (
        "binary",
        validation,
        &[
            "tests/fixtures/validation",
            "tests/fixtures/reports",
            "tests/fixtures/needs",
            "web/examples",
        ],
    ),
    (
        "views",
        module,
        &[
            "tests/fixtures/reports",
            "tests/fixtures/needs",
            "tests/fixtures/interface",
            "tests/fixtures/control",
            "tests/fixtures/damaged",
            "web/examples",
        ],
    ),
    (
        "compare",
        compare::with_mutant,
        &[
            "tests/fixtures/reports",
            "tests/fixtures/needs",
            "tests/fixtures/interface",
            "tests/fixtures/control",
            "tests/fixtures/damaged",
            "web/examples",
        ],
    ),
    ("forms", form, &["tests/fixtures/forms"]),
    (
        "containers",
        containers::container,
        &["tests/fixtures/containers"],
    ),
    (
        "copied",
        containers::copied_text,
        &["tests/fixtures/copied"],
    ),
    (
        "assembler",
        assembly,
        &[
            "tests/fixtures/specialization",
            "tests/fixtures/disassembly",
            "tests/fixtures/interface",
            "tests/fixtures/needs",
        ],
    ),
    ("signatures", signature, &["tests/fuzz/seeds/signatures"]),
    ("symbols", symbol, &["tests/fuzz/seeds/symbols"]),
    (
        "glsl",
        glsl,
        &["crates/intrinsics/tests/cases", "tests/fuzz/seeds/glsl"],
    ),
    ("profile", profile, &["tests/fixtures/profiles"]),
    ("grammar", grammar, &["crates/export/tests/grammars"]),
    (
        "paste",
        paste,
        &[
            "tests/fuzz/seeds/paste",
            "tests/fuzz/seeds/symbols",
            "tests/fuzz/seeds/glsl",
        ],
    ),
    ("link", link, &["tests/fuzz/seeds/link"]),
];

/// It reads its catalogue only once.
static MANGLER: LazyLock<Engine> = LazyLock::new(Engine::default);

/// Any reply will do but a refusal, which the page shows as a fault of its own.
fn ask<A: Ask>(engine: &mut Engine, request: A, bytes: &[u8]) -> A::Answer {
    let reply = engine.answer(&request.into(), bytes).expect("refused");
    A::answer(reply).expect("the reply is of another kind")
}

/// The environment and the flags follow from the file's size, so a change to the file tries others.
fn validation(file: &[u8]) {
    let choice = file.len() / 4;
    let is_relaxed = choice.is_multiple_of(7);
    let environment = match choice % 4 {
        0 => ENVIRONMENTS[choice / 4 % ENVIRONMENTS.len()].0,
        1 => "spv1.6",
        _ => "vulkan1.4",
    };
    let options = Options {
        target_env: Some(environment.to_owned()),
        scalar_block_layout: is_relaxed,
        relax_struct_store: is_relaxed,
        before_hlsl_legalization: is_relaxed,
        ..Default::default()
    };
    let (reply, _) = Validator::new(&options)
        .unwrap()
        .file(file, Look::default());
    let has_error = reply
        .diagnostics
        .iter()
        .any(|it| it.severity == Severity::Error);
    assert_eq!(
        reply.valid == Some(false),
        has_error,
        "a refusal must have its reason"
    );
    assert_eq!(reply.valid.is_none(), reply.cannot_tell.is_some());
}

fn automatic() -> Options {
    Options {
        target_env: Some(AUTOMATIC.to_owned()),
        ..Default::default()
    }
}

fn module(file: &[u8]) {
    let engine = &mut Engine::default();
    let Some(summary) = ask(engine, Open::default(), file).summary else {
        return;
    };
    let look = Look {
        ids: Ids::Both,
        inline_constants: true,
        access_paths: true,
    };
    let listed = ask(
        engine,
        Rows {
            count: 400,
            with_source: true,
            look,
            ..Default::default()
        },
        &[],
    );
    assert_eq!(listed.rows.len() as u32, summary.rows.min(400));
    for row in (0..summary.rows)
        .step_by(summary.rows as usize / 4 + 1)
        .map(|row| (row + file.len() as u32) % summary.rows)
    {
        ask(
            engine,
            Select {
                row,
                ..Default::default()
            },
            &[],
        );
        for kind in [
            GraphKind::ControlFlow,
            GraphKind::Inputs,
            GraphKind::Users,
            GraphKind::Calls,
        ] {
            ask(
                engine,
                DrawGraph {
                    kind,
                    row: Some(row),
                    depth: 3,
                    ..Default::default()
                },
                &[],
            );
        }
    }
    ask(
        engine,
        Find {
            term: "%5 0x40".to_owned(),
            ..Default::default()
        },
        &[],
    );
    code(engine, summary.rows, file.len() as u32);
    ask(engine, ListSections::default(), &[]);
    ask(engine, ReadCppNames::default(), &[]);
    ask(
        engine,
        ReadSource {
            count: 50,
            ..Default::default()
        },
        &[],
    );
    ask(
        engine,
        DumpWords {
            count: 16,
            ..Default::default()
        },
        &[],
    );
    ask(engine, MeasureSize::default(), &[]);
    ask(
        engine,
        Save {
            format: inspect::Format::Assembly,
            end: Some(u32::MAX),
            ..Default::default()
        },
        &[],
    );
    ask(engine, Needs::default(), &[]);
    let validate = Validate {
        module: Some(0),
        options: automatic(),
        look,
    };
    ask(engine, validate, &[]);
    let spec = vec![Specialization {
        id: "0".to_owned(),
        value: "0".to_owned(),
    }];
    let all = ask(
        engine,
        Reflect {
            spec: spec.clone(),
            ..Default::default()
        },
        &[],
    );
    let bound = all
        .bindings
        .iter()
        .filter(|it| it.is_block)
        .map(|it| it.row);
    for row in bound
        .chain(
            all.push_constants
                .iter()
                .chain(&all.structs)
                .map(|it| it.row),
        )
        .take(4)
    {
        ask(
            engine,
            MapBlock {
                row,
                spec: spec.clone(),
                ..Default::default()
            },
            &[],
        );
    }
    ask(
        engine,
        Connect::default(),
        include_bytes!("../../../../tests/fixtures/interface/scene.vert.spv"),
    );
    ask(engine, Connect::default(), &[]);
    ask(
        engine,
        LayOut {
            modules: vec![0, 0],
            spec,
            ..Default::default()
        },
        &[],
    );
    let text = "VUID 06432: (Vertex stage) (Fragment stage) Set 0, Binding 0, Location 0, variable \"color\", push constants, SPIR-V version 1.0";
    ask(
        engine,
        Recognize {
            text: text.to_owned(),
            module: Some(0),
            others: Vec::new(),
        },
        &[],
    );
}

/// Decompiles the open module of so many rows, whole and by page. `seed` chooses among its rows and ids.
fn code(engine: &mut Engine, rows: u32, seed: u32) {
    let name = |id| Name {
        id,
        name: "main".to_owned(),
    };
    let options = code::Options {
        entry: None,
        names: (0..seed / 4 % 3)
            .map(|it| name(seed / 16 % 32 + it))
            .collect(),
    };
    let whole = Decompile {
        module: Some(0),
        options: options.clone(),
    };
    let text = ask(engine, whole, &[]).text;
    assert!(!text.is_empty(), "every module has a text");
    let some_rows = (0..rows).step_by(rows as usize / 8 + 1);
    let some_rows = Vec::from_iter(some_rows.map(|row| (row + seed) % rows));
    let mut read = ReadCode {
        options: options.clone(),
        count: 400,
        selected: some_rows.first().copied(),
        marked: some_rows.clone(),
        ..Default::default()
    };
    let first = ask(engine, read.clone(), &[]);
    if first.page_count == 1 {
        assert_eq!(first.line_count as usize, text.lines().count());
    } else {
        read.page = first.page_count - 1;
        ask(engine, read, &[]);
    }
    let symbols = first.lines.iter().flatten().filter_map(|it| it.symbol);
    let definitions = symbols.step_by(7).take(8).map(|it| (it, true));
    let instructions = (some_rows.iter()).map(|&row| (Symbol { row, member: None }, false));
    for (symbol, is_definition) in definitions.chain(instructions) {
        let request = LocateInCode {
            module: 0,
            options: options.clone(),
            symbol,
            is_definition,
        };
        ask(engine, request, &[]);
    }
    let search = FindInCode {
        options,
        term: "n".to_owned(),
        ..Default::default()
    };
    ask(engine, search, &[]);
}

fn form(file: &[u8]) {
    let read = Disassembly::read(file);
    assert!(
        read.has_module() || !read.diagnostics().is_empty(),
        "a refusal must have its reason"
    );
    read.write(
        TextOptions {
            offsets: true,
            ..Default::default()
        },
        &mut io::sink(),
    )
    .unwrap();
}

fn assembly(text: &[u8]) {
    let assembled = Assembly::of(text, false, None);
    assert!(
        assembled.bytes.is_some() || !assembled.diagnostics.is_empty(),
        "a refusal must have its reason"
    );
    ask(
        &mut Engine::default(),
        CheckText {
            text: String::from_utf8_lossy(text).into_owned(),
            explain: true,
        },
        &[],
    );
    let validate = ValidateText {
        text: String::from_utf8_lossy(text).into_owned(),
        explain: false,
        options: automatic(),
    };
    ask(&mut Engine::default(), validate, &[]);
    Interface::read(text).host_structs(&[], spvlens_engine::Language::C);
    module(text);
}

fn translate(text: &[u8], direction: Direction) {
    let dialect = ["clang", "spir-1.2", "spir-2.0", "friendly", "sycl"]
        .get(text.len() % 7)
        .map(|&it| it.to_owned());
    let request = Translate {
        text: String::from_utf8_lossy(text).into_owned(),
        direction: Some(direction),
        dialect,
        explain: true,
        ..Default::default()
    };
    MANGLER.translate(&request).unwrap();
}

fn signature(text: &[u8]) {
    translate(text, Direction::Mangle);
}

fn symbol(text: &[u8]) {
    translate(text, Direction::Demangle);
    translate(text, Direction::Filter);
}

fn glsl(text: &[u8]) {
    let text = String::from_utf8_lossy(text).into_owned();
    spvlens_engine::fold(&Fold {
        text: text.clone(),
        explain: true,
        ..Default::default()
    });
    spvlens_engine::check(&Check {
        text,
        explain: true,
        ..Default::default()
    });
}

fn profile(text: &[u8]) {
    let file = ProfileFile {
        name: "a.json".to_owned(),
        text: String::from_utf8_lossy(text).into_owned(),
    };
    let devices = Devices::of(&Host {
        files: vec![file],
        ..Default::default()
    })
    .unwrap();
    needs_of(
        b"OpCapability Int8 OpCapability GroupNonUniformQuad OpCapability RayQueryKHR",
        &devices,
        &[],
    );
}

fn grammar(text: &[u8]) {
    for format in [Format::C, Format::Header, Format::Rust, Format::Json] {
        ask(
            &mut Engine::default(),
            Export {
                format,
                grammar: Some("a.json".to_owned()),
                ..Default::default()
            },
            text,
        );
    }
}

fn paste(text: &[u8]) {
    let engine = &mut Engine::default();
    ask(
        engine,
        Open::default(),
        b"OpCapability Int64  %1 = OpTypeInt 64 0",
    );
    ask(
        engine,
        Recognize {
            text: String::from_utf8_lossy(text).into_owned(),
            module: text.len().is_multiple_of(2).then_some(0),
            others: Vec::new(),
        },
        &[],
    );
}

/// Here a refusal is the proper answer to damage.
fn link(text: &[u8]) {
    _ = Engine::default().answer(
        &Unpack {
            text: String::from_utf8_lossy(text).into_owned(),
        }
        .into(),
        &[],
    );
}
