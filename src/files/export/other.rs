//! The way into the game for a reactor, the ship, a weapon or any other model that is no robot.

use glam::DVec3;

use super::levels::{Job, Level, distinct};
use super::options::ExportOptions;
use super::outcome::{ExportError, Exported};
use super::prepare::Replacing;
use crate::game::{Game, Piece, Role, Room, StockModel, parts, problems, ship, wreck};
use crate::geometry::{Triangle, polygon};
use crate::model::{Fix, Gun, Links, Replaced, Robot, StoredModel, limits};
use crate::report::{Problem, Progress, counted};

/// The full game has few spare bitmaps, and small things are never seen close for long.
const SMALL_BITMAPS: usize = 2;
const REACTOR_BITMAPS: usize = 6;
/// The ship changes to its simpler model some 240 units away, where it is a few pixels wide.
const SIMPLER_POINTS: usize = 60;
/// A gun further from the surface than this share of the radius seems to fire from nowhere.
const STRAY_GUN_SHARE: f64 = 0.25;

pub(super) fn replace(
    job: &Job,
    stock: &StockModel,
    levels: &mut [Level],
    progress: &Progress,
) -> Result<Exported, ExportError> {
    let game = &levels[0].game.clone();
    let mut out = Exported::of(&job.robot);
    let spare =
        |levels: &[Level]| distinct(levels).map(|level| level.game.bitmaps_for_model(&level.files, stock)).min();
    let maker = Maker { game, stock, options: &job.options, progress };
    let spare_before = spare(levels).unwrap_or(0);
    let pieces = maker.pieces(&mut out, spare_before)?;
    out.install(levels, |level| {
        level.game.replace_model(&level.files, stock, &pieces, job.options.destination.dither)
    })?;
    let textures = pieces.iter().filter_map(|piece| piece.robot.as_ref()).flat_map(Robot::used_materials);
    let own = textures.filter(|(_, material)| material.texture().is_some_and(|it| it.image.is_some())).count();
    out.room = Some(Room { joints: 0, bitmaps: spare_before.saturating_sub(own) });
    Ok(out.placed(stock.replaced, stock.slot, &levels[0]))
}

struct Maker<'a> {
    game: &'a Game,
    stock: &'a StockModel,
    options: &'a ExportOptions,
    progress: &'a Progress,
}

