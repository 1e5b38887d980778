//! What the game will make of each material, worked out once for each change.

use std::sync::Arc;

use crate::edit::{Document, Job, Poll, Revision, Waker};
use crate::files::ExportOptions;
use crate::game::{self, BitmapInfo, Game, ListEntry, Preview, Shown};
use crate::model::{Look, Material, Rgb555, Robot, Texture, TextureList, limits};
use crate::report::Problem;

/// What panels list of the game.
#[derive(Default)]
pub struct Catalogue {
    pub game: Arc<Game>,
    pub bitmaps: Vec<BitmapInfo>,
    /// By entry, with None in the gaps.
    pub list: Vec<Option<ListEntry>>,
    /// Each flat colour that the palette can show, and how it shows it.
    pub colours: Vec<(Rgb555, [u8; 3])>,
}

/// The committed robot as exports would write it. Choosing a run and shrinking images are too slow for a frame.
pub struct Plan {
    pub revision: Revision,
    pub pol: Robot,
    hxm: Vec<Shown>,
}

/// The shown robot's materials, in each look.
pub struct Sheet {
    pub modelled: Vec<Shown>,
    pub hxm: Vec<Option<Shown>>,
    pub pol: Vec<Shown>,
    /// How many polygons use each.
    pub uses: Vec<usize>,
    /// Where a POL's run starts, and the materials in it.
    pub first: usize,
    pub list: TextureList,
    pub differences: Option<Problem>,
}

#[derive(Default)]
pub struct Looks {
    pub catalogue: Arc<Catalogue>,
    pub plan: Option<Arc<Plan>>,
    pub sheet: Option<Arc<Sheet>>,
    job: Option<Job<Plan>>,
    /// The revision, and whether to dither and to recompile.
    planned: Option<(Revision, bool, bool)>,
    sheeted: Option<Revision>,
}

impl Looks {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Stops work that no panel is waiting for.
    pub fn rest(&mut self) {
        if self.job.take().is_some() {
            self.planned = None;
        }
    }

    pub fn has_list(&self) -> bool {
        !self.catalogue.list.is_empty() && !self.catalogue.bitmaps.is_empty()
    }

    pub fn update(&mut self, document: &Document, options: ExportOptions, wants_plan: bool, waker: &Waker) {
        if !Arc::ptr_eq(&self.catalogue.game, &options.game) {
            *self = Self { catalogue: Catalogue::of(options.game.clone()).into(), ..Self::default() };
        }
        match self.job.as_ref().map_or(Poll::Running, Job::poll) {
            Poll::Running => {}
            Poll::Done(plan) => (self.plan, self.job, self.sheeted) = (Some(plan.into()), None, None),
            Poll::Failed => (self.plan, self.job, self.sheeted) = (None, None, None),
        }
        let wanted = (document.committed_revision(), options.destination.dither, options.check.recompile);
        if wants_plan && self.job.is_none() && self.planned.replace(wanted) != Some(wanted) {
            let robot = document.committed().robot.clone();
            self.job = Some(Job::start(waker, move |_| Plan::of(robot, wanted.0, &options)));
        }
        if self.sheeted.replace(document.revision()) != Some(document.revision()) {
            self.sheet = Some(Sheet::of(document.robot(), self.plan.as_deref(), &self.catalogue.game).into());
        }
    }
}

impl Catalogue {
    fn of(game: Arc<Game>) -> Self {
        let mut list = Vec::new();
        for entry in game.texture_list().into_iter().filter(|it| it.entry < limits::TEXTURE_LIST) {
            list.resize(entry.entry, None);
            list.push(Some(entry));
        }
        let flat = game.art.palette().into_iter().flat_map(|it| (0..=u8::MAX).map(|n| Rgb555::from_srgb(it.colour(n))));
        let mut colours: Vec<_> = flat.map(|colour| (colour, game.show_colour(colour))).collect();
        colours.sort_by_key(|&(_, shown)| (rainbow_order(shown), shown));
        colours.dedup_by_key(|pair| pair.1);
        let mut bitmaps = game.art.search("");
        // Those that were painted for robots come first.
        bitmaps.sort_by_key(|info| !info.name.to_ascii_lowercase().starts_with("rbot"));
        Self { bitmaps, list, colours, game }
    }
}

/// Greys first and then twelve hues, each from dark to light.
fn rainbow_order(colour: [u8; 3]) -> (u8, u16) {
    let hsv = eframe::egui::ecolor::Hsva::from_srgb(colour);
    (if hsv.s < 0.25 { 0 } else { 1 + (hsv.h * 12.0).round() as u8 % 12 }, colour.map(u16::from).iter().sum())
}

impl Plan {
    fn of(mut pol: Robot, revision: Revision, options: &ExportOptions) -> Self {
        let mut fitted = pol.clone();
        game::fit_images(&mut fitted);
        options.choose_run(&mut pol);
        Self { revision, pol, hxm: options.game.show(&fitted, Preview::Hxm { dither: options.destination.dither }) }
    }
}

impl Sheet {
    fn of(robot: &Robot, plan: Option<&Plan>, game: &Game) -> Self {
        let mut uses = vec![0; robot.materials.len()];
        robot.chunks().flat_map(|(.., chunk)| &chunk.polygons).for_each(|face| uses[face.material.index()] += 1);
        let pol = plan.filter(|_| !robot.pinned_run).map_or(robot, |plan| &plan.pol);
        let modelled = game.show(robot, Preview::Modelled);
        // Only own images have to wait for the plan.
        let in_hxm = |(index, material): (usize, &Material)| match &material.look {
            Look::Flat(colour) => Some(Shown::Colour(game.show_colour(*colour))),
            Look::Texture(Texture { image: None, .. }) => Some(modelled[index].clone()),
            Look::Texture(_) => plan?.hxm.get(index).cloned(),
        };
        Self {
            hxm: robot.materials.iter().enumerate().map(in_hxm).collect(),
            modelled,
            pol: game.show(pol, Preview::Pol),
            uses,
            first: pol.first_texture.into(),
            list: pol.texture_list(),
            differences: game.run_differences(pol),
        }
    }
}
