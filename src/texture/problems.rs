//! What the texture module reports.

crate::report::problem_kinds! {
    REPACKED_IMAGE = "repacked-image", Note,
        "Shrinking an image to 64x64 would have mixed its faces' colours, so the parts in use were laid out afresh.",
        "Nothing.";
    LOST_HUE = "lost-hue", Note,
        "The level's palette has no shade of a plain colour, so the game shows another hue.",
        "Choose another colour, or paint it in an image, where two entries of the palette can be mixed.";
}
