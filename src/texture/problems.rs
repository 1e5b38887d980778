//! What the texture module reports.

crate::report::problem_kinds! {
    REPACKED_IMAGE = "repacked-image", Note,
        "Shrinking an image to 64x64 would have mixed its faces' colours, so the parts in use were laid out afresh.",
        "Nothing.";
}
