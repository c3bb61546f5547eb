//! Telling what a text is, and links.

mod open;

use open::{Module, fixture, joined, text};
use spvlens_engine::Engine;
use spvlens_protocol::paste::{ClueKind, Destination, Recognize, Recognized};
use spvlens_protocol::share::{Bundle, BundledFile, FileRole, Unpack};
use spvlens_protocol::{RefusalCode, Reply};

fn recognized(text: &str) -> Recognized {
    Module::open("").ask(Recognize {
        text: text.to_owned(),
        ..Default::default()
    })
}

#[test]
fn a_text_is_offered_to_the_tools_that_can_take_it() {
    let cases = [
        ("OpTypeInt", "Reference"),
        ("OpReturn", "Reference"),
        ("  'SpvCapabilityInt64',\r\n", "Reference"),
        ("shaderInt64", "Reference"),
        ("VK_KHR_shader_clock", "Reference"),
        ("image sample", "Reference"),
        ("4460", "Reference Fold"),
        ("0x10", "Reference Fold"),
        ("1.0 / 3.0", "Fold"),
        ("const float x = 2.0;\nsqrt(x)", "Fold"),
        ("x * (2.0 + 1.0)", "Fold"),
        ("vec2(1, 2)", "Fold"),
        ("_Z3dotDv4_fS_", "Mangle"),
        ("@_Z3dotDv4_", "Mangle"),
        (
            "float4 vload4(size_t offset, const global float *p);",
            "Mangle",
        ),
        ("dot(float4, float4)", "Mangle"),
        ("spirv_decorate(11, 4440) in int v;", "Intrinsics"),
        ("spirv_instuction(id = 1) void f();", "Intrinsics"),
        ("%1 = OpTypeFloat 32", "Inspect Assemble"),
        (
            "OpCapability Shader\n%1 = OpTypeFlaot 32",
            "Assemble Inspect",
        ),
        ("ld: undefined symbol _Z3absi", "Mangle"),
        ("undefined symbol: _Z3madDhDhDh", "Mangle"),
        (
            "ld.lld: error: undefined symbol: get_global_id(unsigned int)",
            "Mangle",
        ),
        ("%1 = call float @_Z4sqrtf(float %0)", "Mangle"),
        (
            "#version 450\nspirv_decorate(11, 4440) in int v; void main() {}",
            "Intrinsics",
        ),
        ("layout(location = 0) out vec4 c; void main() {}", ""),
        (
            "int a[] = {119734787, 65536, 0, 1, 0, 131089, 1};\nint b[] = {119734787, 65536, 0, 1, 0, 131089, 1};",
            "Inspect",
        ),
        ("get_global_id", "Builtins"),
        ("ir_binop_add", "Operations"),
        ("0x07230203", "Fold Fold Reference"),
        ("1+2", "Fold"),
        ("%12", ""),
        ("VUID-StandaloneSpirv-None-04633", ""),
        ("good morning to you", ""),
        ("", ""),
    ];
    let tools = |text: &str| {
        Vec::from_iter(
            recognized(text)
                .offers
                .iter()
                .map(|it| format!("{:?}", it.destination)),
        )
        .join(" ")
    };
    assert_eq!(
        cases.map(|(text, _)| (text, tools(text))),
        cases.map(|(text, tools)| (text, tools.to_owned()))
    );
    for form in [
        "xxd.txt",
        "xxd-p.txt",
        "base64-one-line.txt",
        "glslang-vn.h",
        "decimal-words.txt",
        "dis-utf8-bom.spvasm",
    ] {
        assert_eq!(
            tools(&String::from_utf8(fixture(&format!("forms/{form}"))).unwrap()),
            "Inspect Assemble",
            "{form}"
        );
    }
}

#[test]
fn source_is_named_with_its_command_but_a_message_that_quotes_it_is_not() {
    let command = |text: &str| recognized(text).source.map(|it| it.command);
    let source = "// This is what the error is about\nlayout(location = 0) out vec4 c;";
    assert_eq!(
        command(source).unwrap(),
        "glslang -V -gVS shader.frag -o shader.spv"
    );
    let listing = String::from_utf8(fixture("copied/glslang-H.txt")).unwrap();
    assert_eq!(command(&listing).unwrap(), "spirv-dis shader.spv");
    assert_eq!(
        command(&format!("ERROR: this is not allowed in a shader\n{source}")),
        None
    );
}

