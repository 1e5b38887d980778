//! PNG, JPEG and WebP images, within bounds.

use std::io::Cursor;

use image::RgbaImage;

const MAX_IMAGE_SIDE: u32 = 8192;

/// Decodes an image, or says why not.
pub fn read(bytes: &[u8]) -> Result<RgbaImage, String> {
    let mut reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|e| e.to_string())?;
    let mut limits = image::Limits::default();
    limits.max_image_width = Some(MAX_IMAGE_SIDE);
    limits.max_image_height = Some(MAX_IMAGE_SIDE);
    reader.limits(limits);
    let unusable = |error| format!("it is not a PNG, JPEG or WebP of at most {MAX_IMAGE_SIDE} pixels a side ({error})");
    Ok(reader.decode().map_err(unusable)?.into_rgba8())
}

/// Encodes an image as a PNG.
pub fn write_png(image: &RgbaImage) -> image::ImageResult<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png)?;
    Ok(png.into_inner())
}
