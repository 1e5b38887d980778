//! The application layer, with no window.

use std::sync::Arc;

use matcen::edit::{Editor, Waker};
use matcen::files::Format;
use matcen::model::{Destination, Replaced};
use matcen::report::Progress;
use matcen::session::{Games, Loaded, ModLayer, SavePlan, Session};

use crate::missions::workshop::{HOG, Workshop, small_robot};

struct Open<'a> {
    shop: &'a Workshop,
    session: Session,
    editor: Editor,
}

impl<'a> Open<'a> {
    fn file(shop: &'a Workshop, name: &str) -> Self {
        let (games, waker): (_, Waker) =
            (Games::new(shop.game.clone().into(), &shop.desk.path("settings")), Arc::new(|| ()));
        let loaded = Loaded::read(&shop.desk.path(name), &games).unwrap();
        let mut session = Session::new(games);
        let (editor, failures) = session.take_up(loaded, false, &waker);
        assert_eq!(failures, []);
        Self { shop, session, editor }
    }

    /// Returns the robot's number, if it went into the game.
    fn write(&mut self, name: &str) -> Option<usize> {
        let path = self.shop.desk.path(name);
        let is_save = Format::of(&path) == Ok(Format::Project);
        let written = self.session.writing(&self.editor.document, &path, is_save)(&Progress::default());
        self.session.take_written(&mut self.editor.document, &written);
        written.result.unwrap().number
    }

    fn is_modified(&self) -> bool {
        self.session.is_modified(&self.editor.document)
    }
}

#[test]
fn a_project_is_as_it_was_left_even_in_another_folder() {
    let shop = Workshop::new();
    shop.desk.expect(0, "convert arm.matcen arm.glb");
    let mut left = Open::file(&shop, "arm.glb");
    let session = &mut left.session;
    session.destination = Destination { lenders: vec![1], keep_size: true, dither: true, ..Destination::robot(2) };
    (session.checks.trim, left.editor.document.rules.symmetry) = (false, true);
    session.games.lay(Some(ModLayer::read(&shop.game, &shop.desk.path(HOG), Some("two.rl2".into())).unwrap()));
    session.aim_at(&shop.desk.path("two.hxm"));
    left.write("work.matcen");
    assert!(!left.is_modified());

    for name in ["work.matcen", "arm.glb", HOG] {
        shop.desk.write(&format!("moved/{name}"), shop.desk.read(name));
    }
    let mut found = Open::file(&shop, "moved/work.matcen");
    let session = &found.session;
    let document = &found.editor.document;
    assert_eq!(
        (&session.destination, session.checks.trim, document.rules.symmetry),
        (&left.session.destination, false, true)
    );
    assert_eq!(
        (session.games.shown.art.palette_name(), &session.output),
        ("water", &Some(shop.desk.path("moved/two.hxm")))
    );
    let link = session.link.as_ref().unwrap();
    assert!(link.is_to(&shop.desk.path("moved/arm.glb")) && link.is_following() && !link.take_stale());
    assert!(!found.is_modified());
    found.session.destination.replaced = Some(Replaced::Robot(0));
    assert!(found.is_modified(), "a project's choices are work too");
}

#[test]
fn a_scene_that_changed_while_the_project_was_closed_is_reloaded_with_the_work_kept() {
    let shop = Workshop::new();
    shop.desk.expect(0, "convert arm.matcen a.glb");
    let mut left = Open::file(&shop, "a.glb");
    let moved = left.editor.edit("Move the gun", |draft| {
        draft.robot.guns[0].position.x = 0.5;
        Ok(())
    });
    left.write("a.matcen");
    let mut wider = small_robot(1, 1, 2.0);
    Arc::make_mut(&mut wider.submodels[0].chunks[0]).points.iter_mut().for_each(|point| point.y *= 2.0);
    shop.save("wider", &wider);
    shop.desk.expect(0, "convert wider.matcen a.glb");

    let Open { mut session, mut editor, .. } = Open::file(&shop, "a.matcen");
    let link = session.link.as_ref().unwrap();
    assert!(moved && link.take_stale());
    let reloaded = link.reloading(&editor.document, session.games.shown.clone(), None)().unwrap();
    assert_eq!(reloaded.reload.losses, [""; 0]);
    session.take_reloaded(&mut editor.document, reloaded);
    assert_eq!((editor.state().robot.guns[0].position.x, editor.state().robot.bounds().max.y.round()), (0.5, 2.0));
}

