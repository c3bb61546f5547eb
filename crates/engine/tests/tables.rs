//! Agreement between the tables of crates that know nothing of each other.

use spvlens_fold::Operation;
use spvlens_grammar::Kind;

#[test]
fn every_instruction_that_a_fold_operation_names_is_in_the_grammar() {
    let glsl = Kind::extended_set("GLSL.std.450").unwrap();
    let names: Vec<_> = Operation::ALL
        .iter()
        .flat_map(|operation| operation.spirv_instructions())
        .collect();
    assert!(names.contains(&"OpNot"));
    for name in names {
        let table = if name.starts_with("Op") {
            Kind::Op
        } else {
            glsl
        };
        assert!(table.by_name(name).is_some(), "{name}");
    }
}
