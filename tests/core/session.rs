//! The application's workflows, with no window.

use std::sync::Arc;
use std::time::{Duration, Instant};

use matcen::edit::RecoveredFile;
use matcen::model::{Engine, Replaced, Settings};
use matcen::report::Progress;
use matcen::session::{Command, Event, Games, MissionCommand, Next, Previews, Prompt, Purpose, Screen, Session, Setup};
use serde_json::json;

use crate::missions::author_folder::{AuthorFolder, HOG, small_robot};
use crate::toy_scene::{Scene, cuboid};

/// A session on a mission author's folder, driven as a window would drive it.
pub struct Driver<'a> {
    author: &'a AuthorFolder,
    pub session: Session,
}

impl<'a> Driver<'a> {
    pub fn start(author: &'a AuthorFolder, file: Option<&str>) -> Self {
        let setup = Setup {
            settings_folder: author.desk.path("settings"),
            recovery_folder: author.desk.path("recovery"),
            game: author.game.clone().into(),
            file: file.map(|name| author.desk.path(name)),
            ..Setup::default()
        };
        let mut session = Session::new(setup, Arc::new(|| ()));
        session.start();
        Self { author, session }
    }

    pub fn open(author: &'a AuthorFolder, name: &str) -> Self {
        let mut driver = Self::start(author, Some(name));
        driver.settle();
        assert!(driver.session.prompt().is_none());
        driver
    }

