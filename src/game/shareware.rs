//! Builds the tables of Descent 1's shareware from its POFs and `bitmaps.bin`, as that game does when it starts.

use super::install::JointPlan;
use super::{Art, Tables};
use crate::format::bitmaps_tbl::{Role, Table, Thing};
use crate::format::ham::Reactor;
use crate::format::hog::Hog;
use crate::format::robot::RobotRecord;
use crate::format::{ModelEntry, pof};
use crate::model::{Stats, StoredModel, limits};

/// More than any version has. It bounds what a damaged table can ask for.
const MOST_MODELS: usize = 200;

pub(super) fn tables(hog: &Hog, art: &Art) -> Result<Tables, String> {
    let text = hog.get("bitmaps.bin").ok_or("it has no bitmaps.bin, which lists the models of Descent's shareware")?;
    let mut tables = Tables::default();
    for thing in Table::read_scrambled(text).things {
        if tables.models.len() + thing.models.len() > MOST_MODELS {
            return Err(format!("its bitmaps.bin names more than {MOST_MODELS} models"));
        }
        add(&mut tables, &thing, hog, art)?;
    }
    Ok(tables)
}

fn add(tables: &mut Tables, thing: &Thing, hog: &Hog, art: &Art) -> Result<(), String> {
    let first_slot = tables.models.len();
    let mut models: Vec<StoredModel> = Vec::new();
    // The last main model, and the last that is drawn in its place.
    let (mut main, mut finest) = (0, 0);
    for listed in &thing.models {
        let Some(bytes) = hog.get(&listed.file) else { continue };
        let mut model = pof::read(bytes).map_err(|error| format!("in {}, {error}", listed.file))?;
        let (index, slot) = (models.len(), first_slot + models.len());
        model.polymodel.first_texture = tables.texture_list.len() as u16;
        model.polymodel.texture_count = model.polymodel.texture_count.min(limits::TEXTURES as u16);
        for entry in 0..usize::from(model.polymodel.texture_count) {
            let name = listed.textures.get(entry).or(model.texture_names.get(entry));
            let at = tables.texture_list.len();
            tables.bitmap_slots.insert(at, name.and_then(|name| art.number(name)).unwrap_or(0));
            tables.texture_list.insert(at, at as u16);
        }
        models.push(model);
        match listed.role {
            Role::Simpler if index > 0 => {
                models[std::mem::replace(&mut finest, index)].links.simpler = Some(slot as u8)
            }
            Role::Dying if index > 0 => models[main].links.dying = Some(slot as u32),
            Role::Dead if index > 0 => models[main].links.dead = Some(slot as u32),
            _ => (main, finest) = (index, index),
        }
        tables.model_names.insert(slot, listed.file.clone());
    }
    tables.models.extend((first_slot..).zip(models.iter().map(ModelEntry::new)));
    match (models.first(), thing.robot) {
        (Some(model), Some(number)) => add_robot(tables, number, first_slot, model, thing.melee),
        (Some(model), None) if !model.guns.is_empty() => tables.surroundings.reactors.push(armed(first_slot, model)),
        _ => {}
    }
    Ok(())
}

fn add_robot(tables: &mut Tables, number: usize, slot: usize, model: &StoredModel, melee: bool) {
    let mut record = RobotRecord::default();
    record.model = slot as i32;
    record.set_guns(&model.guns);
    record.set_stats(&Stats { melee: Some(melee), ..Stats::default() });
    let (lists, joints) = JointPlan::of_model(model).place_from(tables.joints.len());
    record.joint_lists = lists;
    tables.joints.extend(joints);
    tables.robots.insert(number, record);
}

fn armed(slot: usize, model: &StoredModel) -> Reactor {
    Reactor {
        model: slot as u32,
        gun_count: model.guns.len() as u32,
        gun_points: std::array::from_fn(|gun| model.guns.get(gun).map(|gun| gun.position).unwrap_or_default()),
        gun_directions: std::array::from_fn(|gun| model.guns.get(gun).map(|gun| gun.direction).unwrap_or_default()),
    }
}
