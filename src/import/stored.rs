//! Opens a model of the game for editing, and tells whether it has been edited since.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec2, DVec3};

use crate::format::model_data::{DataError, decode};
use crate::mesh;
use crate::model::{
    Chunk, Corner, DrawnPolygon, Glow, Gun, Look, Material, MaterialId, Paint, PointId, Polygon, Program, Robot, Step,
    StoredModel, Submodel, SubmodelId, Texture,
};

/// The editable form of a stored model, with every polygon that the game draws, flaws and all.
pub fn from_stored(model: StoredModel) -> Result<Robot, DataError> {
    let (program, _) = decode(&model)?;
    let drawn = drawn_polygons(&program);
    let paints: Vec<_> = drawn.iter().map(|polygon| rank(polygon.paint)).collect::<BTreeSet<_>>().into_iter().collect();
    let material_of = |paint| MaterialId::at(paints.partition_point(|&other| other < rank(paint)));
    let submodel = |id: SubmodelId| {
        let whole = chunk(drawn.iter().copied().filter(|polygon| polygon.submodel == id), material_of);
        Submodel {
            name: if id == SubmodelId::ROOT { "Body".into() } else { format!("Part {id}") },
            joint: program.skeleton[id],
            chunks: mesh::shells(&whole).into_iter().map(Arc::new).collect(),
            pinned_plane: None,
        }
    };
    let guns = model.guns.iter().map(|gun| {
        let submodel =
            if gun.submodel.index() < program.skeleton.joints.len() { gun.submodel } else { SubmodelId::ROOT };
        let position = program.skeleton[submodel].pivot + gun.position.to_dvec3();
        Gun { submodel, position, direction: gun.direction.to_dvec3().normalize_or(DVec3::Z) }
    });
    let mut materials = BTreeMap::new();
    for polygon in &drawn {
        materials.entry(material_of(polygon.paint)).or_insert_with(|| material(polygon.paint, &model));
    }
    Ok(Robot {
        submodels: program.skeleton.ids().map(submodel).collect(),
        materials: materials.into_values().collect(),
        guns: guns.collect(),
        first_texture: model.polymodel.first_texture,
        links: model.links,
        original: Some(Arc::new(model)),
        ..Robot::default()
    })
}

/// Whether the robot's original model data still draws it: its polygons, paints, tree and pivots are as they were
/// read, and no plane is pinned. Names, guns and poses are not model data, and may differ.
pub fn is_unedited(robot: &Robot) -> bool {
    let Some(Ok(fresh)) = robot.original.as_deref().cloned().map(from_stored) else { return false };
    let joints = |robot: &Robot| robot.submodels.iter().map(|s| (s.joint.parent, s.joint.pivot)).collect::<Vec<_>>();
    robot.submodels.iter().all(|submodel| submodel.pinned_plane.is_none())
        && joints(robot) == joints(&fresh)
        && faces(robot).eq(faces(&fresh))
}

type ComparedPolygon = (SubmodelId, Option<Paint>, Option<Glow>, Vec<(DVec3, DVec2)>);

fn faces(robot: &Robot) -> impl Iterator<Item = ComparedPolygon> + '_ {
    let list = robot.texture_list();
    let polygons = robot.chunks().flat_map(|(id, _, chunk)| chunk.polygons.iter().map(move |face| (id, chunk, face)));
    polygons.map(move |(id, chunk, face)| {
        let (paint, uv_weight) = match robot[face.material].look {
            Look::Flat(colour) => (Some(Paint::Colour(colour)), 0.0),
            Look::Texture(_) => (list.entry(face.material).map(Paint::Texture), 1.0),
        };
        (id, paint, face.glow, face.corners.iter().map(|corner| (chunk[corner.point], corner.uv * uv_weight)).collect())
    })
}

/// The polygons of the whole model, in the order of their records. Copies that only debris draws are left out.
fn drawn_polygons(program: &Program) -> Vec<&DrawnPolygon> {
    let branches = program.sorts().into_iter().flat_map(|sort| sort.front.iter().chain(&sort.back));
    let indices: BTreeSet<usize> = (program.steps.iter().chain(branches))
        .filter_map(|step| if let Step::Polygon(index) = step { Some(*index) } else { None })
        .collect();
    indices.into_iter().map(|index| &program.polygons[index]).collect()
}

/// The sort key of a paint. Textures come first, in the order of the texture list.
fn rank(paint: Paint) -> (bool, u16) {
    match paint {
        Paint::Texture(entry) => (false, entry),
        Paint::Colour(colour) => (true, colour.0),
    }
}

fn material(paint: Paint, model: &StoredModel) -> Material {
    match paint {
        Paint::Colour(colour) => Material::flat(colour.to_hex(), colour),
        Paint::Texture(entry) => {
            let bitmap = model.texture_names.get(usize::from(entry)).filter(|name| !name.is_empty()).cloned();
            let name = bitmap.clone().unwrap_or_else(|| format!("Texture {entry}"));
            Material {
                name,
                look: Look::Texture(Texture { bitmap, entry: Some(entry), ..Texture::default() }),
                emissive: false,
            }
        }
    }
}

fn chunk<'a>(polygons: impl Iterator<Item = &'a DrawnPolygon>, material_of: impl Fn(Paint) -> MaterialId) -> Chunk {
    let mut chunk = Chunk::default();
    let mut known = BTreeMap::new();
    for polygon in polygons {
        let mut corner = |(&position, &uv): (&DVec3, &DVec2)| {
            let point = *known.entry(position.to_array().map(f64::to_bits)).or_insert_with(|| {
                chunk.points.push(position);
                PointId::at(chunk.points.len() - 1)
            });
            Corner { point, uv }
        };
        let corners = polygon.corners.iter().zip(&polygon.uvs).map(&mut corner).collect();
        chunk.polygons.push(Polygon { corners, material: material_of(polygon.paint), glow: polygon.glow });
    }
    chunk
}
