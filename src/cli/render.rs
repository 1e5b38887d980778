//! `matcen render`.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::DVec3;

use super::Wording;
use super::args::{GameArgs, RobotArgs, hide_replacing};
use super::output;
use super::verdict::{Verdict, refusal};
use crate::build::{BuildError, Output, Pipeline};
use crate::check::Assessment;
use crate::files::FileError;
use crate::format::disk::has_extension;
use crate::game::Preview;
use crate::geometry::Camera;
use crate::geometry::tolerance::FURTHEST;
use crate::model::Pose;
use crate::render::{Mode, Occlusion, Renderer, Samples, Shot, Sketch, Target, sketches};
use crate::storage::write_atomically;

const LARGEST_SIDE: u32 = 4096;

#[derive(clap::Args)]
#[command(mut_args = hide_replacing)]
pub(super) struct Render {
    /// Any file that `convert` reads
    file: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// What to show
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    mode: Mode,
    /// Show this pose: rest, alert, fire, recoil or flinch [default: all angles zero]
    #[arg(long, value_name = "NAME", value_parser = pose)]
    pose: Option<Pose>,
    /// Look at the robot from here [default: from in front and above; for `errors`, from where the worst fault shows]
    #[arg(long, value_name = "X,Y,Z", value_parser = position, allow_hyphen_values = true)]
    eye: Option<DVec3>,
    /// The picture's size in pixels, up to 4096 each way
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "800x600")]
    size: [u32; 2],
    /// Draw the cutting planes as glass, numbered in order of use
    #[arg(long)]
    planes: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    robot: RobotArgs,
}

fn pose(text: &str) -> Result<Pose, &'static str> {
    Pose::named(text).ok_or("wanted rest, alert, fire, recoil or flinch")
}

fn numbers<T: std::str::FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    let parts: Option<Vec<T>> = text.split(separators).map(|part| part.trim().parse().ok()).collect();
    parts?.try_into().ok()
}

fn position(text: &str) -> Result<DVec3, &'static str> {
    let position = numbers(text.trim_matches(['(', ')', '[', ']']), &[',']).map(DVec3::from_array);
    position.filter(|eye| eye.length() < FURTHEST).ok_or("wanted three numbers, such as 0,4,15")
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let size = numbers(text, &['x', 'X', '×']).or_else(|| numbers(text, &[]).map(|[side]| [side; 2]));
    let fits = |size: &[u32; 2]| size.iter().all(|side| (1..=LARGEST_SIDE).contains(side));
    size.filter(fits).ok_or_else(|| format!("wanted a size such as 800x600, with sides from 1 to {LARGEST_SIDE}"))
}

impl Render {
    pub fn run(self) -> Result<Verdict> {
        let is_png = has_extension(&self.output, "png");
        ensure!(is_png, "{}: the picture is a PNG, so its name must end in .png", self.output.display());
        let opened = self.robot.open_to_inspect(&self.file, &self.game.load()?)?;
        // A run of the texture list that is given by hand is shown as a POL would show it.
        let preview = match (self.robot.settings.first_texture, self.mode.is_compiled()) {
            (Some(_), _) if opened.game.art.count() > 0 => Preview::Pol,
            (_, true) => Preview::Hxm { dither: opened.robot.settings.dithers() },
            (_, false) => Preview::Modelled,
        };
        let compiles = self.mode.is_compiled() || self.planes;
        let output = if matches!(preview, Preview::Hxm { .. }) { Output::ANY_LEVEL } else { Output::Editable };
        let (robot, assessment) = if compiles || opened.robot.settings.fit.is_some() {
            let built = self.robot.preview(&opened, output)?;
            (built.robot, built.assessment)
        } else {
            let check = &self.robot.check_options();
            let pipeline = Pipeline { game: &opened.game, output, check, progress: &Default::default() };
            (
                pipeline.as_modelled(&opened.robot)?,
                Assessment { problems: opened.problems.clone(), ..Default::default() },
            )
        };
        if compiles && assessment.built.is_none() {
            return refusal(&self.file, BuildError::Refused(assessment.problems), Wording::Options);
        }
        output::remarks(&assessment.problems, Wording::Options);

        let robot = &robot;
        let skeleton = robot.skeleton();
        let faults = assessment.problems.iter().filter_map(|problem| problem.view);
        let mut faults =
            faults.filter(|view| self.mode == Mode::Errors && (self.pose.is_none() || view.pose == self.pose));
        let fault = faults.next().filter(|_| self.eye.is_none());
        let motions = skeleton.motions(&skeleton.angles(self.pose.or(fault.and_then(|view| view.pose))));
        let (mut glass, mut labels) = <(Sketch, Sketch)>::default();
        let planes = assessment.built.as_ref().filter(|_| self.planes).map_or(&[][..], |built| &built.planes);
        let tree = assessment.built.as_ref().map(|it| crate::check::PlaneTree::of(&it.program, robot, &it.planes));
        let panes = sketches::panes(robot, planes, &tree.unwrap_or_default(), &motions);
        sketches::glass(&panes, &mut glass, &mut labels);

        let posed =
            robot.submodels.iter().zip(&motions).flat_map(|(part, by)| part.points().map(|it| by.transform_point3(it)));
        let seen = posed.chain(panes.iter().flat_map(|pane| pane.corners.iter().copied()));
        let fitted = Camera::default().fitting(seen, f64::from(self.size[0]) / f64::from(self.size[1]));
        let camera = self.eye.or(fault.map(|view| view.eye)).map_or(fitted, |eye| Camera::looking(eye, fitted.target));

        let renderer = Renderer::headless()?;
        let gpu = renderer.gpu();
        let mut scene = renderer.new_scene();
        scene.set_robot(robot, &opened.game.show(robot, preview), |_, _| true);
        scene.set_program(assessment.built.map(|built| (Arc::new(built.program), robot.texture_list())));
        scene.set_motions(&motions, false);
        let glass = glass.upload(gpu);
        let labels = labels.upload(gpu);
        let target = Target::new(gpu, self.size, Samples::Four);
        let overlays = vec![(&glass, Occlusion::Hidden), (&labels, Occlusion::Shown)];
        renderer.draw(&scene, &Shot { overlays, ..Shot::new(camera, self.mode) }, &target);

        let mut png = Cursor::new(Vec::new());
        target.read(gpu)?.write_to(&mut png, image::ImageFormat::Png)?;
        write_atomically(&self.output, png.get_ref()).map_err(|error| FileError::new(&self.output, error))?;
        output::written(&[self.output]);
        Ok(Verdict::Success)
    }
}
