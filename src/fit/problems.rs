//! What fitting reports.

crate::report::problem_kinds! {
    FITTED = "fitted", Note,
        "The model was simplified to fit. The message says how much of its picture has changed.",
        "Look at the result.";
    FIT_ROUGH = "fit-rough", Warning,
        "The model was simplified to fit, and its shape or its look has plainly suffered.",
        "Allow more points, protect the parts that matter, or delete what the robot can do without.";
    UNLIKE_SOURCE = "unlike-source", Warning,
        "A download kept its shape, but the palette lacks its colours, or its clips slide or stretch what the game can only turn.",
        "Look at it in each pose. Choose other clips, or other colours.";
    FIT_MISSED = "fit-missed", Error,
        "Simplifying cannot reach the number of points asked for, because each part needs a few.",
        "Merge parts, or allow more points.";
}
