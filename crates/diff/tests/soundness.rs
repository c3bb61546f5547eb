//! Modules that only look alike are never the same, and twins do not keep two that are from being so.
#![cfg(not(target_arch = "wasm32"))]

#[allow(dead_code)]
mod pair;

use pair::{SHADER, compare, compare_with, edited, lines, model, stripped};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spvlens_diff::{Comparison, Likeness, Options, common_subsequence};
use spvlens_model::Model;
use spvlens_module::Module;

const IGNORING: Options = Options { ignore_debug: true };

fn likeness_of_bytes(old: &[u8], new: &[u8]) -> Likeness {
    let [old, new] = [old, new].map(|it| Model::new(Module::read(it).unwrap()));
    Comparison::new([&old, &new], IGNORING).likeness()
}

fn bytes(text: &str) -> Vec<u8> {
    model(text)
        .module()
        .words()
        .iter()
        .flat_map(|it| it.to_le_bytes())
        .collect()
}

#[test]
fn the_order_of_code_counts() {
    let swapped = edited(
        SHADER,
        &[(
            "%a2 = OpLoad %vec4 %a\n%b2 = OpLoad %vec4 %b",
            "%b2 = OpLoad %vec4 %b\n%a2 = OpLoad %vec4 %a",
        )],
    );
    assert_eq!(
        compare_with(SHADER, &swapped, IGNORING).0,
        Likeness::Different
    );
}

#[test]
fn two_ids_cannot_become_one() {
    let twins =
        "%f = OpTypeFloat 32\n%s = OpTypeStruct %f\n%t = OpTypeStruct %f\n%u = OpTypeStruct %s %t";
    assert_eq!(
        compare(twins, &twins.replace("%s %t", "%s %s")).0,
        Likeness::Different
    );
    assert_eq!(
        compare("%u = OpTypeStruct %x %y", "%u = OpTypeStruct %x %x").0,
        Likeness::Different
    );
    let redefined = "%a = OpString \"a\"\n%a = OpString \"b\"";
    assert_eq!(
        compare(redefined, &redefined.replacen("%a", "%b", 1)).0,
        Likeness::DebugOnly
    );
}

#[test]
fn what_is_printed_is_no_debug_information() {
    let printing = edited(
        SHADER,
        &[
            (
                "%std = ",
                "%print = OpExtInstImport \"NonSemantic.DebugPrintf\"\n%std = ",
            ),
            ("OpSource", "%format = OpString \"%f\"\nOpSource"),
            (
                "%is_left = ",
                "%printed = OpExtInst %void %print DebugPrintf %format %x\n%is_left = ",
            ),
        ],
    );
    let (likeness, marked) =
        compare_with(&printing, &printing.replace("\"%f\"", "\"%e\""), IGNORING);
    assert_eq!((likeness, marked.len()), (Likeness::Different, 2));
}

#[test]
fn a_decorated_constant_counts_although_only_debug_information_uses_it() {
    let text = "%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\nOpDecorate %size BuiltIn WorkgroupSize
        %void = OpTypeVoid\n%uint = OpTypeInt 32 0\n%uvec3 = OpTypeVector %uint 3\n%side = OpConstant %uint 8
        %size = OpConstantComposite %uvec3 %side %side %side\n%described = OpExtInst %void %debug DebugTypeVector %size %side";
    assert_eq!(
        compare_with(text, &text.replace("%uint 8", "%uint 4"), IGNORING).0,
        Likeness::Different
    );
}

#[test]
fn a_word_of_an_unknown_instruction_may_be_an_id() {
    let with_unknown = |text: &str| {
        [
            bytes(text),
            [2_u32 << 16 | 0xfff0, 1]
                .iter()
                .flat_map(|it| it.to_le_bytes())
                .collect(),
        ]
        .concat()
    };
    let (float_first, int_first) = (
        with_unknown("%1 = OpTypeFloat 32\n%2 = OpTypeInt 32 0"),
        with_unknown("%2 = OpTypeFloat 32\n%1 = OpTypeInt 32 0"),
    );
    assert_eq!(
        likeness_of_bytes(&float_first, &int_first),
        Likeness::Different
    );
    assert_eq!(
        likeness_of_bytes(
            &float_first,
            &with_unknown("%1 = OpTypeFloat 32\n%3 = OpTypeInt 32 0")
        ),
        Likeness::Renumbered
    );
}

#[test]
fn what_goes_on_from_the_instruction_before_stays_with_it() {
    let text = |first, second| {
        format!(
            "%f = OpTypeFloat 32\n%i = OpTypeInt 32 0\n%s = OpTypeStruct %f\nOpTypeStructContinuedINTEL {first}\n%t = OpTypeStruct %i\nOpTypeStructContinuedINTEL {second}"
        )
    };
    assert_eq!(
        compare(&text("%f", "%i"), &text("%i", "%f")).0,
        Likeness::Different
    );
    let source = |first, second| {
        format!(
            "%file = OpString \"a\"\nOpSource GLSL 450 %file \"1\"\nOpSourceContinued \"{first}\"\nOpSourceContinued \"{second}\""
        )
    };
    assert_eq!(compare(&source(2, 3), &source(3, 2)).0, Likeness::DebugOnly);
}

#[test]
fn a_declaration_keeps_its_line() {
    let text = |first, second| {
        format!("%file = OpString \"a\"\nOpLine %file 1 0\n{first}\nOpLine %file 2 0\n{second}")
    };
    let (float, int) = ("%f = OpTypeFloat 32", "%i = OpTypeInt 32 0");
    assert_eq!(
        compare(&text(float, int), &text(int, float)).0,
        Likeness::DebugOnly
    );
}

