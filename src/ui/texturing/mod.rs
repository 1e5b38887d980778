//! Texturing: the tab of materials, the drawer under the views, and the UV editor beside them.

mod looks;
pub mod materials;
mod pictures;
mod run;
mod sources;
mod uv;

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{self, Align, Layout, Panel, RichText, Ui};

use self::looks::Looks;
use self::pictures::Pictures;
use super::app::App;
use super::sidebar::Tab;
use super::{actions, game, opening, theme, widgets};
use crate::edit::tools::Brush;
use crate::edit::{Draft, Level, PaintSource, Revision, UvLayout, ops};
use crate::format::{disk, picture};
use crate::game::Shown;
use crate::model::{Look, MaterialId, Texture};
use crate::session;

/// What the drawer shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Bitmaps,
    Colours,
    Run,
}

#[derive(Default)]
pub struct Texturing {
    /// None while the drawer is shut.
    pub page: Option<Page>,
    pub shows_uvs: bool,
    pub points_at_uvs: bool,
    /// What the brush paints with.
    pub source: Option<PaintSource>,
    /// The material whose details are shown.
    active: MaterialId,
    /// The material that the next bitmap or colour to be clicked is for.
    replacing: Option<MaterialId>,
    /// The committed selection's, with the stamp that it was made for.
    layout: Option<(Revision, Option<Arc<UvLayout>>)>,
    /// The materials of the selection, when it was last looked at.
    selected: Vec<MaterialId>,
    looks: Looks,
    pictures: Pictures,
    sources: sources::Choice,
    strip: run::Strip,
    uv: uv::UvView,
}

impl Texturing {
    /// Drops what belonged to the robot that was open.
    pub fn reset(&mut self) {
        (self.source, self.active, self.replacing, self.looks, self.strip) = Default::default();
    }

    pub fn is_busy(&self) -> bool {
        self.looks.is_busy()
    }

    /// Opens the drawer at a page, or shuts it if it is there.
    pub fn toggle(&mut self, page: Page) {
        (self.page, self.replacing) = (Some(page).filter(|_| self.page != Some(page)), None);
    }

    /// What a POL would show, while the views should show that.
    pub fn run_pictures(&self) -> Option<Vec<Shown>> {
        let sheet = self.looks.sheet.as_ref().filter(|_| self.page == Some(Page::Run) && self.looks.has_list());
        sheet.map(|sheet| sheet.pol.clone())
    }

    /// Whether every selected polygon that has a texture glows with the engine.
    pub fn glows(&self) -> bool {
        self.layout.as_ref().and_then(|known| known.1.as_ref()).is_some_and(|layout| layout.glows)
    }
}

impl App {
    /// Keeps up with the document and the game.
    pub(super) fn follow_texturing(&mut self) {
        let texturing = &mut self.texturing;
        let document = &self.editor.document;
        if texturing.layout.as_ref().is_none_or(|known| known.0 != document.committed_stamp()) {
            // Whole chunks of a dense robot are too many polygons to lay out, or to tell apart on a bitmap.
            let state = Some(document.committed()).filter(|state| !state.is_dense() || state.level < Level::Chunk);
            texturing.layout =
                Some((document.committed_stamp(), state.and_then(|it| UvLayout::of(it).ok()).map(Arc::new)));
        }
        if texturing.selected != self.facts.materials {
            texturing.selected.clone_from(&self.facts.materials);
            texturing.active = texturing.selected.first().copied().unwrap_or(texturing.active);
        }
        if let Some(source) = self.editor.tool().and_then(|tool| tool.source()) {
            texturing.active = source.material(document.robot()).unwrap_or(texturing.active);
            texturing.source = Some(source.clone());
        }
        if self.tab == Tab::Materials || texturing.page.is_some() || texturing.shows_uvs {
            let wants_plan = self.tab == Tab::Materials || texturing.page == Some(Page::Run);
            let options = self.session.export_options(document);
            self.texturing.looks.update(&self.editor.document, options, wants_plan, &self.waker);
        } else {
            texturing.looks.rest();
        }
    }

    /// Takes up the brush, with the last paint source or else the active material.
    pub(super) fn take_brush(&mut self) {
        let robot = &self.state().robot;
        let texturing = &self.texturing;
        let sources = texturing.source.clone().into_iter().chain([PaintSource::Material(texturing.active)]);
        let source = sources.into_iter().find(|source| source.look(robot).is_some());
        self.editor.start(|document| Ok(Brush::new(document, source)));
    }

