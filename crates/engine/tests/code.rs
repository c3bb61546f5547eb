//! A module as GLSL: its lines, their ties to instructions, names, pages and the search.

mod open;

use std::fmt::Write;

use open::{Module, fixture, joined};
use spvlens_engine::decompile_file;
use spvlens_protocol::Severity;
use spvlens_protocol::code::{
    Decompile, FindInCode, Lines, LocateInCode, Match, Name, Options, Piece, Place, ReadCode,
    Symbol,
};
use spvlens_protocol::inspect::{Find, Look, Row, Select};

const SHADOW: &[u8] = include_bytes!("../../../web/examples/shadow.frag.spv");

const START: &str = r#"OpCapability Shader  OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"  OpExecutionMode %main LocalSize 1 1 1"#;
const TYPES: &str = "%void = OpTypeVoid  %signature = OpTypeFunction %void  %int = OpTypeInt 32 1
    %pointer = OpTypePointer Private %int  %one = OpConstant %int 1  %total = OpVariable %pointer Private";

fn read(module: &mut Module, request: ReadCode) -> Lines {
    module.ask(ReadCode {
        count: u32::MAX,
        ..request
    })
}

fn text<'a>(pieces: impl IntoIterator<Item = &'a Piece>) -> String {
    pieces.into_iter().map(|it| &*it.text).collect()
}

fn whole(module: &mut Module, options: &Options) -> String {
    let request = Decompile {
        module: Some(0),
        options: options.clone(),
    };
    module.ask(request).text
}

fn locate(module: &mut Module, symbol: Symbol, is_definition: bool) -> Option<Place> {
    let request = LocateInCode {
        symbol,
        is_definition,
        ..Default::default()
    };
    module.ask(request).place
}

fn line_with<'a>(lines: &'a Lines, wanted: &str) -> &'a [Piece] {
    let mut all = lines.lines.iter();
    all.find(|it| text(*it).contains(wanted)).expect(wanted)
}

fn piece<'a>(line: &'a [Piece], wanted: &str) -> &'a Piece {
    line.iter().find(|it| it.text == wanted).expect(wanted)
}

fn row_with(module: &mut Module, wanted: &str) -> Row {
    let mut rows = module.rows(Look::default()).into_iter();
    rows.find(|it| open::text(it).contains(wanted))
        .expect(wanted)
}

fn matches(module: &mut Module, term: &str) -> Vec<Match> {
    let (mut all, mut next) = (Vec::new(), Some(Place::default()));
    while let Some(start) = next {
        let found = module.ask(FindInCode {
            term: term.to_owned(),
            start,
            ..Default::default()
        });
        next = found.next;
        all.extend(found.matches);
    }
    all
}

#[test]
fn the_lines_are_those_of_the_whole_text_however_they_are_marked() {
    let mut module = Module::open(SHADOW);
    let expected = whole(&mut module, &Options::default());
    assert_eq!(decompile_file(SHADOW, &Options::default()).0.text, expected);
    let rows = module.opened.summary.as_ref().unwrap().rows;
    let request = ReadCode {
        selected: Some(rows - 9),
        marked: (0..rows + 5).step_by(3).collect(),
        ..Default::default()
    };
    let lines = read(&mut module, request);
    assert_eq!(
        (lines.page_count, &*lines.entry_points),
        (1, &["main".to_owned()][..])
    );
    assert_eq!(
        Vec::from_iter(lines.lines.iter().map(text)),
        Vec::from_iter(expected.lines())
    );
    for line in &lines.lines {
        for (index, piece) in line.iter().enumerate() {
            assert_eq!(piece.column as usize, text(&line[..index]).len());
        }
    }
}

#[test]
fn a_row_marks_its_expression_and_a_token_leads_back_to_it() {
    let mut module = Module::open(SHADOW);
    let row = row_with(&mut module, " Distance ").index;
    let request = ReadCode {
        selected: Some(row),
        marked: vec![row],
        ..Default::default()
    };
    let lines = read(&mut module, request);
    let pieces = || lines.lines.iter().flatten();
    let call = "distance(light.position, position)";
    assert!(text(pieces().filter(|it| it.is_selected)).ends_with(call));
    assert!(pieces().all(|it| it.is_selected == (it.mark == Some(row))));
    assert_eq!(piece(line_with(&lines, call), "distance").row, Some(row));
    let place = locate(&mut module, Symbol { row, member: None }, false).unwrap();
    assert_eq!(lines.lines[place.line as usize], line_with(&lines, call));
}