#[test]
fn the_window_and_the_commands_write_the_same_bytes() {
    let shop = Workshop::new();
    let mut robot = small_robot(2, 2, 2.0);
    robot.stats.strength = Some(60.0);
    shop.save("a", &robot);
    let mut open = Open::file(&shop, "a.matcen");
    open.session.destination = Destination { lenders: vec![0], dither: true, ..Destination::robot(2) };
    open.session.checks.trim = false;
    open.write("window.hxm");
    open.write("chosen.matcen");
    let room = open.session.making_room(&open.editor.document)(&Progress::default()).unwrap();
    assert_eq!(room.exported.number, Some(2));

    shop.desk.write(".config/matcen/game.toml", "game = 'd2'");
    shop.desk.expect(0, "convert a.matcen options.hxm --game d2 --replace 2 --borrow 0 --dither --no-trim");
    shop.desk.expect(0, "convert chosen.matcen project.hxm --game d2");
    shop.desk.expect(0, "play chosen.matcen --game d2 --out .");
    let loose = |stem: &str| ["hxm", "pog"].map(|end| shop.desk.read(&format!("{stem}.{end}")));
    let played =
        matcen::game::Mission::open(&shop.desk.path("matcen.hog")).unwrap().custom_files("room").unwrap().write();
    assert!([loose("options"), loose("project"), played].iter().all(|files| *files == loose("window")));
    for entry in ["a; slot = 2; borrow = [0]; dither = true; trim = false", "chosen"] {
        shop.build(&[entry]);
        assert!(shop.files("one").write() == loose("window"), "{entry}");
    }
    if cfg!(target_os = "linux") {
        open.write("window.pol");
        shop.desk.expect(0, "convert chosen.matcen remembered.pol");
        assert!(shop.desk.read("window.pol") == shop.desk.read("remembered.pol"), "both use the remembered game");
    }
}

#[test]
fn another_robot_in_the_slot_is_known_and_not_suggested() {
    let shop = Workshop::new();
    let mut first = Open::file(&shop, "still.matcen");
    let usual = first.write("l.hxm");
    assert_eq!(first.session.displaced_robot(&first.editor.document), None, "its own robot is no other");

    shop.save("other", &small_robot(0, 3, 1.1));
    let Open { mut session, editor, .. } = Open::file(&shop, "other.matcen");
    assert_eq!(session.slot(&editor.document), usual);
    session.aim_at(&shop.desk.path("l.hxm"));
    assert_ne!(session.slot(&editor.document), usual);
    session.destination.replaced = usual.map(Replaced::Robot);
    assert_eq!(session.displaced_robot(&editor.document), usual);
}

#[test]
fn saving_asks_where_it_would_lose_something() {
    let shop = Workshop::new();
    let plan = |open: &Open| open.session.save_plan(&open.editor.document);
    let mut open = Open::file(&shop, "arm.matcen");
    assert_eq!(plan(&open), SavePlan::Write(shop.desk.path("arm.matcen")));
    shop.save("arm", &small_robot(0, 1, 1.0));
    assert!(matches!(plan(&open), SavePlan::Ask { is_changed: true, .. }));
    open.write("arm.pol");
    open.write("arm.glb");
    assert!(matches!(plan(&Open::file(&shop, "arm.pol")), SavePlan::Ask { is_changed: false, .. }));
    assert_eq!(plan(&Open::file(&shop, "arm.glb")), SavePlan::ChoosePath);
}

#[test]
fn a_game_is_used_even_if_it_cannot_be_remembered() {
    let shop = Workshop::new();
    let mut games = Games::new(Arc::default(), &shop.desk.path("settings"));
    shop.desk.write("settings/game.toml", "game = ");
    assert!(games.recall().is_err() && games.choose(Some((shop.game.clone(), shop.desk.path("d2")))).is_err());
    assert!(games.has_game() && shop.desk.read("settings/game.toml") == b"game = ");
}
