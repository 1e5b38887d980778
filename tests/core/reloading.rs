//! A scene that is read again keeps the fit, and the work that was done on it.

use std::sync::Arc;

use glam::DVec3;
use matcen::format::gltf;
use matcen::model::{Pose, Robot, Settings};
use matcen::session::{Command, FitChoices, Prompt, Purpose, Session};

use crate::compiler::shapes::{body, ring};
use crate::missions::author_folder::AuthorFolder;
use crate::session::Driver;
use crate::support::shared;

fn save_ring(author: &AuthorFolder, thickness: f64) {
    let robot = body(vec![ring(3.0, thickness, 48, 24)]);
    author.desk.write("ring.glb", gltf::write(&robot, &vec![None; robot.materials.len()]));
}

fn fit_to(driver: &mut Driver, points: usize) {
    driver.run(Command::StartFit);
    driver.run(Command::Refit(FitChoices { points, bitmaps: 2, protected: Vec::new() }));
    driver.wait_until(|session| matches!(session.prompt(), Some(Prompt::Fit(fit)) if fit.usable().is_some()));
    driver.run(Command::Accept);
}

fn dent(driver: &mut Driver) {
    let edit = |draft: &mut matcen::edit::Draft| {
        draft.rules.symmetry = false;
        Arc::make_mut(&mut draft.robot.submodels[0].chunks[0]).points[0] *= 0.9;
        Ok(())
    };
    driver.run(Command::Edit("Dent".into(), Box::new(edit)));
}

fn thickness(session: &Session) -> f64 {
    session.state().robot.bounds().size().min_element() / 2.0
}

#[test]
fn a_fitted_robot_is_fitted_again_when_its_scene_is_saved_and_asks_only_if_it_was_edited() {
    let author = AuthorFolder::new();
    save_ring(&author, 1.0);
    let mut first = Driver::open(&author, "ring.glb");
    fit_to(&mut first, 120);
    first.use_path(Purpose::Save, "ring.matcen");
    drop(first);

    let mut open = Driver::open(&author, "ring.matcen");
    save_ring(&author, 0.5);
    open.wait_until(|session| thickness(session) < 0.7 || session.prompt().is_some());
    let robot = &open.session.state().robot;
    assert!(open.session.prompt().is_none() && robot.points().count() <= 120);
    assert_eq!((robot.point_budget, robot.fit_record.as_ref().unwrap().bitmaps), (Some(120), 2));

    dent(&mut open);
    save_ring(&author, 1.0);
    open.wait_until(|session| matches!(session.prompt(), Some(Prompt::Reload(_))));
    open.run(Command::Accept);
    assert!(thickness(&open.session) > 0.8 && open.session.state().robot.points().count() <= 120);
}

#[test]
fn a_new_clip_time_keeps_the_fit_and_the_edits() {
    let author = AuthorFolder::new();
    author.desk.write("a.glb", std::fs::read(crate::downloads::path("gun-in-hips.glb")).unwrap());
    let mut open = Driver::open(&author, "a.glb");
    fit_to(&mut open, 45);
    dent(&mut open);
    let before = open.session.state().robot.clone();
    assert!(before.fit_record.is_some());

    let reading = open.session.reading().unwrap();
    let mut fire = reading.clips.used.iter().find(|choice| choice.pose == Pose::Fire).unwrap().clone();
    fire.seconds = fire.seconds.map(|seconds| seconds / 4.0);
    let options = Settings { clips: vec![fire], ..reading.options.clone() };
    let wanted = matcen::files::OpenOptions { settings: options.clone(), ..Default::default() };
    let wanted = matcen::files::open(&author.desk.path("a.glb"), &wanted).unwrap().robot;
    open.run(Command::ReloadWith(options.into(), "Choose a clip".into()));

    let after = &open.session.state().robot;
    assert!(open.session.prompt().is_none());
    assert_eq!(after.surface_checksum(), before.surface_checksum());
    let muzzle = |robot: &Robot| -> DVec3 {
        let skeleton = robot.skeleton();
        let gun = robot.guns[0];
        skeleton.motions(&skeleton.angles(Some(Pose::Fire)))[gun.submodel.index()].transform_point3(gun.position)
    };
    assert!(muzzle(after).distance(muzzle(&wanted)) < 0.25 * muzzle(&before).distance(muzzle(&wanted)));
}

#[test]
fn the_window_asks_where_blender_is_and_remembers_it() {
    let author = AuthorFolder::new();
    author.desk.write("settings/game.toml", "blender = 'no-such-program'");
    author.desk.write("a.blend", std::fs::read(crate::downloads::path("packed.blend")).unwrap());
    let mut open = Driver::start(&author, Some("a.blend"));
    open.settle();
    assert!(matches!(open.session.prompt(), Some(Prompt::Blender)));

    // Any program will do to show that it is run.
    open.run(Command::UsePath(Purpose::Blender, env!("CARGO_BIN_EXE_matcen").into()));
    let has_failed = |text: &str| text.contains("Blender could not export it");
    assert!(matches!(open.session.prompt(), Some(Prompt::Message { text, .. }) if has_failed(text)));
    assert!(!String::from_utf8(author.desk.read("settings/game.toml")).unwrap().contains("no-such-program"));
}

#[test]
#[ignore = "needs ../shared"]
fn a_blend_is_followed_when_blender_saves_it() {
    let author = AuthorFolder::new();
    author.desk.write("claw.blend", std::fs::read(shared("blender/claw.blend")).unwrap());
    let mut open = Driver::open(&author, "claw.blend");
    let points = open.session.state().robot.points().count();
    let script = "import bpy; bpy.ops.mesh.primitive_cube_add(size=0.5); bpy.ops.wm.save_mainfile()";
    let mut blender = std::process::Command::new("blender");
    blender.args(["--background", "--factory-startup"]).arg(author.desk.path("claw.blend"));
    assert!(blender.args(["--python-expr", script]).output().unwrap().status.success());
    open.wait_until(|session| session.state().robot.points().count() == points + 8);
}
