//! The Reference's replies: its wording, its pictures, and that its links lead somewhere.

use std::collections::BTreeSet;

use spvlens_engine::{Engine, browse, search};
use spvlens_protocol::reference::{Browse, Details, Graph, Group, Match, Page, Preview, Search};
use spvlens_protocol::{Ask, Token};

fn ask(term: &str) -> Page {
    browse(&Browse {
        term: term.to_owned(),
        details: 1,
        controls: true,
        ..Default::default()
    })
}

fn best(term: &str) -> Match {
    search(&Search {
        term: term.to_owned(),
        limit: Some(1),
    })
    .matches
    .remove(0)
}

fn details(term: &str) -> Details {
    let page = ask(term);
    page.rows
        .into_iter()
        .chain(page.tables)
        .find_map(|row| row.details)
        .expect(term)
}

fn gist(term: &str) -> Vec<String> {
    let request = Preview {
        term: term.to_owned(),
    };
    read(
        &Preview::answer(Engine::default().answer(&request.into(), &[]).unwrap())
            .unwrap()
            .facts,
    )
}

fn text(tokens: &[Token], separator: &str) -> String {
    let texts: Vec<_> = tokens.iter().map(|token| token.text.as_str()).collect();
    texts.join(separator)
}

/// Each group as `title: content`.
fn read(groups: &[Group]) -> Vec<String> {
    let read = |group: &Group| {
        let lines: Vec<_> = group.lines.iter().map(|line| text(line, "")).collect();
        format!(
            "{}: {}{}",
            group.title,
            text(&group.names, ", "),
            lines.join("; ")
        )
    };
    groups.iter().map(read).collect()
}

#[test]
fn availability_is_put_into_words() {
    for (term, words) in [
        ("OpLoad", "Core since 1.0"),
        ("Groups", "Core since 1.0"),
        (
            "DrawParameters",
            "Core since 1.3, or earlier with SPV_KHR_shader_draw_parameters",
        ),
        ("OpReadClockKHR", "Extension only: SPV_KHR_shader_clock"),
        (
            "ShaderEnqueueAMDX",
            "Extension only: SPV_AMDX_shader_enqueue; provisional, so it may still change",
        ),
        ("BufferBlock", "Core from 1.0 to 1.3, then removed"),
        ("SPV_KHR_multiview", "Core since 1.3"),
        ("GLSL.std.450:Pow", "Needs an import of GLSL.std.450"),
        (
            "DebugPrintf",
            "Needs an import of NonSemantic.DebugPrintf, with SPV_KHR_non_semantic_info before 1.6",
        ),
    ] {
        assert_eq!(best(term).availability, words);
    }
}

#[test]
fn a_capability_implies_where_anything_else_needs() {
    let geometry = best("Capability:Geometry");
    assert_eq!(
        gist("Capability:Geometry"),
        ["Availability: Core since 1.0", "Implies: Shader, Matrix"]
    );
    assert_eq!(geometry.implies, ["Shader", "Matrix"]);
    assert!(
        geometry
            .implied_by
            .contains(&"ShaderStereoViewNV".to_owned())
    );
    assert!(geometry.enables.contains(&"Op:OpEmitVertex".to_owned()));
    assert_eq!(gist("Op:OpEmitVertex")[1], "Capability: Geometry");
    assert_eq!(gist("Geometr"), [""; 0]);
}

