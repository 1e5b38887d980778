//! Starts DXX-Rebirth on a test mission.
//!
//! The game runs in a temporary home with copies of the user's pilots and settings, so it changes none of them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::test_room::{TITLE, TestMission};
use crate::format::disk::{self, FileError, find_file};
use crate::game::{Edition, Game};
use crate::report::{Advice, plain};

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
                let missing = Advice::Rebirth.because("DXX-Rebirth was not found, and may have to be installed");
                let found =
                    which::which(Self::PROGRAM).ok().or_else(|| elsewhere.iter().find_map(|p| which::which(p).ok()));
                found.ok_or_else(|| FileError::advised(Path::new(Self::PROGRAM), missing))?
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
