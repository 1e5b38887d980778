//! What holds after any edit.

use fastrand::Rng;
use glam::{DAffine3, DMat3, DVec3};
use matcen::edit::ops::{self, Keep, Primitive, Stroke};
use matcen::edit::paint::{self, Brush, BrushKind, Canvas, Unwrapping};
use matcen::edit::{ChunkRef, Draft, Item, Level, Outcome, PaintSource, State};
use matcen::format::project;
use matcen::game::Game;
use matcen::geometry::{Plane, Ray};
use matcen::model::{Chunk, Gun, Pose, Recolouring, Rgb555, Robot, Shape, SubmodelId, Topology};
use matcen::report::Progress;

use super::{add, assert_legal, is_symmetric, shapes, with};

fn seeds() -> std::ops::Range<u64> {
    std::env::var("MATCEN_FIRST_SEED").map_or(0, |seed| seed.parse().unwrap())
        ..std::env::var("MATCEN_SEEDS").map_or(60, |count| count.parse().unwrap())
}

fn is_solid(chunk: &Chunk) -> bool {
    let topology = Topology::of(chunk);
    topology.is_sealed() && chunk.volume() > 0.0 && !topology.edges.iter().any(|edge| edge.is_inconsistent())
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
const OPERATIONS: usize = 37;

fn random_edit(draft: &mut Draft, kind: usize, rng: &mut Rng) -> Outcome {
    let offset = vector(rng);
    let amount = rng.f64() * 2.0 - 0.5;
    let part = SubmodelId::at(rng.usize(..draft.robot.submodels.len()));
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
        27 => random_stroke(draft, offset, axis, rng),
        28 if amount < 0.5 => paint::unwrap(draft, &Game::default(), &Unwrapping { bitmaps: 2, ..Default::default() }),
        28 => paint::shade(draft, &Game::default(), 0.5, 1, &Progress::default()),
        29 => {
            // Only the rim of a hole can be extruded.
            let chunks = draft.selection.chunks(&draft.robot);
            draft.set_level(Level::Polygon);
            ops::delete(draft)?;
            let edges = |at: ChunkRef| Topology::of(&draft.robot[at]).edges.into_iter().map(move |edge| (at, edge));
            let open = chunks.into_iter().flat_map(edges).filter(|(_, edge)| edge.polygons().count() == 1);
            let open = Vec::from_iter(open.map(|(at, edge)| Item::Edge(at, edge.ends)));
            draft.select(open);
            ops::extrude_edges(draft, amount)
        }
        30 => {
            let widen = rng.choice([State::grow_selection, State::shrink_selection, State::select_similar]).unwrap();
            widen(draft);
            ops::new_submodel(draft)
        }
        31 => {
            paint::recolour(&mut draft.robot, &Game::default(), None, Recolouring::Hue(amount * 100.0));
            Ok(())
        }
        32.. if kind < OPERATIONS - 1 => use_tool(draft, rng.choice(TOOLS).unwrap(), rng),
        _ => ops::copy(draft).and_then(|text| ops::paste(draft, &text, offset)),
    }
}

fn random_stroke(draft: &mut Draft, target: DVec3, direction: DVec3, rng: &mut Rng) -> Outcome {
    let canvas = Canvas::new(draft, &Game::default(), draft.rules.symmetry)?;
    let spot = canvas.spot_under(&Ray { origin: target / 4.0 - direction * 50.0, direction }).ok_or("It missed.")?;
    let kind = rng.choice(BrushKind::ALL).unwrap().0;
    let decal = Some(image::RgbaImage::from_pixel(2, 3, [255; 4].into()).into());
    let mut stroke =
        paint::Stroke::new(canvas, Brush { kind, size: 6.0, glows: rng.bool(), decal, ..Brush::default() });
    match kind {
        BrushKind::Fill => stroke.fill(spot),
        BrushKind::Decal => stroke.stamp(spot, DVec3::Y),
        _ => stroke.draw(&[spot]),
    }
    stroke.finish(draft)
}

