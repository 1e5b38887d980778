//! The library's advice, in the words of the window.

use crate::report::{Advice, followed_by};

/// A message, followed by a sentence on where in the window the advised choice is.
pub fn advised(message: &str, advice: Option<Advice>) -> String {
    followed_by(message, advice.and_then(sentence))
}

fn sentence(advice: Advice) -> Option<&'static str> {
    Some(match advice {
        Advice::Fit => "Fit to the engine simplifies it.",
        Advice::Spawnable | Advice::AnyEngine => "With nothing selected, the inspector has a box for that.",
        Advice::KeepOrigin => "Robot, Keep the file's origin declines.",
        Advice::Turn | Advice::Keep => "The Import tab changes that.",
        Advice::Entry => "Open the one that you want, after unpacking it if need be.",
        Advice::Clip => "The Poses tab chooses the clip for a pose.",
        Advice::AddGun => "Add one in the Guns tab.",
        Advice::Replace => "Choose one under File, Put in a mission.",
        Advice::Lenders => "Choose lenders on its card in the mission view, or under File, Put in a mission.",
        Advice::GameFolder => "Choose the game's folder under File, Game and mission.",
        // The window asks for these by itself, or has no such choice.
        Advice::Size
        | Advice::Texture
        | Advice::LitColours
        | Advice::Rebirth
        | Advice::Blender
        | Advice::Pick
        | Advice::List
        | Advice::Build => return None,
    })
}
