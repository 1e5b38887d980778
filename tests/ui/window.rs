//! The real window without a display, worked by pointer and keys.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use glam::DVec3;
use matcen::check;
use matcen::model::{Robot, Shape, Topology};
use matcen::report::{Progress, Severity};
use matcen::ui::{App, Rescue, Setup};
use tempfile::TempDir;

pub struct Window {
    pub harness: Harness<'static, App>,
    pub folder: Arc<TempDir>,
    pub device: eframe::wgpu::Device,
    pub rescue: Rescue,
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Window {
    /// The start screen, with settings and autosaves in `folder`.
    pub fn start_in(folder: Arc<TempDir>, file: Option<PathBuf>, pixels_per_point: f32) -> Self {
        Self::rescued(folder, file, pixels_per_point, Rescue::default())
    }

    /// The same, or the work that another window left in `rescue`.
    pub fn rescued(folder: Arc<TempDir>, file: Option<PathBuf>, pixels_per_point: f32, rescue: Rescue) -> Self {
        let settings_folder = folder.path().join("settings");
        let recovery_folder = folder.path().join("recovery");
        let setup = Setup {
            settings_folder,
            recovery_folder,
            cache: Default::default(),
            system_dialogs: false,
            game: Arc::default(),
            file,
        };
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_pixels_per_point(pixels_per_point);
        let builder = builder.with_step_dt(0.05).with_render_cursor(false).wgpu();
        let mut device = None;
        let harness = builder.build_eframe(|context| {
            device = context.wgpu_render_state.as_ref().map(|gpu| gpu.device.clone());
            App::with_rescue(context, setup, rescue.clone()).unwrap()
        });
        let mut window = Self { harness, folder, device: device.unwrap(), rescue };
        window.settle();
        window
    }

    pub fn start(file: Option<PathBuf>) -> Self {
        Self::start_in(Arc::new(TempDir::new().unwrap()), file, 1.0)
    }

    /// A new robot.
    pub fn empty() -> Self {
        let mut window = Self::start(None);
        window.click("New robot");
        window
    }

    /// A new robot with a box from -1 to 1, selected.
    pub fn with_box() -> Self {
        let mut window = Self::empty();
        window.click("Add box");
        window
    }

    pub fn app(&self) -> &App {
        self.harness.state()
    }

    pub fn robot(&self) -> &Robot {
        &self.app().editor().state().robot
    }

    pub fn shapes(&self) -> Vec<Shape> {
        self.robot()
            .chunks()
            .map(|(.., chunk)| Topology::of(chunk).shape(chunk, self.robot().tolerance().flat))
            .collect()
    }

    pub fn steps(&self) -> Vec<&str> {
        self.app().editor().document.undo_names().collect()
    }

    pub fn codes(&self) -> Vec<&'static str> {
        self.app().verdict().unwrap().assessment.problems.iter().map(|problem| problem.kind.code).collect()
    }

    /// Runs frames until background work has ended and the camera is still.
    pub fn settle(&mut self) {
        let mut calm = 0;
        while calm < 3 {
            let view = self.app().active_view().0;
            self.harness.step();
            calm = if self.app().is_busy() || view != self.app().active_view().0 { 0 } else { calm + 1 };
            std::thread::sleep(Duration::from_millis(if self.app().is_busy() { 5 } else { 0 }));
        }
    }

    pub fn has(&self, label: &str) -> bool {
        self.harness.query_all_by_label_contains(label).next().is_some()
    }

    pub fn count(&self, label: &str) -> usize {
        self.harness.query_all_by_label_contains(label).count()
    }

    pub fn rect(&self, label: &str) -> Rect {
        self.harness.get_all_by_label(label).last().unwrap().rect()
    }

    pub fn click(&mut self, label: &str) {
        self.harness.get_all_by_label(label).last().unwrap().scroll_to_me();
        self.harness.run_steps(8);
        self.click_at(self.rect(label).center());
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool, modifiers: Modifiers) {
        self.harness.event_modifiers(Event::PointerButton { pos, button, pressed, modifiers }, modifiers);
        self.harness.step();
    }

