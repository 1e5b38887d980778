//! What there is to say about the files that are written.

crate::report::problem_kinds! {
    LEFT_OUT = "left-out", Warning,
        "The format has no place for something that the robot has, such as guns, poses or images.",
        "Write an HXM to get everything into the game, and a .matcen to keep everything.";
    LEVEL_FILES = "level-files", Note,
        "The game finds an HXM or POG by the level's name, and DOS keeps an HXM's changes for later levels.",
        "Give every level of the mission its own HXM and POG.";
    SPAWNED = "spawned", Note,
        "The mission spawns the robot, which DOS survives only with few points, so it was simplified.",
        "Nothing. For a mission that is only for the ports, a recipe can say `spawnable = false`.";
    UNREAD_LEVEL = "unread-level", Warning,
        "A level cannot be read, so the robots that it shows and spawns are not known.",
        "Save it again with a level editor.";
    DISPLACED = "displaced", Warning,
        "The slot held a custom robot that did not come from this source. It is kept in a backup.",
        "Nothing, if it was meant to go. In a mission it returns when the recipe no longer names its slot.";
    EARLIER_BUILD = "earlier-build", Note,
        "The HOG has robots from a build that left no record. They were taken out before this build.",
        "Nothing.";
    HIDDEN_FILE = "hidden-file", Warning,
        "A loose HXM or POG has the name of one in the HOG, and the game takes the loose one.",
        "Move the loose file away.";
    UNLOADED_VHAM = "unloaded-vham", Warning,
        "The mission has a V-HAM that the game does not load, so its robots do not exist.",
        "Start the MN2 with zname instead of name.";
    FULL_HOG = "full-hog", Warning,
        "The mission's HOG has more files than DOS reads.",
        "Take files out.";
}