#[test]
fn an_instruction_says_what_the_host_must_enable() {
    let in_environments = |term| {
        let mut facts = read(&details(term).facts);
        facts.retain(|fact| fact.starts_with("Vulkan") || fact.starts_with("OpenCL"));
        facts.join("\n")
    };
    for (term, expected) in [
        (
            "OpEmitVertex",
            "Vulkan: The feature VkPhysicalDeviceFeatures::geometryShader, with Vulkan 1.0",
        ),
        (
            "MaximallyReconvergesKHR",
            "Vulkan: The device extension VK_KHR_shader_maximal_reconvergence",
        ),
        (
            "StorageClass:StorageBuffer",
            "Vulkan: Vulkan 1.1; or the device extension VK_KHR_storage_buffer_storage_class; or the device extension VK_KHR_variable_pointers",
        ),
        ("LinkOnceODR", "OpenCL: cl_khr_spirv_linkonce_odr"),
        (
            "UserTypeGOOGLE",
            "Vulkan: The device extension VK_GOOGLE_user_type",
        ),
        ("OpLoad", ""),
        (
            "SPV_KHR_linkonce_odr",
            "Vulkan: Not allowed as of header version 366: vk.xml does not list it\nOpenCL: cl_khr_spirv_linkonce_odr",
        ),
    ] {
        assert_eq!(in_environments(term), expected);
    }
    assert!(in_environments("OpPtrDiff").ends_with("OpenCL also needs: OpenCL 3.1"));
    assert!(
        in_environments("Capability:MultiView").contains("VK_KHR_multiview (core in Vulkan 1.1)")
    );
}

#[test]
fn an_entry_that_was_renamed_is_found_by_its_old_name() {
    assert_eq!(best("SplitBarrierINTEL").name, "SplitBarrierEXT");
}

#[test]
fn the_layout_counts_words_as_the_specification_does() {
    let layout = |term| {
        let words = details(term).layout;
        let places: Vec<_> = words[2..].iter().map(|word| word.place.as_str()).collect();
        format!("{}: {}", words[0].content.text, places.join(", "))
    };
    assert_eq!(layout("OpNop"), "1: ");
    assert_eq!(layout("OpTypeInt"), "4: word 1, word 2, word 3");
    assert_eq!(
        layout("OpLoad"),
        "4 or more: word 1, word 2, word 3, word 4"
    );
    assert_eq!(
        layout("OpEntryPoint"),
        "4 or more: word 1, word 2, word 3, next"
    );
    assert_eq!(
        layout("GLSL.std.450:Sqrt"),
        "6: word 1, word 2, word 3, word 4, word 5"
    );
    assert_eq!(details("GLSL.std.450:Sqrt").layout[5].content.text, "31");
}

fn arrows(graph: &Graph) -> BTreeSet<(&str, &str)> {
    let label = |index: u32| graph.nodes[index as usize].label.text.as_str();
    graph
        .edges
        .iter()
        .map(|edge| (label(edge.from), label(edge.to)))
        .collect()
}

#[test]
fn the_graph_has_every_implication_between_its_capabilities() {
    let graph = details("RayTraversalPrimitiveCullingKHR").graph.unwrap();
    let expected = [
        ("RayTraversalPrimitiveCullingKHR", "RayQueryKHR"),
        ("RayTraversalPrimitiveCullingKHR", "RayTracingKHR"),
        ("RayQueryKHR", "Shader"),
        ("RayTracingKHR", "Shader"),
        ("Shader", "Matrix"),
    ];
    assert_eq!(arrows(&graph), expected.into());
    assert!(arrows(&details("Capability:Shader").graph.unwrap()).contains(&("55 more", "Shader")));
    assert_eq!(details("Capability:Float64").graph, None);
}

#[test]
fn in_every_graph_arrows_point_right_and_no_boxes_overlap() {
    for capability in ask("Capability:").rows {
        let Some(Graph {
            nodes,
            edges,
            width,
            height,
            ..
        }) = details(&capability.term).graph
        else {
            let found = best(&capability.term);
            assert!(found.implies.is_empty() && found.implied_by.is_empty());
            continue;
        };
        let name = &capability.name;
        for edge in edges {
            let (from, to) = (&nodes[edge.from as usize], &nodes[edge.to as usize]);
            assert!(from.x + from.width < to.x, "{name}: {}", from.label.text);
        }
        for (index, node) in nodes.iter().enumerate() {
            assert!(
                node.x + node.width <= width && node.y + 2 <= 2 * height,
                "{name}"
            );
            let mut later = nodes[index + 1..].iter();
            assert!(
                later.all(|other| other.x != node.x || other.y.abs_diff(node.y) >= 2),
                "{name}"
            );
        }
    }
}

