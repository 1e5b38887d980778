//! `matcen check`.

use std::path::PathBuf;

use serde_json::json;

use super::Wording;
use super::args::{GameArgs, RobotArgs, hide_replacing};
use super::output::{self, say};
use super::verdict::Verdict;
use crate::build::Output;
use crate::format::disk::has_extension;
use crate::game::{self, Mission};
use crate::mission;
use crate::open::{self, OpenOptions, Opened, Pick};
use crate::report::{Problem, Severity, counted};

#[derive(clap::Args)]
#[command(mut_args = hide_replacing)]
pub(super) struct Check {
    /// Any file that `convert` reads, or a mission's MN2 or MSN
    file: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    robot: RobotArgs,
}

impl Check {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let game = self.game.load()?;
        let options = OpenOptions { settings: self.robot.settings.clone(), game: game.clone(), ..Default::default() };
        // A file that is no container, or that cannot be read at all, is left for opening it to report.
        let inspection = open::inspect(&self.file, &options).ok();
        let needs_full_game = inspection.as_ref().is_some_and(|it| it.needs_full_game);
        let mut faults = inspection.as_ref().map(|it| it.problems.clone()).unwrap_or_default();
        let is_picked = Pick::of(&options.settings) != Pick { entry: options.settings.entry, ..Pick::default() };
        let whole = inspection.filter(|it| !is_picked && it.has_contents);
        let (mut assessment, unlikeness) = match (self.robot.open_to_inspect(&self.file, &game), whole) {
            (Ok(opened), whole) if whole.as_ref().is_none_or(|it| it.models.len() <= 1) => {
                let preview = self.robot.preview(&opened, Output::Editable)?;
                (preview.assessment, preview.unlikeness)
            }
            (_, Some(whole)) => {
                faults.extend(self.problems_of_every_model(whole.models)?);
                Default::default()
            }
            (opened, None) => return opened.map(|_| Verdict::Success),
        };
        if !is_picked && let Ok(mission) = Mission::open(&self.file) {
            faults.extend(mission::faults_of(&mission));
        }
        if has_extension(&self.file, "pof") {
            faults.extend(crate::check::pof_size(self.file.metadata()?.len() as usize));
        }
        assessment.problems.splice(..0, faults);
        assessment.problems.retain(|problem| !needs_full_game || problem.kind != game::problems::UNKNOWN_BITMAP);
        assessment.problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
        let passes = assessment.worst() < Some(if self.strict { Severity::Warning } else { Severity::Error });
        let file = self.file.to_string_lossy();
        let problems = &assessment.problems;
        if self.json {
            let budget = &assessment.budget;
            let sorting = &assessment.sorting;
            output::json(&json!({
                "file": file,
                "ok": passes,
                "problems": problems,
                "budget": budget,
                "sorting": sorting,
                "unlikeness": unlikeness,
            }))?;
        } else {
            for problem in output::with_like_notes_joined(problems.iter()) {
                say!("{}", output::described(&problem, Wording::Options));
            }
            assessment.sorting.iter().for_each(|sorting| say!("{}", output::draw_order(sorting)));
            let count =
                |severity, noun| counted(problems.iter().filter(|problem| problem.severity == severity).count(), noun);
            let counts =
                [count(Severity::Error, "error"), count(Severity::Warning, "warning"), count(Severity::Note, "note")];
            say!("{file}: {}", counts.join(", "));
        }
        Ok(if passes { Verdict::Success } else { Verdict::Refused })
    }

    fn problems_of_every_model(&self, models: Vec<(String, Opened)>) -> anyhow::Result<Vec<Problem>> {
        let mut problems = Vec::new();
        for (name, mut opened) in models {
            opened.robot.settings = self.robot.settings.clone().without_reading();
            opened.problems.extend(opened.game.unknown_bitmaps(&opened.robot));
            let preview = self.robot.preview(&opened, Output::Editable)?;
            let named = |it: Problem| Problem { message: format!("{name}: {}", it.message), ..it };
            problems.extend(preview.assessment.problems.into_iter().map(named));
        }
        Ok(problems)
    }
}