#[test]
fn every_name_leads_to_a_definition_of_that_name() {
    let mut module = Module::open(SHADOW);
    let lines = read(&mut module, ReadCode::default());
    let mut defined = Vec::new();
    for used in lines.lines.iter().flatten() {
        let Some(place) = used.symbol.and_then(|it| locate(&mut module, it, true)) else {
            continue;
        };
        let line = &lines.lines[place.line as usize];
        let definition = line.iter().find(|it| it.column == place.column).unwrap();
        assert_eq!(
            (&definition.text, definition.symbol),
            (&used.text, used.symbol)
        );
        defined.push(&*used.text);
    }
    for name in ["isBlocked", "lights", "items", "Light", "received"] {
        assert!(
            defined.iter().filter(|it| **it == name).count() > 1,
            "{name}"
        );
    }
}

#[test]
fn a_variable_or_a_function_is_renamed_everywhere_and_a_member_is_not() {
    let mut module = Module::open(SHADOW);
    let (before, lines) = (
        whole(&mut module, &Options::default()),
        read(&mut module, ReadCode::default()),
    );
    let name = |old, new: &str| Name {
        id: piece(line_with(&lines, old), old).id.unwrap(),
        name: new.to_owned(),
    };
    assert_eq!(piece(line_with(&lines, "items"), "items").id, None);
    let options = Options {
        entry: None,
        names: vec![name("received", "sum"), name("isBlocked", "hits")],
    };
    let expected = before
        .replace("received", "sum")
        .replace("isBlocked", "hits");
    assert_eq!(whole(&mut module, &options), expected);
    let request = ReadCode {
        options,
        ..Default::default()
    };
    let renamed = read(&mut module, request).lines;
    assert_eq!(
        Vec::from_iter(renamed.iter().map(text)),
        Vec::from_iter(expected.lines())
    );
    assert_eq!(read(&mut module, ReadCode::default()), lines);
}

#[test]
fn main_and_the_built_ins_are_not_offered_for_renaming() {
    let mut module = Module::open(include_bytes!("../../../web/examples/particles.comp.spv"));
    let lines = read(&mut module, ReadCode::default());
    for name in ["main", "gl_GlobalInvocationID"] {
        let piece = piece(line_with(&lines, name), name);
        assert_eq!((piece.symbol.is_some(), piece.id), (true, None), "{name}");
    }
}

#[test]
fn the_selected_row_has_its_source_line() {
    let mut module = Module::fixture("control/lines.spv");
    let request = ReadCode {
        selected: Some(row_with(&mut module, "OpKill").index),
        ..Default::default()
    };
    let source = read(&mut module, request).source.unwrap();
    assert_eq!(
        (&*source.label, &*joined(&source.tokens)),
        ("control.frag:17", "discard;")
    );
}

#[test]
fn an_entry_point_that_is_not_there_is_an_error_for_a_file_and_none_for_the_page() {
    let mut module = Module::fixture("device/together/two.spvasm");
    let first = read(&mut module, ReadCode::default());
    let options = |entry: &str| Options {
        entry: Some(entry.to_owned()),
        names: Vec::new(),
    };
    let mut lines_of = |entry| {
        let request = ReadCode {
            options: options(entry),
            ..Default::default()
        };
        read(&mut module, request)
    };
    let second = lines_of(&first.entry_points[1]);
    assert_eq!(second.entry.as_ref(), first.entry_points.get(1));
    assert_ne!(second.lines, first.lines);
    assert_eq!(lines_of("absent"), first);
    let (refused, _) = decompile_file(SHADOW, &options("absent"));
    assert_eq!(
        (&*refused.text, &*refused.diagnostics[0].code),
        ("", "unknown-entry-point")
    );
}

#[test]
fn only_what_no_device_takes_is_invalid() {
    let outcome = |name| {
        let (decompiled, _) = decompile_file(&fixture(name)[..], &Options::default());
        let mut module = Module::fixture(name);
        let first_line = text(&read(&mut module, ReadCode::default()).lines[0]);
        assert_eq!(decompiled.text.lines().next(), Some(&*first_line), "{name}");
        let gravest = decompiled.diagnostics.iter().map(|it| it.severity).max();
        (decompiled.reading_only.is_some(), gravest)
    };
    assert_eq!(outcome("validation/scalar-layout.spvasm"), (false, None));
    assert_eq!(
        outcome("validation/flat.spv"),
        (true, Some(Severity::Warning))
    );
    assert_eq!(
        outcome("damaged/truncated-instruction.spv"),
        (true, Some(Severity::Error))
    );
}

