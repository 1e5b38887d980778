//! Starts DXX-Rebirth on a mission.
//!
//! The game runs in a temporary home with copies of the mission and of the user's pilots and settings, so it changes none
//! of them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use super::test_room::{NAME, TestMission};
use crate::format::disk::{self, FileError, find_file};
use crate::format::hxm::Form;
use crate::format::mission_file::MissionFile;
use crate::format::vham::VHam;
use crate::format::{Generation, hog};
use crate::game::{Edition, Game, Mission};
use crate::mission::hog::set_custom_files;
use crate::report::{Advice, plain};

/// What to tell the user once the game is starting on a mission.
pub const MISSION_KEYS: &str =
    "In the game, press Return past the title screens, and choose New game. The mission is selected.";
const TRACKER_OPTION: &str = "-tracker_hostaddr";

/// An installed DXX-Rebirth or Redux for one of the two games.
#[derive(Clone)]
pub struct Rebirth {
    program: PathBuf,
    generation: Generation,
    /// The program's file, whose texts tell which version it is.
    bytes: Arc<[u8]>,
}

impl Rebirth {
    /// The name of the program that plays a game.
    pub(crate) fn program_for(game: &Game) -> String {
        format!("d{}x-rebirth", game.edition.generation().number())
    }

    /// The program that the user named, or else the one on the PATH, in Debian's folder of games or with the data.
    /// If the one that was named is for the other game, this looks beside it too.
    pub fn find(named: Option<&Path>, game: &Game) -> Result<Self, FileError> {
        let name = Self::program_for(game);
        let generation = game.edition.generation();
        let other = if generation == Generation::Descent1 { "d2x" } else { "d1x" };
        let is_other =
            |path: &Path| path.file_name().is_some_and(|it| it.to_string_lossy().to_lowercase().starts_with(other));
        let found = match named.filter(|path| !is_other(path)) {
            Some(path) => which::which(path).map_err(|_| FileError::new(path, "there is no such program"))?,
            None => {
                let folders = named.and_then(Path::parent).into_iter().chain([Path::new("/usr/games"), &game.folder]);
                let folders = Vec::from_iter([Path::new("")].into_iter().chain(folders));
                let names = [name.clone(), name.replace("rebirth", "redux")];
                let mut places = names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
                let missing = Advice::Rebirth.because("DXX-Rebirth was not found, and may have to be installed");
                places
                    .find_map(|place| which::which(place).ok())
                    .ok_or_else(|| FileError::advised(Path::new(&name), missing))?
            }
        };
        let bytes = disk::read(&found).unwrap_or_default().into();
        Ok(Self { program: std::path::absolute(&found).unwrap_or(found), generation, bytes })
    }

    fn has_text(&self, text: &str) -> bool {
        memchr::memmem::find(&self.bytes, text.as_bytes()).is_some()
    }

    fn is_redux(&self) -> bool {
        self.has_text(&format!("D{}X-Redux", self.generation.number()))
    }

    /// Whether it reads an HX1 with the longer model records: a 64-bit D1X-Rebirth up to 0.58.1, or D1X-Redux.
    pub fn needs_long_records(&self) -> bool {
        let versions = ["D1X-Rebirth v0.57", "D1X-Rebirth v0.58", "D1X-Redux"];
        is_64_bit(&self.bytes) && versions.into_iter().any(|version| self.has_text(version))
    }

    /// Runs the game on a test room, and waits for it to end.
    pub fn play(&self, room: &TestMission, game: &Game) -> Result<(), FileError> {
        self.play_mission(&room.mission, game)
    }

    /// Runs the game on a copy of a mission, and waits for it to end.
    pub(crate) fn play_mission(&self, mission: &Mission, game: &Game) -> Result<(), FileError> {
        let path = disk::companion(&mission.path, mission.generation.description());
        let missing = || FileError::new(&path, "the game needs it, and there is no such file");
        self.run(mission, mission.description_bytes.as_ref().ok_or_else(missing)?, game)
    }

    /// Writes the mission in the form that this program reads, under a name that is short enough for every version.
    fn copy(&self, mission: &Mission, description: &[u8], folder: &Path) -> Result<(), FileError> {
        let mut mission = mission.clone().packed();
        if self.generation == Generation::Descent1 {
            let form = Form::hx1(self.needs_long_records());
            for level in mission.levels() {
                let mut files = mission.custom_files(&level)?;
                files.hxm.form = form;
                set_custom_files(&mut mission, &level, &files)?;
            }
        }
        let stem = mission.path.file_stem().map(|stem| stem.to_string_lossy().to_lowercase());
        let stem = stem.filter(|stem| stem.len() <= hog::MAX_STEM).unwrap_or_else(|| NAME.into());
        // The game looks for the V-HAM under the copy's name, and cannot open any other HOG that lay beside the mission.
        if let Some(vham) = mission.loaded_vham().map(VHam::write) {
            let is_namesake = mission.vham_name() == mission.namesake("ham");
            mission.hog.set(&if is_namesake { format!("{stem}.ham") } else { mission.vham_name() }, vham);
        }
        let files = [("hog", mission.hog.write()), (mission.generation.description(), description.into())];
        let write = |(extension, bytes)| std::fs::write(folder.join(format!("{stem}.{extension}")), bytes);
        let written = std::fs::create_dir_all(folder).and_then(|()| files.into_iter().try_for_each(write));
        written.map_err(|error| FileError::new(folder, error))
    }

