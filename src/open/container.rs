//! Files that hold several things: what is in them, and picking one model out.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::contents::{Contents, FileInfo, Pick};
use super::identify::FileKind;
use super::layer::{Layer, Outcome};
use super::opened::Opened;
use crate::format::disk::{FileError, find_file};
use crate::format::ham::Ham;
use crate::format::hog::Hog;
use crate::format::hxm::Hxm;
use crate::format::palette::Palette;
use crate::format::pig::Pig;
use crate::format::pog::Pog;
use crate::format::vham::VHam;
use crate::format::{Generation, disk, pof, pol};
use crate::game::{Art, BalanceRow, BitmapInfo, Cast, CustomFiles, Edition, Game, Mission, ModelInfo, VERTIGO_HAM};
use crate::model::{Difficulty, Robot, StoredModel};
use crate::report::{Advice, Unusable, counted, listed, plain};
use crate::storage::recover_beside;

/// Lists a file, or the `entry` inside it. `game` supplies the names of textures.
pub fn list(path: &Path, entry: Option<&str>, game: &Game) -> Result<Contents, FileError> {
    list_at(path, entry, game, Difficulty::default())
}

/// The same, with a balance sheet for this difficulty.
pub fn list_at(path: &Path, entry: Option<&str>, game: &Game, difficulty: Difficulty) -> Result<Contents, FileError> {
    let container = Container::of_path(path, entry, game).map_err(|error| about(path, error))?;
    Ok(Contents { balance: container.balance(difficulty), ..container.contents() })
}

/// The contents of a file, and its path. A mission's MN2 or MSN gives its HOG, which is empty if its levels are loose.
pub(super) fn read_file(path: &Path) -> Outcome<(Vec<u8>, PathBuf)> {
    recover_beside(path);
    if Mission::hog_of(path) == path {
        return Ok((disk::read(path)?, path.into()));
    }
    let mission = Mission::open(path)?;
    Ok((mission.hog.write(), mission.path))
}

/// Makes an error about the file at `path`, unless the error names another file already, such as a PIG beside it.
pub(super) fn about(path: &Path, error: Box<dyn Error>) -> FileError {
    match error.downcast::<Unusable>() {
        Ok(error) => FileError::advised(path, *error),
        Err(error) => error.downcast::<FileError>().map_or_else(|error| FileError::new(path, error), |error| *error),
    }
}

/// The contents of any of the game's files.
#[derive(Clone)]
pub(super) struct Container {
    kind: FileKind,
    pub layers: Vec<Layer>,
    /// POFs and POLs, each with its file's name, numbered in order.
    pub loose: Vec<(String, FileKind, StoredModel)>,
    /// The game that loose models belong to.
    home: Game,
    files: Vec<FileInfo>,
    bitmaps: Vec<BitmapInfo>,
    cast: Cast,
    /// The mission, if it is a HOG.
    mission: Option<Arc<Mission>>,
    /// Why each file inside it that cannot be read was left out.
    pub unreadable: Vec<String>,
    /// Whether it is for the full Descent 2, and was read with the demo.
    pub needs_full_game: bool,
}

impl Container {
    pub fn of_path(path: &Path, entry: Option<&str>, game: &Game) -> Outcome<Self> {
        let (bytes, path) = read_file(path)?;
        Self::read(&bytes, &path, entry, game)
    }

