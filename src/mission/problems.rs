//! The problems of putting a robot into a level or a mission.

crate::report::problem_kinds! {
    PLACEHOLDER_BITMAP = "placeholder-bitmap", Warning,
        "A texture has neither an image nor a bitmap of the game, and was written as a grey chequerboard.",
        "Give the material an image.", Texture;
    REPLACED_BITMAP = "replaced-bitmap", Warning,
        "The level's POG replaces a bitmap of the game that the robot uses.",
        "Choose another bitmap, unless the replacement is what you want.";
    OTHER_MODEL = "other-model", Note,
        "A reactor, ship or weapon got the further models and markings that the game expects of it.",
        "Nothing.";
    STRAY_GUNS = "stray-guns", Warning,
        "A reactor's guns are the game's, and one of them lies far from the model, so its shots come from thin air.",
        "Build the model round the guns, which the editor shows.";
    IGNORED_STATISTIC = "ignored-statistic", Warning,
        "A statistic is set that Descent 1 does not read, or for something that is no robot.",
        "Leave it out.";
    PLACED_BOSS = "placed-boss", Warning,
        "A robot that levels place was made a boss. The game removes the reactor of such a level, and makes each one a boss.",
        "Make a boss of a robot that is placed once, or add a new robot.";
    PLACED_BEHAVIOUR = "placed-behaviour", Warning,
        "A level gives each robot that it places a behaviour, so the statistic counts only for those that are spawned or dropped.",
        "Set the behaviour in the level editor.";
    NO_ENTRY = "no-entry", Warning,
        "A level shows an added robot, and no entry with that number is for this level, so the robot is invisible or has wrong textures.",
        "Add the level to the entry's `levels`, or take the robot out of the level.";
    NO_ROOM = "no-room", Error,
        "The game has too few free joints, texture slots, bitmaps or robot slots for this robot.",
        "Replace one of the robots that the message names.", Lenders;
    SHARED_MODEL = "shared-model", Error,
        "The robot to be replaced shares its model, so that something else would change too.",
        "Replace another robot, or make the other robots lenders, to change them as well.", Lenders;
    BAD_STATISTIC = "bad-statistic", Error,
        "A statistic is out of range, or names a weapon or a drop that the game does not have.",
        "Correct it.";
    NO_SECOND_WEAPON = "no-second-weapon", Warning,
        "The replaced robot has a second weapon, which needs two guns. With one it would fire on every frame, so it was taken away.",
        "Add a second gun to keep it.";
    COLOUR_TABLE = "colour-table", Warning,
        "With this robot, the game's models have more flat colours than DOS has room for.",
        "Use fewer.", LitColours;
    DEMO_NUMBERS = "demo-numbers", Warning,
        "The file was made with the demo's model, joint and bitmap numbers, which differ from the full game's.",
        "Nothing, if it is for the demo. Otherwise use the full game.";
    HX1_RECORDS = "hx1-records", Warning,
        "Versions of D1X-Rebirth read an HX1's models in two different sizes, and the installed one would end on this file.",
        "Write it with or without long records, as the message says. Play does so by itself.";
    LEVEL_FILES = "level-files", Note,
        "The game finds an HXM or POG by the level's name, and DOS keeps an HXM's changes for later levels.",
        "Give every level of the mission its own HXM and POG.";
    UNREAD_LEVEL = "unread-level", Warning,
        "A level cannot be read, or names a robot that the game lacks, so the robots that it shows and spawns are not known.",
        "Save it again with a level editor, or use the game that it was made for.";
    DISPLACED = "displaced", Warning,
        "The slot held a custom robot that did not come from this source. It is kept in a backup.",
        "Nothing, if it was meant to go. In a mission it returns when the recipe no longer names its slot.";
    EARLIER_BUILD = "earlier-build", Note,
        "The HOG has robots from a build that left no record. They were taken out before this build.",
        "Nothing.";
    HIDDEN_FILE = "hidden-file", Warning,
        "A loose HXM or POG has the name of one in the HOG, and the game takes the loose one.",
        "Move the loose file away.";
    MOVED_ASIDE = "moved-aside", Note,
        "A loose HXM that Matcen wrote would have hidden the one that was built into the HOG, so it was renamed.",
        "Nothing. To keep its robots, add their sources to the recipe.";
    MISSING_VHAM = "missing-vham", Error,
        "The MN2 asks for a V-HAM that is not inside the HOG, which ends the game. One that lies beside the HOG does not count.",
        "Put the V-HAM into the HOG, or start the MN2 with name.";
    MISSING_LEVEL = "missing-level", Error,
        "The MN2 or MSN lists a level that is neither in the HOG nor beside it, which ends the game when it is reached.",
        "Add the level, or correct its name.";
    UNLOADED_VHAM = "unloaded-vham", Warning,
        "The mission has a V-HAM that the game does not load, so its robots do not exist.",
        "Start the MN2 with zname instead of name.";
    FULL_HOG = "full-hog", Warning,
        "The mission's HOG has more than 299 files, on which DOS and D2X-XL quit.",
        "Take files out.";
}
