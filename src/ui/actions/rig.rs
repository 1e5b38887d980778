//! Guns, poses and playback, and the ways into the game and back from Blender.

use glam::DVec3;

use super::action::{Action, Group};
use crate::edit::tools::PickFace;
use crate::edit::{Animation, Draft, Item, Outcome, Playback, Sequence, ops};
use crate::geometry::Bounds;
use crate::import;
use crate::model::Settings;
use crate::model::{Gun, Pose, SubmodelId};
use crate::render::Mode;
use crate::session::{Command, LinkedScene};
use crate::ui::context::PanelContext;
use crate::ui::view_state::Tab;
use crate::ui::widgets::icons;

pub const PLACE_GUN: Action = Action::new("Place a gun", "Add a gun where you click, on any submodel.", |cx| {
    cx.view.tab = Tab::Guns;
    cx.start_tool(|_| Ok(PickFace::gun(None)));
})
.keys("Alt+T")
.icon(icons::GUN);
pub const ADD_GUN: Action = Action::new("Add a gun", "Add a gun at the front of the active submodel.", |cx| {
    cx.view.tab = Tab::Guns;
    cx.show_pose(None);
    cx.edit("Add gun", move |draft| {
        let submodel = draft.active;
        let centre = draft.part_centre(draft.active);
        let front = draft.robot[submodel].points().collect::<Bounds>().max.z.max(centre.z);
        ops::add_gun(draft, Gun { submodel, position: centre.with_z(front), direction: DVec3::Z })
    });
});
pub const SEAT_GUN: Action = Action::new("Move gun to a surface", "Put the selected gun where you click.", |cx| {
    if let Some(Item::Gun(_, number)) = cx.state().selection.single() {
        cx.start_tool(move |_| Ok(PickFace::gun(Some(number))));
    }
})
.needs(|cx| matches!(cx.state().selection.single(), Some(Item::Gun(..))), "Select a gun first.");
pub const ARM: Action =
    Action::new("Arm the robot", "Give it a first gun, at the front: the game animates no robot without.", |cx| {
        cx.edit("Add a gun", ops::arm)
    })
    .needs(|cx| cx.is_editing() && cx.state().robot.guns.is_empty(), "It has a gun already.");

pub const GUNS: Group = &[PLACE_GUN, ADD_GUN, SEAT_GUN, ARM];

fn has_shape(cx: &PanelContext) -> bool {
    cx.is_editing() && cx.state().robot.points().next().is_some()
}

pub const PLACING: Group = &[
    Action::new("Centre the robot", "Move it so that its collision sphere is the smallest possible.", |cx| {
        cx.edit("Centre the robot", move |draft| {
            ops::set_pivot(draft, SubmodelId::ROOT, import::smallest_sphere(&draft.robot).0)
        })
    })
    .needs(has_shape, "Add a shape first."),
    Action::new("Keep the file's origin", "Read the imported file again, and never centre it unasked.", |cx| {
        if let Some(options) = cx.session.reading().map(|reading| reading.options.clone()) {
            cx.send(Command::ReloadWith(
                Box::new(Settings { keep_origin: !options.keep_origin, ..options }),
                "Choose the origin".into(),
            ));
        }
    })
    .checked(|cx| cx.session.reading().is_some_and(|reading| reading.options.keep_origin))
    .needs(
        |cx| cx.session.reading().is_some(),
        "The robot was not imported from a scene, such as a glTF, FBX or Blender file.",
    ),
    Action::new("Turn the robot left", "Turn it by 90° about the vertical, with its poses.", |cx| {
        cx.send(Command::Turn(-90.0))
    })
    .needs(has_shape, "Add a shape first."),
    Action::new("Turn the robot right", "Turn it by 90° the other way.", |cx| cx.send(Command::Turn(90.0)))
        .needs(has_shape, "Add a shape first."),
    Action::new("Turn the robot round", "Turn one that faces backwards by 180°.", |cx| cx.send(Command::Turn(180.0)))
        .needs(has_shape, "Add a shape first."),
];

const ONE_PIECE: &str = "The robot is one piece. Make a submodel first.";

fn has_joints(cx: &PanelContext) -> bool {
    cx.state().robot.submodels.len() > 1
}

