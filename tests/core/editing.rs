//! The modelling operations, one by one and at random.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DMat3, DVec3, dvec3};
use matcen::edit::ops::{self, Keep, Primitive};
use matcen::edit::{ChunkRef, Document, Draft, Item, Level, Outcome, PaintSource, State};
use matcen::format::project;
use matcen::geometry::{Plane, polygon};
use matcen::model::{Chunk, Gun, Pose, Rgb555, Robot, Shape, SubmodelId, Topology, limits};
use matcen::report::Progress;

fn edit(document: &mut Document, operation: impl FnOnce(&mut Draft) -> Outcome) {
    document.edit("Edit", operation).unwrap();
}

fn with(shape: Primitive) -> Document {
    let mut document = Document::new(Robot::default());
    edit(&mut document, |draft| ops::add_primitive(draft, shape, 8, DVec3::ZERO, DVec3::splat(2.0)));
    document
}

fn chunks(document: &Document) -> Vec<&Chunk> {
    document.robot().chunks().map(|(.., chunk)| &**chunk).collect()
}

fn shapes(robot: &Robot) -> Vec<Shape> {
    robot.chunks().map(|(.., chunk)| Topology::of(chunk).shape(chunk, robot.tolerance().flat)).collect()
}

/// Points, polygons and volume of each chunk.
fn counts(document: &Document) -> Vec<(usize, usize, f64)> {
    chunks(document).iter().map(|it| (it.points.len(), it.polygons.len(), (it.volume() * 1e3).round() / 1e3)).collect()
}

/// Selects the items of a level whose points all pass a test.
fn select(document: &mut Document, level: Level, test: impl Fn(DVec3) -> bool) {
    document.select(|state| {
        state.level = level;
        let passes = |item: &Item| {
            let chunk = &state.robot[item.chunk().unwrap()];
            item.points(chunk).iter().all(|&point| test(chunk[point]))
        };
        state.selection = state.selectable().filter(passes).collect();
    });
}

fn shift(document: &mut Document, by: DVec3) -> Outcome {
    document.edit("Move", |draft| ops::transform(draft, &DAffine3::from_translation(by)))
}

#[test]
fn primitives_are_convex_and_have_no_needless_faces() {
    for (shape, wanted) in Primitive::ALL.into_iter().zip([(8, 6), (6, 5), (5, 5), (16, 10), (9, 9), (26, 32)]) {
        let document = with(shape);
        let (points, polygons, volume) = counts(&document)[0];
        assert_eq!(((points, polygons), shapes(document.robot())), (wanted, vec![Shape::Convex]), "{shape:?}");
        assert!(volume > 0.0);
    }
}

#[test]
fn a_bent_face_splits_and_joins_again_with_its_texture() {
    for keep_convex in [true, false] {
        let mut document = with(Primitive::Box);
        document.rules.keep_convex = keep_convex;
        let corners = |document: &Document| {
            let chunk = chunks(document)[0];
            let all = chunk.polygons.iter().flat_map(|face| &face.corners);
            let mut all: Vec<String> = all.map(|corner| format!("{} {}", chunk[corner.point], corner.uv)).collect();
            all.sort();
            all
        };
        let start = corners(&document);
        select(&mut document, Level::Point, |point| point == DVec3::ONE);
        for _ in 0..100 {
            shift(&mut document, dvec3(0.1, 0.7, 0.3)).unwrap();
            assert_eq!(counts(&document)[0].1, 9);
            shift(&mut document, -dvec3(0.1, 0.7, 0.3)).unwrap();
            assert_eq!(corners(&document), start);
        }
    }
}

#[test]
fn a_convex_chunk_refuses_a_dent_unless_it_is_set_free() {
    let mut document = with(Primitive::Box);
    select(&mut document, Level::Polygon, |point| point.z == 1.0);
    edit(&mut document, |draft| ops::inset(draft, 0.5));
    assert!(document.edit("Push", |draft| ops::push(draft, -0.5)).unwrap_err().0.contains("Keep convex"));
    document.rules.keep_convex = false;
    edit(&mut document, |draft| ops::extrude(draft, -0.5));
    assert_eq!((counts(&document), shapes(document.robot())), (vec![(16, 14, 7.5)], vec![Shape::Concave]));

    // Across the pit, the cut is a ring.
    edit(&mut document, |draft| ops::clip(draft, &Plane::new(DVec3::Z, DVec3::Z * 0.75), Keep::Both));
    assert_eq!(counts(&document).iter().map(|it| it.2).collect::<Vec<_>>(), [6.75, 0.75]);
    assert_eq!(shapes(document.robot()), [Shape::Concave; 2]);
}

