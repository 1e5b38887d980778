//! Prints. Every line goes through here, so that no name from a file can steer the terminal, and a closed pipe
//! causes no panic.

use std::io::Write;

use serde::Serialize;

use super::advice::Wording;
use crate::build::{BuildError, CompiledRobot};
use crate::check::{self, Budget, Sorting};
use crate::files::FileError;
use crate::game::{BalanceRow, Game, MAIN_WEAPONS};
use crate::mission::{Installed, MissionBuild};
use crate::model::{Difficulty, Robot};
use crate::report::{Problem, Severity, Unusable, counted, listed, plain};

/// Prints a line of a command's result.
macro_rules! say {
    ($($text:tt)*) => { $crate::cli::output::line(&mut std::io::stdout(), &format!($($text)*)) };
}
/// Prints a line about the command's work.
macro_rules! say_to_stderr {
    ($($text:tt)*) => { $crate::cli::output::line(&mut std::io::stderr(), &format!($($text)*)) };
}
pub(super) use {say, say_to_stderr};

pub(super) fn line(stream: &mut dyn Write, text: &str) {
    let _ = writeln!(stream, "{}", plain(text));
}

pub(super) fn json(value: &impl Serialize) -> anyhow::Result<()> {
    let _ = writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(value)?);
    Ok(())
}

pub(super) fn described(problem: &Problem, wording: Wording) -> String {
    let severity = ["note", "warning", "error"][problem.severity as usize];
    format!("{severity}: {} [{}]", wording.after(&problem.message, problem.advice), problem.kind.code)
}

/// The problems, with all notes of one kind as one. The window and JSON keep them apart, since each has its own place.
pub(super) fn with_like_notes_joined<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> Vec<Problem> {
    let mut joined: Vec<Problem> = Vec::new();
    for problem in problems {
        let is_like =
            |known: &&mut Problem| known.kind == problem.kind && known.severity.max(problem.severity) == Severity::Note;
        match joined.iter_mut().find(is_like) {
            Some(known) => known.message += &format!(" {}", problem.message),
            None => joined.push(problem.clone()),
        }
    }
    joined
}

/// Prints why a command's input cannot be used.
pub(super) fn failure(error: &anyhow::Error, wording: Wording) {
    let of_file = error.downcast_ref::<FileError>().and_then(|error| error.advice);
    let of_choice = error.downcast_ref::<Unusable>().and_then(|error| error.advice);
    let advice = of_file.or(of_choice).or(error.downcast_ref().and_then(BuildError::advice));
    say_to_stderr!("error: {}", wording.after(&error.to_string(), advice));
}

/// Prints the problems of writing a robot, the worst last. Notes on its shape are left to `check`.
pub(super) fn remarks(problems: &[Problem], wording: Wording) {
    let is_about_shape =
        |problem: &Problem| check::problems::ALL.contains(&problem.kind) && problem.place.submodel.is_some();
    let mut shown =
        with_like_notes_joined(problems.iter().filter(|p| p.severity > Severity::Note || !is_about_shape(p)));
    shown.sort_by_key(|problem| problem.severity);
    shown.iter().for_each(|problem| say_to_stderr!("{}", described(problem, wording)));
}

pub(super) fn counts(budget: &Budget) -> String {
    let Budget { submodels, points, polygons, sorts, bytes, radius, .. } = *budget;
    let counts =
        [(submodels, "submodel"), (points, "point"), (polygons, "polygon"), (sorts, "sort plane"), (bytes, "byte")];
    format!("{}, radius {radius:.2}", counts.map(|(count, noun)| counted(count, noun)).join(", "))
}

pub(super) fn draw_order(sorting: &Sorting) -> String {
    match (sorting.proved, sorting.poses.is_empty()) {
        (true, true) => "Draw order: proved right from every eye.".into(),
        (true, false) => "Draw order: proved right from every eye, in every pose.".into(),
        (false, true) => format!("Draw order: {:.3}% of pixels wrong.", sorting.wrong_pct),
        (false, false) => {
            let zero = sorting.wrong_pct;
            let posed = sorting.mean_wrong_pct();
            format!("Draw order: {zero:.3}% of pixels wrong as modelled, and {posed:.3}% over the poses.")
        }
    }
}

