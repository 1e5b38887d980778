//! Faces that are not flat.

use glam::DVec3;
use matcen::check::{self, shape_problems};
use matcen::edit::ops::{self, Primitive};
use matcen::edit::{ChunkRef, Document, Item, Level};
use matcen::geometry::polygon;
use matcen::model::{Shape, SubmodelId};
use matcen::report::{Progress, Remedy};

use super::{add, assert_legal, chunks, counts, edit, select, shapes, shift, with};
use crate::support::{codes, open};

fn warped() -> Document {
    Document::new(open(format!("{}/tests/models/warped.glb", env!("CARGO_MANIFEST_DIR")).as_ref()))
}

#[test]
fn flattening_moves_all_corners_a_little_and_joins_the_face() {
    let mut document = with(Primitive::Box);
    select(&mut document, Level::Point, |point| point == DVec3::ONE);
    shift(&mut document, DVec3::Y * 0.4).unwrap();
    assert_eq!(codes(&shape_problems(document.robot())), ["bent-face"]);
    let before = chunks(&document)[0].clone();
    select(&mut document, Level::Chunk, |_| true);
    edit(&mut document, |draft| ops::flatten(draft, &Progress::default()));
    assert_eq!((counts(&document)[0].1, shape_problems(document.robot())), (6, vec![]));
    let moved = |point: &DVec3| before.points.iter().map(|old| old.distance(*point)).fold(f64::MAX, f64::min);
    let squares: f64 = chunks(&document)[0].points.iter().map(|point| moved(point).powi(2)).sum();
    assert!(squares <= 4.0 * 0.1 * 0.1 + 1e-4, "four corners by a quarter of the bend is the least, not {squares}");
}

#[test]
fn facets_that_were_meant_are_no_bent_faces() {
    for shape in Primitive::ALL {
        for size in [[2.0; 3], [4.0, 0.5, 4.0], [1.0, 6.0, 1.0]] {
            let mut document = Document::new(Default::default());
            add(&mut document, shape, [0.0; 3], size);
            assert_eq!(shape_problems(document.robot()), [], "{shape:?} {size:?}");
        }
    }
}

#[test]
fn a_warped_body_is_mended_by_its_remedies_and_is_smaller_for_it() {
    let mut document = warped();
    let progress = &Progress::default();
    let bytes =
        |document: &Document| check::assess(document.robot(), &Default::default(), progress).unwrap().budget.bytes;
    let before = bytes(&document);
    let mut used = Vec::new();
    let is_about_body = |problem: &matcen::report::Problem| problem.place.submodel == Some(SubmodelId::ROOT);
    while let Some(problem) = shape_problems(document.robot()).into_iter().find(is_about_body) {
        used.extend(problem.remedy.clone());
        edit(&mut document, |draft| ops::apply_remedy(draft, &problem.place, &problem.remedy.unwrap(), progress));
        assert_legal(document.state());
        assert!(used.len() <= 2, "{used:?}");
    }
    assert_eq!((&used[0], document.robot()[SubmodelId::ROOT].chunks.len()), (&Remedy::Flatten, 1));
    assert!(bytes(&document) < before * 95 / 100);
}

#[test]
fn a_warped_body_splits_into_a_few_pieces_that_only_touch() {
    let mut robot = warped().robot().clone();
    (robot.submodels, robot.guns) = (robot.submodels[..1].to_vec(), Vec::new());
    let mut document = Document::new(robot);
    document.select(|state| state.selection = ChunkRef::all(&state.robot).map(Item::Chunk).collect());
    edit(&mut document, |draft| ops::split_into_convex(draft, &Progress::default()));
    assert!(chunks(&document).len() <= 4, "{:?}", counts(&document));
    assert!(shapes(document.robot()).iter().all(|&shape| shape == Shape::Convex));
    assert!(!codes(&shape_problems(document.robot())).contains(&"penetration"));
    assert!(chunks(&document).iter().all(|it| it.polygons.iter().all(|face| polygon::area(&it.outline(face)) > 0.0)));
}
