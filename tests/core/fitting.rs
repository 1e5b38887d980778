//! Fitting dense robots by their pictures.

use crate::support::{for_opengl, spawnable};
use glam::{DAffine3, DVec3, dvec3};
use matcen::check;
use matcen::fit::{self, FitOptions, Fitted};
use matcen::format::project;
use matcen::geometry::{Ray, polygon};
use matcen::mesh::UvMap;
use matcen::model::{Angles, Chunk, Look, Pose, Robot, SubmodelId, Topology};
use matcen::model::{Fit, Settings};
use matcen::report::{Cancelled, Progress};

use crate::compiler::shapes::*;
use crate::support::{Desk, codes, shared};
use crate::toy_game;

fn fitted(robot: &Robot, options: FitOptions) -> Fitted {
    fit::fit(robot, &options, &Progress::default()).unwrap()
}

fn to(points: usize) -> FitOptions {
    FitOptions { points, ..FitOptions::default() }
}

fn ball(centre: [f64; 3], radius: f64) -> Chunk {
    let smooth = potato(24, 32, 0.0, &mut fastrand::Rng::with_seed(1));
    moved(smooth, DAffine3::from_translation(centre.into()) * DAffine3::from_scale(DVec3::splat(radius / 2.0)))
}

fn ring_with_pod() -> Robot {
    let pod = part("Pod", Some(0), [4.0, 0.0, 0.0], vec![cuboid([4.0, -1.0, -1.0], [5.0, 1.0, 1.0])]);
    robot(vec![part("Ring", None, [0.0; 3], vec![ring(3.0, 1.0, 96, 48)]), pod])
}

/// A blue ball with a red eye and a thin barrel, and on each side a thin leg that swings a large foot.
fn walker() -> Robot {
    let blue = |chunk| painted(chunk, BLUE);
    let barrel = rod(dvec3(0.0, 1.0, 1.0), dvec3(0.0, 1.0, 5.0), [0.1; 2], 12);
    let body = vec![blue(ball([0.0; 3], 2.0)), painted(ball([0.0, -0.6, 1.6], 0.45), RED), blue(barrel)];
    let leg = |side: f64| {
        let shin = rod(dvec3(1.8 * side, 0.0, 0.0), dvec3(4.0 * side, -2.0, 0.0), [0.08; 2], 12);
        let mut leg =
            part("Leg", Some(0), [1.9 * side, 0.0, 0.0], vec![blue(shin), blue(ball([4.2 * side, -2.2, 0.0], 0.7))]);
        leg.joint.poses[Pose::Alert.index()] = Angles::from_radians([0.0, 0.6 * side, 0.3]);
        leg
    };
    robot(vec![part("Body", None, [0.0; 3], body), leg(1.0), leg(-1.0)])
}

/// The colour that an eye sees along a ray.
fn seen(robot: &Robot, origin: [f64; 3], direction: DVec3) -> Option<[u8; 3]> {
    let ray = Ray { origin: origin.into(), direction };
    let faces = robot.chunks().flat_map(|(.., chunk)| chunk.polygons.iter().map(move |face| (chunk, face)));
    let hits = faces.filter_map(|(chunk, face)| Some((ray.hit_polygon(&chunk.outline(face))?, chunk, face)));
    let (distance, chunk, face) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(match &robot[face.material].look {
        Look::Flat(colour) => colour.to_srgb(),
        Look::Texture(texture) => {
            let texel = (UvMap::fit(&chunk.points, &face.corners)?.at(ray.at(distance)) * 64.0).as_uvec2();
            let [red, green, blue, _] = texture.image.as_ref()?[(texel.x, texel.y)].0;
            [red, green, blue]
        }
    })
}

