//! Guns, poses and playback, and the ways into the game and back from Blender.

use glam::DVec3;

use super::{Action, Group};
use crate::edit::tools::PickFace;
use crate::edit::{Draft, Item, Outcome, Sequence, Show, ops};
use crate::geometry::Bounds;
use crate::import::{self, SceneOptions};
use crate::model::{Gun, Pose, SubmodelId};
use crate::session::Link;
use crate::ui::app::App;
use crate::ui::icons;
use crate::ui::sidebar::Tab;

pub const PLACE_GUN: Action = Action::new("Place a gun", "Add a gun where you click, on any submodel.", |app| {
    app.tab = Tab::Guns;
    app.editor.start(|_| Ok(PickFace::gun(None)));
})
.keys("Alt+T")
.icon(icons::GUN);
pub const ADD_GUN: Action = Action::new("Add a gun", "Add a gun at the front of the active submodel.", |app| {
    app.tab = Tab::Guns;
    app.editor.show_pose(None);
    app.edit("Add gun", |draft| {
        let submodel = draft.active;
        let centre = draft.part_centre(draft.active);
        let front = draft.robot[submodel].points().collect::<Bounds>().max.z.max(centre.z);
        ops::add_gun(draft, Gun { submodel, position: centre.with_z(front), direction: DVec3::Z })
    });
});
pub const SEAT_GUN: Action = Action::new("Move gun to a surface", "Put the selected gun where you click.", |app| {
    if let Some(Item::Gun(_, number)) = app.state().selection.single() {
        app.editor.start(|_| Ok(PickFace::gun(Some(number))));
    }
})
.needs(|app| matches!(app.state().selection.single(), Some(Item::Gun(..))), "Select a gun first.");
pub const ARM: Action =
    Action::new("Arm the robot", "Give it a first gun, at the front: the game animates no robot without.", |app| {
        app.edit("Add a gun", ops::arm)
    })
    .needs(|app| app.start.is_none() && app.state().robot.guns.is_empty(), "It has a gun already.");

pub const GUNS: Group = &[PLACE_GUN, ADD_GUN, SEAT_GUN, ARM];

fn has_shape(app: &App) -> bool {
    app.start.is_none() && app.state().robot.points().next().is_some()
}

pub(super) const PLACING: Group = &[
    Action::new("Centre the robot", "Move it so that its collision sphere is the smallest possible.", |app| {
        app.edit("Centre the robot", |draft| {
            ops::set_pivot(draft, SubmodelId::ROOT, import::smallest_sphere(&draft.robot).0)
        })
    })
    .needs(has_shape, "Add a shape first."),
    Action::new("Keep the file's origin", "Read the glTF file again, and never centre it unasked.", |app| {
        if let Some(options) = app.reading().map(|reading| reading.options.clone()) {
            app.read_again(SceneOptions { keep_origin: !options.keep_origin, ..options }, "Choose the origin");
        }
    })
    .checked(|app| app.reading().is_some_and(|reading| reading.options.keep_origin))
    .needs(|app| app.reading().is_some(), "The robot did not come from a glTF file."),
    Action::new("Turn the robot left", "Turn it by 90° about the vertical, with its poses.", |app| app.turn(-90.0))
        .needs(has_shape, "Add a shape first."),
    Action::new("Turn the robot right", "Turn it by 90° the other way.", |app| app.turn(90.0))
        .needs(has_shape, "Add a shape first."),
    Action::new("Turn the robot round", "Turn one that faces backwards by 180°.", |app| app.turn(180.0))
        .needs(has_shape, "Add a shape first."),
];

const ONE_PIECE: &str = "The robot is one piece. Make a submodel first.";

fn has_joints(app: &App) -> bool {
    app.state().robot.submodels.len() > 1
}

macro_rules! pose {
    ($label:literal, $help:expr, $pose:expr, $keys:literal) => {
        Action::new($label, $help, |app| app.editor.show_pose($pose))
            .keys($keys)
            .needs(|app| app.editor.pose.is_some() || has_joints(app), ONE_PIECE)
            .checked(|app| app.editor.pose == $pose && app.editor.playback.is_none())
    };
}

pub const POSES: Group = &[
    pose!("As built", "Show the robot with no joint turned. Shapes and guns are edited so.", None, "Alt+0"),
    pose!("Rest pose", "Pose the robot as it is while unaware of the player.", Some(Pose::Rest), "Alt+1"),
    pose!("Alert pose", "Pose the robot as it is once aware of the player.", Some(Pose::Alert), "Alt+2"),
    pose!("Fire pose", "Pose the robot as it is when about to fire.", Some(Pose::Fire), "Alt+3"),
    pose!("Recoil pose", "Pose the robot as it is just after firing.", Some(Pose::Recoil), "Alt+4"),
    pose!("Flinch pose", "Pose the robot as it is when hit.", Some(Pose::Flinch), "Alt+5"),
];

