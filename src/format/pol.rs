//! POL: one model, as Polytron32 and HAXMEDIT exchange it.
//!
//! The specification gives a 16-byte header that ends in a count of blocks, but one reader of the time expects 12
//! bytes. Matcen reads both and writes 16.

use super::bytes::{FormatError, Reader, Writer};
use super::polymodel::{Header, ModelEntry};
use crate::model::{StoredModel, limits};

/// How a POL starts.
pub const SIGNATURE: &[u8] = b"HMEL";
const BLOCKS: i32 = 4;

/// Reads a POL.
pub fn read(bytes: &[u8]) -> Result<StoredModel, FormatError> {
    let mut reader = Reader::new(bytes);
    reader.signature(SIGNATURE, "a POL")?;
    reader.version(&[1], "a POL")?;
    let slot: i32 = reader.read("the header")?;
    if reader.rest().len() < Header::SIZE {
        let reason = "this is too short for a model: it is cut off, or a robot, joint or weapon under the wrong name";
        return Err(reader.fault(reason));
    }
    // The long header ends in 4 and is followed by a count of submodels, at most 10. After a short header that count
    // may be 4 too, but the number after it is then the size of the data, which is far above 10.
    let (first, second): (i32, i32) = reader.clone().read("the header")?;
    if first == BLOCKS && second <= limits::SUBMODELS as i32 {
        reader.take(4, "the header")?;
    }
    Ok(ModelEntry::read(&mut reader)?.to_model(slot.try_into().unwrap_or(0)))
}

/// Writes a model that is within the engine's limits. A POL has no place for guns, poses or texture names.
pub fn write(model: &StoredModel) -> Vec<u8> {
    let mut writer = Writer::default();
    writer.bytes(SIGNATURE).put(&(1i32, model.links.slot, BLOCKS));
    ModelEntry::new(model).write(&mut writer);
    writer.0
}
