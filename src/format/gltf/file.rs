//! A glTF file with its buffers, and the images and other files that it names.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use gltf::json::root::Get;
use gltf::json::{self, Index, Root};

use super::extensions::SPECULAR_GLOSSINESS;
use crate::format::disk;
use crate::format::scene::{ImageData, SceneError, read_side_file};
use crate::report::plain;

/// A parsed `.gltf` or `.glb`.
pub struct GltfFile {
    /// The JSON.
    pub root: Root,
    buffers: Vec<Arc<Vec<u8>>>,
    /// The bytes of all buffers that were fetched or unpacked.
    size: u64,
    folder: PathBuf,
}

impl GltfFile {
    /// Parses a file, and reads its buffers from `folder`, except those that are `unneeded`.
    pub(super) fn load(bytes: &[u8], folder: &Path, unneeded: fn(&json::Buffer) -> bool) -> Result<Self, SceneError> {
        let (text, blob) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (Cow::from(bytes), None) };
        let mut file = Self { root: parse_json(&text)?, buffers: Vec::new(), size: 0, folder: folder.into() };
        let mut loaded = HashMap::from([(None, Arc::new(blob.unwrap_or_default().into_owned()))]);
        for (number, buffer) in file.root.buffers.clone().iter().enumerate() {
            if unneeded(buffer) {
                file.add_buffer(Vec::new());
                continue;
            }
            let uri = buffer.uri.as_deref();
            if let Some(uri) = uri.filter(|_| !loaded.contains_key(&uri)) {
                let advice = "keep it beside the .gltf, or export as .glb, which is a single file";
                let data = file.fetch(uri).map_err(|why| SceneError(format!("its geometry is in {why}; {advice}")))?;
                file.make_room(data.len())?;
                loaded.insert(Some(uri), Arc::new(data));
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
    pub fn image_data(&self, image: &json::Image) -> Result<ImageData, String> {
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
            (None, Some(uri)) => match self.local_path(uri) {
                Some(path) => Ok(ImageData::File(path)),
                None => {
                    let bytes = self.fetch(uri).map_err(|why| format!("it is in {why}"))?;
                    Ok(ImageData::Embedded { range: 0..bytes.len(), buffer: Arc::new(bytes) })
                }
            },
            (None, None) => Err("it has no data".into()),
        }
    }

    /// The other files that it names.
    pub fn side_files(&self) -> Vec<PathBuf> {
        let uris = self.root.buffers.iter().map(|buffer| &buffer.uri).chain(self.root.images.iter().map(|i| &i.uri));
        uris.flatten().filter_map(|uri| self.local_path(uri)).collect()
    }

    /// The file that a URI names. None for anything that could reach the network: a URL, or a Windows share.
    fn local_path(&self, uri: &str) -> Option<PathBuf> {
        let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let has_scheme = path.split_once(':').is_some_and(|(before, _)| before.len() > 1 && !before.contains('/'));
        (!has_scheme && !path.starts_with("//") && !path.starts_with("/??")).then(|| self.folder.join(path))
    }

    fn fetch(&self, uri: &str) -> Result<Vec<u8>, String> {
        if uri.starts_with("data:") {
            let data =
                uri.split_once(";base64,").map(|(_, data)| base64::engine::general_purpose::STANDARD.decode(data));
            return data.and_then(Result::ok).ok_or_else(|| "a data URI that is not valid base64".into());
        }
        let path = self.local_path(uri).ok_or_else(|| format!("{}, which is not a local file", plain(uri)))?;
        read_side_file(&path)
    }
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split_glb(bytes: &[u8]) -> Result<Chunks<'_>, SceneError> {
    const HEADER: usize = 12;
    let stated = bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(HEADER, |&n| u32::from_le_bytes(n) as usize);
    let Some(whole) = bytes.get(..stated) else {
        return Err(SceneError(format!(
            "it is cut off, at {} of {stated} bytes; export or copy it again",
            bytes.len()
        )));
    };
    let glb = gltf::Glb::from_slice(whole).map_err(SceneError::damaged)?;
    Ok((glb.json, glb.bin))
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