/// One entry of a model's texture list.
#[derive(Serialize)]
pub(super) struct TextureLine {
    /// Its place in the model's own list.
    entry: u16,
    /// Its place in the game's list.
    list_entry: usize,
    material: String,
    bitmap: Option<String>,
    own_image: bool,
    /// The bitmap that the game has at that entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    shows: Option<String>,
}

impl TextureLine {
    pub fn all(robot: &Robot, game: &Game) -> Vec<Self> {
        let line = |(id, entry): (crate::model::MaterialId, u16)| {
            let material = &robot[id];
            let list_entry = usize::from(robot.first_texture) + usize::from(entry);
            let texture = material.texture()?;
            let shows = game.name_at(list_entry);
            let bitmap = texture.bitmap.clone();
            let own_image = texture.image.is_some();
            Some(Self { entry, list_entry, material: material.name.clone(), bitmap, own_image, shows })
        };
        let mut lines: Vec<Self> = robot.texture_list().iter().filter_map(line).collect();
        lines.sort_by_key(|line| line.entry);
        lines
    }

    pub fn print(&self) {
        let own = self.own_image.then(|| "own image".to_string());
        let shows =
            self.shows.as_ref().filter(|_| self.shows != self.bitmap).map(|name| format!("the list has {name}"));
        let facts: Vec<String> = [own, self.bitmap.clone(), shows].into_iter().flatten().collect();
        let facts = if facts.is_empty() { String::new() } else { format!(" ({})", facts.join(", ")) };
        say!("  texture {} = list entry {}: {}{facts}", self.entry, self.list_entry, self.material);
    }
}

/// Prints a compiled robot's counts after a `heading`, then its textures and its draw order. `game` names what its run
/// of the texture list shows.
pub(super) fn compiled(heading: &str, compiled: &CompiledRobot, game: &Game) {
    say!("{heading}{}", counts(&compiled.budget));
    TextureLine::all(&compiled.robot, game).iter().for_each(TextureLine::print);
    say!("{}", draw_order(&compiled.sorting));
}

/// Prints the same for a robot that has a slot in the game.
pub(super) fn installed(installed: &Installed) {
    compiled(&format!("{}: ", installed.replaced.title()), &installed.compiled, &Game::default());
}

/// Prints what each entry has put into a mission, and what there is to say about the whole.
pub(super) fn built(build: &MissionBuild) {
    for (entry, contribution) in build.contributions() {
        let levels =
            if entry.levels == build.levels { String::new() } else { format!(" in {}", listed(&entry.levels)) };
        match &contribution.model {
            Some(_) => say!("{}{levels}", entry.source.display()),
            None => say!("{}: statistics{levels}", contribution.replaced.title()),
        }
        remarks(&contribution.problems, Wording::Recipe);
        contribution.model.iter().for_each(|model| installed(model));
    }
    remarks(&build.problems, Wording::Recipe);
    say!("Levels: {}", listed(&build.levels));
}

pub(super) fn written(paths: &[std::path::PathBuf]) {
    paths.iter().for_each(|path| say!("Wrote {}", path.display()));
}

/// Prints the figures of some robots side by side.
pub(super) fn balance_sheet(rows: &[BalanceRow], difficulty: Difficulty) {
    if rows.is_empty() {
        return;
    }
    let weapons: String = MAIN_WEAPONS.iter().map(|(_, name)| format!("{name:>11}")).collect();
    say!("");
    say!("{:44}Hits to kill with", format!("Balance on {}", difficulty.name()));
    say!("{:28}Strength  Speed{weapons}  Damage/s  Placed", "Robot");
    for BalanceRow { robot, name, is_custom, balance, placed } in rows {
        let figure = |value: Option<f64>| value.map_or("?".into(), |value| format!("{value:.1}"));
        let hits = |(_, name): &(usize, &str)| {
            format!("{:>11}", balance.hits_to_kill.get(name).map_or("?".into(), usize::to_string))
        };
        let placed =
            listed(placed.iter().filter(|(_, count)| **count > 0).map(|(level, count)| format!("{count} in {level}")));
        let line = format!(
            "{:28}{:>8}{:>7}{}{:>10}  {placed}",
            format!("{robot} {}", if *is_custom { "(custom)" } else { name.unwrap_or_default() }),
            figure(balance.strength),
            figure(balance.speed),
            MAIN_WEAPONS.iter().map(hits).collect::<String>(),
            figure(balance.damage_per_second),
        );
        say!("{}", line.trim_end());
    }
}
