//! `matcen check`.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use super::Wording;
use super::args::{GameArgs, RobotArgs, hide_replacing, needs_pick};
use super::output::{self, say};
use super::verdict::Verdict;
use crate::build::Output;
use crate::format::disk::has_extension;
use crate::game::Game;
use crate::open::{self, Pick};
use crate::report::{Problem, Severity, counted};

#[derive(clap::Args)]
#[command(mut_args = hide_replacing)]
pub(super) struct Check {
    /// Any file that `convert` reads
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
        let mut faults = open::record_problems(&self.file, &Pick::of(&self.robot.settings), &game);
        let (mut assessment, unlikeness) = match self.robot.open_to_inspect(&self.file, &game) {
            Ok(opened) => {
                let preview = self.robot.preview(&opened, Output::Editable)?;
                (preview.assessment, preview.unlikeness)
            }
            Err(error) if needs_pick(&error) => {
                faults.extend(self.problems_of_every_model(&game)?);
                Default::default()
            }
            // A file with no model still has records that can break the game.
            Err(_) if faults.iter().any(|fault| fault.severity == Severity::Error) => Default::default(),
            Err(error) => return Err(error),
        };
        if has_extension(&self.file, "pof") {
            faults.extend(crate::check::pof_size(self.file.metadata()?.len() as usize));
        }
        assessment.problems.splice(..0, faults);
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
            problems.iter().for_each(|problem| say!("{}", output::described(problem, Wording::Options)));
            assessment.sorting.iter().for_each(|sorting| say!("{}", output::draw_order(sorting)));
            let count =
                |severity, noun| counted(problems.iter().filter(|problem| problem.severity == severity).count(), noun);
            let counts =
                [count(Severity::Error, "error"), count(Severity::Warning, "warning"), count(Severity::Note, "note")];
            say!("{file}: {}", counts.join(", "));
        }
        Ok(if passes { Verdict::Success } else { Verdict::Refused })
    }

    fn problems_of_every_model(&self, game: &Arc<Game>) -> anyhow::Result<Vec<Problem>> {
        let mut problems = Vec::new();
        for info in open::list(&self.file, self.robot.settings.entry.as_deref(), game)?.models {
            let mut robot = self.robot.clone();
            robot.settings.model = Some(info.model);
            let preview = robot.preview(&robot.open(&self.file, game)?, Output::Editable)?;
            let named = |it: Problem| Problem { message: format!("Model {}: {}", info.model, it.message), ..it };
            problems.extend(preview.assessment.problems.into_iter().map(named));
        }
        Ok(problems)
    }
}
