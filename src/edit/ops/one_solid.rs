//! Changes convex pieces that touch as the one solid that they make, and splits the result into convex pieces again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::rebuild::torn;
use crate::edit::solid::{self, LoosePolygon};
use crate::edit::{ChunkRef, Draft, Item, Level, Outcome, symmetry, touching};
use crate::model::{Chunk, MaterialId, PointId, PolygonId, Topology};
use crate::report::Progress;

/// Several convex chunks that are pieces of one solid.
pub(super) struct OneSolid {
    pub pieces: Vec<ChunkRef>,
    /// Whether symmetry is on, and the pieces mirror each other.
    pub is_symmetric: bool,
    /// Under symmetry, the twins of the pieces, which follow them.
    twins: Vec<ChunkRef>,
}

impl OneSolid {
    /// The solids that have one of these points where two of their pieces meet. Of two that are twins, it gives one.
    pub fn all_at(draft: &Draft, points: &BTreeMap<ChunkRef, BTreeSet<PointId>>) -> Vec<Self> {
        let mut solids: Vec<Self> = Vec::new();
        for (&at, ids) in points.iter().filter(|_| draft.rules.keep_convex) {
            let is_new = !solids.iter().any(|solid| solid.concerns(at));
            if let Some(pieces) = is_new.then(|| draft.pieces_at(at, &Vec::from_iter(ids.iter().copied()))).flatten() {
                let twins = Vec::from_iter(pieces.iter().filter_map(|&piece| symmetry::twin_chunk(draft, piece)));
                let is_symmetric = twins.len() == pieces.len() && twins.iter().all(|twin| pieces.contains(twin));
                solids.push(Self { pieces, is_symmetric, twins });
            }
        }
        solids
    }

    fn concerns(&self, at: ChunkRef) -> bool {
        self.pieces.contains(&at) || self.twins.contains(&at)
    }

    /// Takes out of `work` all that is about its pieces or their twins, and returns what is about its pieces.
    pub fn take_share<T>(&self, work: &mut BTreeMap<ChunkRef, T>) -> BTreeMap<ChunkRef, T> {
        work.extract_if(.., |&at, _| self.concerns(at)).filter(|(at, _)| self.pieces.contains(at)).collect()
    }

    /// Replaces the pieces with those of what `change` makes of the whole solid. Selected chunks stay selected.
    pub fn change(self, draft: &mut Draft, change: impl FnOnce(&Chunk) -> Outcome<Chunk>) -> Outcome {
        let whole = touching::united(&draft.robot, &self.pieces)?;
        let new_pieces = self.split(draft, &whole, change(&whole)?)?;
        let added = self.replace(draft, new_pieces);
        if draft.level == Level::Chunk {
            draft.selection = draft.selection.iter().chain(added.into_iter().map(Item::Chunk)).collect();
        }
        Ok(())
    }

    /// Like [`change`](Self::change), for a change to the `chosen` polygons. It gets those as polygons of the whole
    /// solid, and must keep their numbers. Afterwards they are selected.
    pub fn change_polygons(
        self,
        draft: &mut Draft,
        chosen: &BTreeMap<ChunkRef, BTreeSet<PolygonId>>,
        change: impl FnOnce(&mut Chunk, &[PolygonId]) -> Outcome,
    ) -> Outcome {
        // Uniting and splitting join flat neighbours of one material. So that they keep the chosen polygons apart, those
        // have copies of their materials meanwhile.
        let count = draft.robot.materials.len();
        let original = |material: MaterialId| MaterialId::at(material.index() % count);
        let marked = self.with_copied_materials(draft, chosen);
        let whole = touching::united(&marked.robot, &self.pieces)?;
        let is_marked = |id: &PolygonId| whole[*id].material.index() >= count;
        let ids = Vec::from_iter(whole.numbered_polygons().map(|(id, _)| id).filter(is_marked));
        let mut changed = whole.clone();
        change(&mut changed, &ids)?;
        changed.polygons[whole.polygons.len()..].iter_mut().for_each(|face| face.material = original(face.material));
        let results = Vec::from_iter(ids.iter().map(|&id| LoosePolygon::of(&changed, &changed[id])));

        let mut new_pieces = self.split(&marked, &whole, changed)?;
        let faces = new_pieces.iter_mut().flat_map(|piece| &mut piece.polygons);
        faces.for_each(|face| face.material = original(face.material));
        let slack = draft.tolerance.flat;
        let mut selected = Vec::new();
        for at in self.replace(draft, new_pieces) {
            let is_result = |face: &LoosePolygon| results.iter().any(|result| face.lies_on(result, slack));
            let faces = solid::faces_of(&draft.robot[at]).enumerate().filter(|(_, face)| is_result(face));
            selected.extend(faces.map(|(index, _)| Item::Polygon(at, PolygonId::at(index))));
        }
        selected.extend(draft.selection.iter());
        draft.select(selected);
        Ok(())
    }

    /// A draft with every material twice, in which the chosen polygons and any mirror images of them have the second.
    fn with_copied_materials(&self, draft: &Draft, chosen: &BTreeMap<ChunkRef, BTreeSet<PolygonId>>) -> Draft {
        let mut marked = draft.clone();
        let count = draft.robot.materials.len();
        marked.robot.materials.extend_from_within(..);
        let mut images = Vec::new();
        for (&at, ids) in chosen.iter().filter(|_| self.is_symmetric) {
            let image = solid::mirrored(&draft.robot[at]);
            images.extend(ids.iter().map(|&id| LoosePolygon::of(&image, &image[id])));
        }
        for &at in &self.pieces {
            let piece = Arc::clone(&draft.robot[at]);
            for (id, face) in piece.numbered_polygons() {
                let is_image = |image| LoosePolygon::of(&piece, face).lies_on(image, draft.tolerance.flat);
                if chosen.get(&at).is_some_and(|ids| ids.contains(&id)) || images.iter().any(is_image) {
                    marked.chunk_mut(at).polygons[id.index()].material = MaterialId::at(face.material.index() + count);
                }
            }
        }
        marked
    }

    fn split(&self, draft: &Draft, whole: &Chunk, changed: Chunk) -> Outcome<Vec<Chunk>> {
        let legal = solid::legalised(&changed, &solid::own_tolerance(&changed)).unwrap_or(changed);
        if !solid::is_solid(&legal, &Topology::of(&legal)) {
            return Err(torn(whole, &legal));
        }
        super::boolean::pieces(draft, &legal, self.is_symmetric, &Progress::default())
    }

    fn replace(self, draft: &mut Draft, new_pieces: Vec<Chunk>) -> Vec<ChunkRef> {
        let part = self.pieces[0].part;
        symmetry::as_one(draft, self.pieces).into_iter().for_each(|at| draft.remove(at));
        new_pieces.into_iter().map(|piece| draft.add(part, piece)).collect()
    }
}