#[test]
fn the_version_and_a_lost_end_count_but_the_generator_the_bound_and_padding_do_not() {
    let old = bytes(SHADER);
    let with_byte = |place: usize| {
        let mut new = old.clone();
        new[place] ^= 1;
        likeness_of_bytes(&old, &new)
    };
    // The version, the generator, the bound and the schema.
    assert_eq!(
        [5, 8, 13, 16].map(with_byte),
        [
            Likeness::Different,
            Likeness::Identical,
            Likeness::Identical,
            Likeness::Different
        ]
    );
    assert_eq!(
        likeness_of_bytes(&old, &[&old[..], &[0; 8]].concat()),
        Likeness::Identical
    );
    let cut = |last: u8| [&old[..], &[21, 0, 4, 0, last]].concat();
    assert_eq!(likeness_of_bytes(&old, &cut(1)), Likeness::Different);
    assert_eq!(likeness_of_bytes(&cut(1), &cut(2)), Likeness::Different);
    assert_eq!(likeness_of_bytes(&cut(1), &cut(1)), Likeness::Identical);
}

#[test]
fn twins_are_told_apart_by_what_uses_them() {
    let chain = |name: &str| {
        format!(
            "%s{name} = OpTypeStruct %f\n%p{name} = OpTypePointer Private %s{name}\n%v{name} = OpVariable %p{name} Private\n"
        )
    };
    let function = |name: &str| {
        format!(
            "%{name} = OpFunction %void None %fn\n%l{name} = OpLabel\nOpReturn\nOpFunctionEnd\n"
        )
    };
    let text = |first, second| {
        let caller = "%main = OpFunction %void None %fn\n%l = OpLabel\n%1st = OpFunctionCall %void %a\n%2nd = OpFunctionCall %void %b\n%3rd = OpFunctionCall %void %b\nOpReturn\nOpFunctionEnd";
        let types = "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%f = OpTypeFloat 32\n";
        [
            types,
            &chain(first),
            &chain(second),
            "%holder = OpTypeStruct %sa\n",
            &function(first),
            &function(second),
            caller,
        ]
        .concat()
    };
    assert_eq!(
        compare(&text("a", "b"), &text("b", "a")),
        (Likeness::Reordered, vec![])
    );
}

#[test]
fn twin_entry_points_are_told_apart_by_their_conditions() {
    let text = |[first, second]: [&str; 2]| {
        let function = |name| {
            format!(
                "%{name} = OpFunction %void None %fn\n%l{name} = OpLabel\nOpReturn\nOpFunctionEnd\n"
            )
        };
        let head = r#"OpConditionalEntryPointINTEL %yes Fragment %a "main"
            OpConditionalEntryPointINTEL %no Fragment %b "main"
            %void = OpTypeVoid
            %fn = OpTypeFunction %void
            %bool = OpTypeBool
            %yes = OpSpecConstantTrue %bool
            %no = OpSpecConstantFalse %bool
        "#;
        [head, &function(first), &function(second)].concat()
    };
    assert_eq!(
        compare(&text(["a", "b"]), &text(["b", "a"])),
        (Likeness::Reordered, vec![])
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// The shader has no two ids that could stand for each other.
    #[test]
    fn any_other_id_as_an_operand_is_one_changed_instruction(line in any::<prop::sample::Index>(), word in any::<prop::sample::Index>(), id in any::<prop::sample::Index>()) {
        let text = stripped(SHADER);
        let mut lines = Vec::from_iter(lines(&text).into_iter().map(|it| Vec::from_iter(it.split(' '))));
        let defined = Vec::from_iter(lines.iter().map(|it| it[0]).filter(|it| it.starts_with('%')));
        // The assembler refuses a constant of another type, and an extended instruction of another set.
        let mut editable = Vec::from_iter(lines.iter_mut().filter(|it| !it.contains(&"OpConstant") && !it.contains(&"OpExtInst") && it[1..].iter().any(|it| it.starts_with('%'))));
        let mut operands = Vec::from_iter(line.get_mut(&mut editable)[1..].iter_mut().filter(|it| it.starts_with('%')));
        let (operand, id) = (word.get_mut(&mut operands), id.get(&defined));
        prop_assume!(**operand != *id);
        **operand = id;
        let (likeness, marked) = compare(&text, &Vec::from_iter(lines.iter().map(|it| it.join(" "))).join("\n"));
        prop_assert_eq!((likeness, marked.len()), (Likeness::Different, 2));
    }

    #[test]
    fn a_common_subsequence_is_equal_and_rises(old in prop::collection::vec(0..4_u64, 0..1500), new in prop::collection::vec(0..4_u64, 0..1500)) {
        let common = common_subsequence(&old, &new);
        prop_assert!(common.iter().all(|&(a, b)| old[a as usize] == new[b as usize]));
        prop_assert!(common.is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1));
    }
}

#[test]
fn a_long_sequence_that_repeats_itself_loses_only_its_edits() {
    let old = Vec::from_iter((0..20_000_u64).map(|it| it % 7));
    let new = Vec::from_iter(
        old.iter()
            .enumerate()
            .filter(|it| it.0 % 1000 != 500)
            .map(|it| *it.1),
    );
    assert_eq!(common_subsequence(&old, &new).len(), new.len());
}
