//! The drags that move polygons on their texture.

use glam::DVec2;

use super::{Draft, Outcome, UvGrip, UvLayout, ops};
use crate::geometry::tolerance::UV_SEAM;

const TURN_STEP: f64 = 5.0 * std::f64::consts::PI / 180.0;

/// A drag in the UV editor.
#[derive(Clone, Copy, Debug)]
pub struct UvDrag {
    /// What the drag has hold of.
    pub grip: UvGrip,
    /// The texture coordinates where the drag began.
    pub from: DVec2,
}

impl UvDrag {
    /// The name of its undo step.
    pub fn name(&self) -> &'static str {
        match self.grip {
            UvGrip::Faces => "Move UVs",
            UvGrip::Corner(_) => "Move UV corner",
            UvGrip::Scale(_) => "Scale UVs",
            UvGrip::Turn => "Rotate UVs",
        }
    }

    /// Makes the whole drag, as far as `to`. With `snap` it goes by texels, or by steps of 5 degrees.
    pub(crate) fn apply(&self, draft: &mut Draft, to: DVec2, snap: bool) -> Outcome {
        let layout = UvLayout::of(draft)?;
        let travel = to - self.from;
        let centre = layout.centre();
        let snapped = |uv| if snap { UvLayout::snapped(uv) } else { uv };
        match self.grip {
            UvGrip::Faces => ops::map_uvs(draft, |uv| uv + snapped(travel)),
            UvGrip::Corner(at) => {
                ops::map_uvs(draft, |uv| if uv.distance(at) <= UV_SEAM { snapped(at + travel) } else { uv })
            }
            UvGrip::Scale(way) => {
                let span = layout.size() * way;
                let anchor = centre - layout.size() * way / 2.0;
                let stretch = (snapped(anchor + span + travel) - anchor) / span;
                let mut factor = DVec2::select(span.abs().cmpgt(DVec2::splat(UV_SEAM)), stretch, DVec2::ONE);
                // A corner handle keeps the aspect ratio, and takes its factor from the longer side.
                if way.x != 0.0 && way.y != 0.0 {
                    factor = DVec2::splat(factor[span.abs().max_position()]);
                }
                // A layout that was scaled to nothing could never be stretched again.
                if factor.abs().min_element() < UV_SEAM {
                    return Ok(());
                }
                ops::map_uvs(draft, |uv| anchor + (uv - anchor) * factor)
            }
            UvGrip::Turn => {
                let angle = (to - centre).to_angle() - (self.from - centre).to_angle();
                let angle = if snap { (angle / TURN_STEP).round() * TURN_STEP } else { angle };
                ops::transform_uvs(draft, glam::DAffine2::from_angle(angle))
            }
        }
    }
}
