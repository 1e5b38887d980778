//! What there is to say about the files that are written.

crate::report::problem_kinds! {
    LEFT_OUT = "left-out", Warning,
        "The format has no place for something that the robot has, such as guns, poses or images.",
        "Write an HXM to get everything into the game, and a .matcen to keep everything.";
    LEVEL_FILES = "level-files", Note,
        "The game finds an HXM or POG by the level's name, and DOS keeps an HXM's changes for later levels.",
        "Give every level of the mission its own HXM and POG; `matcen build` does so.";
    FULL_HOG = "full-hog", Warning,
        "The mission's HOG has more files than DOS reads.",
        "Build for fewer levels, or take files out.";
}
