//! From the text of a project to a robot. The text may have been edited by hand, so every number is checked.

use std::io::Cursor;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DVec2, DVec3};
use image::{ImageFormat, ImageReader, RgbaImage};

use super::schema::{self, Blob, Line};
use super::{ProjectError, VERSION, Workspace, choices};
use crate::format::disk::without_bom;
use crate::format::model_data;
use crate::geometry::Plane;
use crate::geometry::tolerance::{FIX_STEP, FURTHEST};
use crate::model::{
    Angles, Chunk, Corner, Fix, FixVec, Glow, Gun, Joint, Links, Look, Material, MaterialId, PointId, Polygon,
    Polymodel, Reference, Rgb555, Robot, Skeleton, StoredGun, StoredModel, StoredSubmodel, Submodel, SubmodelId,
    Texture, limits,
};

/// Limits far above any robot, that bound the work which a damaged file can ask for.
const MOST_SUBMODELS: usize = 1000;
const MOST_CORNERS: usize = 1000;
const MOST_RECOLOURINGS: usize = 1000;
const MOST_IMAGE_BYTES: u64 = 1 << 30;

/// An error is a message that says where the fault is, and then what it is.
type Checked<T> = Result<T, String>;

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Checked<()> {
    if holds { Ok(()) } else { Err(fault()) }
}

/// Converts each item, and names it in any fault.
fn each<T, U>(what: &str, items: Vec<T>, mut convert: impl FnMut(T) -> Checked<U>) -> Checked<Vec<U>> {
    let numbered = items.into_iter().enumerate();
    numbered.map(|(index, item)| convert(item).map_err(|fault| format!("{what} {index}: {fault}"))).collect()
}

/// Reads a project's robot, which has the settings that the project remembers.
pub fn read(bytes: &[u8]) -> Result<Robot, ProjectError> {
    Ok(read_with_workspace(bytes)?.0)
}

/// Reads a project's robot and its workspace.
pub fn read_with_workspace(bytes: &[u8]) -> Result<(Robot, Workspace), ProjectError> {
    let bytes = without_bom(bytes);
    let schema::Header { matcen: version } = serde_json::from_slice(bytes)?;
    if version > VERSION {
        return Err(ProjectError::Newer(version));
    }
    let mut project: schema::Project = serde_json::from_slice(bytes)?;
    let settings = choices::settings(&project);
    let stored = std::mem::take(&mut project.choices);
    let imported = project.imported.take();
    let imported = imported.map(|it| robot(*it).map_err(|fault| ProjectError::Content(format!("imported: {fault}"))));
    let robot = robot(project).map_err(ProjectError::Content)?;
    let workspace = choices::workspace(stored, imported.transpose()?.unwrap_or_else(|| robot.clone()));
    Ok((Robot { settings, ..robot }, workspace))
}

fn robot(project: schema::Project) -> Checked<Robot> {
    let parts = project.submodels.len();
    let materials = project.materials.len();
    let mut room = MOST_IMAGE_BYTES;
    ensure((1..=MOST_SUBMODELS).contains(&parts), || format!("it has {parts} submodels, not 1 to {MOST_SUBMODELS}"))?;
    check_tree(project.submodels.iter().map(|part| part.parent))?;
    let gun = |Line(gun): Line<schema::Gun<schema::Vector>>| {
        ensure((gun.submodel as usize) < parts, || format!("there is no submodel {}", gun.submodel))?;
        Ok(Gun { submodel: SubmodelId(gun.submodel), position: point(gun.position)?, direction: unit(gun.direction)? })
    };
    Ok(Robot {
        submodels: each("submodel", project.submodels, |part| submodel(part, materials))?,
        materials: each("material", project.materials, |it| material(it, &mut room))?,
        references: each("reference", project.references, |it| reference(it, &mut room))?,
        guns: each("gun", project.guns, gun)?,
        first_texture: project.first_texture,
        pinned_run: project.pinned_run,
        point_budget: project.point_budget,
        settings: Default::default(),
        wreck: None,
        rigging: project.rigging,
        links: links(project.links),
        clip_shapes: Default::default(),
        fit_record: project.fit.map(|line| line.0),
        stats: project.stats,
        weapons: each("weapon", project.weapons, weapon)?,
        credits: project.credits,
        original: project
            .original
            .map(original)
            .transpose()
            .map_err(|fault| format!("original: {fault}"))?
            .map(Arc::new),
    })
}

