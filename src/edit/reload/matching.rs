//! Matches the submodels and materials of one import with those of another.

use crate::model::{Robot, SubmodelId};

/// The index in `other` of the name at `index` of `own`. Names that repeat pair up in order.
pub(super) fn index_of_same_name(own: &[&str], index: usize, other: &[&str]) -> Option<usize> {
    let earlier = own[..index].iter().filter(|name| **name == own[index]).count();
    (0..other.len()).filter(|&place| other[place] == own[index]).nth(earlier)
}

/// The submodel of `other` that corresponds to one of `own`.
pub(super) fn counterpart(own: &Robot, id: SubmodelId, other: &Robot) -> Option<SubmodelId> {
    let [own, other] = [own, other].map(|it| it.submodels[1..].iter().map(|part| &*part.name).collect::<Vec<_>>());
    let Some(index) = id.index().checked_sub(1) else { return Some(SubmodelId::ROOT) };
    index_of_same_name(&own, index, &other).map(|place| SubmodelId::at(place + 1))
}
