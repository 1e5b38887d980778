//! `matcen info`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::Wording;
use super::args::{GameArgs, RobotArgs, hide_replacing};
use super::output::{self, TextureLine, say};
use super::verdict::Verdict;
use crate::build::{InspectedRobot, Output};
use crate::check::{Assessment, Budget};
use crate::files::Opened;
use crate::fit::Unlikeness;
use crate::model::{Look, Pose, Robot, Submodel, SubmodelId, limits};
use crate::report::{Severity, counted, listed};

#[derive(clap::Args)]
#[command(mut_args = hide_replacing)]
pub(super) struct Info {
    /// Any file that `convert` reads
    file: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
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
        if self.json {
            output::json(&self.describe(&opened, &assessment, unlikeness))?;
        } else {
            say!("{}: {}", self.file.display(), output::counts(&assessment.budget));
            print(&opened, &assessment);
        }
        Ok(Verdict::Success)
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