fn weapon(schema::Weapon { design, model }: schema::Weapon) -> Checked<crate::model::AddedWeapon> {
    Ok(crate::model::AddedWeapon { design, model: model.map(|model| robot(*model)).transpose()?.map(Arc::new) })
}

fn check_tree(parents: impl Iterator<Item = Option<u32>>) -> Checked<()> {
    let joints: Vec<Joint> =
        parents.map(|parent| Joint { parent: parent.map(SubmodelId), ..Joint::default() }).collect();
    let count = joints.len();
    each("submodel", joints.clone(), |joint| match joint.parent {
        Some(parent) if parent.index() >= count => Err(format!("its parent, {parent}, does not exist")),
        _ => Ok(()),
    })?;
    let skeleton = Skeleton { joints };
    let is_rooted =
        |id| skeleton.lineage(id).last() == Some(SubmodelId::ROOT) && skeleton[SubmodelId::ROOT].parent.is_none();
    each("submodel", skeleton.ids().collect(), |id| {
        ensure(is_rooted(id), || "its parents do not end at submodel 0".into())
    })?;
    Ok(())
}

fn point(vector: schema::Vector) -> Checked<DVec3> {
    ensure(vector.iter().all(|value| value.abs() <= FURTHEST), || format!("{vector:?} is beyond {FURTHEST}"))?;
    Ok(vector.into())
}

/// A direction that is of unit length already is kept to the last bit.
fn unit(vector: schema::Vector) -> Checked<DVec3> {
    let direction = DVec3::from(vector);
    let exact = ((direction.length() - 1.0).abs() < FIX_STEP).then_some(direction);
    exact.or(direction.try_normalize()).ok_or_else(|| format!("{vector:?} is no direction"))
}

fn links(schema::Links { slot, simpler, dying, dead }: schema::Links) -> Links {
    Links { slot, simpler, dying, dead }
}

fn submodel(part: schema::Submodel, materials: usize) -> Checked<Submodel> {
    let plane = |Line(it): Line<schema::Plane>| {
        Checked::Ok(Plane { normal: unit(it.normal)?, offset: point([it.offset; 3])?.x })
    };
    let poses = part.poses.map_or([Angles::ZERO; 5], |poses| poses.0.map(Angles::from_array));
    Ok(Submodel {
        name: part.name,
        joint: Joint { parent: part.parent.map(SubmodelId), pivot: point(part.pivot.0)?, poses },
        pinned_plane: part.pinned_plane.map(plane).transpose()?,
        chunks: each("chunk", part.chunks, |it| chunk(it, materials).map(Arc::new))?,
    })
}

fn chunk(chunk: schema::Chunk, materials: usize) -> Checked<Chunk> {
    let points = each("point", chunk.points, |vector| point(vector.0))?;
    let polygon = |Line(face): Line<schema::Polygon>| {
        let count = face.points.len();
        let uvs = face.uvs.len();
        ensure((3..=MOST_CORNERS).contains(&count), || format!("it has {count} corners, not 3 to {MOST_CORNERS}"))?;
        ensure(uvs == 0 || uvs == count, || format!("it has {count} corners but {uvs} uvs"))?;
        ensure((face.material as usize) < materials, || format!("there is no material {}", face.material))?;
        let corner = |(place, &id): (usize, &u32)| {
            ensure((id as usize) < points.len(), || format!("it uses point {id}, but the chunk has {}", points.len()))?;
            let uv = face.uvs.get(place).map_or(DVec2::ZERO, |&uv| uv.into());
            Ok(Corner { point: PointId(id), uv: point(uv.extend(0.0).into())?.truncate() })
        };
        let corners = face.points.iter().enumerate().map(corner).collect::<Checked<_>>()?;
        Ok(Polygon { corners, material: MaterialId(face.material), glow: face.glow.map(Glow) })
    };
    Ok(Chunk { polygons: each("polygon", chunk.polygons, polygon)?, points })
}

