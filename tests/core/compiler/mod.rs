//! The compiler and the checks, judged by rays that share no code with theirs.

mod budgets;
mod cache;
mod checks;
mod debris;
mod large;
mod odd_data;
mod oracle;
mod planes;
mod poses;
mod recompile;
pub mod shapes;
mod still;
mod trimming;

use std::path::Path;

use matcen::check::{self, Assessment, Built, Options};
use matcen::model::Robot;
use matcen::report::{Progress, Severity};

use crate::support;

fn assess_with(robot: &Robot, options: Options) -> Assessment {
    check::assess(robot, &options, &Progress::default()).unwrap()
}

fn assess(robot: &Robot) -> Assessment {
    assess_with(robot, Options::default())
}

/// The model data of an assessment that has no error.
fn built(assessment: &Assessment) -> &Built {
    assert!(assessment.worst() < Some(Severity::Error), "{:#?}", assessment.problems);
    assessment.built.as_ref().unwrap()
}

fn codes(assessment: &Assessment) -> Vec<&'static str> {
    support::codes(&assessment.problems)
}

fn is_proved(assessment: &Assessment) -> bool {
    assessment.sorting.as_ref().unwrap().proved
}

fn sample(name: &str) -> Robot {
    support::open(&support::sample(name))
}

/// A robot that was made to be hard to sort.
fn awkward(name: &str) -> Robot {
    support::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/models").join(name))
}
