//! Where the tests find their files, and how they run the program.

use std::path::{Path, PathBuf};

use matcen::files;
use matcen::model::{Engine, Robot, Settings};
use matcen::report::Problem;

/// A file of `sample_models/`.
pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("sample_models").join(name)
}

/// A file of the reference material beside the repository, which a plain clone does not have. A test that uses one
/// is ignored with the reason "needs ../shared", and `tests/run` runs it if that folder is there.
#[track_caller]
pub fn shared(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// Opens a robot with the default options.
pub fn open(path: &Path) -> Robot {
    files::open(path, &Default::default()).unwrap().robot
}

/// A robot with other settings.
pub fn with_settings(mut robot: Robot, change: impl FnOnce(&mut Settings)) -> Robot {
    change(&mut robot.settings);
    robot
}

pub fn for_opengl(robot: Robot) -> Robot {
    with_settings(robot, |settings| settings.engine = Some(Engine::OpenGl))
}

pub fn spawnable(robot: Robot) -> Robot {
    with_settings(robot, |settings| settings.spawnable = Some(true))
}

/// Opens what a pick names.
pub fn picking(pick: &matcen::open::Pick) -> Settings {
    Settings { entry: pick.entry.clone(), model: pick.model, robot: pick.robot, ..Settings::default() }
}

/// The code of each problem.
pub fn codes(problems: &[Problem]) -> Vec<&'static str> {
    problems.iter().map(|problem| problem.kind.code).collect()
}

/// A temporary folder to run the program in.
pub struct Desk(tempfile::TempDir);

/// How the program ended.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    /// One with the sample models in it.
    pub fn new() -> Self {
        let desk = Self(tempfile::Builder::new().prefix("matcen tëst").tempdir().unwrap());
        for name in ["claw.glb", "drone.glb", "rigged.glb", "mission.toml"] {
            desk.write(name, std::fs::read(sample(name)).unwrap());
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// The program with these arguments, split at spaces, and with this folder as its home.
    pub fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_matcen"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command
            .env("HOME", self.0.path())
            .env_remove("XDG_CONFIG_HOME")
            .env_remove("XDG_CACHE_HOME")
            .env_remove("D2X_REBIRTH_HOME");
        command
    }

    /// Runs the program, which must end with `status`.
    #[track_caller]
    pub fn expect(&self, status: i32, arguments: &str) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let ran = Ran { status: output.status.code().unwrap(), stdout, stderr };
        assert_eq!(ran.status, status, "matcen {arguments}\n{}{}", ran.stdout, ran.stderr);
        ran
    }

    /// Runs the program, which must succeed and print JSON.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.expect(0, arguments).stdout).unwrap()
    }
}

impl Ran {
    /// Asserts that the program printed each of these, to either stream.
    #[track_caller]
    pub fn says(&self, phrases: &[&str]) -> &Self {
        for phrase in phrases {
            assert!(self.stdout.contains(phrase) || self.stderr.contains(phrase), "no \"{phrase}\" in {self:#?}");
        }
        self
    }
}
