//! Files that hold several things: what is in them, and picking one model out.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;

use serde::Serialize;

use super::FileError;
use super::identify::Kind;
use super::shelf::Shelf;
use crate::format::ham::Ham;
use crate::format::hog::{Hog, split_name};
use crate::format::hxm::Hxm;
use crate::format::palette::Palette;
use crate::format::pig::Pig;
use crate::format::pog::Pog;
use crate::format::vham::VHam;
use crate::format::{disk, pof, pol};
use crate::game::{Art, BitmapInfo, Edition, Game, Mission, ModelInfo, RobotInfo, find_file};
use crate::model::{Robot, StoredModel};
use crate::report::{counted, listed, plain};

pub(super) type Outcome<T> = Result<T, Box<dyn Error>>;

/// Which model of a container is meant. With only one there, nothing need be set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pick {
    /// A file inside a HOG.
    pub entry: Option<String>,
    /// A model, by the number that [`list`] gives it.
    pub model: Option<usize>,
    /// A robot, which comes with its guns and poses.
    pub robot: Option<usize>,
}

/// What a file holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Contents {
    /// Such as `HOG`.
    pub format: &'static str,
    /// The files of an archive.
    pub files: Vec<FileInfo>,
    /// Its robots.
    pub robots: Vec<RobotInfo>,
    /// Its models.
    pub models: Vec<ModelInfo>,
    /// Its bitmaps.
    pub bitmaps: Vec<BitmapInfo>,
}

/// One file of an archive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FileInfo {
    /// Its name.
    pub name: String,
    /// Its size.
    pub bytes: usize,
}

/// Lists a file, or the `entry` inside it. `game` supplies the names of textures.
pub fn list(path: &Path, entry: Option<&str>, game: &Game) -> Result<Contents, FileError> {
    let read = || Ok(Container::read(&disk::read(path)?, path, entry, game)?.contents());
    read().map_err(|error| about(path, error))
}

/// An error may already name a file of its own, such as a PIG beside this one.
pub(super) fn about(path: &Path, error: Box<dyn Error>) -> FileError {
    error.downcast::<FileError>().map_or_else(|error| FileError::new(path, error), |error| *error)
}

/// Any of the game's files, read.
#[derive(Clone)]
pub(super) struct Container {
    kind: Kind,
    shelves: Vec<Shelf>,
    /// POFs and POLs, each with its file's name, numbered in order.
    loose: Vec<(String, Kind, StoredModel)>,
    /// The game that loose models belong to.
    home: Game,
    files: Vec<FileInfo>,
    bitmaps: Vec<BitmapInfo>,
}

