//! The cutting planes of a compiled robot as a tree, each described in the modeller's words.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use glam::DVec3;
use serde::Serialize;

use crate::compile::JointPlane;
use crate::geometry::{Plane, polygon};
use crate::mesh::PointFinder;
use crate::model::{Program, Robot, Sort, Step, SubmodelId};
use crate::report::{counted, listed, plain};

/// A plane's name has at most this many submodels for a side, and counts the others.
const MOST_NAMED: usize = 2;
/// What a side with no polygons is called.
const NOTHING: &str = "nothing";

/// One cutting plane.
#[derive(Clone, Debug, Serialize)]
pub struct PlaneNode {
    /// Its place in the game's order, from 1.
    pub number: usize,
    /// The number of the plane that left it its cell. None if that cell is the whole robot.
    pub within: Option<usize>,
    /// How many planes it lies within.
    pub depth: usize,
    /// What it parts, such as "Head from Torso" or "inside Torso".
    pub name: String,
    /// Why it is there, in a sentence or two.
    pub reason: String,
    /// What lies in front of it, and what behind.
    pub sides: [String; 2],
    /// The submodel that it moves with.
    pub submodel: SubmodelId,
    /// The plane, with all joint angles zero.
    #[serde(serialize_with = "normal_and_offset")]
    pub plane: Plane,
    /// How many points were added to cut polygons along it.
    pub added_points: usize,
    /// The program's polygons in front of it, and those behind.
    #[serde(skip)]
    pub polygons: [Vec<usize>; 2],
    /// How many polygons its cell has. Those on neither side are painted before both or after both, from every eye.
    #[serde(skip)]
    pub cell_polygons: usize,
    /// The pieces of the polygons that it cut.
    #[serde(skip)]
    pub pieces: Vec<usize>,
    /// Its cell lies in front of all these planes, each of which moves with its submodel.
    #[serde(skip)]
    pub walls: Vec<(SubmodelId, Plane)>,
}

fn normal_and_offset<S: serde::Serializer>(plane: &Plane, serializer: S) -> Result<S::Ok, S::Error> {
    serde_json::json!({ "normal": plane.normal + 0.0, "offset": plane.offset + 0.0 }).serialize(serializer)
}

impl PlaneNode {
    /// What it costs, in a few words.
    pub(crate) fn cost(&self) -> String {
        match self.added_points {
            0 => "cuts nothing".into(),
            points => format!("adds {}", counted(points, "point")),
        }
    }
}

/// Every cutting plane, in the order of the model data: each plane, then those in front of it, then those behind.
#[derive(Clone, Debug, Default, Serialize)]
pub struct PlaneTree {
    /// The planes.
    pub planes: Vec<PlaneNode>,
    /// How many of the drawn points are the modeller's own.
    pub modelled_points: usize,
    /// How many were made by cutting and trimming.
    pub cut_points: usize,
}

/// A point of a submodel, exactly.
type PointKey = (SubmodelId, [u64; 3]);

fn key(submodel: SubmodelId, point: DVec3) -> PointKey {
    (submodel, point.to_array().map(f64::to_bits))
}

/// The space that a plane divides. [`PlaneNode`] explains the fields.
#[derive(Clone)]
struct Cell {
    within: Option<usize>,
    walls: Vec<(SubmodelId, Plane)>,
    polygons: usize,
}

struct TreeBuilder<'a> {
    program: &'a Program,
    robot: &'a Robot,
    joints: &'a [JointPlane],
    slack: f64,
    /// The points that the compiler made, and that no plane has been charged with yet.
    uncharged: HashSet<PointKey>,
    made: HashSet<PointKey>,
}

