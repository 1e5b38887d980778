//! A one-room mission with a robot in it, and DXX-Rebirth started on that.
//!
//! The game runs in a temporary home with copies of the user's pilots and settings, so it changes none of them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::write::write_together;
use super::{ExportError, ExportOptions, Exported, FileError};
use crate::format::disk;
use crate::format::hog::Hog;
use crate::format::level::{self, Occupant};
use crate::game::{Edition, Game, Mission, Patch, find_file, kinds};
use crate::model::{Behaviour, Robot, limits};
use crate::report::{Progress, plain};

/// Within [`MAX_STEM`](crate::format::hog::MAX_STEM).
const NAME: &str = "matcen";
const TITLE: &str = "Matcen test";
pub(super) const LEVEL: &str = "room.rl2";

/// What to tell the user once the game is starting: no flag takes it to a level.
pub const START_KEYS: &str = "In the game, press Return past the title screens, and type a pilot's name if it asks. \
    Then press Return three times: New game, the mission \"Matcen test\", the difficulty.";

/// A mission of one room.
#[derive(Clone, Debug)]
pub struct TestMission {
    description: Vec<u8>,
    hog: Hog,
}

pub(super) fn occupant(out: &Exported, game: &Game, number: usize) -> Occupant {
    let radius = out.robot.radius().max(game.radius_of(number).unwrap_or(0.0));
    // One that stands still stays in view, and still aims and fires.
    Occupant { robot: number as u8, radius, behaviour: out.robot.stats.behaviour.unwrap_or(Behaviour::Still) }
}

impl TestMission {
    /// The mission, with `robot` in place of the one that the options name, or else of the best that has room. A dense
    /// robot is fitted unasked.
    pub fn new(robot: &Robot, options: &ExportOptions, progress: &Progress) -> Result<(Self, Exported), ExportError> {
        let (game, mut out, mut options) = (&options.game, Exported::of(robot), options.clone());
        let host = options.robot.or(game.hosts(&Patch::default(), robot).first().copied());
        let numbers: Vec<usize> = game.robots().iter().map(|info| info.robot).collect();
        let shooter = game.robots().into_iter().find(|info| info.shoots && info.role.is_none()).map(|info| info.robot);
        // Nothing else is in the room, so if no robot has joints enough, all may lend theirs.
        if host.is_none() {
            options.lenders = numbers;
        }
        options.fit = options.fit.or((robot.points().count() > limits::POINTS).then_some(limits::POINTS));
        let number = host.or(shooter).unwrap_or(0);
        let radius = options.radius_of(number).map_err(|reason| FileError::new(&game.folder, reason))?;
        let model = out.compile_to_replace((number, radius), &Patch::default(), &options, progress)?;
        let patch = out.install(game, &Patch::default(), &model, &options.target(number))?;
        out.problems.retain(|problem| host.is_some() || problem.kind != kinds::BORROWED);
        let mut mission = Mission { path: PathBuf::new(), hog: Hog::default(), vham: None };
        mission.hog.set(LEVEL, level::room(&[occupant(&out, game, number)], game.art.palette_name()));
        mission.set_patch(LEVEL, &patch);
        Ok((Self { description: level::mission_file(TITLE, LEVEL), hog: mission.hog }, out))
    }

    /// Writes its MN2 and HOG into a folder, which is made if need be, and returns their paths.
    pub fn write(&self, folder: &Path) -> Result<Vec<PathBuf>, FileError> {
        let [hog, description] = ["hog", "mn2"].map(|extension| folder.join(NAME).with_extension(extension));
        if (hog.exists() || description.exists()) && disk::read(&description).ok().as_ref() != Some(&self.description) {
            return Err(FileError::new(&hog, "a mission of this name is here already; choose another folder"));
        }
        std::fs::create_dir_all(folder).map_err(|error| FileError::new(folder, error))?;
        write_together(&[(hog.clone(), self.hog.write()), (description.clone(), self.description.clone())])?;
        Ok(vec![description, hog])
    }
}

/// An installed DXX-Rebirth for Descent 2.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rebirth {
    program: PathBuf,
}

impl Rebirth {
    const PROGRAM: &str = "d2x-rebirth";