impl Container {
    pub fn read(bytes: &[u8], path: &Path, entry: Option<&str>, game: &Game) -> Outcome<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let kind = Kind::of(bytes, &name)?;
        if kind == Kind::Hog {
            return Self::of_hog(Mission::new(path, Hog::read(bytes)?)?, entry, game);
        }
        if entry.is_some() {
            return Err(format!("--entry picks a file from a HOG, and this is a {}", kind.name()).into());
        }
        let pog = match kind {
            Kind::Hxm | Kind::VHam => find_file(path.parent().unwrap_or(path), &format!("{}.pog", split_name(&name).0)),
            _ => None,
        };
        let pog = pog.map(|path| FileError::parse(&path, Pog::read)).transpose()?.unwrap_or_default();
        Self::of_file(kind, bytes, &name, Some(path), game.clone(), &pog)
    }

    pub fn of_game(game: &Game) -> Self {
        Self { shelves: vec![Shelf::whole(game.clone())], ..Self::empty(Kind::Ham, game.clone()) }
    }

    fn empty(kind: Kind, home: Game) -> Self {
        Self { kind, shelves: Vec::new(), loose: Vec::new(), home, files: Vec::new(), bitmaps: Vec::new() }
    }

    fn of_file(kind: Kind, bytes: &[u8], name: &str, path: Option<&Path>, game: Game, pog: &Pog) -> Outcome<Self> {
        let mut container = Self::empty(kind, game.clone());
        match kind {
            Kind::Pol => container.loose.push((name.into(), kind, pol::read(bytes)?)),
            Kind::Pof => container.loose.push((name.into(), kind, pof::read(bytes)?)),
            Kind::Hxm => container.shelves.push(Shelf::of_hxm(game, &Hxm::read(bytes)?, pog)),
            Kind::VHam => container.shelves.push(Shelf::of_vham(game, &VHam::read(bytes)?, pog)),
            Kind::Ham => {
                let bare = Game::of_ham(&Ham::read(bytes)?);
                let beside = || Game::of_file(path?).ok();
                let art = Some(game).filter(|game| game.edition == bare.edition).or_else(beside).unwrap_or_default();
                container.shelves.push(Shelf::whole(Game { edition: bare.edition, tables: bare.tables, ..art }));
            }
            Kind::Pig => {
                let pig = Pig::read(bytes)?;
                let tables = path.filter(|_| pig.tables.is_some()).map(Game::of_file).transpose()?;
                container.shelves.extend(tables.map(Shelf::whole));
                container.bitmaps = Art::new(pig.bitmaps, None).list();
            }
            Kind::Pog => container.bitmaps = Game::default().with_pog(&Pog::read(bytes)?).art.list(),
            Kind::Palette => drop(Palette::read(bytes)?),
            Kind::Gltf | Kind::Project | Kind::Hog => {
                return Err(format!(
                    "a {} is not one of the game's containers; `matcen info` describes a robot",
                    kind.name()
                )
                .into());
            }
        }
        Ok(container)
    }

    fn of_hog(mission: Mission, entry: Option<&str>, game: &Game) -> Outcome<Self> {
        let (hog, home) = (&mission.hog, home_of(&mission, game)?);
        let inside = |name: &str, error: Box<dyn Error>| format!("in {}, {error}", plain(name));
        if let Some(name) = entry {
            let missing = || format!("it has no file \"{}\"; `matcen list` shows what it has", plain(name));
            let bytes = hog.get(name).ok_or_else(missing)?;
            let (before, pog) = (mission.game_before(name, &home)?, mission.patch(name)?.pog);
            let read = || Self::of_file(Kind::of(bytes, name)?, bytes, name, None, before, &pog);
            return Ok(read().map_err(|error| inside(name, error))?);
        }
        let mut container = Self::empty(Kind::Hog, home.clone());
        container.files = hog.files().map(|(name, bytes)| FileInfo { name, bytes: bytes.len() }).collect();
        if home.edition == Edition::Descent1 && hog.get(SHAREWARE_TABLE).is_some() {
            container.shelves.push(Shelf::whole(home));
            return Ok(container);
        }
        for (name, _) in hog.files_of_type("hxm").take(MOST_LEVELS) {
            let patch = mission.patch(&name)?;
            container.shelves.push(Shelf::of_hxm(mission.game_before(&name, &home)?, &patch.hxm, &patch.pog));
        }
        if let Some(vham) = &mission.vham {
            let pog = mission.levels().first().map(|level| mission.patch(level)).transpose()?.unwrap_or_default().pog;
            container.shelves.push(Shelf::of_vham(home.clone(), vham, &pog));
        }
        if container.shelves.is_empty() {
            for (name, bytes) in hog.files_of_type("pof") {
                let model = pof::read(bytes).map_err(|error| inside(&name, error.into()))?;
                container.loose.push((name, Kind::Pof, model));
            }
            let twins = container.loose.iter().filter_map(|loose| home.twin_of(&loose.2));
            let robots = twins.flat_map(|slot| home.tables.robots_with(slot)).collect();
            container.shelves.push(Shelf { robots, models: BTreeSet::new(), ..Shelf::whole(home) });
        }
        Ok(container)
    }

    pub fn contents(self) -> Contents {
        let (mut robots, mut models) = (Vec::new(), Vec::new());
        for shelf in &self.shelves {
            robots.extend(shelf.game.robots().into_iter().filter(|info| shelf.robots.contains(&info.robot)));
            models.extend(shelf.game.models().into_iter().filter(|info| shelf.models.contains(&info.model)));
        }
        for (model, (name, _, stored)) in self.loose.iter().enumerate() {
            let (polymodel, twin) = (&stored.polymodel, self.home.twin_of(stored));
            let users: Vec<usize> = twin.iter().flat_map(|&slot| self.home.tables.robots_with(slot)).collect();
            robots.iter_mut().filter(|info| users.contains(&info.robot)).for_each(|info| info.model = model);
            models.push(ModelInfo {
                model,
                file: Some(name.clone()),
                robots: users,
                submodels: polymodel.submodels.len(),
                bytes: polymodel.data.len(),
                radius: polymodel.radius.to_f64(),
                first_texture: polymodel.first_texture.into(),
                textures: stored.texture_names.clone(),
            });
        }
        // Each level of a mission may replace the same robot.
        robots.sort_by_key(|info| info.robot);
        robots.dedup_by_key(|info| info.robot);
        models.sort_by_key(|info| info.model);
        models.dedup_by_key(|info| info.model);
        Contents { format: self.kind.name(), files: self.files, robots, models, bitmaps: self.bitmaps }
    }

    /// The robot that is meant, and the game as it sees it. `first_texture` overrules a POL's.
    pub fn pick(mut self, pick: &Pick, first_texture: Option<u16>) -> Outcome<(Robot, Game)> {
        let models: BTreeSet<usize> =
            self.shelves.iter().flat_map(|shelf| &shelf.models).copied().chain(0..self.loose.len()).collect();
        if let (Some(number), None) = (pick.robot, pick.model) {
            let shelf = self.shelves.iter().find(|shelf| shelf.robots.contains(&number));
            if let Some((shelf, model)) = shelf.and_then(|shelf| Some((shelf, shelf.game.tables.robot_model(number)?)))
            {
                return shelf.edit(model, Some(number));
            }
            let robots = self.contents().robots.into_iter().filter(|info| info.radius.is_some());
            return Err(match listed(robots.map(|info| info.robot)).as_str() {
                "" => format!("it holds no robot with a model, so not robot {number}; try --model, or --game"),
                robots => format!("it holds no model for robot {number}, only for {robots}"),
            }
            .into());
        }
        let (kind, count) = (self.kind.name(), counted(models.len(), "model"));
        let number = match (pick.model, models.first()) {
            (_, None) => return Err(format!("this {kind} holds no models; `matcen list` shows what it has").into()),
            (Some(number), _) if models.contains(&number) => number,
            (Some(number), _) => return Err(format!("it has no model {number}, only {}", listed(&models)).into()),
            (None, Some(&only)) if models.len() == 1 => only,
            (None, _) => {
                let advice =
                    "choose one with --robot N, --model N or, in a HOG, --entry NAME; `matcen list` shows them";
                return Err(format!("this {kind} holds {count}; {advice}").into());
            }
        };
        let shelf = self.shelves.iter().find(|shelf| shelf.models.contains(&number));
        if let Some((shelf, model)) = shelf.and_then(|shelf| Some((shelf, shelf.game.tables.model(number)?))) {
            return shelf.edit(model, None);
        }
        let (_, kind, model) = self.loose.swap_remove(number);
        Ok((edit_loose(kind, model, first_texture, &self.home)?, self.home))
    }
}