impl PlaneTree {
    /// The tree of a `program` that was made for `robot`, and has these joint planes.
    pub fn of(program: &Program, robot: &Robot, joints: &[JointPlane]) -> Self {
        let slack = robot.tolerance().visible;
        let finder = |part: &crate::model::Submodel| PointFinder::new(&Vec::from_iter(part.points()), slack);
        let finders: Vec<PointFinder> = robot.submodels.iter().map(finder).collect();
        let mut modelled = HashSet::new();
        let mut made = HashSet::new();
        for drawn in program.polygons_in(&program.steps).map(|index| &program.polygons[index]) {
            for &corner in &drawn.corners {
                let is_modelled = finders.get(drawn.submodel.index()).is_some_and(|it| it.find(corner).is_some());
                if is_modelled { &mut modelled } else { &mut made }.insert(key(drawn.submodel, corner));
            }
        }
        let mut tree = Self { planes: Vec::new(), modelled_points: modelled.len(), cut_points: made.len() };
        let mut builder = TreeBuilder { program, robot, joints, slack, uncharged: made.clone(), made };
        let whole = Cell { within: None, walls: Vec::new(), polygons: program.polygons_in(&program.steps).count() };
        let mut pending = Vec::from_iter(sorts_in(&program.steps).map(|sort| (sort, whole.clone())));
        while let Some((sort, cell)) = pending.pop() {
            let number = tree.planes.len() + 1;
            for (steps, wall) in [(&sort.back, sort.plane.flipped()), (&sort.front, sort.plane)] {
                let walls = [&cell.walls[..], &[(sort.submodel, wall)]].concat();
                let inner = Cell { within: Some(number), walls, polygons: program.polygons_in(steps).count() };
                pending.extend(sorts_in(steps).map(|sort| (sort, inner.clone())));
            }
            tree.planes.push(builder.node(sort, number, cell));
        }
        tree
    }

    /// The node of a plane, whichever way that faces.
    pub fn find(&self, plane: &Plane) -> Option<&PlaneNode> {
        self.planes.iter().find(|node| node.plane == *plane || node.plane == plane.flipped())
    }
}

/// The planes among some steps, the last first.
fn sorts_in(steps: &[Step]) -> impl Iterator<Item = &Sort> {
    steps.iter().rev().filter_map(|step| if let Step::Sort(sort) = step { Some(&**sort) } else { None })
}

/// A submodel's name, as text that is safe to print.
pub(super) fn name_of(robot: &Robot, id: SubmodelId) -> String {
    robot.submodels.get(id.index()).map_or_else(|| format!("submodel {id}"), |part| plain(&part.name))
}

