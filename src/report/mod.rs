//! Problems and progress, reported in one way to the terminal and the window.

mod problem;
mod progress;

pub use problem::{FaultView, Kind, Place, Problem, Remedy, Severity};
pub use progress::{Cancelled, Progress};

/// Declares a module's problem kinds as constants, with a list `ALL` for the manual.
///
/// Each line is `NAME = "code", Severity, "what it means", "what to do";`.
macro_rules! problem_kinds {
    ($($name:ident = $code:literal, $severity:ident, $meaning:literal, $advice:literal;)*) => {
        $(
            #[doc = $meaning]
            pub const $name: &$crate::report::Kind = &$crate::report::Kind {
                code: $code,
                severity: $crate::report::Severity::$severity,
                meaning: $meaning,
                advice: $advice,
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
