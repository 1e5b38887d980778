//! What is done with arbitrary bytes, by the fuzzer in `.fuzz` and by the seeded tests beside this file.
//!
//! Each function may refuse its input, but must not panic, hang or allocate without bound.

use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec3;
use matcen::check::{self, Options};
use matcen::edit::{Animation, Playback};
use matcen::files::OpenOptions;
use matcen::format::bitmaps_tbl::Table;
use matcen::format::ham::Ham;
use matcen::format::hog::Hog;
use matcen::format::hxm::Hxm;
use matcen::format::mission_file::{self, MissionFile};
use matcen::format::palette::Palette;
use matcen::format::pig::Pig;
use matcen::format::pog::Pog;
use matcen::format::record::Record;
use matcen::format::vham::VHam;
use matcen::format::{self, FormatError, Generation};
use matcen::game::{CustomFiles, Game, Mission};
use matcen::mission::Recipe;
use matcen::model::Settings;
use matcen::model::{Angles, Chunk, Joint, Material, MaterialId, Rgb555, Robot, Submodel, SubmodelId};
use matcen::open::{self};
use matcen::report::{Progress, Severity};

/// Compiling larger robots would leave the fuzzer few tries a second.
const MOST_POLYGONS: usize = 300;

/// In a folder that does not exist, so that no file beside it can be found.
fn path(extension: &str) -> PathBuf {
    PathBuf::from("no such folder/input").with_extension(extension)
}

/// The robots that the bytes give when asked for the only one, the first model and the first robot.
fn robots(bytes: &[u8], extension: &str) -> Vec<Robot> {
    let picks = [(None, None), (Some(0), None), (None, Some(0))].map(|(model, robot)| Settings {
        model,
        robot,
        ..Settings::default()
    });
    let open =
        |settings| open::open_bytes(bytes, &path(extension), &OpenOptions { settings, ..OpenOptions::default() }).ok();
    picks.into_iter().filter_map(open).map(|opened| opened.robot).collect()
}

/// Whatever is read can be written, and then reads back and writes the same.
fn round_trip<T>(bytes: &[u8], read: fn(&[u8]) -> Result<T, FormatError>, write: fn(&T) -> Vec<u8>) -> Option<T> {
    let first = read(bytes).ok()?;
    let written = write(&first);
    assert!(write(&read(&written).expect("what was written reads back")) == written);
    Some(first)
}

pub fn pol(bytes: &[u8]) {
    round_trip(bytes, format::pol::read, format::pol::write).map(matcen::import::from_stored);
}

pub fn pof(bytes: &[u8]) {
    round_trip(bytes, format::pof::read, format::pof::write).map(matcen::import::from_stored);
}

pub fn hog(bytes: &[u8]) {
    round_trip(bytes, Hog::read, Hog::write);
    robots(bytes, "hog");
}

pub fn ham(bytes: &[u8]) {
    round_trip(bytes, Ham::read, Ham::write).map(|ham| Game::of_ham(&ham)).map(|game| (game.robots(), game.models()));
    robots(bytes, "ham");
}

pub fn vham(bytes: &[u8]) {
    round_trip(bytes, VHam::read, VHam::write).map(|vham| Game::default().with_vham(&vham).robots());
    robots(bytes, "ham");
}

pub fn hxm(bytes: &[u8]) {
    round_trip(bytes, Hxm::read, Hxm::write).map(|hxm| Game::default().with_hxm(&hxm).models());
    robots(bytes, "hxm");
}

/// An HX1 of either form.
pub fn hx1(bytes: &[u8]) {
    round_trip(bytes, |bytes| Hxm::read_for(Generation::Descent1, bytes), Hxm::write);
    robots(bytes, "hx1");
}

