//! POF: the output of Parallax's model compiler, with guns, poses and texture names.

use std::collections::BTreeMap;

use binrw::binrw;
use glam::DVec3;

use super::bytes::{FormatError, Reader, Writer, name_bytes};
use super::model_data;
use crate::geometry::Bounds;
use crate::model::{Angles, Fix, FixVec, Pose, StoredGun, StoredModel, StoredSubmodel, SubmodelId, limits};

/// How a POF starts.
pub const SIGNATURE: &[u8] = b"PSPO";
/// The first version in which guns have a direction. It needs no padding, and every game reads it.
const VERSION: i16 = 7;

#[binrw]
#[brw(little)]
struct SubmodelChunk {
    number: i16,
    parent: i16,
    plane_normal: FixVec,
    plane_point: FixVec,
    offset: FixVec,
    radius: Fix,
    entry: u32,
}

/// Reads a POF of Descent 1 or 2.
pub fn read(bytes: &[u8]) -> Result<StoredModel, FormatError> {
    let mut reader = Reader::new(bytes);
    reader.signature(SIGNATURE, "a POF")?;
    let version: i16 = reader.read("the version")?;
    if !(6..=8).contains(&version) {
        let reason = format!("this POF has version {version}, and Descent's have 6 to 8; it may be for FreeSpace");
        return Err(FormatError { byte: SIGNATURE.len(), reason });
    }
    let mut chunks: Vec<([u8; 4], Reader)> = Vec::new();
    // Padding, or DOS's end-of-file mark, may follow the last chunk.
    let padding = bytes.iter().rev().take_while(|byte| [0, 0x1a].contains(byte)).count();
    while reader.rest().len() > padding {
        let tag: [u8; 4] = reader.read("a chunk's tag")?;
        let what = format!("the {} chunk", tag.escape_ascii());
        let length = reader.count(&what)?;
        chunks.push((tag, reader.section(length, &what)?));
    }
    let all = |tag: &'static [u8; 4]| chunks.iter().filter(move |chunk| chunk.0 == *tag).map(|chunk| chunk.1.clone());
    let needed = |tag: &'static [u8; 4]| {
        let reason = || format!("the file ends without its {} chunk; it is cut off or damaged", tag.escape_ascii());
        all(tag).next().ok_or_else(|| reader.fault(reason()))
    };
    let mut model = StoredModel::default();
    read_tree(&mut model, needed(b"OHDR")?, all(b"SOBJ"))?;
    model.polymodel.data = needed(b"IDTA")?.rest().to_vec();
    if let Some(mut chunk) = all(b"TXTR").next() {
        model.polymodel.texture_count = chunk.read("the TXTR chunk")?;
        let names = (0..model.polymodel.texture_count).map(|_| chunk.text("the TXTR chunk"));
        model.texture_names = names.collect::<Result<_, _>>()?;
    }
    let parts = model.polymodel.submodels.len();
    model.guns = all(b"GUNS").next().map_or(Ok(Vec::new()), |chunk| read_guns(chunk, version, parts))?;
    model.poses = Some(all(b"ANIM").next().map_or(Ok(vec![Default::default(); parts]), |c| read_poses(c, parts))?);
    measure_submodels(&mut model);
    Ok(model)
}

fn read_tree<'a>(
    model: &mut StoredModel,
    mut header: Reader,
    chunks: impl Iterator<Item = Reader<'a>>,
) -> Result<(), FormatError> {
    let start = header.clone();
    let polymodel = &mut model.polymodel;
    let count: i32;
    (count, polymodel.radius, polymodel.min, polymodel.max) = header.read("the OHDR chunk")?;
    if !(1..=limits::SUBMODELS as i32).contains(&count) {
        return Err(start.fault(format!("it has {count} submodels, where 1 to {} are possible", limits::SUBMODELS)));
    }
    let mut parts = BTreeMap::new();
    for mut chunk in chunks {
        let SubmodelChunk { number, parent, plane_normal, plane_point, offset, radius, entry } =
            chunk.read("an SOBJ chunk")?;
        let parent = u32::try_from(parent).ok().map(SubmodelId);
        let part = StoredSubmodel { parent, entry, offset, plane_normal, plane_point, radius, ..Default::default() };
        parts.insert(i32::from(number), part);
    }
    let missing = |number| start.fault(format!("it has {count} submodels, but no SOBJ chunk for number {number}"));
    polymodel.submodels = (0..count).map(|n| parts.remove(&n).ok_or_else(|| missing(n))).collect::<Result<_, _>>()?;
    Ok(())
}

