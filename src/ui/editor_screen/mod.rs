//! The editor's screen: the views of the robot, and the panels round them.

mod drawer;
mod sidebar;
mod status_bar;
mod toolbars;
mod uv_editor;
mod uv_mapping;
mod uv_painting;
mod viewport;

use eframe::egui::{CentralPanel, Panel, Ui};

use self::drawer::{Drawer, paint_sources};
use self::uv_editor::UvView;
use self::uv_painting::UvPainting;
use self::viewport::scene::ViewportScene;
use super::context::PanelContext;
use super::graphics::Graphics;
use super::widgets::theme;
use crate::edit::Revision;

pub use self::viewport::overlay::handles;
pub use self::viewport::references::add_reference;

/// What the editor's panels each keep to themselves.
pub struct EditorScreen {
    scene: ViewportScene,
    drawer: Drawer,
    uv_view: UvView,
    uv_painting: UvPainting,
}

impl EditorScreen {
    pub fn new(graphics: &Graphics) -> Self {
        Self {
            scene: ViewportScene::new(graphics),
            drawer: Drawer::default(),
            uv_view: UvView::default(),
            uv_painting: UvPainting::default(),
        }
    }

    pub fn drawn_order(&self) -> Option<Revision> {
        self.scene.drawn_order()
    }

    pub fn uploaded_images(&self) -> usize {
        self.scene.uploaded_images()
    }

    /// Each panel takes its room from those after it, and the views get what is left.
    pub fn show(&mut self, cx: &mut PanelContext, ui: &mut Ui) {
        let panel = |x, y| theme::frame(theme::PANEL, x, y);
        let status = Panel::bottom("status").frame(theme::frame(theme::BAR, 8, 3)).show_separator_line(false);
        status.show(ui, |ui| status_bar::bar(cx, ui));
        let sidebar = Panel::right("sidebar").frame(panel(0, 0)).default_size(356.0).size_range(280.0..=560.0);
        sidebar.show(ui, |ui| sidebar::show(cx, ui));
        Panel::top("header").frame(panel(6, 4)).show(ui, |ui| toolbars::header(cx, ui));
        let tools = Panel::left("tools").frame(panel(5, 5)).exact_size(76.0).resizable(false);
        tools.show(ui, |ui| toolbars::tools_at_left(cx, ui));
        self.drawer.show(cx, ui);
        cx.view.texturing.points_at_uvs = false;
        if cx.view.texturing.shows_uvs {
            let width = ui.available_width();
            let uvs = Panel::right("uvs").frame(panel(6, 5)).default_size(width * 0.4);
            uvs.size_range(300.0..=(width * 0.75).max(300.0)).show(ui, |ui| match cx.view.texturing.is_painting {
                true => uv_painting::show(cx, &mut self.uv_painting, ui),
                false => uv_editor::show(cx, &mut self.uv_view, ui),
            });
        }
        paint_sources::show_dragged(cx, ui);
        cx.view.texturing.pictures.drop_unused();
        let views = CentralPanel::no_frame().frame(theme::frame(theme::RULE, 0, 0));
        views.show(ui, |ui| viewport::show(cx, &mut self.scene, ui));
    }
}
