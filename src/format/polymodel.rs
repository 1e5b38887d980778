//! The polymodel record, as POL, HAM, HXM and Descent 1's PIG hold it.

use binrw::binrw;

use super::bytes::{FormatError, Reader, Writer};
use crate::model::limits::SUBMODELS;
use crate::model::{Fix, FixVec, Links, Polymodel, StoredModel, StoredSubmodel, SubmodelId};

const NO_PARENT: u8 = 255;
/// The game takes any slot from here on to mean none.
const MODEL_SLOTS: u32 = 200;

/// The 734 bytes that describe a model, with whatever stale values they hold.
#[binrw]
#[brw(little)]
#[br(import(padding: usize))]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Header {
    submodel_count: i32,
    data_size: u32,
    #[br(pad_after = padding)]
    pointer: u32,
    entries: [u32; SUBMODELS],
    offsets: [FixVec; SUBMODELS],
    plane_normals: [FixVec; SUBMODELS],
    plane_points: [FixVec; SUBMODELS],
    radii: [Fix; SUBMODELS],
    parents: [u8; SUBMODELS],
    mins: [FixVec; SUBMODELS],
    maxs: [FixVec; SUBMODELS],
    min: FixVec,
    max: FixVec,
    radius: Fix,
    texture_count: u8,
    first_texture: u16,
    simpler: u8,
}

impl Header {
    pub const SIZE: usize = 734;

    pub fn read(reader: &mut Reader) -> Result<Self, FormatError> {
        Self::read_padded(reader, 0)
    }

    /// Reads a header that has `padding` extra bytes after its pointer.
    fn read_padded(reader: &mut Reader, padding: usize) -> Result<Self, FormatError> {
        let before = reader.clone();
        let header: Self = reader.read_with((padding,), "a polymodel record")?;
        if !(1..=SUBMODELS as i32).contains(&header.submodel_count) {
            let count = header.submodel_count;
            return Err(before.fault(format!("a model has {count} submodels, where 1 to {SUBMODELS} are possible")));
        }
        Ok(header)
    }

    /// Reads the data that it describes.
    pub(crate) fn with_data(self, reader: &mut Reader) -> Result<ModelEntry, FormatError> {
        let data = reader.take(self.data_size as usize, "the model data")?.to_vec();
        Ok(ModelEntry { header: self, data, dying: -1, dead: -1 })
    }
}

/// One model of a container, exactly as it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelEntry {
    pub(super) header: Header,
    pub(super) data: Vec<u8>,
    pub(super) dying: i32,
    pub(super) dead: i32,
}

impl ModelEntry {
    /// The entry for a model that is within the engine's limits.
    pub fn new(model: &StoredModel) -> Self {
        let polymodel = &model.polymodel;
        let links = &model.links;
        let parts = &polymodel.submodels[..polymodel.submodels.len().min(SUBMODELS)];
        fn column<T: Default>(parts: &[StoredSubmodel], field: impl Fn(&StoredSubmodel) -> T) -> [T; SUBMODELS] {
            std::array::from_fn(|index| parts.get(index).map(&field).unwrap_or_default())
        }
        let header = Header {
            submodel_count: parts.len() as i32,
            data_size: polymodel.data.len() as u32,
            // DOS hands this field of an HXM to `free`.
            pointer: 0,
            entries: column(parts, |part| part.entry),
            offsets: column(parts, |part| part.offset),
            plane_normals: column(parts, |part| part.plane_normal),
            plane_points: column(parts, |part| part.plane_point),
            radii: column(parts, |part| part.radius),
            parents: column(parts, |part| part.parent.map_or(NO_PARENT, |parent| parent.0 as u8)),
            mins: column(parts, |part| part.min),
            maxs: column(parts, |part| part.max),
            min: polymodel.min,
            max: polymodel.max,
            radius: polymodel.radius,
            texture_count: polymodel.texture_count as u8,
            first_texture: polymodel.first_texture,
            simpler: links.simpler.map_or(0, |slot| slot.wrapping_add(1)),
        };
        let link = |slot: Option<u32>| slot.map_or(-1, |slot| slot as i32);
        Self { header, data: polymodel.data.clone(), dying: link(links.dying), dead: link(links.dead) }
    }

