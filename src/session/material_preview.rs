//! What the game will make of each material, worked out once for each change.

use std::sync::Arc;

use crate::build::{Output, Pipeline};
use crate::edit::{Document, Job, Poll, Revision, Waker};
use crate::files::ExportOptions;
use crate::game::{Game, Preview, Shown};
use crate::model::{Look, Material, Robot, Texture, TextureList};
use crate::report::{Problem, Progress};

/// How much of the materials a front end shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MaterialDetail {
    /// It shows none of them.
    #[default]
    Hidden,
    /// It shows them as they were modelled.
    Modelled,
    /// It also shows them as an HXM and a POL will have them, which needs work in the background.
    Exported,
}

/// The committed robot as exports would write it. Choosing a run and shrinking images are too slow for a frame.
struct ExportedMaterials {
    revision: Revision,
    pol: Robot,
    hxm: Vec<Shown>,
    lost_hues: Option<Problem>,
}

/// The pictures of the shown robot's materials, in the order of the materials.
pub struct MaterialLooks {
    /// Each material as it was modelled.
    pub modelled: Vec<Shown>,
    /// Each material as an HXM will show it, once that is known.
    pub hxm: Vec<Option<Shown>>,
    /// Each material as a POL will show it.
    pub pol: Vec<Shown>,
    /// How many polygons use each material.
    pub uses: Vec<usize>,
    /// The entry of the game's texture list at which a POL's run starts.
    pub first: usize,
    /// The materials in that run.
    pub list: TextureList,
    /// The warning, if the run shows other bitmaps than were modelled.
    pub differences: Option<Problem>,
    /// The note on the colours that the palette has no shade of.
    pub lost_hues: Option<Problem>,
}

/// Keeps the [`MaterialLooks`] up to date while a panel shows them.
#[derive(Default)]
pub struct MaterialPreview {
    game: Arc<Game>,
    looks: Option<MaterialLooks>,
    /// The revision that `looks` was made from.
    looks_revision: Option<Revision>,
    exported: Option<ExportedMaterials>,
    job: Option<Job<Option<ExportedMaterials>>>,
    /// The revision that the last job was started for.
    started_for: Option<Revision>,
}

impl MaterialPreview {
    /// The latest pictures.
    pub fn looks(&self) -> Option<&MaterialLooks> {
        self.looks.as_ref()
    }

    /// The committed robot with the run that a POL would give it, once that is known.
    pub fn robot_with_run<'a>(&'a self, document: &'a Document) -> Option<&'a Robot> {
        let current = self.exported.as_ref().filter(|exported| exported.revision == document.committed_revision());
        current.map(|exported| &exported.pol).or(Some(&document.committed().robot).filter(|robot| robot.pinned_run))
    }

    pub(super) fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Stops work that no panel is waiting for.
    pub(super) fn stop(&mut self) {
        if self.job.take().is_some() {
            self.started_for = None;
        }
    }

    pub(super) fn update(
        &mut self,
        document: &Document,
        options: ExportOptions,
        detail: MaterialDetail,
        waker: &Waker,
    ) {
        if !Arc::ptr_eq(&self.game, &options.game) {
            *self = Self { game: options.game.clone(), ..Self::default() };
        }
        match self.job.as_ref().map_or(Poll::Running, Job::poll) {
            Poll::Running => {}
            Poll::Done(exported) => self.finish_job(exported),
            Poll::Failed => self.finish_job(None),
        }
        let revision = document.committed_revision();
        if detail == MaterialDetail::Exported
            && self.job.is_none()
            && self.started_for.replace(revision) != Some(revision)
        {
            let robot = document.committed().robot.clone();
            self.job =
                Some(Job::start(waker, move |progress| ExportedMaterials::of(robot, revision, &options, progress)));
        }
        if self.looks_revision.replace(document.revision()) != Some(document.revision()) {
            self.looks = Some(MaterialLooks::of(document.robot(), self.exported.as_ref(), &self.game));
        }
    }

    fn finish_job(&mut self, exported: Option<ExportedMaterials>) {
        self.exported = exported;
        self.job = None;
        self.looks_revision = None;
    }
}

impl ExportedMaterials {
    fn of(mut robot: Robot, revision: Revision, options: &ExportOptions, progress: &Progress) -> Option<Self> {
        // A robot that must be spawnable would be simplified first, and would then have other materials than these.
        robot.settings.spawnable = None;
        let ExportOptions { game, check, .. } = options;
        let painted = |output| Pipeline { game, output, check, progress }.paint(&robot).ok();
        let in_level = painted(Output::ANY_LEVEL)?;
        let lost_hues = in_level.problems.into_iter().find(|it| it.kind == crate::texture::problems::LOST_HUE);
        let hxm = game.show(&in_level.robot, Preview::Hxm { dither: robot.settings.dithers() });
        Some(Self { revision, pol: painted(Output::Pol)?.robot, hxm, lost_hues })
    }
}

impl MaterialLooks {
    fn of(robot: &Robot, exported: Option<&ExportedMaterials>, game: &Game) -> Self {
        let mut uses = vec![0; robot.materials.len()];
        robot.chunks().flat_map(|(.., chunk)| &chunk.polygons).for_each(|face| uses[face.material.index()] += 1);
        let pol = exported.filter(|_| !robot.pinned_run).map_or(robot, |exported| &exported.pol);
        let modelled = game.show(robot, Preview::Modelled);
        // Only own images have to wait until they are shrunk and put in the palette.
        let in_hxm = |(index, material): (usize, &Material)| match &material.look {
            Look::Flat(colour) => Some(Shown::Colour(game.show_colour(*colour))),
            Look::Texture(Texture { image: None, .. }) => Some(modelled[index].clone()),
            Look::Texture(_) => exported?.hxm.get(index).cloned(),
        };
        Self {
            hxm: robot.materials.iter().enumerate().map(in_hxm).collect(),
            modelled,
            pol: game.show(pol, Preview::Pol),
            uses,
            first: pol.first_texture.into(),
            list: pol.texture_list(),
            lost_hues: exported.and_then(|exported| exported.lost_hues.clone()),
            differences: game.run_differences(pol),
        }
    }
}
