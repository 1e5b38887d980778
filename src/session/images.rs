//! Reading an image for a material, or to model from.

use std::path::PathBuf;

use image::{DynamicImage, RgbaImage};

use super::file_name::name_of;
use super::prompt::Next;
use super::state::{Event, Screen, Session};
use crate::edit::ops;
use crate::format::{disk, picture};
use crate::model::{Look, MaterialId, Texture};
use crate::report::Progress;

/// Every adapter takes a texture of this side, and a larger reference image would only slow each save.
const LONGEST_REFERENCE_SIDE: u32 = 2048;

/// An image that is no larger than a reference image may be.
pub fn shrink_reference(image: RgbaImage) -> RgbaImage {
    no_larger_than(image, LONGEST_REFERENCE_SIDE)
}

pub(super) fn no_larger_than(image: RgbaImage, side: u32) -> RgbaImage {
    if image.width().max(image.height()) <= side {
        return image;
    }
    DynamicImage::from(image).thumbnail(side, side).into_rgba8()
}

pub(super) fn read_picture(path: &std::path::Path) -> Result<RgbaImage, String> {
    picture::read(&disk::read(path).map_err(|error| error.to_string())?)
}

impl Session {
    /// Reads an image for a material, or for a new one.
    pub(super) fn load_image(&mut self, path: PathBuf, material: Option<MaterialId>) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.read_image(path, std::convert::identity, move |session, image| {
            let look = Look::Texture(Texture { image: Some(image.into()), ..Texture::default() });
            if let Some(id) = material {
                session.editor.edit("Replace material", |draft| ops::replace_look(draft, id, look));
                return;
            }
            if session.screen != Screen::Editor {
                session.proceed(Next::New);
            }
            session.add_material(&name, look);
        });
    }

    /// Reads an image to model from. The front end places it, because its place depends on the camera.
    pub(super) fn load_reference(&mut self, path: PathBuf) {
        self.read_image(path, shrink_reference, |session, image| {
            session.events.push(Event::ReferenceRead(image.into()))
        });
    }

    pub(super) fn read_image(
        &mut self,
        path: PathBuf,
        resize: fn(RgbaImage) -> RgbaImage,
        then: impl FnOnce(&mut Self, RgbaImage) + Send + 'static,
    ) {
        let name = name_of(&path);
        let read = move |_: &Progress| read_picture(&path).map(resize);
        self.in_background(format!("Reading {name}"), read, move |session, image| match image {
            Ok(image) => then(session, image),
            Err(reason) => session.show_message(format!("{name} cannot be used"), reason, Vec::new()),
        });
    }
}
