//! Knows the parts of one import again in another.

use crate::model::{Robot, SubmodelId};

/// The place in `other` of the name at `index` of `own`. Names that repeat pair up in order.
pub(super) fn namesake(own: &[&str], index: usize, other: &[&str]) -> Option<usize> {
    let earlier = own[..index].iter().filter(|name| **name == own[index]).count();
    (0..other.len()).filter(|&place| other[place] == own[index]).nth(earlier)
}

/// The submodel of `other` that stands for one of `own`.
pub(super) fn counterpart(own: &Robot, id: SubmodelId, other: &Robot) -> Option<SubmodelId> {
    let [own, other] = [own, other].map(|it| it.submodels[1..].iter().map(|part| &*part.name).collect::<Vec<_>>());
    let Some(index) = id.index().checked_sub(1) else { return Some(SubmodelId::ROOT) };
    namesake(&own, index, &other).map(|place| SubmodelId::at(place + 1))
}
