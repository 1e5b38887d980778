//! What the checks give.

use super::{Budget, Sorting};
use crate::compile::{self, Compiled, JointPlane};
use crate::model::{Program, Robot, StoredModel};
use crate::report::{Problem, Severity};

/// A robot as the game will have it.
#[derive(Clone, Debug)]
pub struct Built {
    /// What goes into files.
    pub model: StoredModel,
    /// Decoded from that model's bytes.
    pub program: Program,
    /// Its joint planes, in order of use.
    pub planes: Vec<JointPlane>,
}

impl Built {
    pub(super) fn of(Compiled { model, program, .. }: Compiled, robot: &Robot) -> Self {
        Self { planes: compile::joint_planes(&program, robot), model, program }
    }
}

/// All that [`assess`](super::assess) found.
#[derive(Clone, Debug, Default)]
pub struct Assessment {
    /// None if nothing could be compiled. If any problem is an error, it may be looked at but not written.
    pub built: Option<Built>,
    /// The worst first.
    pub problems: Vec<Problem>,
    /// What it uses.
    pub budget: Budget,
    /// How right its draw order is.
    pub sorting: Option<Sorting>,
}

impl Assessment {
    /// The severity of the worst problem.
    pub fn worst(&self) -> Option<Severity> {
        self.problems.iter().map(|problem| problem.severity).max()
    }
}
