//! What the user has chosen to paint with.

use std::sync::Arc;

use image::RgbaImage;

/// The tools of the paint mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BrushKind {
    /// Paints with a hard edge.
    #[default]
    Pencil,
    /// Paints less towards its edge.
    Soft,
    /// Paints a straight line.
    Line,
    /// Paints an area of one colour.
    Fill,
    /// Makes what is there lighter.
    Lighten,
    /// Makes what is there darker.
    Darken,
    /// Brings back what was there before any stroke.
    Eraser,
    /// Makes holes.
    CutOut,
    /// Takes the colour under the pointer.
    Picker,
    /// Stamps an image.
    Decal,
}

impl BrushKind {
    /// Each tool with its name, which is also that of its undo step, and its key.
    pub const ALL: [(Self, &'static str, char); 10] = [
        (Self::Pencil, "Pencil", 'p'),
        (Self::Soft, "Soft brush", 'b'),
        (Self::Line, "Line", 'l'),
        (Self::Fill, "Bucket", 'f'),
        (Self::Lighten, "Lighten", 'h'),
        (Self::Darken, "Darken", 'd'),
        (Self::Eraser, "Eraser", 'e'),
        (Self::CutOut, "Cut out", 'c'),
        (Self::Picker, "Picker", 'i'),
        (Self::Decal, "Decal", 't'),
    ];

    /// What the user sees it called.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Whether it lays down colour, which may then glow.
    pub fn adds_colour(self) -> bool {
        matches!(self, Self::Pencil | Self::Soft | Self::Line | Self::Fill | Self::Decal)
    }
}

/// A tool and its settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Brush {
    /// The tool.
    pub kind: BrushKind,
    /// In sRGB. What is painted is the nearest colour of the palette.
    pub colour: [u8; 3],
    /// Its width in texels, of the polygon where the stroke begins.
    pub size: f64,
    /// How much one stroke of the soft brush, Lighten or Darken changes, from 0 to 1.
    pub strength: f32,
    /// Whether the paint stays bright in the dark.
    pub glows: bool,
    /// Whether shared texels are painted as they are, so that the stroke shows wherever they do.
    pub paints_tile: bool,
    /// The image that [`BrushKind::Decal`] stamps.
    pub decal: Option<Arc<RgbaImage>>,
    /// The decal's width in game units.
    pub decal_width: f64,
    /// How far the decal is turned clockwise.
    pub decal_degrees: f64,
}

impl Brush {
    /// The least and the greatest size.
    pub const SIZES: [f64; 2] = [1.0, 32.0];
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            kind: BrushKind::default(),
            colour: [230, 190, 30],
            size: 1.0,
            strength: 0.6,
            glows: false,
            paints_tile: false,
            decal: None,
            decal_width: 1.5,
            decal_degrees: 0.0,
        }
    }
}
