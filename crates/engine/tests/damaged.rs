//! A damaged module never gets a yes from a profile, and neither does a project that holds one.

mod open;

use open::{Module, fixture};
use spvlens_engine::Engine;
use spvlens_protocol::Ask;
use spvlens_protocol::needs::{Host, Needs, Survey, Tabulate};

const SHADER: &str = r#"OpCapability Shader  OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"  OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid  %type = OpTypeFunction %void
    %main = OpFunction %void None %type  %1 = OpLabel  %2 = OpFunctionCall %void %callee  OpReturn  OpFunctionEnd
    %callee = OpFunction %void None %type  %3 = OpLabel  OpReturn  OpFunctionEnd"#;

fn host() -> Host {
    Host {
        with_roadmap: true,
        ..Default::default()
    }
}

/// The verdict of each built-in profile.
fn verdicts(file: impl AsRef<[u8]>) -> Vec<&'static str> {
    let needed = Module::open(file).ask(Needs {
        host: host(),
        ..Default::default()
    });
    needed.profiles.iter().map(|it| it.verdict()).collect()
}

#[test]
fn a_module_that_is_cut_anywhere_gets_no_yes() {
    let whole = spvlens_engine::Assembly::of(SHADER.as_bytes(), false, None)
        .bytes
        .unwrap();
    assert_eq!(verdicts(&whole), ["yes"; 3]);
    for length in 20..whole.len() {
        // Cut just after its memory model, it also lacks `Linkage`.
        let expected = if length == 40 { "no" } else { "cannot tell" };
        assert_eq!(verdicts(&whole[..length]), [expected; 3], "{length}");
    }
    assert_eq!(verdicts([&whole[..], &[0; 8]].concat()), ["yes"; 3]);
}

#[test]
fn nor_does_text_with_an_error_or_a_module_with_a_part_missing_or_unknown() {
    for (old, new) in [
        ("%void = ", "%long = OpTypeInnt 64 0  %void = "),
        ("OpMemoryModel Logical GLSL450", ""),
        ("%3 = OpLabel", "%3 = OpLabel  !0x0001ea60"),
    ] {
        assert_eq!(
            verdicts(SHADER.replace(old, new)),
            ["cannot tell"; 3],
            "{new}"
        );
    }
}

#[test]
fn what_a_damaged_module_is_seen_to_lack_is_still_named() {
    let file = fixture("reports/cap-int64-blame.spv");
    let needed = Module::open(&file[..600]).ask(Needs {
        host: host(),
        ..Default::default()
    });
    let fit = &needed.profiles[0];
    assert_eq!((fit.verdict(), &*fit.lacking[0].wanted_by), ("no", "Int64"));
    assert!(fit.cannot_tell.as_ref().unwrap().contains("cut short"));
}

#[test]
fn one_such_file_denies_its_project_a_yes() {
    let reference = fixture("reference.spv");
    let kernel = [&fixture("needs/kernel.spvasm")[..], b"\nOpTypo"].concat();
    for (damaged, has_company) in [
        (&reference[..20], true),
        (&reference[..20], false),
        (b"text", true),
        (b"", false),
        (&kernel, true),
    ] {
        let mut engine = Engine::default();
        let files = [("a", damaged), ("b", &reference)];
        for (name, file) in &files[..1 + usize::from(has_company)] {
            engine
                .answer(
                    &Survey {
                        name: name.to_string(),
                        ..Default::default()
                    }
                    .into(),
                    file,
                )
                .unwrap();
        }
        let request = Tabulate {
            host: host(),
            problems_only: true,
            ..Default::default()
        };
        let table = Tabulate::answer(engine.answer(&request.into(), &[]).unwrap()).unwrap();
        assert_eq!(
            Vec::from_iter(table.profiles.iter().map(|it| it.verdict())),
            ["cannot tell"; 3]
        );
        let [row] = &table.files[..] else {
            panic!("{table:?}")
        };
        assert!(row.cannot_tell.is_some());
        assert_eq!(
            Vec::from_iter(row.lacking.iter().map(Vec::is_empty)),
            [false; 3]
        );
    }
}