#[test]
fn the_search_ignores_case_and_marks_the_term() {
    let mut module = Module::open(SHADOW);
    let found = matches(&mut module, " LIGHTS.items[ ");
    let [found] = &found[..] else {
        panic!("{found:?}");
    };
    assert_eq!(
        text(found.pieces.iter().filter(|it| it.is_selected)),
        "lights.items["
    );
    let lines = read(&mut module, ReadCode::default());
    let line = text(&lines.lines[found.place.line as usize]);
    assert!(line[found.place.column as usize..].starts_with("lights.items[index]"));
    assert!(found.row.is_some());
    assert_eq!(matches(&mut module, " "), []);
}

#[test]
fn a_long_line_is_cut_but_searched_whole() {
    let parameters = String::from_iter(
        (0..250).map(|it| format!(" %parameter_{it} = OpFunctionParameter %int")),
    );
    let names =
        String::from_iter((0..250).map(|it| format!(" OpName %parameter_{it} \"parameter_{it}\"")));
    let mut module = Module::open(format!(
        "{START} {names} {TYPES} %long = OpTypeFunction %void {}
        %many = OpFunction %void None %long {parameters} %1 = OpLabel  OpReturn  OpFunctionEnd
        %main = OpFunction %void None %signature  %2 = OpLabel  %3 = OpFunctionCall %void %many {}  OpReturn  OpFunctionEnd",
        " %int".repeat(250),
        " %one".repeat(250),
    ));
    let lines = read(&mut module, ReadCode::default());
    let line = text(line_with(&lines, "parameter_0"));
    assert_eq!(
        (line.len(), line.chars().last()),
        (2000 + "…".len(), Some('…'))
    );
    let excerpt = text(&matches(&mut module, "parameter_200")[0].pieces);
    assert!(
        excerpt.contains("parameter_200") && excerpt.len() < 120,
        "{excerpt}"
    );
    assert!(
        excerpt.starts_with('…') && excerpt.ends_with('…'),
        "{excerpt}"
    );
}

#[test]
fn a_large_module_has_pages_that_places_and_searches_cross() {
    let (mut functions, mut calls) = (String::new(), String::new());
    for function in 0..60 {
        _ = write!(
            calls,
            " %call{function} = OpFunctionCall %void %f{function}"
        );
        _ = write!(
            functions,
            " %f{function} = OpFunction %void None %signature  %l{function} = OpLabel"
        );
        functions += &" OpStore %total %one".repeat(2500);
        functions += " OpReturn OpFunctionEnd";
    }
    let mut module = Module::open(format!(
        "{START} OpName %total \"total\" {TYPES} {functions}
        %main = OpFunction %void None %signature  %1 = OpLabel {calls} OpReturn OpFunctionEnd"
    ));
    let row = module.opened.summary.as_ref().unwrap().rows - 70;
    let place = locate(&mut module, Symbol { row, member: None }, false).unwrap();
    let request = ReadCode {
        page: place.page,
        start: place.line,
        selected: Some(row),
        ..Default::default()
    };
    let lines = read(&mut module, request);
    assert!(place.page > 0 && lines.page_count > place.page);
    let total = piece(&lines.lines[0], "total");
    assert!(total.is_selected);
    assert_eq!(
        locate(&mut module, total.symbol.unwrap(), true)
            .unwrap()
            .page,
        0
    );

    let found = matches(&mut module, "void ");
    assert!(found.len() >= 61 && found.is_sorted_by_key(|it| (it.place.page, it.place.line)));
    assert_eq!(found.last().unwrap().place.page + 1, lines.page_count);
    let beyond = ReadCode {
        page: u32::MAX,
        ..Default::default()
    };
    assert_eq!(read(&mut module, beyond).page + 1, lines.page_count);
}

#[test]
fn an_access_chain_has_its_path_in_the_selection_and_by_a_switch_on_its_row() {
    let mut module = Module::open(SHADOW);
    let plain = row_with(&mut module, "%lights %int_1");
    let look = Look {
        access_paths: true,
        ..Default::default()
    };
    let path = "lights.items[index]";
    assert_eq!(plain.note, []);
    assert_eq!(joined(&module.rows(look)[plain.index as usize].note), path);
    let select = Select {
        row: plain.index,
        ..Default::default()
    };
    assert_eq!(module.ask(select).path.as_deref(), Some(path));
    let mut count = |look| {
        let request = Find {
            term: path.to_owned(),
            look,
            ..Default::default()
        };
        module.ask(request).matches.len()
    };
    assert_eq!([count(Look::default()), count(look)], [0, 1]);
}

#[test]
fn a_cpp_name_gives_an_identifier_of_its_last_two_names() {
    let text = whole(
        &mut Module::fixture("mangle/sycl-kernel.spvasm"),
        &Options::default(),
    );
    assert!(
        text.contains("// sycl::_V1::id<1>::operator[](int) const\nuint64_t id_index(")
            && text.contains("id_index(0u)")
            && text.contains("void main_lambda"),
        "{text}"
    );
}
