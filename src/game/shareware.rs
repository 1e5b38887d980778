//! Builds the tables of Descent 1's shareware from its POFs and `bitmaps.bin`, as that game does when it starts.
//!
//! Every slot must come out as the game's own, because an HX1 replaces by slot.

use std::collections::HashMap;

use super::joints::JointPlan;
use super::{Art, Tables};
use crate::format::bitmaps_tbl::{Line, Role, Table, Texture};
use crate::format::ham::Reactor;
use crate::format::hog::{Hog, split_name};
use crate::format::robot::RobotRecord;
use crate::format::weapon::Weapon;
use crate::format::{ModelEntry, pof};
use crate::model::{StoredModel, limits};

/// These limits are above what any version has, and bound what a damaged table can ask for.
const MOST_MODELS: usize = 200;
const MOST_TEXTURES: usize = 600;
const SOUNDS: usize = 250;

/// The registered version 1.0 builds its tables in the same way, but leaves no line of `bitmaps.bin` out.
pub(super) fn tables(hog: &Hog, art: &Art, is_registered: bool) -> Result<Tables, String> {
    let text = hog.get("bitmaps.bin").ok_or("it has no bitmaps.bin, which lists the models of Descent's shareware")?;
    let mut table = Table::read_scrambled(text);
    table.0.iter_mut().for_each(|line| line.left_out &= !is_registered);
    let mut builder = Builder { table: &table, hog, art, tables: Tables::default(), animated: HashMap::new() };
    table.0.iter().try_for_each(|line| builder.add(line))?;
    let around = &mut builder.tables.surroundings;
    around.clips = table.lines("$VCLIP").filter_map(|line| line.value("clip_num")?.parse().ok()).collect();
    let powerups = table.0.iter().filter(|line| line.command.starts_with("$POWERUP")).enumerate();
    around.powerups =
        powerups.filter(|(_, line)| line.command == "$POWERUP" && !line.left_out).map(|it| it.0).collect();
    around.sounds = vec![u8::MAX; SOUNDS];
    for line in table.lines("$SOUND").take(SOUNDS) {
        let [number, file] = &line.words[..] else { continue };
        let Some(sound) = number.parse().ok().and_then(|number: usize| around.sounds.get_mut(number)) else { continue };
        *sound = around.samples.len() as u8;
        around.samples.push(split_name(file).0.into());
    }
    Ok(builder.tables)
}

struct Builder<'a> {
    table: &'a Table,
    hog: &'a Hog,
    art: &'a Art,
    tables: Tables,
    /// The bitmap slot of each effect that a model shows.
    animated: HashMap<&'a str, usize>,
}

/// A POF that has been read and given its model slot.
struct LoadedModel {
    slot: usize,
    role: Role,
    model: StoredModel,
}

impl<'a> Builder<'a> {
    fn add(&mut self, line: &'a Line) -> Result<(), String> {
        let command = line.command.as_str();
        let loads = !line.left_out && ["$ROBOT", "$OBJECT", "$PLAYER_SHIP", "$WEAPON"].contains(&command);
        let models = if loads { self.load(line)? } else { Vec::new() };
        let main = models.first();
        let around = &mut self.tables.surroundings;
        match command {
            "$ROBOT" => self.add_robot(line, main),
            "$WEAPON" | "$WEAPON_UNUSED" => {
                let inner = models.iter().find(|it| it.role == Role::Inner).map(|it| it.slot);
                let modelless = if loads { Weapon::Sprite } else { Weapon::Empty };
                around.weapons.push(main.map_or(modelless, |main| Weapon::Model { outer: main.slot, inner }));
            }
            "$PLAYER_SHIP" => around.ship = main.map(|main| main.slot),
            "$OBJECT" if line.value("type") == Some("controlcen") => around.reactors.extend(main.map(reactor)),
            _ => {}
        }
        Ok(())
    }

    fn load(&mut self, line: &'a Line) -> Result<Vec<LoadedModel>, String> {
        let loaded = line.loaded();
        let first_entry = self.tables.texture_list.len();
        if self.tables.models.len() + loaded.models.len() > MOST_MODELS
            || first_entry + loaded.textures.len() > MOST_TEXTURES
        {
            return Err(format!("its bitmaps.bin names more than {MOST_MODELS} models or {MOST_TEXTURES} textures"));
        }
        loaded.textures.iter().for_each(|&texture| self.add_texture(texture));
        if let Some(first) = loaded.ship_colours {
            self.tables.surroundings.ship_colours = Some(first_entry + first);
        }
        let mut models: Vec<LoadedModel> = Vec::new();
        for listed in &loaded.models {
            let Some(bytes) = self.hog.get(listed.file) else { continue };
            let mut model = pof::read(bytes).map_err(|error| format!("in {}, {error}", listed.file))?;
            model.polymodel.first_texture = (first_entry + listed.textures.start) as u16;
            model.polymodel.texture_count = listed.textures.len().min(limits::TEXTURES) as u16;
            let slot = self.tables.models.len() + models.len();
            match (listed.role, &mut models[..]) {
                (Role::Simpler, [.., finer]) => finer.model.links.simpler = Some(slot as u8),
                (Role::Dying, [main, ..]) => main.model.links.dying = Some(slot as u32),
                (Role::Dead, [main, ..]) => main.model.links.dead = Some(slot as u32),
                _ => {}
            }
            self.tables.model_names.insert(slot, listed.file.into());
            models.push(LoadedModel { slot, role: listed.role, model });
        }
        self.tables.models.extend(models.iter().map(|it| (it.slot, ModelEntry::new(&it.model))));
        Ok(models)
    }

    /// A still texture takes a new bitmap slot each time that it is named, and an animation only the first time.
    fn add_texture(&mut self, texture: Texture<'a>) {
        let next = self.tables.bitmap_slots.len();
        let (name, slot) = match texture {
            Texture::Still(name) => (Some(name), next),
            Texture::Animated(clip) => (self.table.animation(clip), *self.animated.entry(clip).or_insert(next)),
        };
        let number = name.and_then(|name| self.art.number(name)).unwrap_or(0);
        if self.tables.bitmap_slots.insert(slot, number).is_none() && matches!(texture, Texture::Animated(_)) {
            self.tables.surroundings.animations.push((slot, number));
        }
        self.tables.texture_list.insert(self.tables.texture_list.len(), slot as u16);
    }

    fn add_robot(&mut self, line: &Line, main: Option<&LoadedModel>) {
        let number = self.tables.robots.len();
        let mut record = RobotRecord::of_descent1();
        record.model = main.map_or(-1, |main| main.slot as i32);
        if let Some(LoadedModel { model, .. }) = main {
            record.set_guns(&model.guns);
            record.set_stats(&self.table.stats(number, line));
            let placed = JointPlan::as_the_game_builds(model).place_from(self.tables.joints.len());
            record.joint_lists = placed.lists;
            self.tables.joints.extend(placed.joints);
        }
        self.tables.robots.insert(number, record);
    }
}

fn reactor(LoadedModel { slot, model, .. }: &LoadedModel) -> Reactor {
    Reactor {
        model: *slot as u32,
        gun_count: model.guns.len() as u32,
        gun_points: std::array::from_fn(|gun| model.guns.get(gun).map(|gun| gun.position).unwrap_or_default()),
        gun_directions: std::array::from_fn(|gun| model.guns.get(gun).map(|gun| gun.direction).unwrap_or_default()),
    }
}