const SHAREWARE_TABLE: &str = "bitmaps.bin";
/// The game allows 50 levels and 6 secret ones.
const MOST_LEVELS: usize = 64;

/// A game's own HOG belongs to the game beside it, and a mission's to the one that was named.
fn home_of(mission: &Mission, game: &Game) -> Outcome<Game> {
    let beside = |name: &str| Game::of_file(&find_file(mission.path.parent()?, name)?).ok();
    let or_beside =
        |edition, name: &str| Some(game.clone()).filter(|game| game.edition == edition).or_else(|| beside(name));
    let stem = mission.path.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    if mission.hog.get(SHAREWARE_TABLE).is_some() && mission.hog.files_of_type("pof").next().is_some() {
        return Ok(or_beside(Edition::Descent1, "descent.pig").unwrap_or_default().with_shareware_hog(&mission.hog)?);
    }
    let own = (stem == "d2demo").then(|| or_beside(Edition::Descent2Demo, "d2demo.ham")).flatten();
    Ok(own.unwrap_or_else(|| game.clone()))
}

fn edit_loose(kind: Kind, mut model: StoredModel, first_texture: Option<u16>, game: &Game) -> Outcome<Robot> {
    if kind == Kind::Pol {
        model.polymodel.first_texture = first_texture.unwrap_or(model.polymodel.first_texture);
        return Ok(game.edit(model)?);
    }
    // The game ignores the names in its own POFs, which Parallax's compiler wrote in capitals.
    let is_stock = model.texture_names.iter().all(|name| *name == name.to_ascii_uppercase());
    let Some(twin) = game.twin_of(&model).filter(|_| is_stock).and_then(|slot| game.tables.model(slot)) else {
        return Ok(crate::import::from_stored(model)?);
    };
    (model.polymodel.first_texture, model.links) = (twin.polymodel.first_texture, twin.links);
    Ok(game.edit(model)?)
}
