//! Bridges: a tube between two patches of polygons, or between the rims of two holes.

use std::collections::BTreeSet;

use glam::{DQuat, DVec3};

use super::boolean::pieces;
use super::rebuild::{merge, torn};
use crate::edit::draft::found_again;
use crate::edit::{ChunkRef, Draft, Item, Level, Outcome, Refusal, solid, symmetry};
use crate::geometry::polygon;
use crate::mesh;
use crate::model::{Chunk, Corner, PointId, Polygon, PolygonId, Topology};
use crate::report::Progress;

const NO_OUTLINE: &str = "Each end of a bridge needs one plain outline.";

/// One end of a bridge.
#[derive(Clone)]
struct End {
    at: ChunkRef,
    /// The points round the end, in the winding of the polygons inside it. For a hole, that is the winding its cap
    /// would have.
    rim: Vec<PointId>,
    /// The polygons inside the rim. A hole has none.
    polygons: Vec<PolygonId>,
}

fn ends(draft: &Draft) -> Outcome<[End; 2]> {
    let mut ends = Vec::new();
    if draft.level == Level::Polygon {
        for (at, chosen) in draft.selection.polygons(&draft.robot) {
            for polygons in mesh::patches(&draft.robot[at], &Vec::from_iter(chosen), |_| true) {
                let loops = mesh::outlines(&draft.robot[at], &polygons).filter(|loops| loops.len() == 1);
                let rim = loops.ok_or_else(|| Refusal::at(NO_OUTLINE, &draft.robot[at], polygons.clone()))?.remove(0);
                ends.push(End { at, rim: rim.iter().map(|corner| corner.point).collect(), polygons });
            }
        }
    } else {
        for (at, points) in draft.selection.points(&draft.robot) {
            let rims =
                mesh::open_loops(&draft.robot[at]).into_iter().filter(|rim| rim.iter().all(|it| points.contains(it)));
            ends.extend(rims.map(|rim| End { at, rim, polygons: Vec::new() }));
        }
    }
    ends.try_into().map_err(|_| "Select two polygons that lie apart, or the rims of two holes, first.".into())
}

/// Joins the two selected ends with a tube. Within one solid that may be a handle or a tunnel. Between two chunks that
/// are kept convex, or lie in different submodels, it is a chunk of its own.
pub fn bridge(draft: &mut Draft, progress: &Progress) -> Outcome {
    let [first, second] = ends(draft)?;
    let stays_apart =
        first.at.part != second.at.part || [&first, &second].iter().any(|it| draft.keeps_convex(&draft.robot[it.at]));
    if first.at != second.at && draft.level == Level::Polygon && stays_apart {
        return add_tube(draft, [first, second]);
    }
    let at = merge(draft, draft.selection.chunks(&draft.robot))?;
    let before = draft.robot[at].clone();
    let pair = ends(draft)?;
    let images = symmetry::images(draft, &before);
    let mirrored = images.as_ref().map(|images| pair.each_ref().map(|end| end.mirrored(&before, images)));
    let points = |pair: &[End; 2]| pair.iter().flat_map(|end| end.rim.clone()).collect::<BTreeSet<_>>();
    let mirrored = mirrored.filter(|other| points(other) != points(&pair));
    let pairs: Vec<[End; 2]> = std::iter::once(pair).chain(mirrored).collect();
    if pairs.iter().flat_map(points).collect::<BTreeSet<_>>().len()
        < pairs.iter().flatten().map(|end| end.rim.len()).sum()
    {
        return Err("The ends of a bridge must not touch each other, or their mirror images.".into());
    }
    let stays = |id: &PolygonId| !pairs.iter().flatten().any(|end| end.polygons.contains(id));
    let mut polygons: Vec<Polygon> =
        before.numbered_polygons().filter(|it| stays(&it.0)).map(|it| it.1.clone()).collect();
    let first_wall = polygons.len();
    polygons.extend(pairs.iter().flat_map(|[a, b]| walls(&before, &a.rim, &b.rim)));
    let mut chunk = Chunk::clone(&before);
    solid::keeping_loose_points(&mut chunk, |chunk| *chunk = mesh::subset(&before.points, polygons));
    let is_solid = |chunk: &Chunk| solid::is_solid(chunk, &Topology::of(chunk));
    if is_solid(&before) && !is_solid(&chunk) {
        return Err(torn(&before, &chunk));
    }
    draft.select([]);
    let new_items: Vec<Item> = if draft.keeps_convex(&before) {
        let legal = solid::legalised(&chunk, &solid::own_tolerance(&chunk)).unwrap_or(chunk);
        let pieces = pieces(draft, &legal, images.is_some(), progress)?;
        draft.replace_with_pieces(at, pieces).into_iter().map(Item::Chunk).collect()
    } else {
        let walls = (first_wall..chunk.polygons.len()).map(|id| Item::Polygon(at, PolygonId::at(id))).collect();
        draft.replace(at, chunk);
        walls
    };
    draft.select(new_items);
    Ok(())
}

