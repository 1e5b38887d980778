//! Finds a game in a folder, whatever the letter case of its files.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use super::{Art, Edition, Game, Tables, shareware};
use crate::format::disk::{FileError, find_file, has_extension, names_in};
use crate::format::ham::Ham;
use crate::format::hog::Hog;
use crate::format::palette::Palette;
use crate::format::pig::{self, Pig};
use crate::format::sounds;
use crate::report::{listed, plain};

/// The palettes of Descent 2, each of which has a PIG of the same name in the full game. The first is the usual one.
const PALETTES: [&str; 6] = ["groupa", "water", "fire", "ice", "alien1", "alien2"];
/// Where installers put the data, below the folder that people think of as the game's.
const SUBFOLDERS: [&str; 3] = ["data", "descent2", "descent"];

fn find_any(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    names.iter().find_map(|name| find_file(folder, name))
}

fn need(folder: &Path, names: &[&str], found: &Path) -> Result<PathBuf, FileError> {
    let found = plain(&found.file_name().unwrap_or_default().to_string_lossy());
    let missing = || format!("found {found}, but not the {} that goes with it", names.join(" or "));
    find_any(folder, names).ok_or_else(|| FileError::new(folder, missing()))
}

/// The file by which a game is known, in the folder or just below it.
fn main_file(folder: &Path) -> Option<PathBuf> {
    let below = SUBFOLDERS.iter().filter_map(|name| find_file(folder, name));
    let mut folders = std::iter::once(folder.to_path_buf()).chain(below);
    folders.find_map(|folder| find_any(&folder, &["descent2.ham", "d2demo.ham", "descent.pig"]))
}

/// The places where Steam, GOG, DXX-Rebirth and Redux keep Descent on this computer, as far as they hold a game.
pub fn usual_folders() -> Vec<PathBuf> {
    const STEAM_GAMES: [&str; 2] = ["steamapps/common/Descent 2", "steamapps/common/Descent"];
    const AT_HOME: [&str; 11] = [
        ".d2x-rebirth",
        "Library/Preferences/D2X Rebirth",
        ".d2x-redux",
        "Library/Preferences/D2X Redux",
        "GOG Games/Descent 2",
        "Games/Descent 2",
        ".d1x-rebirth",
        "Library/Preferences/D1X Rebirth",
        ".d1x-redux",
        "Library/Preferences/D1X Redux",
        "GOG Games/Descent",
    ];
    const STEAM_AT_HOME: [&str; 3] =
        [".local/share/Steam", ".var/app/com.valvesoftware.Steam/data/Steam", "Library/Application Support/Steam"];
    const ELSEWHERE: [&str; 6] = [
        "/usr/share/games/d2x-rebirth",
        "/usr/local/share/games/d2x-rebirth",
        "C:/GOG Games/Descent 2",
        "C:/Games/D2X-Rebirth",
        "C:/GOG Games/Descent",
        "/usr/share/games/d1x-rebirth",
    ];
    let home = etcetera::home_dir().ok();
    let programs = std::env::var_os("ProgramFiles(x86)").map(PathBuf::from);
    let under = |base: &Option<PathBuf>, names: &[&str]| -> Vec<PathBuf> {
        base.iter().flat_map(|base| names.iter().map(|name| base.join(name))).collect()
    };
    let steam = [under(&home, &STEAM_AT_HOME), under(&programs, &["Steam"])].concat();
    let steam = steam.into_iter().flat_map(|steam| STEAM_GAMES.map(|game| steam.join(game)));
    let galaxy = under(&programs, &["GOG Galaxy/Games/Descent 2", "GOG Galaxy/Games/Descent"]);
    let all = steam.chain(galaxy).chain(under(&home, &AT_HOME)).chain(ELSEWHERE.map(PathBuf::from));
    all.filter(|folder| folder.is_absolute() && main_file(folder).is_some()).collect()
}

impl Game {
    /// Reads the game in a folder: Descent 2 if it is there, or else its demo, or else Descent 1.
    pub fn open(folder: &Path) -> Result<Self, FileError> {
        let unreadable = |error| FileError::new(folder, format!("wanted the game's folder, but: {error}"));
        let names = names_in(folder).map_err(unreadable)?;
        let Some(main) = main_file(folder) else {
            let found = if names.is_empty() { "nothing".into() } else { listed(names.iter().map(|name| plain(name))) };
            let wanted =
                "descent2.ham, descent2.hog and groupa.pig; d2demo.ham, .hog and .pig; or descent.pig and .hog";
            return Err(FileError::new(folder, format!("no game is here: found {found}, and wanted {wanted}")));
        };
        Self::of_file(&main)
    }

