//! The panel at the right: the outliner, the tabs, and the budget meters.

use eframe::egui::{self, Align2, FontId, Panel, Rect, RichText, Sense, Ui, vec2};

use super::app::App;
use super::{inspector, outliner, problems, rig, theme, widgets};
use crate::model::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Inspector,
    Materials,
    Poses,
    Guns,
    Stats,
    Problems,
    History,
}

/// Draws the contents of a tab.
type Page = fn(&mut App, &mut Ui);

const TABS: &[(Tab, &str, Page)] = &[
    (Tab::Inspector, "Inspector", inspector::show),
    (Tab::Materials, "Materials", super::texturing::materials::show),
    (Tab::Poses, "Poses", rig::poses::show),
    (Tab::Guns, "Guns", rig::guns::show),
    (Tab::Stats, "Stats", rig::stats::show),
    (Tab::Problems, "Problems", problems::show),
    (Tab::History, "History", history),
];

pub fn show(app: &mut App, ui: &mut Ui) {
    let (height, frame) = (ui.available_height(), theme::frame(theme::PANEL, 8, 6));
    let tree =
        Panel::top("outliner").frame(frame).resizable(true).default_size(height * 0.28).size_range(90.0..=height * 0.7);
    tree.show(ui, |ui| outliner::show(app, ui));
    Panel::bottom("budget").frame(frame).show(ui, |ui| budget(app, ui));
    frame.show(ui, |ui| {
        ui.horizontal_wrapped(|ui| TABS.iter().for_each(|&(tab, name, _)| tab_button(app, ui, tab, name)));
        for &(_, name, page) in TABS.iter().filter(|entry| entry.0 == app.tab).collect::<Vec<_>>() {
            egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, |ui| page(app, ui));
        }
    });
}

fn tab_button(app: &mut App, ui: &mut Ui, tab: Tab, name: &str) {
    let problems = app.background_check.verdict().filter(|_| tab == Tab::Problems && app.survey.polygons > 0);
    let worst = problems.and_then(|verdict| verdict.assessment.worst());
    let colour = if app.tab == tab { theme::TEXT } else { theme::WEAK };
    let response = ui.add(egui::Button::new(RichText::new(name).color(colour)).frame_when_inactive(false));
    if app.tab == tab {
        ui.painter().hline(response.rect.x_range().shrink(4.0), response.rect.bottom(), (2.0, theme::NOTE));
    }
    if let Some(worst) = worst {
        ui.painter().circle_filled(response.rect.right_top() + vec2(-3.0, 6.0), 3.0, theme::severity(worst));
    }
    if response.clicked() {
        app.tab = tab;
    }
}

fn history(app: &mut App, ui: &mut Ui) {
    /// Steps listed on each side of the present one. Undo itself has no limit.
    const LISTED: usize = 100;
    let document = &app.editor.document;
    let (now, done) = (document.undo_names().len(), std::iter::once("Start").chain(document.undo_names()));
    let steps = done.chain(document.redo_names()).enumerate().skip(now.saturating_sub(LISTED)).take(2 * LISTED);
    let mut wanted = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    for (step, name) in steps.collect::<Vec<_>>().into_iter().rev() {
        let remark = if step > now { "undone" } else { "" };
        if widgets::list_row(ui, None, name, remark, step == now).clicked() {
            wanted = Some(step);
        }
    }
    if let Some(step) = wanted {
        app.editor.cancel();
        (step..now).for_each(|_| _ = app.editor.document.undo());
        (now..step).for_each(|_| _ = app.editor.document.redo());
    }
}

/// How much of one thing the robot uses.
struct Meter {
    name: &'static str,
    /// None until the robot has been compiled.
    used: Option<usize>,
    /// The end of the bar.
    scale: usize,
    /// Above this it will not do for every use.
    caution: usize,
    /// Above this it is refused.
    limit: usize,
    help: String,
}

fn budget(app: &App, ui: &mut Ui) {
    let budget = app.background_check.verdict().map(|verdict| verdict.assessment.budget).unwrap_or_default();
    let is_known = app.background_check.verdict().is_some();
    let meter = |name, used, caution, limit, help| Meter {
        name,
        used: is_known.then_some(used),
        scale: limit,
        caution,
        limit,
        help,
    };
    let (points, bytes, textures) = (limits::SPAWNED_POINTS, limits::POF_BYTES, limits::OVERRIDDEN_TEXTURES);
    let meters = [
        meter(
            "Points",
            budget.points,
            points,
            limits::POINTS,
            format!("After compiling. In DOS, a robot that a generator makes may have {points}."),
        ),
        Meter {
            limit: usize::MAX,
            ..meter(
                "Bytes",
                budget.bytes,
                bytes,
                bytes,
                format!("Model data. A POL or HXM may hold more; the game loads no POF over {bytes} bytes."),
            )
        },
        meter(
            "Submodels",
            budget.submodels,
            limits::SUBMODELS,
            limits::SUBMODELS,
            format!("In at most {} levels below the root.", limits::LEVELS),
        ),
        meter(
            "Textures",
            budget.textures,
            textures,
            limits::TEXTURES,
            format!("A robot whose texture a level overrides may have {textures}."),
        ),
    ];
    for pair in meters.chunks(2) {
        let width = (ui.available_width() - 14.0) / 2.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 14.0;
            pair.iter().for_each(|meter| meter.show(ui, width));
        });
    }
}

impl Meter {
    fn show(&self, ui: &mut Ui, width: f32) {
        let (rect, response) = ui.allocate_exact_size(vec2(width, 22.0), Sense::hover());
        let (painter, font) = (ui.painter(), FontId::proportional(12.0));
        let (used, figure) = self.used.map_or((0, "…".into()), |used| (used, used.to_string()));
        let colour = [theme::GOOD, theme::WARNING, theme::ERROR]
            [usize::from(used > self.caution) + usize::from(used > self.limit)];
        painter.text(rect.left_top(), Align2::LEFT_TOP, self.name, font.clone(), theme::WEAK);
        painter.text(rect.right_top(), Align2::RIGHT_TOP, format!("{figure} / {}", self.scale), font, theme::TEXT);
        let bar =
            |share: f32| Rect::from_min_size(rect.left_bottom() - vec2(0.0, 5.0), vec2(width * share.min(1.0), 4.0));
        painter.rect_filled(bar(1.0), 2.0, theme::CONTROL);
        painter.rect_filled(bar(used as f32 / self.scale as f32), 2.0, colour);
        response.on_hover_text(&self.help);
    }
}
