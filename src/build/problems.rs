//! The problems that the stages of a build report, besides those of fitting and compiling.

crate::report::problem_kinds! {
    FITTED_RADIUS = "fitted-radius", Note,
        "The model was scaled to the collision radius of the robot that it replaces, which DOS and older ports keep.",
        "Nothing.", Size;
    RADIUS_MISMATCH = "radius-mismatch", Warning,
        "The model's radius differs from that of the robot it replaces. DOS and older ports collide with the old one.",
        "Let Matcen choose the size, or replace a robot of the right size.";
    FEW_TEXTURES = "few-textures", Note,
        "The model may have only so many textures there, so its looks were baked onto fewer.",
        "Nothing, or in Descent 1 replace a robot that has more textures.";
    STAND_IN = "stand-in", Note,
        "The level editor DLE holds 416 points, so the author's HOG has a simplified robot.",
        "Nothing. Play and Publish give the full robot.";
    EDITOR_POINTS = "editor-points", Warning,
        "The model has more than 416 points. The game draws it, but the level editor DLE overwrites its own memory with it.",
        "Keep it out of a mission that is edited with DLE, or simplify it.", Fit;
    NOT_RECOLOURED = "not-recoloured", Note,
        "A recoloured material keeps its old colours: its picture is not at hand, or the level can spare no animation for it.",
        "Give the game's folder, or name the other robots that show the animation as lenders, or use a still bitmap.";
    BORROWED_ANIMATION = "borrowed-animation", Note,
        "Something else shows a recoloured animation, so the new frames went into a spare one, whose speed may differ.",
        "Nothing, or name the other robots that show it as lenders, and they change colour too.";
    NOT_SHADED = "not-shaded", Warning,
        "Shading was asked for, and could not be baked.",
        "Write an HXM, a V-HAM or a project, give the game's folder, and fit a dense model.";
    BORROWED = "borrowed", Note,
        "A robot that was named as a lender, or that the level never shows, gave up its joints or bitmaps.",
        "Nothing, if the level does not use that robot.";
}