/// How many pieces a robot is in, where chunks that cross or come within `gap` are one.
fn pieces(robot: &Robot, pose: Option<Pose>, gap: f64) -> usize {
    let motions = robot.skeleton().motions(&robot.skeleton().angles(pose));
    let chunks: Vec<Chunk> = robot.chunks().map(|(id, _, it)| moved(Chunk::clone(it), motions[id.index()])).collect();
    let pierces = |a: &Chunk, b: &Chunk| {
        a.polygons.iter().flat_map(|face| face.edges()).any(|(from, to)| {
            let ray = Ray { origin: a[from], direction: (a[to] - a[from]).normalize() };
            b.polygons
                .iter()
                .filter_map(|face| ray.hit_polygon(&b.outline(face)))
                .any(|at| at <= a[from].distance(a[to]) + gap)
        })
    };
    let mut sets = petgraph::unionfind::UnionFind::<usize>::new(chunks.len());
    let pairs = (0..chunks.len()).flat_map(|a| (0..chunks.len()).map(move |b| (a, b)));
    chunks.len() - pairs.filter(|&(a, b)| a != b && pierces(&chunks[a], &chunks[b]) && sets.union(a, b)).count()
}

#[test]
fn a_fit_for_a_pol_meets_the_budget_and_keeps_the_mapping() {
    let dense = ring_with_pod();
    let Fitted { robot, .. } = fitted(&dense, FitOptions { bitmaps: 0, ..to(199) });
    let assessment = check::assess(&robot, &Default::default(), &Progress::default()).unwrap();
    assert!((110..=199).contains(&assessment.budget.points), "{:?}", assessment.budget);
    assert_eq!((robot.skeleton(), &robot.materials[..]), (dense.skeleton(), &dense.materials[..1]));
    for ((.., before), (.., after)) in dense.chunks().zip(robot.chunks()) {
        assert!(Topology::of(after).is_sealed());
        assert!((after.volume() / before.volume() - 1.0).abs() < 0.08);
        // The texture was laid on as one linear function of position.
        for corner in after.polygons.iter().flat_map(|face| &face.corners) {
            assert!((corner.uv.x - (after[corner.point].x + 0.3 * after[corner.point].z) / 2.0).abs() < 0.15);
        }
    }
}

#[test]
fn a_walker_stays_whole_and_symmetric_and_keeps_its_barrel_and_its_eye() {
    let Fitted { robot, unlikeness, .. } = fitted(&walker(), to(120));
    assert!(robot.points().count() <= 120 && unlikeness.unwrap().outline_pct < 5.0, "{unlikeness:?}");
    for pose in [None, Some(Pose::Alert)] {
        assert_eq!(pieces(&robot, pose, 0.05), 1, "{pose:?}");
    }
    let mirrored = |point: DVec3| robot.points().any(|other| other.distance(point.with_x(-point.x)) < 1e-6);
    assert!(robot.points().all(mirrored));
    assert_eq!(seen(&robot, [9.0, 1.0, 4.0], DVec3::NEG_X), Some([0, 0, 255]), "the barrel");
    assert_eq!(seen(&robot, [0.01, -0.65, 9.0], DVec3::NEG_Z), Some([255, 0, 0]), "the eye");
    assert_eq!(seen(&robot, [1.0, 0.2, 9.0], DVec3::NEG_Z), Some([0, 0, 255]), "the body");
}

#[test]
fn paint_that_is_on_one_side_only_is_baked_there() {
    let mut spotted = painted(ball([0.0; 3], 2.0), BLUE);
    let spot = dvec3(1.0, 0.5, 1.658);
    let points = spotted.points.clone();
    let is_spot = |face: &&mut matcen::model::Polygon| face.points().all(|it| points[it.index()].distance(spot) < 0.6);
    spotted.polygons.iter_mut().filter(is_spot).for_each(|face| face.material = RED);
    let Fitted { robot, .. } = fitted(&body(vec![spotted]), FitOptions { bitmaps: 2, ..to(40) });
    assert_eq!(seen(&robot, [1.0, 0.5, 9.0], DVec3::NEG_Z), Some([255, 0, 0]));
    assert_eq!(seen(&robot, [-1.0, 0.5, 9.0], DVec3::NEG_Z), Some([0, 0, 255]));
    let images: Vec<_> = robot.materials.iter().filter_map(|it| it.texture()?.image.as_ref()).collect();
    assert!((1..=2).contains(&images.len()) && images.iter().all(|image| image.dimensions() == (64, 64)));
}

