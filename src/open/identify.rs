//! Tells a file's format from its first bytes, or from its name where the format has no signature.

use std::path::Path;

use crate::format::scene_format::SceneFormat;
use crate::format::{Generation, disk, ham, hog, hxm, pig, pof, pog, pol, project, vham};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileKind {
    Scene,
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

const SIGNATURES: [(&[u8], FileKind); 9] = [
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
const MISTAKES: [(&[u8], &str); 9] = [
    (b"HOG2", "this is a HOG of Descent 3, and Matcen reads those of Descent 1 and 2"),
    (b"LVLP", "this is a level, which holds no models; open the HXM of the same name"),
    (b"Rar!", "this is a RAR archive; unpack it first"),
    (b"7z\xBC\xAF", "this is a 7-Zip archive; unpack it first"),
    (b"\x89PNG", "this is a PNG image, which holds no model"),
    (b"\xFF\xD8\xFF", "this is a JPEG image, which holds no model"),
    (b"version https://git-lfs", "this is a Git LFS pointer, and not the file itself; fetch that with `git lfs pull`"),
    (b"<!DOCTYPE html", "this is a web page; download the file that it shows"),
    (b"<!doctype html", "this is a web page; download the file that it shows"),
];

/// A format's name, its signature if it has one, and its extensions.
type OtherFormat = (&'static str, Option<&'static [u8]>, &'static [&'static str]);

/// Formats of models that Matcen does not read.
const OTHER_FORMATS: [OtherFormat; 22] = [
    ("a MagicaVoxel model", Some(b"VOX "), &["vox"]),
    ("an ASE model", Some(b"*3DSMAX_ASCIIEXPORT"), &["ase"]),
    ("a trueSpace COB model", Some(b"Caligari "), &["cob"]),
    ("a PLY model", Some(b"ply"), &["ply"]),
    ("a USD scene", Some(b"PXR-USDC"), &["usd", "usda", "usdc", "usdz"]),
    ("a Quake model", Some(b"IDP"), &["mdl", "md2", "md3"]),
    ("a DirectX model", Some(b"xof "), &["x"]),
    ("a MilkShape model", Some(b"MS3D"), &["ms3d"]),
    ("an STL model", None, &["stl"]),
    ("a COLLADA scene", None, &["dae"]),
    ("a 3D Studio scene", None, &["3ds", "max"]),
    ("a Maya scene", None, &["ma", "mb"]),
    ("a Cinema 4D scene", None, &["c4d"]),
    ("a LightWave model", None, &["lwo"]),
    ("a SketchUp model", None, &["skp"]),
    ("a Blockbench model", None, &["bbmodel"]),
    ("a 3MF model", None, &["3mf"]),
    ("a CAD drawing", None, &["dxf", "dwg", "step", "stp"]),
    ("a VRML or X3D scene", None, &["wrl", "x3d"]),
    ("a Unity package", None, &["unitypackage"]),
    ("an Unreal asset", None, &["uasset"]),
    ("a model of Descent 3", None, &["oof"]),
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
        let extension = hog::split_name(name).1.to_ascii_lowercase();
        let other_format = OTHER_FORMATS.iter().find(|(_, signature, extensions)| {
            signature.is_some_and(|it| bytes.starts_with(it)) || extensions.contains(&extension.as_str())
        });
        match extension.as_str() {
            _ if bytes.is_empty() => Err("the file is empty; export or copy it again".into()),
            _ if project::is_project(bytes) => Ok(Self::Project),
            project::EXTENSION if is_json => Ok(Self::Project),
            "pig" => Ok(Self::Pig),
            "256" => Ok(Self::Palette),
            "ham" | "vham" if matches!(bytes, [_, 0, 0, 0, ..]) => Ok(Self::VHam),
            _ if bytes.starts_with(b"glTF") => Ok(Self::Scene),
            _ if let Some((format, ..)) = other_format => Err(format!(
                "this is {format}, which Matcen does not read; export it as glTF, FBX or OBJ, with Blender for example"
            )),
            _ if SceneFormat::of(bytes, Path::new(name)).is_some() => Ok(Self::Scene),
            _ => Err(format!(
                "it starts with \"{}\", and so is damaged or not a file that Matcen reads: \
                 glTF, FBX, OBJ, .blend, ZIP, .matcen, POL, POF, HOG, HAM, V-HAM, HXM, HX1, PIG, POG or PG1",
                bytes[..bytes.len().min(4)].escape_ascii()
            )),
        }
    }

    pub fn name(self) -> &'static str {
        ["3D scene", "project", "POL", "POF", "HOG", "HAM", "V-HAM", "HXM", "HX1", "PIG", "POG", "palette"]
            [self as usize]
    }
}