impl TreeBuilder<'_> {
    fn node(&mut self, sort: &Sort, number: usize, cell: Cell) -> PlaneNode {
        let Cell { within, walls, polygons: cell_polygons } = cell;
        let polygons = [&sort.front, &sort.back].map(|steps| Vec::from_iter(self.program.polygons_in(steps)));
        let on_plane = |index: usize| {
            let drawn = &self.program.polygons[index];
            let near = drawn.corners.iter().filter(|&&corner| sort.plane.distance(corner).abs() <= self.slack);
            near.map(|&corner| key(drawn.submodel, corner)).filter(|key| self.made.contains(key)).collect::<Vec<_>>()
        };
        // A cut leaves its new points on polygons of both sides.
        let [front, back] =
            polygons.each_ref().map(|side| side.iter().flat_map(|&it| on_plane(it)).collect::<BTreeSet<_>>());
        let cut: BTreeSet<PointKey> = front.intersection(&back).copied().collect();
        let is_piece = |index: &usize| on_plane(*index).iter().any(|point| cut.contains(point));
        let pieces = polygons.iter().flatten().copied().filter(is_piece).collect();
        let added_points = cut.iter().filter(|point| self.uncharged.remove(point)).count();
        let members = polygons.each_ref().map(|side| self.members(side));
        let (name, sides) = self.names(&members);
        let reason = self.reason(sort, &members);
        let depth = walls.len();
        let Sort { submodel, plane, .. } = *sort;
        PlaneNode {
            number,
            within,
            depth,
            name,
            reason,
            sides,
            submodel,
            plane,
            added_points,
            polygons,
            cell_polygons,
            pieces,
            walls,
        }
    }

    /// The submodels that some polygons belong to, with their areas, the largest first.
    fn members(&self, polygons: &[usize]) -> Vec<(SubmodelId, f64)> {
        let mut areas = BTreeMap::new();
        for drawn in polygons.iter().map(|&index| &self.program.polygons[index]) {
            *areas.entry(drawn.submodel).or_insert(0.0) += polygon::area(&drawn.corners);
        }
        let mut members = Vec::from_iter(areas);
        members.sort_by(|a, b| b.1.total_cmp(&a.1));
        members
    }

    fn names_of(&self, ids: impl IntoIterator<Item = SubmodelId>) -> Vec<String> {
        ids.into_iter().map(|id| name_of(self.robot, id)).collect()
    }

    /// What to call the plane, and each of its sides.
    fn names(&self, members: &[Vec<(SubmodelId, f64)>; 2]) -> (String, [String; 2]) {
        let is_on = |side: usize, id: SubmodelId| members[side].iter().any(|member| member.0 == id);
        let ids = |side: usize| members[side].iter().map(|member| member.0);
        let area = |side: usize| members[side].iter().map(|member| member.1).sum::<f64>();
        let smaller = usize::from(area(1) < area(0));
        let larger = 1 - smaller;
        let crossed = self.names_of(ids(smaller).filter(|&id| is_on(larger, id)));
        let wholes = [0, 1].map(|side| self.names_of(ids(side).filter(|&id| !is_on(1 - side, id))));
        let sides = [0, 1].map(|side| {
            let share = if side == smaller { "part of" } else { "the rest of" };
            Vec::from_iter(wholes[side].iter().cloned().chain(crossed.iter().map(|name| format!("{share} {name}"))))
        });
        let name = match wholes.each_ref().map(Vec::is_empty) {
            [true, true] if !crossed.is_empty() => format!("inside {}", shortened(&crossed)),
            [false, false] if !crossed.is_empty() => {
                let [first, second] = [smaller, larger].map(|side| shortened(&wholes[side]));
                format!("through {}: {first} from {second}", shortened(&crossed))
            }
            _ => format!("{} from {}", shortened(&sides[smaller]), shortened(&sides[larger])),
        };
        (name, sides.map(|names| if names.is_empty() { NOTHING.into() } else { listed(names) }))
    }

    fn reason(&self, sort: &Sort, members: &[Vec<(SubmodelId, f64)>; 2]) -> String {
        const NO_FIXED_ORDER: &str = "Each side can cover the other, so no fixed order is right from every eye.";
        let skeleton = &self.program.skeleton;
        let sole_planes = || self.joints.iter().filter(|joint| joint.is_sole);
        if let Some(joint) = sole_planes().find(|it| it.plane == sort.plane || it.plane == sort.plane.flipped()) {
            let child = name_of(self.robot, joint.child);
            let chooser = if joint.pinned { "You pinned it" } else { "Matcen chose it" };
            return format!(
                "It is the joint plane of {child}, which lies wholly on one side with all that hangs from it. {chooser}."
            );
        }
        let all: BTreeSet<SubmodelId> = members.iter().flatten().map(|member| member.0).collect();
        if let Some(&only) = all.first().filter(|_| all.len() == 1) {
            let chunks = self.robot.submodels.get(only.index()).map_or(1, |part| part.chunks.len());
            let shape = if chunks > 1 { format!("has {chunks} chunks") } else { "is concave".into() };
            return format!("{} {shape}. {NO_FIXED_ORDER}", name_of(self.robot, only));
        }
        let lacks_plane = |&id: &SubmodelId| {
            skeleton[id].parent.is_some_and(|parent| all.contains(&parent)) && sole_planes().all(|it| it.child != id)
        };
        let (turning, still): (Vec<SubmodelId>, Vec<SubmodelId>) =
            all.iter().copied().filter(lacks_plane).partition(|&id| skeleton.moves(id));
        if !turning.is_empty() {
            let limbs = shortened(&self.names_of(turning));
            format!(
                "No joint plane splits off {limbs} in every pose, so planes like this one put as many pixels right as \
                 they can."
            )
        } else if !still.is_empty() {
            let limbs = shortened(&self.names_of(still));
            format!(
                "No joint plane splits off {limbs}, so these parts are sorted together, by planes that cut little. \
                 {NO_FIXED_ORDER}"
            )
        } else {
            NO_FIXED_ORDER.into()
        }
    }
}

/// Lists a few names, and counts the others.
fn shortened(names: &[String]) -> String {
    match names.len() {
        0 => NOTHING.into(),
        count if count <= MOST_NAMED + 1 => listed(names),
        count => format!("{} and {} more", names[..MOST_NAMED].join(", "), count - MOST_NAMED),
    }
}
