//! A project that follows a scene gives what that scene holds now.

use std::path::Path;

use super::opened::{OpenOptions, Opened};
use super::{problems, scene};
use crate::edit::{Reload, State};
use crate::format::disk::{self, FileError};
use crate::model::{Robot, Settings};
use crate::report::{Severity, plain};

impl Opened {
    /// The project as the editor would have it after a reload, if the scene that it follows has been saved since. A
    /// project that was fitted is fitted again. `path` and `options` are those that it was opened with.
    pub(crate) fn with_current_scene(mut self, path: &Path, options: &OpenOptions) -> Result<Self, FileError> {
        let Some(link) = self.workspace.link.as_mut().filter(|link| link.follows && link.path.exists()) else {
            return Ok(self);
        };
        self.side_files.push(link.path.clone());
        let bytes = disk::read(&link.path).map_err(|error| FileError::new(&link.path, error))?;
        let settings = Settings { blender: options.settings.blender.clone(), ..link.settings.clone() };
        let scene_options = OpenOptions { settings, ..options.clone() };
        let fresh = scene::read(&bytes, &link.path, &scene_options).map_err(|it| FileError::new(&link.path, it))?;
        // Another version of Matcen may read the same scene differently, so the files' dates must tell of a save too.
        let saved = |file: &Path| file.metadata().and_then(|file| file.modified()).ok();
        let is_newer = fresh.side_files.iter().chain([&link.path]).any(|file| saved(file) > saved(path));
        self.side_files.extend(fresh.side_files);
        let credits = fresh.robot.credits.clone();
        if !is_newer || fresh.robot.is_same_model(&Robot { credits, ..Robot::clone(&link.imported) }) {
            return Ok(self);
        }
        // The project's robot has been turned and resized by the options, so both scenes must be too.
        let [before, now] = [(*link.imported).clone(), fresh.robot.clone()].map(|robot| options.adjusted(robot));
        let reload = Reload::new(&State { imported: Some(before.into()), ..State::new(self.robot) }, now);
        self.robot = reload.robot().clone();
        link.imported = fresh.robot.into();
        let name = plain(&link.path.file_name().unwrap_or_default().to_string_lossy());
        let mut problem =
            problems::NEWER_SCENE.problem(format!("{name} has been saved since the project, and was used."));
        if !reload.losses.is_empty() {
            problem.message += &format!(" Left out: {}", reload.losses.join(" "));
            problem.severity = Severity::Warning;
        }
        self.problems.push(problem);
        Ok(self)
    }
}
