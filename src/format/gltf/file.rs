//! A glTF file with its buffers, and the images and other files that it names.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use gltf::json::root::Get;
use gltf::json::{self, Index, Root};

use super::extensions::SPECULAR_GLOSSINESS;
use crate::format::disk;
use crate::format::scene::{ImageData, SceneError};
use crate::format::side_files::SideFiles;
use crate::report::plain;

/// A parsed `.gltf` or `.glb`.
pub struct GltfFile {
    /// The JSON.
    pub root: Root,
    buffers: Vec<Arc<Vec<u8>>>,
    /// The bytes of all buffers that were fetched or unpacked.
    size: u64,
}

impl GltfFile {
    /// Parses a file, and reads its buffers, except those that are `unneeded`.
    pub(super) fn load(
        bytes: &[u8],
        files: &SideFiles,
        unneeded: fn(&json::Buffer) -> bool,
    ) -> Result<Self, SceneError> {
        let [text, blob] = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { [bytes, &[]] };
        let mut file = Self { root: parse_json(text)?, buffers: Vec::new(), size: 0 };
        let mut loaded = HashMap::from([(None, Arc::new(blob.to_vec()))]);
        for (number, buffer) in file.root.buffers.clone().iter().enumerate() {
            if unneeded(buffer) {
                file.add_buffer(Vec::new());
                continue;
            }
            let uri = buffer.uri.as_deref();
            if let Some(uri) = uri.filter(|_| !loaded.contains_key(&uri)) {
                let advice = "keep it beside the .gltf, or export as .glb, which is a single file";
                let data = embedded_in(uri).unwrap_or_else(|| files.read(&file_name(uri)));
                let data = data.map_err(|why| SceneError(format!("its geometry is in {why}; {advice}")))?;
                file.make_room(data.len())?;
                loaded.insert(Some(uri), data);
            }
            let found = loaded[&uri].len() as u64;
            let wanted = buffer.byte_length.0;
            if found < wanted {
                let name = uri.filter(|uri| !uri.starts_with("data:")).map_or(format!("buffer {number}"), plain);
                return Err(SceneError(format!("{name} is cut off, at {found} of {wanted} bytes; export it again")));
            }
            file.buffers.push(loaded[&uri].clone());
        }
        Ok(file)
    }

    /// How many more bytes its buffers may take.
    pub(super) fn room(&self) -> u64 {
        disk::MAX_FILE_BYTES - self.size
    }

    /// Adds to the count of buffer bytes. It is an error if they pass the limit.
    pub(super) fn make_room(&mut self, bytes: usize) -> Result<(), SceneError> {
        if bytes as u64 > self.room() {
            return Err(SceneError(format!(
                "its buffers pass {} MB; export the robot alone",
                disk::MAX_FILE_BYTES >> 20
            )));
        }
        self.size += bytes as u64;
        Ok(())
    }

    /// Adds a buffer, and returns its number.
    pub(super) fn add_buffer(&mut self, bytes: Vec<u8>) -> usize {
        self.buffers.push(Arc::new(bytes));
        self.buffers.len() - 1
    }

    /// A range of a buffer, if it has one.
    pub(super) fn bytes(&self, buffer: usize, offset: u64, length: u64) -> Option<&[u8]> {
        self.buffers.get(buffer)?.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
    }

    /// The item at an index.
    pub fn get<T>(&self, index: Index<T>) -> Result<&T, SceneError>
    where
        Root: Get<T>,
    {
        let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default().to_lowercase();
        self.root.get(index).ok_or_else(|| SceneError::damaged(format!("it uses {kind} {index}, which does not exist")))
    }

    /// The bytes of a buffer view, and their stride if they have one.
    pub(super) fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>), SceneError> {
        let view = self.get(index)?;
        let bytes = self.bytes(view.buffer.value(), view.byte_offset.unwrap_or_default().0, view.byte_length.0);
        let outside = || SceneError::damaged(format!("buffer view {index} lies outside its buffer"));
        Ok((bytes.ok_or_else(outside)?, view.byte_stride.map(|stride| stride.0)))
    }

    /// Where the encoded bytes of an image are.
    pub(crate) fn image_data(&self, image: &json::Image, files: &SideFiles) -> Result<ImageData, String> {
        match (image.buffer_view, &image.uri) {
            (Some(index), _) => {
                let length = self.view(index).map_err(|error| error.0)?.0.len();
                let view = &self.root.buffer_views[index.value()];
                let start = view.byte_offset.unwrap_or_default().0 as usize;
                Ok(ImageData::Embedded {
                    buffer: self.buffers[view.buffer.value()].clone(),
                    range: start..start + length,
                })
            }
            (None, Some(uri)) => match embedded_in(uri).transpose().map_err(|why| format!("it is in {why}"))? {
                Some(buffer) => Ok(ImageData::Embedded { range: 0..buffer.len(), buffer }),
                None => Ok(files.image(&file_name(uri))),
            },
            (None, None) => Err("it has no data".into()),
        }
    }
}

