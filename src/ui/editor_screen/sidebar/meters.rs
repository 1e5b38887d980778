//! What the compiled robot uses of the limits that apply to it. A meter warns only where Problems does.

use eframe::egui::{Align2, FontId, Label, Rect, RichText, Role, Sense, Ui, WidgetInfo, vec2};

use crate::check::{Assessment, Budget, PlaneTree, problems};
use crate::model::limits;
use crate::report::{Kind, Severity};
use crate::ui::context::PanelContext;
use crate::ui::widgets::theme;

/// How much of one thing the robot uses.
struct Meter {
    name: &'static str,
    used: fn(&Budget) -> usize,
    /// None where the chosen output has no limit.
    limit: Option<usize>,
    /// The problems that are about this limit.
    kinds: &'static [&'static Kind],
    help: String,
}

fn points(cx: &PanelContext) -> Meter {
    let robot = &cx.state().robot;
    let spawned = limits::SPAWNED_POINTS;
    let any = Meter {
        name: "Points",
        used: |budget| budget.points,
        limit: Some(robot.point_budget.unwrap_or(limits::POINTS)),
        kinds: &[problems::TOO_MANY_POINTS, problems::OVER_BUDGET],
        help: format!("After compiling. A robot that is made to be spawnable may have {spawned}."),
    };
    if !robot.settings.is_spawnable() {
        return any;
    }
    Meter {
        used: |budget| budget.spawn_points,
        limit: Some(spawned),
        kinds: &[problems::TOO_MANY_POINTS, problems::OVER_BUDGET, problems::SPAWN_POINTS],
        help: "Those that count when a generator or a boss spawns the robot.".into(),
        ..any
    }
}

pub fn show(cx: &PanelContext, ui: &mut Ui) {
    let meters = [
        points(cx),
        Meter {
            name: "Bytes",
            used: |budget| budget.bytes,
            limit: cx.session.checks.pof.then_some(limits::POF_BYTES),
            kinds: &[problems::POF_SIZE],
            help: format!(
                "Model data. A POL or a mission has no limit; the game loads no POF over {}.",
                limits::POF_BYTES
            ),
        },
        Meter {
            name: "Submodels",
            used: |budget| budget.submodels,
            limit: Some(limits::SUBMODELS),
            kinds: &[problems::TOO_MANY_SUBMODELS, problems::TOO_DEEP],
            help: format!("In at most {} levels below the root.", limits::LEVELS),
        },
        Meter {
            name: "Textures",
            used: |budget| budget.textures,
            limit: Some(limits::TEXTURES),
            kinds: &[problems::TOO_MANY_TEXTURES, problems::OVERRIDE_TEXTURES],
            help: format!("A robot whose texture a level overrides may have {}.", limits::OVERRIDDEN_TEXTURES),
        },
    ];
    let assessment = cx.session.background_check.verdict().map(|verdict| &verdict.assessment);
    for pair in meters.chunks(2) {
        let width = (ui.available_width() - 14.0) / 2.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 14.0;
            pair.iter().for_each(|meter| meter.show(ui, assessment, width));
        });
    }
    let verdict = cx.session.background_check.verdict().filter(|verdict| verdict.tree.modelled_points > 0);
    let text = verdict.map_or(String::new(), |verdict| {
        let PlaneTree { modelled_points, cut_points, .. } = verdict.tree;
        let repeated = verdict.assessment.budget.points.saturating_sub(modelled_points + cut_points);
        format!("Of the points, {modelled_points} are modelled, {cut_points} from cuts, {repeated} repeated.")
    });
    ui.add(Label::new(RichText::new(text).size(11.5).weak()).truncate()).on_hover_text(
        "Draw order shows where the cuts are spent. A point is repeated where its submodel is drawn in several runs.",
    );
}

impl Meter {
    fn show(&self, ui: &mut Ui, assessment: Option<&Assessment>, width: f32) {
        let (rect, response) = ui.allocate_exact_size(vec2(width, 22.0), Sense::hover());
        let painter = ui.painter();
        let font = FontId::proportional(12.0);
        let used = assessment.map(|assessment| (self.used)(&assessment.budget));
        let figure = used.map_or("…".into(), |used| used.to_string());
        let figure = self.limit.map_or(figure.clone(), |limit| format!("{figure} / {limit}"));
        let problems = assessment.into_iter().flat_map(|it| &it.problems).filter(|it| self.kinds.contains(&it.kind));
        let worst = problems.map(|problem| problem.severity).max().filter(|&worst| worst > Severity::Note);
        painter.text(rect.left_top(), Align2::LEFT_TOP, self.name, font.clone(), theme::WEAK);
        painter.text(rect.right_top(), Align2::RIGHT_TOP, &figure, font, worst.map_or(theme::TEXT, theme::severity));
        let bar =
            |share: f32| Rect::from_min_size(rect.left_bottom() - vec2(0.0, 5.0), vec2(width * share.min(1.0), 4.0));
        painter.rect_filled(bar(1.0), 2.0, theme::CONTROL);
        if let Some((used, limit)) = used.zip(self.limit) {
            painter.rect_filled(bar(used as f32 / limit as f32), 2.0, worst.map_or(theme::GOOD, theme::severity));
        }
        let state = if worst.is_some() { "past a limit" } else { "fine" };
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{}: {figure}, {state}", self.name)));
        response.on_hover_text(&self.help);
    }
}
