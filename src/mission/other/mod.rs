//! Builds a reactor, the ship, a weapon or any other model that is no robot, with the models that belong to it.

mod parts;
mod ship;
mod wreck;

use glam::DVec3;

pub(super) use self::parts::empty_model;
use super::level::ModelPart;
use super::problems;
use crate::build::{BuildError, CompiledRobot, Destination, Output, Pipeline, Slot};
use crate::game::{Game, Role, StockModel};
use crate::geometry::{Triangle, polygon};
use crate::model::{Fit, Fix, Gun, Links, Material, Replaced, Robot, Settings, StoredModel, limits};
use crate::report::{Problem, counted};
use crate::{check, fit};

/// The most own images of a weapon, the marker or a wreck. The full game has few bitmaps to spare, and small things
/// are never seen close for long.
const SMALL_BITMAPS: usize = 2;
const REACTOR_BITMAPS: usize = 6;
/// The points of the ship's simpler model, which the game draws from some 240 units away, a few pixels wide.
const SIMPLER_POINTS: usize = 60;
/// A gun further from the surface than this share of the radius seems to fire from nowhere.
const STRAY_GUN_SHARE: f64 = 0.25;

/// Builds `robot` in place of a stock model. Returns its compiled form, and the models to put into a level, which
/// together have at most the `slot`'s bitmaps.
pub(super) fn build(
    robot: &Robot,
    stock: &StockModel,
    slot: Slot,
    pipeline: Pipeline,
) -> Result<(CompiledRobot, Vec<ModelPart>), BuildError> {
    let bitmaps = slot.bitmaps;
    let builder = PartBuilder { stock, pipeline, destination: slot.destination };
    let is_ship = matches!(stock.role, Role::Ship { .. });
    let (robot, notes) = builder.adapt(robot);
    let wreck_bitmaps = SMALL_BITMAPS.min(bitmaps / 2);
    let most_bitmaps = match stock.role {
        Role::Reactor { .. } => REACTOR_BITMAPS.min(bitmaps - wreck_bitmaps),
        Role::Ship { .. } | Role::Plain if stock.replaced != Replaced::Marker => bitmaps,
        _ => SMALL_BITMAPS.min(bitmaps),
    };
    let pipeline = builder.pipeline_for(Some((stock.replaced, stock.slot)), most_bitmaps);
    let mut painted = pipeline.paint(&robot)?;
    painted.problems.splice(..0, notes);
    // The models that share this one's run must agree with it on each texture's entry.
    for (id, entry) in painted.robot.texture_list().iter() {
        if let Some(texture) = painted.robot.materials[id.index()].texture_mut() {
            texture.entry = Some(entry);
        }
    }
    if is_ship && painted.robot.original.is_none() {
        ship::mark_glows(&mut painted.robot);
    }
    let with_all_textures = painted.robot.clone();
    let inner = parts::take_inner(&mut painted.robot);
    if stock.role == (Role::Ship { is_dying: true }) {
        painted.robot = parts::in_pieces(&painted.robot);
    }
    let mut compiled = pipeline.compile(painted)?;
    // No generator or boss spawns anything but a robot.
    compiled.problems.retain(|problem| problem.kind != check::problems::SPAWN_POINTS);

    let mut model = compiled.model.clone();
    model.links = Links { simpler: stock.links.simpler.filter(|_| stock.replaced == Replaced::Ship), ..stock.links };
    if !robot.settings.keep_size || is_ship {
        model.polymodel.radius = Fix::nearest(stock.radius);
    }
    let mut parts = vec![ModelPart { slot: stock.slot, model, robot: Some(with_all_textures) }];
    parts.extend(builder.companions(&mut compiled, inner, wreck_bitmaps)?);
    Ok((compiled, parts))
}

struct PartBuilder<'a> {
    stock: &'a StockModel,
    pipeline: Pipeline<'a>,
    destination: Destination,
}

