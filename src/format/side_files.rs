//! Finds the buffers, material libraries and images that a scene names, beside it on disk or in its archive.
//!
//! Most downloads were made on Windows, so names match in any letter case.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk;
use super::scene::{ImageData, read_side_file};
use super::zip_archive::ZipArchive;
use crate::report::plain;

/// Where an image is looked for by its file name alone. An FBX often names a folder of its author's computer.
const IMAGE_FOLDERS: [&str; 5] = ["", "textures/", "texture/", "../textures/", "../"];

/// The files round a scene's own file.
pub(crate) struct SideFiles<'a> {
    /// None for a scene on disk.
    archive: Option<&'a ZipArchive<'a>>,
    /// The folder of the scene's file, on disk or in the archive.
    folder: &'a Path,
    named_paths: RefCell<Vec<PathBuf>>,
}

impl<'a> SideFiles<'a> {
    /// For the scene at `path`, which is in `archive` or else on disk.
    pub fn round(path: &'a Path, archive: Option<&'a ZipArchive<'a>>) -> Self {
        Self { archive, folder: path.parent().unwrap_or(path), named_paths: RefCell::default() }
    }

    /// The files on disk that have been asked for, whether or not they are there.
    pub fn into_paths(self) -> Vec<PathBuf> {
        self.named_paths.into_inner()
    }

    /// Reads a file. The error completes the words "it is in".
    pub fn read(&self, name: &str) -> Result<Arc<Vec<u8>>, String> {
        let name = local_name(name)?;
        match self.archive {
            Some(archive) => archive.unpack(self.index_in(archive, &name).ok_or_else(|| not_in_archive(&name))?),
            None => read_side_file(&self.noted(self.path_of(&name))).map(Arc::new),
        }
    }

    /// Where an image is: at its path, or else under its file name in a usual folder.
    pub fn image(&self, name: &str) -> ImageData {
        let file_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let moved = IMAGE_FOLDERS.iter().filter_map(|folder| local_name(&format!("{folder}{file_name}")).ok());
        let mut names = local_name(name).into_iter().chain(moved);
        let found = match self.archive {
            Some(archive) => {
                let is_namesake = |other: &String| other.rsplit('/').next().is_some_and(|it| is_same(it, file_name));
                let index = names.find_map(|name| self.index_in(archive, &name));
                let index = index.or_else(|| archive.names().iter().position(is_namesake));
                let bytes = index.ok_or_else(|| not_in_archive(name)).and_then(|index| archive.unpack(index));
                bytes.map(|buffer| ImageData::Embedded { range: 0..buffer.len(), buffer })
            }
            None => {
                let path = names.map(|name| self.path_of(&name)).find(|path| path.is_file());
                let path = path.map_or_else(|| local_name(name).map(|name| self.folder.join(name)), Ok);
                path.map(|path| ImageData::File(self.noted(path)))
            }
        };
        found.unwrap_or_else(|why| ImageData::Unavailable(format!("it is in {why}")))
    }

    fn noted(&self, path: PathBuf) -> PathBuf {
        self.named_paths.borrow_mut().push(path.clone());
        path
    }

    fn path_of(&self, name: &str) -> PathBuf {
        let exact = self.folder.join(name);
        if exact.exists() {
            return exact;
        }
        let step = |folder: PathBuf, part| disk::in_any_case(&folder.join(part));
        Path::new(name).components().fold(self.folder.into(), step)
    }

    fn index_in(&self, archive: &ZipArchive, name: &str) -> Option<usize> {
        let folder = self.folder.to_string_lossy();
        let mut parts = Vec::new();
        for part in folder.split('/').chain(name.split('/')) {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop()?,
                _ => parts.push(part),
            }
        }
        let wanted = parts.join("/");
        archive.names().iter().position(|other| is_same(other, &wanted))
    }
}

fn is_same(name: &str, other: &str) -> bool {
    name.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}

fn not_in_archive(name: &str) -> String {
    format!("{}, which is not in the archive", plain(name))
}

/// A name with `/` between its folders. It is an error if it could reach the network, as a URL or a Windows share.
fn local_name(name: &str) -> Result<String, String> {
    let path = name.replace('\\', "/");
    let has_scheme = path.split_once(':').is_some_and(|(before, _)| before.len() > 1 && !before.contains('/'));
    if has_scheme || path.starts_with("//") || path.starts_with("/??") {
        return Err(format!("{}, which is not a local file", plain(name)));
    }
    Ok(path)
}
