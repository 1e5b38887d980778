//! Recognises faces that were one polygon before they bent.
//!
//! glTF holds only triangles, so a warped quad arrives as two that cannot be joined. Their shared edge gives them away:
//! it is a diagonal, seen under a wide angle from both sides, and without it they have a plain convex outline. The
//! facets of a cone or a geodesic sphere meet at edges that are no diagonals, and are left alone.

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::rules::JoinRules;
use super::spliced;
use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;
use crate::model::{Chunk, Corner, Material, PointId, PolygonId, limits};

/// A sharper fold than this is an edge that the modeller meant.
const MOST_FOLD_DEGREES: f64 = 50.0;
/// The two angles opposite a diagonal add up to 180° in a rectangle or any regular polygon, and to 120° between
/// equilateral triangles.
const LEAST_OPPOSITE_DEGREES: f64 = 140.0;
/// A straighter corner than this lies between two faces in a row, and not on one.
const MOST_CORNER_DEGREES: f64 = 163.0;

/// Polygons that would be one if they lay flat.
#[derive(Clone, Debug, PartialEq)]
pub struct BentFace {
    /// The polygons that it was split into, in rising order.
    pub polygons: Vec<PolygonId>,
    /// Its outline.
    pub corners: Vec<Corner>,
    /// The sharpest angle between two neighbouring pieces.
    pub fold_degrees: f64,
    /// How far the worst corner stands off the face's plane.
    pub warp: f64,
}

/// Two polygons that meet at what looks like a diagonal.
struct Diagonal {
    polygons: [PolygonId; 2],
    ends: [PointId; 2],
    fold_degrees: f64,
}

/// The faces of a chunk that are too bent to be one polygon.
pub fn bent_faces(chunk: &Chunk, tolerance: &Tolerance, materials: &[Material]) -> Vec<BentFace> {
    let whole = |(id, face): (PolygonId, &crate::model::Polygon)| BentFace {
        polygons: vec![id],
        corners: face.corners.clone(),
        fold_degrees: 0.0,
        warp: 0.0,
    };
    let mut faces: Vec<Option<BentFace>> = chunk.numbered_polygons().map(whole).map(Some).collect();
    let mut sets = UnionFind::new(faces.len());
    for Diagonal { polygons, ends, fold_degrees } in diagonals(chunk, &JoinRules { tolerance, materials }) {
        let [a, b] = polygons.map(|id| sets.find_mut(id.index()));
        let (Some(first), Some(second)) = (&faces[a], &faces[b]) else { continue };
        let Some(corners) = spliced(&first.corners, &second.corners, ends) else { continue };
        let outline: Vec<DVec3> = corners.iter().map(|corner| chunk[corner.point]).collect();
        if is_plain(&outline) {
            let mut polygons = [&first.polygons[..], &second.polygons].concat();
            polygons.sort_unstable();
            let fold_degrees = fold_degrees.max(first.fold_degrees).max(second.fold_degrees);
            faces[a] = None;
            faces[b] = None;
            sets.union(a, b);
            faces[sets.find_mut(a)] = Some(BentFace { polygons, corners, fold_degrees, warp: polygon::warp(&outline) });
        }
    }
    let mut bent: Vec<BentFace> = faces.into_iter().flatten().filter(|face| face.warp > tolerance.flat / 2.0).collect();
    bent.sort_by_key(|face| face.polygons[0]);
    bent
}

/// The edges that look like diagonals. The longest come first, since a diagonal is longer than the sides round it.
fn diagonals(chunk: &Chunk, rules: &JoinRules) -> Vec<Diagonal> {
    let normal = |id: PolygonId| polygon::area_vector(&chunk.outline(&chunk[id]));
    let diagonal = |(polygons, ends): ([PolygonId; 2], [PointId; 2])| {
        polygons.iter().any(|&id| chunk[id].corners.len() == 3).then_some(())?;
        let seen_from = |point: PointId| (chunk[ends[0]] - chunk[point]).angle_between(chunk[ends[1]] - chunk[point]);
        let opposite =
            |id: PolygonId| chunk[id].points().filter(|it| !ends.contains(it)).map(seen_from).fold(0.0, f64::max);
        let fold_degrees = normal(polygons[0]).angle_between(normal(polygons[1])).to_degrees();
        let is_wide = (opposite(polygons[0]) + opposite(polygons[1])).to_degrees() >= LEAST_OPPOSITE_DEGREES;
        (is_wide && fold_degrees <= MOST_FOLD_DEGREES).then_some(Diagonal { polygons, ends, fold_degrees })
    };
    let mut found: Vec<Diagonal> = rules.seamless_pairs(chunk).into_iter().filter_map(diagonal).collect();
    found.sort_by_cached_key(|it| std::cmp::Reverse(chunk[it.ends[0]].distance(chunk[it.ends[1]]).to_bits()));
    found
}

/// Whether an outline, seen from straight above, turns the same way at every corner.
fn is_plain(outline: &[DVec3]) -> bool {
    let normal = polygon::area_vector(outline).normalize_or_zero();
    let sides: Vec<DVec3> = polygon::edges(outline).map(|(a, b)| (b - a).reject_from_normalized(normal)).collect();
    let turns = |(a, b): (DVec3, DVec3)| libm::atan2(a.cross(b).dot(normal), a.dot(b)).to_degrees();
    outline.len() <= limits::CORNERS && polygon::edges(&sides).all(|pair| turns(pair) >= 180.0 - MOST_CORNER_DEGREES)
}
