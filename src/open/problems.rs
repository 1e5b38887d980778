//! The problems of opening a file.

crate::report::problem_kinds! {
    NEWER_SCENE = "newer-scene", Note,
        "The project follows a scene that has been saved since, so the new scene was used. It is a warning if work done in Matcen could not be carried over.",
        "Open the project and save it, or stop it following the scene.";
    UNREADABLE = "unreadable", Error,
        "A model or a file inside a container cannot be read. The others were still checked.",
        "Write it again with the tool that made it.";
    FULL_GAME = "full-game", Warning,
        "The file is for the full Descent 2, so its records and textures cannot be checked with the demo.",
        "Use the full game.", GameFolder;
}
