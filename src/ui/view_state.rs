//! What the window shows of the session, as far as several panels and actions share that.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec3;

use super::cameras::Cameras;
use super::catalogue::Catalogue;
use super::graphics::Graphics;
use super::order_view::OrderView;
use super::settings::Settings;
use super::widgets::pictures::Pictures;
use crate::edit::ops::{self, Primitive};
use crate::edit::tools::TransformKind;
use crate::edit::{Editor, Level, PaintSource, Revision, Selection, UvLayout};
use crate::game::Shown;
use crate::model::{MaterialId, Robot, SubmodelId};
use crate::render::Mode;
use crate::session::{MaterialDetail, Previews, Session};

/// A tab of the sidebar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Import,
    Inspector,
    Materials,
    Poses,
    Guns,
    Stats,
    Problems,
    History,
}

/// What the drawer shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawerPage {
    Bitmaps,
    Colours,
    Run,
    Paint,
    Surface,
    Order,
}

/// A dialog that belongs to the window, and to no workflow of the session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Popup {
    /// The command search, with this text in its field.
    CommandSearch(&'static str),
    Keys,
    About,
}

/// The shape that was added last, which can be made again with other measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NewShape {
    pub shape: Primitive,
    pub sides: usize,
    pub centre: DVec3,
    pub size: DVec3,
}

impl NewShape {
    /// Adds the shape as one undo step, and returns whether that worked.
    pub fn add_to(self, editor: &mut Editor) -> bool {
        let name = format!("Add {}", self.shape.name());
        editor.edit(&name, |draft| ops::add_primitive(draft, self.shape, self.sides, self.centre, self.size))
    }
}

/// What the drawer, the tab of materials and the UV editor share.
#[derive(Default)]
pub struct Texturing {
    /// The drawer's page, or None while it is shut.
    pub page: Option<DrawerPage>,
    pub shows_uvs: bool,
    /// Whether the paint mode is on. Its tool is then taken up again after each undo or other command.
    pub is_painting: bool,
    /// Whether the pointer is over the UV editor.
    pub points_at_uvs: bool,
    /// What the brush paints with.
    pub source: Option<PaintSource>,
    /// The material whose details are shown.
    pub active: MaterialId,
    /// The material that the next bitmap or colour to be clicked is for.
    pub replacing: Option<MaterialId>,
    /// The texture coordinates of the committed selection.
    pub layout: Option<Arc<UvLayout>>,
    /// The stamp of the state that `layout` was made from.
    layout_stamp: Option<Revision>,
    /// The materials that the selection had in the last frame.
    selected: Vec<MaterialId>,
    pub catalogue: Arc<Catalogue>,
    pub pictures: Pictures,
}

impl Texturing {
    /// Opens the drawer at a page, or shuts it if it is there.
    pub fn toggle(&mut self, page: DrawerPage) {
        self.page = Some(page).filter(|_| self.page != Some(page));
        self.replacing = None;
        self.is_painting = self.page == Some(DrawerPage::Paint);
    }

    /// Opens the drawer at the paint mode, and turns that on.
    pub fn start_painting(&mut self) {
        self.page = Some(DrawerPage::Paint);
        self.replacing = None;
        self.is_painting = true;
    }

    /// What a POL would show, while the views should show that.
    pub fn run_pictures(&self, session: &Session) -> Option<Vec<Shown>> {
        let looks =
            session.materials.looks().filter(|_| self.page == Some(DrawerPage::Run) && self.catalogue.has_list());
        looks.map(|looks| looks.pol.clone())
    }

    /// Whether every selected polygon that has a texture glows with the engine.
    pub fn glows(&self) -> bool {
        self.layout.as_ref().is_some_and(|layout| layout.glows)
    }

    /// Keeps up with the selection, the brush and the game.
    pub fn update(&mut self, session: &Session) {
        let document = &session.editor.document;
        if self.layout_stamp.replace(document.committed_stamp()) != Some(document.committed_stamp()) {
            // Choosing a look for a material is given up once the user has gone on to select or edit something.
            self.replacing = None;
            // Whole chunks of a dense robot are too many polygons to lay out, or to tell apart on a bitmap.
            let state = Some(document.committed()).filter(|state| !state.is_dense() || state.level < Level::Chunk);
            self.layout = state.and_then(|state| UvLayout::of(state).ok()).map(Arc::new);
        }
        if self.selected != session.facts.materials {
            self.selected.clone_from(&session.facts.materials);
            self.active = self.selected.first().copied().unwrap_or(self.active);
        }
        if let Some(source) = session.editor.tool().and_then(|tool| tool.source()) {
            self.active = source.material(document.robot()).unwrap_or(self.active);
            self.source = Some(source.clone());
        }
        if self.page.is_some() && !Arc::ptr_eq(&self.catalogue.game, &session.games.shown) {
            self.catalogue = Catalogue::of(session.games.shown.clone()).into();
        }
    }
}

