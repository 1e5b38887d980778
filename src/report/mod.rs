//! Problems and progress, reported in one way to the terminal and the window.

mod advice;
mod problem;
mod progress;

pub use advice::{Advice, Unusable};
pub use problem::{FaultView, Kind, Place, Problem, Remedy, Severity};
pub use progress::{Cancelled, Progress};

/// Declares a module's problem kinds as constants, with a list `ALL` for the manual.
///
/// Each line is `NAME = "code", Severity, "what it means", "what to do";`. An [`Advice`] may follow, which
/// every problem of that kind then carries.
macro_rules! problem_kinds {
    ($($name:ident = $code:literal, $severity:ident, $meaning:literal, $advice:literal $(, $choice:ident)?;)*) => {
        $(
            #[doc = $meaning]
            pub const $name: &$crate::report::Kind = &$crate::report::Kind {
                code: $code,
                severity: $crate::report::Severity::$severity,
                meaning: $meaning,
                advice: $advice,
                choice: [$(Some($crate::report::Advice::$choice),)? None][0],
            };
        )*
        /// Every kind declared here.
        pub const ALL: &[&$crate::report::Kind] = &[$($name),*];
    };
}
pub(crate) use problem_kinds;

/// `1 polygon`, `2 polygons`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Text from a file, made safe to print: control characters, which could steer a terminal, become `?`.
pub fn plain(text: &str) -> String {
    let steers =
        |letter: char| letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(steers, "?")
}

/// A message with another sentence after it, if there is one.
pub fn followed_by(message: &str, sentence: Option<&str>) -> String {
    sentence.map_or_else(|| message.into(), |sentence| format!("{}. {sentence}", message.trim_end_matches('.')))
}

/// `a`, `a and b`, `a, b and c`. A long list ends in how many more there are.
pub fn listed<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    joined(items, "and")
}

/// `a`, `a or b`, `a, b or c`.
pub fn either<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    joined(items, "or")
}

fn joined<T: std::fmt::Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    const SHOWN: usize = 12;
    let mut items = items.into_iter();
    let mut words: Vec<String> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    words.extend(Some(items.count()).filter(|&more| more > 0).map(|more| format!("{more} more")));
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => words.concat(),
    }
}