    pub fn hover(&mut self, place: Pos2) {
        self.harness.hover_at(place);
        self.harness.step();
    }

    pub fn click_at(&mut self, place: Pos2) {
        self.click_holding(place, Modifiers::NONE);
    }

    pub fn click_holding(&mut self, place: Pos2, modifiers: Modifiers) {
        self.hover(place);
        [true, false].into_iter().for_each(|pressed| self.button(place, PointerButton::Primary, pressed, modifiers));
        // Long enough for the next click not to make this one double.
        self.harness.run_steps(6);
        self.settle();
    }

    pub fn drag_with(&mut self, from: Pos2, to: Pos2, button: PointerButton, modifiers: Modifiers) {
        self.hover(from);
        self.button(from, button, true, modifiers);
        (1..=4).for_each(|step| self.hover(from.lerp(to, step as f32 / 4.0)));
        self.button(to, button, false, modifiers);
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(from, to, PointerButton::Primary, Modifiers::NONE);
    }

    /// Where a point of the model is in the window.
    pub fn place(&self, point: impl Into<DVec3>) -> Pos2 {
        let (view, rect) = self.app().active_view();
        let place = view.project(point.into()).unwrap();
        rect.min + vec2(place.x as f32, place.y as f32)
    }

    pub fn click_on(&mut self, point: impl Into<DVec3>) {
        self.click_at(self.place(point));
    }

    /// Presses keys such as `G X 2 Enter` or `Ctrl+Z`.
    pub fn keys(&mut self, keys: &str) {
        for keys in keys.split(' ') {
            let [command, shift, alt] = ["Ctrl+", "Shift+", "Alt+"].map(|held| keys.contains(held));
            let key = Key::from_name(keys.rsplit('+').next().unwrap()).unwrap();
            self.harness.key_press_modifiers(Modifiers { command, ctrl: command, shift, alt, mac_cmd: false }, key);
            self.settle();
        }
    }

    /// Replaces the text of the field that has the focus.
    pub fn enter(&mut self, text: &str) {
        self.keys("Ctrl+A");
        self.harness.event(Event::Text(text.into()));
        self.keys("Enter");
    }

    /// What a field of numbers shows.
    pub fn number(&self, field: &str) -> f64 {
        self.harness.get_by_role_and_label(Role::SpinButton, field).accesskit_node().numeric_value().unwrap()
    }

    pub fn set(&mut self, field: &str, text: &str) {
        self.click(field);
        self.enter(text);
    }

    /// Adds a box through the toolbar and the inspector.
    pub fn add_box(&mut self, centre: [f64; 3], size: [f64; 3]) {
        self.click("Add box");
        for (name, values) in [("Size", size), ("Centre", centre)] {
            for (axis, value) in ["X", "Y", "Z"].into_iter().zip(values) {
                let field = format!("{name} {axis}");
                if self.number(&field) != value {
                    self.set(&field, &value.to_string());
                }
            }
        }
    }

    /// Runs a command from the palette.
    pub fn command(&mut self, name: &str) {
        self.keys("F3");
        self.enter(name);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Answers the dialog that asks for a path.
    pub fn give_path(&mut self, name: &str) {
        self.enter(self.path(name).to_str().unwrap());
    }

    /// Exports a POL, reads it back, and asserts that it has no warning and a proved order.
    pub fn export_sound_pol(&mut self) -> check::Budget {
        self.keys("Ctrl+E");
        self.give_path("robot.pol");
        let robot = matcen::files::open(&self.path("robot.pol"), &Default::default()).unwrap().robot;
        let assessment = check::assess(&robot, &Default::default(), &Progress::default()).unwrap();
        assert!(assessment.worst() < Some(Severity::Warning), "{:#?}", assessment.problems);
        assert!(assessment.sorting.unwrap().proved);
        assessment.budget
    }
}