#[test]
fn random_edits_keep_the_rules_survive_saving_and_can_all_be_undone() {
    let mut made = [0; OPERATIONS];
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let mut document = with(Primitive::Box);
        (document.rules.keep_convex, document.rules.symmetry) = (seed % 2 == 0, seed % 3 == 0);
        for step in 0..40 {
            document.select(|state| select_at_random(state, &mut rng));
            let kind = rng.usize(..OPERATIONS);
            let before = document.state().clone();
            println!("seed {seed}, step {step}, operation {kind}");
            if document.edit("Edit", |draft| random_edit(draft, kind, &mut rng)).is_err() {
                assert_eq!(document.state(), &before);
                continue;
            }
            made[kind] += 1;
            assert_legal(document.state());
            let is_sound = |robot: &Robot| {
                shapes(robot).iter().all(|&shape| shape == Shape::Convex)
                    && robot.chunks().all(|(.., it)| is_solid(it) && matcen::mesh::shells(it).len() == 1)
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

/// The last two make chunks that are not convex, and not sealed, on purpose.
const TOOLS: [&str; 24] = [
    "bevel",
    "round bevel",
    "slide",
    "proportional move",
    "stack",
    "bevel corners",
    "loop cut",
    "knife",
    "subdivide",
    "inset",
    "inset each",
    "extrude",
    "bridge",
    "dissolve",
    "subtract",
    "union",
    "intersect",
    "radial array",
    "flatten",
    "set sides",
    "locked scale",
    "add",
    "join",
    "separate",
];

fn use_tool(draft: &mut Draft, tool: &str, rng: &mut Rng) -> Outcome {
    let width = if rng.bool() { 0.25 } else { rng.f64() / 2.0 };
    let progress = &Progress::default();
    let at = rng.choice(ChunkRef::all(&draft.robot).collect::<Vec<_>>()).ok_or("Nothing is left.")?;
    match tool {
        "bevel" => ops::bevel(draft, width, 1),
        "round bevel" => ops::bevel(draft, width, rng.usize(2..4)),
        "slide" => ops::slide_edges(draft, width - 0.3),
        "proportional move" => {
            draft.set_level(Level::Point);
            ops::transform_proportionally(draft, &DAffine3::from_translation(vector(rng) / 8.0), 4.0 * width)
        }
        // A box that stands flush on the bounds of a chunk often makes one solid with it.
        "stack" => {
            let bounds = draft.robot[at].bounds();
            ops::add_primitive(draft, Primitive::Box, 4, bounds.centre() + bounds.size() * DVec3::Z, bounds.size())
        }
        "bevel corners" => ops::bevel_corners(draft, width),
        "loop cut" => {
            let edge = rng.choice(Topology::of(&draft.robot[at]).edges).ok_or("It has no edge.")?;
            ops::loop_cut(draft, at, edge.ends, &[width, 0.5][..rng.usize(1..3)])
        }
        "knife" => {
            let eye = vector(rng).normalize_or(DVec3::Z) * 20.0;
            let rays = [(); 3].map(|()| Ray { origin: eye, direction: (vector(rng) - eye).normalize() });
            ops::knife(draft, &[Stroke([rays[0], rays[1]]), Stroke([rays[1], rays[2]])], rng.bool())
        }
        "subdivide" => ops::subdivide(draft, 1),
        "inset" => ops::inset(draft, width / 2.0),
        "inset each" => ops::inset_each(draft, width / 2.0),
        "extrude" => ops::extrude(draft, width),
        "bridge" => ops::bridge(draft, progress),
        "dissolve" => ops::dissolve(draft),
        "subtract" => ops::subtract(draft, rng.bool(), progress),
        "union" => ops::union(draft, progress),
        "intersect" => ops::intersect(draft, progress),
        "radial array" => {
            // A ring round the middle need not be symmetric, and has a test of its own.
            let origin = vector(rng) + DVec3::X / 8.0;
            let origin = if origin.x.abs() < 0.02 { origin + DVec3::X } else { origin };
            ops::radial_array(draft, &Ray { origin, direction: DVec3::AXES[rng.usize(..3)] }, rng.usize(2..4))
        }
        "flatten" => ops::flatten(draft, progress),
        "set sides" => ops::set_sides(draft, at, rng.usize(3..9)),
        "locked scale" => {
            draft.rules.texture_lock = true;
            ops::transform(draft, &DAffine3::from_scale(DVec3::ONE + vector(rng) / 10.0))
        }
        "add" => ops::add_primitive(
            draft,
            rng.choice(Primitive::ALL).unwrap(),
            rng.usize(3..7),
            vector(rng),
            vector(rng).abs() + 0.5,
        ),
        "join" => ops::join(draft),
        _ => ops::separate(draft),
    }
}

#[test]
fn random_edits_with_the_tools_keep_solids_solid_convex_and_symmetric() {
    /// These come to rare cases: copies in one place, edits that the other side cannot follow, and a very short edge.
    const RARE_SEEDS: [u64; 7] = [112, 232, 380, 388, 389, 404, 453];
    let mut made = [[0; TOOLS.len()]; 2];
    for seed in seeds().chain(RARE_SEEDS) {
        let mut rng = Rng::with_seed(seed);
        let mut document = with(Primitive::Box);
        let keep_convex = seed % 2 == 0;
        let symmetry = seed % 4 < 2;
        (document.rules.keep_convex, document.rules.symmetry) = (keep_convex, symmetry);
        add(&mut document, Primitive::Prism, [1.25, 0.5, 0.0], [1.0, 2.0, 1.0]);
        for step in 0..40 {
            document.select(|state| select_at_random(state, &mut rng));
            let kind = rng.usize(..TOOLS.len());
            let before = document.state().clone();
            let case = format!("seed {seed}, step {step}: {} on {:?}", TOOLS[kind], before.selection);
            println!("{case}");
            if document.edit("Edit", |draft| use_tool(draft, TOOLS[kind], &mut rng)).is_err()
                || document.robot() == &before.robot
            {
                assert_eq!(document.robot(), &before.robot);
                continue;
            }
            made[usize::from(symmetry)][kind] += 1;
            let after = document.state().clone();
            assert_legal(&after);
            let is_whole = after.robot.chunks().all(|(.., chunk)| is_solid(chunk));
            let is_convex = shapes(&after.robot).iter().all(|&shape| shape == Shape::Convex)
                && after.robot.chunks().all(|(.., it)| matcen::mesh::shells(it).len() == 1);
            assert!(is_whole || TOOLS[kind] == "separate", "not solid: {case}");
            assert!(is_convex || !keep_convex || kind >= TOOLS.len() - 2, "not convex: {case}");
            assert!(!symmetry || is_symmetric(&after.robot), "not symmetric: {case}");
            document.undo();
            assert_eq!(document.state(), &before, "{case}");
            // The next step starts from solids, and from few enough to be quick.
            if is_whole && (is_convex || !keep_convex) && after.robot.points().count() < 200 {
                document.redo();
                assert_eq!(document.state(), &after, "{case}");
            }
        }
    }
    assert!(made.iter().flatten().all(|&count| count > 0), "{made:?}");
}