impl<'a> PartBuilder<'a> {
    fn pipeline_for(&self, replaces: Option<(Replaced, usize)>, bitmaps: usize) -> Pipeline<'a> {
        Pipeline {
            output: Output::Level(Slot { replaces, bitmaps, has_joint_slots: None, destination: self.destination }),
            ..self.pipeline
        }
    }

    /// Joins a robot's submodels, since nothing but a robot has poses, and gives a ship its team colours.
    fn adapt(&self, robot: &Robot) -> (Robot, Vec<Problem>) {
        let stock = self.stock;
        let mut robot = robot.clone();
        let mut notes = Vec::new();
        if !robot.stats.is_empty() {
            let message = format!("Only robots have statistics, so those of {} were left out.", stock.replaced);
            notes.push(problems::IGNORED_STATISTIC.problem(message));
        }
        parts::join(&mut robot, matches!(stock.role, Role::Weapon { inner: Some(_) }));
        robot.settings.spawnable = Some(false);
        if let (Role::Ship { .. }, Some(run)) = (&stock.role, self.pipeline.game.fixed_run(stock.slot)) {
            let team_bitmaps = Vec::from_iter(run.reserved.iter().map(|(_, name)| name));
            if ship::paint_team_colours(&mut robot, &team_bitmaps) == 0 {
                let message = "No material is named Team, so every player's ship has the same colours.";
                notes.push(problems::OTHER_MODEL.problem(message));
            }
        }
        (robot, notes)
    }

    /// The models that go with the `main` one: a wreck, the ship's simpler and dying models, or a weapon's core.
    fn companions(
        &self,
        main: &mut CompiledRobot,
        inner: Option<Robot>,
        wreck_bitmaps: usize,
    ) -> Result<Vec<ModelPart>, BuildError> {
        let stock = self.stock;
        let mut parts = Vec::new();
        match (&stock.role, inner) {
            (Role::Reactor { guns, .. }, _) => {
                if let Some(slot) = stock.links.dead {
                    parts.push(self.wreck(main, slot as usize, wreck_bitmaps)?);
                }
                main.problems.extend(stray_guns(&main.robot, guns, stock.radius));
                main.robot.guns.clone_from(guns);
            }
            (Role::Ship { .. }, _) if stock.replaced == Replaced::Ship => {
                if let Some(slot) = stock.links.simpler {
                    parts.push(self.sharing_textures(slot.into(), &main.robot, Fit::Points(SIMPLER_POINTS))?);
                }
                if let Some(slot) = stock.links.dying {
                    parts.push(self.sharing_textures(
                        slot as usize,
                        &parts::in_pieces(&main.robot),
                        self.as_many_points_as(main),
                    )?);
                }
            }
            (&Role::Weapon { inner: Some(slot) }, Some(inner)) => {
                parts.push(self.sharing_textures(slot, &inner, self.as_many_points_as(main))?);
            }
            // Left as it is, the game's own core would be drawn over the new model.
            (&Role::Weapon { inner: Some(slot) }, None) => {
                parts.push(ModelPart { slot, model: parts::empty_model(), robot: None });
            }
            _ => {}
        }
        Ok(parts)
    }

    /// A model that goes with the `main` one has more points than level editors hold only if that one has too.
    fn as_many_points_as(&self, main: &CompiledRobot) -> Fit {
        let is_for_editors = self.destination != Destination::Players && main.budget.points <= limits::EDITOR_POINTS;
        Fit::Points(if is_for_editors { limits::EDITOR_POINTS } else { limits::POINTS })
    }

    /// A fitted model that is drawn with the main model's textures.
    fn sharing_textures(&self, slot: usize, robot: &Robot, fit: Fit) -> Result<ModelPart, BuildError> {
        let mut robot = Robot { original: None, ..robot.clone() };
        robot.settings.fit = Some(fit);
        let mut model = StoredModel { links: Links::default(), ..self.pipeline_for(None, 0).build(&robot)?.model };
        model.polymodel.radius = Fix::nearest(self.stock.radius);
        Ok(ModelPart { slot, model, robot: None })
    }

    /// The wreck that was given, or else one that is made from the `reactor`.
    fn wreck(&self, reactor: &mut CompiledRobot, slot: usize, bitmaps: usize) -> Result<ModelPart, BuildError> {
        let given = reactor.robot.wreck.clone();
        let mut wreck = given.as_deref().unwrap_or(&reactor.robot).clone();
        parts::join(&mut wreck, false);
        if given.is_some() {
            let Settings { keep_size, dither, trim, recompile, .. } = reactor.robot.settings;
            wreck.settings = Settings { keep_size, dither, trim, recompile, ..wreck.settings };
        } else {
            wreck = self.wreck_from(wreck);
            reactor.problems.push(problems::OTHER_MODEL.problem("Its wreck was made from it."));
        }
        wreck.settings.fit = Some(Fit::ToLimits);
        wreck.settings.spawnable = Some(false);
        let compiled = self.pipeline_for(Some((Replaced::Model(slot), slot)), bitmaps).build(&wreck)?;
        let model = StoredModel { links: Links::default(), ..compiled.model };
        Ok(ModelPart { slot, model, robot: Some(compiled.robot) })
    }

    fn wreck_from(&self, mut reactor: Robot) -> Robot {
        self.pipeline.game.pack_images(&mut reactor, &Game::default());
        wreck::scorch(&mut reactor);
        if reactor.texture_list().count() > SMALL_BITMAPS {
            reactor = fit::repaint(&reactor, SMALL_BITMAPS, None);
        }
        wreck::break_open(&mut reactor);
        reactor.materials.iter_mut().filter_map(Material::texture_mut).for_each(|texture| texture.entry = None);
        // The wreck must stay where the reactor stood, and its soot must stay dark.
        reactor.settings.keep_size = true;
        reactor.settings.flat_colours = Some(true);
        reactor
    }
}

fn stray_guns(reactor: &Robot, guns: &[Gun], radius: f64) -> Option<Problem> {
    let outlines = reactor.chunks().flat_map(|(_, _, chunk)| chunk.polygons.iter().map(|face| chunk.outline(face)));
    let triangulate = |outline: Vec<DVec3>| {
        Vec::from_iter(polygon::triangulate(&outline).into_iter().map(|it| Triangle(it.map(|at| outline[at]))))
    };
    let triangles: Vec<Triangle> = outlines.flat_map(triangulate).collect();
    let is_near =
        |gun: &Gun, it: &Triangle| it.at(it.nearest(gun.position)).distance(gun.position) <= STRAY_GUN_SHARE * radius;
    let stray = guns.iter().filter(|gun| !triangles.iter().any(|triangle| is_near(gun, triangle))).count();
    let message =
        format!("Of the reactor's {}, {stray} will fire from far off its surface.", counted(guns.len(), "gun"));
    (stray > 0).then(|| problems::STRAY_GUNS.problem(message))
}
