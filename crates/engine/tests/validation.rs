//! Validation as a reply, and as a part of requirements. `crates/validate` tests each rule, and
//! `cargo xtask conformance` holds these fixtures against spirv-val.

mod open;

use open::{Module, fixture, joined, text};
use spvlens_engine::Engine;
use spvlens_protocol::inspect::Look;
use spvlens_protocol::needs::{Host, Needed, Needs, Survey, Tabulate};
use spvlens_protocol::validate::{
    ENVIRONMENTS, Options, Problem, Validate, ValidateText, Validated,
};
use spvlens_protocol::{Ask, RefusalCode, Severity};

const BROKEN: &[u8] = include_bytes!("../../../web/examples/broken.frag.spv");
const BROKEN_TEXT: &str = include_str!("../../../web/examples/broken.frag.spvasm");
const SCALAR_LAYOUT: &str = "validation/scalar-layout.spvasm";

fn options(environment: &str) -> Options {
    Options {
        target_env: Some(environment.to_owned()),
        ..Default::default()
    }
}

fn ask<A: Ask>(engine: &mut Engine, request: A, file: &[u8]) -> A::Answer {
    A::answer(engine.answer(&request.into(), file).unwrap()).unwrap()
}

fn validated(file: impl AsRef<[u8]>, environment: &str) -> Validated {
    let request = Validate {
        options: options(environment),
        ..Default::default()
    };
    ask(&mut Engine::default(), request, file.as_ref())
}

fn errors(validated: &Validated) -> Vec<&Problem> {
    let all = validated.diagnostics.iter();
    all.filter(|it| it.severity == Severity::Error).collect()
}

fn instruction(problem: &Problem) -> String {
    text(&problem.site.as_ref().unwrap().row)
}

fn operand(problem: &Problem) -> String {
    let (tokens, range) = (
        &problem.site.as_ref().unwrap().row.tokens,
        problem.operand.unwrap(),
    );
    joined(&tokens[range.start as usize..range.end as usize])
}

#[track_caller]
fn error_at<'v>(validated: &'v Validated, words: &str) -> &'v Problem {
    let found = errors(validated)
        .into_iter()
        .find(|it| instruction(it).contains(words));
    found.unwrap_or_else(|| {
        panic!(
            "no error at {words}: {:#?}",
            Vec::from_iter(errors(validated).into_iter().map(instruction))
        )
    })
}

fn on_roadmap(file: impl AsRef<[u8]>, vulkan: Option<&str>) -> Needed {
    let host = Host {
        vulkan: vulkan.map(str::to_owned),
        with_roadmap: true,
        ..Default::default()
    };
    Module::open(file).ask(Needs {
        host,
        ..Default::default()
    })
}

fn verdicts(needed: &Needed) -> Vec<&str> {
    needed.profiles.iter().map(|it| it.verdict()).collect()
}

#[test]
fn a_store_through_a_pointer_to_another_type_is_reported() {
    let reply = validated(fixture("validation/store-type.spv"), "vulkan1.3");
    assert_eq!((reply.valid, reply.error_count), (Some(false), 1));
    assert_eq!(error_at(&reply, "OpStore %cursor").instruction, Some(22));
}

#[test]
fn each_integer_input_without_flat_is_reported() {
    let reply = validated(fixture("validation/flat.spv"), "vulkan1.3");
    assert_eq!(reply.error_count, 2);
    for name in ["%which =", "%material ="] {
        let error = error_at(&reply, name);
        assert_eq!(
            error.vuid.as_deref(),
            Some("VUID-StandaloneSpirv-Flat-04744")
        );
        assert!(
            error
                .rule
                .as_ref()
                .unwrap()
                .url
                .ends_with("#VUID-StandaloneSpirv-Flat-04744")
        );
    }
    assert_eq!(
        validated(fixture("validation/flat.spv"), "spv1.6").valid,
        Some(true)
    );
}

#[test]
fn a_use_after_the_join_leads_to_the_definition_in_one_arm() {
    let reply = validated(fixture("validation/dominance.spv"), "vulkan1.3");
    let [error] = errors(&reply)[..] else {
        panic!("{reply:#?}")
    };
    assert!(
        error.message.contains("%doubled") && error.is_about_control_flow,
        "{error:#?}"
    );
    assert!(
        error
            .related
            .iter()
            .any(|it| text(&it.row).starts_with("%doubled = OpFAdd"))
    );
}