    pub fn read(bytes: &[u8], path: &Path, entry: Option<&str>, game: &Game) -> Outcome<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let kind = FileKind::of(bytes, &name)?;
        if kind == FileKind::Hog {
            return Self::of_hog(Mission::new(path, Hog::read(bytes)?)?, entry, game);
        }
        if entry.is_some() {
            return Err(format!("only a HOG has files to pick from, and this is a {}", kind.name()).into());
        }
        let pog = match kind {
            FileKind::Hxm | FileKind::Hx1 | FileKind::VHam => {
                find_file(path.parent().unwrap_or(path), &CustomFiles::names(Generation::of_file(&name), &name)[1])
            }
            _ => None,
        };
        let pog = pog.map(|path| FileError::parse(&path, Pog::read)).transpose()?.unwrap_or_default();
        Self::of_file(kind, bytes, &name, Some(path), game.clone(), &pog)
    }

    pub fn of_game(game: &Game) -> Self {
        Self { layers: vec![Layer::whole(game.clone())], ..Self::empty(FileKind::Ham, game.clone()) }
    }

    /// The container as it would be with one of its layers alone.
    pub fn with_only(&self, layer: &Layer) -> Self {
        Self { layers: vec![layer.clone()], ..Self::empty(self.kind, self.home.clone()) }
    }

    fn empty(kind: FileKind, home: Game) -> Self {
        Self {
            kind,
            layers: Vec::new(),
            loose: Vec::new(),
            home,
            files: Vec::new(),
            bitmaps: Vec::new(),
            cast: Cast::default(),
            mission: None,
            unreadable: Vec::new(),
            needs_full_game: false,
        }
    }

    fn of_file(kind: FileKind, bytes: &[u8], name: &str, path: Option<&Path>, game: Game, pog: &Pog) -> Outcome<Self> {
        let mut game = match kind {
            FileKind::Hxm | FileKind::VHam => only_for(Generation::Descent2, game),
            FileKind::Hx1 => only_for(Generation::Descent1, game),
            _ => game,
        };
        game.tables.has_vertigo |= name.eq_ignore_ascii_case(VERTIGO_HAM);
        let mut container = Self::empty(kind, game.clone());
        match kind {
            FileKind::Pol => container.loose.push((name.into(), kind, pol::read(bytes)?)),
            FileKind::Pof => container.loose.push((name.into(), kind, pof::read(bytes)?)),
            FileKind::Hxm => {
                let hxm = Hxm::read(bytes)?;
                container.needs_full_game = game.edition == Edition::Descent2Demo && game.tables.lacks_slots_of(&hxm);
                container.layers.push(Layer::of_hxm(game, &hxm, pog));
            }
            FileKind::Hx1 => {
                container.layers.push(Layer::of_hxm(game, &Hxm::read_for(Generation::Descent1, bytes)?, pog))
            }
            FileKind::VHam => container.layers.push(Layer::of_vham(game, &VHam::read(bytes)?, pog)),
            FileKind::Ham => {
                let bare = Game::of_ham(&Ham::read(bytes)?);
                let beside = || Game::of_file(path?).ok();
                let art = Some(game).filter(|game| game.edition == bare.edition).or_else(beside).unwrap_or_default();
                container.layers.push(Layer::whole(Game { edition: bare.edition, tables: bare.tables, ..art }));
            }
            FileKind::Pig => {
                let pig = Pig::read(bytes)?;
                let tables = path.filter(|_| pig.tables.is_some()).map(Game::of_file).transpose()?;
                container.layers.extend(tables.map(Layer::whole));
                container.bitmaps = Art::new(pig.bitmaps, None).list();
            }
            FileKind::Pog => container.bitmaps = Game::default().with_pog(&Pog::read(bytes)?).art.list(),
            FileKind::Palette => drop(Palette::read(bytes)?),
            FileKind::Scene | FileKind::Project | FileKind::Hog => {
                return Err(
                    format!("a {} is not one of the game's containers, and holds one robot", kind.name()).into()
                );
            }
        }
        Ok(container)
    }

    fn of_hog(mission: Mission, entry: Option<&str>, game: &Game) -> Outcome<Self> {
        let mission = mission.packed();
        let hog = &mission.hog;
        let mut home = home_of(&mission, game)?;
        home.tables.has_vertigo = mission.has_vertigo();
        let inside = |name: &str, error: Box<dyn Error>| format!("in {}, {error}", plain(name));
        if let Some(name) = entry {
            let missing = || Advice::List.because(format!("it has no file \"{}\"", plain(name)));
            let bytes = hog.get(name).ok_or_else(missing)?;
            let before = mission.game_before(name, &home)?;
            let pog = mission.custom_files(name)?.pog;
            let read = || Self::of_file(FileKind::of(bytes, name)?, bytes, name, None, before, &pog);
            return Ok(read().map_err(|error| inside(name, error))?);
        }
        let mut container = Self::empty(FileKind::Hog, home.clone());
        container.files = hog.files().map(|(name, bytes)| FileInfo { name, bytes: bytes.len() }).collect();
        container.mission = Some(mission.clone().into());
        container.needs_full_game = mission.needs_full_game(&home);
        container.cast = mission.cast(&home, &[]).unwrap_or_default();
        if home.edition == Edition::Descent1 && hog.get(SHAREWARE_TABLE).is_some() {
            container.layers.push(Layer::whole(home));
            return Ok(container);
        }
        for (name, _) in hog.files_of_type(mission.generation.custom_files()[0]).take(MOST_LEVELS) {
            let layer = mission
                .custom_files(&name)
                .and_then(|files| Ok(Layer::of_hxm(mission.game_before(&name, &home)?, &files.hxm, &files.pog)));
            match layer {
                Ok(layer) => container.layers.push(Layer { name: plain(&name), ..layer }),
                Err(error) => container.unreadable.push(error.reason),
            }
        }
        if let (None, Some(reason)) = (container.layers.first(), container.unreadable.first()) {
            return Err(reason.clone().into());
        }
        // A level that only brings back the game's own robots goes last, so that it hides no custom one.
        container.layers.sort_by_key(Layer::only_restores);
        if let Some(vham) = &mission.vham {
            let files = mission.levels().iter().find_map(|level| mission.custom_files(level).ok()).unwrap_or_default();
            // A level's HXM may give the V-HAM's robots their bitmaps.
            let mut layer = Layer::of_vham(home.clone(), vham, &files.pog);
            layer.game.tables.bitmap_slots.extend(files.hxm.bitmap_slots.iter().map(|(slot, &number)| (slot, number)));
            container.layers.push(Layer { name: plain(&mission.vham_name()), ..layer });
        }
        if container.layers.is_empty() {
            for (name, bytes) in hog.files_of_type("pof") {
                match pof::read(bytes) {
                    Ok(model) => container.loose.push((name, FileKind::Pof, model)),
                    Err(error) => container.unreadable.push(inside(&name, error.into())),
                }
            }
            let twins = container.loose.iter().filter_map(|loose| home.twin_of(&loose.2));
            let robots = twins.flat_map(|slot| home.tables.robots_with(slot)).collect();
            container.layers.push(Layer { robots, models: BTreeSet::new(), ..Layer::whole(home) });
        }
        Ok(container)
    }

    fn balance(&self, difficulty: Difficulty) -> Vec<BalanceRow> {
        if let Some(mission) = self.mission.as_ref().filter(|_| !self.cast.levels.is_empty()) {
            return mission.balance(&self.home, &self.cast, difficulty);
        }
        let rows = |layer: &Layer| {
            let stock = if layer.before.edition == Edition::None && self.kind != FileKind::Hxm {
                &layer.game
            } else {
                &layer.before
            };
            Vec::from_iter(layer.robots.iter().filter_map(|&robot| layer.game.balance_row(robot, stock, difficulty)))
        };
        self.layers.iter().flat_map(rows).collect()
    }

    pub fn contents(self) -> Contents {
        let mut robots = Vec::new();
        let mut models = Vec::new();
        for layer in &self.layers {
            robots.extend(layer.game.robots().into_iter().filter(|info| layer.robots.contains(&info.robot)));
            models.extend(layer.game.models().into_iter().filter(|info| layer.models.contains(&info.model)));
        }
        for (model, (name, _, stored)) in self.loose.iter().enumerate() {
            let polymodel = &stored.polymodel;
            let twin = self.home.twin_of(stored);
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
        let levels = self.cast.levels.iter().map(|level| level.0.clone()).collect();
        let cast = self.cast.members(&self.home);
        Contents {
            format: self.kind.name(),
            files: self.files,
            robots,
            models,
            bitmaps: self.bitmaps,
            levels,
            cast,
            balance: Vec::new(),
            unreadable: self.unreadable,
        }
    }

    /// Opens the picked robot, for showing with `game`. `first_texture` overrules a POL's own.
    pub fn open(self, pick: &Pick, first_texture: Option<u16>, game: &Arc<Game>) -> Outcome<Opened> {
        let (mut robot, home) = self.pick(pick, first_texture)?;
        // A file of Descent 2 is never read with the first game's data, so with only that there is none to show it with.
        if (home.edition, game.edition) == (Edition::None, Edition::Descent1) {
            return Err(Advice::GameFolder.because("its colours and textures need the data of Descent 2").into());
        }
        let problems = Vec::from_iter(home.unread_images(&robot));
        let is_from_another_game = game.art.count() > 0 && home.edition != game.edition;
        if is_from_another_game {
            home.pack_images(&mut robot, game);
        }
        let game = if is_from_another_game { game.clone() } else { Arc::new(home) };
        Ok(Opened { robot, problems, game, ..Opened::default() })
    }

    /// The picked robot, and the game with the robot's own files over it.
    fn pick(mut self, pick: &Pick, first_texture: Option<u16>) -> Outcome<(Robot, Game)> {
        let models: BTreeSet<usize> =
            self.layers.iter().flat_map(|layer| &layer.models).copied().chain(0..self.loose.len()).collect();
        if let (Some(number), None) = (pick.robot, pick.model) {
            let layer = self.layers.iter().find(|layer| layer.robots.contains(&number));
            if let Some((layer, model)) = layer.and_then(|layer| Some((layer, layer.game.tables.robot_model(number)?)))
            {
                return layer.edit(model, Some(number));
            }
            let robots = self.contents().robots.into_iter().filter(|info| info.radius.is_some());
            return Err(match listed(robots.map(|info| info.robot)).as_str() {
                "" => Advice::GameFolder.because(format!("it holds no robot with a model, so not robot {number}")),
                robots => format!("it holds no model for robot {number}, only for {robots}").into(),
            }
            .into());
        }
        let kind = self.kind.name();
        let count = counted(models.len(), "model");
        let number = match (pick.model, models.first()) {
            (_, None) => return Err(Advice::List.because(format!("this {kind} holds no models")).into()),
            (Some(number), _) if models.contains(&number) => number,
            (Some(number), _) => return Err(format!("it has no model {number}, only {}", listed(&models)).into()),
            (None, Some(&only)) if models.len() == 1 => only,
            (None, _) => return Err(Advice::Pick.because(format!("this {kind} holds {count}")).into()),
        };
        let layer = self.layers.iter().find(|layer| layer.models.contains(&number));
        if let Some((layer, model)) = layer.and_then(|layer| Some((layer, layer.game.tables.model(number)?))) {
            return layer.edit(model, None);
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
    let game = own.unwrap_or_else(|| game.clone());
    Ok(if mission.levels().is_empty() { game } else { only_for(mission.generation, game) })
}

/// Returns `game` if it is of this generation, and else no game: the other game's numbers and colours would be wrong.
fn only_for(generation: Generation, game: Game) -> Game {
    if game.edition.generation() == generation { game } else { Game::default() }
}

fn edit_loose(kind: FileKind, mut model: StoredModel, first_texture: Option<u16>, game: &Game) -> Outcome<Robot> {
    if kind == FileKind::Pol {
        model.polymodel.first_texture = first_texture.unwrap_or(model.polymodel.first_texture);
        return Ok(game.edit(model)?);
    }
    // The game ignores the names in its own POFs, which Parallax's compiler wrote in capitals.
    let is_stock = model.texture_names.iter().all(|name| *name == name.to_ascii_uppercase());
    let Some(twin) = game.twin_of(&model).filter(|_| is_stock).and_then(|slot| game.tables.model(slot)) else {
        return Ok(crate::import::from_stored(model)?);
    };
    model.polymodel.first_texture = twin.polymodel.first_texture;
    model.links = twin.links;
    Ok(game.edit(model)?)
}