    /// Reads the game of a HAM or of Descent 1's PIG, with the files beside it.
    pub fn of_file(path: &Path) -> Result<Self, FileError> {
        let folder = path.parent().unwrap_or(path);
        if has_extension(path, "pig") {
            return Self::descent1(folder, path);
        }
        let mut bare = Self { folder: folder.into(), ..Self::of_ham(&FileError::parse(path, Ham::read)?) };
        // The demo for the Macintosh has a HAM of the full game's version.
        if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("d2demo.ham")) {
            bare.edition = Edition::Descent2Demo;
        }
        let sounds = find_any(folder, &["descent2.s11", "descent2.s22"]).filter(|_| bare.edition == Edition::Descent2);
        // Only the samples' names are used, so the game opens without that file.
        if let Some(samples) = sounds.and_then(|path| FileError::parse(&path, sounds::read).ok()) {
            bare.tables.surroundings.samples = samples;
        }
        let has_pig = |name: &&str| *name == PALETTES[0] || find_file(folder, &format!("{name}.pig")).is_some();
        let palettes = PALETTES.into_iter().filter(|name| bare.edition == Edition::Descent2 || *name == PALETTES[0]);
        let palettes = palettes.filter(has_pig).map(String::from).collect();
        Ok(Self { art: bare.read_art(PALETTES[0], path)?, palettes, ..bare })
    }

    /// A HAM's tables, with no bitmaps.
    pub fn of_ham(ham: &Ham) -> Self {
        let edition = if ham.is_demo() { Edition::Descent2Demo } else { Edition::Descent2 };
        Self { edition, tables: Tables::new(ham.lists.clone(), ham.surroundings()), ..Self::default() }
    }

    /// The game as a level with another of its [`palettes`](Self::palettes) shows it.
    pub fn with_palette(self, name: &str) -> Result<Self, FileError> {
        let name = crate::format::hog::split_name(name).0.to_ascii_lowercase();
        if name == self.art.palette_name() {
            return Ok(self);
        }
        if !self.palettes.contains(&name) {
            let reason =
                format!("{} has no palette \"{}\", only {}", self.edition, plain(&name), listed(&self.palettes));
            return Err(FileError::new(&self.folder, reason));
        }
        let art = match self.arts.lock().unwrap_or_else(PoisonError::into_inner).entry(name.clone()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(gap) => gap.insert(self.read_art(&name, Path::new(&format!("{name}.pig")))?).clone(),
        };
        Ok(Self { art: art.with_pog_of(&self.art), ..self })
    }

    fn read_art(&self, palette: &str, found: &Path) -> Result<Art, FileError> {
        let own_pig = format!("{palette}.pig");
        let mut pigs = [own_pig.as_str(), "d2demo.pig"];
        let mut hogs = ["descent2.hog", "d2demo.hog"];
        if self.edition == Edition::Descent2Demo {
            pigs.reverse();
            hogs.reverse();
        }
        let pigs = if self.edition == Edition::Descent2Demo { &pigs[..] } else { &pigs[..1] };
        let pig = FileError::parse(&need(&self.folder, pigs, found)?, Pig::read)?;
        // As in the game, a loose file comes before the HOG's.
        let colours = match find_file(&self.folder, &format!("{palette}.256")) {
            Some(loose) => FileError::parse(&loose, Palette::read)?,
            None => palette_in_hog(&need(&self.folder, &hogs, found)?, palette)?.1,
        };
        Ok(Art::new(pig.bitmaps, Some((palette.into(), colours))))
    }

    fn descent1(folder: &Path, path: &Path) -> Result<Self, FileError> {
        const PALETTE: &str = "palette";
        let pig = FileError::parse(path, Pig::read)?;
        let hog_path = need(folder, &["descent.hog"], path)?;
        let (hog, palette) = palette_in_hog(&hog_path, PALETTE)?;
        let art = Art::new(pig.bitmaps, Some((PALETTE.into(), palette.clone())));
        let tables = match pig.tables {
            Some((mut lists, surroundings)) => {
                lists.models = lists.models.into_iter().map(|model| pig::with_rgb_colours(model, &palette)).collect();
                Tables::new(lists, surroundings)
            }
            None => shareware::tables(&hog, &art, pig.is_first_registered)
                .map_err(|reason| FileError::new(&hog_path, reason))?,
        };
        Ok(Self {
            edition: Edition::Descent1,
            folder: folder.into(),
            tables,
            art,
            palettes: vec![PALETTE.into()],
            is_first_registered: pig.is_first_registered,
            ..Self::default()
        })
    }

    /// The models of Descent 1's shareware HOG, with this game's bitmaps.
    pub(crate) fn with_shareware_hog(self, hog: &Hog) -> Result<Self, String> {
        Ok(Self {
            edition: Edition::Descent1,
            tables: shareware::tables(hog, &self.art, self.is_first_registered)?,
            ..self
        })
    }
}

fn palette_in_hog(path: &Path, name: &str) -> Result<(Hog, Palette), FileError> {
    let hog = FileError::parse(path, Hog::read)?;
    let name = format!("{name}.256");
    let bytes =
        hog.get(&name).ok_or_else(|| FileError::new(path, format!("it has no {name}, so it is not the game's")))?;
    let palette = Palette::read(bytes).map_err(|error| FileError::new(path, format!("in {name}, {error}")))?;
    Ok((hog, palette))
}