impl End {
    fn mirrored(&self, chunk: &Chunk, images: &[PointId]) -> Self {
        let items: Vec<Item> = self.polygons.iter().map(|&id| Item::Polygon(self.at, id)).collect();
        let found = found_again(&items, chunk, chunk, |point| Some(images[point.index()])).into_iter();
        let polygons = found.filter_map(|item| if let Item::Polygon(_, id) = item { Some(id) } else { None }).collect();
        Self { at: self.at, rim: self.rim.iter().rev().map(|point| images[point.index()]).collect(), polygons }
    }
}

/// Adds a solid between two patches, to the submodel that is further from the root.
fn add_tube(draft: &mut Draft, ends: [End; 2]) -> Outcome {
    let mut tube = Chunk::default();
    let rims = ends.each_ref().map(|end| {
        let chunk = &draft.robot[end.at];
        let shift = tube.points.len();
        let shifted = |point: PointId| PointId::at(point.index() + shift);
        tube.points.extend(&chunk.points);
        for face in end.polygons.iter().map(|&id| &chunk[id]) {
            let corners = face.corners.iter().rev().map(|it| Corner { point: shifted(it.point), ..*it }).collect();
            tube.polygons.push(Polygon { corners, ..*face });
        }
        end.rim.iter().map(|&point| shifted(point)).collect::<Vec<_>>()
    });
    tube.polygons.extend(walls(&tube, &rims[0], &rims[1]));
    let mut tube = solid::assemble(solid::faces_of(&tube));
    if !solid::is_solid(&tube, &Topology::of(&tube)) {
        return Err("The two ends must face each other across a gap.".into());
    }
    if draft.rules.keep_convex && !draft.keeps_convex(&tube) {
        tube = solid::wrapped(&tube).ok_or_else(|| solid::not_convex(&tube))?;
    }
    let part = std::cmp::max_by_key(ends[0].at.part, ends[1].at.part, |&part| draft.robot.skeleton().level(part));
    let at = draft.add(part, tube);
    draft.select([Item::Chunk(at)]);
    Ok(())
}

/// The walls between two rims: quads if they have as many corners, and else triangles. They twist as little as can be.
fn walls(chunk: &Chunk, near: &[PointId], far: &[PointId]) -> Vec<Polygon> {
    let mut far: Vec<PointId> = far.iter().rev().copied().collect();
    let outlines = [near, &far].map(|rim| rim.iter().map(|&point| chunk[point]).collect::<Vec<_>>());
    let normals = outlines.each_ref().map(|outline| polygon::area_vector(outline).normalize_or(DVec3::Y));
    let [near_ways, mut far_ways] = [0, 1].map(|end| {
        let centre = polygon::centre(&outlines[end]);
        let turn = DQuat::from_rotation_arc(normals[end], normals[0]);
        outlines[end].iter().map(|point| turn * (point - centre).normalize_or_zero()).collect::<Vec<_>>()
    });
    let twist = |shift: &usize| {
        let partner = |at: usize| far_ways[(at * far.len() / near.len() + shift) % far.len()];
        near_ways.iter().enumerate().map(|(at, way)| way.distance_squared(partner(at))).sum::<f64>().to_bits()
    };
    let shift = (0..far.len()).min_by_key(twist).unwrap_or(0);
    far.rotate_left(shift);
    far_ways.rotate_left(shift);
    let like = chunk.polygons.iter().find(|face| face.points().any(|point| point == near[0]));
    let mut here = 0;
    let mut there = 0;
    let mut walls = Vec::new();
    while here < near.len() || there < far.len() {
        let gap = |here: usize, there: usize| near_ways[here % near.len()].distance(far_ways[there % far.len()]);
        let is_even = near.len() == far.len();
        // Neither rim may go all the way round while the other stands still, or the tube would close on one edge.
        let may_near = here < near.len() && (here + 1 < near.len() || there > 0);
        let may_far = there < far.len() && (there + 1 < far.len() || here > 0);
        let steps_near = is_even || !may_far || may_near && gap(here + 1, there) <= gap(here, there + 1);
        let next_here = here + usize::from(steps_near);
        let next_there = there + usize::from(is_even || !steps_near);
        let mut rim = vec![
            near[here % near.len()],
            near[next_here % near.len()],
            far[next_there % far.len()],
            far[there % far.len()],
        ];
        rim.dedup();
        walls.extend(like.map(|like| solid::continued(&chunk.points, like, &rim)));
        here = next_here;
        there = next_there;
    }
    walls
}