    /// The model, with links that say that it comes from `slot`. It has no guns, poses or texture names.
    pub fn to_model(&self, slot: u32) -> StoredModel {
        let header = &self.header;
        let submodel = |index: usize| StoredSubmodel {
            parent: Some(header.parents[index]).filter(|&parent| parent != NO_PARENT).map(|id| SubmodelId(id.into())),
            entry: header.entries[index],
            offset: header.offsets[index],
            plane_normal: header.plane_normals[index],
            plane_point: header.plane_points[index],
            radius: header.radii[index],
            min: header.mins[index],
            max: header.maxs[index],
        };
        let polymodel = Polymodel {
            submodels: (0..self.submodel_count()).map(submodel).collect(),
            min: header.min,
            max: header.max,
            radius: header.radius,
            texture_count: header.texture_count.into(),
            first_texture: header.first_texture,
            data: self.data.clone(),
        };
        StoredModel { polymodel, links: self.links(slot), ..StoredModel::default() }
    }

    /// Its ties to other models, if it is in `slot`.
    pub fn links(&self, slot: u32) -> Links {
        let link = |slot: i32| u32::try_from(slot).ok().filter(|&slot| slot < MODEL_SLOTS);
        Links { slot, simpler: self.header.simpler.checked_sub(1), dying: link(self.dying), dead: link(self.dead) }
    }

    /// How many submodels it has.
    pub fn submodel_count(&self) -> usize {
        self.header.submodel_count as usize
    }

    /// Its model data.
    pub fn data(&self) -> &[u8] {
        &self.data
    }

    /// Its collision radius.
    pub fn radius(&self) -> f64 {
        self.header.radius.to_f64()
    }

    /// Its run of the Polymodel Texture List.
    pub fn texture_run(&self) -> std::ops::Range<usize> {
        let first = usize::from(self.header.first_texture);
        first..first + usize::from(self.header.texture_count)
    }

    /// Reads record, data and links in a row, as a POL and an HXM have them.
    pub(super) fn read(reader: &mut Reader) -> Result<Self, FormatError> {
        Self::read_padded(reader, 0)
    }

    /// Reads an entry whose record has `padding` extra bytes after its pointer.
    pub(super) fn read_padded(reader: &mut Reader, padding: usize) -> Result<Self, FormatError> {
        let entry = Header::read_padded(reader, padding)?.with_data(reader)?;
        let (dying, dead) = reader.read("the dying and dead models")?;
        Ok(Self { dying, dead, ..entry })
    }

    /// Reads a count, then all records, all data, all dying and all dead slots, as a HAM has them.
    pub(super) fn read_table(reader: &mut Reader) -> Result<Vec<Self>, FormatError> {
        let mut models = Self::read_unlinked(reader)?;
        let count = models.len();
        Self::read_links(&mut models, count, reader)?;
        Ok(models)
    }

    pub(super) fn read_unlinked(reader: &mut Reader) -> Result<Vec<Self>, FormatError> {
        let headers = (0..reader.count("the models")?).map(|_| Header::read(reader)).collect::<Result<Vec<_>, _>>()?;
        headers.into_iter().map(|header| header.with_data(reader)).collect()
    }

    /// Reads `count` dying slots, then as many dead ones.
    pub(super) fn read_links(models: &mut [Self], count: usize, reader: &mut Reader) -> Result<(), FormatError> {
        let dying = reader.many(count, "the dying models")?;
        let dead = reader.many(count, "the dead models")?;
        for (model, links) in models.iter_mut().zip(dying.into_iter().zip(dead)) {
            (model.dying, model.dead) = links;
        }
        Ok(())
    }

    pub(super) fn write_table(models: &[Self], writer: &mut Writer) {
        writer.count(models.len());
        models.iter().fold(&mut *writer, |writer, model| writer.put(&model.header));
        models.iter().fold(&mut *writer, |writer, model| writer.bytes(&model.data));
        models.iter().fold(&mut *writer, |writer, model| writer.put(&model.dying));
        models.iter().fold(writer, |writer, model| writer.put(&model.dead));
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        writer.put(&self.header).bytes(&self.data).put(&(self.dying, self.dead));
    }
}
