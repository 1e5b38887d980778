//! Makes shells of few, flat, convex, outward polygons from one object's loose triangles.

use std::collections::BTreeSet;

use glam::DVec3;

use super::materials::RobotMaterials;
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Bounds, Bvh, Triangle, polygon};
use crate::import::problems;
use crate::mesh;
use crate::model::{Chunk, PolygonId, Topology};
use crate::report::{Place, Problem, counted, listed};

/// An inward shell is a cartoon outline if it encloses something at least this share of its own size.
const OUTLINED_SHARE: f64 = 0.5;

/// One object's shells, and how many faces were mended.
#[derive(Default)]
pub(super) struct Tidied {
    pub shells: Vec<Chunk>,
    /// The indices of the shells that are sealed, single-sided and face inward.
    inward: Vec<usize>,
    degenerate: usize,
    doubled: usize,
    flipped: usize,
    inside_out: usize,
    /// The polygons of each shell that were flipped, wholly or in part.
    pub flipped_polygons: Vec<Vec<PolygonId>>,
}

pub(super) fn tidy(mut soup: Chunk, tolerance: &Tolerance, robot_materials: &RobotMaterials) -> Tidied {
    let mut tidied = Tidied::default();
    mesh::weld(&mut soup, tolerance.weld);
    tidied.degenerate = mesh::drop_degenerate(&mut soup, tolerance);
    tidied.doubled = mesh::drop_doubles(&mut soup);
    mesh::stitch(&mut soup, tolerance);
    for mut shell in mesh::shells(&soup) {
        let mut flipped_at = Vec::new();
        let is_inward = tidied.orient(&mut shell, robot_materials, &mut flipped_at);
        mesh::join(&mut shell, tolerance, &robot_materials.materials);
        // Two copies of a quad that were split along different diagonals are the same only now.
        match mesh::drop_doubles(&mut shell) {
            0 => tidied.add(vec![shell], is_inward, &flipped_at, tolerance),
            doubled => {
                tidied.doubled += doubled;
                let is_inward = tidied.orient(&mut shell, robot_materials, &mut flipped_at);
                tidied.add(mesh::shells(&shell), is_inward, &flipped_at, tolerance);
            }
        }
    }
    tidied
}

/// Flips the shells that face inward by mistake. A single-sided one that encloses another shell is a cartoon outline,
/// and is left as it is.
pub(super) fn turn_lone_shells_outward(objects: &mut [Tidied]) {
    let outward = objects
        .iter()
        .flat_map(|it| (0..it.shells.len()).filter(|at| it.inward.binary_search(at).is_err()).map(|at| &it.shells[at]));
    let boxes: Vec<Bounds> = outward.map(Chunk::bounds).collect();
    for object in objects {
        for &index in &object.inward {
            let shell = object.shells[index].bounds();
            let own = &mut object.shells[index];
            let enclosed = boxes.iter().copied().filter(|&other| shell.union(other) == shell);
            if enclosed.fold(Bounds::EMPTY, Bounds::union).radius() < OUTLINED_SHARE * shell.radius() {
                own.polygons.iter_mut().for_each(|face| face.flip());
                object.inside_out += 1;
                object.flipped_polygons[index] = (0..own.polygons.len()).map(PolygonId::at).collect();
            }
        }
    }
}

/// The polygons of a shell that these points lie on.
fn polygons_at(shell: &Chunk, points: &[DVec3], tolerance: &Tolerance) -> Vec<PolygonId> {
    if points.is_empty() {
        return Vec::new();
    }
    let fan = |(id, face)| Triangle::fan(shell.outline(face)).map(move |triangle| (id, triangle));
    let triangles: Vec<(PolygonId, Triangle)> = shell.numbered_polygons().flat_map(fan).collect();
    let bvh: Bvh = triangles.iter().map(|(_, triangle)| triangle.bounds()).enumerate().collect();
    let under = |&point: &DVec3| {
        let squared_gap = |triangle: &Triangle| triangle.at(triangle.nearest(point)).distance_squared(point);
        bvh.nearest(point, tolerance.visible, |index| Some(squared_gap(&triangles[index].1)))
    };
    Vec::from_iter(BTreeSet::from_iter(points.iter().filter_map(under).map(|index| triangles[index].0)))
}

impl Tidied {
    /// Adds shells whose faces were flipped at some points. Joining has given those faces other numbers since.
    fn add(&mut self, shells: Vec<Chunk>, are_inward: bool, flipped_at: &[DVec3], tolerance: &Tolerance) {
        self.flipped_polygons.extend(shells.iter().map(|shell| polygons_at(shell, flipped_at, tolerance)));
        self.inward.extend((self.shells.len()..).take(shells.len()).filter(|_| are_inward));
        self.shells.extend(shells);
    }

    /// Turns a shell's faces outward. An open, single-sided surface is left alone, because the modeller could see which
    /// way it faces. A sealed, single-sided one that faces wholly inward is left alone too, and only then is the result
    /// true. The middle of each face that is flipped is added to `flipped_at`.
    fn orient(&mut self, shell: &mut Chunk, robot_materials: &RobotMaterials, flipped_at: &mut Vec<DVec3>) -> bool {
        let double_sided = shell.polygons.iter().all(|face| robot_materials.double_sided[face.material.index()]);
        if double_sided || Topology::of(shell).is_sealed() {
            let flipped = mesh::orient_sealed_outward(shell);
            match flipped.len() {
                some if some < shell.polygons.len() => self.flipped += some,
                _ if double_sided => self.inside_out += 1,
                _ => {
                    shell.polygons.iter_mut().for_each(|face| face.flip());
                    return true;
                }
            }
            flipped_at.extend(flipped.into_iter().map(|id| polygon::centre(&shell.outline(&shell[id]))));
        }
        false
    }
}

/// One note on all faces that were dropped, and one on all that were flipped. Each object comes with its name,
/// and `flipped_faces` says where those now are in the robot.
pub(super) fn notes(objects: &[(&str, &Tidied)], flipped_faces: Vec<Place>) -> Vec<Problem> {
    type Count = fn(&Tidied) -> usize;
    let summary = |counts: [(Count, &str); 2]| {
        let total = |count: Count| objects.iter().map(|object| count(object.1)).sum::<usize>();
        let totals =
            listed(counts.iter().filter(|it| total(it.0) > 0).map(|&(count, noun)| counted(total(count), noun)));
        let mended = objects.iter().filter(|object| counts.iter().any(|(count, _)| count(object.1) > 0));
        let names: BTreeSet<String> = mended.map(|(name, _)| format!("\"{name}\"")).collect();
        (!names.is_empty()).then(|| format!("{totals} of {}", listed(names)))
    };
    let dropped = summary([(|it| it.degenerate, "degenerate triangle"), (|it| it.doubled, "doubled face")]);
    let flipped = summary([(|it| it.flipped, "inward triangle"), (|it| it.inside_out, "inside-out shell")]);
    let dropped = dropped.map(|summary| problems::DROPPED_FACES.problem(format!("Dropped {summary}.")));
    let flipped = flipped.map(|summary| problems::FLIPPED.problem(format!("Flipped {summary} outward.")));
    dropped.into_iter().chain(flipped.map(|note| Problem { mended: flipped_faces, ..note })).collect()
}
