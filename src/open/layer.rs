//! The robots and models that one file brings to a game.

use std::collections::BTreeSet;

use super::contents::Pick;
use crate::format::hxm::{Form, Hxm};
use crate::format::pog::Pog;
use crate::format::vham::{self, VHam};
use crate::game::{Edition, Game};
use crate::model::{Robot, StoredModel};
use crate::report::{Advice, Problem};

pub(super) type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Some of a game's robots and models: those that one file brought.
#[derive(Clone)]
pub(super) struct Layer {
    /// The name of that file, if it is inside a HOG.
    pub name: String,
    pub game: Game,
    /// The game without that file.
    pub before: Game,
    pub robots: BTreeSet<usize>,
    pub models: BTreeSet<usize>,
    pub is_hx1: bool,
}

impl Layer {
    pub fn whole(game: Game) -> Self {
        let robots = game.tables.robots.keys().copied().collect();
        let models = game.tables.models.keys().copied().collect();
        Self { name: String::new(), game, before: Game::default(), robots, models, is_hx1: false }
    }

    pub fn of_hxm(before: Game, hxm: &Hxm, pog: &Pog) -> Self {
        let game = before.clone().with_hxm(hxm).with_pog(pog);
        let models: BTreeSet<usize> = hxm.models.iter().map(|(slot, _)| slot).collect();
        let remodelled =
            game.tables.robots.iter().filter(|(_, robot)| robot.model_slot().is_some_and(|m| models.contains(&m)));
        let robots = hxm.robots.iter().map(|(number, _)| number).chain(remodelled.map(|(&number, _)| number)).collect();
        Self { name: String::new(), game, before, robots, models, is_hx1: hxm.form != Form::Hxm }
    }

    pub fn of_vham(before: Game, vham: &VHam, pog: &Pog) -> Self {
        let robots = (vham::slots::ROBOTS.start..).take(vham.lists.robots.len()).collect();
        let models = (vham::slots::MODELS.start..).take(vham.lists.models.len()).collect();
        Self {
            name: String::new(),
            game: before.clone().with_vham(vham).with_pog(pog),
            before,
            robots,
            models,
            is_hx1: false,
        }
    }

    /// Whether the file only brings back the models that the game has without it.
    pub fn only_restores(&self) -> bool {
        self.models.iter().all(|&slot| self.restores(slot))
    }

    /// Whether the file's model in this slot is the one that the game has without it.
    pub fn restores(&self, slot: usize) -> bool {
        let data = |game: &Game| game.tables.models.get(&slot).map(|model| model.data().to_vec());
        data(&self.game) == data(&self.before)
    }

    /// What would break the game in the records of those of its robots that `pick` allows.
    pub fn record_problems(&self, pick: &Pick) -> Vec<Problem> {
        let tables = &self.game.tables;
        let is_picked = |number: &&usize| {
            pick.robot.is_none_or(|picked| picked == **number)
                && pick.model.is_none_or(|picked| tables.robots[number].model_slot() == Some(picked))
        };
        self.robots.iter().filter(is_picked).flat_map(|&number| tables.record_problems(number)).collect()
    }

    /// Turns a model into an editable robot, which gets those statistics that the file has changed.
    pub fn edit(&self, model: StoredModel, robot: Option<usize>) -> Outcome<(Robot, Game)> {
        let number = robot.or(self.game.tables.robots_with(model.links.slot as usize).next());
        let stats = |game: &Game| Some(game.tables.robots.get(&number?)?.stats());
        if self.is_hx1 && self.game.edition != Edition::Descent1 {
            return Err(Advice::GameFolder.because("an HX1's colours and textures need the data of Descent 1").into());
        }
        let mut robot = self.game.edit(model)?;
        robot.stats =
            stats(&self.game).zip(stats(&self.before)).map(|(now, was)| now.without(&was)).unwrap_or_default();
        Ok((robot, self.game.clone()))
    }
}
