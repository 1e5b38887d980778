//! Fits a dense robot into the game's points and bitmaps, so that it looks as much like itself as it can.
//!
//! 1. `source` takes small pictures of it from all round, in every pose, and `weights` prices each place by them.
//! 2. `symmetry` leaves one half of whatever mirrors.
//! 3. By each of the `routes`, `simplify` takes points out of the robot's own shells, or out of a `wrap` round them.
//! 4. `refine` moves the points that are left until the pictures agree, `flatten` evens out flat areas, and `contact`
//!    closes gaps.
//! 5. `paint` bakes the colours, or carries the materials over.
//! 6. `search` picks the result that by `likeness` is nearest to the source when the game draws it.
//!
//! Inside, lengths count the pixels of those pictures. `docs/fitting.md` explains the method. The result depends on the
//! robot alone, not on timing or threads.

mod contact;
mod flatten;
mod likeness;
mod mesh;
mod paint;
mod picture;
pub mod problems;
mod refine;
mod routes;
mod search;
mod simplify;
mod source;
mod surface;
mod symmetry;
mod weights;
mod wrap;

pub use self::likeness::Unlikeness;
use self::paint::Painter;
use self::routes::Route;
use self::search::Candidate;
use self::source::Source;
use self::surface::{Frame, Surface};
use self::symmetry::Whole;
use crate::model::{Rigging, Robot, SubmodelId, limits};
use crate::report::{Cancelled, Problem, Progress, counted};
use crate::{check, import};

/// The most bitmaps that a fit bakes.
pub const BITMAPS: usize = 8;
/// A fit has harmed the shape if it changes more of the outline than this percentage.
const ROUGH_OUTLINE_PCT: f64 = 4.0;

/// How to fit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The most points that the compiled robot may have.
    pub points: usize,
    /// The most bitmaps that its colours and small detail may be baked onto. With none, as for a POL, it keeps its
    /// materials and their mapping.
    pub bitmaps: usize,
    /// Submodels that keep their shape for as long as the others have points to give.
    pub protected: Vec<SubmodelId>,
    /// How the result will be compiled.
    pub check: check::Options,
}

impl Options {
    /// The most points that the robot may have before cuts.
    fn modelled_points(&self, robot: &Robot) -> usize {
        if robot.spawnable { self.points.min(limits::SPAWNED_POINTS) } else { self.points }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self { points: limits::POINTS, bitmaps: BITMAPS, protected: Vec::new(), check: check::Options::default() }
    }
}

/// A robot that was made to fit.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// It has the same tree, pivots, guns and poses as before.
    pub robot: Robot,
    /// None if it fitted already, and was left alone.
    pub unlikeness: Option<Unlikeness>,
    /// What became of it. An error means that it has more points than were asked for.
    pub problems: Vec<Problem>,
}

impl Fitted {
    /// A robot that needs no fit.
    pub fn unchanged(robot: Robot) -> Self {
        Self { robot, unlikeness: None, problems: Vec::new() }
    }
}

/// Simplifies `robot` until it compiles to at most `options.points`, and to 199 modelled ones if it must be spawnable.
pub fn fit(robot: &Robot, options: &Options, progress: &Progress) -> Result<Fitted, Cancelled> {
    let points = options.points.min(limits::POINTS);
    let bitmaps = options.bitmaps.min(BITMAPS);
    let options = &Options { points, bitmaps, ..options.clone() };
    let mut robot = Robot { point_budget: Some(points).filter(|&it| it < limits::POINTS), ..robot.clone() };
    let has_room = robot.points().count() <= Route::Wrap.shape_points(&robot, options, 1.0);
    // What has no size, or is not made of numbers, is for the checks to refuse.
    let Some(frame) = Frame::round(&robot).filter(|_| !has_room) else { return Ok(Fitted::unchanged(robot)) };
    // Parts of a download that never move would only cost cuts between them.
    if robot.rigging != Rigging::Authored && options.protected.is_empty() {
        import::fold_still_parts(&mut robot);
    }
    Ok(match search::likest(&robot, frame, options, progress)? {
        Some(Candidate { robot: fitted, unlikeness, .. }) => {
            let problems = vec![report(&robot, &fitted, unlikeness, options.modelled_points(&robot))];
            Fitted { robot: fitted, unlikeness: Some(unlikeness), problems }
        }
        None => Fitted::unchanged(robot),
    })
}

/// The robot in the same shape, with all its own images and flat colours baked onto at most so many `bitmaps`.
pub fn repaint(robot: &Robot, bitmaps: usize) -> Robot {
    let Some(frame) = Frame::round(robot) else { return robot.clone() };
    let surface = Surface::of(robot, frame);
    let stances = frame.stances(robot);
    let whole = Whole { mesh: surface.mesh.clone(), mirrored_points: Vec::new(), mirrored_triangles: Vec::new() };
    Painter::new(&whole, &Source::new(&surface, &stances)).baked(robot, frame, bitmaps.clamp(1, BITMAPS))
}

fn report(source: &Robot, fitted: &Robot, unlikeness: Unlikeness, limit: usize) -> Problem {
    let before = source.points().count();
    let after = fitted.points().count();
    if after > limit {
        let parts = counted(fitted.submodels.len(), "part");
        return problems::FIT_MISSED.problem(format!(
            "With its {parts}, the model cannot be simplified below {after} points, and {limit} were asked for."
        ));
    }
    let baked = fitted.materials.iter().filter(|it| it.texture().is_some() && !source.materials.contains(it)).count();
    let baked = if baked == 0 { String::new() } else { format!(", and baked onto {}", counted(baked, "bitmap")) };
    let Unlikeness { unlike_pct, outline_pct } = unlikeness;
    let kind = if outline_pct > ROUGH_OUTLINE_PCT { problems::FIT_ROUGH } else { problems::FITTED };
    kind.problem(format!(
        "Simplified from {before} points to {after} before cuts{baked}. {unlike_pct:.1}% of its picture is unlike the \
         source, {outline_pct:.1}% at the outline."
    ))
}