    fn run(&self, mission: &Mission, description: &[u8], game: &Game) -> Result<(), FileError> {
        let failed = |error: std::io::Error| FileError::new(&self.program, format!("it cannot be started: {error}"));
        let home = tempfile::Builder::new().prefix("matcen-play").tempdir().map_err(failed)?;
        let folder = home.path().join(self.folder_in_home());
        let title = MissionFile::read(description).title;
        self.copy(mission, description, &folder.join("missions"))?;
        let output = self
            .command(home.path(), &folder, &title, game)
            .and_then(|mut command| command.output())
            .map_err(failed)?;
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
    fn folder_in_home(&self) -> String {
        let number = self.generation.number();
        let port = if self.is_redux() { "Redux" } else { "Rebirth" };
        if cfg!(target_os = "macos") {
            format!("Library/Preferences/D{number}X {port}")
        } else {
            format!(".d{number}x-{}", port.to_lowercase())
        }
    }

    fn command(&self, home: &Path, folder: &Path, title: &str, game: &Game) -> std::io::Result<Command> {
        let home_variable = format!("D{}X_REBIRTH_HOME", self.generation.number());
        let real_home = etcetera::home_dir().unwrap_or_default();
        let mut program = self.program.clone();
        let mut user_folder = real_home.join(self.folder_in_home());
        if cfg!(windows) {
            user_folder = program.parent().unwrap_or(&program).into();
            copy_all(&user_folder, folder, &["exe", "dll"])?;
            program = folder.join(program.file_name().unwrap_or_default());
        } else if let Some(chosen) = std::env::var_os(&home_variable).filter(|_| !self.is_redux()) {
            user_folder = chosen.into();
        }
        copy_all(&user_folder, folder, &["plr", "plx"])?;
        let settings =
            find_file(&user_folder, "descent.cfg").and_then(|path| disk::read(&path).ok()).unwrap_or_default();
        let settings = String::from_utf8_lossy(&settings);
        let kept: String =
            settings.lines().filter(|line| !line.starts_with("LastMission=")).flat_map(|line| [line, "\n"]).collect();
        std::fs::write(folder.join("descent.cfg"), format!("{kept}LastMission={title}\n"))?;
        // Newer builds look for the demo's HOG only under the full game's name.
        if let Some(hog) = find_file(&game.folder, "d2demo.hog").filter(|_| game.edition == Edition::Descent2Demo) {
            std::fs::copy(hog, folder.join("descent2.hog"))?;
        }
        let mut command = Command::new(program);
        command.arg("-hogdir").arg(std::path::absolute(Path::new(".").join(&game.folder))?);
        command.arg("-window");
        // This address keeps the game from the online list of games. A build without that list ends on the option.
        if self.has_text(TRACKER_OPTION) {
            command.args([TRACKER_OPTION, "127.0.0.1"]);
        }
        command.arg(if self.generation == Generation::Descent1 { "-notitles" } else { "-nomovies" });
        let pilot = settings.lines().find_map(|line| line.strip_prefix("LastPlayer=")).map(str::trim);
        command.args(
            pilot.filter(|name| name.starts_with(char::is_alphanumeric)).iter().flat_map(|name| ["-pilot", name]),
        );
        if std::env::var_os("XAUTHORITY").is_none() {
            command.env("XAUTHORITY", real_home.join(".Xauthority"));
        }
        command.env("HOME", home).env(home_variable, folder).current_dir(folder).stdin(Stdio::null());
        Ok(command)
    }
}

/// Reads the header of a program for Linux, Windows or macOS.
fn is_64_bit(program: &[u8]) -> bool {
    // A Windows program says where its second header is, and that gives the kind of its third.
    let second = program.get(0x3C..0x3E).map(|offset| usize::from(u16::from_le_bytes([offset[0], offset[1]])));
    let is_windows =
        program.starts_with(b"MZ") && second.and_then(|at| program.get(at + 24..at + 26)) == Some(&[0x0B, 2]);
    is_windows
        || [&b"\x7FELF\x02"[..], b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE"]
            .iter()
            .any(|start| program.starts_with(start))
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
