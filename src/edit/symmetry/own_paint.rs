//! Lets a twin follow a change of shape, and keep paint that differs from its leader's.

use std::collections::{BTreeSet, HashMap};

use crate::edit::solid::{LoosePolygon, counterparts, mirrored, repaint};
use crate::geometry::tolerance::UV_SEAM;
use crate::model::{Chunk, PointId, Polygon};

/// A chunk with more polygons than this is not searched for those that the edit cut.
const MOST_SEARCHED: usize = 2000;

/// Two twins as they were before an edit.
pub(super) struct OwnPaint<'a> {
    /// The mirror image of the leader.
    image: Chunk,
    follower: &'a Chunk,
    /// The follower's point for each of the leader's.
    points: Vec<PointId>,
    /// Each polygon of the image that the follower paints otherwise, by its number, with the follower's.
    differing: Vec<(usize, &'a Polygon)>,
    slack: f64,
}

fn uv_at(face: &Polygon, point: PointId) -> Option<glam::DVec2> {
    face.corners.iter().find(|corner| corner.point == point).map(|corner| corner.uv)
}

impl<'a> OwnPaint<'a> {
    /// None if the follower is painted as the leader's mirror image.
    pub fn of(leader: &Chunk, follower: &'a Chunk, slack: f64) -> Option<Self> {
        let image = mirrored(leader);
        if image.polygons == follower.polygons {
            return None;
        }
        let points = counterparts(leader, follower, slack)?;
        let by_points: HashMap<BTreeSet<PointId>, &Polygon> =
            follower.polygons.iter().map(|face| (face.points().collect(), face)).collect();
        let differs = |(index, face): (usize, &Polygon)| {
            let own = *by_points.get(&face.points().map(|point| points[point.index()]).collect())?;
            let has_same_uvs = face.corners.iter().all(|it| uv_at(own, points[it.point.index()]) == Some(it.uv));
            (own.material != face.material || own.glow != face.glow || !has_same_uvs).then_some((index, own))
        };
        let differing = image.polygons.iter().enumerate().filter_map(differs).collect();
        Some(Self { image, follower, points, differing, slack })
    }

    /// Gives a mirror image of the edited leader the follower's paint, wherever the edit left the leader's paint alone.
    pub fn restore(&self, new_image: &mut Chunk) {
        let untouched = new_image.clone();
        if self.differing.len().max(new_image.polygons.len()) <= MOST_SEARCHED {
            self.restore_by_place(new_image);
        }
        // A polygon that has only moved takes its paint along.
        for &(index, own) in &self.differing {
            if untouched.polygons.get(index) == Some(&self.image.polygons[index]) {
                let face = &mut new_image.polygons[index];
                face.material = own.material;
                face.glow = own.glow;
                for corner in &mut face.corners {
                    corner.uv = uv_at(own, self.points[corner.point.index()]).unwrap_or(corner.uv);
                }
            }
        }
    }

    fn restore_by_place(&self, new_image: &mut Chunk) {
        let loose = |&(index, own): &(usize, &Polygon)| {
            (LoosePolygon::of(&self.image, &self.image.polygons[index]), LoosePolygon::of(self.follower, own))
        };
        let pairs: Vec<(LoosePolygon, LoosePolygon)> = self.differing.iter().map(loose).collect();
        repaint(new_image, |face| {
            let is_source = |old: &LoosePolygon| {
                (old.material, old.glow) == (face.material, face.glow) && face.lies_on(old, self.slack)
            };
            let (old, own) = pairs.iter().find(|pair| is_source(&pair.0))?;
            let unchanged = face.painted_like(old);
            let is_kept = unchanged.corners.iter().zip(&face.corners).all(|(a, b)| a.uv.distance(b.uv) <= UV_SEAM);
            is_kept.then(|| face.painted_like(own))
        });
    }
}
