//! Warnings for files that work only with some versions of the game.

use std::path::Path;

use super::play::Rebirth;
use super::problems;
use crate::format::hxm::{Form, Hxm};
use crate::game::{Edition, Game};
use crate::report::Problem;

/// The warning for files that were made with the demo, whose models, joints and bitmaps have other numbers.
pub(super) fn demo_numbers(game: &Game) -> Option<Problem> {
    let message = "It was made with the demo's model, joint and bitmap numbers, so it works only with the demo. In the \
                   full game it would change other robots and walls. For that game, make it with that game's folder.";
    (game.edition == Edition::Descent2Demo).then(|| problems::DEMO_NUMBERS.problem(message))
}

/// The warning for an HX1 whose model records would end the D1X-Rebirth that is installed, or that is `named`.
pub(super) fn unreadable_hx1(hx1: &Hxm, game: &Game, named: Option<&Path>) -> Option<Problem> {
    if hx1.form == Form::Hxm || hx1.models.iter().len() == 0 {
        return None;
    }
    let needs_long_records = Rebirth::find(named, game).ok()?.needs_long_records();
    let kind = if needs_long_records { "long" } else { "standard" };
    let message = format!("The installed game reads only {kind} model records, so this HX1 would end it.");
    (hx1.form != Form::hx1(needs_long_records)).then(|| problems::HX1_RECORDS.problem(message))
}