fn read_guns(mut chunk: Reader, version: i16, parts: usize) -> Result<Vec<StoredGun>, FormatError> {
    let what = "the GUNS chunk";
    let mut guns = Vec::new();
    for _ in 0..chunk.count(what)? {
        let start = chunk.clone();
        let (number, submodel, position): (i16, u16, FixVec) = chunk.read(what)?;
        if usize::from(submodel) >= parts {
            return Err(start.fault(format!("gun {number} is on submodel {submodel}, but there are only {parts}")));
        }
        let direction = if version >= VERSION { chunk.read(what)? } else { FixVec::nearest(DVec3::Z) };
        guns.push((number, StoredGun { submodel: SubmodelId(submodel.into()), position, direction }));
    }
    guns.sort_by_key(|gun| gun.0);
    Ok(guns.into_iter().map(|gun| gun.1).collect())
}

fn read_poses(mut chunk: Reader, parts: usize) -> Result<Vec<[Angles; 5]>, FormatError> {
    let start = chunk.clone();
    match chunk.read::<u16>("the ANIM chunk")? {
        5 => chunk.many(parts, "the ANIM chunk"),
        count => Err(start.fault(format!("it has {count} poses, where the game needs 5"))),
    }
}

/// A POF leaves out each submodel's box, which the other formats need. Data that cannot be run is reported later.
fn measure_submodels(model: &mut StoredModel) {
    let Ok((_, facts)) = model_data::decode(model) else { return };
    for (part, points) in model.polymodel.submodels.iter_mut().zip(facts.points).filter(|pair| !pair.1.is_empty()) {
        let bounds: Bounds = points.iter().map(|point| point.to_dvec3()).collect();
        part.min = FixVec::nearest(bounds.min);
        part.max = FixVec::nearest(bounds.max);
    }
}

/// Writes a model that is within the engine's limits. A POF has no place for its first texture or its links.
pub fn write(model: &StoredModel) -> Vec<u8> {
    let polymodel = &model.polymodel;
    let mut file = Writer::default();
    file.bytes(SIGNATURE).put(&VERSION);
    let mut chunk = |tag: &[u8; 4], fill: &dyn Fn(&mut Writer)| {
        let mut body = Writer::default();
        fill(&mut body);
        file.bytes(tag).count(body.0.len()).bytes(&body.0);
    };
    chunk(b"TXTR", &|body| {
        body.put(&polymodel.texture_count);
        for entry in 0..usize::from(polymodel.texture_count) {
            let name = model.texture_names.get(entry).map_or("", String::as_str);
            body.0.extend(name_bytes(name).chain([0]));
        }
    });
    chunk(b"OHDR", &|body| {
        body.count(polymodel.submodels.len()).put(&(polymodel.radius, polymodel.min, polymodel.max));
    });
    for (number, part) in (0..).zip(&polymodel.submodels) {
        let &StoredSubmodel { entry, offset, plane_normal, plane_point, radius, .. } = part;
        let parent = part.parent.map_or(-1, |parent| parent.0 as i16);
        chunk(b"SOBJ", &|body| {
            body.put(&SubmodelChunk { number, parent, plane_normal, plane_point, offset, radius, entry });
        });
    }
    chunk(b"GUNS", &|body| {
        body.count(model.guns.len());
        for (number, gun) in (0i16..).zip(&model.guns) {
            body.put(&(number, gun.submodel.0 as i16, gun.position, gun.direction));
        }
    });
    if let Some(poses) = model.poses.as_ref().filter(|poses| poses.iter().any(|part| *part != [Angles::ZERO; 5])) {
        chunk(b"ANIM", &|body| {
            body.put(&(Pose::ALL.len() as i16)).all(poses);
        });
    }
    chunk(b"IDTA", &|body| {
        body.bytes(&polymodel.data);
    });
    file.0
}