/// The bytes of a data URI. None for any other URI.
fn embedded_in(uri: &str) -> Option<Result<Arc<Vec<u8>>, String>> {
    let data = uri.strip_prefix("data:")?.split_once(";base64,");
    let bytes = data.and_then(|(_, data)| base64::engine::general_purpose::STANDARD.decode(data).ok());
    Some(bytes.map(Arc::new).ok_or_else(|| "a data URI that is not valid base64".into()))
}

fn file_name(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into()
}

/// The JSON and the binary chunk of a `.glb`. The format asks readers to pass over chunks of any other type.
fn split_glb(bytes: &[u8]) -> Result<[&[u8]; 2], SceneError> {
    const HEADER: usize = 12;
    let number_at = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let stated = number_at(bytes, 8).unwrap_or(HEADER);
    let Some(whole) = bytes.get(..stated) else {
        return Err(SceneError(format!(
            "it is cut off, at {} of {stated} bytes; export or copy it again",
            bytes.len()
        )));
    };
    if let Some(version) = number_at(whole, 4).filter(|&version| version != 2) {
        return Err(SceneError(format!("it is glTF {version}; export it as glTF 2.0")));
    }
    let mut text = None;
    let mut blob = None;
    let mut rest = whole.get(HEADER..).unwrap_or_default();
    while let Some((header, body)) = rest.split_first_chunk::<8>() {
        let chunk = number_at(header, 0).and_then(|length| body.split_at_checked(length));
        let (contents, after) = chunk.ok_or_else(|| SceneError::damaged("a chunk reaches past the end of the file"))?;
        match &header[4..] {
            b"JSON" => text = text.or(Some(contents)),
            b"BIN\0" => blob = blob.or(Some(contents)),
            _ => {}
        }
        rest = after;
    }
    Ok([text.ok_or_else(|| SceneError::damaged("it has no JSON chunk"))?, blob.unwrap_or_default()])
}

/// Writes each number such as `4.0` as `4`. Some exporters write counts and indices so, and JSON allows it.
fn make_whole_numbers_integers(value: &mut serde_json::Value) {
    match value {
        serde_json::Value::Array(items) => items.iter_mut().for_each(make_whole_numbers_integers),
        serde_json::Value::Object(fields) => fields.values_mut().for_each(make_whole_numbers_integers),
        serde_json::Value::Number(number) if number.is_f64() => {
            let is_count = |float: &f64| float.is_sign_positive() && f64::from(*float as u32) == *float;
            if let Some(float) = number.as_f64().filter(is_count) {
                *number = (float as u32).into();
            }
        }
        _ => {}
    }
}

/// The objects in one of the lists of a JSON object.
fn items<'a>(
    value: &'a mut serde_json::Value,
    list: &str,
) -> impl Iterator<Item = &'a mut serde_json::Map<String, serde_json::Value>> {
    value.get_mut(list).and_then(|list| list.as_array_mut()).into_iter().flatten().filter_map(|it| it.as_object_mut())
}

fn parse_json(text: &[u8]) -> Result<Root, SceneError> {
    let mut value: serde_json::Value = serde_json::from_slice(disk::without_bom(text)).map_err(|error| {
        let fault = if error.is_eof() { "its JSON is cut off" } else { "its JSON is not valid" };
        SceneError(format!("{fault} ({error}); export it again"))
    })?;
    match value.pointer("/asset/version").and_then(|version| version.as_str()) {
        Some(version) if version.starts_with("2.") => {}
        Some(version) => return Err(SceneError(format!("it is glTF {}; export it as glTF 2.0", plain(version)))),
        None => return Err(SceneError("it is JSON, but not glTF: it has no asset version".into())),
    }
    make_whole_numbers_integers(&mut value);
    // The format lets an empty scene leave its nodes out, and a channel its node. The crate's schema does not.
    for scene in items(&mut value, "scenes") {
        scene.entry("nodes").or_insert(serde_json::json!([]));
    }
    for channels in items(&mut value, "animations").filter_map(|it| it.get_mut("channels")?.as_array_mut()) {
        channels.retain(|channel| channel.pointer("/target/node").is_some());
    }
    for material in items(&mut value, "materials") {
        if let Some(older) = material.get("extensions").and_then(|all| all.get(SPECULAR_GLOSSINESS)) {
            let renamed = [("diffuseFactor", "baseColorFactor"), ("diffuseTexture", "baseColorTexture")];
            let usual = renamed.into_iter().filter_map(|(old, new)| Some((new, older.get(old)?.clone()))).collect();
            material.insert("pbrMetallicRoughness".into(), usual);
        }
    }
    serde_json::from_value(value).map_err(SceneError::damaged)
}