    #[track_caller]
    pub fn wait_until(&mut self, has_happened: impl Fn(&Session) -> bool) {
        let started = Instant::now();
        loop {
            self.session.update(Previews::default());
            if has_happened(&self.session) {
                return;
            }
            assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn settle(&mut self) {
        self.wait_until(|session| !session.is_busy());
    }

    pub fn run(&mut self, command: Command) {
        self.session.run(command);
        self.settle();
    }

    pub fn use_path(&mut self, purpose: Purpose, name: &str) {
        self.run(Command::UsePath(purpose, self.author.desk.path(name)));
    }

    fn move_gun(&mut self) {
        self.run(Command::Edit(
            "Move the gun".into(),
            Box::new(|draft| {
                draft.robot.guns[0].position.x = 0.5;
                Ok(())
            }),
        ));
    }

    /// The title of the message that is open, which is then closed.
    fn take_message(&mut self) -> String {
        let Some(Prompt::Message { title, .. }) = self.session.prompt() else { panic!("no message is open") };
        let title = title.clone();
        self.run(Command::Dismiss);
        title
    }
}

#[test]
fn a_project_is_as_it_was_left_even_in_another_folder() {
    let author = AuthorFolder::new();
    author.desk.expect(0, "convert arm.matcen arm.glb");
    let mut left = Driver::open(&author, "arm.glb");
    left.use_path(Purpose::Mod, HOG);
    left.run(Command::ShowModLevel("two.rl2".into()));
    let settings = Settings {
        borrow: Some(vec![1]),
        keep_size: true,
        dither: Some(true),
        trim: Some(false),
        ..Settings::replacing_robot(2)
    };
    left.run(Command::SetSettings(settings.clone().into()));
    left.session.editor.document.rules.symmetry = true;
    left.use_path(Purpose::Export, "two.hxm");
    left.use_path(Purpose::Save, "work.matcen");
    assert!(!left.session.is_modified());

    for name in ["work.matcen", "arm.glb", HOG] {
        author.desk.write(&format!("moved/{name}"), author.desk.read(name));
    }
    let mut found = Driver::open(&author, "moved/work.matcen");
    let session = &found.session;
    assert_eq!(session.state().robot.settings, settings);
    assert!(session.editor.document.rules.symmetry);
    assert_eq!(session.games.shown.art.palette_name(), "water");
    assert_eq!(session.output, Some(author.desk.path("moved/two.hxm")));
    let link = session.link.as_ref().unwrap();
    assert!(link.is_to(&author.desk.path("moved/arm.glb")) && link.is_following());
    assert!(!session.is_modified() && session.editor.document.undo_names().next().is_none());
    found.run(Command::SetReplaced(Some(Replaced::Robot(0))));
    assert!(found.session.is_modified(), "a project's choices are work too");
}

#[test]
fn a_scene_that_changed_while_the_project_was_closed_is_reloaded_with_the_work_kept() {
    let author = AuthorFolder::new();
    author.desk.expect(0, "convert arm.matcen a.glb");
    let mut left = Driver::open(&author, "a.glb");
    left.move_gun();
    left.use_path(Purpose::Save, "a.matcen");
    let mut wider = small_robot(1, 1, 2.0);
    Arc::make_mut(&mut wider.submodels[0].chunks[0]).points.iter_mut().for_each(|point| point.y *= 2.0);
    author.save("wider", &wider);
    author.desk.expect(0, "convert wider.matcen a.glb");

    let found = Driver::open(&author, "a.matcen");
    let robot = &found.session.state().robot;
    assert_eq!((robot.guns[0].position.x, robot.bounds().max.y.round()), (0.5, 2.0));
}

#[test]
fn the_window_and_the_commands_write_the_same_bytes() {
    let author = AuthorFolder::new();
    let mut robot = small_robot(2, 2, 2.0);
    robot.stats.strength = Some(60.0);
    author.save("a", &robot);
    let mut open = Driver::open(&author, "a.matcen");
    let settings = Settings {
        slot: Some(Replaced::Robot(2)),
        borrow: Some(vec![0]),
        dither: Some(true),
        trim: Some(false),
        ..robot.settings
    };
    open.run(Command::SetSettings(settings.into()));
    open.use_path(Purpose::Hxm, "window.hxm");
    open.use_path(Purpose::Save, "chosen.matcen");
    let room = open.session.making_room()(&Progress::default()).unwrap();
    assert_eq!(room.installed.replaced, Replaced::Robot(2));

    author.desk.write(".config/matcen/game.toml", "game = 'd2'");
    author.desk.expect(0, "convert a.matcen options.hxm --game d2 --replace 2 --borrow 0 --dither --no-trim");
    author.desk.expect(0, "convert chosen.matcen project.hxm --game d2");
    author.desk.expect(0, "play chosen.matcen --game d2 --out .");
    let loose = |stem: &str| ["hxm", "pog"].map(|end| author.desk.read(&format!("{stem}.{end}")));
    let played =
        matcen::game::Mission::open(&author.desk.path("matcen.hog")).unwrap().custom_files("room").unwrap().write();
    assert!([loose("options"), loose("project"), played].iter().all(|files| *files == loose("window")));
    for entry in ["a; slot = 2; borrow = [0]; dither = true; trim = false", "chosen"] {
        author.build(&[entry]);
        assert!(author.files("one").write() == loose("window"), "{entry}");
    }
    if cfg!(target_os = "linux") {
        open.use_path(Purpose::Export, "window.pol");
        author.desk.expect(0, "convert chosen.matcen remembered.pol");
        assert!(author.desk.read("window.pol") == author.desk.read("remembered.pol"), "both use the remembered game");
    }
}

#[test]
fn another_robot_in_the_slot_is_not_suggested_and_is_replaced_only_when_agreed() {
    let author = AuthorFolder::new();
    let mut first = Driver::open(&author, "still.matcen");
    let usual = first.session.slot();
    first.use_path(Purpose::Hxm, "l.hxm");
    assert_eq!(first.session.displaced_robot(), None, "its own robot is no other");
    let written = author.desk.read("l.hxm");

    author.save("other", &small_robot(0, 3, 1.1));
    let mut second = Driver::open(&author, "other.matcen");
    assert_eq!(second.session.slot(), usual);
    second.use_path(Purpose::Export, "l.hxm");
    assert_ne!(second.session.slot(), usual);
    second.run(Command::SetReplaced(usual.map(Replaced::Robot)));
    second.use_path(Purpose::Hxm, "l.hxm");
    assert!(matches!(second.session.prompt(), Some(Prompt::Displace(..))) && author.desk.read("l.hxm") == written);
    second.run(Command::Accept);
    assert!(author.desk.read("l.hxm") != written);
}

#[test]
fn saving_asks_where_it_would_lose_something() {
    let author = AuthorFolder::new();
    let saved = |name: &str| {
        let mut driver = Driver::open(&author, name);
        driver.run(Command::Save);
        driver
    };
    let mut open = saved("arm.matcen");
    assert!(open.session.prompt().is_none());
    author.save("arm", &small_robot(0, 1, 1.0));
    open.run(Command::Save);
    assert!(matches!(open.session.prompt(), Some(Prompt::Overwrite { is_changed: true, .. })));
    open.use_path(Purpose::Export, "arm.pol");
    open.use_path(Purpose::Export, "arm.glb");
    assert!(matches!(saved("arm.pol").session.prompt(), Some(Prompt::Overwrite { is_changed: false, .. })));
    assert!(matches!(saved("arm.glb").session.prompt(), Some(Prompt::Path(Purpose::Save))));
}

#[test]
fn unsaved_work_is_saved_before_quitting_and_a_cancelled_save_quits_nothing() {
    let author = AuthorFolder::new();
    author.desk.expect(0, "convert arm.matcen a.glb");
    let mut open = Driver::open(&author, "a.glb");
    open.move_gun();
    for command in [Command::Leave(Next::Quit), Command::Save, Command::Dismiss] {
        open.run(command);
    }
    open.use_path(Purpose::Save, "first.matcen");
    assert!(!open.session.take_events().contains(&Event::Quit));

    open.run(Command::GoToStep(0));
    open.run(Command::Leave(Next::Quit));
    assert!(matches!(open.session.prompt(), Some(Prompt::Unsaved(_))));
    open.run(Command::Save);
    assert!(open.session.take_events().contains(&Event::Quit) && !open.session.is_modified());
}

#[test]
fn unsaved_work_is_offered_to_the_next_session() {
    let author = AuthorFolder::new();
    Driver::open(&author, "arm.matcen").move_gun();
    let mut next = Driver::start(&author, None);
    assert_eq!((next.session.screen, next.session.recovered.len()), (Screen::Start, 1));
    next.run(Command::Recover(0));
    assert_eq!(next.session.title().unwrap(), "arm.matcen • unsaved");
    assert_eq!(next.session.state().robot.guns[0].position.x, 0.5);
    next.run(Command::Leave(Next::Quit));
    next.run(Command::Accept);
    drop(next);
    assert!(RecoveredFile::find(&author.desk.path("recovery")).is_empty());
}

#[test]
fn the_size_limit_of_a_pof_does_not_hold_an_hxm() {
    let author = AuthorFolder::new();
    let mut open = Driver::open(&author, "still.matcen");
    // More model data than a POF may have, in fewer points than the engine's limit.
    let enlarge = |draft: &mut matcen::edit::Draft| {
        let body = &mut draft.robot.submodels[0];
        let slab = |number: u32| {
            let mut chunk = matcen::model::Chunk::clone(&body.chunks[0]);
            chunk.points.iter_mut().for_each(|point| point.x += 3.0 * f64::from(number));
            Arc::new(chunk)
        };
        body.chunks = (0..80).map(slab).collect();
        Ok(())
    };
    open.run(Command::Edit("Enlarge".into(), Box::new(enlarge)));
    open.run(Command::SetChecks(matcen::check::Options { pof: true, ..open.session.checks.clone() }));
    assert!(open.session.verdict().unwrap().assessment.budget.bytes > matcen::model::limits::POF_BYTES);
    open.use_path(Purpose::Hxm, "big.hxm");
    assert!(open.take_message().ends_with("is replaced"));
}

#[test]
fn a_member_that_could_not_be_opened_does_not_take_the_next_project_as_its_source() {
    let author = AuthorFolder::new();
    author.recipe("", &["gone; slot = 2"]);
    let recipe = author.desk.read("r.toml");
    let mut open = Driver::open(&author, "r.toml");
    open.run(Command::Mission(MissionCommand::Edit(Replaced::Robot(2))));
    assert_eq!(open.take_message(), "gone.matcen cannot be opened");
    open.use_path(Purpose::Open, "still.matcen");
    assert_eq!(open.session.screen, Screen::Editor);
    open.run(Command::Leave(Next::Close));
    assert!(open.session.screen == Screen::Mission && author.desk.read("r.toml") == recipe);
    open.run(Command::Mission(MissionCommand::Close));
    assert_eq!(open.session.screen, Screen::Start);
}

#[test]
fn a_mission_follows_the_images_of_its_scenes() {
    let author = AuthorFolder::new();
    let mut scene = Scene::new();
    let image = scene.add("images", json!({ "uri": "paint.png" }));
    let texture = scene.add("textures", json!({ "source": image }));
    let paint = scene.add("materials", json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": texture } } }));
    scene.object(json!({ "name": "Body" }), &cuboid([1.0; 3]), &[], Some(paint));
    author.desk.write("box.gltf", scene.bytes());
    let save_paint = |colour: [u8; 4]| {
        image::RgbaImage::from_pixel(64, 64, colour.into()).save(author.desk.path("paint.png")).unwrap();
    };
    save_paint([255, 0, 0, 255]);
    author.desk.write("r.toml", format!("mission = '{HOG}'\n[[robot]]\nsource = 'box.gltf'\nslot = 2\n"));
    let materials = |session: &Session| {
        let result = session.mission.as_ref().unwrap().result(0).unwrap();
        result.as_ref().unwrap().model.as_ref().unwrap().compiled.robot.materials.clone()
    };
    let mut open = Driver::open(&author, "r.toml");
    let red = materials(&open.session);
    save_paint([0, 0, 255, 255]);
    open.wait_until(|session| materials(session) != red);
}

#[test]
fn a_plan_is_finished_even_if_playing_or_building_interrupts_it() {
    let author = AuthorFolder::new();
    author.recipe("", &["still; slot = 2"]);
    // A program that is named is never looked for elsewhere, so the real game cannot start.
    author.desk.write("settings/game.toml", "rebirth = 'no/such/program'");
    for commands in [
        [Command::Mission(MissionCommand::Play), Command::Dismiss],
        [Command::Mission(MissionCommand::Build), Command::CancelWork],
    ] {
        let mut open = Driver::start(&author, Some("r.toml"));
        open.wait_until(|session| session.screen == Screen::Mission);
        open.session.run_all(commands.into());
        open.settle();
        assert!(open.session.mission.unwrap().result(0).is_some_and(Result::is_ok));
    }
}

#[test]
fn a_game_is_used_even_if_it_cannot_be_remembered() {
    let author = AuthorFolder::new();
    let mut games = Games::new(Arc::default(), &author.desk.path("settings"));
    author.desk.write("settings/game.toml", "game = ");
    assert!(games.recall().is_err() && games.choose(Some((author.game.clone(), author.desk.path("d2")))).is_err());
    assert!(games.has_game() && author.desk.read("settings/game.toml") == b"game = ");
}

#[test]
fn an_entry_opens_in_the_editor_as_the_mission_builds_it() {
    let author = AuthorFolder::new();
    let mut robot = small_robot(2, 3, 2.0);
    robot.settings.engine = None;
    author.save("a", &robot);
    let project = author.desk.read("a.matcen");
    let member = Replaced::Robot(1);
    let opened_with = |keys: &str| {
        author.recipe("", &[&format!("a; slot = 1; {keys}")]);
        let mut open = Driver::open(&author, "r.toml");
        let built = open.session.mission.as_ref().unwrap().result(0).unwrap().clone().unwrap().model.unwrap().compiled;
        open.run(Command::Mission(MissionCommand::Edit(member)));
        (open, built)
    };

    let (open, _) = opened_with("stats.strength = 5");
    assert_eq!(
        open.session.file.path,
        Some(author.desk.path("a.matcen")),
        "a project that is built as it is, is edited"
    );

    let (open, built) = opened_with("fit = 24");
    assert!(built.unlikeness.is_some() && open.session.state().robot.submodels == built.robot.submodels);
    assert_eq!(open.session.verdict().unwrap().assessment.budget, built.budget);

    let (mut open, _) = opened_with("turn = 90; engine = 'opengl'");
    let edited = open.session.state().robot.clone();
    assert_eq!((edited.guns[0].position, edited.settings.engine()), (glam::DVec3::X * 2.0, Engine::OpenGl));
    open.use_path(Purpose::Save, "b.matcen");
    open.run(Command::Leave(Next::Close));
    let entry = &open.session.mission.as_ref().unwrap().open.recipe.robots[0];
    assert_eq!((entry.source(), entry.settings.turn), (&*author.desk.path("b.matcen"), None), "it is turned only once");
    assert!(author.desk.read("a.matcen") == project, "other entries may share the first project");
}

#[test]
fn a_fit_of_one_robot_is_not_applied_to_the_next() {
    let author = AuthorFolder::new();
    let mut open = Driver::open(&author, "arm.matcen");
    open.run(Command::StartFit);
    open.use_path(Purpose::Open, "still.matcen");
    open.run(Command::Accept);
    assert_eq!(open.session.state().robot.submodels.len(), 1);
}

#[test]
fn a_sample_is_shown_with_the_game() {
    let author = AuthorFolder::new();
    let mut open = Driver::start(&author, None);
    open.run(Command::Leave(Next::Sample(&matcen::session::SAMPLES[1])));
    assert_eq!((open.session.screen, open.session.games.shown.edition), (Screen::Editor, author.game.edition));
}
