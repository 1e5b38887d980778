//! Reads a scene of any format, and finds the one model in a zip archive or a folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::blender::{self, find_blender};
use super::layer::Outcome;
use crate::format::scene::Scene;
use crate::format::scene_format::SceneFormat;
use crate::format::side_files::SideFiles;
use crate::format::zip_archive::ZipArchive;
use crate::format::{disk, fbx, gltf};
use crate::report::{Advice, listed, plain};

/// How many levels of folders are searched for a model, and how many names in all.
const MAX_FOLDER_DEPTH: usize = 4;
const MAX_NAMES: usize = 20_000;

/// Reads the scene in the file at `path`. Also returns the other files on disk that it names. `entry` picks from an
/// archive, and `blender` is the program that the user named for a `.blend`.
pub(super) fn read_scene(
    bytes: &[u8],
    path: &Path,
    entry: Option<&str>,
    blender: Option<&Path>,
) -> Outcome<(Scene, Vec<PathBuf>)> {
    if SceneFormat::of(bytes, path) == Some(SceneFormat::Zip) {
        let archive = ZipArchive::read(bytes)?;
        let index = choose_model(archive.names(), entry)?;
        let name = &archive.names()[index];
        let bytes = archive.unpack(index).map_err(|why| format!("its model is in {why}"))?;
        let files = SideFiles::round(Path::new(name), Some(&archive));
        let scene = parse(&bytes, Path::new(name), None, &files, blender)
            .map_err(|error| format!("in {}, {error}", plain(name)))?;
        return Ok((scene, Vec::new()));
    }
    if entry.is_some() {
        return Err("a 3D scene holds one robot, so there is nothing to pick".into());
    }
    let files = SideFiles::round(path, None);
    let scene = parse(bytes, path, Some(path), &files, blender)?;
    Ok((scene, files.into_paths()))
}

fn parse(
    bytes: &[u8],
    name: &Path,
    on_disk: Option<&Path>,
    files: &SideFiles,
    blender: Option<&Path>,
) -> Outcome<Scene> {
    Ok(match SceneFormat::of(bytes, name) {
        Some(SceneFormat::Gltf) => gltf::read(bytes, files)?,
        Some(format @ (SceneFormat::Fbx | SceneFormat::Obj)) => fbx::read(bytes, format, name, files)?,
        Some(SceneFormat::Blend) => gltf::read(&blender::export(&find_blender(blender)?, bytes, on_disk)?, files)?,
        Some(SceneFormat::Zip) | None => return Err("it is not a glTF, FBX, OBJ or .blend file".into()),
    })
}

/// The model in a folder: the one that `entry` names, or else the only one.
pub(super) fn model_in_folder(folder: &Path, entry: Option<&str>) -> Outcome<PathBuf> {
    let mut names: Vec<String> = Vec::new();
    let mut pending = vec![(String::new(), 0)];
    while let Some((prefix, depth)) = pending.pop().filter(|_| names.len() < MAX_NAMES) {
        for name in disk::names_in(&folder.join(&prefix)).unwrap_or_default() {
            let name = format!("{prefix}{name}");
            if depth < MAX_FOLDER_DEPTH && !is_hidden(&name) && folder.join(&name).is_dir() {
                pending.push((format!("{name}/"), depth + 1));
            }
            names.extend(folder.join(&name).is_file().then_some(name));
        }
    }
    Ok(folder.join(&names[choose_model(&names, entry)?]))
}

/// The one model in a download's folder. None if `path` is a file, a game's folder, or a folder with several models.
pub fn sole_model_in(path: &Path) -> Option<PathBuf> {
    let is_of_game = |name: &String| ["hog", "pig", "ham"].iter().any(|it| disk::has_extension(Path::new(name), it));
    let is_download = !disk::names_in(path).ok()?.iter().any(is_of_game);
    is_download.then(|| model_in_folder(path, None).ok()).flatten()
}

/// Whether a name is one of those that operating systems leave in folders and archives.
fn is_hidden(name: &str) -> bool {
    name.split('/').any(|part| part == "__MACOSX" || part.starts_with('.') && part != ".")
}

/// The index of the model that `entry` names, or else of the only one. Files with the same name and different formats
/// are one model.
fn choose_model(names: &[String], entry: Option<&str>) -> Outcome<usize> {
    let stem = |name: &str| Path::new(name).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_wanted = |name: &str| {
        let file_name = name.rsplit('/').next().unwrap_or(name);
        entry.is_none_or(|entry| [name, file_name, &stem(name)].iter().any(|it| it.eq_ignore_ascii_case(entry)))
    };
    let mut models: BTreeMap<String, Vec<(SceneFormat, usize)>> = BTreeMap::new();
    for (index, name) in names.iter().enumerate().filter(|(_, name)| !is_hidden(name) && is_wanted(name)) {
        if let Some(format) = SceneFormat::named(Path::new(name)).filter(|&format| format != SceneFormat::Zip) {
            models.entry(stem(name)).or_default().push((format, index));
        }
    }
    let mut choices = Vec::new();
    for files in models.values() {
        // Files of one name and one format, in different folders, are different models.
        let best_format = files.iter().map(|file| file.0).min();
        let mut best: Vec<usize> = files.iter().filter(|it| Some(it.0) == best_format).map(|it| it.1).collect();
        best.dedup_by_key(|index| Path::new(&names[*index]).parent());
        choices.extend(best);
    }
    match (&choices[..], entry) {
        (&[only], _) => Ok(only),
        ([], Some(entry)) => Err(format!("it holds no model \"{}\"", plain(entry)).into()),
        ([], None) => Err("it holds no glTF, FBX, OBJ or .blend file; unpack anything else, and open that".into()),
        _ => {
            let list = listed(choices.iter().map(|&index| plain(&names[index])));
            Err(Advice::Entry.because(format!("it holds {} models: {list}", choices.len())).into())
        }
    }
}
