//! `matcen info`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::Wording;
use super::args::{GameArgs, RobotArgs, hide_replacing};
use super::output::{self, TextureLine, say};
use super::verdict::Verdict;
use crate::build::{InspectedRobot, Output};
use crate::check::{Assessment, Budget, PlaneTree};
use crate::files::Opened;
use crate::fit::Unlikeness;
use crate::format::vham::slots;
use crate::game::{BalanceRow, Game};
use crate::model::{Difficulty, Look, Pose, Replaced, Robot, Submodel, SubmodelId, limits};
use crate::report::{Severity, counted, listed};

#[derive(clap::Args)]
#[command(mut_args = hide_replacing)]
pub(super) struct Info {
    /// Any file that `convert` reads
    file: PathBuf,
    /// The difficulty of the figures for balance
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    difficulty: Difficulty,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Also list the cutting planes in the game's order, with what each parts and costs
    #[arg(long)]
    planes: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    robot: RobotArgs,
}

impl Info {
    /// Succeeds for a model that is over its budgets too: saying so is its job.
    pub fn run(self) -> anyhow::Result<Verdict> {
        let mut opened = self.robot.open_to_inspect(&self.file, &self.game.load()?)?;
        let InspectedRobot { robot, assessment, unlikeness } = self.robot.preview(&opened, Output::Editable)?;
        opened.robot = robot;
        let built = assessment.built.as_ref().filter(|_| self.planes);
        let tree = built.map(|built| PlaneTree::of(&built.program, &opened.robot, &built.planes));
        if self.json {
            let mut description = self.describe(&opened, &assessment, unlikeness);
            if self.planes {
                description["draw_order"] = json!(tree);
            }
            output::json(&description)?;
        } else {
            say!("{}: {}", self.file.display(), output::counts(&assessment.budget));
            print(&opened, &assessment);
            output::balance_sheet(self.balance(&opened).as_slice(), self.difficulty);
            tree.iter().for_each(print_planes);
        }
        Ok(Verdict::Success)
    }

    /// The robot's figures, if it has statistics of its own or a robot of the game to take them from.
    fn balance(&self, opened: &Opened) -> Option<BalanceRow> {
        let Opened { robot, game, .. } = opened;
        let read_from = robot.original.as_ref().and_then(|_| game.tables.robots_with(robot.links.slot as usize).next());
        let host = self.robot.settings.robot.or(robot.settings.slot.and_then(Replaced::robot)).or(read_from);
        let usual = host.and_then(|host| game.tables.robots.get(&host)).map(|record| record.stats());
        let stats = robot.stats.or(&usual.unwrap_or_default());
        // The sheet needs a number for each added weapon, so they go at the end of the game's.
        let mut game = Game::clone(game);
        for (number, weapon) in (slots::WEAPONS.start..).zip(&robot.weapons) {
            let record = game.weapon_record(&weapon.design).ok()?;
            game.tables.surroundings.weapon_records.insert(number, record);
            game.tables.weapon_names.insert(number, weapon.design.name.clone());
        }
        let stats = game.with_weapon_numbers(stats);
        (!stats.is_empty()).then(|| BalanceRow {
            robot: host.unwrap_or_default(),
            name: host.and_then(|host| game.robot_name(host)),
            is_custom: !robot.stats.is_empty(),
            balance: game.balance(&stats, robot.guns.len(), self.difficulty),
            placed: BTreeMap::new(),
        })
    }

    fn describe(&self, opened: &Opened, assessment: &Assessment, unlikeness: Option<Unlikeness>) -> Value {
        let robot = &opened.robot;
        let links = opened.robot.links;
        let gun = |gun: &crate::model::Gun| json!({ "submodel": gun.submodel, "position": gun.position, "direction": gun.direction });
        let limits: serde_json::Map<_, _> =
            budgets(&assessment.budget).map(|(name, _, limit)| (name.into(), limit.into())).into_iter().collect();
        json!({
            "file": self.file.to_string_lossy(),
            "submodels": robot.numbered_submodels().map(describe_submodel).collect::<Value>(),
            "guns": robot.guns.iter().map(gun).collect::<Value>(),
            "budget": assessment.budget,
            "limits": limits,
            "first_texture": robot.first_texture,
            "textures": TextureLine::all(robot, &opened.game),
            "colours": colours(robot).map(|(material, colour)| json!({ "material": material, "colour": colour })).collect::<Value>(),
            "links": { "slot": links.slot, "simpler": links.simpler, "dying": links.dying, "dead": links.dead },
            "stats": robot.stats,
            "balance": self.balance(opened).map(|row| row.balance),
            "weapons": Vec::from_iter(robot.weapons.iter().map(|weapon| &weapon.design)),
            "credits": robot.credits,
            "sorting": assessment.sorting,
            "unlikeness": unlikeness,
            "problems": assessment.problems,
        })
    }
}