pub struct ViewState {
    pub settings: Settings,
    pub graphics: Graphics,
    pub cameras: Cameras,
    pub mode: Mode,
    pub gizmo: Option<TransformKind>,
    pub tab: Tab,
    pub texturing: Texturing,
    pub order: OrderView,
    pub popup: Option<Popup>,
    /// The submodels whose chunks the outliner lists.
    pub expanded: BTreeSet<SubmodelId>,
    /// The submodel that is being renamed, and whether its field has yet to take the focus.
    pub renaming: Option<(SubmodelId, bool)>,
    /// The typed sequence of poses. While it is empty, the game's own cycle is played.
    pub sequence: String,
    pub is_slow_motion: bool,
    pub shade_strength: f32,
    /// How often the clipboard has been pasted since it was filled.
    pub pastes: u32,
    /// The last shape that was added, with the robot and the selection that it left.
    new_shape: Option<(NewShape, Revision, Selection)>,
}

impl ViewState {
    pub fn new(settings: Settings, graphics: Graphics) -> Self {
        Self {
            settings,
            graphics,
            cameras: Cameras::default(),
            mode: Mode::default(),
            gizmo: Some(TransformKind::Move),
            tab: Tab::Inspector,
            texturing: Texturing::default(),
            order: OrderView::default(),
            popup: None,
            expanded: BTreeSet::new(),
            renaming: None,
            sequence: String::new(),
            is_slow_motion: false,
            shade_strength: 0.6,
            pastes: 0,
            new_shape: None,
        }
    }

    /// Drops what belonged to the robot that was open, and frames the new one.
    pub fn reset_for(&mut self, robot: &Robot) {
        self.cameras.reset(robot.bounds());
        self.texturing.source = None;
        self.texturing.active = MaterialId::default();
        self.texturing.replacing = None;
        self.texturing.is_painting = false;
        self.expanded.clear();
        self.renaming = None;
    }

    /// Shows the Import tab for a download that has no project yet, and leaves that tab for any other robot.
    pub fn choose_tab_for(&mut self, session: &Session) {
        let is_unsaved_scene = session.link.as_ref().is_some_and(|link| session.file.path.as_ref() == Some(&link.path));
        if is_unsaved_scene && session.reading().is_some_and(|reading| reading.decisions.is_download) {
            self.tab = Tab::Import;
        } else if self.tab == Tab::Import {
            self.tab = Tab::Inspector;
        }
    }

    /// The previews that the session must work out for what is shown.
    pub fn previews(&self) -> Previews {
        let materials =
            if matches!(self.tab, Tab::Materials | Tab::Import) || self.texturing.page == Some(DrawerPage::Run) {
                MaterialDetail::Exported
            } else if self.texturing.shows_uvs {
                MaterialDetail::Modelled
            } else {
                MaterialDetail::Hidden
            };
        Previews { draw_order: self.mode.is_compiled() || self.settings.overlays.planes, materials }
    }

    /// Whether the active view's eye is in front of the plane that the Draw order page has selected.
    pub fn is_eye_in_front(&self, session: &Session) -> bool {
        self.order.node().is_some_and(|node| {
            let motion = session.editor.motions().get(node.submodel.index()).copied().unwrap_or_default();
            node.plane.moved(&motion).distance(self.cameras.active().camera.eye()) > 0.0
        })
    }

    /// Whether a dialog is open, or the user must wait.
    pub fn is_modal(&self, session: &Session) -> bool {
        self.popup.is_some() || session.prompt().is_some() || session.is_blocked()
    }

    /// The last shape that was added, until the robot or the selection changes.
    pub fn new_shape(&self, session: &Session) -> Option<NewShape> {
        let (shape, revision, selection) = self.new_shape.as_ref()?;
        let is_current =
            *revision == session.editor.document.committed_revision() && *selection == session.state().selection;
        is_current.then_some(*shape)
    }

    /// Remembers a shape that the last edit has added, unless that edit was refused.
    pub fn note_new_shape(&mut self, shape: NewShape, session: &Session) {
        if session.editor.refusal.is_none() {
            self.new_shape =
                Some((shape, session.editor.document.committed_revision(), session.state().selection.clone()));
        }
    }

    /// Forgets the new shape once it is no longer current, so that an undo does not bring its fields back.
    pub fn forget_old_shape(&mut self, session: &Session) {
        if self.new_shape(session).is_none() {
            self.new_shape = None;
        }
    }
}