impl Maker<'_> {
    /// The model, which `out` becomes, and those that go with it. They may have so many `bitmaps` in all.
    fn pieces(&self, out: &mut Exported, bitmaps: usize) -> Result<Vec<Piece>, ExportError> {
        let Self { game, stock, options, .. } = self;
        let message = format!("Only robots have statistics, so those of {} were left out.", stock.replaced);
        out.problems.extend((!out.robot.stats.is_empty()).then(|| problems::IGNORED_STATISTIC.problem(message)));
        parts::join(&mut out.robot, matches!(stock.role, Role::Weapon { inner: Some(_) }));
        out.robot.spawnable = false;
        let most_bitmaps = match stock.role {
            Role::Reactor { .. } => REACTOR_BITMAPS.min(bitmaps.saturating_sub(SMALL_BITMAPS)),
            Role::Ship { .. } | Role::Plain if stock.replaced != Replaced::Marker => bitmaps,
            _ => SMALL_BITMAPS.min(bitmaps),
        };
        if let Some(entries) = game.entries_for(stock.slot).filter(|_| matches!(stock.role, Role::Ship { .. })) {
            let team = Vec::from_iter(entries.fixed.iter().map(|fixed| &fixed.1));
            let unmarked = "No material is named Team, so every player's ship has the same colours.";
            let has_team = ship::paint_team_colours(&mut out.robot, &team) > 0;
            out.problems.extend((!has_team).then(|| problems::OTHER_MODEL.problem(unmarked)));
        }
        let replacing = Replacing { game, replaced: stock.replaced, slot: stock.slot };
        out.prepare(Some(replacing), most_bitmaps, options, self.progress, |_, _, _| Ok(StoredModel::default()))?;
        // The models that share this one's run must agree with it on each texture's entry.
        for (id, entry) in out.robot.texture_list().iter() {
            out.robot.materials[id.index()].texture_mut().into_iter().for_each(|texture| texture.entry = Some(entry));
        }
        if matches!(stock.role, Role::Ship { .. }) && out.robot.original.is_none() {
            ship::mark_glows(&mut out.robot);
        }
        let painted = out.robot.clone();
        let inner = parts::take_inner(&mut out.robot);
        if stock.role == (Role::Ship { is_dying: true }) {
            out.robot = parts::in_pieces(&out.robot);
        }

        let mut main = out.compile(options, self.progress)?;
        // Nothing spawns these.
        out.problems.retain(|problem| problem.kind != crate::check::problems::SPAWN_POINTS);
        main.links = Links { simpler: stock.links.simpler.filter(|_| stock.replaced == Replaced::Ship), ..stock.links };
        if !options.destination.keep_size || matches!(stock.role, Role::Ship { .. }) {
            main.polymodel.radius = Fix::nearest(stock.radius);
        }
        let mut pieces = vec![Piece { slot: stock.slot, model: main, robot: Some(painted) }];
        match &stock.role {
            Role::Reactor { guns, .. } => {
                pieces.extend(stock.links.dead.map(|slot| self.wreck(out, slot as usize)).transpose()?);
                out.problems.extend(stray_guns(&out.robot, guns, stock.radius));
                out.robot.guns.clone_from(guns);
            }
            Role::Ship { .. } if stock.replaced == Replaced::Ship => {
                if let Some(slot) = stock.links.simpler {
                    pieces.push(self.sharing(slot.into(), &out.robot, SIMPLER_POINTS)?);
                }
                if let Some(slot) = stock.links.dying {
                    pieces.push(self.sharing(slot as usize, &parts::in_pieces(&out.robot), limits::POINTS)?);
                }
            }
            &Role::Weapon { inner: Some(slot) } => pieces.push(match inner {
                Some(inner) => self.sharing(slot, &inner, limits::POINTS)?,
                // The game's own core would be drawn over the new model.
                None => Piece { slot, model: parts::nothing(), robot: None },
            }),
            _ => {}
        }
        Ok(pieces)
    }

    /// A model of at most so many points that is drawn with the main model's textures.
    fn sharing(&self, slot: usize, robot: &Robot, points: usize) -> Result<Piece, ExportError> {
        let mut out = Exported::of(&Robot { original: None, ..robot.clone() });
        let options = &ExportOptions { fit: Some(points), ..self.options.clone() };
        out.prepare(None, 0, options, self.progress, Exported::compile)?;
        let mut model = StoredModel { links: Links::default(), ..out.model.unwrap_or_default() };
        model.polymodel.radius = Fix::nearest(self.stock.radius);
        Ok(Piece { slot, model, robot: None })
    }

    /// The wreck that was given, or else one made of the `reactor`.
    fn wreck(&self, reactor: &mut Exported, slot: usize) -> Result<Piece, ExportError> {
        let mut options = ExportOptions { fit: Some(limits::POINTS), ..self.options.clone() };
        let mut out = Exported::of(options.wreck.as_deref().unwrap_or(&reactor.robot));
        parts::join(&mut out.robot, false);
        if options.wreck.is_none() {
            self.game.pack_images(&mut out.robot, &Game::default());
            wreck::scorch(&mut out.robot);
            if out.robot.texture_list().count() > SMALL_BITMAPS {
                out.robot = crate::fit::repaint(&out.robot, SMALL_BITMAPS);
            }
            wreck::break_open(&mut out.robot);
            out.robot.materials.iter_mut().filter_map(|it| it.texture_mut()).for_each(|texture| texture.entry = None);
            // It must stay where the reactor stood, and its soot must stay dark.
            (options.destination.keep_size, out.robot.flat_colours) = (true, true);
            reactor.problems.push(problems::OTHER_MODEL.problem("Its wreck was made from it."));
        }
        let replacing = Replacing { game: self.game, replaced: Replaced::Model(slot), slot };
        out.prepare(Some(replacing), SMALL_BITMAPS, &options, self.progress, Exported::compile)?;
        let model = StoredModel { links: Links::default(), ..out.model.unwrap_or_default() };
        Ok(Piece { slot, model, robot: Some(out.robot) })
    }
}

fn stray_guns(reactor: &Robot, guns: &[Gun], radius: f64) -> Option<Problem> {
    let outlines = reactor.chunks().flat_map(|(_, _, chunk)| chunk.polygons.iter().map(|face| chunk.outline(face)));
    let fan = |outline: Vec<DVec3>| {
        Vec::from_iter(polygon::triangulate(&outline).into_iter().map(|it| Triangle(it.map(|at| outline[at]))))
    };
    let triangles: Vec<Triangle> = outlines.flat_map(fan).collect();
    let is_near =
        |gun: &Gun, it: &Triangle| it.at(it.nearest(gun.position)).distance(gun.position) <= STRAY_GUN_SHARE * radius;
    let stray = guns.iter().filter(|gun| !triangles.iter().any(|triangle| is_near(gun, triangle))).count();
    let message =
        format!("Of the reactor's {}, {stray} will fire from far off its surface.", counted(guns.len(), "gun"));
    (stray > 0).then(|| problems::STRAY_GUNS.problem(message))
}
