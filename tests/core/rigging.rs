//! Sequences of poses, and what a reload keeps.

use std::sync::Arc;

use matcen::edit::{Cue, Document, Draft, Outcome, Reload, Sequence, ops};
use matcen::model::{Angles, Look, MaterialId, Pose, Rgb555, Robot, SubmodelId, Texture};

use crate::support;

#[test]
fn a_sequence_is_read_as_people_type_it() {
    let cues =
        [Cue::Turn(Pose::Alert), Cue::Wait(0.25), Cue::Turn(Pose::Fire), Cue::Wait(1.5), Cue::Turn(Pose::Recoil)];
    for text in ["alert 250ms fire 1.5s recoil", " Alert, 250 MS,\tFIRE 1,5 s recoil, "] {
        assert_eq!(text.parse::<Sequence>().unwrap().cues(), cues, "{text}");
    }
    let faults = [
        (
            "alert fier",
            "Word 2, \"fier\", is not a pose or a wait. The poses are rest, alert, fire, recoil and flinch.",
        ),
        ("alert 3min", "Word 2, \"3min\", needs the unit ms or s, as in 300ms or 1.5s."),
        ("-1s fire", "Word 1, \"-1s\", must be a wait from 0 to 60 seconds."),
        ("1s", "Name at least one pose, as in: alert 300ms fire 100ms recoil"),
        (&"fire ".repeat(101), "A sequence has at most 100 poses and waits."),
    ];
    for (text, message) in faults {
        assert_eq!(text.parse::<Sequence>().unwrap_err().to_string(), message);
    }
}

/// The claw, edited here and changed in its file, after a reload; and what that lost.
fn reloaded(here: impl FnOnce(&mut Draft) -> Outcome, there: impl FnOnce(&mut Robot)) -> (Robot, Vec<String>) {
    let mut robot = support::open(&support::sample("claw.glb"));
    let mut document = Document::new(robot.clone());
    document.select(|state| state.imported = Some(Arc::new(robot.clone())));
    document.edit("Edit", here).unwrap();
    there(&mut robot);
    let reload = Reload::new(document.state(), robot);
    let losses = reload.losses.clone();
    reload.commit(&mut document, "Reload");
    (document.robot().clone(), losses)
}

#[test]
fn a_reload_keeps_chosen_textures_and_takes_the_others_from_the_file() {
    let bitmap = Look::Texture(Texture { bitmap: Some("rbot001".into()), ..Texture::default() });
    let red = Look::Flat(Rgb555(0x7C00));
    let (robot, losses) = reloaded(
        |draft| ops::replace_look(draft, MaterialId(0), bitmap.clone()),
        |robot| robot.materials.iter_mut().for_each(|material| material.look = red.clone()),
    );
    assert_eq!(robot.materials[0].texture().unwrap().bitmap.as_deref(), Some("rbot001"));
    assert_eq!((&robot.materials[1].look, losses), (&red, vec![]));
}

#[test]
fn a_reload_keeps_a_run_that_was_slid_by_hand() {
    let (robot, losses) = reloaded(|draft| ops::slide_run(draft, &draft.robot.clone(), 40), |robot| robot.scale(2.0));
    assert_eq!((robot.first_texture, robot.pinned_run, losses), (40, true, vec![]));
}

#[test]
fn a_reload_keeps_the_order_of_submodels() {
    let (robot, losses) = reloaded(|draft| ops::move_submodel(draft, SubmodelId(3), 1), |robot| robot.scale(2.0));
    let names: Vec<&str> = robot.submodels.iter().map(|part| &*part.name).collect();
    assert_eq!((names, losses), (vec!["Body", "UpperArm.R", "UpperArm.L", "Claw.L", "Claw.R"], vec![]));
    assert_eq!(robot.submodels[4].joint.parent, Some(SubmodelId(1)));
}

#[test]
fn a_reload_names_what_both_sides_changed() {
    let [here, there] = [1000, 2000].map(|pitch| Angles { pitch, ..Angles::ZERO });
    let (robot, losses) = reloaded(
        |draft| {
            draft.robot.guns.clear();
            ops::set_angles(draft, Pose::Rest, SubmodelId(1), here)
        },
        |robot| (robot.submodels[1].joint.poses[0], robot.guns[0].position.z) = (there, 2.0),
    );
    assert_eq!((robot.submodels[1].joint.poses[0], robot.guns.len()), (there, 1));
    assert!(losses.len() == 2 && losses[0].contains("\"UpperArm.L\"") && losses[1].contains("guns"), "{losses:?}");
}

#[test]
fn pasting_twice_from_a_game_model_adds_its_textures_once() {
    let mut source = Document::new(support::open(&support::sample("claw.glb")));
    source.edit("Slide", |draft| ops::slide_run(draft, &draft.robot.clone(), 40)).unwrap();
    source.select(|state| state.selection = state.selectable().collect());
    let text = ops::copy(source.state()).unwrap();
    let mut target = Document::new(Robot::default());
    (0..2).for_each(|_| target.edit("Paste", |draft| ops::paste(draft, &text, Default::default())).unwrap());
    assert_eq!(target.robot().materials.len(), source.robot().materials.len());
}
