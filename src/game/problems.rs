//! What there is to say about textures and about a robot's place in the game.

crate::report::problem_kinds! {
    GAME_BITMAP = "game-bitmap", Note,
        "A material is named after a bitmap of the game, and stands for it.",
        "Nothing, or rename the material.";
    UNKNOWN_BITMAP = "unknown-bitmap", Warning,
        "A material names a bitmap, or an entry of the texture list, that the game does not have.",
        "Correct the name.", Texture;
    NO_PALETTE = "no-palette", Warning,
        "A robot's own images are in a POG, which has no colours without the game's palette. They were left out.",
        "Open it with the game.", GameFolder;
    TEXTURES_DIFFER = "textures-differ", Warning,
        "A POL can only name a run of the game's texture list, and no run holds exactly these pictures.",
        "Write an HXM, which gets them exactly.";
    PLACEHOLDER_BITMAP = "placeholder-bitmap", Warning,
        "A texture has neither an image nor a bitmap of the game, and was written as a grey chequerboard.",
        "Give the material an image.", Texture;
    REPLACED_BITMAP = "replaced-bitmap", Warning,
        "The level's POG replaces a bitmap of the game that the robot uses.",
        "Choose another bitmap, unless the replacement is what you want.";
    FITTED_RADIUS = "fitted-radius", Note,
        "The model was scaled to the collision radius of the robot that it replaces, which DOS and older ports keep.",
        "Nothing.", Size;
    RADIUS_MISMATCH = "radius-mismatch", Warning,
        "The model's radius differs from that of the robot it replaces. DOS and older ports collide with the old one.",
        "Let Matcen choose the size, or replace a robot of the right size.";
    OTHER_MODEL = "other-model", Note,
        "A reactor, ship or weapon got the further models and markings that the game expects of it.",
        "Nothing.";
    STRAY_GUNS = "stray-guns", Warning,
        "A reactor's guns are the game's, and one of them lies far from the model, so its shots come from thin air.",
        "Build the model round the guns, which the editor shows.";
    FEW_TEXTURES = "few-textures", Note,
        "The model may have only so many textures there, so its looks were baked onto fewer.",
        "Nothing, or in Descent 1 replace a robot that has more textures.";
    IGNORED_STATISTIC = "ignored-statistic", Warning,
        "A statistic is set that Descent 1 does not read, or for something that is no robot.",
        "Leave it out.";
    NO_GUNS = "no-guns", Warning,
        "The robot has no guns. The game never animates such a robot, and any shots come from its centre.",
        "Add one in the editor or as an empty named gun0.", AddGun;
    BORROWED = "borrowed", Note,
        "A robot that was named as a lender gave up its joints or bitmaps.",
        "Nothing, if the level does not use that robot.";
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
        "A V-HAM works only with the full game, and was made with the demo's bitmap and weapon numbers.",
        "Use the full game.", GameFolder;
}
