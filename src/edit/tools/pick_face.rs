//! Tools that act on a polygon which is pointed at.

use std::collections::BTreeSet;

use glam::DVec3;

use super::{Flow, Input, Pointer, Tool, ToolContext};
use crate::edit::pick::{Hit, REACH};
use crate::edit::{ChunkRef, Document, Item, Outcome, ops, solid};
use crate::geometry::polygon;
use crate::model::{Gun, SubmodelId};

#[derive(Debug)]
enum FaceAction {
    /// Seats these chunks on the polygon.
    Attach(BTreeSet<ChunkRef>),
    /// Pins this submodel's plane to the polygon.
    Pin(SubmodelId),
    /// Puts this gun, or a new one, on the polygon.
    Gun(Option<usize>),
    /// Continues the polygon's texture over the selection.
    Wrap,
}

/// Previews its edit on the polygon under the pointer, and makes it on a click.
#[derive(Debug)]
pub struct PickFace {
    purpose: FaceAction,
    hovered: Option<Item>,
}

impl PickFace {
    /// Seats the selected chunks on a polygon.
    pub fn attach(document: &Document) -> Outcome<Self> {
        let chunks = document.committed().selection.chunks(&document.committed().robot);
        if chunks.is_empty() {
            return Err("Select the chunk to attach first.".into());
        }
        Ok(Self { purpose: FaceAction::Attach(chunks.into_iter().collect()), hovered: None })
    }

    /// Pins the active submodel's plane to a polygon.
    pub(crate) fn pin(document: &Document) -> Outcome<Self> {
        match document.committed().active {
            SubmodelId::ROOT => Err("The root has no joint, and so no plane. Select another submodel.".into()),
            part => Ok(Self { purpose: FaceAction::Pin(part), hovered: None }),
        }
    }

    /// Continues the texture of a polygon over the selected ones.
    pub(crate) fn wrap(document: &Document) -> Outcome<Self> {
        if document.committed().selection.polygons(&document.committed().robot).is_empty() {
            return Err("Select the polygons to wrap the texture over first.".into());
        }
        Ok(Self { purpose: FaceAction::Wrap, hovered: None })
    }

    /// Puts the gun of this number, or else a new one, on the surface.
    pub fn gun(number: Option<usize>) -> Self {
        Self { purpose: FaceAction::Gun(number), hovered: None }
    }

    fn name(&self) -> &'static str {
        match self.purpose {
            FaceAction::Attach(_) => "Attach to face",
            FaceAction::Pin(_) => "Pin plane",
            FaceAction::Wrap => "Wrap from a neighbour",
            FaceAction::Gun(_) => "Place gun",
        }
    }
}

/// A gun that points out of a polygon, under the pointer. Near the polygon's middle, it snaps there.
fn gun_on(hit: &Hit, outline: &[DVec3], pointer: &Pointer) -> Gun {
    let middle = polygon::centre(outline);
    let direction = polygon::area_vector(outline).normalize_or(DVec3::Z);
    let snaps = !pointer.control && pointer.view.project(middle).is_some_and(|it| it.distance(pointer.place) <= REACH);
    let position = solid::exact(if snaps { middle } else { pointer.ray().at(hit.distance) });
    Gun { submodel: hit.at.part, position, direction }
}

impl Tool for PickFace {
    fn feed(&mut self, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Flow {
        let is_target = |at| !matches!(&self.purpose, FaceAction::Attach(chunks) if chunks.contains(&at));
        let hit = context.picker.cast(&pointer.ray(), is_target);
        self.hovered = hit.map(|hit| Item::Polygon(hit.at, hit.polygon));
        let Some((hit, outline)) = hit.map(|hit| (hit, context.picker.outline(hit.at, hit.polygon))) else {
            context.document.cancel();
            return Flow::Continue;
        };
        let allowed = context.preview(|draft| match self.purpose {
            FaceAction::Attach(_) => ops::attach(draft, &outline),
            FaceAction::Wrap => ops::wrap_uvs(draft, (hit.at, hit.polygon)),
            FaceAction::Gun(None) => ops::add_gun(draft, gun_on(&hit, &outline, pointer)),
            FaceAction::Gun(Some(number)) => ops::set_gun(draft, number, gun_on(&hit, &outline, pointer)),
            FaceAction::Pin(part) => {
                draft.select([Item::Plane(part)]);
                ops::pin_plane(draft, part, polygon::plane(&outline))
            }
        });
        if allowed && matches!(input, Input::Press | Input::Confirm) {
            Flow::Commit(self.name())
        } else {
            Flow::Continue
        }
    }

    fn status(&self) -> String {
        self.name().into()
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        &[("Click", "choose a polygon"), ("Esc", "cancel")]
    }

    fn hovered(&self) -> Option<Item> {
        self.hovered
    }

    fn holds_view(&self) -> bool {
        false
    }
}
