//! Tells whether a robot's surface has been edited.

use super::{Look, Robot};

impl Robot {
    /// A number that changes with any edit to the robot's shape or paint.
    pub fn surface_checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        let mut add_numbers = |numbers: &[f64]| numbers.iter().for_each(|it| hasher.update(&(it + 0.0).to_le_bytes()));
        for submodel in &self.submodels {
            let parent = submodel.joint.parent.map_or(-1.0, |parent| parent.index() as f64);
            add_numbers(&submodel.joint.pivot.extend(parent).to_array());
            for chunk in &submodel.chunks {
                for face in &chunk.polygons {
                    add_numbers(&[face.material.index() as f64, face.glow.map_or(-1.0, |glow| glow.0.into())]);
                    for corner in &face.corners {
                        add_numbers(&chunk[corner.point].to_array());
                        add_numbers(&corner.uv.to_array());
                    }
                }
            }
        }
        for (_, material) in self.used_materials() {
            hasher.update(&[material.emissive.into()]);
            match &material.look {
                Look::Flat(colour) => hasher.update(&colour.to_srgb()),
                Look::Texture(texture) => {
                    hasher.update(texture.bitmap.as_deref().unwrap_or_default().as_bytes());
                    hasher.update(texture.image.as_ref().map_or(&[], |image| image.as_raw()));
                }
            }
        }
        hasher.finalize()
    }
}
