//! Small widgets that several panels share.

pub mod advice;
pub mod gallery;
pub mod icons;
pub mod pictures;
pub mod problem_list;
pub mod stats_form;
pub mod theme;

use eframe::egui::{self, Color32, DragValue, Response, RichText, Role, Sense, Ui, WidgetInfo, vec2};
use glam::DVec3;

use self::icons::Icon;
use crate::model::{Robot, SubmodelId};
use crate::report::plain;

/// The width of the names in a form.
const NAME_WIDTH: f32 = 62.0;

/// A square button, `side` wide. `name` is for screen readers and tests.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str, side: f32, on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(side, side), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), on, name));
    if on || response.hovered() {
        ui.painter().rect_filled(rect, 4.0, if on { theme::ACCENT } else { theme::HOVER });
    }
    icon.paint(ui.painter(), rect.center(), (side * 0.62).round(), if on { Color32::WHITE } else { theme::TEXT });
    response
}

/// An icon as tall as a line of text.
pub fn icon(ui: &mut Ui, icon: Icon, colour: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(16.0, 18.0), Sense::hover());
    icon.paint(ui.painter(), rect.center(), 14.0, colour);
    response
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text.to_uppercase()).small().color(theme::WEAK).extra_letter_spacing(0.8));
}

/// One line of a form.
pub fn row<R>(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let line = ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(NAME_WIDTH, 20.0), Sense::hover());
        let font = egui::TextStyle::Body.resolve(ui.style());
        ui.painter().text(rect.left_center(), egui::Align2::LEFT_CENTER, name, font, theme::WEAK);
        contents(ui)
    });
    line.inner
}

/// A number to drag or type. Returns the new value when it changes. During a drag it shows the dragged value, since
/// `value` comes from the committed robot.
pub fn number(ui: &mut Ui, name: &str, value: f64, width: f32, speed: f64) -> Option<f64> {
    let id = ui.scope_id().with(name);
    let mut shown = ui.data(|data| data.get_temp(id)).unwrap_or(value);
    let text = |value: f64, _| ((value * 1e4).round() / 1e4 + 0.0).to_string();
    let field = DragValue::new(&mut shown)
        .speed(speed)
        .max_decimals(4)
        .custom_formatter(text)
        .custom_parser(crate::edit::evaluate)
        .update_while_editing(false);
    let response = ui.add_sized([width, 22.0], field).accessible_name(name);
    ui.data_mut(|data| if response.dragged() { _ = data.insert_temp(id, shown) } else { data.remove::<f64>(id) });
    // Leaving a field unchanged must not round the value to what it showed.
    let is_new = response.dragged() || text(shown, 0..=0) != text(value, 0..=0);
    (response.changed() && is_new && shown.is_finite()).then_some(shown)
}

/// A line of a form with three numbers.
pub fn vector(ui: &mut Ui, name: &str, value: DVec3) -> Option<DVec3> {
    row(ui, name, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let width = ((ui.available_width() - 6.0) / 3.0).floor();
        let mut changed = None;
        for (axis, letter) in ["X", "Y", "Z"].into_iter().enumerate() {
            let corner = ui.cursor().left_top();
            if let Some(new) = number(ui, &format!("{name} {letter}"), value[axis], width, 0.02) {
                changed.get_or_insert(value)[axis] = new;
            }
            let stripe = egui::Rect::from_min_size(corner + vec2(0.0, 4.0), vec2(2.0, 14.0));
            ui.painter().rect_filled(stripe, 1.0, theme::AXES[axis]);
        }
        changed
    })
}

/// A line of text to edit. Returns the new text when editing ends, unless by Escape.
pub fn text(ui: &mut Ui, name: &str, value: &str, focus: bool) -> (Response, Option<String>) {
    let id = ui.scope_id().with(name);
    let mut shown: String = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| value.into());
    let mut output = egui::TextEdit::singleline(&mut shown).id(id.with("field")).desired_width(f32::INFINITY).show(ui);
    let response = output.response.response.clone().accessible_name(name);
    if focus {
        response.request_focus();
        let all =
            egui::text::CCursorRange::two(egui::text::CCursor::new(0), egui::text::CCursor::new(shown.chars().count()));
        output.state.cursor.set_char_range(Some(all));
        output.state.store(ui.ctx(), response.id);
    }
    let is_editing = response.has_focus();
    ui.data_mut(|data| if is_editing { _ = data.insert_temp(id, shown.clone()) } else { data.remove::<String>(id) });
    let is_done = response.lost_focus() && shown != value && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response, is_done.then_some(shown))
}

/// A drop-down list, `width` wide. Returns the index of a new choice.
pub fn choose(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    width: f32,
    choices: impl Iterator<Item = String>,
) -> Option<usize> {
    let list = egui::ComboBox::from_id_salt(name).selected_text(shown).width(width).truncate().show_ui(ui, |ui| {
        choices.enumerate().filter(|(_, choice)| ui.selectable_label(choice == shown, choice).clicked()).last()
    });
    list.response.accessible_name(name);
    list.inner.flatten().map(|choice| choice.0)
}

/// A key or mouse gesture in a small box.
pub fn key_cap(ui: &mut Ui, keys: &str) {
    let galley = ui.painter().layout_no_wrap(keys.into(), egui::FontId::proportional(11.5), theme::TEXT);
    let (rect, _) = ui.allocate_exact_size(galley.size() + vec2(10.0, 4.0), Sense::hover());
    ui.painter().rect_filled(rect, 3.0, theme::CONTROL);
    ui.painter().galley(rect.min + vec2(5.0, 2.0), galley, theme::TEXT);
}

/// The button that a dialog expects to be pressed.
pub fn main_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(egui::Button::new(RichText::new(text).color(Color32::WHITE)).fill(theme::ACCENT))
}

/// A line of a list, with an icon, a name and a remark at the right.
pub fn list_row(ui: &mut Ui, icon: Option<Icon>, name: &str, remark: &str, selected: bool) -> Response {
    let slot = egui::IdSalt::new("icon");
    let atoms = (egui::Atom::custom(slot, vec2(if icon.is_some() { 18.0 } else { 0.0 }, 16.0)), name);
    let button = egui::Button::selectable(selected, atoms).right_text(RichText::new(remark).color(theme::WEAK));
    let shown = button.truncate().min_size(vec2(ui.available_width(), 22.0)).atom_ui(ui);
    if let Some((icon, rect)) = icon.zip(shown.rect(slot)) {
        icon.paint(ui.painter(), rect.center(), 14.0, theme::WEAK);
    }
    shown.response.accessible_name(name)
}

/// A list of the submodels. Returns a new choice.
pub fn choose_submodel(robot: &Robot, ui: &mut Ui, name: &str, now: SubmodelId) -> Option<SubmodelId> {
    let label = |id: SubmodelId| format!("{id}  {}", plain(&robot[id].name));
    choose(ui, name, &label(now), ui.available_width(), robot.skeleton().ids().map(label)).map(SubmodelId::at)
}