fn is_posing(app: &App) -> bool {
    app.editor.pose.is_some() && app.editor.playback.is_none()
}

fn edit_pose(app: &mut App, name: &str, operation: impl FnOnce(&mut Draft, Pose) -> Outcome) {
    if let Some(pose) = app.editor.pose {
        app.edit(name, |draft| operation(draft, pose));
    }
}

pub const MIRROR_POSE: Action = Action::new("Mirror pose", "Swap left and right in this pose.", |app| {
    edit_pose(app, "Mirror pose", ops::mirror_pose)
})
.needs(is_posing, "Choose a pose first.");
pub const MIRROR_LIMB: Action =
    Action::new("Mirror limb", "Pose the other side as the active submodel and its children are posed.", |app| {
        edit_pose(app, "Mirror limb", |draft, pose| ops::mirror_limb(draft, pose, draft.active))
    })
    .needs(|app| is_posing(app) && app.state().active != SubmodelId::ROOT, "Choose a pose and a limb first.");
pub const CLEAR_POSE: Action = Action::new("Clear pose", "Set every angle of this pose to zero.", |app| {
    edit_pose(app, "Clear pose", |draft, pose| ops::copy_pose(draft, None, pose))
})
.needs(is_posing, "Choose a pose first.");

pub const POSING: Group = &[MIRROR_POSE, MIRROR_LIMB, CLEAR_POSE];

macro_rules! copy_to {
    ($label:literal, $pose:expr) => {
        Action::new($label, "Give that pose the angles of this one, and show it.", |app| {
            edit_pose(app, "Copy pose", |draft, pose| ops::copy_pose(draft, Some(pose), $pose));
            app.editor.show_pose(Some($pose));
        })
        .needs(|app| is_posing(app) && app.editor.pose != Some($pose), "Choose another pose first.")
    };
}

pub const POSE_COPIES: Group = &[
    copy_to!("Copy to rest", Pose::Rest),
    copy_to!("Copy to alert", Pose::Alert),
    copy_to!("Copy to fire", Pose::Fire),
    copy_to!("Copy to recoil", Pose::Recoil),
    copy_to!("Copy to flinch", Pose::Flinch),
];

pub const PLAY_POSES: Action =
    Action::new("Run or pause", "Play the typed sequence of poses, or else the game's cycle.", |app| {
        match &mut app.editor.playback {
            Some(playback) => playback.is_paused ^= true,
            None => app.play_poses(),
        }
    })
    .keys("Space")
    .needs(has_joints, ONE_PIECE);
pub const STOP: Action =
    Action::new("Stop playback", "Go back to the pose that was shown.", |app| app.editor.playback = None)
        .needs(|app| app.editor.playback.is_some(), "Nothing is playing.");
pub const DEBRIS: Action =
    Action::new("Preview debris", "Break the robot apart, and draw each piece as the game will.", |app| {
        if app.editor.shows_debris() { app.editor.playback = None } else { app.play_debris() }
    })
    .checked(|app| app.editor.shows_debris())
    .needs(has_joints, ONE_PIECE);
pub const SLOW_MOTION: Action =
    Action::new("Slow motion", "Play at a fifth of the game's speed.", |app| app.rig.is_slow ^= true)
        .checked(|app| app.rig.is_slow);

pub(super) const PLAYBACK: Group = &[
    PLAY_POSES,
    Action::new("Run the game's cycle", "Play rest, alert, fire, recoil and flinch.", |app| {
        app.editor.play(Show::Poses(Sequence::cycle()))
    })
    .keys("Shift+Space")
    .needs(has_joints, ONE_PIECE),
    DEBRIS,
    STOP,
    SLOW_MOTION,
];

pub const INTO_MISSION: Action =
    Action::new("Put in a mission…", "Write the whole robot as an HXM with its POG, or as a V-HAM.", |app| {
        app.show_mission_dialog()
    })
    .keys("Ctrl+Shift+E");
pub const PLAY: Action =
    Action::new("Play in the game", "Start DXX-Rebirth on a room with the robot in it.", |app| app.play())
        .keys("F12")
        .needs(|app| app.start.is_none() && app.playing.is_none(), "The game is running already.");

pub(super) const INTO_THE_GAME: Group = &[INTO_MISSION, PLAY];

fn is_following(app: &App) -> bool {
    app.session.link.as_ref().is_some_and(Link::is_following)
}

pub(super) const LINK: Group = &[
    Action::new("Reload", "Read the glTF file again, keeping textures, planes and statistics.", |app| app.reload())
        .keys("Ctrl+R")
        .needs(|app| app.session.link.is_some(), "The robot did not come from a glTF file."),
    Action::new("Follow the glTF file", "Reload whenever Blender saves the file.", |app| {
        app.follow_link(!is_following(app))
    })
    .checked(is_following)
    .needs(|app| app.session.link.is_some(), "The robot did not come from a glTF file."),
];
