//! Operations on whole chunks.

use glam::{DAffine3, DQuat, DVec3};

use super::flatten::{all_flat, bent_groups};
use super::selected::{not_too_many, or_refuse};
use crate::edit::solid::{self, LoosePolygon};
use crate::edit::symmetry::{self, FLIP};
use crate::edit::{ChunkRef, Draft, Item, Level, Outcome, Refusal};
use crate::geometry::{Plane, Side, polygon};
use crate::mesh;
use crate::model::{Chunk, Shape};
use crate::report::Progress;

/// Which side of the plane a clip keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// What lies behind the plane.
    Back,
    /// What lies in front.
    Front,
    /// Both, as chunks of their own.
    Both,
}

/// Cuts the selected chunks with a plane, and closes the cuts.
pub fn clip(draft: &mut Draft, plane: &Plane, keep: Keep) -> Outcome {
    let mut results = Vec::new();
    let slack = draft.tolerance.flat;
    for at in or_refuse(draft.selection.chunks(&draft.robot), "a chunk to clip")? {
        let chunk = draft.robot[at].clone();
        let image = Plane { normal: plane.normal * FLIP, ..*plane };
        let is_symmetric = symmetry::images(draft, &chunk).is_some();
        let planes = if is_symmetric { vec![*plane, image] } else { vec![*plane] };
        let cut =
            |pieces: Vec<Chunk>, plane: &Plane| pieces.iter().flat_map(|it| halves(it, plane, keep, slack)).collect();
        let pieces = planes.iter().fold(vec![Chunk::clone(&chunk)], cut);
        let was_convex = draft.shape(&chunk) == Shape::Convex;
        if was_convex && pieces.iter().any(|piece| draft.shape(piece) != Shape::Convex) {
            return Err("The plane only grazes the chunk. Move it a little.".into());
        }
        results.extend(draft.replace_with_pieces(at, pieces));
    }
    draft.select(results.into_iter().map(Item::Chunk));
    Ok(())
}

/// What a plane leaves of a chunk.
pub(super) fn halves(chunk: &Chunk, plane: &Plane, keep: Keep, slack: f64) -> Vec<Chunk> {
    let sides = match keep {
        Keep::Back => vec![*plane],
        Keep::Front => vec![plane.flipped()],
        Keep::Both => vec![*plane, plane.flipped()],
    };
    let behind = |side: &Plane| match side.side(&chunk.points, slack) {
        Side::Both => solid::slice(chunk, side),
        Side::Front => Vec::new(),
        Side::On if side != &sides[0] => Vec::new(),
        Side::Back | Side::On => vec![chunk.clone()],
    };
    sides.iter().flat_map(behind).collect()
}

/// Wraps the selection in one convex chunk, which replaces the chunks that were wholly selected.
pub fn convex_hull(draft: &mut Draft) -> Outcome {
    let groups = or_refuse(draft.selection.points(&draft.robot), "points or chunks to wrap")?;
    let robot = draft.robot.clone();
    let points: Vec<DVec3> = groups
        .iter()
        .flat_map(|(&at, ids)| ids.iter().map(move |&id| (at, id)))
        .map(|(at, id)| robot[at][id])
        .collect();
    not_too_many(points.len(), "points")?;
    let donors: Vec<LoosePolygon> = groups.keys().flat_map(|&at| solid::faces_of(&robot[at])).collect();
    let fallback = donors.first().map_or_else(|| draft.usual_material(), |face| face.material);
    let hull =
        solid::painted_hull(&points, &donors, fallback).ok_or("A hull needs four points that are not in one plane.")?;
    let swallowed: Vec<ChunkRef> =
        groups.iter().filter(|(at, ids)| ids.len() == robot[**at].points.len()).map(|it| *it.0).collect();
    draft.select([]);
    swallowed.iter().for_each(|&at| draft.remove(at));
    let at = draft.add(groups.keys().next().map_or(draft.active, |at| at.part), hull);
    draft.select([Item::Chunk(at)]);
    Ok(())
}

/// Splits each selected concave chunk into convex ones with the same surface. Bent faces would cost slivers, so a chunk
/// that has some is flattened, and has its shallow dents filled, if that gives fewer pieces.
pub fn split_into_convex(draft: &mut Draft, progress: &Progress) -> Outcome {
    let mut results = Vec::new();
    let mut refusal = Refusal::from("The selected chunks are convex already.");
    for at in or_refuse(draft.selection.chunks(&draft.robot), "a concave chunk")? {
        let mut chunk = Chunk::clone(&draft.robot[at]);
        mesh::orient_outward(&mut chunk);
        match draft.shape(&chunk) {
            Shape::Convex => continue,
            Shape::Open => {
                refusal = Refusal::at_flaws("Only a sealed chunk can be split. Fill its holes first.", &chunk);
                continue;
            }
            Shape::Concave => not_too_many(chunk.polygons.len(), "polygons")?,
        }
        results.extend(draft.replace_with_pieces(at, fewest_pieces(draft, &chunk, progress)?));
    }
    if results.is_empty() {
        return Err(refusal);
    }
    draft.select(results.into_iter().map(Item::Chunk));
    Ok(())
}

fn fewest_pieces(draft: &Draft, chunk: &Chunk, progress: &Progress) -> Outcome<Vec<Chunk>> {
    let images = symmetry::images(draft, chunk);
    let materials = &draft.robot.materials;
    let split = |chunk: &Chunk| solid::convex_pieces(chunk, images.is_some(), materials, progress);
    let exact = split(chunk);
    if bent_groups(chunk, materials).is_empty() {
        return exact;
    }
    let smoothed = all_flat(chunk, materials, solid::Kept { images: images.as_deref(), convex: false }, progress)
        .and_then(|flat| {
            let pieces = split(&flat)?;
            let fewer = solid::across_dents(&flat, pieces.clone(), progress)?;
            Ok(if images.is_none() || solid::mirror_each_other(&fewer, draft.tolerance.flat) { fewer } else { pieces })
        });
    std::cmp::min_by_key(exact, smoothed, |pieces| pieces.as_ref().map_or(usize::MAX, Vec::len))
}

/// Moves the selected chunks so that they sit flush on the middle of `target`, an outline of another chunk. They sit
/// on the selected polygon, or else on the one that most nearly faces the target.
pub fn attach(draft: &mut Draft, target: &[DVec3]) -> Outcome {
    let seat = polygon::plane(target).ok_or("That polygon has no area.")?;
    let robot = &draft.robot;
    let outlines = draft
        .selection
        .polygons(robot)
        .into_iter()
        .flat_map(|(at, ids)| ids.into_iter().map(move |id| robot[at].outline(&robot[at][id])));
    let planes = outlines.filter_map(|outline| Some((polygon::plane(&outline)?.normal, polygon::centre(&outline))));
    let rank = |(normal, centre): &(DVec3, DVec3)| ((normal.dot(seat.normal) * 1e3).round(), centre.dot(seat.normal));
    let sole = planes.min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
    let (normal, centre) = sole.ok_or("Select a chunk, or the polygon that it should sit on, first.")?;
    let turn =
        DAffine3::from_rotation_translation(DQuat::from_rotation_arc(normal, -seat.normal), polygon::centre(target));
    let level = draft.level.max(Level::Chunk);
    draft.set_level(level);
    super::transform(draft, &(turn * DAffine3::from_translation(-centre)))
}
