//! A mission author's folder: the toy game, a mission of two levels, and robots that are small enough to build often.

use std::sync::Arc;

use glam::DVec3;
use image::RgbaImage;
use matcen::build::BuildError;
use matcen::files::{self, ExportOptions};
use matcen::format::bitmap::Bitmap;
use matcen::format::hog::Hog;
use matcen::format::record::Item;
use matcen::format::{level, project};
use matcen::game::{CustomFiles, Game, Mission};
use matcen::mission::{MissionBuild, Recipe};
use matcen::model::{Angles, Engine, Gun, Look, Material, MaterialId, Robot, Settings, Stats, SubmodelId, Texture};
use matcen::report::Progress;

use crate::compiler::shapes::{cuboid, painted, part, robot};
use crate::support::Desk;
use crate::toy_game;

pub const HOG: &str = "mine.hog";

/// A robot with one gun, whose `limbs` each take five joint slots, and with so many own `images`. Robots of different
/// `length` differ in shape and in colour.
pub fn small_robot(limbs: usize, images: usize, length: f64) -> Robot {
    let slab = |image: usize| {
        let top = 1.0 - 1.5 * image as f64;
        painted(cuboid([-1.0, top - 1.0, -length], [1.0, top, length]), MaterialId::at(image))
    };
    let limb = |number: usize| {
        let x = 2.0 + 1.5 * number as f64;
        let mut limb =
            part(&format!("Limb {number}"), Some(0), [x, 0.0, 0.0], vec![cuboid([x, 0.0, 0.0], [x + 0.5, 1.0, 1.0])]);
        limb.joint.poses = [1, 2, 3, 4, 5].map(|pose| Angles::from_array([pose * 100 + (length * 10.0) as i16, 0, 0]));
        limb
    };
    let material = |image: usize| {
        let pixel = [(length * 60.0) as u8, 50 * image as u8, 200, 255].into();
        let texture = Texture { image: Some(Arc::new(RgbaImage::from_pixel(64, 64, pixel))), ..Texture::default() };
        Material { name: format!("Paint{image}"), look: Look::Texture(texture), emissive: false }
    };
    let body = part("Body", None, [0.0; 3], (0..images).map(slab).collect());
    Robot {
        materials: (0..images).map(material).collect(),
        guns: vec![Gun { submodel: SubmodelId::ROOT, position: DVec3::Z * length, direction: DVec3::Z }],
        settings: Settings { engine: Some(Engine::OpenGl), ..Settings::default() },
        ..robot(std::iter::once(body).chain((0..limbs).map(limb)).collect())
    }
}

pub struct AuthorFolder {
    pub desk: Desk,
    pub game: Game,
    pub options: matcen::mission::MissionOptions,
}

impl AuthorFolder {
    /// With the sources `still`, which needs no joints, `arm`, which needs 5, and `arms`, which needs 10.
    pub fn new() -> Self {
        let desk = toy_game::desk();
        let levels =
            [("ONE.RL2", level::room(&[], "groupa")), ("a.txt", b"hi".into()), ("two.rl2", level::room(&[], "water"))];
        desk.write(HOG, toy_game::hog(&levels));
        desk.write("mine.mn2", "name = Mine\r\nnum_levels = 2\r\none.rl2\r\ntwo.rl2\r\n");
        let author = Self { game: Game::open(&desk.path("d2")).unwrap(), desk, options: Default::default() };
        for (name, limbs, images, length) in [("still", 0, 3, 1.0), ("arm", 1, 1, 2.0), ("arms", 2, 1, 3.0)] {
            author.save(name, &small_robot(limbs, images, length));
        }
        author
    }

    pub fn save(&self, name: &str, robot: &Robot) {
        self.desk.write(&format!("{name}.matcen"), project::write(robot).unwrap());
    }

    /// A recipe for the mission. Each of `robots` is a source's name, with any keys after it, parted by `;`.
    pub fn recipe(&self, head: &str, robots: &[&str]) -> Recipe {
        let entry = |robot: &&str| {
            let (name, keys) = robot.split_once(';').unwrap_or((robot, ""));
            format!("[[robot]]\nsource = '{name}.matcen'\n{}\n", keys.replace(';', "\n"))
        };
        let text = format!("game = 'd2'\nmission = '{HOG}'\n{head}\n{}", robots.iter().map(entry).collect::<String>());
        self.desk.write("r.toml", text);
        Recipe::read(&self.desk.path("r.toml")).unwrap()
    }

