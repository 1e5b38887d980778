//! Proves a draw order right from every eye, by testing each pair of polygons where the program parts them.
//!
//! If one polygon can hide another, it must come later in a sequence, or a sort must part them by a plane that all
//! eyes which see the one over the other are on its side of. The proof may fail for an order that looks right,
//! because a wrongly ordered pair can be buried or covered.

use std::ops::Range;

use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Facet, Plane, Side, polygon};
use crate::model::{Program, Step};

/// No proof is tried above this many polygons, since the work grows with their square. No legal model comes near it.
const MAX_POLYGONS: usize = 8000;

/// Whether the program paints nothing over something nearer, from any eye.
pub fn proves(program: &Program, tolerance: &Tolerance) -> bool {
    let mut proof = Proof { program, tolerance, facets: Vec::new() };
    program.polygons_in(&program.steps).nth(MAX_POLYGONS).is_none() && proof.sequence(&program.steps).is_some()
}

struct Proof<'a> {
    program: &'a Program,
    tolerance: &'a Tolerance,
    /// The polygons in the order in which they were reached, so that those of each step are a range.
    facets: Vec<Facet>,
}

impl Proof<'_> {
    /// The range of a sequence's polygons in `facets`, or None if its order cannot be proved.
    fn sequence(&mut self, steps: &[Step]) -> Option<Range<usize>> {
        let start = self.facets.len();
        let thickness = self.tolerance.proof();
        for step in steps {
            let earlier = start..self.facets.len();
            match step {
                Step::Polygon(index) => self.add(*index)?,
                Step::Sort(sort) => {
                    let front = self.sequence(&sort.front)?;
                    let back = self.sequence(&sort.back)?;
                    let ordered = |top: &Facet, under: &Facet, plane: &Plane| {
                        !top.can_hide(under, thickness) || top.hides_only_from_front(under, plane, thickness)
                    };
                    let plane = sort.plane;
                    let flipped = sort.plane.flipped();
                    // With no normal, the game always takes the eye to be behind.
                    let is_plane = plane.normal.length_squared() > 0.5;
                    self.for_all_pairs(front, back, |a, b| {
                        is_plane && ordered(a, b, &plane) && ordered(b, a, &flipped)
                    })?;
                }
            }
            self.for_all_pairs(earlier.clone(), earlier.end..self.facets.len(), |first, then| {
                !first.can_hide(then, thickness)
            })?;
        }
        Some(start..self.facets.len())
    }

    /// Adds a polygon. The proof holds only for convex polygons that lie in their stored planes, so any other gives None.
    fn add(&mut self, index: usize) -> Option<()> {
        let drawn = &self.program.polygons[index];
        let thickness = self.tolerance.proof();
        if polygon::width(&drawn.corners) <= self.tolerance.weld / 2.0 {
            return Some(());
        }
        let mut walls = polygon::edge_planes(&drawn.corners, drawn.plane.normal);
        let convex = drawn.corners.len() == 3 || walls.all(|wall| wall.span(&drawn.corners).1 <= thickness);
        self.facets.push(Facet { corners: drawn.corners.clone(), plane: drawn.plane });
        (convex && drawn.plane.side(&drawn.corners, thickness) == Side::On).then_some(())
    }

    /// Some if `holds` is true of every pair. Of two polygons that overlap almost in one plane, the tolerance hides
    /// which is nearer, so such a pair gives None. A pair that is exactly in one plane has no nearer one, and passes.
    fn for_all_pairs(
        &self,
        some: Range<usize>,
        others: Range<usize>,
        holds: impl Fn(&Facet, &Facet) -> bool,
    ) -> Option<()> {
        let in_doubt = |a: &Facet, b: &Facet| {
            let lies_in = |a: &Facet, b: &Facet| b.plane.side(&a.corners, self.tolerance.weld) == Side::On;
            a.overlaps_coplanar(b, self.tolerance.proof()) && !lies_in(a, b) && !lies_in(b, a)
        };
        let right = |a: &Facet, b: &Facet| holds(a, b) && !in_doubt(a, b);
        self.facets[some].iter().all(|a| self.facets[others.clone()].iter().all(|b| right(a, b))).then_some(())
    }
}
