//! Which instructions are shown as the cause of a requirement.

mod open;

use open::{Module, joined, text};
use spvlens_protocol::needs::{Host, Needed, Needs, Requirement, Site};

fn needed(mut module: Module) -> Needed {
    module.ask(Needs {
        host: Host {
            with_roadmap: true,
            ..Default::default()
        },
        ..Default::default()
    })
}

fn named<'n>(needed: &'n Needed, name: &str) -> &'n Requirement {
    needed
        .capabilities
        .iter()
        .find(|it| it.name == name)
        .expect(name)
}

fn line(site: &Site) -> String {
    joined(&site.source.as_ref().unwrap().tokens)
}

#[test]
fn arithmetic_comes_before_constants_and_locals_with_either_kind_of_debug_information() {
    for name in ["causes/lines.spv", "causes/debug-info.spv"] {
        let needed = needed(Module::fixture(name));
        let cause = &named(&needed, "Int64").causes[0];
        let lack = needed.profiles[0]
            .lacking
            .iter()
            .find(|it| it.wanted_by == "Int64");
        for site in [&cause.users[0], lack.unwrap().site.as_ref().unwrap()] {
            assert!(text(&site.row).contains("OpUConvert"), "{name}");
            assert_eq!(line(site), "total = uint64_t(values[0]) * scale;");
        }
        assert!(text(&cause.users[1].row).contains("OpIMul") && cause.has_more_users);
    }
}

#[test]
fn a_local_that_is_only_declared_has_the_line_that_declares_it() {
    let needed = needed(Module::fixture("causes/debug-info.spv"));
    assert_eq!(
        line(&named(&needed, "Float64").causes[0].users[0]),
        "double unused;"
    );
}

#[test]
fn the_users_of_each_type_that_needs_a_capability_count() {
    let needed = needed(Module::open(
        "OpCapability Shader  OpCapability Int64  %long = OpTypeInt 64 1  %ulong = OpTypeInt 64 0  %int = OpTypeInt 32 0
        %zero = OpConstant %long 0  %one = OpConstant %int 1
        %main = OpFunction %int None %int  %start = OpLabel  %wide = OpUConvert %ulong %one  OpReturn  OpFunctionEnd",
    ));
    let users = named(&needed, "Int64").causes[0]
        .users
        .iter()
        .map(|it| text(&it.row));
    assert_eq!(
        Vec::from_iter(users),
        [
            "%wide = OpUConvert %ulong %one",
            "%zero = OpConstant %long 0"
        ]
    );
}

#[test]
fn every_cause_and_every_unknown_name_is_listed_or_else_it_is_an_error() {
    assert!(
        named(&needed(Module::fixture("reference.spv")), "Shader")
            .causes
            .len()
            > 4
    );
    let extension = format!("SPV_{}", "x".repeat(300));
    for (count, listed, has_error) in [(200, 200, false), (300, 256, true)] {
        let text =
            String::from_iter((0..count).map(|it| format!("OpCapability !{}\n", 60_000 + it)));
        let needed = needed(Module::open(format!("{text} OpExtension \"{extension}\"")));
        assert_eq!(
            (needed.declared.len(), &needed.extensions[0].name),
            (listed, &extension)
        );
        assert_eq!(
            needed
                .diagnostics
                .iter()
                .any(|it| it.code == "report-limit"),
            has_error
        );
    }
}
