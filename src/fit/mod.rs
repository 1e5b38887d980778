//! Fits a dense robot into the game's points and bitmaps, so that it looks as much like itself as it can.
//!
//! 1. `source` takes small pictures of it from all round, in every pose, and `importance` weights its surface.
//! 2. `symmetry` keeps only one half of whatever is symmetric.
//! 3. By each of the `strategies`, `simplify` takes points out of the robot's own shells, or out of a `wrap` round them.
//! 4. `refine` moves the points that are left until the pictures agree, `flatten` evens out flat areas, and `contact`
//!    closes gaps.
//! 5. `paint` bakes the colours, or carries the materials over.
//! 6. `search` decides which strategies and sizes to try, by how `likeness` finds each result when the game draws it.
//!
//! `draft` stops after step 3, at every size, for a preview.
//!
//! Within this module, lengths are measured in the pixels of those pictures. `docs/fitting.md` explains the method. The
//! result depends on the robot alone, not on timing or threads.

mod clip_pose;
mod contact;
mod draft;
mod flatten;
mod importance;
mod likeness;
mod mesh;
mod options;
mod paint;
mod picture;
pub mod problems;
mod refine;
mod search;
mod simplify;
mod source;
mod strategies;
mod surface;
mod symmetry;
mod wrap;

pub use self::draft::Drafts;
use self::likeness::ReferencePictures;
pub use self::likeness::Unlikeness;
pub use self::options::{BITMAPS, FEWEST_POINTS, FitOptions};
use self::paint::Painter;
use self::search::Candidate;
use self::source::Source;
use self::strategies::Strategy;
use self::surface::{PaintedMesh, PixelSpace};
use self::symmetry::MirroredMesh;
use crate::format::palette::Palette;
use crate::model::{Material, Rigging, Robot, limits};
use crate::report::{Cancelled, Problem, Progress, counted};
use crate::{check, import, texture};

/// A fit has harmed the shape if it changes more of the outline than this percentage.
const ROUGH_OUTLINE_PCT: f64 = 4.0;
/// It has harmed the look if it changes more of the whole picture than this percentage.
const ROUGH_UNLIKE_PCT: f64 = 10.0;
/// Shrinking blurs an image if it changes more of the picture than this percentage.
const BLURRED_PCT: f64 = 0.2;
/// Baking takes more bitmaps than shrinking, so it must leave at most this share of the unlikeness.
const WORTH_BAKING_SHARE: f64 = 0.7;

/// Baking leaves room for a chequer only if the palette lacks the hue of more than this share of the surface.
const MIXED_SHARE: f64 = 0.02;

/// A robot that was made to fit.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// The result, which has the same tree, pivots, guns and poses as before.
    pub robot: Robot,
    /// None if it fitted already, and was left alone.
    pub unlikeness: Option<Unlikeness>,
    /// What the fit did. An error means that the result has more points than were asked for.
    pub problems: Vec<Problem>,
}

impl Fitted {
    /// A robot that needs no fit.
    pub fn unchanged(robot: Robot) -> Self {
        Self { robot, unlikeness: None, problems: Vec::new() }
    }
}

/// Simplifies `robot` until it compiles to at most `options.points`, and to 199 modelled ones if it must be spawnable.
pub fn fit(robot: &Robot, options: &FitOptions, progress: &Progress) -> Result<Fitted, Cancelled> {
    let points = options.points.min(limits::POINTS);
    let bitmaps = options.bitmaps.min(BITMAPS);
    let options = &FitOptions { points, bitmaps, ..options.clone() };
    let mut robot = Robot { point_budget: Some(points).filter(|&it| it < limits::POINTS), ..robot.clone() };
    // A robot with no size, or with coordinates that are not finite, is left for the checks to refuse.
    let Some(space) = PixelSpace::of(&robot) else { return Ok(Fitted::unchanged(robot)) };
    let has_room = robot.points().count() <= Strategy::Wrap.shape_points(&robot, options, 1.0);
    let is_sound = has_room && !check::misses_exact_order(&robot, &options.check, progress)?;
    let is_download = robot.rigging != Rigging::Authored;
    // Parts of a download that never move would only cost cuts between them.
    if !is_sound && is_download && options.protected.is_empty() {
        import::fold_still_parts(&mut robot);
    }
    progress.report("Looking at the model", 0.0)?;
    let surface = PaintedMesh::of(&robot, space);
    let mut reference = ReferencePictures::new(&surface, space, &space.pose_samples(&robot));
    // Most palettes have no bearing on the search, so that levels with different ones can share it.
    let palette =
        options.palette.clone().filter(|palette| bitmaps > 0 && surface.lost_hue_share(palette) > MIXED_SHARE);
    let key = (robot.clone(), points, bitmaps, options.protected.clone(), options.check.pof, palette.clone());
    let search_options = FitOptions { palette, ..options.clone() };
    let search = |_: &_| search::best_candidate(&robot, space, &surface, &reference, &search_options, progress);
    let best = if is_sound { None } else { options.check.cache.in_memory(key, search)?.value };

    let Some(Candidate { robot: fitted, program, unlikeness: rigid, .. }) = best else {
        let mut fitted = in_its_own_shape(robot, &reference, &search_options);
        if is_download {
            reference.follow_clips(&surface, &fitted.robot.clip_shapes);
            let mut shrunk = fitted.robot.clone();
            if bitmaps > 0 {
                texture::fit_images(&mut shrunk);
            }
            fitted.problems.extend(unfaithful(reference.measure(&shrunk, None, &shown_materials(&shrunk, options))));
        }
        return Ok(fitted);
    };
    let (_, materials) =
        rayon::join(|| reference.follow_clips(&surface, &robot.clip_shapes), || shown_materials(&fitted, options));
    let unlikeness = reference.measure(&fitted, program.as_deref(), &materials);
    let problems = vec![report(&robot, &fitted, unlikeness, rigid, options.modelled_points(&robot))];
    Ok(Fitted { robot: fitted, unlikeness: Some(unlikeness), problems })
}