#[test]
fn a_message_has_its_names_and_places_explained() {
    let message = "Validation Error: [ VUID-VkShaderModuleCreateInfo-pCode-08740 ] | MessageID = 0x6e224e9 | vkCreateShaderModule(): \
        SPIR-V Capability Int64 was declared, but one of the following requirements is required (VkPhysicalDeviceFeatures::shaderInt64).
        The Shader needs SPV_KHR_shader_clock, VK_KHR_shader_clock and scalarBlockLayout. Unsupported SPIR-V capability: SpvCapabilityImageBasic (13),
        capability 39, one of these capabilities: Shader Kernel, and OpIMul at offset 99999, 1516 bytes into the SPIR-V binary; undefined reference to `_Z3absi'";
    let against = Module::fixture("reports/log-byte-offset.spv").ask(Recognize {
        text: message.to_owned(),
        module: Some(0),
        others: Vec::new(),
    });
    let mut all = Vec::new();
    for clue in recognized(message).clues.iter().chain(&against.clues) {
        all.push(format!("{} {}", clue.kind, clue.name.text));
        all.extend(
            clue.lines
                .iter()
                .map(|it| joined(it))
                .chain(clue.sites.iter().map(|it| text(&it.row)))
                .map(|it| format!("  {it}")),
        );
    }
    insta::assert_snapshot!(all.join("\n"));
}

#[test]
fn a_message_that_quotes_code_is_still_a_message() {
    let messages = [
        "error: line 2: Capability Int64 is not allowed by this environment\n  OpCapability Int64\n",
        "OpCapability Int64\nwas declared, but the feature is off",
        "[ VUID-VkShaderModuleCreateInfo-pCode-08740 ] Int64\n8: layout(binding = 0) buffer B { uint64_t total; };",
        "ERROR: 0:3: 'layout(' : needs shaderInt64\n#version 450\nvoid main() {}",
        "The shader has layout(set = 0), and it is an Int64 one",
    ];
    let mut module = Module::fixture("reports/cap-int64-blame.spv");
    for message in messages {
        let alone = recognized(message);
        assert!(
            alone
                .clues
                .iter()
                .find(|it| it.kind != ClueKind::Rule)
                .is_some_and(|it| it.name.text.ends_with("Int64")),
            "{message}"
        );
        let tools = Vec::from_iter(alone.offers.iter().map(|it| it.destination));
        assert_eq!(tools, [Destination::Reference], "{message}");

        let against = module.ask(Recognize {
            text: message.to_owned(),
            module: Some(0),
            others: Vec::new(),
        });
        let first_site = against
            .clues
            .iter()
            .find_map(|it| it.sites.first())
            .unwrap()
            .row
            .index;
        assert_eq!(against.offers[0].row, Some(first_site), "{message}");
    }
}

#[test]
fn prose_in_comments_and_strings_makes_no_message() {
    let listing = "OpNop\n".repeat(40) + "error: the rest was cut";
    let cases = [
        (
            "// This is the error: it must not be used\nspirv_decorate(11, 4440) in int v;/* nor is\nthis one to be */",
            Destination::Intrinsics,
        ),
        (
            "; This is the type\n%1 = OpTypeFlaot 32 ; it is not right\n%2 = OpString \"nor is\nthat the one\"",
            Destination::Assemble,
        ),
        (&listing, Destination::Assemble),
    ];
    for (text, tool) in cases {
        assert_eq!(recognized(text).offers[0].destination, tool, "{text}");
    }
}

#[test]
fn a_link_gives_back_all_that_was_packed_or_says_that_it_is_damaged() {
    let file = BundledFile {
        role: FileRole::Module,
        name: "é.spv".to_owned(),
        bytes: fixture("reference.spv"),
    };
    let bundle = Bundle {
        route: "#/inspect?at=3".to_owned(),
        text: "😀\r\n".to_owned(),
        files: vec![file],
        ..Default::default()
    };
    let packed = Module::open("").ask(bundle.clone()).text.unwrap();
    let unpack = |text: String| Engine::default().answer(&Unpack { text }.into(), &[]);
    assert_eq!(
        unpack(format!("{}\r\n {}).", &packed[..70], &packed[70..])),
        Ok(Reply::Unpack(bundle.into()))
    );
    for end in 0..packed.len() {
        assert!(
            unpack(packed[..end].to_owned()).is_err_and(|it| it.code == RefusalCode::BadLink),
            "cut after {end}"
        );
    }
}