#[test]
fn flat_sides_stay_flat_and_what_is_hidden_goes() {
    let boxes = [cuboid([-3.0, -1.0, -1.0], [2.0, 1.0, 1.0]), cuboid([0.5, -2.0, -0.5], [1.5, 3.0, 2.0])];
    let chunks = boxes.into_iter().chain([ball([-1.0, 0.0, 0.0], 0.8), ball([-2.0, 0.0, 0.0], 0.7)]);
    let Fitted { robot, unlikeness, .. } = fitted(&body(chunks.map(|it| painted(it, RED)).collect()), to(60));
    assert!(unlikeness.unwrap().unlike_pct < 0.5, "{unlikeness:?}");
    let areas =
        robot.chunks().flat_map(|(.., it)| it.polygons.iter().map(|face| polygon::area_vector(&it.outline(face))));
    let slanting: f64 = areas.filter(|area| area.normalize().abs().max_element() < 0.9999).map(DVec3::length).sum();
    assert!(slanting < 0.5, "{slanting} of the area of 90 is not square to an axis");
}

#[test]
fn a_protected_part_keeps_its_points() {
    let head = moved(potato(5, 8, 0.5, &mut fastrand::Rng::with_seed(2)), DAffine3::from_scale(DVec3::splat(0.2)));
    let head = part("Head", Some(0), [0.0; 3], vec![moved(head, DAffine3::from_translation(DVec3::Y * 3.4))]);
    let dense = robot(vec![part("Body", None, [0.0; 3], vec![ball([0.0; 3], 3.0)]), head]);
    let kept = |protected| {
        let robot = fitted(&dense, FitOptions { protected, ..to(150) }).robot;
        dense.submodels[1].points().filter(|&old| robot.points().any(|new| new.distance(old) < 1e-3)).count()
    };
    assert!(kept(vec![]) < 20 && kept(vec![SubmodelId(1)]) >= 36);
}

#[test]
fn the_result_does_not_depend_on_threads() {
    let with = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| project::write(&fitted(&for_opengl(walker()), to(100)).robot).unwrap())
    };
    assert!(with(1) == with(5));
}

#[test]
fn a_depth_buffer_leaves_all_points_to_the_shape_and_a_spawnable_robot_has_199() {
    let points = |robot: Robot, most| fitted(&robot, FitOptions { bitmaps: 0, ..to(most) }).robot.points().count();
    assert!((290..=300).contains(&points(for_opengl(ring_with_pod()), 300)));
    assert!((190..=199).contains(&points(spawnable(ring_with_pod()), 1000)));
}

#[test]
fn a_model_that_fits_is_left_alone() {
    for (robot, points) in [(sunken_arm(), 199), (body(vec![ball([0.0; 3], 2.0)]), 770)] {
        let result = fitted(&robot, to(points));
        assert!(result.robot == Robot { point_budget: Some(points), ..robot });
        assert!(result.problems.is_empty() && result.unlikeness.is_none());
    }
}

#[test]
fn a_rough_fit_warns_and_an_impossible_one_is_refused() {
    assert_eq!(codes(&fitted(&walker(), to(40)).problems), ["fit-rough"]);
    let desk = Desk::new();
    desk.expect(1, "convert claw.glb claw.pol --fit 8").says(&["[fit-missed]", "5 parts", "8 were asked for"]);
    assert!(!desk.path("claw.pol").exists());
}

#[test]
fn cancelled_work_stops() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(fit::fit(&ring_with_pod(), &to(199), &progress).err(), Some(Cancelled));
}

#[test]
fn any_heap_of_solids_fits() {
    for seed in 0..6 {
        let mut heap = random_heap(seed);
        heap.submodels[0].chunks.push(ball([0.3, 0.0, 0.0], 1.0).into());
        let Fitted { robot, unlikeness, .. } = fitted(&heap, to(150));
        let assessment = check::assess(&robot, &Default::default(), &Progress::default()).unwrap();
        assert!(
            assessment.built.is_some() && assessment.budget.points <= 150,
            "seed {seed}: {:?}",
            assessment.problems
        );
        assert!(unlikeness.unwrap().outline_pct < 4.0, "seed {seed}: {unlikeness:?}");
    }
}

