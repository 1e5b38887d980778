//! Files, and help.

use super::action::{Action, Group};
use crate::session::{Command, MissionCommand, Next, Purpose, Screen};
use crate::ui::view_state::Popup;
use crate::ui::widgets::icons;

pub const NEW: Action = Action::new("New robot", "Start from nothing.", |cx| cx.send(Command::Leave(Next::New)))
    .keys("Ctrl+N")
    .icon(icons::FILE)
    .always();
pub const OPEN: Action =
    Action::new("Open…", "Open a project, a Blender file, a download or a model of the game.", |cx| {
        cx.ask_for_path(Purpose::Open)
    })
    .keys("Ctrl+O")
    .words("import load")
    .icon(icons::FOLDER)
    .always();
pub const OPEN_MISSION: Action = Action::new(
    "Open a mission…",
    "See a mission's levels and cast, and replace its robots and other models.",
    |cx| cx.ask_for_path(Purpose::OpenMission),
)
.words("hog mn2 msn recipe campaign")
.always();
pub const BUILD: Action = Action::new("Build the mission", "Write every replacement into the mission's HOG.", |cx| {
    cx.send(Command::Mission(MissionCommand::Build))
})
.needs(|cx| cx.session.screen == Screen::Mission, "Open a mission first.");
pub const PUBLISH: Action =
    Action::new("Publish the mission…", "Write the zip that players unpack, at full detail.", |cx| {
        cx.ask_for_path(Purpose::Publish)
    })
    .needs(|cx| cx.session.screen == Screen::Mission, "Open a mission first.");
pub const PLAY_MISSION: Action =
    Action::new("Play the mission", "Start the game in the selected level, as it would be published.", |cx| {
        cx.send(Command::Mission(MissionCommand::Play))
    })
    .keys("Shift+F12")
    .needs(
        |cx| cx.session.screen == Screen::Mission && !cx.session.is_playing(),
        "Open a mission first, and end the game.",
    );
pub const BACK_TO_MISSION: Action =
    Action::new("Back to the mission", "Close the robot, and show the mission again.", |cx| {
        cx.send(Command::Leave(Next::Close))
    })
    .needs(|cx| cx.session.mission.is_some() && cx.is_editing(), "No mission is open behind this robot.");
pub const CLOSE_MISSION: Action = Action::new("Close the mission", "Its recipe is saved already.", |cx| {
    cx.send(Command::Mission(MissionCommand::Close))
})
.needs(|cx| cx.session.mission.is_some(), "No mission is open.");
pub const BROWSE: Action =
    Action::new("The game's robots…", "Open one of the game's robots or models.", |cx| cx.send(Command::BrowseGame))
        .keys("Ctrl+Shift+O")
        .always();
pub const GAME: Action =
    Action::new("Game and mission…", "Choose the game's folder, a mission to lay over it, and the palette.", |cx| {
        cx.send(Command::ShowGame)
    })
    .always();
pub const EXPORT: Action =
    Action::new("Export…", "Write the robot for the game. The extension picks the format.", |cx| {
        cx.ask_for_path(Purpose::Export)
    })
    .keys("Ctrl+E");
pub const PALETTE: Action = Action::new("Search commands", "Find any command by its name.", |cx| {
    cx.view.popup = Some(Popup::CommandSearch(""))
})
.keys("F3 Ctrl+P")
.always();

pub const OPENING: Group = &[
    NEW,
    OPEN,
    BROWSE,
    GAME,
    Action::new("Start screen", "Close the robot, and show the samples and recent files.", |cx| {
        cx.send(Command::Leave(Next::Close))
    }),
];

pub const MISSIONS: Group = &[OPEN_MISSION, BUILD, PUBLISH, PLAY_MISSION, BACK_TO_MISSION, CLOSE_MISSION];

pub const SAVING: Group = &[
    Action::new("Save", "Save the project.", |cx| cx.send(Command::Save)).keys("Ctrl+S"),
    Action::new("Save as…", "Save the project under another name.", |cx| cx.ask_for_path(Purpose::Save))
        .keys("Ctrl+Shift+S"),
    EXPORT,
];

pub const LEAVING: Group = &[
    Action::new("Type paths", "Ask for paths in this window instead of in the system's file dialog.", |cx| {
        cx.view.settings.type_paths ^= true;
    })
    .checked(|cx| cx.view.settings.type_paths)
    .always(),
    Action::new("Quit", "Close the window.", |cx| cx.send(Command::Leave(Next::Quit))).keys("Ctrl+Q").always(),
];

pub const HELP: Group = &[
    PALETTE,
    Action::new("Keys and mouse", "List every key and gesture.", |cx| cx.view.popup = Some(Popup::Keys))
        .keys("F1")
        .always(),
    Action::new("About Matcen", "Show the version and the graphics adapter.", |cx| cx.view.popup = Some(Popup::About))
        .always(),
];
