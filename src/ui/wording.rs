//! The library's messages name options of the command line. These are the window's words for them.

use crate::game::kinds::NO_GUNS;
use crate::report::Problem;

const WORDINGS: [(&str, &str); 10] = [
    ("name robots with --borrow", "choose lenders"),
    ("`--fit`", "Fit to the engine"),
    ("`--fit 199`", "Fit to 199 points"),
    ("With --borrow, these", "As lenders, these"),
    ("name those robots with --borrow", "choose those robots as lenders"),
    (" --radius or --scale overrules this.", ""),
    ("--clip overrules this.", "The Poses tab chooses others."),
    ("--keep-origin declines.", "Robot, Keep the file's origin declines."),
    (NO_GUNS.advice, "Add one in the Guns tab."),
    ("; name its folder with --game", ". Choose its folder under File, Game and mission"),
];

pub fn reworded(message: &str) -> String {
    WORDINGS.iter().fold(message.into(), |message: String, (option, words)| message.replace(option, words))
}

pub fn all_reworded(problems: Vec<Problem>) -> Vec<Problem> {
    problems.into_iter().map(|problem| Problem { message: reworded(&problem.message), ..problem }).collect()
}
