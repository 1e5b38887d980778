//! The game's bitmaps, texture list and colours, in the order that the drawer lists them.

use std::sync::Arc;

use crate::game::{BitmapInfo, Game, ListEntry};
use crate::model::{Rgb555, limits};

#[derive(Default)]
pub struct Catalogue {
    pub game: Arc<Game>,
    pub bitmaps: Vec<BitmapInfo>,
    /// The texture list, indexed by entry, with None where an entry is unused.
    pub list: Vec<Option<ListEntry>>,
    /// Each flat colour that the palette can show, and how it shows it.
    pub colours: Vec<(Rgb555, [u8; 3])>,
}

impl Catalogue {
    pub fn has_list(&self) -> bool {
        !self.list.is_empty() && !self.bitmaps.is_empty()
    }

    pub fn of(game: Arc<Game>) -> Self {
        let mut list = Vec::new();
        for entry in game.texture_list().into_iter().filter(|it| it.entry < limits::TEXTURE_LIST) {
            list.resize(entry.entry, None);
            list.push(Some(entry));
        }
        let flat = game.art.palette().into_iter().flat_map(|it| (0..=u8::MAX).map(|n| Rgb555::from_srgb(it.colour(n))));
        let mut colours: Vec<_> = flat.map(|colour| (colour, game.show_colour(colour))).collect();
        colours.sort_by_key(|&(_, shown)| (rainbow_order(shown), shown));
        colours.dedup_by_key(|pair| pair.1);
        let mut bitmaps = game.art.search("");
        // The bitmaps that were painted for robots come first.
        bitmaps.sort_by_key(|info| !info.name.to_ascii_lowercase().starts_with("rbot"));
        Self { bitmaps, list, colours, game }
    }
}

/// Greys first and then twelve hues, each from dark to light.
fn rainbow_order(colour: [u8; 3]) -> (u8, u16) {
    let hsv = eframe::egui::ecolor::Hsva::from_srgb(colour);
    (if hsv.s < 0.25 { 0 } else { 1 + (hsv.h * 12.0).round() as u8 % 12 }, colour.map(u16::from).iter().sum())
}
