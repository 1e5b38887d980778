//! The renderer, and `matcen render`.

use std::sync::Arc;

use assert_cmd::cargo::cargo_bin_cmd;
use glam::{DAffine3, DVec3, dvec3};
use image::RgbaImage;
use matcen::edit::Document;
use matcen::edit::ops::{self, Primitive};
use matcen::game::Shown;
use matcen::geometry::{Aspect, Camera};
use matcen::model::{Glow, Program, Rgb555, Robot, Step};
use matcen::render::{Mode, Renderer, Samples, Scene, Shot, Target};
use matcen::report::Progress;

use crate::window::repository;

const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// A small green box in front of a large blue one.
fn boxes() -> (Robot, Program) {
    let mut document = Document::new(Robot::default());
    for (z, size, colour) in [(0.0, 3.0, BLUE), (3.0, 1.0, GREEN)] {
        let add = |draft: &mut _| ops::add_primitive(draft, Primitive::Box, 4, dvec3(0.0, 0.0, z), DVec3::splat(size));
        document.edit("Add", add).unwrap();
        document.edit("Paint", |draft| ops::paint_new_colour(draft, Rgb555::from_srgb(colour))).unwrap();
    }
    let assessment = matcen::check::assess(document.robot(), &Default::default(), &Progress::default()).unwrap();
    (document.robot().clone(), assessment.built.unwrap().program)
}

struct TestScene {
    renderer: Renderer,
    scene: Scene,
}

impl TestScene {
    fn new(robot: &Robot, front: Shown) -> Self {
        let renderer = Renderer::headless().unwrap();
        let mut scene = renderer.new_scene();
        scene.set_robot(robot, &[Shown::Unknown, Shown::Colour(BLUE), front], |_, _| true);
        Self { renderer, scene }
    }

    /// The colour a little beside the middle of the front view.
    fn middle(&self, mode: Mode) -> [u8; 3] {
        let target = Target::new(self.renderer.gpu(), [200, 200], Samples::Four);
        self.renderer.draw(&self.scene, &Shot::new(Camera::default().facing(Aspect::Front), mode), &target);
        let [red, green, blue, _] = target.read(self.renderer.gpu()).unwrap()[(103, 103)].0;
        [red, green, blue]
    }
}

#[test]
fn the_game_mode_shows_flat_colours_as_the_palette_does() {
    let (robot, program) = boxes();
    let in_palette = [89, 182, 121];
    let mut test_scene = TestScene::new(&robot, Shown::Colour(in_palette));
    test_scene.scene.set_program(Some((Arc::new(program), robot.texture_list())));
    assert_eq!(test_scene.middle(Mode::Game), in_palette);
}

#[test]
fn the_game_mode_has_no_depth_buffer_and_the_errors_mode_shows_the_difference() {
    let (robot, mut program) = boxes();
    let mut test_scene = TestScene::new(&robot, Shown::Colour(GREEN));
    test_scene.scene.set_program(Some((Arc::new(program.clone()), robot.texture_list())));
    assert_eq!(test_scene.middle(Mode::Game), GREEN, "flat colours are not lit");
    assert!(matches!(test_scene.middle(Mode::Errors), [red, green, blue] if red == green && green == blue));

    program.steps = program.draw_order(DVec3::Z * 100.0).into_iter().rev().map(Step::Polygon).collect();
    test_scene.scene.set_program(Some((Arc::new(program), robot.texture_list())));
    assert_eq!((test_scene.middle(Mode::Game), test_scene.middle(Mode::Errors)), (BLUE, [255, 0, 0]));
    assert!(matches!(test_scene.middle(Mode::Textured), [0, 150..=255, 0]));
}

#[test]
fn clear_texels_are_cut_out_and_submodels_move() {
    let robot = boxes().0;
    let mut test_scene =
        TestScene::new(&robot, Shown::Image(Arc::new(RgbaImage::from_pixel(2, 2, [255, 0, 0, 0].into()))));
    assert!(matches!(test_scene.middle(Mode::Textured), [0, 0, 150..=255]));
    test_scene.scene.set_motions(&[DAffine3::from_translation(DVec3::X * 4.0)], false);
    assert!(matches!(test_scene.middle(Mode::Textured), [20..70, 20..70, 20..70]), "only the background is left");
}

