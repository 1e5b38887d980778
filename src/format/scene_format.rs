//! The kinds of file that hold a 3D scene.

use std::path::Path;

use super::disk::{self, has_extension};

/// A kind of file that holds a scene. Where a download has one model in several of them, the earliest here is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SceneFormat {
    Gltf,
    Fbx,
    /// Blender's own file, which only Blender can read.
    Blend,
    Obj,
    /// An archive with a file of another of these formats in it.
    Zip,
}

const EXTENSIONS: [(&str, SceneFormat); 6] = [
    ("glb", SceneFormat::Gltf),
    ("gltf", SceneFormat::Gltf),
    ("fbx", SceneFormat::Fbx),
    ("blend", SceneFormat::Blend),
    ("obj", SceneFormat::Obj),
    ("zip", SceneFormat::Zip),
];

const SIGNATURES: [(&[u8], SceneFormat); 5] = [
    (b"glTF", SceneFormat::Gltf),
    (b"Kaydara FBX Binary", SceneFormat::Fbx),
    (b"; FBX", SceneFormat::Fbx),
    (b"BLENDER", SceneFormat::Blend),
    (b"PK\x03\x04", SceneFormat::Zip),
];

/// Blender compresses its files with gzip up to version 2, and with Zstandard since.
const COMPRESSED_BLEND: [&[u8]; 2] = [b"\x1F\x8B", b"\x28\xB5\x2F\xFD"];

impl SceneFormat {
    /// The format that a file's name promises.
    pub fn named(path: &Path) -> Option<Self> {
        EXTENSIONS.iter().find(|(extension, _)| has_extension(path, extension)).map(|&(_, format)| format)
    }

    /// The format of a file. Its name counts only where its first bytes do not tell.
    pub fn of(bytes: &[u8], path: &Path) -> Option<Self> {
        if let Some(&(_, format)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
            return Some(format);
        }
        if disk::without_bom(bytes).trim_ascii_start().starts_with(b"{") {
            return Some(Self::Gltf);
        }
        let is_compressed = COMPRESSED_BLEND.iter().any(|signature| bytes.starts_with(signature));
        Self::named(path)
            .filter(|&format| matches!(format, Self::Fbx | Self::Obj) || format == Self::Blend && is_compressed)
    }
}

/// Whether a file is named as a scene, which the editor can follow.
pub(crate) fn is_scene(path: &Path) -> bool {
    SceneFormat::named(path).is_some()
}