/// A level of either game, as far as its cast.
pub fn level(bytes: &[u8]) {
    let mut mission = Mission::default();
    mission.hog.set("one.rl2", bytes.into());
    mission.palette_name("one");
    mission.cast(&Game::default(), &[]).expect("a level that cannot be read is only unknown").members(&Game::default());
    for placed in matcen::format::level::Population::read(bytes).iter().flat_map(|it| &it.placed).take(4) {
        let moved = matcen::format::level::with_player_beside(bytes, placed.robot);
        assert!(moved.into_iter().flatten().all(|moved| moved.len() == bytes.len()));
    }
}

/// An MN2 or MSN.
pub fn description(bytes: &[u8]) {
    let file = MissionFile::read(bytes);
    assert!(file.levels.len() + file.secret_levels.len() <= bytes.len());
    file.levels.last().map(|level| mission_file::starting_at(bytes, level));
    if let Some(changed) =
        mission_file::with_vham_key(bytes).filter(|_| mission_file::without_vham_key(bytes).is_none())
    {
        assert_eq!(mission_file::without_vham_key(&changed).as_deref(), Some(bytes));
    }
}

/// The record of a build, and taking it back.
pub fn record(bytes: &[u8]) {
    let Ok(record) = Record::read(bytes) else { return };
    assert_eq!(Record::read(&record.write()).as_ref(), Ok(&record));
    let loose = record.robots.values().chain(record.models.values()).map(|converted| &converted.changes);
    for changes in record.levels.values().chain(loose) {
        let mut files = CustomFiles::default();
        changes.robots.written.keys().for_each(|&slot| files.hxm.robots.set(slot, Default::default()));
        matcen::mission::take_back(&Game::default(), &files, changes).ok().map(|files| files.write());
    }
}

pub fn pig(bytes: &[u8]) {
    for bitmap in Pig::read(bytes).iter().flat_map(|pig| &pig.bitmaps) {
        let (width, height) = bitmap.size();
        assert!(bitmap.pixels().is_none_or(|pixels| pixels.len() == (width * height) as usize));
    }
}

pub fn pog(bytes: &[u8]) {
    round_trip(bytes, Pog::read, Pog::write).map(|pog| Game::default().with_pog(&pog).art.list());
}

/// Descent 1's `bitmaps.bin`, and palettes.
pub fn tables(bytes: &[u8]) {
    let table = Table::read_scrambled(bytes);
    table.0.iter().for_each(|line| drop((line.loaded(), table.stats(0, line))));
    Palette::read(bytes).ok().map(|palette| palette.nearest(Rgb555(0x1234)));
}

/// Blender is never started, whatever the bytes look like.
fn scene(bytes: &[u8], extension: &str) {
    let settings = Settings { blender: Some(path("blender")), ..Settings::default() };
    open::open_bytes(bytes, &path(extension), &OpenOptions { settings, ..OpenOptions::default() }).ok();
}

pub fn gltf(bytes: &[u8]) {
    scene(bytes, "gltf");
}

pub fn fbx(bytes: &[u8]) {
    scene(bytes, "fbx");
}

pub fn obj(bytes: &[u8]) {
    scene(bytes, "obj");
}

pub fn zip(bytes: &[u8]) {
    scene(bytes, "zip");
}

pub fn project(bytes: &[u8]) {
    if let Ok(robot) = format::project::read(bytes) {
        let written = format::project::write(&robot).expect("what was read can be saved");
        assert!(format::project::read(written.as_bytes()).expect("what was saved opens") == robot);
    }
}

pub fn recipe(bytes: &[u8]) {
    Recipe::parse(bytes, &path("toml")).ok().map(|recipe| recipe.sources());
}

/// A typed sequence of poses, and playing it.
pub fn sequence(bytes: &[u8]) {
    let Ok(sequence) = String::from_utf8_lossy(bytes).parse() else { return };
    let poses = [0, 1, -1, i16::MIN, i16::MAX].map(|pitch| Angles { pitch, ..Angles::ZERO });
    let joints = [Joint::default(), Joint { parent: Some(SubmodelId::ROOT), poses, ..Joint::default() }];
    let submodels = joints.map(|joint| Submodel { joint, ..Submodel::default() }).into();
    let robot = Robot { submodels, ..Robot::default() };
    let mut playback = Playback::new(Animation::Poses(sequence));
    for _ in 0..8 {
        playback.advance(&robot, playback.length(&robot) / 7.0);
        assert!(playback.motions(&robot).iter().all(|motion| motion.is_finite()));
    }
}

