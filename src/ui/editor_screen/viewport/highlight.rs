//! Sketches of what is selected and what is hovered.

use glam::{DAffine3, DVec3};

use crate::compile::JointPlane;
use crate::edit::{ChunkRef, Editor, Item, State};
use crate::model::{PointId, SubmodelId, Topology};
use crate::render::sketches::{self, Pane};
use crate::render::{Rgba, Sketch};

const SELECTED: Rgba = [255, 160, 50, 255];
pub const GUN: Rgba = [110, 225, 235, 255];
const HOVERED: Rgba = [255, 240, 215, 255];

/// With more edges or items than this in one chunk, only an evenly spread sample is drawn, to keep the frame fast.
const MOST_DRAWN: usize = 20_000;

fn tint([red, green, blue, _]: Rgba, alpha: u8) -> Rgba {
    [red, green, blue, alpha]
}

/// The compiler's planes, updated with the pins that the robot has now. The selected plane is included even if the
/// compiler does not use it.
pub fn planes(editor: &Editor, compiled: &[JointPlane]) -> Vec<JointPlane> {
    let state = editor.state();
    let mut planes = compiled.to_vec();
    for (child, part) in state.robot.numbered_submodels() {
        if part.pinned_plane.is_some() || state.selection.contains(Item::Plane(child)) {
            let plane = editor.document.rules.plane(state, child);
            let pinned = part.pinned_plane.is_some();
            match planes.iter_mut().find(|joint| joint.child == child) {
                Some(joint) => (joint.plane, joint.pinned) = (plane, pinned),
                None => planes.push(JointPlane { child, plane, pinned, is_sole: true, within: Vec::new() }),
            }
        }
    }
    planes
}

pub fn selected_pane(state: &State, panes: &[Pane], sketch: &mut Sketch) {
    for pane in panes.iter().filter(|pane| state.selection.contains(Item::Plane(pane.child))) {
        sketch.pane(&pane.corners, tint(SELECTED, 36));
        sketch.outline(&pane.corners, SELECTED, 2.5);
    }
}

fn draw(state: &State, motions: &[DAffine3], at: ChunkRef, item: Item, colour: Rgba, sketch: &mut Sketch) {
    let chunk = &state.robot[at];
    let motion = motions[at.part.index()];
    let posed = |point: PointId| motion.transform_point3(chunk[point]);
    match item {
        Item::Point(_, point) => sketch.cased_line(posed(point), posed(point), colour, 7.0),
        Item::Edge(_, [a, b]) => sketch.cased_line(posed(a), posed(b), colour, 3.0),
        Item::Polygon(_, id) => {
            let outline: Vec<DVec3> = chunk[id].points().map(posed).collect();
            sketch.pane(&outline, tint(colour, if colour == SELECTED { 90 } else { 45 }));
            sketch.cased_outline(&outline, colour, 1.8);
        }
        _ if chunk.polygons.len() > MOST_DRAWN => {
            let faces = chunk.polygons.iter().step_by(chunk.polygons.len().div_ceil(MOST_DRAWN));
            faces.flat_map(|face| face.edges()).for_each(|(a, b)| sketch.line(posed(a), posed(b), colour, 1.5));
        }
        _ => {
            let edges = Topology::of(chunk).edges;
            edges.iter().for_each(|edge| sketch.cased_line(posed(edge.ends[0]), posed(edge.ends[1]), colour, 1.5));
            if edges.is_empty() {
                chunk.points.iter().for_each(|&point| sketch.dot(motion.transform_point3(point), colour, 8.0));
            }
        }
    }
}

/// Adds the selection to one sketch, and to another what must be seen through the robot.
pub fn selection(state: &State, motions: &[DAffine3], sketch: &mut Sketch, labels: &mut Sketch) {
    for (at, items) in state.selection.by_chunk(&state.robot).into_iter().filter(|(at, _)| !state.hidden.contains(at)) {
        let step = items.len().div_ceil(MOST_DRAWN);
        items.into_iter().step_by(step).for_each(|item| draw(state, motions, at, item, SELECTED, sketch));
    }
    match state.selection.single() {
        Some(Item::Pivot(part)) => {
            labels.dot(motions[part.index()].transform_point3(state.robot[part].joint.pivot), SELECTED, 9.0)
        }
        // The first two corners get a dot, to show the order in which the inspector lists them.
        Some(Item::Polygon(at, id)) => {
            let outline = state.robot[at].outline(&state.robot[at][id]);
            let first = outline.iter().take(2).map(|&corner| motions[at.part.index()].transform_point3(corner));
            first.zip([8.0, 5.0]).for_each(|(corner, width)| sketch.dot(corner, HOVERED, width));
        }
        _ => {}
    }
}

/// Adds only the border of the selected polygons, so that their paint can be seen.
pub fn selection_border(state: &State, sketch: &mut Sketch) {
    for (at, ids) in state.selection.polygons(&state.robot).into_iter().filter(|_| !state.is_dense()) {
        let chunk = &state.robot[at];
        let edges: std::collections::BTreeSet<_> = ids.iter().flat_map(|&id| chunk[id].edges()).collect();
        let border = edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from)));
        border.for_each(|&(from, to)| sketch.cased_line(chunk[from], chunk[to], SELECTED, 1.5));
    }
}

/// Adds the guns, the selected ones in the colour of the selection.
pub fn guns(state: &State, motions: &[DAffine3], labels: &mut Sketch) {
    let is_selected = |number: usize| state.selection.contains(Item::Gun(state.robot.guns[number].submodel, number));
    sketches::guns(&state.robot, motions, |number| if is_selected(number) { SELECTED } else { GUN }, labels);
}

/// Adds the submodel that is being posed, and its pivot.
pub fn joint(state: &State, motions: &[DAffine3], part: SubmodelId, sketch: &mut Sketch, labels: &mut Sketch) {
    for item in [Item::Submodel(part), Item::Pivot(part)] {
        selection(&State { selection: [item].into_iter().collect(), ..state.clone() }, motions, sketch, labels);
    }
}

/// The highlight of the hovered item. Whole chunks have none here, because the renderer brightens those at no cost.
pub fn hovered(state: &State, motions: &[DAffine3], item: Option<Item>) -> Sketch {
    let mut sketch = Sketch::default();
    if let Some(Item::Gun(part, number)) = item {
        sketch.dot(motions[part.index()].transform_point3(state.robot.guns[number].position), HOVERED, 15.0);
    }
    if let Some(item @ (Item::Point(at, _) | Item::Edge(at, _) | Item::Polygon(at, _))) = item {
        draw(state, motions, at, item, HOVERED, &mut sketch);
    }
    sketch
}
