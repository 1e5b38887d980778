//! The settings and the workspace that a project remembers, and the keys under which it keeps them.

use std::path::PathBuf;

use super::schema::{self, Line};
use super::workspace::{SceneLink, Workspace};
use crate::model::{ClipChoice, Engine, Robot, Settings};

/// Puts the remembered settings and the workspace into a project.
pub(super) fn store(project: &mut schema::Project, settings: &Settings, workspace: &Workspace) {
    let text = |path: &PathBuf| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let link = |link: &SceneLink| schema::SceneLink {
        file: text(&link.path),
        follows: link.follows,
        entry: link.settings.entry.clone(),
        turn: link.settings.turn,
        tip: link.settings.tip,
        skip: link.settings.skip.clone(),
        keep: link.settings.keep.clone(),
        clip_files: link.settings.clip_files.iter().map(text).collect(),
        make_poses: link.settings.make_poses,
        shade: link.settings.shade,
        keep_origin: link.settings.keep_origin,
        clips: link.settings.clips.iter().map(ClipChoice::to_string).collect(),
    };
    project.spawnable = settings.is_spawnable();
    project.flat_colours = settings.keeps_flat_colours();
    project.engine = settings.engine();
    project.choices = schema::Choices {
        slot: settings.slot,
        based_on: settings.based_on,
        borrow: settings.lenders().to_vec(),
        keep_size: settings.keep_size,
        dither: settings.dithers(),
        no_trim: !settings.trims(),
        symmetry: workspace.symmetry,
        concave: workspace.allows_concave,
        hidden: Line(workspace.hidden.clone()),
        camera: workspace.camera.map(Line),
        seams: workspace.seams.iter().map(|ends| Line(ends.map(Into::into))).collect(),
        favoured: workspace.favoured.iter().map(|&middle| Line(middle.into())).collect(),
        output: workspace.output.as_ref().map(text),
        mission: workspace.mission.as_ref().map(text),
        level: workspace.level.clone(),
        link: workspace.link.as_ref().map(link),
    };
}

/// The settings that a project remembers. One that has its default value counts as not set.
pub(super) fn settings(project: &schema::Project) -> Settings {
    let choices = &project.choices;
    Settings {
        spawnable: project.spawnable.then_some(true),
        flat_colours: project.flat_colours.then_some(true),
        engine: Some(project.engine).filter(|&engine| engine != Engine::Any),
        slot: choices.slot,
        based_on: choices.based_on,
        borrow: Some(choices.borrow.clone()).filter(|lenders| !lenders.is_empty()),
        keep_size: choices.keep_size,
        dither: choices.dither.then_some(true),
        trim: choices.no_trim.then_some(false),
        ..Settings::default()
    }
}

/// The workspace that a project remembers. `imported` is the robot as its linked file gave it.
pub(super) fn workspace(choices: schema::Choices, imported: Robot) -> Workspace {
    let link = choices.link.map(|link| SceneLink {
        path: link.file.into(),
        follows: link.follows,
        settings: Settings {
            entry: link.entry,
            turn: link.turn,
            tip: link.tip,
            skip: link.skip,
            keep: link.keep,
            clip_files: link.clip_files.into_iter().map(PathBuf::from).collect(),
            make_poses: link.make_poses,
            shade: link.shade.map(|strength| strength.clamp(0.0, 1.0)),
            keep_origin: link.keep_origin,
            clips: link.clips.iter().filter_map(|clip| clip.parse().ok()).collect(),
            ..Settings::default()
        },
        imported: imported.into(),
    });
    Workspace {
        symmetry: choices.symmetry,
        allows_concave: choices.concave,
        hidden: choices.hidden.0,
        camera: choices.camera.map(|line| line.0).filter(|camera| camera.is_sound()),
        seams: choices.seams.into_iter().map(|ends| ends.0.map(Into::into)).collect(),
        favoured: choices.favoured.into_iter().map(|middle| middle.0.into()).collect(),
        output: choices.output.map(PathBuf::from),
        mission: choices.mission.map(PathBuf::from),
        level: choices.level,
        link,
    }
}
