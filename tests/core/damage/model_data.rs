//! Jumps and parents that would make a naive reader loop.

use matcen::format::model_data::decode;
use matcen::model::{Polymodel, StoredModel, StoredSubmodel, SubmodelId};

fn sort(front: u16, back: u16) -> Vec<u8> {
    [&[4, 0][..], &[0; 26], &front.to_le_bytes(), &back.to_le_bytes(), &[0, 0]].concat()
}

fn refusal(data: Vec<u8>, parents: &[Option<u32>]) -> String {
    let submodel =
        |parent: &Option<u32>| StoredSubmodel { parent: parent.map(SubmodelId), ..StoredSubmodel::default() };
    let polymodel = Polymodel { submodels: parents.iter().map(submodel).collect(), data, ..Polymodel::default() };
    decode(&StoredModel { polymodel, ..StoredModel::default() }).unwrap_err().to_string()
}

#[test]
fn a_jump_to_itself() {
    assert!(refusal(sort(0, 32), &[None]).contains("loop"));
}

#[test]
fn branches_shared_a_hundred_deep() {
    assert!(refusal([sort(34, 34).repeat(100), vec![0; 4]].concat(), &[None]).contains("over and over"));
}

#[test]
fn planes_nested_ten_thousand_deep() {
    assert!(refusal([sort(34, 32).repeat(10_000), vec![0; 4]].concat(), &[None]).contains("nest more than"));
}

#[test]
fn parents_in_a_cycle() {
    assert!(refusal(vec![0; 4], &[None, Some(2), Some(1)]).contains("parents of submodel 1"));
}

#[test]
fn a_count_larger_than_the_data() {
    assert!(refusal(vec![7, 0, 255, 255, 0, 0, 0, 0], &[None]).contains("the data ends at byte 8"));
}