#[test]
fn a_still_tangle_of_bars_comes_out_with_an_exact_order() {
    let mut random = fastrand::Rng::with_seed(20);
    let mut bar = |_| rod(random_point(4.0, &mut random), random_point(4.0, &mut random), [0.25; 2], 8);
    let tangle = body((0..20).map(&mut bar).collect());
    let Fitted { robot, .. } = fitted(&tangle, to(1000));
    let assessment = check::assess(&robot, &Default::default(), &Progress::default()).unwrap();
    assert!(assessment.sorting.as_ref().unwrap().proved, "{:?}", assessment.sorting);
}

#[test]
fn unlikeness_counts_what_the_palette_lacks() {
    let blue_ball = body(vec![painted(ball([0.0; 3], 2.0), BLUE)]);
    let greys: Vec<u8> = (0..9472).map(|byte| (byte / 12 % 64) as u8).collect();
    let palette = matcen::format::palette::Palette::read(&greys).ok();
    let unlike = |palette| fitted(&blue_ball, FitOptions { palette, ..to(199) }).unlikeness.unwrap().unlike_pct;
    assert!(unlike(None) < 5.0 && unlike(palette) > 80.0);
}

#[test]
fn drafts_follow_the_points_that_are_asked_for() {
    let robot = for_opengl(walker());
    let drafts = fit::Drafts::of(&robot, &FitOptions::default(), &Progress::default()).unwrap().unwrap();
    for points in [100, 333, 1000] {
        let draft = drafts.nearest(&robot, &to(points));
        assert!((points * 85 / 100..=points).contains(&draft.points().count()), "{points}");
        assert_eq!(seen(draft, [0.3, 0.1, -9.0], DVec3::Z), seen(&robot, [0.3, 0.1, -9.0], DVec3::Z));
    }
}

#[test]
fn a_very_dense_scene_is_thinned_out_only_for_a_fit() {
    let desk = Desk::new();
    let dense = body(vec![ring(3.0, 1.0, 400, 160)]);
    desk.write("ring.glb", matcen::format::gltf::write(&dense, &vec![None; dense.materials.len()]));
    let open = |fit| {
        let options =
            matcen::files::OpenOptions { settings: Settings { fit, ..Settings::default() }, ..Default::default() };
        matcen::files::open(&desk.path("ring.glb"), &options).unwrap().robot
    };
    let thinned = open(Some(Fit::ToLimits));
    let counts = [&thinned, &open(None)].map(|robot| robot.points().count());
    assert!(counts[0] < 31_000 && counts[1] > 60_000, "{counts:?}");
    assert!(thinned.chunks().all(|(.., chunk)| Topology::of(chunk).is_sealed()));
    assert!(thinned.bounds().size().abs_diff_eq(dense.bounds().size(), 0.02));
}

#[test]
fn the_commands_report_the_unlikeness_and_play_fits_unasked() {
    let desk = toy_game::desk();
    desk.write("dense.matcen", project::write(&body(vec![painted(ring(3.0, 1.0, 48, 24), RED)])).unwrap());
    for command in ["check", "info"] {
        let unlike =
            desk.json(&format!("{command} dense.matcen --fit 199 --json"))["unlikeness"]["unlike_pct"].as_f64();
        assert!(unlike.is_some_and(|pct| (0.1..10.0).contains(&pct)), "{unlike:?}");
    }
    desk.expect(0, "play dense.matcen --game d2 --out room").says(&["[fitted]", "unlike the source"]);
}

#[test]
#[ignore = "needs ../shared"]
fn downloaded_models_look_like_themselves() {
    let wild = shared("wild");
    let demo = shared("game-data/d2-demo");
    let game = std::sync::Arc::new(matcen::game::Game::open(&demo).unwrap());
    let options = matcen::files::ExportOptions { game, ..Default::default() };
    for (name, most) in [("turret", 2.0), ("walker", 7.0)] {
        let desk = Desk::new();
        let mut robot = crate::support::open(&wild.join(name).with_extension("glb"));
        robot.settings = Settings { fit: Some(Fit::Points(1000)), ..Settings::replacing_robot(40) };
        let out = matcen::files::export(&robot, &desk.path("out.hxm"), &options, &Progress::default()).unwrap();
        let out = out.robot.compiled().unwrap();
        assert!(out.unlikeness.is_none_or(|it| it.unlike_pct <= most), "{name}: {:?}", out.unlikeness);
        assert!(!out.robot.guns.is_empty() && out.budget.textures <= fit::BITMAPS);
    }
}
