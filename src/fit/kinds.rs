//! What fitting reports.

crate::report::problem_kinds! {
    FITTED = "fitted", Note,
        "The model was simplified to fit.",
        "Look at the result. For more control, simplify it in Blender.";
    FIT_MISSED = "fit-missed", Warning,
        "Simplifying could not reach the number of points asked for.",
        "Merge parts, pull them out of each other, or ask for more points.";
}