fn material(material: schema::Material, room: &mut u64) -> Checked<Material> {
    let schema::Material { name, emissive, rgb555, bitmap, entry, page, png, unpainted_png, recolour } = material;
    let mut decoded = |png: Option<Blob>| png.map(|png| image(&png, room).map(Arc::new)).transpose();
    let image = decoded(png)?;
    let unpainted = decoded(unpainted_png)?;
    let size = image.as_ref().map(|image| image.dimensions());
    ensure(unpainted.iter().all(|unpainted| Some(unpainted.dimensions()) == size), || {
        "its unpainted_png has another size than its png".into()
    })?;
    ensure(recolour.len() <= MOST_RECOLOURINGS, || format!("it is recoloured over {MOST_RECOLOURINGS} times"))?;
    let recolourings = recolour.into_iter().map(|line| line.0).collect();
    let texture = Texture { image, bitmap, entry, is_page: page, unpainted, recolourings, ..Texture::default() };
    ensure(rgb555.is_none() || texture == Texture::default(), || "it is both a colour and a texture".into())?;
    Ok(Material { name, look: rgb555.map_or(Look::Texture(texture), |colour| Look::Flat(Rgb555(colour))), emissive })
}

fn reference(it: schema::Reference, room: &mut u64) -> Checked<Reference> {
    let schema::Reference { view, centre, width, opacity, png } = it;
    ensure(width > 0.0 && width <= FURTHEST, || format!("its width, {width}, is not above 0 and within {FURTHEST}"))?;
    ensure((0.0..=1.0).contains(&opacity), || format!("its opacity, {opacity}, is not from 0 to 1"))?;
    Ok(Reference { aspect: view, image: Arc::new(image(&png, room)?), centre: point(centre.0)?, width, opacity })
}

fn bytes(blob: &Blob) -> Checked<Vec<u8>> {
    BASE64_STANDARD.decode(blob.concat()).map_err(|error| format!("its base64 is wrong ({error})"))
}

fn image(png: &Blob, room: &mut u64) -> Checked<RgbaImage> {
    let png = bytes(png)?;
    let reader = || ImageReader::with_format(Cursor::new(&png), ImageFormat::Png);
    let unreadable = |error| format!("its image cannot be read ({error})");
    let (width, height) = reader().into_dimensions().map_err(unreadable)?;
    let left = room.checked_sub((u64::from(width) * u64::from(height)).saturating_mul(4));
    *room = left.ok_or(format!("with its {width}x{height} image, the images pass {} MB", MOST_IMAGE_BYTES >> 20))?;
    Ok(reader().decode().map_err(unreadable)?.into_rgba8())
}

fn original(original: schema::Original) -> Checked<StoredModel> {
    let fix = |vector: schema::FixVector| FixVec(vector.map(Fix));
    let count = original.submodels.len();
    ensure((1..=limits::SUBMODELS).contains(&count), || format!("it has {count} submodels"))?;
    ensure(original.poses.as_ref().is_none_or(|it| it.len() == count), || {
        "its poses do not match its submodels".into()
    })?;
    check_tree(original.submodels.iter().map(|part| part.0.parent))?;
    let submodels = original.submodels.into_iter().map(|Line(part)| StoredSubmodel {
        parent: part.parent.map(SubmodelId),
        entry: part.entry,
        offset: fix(part.offset),
        plane_normal: fix(part.plane_normal),
        plane_point: fix(part.plane_point),
        radius: Fix(part.radius),
        min: fix(part.min),
        max: fix(part.max),
    });
    let gun = |Line(it): Line<schema::Gun<_>>| StoredGun {
        submodel: SubmodelId(it.submodel),
        position: fix(it.position),
        direction: fix(it.direction),
    };
    let model = StoredModel {
        polymodel: Polymodel {
            submodels: submodels.collect(),
            min: fix(original.min.0),
            max: fix(original.max.0),
            radius: Fix(original.radius),
            texture_count: original.texture_count,
            first_texture: original.first_texture,
            data: bytes(&original.data)?,
        },
        links: links(original.links.0),
        guns: original.guns.into_iter().map(gun).collect(),
        poses: original.poses.map(|all| all.into_iter().map(|poses| poses.0.map(Angles::from_array)).collect()),
        texture_names: original.texture_names,
    };
    model_data::decode(&model).map_err(|error| error.to_string())?;
    Ok(model)
}