/// From any file that holds a robot, through the compiler and the checks, to every writer.
pub fn pipeline(bytes: &[u8]) {
    let extension = if bytes.starts_with(b"{") { "gltf" } else { "matcen" };
    if let Some(robot) = robots(bytes, extension).first() {
        compile_and_write(robot);
    }
}

/// Robots of tetrahedra and stray polygons on a coarse grid, where nearly everything touches, overlaps or is flat.
pub fn geometry(bytes: &[u8]) {
    compile_and_write(&on_a_grid(bytes));
}

/// The same robots, simplified to few points and baked.
pub fn fit(bytes: &[u8]) {
    let options = matcen::fit::FitOptions { points: 16, ..Default::default() };
    let fitted = matcen::fit::fit(&on_a_grid(bytes), &options, &Progress::default()).expect("nobody cancels");
    assert!(fitted.robot.points().all(DVec3::is_finite));
    compile_and_write(&fitted.robot);
}

fn on_a_grid(bytes: &[u8]) -> Robot {
    let mut robot = Robot { materials: vec![Material::flat("Grey", Rgb555(0x4210))], ..Robot::default() };
    for &[kind, turn, ref corners @ ..] in bytes.as_chunks::<14>().0.iter().take(12) {
        let count = robot.submodels.len();
        if count == 0 || kind & 1 == 1 {
            let mut joint = Joint {
                parent: (count > 0).then(|| SubmodelId::at(usize::from(kind >> 4) % count)),
                ..Joint::default()
            };
            joint.poses[1] =
                Angles { heading: if turn > 240 { i16::from(turn - 240) << 10 } else { 0 }, ..Angles::ZERO };
            robot.submodels.push(Submodel { joint, ..Submodel::default() });
        }
        // The high bits nudge a point by about the tolerances.
        let coordinate = |byte: u8| f64::from(byte & 7) + f64::from(byte >> 5) * 2e-4;
        let points = corners.as_chunks::<3>().0.iter().map(|point| DVec3::from_array(point.map(coordinate))).collect();
        let faces: &[&[usize]] =
            if kind & 6 == 0 { &[&[0, 1, 2, 3]] } else { &[&[0, 2, 1], &[0, 1, 3], &[1, 2, 3], &[2, 0, 3]] };
        let last = robot.submodels.len() - 1;
        robot.submodels[last].chunks.push(Arc::new(Chunk::from_faces(points, faces, MaterialId(0))));
    }
    robot
}

fn compile_and_write(robot: &Robot) {
    if robot.submodels.iter().map(Submodel::polygon_count).sum::<usize>() > MOST_POLYGONS {
        return;
    }
    format::gltf::write(robot, &vec![None; robot.materials.len()]);
    let recompiled = Robot { settings: Settings { recompile: true, ..robot.settings.clone() }, ..robot.clone() };
    let assessment = check::assess(&recompiled, &Options::default(), &Progress::default());
    let assessment = assessment.expect("nobody cancels");
    let is_refused = assessment.worst() == Some(Severity::Error);
    assert!(assessment.built.is_some() || is_refused, "a refusal has a reason");
    let flaw = assessment.problems.iter().find(|problem| problem.kind == check::problems::FLAWED_DATA);
    assert!(flaw.is_none(), "the compiler left a flaw: {flaw:?}");
    if let Some(built) = assessment.built.filter(|_| !is_refused) {
        let data = &built.model.polymodel.data;
        assert!(
            format::pol::read(&format::pol::write(&built.model)).expect("the POL reads back").polymodel.data == *data
        );
        assert!(
            format::pof::read(&format::pof::write(&built.model)).expect("the POF reads back").polymodel.data == *data
        );
    }
}
