//! Files, and help.

use super::{Action, Group};
use crate::ui::app::App;
use crate::ui::chooser::Purpose;
use crate::ui::dialogs::Dialog;
use crate::ui::game::Browser;
use crate::ui::icons;
use crate::ui::opening::Next;

pub const NEW: Action = Action::new("New robot", "Start from nothing.", |app| app.request(Next::New))
    .keys("Ctrl+N")
    .icon(icons::FILE)
    .always();
pub const OPEN: Action =
    Action::new("Open…", "Open a project, a glTF, POL or POF file, or a model in a HOG, HAM or HXM.", |app| {
        app.choose(Purpose::Open)
    })
    .keys("Ctrl+O")
    .words("import load")
    .icon(icons::FOLDER)
    .always();
pub const OPEN_MISSION: Action = Action::new(
    "Open a mission…",
    "See a mission's levels and cast, and replace its robots and other models.",
    |app| app.choose(Purpose::OpenMission),
)
.words("hog mn2 msn recipe campaign")
.always();
pub const BUILD: Action =
    Action::new("Build the mission", "Write every replacement into the mission's HOG.", |app| app.build_mission(false))
        .needs(App::shows_mission, "Open a mission first.");
pub const PLAY_MISSION: Action =
    Action::new("Play the mission", "Build the mission, and start the game on it.", |app| app.build_mission(true))
        .keys("Shift+F12")
        .needs(|app| app.shows_mission() && app.playing.is_none(), "Open a mission first, and end the game.");
pub const BACK_TO_MISSION: Action =
    Action::new("Back to the mission", "Close the robot, and show the mission again.", |app| app.request(Next::Start))
        .needs(|app| app.mission.is_some() && app.start.is_none(), "No mission is open behind this robot.");
pub const CLOSE_MISSION: Action =
    Action::new("Close the mission", "Its recipe is saved already.", |app| app.mission = None)
        .needs(|app| app.mission.is_some(), "No mission is open.");
pub const BROWSE: Action = Action::new("The game's robots…", "Open one of the game's robots or models.", |app| {
    app.with_game(|app| app.dialog = Some(Dialog::Browser(Browser::of_game(&app.session.games.modded).into())));
})
.keys("Ctrl+Shift+O")
.always();
pub const GAME: Action =
    Action::new("Game and mission…", "Choose the game's folder, a mission to lay over it, and the palette.", |app| {
        app.show_game_dialog()
    })
    .always();
pub const EXPORT: Action =
    Action::new("Export…", "Write the robot for the game. The extension picks the format.", |app| {
        app.choose(Purpose::Export)
    })
    .keys("Ctrl+E");
pub const PALETTE: Action = Action::new("Search commands", "Find any command by its name.", |app| {
    app.dialog = Some(Dialog::Palette(Default::default()))
})
.keys("F3 Ctrl+P")
.always();

pub(super) const OPENING: Group = &[
    NEW,
    OPEN,
    BROWSE,
    GAME,
    Action::new("Start screen", "Close the robot, and show the samples and recent files.", |app| {
        app.request(Next::Start)
    }),
];

pub(super) const MISSIONS: Group = &[OPEN_MISSION, BUILD, PLAY_MISSION, BACK_TO_MISSION, CLOSE_MISSION];

pub(super) const SAVING: Group = &[
    Action::new("Save", "Save the project.", |app| app.save()).keys("Ctrl+S"),
    Action::new("Save as…", "Save the project under another name.", |app| app.choose(Purpose::Save))
        .keys("Ctrl+Shift+S"),
    EXPORT,
];

pub(super) const LEAVING: Group = &[
    Action::new("Type paths", "Ask for paths in this window instead of in the system's file dialog.", |app| {
        app.settings.type_paths ^= true;
    })
    .checked(|app| app.settings.type_paths)
    .always(),
    Action::new("Quit", "Close the window.", |app| app.request(Next::Quit)).keys("Ctrl+Q").always(),
];

pub(super) const HELP: Group = &[
    PALETTE,
    Action::new("Keys and mouse", "List every key and gesture.", |app| app.dialog = Some(Dialog::Keys))
        .keys("F1")
        .always(),
    Action::new("About Matcen", "Show the version and the graphics adapter.", |app| app.dialog = Some(Dialog::About))
        .always(),
];