    pub fn try_build(&self, head: &str, robots: &[&str]) -> Result<MissionBuild, BuildError> {
        matcen::mission::build(&self.recipe(head, robots), &self.game, &self.options, &Progress::default())
    }

    /// Builds, and returns each robot's slot.
    #[track_caller]
    pub fn build(&self, robots: &[&str]) -> Vec<usize> {
        let built = self.try_build("", robots).unwrap();
        built.entries.into_iter().map(|entry| entry.result.unwrap().replaced.robot().unwrap()).collect()
    }

    pub fn mission(&self) -> Mission {
        Mission::open(&self.desk.path(HOG)).unwrap()
    }

    pub fn files(&self, level: &str) -> CustomFiles {
        self.mission().custom_files(level).unwrap()
    }

    /// The game as a level shows it.
    pub fn level(&self, level: &str) -> Game {
        self.mission().game_in(level, &self.game).unwrap()
    }

    pub fn edit_hog(&self, edit: impl FnOnce(&mut Hog)) {
        let mut hog = self.mission().hog;
        edit(&mut hog);
        self.desk.write(HOG, hog.write());
    }

    pub fn edit_files(&self, level: &str, edit: impl FnOnce(&mut CustomFiles)) {
        let old = self.files(level);
        let mut files = old.clone();
        edit(&mut files);
        let names = CustomFiles::names(Default::default(), level);
        let changed = names.iter().zip(files.write()).zip(old.write()).filter(|((_, new), old)| new != old);
        self.edit_hog(|hog| changed.for_each(|((name, bytes), _)| hog.set(name, bytes)));
    }

    /// Saves a level's files as DLE does after an edit. It sets two bytes of each record that the game does not read,
    /// and loses the unlit flag of each bitmap. It cannot open a POG that has a number past the PIG.
    pub fn save_with_dle(&self, level: &str) {
        assert!(self.files(level).pog.bitmaps.iter().all(|(number, _)| number <= toy_game::PIG_BITMAPS));
        self.edit_files(level, |files| {
            for (number, record) in files.hxm.robots.clone().iter() {
                let mut bytes = record.to_bytes();
                bytes.0[289] = 1;
                bytes.0[291] = 1;
                files.hxm.robots.set(number, Item::from_bytes(&bytes).unwrap());
            }
            for (number, bitmap) in files.pog.bitmaps.clone().iter() {
                files.pog.bitmaps.set(number, Bitmap::for_model(&bitmap.name(), bitmap.pixels().unwrap(), 0, false));
            }
        });
    }

    /// Sets a robot's strength in a level, as a level editor would.
    pub fn set_strength(&self, level: &str, number: usize, strength: f64) {
        let mut record = self.level(level).tables.robots[&number].clone();
        record.set_stats(&Stats { strength: Some(strength), ..Stats::default() });
        self.edit_files(level, |files| files.hxm.robots.set(number, record));
    }

    pub fn strength(&self, level: &str, number: usize) -> f64 {
        self.level(level).tables.robots[&number].stats().strength.unwrap()
    }

    /// The files of a level that has a robot of the author's own as robot `number`.
    pub fn authors_robot(&self, number: usize) -> CustomFiles {
        let folder = tempfile::tempdir().unwrap();
        let mut robot = small_robot(0, 3, 4.0);
        robot.stats.score = Some(77);
        robot.settings.slot = Some(matcen::model::Replaced::Robot(number));
        let options = ExportOptions { game: self.game.clone().into(), ..Default::default() };
        files::export(&robot, &folder.path().join("own.hxm"), &options, &Progress::default()).unwrap();
        let [hxm, pog] = ["own.hxm", "own.pog"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
        CustomFiles::read(Default::default(), [Some(&hxm), Some(&pog)]).unwrap()
    }

    /// Changes the game's HAM, given its bytes and where robot 0's record starts in them.
    pub fn edit_ham(&mut self, edit: impl FnOnce(&mut Vec<u8>, usize)) {
        let mut ham = self.desk.read("d2/DESCENT2.HAM");
        let end = ham.windows(4).position(|bytes| bytes == toy_game::int(0xABCD)).unwrap();
        edit(&mut ham, end - 476);
        self.desk.write("d2/DESCENT2.HAM", ham);
        self.game = Game::open(&self.desk.path("d2")).unwrap();
    }
}