#[test]
fn holes_are_filled_and_points_added_welded_and_deleted() {
    let mut document = with(Primitive::Box);
    for refill in [ops::fill_holes, ops::make_polygon] {
        select(&mut document, Level::Polygon, |point| point.y == 1.0);
        edit(&mut document, ops::delete);
        assert_eq!(shapes(document.robot()), [Shape::Open]);
        select(&mut document, Level::Point, |point| point.y == 1.0);
        edit(&mut document, refill);
        assert_eq!(counts(&document), [(8, 6, 8.0)]);
    }
    let at = ChunkRef::all(document.robot()).next();
    edit(&mut document, |draft| ops::add_point(draft, DVec3::Y, at));
    shift(&mut document, DVec3::Y * 3.0).unwrap();
    assert_eq!(counts(&document), [(9, 9, 12.0)]);
    edit(&mut document, ops::delete);
    assert_eq!(counts(&document), [(8, 6, 8.0)]);
    select(&mut document, Level::Point, |point| point.y == 1.0);
    edit(&mut document, ops::weld);
    assert_eq!(counts(&document), [(5, 5, 2.667)]);
}

#[test]
fn chunks_attach_flush_and_wrap_into_a_hull() {
    let mut document = with(Primitive::Box);
    edit(&mut document, |draft| {
        ops::add_primitive(draft, Primitive::Pyramid, 4, dvec3(5.0, 5.0, 0.0), DVec3::splat(2.0))
    });
    select(&mut document, Level::Polygon, |point| point.y == 4.0);
    let side = [dvec3(1., -1., -1.), dvec3(1., 1., -1.), dvec3(1., 1., 1.), dvec3(1., -1., 1.)];
    edit(&mut document, |draft| ops::attach(draft, &side));
    assert!(chunks(&document)[1].points.contains(&dvec3(3.0, 0.0, 0.0)));
    select(&mut document, Level::Chunk, |_| true);
    for join in [ops::convex_hull, ops::weld] {
        edit(&mut document, join);
        assert_eq!((counts(&document), shapes(document.robot())), (vec![(9, 9, 10.667)], vec![Shape::Convex]));
        document.undo();
    }
}

#[test]
fn an_outline_of_many_corners_is_split_and_a_crossed_one_refused() {
    let (mut document, floor) = (Document::new(Robot::default()), Plane::new(DVec3::Y, DVec3::ZERO));
    edit(&mut document, |draft| ops::add_outline(draft, &polygon::circle(DVec3::ZERO, DVec3::Y, 3.0, 30), &floor));
    edit(&mut document, |draft| ops::extrude(draft, -1.0));
    assert_legal(document.state());
    assert!(shapes(document.robot()) == [Shape::Convex] && counts(&document)[0].2 > 28.0);
    let bow = [DVec3::ZERO, dvec3(2.0, 0.0, 2.0), DVec3::X * 2.0, DVec3::Z];
    assert!(document.edit("Draw", |draft| ops::add_outline(draft, &bow, &floor)).is_err());
}

#[test]
fn splitting_keeps_the_surface_and_its_texture() {
    let mut split = 0;
    for sample in ["claw", "hulk"] {
        let path = format!("{}/sample_models/{sample}.glb", env!("CARGO_MANIFEST_DIR"));
        let robot = matcen::files::open(path.as_ref(), &Default::default()).unwrap().robot;
        for (at, _) in ChunkRef::all(&robot).zip(shapes(&robot)).filter(|pair| pair.1 == Shape::Concave) {
            let (mut document, whole) = (Document::new(robot.clone()), &robot[at]);
            document.select(|state| state.select([Item::Chunk(at)]));
            edit(&mut document, |draft| ops::split_into_convex(draft, &Progress::default()));
            let state = document.state();
            let pieces: Vec<&Arc<Chunk>> =
                state.selection.chunks(&state.robot).iter().map(|&at| &state.robot[at]).collect();
            let notches = Topology::of(whole).reflex_edges(whole, 1e-4).count();
            assert!(pieces.len() <= 2 * notches + 1, "{} pieces for {notches} reflex edges", pieces.len());
            assert!((pieces.iter().map(|piece| piece.volume()).sum::<f64>() / whole.volume() - 1.0).abs() < 1e-3);
            for (face, corner) in whole.polygons.iter().flat_map(|face| face.corners.iter().map(move |it| (face, it))) {
                let is_kept = |piece: &&Arc<Chunk>| {
                    let mut corners =
                        piece.polygons.iter().filter(|it| it.material == face.material).flat_map(|it| &it.corners);
                    corners.any(|it| {
                        piece[it.point].distance(whole[corner.point]) < 1e-3 && it.uv.distance(corner.uv) < 1e-3
                    })
                };
                assert!(pieces.iter().any(is_kept));
            }
            split += 1;
        }
    }
    assert!(split >= 3);
}

