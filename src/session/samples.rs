//! The sample robots of the start screen.

use std::path::Path;

use crate::files::{FileError, Opened};
use crate::open;

/// A robot that is built into the program.
#[derive(Debug)]
pub struct Sample {
    /// Its name on the start screen.
    pub name: &'static str,
    /// A few words on what it shows.
    pub about: &'static str,
    bytes: &'static [u8],
}

macro_rules! sample {
    ($name:literal, $file:literal, $about:literal) => {
        Sample { name: $name, about: $about, bytes: include_bytes!(concat!("../../sample_models/", $file)) }
    };
}

/// Every sample, in the order that they are shown.
pub const SAMPLES: &[Sample] = &[
    sample!("Warden", "warden.matcen", "Built in this editor"),
    sample!("Sentry", "sentry.matcen", "Plain shapes"),
    sample!("Hornet", "hornet.matcen", "Painted in this editor"),
    sample!("Drone", "drone.glb", "Convex and textured"),
    sample!("Hulk", "hulk.glb", "Sunken limbs"),
    sample!("Claw", "claw.glb", "Five poses and a gun"),
    sample!("Rigged", "rigged.glb", "On an armature"),
];

impl Sample {
    /// Reads the robot from the bytes in the program.
    pub fn open(&self) -> Result<Opened, FileError> {
        open::open_bytes(self.bytes, Path::new(self.name), &Default::default())
    }
}