#[test]
fn a_number_is_also_read_as_a_word_of_a_module() {
    for (term, reading) in [
        ("0x07230203", "In a header: The magic number"),
        ("0x00010300", "In a header: The version of SPIR-V 1.3"),
        ("0x00020011", "As a first word: OpCapability, 2 words long"),
        (
            "0x0008000b",
            "As a generator: glslang (registered as Khronos Glslang Reference Front End), generator version 11",
        ),
        ("0x6e69616d", "As text: \"main\""),
        ("cl_khr_il_program", "Takes SPIR-V: 1.0"),
        ("VK_KHR_spirv_1_4", "Takes SPIR-V: 1.4 and earlier"),
        ("Vulkan 1.2", "Takes SPIR-V: 1.5 and earlier"),
        (
            "0x00020011 11 0x0004003d 2 3 4",
            "As instructions: OpCapability Int64; %3 = OpLoad %2 %4",
        ),
    ] {
        let found = ask(term);
        assert!(
            read(&found.readings).contains(&reading.to_owned()),
            "{term}"
        );
        assert_eq!(found.diagnostics, [], "{term}");
    }
    assert!(
        read(&ask("0x108").readings)[0].contains("MemorySemantics: AcquireRelease|WorkgroupMemory")
    );
    // Being some mask does not make a number known.
    assert_eq!(ask("0x3001").diagnostics[0].code, "no-match");
}

#[test]
fn the_list_for_vulkan_holds_no_extension_that_only_opencl_has() {
    let lists = ask("Extension: env=vulkan").lists;
    let names: Vec<_> = lists[0].text.lines().collect();
    assert_eq!(names.len(), 115);
    assert!(
        names.contains(&"SPV_KHR_untyped_pointers") && !names.contains(&"SPV_KHR_linkonce_odr")
    );
    assert!(
        lists[2]
            .text
            .contains(",+SPV_AMD_shader_trinary_minmax_extension,")
    );
    assert!(!lists[2].text.contains("SPV_ARM_graph"));
}

#[test]
fn every_table_in_the_index_can_be_listed() {
    let index = ask("").index;
    assert_eq!(
        index
            .iter()
            .filter(|table| !table.group.starts_with("In "))
            .count(),
        1 + 72 + 18 + 1
    );
    for table in index {
        let listed = search(&Search {
            term: table.term,
            limit: Some(1),
        });
        assert_eq!(listed.total, table.count.unwrap_or(0));
        assert!(
            listed
                .matches
                .iter()
                .chain(&listed.tables)
                .all(|found| found.kind == table.label)
        );
    }
}

#[test]
fn every_link_in_an_entry_finds_something() {
    let items = ["Capability:", "Extension:"]
        .into_iter()
        .flat_map(|table| ask(table).rows);
    let tables = ask("")
        .index
        .into_iter()
        .map(|table| table.term)
        .filter(|term| term != "Extension:");
    let mut terms = BTreeSet::new();
    for term in items.map(|found| found.term).chain(tables) {
        let facts = details(&term).facts.into_iter();
        let tokens = facts.flat_map(|group| group.lines.into_iter().flatten().chain(group.names));
        terms.extend(tokens.filter_map(|token| token.term));
    }
    assert!(terms.contains("VkPhysicalDeviceFeatures::shaderInt64"));
    for term in terms {
        let found = search(&Search {
            term: term.clone(),
            limit: Some(1),
        });
        let mut best = found.matches.iter().chain(&found.tables);
        assert!(best.any(|found| found.exact), "{term}");
    }
}