#[test]
fn a_ring_splits_into_no_more_pieces_than_it_has_sides() {
    let point = |index: usize| {
        let (round, (radius, height)) =
            ((index / 4) as f64 * 30f64.to_radians(), [(2., 0.), (2., 1.), (3., 1.), (3., 0.)][index % 4]);
        dvec3(round.cos() * radius, height, round.sin() * radius)
    };
    let at = |ring: usize, side: usize| ring % 12 * 4 + side % 4;
    let faces: Vec<[usize; 4]> = (0..48)
        .map(|it| (it / 4, it % 4))
        .map(|(r, s)| [at(r, s), at(r + 1, s), at(r + 1, s + 1), at(r, s + 1)])
        .collect();
    let mut robot = with(Primitive::Box).robot().clone();
    robot.submodels[0].chunks =
        vec![Arc::new(Chunk::from_faces((0..48).map(point).collect(), &faces, Default::default()))];
    let mut document = Document::new(robot);
    select(&mut document, Level::Chunk, |_| true);
    edit(&mut document, |draft| ops::split_into_convex(draft, &Progress::default()));
    assert_eq!(shapes(document.robot()), [Shape::Convex; 12]);
    assert!((chunks(&document).iter().map(|piece| piece.volume()).sum::<f64>() - 15.0).abs() < 1e-6);
}

#[test]
fn symmetry_moves_the_other_half_of_a_chunk() {
    let mut document = with(Primitive::Box);
    document.rules.symmetry = true;
    select(&mut document, Level::Point, |point| point == DVec3::ONE);
    shift(&mut document, dvec3(0.5, 0.25, 0.0)).unwrap();
    assert!(chunks(&document)[0].points.contains(&dvec3(-1.5, 1.25, 1.0)));
    select(&mut document, Level::Polygon, |point| point.z == -1.0);
    edit(&mut document, ops::flip_normals);
    assert_eq!(chunks(&document).len(), 1);
}

fn assert_legal(state: &State) {
    let (robot, tolerance) = (&state.robot, state.robot.tolerance());
    for (.., chunk) in robot.chunks() {
        assert!(!chunk.points.is_empty());
        for outline in chunk.polygons.iter().map(|face| chunk.outline(face)) {
            assert!((3..=limits::CORNERS).contains(&outline.len()), "{} corners", outline.len());
            assert!(polygon::area(&outline) > 0.0, "no area");
            assert!(polygon::warp(&outline) <= tolerance.flat, "warped");
            assert!(polygon::overhang(&outline) <= tolerance.flat, "concave");
        }
    }
    // Panics if the selection names anything that is gone.
    state.selection_bounds(|_| Plane::new(DVec3::X, DVec3::ZERO));
    assert!(state.active.index() < robot.submodels.len());
}

fn vector(rng: &mut Rng) -> DVec3 {
    let on_grid = rng.bool();
    DVec3::from_array([(); 3].map(|()| if on_grid { f64::from(rng.i8(-4..=4)) / 2.0 } else { rng.f64() * 4.0 - 2.0 }))
}

fn select_at_random(state: &mut State, rng: &mut Rng) {
    state.level =
        rng.choice([Level::Point, Level::Edge, Level::Polygon, Level::Polygon, Level::Chunk, Level::Submodel]).unwrap();
    let all: Vec<Item> = state.selectable().collect();
    state.select((0..rng.usize(1..4)).filter_map(|_| rng.choice(&all).copied()).collect::<Vec<_>>());
}

/// The first seven keep convex chunks convex.
const OPERATIONS: usize = 28;