    /// Answers a click on a paint source: paints the selected polygons, or with none, takes up the brush.
    fn use_source(&mut self, source: PaintSource) {
        if let Some(id) = self.texturing.replacing.take() {
            return self.replace_material(id, &source);
        }
        self.texturing.source = Some(source.clone());
        if self.facts.materials.is_empty() || self.editor.tool().is_some_and(|tool| tool.source().is_some()) {
            self.take_brush();
        } else {
            self.edit("Paint", |draft| ops::paint_with(draft, &source));
        }
    }

    fn replace_material(&mut self, id: MaterialId, source: &PaintSource) {
        if let Some(look) = source.look(&self.state().robot) {
            self.edit("Replace material", |draft| ops::replace_look(draft, id, look));
            self.texturing.active = id;
        }
    }

    /// Adds a material, paints the selected polygons with it, and shows its details.
    pub(super) fn add_material(&mut self, name: &str, look: Look) {
        let id = MaterialId::at(self.state().robot.materials.len());
        let paints = !self.facts.materials.is_empty();
        self.edit("Add material", |draft: &mut Draft| {
            ops::add_material(draft, name, look);
            if paints { ops::paint(draft, id) } else { Ok(()) }
        });
        (self.texturing.active, self.texturing.source, self.tab) =
            (id, Some(PaintSource::Material(id)), Tab::Materials);
    }

    /// Reads an image for a material, or for a new one.
    pub(super) fn load_image(&mut self, path: PathBuf, material: Option<MaterialId>) {
        self.in_background(&format!("Reading {}", session::name_of(&path)), move |_| {
            let image = disk::read(&path).map_err(|error| error.to_string()).and_then(|bytes| picture::read(&bytes));
            move |app: &mut App| {
                let look =
                    image.map(|image| Look::Texture(Texture { image: Some(image.into()), ..Texture::default() }));
                match (look, material) {
                    (Err(reason), _) => {
                        app.show_message(format!("{} cannot be used", session::name_of(&path)), reason, Vec::new())
                    }
                    (Ok(look), Some(id)) => app.edit("Replace material", |draft| ops::replace_look(draft, id, look)),
                    (Ok(look), None) => {
                        if app.start.is_some() {
                            app.proceed(opening::Next::New);
                        }
                        app.add_material(&path.file_stem().unwrap_or_default().to_string_lossy(), look);
                    }
                }
            }
        });
    }
}

/// The drawer and the UV editor, which take their room from the views.
pub fn panels(app: &mut App, ui: &mut Ui) {
    let frame = theme::frame(theme::PANEL, 8, 5);
    let room = ui.available_size();
    if let Some(page) = app.texturing.page {
        let drawer = Panel::bottom("drawer").frame(frame).resizable(true).show_separator_line(false);
        drawer.default_size((room.y * 0.27).max(190.0)).size_range(190.0..=(room.y * 0.6).max(190.0)).show(ui, |ui| {
            ui.set_min_size(ui.available_size());
            match page {
                Page::Bitmaps => sources::bitmaps(app, ui),
                Page::Colours => sources::colours(app, ui),
                Page::Run => run::show(app, ui),
            }
        });
    }
    Panel::bottom("drawer tabs").frame(theme::frame(theme::PANEL, 8, 3)).show(ui, |ui| tabs(app, ui));
    app.texturing.points_at_uvs = false;
    if app.texturing.shows_uvs {
        let editor = Panel::right("uvs").frame(theme::frame(theme::PANEL, 6, 5)).default_size(room.x * 0.47);
        editor.size_range(300.0..=(room.x * 0.75).max(300.0)).show(ui, |ui| uv::show(app, ui));
    }
    sources::carry(app, ui);
    app.texturing.pictures.sweep();
}

fn tabs(app: &mut App, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        actions::DRAWER.iter().for_each(|action| action.tool(app, ui, 22.0));
        ui.separator();
        [actions::BRUSH, actions::PICK_MATERIAL].iter().for_each(|action| action.tool(app, ui, 24.0));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if app.session.games.shown.palettes.len() > 1 {
                game::palette_list(app, ui);
            }
            let button =
                egui::Button::new(RichText::new(app.game_name()).color(theme::WEAK)).frame_when_inactive(false);
            if ui.add(button.truncate()).on_hover_text(actions::GAME.help).clicked() {
                actions::GAME.run(app);
            }
        });
    });
}

/// Stands in for a page that has nothing to show without the game.
fn invitation(app: &mut App, ui: &mut Ui, text: &str) {
    ui.vertical_centered(|ui| {
        ui.add_space(((ui.available_height() - 70.0) / 2.0).max(0.0));
        ui.weak(text);
        if widgets::main_button(ui, "Find the game…").clicked() {
            app.ask_for_game(|_| {});
        }
    });
}