fn shown_materials(robot: &Robot, options: &FitOptions) -> Vec<Material> {
    options.palette.as_ref().map_or_else(|| robot.materials.clone(), |palette| texture::in_palette(robot, palette))
}

/// The warning for a download that kept its shape, if the palette or its rigid parts have harmed its look.
fn unfaithful(Unlikeness { unlike_pct, outline_pct }: Unlikeness) -> Option<Problem> {
    let message = format!(
        "It needs no simplifying, but in the game's colours and poses {unlike_pct:.1}% of its picture is unlike the \
         source, {outline_pct:.1}% at the outline."
    );
    (unlike_pct > ROUGH_UNLIKE_PCT).then(|| problems::UNLIKE_SOURCE.problem(message))
}

/// A robot that needs no simplifying. Its large images are baked onto the `bitmaps` if shrinking would blur them.
fn in_its_own_shape(robot: Robot, reference: &ReferencePictures, options: &FitOptions) -> Fitted {
    let bitmaps = options.bitmaps;
    let mut images = robot.used_materials().filter_map(|(_, material)| material.texture()?.image.as_ref());
    let has_large_image = images.any(|image| image.width().max(image.height()) > limits::BITMAP_SIZE);
    drop(images);
    if !has_large_image || bitmaps < 2 {
        return Fitted::unchanged(robot);
    }
    let mut shrunk = robot.clone();
    texture::fit_images(&mut shrunk);
    let blurred_pct = reference.modelled(&shrunk).unlike_pct;
    let baked = (blurred_pct > BLURRED_PCT).then(|| repaint(&robot, bitmaps, options.palette.as_ref()));
    let Some(baked) = baked.filter(|it| reference.modelled(it).unlike_pct < WORTH_BAKING_SHARE * blurred_pct) else {
        return Fitted::unchanged(robot);
    };
    let count = counted(baked.own_image_count(), "bitmap");
    let note = problems::FITTED.problem(format!("It needs no simplifying, and its images were baked onto {count}."));
    Fitted { robot: baked, unlikeness: None, problems: vec![note] }
}

/// The robot in the same shape, with all its own images and flat colours baked onto at most so many `bitmaps`.
pub(crate) fn repaint(robot: &Robot, bitmaps: usize, palette: Option<&Palette>) -> Robot {
    let Some(space) = PixelSpace::of(robot) else { return robot.clone() };
    let surface = PaintedMesh::of(robot, space);
    let pose_samples = space.pose_samples(robot);
    let whole =
        MirroredMesh { mesh: surface.mesh.clone(), mirrored_points: Vec::new(), mirrored_triangles: Vec::new() };
    Painter::new(&whole, &Source::new(&surface, &pose_samples), palette).baked(robot, space, bitmaps.clamp(1, BITMAPS))
}

/// `rigid` is the unlikeness that simplifying alone has caused.
fn report(source: &Robot, fitted: &Robot, unlikeness: Unlikeness, rigid: Unlikeness, limit: usize) -> Problem {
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
    let is_rough = outline_pct > ROUGH_OUTLINE_PCT || unlike_pct > ROUGH_UNLIKE_PCT;
    let kind = if is_rough { problems::FIT_ROUGH } else { problems::FITTED };
    let share = if is_rough && unlike_pct > rigid.unlike_pct + 1.0 {
        format!(" Simplifying causes {:.1}%, and the game's palette and rigid parts the rest.", rigid.unlike_pct)
    } else {
        String::new()
    };
    kind.problem(format!(
        "Simplified from {before} points to {after} before cuts{baked}. {unlike_pct:.1}% of its picture is unlike the \
         source, {outline_pct:.1}% at the outline.{share}"
    ))
}