#[test]
fn the_invalid_example_has_one_error_for_each_mistake() {
    let reply = validated(BROKEN, "auto");
    assert_eq!(
        (&*reply.environment.name, reply.error_count),
        ("vulkan1.2", 4)
    );
    let product = error_at(&reply, "OpFMul %v3float");
    assert_eq!(
        (&*operand(product), product.is_about_control_flow),
        ("%int_1", false)
    );
    assert_eq!(
        product
            .site
            .as_ref()
            .unwrap()
            .source
            .as_ref()
            .unwrap()
            .label,
        "broken.frag:14"
    );
    assert_eq!(
        errors(&reply)
            .iter()
            .filter(|it| it.is_about_control_flow)
            .count(),
        2
    );
}

#[test]
fn the_marked_operand_follows_the_look() {
    let look = Look {
        inline_constants: true,
        ..open::numbers()
    };
    let reply = Module::open(BROKEN).ask(Validate {
        module: Some(0),
        options: options("auto"),
        look,
    });
    assert_eq!(operand(error_at(&reply, "%28 = OpFMul")), "1");
}

#[test]
fn a_finding_in_assembly_is_at_its_operand() {
    let typed = format!("; é😀\n{BROKEN_TEXT}");
    let request = ValidateText {
        text: typed.clone(),
        explain: false,
        options: options("auto"),
    };
    let reply = ask(&mut Engine::default(), request, &[])
        .validation
        .unwrap();
    let error = error_at(&reply, "OpFMul %v3float");
    let (units, span) = (Vec::from_iter(typed.encode_utf16()), error.span.unwrap());
    assert_eq!(
        String::from_utf16_lossy(&units[span.start as usize..span.end as usize]),
        "%int_1"
    );
    assert!(
        typed
            .lines()
            .nth(error.line.unwrap() as usize - 1)
            .unwrap()
            .contains("%28 = OpFMul")
    );
    assert_eq!(validated(&typed, "auto"), reply);
}

#[test]
fn a_text_with_errors_gets_no_findings_about_what_is_left_of_it() {
    let text = BROKEN_TEXT.replace("OpTypeFloat", "OpTypeFlaot");
    let request = ValidateText {
        text: text.clone(),
        ..Default::default()
    };
    let typed = ask(&mut Engine::default(), request, &[]);
    assert_eq!((typed.diagnostics.len(), typed.validation), (1, None));
    let open = Module::open(&text).ask(Validate {
        module: Some(0),
        ..Default::default()
    });
    for reply in [validated(&text, "auto"), open] {
        assert_eq!((reply.valid, reply.diagnostics.len()), (Some(false), 1));
    }
}

#[test]
fn what_is_no_module_is_invalid_and_what_is_too_new_cannot_be_told() {
    for name in ["bin-not-spirv", "bin-truncated"] {
        assert_eq!(
            validated(fixture(&format!("reports/{name}.spv")), "auto").valid,
            Some(false),
            "{name}"
        );
    }
    let reply = validated(fixture("reports/bin-unknown-capability.spv"), "spv1.6");
    assert_eq!(reply.valid, None);
    assert!(reply.cannot_tell.unwrap().contains("64999"));
}

#[test]
fn the_evident_environment_follows_the_module() {
    let library =
        "; Version: 1.3\nOpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450";
    let kernel = "OpCapability Kernel OpCapability Addresses OpCapability Linkage OpMemoryModel Physical64 OpenCL";
    let opengl = "; Version: 1.0\nOpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main \"main\" OpExecutionMode %main OriginLowerLeft
        %void = OpTypeVoid %action = OpTypeFunction %void
        %main = OpFunction %void None %action %entry = OpLabel OpReturn OpFunctionEnd";
    for (text, expected) in [
        (library.to_owned(), "spv1.3"),
        (format!("; Version: 1.0\n{kernel}"), "opencl2.1"),
        (
            format!("; Version: 1.2\nOpCapability Int64Atomics {kernel}"),
            "opencl2.2",
        ),
        (format!("; Version: 1.4\n{kernel}"), "opencl2.2"),
        (opengl.to_owned(), "opengl4.5"),
        (opengl.replace("LowerLeft", "UpperLeft"), "vulkan1.0"),
    ] {
        let reply = validated(&text, "auto");
        assert_eq!(
            (&*reply.environment.name, reply.valid),
            (expected, Some(true)),
            "{text}: {reply:#?}"
        );
    }
}

