//! The texts that say what entries do: that they are complete, name real things, and reach the replies.

use std::collections::BTreeSet;
use std::fs;

use spvlens_engine::{Chunk, Engine, browse, fold, search};
use spvlens_fold::Operation;
use spvlens_grammar::{Entry, Extension, Item, Kind};
use spvlens_protocol::fold::{Fold, Step};
use spvlens_protocol::reference::{Browse, Explanation, Match, Preview, Search};
use spvlens_protocol::{Ask, Request};

/// Each file, and the table that it is about.
fn files() -> [(&'static str, Kind); 7] {
    [
        ("instructions", Kind::Op),
        ("glsl-std-450", Kind::extended_set("GLSL.std.450").unwrap()),
        ("capabilities", Kind::Capability),
        ("decorations", Kind::Decoration),
        ("built-ins", Kind::BuiltIn),
        ("storage-classes", Kind::StorageClass),
        ("execution-modes", Kind::ExecutionMode),
    ]
}

/// The columns of each line.
fn read(file: &str) -> Vec<[String; 4]> {
    let path = format!("{}/descriptions/{file}.tsv", env!("CARGO_MANIFEST_DIR"));
    let columns = |line: &str| {
        Vec::from_iter(line.split('\t').map(str::to_owned))
            .try_into()
            .expect(line)
    };
    fs::read_to_string(path)
        .unwrap()
        .lines()
        .map(columns)
        .collect()
}

fn all() -> Vec<(Entry, [String; 4])> {
    let of_file = |(file, kind): (&str, Kind)| {
        read(file)
            .into_iter()
            .map(move |line| (kind.by_name(&line[0]).expect(&line[0]), line))
    };
    files().into_iter().flat_map(of_file).collect()
}

fn matches(term: &str) -> Vec<Match> {
    search(&Search {
        term: term.to_owned(),
        limit: None,
    })
    .matches
}

fn card(term: &str) -> Explanation {
    let request = Preview {
        term: term.to_owned(),
    };
    let card = Preview::answer(Engine::default().answer(&request.into(), &[]).unwrap());
    card.unwrap().row.expect(term).explanation.expect(term)
}

#[test]
fn each_entry_without_a_vendors_suffix_has_one_line_in_the_order_of_the_table() {
    let mut suffixes = BTreeSet::from_iter(Extension::all().map(Extension::vendor));
    suffixes.retain(|it| !["KHR", "EXT"].contains(it));
    for (file, kind) in files() {
        let names = kind.entries().map(Entry::name);
        let expected =
            Vec::from_iter(names.filter(|name| !suffixes.iter().any(|it| name.ends_with(it))));
        let found = Vec::from_iter(read(file).into_iter().map(|[name, ..]| name));
        let lacking = Vec::from_iter(
            expected
                .iter()
                .filter(|name| !found.iter().any(|it| it == *name)),
        );
        assert!(lacking.is_empty(), "{file} lacks {lacking:?}");
        assert_eq!(found, expected, "{file}");
    }
}

#[test]
fn the_sentences_are_whole_and_each_instruction_in_them_is_a_link() {
    let mut faults = Vec::new();
    for (entry, [name, sentences, glsl, _]) in all() {
        if !sentences.ends_with('.')
            || sentences.matches('`').count() % 2 == 1
            || glsl.contains('`')
        {
            faults.push(format!("{name} is malformed"));
        }
        for token in card(&Item::from(entry).term()).sentences {
            let is_name = token.text.chars().all(|it| it.is_ascii_alphanumeric());
            let is_opcode = token
                .text
                .strip_prefix("Op")
                .is_some_and(|it| it.starts_with(char::is_uppercase));
            if is_name && is_opcode && token.term.is_none() {
                faults.push(format!("{name} names {}", token.text));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_example_folds_and_runs_its_instruction() {
    let instructions = |operation: &Operation| {
        operation
            .spirv_instructions()
            .map(|it| it.rsplit(':').next().unwrap())
    };
    let reported = BTreeSet::from_iter(Operation::ALL.iter().flat_map(instructions));
    let (mut faults, mut confirmed) = (Vec::new(), 0);
    for (entry, [name, _, _, text]) in all().into_iter().filter(|(_, line)| !line[3].is_empty()) {
        let folded = fold(&Fold {
            text: text.clone(),
            explain: true,
            is_whole: false,
        });
        // Some show an undefined result on purpose, which has bits too.
        if folded.bits.is_empty() {
            faults.push(format!("{name}: `{text}` does not fold"));
        }
        let steps = folded.explanation.unwrap().steps;
        let of_step = |step: &Step| {
            let run = Operation::ALL
                .iter()
                .filter(|it| step.operations.iter().any(|name| name == it.name()));
            Vec::from_iter(run.flat_map(instructions))
        };
        // Fold names no instruction for a constructor, and folds `clamp` as a minimum and a maximum.
        let is_instruction = entry.kind() == Kind::Op || entry.kind().import().is_some();
        if !is_instruction || !reported.contains(&*name) || name == "FClamp" {
            continue;
        }
        if steps.iter().flat_map(of_step).any(|it| it == name) {
            confirmed += 1;
        } else if !of_step(&steps[0]).is_empty() {
            faults.push(format!("{name}: `{text}` runs other instructions"));
        }
    }

    assert!(
        confirmed >= 60,
        "only {confirmed} examples name their instruction"
    );
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_name_that_several_tables_have_leads_to_the_one_that_is_meant() {
    let mut report = String::new();
    for (entry, _) in all() {
        let term = Item::from(entry).term();
        for token in card(&term).sentences {
            let core =
                Kind::all().filter(|kind| kind.import().is_none() || kind.name() == "GLSL.std.450");
            if core
                .filter(|kind| kind.by_name(&token.text).is_some())
                .count()
                > 1
            {
                report += &format!("{term} -> {}\n", token.term.unwrap_or_default());
            }
        }
    }
    insta::assert_snapshot!(report);
}

#[test]
fn the_rules_for_capabilities_read_as_sentences() {
    let mut report = String::new();
    for entry in Kind::Capability.entries() {
        for reason in spvlens_needs::reasons_for(entry) {
            report += &format!("{}: {reason}\n", entry.name());
        }
    }
    insta::assert_snapshot!(report);
    assert_eq!(
        matches("Capability:Int64")[0].needed_for,
        ["An instruction that declares a 64-bit integer type."]
    );
    assert!(matches("Capability:Matrix")[0].needed_for[0].starts_with("A use of any of the"));
}

#[test]
fn scripts_get_the_texts() {
    let found = matches("OpFMod").remove(0);
    assert!(found.description.unwrap().contains("sign"));
    assert!(found.glsl[0].starts_with("mod(") && found.example.unwrap().starts_with("mod("));
    assert_eq!(matches("OpSubgroupShuffleINTEL")[0].description, None);
}

#[test]
fn a_word_of_glsl_finds_its_entry() {
    for (word, name) in [
        ("mod", "OpFMod"),
        ("textureLod", "OpImageSampleExplicitLod"),
        ("gl_FragCoord", "FragCoord"),
        ("gl_GlobalInvocationID", "GlobalInvocationId"),
        ("gl_NumSubgroups", "NumSubgroups"),
        ("dFdx", "OpDPdx"),
        ("discard", "OpKill"),
        ("local_size_x", "LocalSize"),
        ("shared", "Workgroup"),
        ("StorageClass:in", "Input"),
    ] {
        assert_eq!(matches(word)[0].name, name, "{word}");
    }
    assert!(
        matches("mod")[0]
            .found_by_glsl
            .as_ref()
            .unwrap()
            .starts_with("mod(")
    );
    assert!(matches("x").iter().all(|it| it.found_by_glsl.is_none()));
}

#[test]
fn the_page_can_ask_without_the_texts() {
    for (explain, chunk) in [(false, Chunk::Reference), (true, Chunk::Descriptions)] {
        let request = Browse {
            term: "OpFMod".to_owned(),
            details: 1,
            explain,
            ..Browse::default()
        };
        assert_eq!(browse(&request).rows[0].explanation.is_some(), explain);
        assert_eq!(Chunk::of(&Request::from(request), &[]), chunk);
    }
}