macro_rules! pose {
    ($label:literal, $help:expr, $pose:expr, $keys:literal) => {
        Action::new($label, $help, |cx| cx.show_pose($pose))
            .keys($keys)
            .needs(|cx| cx.session.editor.pose.is_some() || has_joints(cx), ONE_PIECE)
            .checked(|cx| cx.session.editor.pose == $pose && cx.session.editor.playback.is_none())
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

fn is_posing(cx: &PanelContext) -> bool {
    cx.session.editor.pose.is_some() && cx.session.editor.playback.is_none()
}

fn edit_pose(cx: &mut PanelContext, name: &str, operation: impl FnOnce(&mut Draft, Pose) -> Outcome + 'static) {
    if let Some(pose) = cx.session.editor.pose {
        cx.edit(name, move |draft| operation(draft, pose));
    }
}

pub const MIRROR_POSE: Action = Action::new("Mirror pose", "Swap left and right in this pose.", |cx| {
    edit_pose(cx, "Mirror pose", ops::mirror_pose)
})
.needs(is_posing, "Choose a pose first.");
pub const MIRROR_LIMB: Action =
    Action::new("Mirror limb", "Pose the other side as the active submodel and its children are posed.", |cx| {
        edit_pose(cx, "Mirror limb", |draft, pose| ops::mirror_limb(draft, pose, draft.active))
    })
    .needs(|cx| is_posing(cx) && cx.state().active != SubmodelId::ROOT, "Choose a pose and a limb first.");
pub const CLEAR_POSE: Action = Action::new("Clear pose", "Set every angle of this pose to zero.", |cx| {
    edit_pose(cx, "Clear pose", |draft, pose| ops::copy_pose(draft, None, pose))
})
.needs(is_posing, "Choose a pose first.");

pub const POSING: Group = &[MIRROR_POSE, MIRROR_LIMB, CLEAR_POSE];

macro_rules! copy_to {
    ($label:literal, $pose:expr) => {
        Action::new($label, "Give that pose the angles of this one, and show it.", |cx| {
            edit_pose(cx, "Copy pose", |draft, pose| ops::copy_pose(draft, Some(pose), $pose));
            cx.show_pose(Some($pose));
        })
        .needs(|cx| is_posing(cx) && cx.session.editor.pose != Some($pose), "Choose another pose first.")
    };
}

pub const POSE_COPIES: Group = &[
    copy_to!("Copy to rest", Pose::Rest),
    copy_to!("Copy to alert", Pose::Alert),
    copy_to!("Copy to fire", Pose::Fire),
    copy_to!("Copy to recoil", Pose::Recoil),
    copy_to!("Copy to flinch", Pose::Flinch),
];

/// Plays the typed sequence. If it cannot be read, the Poses tab says why.
pub fn play_sequence(cx: &mut PanelContext) {
    let typed = cx.view.sequence.trim();
    let sequence = if typed.is_empty() { Ok(Sequence::cycle()) } else { typed.parse() };
    cx.with_editor(|editor| match sequence {
        Ok(sequence) => editor.play(Animation::Poses(sequence)),
        Err(_) => editor.playback = None,
    });
    cx.view.tab = Tab::Poses;
}

/// Breaks the robot apart, in a mode that draws the compiled debris.
fn play_debris(cx: &mut PanelContext) {
    cx.with_editor(|editor| editor.play(Animation::Debris));
    if !cx.view.mode.is_compiled() {
        cx.view.mode = Mode::Game;
    }
    let bounds = cx.state().robot.bounds();
    let reach = cx.session.facts.radius * Playback::DEBRIS_REACH / 3.0;
    cx.view.cameras.frame(Bounds { min: bounds.min - reach, max: bounds.max + reach });
    cx.view.tab = Tab::Poses;
}

pub const PLAY_POSES: Action =
    Action::new("Run or pause", "Play the typed sequence of poses, or else the game's cycle.", |cx| {
        if cx.session.editor.playback.is_some() {
            cx.with_editor(|editor| editor.playback.iter_mut().for_each(|playback| playback.is_paused ^= true))
        } else {
            play_sequence(cx)
        }
    })
    .keys("Space")
    .needs(has_joints, ONE_PIECE);
pub const STOP: Action = Action::new("Stop playback", "Go back to the pose that was shown.", |cx| {
    cx.with_editor(|editor| editor.playback = None)
})
.needs(|cx| cx.session.editor.playback.is_some(), "Nothing is playing.");
pub const DEBRIS: Action =
    Action::new("Preview debris", "Break the robot apart, and draw each piece as the game will.", |cx| {
        if cx.session.editor.shows_debris() { cx.with_editor(|editor| editor.playback = None) } else { play_debris(cx) }
    })
    .checked(|cx| cx.session.editor.shows_debris())
    .needs(has_joints, ONE_PIECE);
pub const SLOW_MOTION: Action =
    Action::new("Slow motion", "Play at a fifth of the game's speed.", |cx| cx.view.is_slow_motion ^= true)
        .checked(|cx| cx.view.is_slow_motion);

pub const PLAYBACK: Group = &[
    PLAY_POSES,
    Action::new("Run the game's cycle", "Play rest, alert, fire, recoil and flinch.", |cx| {
        cx.with_editor(|editor| editor.play(Animation::Poses(Sequence::cycle())))
    })
    .keys("Shift+Space")
    .needs(has_joints, ONE_PIECE),
    DEBRIS,
    STOP,
    SLOW_MOTION,
];

pub const INTO_MISSION: Action =
    Action::new("Put in a mission…", "Write the whole robot as an HXM with its POG, or as a V-HAM.", |cx| {
        cx.send(Command::PutInGame)
    })
    .keys("Ctrl+Shift+E");
pub const PLAY: Action =
    Action::new("Play in the game", "Start DXX-Rebirth on a room with the robot in it.", |cx| cx.send(Command::Play))
        .keys("F12")
        .needs(|cx| cx.is_editing() && !cx.session.is_playing(), "The game is running already.");

pub const INTO_THE_GAME: Group = &[INTO_MISSION, PLAY];

fn is_following(cx: &PanelContext) -> bool {
    cx.session.link.as_ref().is_some_and(LinkedScene::is_following)
}

pub const LINK: Group = &[
    Action::new("Reload", "Read the imported file again, keeping textures, planes and statistics.", |cx| {
        cx.send(Command::Reload)
    })
    .keys("Ctrl+R")
    .needs(
        |cx| cx.session.link.is_some(),
        "The robot was not imported from a scene, such as a glTF, FBX or Blender file.",
    ),
    Action::new("Follow the imported file", "Reload whenever Blender saves the file.", |cx| {
        cx.send(Command::FollowLink(!is_following(cx)))
    })
    .checked(is_following)
    .needs(
        |cx| cx.session.link.is_some(),
        "The robot was not imported from a scene, such as a glTF, FBX or Blender file.",
    ),
];
