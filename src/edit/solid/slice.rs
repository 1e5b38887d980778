//! Cutting a chunk with a plane.

use glam::{DVec2, DVec3, dvec2};

use super::{FLIP, LoosePolygon, assemble, faces_of, mirrored, own_tolerance};
use crate::geometry::{Plane, polygon};
use crate::mesh;
use crate::model::{Chunk, MaterialId, Topology};

/// The shells of what lies behind `plane`. If the chunk is sealed, so are they.
pub fn slice(chunk: &Chunk, plane: &Plane) -> Vec<Chunk> {
    let slack = own_tolerance(chunk).flat / 2.0;
    let behind =
        |face: LoosePolygon| if face.lies_in(plane, slack) { Some(face) } else { face.cut(plane, slack)[1].take() };
    let mut half = assemble(faces_of(chunk).filter_map(behind));
    if let Some(first) = half.polygons.first().filter(|_| Topology::of(chunk).is_sealed()) {
        let caps = caps(&half, plane, first.material);
        half = assemble(faces_of(&half).chain(caps));
    }
    mesh::shells(&half)
}

/// The half of a chunk where X has the sign of `side`, joined to its mirror image. Only the shape is mirrored: the
/// other half keeps its paint wherever it keeps its surface, and a polygon that mirrors itself stays whole.
pub fn symmetrised(chunk: &Chunk, side: f64) -> Chunk {
    let middle = Plane::new(DVec3::X * side, DVec3::ZERO);
    let slack = own_tolerance(chunk).weld / 2.0;
    let mirrors_itself = |face: &LoosePolygon| {
        let outline = face.outline();
        let has_image = |corner: &DVec3| outline.iter().any(|other| other.distance(corner * FLIP) <= slack);
        !face.lies_in(&middle, slack) && !face.lies_in(&middle.flipped(), slack) && outline.iter().all(has_image)
    };
    let (whole, others): (Vec<LoosePolygon>, Vec<LoosePolygon>) = faces_of(chunk).partition(mirrors_itself);
    let half = assemble(others.iter().filter_map(|face| face.cut(&middle, slack)[0].take()));
    let flat = own_tolerance(chunk).flat;
    let image = mirrored(&half);
    let repainted = faces_of(&image).map(|face| face.painted_like_any(&others, flat));
    assemble(faces_of(&half).chain(repainted).chain(whole))
}

/// Faces that close the holes of `half`, which all lie in `plane`. A rim inside another is the bore of a tube, and
/// stays open.
fn caps(half: &Chunk, plane: &Plane, material: MaterialId) -> Vec<LoosePolygon> {
    let rims = mesh::open_loops(half).into_iter().map(|rim| rim.iter().map(|&point| half[point]).collect::<Vec<_>>());
    let (mut outer, mut inner): (Vec<_>, Vec<_>) =
        rims.partition(|rim| polygon::area_vector(rim).dot(plane.normal) > 0.0);
    outer.sort_by(|a, b| polygon::area(a).total_cmp(&polygon::area(b)));
    let (across, up) = plane.normal.any_orthonormal_pair();
    let flat = |point: &DVec3| dvec2(point.dot(across), point.dot(up));
    let mut faces = Vec::new();
    for mut points in outer {
        let outline: Vec<DVec2> = points.iter().map(flat).collect();
        let mut hole_starts = Vec::new();
        for hole in inner.extract_if(.., |hole| encloses(&outline, flat(&hole[0].midpoint(hole[1])))) {
            hole_starts.push(points.len());
            points.extend(hole);
        }
        if hole_starts.is_empty() {
            faces.push(LoosePolygon::projected(&points, material));
            continue;
        }
        let mut indices: Vec<usize> = Vec::new();
        earcut::Earcut::new().earcut(points.iter().map(|point| flat(point).to_array()), &hole_starts, &mut indices);
        let mut cap = Chunk::from_faces(points, indices.as_chunks::<3>().0, material);
        if faces_of(&cap).map(|face| polygon::area_vector(&face.outline())).sum::<DVec3>().dot(plane.normal) < 0.0 {
            cap.polygons.iter_mut().for_each(|face| face.flip());
        }
        mesh::join(&mut cap, &own_tolerance(half), &[]);
        faces.extend(faces_of(&cap).map(|face| LoosePolygon::projected(&face.outline(), material)));
    }
    faces
}

fn encloses(outline: &[DVec2], point: DVec2) -> bool {
    let crosses = |&(a, b): &(DVec2, DVec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    polygon::edges(outline).filter(crosses).count() % 2 == 1
}
