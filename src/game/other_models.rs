//! The game's models that are no robots, and what each needs of a model that takes its place.
//!
//! A level can replace any model, but not the records that use it. So a reactor keeps the game's guns, and a weapon is
//! still drawn with an inner model if it had one.

use super::Game;
use crate::format::weapon::Weapon;
use crate::model::{Gun, Links, Replaced, SubmodelId, names};
use crate::report::{Advice, Unusable};

/// One of the game's models that is no robot.
#[derive(Clone, Debug, PartialEq)]
pub struct StockModel {
    /// What the model is, as [`Game::resolve`] names it.
    pub replaced: Replaced,
    /// Its slot.
    pub slot: usize,
    /// Its collision radius.
    pub radius: f64,
    /// Its ties to other models.
    pub links: Links,
    /// What the game does with it.
    pub role: Role,
}

/// What the game does with a model.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// It fires from these guns, and leaves a wreck.
    Reactor {
        /// Its number in the game's table.
        number: usize,
        /// In the model's frame.
        guns: Vec<Gun>,
    },
    /// It is the ship, or is drawn in the ship's place with its six textures.
    Ship {
        /// Whether it is the one that flies apart.
        is_dying: bool,
    },
    /// It flies along +Z.
    Weapon {
        /// The slot of the model that is drawn over it from near by.
        inner: Option<usize>,
    },
    /// The game only draws it.
    Plain,
}

impl StockModel {
    /// Its slot, and those of the models that are replaced with it.
    pub fn slots(&self) -> impl Iterator<Item = usize> + use<> {
        let companions = match self.role {
            Role::Reactor { .. } => [self.links.dead.map(|slot| slot as usize), None],
            Role::Ship { .. } => [self.links.simpler.map(usize::from), self.links.dying.map(|slot| slot as usize)],
            Role::Weapon { inner } => [inner, None],
            Role::Plain => [None; 2],
        };
        std::iter::once(self.slot).chain(companions.into_iter().flatten())
    }
}

impl Game {
    /// Gives each thing one name: a model slot becomes the robot or other object that uses it, and "the reactor" gets
    /// its number.
    pub fn resolve(&self, replaced: Replaced) -> Replaced {
        match replaced {
            Replaced::Reactor(None) => {
                let shown = self.tables.shown_reactors.iter().copied();
                let mut reactors =
                    shown.chain(0..self.tables.surroundings.reactors.len()).map(Some).map(Replaced::Reactor);
                reactors.find(|&it| self.model_slot(it).is_ok()).unwrap_or(Replaced::Reactor(Some(0)))
            }
            Replaced::Model(slot) => {
                let robots = self.tables.robots_with(slot).map(Replaced::Robot);
                let others = self.other_models().into_iter().filter(|&other| self.model_slot(other) == Ok(slot));
                robots.chain(others).next().unwrap_or(replaced)
            }
            _ => replaced,
        }
    }

    /// The reactors, the ship, the marker and each weapon that is a model.
    pub fn other_models(&self) -> Vec<Replaced> {
        let around = &self.tables.surroundings;
        let reactors = (0..around.reactors.len()).map(|number| Replaced::Reactor(Some(number)));
        let all =
            reactors.chain([Replaced::Ship, Replaced::Marker]).chain((0..around.weapons.len()).map(Replaced::Weapon));
        all.filter(|&other| self.model_slot(other).is_ok()).collect()
    }

    /// The slot of the model that something is drawn with, or why it has none.
    pub(crate) fn model_slot(&self, replaced: Replaced) -> Result<usize, Unusable> {
        let around = &self.tables.surroundings;
        let slot = match replaced {
            Replaced::Robot(number) => {
                self.radius_of(number).map(|_| self.tables.robot(number).map(|found| found.1))?
            }
            Replaced::Reactor(None) => return self.model_slot(self.resolve(replaced)),
            Replaced::Reactor(Some(number)) => around.reactors.get(number).map(|reactor| reactor.model as usize),
            Replaced::Ship => around.ship,
            Replaced::Marker => around.marker,
            Replaced::Weapon(number) if around.weapons.get(number) == Some(&Weapon::Sprite) => {
                return Err(format!("{} is not drawn as a model", names::WEAPONS.phrase(number)).into());
            }
            Replaced::Weapon(number) => around.weapons.get(number).and_then(|weapon| weapon.models().next()),
            Replaced::Model(slot) => Some(slot),
            Replaced::New => return Err(Advice::Build.because("only a V-HAM or a recipe can add a robot")),
        };
        let missing = || format!("{} has no {}", self.edition, replaced.to_string().replace("the ", "")).into();
        slot.filter(|slot| self.tables.models.contains_key(slot)).ok_or_else(missing)
    }

    /// The slot, size, links and role of a model that is no robot.
    pub(crate) fn stock_model(&self, replaced: Replaced) -> Result<StockModel, Unusable> {
        let replaced = self.resolve(replaced);
        let around = &self.tables.surroundings;
        let slot = self.model_slot(replaced)?;
        let role = match replaced {
            Replaced::Reactor(Some(number)) => {
                let reactor = &around.reactors[number];
                let guns = reactor.gun_points.iter().zip(&reactor.gun_directions).take(reactor.gun_count as usize);
                let gun = |(position, direction): (&crate::model::FixVec, &crate::model::FixVec)| Gun {
                    submodel: SubmodelId::ROOT,
                    position: position.to_dvec3(),
                    direction: direction.to_dvec3(),
                };
                Role::Reactor { number, guns: guns.map(gun).collect() }
            }
            Replaced::Weapon(number) => {
                let inner = around.weapons[number].models().nth(1);
                Role::Weapon { inner: inner.filter(|inner| *inner != slot && self.tables.models.contains_key(inner)) }
            }
            _ if self.is_ship_model(slot) => Role::Ship { is_dying: self.ship_links().dying == Some(slot as u32) },
            _ => Role::Plain,
        };
        let model = &self.tables.models[&slot];
        let exists = |other: u32| self.tables.models.contains_key(&(other as usize));
        let Links { simpler, dying, dead, .. } = model.links(0);
        let is_other = |other: &u32| *other != slot as u32 && exists(*other);
        let links = Links {
            slot: slot as u32,
            simpler: simpler.filter(|&simpler| is_other(&simpler.into())),
            dying: dying.filter(is_other),
            dead: dead.filter(is_other),
        };
        Ok(StockModel { replaced, slot, radius: model.radius(), links, role })
    }

    fn ship_links(&self) -> Links {
        let ship = self.tables.surroundings.ship.and_then(|slot| self.tables.models.get(&slot));
        ship.map(|ship| ship.links(0)).unwrap_or_default()
    }

    /// Whether the game exchanges this model's last two textures for a team's colours.
    pub(crate) fn is_ship_model(&self, slot: usize) -> bool {
        let Links { simpler, dying, .. } = self.ship_links();
        [self.tables.surroundings.ship, simpler.map(usize::from), dying.map(|slot| slot as usize)].contains(&Some(slot))
    }
}
