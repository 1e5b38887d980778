//! The drawer's page of the draw order: the tree of planes, the slider, and the last wrong pixel that was clicked.

use eframe::egui::{self, Color32, RichText, Slider, Ui};

use crate::check::{Misorder, PlaneNode, problems};
use crate::edit::Verdict;
use crate::render::Mode;
use crate::render::sketches::SIDE_TINTS;
use crate::report::counted;
use crate::session::{Command, remedy_name};
use crate::ui::context::PanelContext;
use crate::ui::widgets::theme;

const ROW_HEIGHT: f32 = 18.0;
const INDENT: f32 = 7.0;
/// Planes that lie deeper than this are indented no further, so that their names keep their room.
const MOST_INDENTS: usize = 12;

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    let Some(verdict) = cx.view.order.verdict.clone().filter(|verdict| verdict.compiled.is_some()) else {
        ui.weak("The robot is not compiled, so it has no draw order yet.");
        return;
    };
    ui.horizontal(|ui| slider(cx, ui, &verdict));
    ui.columns(2, |columns| {
        list(cx, &mut columns[0], &verdict.tree.planes);
        egui::ScrollArea::vertical().id_salt("plane details").show(&mut columns[1], |ui| {
            // A column would stretch each line of text to its full width.
            ui.vertical(|ui| match (cx.view.order.misorder.clone(), cx.view.order.node()) {
                (Some(misorder), _) => wrong_pixel(cx, ui, &misorder, &verdict),
                (None, Some(node)) => details(cx, ui, node),
                (None, None) => overview(ui, &verdict),
            })
        });
    });
}

fn slider(cx: &mut PanelContext, ui: &mut Ui, verdict: &Verdict) {
    let motions = cx.session.editor.motions();
    let program = verdict.compiled.as_ref().filter(|it| it.0.skeleton.joints.len() == motions.len());
    let eye = cx.view.cameras.active().camera.eye();
    let count = program.map_or(0, |(program, _)| program.posed(&motions).draw_order(eye).len());
    let mut painted = cx.view.order.most_painted.unwrap_or(count).min(count);
    ui.weak("Paint as far as polygon");
    ui.spacing_mut().slider_width = (ui.available_width() - 220.0).max(60.0);
    if ui.add(Slider::new(&mut painted, 0..=count)).accessible_name("Polygons painted").changed() {
        cx.view.order.most_painted = (painted < count).then_some(painted);
        if !cx.view.mode.is_compiled() {
            cx.view.mode = Mode::Game;
        }
    }
    ui.weak(format!("of {count} from this eye"));
}

fn list(cx: &mut PanelContext, ui: &mut Ui, planes: &[PlaneNode]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    ui.spacing_mut().button_padding.y = 0.0;
    let area = egui::ScrollArea::vertical().id_salt("planes").auto_shrink(false);
    area.show_rows(ui, ROW_HEIGHT, planes.len(), |ui, rows| {
        for node in &planes[rows] {
            ui.horizontal(|ui| {
                ui.add_space(node.depth.min(MOST_INDENTS) as f32 * INDENT);
                let is_selected = cx.view.order.plane == Some(node.number);
                let cost = if node.added_points > 0 { format!("+{}  ", node.added_points) } else { String::new() };
                let [front, back] = directions(node);
                let is_inside = node.name.starts_with("inside ");
                let way = if is_inside { format!(": {front} from {back}") } else { String::new() };
                let text = format!("{}  {cost}{}{way}", node.number, node.name);
                let button = egui::Button::selectable(is_selected, text);
                if ui.add(button.truncate()).accessible_name(format!("Plane {}: {}", node.number, node.name)).clicked()
                {
                    cx.view.order.plane = (!is_selected).then_some(node.number);
                    cx.view.order.misorder = None;
                }
            });
        }
    });
}

