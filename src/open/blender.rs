//! Reads a `.blend` by having Blender export it as glTF. The file's own scripts never run.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::format::disk;
use crate::report::{Advice, Unusable, plain};

const TIME_LIMIT: Duration = Duration::from_secs(180);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The path to write comes as the last argument, so that no file name is ever part of the script. Blender 3.4 needs a
/// name that newer versions of NumPy have dropped.
const EXPORT_SCRIPT: &str = "\
import sys, bpy, numpy
vars(numpy).setdefault('bool', bool)
bpy.ops.export_scene.gltf(filepath=sys.argv[-1], export_format='GLB', export_apply=True, export_extras=True, \
use_renderable=True)";

/// The scene of a `.blend` as a `.glb`. A file that is on disk at `path` is opened there, where it finds its images.
pub(super) fn export(program: &Path, bytes: &[u8], path: Option<&Path>) -> Result<Vec<u8>, String> {
    let failed = |error: std::io::Error| format!("Blender ({}) cannot be run: {error}", program.display());
    let folder = tempfile::tempdir().map_err(failed)?;
    let [copy, exported, log] = ["scene.blend", "scene.glb", "log.txt"].map(|name| folder.path().join(name));
    let input = match path.filter(|path| path.is_file()) {
        // An absolute path cannot be taken for an option.
        Some(path) => std::path::absolute(path),
        None => std::fs::write(&copy, bytes).map(|()| copy),
    };
    let mut command = Command::new(program);
    command.args(["--background", "--factory-startup", "--disable-autoexec"]).arg(input.map_err(failed)?);
    command.args(["--python-exit-code", "1", "--python-expr", EXPORT_SCRIPT, "--"]).arg(&exported);
    let status = run(&mut command, &log).map_err(failed)?;
    let glb = status.filter(ExitStatus::success).and_then(|_| disk::read(&exported).ok());
    glb.ok_or_else(|| {
        let why = match status {
            Some(_) => last_error(&log),
            None => format!("it took more than {} seconds", TIME_LIMIT.as_secs()),
        };
        format!("this is Blender's own file, and Blender could not export it ({why}); try File > Export > glTF 2.0")
    })
}

/// Runs a program with its output in the file `log`. None if it had to be stopped.
fn run(command: &mut Command, log: &Path) -> std::io::Result<Option<ExitStatus>> {
    let log = File::create(log)?;
    let mut child = command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn()?;
    let start = Instant::now();
    while start.elapsed() < TIME_LIMIT {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    child.kill()?;
    child.wait().map(|_| None)
}

fn last_error(log: &Path) -> String {
    let bytes = disk::read(log).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    // When a script fails, Blender's last line only repeats the script.
    let line = text.lines().rfind(|line| line.contains("Error") && !line.contains("script failed"));
    line.map_or("it gave no reason".into(), plain)
}

/// The program that the user named, or else the one on the PATH or where an installer put it.
pub fn find_blender(named: Option<&Path>) -> Result<PathBuf, Unusable> {
    let found = match named {
        Some(named) => which::which(named).ok(),
        None => usual_places().into_iter().find_map(|place| which::which(place).ok()),
    };
    found.ok_or_else(|| {
        let place = named.map_or("in the usual places".into(), |it| format!("at {}", plain(&it.to_string_lossy())));
        Advice::Blender.because(format!(
            "this is Blender's own file, and Blender was not found {place}; install it, or export the file with \
             File > Export > glTF 2.0"
        ))
    })
}

fn usual_places() -> Vec<PathBuf> {
    let mut places = Vec::from(
        [
            "blender",
            "/snap/bin/blender",
            "/Applications/Blender.app/Contents/MacOS/Blender",
            "C:/Program Files (x86)/Steam/steamapps/common/Blender/blender",
        ]
        .map(PathBuf::from),
    );
    // The installer for Windows makes one folder for each version. The newest is tried first.
    let versions = Path::new("C:/Program Files/Blender Foundation");
    let names = disk::names_in(versions).unwrap_or_default();
    places.extend(names.iter().rev().map(|name| versions.join(name).join("blender")));
    places
}
