//! The problems of a robot's textures in one game.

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
}
