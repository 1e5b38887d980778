//! An image for serde: its width, its height, and its pixels in Base64.

use std::sync::Arc;

use base64::Engine;
use base64::display::Base64Display;
use base64::prelude::BASE64_STANDARD;
use image::RgbaImage;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub fn serialize<S: Serializer>(image: &RgbaImage, serializer: S) -> Result<S::Ok, S::Error> {
    let pixels = Base64Display::new(image.as_raw(), &BASE64_STANDARD);
    (image.width(), image.height(), format_args!("{pixels}")).serialize(serializer)
}

pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Arc<RgbaImage>, D::Error> {
    let (width, height, text) = <(u32, u32, String)>::deserialize(deserializer)?;
    let pixels = BASE64_STANDARD.decode(text).map_err(D::Error::custom)?;
    RgbaImage::from_raw(width, height, pixels).map(Arc::new).ok_or_else(|| D::Error::custom("too few pixels"))
}

pub mod optional {
    use super::{Arc, Deserialize, Deserializer, RgbaImage, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    struct Image(#[serde(with = "super")] Arc<RgbaImage>);

    pub fn serialize<S: Serializer>(image: &Option<Arc<RgbaImage>>, serializer: S) -> Result<S::Ok, S::Error> {
        image.clone().map(Image).serialize(serializer)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Option<Arc<RgbaImage>>, D::Error> {
        Ok(Option::deserialize(deserializer)?.map(|Image(image)| image))
    }
}