fn random_edit(draft: &mut Draft, kind: usize, rng: &mut Rng) -> Outcome {
    let (offset, amount, part) =
        (vector(rng), rng.f64() * 2.0 - 0.5, SubmodelId::at(rng.usize(..draft.robot.submodels.len())));
    let axis = vector(rng).normalize_or(DVec3::Y);
    match kind {
        0 | 1 => ops::transform(draft, &DAffine3::from_translation(offset)),
        2 => ops::transform(draft, &DAffine3::from_axis_angle(axis, amount)),
        3 => ops::transform(draft, &DAffine3::from_scale(DVec3::ONE + offset / 5.0)),
        4 => ops::push(draft, amount),
        5 => ops::add_primitive(
            draft,
            rng.choice(Primitive::ALL).unwrap(),
            rng.usize(3..12),
            offset,
            vector(rng).abs() + 0.5,
        ),
        6 => ops::clip(
            draft,
            &Plane::new(axis, offset / 2.0),
            rng.choice([Keep::Back, Keep::Front, Keep::Both]).unwrap(),
        ),
        7 | 8 => ops::extrude(draft, amount),
        9 => ops::inset(draft, amount.abs() / 4.0),
        10 => ops::delete(draft),
        11 => ops::weld(draft),
        12 => ops::make_polygon(draft),
        13 => ops::fill_holes(draft),
        14 => ops::convex_hull(draft),
        15 => ops::split_into_convex(draft, &Progress::default()),
        16 => ops::duplicate(draft, &DAffine3::from_translation(offset)),
        17 => ops::mirror_copy(draft),
        18 => ops::flip_normals(draft).and_then(|()| if rng.bool() { ops::recalculate_outside(draft) } else { Ok(()) }),
        19 => ops::add_submodel(draft, part, &draft.selection.chunks(&draft.robot)),
        20 => ops::reparent(draft, draft.active, part).and_then(|()| ops::move_submodel(draft, part, rng.usize(1..4))),
        21 => ops::pin_plane(draft, part, Some(Plane::new(axis, offset))),
        22 => ops::paint_new_colour(draft, Rgb555(rng.u16(..32768))),
        23 => ops::paint_with(draft, &PaintSource::Bitmap(format!("rbot00{}", rng.u8(..3))))
            .and_then(|()| ops::toggle_engine_glow(draft))
            .map(|()| _ = ops::remove_unused_materials(draft)),
        24 => rng.choice([ops::project_planar, ops::project_box, ops::fit_uvs, ops::snap_uvs]).unwrap()(draft),
        25 => ops::add_gun(draft, Gun { submodel: part, position: offset, direction: axis })
            .and_then(|()| ops::transform(draft, &DAffine3::from_axis_angle(axis, amount))),
        26 => ops::turn_joint(draft, Pose::Fire, part, DMat3::from_axis_angle(axis, amount))
            .and_then(|()| ops::mirror_pose(draft, Pose::Fire)),
        _ => ops::copy(draft).and_then(|text| ops::paste(draft, &text, offset)),
    }
}

#[test]
fn random_edits_keep_the_rules_survive_saving_and_can_all_be_undone() {
    let seeds = std::env::var("MATCEN_SEEDS").map_or(60, |count| count.parse().unwrap());
    let mut made = [0; OPERATIONS];
    for seed in 0..seeds {
        let (mut rng, mut document) = (Rng::with_seed(seed), with(Primitive::Box));
        (document.rules.keep_convex, document.rules.symmetry) = (seed % 2 == 0, seed % 3 == 0);
        for step in 0..40 {
            document.select(|state| select_at_random(state, &mut rng));
            let (kind, before) = (rng.usize(..OPERATIONS), document.state().clone());
            println!("seed {seed}, step {step}, operation {kind}");
            if document.edit("Edit", |draft| random_edit(draft, kind, &mut rng)).is_err() {
                assert_eq!(document.state(), &before);
                continue;
            }
            made[kind] += 1;
            assert_legal(document.state());
            let is_sound = |robot: &Robot| {
                shapes(robot).iter().all(|&shape| shape == Shape::Convex)
                    && robot.chunks().all(|(.., it)| {
                        it.volume() > 0.0 && !Topology::of(it).edges.iter().any(|edge| edge.is_inconsistent())
                    })
            };
            assert!(kind > 6 || !document.rules.keep_convex || !is_sound(&before.robot) || is_sound(document.robot()));
        }
        let end = document.robot().clone();
        let text = project::write(&end).unwrap();
        assert_eq!(project::read(text.as_bytes()).unwrap(), end);
        while document.undo().is_some() {}
        assert_eq!(
            (document.state().robot.clone(), document.is_modified()),
            (State::new(Robot::default()).robot, false)
        );
        while document.redo().is_some() {}
        assert_eq!(document.robot(), &end);
    }
    assert!(made.iter().all(|&count| count > 0), "{made:?}");
}