#[test]
fn back_faces_and_open_chunks_are_loud() {
    let mut robot = boxes().0;
    let front = Arc::make_mut(&mut robot.submodels[0].chunks[1]);
    front.polygons.iter_mut().for_each(|face| face.flip());
    assert!(matches!(TestScene::new(&robot, Shown::Unknown).middle(Mode::Normals), [150..=255, ..70, ..70]));

    let mut robot = boxes().0;
    assert!(matches!(TestScene::new(&robot, Shown::Unknown).middle(Mode::Chunks), [..140, ..160, ..170]));
    let front = Arc::make_mut(&mut robot.submodels[0].chunks[1]);
    let points = front.points.clone();
    front.polygons.retain(|face| face.points().any(|point| points[point.index()].z > 3.0));
    assert!(matches!(TestScene::new(&robot, Shown::Unknown).middle(Mode::Chunks), [170..=255, ..90, 140..=255]));
}

#[test]
fn the_command_draws_each_mode_pose_and_eye() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("claw.PNG");
    let draw = |options: &str| {
        let mut command = cargo_bin_cmd!("matcen");
        command.arg("render").arg(repository("sample_models/claw.glb")).arg("-o").arg(&out).args(["--size", "96x64"]);
        command.args(options.split_whitespace()).assert().success();
        image::open(&out).unwrap().into_rgba8()
    };
    let options =
        ["", "--mode chunks", "--mode normals", "--mode game", "--mode errors", "--pose FIRE", "--eye -9,2,-9"];
    let pictures = options.map(draw);
    assert!(pictures.iter().all(|picture| picture.dimensions() == (96, 64)));
    assert!(pictures.iter().all(|picture| pictures.iter().filter(|other| *other == picture).count() == 1));
    assert_eq!(draw(""), pictures[0]);
}

#[test]
fn without_an_adapter_the_command_says_how_to_get_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = cargo_bin_cmd!("matcen");
    command.env("WGPU_BACKEND", "noop").arg("render").arg(repository("sample_models/drone.glb"));
    let output = command.arg("-o").arg(folder.path().join("out.png")).assert().code(2).get_output().clone();
    assert!(String::from_utf8_lossy(&output.stderr).contains("mesa-vulkan-drivers"));
    assert!(!folder.path().join("out.png").exists());
}

#[test]
fn the_engine_glows_as_dimly_as_on_a_robot_at_rest() {
    let mut robot = boxes().0;
    Arc::make_mut(&mut robot.submodels[0].chunks[1]).polygons.iter_mut().for_each(|it| it.glow = Some(Glow::ENGINE));
    let white = Shown::Image(Arc::new(RgbaImage::from_pixel(4, 4, [255; 4].into())));
    assert_eq!(TestScene::new(&robot, white).middle(Mode::Textured), [51; 3]);
}

#[test]
fn the_game_mode_lights_flat_colours_if_a_mission_would() {
    let seen_aslant = |flat_colours| {
        let (robot, program) = boxes();
        let mut test_scene = TestScene::new(
            &crate::support::with_settings(robot.clone(), |settings| settings.flat_colours = Some(flat_colours)),
            Shown::Colour(GREEN),
        );
        test_scene.scene.set_program(Some((Arc::new(program), robot.texture_list())));
        test_scene.scene.set_motions(&[DAffine3::from_rotation_y(0.7)], false);
        test_scene.middle(Mode::Game)
    };
    assert!(seen_aslant(true) == BLUE && seen_aslant(false)[2] < 230);
}

#[test]
fn a_picture_with_one_sample_differs_only_at_edges_and_keeps_its_thin_lines() {
    let (robot, _) = boxes();
    let TestScene { renderer, scene } = TestScene::new(&robot, Shown::Colour(GREEN));
    let picture = |samples, wireframe| {
        let target = Target::new(renderer.gpu(), [400, 400], samples);
        let marks = matcen::render::Marks { wireframe, ..Default::default() };
        renderer.draw(
            &scene,
            &Shot { marks, grid: Some(1.0), ..Shot::new(Camera::default(), Mode::Textured) },
            &target,
        );
        target.read(renderer.gpu()).unwrap()
    };
    let gaps = |a: &RgbaImage, b: &RgbaImage| Vec::from_iter(a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)));
    let [plain, smooth] = [Samples::One, Samples::Four].map(|samples| [false, true].map(|it| picture(samples, it)));
    assert!(gaps(&plain[0], &smooth[0]).iter().filter(|&&gap| gap > 8).count() < plain[0].len() / 100);
    let [plain_lines, smooth_lines] =
        [plain, smooth].map(|[bare, lined]| gaps(&bare, &lined).into_iter().map(f64::from).sum::<f64>());
    assert!((0.75..1.33).contains(&(plain_lines / smooth_lines)), "{plain_lines} {smooth_lines}");
}