fn describe_submodel((id, part): (SubmodelId, &Submodel)) -> Value {
    let degrees = |pose: Pose| (pose, part.joint.poses[pose.index()].to_radians().map(f64::to_degrees));
    json!({
        "number": id,
        "name": part.name,
        "parent": part.joint.parent,
        "pivot": part.joint.pivot,
        "chunks": part.chunks.len(),
        "points": part.points().count(),
        "polygons": part.polygon_count(),
        "poses": BTreeMap::from(Pose::ALL.map(degrees)),
    })
}

fn budgets(budget: &Budget) -> [(&'static str, usize, usize); 7] {
    [
        ("submodels", budget.submodels, limits::SUBMODELS),
        ("levels", budget.levels, limits::LEVELS),
        ("points", budget.points, limits::POINTS),
        ("longest_jump", budget.longest_jump, limits::JUMP),
        ("textures", budget.textures, limits::TEXTURES),
        ("colours", budget.colours, limits::COLOURS),
        ("guns", budget.guns, limits::GUNS),
    ]
}

fn colours(robot: &Robot) -> impl Iterator<Item = (&str, String)> {
    robot.used_materials().filter_map(|(_, material)| {
        let Look::Flat(colour) = material.look else { return None };
        Some((&*material.name, colour.to_hex()))
    })
}

fn print(opened: &Opened, assessment: &Assessment) {
    let robot = &opened.robot;
    let links = opened.robot.links;
    let credits = [("Name", &robot.credits.name), ("Author", &robot.credits.author), ("Terms", &robot.credits.terms)];
    credits.iter().filter(|(_, text)| !text.is_empty()).for_each(|(label, text)| say!("{label}: {text}"));
    say!("Tree");
    print_tree(robot);
    say!("Budgets");
    for (name, used, limit) in budgets(&assessment.budget) {
        say!("  {:13}{used:6} of {limit}{}", name.replace('_', " "), if used > limit { "  OVER" } else { "" });
    }
    say!("Materials");
    TextureLine::all(robot, &opened.game).iter().for_each(TextureLine::print);
    colours(robot).for_each(|(material, colour)| say!("  colour {colour}: {material}"));
    let links = [("simpler", links.simpler.map(u32::from)), ("dying", links.dying), ("dead", links.dead)];
    let links = listed(links.into_iter().filter_map(|(kind, slot)| Some(format!("{kind} model {}", slot?))));
    if !links.is_empty() {
        say!("Linked to {links}.");
    }
    assessment.sorting.iter().for_each(|sorting| say!("{}", output::draw_order(sorting)));
    let serious = assessment
        .problems
        .iter()
        .filter(|problem| problem.severity > Severity::Note || problem.kind == crate::fit::problems::FITTED);
    serious.for_each(|problem| say!("{}", output::described(problem, Wording::Options)));
}

fn print_planes(tree: &PlaneTree) {
    let modelled = counted(tree.modelled_points, "modelled point");
    say!("Planes: {}, with {modelled} and {} from cuts", tree.planes.len(), tree.cut_points);
    for node in &tree.planes {
        say!("{}{} {}: {}", "  ".repeat(node.depth + 1), node.number, node.name, node.cost());
    }
}

fn print_tree(robot: &Robot) {
    let skeleton = robot.skeleton();
    for (id, level) in skeleton.tree_order() {
        let part = &robot[id];
        let indent = "  ".repeat(level.min(limits::SUBMODELS) + 1);
        let counts =
            [(part.chunks.len(), "chunk"), (part.points().count(), "point"), (part.polygon_count(), "polygon")];
        let counts = counts.map(|(n, noun)| counted(n, noun)).join(", ");
        let turns = if skeleton.moves(id) { ", turns" } else { "" };
        say!("{indent}{id} {}: {counts}, pivot {:.2}{turns}", part.name, part.joint.pivot + 0.0);
        for (number, gun) in robot.guns.iter().enumerate().filter(|(_, gun)| gun.submodel == id) {
            say!("{indent}  gun {number} at {:.2}", gun.position + 0.0);
        }
    }
}
