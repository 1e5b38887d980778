//! Makes what players get of a mission: its files at full detail, and a text that says what they are.

use std::io::{Cursor, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;

use super::faults::faults_of;
use super::hog::{MissionBuild, MissionOptions, build_for_players, levels_named};
use super::recipe::Recipe;
use super::{portability, problems};
use crate::build::BuildError;
use crate::check;
use crate::format::disk::{self, FileError};
use crate::format::hxm::Form;
use crate::format::record::NAME_IN_HOG;
use crate::format::{hog, level, mission_file, model_data};
use crate::game::{Edition, Game, Mission};
use crate::model::{Credits, Engine};
use crate::report::{Problem, Progress, Severity, Unusable, plain};
use crate::storage::write_atomically;

/// A mission as players get it.
#[derive(Clone, Debug)]
pub struct Publication {
    /// The build, whose mission has all of its levels inside its HOG, and no record.
    pub build: MissionBuild,
    /// The text that goes with it.
    pub text: Vec<u8>,
}

impl Publication {
    /// Builds a recipe for players, and refuses it if it would end the game. No file is changed.
    pub fn new(
        recipe: &Recipe,
        game: &Game,
        options: &MissionOptions,
        progress: &Progress,
    ) -> Result<Self, BuildError> {
        let mut build = build_for_players(recipe, game, options, progress)?;
        build.mission = std::mem::take(&mut build.mission).packed();
        let mission = &mut build.mission;
        mission.hog.remove(NAME_IN_HOG);
        if mission.description.is_none() {
            let path = disk::companion(&mission.path, mission.generation.description());
            return Err(FileError::new(&path, "the game needs it, and there is no such file").into());
        }
        BuildError::unless_sound(&fatal_faults(mission, &build.game)?)?;
        Ok(Self { text: text(&build, game), build })
    }

    /// The mission, played from this level on. With `beside`, the player starts in front of a robot of that number,
    /// in this level or else in the first that places one.
    pub fn starting_at(&self, level: Option<&str>, beside: Option<usize>) -> Result<Mission, Unusable> {
        let mut mission = self.build.mission.clone();
        let all = mission.levels();
        let levels = level.map_or(Ok(all.clone()), |level| levels_named(&[level.into()], &all))?;
        let mut start = level.map(|_| levels[0].clone());
        if let Some(robot) = beside {
            let moved = |name: &String| {
                let moved = level::with_player_beside(mission.level_bytes(name)?, robot).transpose()?;
                Some(moved.map(|bytes| (name.clone(), bytes)).map_err(|error| format!("in {}, {error}", plain(name))))
            };
            let place = level.map_or("no level places".into(), |level| format!("{} does not place", plain(level)));
            let (name, bytes) = levels.iter().find_map(moved).ok_or_else(|| format!("{place} robot {robot}"))??;
            mission.hog.set(&name, bytes);
            start = Some(name);
        }
        let is_first = |level: &String| mission.listed_levels().next().is_some_and(|it| it.eq_ignore_ascii_case(level));
        if let Some(level) = start.filter(|level| !is_first(level)) {
            let description = mission.description_bytes.clone().unwrap_or_default();
            mission.set_description(mission_file::starting_at(&description, &level));
            // The game would take a copy inside the HOG for the description too.
            mission.hog.remove(&mission.namesake(mission.generation.description()));
        }
        Ok(mission)
    }

    /// Writes the zip that players unpack into the game's folder of missions. The same input gives the same bytes.
    /// If only the demo can play the zip, the build's problems then say so.
    pub fn write(&mut self, path: &Path) -> Result<(), FileError> {
        let mission = &self.build.mission;
        if !disk::has_extension(path, "zip") {
            return Err(FileError::new(path, "a mission is published as a zip, so the name must end in .zip"));
        }
        if mission.namesake("").len() > hog::MAX_STEM + 1 {
            let reason = "DOS and DXX-Rebirth 0.58.1 take a mission whose name has at most 8 letters; rename its files";
            return Err(FileError::new(&mission.path, reason));
        }
        let bytes = self.zip().map_err(|error| FileError::new(path, error))?;
        write_atomically(path, &bytes).map_err(|error| FileError::new(path, error))?;
        self.build.problems.extend(portability::demo_numbers(&self.build.game));
        Ok(())
    }

    fn zip(&self) -> zip::result::ZipResult<Vec<u8>> {
        let mission = &self.build.mission;
        let files = [
            (mission.generation.description(), mission.description_bytes.clone().unwrap_or_default()),
            ("hog", mission.hog.write()),
            ("txt", self.text.clone()),
        ];
        let options = SimpleFileOptions::DEFAULT
            .compression_method(zip::CompressionMethod::Deflated)
            .last_modified_time(zip::DateTime::DEFAULT)
            .system(zip::System::Unix)
            .unix_permissions(0o644);
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (extension, bytes) in files {
            zip.start_file(mission.namesake(extension).to_ascii_lowercase(), options)?;
            zip.write_all(&bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

/// The faults that would end the game, in anything that the mission holds, as errors.
fn fatal_faults(mission: &Mission, game: &Game) -> Result<Vec<Problem>, FileError> {
    let is_fatal = |problem: &Problem| problem.severity == Severity::Error || problem.kind == problems::FULL_HOG;
    let mut found = faults_of(mission);
    for level in mission.levels() {
        let hxm = mission.custom_files(&level)?.hxm;
        let tables = game.tables.clone().with_hxm(&hxm);
        let mut faults = Vec::from_iter(hxm.robots.iter().flat_map(|(number, _)| tables.record_problems(number)));
        for (slot, model) in hxm.models.iter() {
            let error = model_data::decode(&model.to_model(0)).err();
            faults
                .extend(error.map(|error| check::problems::BROKEN_DATA.problem(format!("In model {slot}, {error}."))));
        }
        found.extend(
            faults.into_iter().map(|it| Problem { message: format!("{}: {}", plain(&level), it.message), ..it }),
        );
    }
    Ok(found.into_iter().filter(is_fatal).map(|problem| problem.rated(Severity::Error)).collect())
}

/// The author's own text file, if one lies beside the HOG, followed by the levels, the engines and the credits.
fn text(build: &MissionBuild, game: &Game) -> Vec<u8> {
    let mission = &build.mission;
    let title = mission.description.as_ref().map(|file| plain(&file.title)).unwrap_or_default();
    let mut lines = vec![title, String::new(), "Unpack this into the game's missions folder.".into()];
    let mut section = |heading: &str, items: Vec<String>| {
        if !items.is_empty() {
            lines.extend([String::new(), heading.into()]);
            lines.extend(items.iter().map(|item| format!("  {}", plain(item))));
        }
    };
    section("Levels", mission.listed_levels().cloned().collect());
    section("Engines", engines(build, game));
    section("Credits", credits(build));
    let own = mission.loose_file(&mission.namesake("txt")).and_then(|path| disk::read(&path).ok());
    let own = own.map(|own| [own.strip_suffix(b"\x1A").unwrap_or(&own), b"\r\n\r\n"].concat());
    [own.unwrap_or_default(), (lines.join("\r\n") + "\r\n").into_bytes()].concat()
}

fn engines(build: &MissionBuild, game: &Game) -> Vec<String> {
    let mission = &build.mission;
    let files = Vec::from_iter(mission.levels().iter().flat_map(|level| mission.custom_files(level)));
    let mut models = build.contributions().filter_map(|(_, it)| it.model.as_ref());
    let needs_opengl = models.any(|model| model.compiled.robot.settings.engine() == Engine::OpenGl);
    let is_past_pig = files.iter().flat_map(|it| it.bitmap_numbers()).any(|number| number > game.art.count());
    let mut lines = match game.edition {
        Edition::Descent1 if files.iter().any(|it| it.hxm.form == Form::LongHx1) => {
            vec!["64-bit D1X-Rebirth 0.58.1, and D1X-Redux. Other versions cannot read its robots."]
        }
        Edition::Descent1 => vec!["D1X-Rebirth, except 64-bit builds of 0.58.1. DOS shows the game's own robots."],
        _ if needs_opengl => vec!["D2X-Rebirth, D2X-Redux and D2X-XL."],
        _ if mission.loaded_vham().is_some() => {
            vec!["D2X-Rebirth, D2X-Redux, D2X-XL, and DOS with the Vertigo add-on."]
        }
        _ => vec!["D2X-Rebirth, D2X-Redux, D2X-XL and DOS."],
    };
    lines.extend(needs_opengl.then_some("It needs OpenGL: software renderers draw its robots in the wrong order."));
    if game.edition != Edition::Descent1 && is_past_pig {
        lines.push("Inferno does not load its custom textures, and it must not be opened in a level editor.");
    }
    lines.extend(
        (game.edition == Edition::Descent2Demo).then_some("It works only with the data of the Descent 2 demo."),
    );
    lines.into_iter().map(String::from).collect()
}

/// A line for each source that has a name, an author or terms.
fn credits(build: &MissionBuild) -> Vec<String> {
    let mut lines = Vec::new();
    for (entry, model) in build.contributions().filter_map(|(entry, it)| Some((entry, it.model.as_ref()?))) {
        let credits @ Credits { name, author, terms } = &model.compiled.robot.credits;
        let stem = entry.source.file_stem().unwrap_or_default().to_string_lossy();
        let mut line = if name.is_empty() { stem.into() } else { name.clone() };
        line.extend((!author.is_empty()).then(|| format!(", by {author}")));
        line.extend((!terms.is_empty()).then(|| format!(". {terms}")));
        if *credits != Credits::default() && !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines
}