    /// The program that the user named, or else the one on the PATH, in Debian's folder of games or with the data.
    pub fn find(named: Option<&Path>, game: &Game) -> Result<Self, FileError> {
        let found = match named {
            Some(path) => which::which(path).map_err(|_| FileError::new(path, "there is no such program"))?,
            None => {
                let elsewhere = [Path::new("/usr/games"), &game.folder].map(|folder| folder.join(Self::PROGRAM));
                let advice =
                    "DXX-Rebirth was not found. Install it, name it with --rebirth, or write the mission with --out";
                let found =
                    which::which(Self::PROGRAM).ok().or_else(|| elsewhere.iter().find_map(|p| which::which(p).ok()));
                found.ok_or_else(|| FileError::new(Path::new(Self::PROGRAM), advice))?
            }
        };
        Ok(Self { program: std::path::absolute(&found).unwrap_or(found) })
    }

    /// Runs the game on the mission, and waits for it to end.
    pub fn play(&self, mission: &TestMission, game: &Game) -> Result<(), FileError> {
        let failed = |error: std::io::Error| FileError::new(&self.program, format!("it cannot be started: {error}"));
        let home = tempfile::Builder::new().prefix("matcen-play").tempdir().map_err(failed)?;
        let folder = home.path().join(Self::folder_in_home());
        mission.write(&folder.join("missions"))?;
        let output =
            self.command(home.path(), &folder, game).and_then(|mut command| command.output()).map_err(failed)?;
        if output.status.success() {
            return Ok(());
        }
        let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let last =
            log.lines().rfind(|line| line.contains("Error")).or(log.lines().rfind(|line| !line.trim().is_empty()));
        Err(FileError::new(
            &self.program,
            format!("the game ended with {}: {}", output.status, plain(last.unwrap_or(""))),
        ))
    }

    /// Where the game keeps pilots and settings. On Windows that is beside the program.
    fn folder_in_home() -> &'static str {
        if cfg!(target_os = "macos") { "Library/Preferences/D2X Rebirth" } else { ".d2x-rebirth" }
    }

    fn command(&self, home: &Path, folder: &Path, game: &Game) -> std::io::Result<Command> {
        let real_home = etcetera::home_dir().unwrap_or_default();
        let (mut program, mut theirs) = (self.program.clone(), real_home.join(Self::folder_in_home()));
        if cfg!(windows) {
            theirs = program.parent().unwrap_or(&program).into();
            copy_all(&theirs, folder, &["exe", "dll"])?;
            program = folder.join(program.file_name().unwrap_or_default());
        } else if let Some(chosen) = std::env::var_os("D2X_REBIRTH_HOME") {
            theirs = chosen.into();
        }
        copy_all(&theirs, folder, &["plr", "plx"])?;
        let settings = find_file(&theirs, "descent.cfg").and_then(|path| disk::read(&path).ok()).unwrap_or_default();
        let settings = String::from_utf8_lossy(&settings);
        let kept: String =
            settings.lines().filter(|line| !line.starts_with("LastMission=")).flat_map(|line| [line, "\n"]).collect();
        std::fs::write(folder.join("descent.cfg"), format!("{kept}LastMission={TITLE}\n"))?;
        // Newer builds look for the demo's HOG only under the full game's name.
        if let Some(hog) = find_file(&game.folder, "d2demo.hog").filter(|_| game.edition == Edition::Descent2Demo) {
            std::fs::copy(hog, folder.join("descent2.hog"))?;
        }
        let mut command = Command::new(program);
        command.arg("-hogdir").arg(std::path::absolute(Path::new(".").join(&game.folder))?);
        // This address keeps the game from the online list of games.
        command.args(["-window", "-nomovies", "-tracker_hostaddr", "127.0.0.1"]);
        let pilot = settings.lines().find_map(|line| line.strip_prefix("LastPlayer=")).map(str::trim);
        command.args(
            pilot.filter(|name| name.starts_with(char::is_alphanumeric)).iter().flat_map(|name| ["-pilot", name]),
        );
        if std::env::var_os("XAUTHORITY").is_none() {
            command.env("XAUTHORITY", real_home.join(".Xauthority"));
        }
        command.env("HOME", home).env("D2X_REBIRTH_HOME", folder).current_dir(folder).stdin(Stdio::null());
        Ok(command)
    }
}

/// Copies the files with some extensions, from a folder that need not exist.
fn copy_all(from: &Path, to: &Path, extensions: &[&str]) -> std::io::Result<()> {
    for entry in std::fs::read_dir(from).into_iter().flatten().flatten() {
        let path = entry.path();
        if path.is_file() && extensions.iter().any(|wanted| disk::has_extension(&path, wanted)) {
            std::fs::copy(&path, to.join(entry.file_name()))?;
        }
    }
    Ok(())
}
