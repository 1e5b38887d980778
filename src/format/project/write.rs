//! From a robot to the text of a project.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec2;

use super::schema::{self, Blob, Line};
use super::{ProjectError, VERSION, Workspace, choices};
use crate::model::{Angles, Chunk, FixVec, Links, Look, Material, Polygon, Reference, Robot, StoredModel, Submodel};

/// This many bytes make a line of 96 letters in base64.
const BYTES_IN_LINE: usize = 72;

/// The text of a project file. No limit of the engine applies.
pub fn write(robot: &Robot) -> Result<String, ProjectError> {
    write_with_workspace(robot, &Workspace::default())
}

/// The text of a project file that also remembers a workspace.
pub fn write_with_workspace(robot: &Robot, workspace: &Workspace) -> Result<String, ProjectError> {
    let imported = workspace.link.as_ref().map(|link| &*link.imported);
    let imported = imported.filter(|imported| !imported.is_same_model(robot));
    let mut stored = schema::Project { imported: imported.map(project).transpose()?.map(Box::new), ..project(robot)? };
    choices::store(&mut stored, &robot.settings, workspace);
    Ok(serde_json::to_string_pretty(&stored)? + "\n")
}

fn project(robot: &Robot) -> Result<schema::Project, ProjectError> {
    let gun = |gun: &crate::model::Gun| {
        Line(schema::Gun { submodel: gun.submodel.0, position: gun.position.into(), direction: gun.direction.into() })
    };
    Ok(schema::Project {
        matcen: VERSION,
        choices: schema::Choices::default(),
        imported: None,
        first_texture: robot.first_texture,
        pinned_run: robot.pinned_run,
        point_budget: robot.point_budget,
        spawnable: false,
        flat_colours: false,
        engine: Default::default(),
        rigging: robot.rigging,
        links: links(robot.links),
        fit: robot.fit_record.clone().map(Line),
        stats: robot.stats.clone(),
        weapons: robot.weapons.iter().map(weapon).collect::<Result<_, _>>()?,
        credits: robot.credits.clone(),
        guns: robot.guns.iter().map(gun).collect(),
        submodels: robot.submodels.iter().map(submodel).collect(),
        materials: robot.materials.iter().map(material).collect::<Result<_, _>>()?,
        references: robot.references.iter().map(reference).collect::<Result<_, _>>()?,
        original: robot.original.as_deref().map(original),
    })
}

fn weapon(weapon: &crate::model::AddedWeapon) -> Result<schema::Weapon, ProjectError> {
    let model = weapon.model.as_deref().map(project).transpose()?;
    Ok(schema::Weapon { design: weapon.design.clone(), model: model.map(Box::new) })
}

fn links(Links { slot, simpler, dying, dead }: Links) -> schema::Links {
    schema::Links { slot, simpler, dying, dead }
}

fn submodel(Submodel { name, joint, chunks, pinned_plane }: &Submodel) -> schema::Submodel {
    schema::Submodel {
        name: name.clone(),
        parent: joint.parent.map(|id| id.0),
        pivot: Line(joint.pivot.into()),
        poses: (joint.poses != [Angles::ZERO; 5]).then(|| Line(joint.poses.map(Angles::to_array))),
        pinned_plane: pinned_plane.map(|it| Line(schema::Plane { normal: it.normal.into(), offset: it.offset })),
        chunks: chunks.iter().map(|it| chunk(it)).collect(),
    }
}

fn chunk(chunk: &Chunk) -> schema::Chunk {
    let polygon = |face: &Polygon| {
        let has_uvs = face.corners.iter().any(|corner| corner.uv != DVec2::ZERO);
        Line(schema::Polygon {
            points: face.points().map(|point| point.0).collect(),
            material: face.material.0,
            glow: face.glow.map(|glow| glow.0),
            uvs: face.corners.iter().filter(|_| has_uvs).map(|corner| corner.uv.into()).collect(),
        })
    };
    let points = chunk.points.iter().map(|point| Line(point.to_array())).collect();
    schema::Chunk { points, polygons: chunk.polygons.iter().map(polygon).collect() }
}

fn material(Material { name, look, emissive }: &Material) -> Result<schema::Material, ProjectError> {
    let mut written = schema::Material { name: name.clone(), emissive: *emissive, ..Default::default() };
    match look {
        Look::Flat(colour) => written.rgb555 = Some(colour.0),
        Look::Texture(texture) => {
            written.bitmap = texture.bitmap.clone();
            written.entry = texture.entry;
            written.page = texture.is_page;
            written.png = texture.image.as_deref().map(png).transpose()?;
            written.unpainted_png = texture.unpainted.as_deref().map(png).transpose()?;
            written.recolour = texture.recolourings.iter().copied().map(Line).collect();
        }
    }
    Ok(written)
}

fn reference(it: &Reference) -> Result<schema::Reference, ProjectError> {
    let centre = Line(it.centre.into());
    let png = png(&it.image)?;
    Ok(schema::Reference { view: it.aspect, centre, width: it.width, opacity: it.opacity, png })
}

fn png(image: &image::RgbaImage) -> Result<Blob, ProjectError> {
    Ok(blob(&crate::format::picture::write_png(image)?))
}

fn blob(bytes: &[u8]) -> Blob {
    bytes.chunks(BYTES_IN_LINE).map(|line| BASE64_STANDARD.encode(line)).collect()
}

fn original(model: &StoredModel) -> schema::Original {
    let record = &model.polymodel;
    let fix = |vector: FixVec| vector.0.map(|value| value.0);
    let guns = model.guns.iter();
    let submodels = record.submodels.iter().map(|part| schema::OriginalSubmodel {
        parent: part.parent.map(|id| id.0),
        entry: part.entry,
        offset: fix(part.offset),
        plane_normal: fix(part.plane_normal),
        plane_point: fix(part.plane_point),
        radius: part.radius.0,
        min: fix(part.min),
        max: fix(part.max),
    });
    schema::Original {
        min: Line(fix(record.min)),
        max: Line(fix(record.max)),
        radius: record.radius.0,
        texture_count: record.texture_count,
        first_texture: record.first_texture,
        texture_names: model.texture_names.clone(),
        links: Line(links(model.links)),
        guns: guns
            .map(|it| {
                Line(schema::Gun { submodel: it.submodel.0, position: fix(it.position), direction: fix(it.direction) })
            })
            .collect(),
        poses: model.poses.as_ref().map(|all| all.iter().map(|poses| Line(poses.map(Angles::to_array))).collect()),
        submodels: submodels.map(Line).collect(),
        data: blob(&record.data),
    }
}
