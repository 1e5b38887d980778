//! The `.matcen` project file.

use std::path::Path;

use glam::DVec3;
use matcen::format::project;
use matcen::geometry::Plane;
use matcen::model::{Glow, Links, Robot};
use matcen::open;
use matcen::report::Progress;
use matcen::{check, files, import};

/// Saved by the first release, and never to be saved again: every later version must open it whole.
const VERSION_1: &str = include_str!("data/version-1.matcen");

fn claw() -> Robot {
    files::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("sample_models/claw.glb"), &Default::default())
        .unwrap()
        .robot
}

fn round_trip(robot: &Robot) -> Robot {
    project::read(project::write(robot).unwrap().as_bytes()).unwrap()
}

#[test]
fn images_poses_guns_and_pins_survive() {
    let mut robot = claw();
    robot.submodels[1].name = "\"左\"\n\u{1b}[0m".into();
    robot.submodels[1].pinned_plane = Some(Plane::new(DVec3::ONE.normalize(), DVec3::X / 3.0));
    assert!(robot.skeleton().is_animated() && !robot.guns.is_empty());
    assert_eq!(round_trip(&robot), robot);
}

#[test]
fn a_game_model_is_still_unedited_after_saving() {
    let built = check::assess(&claw(), &Default::default(), &Progress::default()).unwrap().built.unwrap();
    let robot = import::from_stored(built.model).unwrap();
    assert!(round_trip(&robot) == robot && import::is_unedited(&round_trip(&robot)));
}

#[test]
fn version_1_opens_whole_however_it_was_saved() {
    let robot = project::read(VERSION_1.as_bytes()).unwrap();
    assert_eq!((robot.pinned_run, robot.point_budget), (true, Some(199)));
    let fin = &robot.submodels[1];
    let original = robot.original.as_ref().unwrap();
    assert_eq!(
        (robot.first_texture, robot.links),
        (7, Links { slot: 3, simpler: Some(4), dying: Some(5), dead: Some(6) })
    );
    assert_eq!((robot.stats.strength, robot.guns[0].position), (Some(40.0), DVec3::Z * 2.0));
    assert_eq!((&*fin.name, fin.pinned_plane.unwrap().offset, fin.joint.poses[2].heading), ("Flosse ß", -1.0, 4096));
    assert_eq!(robot.submodels[0].chunks[0].polygons[0].glow, Some(Glow::ENGINE));
    let texture = robot.materials[0].texture().unwrap();
    assert_eq!(
        (texture.image.as_ref().unwrap()[(1, 0)].0, texture.bitmap.as_deref()),
        ([0, 255, 0, 0], Some("rbot056"))
    );
    assert_eq!((original.polymodel.radius.0, original.guns.len(), robot.materials[1].emissive), (65536, 1, true));
    assert_eq!(round_trip(&robot), robot);

    let from_notepad = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    let opened = open::open_bytes(from_notepad.as_bytes(), Path::new("ROBOT.MATCEN"), &Default::default());
    assert_eq!(opened.unwrap().robot, robot);
}

#[test]
fn a_project_of_version_2_opens_whole() {
    let text = include_str!("data/version-2.matcen").replace("\r\n", "\n");
    let robot = project::read(text.as_bytes()).unwrap();
    assert_eq!((robot.settings.lenders(), robot.point_budget), (&[40][..], Some(150)));
    let version = format!("\"matcen\": {}", project::VERSION);
    assert!(project::write(&robot).unwrap() == text.replace("\"matcen\": 2", &version), "saving it loses nothing");
}

#[test]
fn moving_a_point_changes_one_line() {
    let mut robot = claw();
    let before = project::write(&robot).unwrap();
    std::sync::Arc::make_mut(&mut robot.submodels[0].chunks[0]).points[3].x += 1.0;
    assert_eq!(before.lines().zip(project::write(&robot).unwrap().lines()).filter(|(a, b)| a != b).count(), 1);
}

#[test]
fn damage_is_named() {
    for (sound, damaged, named) in [
        ("\"matcen\": 1", "\"matcen\": 99, \"novelty\": 0", "newer Matcen (format version 99"),
        ("[0,2,1]", "[0,2,9]", "submodel 0: chunk 0: polygon 0: it uses point 9"),
        ("\"parent\": 0", "\"parent\": 1", "submodel 1: its parents do not end at submodel 0"),
        ("\"material\":1", "\"material\":2", "there is no material 2"),
        ("\"first_texture\": 7", "\"frist_texture\": 7", "line 3"),
        ("[0.0,0.0,2.0]", "[0.0,0.0,2e300]", "gun 0"),
    ] {
        let error = project::read(VERSION_1.replace(sound, damaged).as_bytes()).unwrap_err().to_string();
        assert!(error.contains(named), "{error}");
    }
}

#[test]
fn no_mutation_panics() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        let mut bytes = VERSION_1.as_bytes().to_vec();
        let at = rng.usize(..bytes.len());
        bytes[at] = if bytes[at].is_ascii_digit() { rng.u8(b'0'..=b'9') } else { rng.u8(32..127) };
        if let Ok(robot) = project::read(&bytes) {
            check::assess(&robot, &Default::default(), &Progress::default()).unwrap();
        }
    }
}

#[test]
fn recovered_work_knows_its_file_from_any_folder() {
    let root = tempfile::tempdir().unwrap();
    matcen::edit::Autosave::start(root.path()).unwrap().keep(
        &Robot::default(),
        Default::default(),
        Some(Path::new("robot.matcen")),
    );
    let origin = matcen::edit::RecoveredFile::find(root.path()).remove(0).origin;
    assert_eq!(origin, Some(std::env::current_dir().unwrap().join("robot.matcen")));
}