/// Which way each side of a plane lies, as the robot itself would say it. That tells planes of one name apart.
fn directions(node: &PlaneNode) -> [&'static str; 2] {
    let axis = node.plane.normal.abs().max_position();
    let [positive, negative] = [["right", "left"], ["top", "bottom"], ["front", "back"]][axis];
    if node.plane.normal[axis] > 0.0 { [positive, negative] } else { [negative, positive] }
}

fn overview(ui: &mut Ui, verdict: &Verdict) {
    let tree = &verdict.tree;
    if tree.planes.is_empty() {
        ui.label("The robot needs no plane: one order of its polygons is right from every side.");
    } else {
        let planes = counted(tree.planes.len(), "plane");
        ui.label(format!(
            "{planes}. The game starts at the first, and paints the side that is away from the eye first."
        ));
    }
    let along_planes: usize = tree.planes.iter().map(|node| node.added_points).sum();
    if tree.cut_points > 0 {
        let others = tree.cut_points - along_planes;
        let points = counted(tree.cut_points, "point");
        ui.label(format!(
            "Cuts add {points}: {along_planes} along planes, and {others} where polygons cross or are trimmed."
        ));
    }
    ui.weak("Click a plane to see it. In the Errors mode, click a red pixel to learn why it is wrong.");
}

fn details(cx: &PanelContext, ui: &mut Ui, node: &PlaneNode) {
    let others = node.cell_polygons - node.polygons.iter().map(Vec::len).sum::<usize>();
    let cell = match (node.within, others) {
        (None, 0) => "the whole robot".into(),
        (None, _) => "part of the robot".into(),
        (Some(outer), 0) => format!("one side of plane {outer}"),
        (Some(outer), _) => format!("part of one side of plane {outer}"),
    };
    ui.label(RichText::new(format!("Plane {} divides {cell}, and {}.", node.number, node.cost())).strong());
    let last = usize::from(!cx.view.is_eye_in_front(cx.session));
    for (when, side, [red, green, blue]) in [("First", 1 - last, SIDE_TINTS[0]), ("Then", last, SIDE_TINTS[1])] {
        let polygons = counted(node.polygons[side].len(), "polygon");
        let text = format!("{when}, from this eye: {} ({}, {polygons})", node.sides[side], directions(node)[side]);
        ui.colored_label(Color32::from_rgb(red, green, blue).lerp_to_gamma(theme::TEXT, 0.25), text);
    }
    ui.label(&node.reason);
    if others > 0 {
        let others = counted(others, "polygon");
        ui.weak(format!("It leaves out {others}, for which a fixed place before or after both sides is right."));
    }
    if !node.pieces.is_empty() {
        ui.weak(format!("The {} that its cuts left are outlined in white.", counted(node.pieces.len(), "piece")));
    }
}

fn wrong_pixel(cx: &mut PanelContext, ui: &mut Ui, misorder: &Misorder, verdict: &Verdict) {
    ui.label(&misorder.explanation);
    ui.weak("The nearer polygon is outlined in blue, and the one that covers it in orange.");
    let about_order = verdict.assessment.problems.iter().filter(|problem| problem.kind == problems::WRONG_ORDER);
    let fixes: Vec<_> = about_order.filter_map(|problem| Some((&problem.place, problem.remedy.as_ref()?))).collect();
    if fixes.is_empty() {
        ui.weak("To make the band thinner, put the pivot where the limb meets the surface, or turn the limb less far.");
    }
    ui.horizontal(|ui| {
        // A fix holds only for the robot that was checked.
        for (place, remedy) in fixes.into_iter().filter(|_| cx.session.verdict().is_some()) {
            if ui.button(remedy_name(remedy)).clicked() {
                cx.send(Command::Remedy(place.clone(), remedy.clone()));
            }
        }
        if let Some(number) = misorder.plane.filter(|number| ui.button(format!("Show plane {number}")).clicked()) {
            cx.view.order.plane = Some(number);
            cx.view.order.misorder = None;
        }
    });
}
