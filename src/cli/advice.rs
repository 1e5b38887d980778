//! The library's advice, in the words of options and of recipes.

use crate::report::Advice;

/// Where the user states choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wording {
    /// On the command line.
    Options,
    /// In a recipe.
    Recipe,
}

impl Wording {
    /// A sentence that says how to follow the advice.
    pub fn of(self, advice: Advice) -> &'static str {
        let (option, key) = match advice {
            Advice::Fit => ("--fit simplifies it.", Some("`fit = true` simplifies it.")),
            Advice::Spawnable => ("--spawnable makes it safe.", Some("`spawnable = true` makes it safe.")),
            Advice::AnyEngine => ("--engine any sorts it.", Some("`engine = \"any\"` sorts it.")),
            Advice::Size => ("--radius or --scale sets the size.", Some("`radius` or `scale` sets the size.")),
            Advice::KeepOrigin => ("--keep-origin declines.", Some("`keep_origin = true` declines.")),
            Advice::Turn => ("--turn sets the turn.", Some("`turn` sets the turn.")),
            Advice::Keep => ("--keep NAME keeps an object.", Some("`keep` lists objects to keep.")),
            Advice::Entry => ("Choose one with --entry NAME.", Some("Choose one with `entry`.")),
            Advice::Clip => ("--clip chooses the clip for a pose.", Some("`clips` chooses the clip for a pose.")),
            Advice::AddGun => ("--add-gun puts one at the front.", Some("`add_gun = true` puts one at the front.")),
            Advice::Texture => ("--texture chooses a bitmap.", Some("`[robot.textures]` chooses a bitmap.")),
            Advice::LitColours => {
                ("--lit-colours turns them into a texture.", Some("`lit_colours = true` turns them into a texture."))
            }
            Advice::Replace => ("Name one with --replace N.", Some("Name one with `slot`.")),
            Advice::Lenders => ("--borrow names lenders.", Some("`borrow` names lenders.")),
            Advice::GameFolder => {
                ("Name the game's folder with --game.", Some("Name the game's folder with `game` or --game."))
            }
            Advice::Rebirth => ("Name it with --rebirth, or write the mission with --out.", None),
            Advice::Blender => {
                ("--blender names its program.", Some("The window asks for its program, and remembers it."))
            }
            Advice::Pick => (
                "Choose one with --robot N, --model N or, in a HOG, --entry NAME; `matcen list` shows them.",
                Some("Choose one with `model` or, in a HOG, `entry`; `matcen list` shows them."),
            ),
            Advice::List => ("`matcen list` shows what a file holds.", None),
            Advice::Build => ("`matcen build` puts robots into every level of a HOG.", None),
        };
        key.filter(|_| self == Self::Recipe).unwrap_or(option)
    }

    /// A message with its advice after it.
    pub fn after(self, message: &str, advice: Option<Advice>) -> String {
        crate::report::followed_by(message, advice.map(|advice| self.of(advice)))
    }
}
