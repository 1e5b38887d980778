//! Tells a file's format from its first bytes, or from its name where the format has no signature.

use crate::format::{Generation, disk, ham, hog, hxm, pig, pof, pog, pol, project, vham};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileKind {
    Gltf,
    Project,
    Pol,
    Pof,
    Hog,
    Ham,
    VHam,
    Hxm,
    Hx1,
    Pig,
    Pog,
    Palette,
}

const SIGNATURES: [(&[u8], FileKind); 10] = [
    (b"glTF", FileKind::Gltf),
    (pol::SIGNATURE, FileKind::Pol),
    (pof::SIGNATURE, FileKind::Pof),
    (hog::SIGNATURES[0], FileKind::Hog),
    (hog::SIGNATURES[1], FileKind::Hog),
    (ham::SIGNATURE, FileKind::Ham),
    (vham::SIGNATURE, FileKind::VHam),
    (hxm::SIGNATURE, FileKind::Hxm),
    (pig::SIGNATURE, FileKind::Pig),
    (pog::SIGNATURE, FileKind::Pog),
];

/// The signatures of files that people may try to open by mistake, each with what to do instead.
const MISTAKES: [(&[u8], &str); 5] = [
    (b"BLENDER", "this is Blender's own file; export it with File > Export > glTF 2.0"),
    (b"\x28\xB5\x2F\xFD", "this is a compressed file, perhaps Blender's own; export it with File > Export > glTF 2.0"),
    (b"HOG2", "this is a HOG of Descent 3, and Matcen reads those of Descent 1 and 2"),
    (b"LVLP", "this is a level, which holds no models; open the HXM of the same name"),
    (b"PK\x03\x04", "this is a ZIP archive; unpack it first"),
];

impl FileKind {
    pub fn of(bytes: &[u8], name: &str) -> Result<Self, String> {
        if let Some((_, kind)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
            let is_hx1 = *kind == FileKind::Hxm && Generation::of_file(name) == Generation::Descent1;
            return Ok(if is_hx1 { FileKind::Hx1 } else { *kind });
        }
        if let Some((_, mistake)) = MISTAKES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
            return Err(mistake.to_string());
        }
        let is_json = disk::without_bom(bytes).trim_ascii_start().starts_with(b"{");
        match hog::split_name(name).1.to_ascii_lowercase().as_str() {
            _ if bytes.is_empty() => Err("the file is empty; export or copy it again".into()),
            _ if project::is_project(bytes) => Ok(Self::Project),
            project::EXTENSION if is_json => Ok(Self::Project),
            "pig" => Ok(Self::Pig),
            "256" => Ok(Self::Palette),
            "ham" | "vham" if matches!(bytes, [_, 0, 0, 0, ..]) => Ok(Self::VHam),
            _ if is_json => Ok(Self::Gltf),
            "obj" | "fbx" | "stl" | "dae" | "ply" | "3ds" => {
                Err("Matcen reads meshes as glTF; import this into Blender, and use File > Export > glTF 2.0".into())
            }
            _ => Err(format!(
                "it starts with \"{}\", and so is damaged or not a file that Matcen reads: \
                 glTF, .matcen, POL, POF, HOG, HAM, V-HAM, HXM, HX1, PIG, POG or PG1",
                bytes[..bytes.len().min(4)].escape_ascii()
            )),
        }
    }

    pub fn name(self) -> &'static str {
        ["glTF", "project", "POL", "POF", "HOG", "HAM", "V-HAM", "HXM", "HX1", "PIG", "POG", "palette"][self as usize]
    }
}
