//! Merges convex pieces across shallow dents.
//!
//! A hand-made surface has many slight inward folds, and an exact convex split makes slivers at each of them. Filling
//! such a dent instead changes the shape by no more than the fold did.

use glam::DVec3;

use super::{LoosePolygon, faces_of, hull, painted_hull};
use crate::edit::Outcome;
use crate::geometry::separation::separating_plane;
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Bounds, Plane, polygon};
use crate::model::Chunk;
use crate::report::Progress;

/// The deepest dent that is filled, as a share of the radius of the chunk that was split.
const DENT_SHARE: f64 = 0.04;

struct ConvexPiece {
    chunk: Chunk,
    bounds: Bounds,
    walls: Vec<Plane>,
}

impl ConvexPiece {
    fn new(chunk: Chunk) -> Self {
        Self { bounds: chunk.bounds(), walls: faces_of(&chunk).filter_map(|face| face.plane()).collect(), chunk }
    }

    fn holds(&self, point: DVec3, margin: f64) -> bool {
        self.bounds.meets(&Bounds::from_iter([point]), margin)
            && self.walls.iter().all(|it| it.distance(point) <= margin)
    }
}

/// Merges the convex `pieces` of `whole` into fewer convex chunks. The pieces must not overlap, and nor do the results.
pub fn across_dents(whole: &Chunk, pieces: Vec<Chunk>, progress: &Progress) -> Outcome<Vec<Chunk>> {
    let tolerance = Tolerance::for_radius(whole.bounds().radius());
    let dent = whole.bounds().radius() * DENT_SHARE;
    let exact: Vec<ConvexPiece> = pieces.iter().cloned().map(ConvexPiece::new).collect();
    let surface: Vec<LoosePolygon> = faces_of(whole).collect();
    let mut pieces: Vec<ConvexPiece> = pieces.into_iter().map(ConvexPiece::new).collect();
    pieces.sort_by_cached_key(|piece| std::cmp::Reverse(piece.chunk.volume().to_bits()));
    // The hull of the `members` and of all other pieces that this hull would enter. None if it fills too deep a dent.
    let merged = |pieces: &[ConvexPiece], mut members: Vec<usize>| loop {
        let points: Vec<DVec3> = members.iter().flat_map(|&member| pieces[member].chunk.points.clone()).collect();
        let both = hull(&points, &tolerance)?;
        let probes = |outline: Vec<DVec3>| {
            polygon::edges(&outline).map(|(a, b)| a.midpoint(b)).chain([polygon::centre(&outline)]).collect::<Vec<_>>()
        };
        let mut probes = faces_of(&both).flat_map(|face| probes(face.outline()));
        probes.all(|probe| exact.iter().any(|piece| piece.holds(probe, dent))).then_some(())?;
        let is_entered = |other: &usize| {
            let piece = &pieces[*other];
            !members.contains(other)
                && piece.bounds.meets(&both.bounds(), 0.0)
                && separating_plane(&piece.chunk.points, &both.points, tolerance.flat).is_none()
        };
        let entered: Vec<usize> = (0..pieces.len()).filter(is_entered).collect();
        if entered.is_empty() {
            return Some((painted_hull(&both.points, &surface, surface.first()?.material)?, members));
        }
        members.extend(entered);
    };
    let mut first = 0;
    while first < pieces.len() {
        progress.report("Merging", first as f32 / pieces.len() as f32)?;
        let mut near =
            (first + 1..pieces.len()).filter(|&it| pieces[it].bounds.meets(&pieces[first].bounds, tolerance.flat));
        let Some((chunk, mut members)) = near.find_map(|second| merged(&pieces, vec![first, second])) else {
            first += 1;
            continue;
        };
        members.sort_unstable();
        first = members[0];
        members[1..].iter().rev().for_each(|&member| _ = pieces.remove(member));
        pieces[first] = ConvexPiece::new(chunk);
    }
    Ok(pieces.into_iter().map(|piece| piece.chunk).collect())
}