#[test]
fn a_feature_is_named_where_it_would_help_and_is_on_where_it_is_planned() {
    let plain = validated(fixture(SCALAR_LAYOUT), "vulkan1.2");
    assert_eq!(
        errors(&plain)[0].feature.as_deref(),
        Some("scalarBlockLayout")
    );
    let evident = validated(fixture(SCALAR_LAYOUT), "auto");
    assert_eq!(
        (evident.valid, &*evident.environment.describe()),
        (Some(true), "Vulkan 1.2 with scalarBlockLayout")
    );
    assert_eq!(
        verdicts(&on_roadmap(fixture(SCALAR_LAYOUT), None)),
        ["yes"; 3]
    );
}

#[test]
fn the_menu_has_the_environments_of_the_validator() {
    let mut listed = Vec::from_iter(ENVIRONMENTS.map(|(name, title)| (name, title.to_owned())));
    let mut known =
        Vec::from_iter(spvlens_validate::Environment::all().map(|it| (it.name(), it.to_string())));
    listed.sort();
    known.sort();
    assert_eq!(listed, known);
    let request = Validate {
        options: options("vulkan9"),
        ..Default::default()
    };
    let refusal = Engine::default()
        .answer(&request.into(), BROKEN)
        .unwrap_err();
    assert_eq!(refusal.code, RefusalCode::UnknownName);
}

#[test]
fn an_invalid_module_runs_nowhere() {
    let needed = on_roadmap(BROKEN, None);
    assert_eq!(
        (needed.valid, needed.error_count, needed.diagnostics.len()),
        (Some(false), 4, 4)
    );
    assert_eq!(verdicts(&needed), ["no"; 3]);
    assert!(
        needed.profiles[0]
            .invalid
            .as_ref()
            .unwrap()
            .starts_with("invalid for Vulkan 1.2: ")
    );
}

#[test]
fn requirements_are_validated_for_the_planned_version() {
    let environment =
        |file: &str, vulkan| on_roadmap(fixture(file), vulkan).environment.unwrap().name;
    assert_eq!(environment("reference.spv", None), "vulkan1.0");
    assert_eq!(environment("reference.spv", Some("1.3")), "vulkan1.3");
    let newer = String::from_utf8(fixture(SCALAR_LAYOUT))
        .unwrap()
        .replace("1.5", "1.4");
    assert_eq!(
        on_roadmap(newer, Some("1.1")).environment.unwrap().name,
        "vulkan1.1spv1.4"
    );
    // The plan says that this version is too old, which makes the module no worse on a later one.
    assert_eq!(
        verdicts(&on_roadmap(fixture(SCALAR_LAYOUT), Some("1.0"))),
        ["yes"; 3]
    );
}

#[test]
fn a_plan_alone_gives_no_verdict() {
    let host = Host {
        with_roadmap: true,
        ..Default::default()
    };
    let needed = Module::open(BROKEN).ask(Needs {
        host,
        plan_only: true,
        ..Default::default()
    });
    assert_eq!(
        (
            needed.valid,
            needed.profiles.len(),
            &*needed.enable.api.to_string()
        ),
        (None, 0, "Vulkan 1.2")
    );
}

#[test]
fn one_invalid_file_turns_a_project_down() {
    let engine = &mut Engine::default();
    for (name, file) in [("a.spv", &*fixture("reference.spv")), ("b.spv", BROKEN)] {
        ask(
            engine,
            Survey {
                name: name.to_owned(),
                failure: None,
            },
            file,
        );
    }
    let host = Host {
        vulkan: Some("1.3".to_owned()),
        with_roadmap: true,
        ..Default::default()
    };
    let table = ask(
        engine,
        Tabulate {
            host,
            with_csv: true,
            ..Default::default()
        },
        &[],
    );
    let rows = table.files.iter().map(|it| {
        (
            it.valid,
            it.verdict(0),
            &*it.environment.as_ref().unwrap().name,
        )
    });
    assert_eq!(
        Vec::from_iter(rows),
        [
            (Some(true), Some("yes"), "vulkan1.3"),
            (Some(false), Some("no"), "vulkan1.3")
        ]
    );
    assert!(
        table
            .profiles
            .iter()
            .all(|it| !it.runs && it.invalid.as_ref().unwrap().starts_with("b.spv: invalid"))
    );
    let csv = table.csv.unwrap();
    assert_eq!(
        Vec::from_iter(csv.lines().filter_map(|it| it.rsplit(',').next())),
        ["validation", "valid", "invalid"]
    );
}

#[test]
fn the_selection_has_the_type_of_each_operand() {
    let operands = Module::open(BROKEN).select("%28").operands;
    let types = Vec::from_iter(operands.iter().map(|it| it.type_text.as_deref()));
    assert_eq!(
        types,
        [
            Some("vec3<float32>"),
            None,
            Some("vec3<float32>"),
            Some("int32")
        ]
    );
}
